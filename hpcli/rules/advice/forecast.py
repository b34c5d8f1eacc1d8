"""What a rule will do, found by playing it with the lowest and the highest dice."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from hpcli.rules.dice.amounts import Amount, Dice, Roll
from hpcli.rules.errors import HpError
from hpcli.rules.model.party import Party
from hpcli.rules.play.scene import Outcome

Play = Callable[[Party, Dice], Outcome]

_MOST_MIXED_ROLLS = 3  # up to this many rolls, every mix of low and high is played


class Forecast(NamedTuple):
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
        return Roll(amount=amount, total=total)


class _Trials:
    """The results of playing one rule with several sets of extreme dice."""

    def __init__(self, party: Party, play: Play) -> None:
        self._party = party
        self._play = play
        self.outcomes: list[Outcome] = []
        self.refusals: list[HpError] = []
        self.most_rolls: list[Amount] = []

    def play(self, is_high: Callable[[int], bool]) -> None:
        """Play the rule once more, and keep its outcome or its refusal."""
        dice = _ExtremeDice(is_high)
        try:
            self.outcomes.append(self._play(self._party, dice))
        except HpError as refusal:
            self.refusals.append(refusal)
        self.most_rolls = max(self.most_rolls, dice.rolled, key=len)


def forecast(party: Party, play: Play) -> Forecast:
    """Return the extremes of a rule. Raise its error if it is refused with any dice."""
    trials = _Trials(party, play)
    trials.play(lambda _: False)
    if trials.most_rolls:
        trials.play(lambda _: True)
    if len(trials.most_rolls) <= _MOST_MIXED_ROLLS:
        for high_rolls in _mixes(len(trials.most_rolls)):
            trials.play(high_rolls.__contains__)
    if not trials.outcomes:
        raise trials.refusals[0]

    outcomes = trials.outcomes
    rolls_initiative = any(_rolls_initiative(outcome) for outcome in outcomes)
    if trials.refusals:
        return Forecast([], trials.most_rolls, rolls_initiative, trials.refusals[0])
    if not _are_bounds(outcomes, trials.most_rolls):
        outcomes = []
    return Forecast(outcomes, trials.most_rolls, rolls_initiative)


def _mixes(count: int) -> Iterator[set[int]]:
    """Yield each way to have some of so many rolls high and some low, as the set of the high."""
    for high_count in range(1, count):
        for high_rolls in combinations(range(count), high_count):
            yield set(high_rolls)


def _rolls_initiative(outcome: Outcome) -> bool:
    return any(event.kind == "initiative" and event.roll for event in outcome.events)


def _are_bounds(outcomes: Sequence[Outcome], rolls: Sequence[Amount]) -> bool:
    """Return whether every real result lies between the outcomes of the extreme dice."""
    if any(amount.explodes for amount in rolls):
        return False
    if any(_rolls_initiative(outcome) and _starts_a_turn(outcome) for outcome in outcomes):
        return False  # anybody could be up, and a turn's start has effects of its own
    if len(rolls) <= _MOST_MIXED_ROLLS:
        return True
    turns = {_turn(outcome.party) for outcome in outcomes}
    return len(turns) == 1 and not _pulls_both_ways(outcomes)


def _starts_a_turn(outcome: Outcome) -> bool:
    return any(event.kind == "up" for event in outcome.events)


def _turn(party: Party) -> tuple[int, str] | None:
    """Return the round and the key of whoever is up, or None outside a fight."""
    if party.fight is None:
        return None
    return party.fight.round, party.fight.turn


def _pulls_both_ways(outcomes: Sequence[Outcome]) -> bool:
    """Return whether somebody both gains and loses a pool, so that mixed dice could go further."""
    directions: dict[tuple[str | None, str], set[bool]] = defaultdict(set)
    for outcome in outcomes:
        for event in outcome.events:
            for pool, change in event.pools.items():
                directions[event.who, pool].add(change > 0)
    return any(len(found) > 1 for found in directions.values())
