"""The difference between two parties, in the game's words."""

from collections.abc import Iterator, Mapping

from hpcli.model.clock import Clock
from hpcli.model.party import Creature, Party
from hpcli.model.records import Unit, changed_values, flatten, marks_by_field, to_plain_data
from hpcli.model.states import state
from hpcli.model.words import capital, duration
from hpcli.rules.events import Event, EventKind, describe_condition, pool_changes

_Table = Mapping[str, object]
_UNITS = marks_by_field(Creature, Unit)


def compare(old: Party, new: Party) -> Iterator[Event]:
    """Yield an event for each difference between two parties, starting with their creatures."""
    yield from _compare_creatures(old, new)
    yield from _compare_summaries("name", old.name or "none", new.name or "none")
    yield from _compare_summaries("time", _describe_time(old.clock), _describe_time(new.clock))

    acting = tuple(dict.fromkeys(party.fight.turn for party in (old, new) if party.fight))
    yield from _compare_summaries("fight", _describe_fight(old), _describe_fight(new), acting)
    if old.fight and new.fight and old.fight.order != new.fight.order:
        names = ", ".join(new.creatures[key].name for key in new.fight.order)
        yield Event("fight", None, f"Order: {names}", about=new.fight.order)

    yield from _compare_tables("rules", "Rules", to_plain_data(old.rules), to_plain_data(new.rules))
    yield from _compare_tables("supply", "Supplies", old.supplies, new.supplies)
    yield from _compare_tables("timer", "Timers", _describe_timers(old), _describe_timers(new))
    yield from _compare_tables("set", "Table", to_plain_data(old.table), to_plain_data(new.table))


def _compare_creatures(old: Party, new: Party) -> Iterator[Event]:
    for key in {**old.creatures, **new.creatures}:
        before = old.creatures.get(key)
        after = new.creatures.get(key)
        if before and after:
            if changes := ", ".join(_describe_changes(old, before, new, after)):
                pools = pool_changes(before, after)
                yield Event("change", key, f"{after.name}: {changes}", pools=pools, about=(key,))
        elif after:
            text = f"{after.name}: new, with {after.hp} of {after.max_hp} HP"
            yield Event("add", key, text, about=(key,))
        elif before:
            yield Event("remove", key, f"{before.name}: removed", about=(key,))


def _compare_summaries(
    kind: EventKind, before: str, after: str, about: tuple[str, ...] = ()
) -> Iterator[Event]:
    if before != after:
        yield Event(kind, None, f"{capital(kind)}: {before} -> {after}", about=about)


def _compare_tables(kind: EventKind, label: str, old: _Table, new: _Table) -> Iterator[Event]:
    for name, before, after in _changed_leaves(old, new):
        yield Event(kind, None, f"{label}: {name} {before} -> {after}")


def _describe_changes(old: Party, before: Creature, new: Party, after: Creature) -> Iterator[str]:
    """Yield a phrase, such as `3 -> 5 HP` or `now Prone`, for each way that a creature differs."""
    yield from _describe_values(_comparable_fields(before), _comparable_fields(after))

    new_state = state(new.rules, after)
    if new_state != state(old.rules, before):
        yield "now Bloodied" if new_state == "bloodied" else f"now {new_state}"

    if old.fight and new.fight:
        old_roll = old.fight.initiative.get(after.key)
        new_roll = new.fight.initiative.get(after.key)
        yield from _describe_values({"initiative": old_roll}, {"initiative": new_roll})

    for condition in after.conditions:
        if condition not in before.conditions:
            yield f"now {describe_condition(new, condition)}"
    for condition in before.conditions:
        if not after.has(condition.name):
            yield f"no longer {capital(condition.name)}"


def _comparable_fields(creature: Creature) -> _Table:
    """Return a creature's fields as plain data, but for those with phrases of their own."""
    counters = {name: f"{one.now}/{one.max}" for name, one in creature.counters.items()}
    replaced = {"conditions": None, "dead": None, "counters": counters}
    return {**to_plain_data(creature), **replaced, **to_plain_data(creature.own)}


def _describe_values(old: _Table, new: _Table) -> Iterator[str]:
    for name, before, after in _changed_leaves(old, new):
        change = f"{before} -> {after}"
        yield f"{change} {_UNITS[name].name}" if name in _UNITS else f"{name} {change}"


def _changed_leaves(old: _Table, new: _Table) -> Iterator[tuple[str, str, str]]:
    """Yield the dotted name, the old text and the new text of each nested value that differs."""
    old_values = flatten(old)
    new_values = flatten(new)
    for path in old_values | new_values:
        yield from changed_values(".".join(path), old_values.get(path), new_values.get(path))


def _describe_time(clock: Clock) -> str:
    return f"day {clock.day}, {duration(clock.minutes)}"


def _describe_timers(party: Party) -> dict[str, str]:
    return {name: f"until {_describe_time(timer.until)}" for name, timer in party.timers.items()}


def _describe_fight(party: Party) -> str:
    if not party.fight:
        return "none"
    return f"round {party.fight.round}, {party.creatures[party.fight.turn].name}'s turn"
