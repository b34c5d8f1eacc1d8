"""What a rule will do, found by playing it with the lowest and the highest dice."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from hpcli.model.dice import Amount, Dice, Roll
from hpcli.model.errors import HpError
from hpcli.model.party import Party
from hpcli.rules.scene import Outcome

_MOST_MIXED_ROLLS = 3  # up to this many rolls, every mix of low and high is played


class Extremes(NamedTuple):
    """The extremes of what a rule can do."""

    outcomes: list[Outcome]  # any real result lies between these; none if the dice give no bounds
    rolls: list[Amount]  # the dice that are rolled
    rolls_initiative: bool = False
    refusal: HpError | None = None  # why the rule is refused, with some dice though not with all


class _ExtremeDice:
    """Dice that give their greatest total at some of the rolls, and their least at the others."""

    def __init__(self, is_high: Callable[[int], bool]) -> None:
        self._is_high = is_high  # takes the number of the roll, from 0
        self.rolled: list[Amount] = []

    def roll(self, amount: Amount) -> Roll:
        total = amount.most if self._is_high(len(self.rolled)) else amount.least
        if amount.has_dice:
            self.rolled.append(amount)
        return Roll(amount, total)


def find_extremes(party: Party, play: Callable[[Party, Dice], Outcome]) -> Extremes:
    """Return the extremes of a rule. Raise its error if it is refused with any dice."""
    outcomes = []
    refusals = []

    def attempt(is_high: Callable[[int], bool]) -> list[Amount]:
        """Play the rule, keep its outcome or its refusal, and return what it rolled."""
        dice = _ExtremeDice(is_high)
        try:
            outcomes.append(play(party, dice))
        except HpError as refusal:
            refusals.append(refusal)
        return dice.rolled

    rolls = attempt(lambda _: False)
    if rolls:
        rolls = max(rolls, attempt(lambda _: True), key=len)
    if len(rolls) <= _MOST_MIXED_ROLLS:
        numbers = range(len(rolls))
        mixes = [mix for size in numbers[1:] for mix in combinations(numbers, size)]
        for high_rolls in mixes:
            rolls = max(rolls, attempt(high_rolls.__contains__), key=len)
    if not outcomes:
        raise refusals[0]

    rolls_initiative = any(map(_rolls_initiative, outcomes))
    if refusals:
        return Extremes([], rolls, rolls_initiative, refusals[0])
    return Extremes(outcomes if _are_bounds(outcomes, rolls) else [], rolls, rolls_initiative)


def _rolls_initiative(outcome: Outcome) -> bool:
    return any(event.kind == "initiative" and event.roll for event in outcome.events)


def _are_bounds(outcomes: Sequence[Outcome], rolls: Sequence[Amount]) -> bool:
    """Return whether every real result lies between the outcomes of the extreme dice."""
    if any(amount.explodes for amount in rolls):
        return False
    if any(event.kind == "attack" for outcome in outcomes for event in outcome.events):
        return False  # a die picks the target, and a low d100 hits
    for outcome in filter(_rolls_initiative, outcomes):
        if any(event.kind == "up" for event in outcome.events):
            return False  # anybody could be up, and a turn's start has effects of its own
    if len(rolls) <= _MOST_MIXED_ROLLS:
        return True
    fights = [outcome.party.fight for outcome in outcomes]
    turns = {(fight.round, fight.turn) if fight else None for fight in fights}
    return len(turns) == 1 and not _pulls_both_ways(outcomes)


def _pulls_both_ways(outcomes: Sequence[Outcome]) -> bool:
    """Return whether somebody both gains and loses a pool, so that mixed dice could go further."""
    directions: dict[tuple[str | None, str], set[bool]] = defaultdict(set)
    for outcome in outcomes:
        for event in outcome.events:
            for pool, change in event.pools.items():
                directions[event.who, pool].add(change > 0)
    return any(len(found) > 1 for found in directions.values())
