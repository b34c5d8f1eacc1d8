"""The amounts and types of one blow, such as `12 sharp + 5 radiant` or `2d6[fire]`."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.party import Party
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES, canonical_type, known_types
from hpcli.rules.words import closest, fold, listing, lower, prefix_matches

from .amounts import AFTER_AN_AMOUNT, read_amount, refuse_loose_factor
from .names import two_readings

_UNTYPED = "untyped"
_PLUS = ("plus", "and")
_WORD = re.compile(
    r"""(
        \[ [^\]]* \]                                            # 2d6[fire]
      | (?<![^\s+]) (?! d[\d%] | x(?![^\W\d]) ) [^\W\d][\w-]*   # 2d6 fire, but not d6 or x 2
      | (?<=\d) (?![dkx]) [^\W\d]{3,}                           # 7fire
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class Piece(NamedTuple):
    """One amount of a blow, and its type."""

    amount: str
    type: str | None


def read_blow(party: Party, type: str | None, words: Sequence[str]) -> list[Piece]:
    """Return the pieces of a blow. `type` is that of `--type`, for a piece that has none."""
    line = " ".join(words)
    pieces, untyped = _typed_pieces(party, line)
    if not pieces:
        return [Piece(read_amount([untyped]), type)]
    if untyped:
        last = read_amount([untyped.removeprefix("+").strip()])
        if not type:
            raise _untyped_after_typed(line, pieces, last)
        return [*pieces, Piece(last, type)]
    for piece in pieces:
        if type and canonical_type(piece.type or "") != canonical_type(type):
            cause = f"{line!r} has a type, and --type gives another."
            raise BadInput(cause, "Give each amount one type.")
    return pieces


def refuse_number_as_type(type: str | None, *, instead: str = "") -> None:
    """Refuse `-t 10`. `instead` is the option that it was more likely meant for."""
    if type and type.strip().isdigit():
        corrections = []
        if instead:
            corrections = [Correction(flag, instead) for flag in ("-t", "--type")]
        cause = f"-t gives a type of damage, and {type} is a number."
        raise Ambiguous(cause, "Give a word, such as fire.", corrections=corrections)


def _typed_pieces(party: Party, line: str) -> tuple[list[Piece], str]:
    """Return each amount that has a type after it, and the text that is left at the end."""
    pieces: list[Piece] = []
    pending = ""
    # The split gives stretches of an amount, with a word between each two.
    for index, text in enumerate(_WORD.split(line)):
        if index % 2 == 0:
            pending += text
        elif text.lower() in _PLUS:
            pending += "+"
        elif text.lower() not in AFTER_AN_AMOUNT:
            pieces.append(_read_piece(party, pending, text, first=not pieces))
            pending = ""
    return pieces, pending.strip()


def _read_piece(party: Party, written: str, word: str, *, first: bool) -> Piece:
    """Return the piece for the text of an amount and the word that follows it."""
    if first:
        amount = written.strip().rstrip(",")
    else:
        amount = written.strip(" ,").removeprefix("+").strip()
        if not amount:
            corrections = [Correction(word, f"--with {word}")]
            cause = f"{word!r} follows a type, and has no amount of its own."
            raise BadInput(cause, corrections=corrections)
    terms = parse_amount(amount or word).terms
    refuse_loose_factor(amount)
    if word.startswith("[") and len(terms) > 1:  # elsewhere a bracket belongs to the last dice
        cause = f"{word} could be the type of all of {amount}, or of its last dice."
        raise Ambiguous(cause, "Give each its type.")
    return Piece(amount, _read_type(party, word.strip("[]").strip()))


def _read_type(party: Party, word: str) -> str | None:
    """Return the type that the rules or some sheet know by this word or its unique start."""
    if fold(word) == _UNTYPED:
        return None
    known = DAMAGE_TYPES if lower(word) in DAMAGE_TYPES else known_types(party)
    started = prefix_matches(word, known)
    if len({canonical_type(name) for name in started}) == 1:
        return started[0]
    if started:
        corrections = [Correction(word, name) for name in started]
        raise Ambiguous(f"{word!r} could be {listing(started, 'or')}.", corrections=corrections)

    corrections = [Correction(word, f"--type {word}")]
    if likely := closest(word, known):
        corrections.insert(0, Correction(word, likely))
    raise BadInput(f"{word!r} is no damage type that hp knows.", corrections=corrections)


def _untyped_after_typed(line: str, pieces: list[Piece], amount: str) -> Ambiguous:
    """Return the error for `12 sharp + 5`, where the 5 may be sharp or have no type."""
    *earlier, last = pieces
    same_type = [*earlier, Piece(f"{last.amount}+{amount}", last.type)]
    no_type = [*pieces, Piece(amount, None)]
    return two_readings(line, [_spelled(same_type), _spelled(no_type)])


def _spelled(pieces: Sequence[Piece]) -> str:
    """Return the pieces as a command would take them."""
    texts = []
    for piece in pieces:
        amount = shlex.quote(piece.amount.replace(" ", ""))
        texts.append(f"{amount} {piece.type or _UNTYPED}")
    return " + ".join(texts)
