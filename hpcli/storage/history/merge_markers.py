"""Showing the two results of a merge as one text, with git's conflict markers."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from hpcli.rules.schema.kinds import KeyPath
from hpcli.storage.toml.outline import (
    Statement,
    is_inside_any,
    line_end,
    outline,
    text_lines,
    with_final_newline,
)


def with_conflict_markers(ours: str, theirs: str, size: int, also: Sequence[KeyPath] = ()) -> str:
    """Return both texts as one, with markers of this size around each run of differing lines.

    The lines of the paths in `also` get markers even though they are the same in both.
    """
    newline = line_end(ours)
    ours = with_final_newline(ours)
    our_lines = text_lines(ours)
    their_lines = text_lines(with_final_newline(theirs))

    compared: list[str | None] = list(our_lines)
    for number in _line_numbers(ours, also):
        compared[number] = None  # which matches no line of theirs
    matcher = SequenceMatcher(None, compared, their_lines)

    lines = []
    for action, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        if action == "equal":
            lines.extend(our_lines[our_start:our_end])
        else:
            lines.append("<" * size + " ours" + newline)
            lines.extend(our_lines[our_start:our_end])
            lines.append("=" * size + newline)
            lines.extend(their_lines[their_start:their_end])
            lines.append(">" * size + " theirs" + newline)
    return "".join(lines)


def _line_numbers(text: str, paths: Sequence[KeyPath]) -> list[int]:
    """Return the numbers, from 0, of the lines in which the values at these paths are written."""
    if not paths:
        return []  # and the text need not be TOML
    numbers: list[int] = []
    start = 0
    for statement in outline(text):
        end = start + len(text_lines(statement.text))
        if _writes_any(statement, paths):
            numbers.extend(range(start, end))
        start = end
    return numbers


def _writes_any(statement: Statement, paths: Sequence[KeyPath]) -> bool:
    """Return whether a statement is part of a value at the paths, or an inline table with one."""
    if is_inside_any(statement.path, set(paths)):
        return True
    if not statement.value:
        return False
    return any(is_inside_any(path, {statement.path}) for path in paths)
