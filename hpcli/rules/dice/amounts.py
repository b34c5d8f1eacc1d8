"""Amounts such as `2d6+3`, and the dice that roll them."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hpcli.rules.errors import BadInput

if TYPE_CHECKING:
    from random import Random

MAX_NUMBER = 1_000_000
MAX_DICE = 1_000
MAX_SIDES = 1_000
MAX_LENGTH = 200

_TERM = re.compile(
    r"\s*(?P<signs>(?:[+-]\s*){0,2})"
    r"(?:(?P<dice>\d*)d(?P<sides>\d+|%)(?:k(?P<end>[hl])(?P<keep>\d*))?|(?P<number>\d+))\s*",
    re.ASCII | re.IGNORECASE,
)


class Handful(NamedTuple):
    """Like dice that are thrown together, such as the `4d6kh3` of `4d6kh3+1`."""

    dice: int
    sides: int
    keep: int
    lowest: bool = False
    sign: int = 1

    def __str__(self) -> str:
        keep = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep < self.dice else ""
        return f"{'+' if self.sign > 0 else '-'}{self.dice}d{self.sides}{keep}"


class Amount(NamedTuple):
    """A number, or dice and a bonus."""

    handfuls: tuple[Handful, ...] = ()
    bonus: int = 0

    @property
    def has_dice(self) -> bool:
        return bool(self.handfuls)

    @property
    def least(self) -> int:
        return self.bonus + sum(h.keep * min(h.sign, h.sign * h.sides) for h in self.handfuls)

    @property
    def most(self) -> int:
        return self.bonus + sum(h.keep * max(h.sign, h.sign * h.sides) for h in self.handfuls)

    def __str__(self) -> str:
        dice = "".join(map(str, self.handfuls))
        if dice.startswith("-") or not dice:
            return f"{self.bonus}{dice}"
        return dice[1:] + (f"{self.bonus:+}" if self.bonus else "")


class Roll(NamedTuple):
    """A total, and the faces of each handful where `hp` threw the dice."""

    amount: Amount
    total: int
    faces: tuple[tuple[int, ...], ...] = ()

    @property
    def points(self) -> int:
        """The total as harm or healing, which is never below 0."""
        return max(self.total, 0)

    def __str__(self) -> str:
        if not self.amount.handfuls:
            return str(self.total)
        shown = "".join(f" [{', '.join(map(str, faces))}]" for faces in self.faces)
        return f"{self.amount}{shown} = {self.total}"


class Dice(Protocol):
    """Where the rules get their luck."""

    def roll(self, amount: Amount) -> Roll: ...


class RandomDice:
    """Fair dice. The same seed gives the same rolls."""

    def __init__(self, seed: int | str | None = None) -> None:
        self._seed = seed
        self._random: Random | None = None

    def roll(self, amount: Amount) -> Roll:
        faces = tuple(tuple(self._throw(h.sides) for _ in range(h.dice)) for h in amount.handfuls)
        kept = (
            h.sign * sum(sorted(thrown, reverse=not h.lowest)[: h.keep])
            for h, thrown in zip(amount.handfuls, faces, strict=True)
        )
        return Roll(amount, amount.bonus + sum(kept), faces)

    def _throw(self, sides: int) -> int:
        if self._random is None:
            from random import Random

            self._random = Random(self._seed)
        # random() is the one method whose sequence Python keeps from version to version.
        return int(self._random.random() * sides) + 1


class HighDice:
    """Dice that always give their most: the best healing, and the worst harm."""

    def roll(self, amount: Amount) -> Roll:
        return Roll(amount, amount.most)


def die(sides: int, bonus: int = 0) -> Amount:
    return Amount((Handful(1, sides, 1),), bonus)


def called_out(amount: Amount, total: int) -> Roll:
    """The total of real dice, which must be one that they can show."""
    if not amount.least <= total <= max(amount.most, 0):
        raise BadInput(
            f"{amount} cannot roll {total}.", f"Give a total from {amount.least} to {amount.most}."
        )
    return Roll(amount, total)


def looks_like_amount(text: str) -> bool:
    return _TERM.match(text) is not None


@lru_cache(maxsize=256)
def parse_amount(text: str | int) -> Amount:
    """Read `7`, `d20`, `2D6 + 3`, `1d6 + -1`, `4d6kh3`, `2d20kl1` or `d%`."""
    text = str(text).strip()
    if len(text) > MAX_LENGTH:
        raise BadInput(f"An amount has at most {MAX_LENGTH} characters.", "Shorten it.")
    handfuls, bonus, position = [], 0, 0
    while position < len(text) or not position:
        term = _TERM.match(text, position)
        if not term or (position and not term["signs"]):
            raise BadInput(f"{text!r} is not an amount.", "Give a number or dice, such as 7, d20 or 2d6+3.")
        sign = -1 if term["signs"].count("-") == 1 else 1
        if term["number"]:
            bonus += sign * int(term["number"])
        else:
            handfuls.append(_handful(term, sign))
        position = term.end()
    amount = Amount(tuple(handfuls), bonus)
    if (bonus < 0 and not any(h.sign > 0 for h in handfuls)) or (text.startswith("-") and amount.most < 0):
        raise BadInput(f"{text} is negative.", "Give an amount of 0 or more.")
    if sum(h.dice for h in handfuls) > MAX_DICE:
        raise BadInput(f"{text} is too many dice.", f"The limit is {MAX_DICE:,}.")
    if max(amount.most, -amount.least) > MAX_NUMBER:
        raise BadInput(f"{text} is too large.", f"The limit is {MAX_NUMBER:,}.")
    return amount


def _handful(term: re.Match[str], sign: int) -> Handful:
    dice = int(term["dice"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    keep = int(term["keep"] or 1) if term["end"] else dice
    if not 1 <= sides <= MAX_SIDES:
        raise BadInput(f"There is no d{sides}.", f"A die has 1 to {MAX_SIDES:,} sides.")
    if not 1 <= keep <= dice:
        raise BadInput(
            f"{term[0].strip()} cannot be rolled.", "Keep at least one die, and no more than you throw."
        )
    return Handful(dice, sides, keep, keep < dice and term["end"] in "lL", sign)
