"""Git's merge driver: three files in, and the result in place of ours, with any conflict marked."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from hpcli.files import disk, partyfile
from hpcli.files.toml_outline import (
    is_inside_any,
    line_end,
    outline,
    text_lines,
    with_final_newline,
)
from hpcli.files.toml_patch import patch
from hpcli.files.toml_syntax import parse, same
from hpcli.model.errors import BadParty, Message, Refused
from hpcli.model.kinds import KeyPath
from hpcli.model.records import value_at
from hpcli.model.words import fold, listing

from .merge_layout import merged_texts
from .merge_party import merge_parties, put

_ADVICE = "Choose between the conflict markers, then run `hp check`."


def merge_files(
    base: Path, ours: Path, theirs: Path, *, marker_size: int, write: bool
) -> tuple[list[str], list[Message]]:
    """Merge three party files, with `write` into `ours`. Return its notes, and its warnings.

    A conflict is written with markers, and then raised as Refused.
    """
    base_text, our_text, their_text = (disk.read_text(p, str(p)) for p in (base, ours, theirs))
    try:
        draft = merge_parties(base_text, our_text, their_text)
        texts = merged_texts(draft.texts, draft.results, draft.conflicts)
    except BadParty as error:
        if write:
            _overwrite(ours, _with_markers(our_text, their_text, marker_size))
        problem = "The two versions cannot be merged into a valid party."
        raise Refused(f"{problem}\n{error}\n{_ADVICE}") from None

    if not draft.conflicts:
        if write:
            _overwrite(ours, texts[0])
        return draft.notes, partyfile.read(texts[0], "the merged file").warnings

    alike = [
        path
        for path in draft.conflicts
        if same(value_at(draft.our_way, path), value_at(draft.their_way, path))
    ]
    if write:
        _overwrite(ours, _with_markers(texts[0], texts[1], marker_size, also=alike))
    fields = listing(map(".".join, draft.conflicts), most=8)
    raise Refused("\n".join([f"The two versions differ on {fields}.", *draft.notes, _ADVICE]))


def merge_ancestors(base: Path, ours: Path, theirs: Path, *, write: bool) -> None:
    """Merge two common ancestors into the base of another merge, with `write` into `ours`.

    Whatever is in conflict stays as `base` has it, apart from a supply. That is left out, so that
    the other merge never adds up from a wrong number.
    """
    base_text, our_text, their_text = (disk.read_text(p, str(p)) for p in (base, ours, theirs))
    try:
        draft = merge_parties(base_text, our_text, their_text)
        for path in draft.conflicts:
            is_supply = fold(path[0]) == "supplies"
            put(draft.our_way, path, None if is_supply else value_at(draft.base_data, path))
        [text] = merged_texts(draft.texts, [draft.our_way], conflicts=[])
    except BadParty:
        data = parse(base_text, "base")
        without_supplies = {key: value for key, value in data.items() if fold(key) != "supplies"}
        text = patch(base_text, data, without_supplies)
    if write:
        _overwrite(ours, text)


def _overwrite(path: Path, text: str) -> None:
    """Write a text over a file, in the encoding that the file has."""
    disk.overwrite(path, disk.encode_like(disk.read_bytes(path, str(path)), text))


def _with_markers(ours: str, theirs: str, size: int, also: Sequence[KeyPath] = ()) -> str:
    """Return both texts as one, with git's conflict markers around each run of differing lines.

    The lines of the paths in `also` get markers even though they are the same in both.
    """
    newline = line_end(ours)
    ours = with_final_newline(ours)
    our_lines = text_lines(ours)
    their_lines = text_lines(with_final_newline(theirs))
    compared = list(_blank_out(ours, also)) if also else our_lines  # else it need not be TOML

    lines = []
    matcher = SequenceMatcher(None, compared, their_lines)
    for action, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        if action == "equal":
            lines += our_lines[our_start:our_end]
        else:
            lines += ["<" * size, " ours", newline, *our_lines[our_start:our_end]]
            lines += ["=" * size, newline, *their_lines[their_start:their_end]]
            lines += [">" * size, " theirs", newline]
    return "".join(lines)


def _blank_out(text: str, paths: Sequence[KeyPath]) -> Iterator[str]:
    """Yield a text's lines, with "", which matches no line, for those that write these paths."""
    for statement in outline(text):
        is_part = is_inside_any(statement.path, set(paths))
        holds_one = statement.value and any(is_inside_any(path, {statement.path}) for path in paths)
        for line in text_lines(statement.text):
            yield "" if is_part or holds_one else line
