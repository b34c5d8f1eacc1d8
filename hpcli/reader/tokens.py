"""Cutting a line into tokens, so that `9hp`, `hp=9` and `hp 9` are made of the same pieces."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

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
            self._add_word(word, number, offset)
            offset += len(word) + 1

    def _add_word(self, word: str, number: int, offset: int) -> None:
        """Append the tokens of the line's `number`th word, which begins at `offset` in the text."""
        hyphenated = False
        for found in _TOKEN.finditer(word):
            kind = found.lastgroup or ""
            if kind != "hyphen":
                start = offset + found.start()
                end = offset + found.end()
                glued = found.start() > 0 and not word[found.start() - 1].isspace()
                self.all.append(
                    Token(kind, found[0].lower(), start, end, glued, hyphenated, number)
                )
            hyphenated = kind == "hyphen"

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
    if ".." in word:
        return re.sub(r"\{?([0-9]{1,9})\.\.([0-9]{1,9})\}?", r"\1-\2", word)
    return word
