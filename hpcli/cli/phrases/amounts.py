"""Names and then an amount: finding where the one ends and the other begins."""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from hpcli.rules.dice.notation import looks_like_amount, parse_amount
from hpcli.rules.errors import Ambiguous, BadInput
from hpcli.rules.model.party import Party
from hpcli.rules.names.copies import stem_and_number
from hpcli.rules.names.targets import find
from hpcli.rules.words import slug

from .names import keys_meant, read_names, two_readings

T = TypeVar("T")

AFTER_AN_AMOUNT = ("damage", "dmg", "hp", "points")  # words that may follow one, and add nothing


class _Split(NamedTuple, Generic[T]):
    """One way to part some words into names and the rest."""

    names: list[str]
    rest: T
    start: int  # where the rest begins


def split_names(
    party: Party,
    words: Sequence[str],
    but: Sequence[str] | None,
    read: Callable[[Sequence[str]], T],
) -> tuple[list[str], T]:
    """Return the names, and what `read` makes of the words after them, which begin with an amount.

    In `goblin 2 7` the amount could begin at either number, so each is tried.
    """
    splits: list[_Split[T]] = []
    name_errors: list[BadInput] = []
    rest_errors: dict[int, BadInput] = {}
    for start in _possible_starts(words):
        try:
            rest = read(words[start:])
        except BadInput as error:
            rest_errors[start] = error
            continue
        try:
            names = read_names(party, words[:start], but)
            find(party, names, dead=True)
        except BadInput as error:
            name_errors.append(error)
            continue
        # Each word is a name by itself, and the last is the amount: nothing could be plainer.
        if start == len(words) - 1 and names[:start] == list(words[:start]):
            return names, rest
        splits.append(_Split(names, rest, start))

    if not splits:
        raise _likeliest_error(party, words, name_errors, rest_errors)
    if len(splits) > 1:
        readings = [_spelled(party, words, split.start) for split in splits]
        raise two_readings(" ".join(words), readings)
    _refuse_numbers_of_copies(party, words, splits[0].start)
    return splits[0].names, splits[0].rest


def _possible_starts(words: Sequence[str]) -> list[int]:
    """Return the positions at which the amount could begin, the last first."""
    starts = [index for index in range(1, len(words)) if looks_like_amount(words[index])]
    return starts[::-1] or [len(words) - 1]


def _spelled(party: Party, words: Sequence[str], start: int) -> str:
    """Return the words so written that the amount can only begin at `start`."""
    names = ",".join(slug(name) for name in read_names(party, words[:start]))
    return f"{names} {shlex.quote(' '.join(words[start:]))}"


def _likeliest_error(
    party: Party,
    words: Sequence[str],
    name_errors: list[BadInput],
    rest_errors: dict[int, BadInput],
) -> BadInput:
    """Return the error to show. Where the names are good, the fault is in what follows them."""
    for start, error in rest_errors.items():
        if keys_meant(party, read_names(party, words[:start])):
            return error
    if name_errors:
        return name_errors[-1]
    return list(rest_errors.values())[-1]


def _refuse_numbers_of_copies(party: Party, words: Sequence[str], start: int) -> None:
    """Refuse `goblins 2 and 3`, which is 5 to each goblin or else two goblins and no amount."""
    typed = " ".join(words[start : start + 3])
    numbers = re.fullmatch(r"([0-9]{1,9}) and ([0-9]{1,9})", typed)
    if not numbers:
        return
    last_name = read_names(party, words[:start])[-1]
    keys = sorted(keys_meant(party, [last_name]))
    wanted = {int(numbers[1]), int(numbers[2])}
    copies = [key for key in keys if stem_and_number(key)[1] in wanted]
    if len(copies) == len(wanted) > 1:
        total = f"{numbers[1]}+{numbers[2]}"
        cause = f"{typed!r} could be the amount {total}, or the copies {' and '.join(copies)}."
        hint = f"For the copies, write {','.join(copies)} and then an amount."
        raise Ambiguous(cause, hint, corrections=two_readings(typed, [total]).corrections)


def read_amount(words: Sequence[str]) -> str:
    """Return one amount, which may have spaces in it, or raise `BadInput`."""
    if len(words) > 1 and words[-1].lower() in AFTER_AN_AMOUNT:
        words = words[:-1]
    text = " ".join(words)
    parse_amount(text)
    refuse_loose_factor(text)
    return text


def refuse_loose_factor(text: str) -> None:
    """Refuse `1d6+2 x2`, where the space suggests all of it and arithmetic only the bonus."""
    loose = re.fullmatch(r"([^()]*\S\s*[-+][^()]*\S)\s+([x*/\u00d7\u00f7].*)", text, re.IGNORECASE)
    if loose:
        total = loose[1].replace(" ", "")
        factor = loose[2].replace(" ", "")
        readings = [shlex.quote(f"({total}){factor}"), shlex.quote(total + factor)]
        raise two_readings(text, readings)
