"""A three-way merge of party files, field by field. Git's merge driver and undo both use it.

The data decide what the result says. The statements only decide how it looks: their side's new
lines and comments are grafted onto ours, and that draft is then patched to the merged data.
"""

from collections import Counter
from collections.abc import Container
from difflib import SequenceMatcher
from typing import NamedTuple

from hpcli.rules.errors import BadParty
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.sheets.read import is_creature
from hpcli.storage.toml.outline import closed, comments, line_end, text_lines
from hpcli.storage.toml.patch import patch
from hpcli.storage.toml.syntax import Data, parse, same_data

from .merge_data import DataMerge
from .merge_layout import due_comments, graft, with_comments, without_comments


class Merge(NamedTuple):
    """The result twice: with each conflict settled our way, and their way."""

    ours: str
    theirs: str
    conflicts: list[KeyPath]


def merge(
    base: str, ours: str, theirs: str, *, strict: bool = False, whole: Container[KeyPath] = ()
) -> Merge:
    """`strict` and `whole` are those of `DataMerge`."""
    old, mine, other = parse(base, "base"), parse(ours, "ours"), parse(theirs, "theirs")
    merger = DataMerge(strict=strict, whole=whole)
    ways = [merger.merge(old, mine, other)]
    if conflicts := merger.conflicts:
        ways.append(DataMerge(strict=strict, whole=whole).merge(old, other, mine))
    # Where the sides laid out one table in two ways the graft is no TOML, and our layout alone must do.
    texts = _patched(graft(base, ours, theirs, conflicts), ways) or _patched(ours, ways)
    if not texts:
        raise BadParty("The two sides are laid out too differently to be merged.")
    fewest, most = due_comments(base, ours, theirs)
    if conflicts:
        orphaned = fewest - (Counter(comments(texts[0])) | Counter(comments(texts[1])))
        return Merge(
            with_comments(texts[0], orphaned), with_comments(texts[1], orphaned), conflicts
        )
    present = Counter(comments(texts[0]))
    text = with_comments(
        without_comments(texts[0], present - most, (ours, theirs)), fewest - present
    )
    return Merge(text, text, [])


def _patched(draft: str, ways: list[Data]) -> list[str]:
    """The draft brought to each of the data, or nothing if that fails for any."""
    try:
        texts = [
            patch(draft, parse(draft, "merge"), data, takes_comments=is_creature) for data in ways
        ]
        proven = all(
            same_data(parse(text, "merge"), data) for text, data in zip(texts, ways, strict=True)
        )
    except BadParty:
        return []
    return texts if proven else []


def with_markers(ours: str, theirs: str) -> str:
    """One text, with git's conflict markers around each run of lines that differs."""
    newline = line_end(ours)
    mine, other = text_lines(closed(ours)), text_lines(closed(theirs))
    lines = []
    for action, start, end, other_start, other_end in SequenceMatcher(
        None, mine, other
    ).get_opcodes():
        if action == "equal":
            lines += mine[start:end]
        else:
            lines += [f"<<<<<<< ours{newline}", *mine[start:end], f"======={newline}"]
            lines += [*other[other_start:other_end], f">>>>>>> theirs{newline}"]
    return "".join(lines)
