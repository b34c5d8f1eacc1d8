"""What the rules do to each fighter, asked once for each case and then remembered."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from itertools import repeat
from typing import NamedTuple

from hpcli.model.clock import Clock
from hpcli.model.containers import FrozenMap
from hpcli.model.dice import Amount, HighDice, Roll
from hpcli.model.party import Creature, Fight, Party
from hpcli.model.states import conditions_in_force, has_fallen, is_able, is_dead, is_standing
from hpcli.rules.arms import Arms, Attack
from hpcli.rules.attacks import blow_of, chosen_attacks, damage_for, frailty
from hpcli.rules.blows import hit
from hpcli.rules.defences import Blow, defend, total_left
from hpcli.rules.resources import pay
from hpcli.rules.scene import Scene

from .cases import Step, corpse, essence, play_on
from .tray import Tray

_MOST_ANSWERS_KEPT = 80_000  # which keeps the memory under about 100 MiB

_Keys = tuple[str, ...]
_Roller = Callable[[], int]
Time = tuple[Clock, int]  # the clock and the round
# A step, its time if that matters, the others who take part, and the totals that it has rolled.
_Question = tuple[Step, Time | None, _Keys, tuple[int, ...]]
RolledBlow = tuple[int, ...]  # a number for its types, and then the total of each of its amounts


class Status(NamedTuple):
    """What a fight goes by. Most blows leave it as it is."""

    stands: bool
    is_dead: bool
    acts: bool
    helps: bool
    feels_start: bool  # the start of its turn may change it
    feels_end: bool
    awaits: frozenset[str]  # the others whose turns, fall or death may change it


# For each total of a roll to hit, what rolls the blow, or None for a miss.
_Blows = dict[int, Callable[[], RolledBlow] | None]
# An attack's number of targets, what rolls to hit, and the blows for each target's key.
Strike = tuple[int, _Roller, dict[str, _Blows]]


class Case:
    """One way that a fighter may be, and what has been found to follow from it."""

    def __init__(self, creature: Creature, status: Status) -> None:
        self.creature = creature
        self.key = creature.key
        self.status = status
        self.acts = status.acts
        self.helps = status.helps
        self.frailty = 0
        self.heeds_time = False
        self.strikes: tuple[Strike, ...] = ()
        self.payment: Step | None = None  # for those strikes
        self.with_more: dict[int, Case] = {}  # Death Points
        self.by_hp_left: dict[int, Case] = {}  # shared by the cases that differ only in HP
        self.struck: dict[RolledBlow, Case] = {}
        self.after: dict[_Question, Case | _Roller] = {}


class _NotRolled(Exception):
    """A rule wants one more roll than it was given."""


class _GivenDice:
    def __init__(self, totals: Iterable[int]) -> None:
        self._totals = iter(totals)

    def roll(self, amount: Amount) -> Roll:
        total = next(self._totals, None)
        if total is None:
            raise _NotRolled(amount)
        return Roll(amount, total)


class Fighters:
    """The cases of all who are in a fight. Their daily uses are kept apart, by the fight."""

    def __init__(self, party: Party, arms: Arms, tray: Tray) -> None:
        self._rules = party.rules
        self._party = party._replace(creatures={}, supplies=FrozenMap())
        self._sheets = party.creatures
        self._arms = arms
        self._tray = tray
        self._cases: dict[Creature, Case] = {}
        self._statuses: dict[Status, Status] = {}
        self._blow_numbers: dict[Hashable, int] = {}
        self._attack_of_number: dict[int, Attack] = {}
        self._answers = 0
        self._by_hp_left: dict[Creature, dict[int, Case]] = {}
        self._defended = cache(self._defend)
        self._volley = cache(self._new_volley)
        self.beside = cache(self._beside)

    def case_of(self, creature: Creature) -> Case:
        """Return the case that a creature of the party is in."""
        return self._case(essence(creature))

    def struck(self, case: Case, rolled: RolledBlow) -> Case:
        """Return what a blow makes of a case, and put that in `case.struck`."""
        creature = case.creature
        if points := creature.death_points:
            clean = self._with_death_points(case, -points)
            hurt = clean.struck.get(rolled) or self.struck(clean, rolled)
            result = self._with_death_points(hurt, points)
        else:
            blow, taken = self._defended(case.key, rolled)
            # For a creature that stands unshielded, 5 damage at 9 HP end as 3 damage at 7 HP do.
            is_plain = taken and case.status.stands and not (creature.shield or creature.conditions)
            by_hp_left = case.by_hp_left if is_plain else {}
            if creature.hp - taken not in by_hp_left:
                party = self.beside(case.status.awaits, None)
                after = play_on(party, creature, partial(_take, blow), HighDice())
                by_hp_left[creature.hp - taken] = self._case(after)
            result = by_hp_left[creature.hp - taken]
        self._count_answer()
        case.struck[rolled] = result
        return result

    def _defend(self, key: str, rolled: RolledBlow) -> tuple[Blow, int]:
        """Return a blow, and how much of it gets through a creature's defences."""
        number, *totals = rolled
        points = [Roll(Amount(), total).points for total in totals]
        blow = blow_of(self._attack_of_number[number], points)
        return blow, total_left(defend(self._party, self._sheets[key], blow, halved=False))

    def _with_death_points(self, case: Case, more: int) -> Case:
        """Return the case with more Death Points, or fewer.

        They only add up until they kill. So a rule is played without the ones that the creature
        had, which are then added back. That spares most of the plays.
        """
        if more not in case.with_more:
            creature = case.creature._replace(death_points=case.creature.death_points + more)
            dies = is_dead(self._rules, creature)
            case.with_more[more] = self._case(corpse(creature) if dies else creature)
        return case.with_more[more]

    def after(self, case: Case, step: Step, time: Time | None, others: _Keys = ()) -> Case:
        """Return what a step makes of a case, with dice from the tray and these others at hand."""
        totals: tuple[int, ...] = ()
        while True:
            question = step, time, others, totals
            answer = case.after.get(question) or self._answer(case, question)
            if isinstance(answer, Case):
                return answer
            totals += (answer(),)

    def _answer(self, case: Case, question: _Question) -> Case | _Roller:
        """Return the result of a step, or what rolls its next dice. It is put in `case.after`."""
        step, time, others, totals = question
        creature = case.creature
        if (points := creature.death_points) and not creature.conditions:
            clean = self._with_death_points(case, -points)
            answer = clean.after.get(question) or self._answer(clean, question)
            if isinstance(answer, Case):
                answer = self._with_death_points(answer, points)
        else:
            party = self.beside(case.status.awaits.union(others), time)
            try:
                answer = self._case(play_on(party, creature, step, _GivenDice(totals)))
            except _NotRolled as wanted:
                answer = self._tray.stream(*wanted.args).__next__
        self._count_answer()
        case.after[question] = answer
        return answer

    def _beside(self, keys: frozenset[str], time: Time | None) -> Party:
        """Return a party in a fight, with an able stand-in for each of these keys."""
        clock, round = time or (self._party.clock, 1)
        creatures = {key: Creature(key=key) for key in keys}
        fight = Fight(round=round, waiting=())
        return self._party._replace(creatures=creatures, clock=clock, fight=fight)

    def _count_answer(self) -> None:
        """Forget all the answers once there are too many."""
        self._answers += 1
        if self._answers % _MOST_ANSWERS_KEPT == 0:
            for case in self._cases.values():
                for answers in (case.struck, case.after, case.with_more, case.by_hp_left):
                    answers.clear()
            self._cases.clear()
            self._by_hp_left.clear()
            self._defended.cache_clear()

    def _case(self, creature: Creature) -> Case:
        if creature.used_today:
            creature = creature._replace(used_today=())
        case = self._cases.get(creature)
        if case is None:
            case = self._cases[creature] = self._new_case(creature)
        return case

    def _new_case(self, creature: Creature) -> Case:
        rules = self._rules
        conditions = conditions_in_force(rules, creature)
        awaited = [creature.slap_by, *(key for one in conditions for key in one.awaited)]
        stands, dead = is_standing(rules, creature), is_dead(rules, creature)
        spent = any(counter.now < counter.max for counter in creature.counters.values())
        status = Status(
            stands=stands,
            is_dead=dead,
            acts=not has_fallen(rules, creature),
            helps=is_able(rules, creature),
            feels_start=spent or bool(conditions),
            feels_end=not (stands or dead) or bool(conditions),
            awaits=frozenset(key for key in awaited if key and key != creature.key),
        )
        case = Case(creature, self._statuses.setdefault(status, status))
        case.frailty = frailty(rules, creature)
        timed = any(one.until or one.then for one in conditions)
        case.heeds_time = timed or creature.slap_round is not None
        if stands and not creature.death_points:
            case.by_hp_left = self._by_hp_left.setdefault(creature._replace(hp=0), {})
        if case.acts:
            attacks = chosen_attacks(creature, self._arms.attacks[creature.key])
            case.strikes, case.payment = self._volley(creature.nature.side, tuple(attacks))
        return case

    def _new_volley(
        self, side: str, attacks: tuple[Attack, ...]
    ) -> tuple[tuple[Strike, ...], Step | None]:
        """Return the strikes of some attacks, and the step that pays for them if any must."""
        strikes: list[Strike] = []
        payment = None
        enemies = [key for key in self._arms.attacks if self._sheets[key].nature.side != side]
        for attack in attacks:
            by_armor = cache(partial(self._blows, attack))
            blows = {key: by_armor(self._arms.armor.get(key, 0)) for key in enemies}
            roll = self._tray.stream(attack.to_hit).__next__
            strikes += [(attack.targets, roll, blows)] * attack.times
            if attack.cost:
                payment = partial(_pay_for, attack)
        return tuple(strikes), payment

    def _blows(self, attack: Attack, armor: int) -> _Blows:
        # Attacks of the same types share a number, and so share what their blows have done.
        types = tuple(type for _, type in attack.damage)
        number = self._blow_numbers.setdefault((types, attack.using), len(self._blow_numbers))
        self._attack_of_number[number] = attack
        blows: _Blows = {}
        for total in range(attack.to_hit.least, attack.to_hit.most + 1):
            streams = list(map(self._tray.stream, damage_for(self._rules, attack, armor, total)))
            blows[total] = zip(repeat(number), *streams).__next__ if streams else None
        return blows


def _pay_for(attack: Attack, scene: Scene, key: str) -> None:
    pay(scene, scene.creatures[key], attack.counter, attack.cost)


def _take(blow: Blow, scene: Scene, key: str) -> None:
    hit(scene, scene.creatures[key], blow)
