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


class _Check(NamedTuple):
    """One roll of a timer's chance."""

    when: Clock
    roll: Roll
    is_hit: bool


Checks = dict[str, list[_Check]]  # by the timer's name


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
    key = lookup_noun(name, scene.party.timers) or lower(kinds.text(name, kinds.Location()))
    old = scene.party.timers.get(key)

    minutes = max(scene.roll_minutes(length), 1)
    # A few rounds matter to a fuse, but a torch should show the hour that it was given.
    until = scene.moment_after(minutes) if minutes <= DUNGEON_TURN else scene.clock.after(minutes)
    is_marked = hidden is None and has_secret_word(key)
    if hidden is None:
        hidden = is_marked or bool(old and old.hidden)
    if chance is not None:
        chance = read_chance(chance, kinds.Location())
    timer = Timer(until, repeat=minutes if repeat else None, hidden=hidden, chance=chance)
    scene.set_timers({**scene.party.timers, key: timer.marked(scene.clock)})

    text = f"{capital(key)}: {_describe_start(scene, timer, minutes, old)}"
    scene.tell("time", None, text, secret=hidden, topic=key)
    if is_marked:
        scene.tell_of_secret_word("timer")
    resources.take(scene, key, 1, secret=hidden)


def _describe_start(scene: Scene, new: Timer, minutes: int, old: Timer | None) -> str:
    """Return what a new timer does, and what is lost of any that it replaces."""
    text = f"every {duration(minutes)}" if new.repeat else duration(minutes)
    if new.chance:
        text += f", with a chance of {new.chance}"
    if new.hidden:
        text += ", hidden"
    if old is None:
        return f"{text}."
    text += f", in place of the {duration(scene.clock.left(old.until))} that it had left."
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
    run_timers(scene)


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
    marker, _, rest = name.partition(" ")
    if rest and has_secret_word(marker):  # as it was started: `timer secret door 1h`
        return _running_timer(scene, rest)
    completions = prefix_matches(name, timers)
    if len(completions) != 1:
        raise unknown_word_error(f"{name!r} does not match exactly one timer.", name, timers)
    return completions[0]


def roll_checks(scene: Scene, until: Clock, *, most_hits: int = _MOST_HITS) -> Checks:
    """Roll each timer's chance whenever it comes round up to a moment. Nothing is told yet."""
    checks: Checks = {}
    for name, timer in scene.party.timers.items():
        if timer.chance is None:
            continue
        faces, sides = parse_chance(timer.chance)
        checks[name] = []
        hits = 0
        for number in range(min(_times_due(scene, name, until), _MOST_ROLLS)):
            roll = scene.roll(die(sides))
            is_hit = roll.total <= faces
            checks[name].append(_Check(_moment_due(timer, number), roll, is_hit))
            if is_hit:
                hits += 1
            if hits == most_hits:
                break
    return checks


def run_timers(scene: Scene, checks: Checks | None = None) -> None:
    """Set off each timer that is due, the earliest first. `checks` are any rolled already."""
    if checks is None:
        checks = roll_checks(scene, scene.clock)
    timers = scene.party.timers
    for name in sorted(timers, key=lambda name: timers[name].until.total):
        if times := _times_due(scene, name, scene.clock):
            _set_off(scene, name, times, checks.get(name, [])[:times])


def _moment_due(timer: Timer, restarts: int) -> Clock:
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
    supply = resources.find_stock(scene.party, name)
    return min(times, supply.left + 1) if supply else times


def _set_off(scene: Scene, name: str, times: int, checks: list[_Check]) -> None:
    """Tell that a timer is due, and restart it or remove it. Each restart uses up its supply."""
    timers = dict(scene.party.timers)
    timer = timers[name]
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
    ending = _describe_checks(timer.chance, checks, times) if timer.chance else "."
    text = f"{capital(name)} {verb} {when}{ending}"
    hit = next((check.roll for check in checks if check.is_hit), None)
    if timer.chance and not hit:  # a quiet line
        scene.tell("roll", None, text, amount=times, secret=timer.hidden)
    else:
        scene.tell("timer", None, text, amount=times, roll=hit, secret=timer.hidden, topic=name)
    resources.take(scene, name, restarts, secret=timer.hidden)


def _describe_checks(chance: str, checks: list[_Check], times: int) -> str:
    """Return the end of a timer's sentence: when its chance hit, or that it never did."""
    unrolled = f" The last {times - len(checks):,} were not rolled." if len(checks) < times else ""
    hits = [check for check in checks if check.is_hit]
    if not hits:
        totals = listing((str(check.roll.total) for check in checks), most=_MOST_MISSES_LISTED)
        return f", with no hit ({chance}: {totals}).{unrolled}"
    if times == 1:
        return f", and hit ({chance}: {hits[0].roll.total})."
    if len(hits) <= _MOST_HITS_LISTED:
        moments = listing(f"{describe_time(hit.when)} ({hit.roll.total})" for hit in hits)
        return f". Its {chance} hit at {moments}.{unrolled}"
    return (
        f". Its {chance} hit {len(hits)} times, first at {describe_time(hits[0].when)}.{unrolled}"
        " A hit does not stop a recovery. If the place is safe, stop the timer first."
    )
