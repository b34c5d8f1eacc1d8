"""Counting the comments of a three-way merge, so that none is lost and none is doubled."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hpcli.storage.toml.outline import (
    TOKEN,
    StatementId,
    by_id,
    comments,
    join_lines,
    line_end,
    outline,
    with_final_newline,
)


class _Copy(NamedTuple):
    """One place where a comment stands in the merged text."""

    comment: str
    start: int
    end: int
    also_there_on_side: list[bool]  # whether each side has it on the same statement


def count_comments(text: str) -> Counter[str]:
    return Counter(comments(text))


def expected_comments(base: str, ours: str, theirs: str) -> tuple[Counter[str], Counter[str]]:
    """Return how often each comment should be in the merge, at least and at most.

    The two differ where both sides added or removed the same comment: that is one change, or two.
    """
    in_base = count_comments(base)
    in_ours = count_comments(ours)
    in_theirs = count_comments(theirs)
    we_added = in_ours - in_base
    they_added = in_theirs - in_base
    we_removed = in_base - in_ours
    they_removed = in_base - in_theirs
    fewest = in_base + (we_added | they_added) - we_removed - they_removed
    most = in_base + we_added + they_added - (we_removed | they_removed)
    return fewest, most


def append_comments(text: str, missing: Counter[str]) -> str:
    """Return the text with these comments at its end, since their own lines are gone."""
    if not missing:
        return text
    return with_final_newline(text) + join_lines(missing.elements(), line_end(text))


def remove_comments(text: str, surplus: Counter[str], sides: Sequence[str]) -> str:
    """Return the text without the surplus copies that a moved comment leaves.

    Copies that stand where no side has them go first, and among those alike the later ones.
    """
    if not surplus:
        return text
    copies = _find_copies(text, surplus, sides)
    copies.sort(key=lambda copy: (copy.also_there_on_side, -copy.start))

    left_to_remove = surplus.copy()
    spans = []
    for copy in copies:
        if left_to_remove[copy.comment] > 0:
            left_to_remove[copy.comment] -= 1
            spans.append((copy.start, copy.end))
    for start, end in sorted(spans, reverse=True):
        text = _cut_comment(text, start, end)
    return text


def _find_copies(text: str, wanted: Counter[str], sides: Sequence[str]) -> list[_Copy]:
    """Return every place in the text where one of the wanted comments stands."""
    places_by_side = [_comment_places(side) for side in sides]
    copies = []
    offset = 0
    for statement_id, statement in by_id(outline(text)).items():
        for token in TOKEN.finditer(statement.text):
            comment = token[0].rstrip()
            if comment not in wanted:
                continue
            place = (statement_id, comment)
            copy = _Copy(
                comment=comment,
                start=offset + token.start(),
                end=offset + token.end(),
                also_there_on_side=[place in places for places in places_by_side],
            )
            copies.append(copy)
        offset += len(statement.text)
    return copies


def _comment_places(text: str) -> set[tuple[StatementId, str]]:
    """Return each comment of a text, paired with the statement that it belongs to."""
    places = set()
    for statement_id, statement in by_id(outline(text)).items():
        for comment in comments(statement.text):
            places.add((statement_id, comment))
    return places


def _cut_comment(text: str, start: int, end: int) -> str:
    """Return the text without one comment, and without its line if it stood alone there."""
    before = text[:start].rstrip(" \t")
    after = text[end:]
    if before == "" or before.endswith("\n"):
        _, _, after = after.partition("\n")
    return before + after
