"""The parts of a line: everything that each word or run of words could be."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .tokens import Tokens

MOST_STEPS = 40_000

# What a part costs. Of the readings that fit a line, only the cheapest count.
ABBREVIATION_COST = 1  # it is only the start of a known word
FREE_TEXT_COST = 2  # it is taken as a new name, which any word could be


class TooTangled(Exception):
    """The line could be cut up in too many ways to try them all."""


class Part(NamedTuple):
    """One thing that the tokens from `start` up to `end` could be."""

    kind: str
    start: int
    end: int
    values: tuple[str, ...] = ()  # as a command spells them: the keys of some creatures, an amount
    sign: str = ""  # "+" or "-", before an amount
    cost: int = 0
    sure: bool = True  # false for a misspelling, or for one of several that a name could mean
    active: bool = False  # a verb in the form `hits`, whose subject is doing it
    inner: tuple["Part", ...] = ()  # the parts of a phrase

    @property
    def text(self) -> str:
        return self.values[0]

    def find(self, kind: str) -> "Part | None":
        """Return this part if it is of the kind, or else the first such part inside it."""
        if self.kind == kind:
            return self
        for part in self.inner:
            if found := part.find(kind):
                return found
        return None

    def get(self, kind: str) -> "Part":
        """Return the part of a kind that this phrase is known to hold."""
        found = self.find(kind)
        assert found, kind
        return found


class Parts:
    """All the parts that were found in a line. They overlap, and a frame picks among them."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._by_start: dict[int, list[Part]] = defaultdict(list)
        self._by_kind: dict[str, list[Part]] = defaultdict(list)
        self._steps = 0

    def add(self, parts: Iterable[Part]) -> None:
        # A list first, since the parts may be found by walking this very collection.
        for part in list(parts):
            self.count_step()
            self._by_start[part.start].append(part)
            self._by_kind[part.kind].append(part)

    def count_step(self) -> None:
        """Count one step of the work on this line, and raise `TooTangled` past the limit."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise TooTangled

    def at(self, position: int, kind: str | None = None) -> list[Part]:
        """Return the parts that start at a token, or only those of one kind."""
        if kind is None:
            return self._by_start[position]
        return [part for part in self._by_start[position] if part.kind == kind]

    def of_kind(self, kind: str) -> list[Part]:
        return self._by_kind[kind]

    def covered(self) -> set[int]:
        """Return the positions of the tokens that are in some part."""
        positions: set[int] = set()
        for parts in self._by_start.values():
            for part in parts:
                positions.update(range(part.start, part.end))
        return positions

    def after_fillers(self, position: int) -> Iterator[int]:
        """Yield this position, and each that is reached from it by passing over fillers."""
        yield position
        while fillers := self.at(position, "filler"):
            position = fillers[0].end
            yield position

    def runs(self, first: Part, kinds: Sequence[str]) -> Iterator[tuple[Part, ...]]:
        """Yield each way in which parts of these kinds follow `first`, fillers aside."""
        if not kinds:
            yield (first,)
            return
        for position in self.after_fillers(first.end):
            for following in self.at(position, kinds[0]):
                self.count_step()
                for rest in self.runs(following, kinds[1:]):
                    yield (first, *rest)


def phrase(kind: str, inner: Sequence[Part], values: tuple[str, ...] = ()) -> Part:
    """Return the part that is made of several in a row."""
    return Part(
        kind,
        inner[0].start,
        inner[-1].end,
        values,
        cost=sum(part.cost for part in inner),
        sure=all(part.sure for part in inner),
        inner=tuple(inner),
    )
