"""The amounts and types of one blow, such as `12 sharp + 5 radiant` or `2d6[fire]`."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.party import Party
from hpcli.rules.play.harm.blows import NoDice, critical_amounts
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES, canonical_type, known_types
from hpcli.rules.words import closest, fold, listing, lower, prefix_matches

from .amounts import AFTER_AN_AMOUNT, read_amount, refuse_ambiguous_factor
from .names import two_readings

_UNTYPED = "untyped"
_CRITICAL = ("crit", "critical")
_PLUS = ("plus", "and")
_WORD = r"""(?ix)(
        \[ [^\]]* \]                                            # 2d6[fire]
      | (?<![^\s+]) (?! d[\d%] | x(?![^\W\d]) ) [^\W\d][\w-]*   # 2d6 fire, but not d6 or x 2
      | (?<=\d) (?![dkx]) [^\W\d]{3,}                           # 7fire
    )"""


class Piece(NamedTuple):
    """One amount of a blow, and its type."""

    amount: str
    type: str | None

    def __str__(self) -> str:
        return f"{shlex.quote(self.amount.replace(' ', ''))} {self.type or _UNTYPED}"


def read_blow(party: Party, type_option: str | None, words: Sequence[str]) -> list[Piece]:
    """Return each amount and its type, from words such as `12 sharp + 5 radiant`.

    `type_option` is the value of `--type`, which goes to a last amount that has no type. If every
    amount has a type, the option must agree with them all.
    """
    line = " ".join(words)
    if line.isdigit():  # the commonest blow need not pay for compiling the pattern
        return [Piece(read_amount([line]), type_option)]
    pieces, untyped_text = _typed_pieces(party, line)
    if not pieces:
        return [Piece(read_amount([untyped_text]), type_option)]
    if untyped_text:
        amount = read_amount([untyped_text.removeprefix("+").strip()])
        if type_option:
            return [*pieces, Piece(amount, type_option)]
        # The 5 of `12 sharp + 5` may be sharp, or have no type.
        *earlier, last = pieces
        same_type = [*earlier, Piece(f"{last.amount}+{amount}", last.type)]
        no_type = [*pieces, Piece(amount, None)]
        raise two_readings(line, [" + ".join(map(str, blow)) for blow in (same_type, no_type)])
    for piece in pieces:
        if type_option and canonical_type(piece.type or "") != canonical_type(type_option):
            cause = f"{line!r} has a type, and --type gives another."
            raise BadInput(cause, "Give each amount one type.")
    return pieces


def refuse_number_as_type(type: str | None, *, instead: str = "") -> None:
    """Raise `Ambiguous` if a type is a number, as in `-t 10`. `instead` is an option to suggest."""
    if type and type.strip().isdigit():
        corrections = [Correction(flag, instead) for flag in ("-t", "--type") if instead]
        cause = f"-t gives a type of damage, and {type} is a number."
        raise Ambiguous(cause, "Give a word, such as fire.", corrections=corrections)


def refuse_plain_critical(party: Party, pieces: Sequence[Piece]) -> None:
    """Raise `Ambiguous` for a critical hit with no dice, and offer its number and the double."""
    amounts = [parse_amount(piece.amount) for piece in pieces]
    try:
        critical_amounts(party.rules, amounts)
    except NoDice as error:
        corrections = [Correction("--crit", "")]
        if len(pieces) == 1:
            doubled = str(2 * amounts[0].bonus)
            corrections.append(Correction(pieces[0].amount, doubled, without="--crit"))
        hint = "Give the dice, or give the total without --crit."
        raise Ambiguous(error.cause, hint, corrections=corrections) from None


def _typed_pieces(party: Party, line: str) -> tuple[list[Piece], str]:
    """Return each amount that has a type after it, and the text that is left at the end."""
    pieces: list[Piece] = []
    amount_text = ""
    # The split gives stretches of an amount, with a word between each two.
    for index, text in enumerate(re.split(_WORD, line)):
        if index % 2 == 0:
            amount_text += text
        elif text.lower() in _PLUS:
            amount_text += "+"
        elif text.lower() not in AFTER_AN_AMOUNT:
            pieces.append(_read_piece(party, amount_text, text, first=not pieces))
            amount_text = ""
    return pieces, amount_text.strip()


def _read_piece(party: Party, amount_text: str, type_word: str, *, first: bool) -> Piece:
    """Return the piece for an amount and the type after it, such as `+ 5` and `radiant`.

    `first` says that no piece comes before it in the blow, so no `+` joins it to one.
    """
    if first:
        amount = amount_text.strip().rstrip(",")
    else:
        amount = amount_text.strip(" ,").removeprefix("+").strip()
        if not amount:
            corrections = [Correction(type_word, f"--with {type_word}")]
            cause = f"{type_word!r} follows a type, and has no amount of its own."
            raise BadInput(cause, corrections=corrections)
    # With no amount, the word stood in its place, and the parser's error should quote that.
    terms = parse_amount(amount or type_word).terms
    refuse_ambiguous_factor(amount)
    # In other dice rollers, the bracket of `1d8+2d6[fire]` belongs to the last dice alone.
    if type_word.startswith("[") and len(terms) > 1:
        cause = f"{type_word} could be the type of all of {amount}, or of its last dice."
        raise Ambiguous(cause, "Put a type after each part.")
    return Piece(amount, _read_type(party, type_word.strip("[]").strip()))


def _read_type(party: Party, word: str) -> str | None:
    """Return the damage type that a word names or is the start of, or None for `untyped`.

    The types are the standard ones and the party's own. Raises `BadInput` if none or several fit.
    """
    if fold(word) == _UNTYPED:
        return None
    if fold(word) in _CRITICAL:
        raise BadInput(f"{word!r} is not a damage type.", "For a critical hit, give --crit.")
    known = DAMAGE_TYPES if lower(word) in DAMAGE_TYPES else known_types(party)
    matches = prefix_matches(word, known)
    if len({canonical_type(name) for name in matches}) == 1:
        return matches[0]
    if matches:
        corrections = [Correction(word, name) for name in matches]
        raise Ambiguous(f"{word!r} could be {listing(matches, 'or')}.", corrections=corrections)

    corrections = [Correction(word, f"--type {word}")]
    if likely := closest(word, known):
        corrections.insert(0, Correction(word, likely))
    raise BadInput(f"{word!r} is not a damage type that hp knows.", corrections=corrections)
