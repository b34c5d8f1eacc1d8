"""What the journal keeps of a change: the touched parts of the file, before and after."""

from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from hpcli.storage.toml.outline import Identity, Statement, identified


class Excerpt(NamedTuple):
    """Parts of one version of a file. Joined, they are TOML too."""

    checksum: str  # of the whole file
    parts: list[tuple[int, str]]  # each with its offset, in characters

    @property
    def text(self) -> str:
        return "".join(part for _, part in self.parts)


def checksum(text: str) -> str:
    return f"{len(text)}-{crc32(text.encode()):08x}"


def excerpts(before: str, after: str) -> tuple[Excerpt, Excerpt]:
    """Each touched creature or setting whole, with enough around it to find its place again."""
    old, new = identified(before), identified(after)
    touched = {key[0][:2] for key in old | new if old.get(key) != new.get(key)}
    wanted = {key for key in old | new if key[0][:2] in touched}
    for statements, other in ((old, new), (new, old)):
        for neighbours in pairwise(statements):
            if not all(key in other for key in neighbours):
                wanted.update(neighbours)
    headers = {
        statements[key].section for statements in (old, new) for key in wanted if key in statements
    }
    wanted.update(key for key in old | new if key[1] and key[0] in headers)
    return _excerpt(before, old, wanted), _excerpt(after, new, wanted)


def _excerpt(text: str, statements: dict[Identity, Statement], wanted: set[Identity]) -> Excerpt:
    spans: list[tuple[int, int]] = []
    offset = 0
    for key, statement in statements.items():
        start, offset = offset, offset + len(statement.text)
        if key in wanted:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, offset))
    return Excerpt(checksum(text), [(start, text[start:end]) for start, end in spans])


def swap(text: str, old: Excerpt, new: Excerpt) -> str | None:
    """The other version byte for byte, if `text` is still the one that `old` came from."""
    if checksum(text) != old.checksum:
        return None
    for offset, part in reversed(old.parts):
        text = text[:offset] + text[offset + len(part) :]
    for offset, part in new.parts:
        text = text[:offset] + part + text[offset:]
    return text if checksum(text) == new.checksum else None
