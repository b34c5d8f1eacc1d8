"""A line's tokens, and its parts: everything that each token or run of tokens could be.

The tokens are so cut that `9hp`, `hp=9` and `hp 9` are made of the same pieces.

A part's kind is a string. A fixed word has the kind that it is listed under in `WORDS`, in
`vocabulary.py`: `suffers` is a "take". An option with its value has its flag, such as "--hp".
A phrase has its key in `PHRASES`, in `finding_parts.py`. The others are these:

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

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hpcli.model.errors import BadInput

MOST_WORDS = 40
_MOST_STEPS = 40_000

_TYPOGRAPHY = str.maketrans("\u2212\u2013\u2014\u00d7\u2019", "---*'")
_LETTERS = r"[^\s0-9!-/:-@\[-`{-~]+"
_TOKEN = re.compile(
    rf"""
      (?P<dice>   [0-9]*d(?:[0-9]+|%) (?: ! | k[hl]?[0-9]+ | d[hl][0-9]+ )? )
    | (?P<number> (?<!\w)[0-9]{{1,3}}(?:,[0-9]{{3}})+(?![0-9]) | [0-9]+(?:\.[0-9]+)? )
    | (?P<word>   w/ | {_LETTERS} (?: '(?!s\b){_LETTERS} )* )
    | (?P<hyphen> (?<=[^\W\d])[-_](?=[^\W\d])(?!d[0-9]) )
    | (?P<symbol> 's\b | [-+]= | -- | \S )
    """,
    re.VERBOSE | re.IGNORECASE,
)


class TooLong(BadInput):
    """A line has more words than the reader takes, or too many ways to part them."""


def too_long_error() -> TooLong:
    cause = f"That line is too long to read as it is spoken. The limit is {MOST_WORDS} words."
    return TooLong(cause, "Use the full command, or split the line with `;`.")


class Token(NamedTuple):
    """A run of letters, a number, some dice or a symbol."""

    kind: str  # "word", "number", "dice" or "symbol"
    text: str  # in lower case
    start: int  # where it stands in the line's text
    end: int
    glued: bool  # no space comes before it
    hyphenated: bool  # a hyphen comes before it, as before the `hp` of `max-hp`
    word: int  # which of the typed words it is a piece of


class Tokens:
    """A line's text, and its tokens."""

    def __init__(self, words: Sequence[str]) -> None:
        self.untidied = list(words)
        self.words = [_tidy(word) for word in words]
        self.text = " ".join(self.words)
        self.all: list[Token] = []
        offset = 0
        for number, word in enumerate(self.words):
            hyphenated = False
            for found in _TOKEN.finditer(word):
                kind = found.lastgroup or ""
                start, end = offset + found.start(), offset + found.end()
                glued = start > 0 and not self.text[start - 1].isspace()
                if kind != "hyphen":
                    token = Token(kind, found[0].lower(), start, end, glued, hyphenated, number)
                    self.all.append(token)
                hyphenated = kind == "hyphen"
            offset += len(word) + 1

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, position: int) -> Token:
        """Return a token, or a blank one for a position before or after the line."""
        if 0 <= position < len(self.all):
            return self.all[position]
        return Token("symbol", "", 0, 0, glued=False, hyphenated=False, word=-1)

    def as_typed(self, start: int, end: int) -> str:
        """Return the text of the tokens from `start` up to `end`, in the user's own spelling."""
        return self.text[self.all[start].start : self.all[end - 1].end]

    def match(self, start: int, texts: Sequence[str]) -> bool:
        """Return whether the tokens from `start` on have these texts."""
        return all(self[start + offset].text == text for offset, text in enumerate(texts))

    def splits_a_word(self, position: int) -> bool:
        """Return whether a cut before this token would part letters or digits, as in `9|hp`."""
        token = self[position]
        return token.glued and "symbol" not in (token.kind, self[position - 1].kind)

    def end_of_word(self, start: int) -> int:
        """Return the position after the typed word that holds this token."""
        end = start + 1
        while self[end].word == self[start].word:
            end += 1
        return end


def _tidy(word: str) -> str:
    """Return a word with plain signs, and with a range such as `g{1..5}` written as `g1-5`."""
    word = unicodedata.normalize("NFC", word).translate(_TYPOGRAPHY)
    return re.sub(r"\{?([0-9]{1,9})\.\.([0-9]{1,9})\}?", r"\1-\2", word)


@lru_cache(maxsize=4096)  # the shell reads the same names at every key
def split_entry(text: str) -> tuple[str, ...]:
    """Return the texts of the tokens that a known word or name is made of."""
    if text.replace(" ", "").isalpha():
        return tuple(text.lower().split())
    return tuple(token.text for token in Tokens([text]).all)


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
        return f"-{self.text}" if self.sign == "-" else self.text

    def find(self, kind: str) -> "Part | None":
        """Return this part if it is of the kind, or else the first such part inside it."""
        if self.kind == kind:
            return self
        return next((found for part in self.inner if (found := part.find(kind))), None)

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
        self.covered: set[int] = set()  # the tokens that are in any part so far
        self._steps = 0

    def add(self, parts: Iterable[Part]) -> None:
        # A list first, since the parts may be found by walking this very collection.
        for part in list(parts):
            self.count_step()
            self._by_start[part.start].append(part)
            self._by_kind[part.kind].append(part)
            self.covered.update(range(part.start, part.end))

    def count_step(self) -> None:
        """Count one step of the work on this line, and raise `TooLong` past the limit."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise too_long_error()

    def at(self, position: int, *kinds: str) -> list[Part]:
        """Return the parts that start at a token: all, or only those of the kinds given."""
        return [part for part in self._by_start[position] if not kinds or part.kind in kinds]

    def of_kind(self, kind: str) -> list[Part]:
        return self._by_kind[kind]

    def after(self, position: int, *kinds: str) -> Iterator[int]:
        """Yield this position, and each that is reached by passing over parts of these kinds."""
        yield position
        while ends := [part.end for part in self.at(position, *kinds)]:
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
    cost = sum(part.cost for part in inner)
    sure = all(part.sure for part in inner)
    return Part(
        kind, inner[0].start, inner[-1].end, values, cost=cost, sure=sure, inner=tuple(inner)
    )
