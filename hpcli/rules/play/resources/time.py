"""The clock, which only runs forward. Every rule passes time through `pass_time`."""

from collections.abc import Iterable

from hpcli.rules.errors import BadInput, Hint, Message, Refused
from hpcli.rules.model.clock import MINUTES_A_DAY, TURNS_A_MINUTE, Clock, Timer
from hpcli.rules.model.party import Creature
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import is_dying, living
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import Location, text
from hpcli.rules.words import capital, count, duration, lookup_noun, lower, starting, unknown

from . import supplies
from .counters import refill

DUNGEON_TURN = 10  # minutes


def pass_time(scene: Scene, minutes: int) -> None:
    """Run the clock, and end all that runs out meanwhile. It deals no damage and heals nobody."""
    if not minutes:
        return
    today = scene.clock.day
    scene.set_clock(scene.clock.after(minutes))
    _run_timers(scene)
    turns = 0 if scene.fight else minutes * TURNS_A_MINUTE  # a fight counts its own
    for creature in [creature for creature in scene.creatures.values() if creature.conditions]:
        _wear_off(scene, creature, turns)
    if scene.clock.day != today:
        scene.tell("day", None, f"Day {scene.clock.day} begins, and daily uses return.")
        for creature in list(scene.creatures.values()):
            refill(scene, scene.put(creature._replace(used_today=())), ("day",))


def until_dawn(clock: Clock, days: int = 1) -> int:
    """The minutes until so many days have started."""
    return days * MINUTES_A_DAY - clock.minutes % MINUTES_A_DAY


def _wear_off(scene: Scene, creature: Creature, turns: int) -> None:
    for held in creature.conditions:
        if held.until and not scene.clock.left(held.until):
            creature = scene.end_conditions(creature, held.__eq__, f", since {_moment(held.until)}")
    if turns:
        creature = scene.end_conditions(
            creature, lambda held: bool(held.awaited) or 0 < (held.turns or 0) <= turns
        )
        scene.change_conditions(
            creature, lambda held: held._replace(turns=held.turns - turns) if held.turns else held
        )


def _run_timers(scene: Scene) -> None:
    due = [
        (timer, name)
        for name, timer in scene.party.timers.items()
        if not scene.clock.left(timer.until)
    ]
    for timer, name in sorted(due, key=lambda pair: pair[0].until.total):
        timers, every = dict(scene.party.timers), timer.repeat or 0
        times = (scene.clock.total - timer.until.total) // every + 1 if every else 1
        # Each new start takes from its supply, so one that repeats stops when that is empty.
        stocked = supplies.stock(scene.party, name)
        starts = min(times, stocked[1] if stocked else times) if every else 0
        if starts == times:
            timers[name] = timer._replace(until=timer.until.after(times * every))
        else:
            del timers[name]
            times = starts + 1
        scene.set_timers(timers)
        last = _moment(timer.until.after((times - 1) * every))
        when = f"at {last}" if times == 1 else f"{count(times, 'time')}, last at {last}"
        text = f"{capital(name)} {'came round' if name in timers else 'ran out'} {when}."
        scene.tell("timer", None, text, amount=times, secret=timer.hidden)
        supplies.take(scene, name, starts, secret=timer.hidden)


def _moment(clock: Clock) -> str:
    return f"{duration(clock.minutes)} into day {clock.day}"


@rule
def wait(scene: Scene, minutes: int = DUNGEON_TURN) -> None:
    """Let time pass, if nobody's life runs out with it."""
    scene.require_no_fight("waiting")
    require_time_to_spare(scene.rules, living(scene.party))
    scene.tell("time", None, f"The party waits {duration(minutes)}.", amount=minutes)
    pass_time(scene, minutes)


def require_time_to_spare(rules: Rules, creatures: Iterable[Creature]) -> None:
    if urgent := [message for creature in creatures if (message := _urgency(rules, creature))]:
        raise Refused("There is no time to wait.", more=urgent[:8])


def _urgency(rules: Rules, creature: Creature) -> Message | None:
    if is_dying(rules, creature):
        return Message(f"{creature.name} is dying.", Hint("ask_options", creature.key))
    for held in creature.conditions:
        if held.damage is not None or held.affliction.death_points:
            return Message(
                f"{creature.name} is {capital(held.name)}.",
                Hint("end_condition", creature.key, held.name),
            )
    return None


@rule
def new_day(scene: Scene) -> None:
    """Start the next day, which returns daily uses and heals nobody."""
    pass_time(scene, until_dawn(scene.clock))


@rule
def start_timer(
    scene: Scene, name: str, minutes: int, *, repeat: bool = False, hidden: bool = False
) -> None:
    """Start a timer, or start it anew. It takes one from a supply of its name. The hidden stay hidden."""
    if not minutes:
        raise BadInput("A timer runs for at least a minute.", "Give a longer duration.")
    key = lookup_noun(name, scene.party.timers) or lower(text(name, Location()))
    old = scene.party.timers.get(key)
    hidden = hidden or bool(old and old.hidden)
    timer = Timer(scene.clock.after(minutes), minutes if repeat else None, hidden)
    scene.set_timers({**scene.party.timers, key: timer})
    replaced = (
        f", in place of the {duration(scene.clock.left(old.until))} that it had left" if old else ""
    )
    once = " It no longer repeats." if old and old.repeat and not repeat else ""
    scene.tell(
        "time",
        None,
        f"{capital(key)}: {'every ' * repeat}{duration(minutes)}{replaced}.{once}",
        secret=hidden,
    )
    supplies.take(scene, key, 1, secret=hidden)


@rule
def stop_timer(scene: Scene, name: str) -> None:
    timers = dict(scene.party.timers)
    keys = [key] if (key := lookup_noun(name, timers)) else starting(name, timers)
    if len(keys) != 1:
        raise unknown(f"There is no one timer {name!r}.", name, timers)
    timer = timers.pop(keys[0])
    scene.set_timers(timers)
    left = duration(scene.clock.left(timer.until))
    scene.tell(
        "time", None, f"{capital(keys[0])} is stopped, with {left} left.", secret=timer.hidden
    )
