"""Timers: starting, correcting and stopping them, and what they do when they are due."""

from typing import NamedTuple

from hpcli.model import kinds
from hpcli.model.clock import (
    DUNGEON_TURN,
    Clock,
    Duration,
    Timer,
    describe_time,
    parse_chance,
    read_chance,
)
from hpcli.model.dice import Roll, die
from hpcli.model.errors import BadInput
from hpcli.model.words import (
    capital,
    count,
    duration,
    has_secret_word,
    listing,
    lookup_noun,
    lower,
    prefix_matches,
    unknown_word_error,
)

from . import resources
from .scene import Scene, rule

# A long rest is not rolled to its end. At a chance of 1 in 1,000, so many rolls all miss once in
# 500 million waits.
_MOST_ROLLS = 20_000
_MOST_HITS = 10
_MOST_HITS_LISTED = 3
_MOST_MISSES_LISTED = 12


class Check(NamedTuple):
    """One roll of a timer's chance."""

    when: Clock
    roll: Roll
    is_hit: bool


Checks = dict[str, list[Check]]  # by the timer's name


def roll_checks(scene: Scene, until: Clock, *, most_hits: int = _MOST_HITS) -> Checks:
    """Roll each timer's chance whenever it comes round up to a moment. Nothing is told yet."""
    checks: Checks = {}
    for name, timer in scene.party.timers.items():
        if timer.chance is None:
            continue
        chance = parse_chance(timer.chance)
        checks[name] = []
        hits = 0
        for number in range(min(_times_due(scene, name, until), _MOST_ROLLS)):
            roll = scene.roll(die(chance.sides))
            is_hit = roll.total <= chance.faces
            checks[name].append(Check(_moment_due(timer, number), roll, is_hit))
            if is_hit:
                hits += 1
            if hits == most_hits:
                break
    return checks


def first_hit(checks: Checks) -> Clock | None:
    """Return the moment of the earliest hit, or None if there is none."""
    moments = []
    for rolled in checks.values():
        moments += [check.when for check in rolled if check.is_hit]
    return min(moments, key=lambda moment: moment.total, default=None)


def _moment_due(timer: Timer, restarts: int) -> Clock:
    """Return when a timer is due after it has started again so many times."""
    return timer.until.after(restarts * (timer.repeat or 0))


def _times_due(scene: Scene, name: str, until: Clock) -> int:
    """Return how often a timer is due up to a moment. It stops when its supply is used up."""
    timer = scene.party.timers[name]
    minutes_overdue = until.total - timer.until.total
    if minutes_overdue < 0:
        return 0
    if not timer.repeat:
        return 1
    times = 1 + minutes_overdue // timer.repeat
    if supply := resources.find_stock(scene.party, name):
        return min(times, supply.left + 1)
    return times


def run_timers(scene: Scene, checks: Checks) -> None:
    """Set off each timer whose time the clock has reached, the earliest first."""
    timers = scene.party.timers
    due = [name for name, timer in timers.items() if not scene.clock.left(timer.until)]
    due.sort(key=lambda name: timers[name].until.total)
    for name in due:
        _set_off(scene, name, checks.get(name, []))


def _set_off(scene: Scene, name: str, checks: list[Check]) -> None:
    """Tell that a timer is due, and restart it or remove it. Each restart uses up its supply."""
    timers = dict(scene.party.timers)
    timer = timers[name]
    times = _times_due(scene, name, scene.clock)
    supply = resources.find_stock(scene.party, name)
    if timer.repeat and (supply is None or supply.left >= times):
        restarts = times
        timers[name] = timer._replace(until=_moment_due(timer, restarts))
        verb = "came round"
    else:
        restarts = times - 1
        del timers[name]
        verb = "ran out"
    scene.set_timers(timers)

    when = f"at {describe_time(_moment_due(timer, times - 1))}"
    if times != 1:
        when = f"{count(times, 'time')}, last {when}"
    text = f"{capital(name)} {verb} {when}"
    if timer.chance:
        _tell_checks(scene, name, timer, text, checks[:times], times)
    else:
        scene.tell("timer", None, f"{text}.", amount=times, secret=timer.hidden, topic=name)
    resources.take(scene, name, restarts, secret=timer.hidden)


def _tell_checks(
    scene: Scene, name: str, timer: Timer, opening: str, checks: list[Check], times: int
) -> None:
    """Tell when a timer's chance hit, or in a quiet line that it never did."""
    unrolled = ""
    if len(checks) < times:
        unrolled = f" The last {times - len(checks):,} were not rolled."

    hits = [check for check in checks if check.is_hit]
    if not hits:
        totals = listing((str(check.roll.total) for check in checks), most=_MOST_MISSES_LISTED)
        text = f"{opening}, with no hit ({timer.chance}: {totals}).{unrolled}"
        scene.tell("roll", None, text, amount=times, secret=timer.hidden)
        return

    if times == 1:
        text = f"{opening}, and hit ({timer.chance}: {hits[0].roll.total})."
    elif len(hits) > _MOST_HITS_LISTED:
        first = describe_time(hits[0].when)
        text = f"{opening}. Its {timer.chance} hit {len(hits)} times, first at {first}.{unrolled}"
        text += " A hit does not stop a recovery. If the place is safe, stop the timer first."
    else:
        moments = listing(f"{describe_time(hit.when)} ({hit.roll.total})" for hit in hits)
        text = f"{opening}. Its {timer.chance} hit at {moments}.{unrolled}"
    scene.tell(
        "timer", None, text, amount=times, roll=hits[0].roll, secret=timer.hidden, topic=name
    )


@rule
def start_timer(
    scene: Scene,
    name: str,
    length: Duration,
    *,
    repeat: bool = False,
    hidden: bool | None = None,
    chance: str | None = None,
) -> None:
    """Start or restart a timer, which takes one from any supply of its name.

    Unless `hidden` is given, a hidden timer stays so, and a word such as `secret` hides any.
    """
    if length.most < 1:
        raise BadInput("A timer runs for at least a minute.", "Give a longer duration.")
    key = lookup_noun(name, scene.party.timers)
    if not key:
        key = lower(kinds.text(name, kinds.Location()))
    old = scene.party.timers.get(key)

    minutes = max(scene.roll_minutes(length), 1)
    # A few rounds matter to a fuse, but a torch should show the hour that it was given.
    until = scene.moment_after(minutes) if minutes <= DUNGEON_TURN else scene.clock.after(minutes)
    is_marked = hidden is None and has_secret_word(key)
    if hidden is None:
        hidden = is_marked or bool(old and old.hidden)
    timer = Timer(until=until, hidden=hidden)
    text = duration(minutes)
    if repeat:
        timer = timer._replace(repeat=minutes)
        text = f"every {text}"
    if chance is not None:
        timer = timer._replace(chance=read_chance(chance, kinds.Location()))
        text += f", with a chance of {timer.chance}"
    if timer.hidden:
        text += ", hidden"
    scene.set_timers({**scene.party.timers, key: timer.marked(scene.clock)})

    text = f"{capital(key)}: {text}{_describe_replaced(scene, old, timer)}"
    scene.tell("time", None, text, secret=timer.hidden, topic=key)
    if is_marked:
        scene.tell_of_secret_word("timer")
    resources.take(scene, key, 1, secret=timer.hidden)


def _describe_replaced(scene: Scene, old: Timer | None, new: Timer) -> str:
    """Return the end of the sentence for a new timer, with what is lost of the old one."""
    if old is None:
        return "."
    text = f", in place of the {duration(scene.clock.left(old.until))} that it had left."
    if old.repeat and not new.repeat:
        text += " It no longer repeats."
    if old.chance and not new.chance:
        text += " It no longer rolls."
    return text


@rule
def correct_timer(scene: Scene, name: str, length: Duration, sign: str = "") -> None:
    """Set the time that a timer has left, or with a `sign` add to it or take from it.

    It uses no supply, unless that leaves no time and the timer starts again.
    """
    key = _running_timer(scene, name)
    timer = scene.party.timers[key]
    was_left = scene.clock.left(timer.until)
    left = scene.roll_minutes(length)
    if sign == "+":
        left += was_left
    elif sign == "-":
        left = max(was_left - left, 0)
    else:
        timer = timer._replace(calendar=None)  # a new length decides that afresh

    timer = timer._replace(until=scene.clock.after(left)).marked(scene.clock)
    scene.set_timers({**scene.party.timers, key: timer})
    text = f"{capital(key)}: {duration(was_left)} -> {duration(left)} left."
    scene.tell("time", None, text, secret=timer.hidden, topic=key)
    run_timers(scene, roll_checks(scene, scene.clock))


@rule
def stop_timer(scene: Scene, name: str) -> None:
    """Remove a timer, and tell how long it had left."""
    key = _running_timer(scene, name)
    timers = dict(scene.party.timers)
    timer = timers.pop(key)
    scene.set_timers(timers)
    left = duration(scene.clock.left(timer.until))
    text = f"{capital(key)} is stopped, with {left} left."
    scene.tell("time", None, text, secret=timer.hidden, topic=key)


def _running_timer(scene: Scene, name: str) -> str:
    """Return the key of the timer that has this name, or whose name starts so."""
    timers = scene.party.timers
    if key := lookup_noun(name, timers):
        return key
    completions = prefix_matches(name, timers)
    if len(completions) != 1:
        raise unknown_word_error(f"{name!r} does not match exactly one timer.", name, timers)
    return completions[0]
