"""How a rule is written: it works on a scene, and `@rule` makes a pure function of it.

A creature never changes in place, so a step of a rule takes one and returns it as it is afterwards.
`Scene.put` stores it, and applies what follows.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, Signature, signature, unwrap
from types import MappingProxyType
from typing import Any, Concatenate, NamedTuple, ParamSpec, Unpack

from hpcli.model.clock import MINUTES_BY_UNIT, TURNS_A_MINUTE, UNIT_NAMES, Clock, Duration, Timer
from hpcli.model.condition_terms import Cure
from hpcli.model.containers import FrozenMap
from hpcli.model.dice import Amount, Dice, Roll, parse_amount, table_roll
from hpcli.model.errors import Hint, Refused
from hpcli.model.party import Condition, Creature, Fight, Layout, Moment, Party, keys_of
from hpcli.model.settings import Rules
from hpcli.model.states import (
    State,
    cause_of_death,
    conditions_in_force,
    describe_meaning,
    has_fallen,
    in_force,
    is_critical,
    is_standing,
    state,
)
from hpcli.model.words import capital, count, listing

from .events import Event, EventKind, Facts, condition_facts, new_event, reminder_events

P = ParamSpec("P")


class Outcome(NamedTuple):
    """What a rule returns: the party afterwards, and the events that led there."""

    party: Party
    events: tuple[Event, ...] = ()


class Scene:
    """A party in play, with the dice and the events so far. Only its methods change it."""

    def __init__(self, party: Party, dice: Dice) -> None:
        self._dice = dice
        self._creatures = dict(party.creatures)
        self.creatures = MappingProxyType(self._creatures)
        self._party = party._replace(creatures=self.creatures)
        self._events: list[Event] = []
        self._reminders: dict[tuple[Moment, str], list[Creature]] = defaultdict(list)
        self._fallen_foes: set[str] = set()
        # For each creature's key, the keys of those who have had a condition or a slap that waits
        # for its turn. This spares each turn a search. The inner dict is an ordered set.
        self._awaiting: dict[str, dict[str, None]] = defaultdict(dict)
        for creature in party.creatures.values():
            if creature.conditions or creature.slap_by:
                self._store(creature)

    @property
    def party(self) -> Party:
        """The party as it stands. Its `creatures` is a live view, which shows later changes."""
        return self._party

    @property
    def rules(self) -> Rules:
        return self._party.rules

    @property
    def clock(self) -> Clock:
        return self._party.clock

    @property
    def fight(self) -> Fight | None:
        return self._party.fight

    def outcome(self) -> Outcome:
        """Return the party and the events. Reminders come last, so that they are noticed."""
        party = self._party._replace(creatures=FrozenMap(self._creatures))
        reminders = reminder_events(party, self._reminders, self._fallen_foes)
        return Outcome(party, (*self._events, *reminders))

    def require_enabled(self, enabled: bool, setting: str) -> None:
        """Refuse a rule that is switched off. `setting` is its dotted path under `[rules]`."""
        if not enabled:
            name = setting.split(".")[-1]
            hint = f"Set `{setting}.enabled = true` under [rules]."
            raise Refused(f"These rules have no {name}.", hint)

    def require_no_fight(self, what: str) -> None:
        """Refuse an activity, such as "a Rest", while a fight is on."""
        if self.fight:
            raise Refused(f"There is no time for {what} in a fight.", Hint("end_fight"))

    # Telling

    def tell(
        self, kind: EventKind, who: Creature | None, text: str, **facts: Unpack[Facts]
    ) -> None:
        """Add a sentence to the story. `who` is the creature that it happened to, if any."""
        self._events.append(new_event(kind, who, text, facts))

    def tell_of(
        self, kind: EventKind, who: Creature, predicate: str, **facts: Unpack[Facts]
    ) -> None:
        """Add a sentence that is the name of `who` and then a predicate, such as "is dying."."""
        text = f"{who.name} {predicate}"
        self._events.append(new_event(kind, who, text, facts, predicate))

    def tell_of_skipped(self, left_out: list[Creature]) -> None:
        """Tell which of the dead and the absent a word for several has left out."""
        if left_out:
            entries = (f"{each.name} ({'away' if each.away else 'dead'})" for each in left_out)
            text = f"Skipped: {listing(entries, most=8)}."
            self.tell("passed_over", None, text, about=keys_of(left_out))

    def tell_of_secret_word(self, thing: str) -> None:
        """Tell that a note, a timer or a condition is secret because of a word in it."""
        text = f"The players will not see that {thing}, since it is called secret or hidden."
        self.tell("note", None, text, hint=Hint("say_not_secret"))

    def remind(self, creature: Creature, moment: Moment) -> None:
        """Queue the creature's reminder for this moment, if any. Equal ones are told as one."""
        if text := getattr(creature.remind, moment, None):
            self._reminders[moment, text].append(creature)

    def remind_of_turn(self, creature: Creature) -> None:
        """Queue what each of the creature's conditions means, and then its own reminder."""
        for condition in conditions_in_force(self.rules, creature):
            if condition.means:
                self._reminders["turn", describe_meaning(condition)].append(creature)
        self.remind(creature, "turn")

    @contextmanager
    def holding_back(self) -> Iterator[list[Event]]:
        """Put what is told in a `with` block into a list, for `retell`, and not into the story."""
        story = self._events
        self._events = []
        try:
            yield self._events
        finally:
            self._events = story

    def retell(self, events: Iterable[Event]) -> None:
        self._events.extend(events)

    # Rolling

    def roll(self, amount: Amount, at_table: int | None = None) -> Roll:
        """Roll an amount without telling it. `at_table` is a total rolled with real dice."""
        return self._dice.roll(amount) if at_table is None else table_roll(amount, at_table)

    def roll_points(self, amount: str | int, at_table: int | None = None) -> int:
        """Roll an amount, tell the roll if it had dice, and return the total, or 0 if negative."""
        roll = self.roll(parse_amount(amount), at_table)
        if roll.amount.has_dice:
            remark = ", which counts as 0" if roll.total < 0 else ""
            self.tell("roll", None, f"Rolled {roll}{remark}.", roll=roll)
        return roll.points

    def roll_minutes(self, length: Duration) -> int:
        """Roll the dice of a duration, tell each roll, and return all its minutes."""
        minutes = length.minutes
        for amount, unit in length.dice:
            roll = self.roll(amount)
            text = f"Rolled {roll}: {count(roll.points, UNIT_NAMES[unit])}."
            self.tell("roll", None, text, roll=roll)
            minutes += roll.points * MINUTES_BY_UNIT[unit]
        return minutes

    def moment_after(self, minutes: int) -> Clock:
        """Return when something ends that lasts so many minutes from now.

        The clock lags by the rounds of a minute that is under way, so then it gets a minute more.
        """
        if self.fight and self.fight.round % TURNS_A_MINUTE != 1:
            minutes += 1
        return self.clock.after(minutes)

    # Changing the party

    def set_fight(self, fight: Fight | None) -> None:
        self._party = self._party._replace(fight=fight)

    def set_clock(self, clock: Clock) -> None:
        """Set the clock and nothing else. Rules call `pass_time`, which also ends what runs out."""
        self._party = self._party._replace(clock=clock)

    def set_supplies(self, supplies: Mapping[str, int]) -> None:
        self._party = self._party._replace(supplies=FrozenMap(supplies))

    def set_timers(self, timers: Mapping[str, Timer]) -> None:
        self._party = self._party._replace(timers=FrozenMap(timers))

    def set_rules(self, rules: Rules, overrides: Mapping[str, Any]) -> None:
        self._party = self._party._replace(rules=rules, overrides=FrozenMap(overrides))

    def set_layout(self, table: Layout) -> None:
        self._party = self._party._replace(table=table)

    def add(self, creature: Creature) -> None:
        """Add a creature as the last of the characters, or as the last of the foes."""
        self._store(creature)
        if not creature.foe:
            # Move the foes to the end, behind the new character.
            for key in self._party.foes:
                self._creatures[key] = self._creatures.pop(key)

    def remove(self, creature: Creature) -> None:
        """Take a creature out of the party, and end the conditions that wait for its turn."""
        self.end_conditions_awaiting(creature)
        self._drop_slaps_by(creature)
        del self._creatures[creature.key]

    def put(self, creature: Creature) -> Creature:
        """Store a changed creature, apply what follows, such as its death, and return it."""
        before = self._creatures[creature.key]
        creature = self._cap_hp(creature)
        if creature is before and creature.slap_pending is None:
            return creature  # nothing has changed, so nothing follows
        old_state = state(self.rules, before)
        new_state = state(self.rules, creature)

        was_up = old_state != "dead" and before.hp != 0
        is_down = new_state == "dead" or creature.hp == 0
        if was_up and is_down:
            self.remind(creature, "down")
        if new_state != "dying" and creature.slap_pending is not None:
            creature = self._without_slap(creature)

        self._store(creature)
        if new_state != old_state:
            self._enter_state(creature, old_state, new_state)
        if was_up and is_critical(self.rules, creature):
            self.tell_of("critical", creature, f"is critical, at 0 HP with {creature.lp} LP left.")
        if has_fallen(self.rules, creature):
            self._fall(creature)
        elif creature.away:
            self._drop_slaps_by(creature)
        return self._creatures[creature.key]

    def _fall(self, creature: Creature) -> None:
        """End what needs a creature on its feet. What disables it does not end for that alone."""
        is_up = is_standing(self.rules, creature)
        self.end_conditions(
            creature, lambda terms: terms.is_ended_by("fall") and not (is_up and terms.disables)
        )
        self._drop_slaps_by(creature)

    def _drop_slaps_by(self, friend: Creature) -> None:
        """In a fight, drop the slaps that wait for a friend who will not finish them."""
        for target in self.awaiting(friend.key):
            if self.fight and target.slap_by == friend.key:
                self._store(self._without_slap(target))

    def _without_slap(self, creature: Creature) -> Creature:
        self.tell("note", creature, f"The slap that {creature.name} had coming is dropped.")
        return creature.without_slap()

    def _enter_state(self, creature: Creature, old_state: State, new_state: State) -> None:
        if new_state == "dead":
            self._die(creature)
        elif new_state == "dying":
            self.tell_of("dying", creature, "is dying.")
        elif old_state == "dying":
            self.tell_of("recovered", creature, "is no longer dying.")
        elif old_state == "well" and new_state == "bloodied":
            self.tell_of("bloodied", creature, "is Bloodied.")
            self.remind(creature, "bloodied")

    def _die(self, creature: Creature) -> None:
        self._store(creature._replace(dead=True))
        if creature.foe:
            self._fallen_foes.add(creature.key)
        cause = cause_of_death(self.rules, creature)
        self.tell_of("death", creature, f"dies at {cause}." if cause else "dies.")
        self.end_conditions_awaiting(creature)

    def _cap_hp(self, creature: Creature) -> Creature:
        if creature.hp <= creature.full_hp:
            return creature
        capped = creature._replace(hp=creature.full_hp)
        predicate = f"is down to the new maximum of {capped.hp} HP."
        self.tell_of("maximum", creature, predicate, becomes=capped)
        return capped

    def _store(self, creature: Creature) -> None:
        """Store a creature as it is, and note whose turns its conditions and slap wait for."""
        self._creatures[creature.key] = creature
        if creature.slap_by:
            self._awaiting[creature.slap_by][creature.key] = None
        for condition in creature.conditions:
            for key in condition.awaited:
                self._awaiting[key][creature.key] = None

    # Changing conditions

    def end_conditions(
        self, creature: Creature, ends: Callable[[Condition], bool], when: str = ""
    ) -> Creature:
        """End each condition for which `ends` is true.

        This starts from the stored creature of that key. `ends` is given each condition as it is
        in force, and `when` is added to each sentence.
        """
        creature = self._creatures[creature.key]
        kept = []
        for condition in creature.conditions:
            terms = in_force(self.rules, condition)
            if ends(terms):
                predicate = f"is no longer {capital(condition.name)}{when}."
                self.tell_of("condition", creature, predicate, **condition_facts(terms, change=-1))
            else:
                kept.append(condition)
        if len(kept) == len(creature.conditions):
            return creature
        return self.put(creature._replace(conditions=tuple(kept)))

    def cure(self, creature: Creature, by: Cure) -> Creature:
        return self.end_conditions(creature, lambda condition: condition.is_ended_by(by))

    def change_conditions(
        self, creature: Creature, change: Callable[[Condition], Condition]
    ) -> Creature:
        conditions = tuple(map(change, creature.conditions))
        if conditions == creature.conditions:
            return creature
        return self.put(creature._replace(conditions=conditions))

    def awaiting(self, key: str) -> list[Creature]:
        """Return the creatures that may have a condition or slap that waits for this one."""
        keys = self._awaiting.get(key, ())
        return [self._creatures[other] for other in keys if other in self._creatures]

    def end_conditions_awaiting(self, gone: Creature) -> None:
        """End the conditions that wait for the turn of a creature which will not act again."""
        for creature in self.awaiting(gone.key):
            self.end_conditions(creature, lambda condition: gone.key in condition.awaited)


def rule(
    play: Callable[Concatenate[Scene, P], None],
) -> Callable[Concatenate[Party, Dice, P], Outcome]:
    """Turn `play(scene, ...)` into the pure function `rule(party, dice, ...) -> Outcome`."""

    @wraps(play)
    def pure(party: Party, dice: Dice, /, *args: P.args, **options: P.kwargs) -> Outcome:
        scene = Scene(party, dice)
        play(scene, *args, **options)
        return scene.outcome()

    return pure


def show_true_signature(pure: Callable[..., Outcome]) -> None:
    """Make help() show a rule's party and dice, and not its scene. Only the library pays for it."""
    party = Parameter("party", Parameter.POSITIONAL_ONLY, annotation=Party)
    dice = Parameter("dice", Parameter.POSITIONAL_ONLY, annotation=Dice)
    _scene, *others = signature(unwrap(pure)).parameters.values()
    vars(pure)["__signature__"] = Signature([party, dice, *others], return_annotation=Outcome)
