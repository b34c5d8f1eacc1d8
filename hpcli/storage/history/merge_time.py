"""What a merge must put right because the two sides' clocks have run apart."""

from collections import Counter
from collections.abc import Iterator

from hpcli.rules.model.clock import describe_time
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
