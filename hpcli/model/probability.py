"""Exact probability: the distribution of an amount, and every outcome of a rule."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb
from operator import add, sub
from typing import TypeVar

from .dice import Amount, Dice, DiceGroup, Product, Roll
from .errors import BadInput

T = TypeVar("T")

MAX_STEPS = 5_000_000  # additions of large numbers: about a second
MAX_OUTCOMES = 20_000
_CERTAIN = Fraction(1)

Ways = Mapping[int, int]  # for each total, the number of ways to roll it


class TooManyOutcomes(BadInput):
    """The dice of one rule can fall in more than `MAX_OUTCOMES` ways."""


@lru_cache(maxsize=64)
def distribution(amount: Amount) -> dict[int, Fraction]:
    """Return the chance of each total, from the least total to the greatest."""
    ways_by_total = ways_to_roll(amount)
    all_ways = sum(ways_by_total.values())
    return {total: Fraction(ways, all_ways) for total, ways in ways_by_total.items()}


def mean(ways_by_total: Ways) -> Fraction:
    """Return the mean of the totals, each weighted by the number of ways to roll it."""
    weighted_sum = sum(total * ways for total, ways in ways_by_total.items())
    return Fraction(weighted_sum, sum(ways_by_total.values()))


def average(amount: Amount) -> Fraction:
    """Return the mean total of an amount. Plain dice need no distribution, however many."""
    if all(map(_is_plain_dice, amount.terms)):
        return Fraction(sum(amount.bounds), 2)
    return mean(ways_to_roll(amount))


def _is_plain_dice(term: DiceGroup | Product) -> bool:
    return isinstance(term, DiceGroup) and term.keep == term.dice and not term.explodes


@lru_cache(maxsize=64)
def ways_to_roll(amount: Amount) -> dict[int, int]:
    """Return the number of ways to roll each total, from the least total to the greatest.

    Raise `BadInput` if the dice explode, or if counting would take too long.
    """
    if amount.explodes:
        cause = f"{amount} has no highest total, so its odds cannot be exact."
        raise BadInput(cause, "Leave out the !.")
    steps = _estimate_steps(amount)
    if steps > MAX_STEPS:
        cause = f"{amount} is too large for exact odds: it needs {steps:,} steps."
        raise BadInput(cause, f"The limit is {MAX_STEPS:,}. Use fewer or smaller dice.")
    ways: Ways = {amount.bonus: 1}
    for term in amount.terms:
        if isinstance(term, Product):
            term_ways = _combine(ways_to_roll(term.left), ways_to_roll(term.right), term.evaluate)
        elif term.keep < term.dice:
            term_ways = _ways_keeping_some(term)
        else:
            term_ways = _ways_keeping_all(term)
        ways = _combine(ways, term_ways, add if term.sign > 0 else sub)
    return dict(sorted(ways.items()))


def _combine(left: Ways, right: Ways, operation: Callable[[int, int], int]) -> Ways:
    """Return the number of ways to get each result of an operation on two separate rolls."""
    ways: Counter[int] = Counter()
    for left_total, left_ways in left.items():
        for right_total, right_ways in right.items():
            ways[operation(left_total, right_total)] += left_ways * right_ways
    return ways


def _ways_keeping_all(group: DiceGroup) -> Ways:
    sides = group.sides
    ways = [1]  # for each total, from the least
    for _ in range(group.dice):
        # With one more die, a total is reached from any of the `sides` totals below it.
        # The sum of such a window is the difference between two running sums.
        padded = [0] * sides + ways + [0] * (sides - 1)
        running_sums = list(accumulate(padded))
        windows = zip(running_sums, running_sums[sides:], strict=False)
        ways = [end - start for start, end in windows]
    return dict(enumerate(ways, start=group.dice))


def _ways_keeping_some(group: DiceGroup) -> Ways:
    """Return the number of ways to roll each total of a group that drops some of its dice.

    The faces are taken in turn, starting with the one that is kept first. For each, every number
    of dice that could show it is tried, until enough dice are kept.
    """
    faces = sorted(range(1, group.sides + 1), reverse=not group.lowest)
    complete: Counter[int] = Counter()
    # partial[n] has the ways to each total when only n dice are kept so far.
    partial: list[Counter[int]] = [Counter() for _ in range(group.keep)]
    partial[0][0] = 1
    for position, face in enumerate(faces, start=1):
        later_faces = group.sides - position
        # Going downwards, nothing that is added for this face is read again for it.
        for kept in reversed(range(group.keep)):
            dice_left = group.dice - kept
            needed = group.keep - kept
            ways_to_complete = _ways_to_show_face(dice_left, needed, later_faces)
            for total, ways in partial[kept].items():
                complete[total + needed * face] += ways * ways_to_complete
                for showing in range(1, needed):
                    new_total = total + showing * face
                    partial[kept + showing][new_total] += ways * comb(dice_left, showing)
    return complete


def _ways_to_show_face(dice: int, at_least: int, other_faces: int) -> int:
    """Return in how many ways `at_least` of the dice show one face, and the rest other faces."""
    ways: int = (other_faces + 1) ** dice
    for too_few in range(at_least):
        ways -= comb(dice, too_few) * other_faces ** (dice - too_few)
    return ways


def _estimate_steps(amount: Amount) -> int:
    """Return about how many additions `ways_to_roll` needs, for the terms and to join them."""
    steps = sum(map(_estimate_term_steps, amount.terms))
    for term in amount.terms[1:]:
        steps += _range_size(amount) * _range_size(term)
    return steps


def _estimate_term_steps(term: DiceGroup | Product) -> int:
    if isinstance(term, Product):
        pairs = _range_size(term.left) * _range_size(term.right)
        return _estimate_steps(term.left) + _estimate_steps(term.right) + pairs
    if term.keep == term.dice:
        return term.dice**2 * term.sides
    passes = term.sides * term.keep
    steps_per_pass = term.keep**2 * term.sides // 4 + term.dice * 10
    return passes * steps_per_pass


def _range_size(part: Amount | DiceGroup | Product) -> int:
    least, most = part.bounds
    return most - least + 1


def outcomes(play: Callable[[Dice], T]) -> Iterator[tuple[T, Fraction]]:
    """Call `play` once for every way that the dice can fall. Yield each result with its chance."""
    scripts: list[tuple[int, ...]] = [()]
    while scripts:
        dice = _ScriptedDice(script=scripts.pop(), untried=scripts)
        result = play(dice)
        yield result, dice.chance


class _ScriptedDice:
    """Dice that give the totals of a script, one for each roll.

    A roll past the end of the script gives its least total, and adds a script to `untried` for
    each of its other totals. `chance` is the chance of all the totals given so far.
    """

    def __init__(self, script: tuple[int, ...], untried: list[tuple[int, ...]]) -> None:
        self._script = script
        self._untried = untried
        self._rolls_made = 0
        self._outcome_count = 1
        self.chance = _CERTAIN

    def roll(self, amount: Amount) -> Roll:
        chances = distribution(amount)
        self._outcome_count *= len(chances)
        if self._outcome_count > MAX_OUTCOMES:
            cause = "These dice have too many outcomes for exact odds."
            raise TooManyOutcomes(cause, f"The limit is {MAX_OUTCOMES:,}.")
        if self._rolls_made == len(self._script):
            least, *others = chances
            self._untried += [(*self._script, other) for other in others]
            self._script += (least,)
        total = self._script[self._rolls_made]
        # Multiplying fractions is slow, even by 1.
        self.chance = self.chance * chances[total] if self._rolls_made else chances[total]
        self._rolls_made += 1
        return Roll(amount, total)
