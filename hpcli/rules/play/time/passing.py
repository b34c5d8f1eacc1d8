"""The clock, which only runs forward. Every rule passes time through `pass_time`."""

from collections.abc import Iterable

from hpcli.rules.errors import BadInput, Hint, Message, Refused
from hpcli.rules.model.clock import MINUTES_A_DAY, TURNS_A_MINUTE, Clock, Timer
from hpcli.rules.model.party import Condition, Creature
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import is_dying, living
from hpcli.rules.play.resources import supplies
from hpcli.rules.play.resources.counters import refill
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema import kinds
from hpcli.rules.words import (
    capital,
    count,
    duration,
    lookup_noun,
    lower,
    prefix_matches,
    unknown_word_error,
)

DUNGEON_TURN = 10  # minutes
_MOST_REASONS_SHOWN = 8


def pass_time(scene: Scene, minutes: int) -> None:
    """Run the clock, and end all that runs out meanwhile. It deals no damage and heals nobody."""
    if not minutes:
        return
    day_before = scene.clock.day
    scene.set_clock(scene.clock.after(minutes))
    _run_timers(scene)

    for creature in list(scene.creatures.values()):
        if not creature.conditions:
            continue
        for condition in creature.conditions:
            _end_if_expired(scene, creature, condition)
        if not scene.fight:  # a fight counts its own turns
            _pass_turns(scene, creature, minutes * TURNS_A_MINUTE)

    if scene.clock.day != day_before:
        _begin_day(scene)


def minutes_until_dawn(clock: Clock, days: int = 1) -> int:
    """Return the minutes until the next day starts, or until that many days have started."""
    return days * MINUTES_A_DAY - clock.minutes % MINUTES_A_DAY


def _end_if_expired(scene: Scene, creature: Creature, condition: Condition) -> None:
    """End a condition if it lasts until a time that the clock has reached."""
    if condition.until and not scene.clock.left(condition.until):
        since = f", since {_describe_time(condition.until)}"
        scene.end_conditions(creature, lambda other: other == condition, since)


def _pass_turns(scene: Scene, creature: Creature, turns: int) -> None:
    """Count turns off a creature's conditions, and end any that wait for somebody's turn."""

    def runs_out(condition: Condition) -> bool:
        if condition.awaited:
            return True
        return condition.turns is not None and 0 < condition.turns <= turns

    def count_down(condition: Condition) -> Condition:
        if not condition.turns:
            return condition
        return condition._replace(turns=condition.turns - turns)

    creature = scene.end_conditions(creature, runs_out)
    scene.change_conditions(creature, count_down)


def _begin_day(scene: Scene) -> None:
    """Announce the new day, and give everybody their daily uses back."""
    scene.tell("day", None, f"Day {scene.clock.day} begins, and daily uses return.")
    for creature in list(scene.creatures.values()):
        creature = scene.put(creature._replace(used_today=()))
        refill(scene, creature, ("day",))


def _run_timers(scene: Scene) -> None:
    """Set off each timer whose time the clock has reached, the earliest first."""
    timers = scene.party.timers
    due = [name for name, timer in timers.items() if not scene.clock.left(timer.until)]
    due.sort(key=lambda name: timers[name].until.total)
    for name in due:
        _set_off_timer(scene, name, timers[name])


def _set_off_timer(scene: Scene, name: str, timer: Timer) -> None:
    """Tell that a timer is due, and then restart it or remove it.

    Each restart takes one from the supply of the timer's name, so it stops when that is empty.
    """
    interval = timer.repeat or 0
    times_due = 1
    restarts = 0
    if interval:
        minutes_overdue = scene.clock.total - timer.until.total
        times_due += minutes_overdue // interval
        restarts = times_due
        if supply := supplies.find_stock(scene.party, name):
            restarts = min(restarts, supply.left)

    timers = dict(scene.party.timers)
    if restarts == times_due:
        timers[name] = timer._replace(until=timer.until.after(restarts * interval))
        verb = "came round"
        times = restarts
    else:
        del timers[name]
        verb = "ran out"
        times = restarts + 1
    scene.set_timers(timers)

    last_time = timer.until.after((times - 1) * interval)
    when = f"at {_describe_time(last_time)}"
    if times != 1:
        when = f"{count(times, 'time')}, last {when}"
    text = f"{capital(name)} {verb} {when}."
    scene.tell("timer", None, text, amount=times, secret=timer.hidden)
    supplies.take(scene, name, restarts, secret=timer.hidden)


def _describe_time(clock: Clock) -> str:
    """Return a moment in words, such as `1 h 30 min into day 2`."""
    return f"{duration(clock.minutes)} into day {clock.day}"


@rule
def wait(scene: Scene, minutes: int = DUNGEON_TURN) -> None:
    """Let time pass. This is refused in a fight, and while anybody is in danger."""
    scene.require_no_fight("waiting")
    require_time_to_spare(scene.rules, living(scene.party))
    scene.tell("time", None, f"The party waits {duration(minutes)}.", amount=minutes)
    pass_time(scene, minutes)


def require_time_to_spare(rules: Rules, creatures: Iterable[Creature]) -> None:
    """Refuse if any of the creatures is dying, or has a condition that harms it each turn."""
    reasons = []
    for creature in creatures:
        if reason := _reason_not_to_wait(rules, creature):
            reasons.append(reason)
    if reasons:
        shown = reasons[:_MOST_REASONS_SHOWN]
        raise Refused("There is no time to wait.", Hint("pass_round"), more=shown)


def _reason_not_to_wait(rules: Rules, creature: Creature) -> Message | None:
    """Return why a creature cannot wait and what to do about it, or None if it can."""
    if is_dying(rules, creature):
        return Message(f"{creature.name} is dying.", Hint("ask_options", creature.key))
    for condition in creature.conditions:
        if condition.damage is not None or condition.affliction.death_points:
            hint = Hint("end_condition", creature.key, condition.name)
            return Message(f"{creature.name} is {capital(condition.name)}.", hint)
    return None


@rule
def new_day(scene: Scene) -> None:
    """Start the next day, which returns daily uses and heals nobody."""
    pass_time(scene, minutes_until_dawn(scene.clock))


@rule
def start_timer(
    scene: Scene, name: str, minutes: int, *, repeat: bool = False, hidden: bool = False
) -> None:
    """Start or restart a timer, which takes one from any supply of its name.

    A hidden timer stays hidden when it is restarted.
    """
    if not minutes:
        raise BadInput("A timer runs for at least a minute.", "Give a longer duration.")
    key = lookup_noun(name, scene.party.timers)
    if not key:
        key = lower(kinds.text(name, kinds.Location()))
    old = scene.party.timers.get(key)
    if old and old.hidden:
        hidden = True
    interval = minutes if repeat else None
    timer = Timer(until=scene.clock.after(minutes), repeat=interval, hidden=hidden)
    scene.set_timers({**scene.party.timers, key: timer})

    length = duration(minutes)
    if repeat:
        length = f"every {length}"
    text = f"{capital(key)}: {length}"
    if old:
        left = duration(scene.clock.left(old.until))
        text += f", in place of the {left} that it had left"
    text += "."
    if old and old.repeat and not repeat:
        text += " It no longer repeats."
    scene.tell("time", None, text, secret=hidden)
    supplies.take(scene, key, 1, secret=hidden)


@rule
def stop_timer(scene: Scene, name: str) -> None:
    """Remove a timer, given by its name or the start of it, and tell how long it had left."""
    timers = dict(scene.party.timers)
    key = lookup_noun(name, timers)
    if not key:
        completions = prefix_matches(name, timers)
        if len(completions) != 1:
            raise unknown_word_error(f"There is no one timer {name!r}.", name, timers)
        key = completions[0]
    timer = timers.pop(key)
    scene.set_timers(timers)
    left = duration(scene.clock.left(timer.until))
    text = f"{capital(key)} is stopped, with {left} left."
    scene.tell("time", None, text, secret=timer.hidden)
