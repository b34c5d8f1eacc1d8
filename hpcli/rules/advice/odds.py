"""Drink now, or save it? The exact chances of each plan, from the real rules."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from math import lcm, prod
from typing import NamedTuple

from hpcli.rules.dice.amounts import Amount, Dice, HighDice
from hpcli.rules.dice.exact import outcomes, ways_to_roll
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import (
    State,
    able_friends,
    deadly_lp,
    is_dead,
    is_dying,
    life_points,
    state,
)
from hpcli.rules.play.fight.outlook import alone
from hpcli.rules.play.fight.upkeep import take_turn
from hpcli.rules.play.harm.blows import hit
from hpcli.rules.play.harm.damage_types import damage_type
from hpcli.rules.play.harm.defences import Blow, Part
from hpcli.rules.play.recovery.recoveries import use
from hpcli.rules.play.scene import Scene

MAX_ROUNDS = 100
MAX_PLAYS = 200_000  # plays of a rule: a few seconds

# What the estimate of that work supposes.
_DEATH_POINTS_A_ROUND = 3  # two for a hit and one for the turn
_BIT_PRODUCTS_PER_PLAY = 200_000_000  # long multiplication that takes as long as one play
_DRINK_STATES = 2  # drunk, or still saved
_STATES_FOR_EACH_POUR = 4  # only the dying are poured a drink: about one state in four
_ROUNDS_PER_REPLAY = (
    10  # results are cached, and adding them up for ten rounds costs about one play more
)

Spread = Counter[Creature]  # in how many ways the character can be so
Stage = Callable[[Creature], tuple[int, Spread]]  # all the ways, and where they lead


class Ending(NamedTuple):
    standing: Fraction
    dying: Fraction
    dead: Fraction


class Odds(NamedTuple):
    endings: dict[str, Ending | None]
    why_not: dict[str, Refused]

    @property
    def best(self) -> str:
        """The least chance of death, then the most of standing. A tie keeps the drink."""
        ranks = {plan: (end.dead, -end.standing) for plan, end in self.endings.items() if end}
        return min(ranks, key=lambda plan: (ranks[plan], plan == "drink-now"))


def odds(
    party: Party,
    target: Creature,
    amount: str,
    *,
    chance: Fraction,
    rounds: int,
    type: str | None = None,
    using: Sequence[str] = (),
) -> Odds:
    """Each round the hit lands with that chance, and then the target takes a turn."""
    blow = parse_amount(amount)
    if not 0 <= chance <= 1:
        raise BadInput("A chance is a percentage.", Hint("set_chance"))
    if not 1 <= rounds <= MAX_ROUNDS:
        raise BadInput(f"{rounds} rounds cannot be weighed.", Hint("set_rounds", str(MAX_ROUNDS)))
    _refuse_if_large(party, target, blow, rounds)
    ordeal = _Ordeal(party, target, blow, chance, Blow((Part(0, damage_type(type)),), tuple(using)))
    endings: dict[str, Ending | None] = {}
    why_not = {}
    for plan, play in (
        ("no-drink", ordeal.no_drink),
        ("drink-now", ordeal.drink_now),
        ("save-drink", ordeal.save_drink),
    ):
        try:
            endings[plan] = play(rounds)
        except Refused as refusal:
            endings[plan], why_not[plan] = None, refusal
    return Odds(endings, why_not)


class _Ordeal:
    """The target and one able friend, out of any fight, under the same blow round after round."""

    def __init__(
        self, party: Party, target: Creature, blow: Amount, chance: Fraction, manner: Blow
    ) -> None:
        friends = {friend.key: friend for friend in able_friends(party, target)[:1]}
        self.party = party._replace(creatures=friends, fight=None)
        self.target = alone(party, target)._replace(
            own=FrozenMap(), counters=FrozenMap(), remind=None
        )
        self.blow, self.chance, self.manner = blow, chance, manner
        self.struck, self.turn = cache(self._struck), cache(self._turn)
        self.drink, self.poured = cache(self._drink), cache(self._poured)

    def no_drink(self, rounds: int) -> Ending:
        return self._ending([self.struck, self.turn] * rounds)

    def drink_now(self, rounds: int) -> Ending:
        return self._ending([self.drink] + [self.struck, self.turn] * rounds)

    def save_drink(self, rounds: int) -> Ending:
        lp = self.target.lp and min(self.target.lp, 0)
        fallen = self.target._replace(hp=0, lp=lp)
        rules = self.party.rules._replace(death=self.party.rules.death._replace(at_lp="never"))
        # A trial, which is refused if the drink could not be poured.
        self._use_drink(self._with(fallen)._replace(rules=rules), HighDice())
        return self._ending([self.struck, self.poured, self.turn] * rounds)

    def _with(self, creature: Creature) -> Party:
        return self.party._replace(creatures={**self.party.creatures, creature.key: creature})

    def _use_drink(self, party: Party, dice: Dice) -> Creature:
        if not self.target.nature.recovers:
            raise Refused(f"{self.target.name} is a {self.target.role_in_force}, and has no drink.")
        return use(party, dice, "drink", self.target.key).party.creatures[self.target.key]

    def _drink(self, creature: Creature) -> tuple[int, Spread]:
        return _ways(list(outcomes(lambda dice: self._use_drink(self._with(creature), dice))))

    def _poured(self, creature: Creature) -> tuple[int, Spread]:
        saved = creature.used_today == self.target.used_today
        return (
            self.drink(creature)
            if saved and is_dying(self.party.rules, creature)
            else _certain(creature)
        )

    def _struck(self, creature: Creature) -> tuple[int, Spread]:
        if is_dead(self.party.rules, creature):
            return _certain(creature)
        party = self._with(creature)

        def strike(dice: Dice) -> Creature:
            part = self.manner.parts[0]._replace(points=dice.roll(self.blow).points)
            return hit(Scene(party, dice), creature, self.manner._replace(parts=(part,)))

        landed = [(after, self.chance * share) for after, share in outcomes(strike)]
        return _ways([*landed, (creature, 1 - self.chance)])

    def _turn(self, creature: Creature) -> tuple[int, Spread]:
        def play(dice: Dice) -> Creature:
            scene = Scene(self._with(creature), dice)
            take_turn(scene, creature.key)
            return scene.creatures[creature.key]

        return _certain(creature) if creature.dead else _ways(list(outcomes(play)))

    def _ending(self, steps: list[Stage]) -> Ending:
        spread = Counter({self.target: 1})
        for step in steps:
            spread = _advance(spread, step)
        ways: Counter[State] = Counter()
        for creature, weight in spread.items():
            ways[state(self.party.rules, creature)] += weight
        shares = (ways["well"] + ways["bloodied"], ways["dying"], ways["dead"])
        return Ending(*(Fraction(share, ways.total()) for share in shares))


def _certain(creature: Creature) -> tuple[int, Spread]:
    return 1, Counter({creature: 1})


def _ways(results: list[tuple[Creature, Fraction]]) -> tuple[int, Spread]:
    """Chances as whole numbers over one denominator, which add up far faster than fractions."""
    whole = lcm(*(chance.denominator for _, chance in results))
    spread: Spread = Counter()
    for creature, chance in results:
        if chance:
            # How somebody died makes no difference from here on.
            same = Creature(creature.key, dead=True) if creature.dead else creature
            spread[same] += chance.numerator * (whole // chance.denominator)
    return whole, spread


def _advance(spread: Spread, step: Stage) -> Spread:
    branches = [(weight, *step(creature)) for creature, weight in spread.items()]
    common = lcm(*(whole for _, whole, _ in branches))
    after: Spread = Counter()
    for weight, whole, results in branches:
        scale = weight * (common // whole)
        for creature, ways in results.items():
            after[creature] += scale * ways
    return after


def _refuse_if_large(party: Party, target: Creature, blow: Amount, rounds: int) -> None:
    """Estimate the work before any is done: the states within reach, times the ways out of each."""
    rules = party.rules
    ticking = [
        amount
        for held in target.conditions
        for amount in (held.damage, held.heals)
        if amount is not None
    ]
    amounts = [blow, *ticking, rules.drink.heals]
    faces = [len(ways_to_roll(amount)) for amount in amounts]
    reach = (rounds * sum(max(amount.most, 0) for amount in amounts[:-1]) + 1) * (
        2 if target.vulnerable else 1
    )
    standing = min(reach + faces[-1], max(target.max_hp, target.full_hp) + target.shield)
    lp = life_points(rules, target)
    depth = 1 if lp is None else max(reach - target.hp, 0)
    if lp is not None and (floor := deadly_lp(rules, target)) is not None:
        depth = min(depth, lp - floor)
    marks = max(min(rules.death.points, _DEATH_POINTS_A_ROUND * rounds), 1)
    timers = (
        min(max((condition.turns or 0 for condition in target.conditions), default=0), rounds) + 1
    )
    states = (
        _DRINK_STATES
        * (standing + depth * marks)
        * timers
        * (2 if any(held.unless for held in target.conditions) else 1)
    )
    ways_out = faces[0] + prod(faces[1:-1]) + faces[-1] // _STATES_FOR_EACH_POUR
    plays = states * ways_out * (1 + rounds // _ROUNDS_PER_REPLAY)
    # Each round multiplies every weight, which grows by a round's bits each time, by a number of that size.
    bits = sum(sum(ways_to_roll(amount).values()).bit_length() for amount in amounts[:-1])
    plays += states * ways_out * (rounds * bits) ** 2 // _BIT_PRODUCTS_PER_PLAY
    if plays > MAX_PLAYS:
        raise BadInput(
            f"That is too large to answer exactly: about {plays:,} plays of the rules, and the limit is "
            f"{MAX_PLAYS:,}.",
            "Ask about fewer rounds or smaller dice.",
        )
