"""Exact probability: the distribution of an amount, and every outcome of a rule."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb
from operator import add, sub
from typing import TypeVar

from hpcli.rules.errors import BadInput

from .amounts import Amount, Dice, DiceGroup, Product, Roll

T = TypeVar("T")

MAX_STEPS = 5_000_000  # additions of large numbers: about a second
MAX_OUTCOMES = 20_000


@lru_cache(maxsize=64)
def distribution(amount: Amount) -> dict[int, Fraction]:
    """The chance of each total, from the least to the most."""
    counted = ways_to_roll(amount)
    whole = sum(counted.values())
    return {total: Fraction(ways, whole) for total, ways in counted.items()}


def mean(counted: Mapping[int, int]) -> Fraction:
    return Fraction(sum(total * ways for total, ways in counted.items()), sum(counted.values()))


@lru_cache(maxsize=64)
def ways_to_roll(amount: Amount) -> dict[int, int]:
    """In how many ways the dice give each total, from the least to the most."""
    if amount.explodes:
        raise BadInput(
            f"{amount} has no highest total, so its odds cannot be exact.", "Leave out the !."
        )
    if (steps := _steps(amount)) > MAX_STEPS:
        raise BadInput(
            f"{amount} is too large for exact odds: it needs {steps:,} steps.",
            f"The limit is {MAX_STEPS:,}. Use fewer or smaller dice.",
        )
    ways: Mapping[int, int] = {amount.bonus: 1}
    for term in amount.terms:
        if isinstance(term, Product):
            totals = _combined(ways_to_roll(term.left), ways_to_roll(term.right), term.of)
        else:
            totals = _sum_of_kept(term) if term.keep < term.dice else _sum_of_all(term)
        ways = _combined(ways, totals, add if term.sign > 0 else sub)
    return dict(sorted(ways.items()))


def _combined(
    one: Mapping[int, int], other: Mapping[int, int], how: Callable[[int, int], int]
) -> Mapping[int, int]:
    ways: Counter[int] = Counter()
    for left, first in one.items():
        for right, second in other.items():
            ways[how(left, right)] += first * second
    return ways


def _steps(amount: Amount) -> int:
    """About how many additions its odds take: those of each term, and those that join the terms."""
    joining = sum(_spread(amount) * _spread(term) for term in amount.terms[1:])
    return joining + sum(map(_steps_of_term, amount.terms))


def _steps_of_term(term: DiceGroup | Product) -> int:
    if isinstance(term, Product):
        return _steps(term.left) + _steps(term.right) + _spread(term.left) * _spread(term.right)
    dice, sides, keep = term.dice, term.sides, term.keep
    return (
        dice * dice * sides
        if keep == dice
        else sides * keep * (keep * keep * sides // 4 + dice * 10)
    )


def _spread(part: Amount | DiceGroup | Product) -> int:
    least, most = part.bounds
    return most - least + 1


def _sum_of_all(group: DiceGroup) -> Mapping[int, int]:
    ways, sides = [1], group.sides
    for _ in range(group.dice):
        running = list(accumulate([0] * sides + ways + [0] * (sides - 1)))
        ways = [high - low for high, low in zip(running[sides:], running, strict=False)]
    return dict(enumerate(ways, group.dice))


def _sum_of_kept(group: DiceGroup) -> Mapping[int, int]:
    """Deal out the faces from the kept end, counting how many dice show each, until enough are kept."""
    faces = range(1, group.sides + 1) if group.lowest else range(group.sides, 0, -1)
    done: Counter[int] = Counter()
    open_hands: list[Counter[int]] = [
        Counter() for _ in range(group.keep)
    ]  # by the dice dealt so far
    open_hands[0][0] = 1
    for position, face in enumerate(faces, 1):
        later_faces = group.sides - position
        for dealt in reversed(range(group.keep)):
            left, wanted = group.dice - dealt, group.keep - dealt
            too_few = sum(
                comb(left, shown) * later_faces ** (left - shown) for shown in range(wanted)
            )
            enough = (later_faces + 1) ** left - too_few
            for total, ways in open_hands[dealt].items():
                done[total + wanted * face] += ways * enough
                for shown in range(1, wanted):
                    open_hands[dealt + shown][total + shown * face] += ways * comb(left, shown)
    return done


class _ScriptedDice:
    """Dice that give set totals, then the least of each roll, and note the branches not taken."""

    def __init__(self, totals: tuple[int, ...], branches: list[tuple[int, ...]]) -> None:
        self._totals, self._branches = totals, branches
        self._rolled, self._outcomes = 0, 1
        self.chance = Fraction(1)

    def roll(self, amount: Amount) -> Roll:
        chances = distribution(amount)
        self._outcomes *= len(chances)
        if self._outcomes > MAX_OUTCOMES:
            raise BadInput(
                "These dice have too many outcomes to weigh.", f"The limit is {MAX_OUTCOMES:,}."
            )
        if self._rolled == len(self._totals):
            first, *others = chances
            self._branches.extend((*self._totals, total) for total in others)
            self._totals += (first,)
        total = self._totals[self._rolled]
        self.chance = self.chance * chances[total] if self._rolled else chances[total]
        self._rolled += 1
        return Roll(amount, total)


def outcomes(play: Callable[[Dice], T]) -> Iterator[tuple[T, Fraction]]:
    """Play once for every way that the dice can fall, and give each result with its chance."""
    branches: list[tuple[int, ...]] = [()]
    while branches:
        dice = _ScriptedDice(branches.pop(), branches)
        yield play(dice), dice.chance


def average(amount: Amount) -> Fraction:
    """The mean. That of plain dice needs no distribution, however many they are."""
    if all(
        isinstance(term, DiceGroup) and term.keep == term.dice and not term.explodes
        for term in amount.terms
    ):
        return Fraction(sum(amount.bounds), 2)
    return mean(ways_to_roll(amount))
