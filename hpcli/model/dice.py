"""Amounts such as `2d6+3`: how they are typed, how they are rolled, and their critical hits."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from .errors import BadInput

if TYPE_CHECKING:
    from random import Random

Crit = Literal["max-plus-dice", "dice-twice", "double"]

MAX_NUMBER = 1_000_000
MAX_DICE = 1_000
MAX_SIDES = 1_000
MAX_LENGTH = 200  # characters

# Pasted text may have typeset dashes, signs for times and divide, and no-break spaces.
_TO_ASCII = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014\u00d7\u00f7\u00a0", "------*/ ")
_FLAGS = re.ASCII | re.IGNORECASE
_DICE = (
    r"(?P<dice>\d*)d(?P<sides>\d+|%)"
    r"(?:(?P<explodes>!)|(?P<keep_or_drop>k[hl]?|d[hl])(?P<count>\d*))?"
)


class DiceGroup(NamedTuple):
    """Dice of one size that are thrown together, such as the `4d6kh3` of `4d6kh3+1`."""

    dice: int
    sides: int
    keep: int  # how many of the dice count
    lowest: bool = False  # the lowest dice are kept, rather than the highest
    sign: int = 1  # -1 if the group is subtracted
    explodes: bool = False  # each highest face earns another die

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the greatest total, without the sign and if no die explodes."""
        return self.keep, self.keep * self.sides

    def total(self, faces: Sequence[int]) -> int:
        """Return the sum of those faces that count."""
        if self.explodes:
            return sum(faces)
        return sum(sorted(faces, reverse=not self.lowest)[: self.keep])

    def __str__(self) -> str:
        text = f"{self.dice}d{self.sides}"
        if self.keep < self.dice:
            text += f"kl{self.keep}" if self.lowest else f"kh{self.keep}"
        return f"{text}!" if self.explodes else text


class Product(NamedTuple):
    """One amount times another, or divided by it."""

    left: "Amount"
    right: "Amount"
    divides: bool = False
    sign: int = 1  # -1 if the product is subtracted

    def evaluate(self, left: int, right: int) -> int:
        """Return the result for a total on each side. A division rounds up, as all halves do."""
        return -(-left // right) if self.divides else left * right

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the greatest result, without the sign and if no die explodes."""
        rights = self.right.bounds
        results = [self.evaluate(left, right) for left in self.left.bounds for right in rights]
        return min(results), max(results)

    def __str__(self) -> str:
        left = str(self.left)
        if "+" in left or "-" in left:
            left = f"({left})"
        right = str(self.right)
        if not right.isalnum():
            right = f"({right})"
        return f"{left}/{right}" if self.divides else f"{left}*{right}"


class Amount(NamedTuple):
    """A sum of dice and a bonus. A plain number has only the bonus."""

    terms: tuple[DiceGroup | Product, ...] = ()
    bonus: int = 0

    @property
    def has_dice(self) -> bool:
        return bool(self.terms)

    @property
    def dice_groups(self) -> Iterator[DiceGroup]:
        """Every group of dice from left to right, including those inside products."""
        for term in self.terms:
            if isinstance(term, DiceGroup):
                yield term
            else:
                yield from term.left.dice_groups
                yield from term.right.dice_groups

    @property
    def explodes(self) -> bool:
        return any(group.explodes for group in self.dice_groups)

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the greatest total, if no die explodes."""
        least = most = self.bonus
        for term in self.terms:
            low, high = term.bounds
            least += low if term.sign > 0 else -high
            most += high if term.sign > 0 else -low
        return least, most

    @property
    def least(self) -> int:
        return self.bounds[0]

    @property
    def most(self) -> int:
        return self.bounds[1]

    def __str__(self) -> str:
        text = "".join(f"+{term}" if term.sign > 0 else f"-{term}" for term in self.terms)
        if not text.startswith("+"):  # as in `7` or `10-1d4`, the bonus comes first
            return f"{self.bonus}{text}"
        if self.bonus:
            text += f"{self.bonus:+}"
        return text.removeprefix("+")


class Roll(NamedTuple):
    """The result of rolling an amount."""

    amount: Amount
    total: int
    faces: tuple[tuple[int, ...], ...] = ()  # for each group of dice, if `hp` threw them itself

    @property
    def points(self) -> int:
        """The total as harm or healing, which is between 0 and `MAX_NUMBER`."""
        return min(max(self.total, 0), MAX_NUMBER)

    def __str__(self) -> str:
        if not self.amount.has_dice:
            return str(self.total)
        faces = "".join(f" {list(thrown)}" for thrown in self.faces)
        return f"{self.amount}{faces} = {self.total}"


class Dice(Protocol):
    """Anything that can roll an amount. The rules get all their luck from one of these."""

    def roll(self, amount: Amount) -> Roll: ...


class RandomDice:
    """Fair dice. The same seed gives the same rolls."""

    def __init__(self, seed: int | str | None = None) -> None:
        self._seed = seed
        self._random: Random | None = None

    def roll(self, amount: Amount) -> Roll:
        """Throw the amount's dice from left to right, and return the total with the faces."""
        faces: list[tuple[int, ...]] = []
        total = self._total(amount, faces)
        return Roll(amount, total, tuple(faces))

    def _total(self, amount: Amount, faces: list[tuple[int, ...]]) -> int:
        """Return the total of a roll, and append the faces of each group of dice to `faces`."""
        total = amount.bonus
        for term in amount.terms:
            if isinstance(term, Product):
                value = term.evaluate(self._total(term.left, faces), self._total(term.right, faces))
            else:
                faces.append(self._throw_group(term))
                value = term.total(faces[-1])
            total += term.sign * value
        return total

    def _throw_group(self, group: DiceGroup) -> tuple[int, ...]:
        """Return the faces of a group's dice. An extra die follows the one that exploded."""
        faces = []
        for _ in range(group.dice):
            faces.append(self._throw_die(group.sides))
            while group.explodes and faces[-1] == group.sides:
                faces.append(self._throw_die(group.sides))
        return tuple(faces)

    def _throw_die(self, sides: int) -> int:
        if self._random is None:  # only a command that throws a die pays to import `random`
            from random import Random

            self._random = Random(self._seed)
        # random() is the one method whose sequence Python keeps from version to version.
        return int(self._random.random() * sides) + 1


class HighDice:
    """Dice that always give their greatest total, without exploding."""

    def roll(self, amount: Amount) -> Roll:
        return Roll(amount, amount.most)


def die(sides: int, bonus: int = 0) -> Amount:
    return Amount((DiceGroup(dice=1, sides=sides, keep=1),), bonus)


def table_roll(amount: Amount, total: int) -> Roll:
    """Return a roll made with real dice. Raise `BadInput` if they cannot show that total."""
    least, most = amount.bounds
    if amount.explodes:
        most = MAX_NUMBER
    if not least <= total <= max(most, 0):
        raise BadInput(f"{amount} cannot roll {total}.", f"Give a total from {least} to {most}.")
    return Roll(amount, total)


@lru_cache(maxsize=256)
def looks_like_amount(text: str) -> bool:
    """Return whether the text starts like a number or dice. It may still fail to parse."""
    return bool(re.match(r"[-+(\s]*(\d|d[\d%])", text.translate(_TO_ASCII), _FLAGS))


@lru_cache(maxsize=256)
def parse_amount(text: str | int) -> Amount:
    """Return the amount that the text spells. Raise `BadInput` if it is malformed or too large.

    Examples are `7`, `d20`, `2D6 + 3`, `4d6kh3`, `4d6dl1`, `3d6!`, `(2d6+3)*2`, `8d6/2`, `d%`
    and `7 (2d6)`.
    """
    text = str(text).strip().translate(_TO_ASCII)
    if len(text) > MAX_LENGTH:
        raise BadInput(f"An amount has at most {MAX_LENGTH} characters.", "Shorten it.")
    is_number = text.isascii() and text.isdigit()
    amount = Amount(bonus=int(text)) if is_number else _Parser(text).parse()
    least, most = amount.bounds
    only_subtracts = amount.bonus < 0 and all(term.sign < 0 for term in amount.terms)
    if only_subtracts or (text.startswith("-") and most < 0):
        raise BadInput(f"An amount cannot be negative, and {text} is.", "Give one of 0 or more.")
    if sum(group.dice for group in amount.dice_groups) > MAX_DICE:
        raise BadInput(f"{text} is too many dice.", f"The limit is {MAX_DICE:,}.")
    if most > MAX_NUMBER or least < -MAX_NUMBER:
        raise BadInput(f"{text} is too large.", f"The limit is {MAX_NUMBER:,}.")
    return amount


class _Parser:
    """A recursive-descent parser: an amount is a sum of products of factors."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def parse(self) -> Amount:
        amount = self._read_sum()
        if self.position < len(self.text):
            raise self._syntax_error()
        return amount

    def _take(self, pattern: str) -> re.Match[str] | None:
        """If the pattern comes next, after any spaces, move past it and return the match."""
        match = re.compile(rf"\s*(?:{pattern})", _FLAGS).match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def _read_sum(self) -> Amount:
        """Read products that are joined by `+` and `-`. Two signs may stand together: `d6+-1`."""
        terms = []
        bonus = 0
        signs = self._take(r"(?:[+-]\s*){0,2}")  # the first product needs no sign
        while signs:
            sign = -1 if signs[0].count("-") == 1 else 1
            product = self._read_product()
            terms += [term._replace(sign=sign * term.sign) for term in product.terms]
            bonus += sign * product.bonus
            signs = self._take(r"(?:[+-]\s*){1,2}")
        return Amount(tuple(terms), bonus)

    def _read_product(self) -> Amount:
        """Read factors that are joined by `*`, `x` and `/`. Plain numbers are worked out now."""
        amount = self._read_factor()
        while operator := self._take(r"[*x/]"):
            right = self._read_factor()
            divides = "/" in operator[0]
            if divides and right.least < 1:
                cause = f"{self.text} could divide by {right.least}."
                raise BadInput(cause, "Divide by 1 or more.")
            product = Product(amount, right, divides)
            if amount.has_dice or right.has_dice:
                amount = Amount(terms=(product,))
            else:
                amount = Amount(bonus=product.evaluate(amount.bonus, right.bonus))
        return amount

    def _read_factor(self) -> Amount:
        """Read dice, a number, a sum in brackets, or a stat block's `7 (2d6)`."""
        if dice := self._take(_DICE):
            return Amount(terms=(_dice_group(dice),))
        number = self._take(r"\d+")
        bracket = self._take(r"\(")
        if number and not bracket:
            return Amount(bonus=int(number[0]))
        if not bracket:
            raise self._syntax_error()
        inner = self._read_sum()
        if not self._take(r"\)"):
            raise self._syntax_error()
        if number:
            self._require_printed_mean(int(number[0]), inner, spaced=bracket[0] != "(")
        return inner

    def _require_printed_mean(self, number: int, inner: Amount, *, spaced: bool) -> None:
        """Raise `BadInput` if a number before a bracket could be meant to multiply it.

        A stat block prints the mean before its dice. With no space between the two, the number
        is taken for that only if it is within 1 of the middle of their range.
        """
        near_middle = abs(2 * number - sum(inner.bounds)) <= 2
        if not inner.has_dice or not (spaced or near_middle):
            cause = f"{self.text!r} could mean {inner} or {number}*({inner})."
            raise BadInput(cause, "Write the one that you mean.")

    def _syntax_error(self) -> BadInput:
        rest = self.text[self.position :].strip()
        cause = f"{self.text!r} is not an amount"
        if not rest:
            cause += ": it ends too soon"
        elif self.position > 0:
            cause += f": {rest!r} is not understood"
        return BadInput(f"{cause}.", "Give a number or dice, such as 7, d20 or 2d6+3.")


def _dice_group(match: re.Match[str]) -> DiceGroup:
    dice = int(match["dice"] or 1)
    sides = 100 if match["sides"] == "%" else int(match["sides"])
    explodes = bool(match["explodes"])
    keep_or_drop = (match["keep_or_drop"] or "").lower()
    count = int(match["count"] or 1)
    keep = dice
    if keep_or_drop:
        keep = count if keep_or_drop.startswith("k") else dice - count

    if not 1 <= sides <= MAX_SIDES:
        raise BadInput(f"There is no d{sides}.", f"A die has 1 to {MAX_SIDES:,} sides.")
    if not 1 <= keep <= dice:
        cause = f"{match[0].strip()} cannot be rolled."
        raise BadInput(cause, "Keep at least one die, and no more than you throw.")
    if explodes and sides == 1:
        raise BadInput("A d1 would explode for ever.", "Leave out the !.")
    lowest = keep < dice and keep_or_drop in ("kl", "dh")
    return DiceGroup(dice, sides, keep, lowest, explodes=explodes)


def critical(amount: Amount, rule: Crit) -> Amount:
    """Return the amount to roll for a critical hit. Only "double" changes a plain number."""
    if rule == "max-plus-dice":
        return Amount(terms=_only_dice(amount).terms, bonus=amount.most)
    if rule == "dice-twice":
        return amount._replace(terms=amount.terms + _only_dice(amount).terms)
    if not amount.has_dice:
        return Amount(bonus=2 * amount.bonus)
    return Amount(terms=(Product(left=amount, right=Amount(bonus=2)),))


def _only_dice(amount: Amount) -> Amount:
    """Return an amount without its bonuses, also those in brackets. Factors and divisors stay."""
    terms: list[DiceGroup | Product] = []
    for term in amount.terms:
        if isinstance(term, DiceGroup):
            terms.append(term)
        elif term.left.has_dice:
            terms.append(term._replace(left=_only_dice(term.left)))
        elif not term.divides:
            terms.append(term._replace(right=_only_dice(term.right)))
        else:
            terms.append(term)
    return Amount(terms=tuple(terms))
