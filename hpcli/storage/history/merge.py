"""A three-way merge of party files, field by field. Git's merge driver and undo both use it.

The data decide what the result says. The statements only decide how it looks: their side's new
lines and comments are worked into our text, and that draft is then patched to the merged data.
"""

from collections.abc import Container
from difflib import SequenceMatcher
from typing import NamedTuple

from hpcli.rules.errors import BadParty
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.sheets.read import is_sheet_path
from hpcli.storage.toml.outline import line_end, text_lines, with_final_newline
from hpcli.storage.toml.patch import patch
from hpcli.storage.toml.syntax import Data, parse, same_data

from .merge_comments import append_comments, count_comments, expected_comments, remove_comments
from .merge_data import DataMerge
from .merge_layout import merge_layout


class Merge(NamedTuple):
    """The result twice: with each conflict settled our way, and their way."""

    ours: str
    theirs: str
    conflicts: list[KeyPath]


def merge(
    base: str, ours: str, theirs: str, *, strict: bool = False, whole: Container[KeyPath] = ()
) -> Merge:
    """Merge two texts that come from `base`, keeping the changes and comments of both.

    With `strict`, a field that both changed is a conflict even where they agree, and no field is
    tied to another. The tables in `whole` are taken from one side, and not merged key by key.
    """
    base_data = parse(base, "base")
    our_data = parse(ours, "ours")
    their_data = parse(theirs, "theirs")

    merger = DataMerge(strict=strict, whole=whole)
    results = [merger.merge(base_data, our_data, their_data)]
    conflicts = merger.conflicts
    if conflicts:
        their_merger = DataMerge(strict=strict, whole=whole)
        results.append(their_merger.merge(base_data, their_data, our_data))

    draft = merge_layout(base, ours, theirs, conflicts)
    texts = _patch_to_each(draft, results)
    if not texts:
        # Where the sides laid out one table in two ways the draft is no TOML, so ours must do.
        texts = _patch_to_each(ours, results)
    if not texts:
        raise BadParty("The two sides are laid out too differently to be merged.")

    fewest, most = expected_comments(base, ours, theirs)
    if conflicts:
        our_way, their_way = texts
        present = count_comments(our_way) | count_comments(their_way)
        missing = fewest - present
        return Merge(
            ours=append_comments(our_way, missing),
            theirs=append_comments(their_way, missing),
            conflicts=conflicts,
        )
    text = texts[0]
    present = count_comments(text)
    text = remove_comments(text, present - most, sides=(ours, theirs))
    text = append_comments(text, fewest - present)
    return Merge(ours=text, theirs=text, conflicts=[])


def _patch_to_each(draft: str, results: list[Data]) -> list[str]:
    """Return the draft patched to each of the results, or nothing if that fails for any."""
    texts = []
    try:
        draft_data = parse(draft, "merge")
        for data in results:
            text = patch(draft, draft_data, data, takes_comments=is_sheet_path)
            if not same_data(parse(text, "merge"), data):
                return []
            texts.append(text)
    except BadParty:
        return []
    return texts


def with_conflict_markers(ours: str, theirs: str) -> str:
    """Return both texts as one, with git's conflict markers around each run of differing lines."""
    newline = line_end(ours)
    our_lines = text_lines(with_final_newline(ours))
    their_lines = text_lines(with_final_newline(theirs))
    matcher = SequenceMatcher(None, our_lines, their_lines)
    lines = []
    for action, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        if action == "equal":
            lines.extend(our_lines[our_start:our_end])
        else:
            lines.append(f"<<<<<<< ours{newline}")
            lines.extend(our_lines[our_start:our_end])
            lines.append(f"======={newline}")
            lines.extend(their_lines[their_start:their_end])
            lines.append(f">>>>>>> theirs{newline}")
    return "".join(lines)
