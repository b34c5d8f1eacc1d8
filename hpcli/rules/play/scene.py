"""How a rule is written: it works on a scene, and `@rule` makes a pure function of it."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import wraps
from types import MappingProxyType
from typing import Any, Concatenate, NamedTuple, ParamSpec, Unpack

from hpcli.rules.dice.amounts import Amount, Dice, Roll, table_roll
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import Hint, Refused
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.afflictions import Cure
from hpcli.rules.model.clock import Clock, Timer
from hpcli.rules.model.party import Condition, Creature, Fight, Layout, Moment, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import cause_of_death, state
from hpcli.rules.words import capital

from .events import Event, EventKind, Facts, new_event, reminder

P = ParamSpec("P")
_PARTY_AND_DICE = [
    inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY, annotation=annotation)
    for name, annotation in (("party", Party), ("dice", Dice))
]


class Outcome(NamedTuple):
    party: Party
    events: tuple[Event, ...] = ()


class Scene:
    """A party in play, with the dice and the story so far. Only its methods change it."""

    def __init__(self, party: Party, dice: Dice) -> None:
        self._creatures, self._dice = dict(party.creatures), dice
        self._party = party._replace(creatures=MappingProxyType(self._creatures))
        self._events: list[Event] = []
        self._reminders: dict[tuple[Moment, str], list[Creature]] = defaultdict(list)
        # For each key, who has had a condition that waits for their turn. It spares each turn a search.
        self._awaiting: dict[str, dict[str, None]] = defaultdict(dict)
        for creature in party.creatures.values():
            if creature.conditions:
                self._store(creature)

    @property
    def party(self) -> Party:
        """The party as it stands. Its creatures follow later changes."""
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

    @property
    def creatures(self) -> Mapping[str, Creature]:
        return self._party.creatures

    def outcome(self) -> Outcome:
        """Reminders come last, where the eye rests."""
        reminders = (reminder(moment, text, who) for (moment, text), who in self._reminders.items())
        return Outcome(
            self._party._replace(creatures=FrozenMap(self._creatures)), (*self._events, *reminders)
        )

    def remind(self, creature: Creature, moment: Moment) -> None:
        """A reminder is told once for all who share it."""
        if text := getattr(creature.remind, moment, None):
            self._reminders[moment, text].append(creature)

    def tell(
        self, kind: EventKind, who: Creature | None, text: str, **facts: Unpack[Facts]
    ) -> None:
        """Add a sentence to the story. `who` is the creature that it happened to, if any."""
        self._events.append(new_event(kind, who, text, facts))

    def tell_of(
        self, kind: EventKind, who: Creature, predicate: str, **facts: Unpack[Facts]
    ) -> None:
        """Add a sentence that is the name of `who` and then a predicate, such as "is dying."."""
        event = new_event(kind, who, f"{who.name} {predicate}", facts)
        self._events.append(event._replace(predicate=predicate))

    def roll(self, amount: Amount, at_table: int | None = None) -> Roll:
        return self._dice.roll(amount) if at_table is None else table_roll(amount, at_table)

    def points(self, amount: str | int, at_table: int | None = None) -> int:
        """Roll an amount once, in the open."""
        roll = self.roll(parse_amount(amount), at_table)
        if roll.amount.has_dice:
            self.tell(
                "roll", None, f"Rolled {roll}{', which counts as 0' * (roll.total < 0)}.", roll=roll
            )
        return roll.points

    def set_fight(self, fight: Fight | None) -> None:
        self._party = self._party._replace(fight=fight)

    def set_clock(self, clock: Clock) -> None:
        """For `time.pass_time` alone, which draws the consequences."""
        self._party = self._party._replace(clock=clock)

    def set_supplies(self, supplies: Mapping[str, int]) -> None:
        self._party = self._party._replace(supplies=FrozenMap(supplies))

    def set_timers(self, timers: Mapping[str, Timer]) -> None:
        self._party = self._party._replace(timers=FrozenMap(timers))

    def set_rules(self, rules: Rules, overrides: Mapping[str, Any]) -> None:
        self._party = self._party._replace(rules=rules, overrides=FrozenMap(overrides))

    def set_table(self, table: Layout) -> None:
        self._party = self._party._replace(table=table)

    def add(self, creature: Creature) -> None:
        """A newcomer goes last in its part of the file."""
        self._store(creature)
        if not creature.foe:
            for key in self._party.foes:
                self._creatures[key] = self._creatures.pop(key)

    def remove(self, creature: Creature) -> None:
        self.release(creature)
        del self._creatures[creature.key]

    def put(self, creature: Creature) -> Creature:
        """Store a changed creature, and let all follow that a change of state brings."""
        old, creature = self._creatures[creature.key], self._capped(creature)
        was, now = state(self.rules, old), state(self.rules, creature)
        if was != "dead" and old.hp and (not creature.hp or now == "dead"):
            self.remind(creature, "down")
        if now != "dying" and creature.slap_pending is not None:
            creature = creature._replace(slap_pending=None, slap_by=None)
            self.tell("note", creature, f"The slap that {creature.name} had coming is dropped.")
        self._store(creature)
        if now == was:
            return creature
        if now == "dead":
            cause = cause_of_death(self.rules, creature)
            self._store(creature._replace(dead=True))
            self.tell("death", creature, f"{creature.name} dies{f' at {cause}' if cause else ''}.")
            self.release(creature)
        elif now == "dying":
            self.tell("dying", creature, f"{creature.name} is dying.")
        elif was == "dying":
            self.tell("recovered", creature, f"{creature.name} is no longer dying.")
        elif (was, now) == ("well", "bloodied"):
            self.tell("bloodied", creature, f"{creature.name} is Bloodied.")
            self.remind(creature, "bloodied")
        return self._creatures[creature.key]

    def _capped(self, creature: Creature) -> Creature:
        if creature.hp <= (most := creature.full_hp):
            return creature
        capped = creature._replace(hp=most)
        self.tell(
            "maximum",
            creature,
            f"{creature.name} is down to the new maximum of {most} HP.",
            becomes=capped,
        )
        return capped

    def _store(self, creature: Creature) -> None:
        self._creatures[creature.key] = creature
        for condition in creature.conditions:
            for key in condition.awaited:
                self._awaiting[key][creature.key] = None

    def end_conditions(
        self, creature: Creature, ends: Callable[[Condition], bool], when: str = ""
    ) -> Creature:
        creature = self._creatures[creature.key]
        ended = list(filter(ends, creature.conditions))
        for condition in ended:
            self.tell(
                "condition",
                creature,
                f"{creature.name} is no longer {capital(condition.name)}{when}.",
            )
        kept = tuple(condition for condition in creature.conditions if not ends(condition))
        return self.put(creature._replace(conditions=kept)) if ended else creature

    def cure(self, creature: Creature, by: Cure) -> Creature:
        return self.end_conditions(creature, lambda held: by in held.affliction.ended_by)

    def change_conditions(
        self, creature: Creature, change: Callable[[Condition], Condition]
    ) -> Creature:
        conditions = tuple(map(change, creature.conditions))
        return (
            creature
            if conditions == creature.conditions
            else self.put(creature._replace(conditions=conditions))
        )

    def awaiting(self, key: str) -> list[Creature]:
        """Those who may have a condition that waits for this creature's turn."""
        return [
            self._creatures[other]
            for other in self._awaiting.get(key, ())
            if other in self._creatures
        ]

    def release(self, gone: Creature) -> None:
        """End the conditions that wait for a turn which will not come."""
        for creature in self.awaiting(gone.key):
            self.end_conditions(creature, lambda held: gone.key in held.awaited)

    def require_enabled(self, enabled: bool, setting: str) -> None:
        if not enabled:
            name = setting.rpartition(".")[2]
            raise Refused(
                f"These rules have no {name}.", f"Set `{setting}.enabled = true` under [rules]."
            )

    def require_no_fight(self, what: str) -> None:
        if self.fight:
            raise Refused(f"There is no time for {what} in a fight.", Hint("end_fight"))


def rule(
    play: Callable[Concatenate[Scene, P], None],
) -> Callable[Concatenate[Party, Dice, P], Outcome]:
    """Turn `play(scene, ...)` into `rule(party, dice, ...) -> Outcome`, which leaves `party` as it was."""

    @wraps(play)
    def pure(party: Party, dice: Dice, /, *args: P.args, **options: P.kwargs) -> Outcome:
        scene = Scene(party, dice)
        play(scene, *args, **options)
        return scene.outcome()

    _, *arguments = inspect.signature(play).parameters.values()
    vars(pure)["__signature__"] = inspect.Signature(
        [*_PARTY_AND_DICE, *arguments], return_annotation=Outcome
    )
    return pure
