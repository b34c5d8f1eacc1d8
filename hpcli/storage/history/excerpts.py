"""What the journal keeps of a change: the changed parts of the file, before and after."""

from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from hpcli.storage.toml.outline import Address, StatementId, Statements, by_id, outline

_ITEM_DEPTH = 2  # the length of a creature's or a setting's path, such as characters.marcus


class Excerpt(NamedTuple):
    """Parts of one version of a file. Joined, they are TOML too."""

    checksum: str  # of the whole file
    parts: list[tuple[int, str]]  # each with its offset, in characters

    @property
    def text(self) -> str:
        return "".join(part for _, part in self.parts)


def checksum(text: str) -> str:
    return f"{len(text)}-{crc32(text.encode()):08x}"


def cut_excerpts(before: str, after: str) -> tuple[Excerpt, Excerpt]:
    """Return an excerpt of each version of a file.

    They hold each changed creature or setting whole, with enough around it to find its place again.
    """
    old = by_id(outline(before))
    new = by_id(outline(after))
    wanted = _changed_items(old, new)
    if old.keys() != new.keys():  # most saves only change values, and can skip both searches
        wanted |= _unshared_and_neighbours(old, new)
        wanted |= _unshared_and_neighbours(new, old)
    wanted |= _headers_above(wanted, old) | _headers_above(wanted, new)
    return _cut_excerpt(before, old, wanted), _cut_excerpt(after, new, wanted)


def _changed_items(old: Statements, new: Statements) -> set[StatementId]:
    """Return all the statements of each creature or setting in which any statement changed."""
    both = old | new
    changed_paths: set[Address] = set()
    for statement_id, statement in both.items():
        if old.get(statement_id) != new.get(statement_id):
            changed_paths.add(statement.path[:_ITEM_DEPTH])

    found = set()
    for statement_id, statement in both.items():
        if statement.path[:_ITEM_DEPTH] in changed_paths:
            found.add(statement_id)
    return found


def _unshared_and_neighbours(statements: Statements, other: Statements) -> set[StatementId]:
    """Return the statements that the other version lacks, and those just above and below them."""
    found = set()
    for upper, lower in pairwise(statements):
        if upper not in other or lower not in other:
            found.add(upper)
            found.add(lower)
    return found


def _headers_above(wanted: set[StatementId], statements: Statements) -> set[StatementId]:
    """Return the headers that the wanted statements stand under in one version."""
    headers: set[StatementId] = set()
    for statement_id in wanted:
        if statement_id in statements:
            headers.add((statements[statement_id].section, True))
    return headers


def _cut_excerpt(text: str, statements: Statements, wanted: set[StatementId]) -> Excerpt:
    """Return the wanted statements of a text. Those that follow each other make one part."""
    spans: list[tuple[int, int]] = []
    end = 0
    for statement_id, statement in statements.items():
        start = end
        end = start + len(statement.text)
        if statement_id not in wanted:
            continue
        continues_last_span = spans and spans[-1][1] == start
        if continues_last_span:
            start, _ = spans.pop()
        spans.append((start, end))
    parts = [(start, text[start:end]) for start, end in spans]
    return Excerpt(checksum=checksum(text), parts=parts)


def swap_excerpt(text: str, old: Excerpt, new: Excerpt) -> str | None:
    """Return the version that `new` was cut from, or None unless `old` was cut from this text."""
    if checksum(text) != old.checksum:
        return None
    for offset, part in reversed(old.parts):
        text = text[:offset] + text[offset + len(part) :]
    for offset, part in new.parts:
        text = text[:offset] + part + text[offset:]
    if checksum(text) != new.checksum:
        return None
    return text
