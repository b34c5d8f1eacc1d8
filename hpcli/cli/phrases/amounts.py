"""Names and then an amount: finding where the one ends and the other begins."""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import TypeVar

from hpcli.rules.dice.notation import looks_like_amount, parse_amount
from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.party import Party
from hpcli.rules.names.copies import stem_and_number
from hpcli.rules.names.targets import find
from hpcli.rules.words import slug

from .names import keys_meant, read_names, two_readings

T = TypeVar("T")

AFTER_AN_AMOUNT = ("damage", "dmg", "hp", "points")  # words that may follow one, and add nothing


def split_names(
    party: Party,
    words: Sequence[str],
    left_out: Sequence[str] | None,
    read_rest: Callable[[Sequence[str]], T],
) -> tuple[list[str], T]:
    """Return the names, and what `read_rest` makes of the amount and any words after it.

    In `goblin 2 7` the amount could begin at either number, so each is tried. Raises `BadInput`
    if no split works, and `Ambiguous` if several do. `left_out` has the values of `--except`.
    """
    # The splits, and the errors in the rest, are kept by where the rest begins.
    splits: dict[int, tuple[list[str], T]] = {}
    rest_errors: dict[int, BadInput] = {}
    name_errors: list[BadInput] = []
    last = len(words) - 1
    starts = [start for start in range(last, 0, -1) if looks_like_amount(words[start])]
    for start in starts or [last]:
        try:
            rest = read_rest(words[start:])
        except BadInput as error:
            rest_errors[start] = error
            continue
        try:
            names = read_names(party, words[:start], left_out)
            find(party, names, dead=True)  # only to check the names
        except BadInput as error:
            name_errors.append(error)
            continue
        # Each word is a name by itself, and the last is the amount: nothing could be plainer.
        if start == last and names[:start] == list(words[:start]):
            return names, rest
        splits[start] = names, rest

    if not splits:
        # A fault in the rest is the likelier one only if the names before it are good.
        for start, rest_error in rest_errors.items():
            if keys_meant(party, read_names(party, words[:start])):
                raise rest_error
        raise [*rest_errors.values(), *name_errors][-1]
    return splits[_only_start(party, words, list(splits))]


def _only_start(party: Party, words: Sequence[str], starts: list[int]) -> int:
    """Return where the amount begins, given each place that works, or raise `Ambiguous`."""
    if len(starts) == 1:
        _refuse_numbers_of_copies(party, words[: starts[0]], words[starts[0] :])
        return starts[0]
    readings = [
        f"{_as_one_word(read_names(party, words[:start]))} {shlex.quote(' '.join(words[start:]))}"
        for start in starts
    ]
    raise two_readings(" ".join(words), readings)


def split_names_and_any_amount(
    party: Party, words: Sequence[str], left_out: Sequence[str] | None
) -> tuple[list[str], str | None]:
    """Return the names, and the amount after them or None. `porter 2` may be refused as both."""
    if not any(looks_like_amount(word) for word in words[1:]):
        return read_names(party, words, left_out), None

    all_as_names = read_names(party, words)
    if words[-1].startswith("+") or not keys_meant(party, all_as_names):
        return split_names(party, words, left_out, read_amount)
    try:
        names, amount = split_names(party, words, None, read_amount)
    except BadInput:
        return read_names(party, words, left_out), None
    readings = [_as_one_word(all_as_names), f"{_as_one_word(names)} +{amount}"]
    raise two_readings(" ".join(words), readings)


def _as_one_word(names: list[str]) -> str:
    return ",".join(map(slug, names))


def _refuse_numbers_of_copies(party: Party, names: Sequence[str], rest: Sequence[str]) -> None:
    """Refuse `goblins 2 and 3`, which is 5 to each goblin or else two goblins and no amount."""
    typed = " ".join(rest[:3])
    numbers = re.fullmatch(r"([0-9]{1,9}) and ([0-9]{1,9})", typed)
    if not numbers:
        return
    keys = keys_meant(party, read_names(party, names)[-1:])
    wanted = set(map(int, numbers.groups()))
    copies = sorted(key for key in keys if stem_and_number(key)[1] in wanted)
    if len(wanted) == 2 and len(copies) == 2:
        total = f"{numbers[1]}+{numbers[2]}"
        cause = f"{typed!r} could be the amount {total}, or the names {' and '.join(copies)}."
        hint = f"If you mean the names, write {','.join(copies)} and then an amount."
        raise Ambiguous(cause, hint, corrections=[Correction(typed, total)])


def read_amount(words: Sequence[str]) -> str:
    """Return one amount, which may have spaces in it, or raise `BadInput`."""
    if len(words) > 1 and words[-1].lower() in AFTER_AN_AMOUNT:
        words = words[:-1]
    text = " ".join(words)
    parse_amount(text)  # only to check it
    refuse_ambiguous_factor(text)
    return text


def refuse_ambiguous_factor(text: str) -> None:
    """Raise `Ambiguous` for `1d6+2 x2`, which could double the whole sum or only the 2."""
    match = re.fullmatch(r"([^()]*\S\s*[-+][^()]*\S)\s+([x*/\u00d7\u00f7].*)", text, re.IGNORECASE)
    if match:
        total = match[1].replace(" ", "")
        factor = match[2].replace(" ", "")
        readings = [shlex.quote(f"({total}){factor}"), shlex.quote(total + factor)]
        raise two_readings(text, readings)
