"""The parts of a line: everything that each word or run of words could be.

A part's kind is a string. A fixed word has the kind that it is listed under in `WORDS`, in
`vocabulary.py`: `suffers` is a "take". An option with its value has its flag, such as "--hp".
A phrase has its key in `PHRASES`, below. The others are these:

    filler, joint    `the`; `and` or a comma. Every frame takes them
    name             one creature or group: `g3`, `goblins 1 and 2`, `party`
    who              one or more names: `marcus, wren and odo`
    amount           a number or dice, with any sign: `7`, `-2d6+1`
    number           an amount that is only a whole number
    plus, minus      a sign by itself
    unit             `hours`, `rds`
    clock            a time by the clock: `1h30m`
    turns, rounds    a number of those: `3 turns`, `2r`
    chance           `1 in 6`, `25%`
    option           a word for an option: `saves`
    type, types      a type of damage, `fire`; one or more, `fire and cold`
    weapon           what deals a blow: `silver`
    condition name   `stunned`, `on fire`
    inflict, ending  a verb that gives a condition, `stun`, or ends one, `stands up`
    field, defence   a number on a sheet, `ac`; `immune`
    counter name, supply name, timer name, recovery
                     what the party's file has: `rage`, `torches`, `lantern`, `bandage`
    new name         words that could name a newcomer or a timer: `Black Pudding`
    unknown          a word that has no meaning
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .tokens import Tokens

MOST_STEPS = 40_000

# Each kind of phrase, and the rows of parts that make one. A later kind may use an earlier one.
PHRASES = {
    "blow": ["amount", "amount, type", "amount, damage, type", "type, amount"],
    "blow to": ["blow, to, who", "blow, damage, to, who"],
    "attack": ["name, hits, who", "name, crits, who"],
    "healing by": ["name, heals, who"],
    "slap by": ["name, slaps, who"],
    "summoner": ["name, summons"],
    "duration": ["clock", "turns", "rounds"],
    "for number": ["for, number"],
    "rate": ["per, unit"],
    "change": ["field, amount", "amount, field", "field, to, amount"],
    "defence and types": ["defence, types", "defence, to, types"],
    "copies": ["times, amount", "amount, times"],
    "goods": ["supply name", "unknown"],
    "quantity": ["goods, amount", "amount, goods", "goods, to, amount"],
    "price": ["for, amount, supply name"],
    "placing": ["who, number", "who, to, number"],
}


class TooTangled(Exception):
    """The line could be cut up in too many ways to try them all."""


class Part(NamedTuple):
    """One thing that the tokens from `start` up to `end` could be."""

    kind: str
    start: int
    end: int
    values: tuple[str, ...] = ()  # as a command spells them: the keys of some creatures, an amount
    sign: str = ""  # "+" or "-", before an amount
    cost: int = 0  # 1 for free text. Of the readings that fit a line, only the cheapest count
    sure: bool = True  # false for one of several things that the words could mean
    inner: tuple["Part", ...] = ()  # the parts of a phrase

    @property
    def text(self) -> str:
        """The value of a part that has only one, such as "1d6" for `-d6`."""
        return self.values[0]

    @property
    def signed_text(self) -> str:
        """The value with its minus sign, if it has one. A plus sign is left off."""
        if self.sign == "-":
            return f"-{self.text}"
        return self.text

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
        self._covered: set[int] = set()
        self._steps = 0

    def add(self, parts: Iterable[Part]) -> None:
        # A list first, since the parts may be found by walking this very collection.
        for part in list(parts):
            self.count_step()
            self._by_start[part.start].append(part)
            self._by_kind[part.kind].append(part)
            self._covered.update(range(part.start, part.end))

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

    def has_at(self, position: int, *kinds: str) -> bool:
        """Return whether a part of any of these kinds starts at a token."""
        return any(part.kind in kinds for part in self._by_start[position])

    def of_kind(self, kind: str) -> list[Part]:
        return self._by_kind[kind]

    def is_covered(self, position: int) -> bool:
        """Return whether a token is in any of the parts that are found so far."""
        return position in self._covered

    def after(self, position: int, *kinds: str) -> Iterator[int]:
        """Yield this position, and each that is reached by passing over parts of these kinds."""
        yield position
        while ends := [part.end for part in self.at(position) if part.kind in kinds]:
            position = max(ends)
            yield position

    def runs(self, first: Part, kinds: Sequence[str]) -> Iterator[tuple[Part, ...]]:
        """Yield each row of parts that is `first` and then one of each of `kinds`, in that order.

        Fillers may stand between them, and are left out of the row.
        """
        if not kinds:
            yield (first,)
            return
        for position in self.after(first.end, "filler"):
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
