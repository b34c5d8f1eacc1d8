"""Amounts such as `2d6+3`, and the dice that roll them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hpcli.rules.errors import BadInput

if TYPE_CHECKING:
    from random import Random

MAX_NUMBER = 1_000_000
MAX_DICE = 1_000
MAX_SIDES = 1_000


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
            which = "kl" if self.lowest else "kh"
            text += f"{which}{self.keep}"
        if self.explodes:
            text += "!"
        return text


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
            if term.sign > 0:
                least += low
                most += high
            else:
                least -= high
                most -= low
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
                left = self._total(term.left, faces)
                right = self._total(term.right, faces)
                value = term.evaluate(left, right)
            else:
                thrown = self._throw_group(term)
                faces.append(thrown)
                value = term.total(thrown)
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
        """Return the face of one die. Only a command that throws one pays to import `random`."""
        if self._random is None:
            from random import Random

            self._random = Random(self._seed)
        # random() is the one method whose sequence Python keeps from version to version.
        return int(self._random.random() * sides) + 1


class HighDice:
    """Dice that always give their greatest total, without exploding."""

    def roll(self, amount: Amount) -> Roll:
        return Roll(amount, amount.most)


def die(sides: int, bonus: int = 0) -> Amount:
    """Return the amount that is one die and a bonus."""
    return Amount((DiceGroup(dice=1, sides=sides, keep=1),), bonus)


def table_roll(amount: Amount, total: int) -> Roll:
    """Return a roll made with real dice. Raise `BadInput` if they cannot show that total."""
    least, most = amount.bounds
    if amount.explodes:
        most = MAX_NUMBER
    if not least <= total <= max(most, 0):
        raise BadInput(f"{amount} cannot roll {total}.", f"Give a total from {least} to {most}.")
    return Roll(amount, total)
