"""Passing time, and summing up what happens in many days.

The clock stops at each moment at which a condition acts or ends, so time gives the same party
whether it passes in one step or in several.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import ceil
from typing import TypeVar

from hpcli.model.clock import (
    DUNGEON_TURN,
    TURNS_A_MINUTE,
    Clock,
    Timer,
    describe_time,
    minutes_until_dawn,
    parse_duration,
)
from hpcli.model.containers import FrozenMap
from hpcli.model.dice import Amount
from hpcli.model.errors import Hint, Message, Refused
from hpcli.model.party import Condition, Creature, keys_of
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, is_dead, is_dying, living
from hpcli.model.words import capital, count, duration, listing

from .conditions import apply_conditions, count_off_turns, run_out
from .events import Event, describe_gains
from .resources import refill
from .scene import Scene, rule
from .timers import Checks, roll_checks, run_timers

_MOST_REASONS_SHOWN = 8
_MOST_TOTALS_LISTED = 14

_Lasting = TypeVar("_Lasting", Timer, Condition)


@rule
def wait(scene: Scene, length: str | int = DUNGEON_TURN) -> None:
    """Let time pass: so many minutes, or a duration such as "2h" or "1d4 days".

    It is refused in a fight, and while anybody is in danger. It stops when a timer's chance hits,
    or when a condition brings somebody into danger.
    """
    planned = parse_duration(str(length))
    scene.require_no_fight("waiting")
    require_time_to_spare(scene)

    start = scene.clock
    minutes = scene.roll_minutes(planned)
    end = start.after(minutes)
    checks = roll_checks(scene, end, most_hits=1)
    hits = [check.when for rolled in checks.values() for check in rolled if check.is_hit]
    with scene.holding_back() as events:
        run_clock(scene, start.left(min(hits, default=end)), stops_for_danger=True)

    waited = start.left(scene.clock)
    scene.tell("time", None, f"The party waits {duration(waited)}.", amount=waited)
    scene.retell(summed_up(events))
    catch_up(scene, start, checks)
    if waited < minutes:
        text = f"That cuts the wait short, with {duration(minutes - waited)} of it left."
        scene.tell("reminder", None, text, amount=minutes - waited)


@rule
def new_day(scene: Scene) -> None:
    """Start the next day, which returns daily uses and heals nobody."""
    scene.require_no_fight("the rest of the day")
    minutes = minutes_until_dawn(scene.clock)
    scene.tell("time", None, f"The rest of the day passes: {duration(minutes)}.", amount=minutes)
    spend_time(scene, minutes)


def spend_time(
    scene: Scene, minutes: int, *, tended: Sequence[Creature] = (), command: str = ""
) -> None:
    """Pass the minutes that a command takes, or refuse as `require_time_to_spare` does."""
    if minutes:
        require_time_to_spare(scene, tended=tended, command=command)
        pass_time(scene, minutes)


def require_time_to_spare(
    scene: Scene, *, tended: Sequence[Creature] = (), command: str = ""
) -> None:
    """Refuse if anybody present is harmed each turn, or is dying and is not among the `tended`.

    A recovery asks after it has taken effect, so that what it ends does not count. It gives its
    `command` if that could tend the dying too.
    """
    tended_keys = keys_of(tended)
    reasons = []
    untended = []
    for creature in living(scene.party):
        if is_dying(scene.rules, creature) and creature.key not in tended_keys:
            untended.append(creature.key)
            reasons.append(Message(f"{creature.name} is dying.", Hint("ask_options", creature.key)))
        elif harm := _harming_condition(scene.rules, creature):
            hint = Hint("end_condition", creature.key, harm.name)
            reasons.append(Message(f"{creature.name} is {capital(harm.name)}.", hint))
    if not reasons:
        return
    hint = Hint("pass_round")
    if command and untended:
        hint = Hint("tend_too", command, *tended_keys, *untended)
    cause = "Time cannot pass while somebody is in danger."
    raise Refused(cause, hint, more=reasons[:_MOST_REASONS_SHOWN])


def pass_time(scene: Scene, minutes: int) -> None:
    """Run the clock, with all that happens meanwhile. No turn is played."""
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

    def carried_over(lasting: _Lasting) -> _Lasting:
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
    while left := scene.clock.left(end):
        scene.roll(Amount())  # so that a preview's dice can stop years that nobody waits for
        before = [scene.creatures[key] for key in afflicted]
        moments = (moment for old in before for moment in _minutes_to_next_moments(scene, old))
        step = min([left, *moments])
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
    was_in_danger = is_dying(rules, before) or _harming_condition(rules, before)
    return not was_in_danger and _harming_condition(rules, after) is not None


def _harming_condition(rules: Rules, creature: Creature) -> Condition | None:
    return next((each for each in conditions_in_force(rules, creature) if each.is_harming), None)


def catch_up(scene: Scene, start: Clock, checks: Checks | None = None) -> None:
    """Set off the timers, and begin any new day, for the time that has passed since `start`.

    `checks` are the timers' chances, if they have been rolled already.
    """
    run_timers(scene, checks)
    if scene.clock.day == start.day:
        return
    scene.tell("day", None, f"Day {scene.clock.day} begins, and daily uses return.")
    for creature in list(scene.creatures.values()):
        creature = scene.put(creature._replace(used_today=()))
        refill(scene, creature, ("day",))


def summed_up(events: Sequence[Event]) -> list[Event]:
    """Return the events with each that recurs told once, so that the pools still add up.

    Damage and healing stand where they first came. All else stands where it last came, so that
    the last word on somebody's state is the true one.
    """
    groups: dict[Hashable, list[Event]] = {}
    for event in events:
        if event.kind in ("damage", "heal"):
            cause = (event.kind, event.who, event.topic, event.detail)
            groups.setdefault(cause, []).append(event)
        else:
            earlier = groups.pop((event.who, event.text), [])
            earlier.append(event)
            groups[event.who, event.text] = earlier
    return [_as_one(group) for group in groups.values()]


def _as_one(group: list[Event]) -> Event:
    """Return one event for several of one kind, with the sums of their amounts and pools."""
    last = group[-1]
    if len(group) == 1:
        return last

    pools: Counter[str] = Counter()
    for event in group:
        pools.update(event.pools)
    total = sum(event.amount for event in group)
    summed = last._replace(amount=total, pools=FrozenMap(pools), roll=None)
    if last.kind == "damage":
        predicate = f"takes {total or 'no'} damage"
    elif last.kind == "heal":
        predicate = f"regains {describe_gains(pools['hp'], pools['lp'])}"
    else:
        return summed
    if last.topic:
        predicate += f" from {capital(last.topic)}"
    predicate += f" in all ({_describe_rolls(group)})."
    return summed._replace(text=f"{last.subject} {predicate}", predicate=predicate)


def _describe_rolls(group: list[Event]) -> str:
    """Return how often something came, or with dice each total, such as `1d4: 2, 1 and 4`."""
    rolls = [event.roll for event in group if event.roll]
    if not rolls:
        return count(len(group), "time")
    totals = listing((str(roll.total) for roll in rolls), most=_MOST_TOTALS_LISTED)
    return f"{rolls[0].dice}: {totals}"
