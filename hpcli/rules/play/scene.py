"""How a rule is written: it works on a scene, and `@rule` makes a pure function of it."""

from collections.abc import Callable
from typing import Concatenate, NamedTuple, ParamSpec

from hpcli.rules.dice.amounts import Amount, Dice, Roll, called_out, parse_amount
from hpcli.rules.errors import Refused
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.model.states import cause_of_death, state
from hpcli.rules.words import capital

P = ParamSpec("P")


class Event(NamedTuple):
    """Something that happened. `amount` is the points of a `damage` or a `heal`."""

    kind: str
    who: str | None
    text: str
    amount: int = 0


class Outcome(NamedTuple):
    party: Party
    events: tuple[Event, ...] = ()


class Scene:
    """A working copy of the party, with the dice and the story so far."""

    def __init__(self, party: Party, dice: Dice) -> None:
        self.rules, self.clock, self.fight = party.rules, party.clock, party.fight
        self.creatures = dict(party.creatures)
        self.events: list[Event] = []
        self._name, self._dice = party.name, dice

    @property
    def party(self) -> Party:
        return Party(self._name, self.rules, self.clock, self.creatures, self.fight)

    def tell(self, kind: str, who: Creature | None, text: str, amount: int = 0) -> None:
        self.events.append(Event(kind, who.key if who else None, text, amount))

    def roll(self, amount: Amount, at_table: int | None = None) -> Roll:
        return self._dice.roll(amount) if at_table is None else called_out(amount, at_table)

    def points(self, amount: str | int, at_table: int | None = None) -> int:
        """Roll an amount once, in the open."""
        roll = self.roll(parse_amount(amount), at_table)
        if roll.amount.handfuls:
            self.tell("roll", None, f"Rolled {roll}{', which counts as 0' if roll.total < 0 else ''}.")
        return roll.points

    def pass_time(self, minutes: int) -> None:
        self.clock = self.clock._replace(minutes=self.clock.minutes + minutes)

    def put(self, creature: Creature) -> Creature:
        """Store a changed creature, and let all follow that a change of state brings."""
        was, now = state(self.rules, self.creatures[creature.key]), state(self.rules, creature)
        if now != "dying" and creature.slap_pending is not None:
            creature = creature._replace(slap_pending=None, slap_by=None)
            self.tell("note", creature, f"The slap that {creature.name} had coming is dropped.")
        self.creatures[creature.key] = creature
        if now == was:
            return creature
        if now == "dead":
            cause = cause_of_death(self.rules, creature)
            self.creatures[creature.key] = creature._replace(dead=True)
            self.tell("death", creature, f"{creature.name} dies{f' at {cause}' if cause else ''}.")
            self.release(creature)
        elif now == "dying":
            self.tell("dying", creature, f"{creature.name} is dying.")
        elif was == "dying":
            self.tell("recovered", creature, f"{creature.name} is no longer dying.")
        elif (was, now) == ("well", "bloodied"):
            self.tell("bloodied", creature, f"{creature.name} is Bloodied.")
        return self.creatures[creature.key]

    def end_conditions(self, creature: Creature, ends: Callable[[Condition], bool]) -> Creature:
        creature = self.creatures[creature.key]
        if ended := [condition for condition in creature.conditions if ends(condition)]:
            for condition in ended:
                self.tell("condition", creature, f"{creature.name} is no longer {capital(condition.name)}.")
            kept = tuple(condition for condition in creature.conditions if condition not in ended)
            creature = self.creatures[creature.key] = creature._replace(conditions=kept)
        return creature

    def release(self, gone: Creature) -> None:
        """End the conditions that wait for a turn which will not come."""
        for creature in self.afflicted():
            self.end_conditions(creature, lambda held: gone.key in (held.until_start, held.until_end))

    def afflicted(self) -> list[Creature]:
        return [creature for creature in self.creatures.values() if creature.conditions]

    def require_enabled(self, enabled: bool, setting: str) -> None:
        if not enabled:
            name = setting.rpartition(".")[2]
            raise Refused(f"These rules have no {name}. Set `{setting}.enabled = true` under [rules].")

    def require_peace(self, what: str) -> None:
        if self.fight:
            raise Refused(f"There is no time for {what} in a fight. End it with `hp fight end`.")


def rule(play: Callable[Concatenate[Scene, P], None]) -> Callable[Concatenate[Party, Dice, P], Outcome]:
    """Turn `play(scene, ...)` into `rule(party, dice, ...) -> Outcome`, which leaves `party` as it was."""

    def pure(party: Party, dice: Dice, /, *args: P.args, **options: P.kwargs) -> Outcome:
        scene = Scene(party, dice)
        play(scene, *args, **options)
        return Outcome(scene.party, tuple(scene.events))

    # Not functools.wraps, which would show `scene` in the signature.
    pure.__name__, pure.__qualname__, pure.__doc__ = play.__name__, play.__qualname__, play.__doc__
    return pure
