"""What a merge must put right because the two sides' clocks have run apart."""

from collections import Counter
from collections.abc import Iterator

from hpcli.rules.model.clock import Clock, describe_time
from hpcli.rules.model.conditions import in_force
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import capital

from .merge_draft import Draft, party_in, put


def dispute_what_time_has_passed(draft: Draft, merged: Party) -> None:
    """Make a conflict of each timer and condition that should have acted by the merged clock.

    The clock joins the conflict, so that either side's choice has a time that fits.
    """
    earlier, later = sorted(
        [draft.ours.party, draft.theirs.party], key=lambda party: party.clock.total
    )
    if merged.clock.total <= earlier.clock.total:
        return
    passed = [*_passed_timers(merged, later), *_passed_conditions(merged, earlier, later)]
    for path, what_it_does in passed:
        draft.dispute(("clock",))
        draft.dispute(path)
        draft.note(f"{what_it_does}, but the other side is {describe_time(later.clock)}.")


def _passed_timers(merged: Party, later: Party) -> Iterator[tuple[KeyPath, str]]:
    """Yield the path of each timer that is overdue only in the merge, and words for it."""
    for name, timer in merged.timers.items():
        if not merged.clock.left(timer.until) and timer != later.timers.get(name):
            yield ("timers", name), f"{capital(name)} is due at {describe_time(timer.until)}"


def _passed_conditions(
    merged: Party, earlier: Party, later: Party
) -> Iterator[tuple[KeyPath, str]]:
    """Yield the path of each list with a condition that has missed its time, and words for it."""
    for creature in merged.creatures.values():
        path = (creature.section, creature.key, "conditions")
        for condition in creature.conditions:
            if _has_condition(later, creature.key, condition):
                continue  # it has been through that time
            label = f"{creature.name}'s {capital(condition.name)}"
            is_daily = in_force(merged.rules, condition).is_daily
            if condition.until and not merged.clock.left(condition.until):
                yield path, f"{label} ends at {describe_time(condition.until)}"
            elif is_daily and earlier.clock.day < merged.clock.day:
                yield path, f"{label} acts each day after day {earlier.clock.day}"


def _has_condition(party: Party, key: str, condition: Condition) -> bool:
    creature = party.creatures.get(key)
    return creature is not None and condition in creature.conditions


def dispute_skipped_hours(draft: Draft, merged: Party) -> None:
    """Make a conflict of each short timer and condition that a Rest on one side would falsify.

    A Rest skips hours, which these do not count. So their end is true only beside a clock of the
    day on which it was written, and only if the other side has not played more time.
    """
    base = draft.base.party
    sides = [draft.ours.party, draft.theirs.party]
    if all(side.clock.day == base.clock.day for side in sides):
        return
    ends_by_side = [(side.clock, _played_ends(side)) for side in sides]
    for (path, label), until in _played_ends(merged).items():
        days = []
        has_gained = False
        for clock, ends in ends_by_side:
            own = ends.get((path, label))
            if own == until:
                days.append(clock.day)
            elif own and base.clock.left(clock) > base.rules.rest.hours * 60:
                has_gained = clock.left(own) < merged.clock.left(until)
        if has_gained or (days and merged.clock.day not in days):
            draft.dispute(("clock",))
            draft.dispute(path)
            draft.note(f"{label} counts only the time that was played, in which the sides differ.")


def _played_ends(party: Party) -> dict[tuple[KeyPath, str], Clock]:
    """Return the end of all that is running and skips what a Rest does, by its path and name."""
    ends: dict[tuple[KeyPath, str], Clock] = {}
    for name, timer in party.timers.items():
        if not timer.goes_by_calendar(party.clock):
            ends[("timers", name), capital(name)] = timer.until
    for creature in party.creatures.values():
        for condition in creature.conditions:
            if condition.until and not condition.goes_by_calendar(party.clock):
                path = (creature.section, creature.key, "conditions")
                ends[path, f"{creature.name}'s {capital(condition.name)}"] = condition.until
    return {place: until for place, until in ends.items() if party.clock.left(until)}


def dispute_refilled_counters(draft: Draft, merged: Party) -> None:
    """Make a conflict of each daily counter that the merge would refill on the day it was spent.

    A side that refills a counter and spends it again seems to have left it alone.
    """
    if merged.clock.day == draft.base.party.clock.day:
        return
    for creature in merged.creatures.values():
        for own in _as_they_are_today(draft, merged, creature.key):
            for name, counter in own.counters.items():
                merged_counter = creature.counters.get(name)
                if not merged_counter or counter.refill != "day":
                    continue
                if counter.now < min(counter.max, merged_counter.now):
                    draft.dispute((creature.section, creature.key, "counters", name))


def keep_todays_uses(draft: Draft) -> None:
    """Leave in each `used_today` what was spent on the result's day, on either side."""
    base_day = draft.base.party.clock.day
    if draft.ours.party.clock.day == base_day and draft.theirs.party.clock.day == base_day:
        return  # then both lists go on from the base's, and have merged as any list does
    for data in draft.results:
        merged = party_in(data)
        for creature in merged.creatures.values():
            uses: Counter[str] = Counter()
            for own in _as_they_are_today(draft, merged, creature.key):
                uses |= Counter(own.used_today)
            if uses != Counter(creature.used_today):
                put(data, (creature.section, creature.key, "used_today"), list(uses.elements()))


def _as_they_are_today(draft: Draft, merged: Party, key: str) -> list[Creature]:
    """Return a creature as each side has it whose day is that of the merge."""
    creatures = []
    for side in (draft.ours.party, draft.theirs.party):
        if side.clock.day == merged.clock.day and key in side.creatures:
            creatures.append(side.creatures[key])
    return creatures
