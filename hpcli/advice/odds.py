"""What would help, and when to drink: exact chances, from playing the rules for every roll."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from fractions import Fraction
from functools import cache, partial
from inspect import unwrap
from math import lcm
from typing import NamedTuple

from hpcli.model.containers import FrozenMap
from hpcli.model.dice import Amount, HighDice, parse_amount
from hpcli.model.errors import BadInput, Hint, HpError, Refused
from hpcli.model.party import Creature, Party
from hpcli.model.probability import TooManyOutcomes, outcomes, ways_to_roll
from hpcli.model.states import State, able_friends, is_dead, is_dying, is_standing, state
from hpcli.model.words import capital
from hpcli.rules.blows import critical_amounts, hit
from hpcli.rules.defences import Blow, BlowPart, read_damage_type
from hpcli.rules.healing import why_only_magic_heals
from hpcli.rules.recoveries import use, why_disabled
from hpcli.rules.resources import find_stock
from hpcli.rules.scene import Scene
from hpcli.rules.turns import detach_from_others, take_turn

from .aids import Aid, aids
from .cases import Progress, Step, essence, plain_party, play_on, with_creature

_PLANS = ("no-drink", "drink-now", "save-drink")
_MAX_ROUNDS = 100
# Work is counted in steps. A step is to multiply two short numbers and add the product to a third.
MAX_WORK = 30_000_000
_STEPS_A_PLAY = 250  # to play a rule once
_BIT_PRODUCTS_A_STEP = 1_000_000  # long numbers take a step more for every so many pairs of bits

# The groups that options are sorted into, best first.
_IN_TIME, _NOT_AT_HAND, _TOO_LATE, _REFUSED = range(4)


class Prospect(NamedTuple):
    """What an aid would do: the least, mean and most points that it heals, and its chances."""

    least: int
    mean: Fraction
    most: int
    revives: Fraction | None  # the chance to be standing afterwards; None if not dying now
    in_time: Fraction  # the chance that it is finished, with the patient alive


class Option(NamedTuple):
    """An aid with what it would do, or else with the error that rules it out."""

    aid: Aid
    prospect: Prospect | None
    why_not: HpError | None = None


class Ending(NamedTuple):
    """The chances of how the target is after the last round. They add up to 1."""

    standing: Fraction
    dying: Fraction
    dead: Fraction


class Odds(NamedTuple):
    """The ending of each plan. One that the rules refuse has None, and an entry in `why_not`."""

    endings: dict[str, Ending | None]
    why_not: dict[str, Refused]

    @property
    def best(self) -> str:
        """The plan least likely to end in death, and then likeliest to end standing."""
        ranks = {
            plan: (ending.dead, -ending.standing, plan == "drink-now")  # a tie keeps the drink
            for plan, ending in self.endings.items()
            if ending
        }
        return min(ranks, key=lambda plan: ranks[plan])


def weigh_options(
    party: Party, patient: Creature, potion: str, only: Container[str] | None = None
) -> list[Option]:
    """Return an option for each aid, or `only` for those of some names, with the best first."""
    patient = patient._replace(counters=FrozenMap())  # a recharge would multiply the outcomes
    party = plain_party(with_creature(party, patient))
    every_aid = aids(party, patient, str(parse_amount(potion)))
    options = [_weigh(party, patient, aid) for aid in every_aid if not only or aid.name in only]
    return sorted(options, key=partial(_rank, party))


def is_supposed(party: Party, aid: Aid) -> bool:
    """Return whether an aid is a potion that the party's supplies do not list."""
    return bool(aid.amount) and find_stock(party, aid.supply) is None


def _rank(party: Party, option: Option) -> tuple[object, ...]:
    """Return the key that sorts the best option first.

    For the dying, that is the likeliest to revive them and then the quickest. For anybody else,
    it is the one that heals most. A potion that is only supposed follows all else that is in time.
    """
    aid, prospect, _ = option
    if prospect is None:
        return (_REFUSED,)
    group = _NOT_AT_HAND if is_supposed(party, aid) else _IN_TIME
    if not prospect.in_time:
        group = _TOO_LATE
    cost = (aid.minutes, aid.magic, aid.rounds)
    if prospect.revives is None:
        return group, -prospect.mean, cost
    return group, -prospect.revives, cost, -prospect.mean


def _weigh(party: Party, patient: Creature, aid: Aid) -> Option:
    healed = set()
    mean = revives = in_time = Fraction(0)
    try:
        for (after, events), chance in outcomes(partial(aid.play, party)):
            heals = [event for event in events if event.kind == "heal" and event.who == patient.key]
            points = sum(event.amount for event in heals)
            healed.add(points)
            mean += chance * points
            treated = after.creatures[patient.key]
            if is_standing(party.rules, treated):
                revives += chance
            was_lost = aid.rounds > 1 and not points
            if not is_dead(party.rules, treated) and not was_lost:
                in_time += chance
    except HpError as error:
        return Option(aid, None, error)
    if not mean and (hindrance := _hindrance(party, patient, aid)):
        return Option(aid, None, Refused(f"{patient.name} {hindrance}."))
    if_dying = revives if is_dying(party.rules, patient) else None
    return Option(aid, Prospect(min(healed), mean, max(healed), if_dying, in_time))


def _hindrance(party: Party, patient: Creature, aid: Aid) -> str | None:
    """Return how a condition keeps an aid from helping, in words that follow a name, or None."""
    if not aid.magic and (reason := why_only_magic_heals(party.rules, patient)):
        return reason
    if recovery := party.rules.all_recoveries.get(aid.command):
        return why_disabled(party, recovery, patient)
    return None


def weigh_plans(
    party: Party,
    target: Creature,
    amount: str,
    *,
    chance: Fraction,
    rounds: int,
    progress: Progress,
    type: str | None = None,
    using: Sequence[str] = (),
    crit: bool = False,
) -> Odds:
    """Return how the target ends up with no drink, a drink now, or a drink saved until they fall.

    In each round, a hit for `amount` lands with the given chance, and the target takes a turn.
    """
    damage = parse_amount(amount)
    if crit:
        [damage] = critical_amounts(party.rules, [damage])
    if not 0 <= chance <= 1:
        raise BadInput("That chance is not a percentage.", Hint("set_chance"))
    if not 1 <= rounds <= _MAX_ROUNDS:
        cause = f"The odds cannot be worked out for {rounds} rounds."
        raise BadInput(cause, Hint("set_rounds", str(_MAX_ROUNDS)))
    attack = _Attack(damage, chance, read_damage_type(type), tuple(using))
    simulation = _Simulation(party, target, attack, rounds)
    why_not = {}
    for plan in _PLANS:  # every plan is explored first, so a refusal waits for no long arithmetic
        try:
            simulation.explore(plan, progress)
        except Refused as refusal:
            why_not[plan] = refusal
        except TooManyOutcomes as error:
            raise BadInput(error.cause, f"{error.hint} Ask about smaller dice.") from None
    endings = {plan: None if plan in why_not else simulation.ending(plan) for plan in _PLANS}
    return Odds(endings, why_not)


class _Attack(NamedTuple):
    """The attack that is made on the target in every round."""

    damage: Amount
    chance: Fraction  # that it hits
    type: str | None
    using: tuple[str, ...]  # what deals the damage, such as silver


class _Case:
    """One way that the target may be. There is one for each, which is far quicker to look up."""

    def __init__(self, creature: Creature, saves_drink: bool) -> None:
        self.creature = creature
        self.saves_drink = saves_drink


# For each case, a weight in proportion to its chance. Whole numbers add up faster than fractions.
_Weights = dict[_Case, int]
_Moment = Callable[[_Case], _Weights]  # something that happens, which leads from one case to others


class _Simulation:
    """Plays rounds of one attack on the target, who is outside any fight with one able friend."""

    def __init__(self, party: Party, target: Creature, attack: _Attack, rounds: int) -> None:
        friends = {friend.key: friend for friend in able_friends(party, target)[:1]}
        self.party = party._replace(creatures=friends, fight=None)
        # What makes no difference to the odds is dropped, so that there are fewer cases.
        self.target = essence(detach_from_others(party, target))._replace(counters=FrozenMap())
        self.attack = attack
        self.rounds = rounds
        self.work = 0
        # The same cases come up round after round, and in every plan.
        self.case = cache(_Case)
        self.attacked = cache(self._attacked)
        self.poured = cache(self._poured)
        self.after = cache(self._after)

    def explore(self, plan: str, progress: Progress) -> None:
        """Play every case that a plan can reach, and count the work of weighing them too.

        Raise `Refused` if the target cannot drink, and `BadInput` once the work passes the limit.
        """
        if plan == "save-drink":
            self._require_pourable()
        cases = [self.case(self.target, plan == "save-drink")]
        bits = 0  # the length of the weights so far
        moments = self._moments(plan)
        for number in progress(range(len(moments)), capital(plan)):
            moment = moments[number]
            if moment is self.attacked:  # if these hits alone are too many, none need be played
                living = {case.creature for case in cases if not case.creature.dead}
                _require_small(len(living) * len(ways_to_roll(self.attack.damage)) * _STEPS_A_PLAY)
            results = list(map(moment, cases))
            following = [case for weights in results for case in weights]
            new_bits = lcm(*(sum(weights.values()) for weights in results)).bit_length()
            bits += new_bits
            self._count(len(following) * (1 + bits * new_bits // _BIT_PRODUCTS_A_STEP))
            cases = list(dict.fromkeys(following))

    def ending(self, plan: str) -> Ending:
        """Return how a plan ends. It must have been explored, or the work has no limit."""
        weights = {self.case(self.target, plan == "save-drink"): 1}
        for moment in self._moments(plan):
            weights = _weights_after(moment, weights)
        by_state: Counter[State] = Counter()
        for case, weight in weights.items():
            by_state[state(self.party.rules, case.creature)] += weight
        total = by_state.total()
        return Ending(
            standing=Fraction(by_state["well"] + by_state["bloodied"], total),
            dying=Fraction(by_state["dying"], total),
            dead=Fraction(by_state["dead"], total),
        )

    def _moments(self, plan: str) -> list[_Moment]:
        moments: list[_Moment] = [self.attacked, self.poured, partial(self.after, _turn)]
        moments *= self.rounds
        return [partial(self.after, _drink), *moments] if plan == "drink-now" else moments

    def _count(self, steps: int) -> None:
        self.work += steps
        _require_small(self.work)

    def _attacked(self, case: _Case) -> _Weights:
        if is_dead(self.party.rules, case.creature):
            return {case: 1}
        hits, tries = self.attack.chance.as_integer_ratio()
        struck = self.after(self._strike, case)
        weights = Counter({result: hits * weight for result, weight in struck.items()})
        weights[case] += (tries - hits) * sum(struck.values())
        return +weights  # which drops what cannot happen

    def _poured(self, case: _Case) -> _Weights:
        if case.saves_drink and is_dying(self.party.rules, case.creature):
            return self.after(_drink, self.case(case.creature, False))
        return {case: 1}

    def _after(self, rule: Step, case: _Case) -> _Weights:
        """Return what follows from a rule, by playing it for every way that the dice can fall."""
        if case.saves_drink:  # the drink changes nothing while it is saved, so no play is repeated
            played = self.after(rule, self.case(case.creature, False))
            return {self.case(result.creature, True): played[result] for result in played}
        chances = []
        for creature, chance in outcomes(partial(play_on, self.party, case.creature, rule)):
            self._count(_STEPS_A_PLAY)
            chances.append((self.case(creature, False), chance))
        denominator = lcm(*(chance.denominator for _, chance in chances))
        weights: _Weights = defaultdict(int)
        for result, chance in chances:
            weights[result] += chance.numerator * (denominator // chance.denominator)
        return weights

    def _strike(self, scene: Scene, key: str) -> None:
        part = BlowPart(points=scene.roll(self.attack.damage).points, type=self.attack.type)
        hit(scene, scene.creatures[key], Blow(parts=(part,), using=self.attack.using))

    def _require_pourable(self) -> None:
        """Try the drink on a dying copy of the target, to raise `Refused` if it is not allowed."""
        fallen = self.target._replace(hp=0)
        if fallen.lp is not None:
            fallen = fallen._replace(lp=min(fallen.lp, 0))
        # The loss of those LP must not kill the copy.
        rules = self.party.rules._replace(death=self.party.rules.death._replace(at_lp="never"))
        play_on(self.party._replace(rules=rules), fallen, _drink, HighDice())


def _weights_after(moment: _Moment, weights: _Weights) -> _Weights:
    totals = {case: sum(moment(case).values()) for case in weights}
    common_total = lcm(*totals.values())
    later: _Weights = defaultdict(int)
    for case, weight in weights.items():
        scale = weight * (common_total // totals[case])
        for result, result_weight in moment(case).items():
            later[result] += scale * result_weight
    return later


def _require_small(steps: int) -> None:
    if steps > MAX_WORK:
        cause = f"That is too large to answer exactly: the limit is {MAX_WORK:,} steps."
        raise BadInput(cause, "Ask about fewer rounds or smaller dice.")


def _turn(scene: Scene, key: str) -> None:
    if not scene.creatures[key].dead:
        take_turn(scene, key)


def _drink(scene: Scene, key: str) -> None:
    """Give the drink, or raise `Refused`. It leaves no mark, so that the plans share cases."""
    creature = scene.creatures[key]
    if not creature.nature.recovers:
        raise Refused(f"{creature.name} is a {creature.role_in_force}, and cannot have a drink.")
    if reason := why_only_magic_heals(scene.rules, creature):
        raise Refused(f"{creature.name} {reason}.")
    unwrap(use)(scene, "drink", key)
    scene.put(scene.creatures[key]._replace(used_today=creature.used_today))
