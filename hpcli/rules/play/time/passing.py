"""The clock, which only runs forward. It stops at each moment at which a condition acts or ends.

So time gives the same party whether it passes in one step or in several.
"""

from collections.abc import Iterator
from math import ceil
from typing import TypeVar

from hpcli.rules.errors import Hint, Message
from hpcli.rules.model.clock import TURNS_A_MINUTE, Clock, Timer, describe_time, minutes_until_dawn
from hpcli.rules.model.conditions import conditions_in_force
from hpcli.rules.model.party import Condition, Creature
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import is_dead, is_dying
from hpcli.rules.play.harm.conditions import count_off_turns, run_out
from hpcli.rules.play.harm.ongoing import apply_conditions
from hpcli.rules.play.resources.counters import refill
from hpcli.rules.play.scene import Scene
from hpcli.rules.words import capital

from .summary import summed_up
from .timers import Checks, roll_checks, run_timers

Lasting = TypeVar("Lasting", Timer, Condition)


def pass_time(scene: Scene, minutes: int) -> None:
    """Run the clock, with all that happens meanwhile. No turn is played."""
    if not minutes:
        return
    start = scene.clock
    with scene.holding_back() as events:
        run_clock(scene, minutes)
    scene.retell(summed_up(events))
    catch_up(scene, start)


def skip_to_nightfall(scene: Scene, night: int) -> None:
    """Move the clock on, so that a night of so many minutes ends as the next day starts.

    The skipped hours did not happen, so only what goes by the calendar counts them.
    `catch_up` must follow.
    """
    now = scene.clock
    skipped = minutes_until_dawn(now) - night
    if skipped <= 0:
        return

    def carried_over(lasting: Lasting) -> Lasting:
        if lasting.until is None or lasting.goes_by_calendar(now):
            return lasting.marked(now)  # in an older file it has no mark yet
        return lasting._replace(until=lasting.until.after(skipped))

    scene.set_timers({name: carried_over(timer) for name, timer in scene.party.timers.items()})
    afflicted = [key for key, creature in scene.creatures.items() if creature.conditions]
    for key in afflicted:
        scene.change_conditions(scene.creatures[key], carried_over)
    _take_step(scene, afflicted, skipped, turns=0)


def run_clock(scene: Scene, minutes: int, *, stops_for_danger: bool = False) -> bool:
    """Run the clock for the creatures' conditions. `catch_up` must follow, for all else.

    Return whether everybody stayed safe. With `stops_for_danger`, stop as soon as somebody is not.
    """
    end = scene.clock.after(minutes)
    afflicted = [key for key, creature in scene.creatures.items() if creature.conditions]
    is_safe = True
    while scene.clock.left(end):
        before = [scene.creatures[key] for key in afflicted]
        step = scene.clock.left(end)
        for creature in before:
            step = min([step, *_minutes_to_next_moments(scene, creature)])
        _take_step(scene, afflicted, step, turns=step * TURNS_A_MINUTE)
        if any(_has_come_into_danger(scene, old) for old in before):
            is_safe = False
            if stops_for_danger:
                break
    return is_safe


def _minutes_to_next_moments(scene: Scene, creature: Creature) -> Iterator[int]:
    """Yield the minutes until each of a creature's conditions acts or runs out."""
    for condition in conditions_in_force(scene.rules, creature):
        if condition.until:
            yield max(scene.clock.left(condition.until), 1)
        if condition.is_daily and _feels_the_days(scene.rules, creature):
            yield minutes_until_dawn(scene.clock)
        if scene.fight:  # a fight counts its own turns
            continue
        if condition.awaited:
            yield 1
        if condition.turns:
            yield ceil(condition.turns / TURNS_A_MINUTE)


def _feels_the_days(rules: Rules, creature: Creature) -> bool:
    """Return whether daily conditions act on a creature. One whom no Rest heals is spared them."""
    is_in_other_hands = creature.away and creature.nature.recovers and not rules.rest.away
    return not is_in_other_hands and not is_dead(rules, creature)


def _take_step(scene: Scene, afflicted: list[str], minutes: int, *, turns: int) -> None:
    """Move the clock to the next moment. A condition that ends as a day starts still acts then."""
    day_before = scene.clock.day
    scene.set_clock(scene.clock.after(minutes))
    for key in afflicted:
        if scene.clock.day != day_before and _feels_the_days(scene.rules, scene.creatures[key]):
            apply_conditions(scene, scene.creatures[key], "day")
        creature = scene.creatures[key]
        if not scene.fight:
            creature = count_off_turns(scene, creature, turns)
            creature = run_out(scene, creature, lambda condition: bool(condition.awaited))
        _end_expired(scene, creature)


def _end_expired(scene: Scene, creature: Creature) -> None:
    """End the conditions that last until a time which the clock has reached."""

    def has_expired(condition: Condition) -> bool:
        return condition.until is not None and not scene.clock.left(condition.until)

    if any(has_expired(condition) for condition in creature.conditions):
        run_out(scene, creature, has_expired, f", since {describe_time(scene.clock)}")


def _has_come_into_danger(scene: Scene, before: Creature) -> bool:
    """Return whether a character has just died, been hurt and left dying, or begun to suffer."""
    rules = scene.rules
    after = scene.creatures[before.key]
    if not after.nature.can_be_dying or is_dead(rules, before):
        return False
    if is_dead(rules, after):
        return True
    if is_dying(rules, after):
        return after != before
    return danger_to(rules, after) is not None and danger_to(rules, before) is None


def danger_to(rules: Rules, creature: Creature, *, is_tended: bool = False) -> Message | None:
    """Return why a creature's every turn matters and what to do about it, or None."""
    if not is_tended and is_dying(rules, creature):
        return Message(f"{creature.name} is dying.", Hint("ask_options", creature.key))
    for condition in conditions_in_force(rules, creature):
        if condition.is_harming:
            hint = Hint("end_condition", creature.key, condition.name)
            return Message(f"{creature.name} is {capital(condition.name)}.", hint)
    return None


def catch_up(scene: Scene, start: Clock, checks: Checks | None = None) -> None:
    """Set off the timers, and begin any new day, for the time that has passed since `start`.

    `checks` are the timers' chances, if they have been rolled already.
    """
    if checks is None:
        checks = roll_checks(scene, scene.clock)
    run_timers(scene, checks)
    if scene.clock.day == start.day:
        return
    scene.tell("day", None, f"Day {scene.clock.day} begins, and daily uses return.")
    for creature in list(scene.creatures.values()):
        creature = scene.put(creature._replace(used_today=()))
        refill(scene, creature, ("day",))
