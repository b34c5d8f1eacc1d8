"""Amounts such as `2d6+3`, and the dice that roll them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hpcli.rules.errors import BadInput

if TYPE_CHECKING:
    from random import Random

MAX_NUMBER = 1_000_000
MAX_DICE = 1_000
MAX_SIDES = 1_000


class DiceGroup(NamedTuple):
    """Like dice that are thrown together, such as the `4d6kh3` of `4d6kh3+1`."""

    dice: int
    sides: int
    keep: int
    lowest: bool = False
    sign: int = 1
    explodes: bool = False  # each highest face earns another die

    @property
    def bounds(self) -> tuple[int, int]:
        return self.keep, self.keep * self.sides

    def __str__(self) -> str:
        keep = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep < self.dice else ""
        return f"{self.dice}d{self.sides}{keep}{'!' * self.explodes}"


class Product(NamedTuple):
    """One amount times another, or divided by it."""

    left: "Amount"
    right: "Amount"
    divides: bool = False
    sign: int = 1

    def of(self, left: int, right: int) -> int:
        return (
            -(-left // right) if self.divides else left * right
        )  # a division rounds up, as all halves do

    @property
    def bounds(self) -> tuple[int, int]:
        corners = [self.of(left, right) for left in self.left.bounds for right in self.right.bounds]
        return min(corners), max(corners)

    def __str__(self) -> str:
        left, right = str(self.left), str(self.right)
        left = f"({left})" if "+" in left or "-" in left else left
        return left + "*/"[self.divides] + (right if right.isalnum() else f"({right})")


class Amount(NamedTuple):
    """A number, or dice and a bonus."""

    terms: tuple[DiceGroup | Product, ...] = ()
    bonus: int = 0

    @property
    def has_dice(self) -> bool:
        return bool(self.terms)

    @property
    def dice_groups(self) -> Iterator[DiceGroup]:
        for term in self.terms:
            yield from (
                (term,)
                if isinstance(term, DiceGroup)
                else (*term.left.dice_groups, *term.right.dice_groups)
            )

    @property
    def explodes(self) -> bool:
        return any(group.explodes for group in self.dice_groups)

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the most that it gives while no die explodes."""
        ends = [sorted(term.sign * end for end in term.bounds) for term in self.terms]
        return self.bonus + sum(low for low, _ in ends), self.bonus + sum(high for _, high in ends)

    @property
    def least(self) -> int:
        return self.bounds[0]

    @property
    def most(self) -> int:
        return self.bounds[1]

    def __str__(self) -> str:
        dice = "".join(f"{'+' if term.sign > 0 else '-'}{term}" for term in self.terms)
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
        return min(max(self.total, 0), MAX_NUMBER)

    def __str__(self) -> str:
        if not self.amount.has_dice:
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
        faces: list[tuple[int, ...]] = []
        total = self._total(amount, faces)
        return Roll(amount, total, tuple(faces))

    def _total(self, amount: Amount, faces: list[tuple[int, ...]]) -> int:
        total = amount.bonus
        for term in amount.terms:
            if isinstance(term, Product):
                total += term.sign * term.of(
                    self._total(term.left, faces), self._total(term.right, faces)
                )
            else:
                faces.append(tuple(face for _ in range(term.dice) for face in self._throws(term)))
                kept = (
                    faces[-1]
                    if term.explodes
                    else sorted(faces[-1], reverse=not term.lowest)[: term.keep]
                )
                total += term.sign * sum(kept)
        return total

    def _throws(self, group: DiceGroup) -> Iterator[int]:
        """One die, and those that it earns."""
        if self._random is None:
            from random import Random

            self._random = Random(self._seed)
        while True:
            # random() is the one method whose sequence Python keeps from version to version.
            yield (face := int(self._random.random() * group.sides) + 1)
            if face < group.sides or not group.explodes:
                return


class HighDice:
    """Dice that always give their most, short of exploding: the best healing, and the worst harm."""

    def roll(self, amount: Amount) -> Roll:
        return Roll(amount, amount.most)


def die(sides: int, bonus: int = 0) -> Amount:
    return Amount((DiceGroup(1, sides, 1),), bonus)


def table_roll(amount: Amount, total: int) -> Roll:
    """The total of real dice, which must be one that they can show."""
    least, most = amount.least, MAX_NUMBER if amount.explodes else amount.most
    if not least <= total <= max(most, 0):
        raise BadInput(f"{amount} cannot roll {total}.", f"Give a total from {least} to {most}.")
    return Roll(amount, total)
