"""From the words of a line to the ordinary command lines that it could mean.

`sorting.py` finds what each word can be, `fitting.py` fits those parts to the frames of
`frames.py`, and `spelling/` writes each filled frame as a command.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hpcli.rules.errors import BadInput

from .clauses import read_clauses
from .context import Context
from .fit import Reading, command, offered
from .fitting import Fitter, best_of
from .frames import DESTRUCTIVE
from .parts import Parts, TooTangled
from .prose import prose_opening
from .sorting import sort_words
from .tokens import Tokens

MOST_WORDS = 40
_MOST_TOKENS = 3 * MOST_WORDS
_MOST_CORRECTIONS = 6


class TooLong(BadInput):
    """A line has more words than the reader takes, or too many ways to part them."""


class Understanding(NamedTuple):
    """What a line could mean. It is played only if it has one reading, and that one is sure."""

    readings: list[Reading]
    unknown: str | None = None  # the first word that means nothing


def read_line(words: Sequence[str], context: Context) -> Understanding:
    """Return the readings of one spoken command, or of several. Raises `TooLong`."""
    if opening := prose_opening(words):
        return Understanding(command(*opening.command, *words[opening.length :]))
    if len(words) > 1 and words[0].lower() == "import":  # what follows are files' names
        return Understanding(command("bestiary", "import", *words[1:]))
    if not all(word.strip() for word in words):  # such as a script's unset variable
        return Understanding([])
    tokens = Tokens(words[: MOST_WORDS + 1])
    try:
        if len(words) > MOST_WORDS or len(tokens) > _MOST_TOKENS:
            raise TooTangled
        parts = sort_words(tokens, context)
        readings = _readings(parts, context)
        if not any(reading.sure for reading in readings):
            readings = list(dict.fromkeys([*_corrected(parts, context), *readings]))
    except TooTangled:
        cause = f"That line is too long to read as it is spoken. The limit is {MOST_WORDS} words."
        raise TooLong(cause, "Use the full command, or split the line with `;`.") from None
    unknown = [tokens.as_typed(word.start, word.end) for word in parts.of_kind("unknown")]
    return Understanding(readings, unknown[0] if unknown else None)


def _readings(parts: Parts, context: Context) -> list[Reading]:
    """Return the sure readings as one command, or else those as several and any doubtful ones."""
    fitter = Fitter(parts, context)
    as_one = [candidate.reading for candidate in best_of(fitter.candidates(0, len(parts.tokens)))]
    if any(reading.sure for reading in as_one):
        return as_one
    as_several = read_clauses(fitter)
    return offered(as_several) + as_one if as_one else as_several


def _corrected(parts: Parts, context: Context) -> Iterator[Reading]:
    """Yield, as offers, the readings with a known word in place of the only unknown one."""
    if len(parts.of_kind("unknown")) != 1:
        return
    [unknown] = parts.of_kind("unknown")
    tokens = parts.tokens
    before = tokens.text[: tokens[unknown.start].start]
    after = tokens.text[tokens[unknown.end - 1].end :]
    for word in unknown.values[1 : 1 + _MOST_CORRECTIONS]:
        corrected = sort_words(Tokens(f"{before}{word}{after}".split()), context)
        for reading in _readings(corrected, context):
            if reading.sure and not any(line[0] in DESTRUCTIVE for line in reading.lines):
                yield reading._replace(sure=False)
