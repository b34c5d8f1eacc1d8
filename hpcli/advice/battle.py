"""Playing one fight to its end, quickly: who acts when, and whom they attack or help.

All that happens to a creature comes from the rules, through `Fighters` and `Rescues`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hpcli.model import turn_order
from hpcli.model.clock import TURNS_A_MINUTE, Clock
from hpcli.model.dice import die
from hpcli.model.party import Fight, Party, Side, keys_of
from hpcli.model.states import living, living_on
from hpcli.rules.arms import Arms
from hpcli.rules.initiative import initiative_dice
from hpcli.rules.passing_time import pass_time
from hpcli.rules.scene import Scene
from hpcli.rules.turns import finish_turn, start_turn

from .cases import Step
from .fighters import Case, Fighters
from .rescues import BY_TWO, Rescues, Supplies, Uses
from .tray import Tray

MOST_ROUNDS = 100

_Keys = tuple[str, ...]
_Turn = tuple[_Keys, _Keys, _Keys]  # whose turn starts, who acts in it, and whose turn ends


class Start(NamedTuple):
    """How things are as the first turn comes."""

    cases: Mapping[str, Case]
    uses: Mapping[str, Uses]
    supplies: Supplies
    clock: Clock
    busy: frozenset[str]  # those who will not attack in their next turn


class Result(NamedTuple):
    """How a fight has ended."""

    winner: Side | None  # None if it has reached the limit of rounds
    rounds: int
    fallen: set[str]  # all who were dying or dead at some time
    dead: set[str]


class _Team:
    """Those of one side who can be hit, and how their enemies choose among them."""

    def __init__(
        self, keys: list[str], cases: Mapping[str, Case], tray: Tray, *, focus: bool
    ) -> None:
        self.keys = keys
        self.standing: list[str] = []
        self.dying: list[str] = []
        self.by_frailty: list[str] | None = None  # the living, or None if that is out of date
        self.aim = self._weakest if focus else self._at_random
        self._cases = cases
        self._pick = {count: tray.stream(die(count)).__next__ for count in range(2, len(keys) + 1)}

    def sort_out(self) -> None:
        self.standing, self.dying, self.by_frailty = [], [], None
        for key in self.keys:
            status = self._cases[key].status
            if status.stands:
                self.standing.append(key)
            elif not status.is_dead:
                self.dying.append(key)

    def remove(self, key: str) -> None:
        """Take out one who was standing, and has died. It is quicker than sorting them out."""
        self.standing.remove(key)
        if self.by_frailty:
            self.by_frailty.remove(key)

    def _weakest(self, number: int) -> Sequence[str]:
        if self.by_frailty is None:
            cases = self._cases
            self.by_frailty = self.dying + sorted(self.standing, key=lambda key: cases[key].frailty)
        return self.by_frailty[:number]

    def _at_random(self, number: int) -> Sequence[str]:
        choices = self.standing or self.dying
        if len(choices) <= number:
            return list(choices)
        if number == 1:  # the usual case, which needs no copy
            return (choices[self._pick[len(choices)]() - 1],)
        left = list(choices)
        return [left.pop(self._pick[len(left)]() - 1) for _ in range(number)]


class Battle:
    """The fight between the two sides of a party, which can be played any number of times."""

    def __init__(self, party: Party, arms: Arms, tray: Tray, *, focus: bool = False) -> None:
        self._party = party
        self._fighters = Fighters(party, arms, tray)
        self._rescues = Rescues(party, self._fighters)
        present = living(party)
        self._first_cases = {one.key: self._fighters.case_of(one) for one in present}
        self.cases: dict[str, Case] = {}  # as they are in the fight that was played last
        friends = keys_of(living_on(party, "party"))
        foes = [one.key for one in living_on(party, "foes") if one.shows_hp]
        self._friends = _Team(friends, self.cases, tray, focus=focus)
        self._foes = _Team(foes, self.cases, tray, focus=True)
        everybody = keys_of(present)
        self._team = dict.fromkeys(everybody, self._foes) | dict.fromkeys(friends, self._friends)
        self._enemies = dict.fromkeys(everybody, self._friends) | dict.fromkeys(friends, self._foes)

        settings = party.rules.fight
        self._fight = party.fight or Fight(sides=settings.sides, reroll=settings.reroll)
        groups = turn_order.turn_groups(
            party.creatures, self._fight, self._fight.order or everybody
        )
        # With equal initiative, the rules' order is that in which they break a tie.
        equal = {one.key: 0 for group in groups for one in group}
        in_a_tie = turn_order.with_initiative(party.creatures, self._fight, equal).order
        self._initiative: dict[_Turn, tuple[Callable[[], int], int]] = {}
        for leader, *others in groups:
            if members := self._present(keys_of([leader, *others])):
                roll = tray.stream(initiative_dice(party.creatures, self._fight, leader)).__next__
                self._initiative[members, members, members] = roll, in_a_tie.index(leader.key)
        self._rest_of_round = self._turns_to_come(party.fight) if party.fight else None

    def _present(self, keys: Sequence[str]) -> _Keys:
        return tuple(key for key in keys if key in self._team)

    def _turns_to_come(self, fight: Fight) -> list[_Turn]:
        """Return the rest of the turn that is under way, and the other turns of this round."""
        creatures = self._party.creatures
        acting = self._present(turn_order.acting_keys(creatures, fight))
        turns: list[_Turn] = [((), acting, acting)]
        waiting = self._present(turn_order.waiting(creatures, fight))
        surprised = turn_order.surprised(fight)
        while waiting:
            if waiting[0] in surprised:
                group = waiting[:1]
                turns.append((group, (), group))
            else:
                its_turn = fight._replace(turn=waiting[0])
                group = self._present(turn_order.acting_keys(creatures, its_turn))
                turns.append((turn_order.without(group, fight.delayed or ()), group, group))
            waiting = turn_order.without(waiting, group)
        return turns

    def start(self, party: Party, busy: Sequence[str] = ()) -> Start:
        """Return the start for this battle's party, as it is or after some recovery."""
        cases = dict(self._first_cases)
        for key in cases:
            if party.creatures[key] is not self._party.creatures[key]:
                cases[key] = self._fighters.case_of(party.creatures[key])
        uses = {key: party.creatures[key].used_today for key in self._friends.keys}
        return Start(cases, uses, tuple(party.supplies.items()), party.clock, frozenset(busy))

    def play(self, start: Start) -> Result:
        """Play the fight once, with the next dice of the tray."""
        self._set_up(start)
        cases, busy = self.cases, self._busy
        feel_start, feel_end = self._feel_start, self._feel_end
        friends, enemies, waiting = self._friends, self._enemies, self._waiting
        for rounds, turns in enumerate(self._rounds(), start=1):
            for starting, acting, ending in turns:
                if waiting or feel_start:
                    self._start_turns(starting)
                for key in acting:
                    if self._winner:
                        return Result(self._winner, rounds, self._fallen, self._dead)
                    case = cases[key]
                    if busy and key in busy:
                        busy.remove(key)
                    elif case.acts and not (case.helps and friends.dying and self._rescue(case)):
                        self._attack(case, enemies[key])
                if self._winner:
                    return Result(self._winner, rounds, self._fallen, self._dead)
                if waiting or not feel_end.isdisjoint(ending):
                    self._end_turns(ending)
        return Result(None, MOST_ROUNDS, self._fallen, self._dead)

    def _set_up(self, start: Start) -> None:
        self.cases.update(start.cases)
        self._uses = dict(start.uses)
        self._supplies = start.supplies
        self._clock = start.clock
        self._busy = set(start.busy)
        self._round = self._fight.round
        self._winner: Side | None = None
        self._friends.sort_out()
        self._foes.sort_out()
        self._fallen: set[str] = set()
        self._dead: set[str] = set()
        self._feel_start: set[str] = set()
        self._feel_end: set[str] = set()
        self._waiting: dict[str, frozenset[str]] = {}  # for whom each of them waits
        for case in start.cases.values():
            if not case.status.stands or case.status.feels_start:
                self._take_note(case)

    # The order of turns

    def _rounds(self) -> Iterator[list[_Turn]]:
        """Yield the turns of each round, and let the time pass between them."""
        order = list(self._initiative)
        if not self._rest_of_round:
            order = self._by_initiative(order)
        yield self._rest_of_round or order
        for _ in range(1, MOST_ROUNDS):
            if self._round % TURNS_A_MINUTE == 0:
                self._pass_minute()
            self._round += 1
            order = [turn for turn in order if not self._dead.issuperset(turn[0])]
            if self._fight.reroll:
                order = self._by_initiative(order)
            yield order

    def _by_initiative(self, turns: list[_Turn]) -> list[_Turn]:
        ranks = {}
        for turn in turns:
            roll, place_in_a_tie = self._initiative[turn]
            ranks[-roll(), place_in_a_tie] = turn
        return [ranks[rank] for rank in sorted(ranks)]

    def _start_turns(self, keys: _Keys) -> None:
        for key in keys:
            if self._waiting and key not in self._dead:
                self._tell_the_waiting(start_turn, key)
            if key in self._feel_start:
                self._apply(start_turn, key)

    def _end_turns(self, keys: _Keys) -> None:
        for key in keys:
            if key in self._feel_end:
                self._apply(finish_turn, key)
            if self._waiting and key not in self._dead:
                self._tell_the_waiting(finish_turn, key)

    def _pass_minute(self) -> None:
        later = self._clock.after(1)
        is_new_day = later.day != self._clock.day
        for case in list(self.cases.values()):
            if case.heeds_time or is_new_day:
                time = self._clock, self._round
                self._become(self._fighters.after(self.cases[case.key], _minute, time))
        if is_new_day:
            self._uses = dict.fromkeys(self._uses, ())
        self._clock = later

    # What a creature does in its turn

    def _attack(self, attacker: Case, enemies: _Team) -> None:
        cases = self.cases
        if attacker.payment:
            self._apply(attacker.payment, attacker.key)
        aimed: Sequence[str] = ()
        for targets, roll, blows in attacker.strikes:
            if len(aimed) != targets:
                aimed = enemies.aim(targets)
            for key in aimed:
                if roll_blow := blows[key][roll()]:
                    target, blow = cases[key], roll_blow()
                    hurt = target.struck.get(blow) or self._fighters.struck(target, blow)
                    if hurt.status is target.status and targets == 1:
                        cases[key] = hurt  # and whoever was the weakest still is
                    else:
                        self._become(hurt)
                    if hurt.frailty < 0:
                        aimed = ()

    def _rescue(self, helper: Case) -> bool:
        """Give the best rescue that this creature can, and return whether there was any."""
        cases, uses, dying = self.cases, self._uses, self._friends.dying
        if len(dying) > 1:
            dying = sorted(dying, key=lambda key: -cases[key].creature.death_points)
        for key in dying:
            both = uses[key], uses[helper.key]
            for rescue in self._rescues.allowed(cases[key], both, self._supplies):
                if rescue.name != BY_TWO or self._engage_second(helper):
                    name, uses[key], uses[helper.key], self._supplies = rescue
                    self._become(self._rescues.given(name, cases[key], helper.key))
                    return True
        return False

    def _engage_second(self, helper: Case) -> bool:
        """Take the next turn from another friend who can help, and return whether there is one."""
        for key in self._friends.standing:
            if key != helper.key and key not in self._busy and self.cases[key].helps:
                self._busy.add(key)
                return True
        return False

    # Changing a creature

    def _apply(self, step: Step, key: str) -> None:
        case = self.cases[key]
        time = (self._clock, self._round) if case.heeds_time else None
        self._become(self._fighters.after(case, step, time))

    def _tell_the_waiting(self, step: Step, other: str) -> None:
        """Let those who wait for another creature feel what happens to it."""
        for key, awaited in list(self._waiting.items()):
            if other in awaited:
                self._apply(_step_of_other(step, other), key)

    def _become(self, case: Case) -> None:
        key, status = case.key, case.status
        before = self.cases[key].status
        self.cases[key] = case
        team = self._team[key]
        if status.is_dead and key in team.standing:
            team.remove(key)
        elif (status.stands, status.is_dead) != (before.stands, before.is_dead):
            team.sort_out()
        else:
            team.by_frailty = None
        if status is not before:
            self._take_note(case)
            if self._waiting and not case.acts:
                self._tell_the_waiting(_die if status.is_dead else _fall, key)

    def _take_note(self, case: Case) -> None:
        """Bring the sets of the fallen, the dead and the others up to date for one case."""
        key, status = case.key, case.status
        if not status.stands:
            self._fallen.add(key)
            if status.is_dead:
                self._dead.add(key)
            if not self._friends.standing:
                self._winner = "foes"
            elif not self._foes.standing:
                self._winner = "party"
        (self._feel_start.add if status.feels_start else self._feel_start.discard)(key)
        (self._feel_end.add if status.feels_end else self._feel_end.discard)(key)
        if status.awaits:
            self._waiting[key] = status.awaits
        elif self._waiting:
            self._waiting.pop(key, None)


@cache  # a step is remembered by its identity
def _step_of_other(step: Step, other: str) -> Step:
    return lambda scene, _: step(scene, other)


def _minute(scene: Scene, key: str) -> None:
    pass_time(scene, 1)


def _fall(scene: Scene, key: str) -> None:
    scene.put(scene.creatures[key]._replace(hp=0))


def _die(scene: Scene, key: str) -> None:
    scene.put(scene.creatures[key]._replace(dead=True))
