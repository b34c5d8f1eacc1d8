"""The difference between two parties, in the game's words."""

from collections.abc import Iterator, Mapping

from hpcli.rules.model.clock import Clock
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import state
from hpcli.rules.play.events import Event, EventKind, pool_changes
from hpcli.rules.play.harm.descriptions import describe_condition
from hpcli.rules.schema.marks import Unit, marks_by_field
from hpcli.rules.schema.records import flatten, to_plain_data
from hpcli.rules.sheets.query import changed_values
from hpcli.rules.words import capital, duration

_UNITS = marks_by_field(Creature, Unit)


def compare(old: Party, new: Party) -> Iterator[Event]:
    """Yield an event for each difference between two parties, starting with their creatures."""
    yield from _compare_creatures(old, new)
    yield from _compare_summaries("name", old.name or "none", new.name or "none")
    yield from _compare_summaries("time", _describe_time(old.clock), _describe_time(new.clock))
    yield from _compare_fights(old, new)
    yield from _compare_tables("rules", "Rules", to_plain_data(old.rules), to_plain_data(new.rules))
    yield from _compare_tables("supply", "Supplies", old.supplies, new.supplies)
    yield from _compare_tables("timer", "Timers", _describe_timers(old), _describe_timers(new))
    yield from _compare_tables("set", "Table", to_plain_data(old.table), to_plain_data(new.table))


def _compare_creatures(old: Party, new: Party) -> Iterator[Event]:
    """Yield one event for each creature that was changed, added or removed."""
    for key in {**old.creatures, **new.creatures}:
        before = old.creatures.get(key)
        after = new.creatures.get(key)
        if before and after:
            changes = ", ".join(_describe_changes(old, before, new, after))
            if changes:
                text = f"{after.name}: {changes}"
                pools = pool_changes(before, after)
                yield Event(kind="change", who=key, text=text, pools=pools, about=(key,))
        elif after:
            text = f"{after.name}: new, with {after.hp} of {after.max_hp} HP"
            yield Event(kind="add", who=key, text=text, about=(key,))
        elif before:
            yield Event(kind="remove", who=key, text=f"{before.name}: removed", about=(key,))


def _compare_fights(old: Party, new: Party) -> Iterator[Event]:
    """Yield an event if the round or the turn differs, and another if the order of turns does."""
    acting = [party.fight.turn for party in (old, new) if party.fight]
    about = tuple(dict.fromkeys(acting))
    yield from _compare_summaries("fight", _describe_fight(old), _describe_fight(new), about)
    if old.fight and new.fight and old.fight.order != new.fight.order:
        order = new.fight.order
        names = ", ".join(new.creatures[key].name for key in order)
        yield Event(kind="fight", who=None, text=f"Order: {names}", about=order)


def _compare_summaries(
    kind: EventKind, before: str, after: str, about: tuple[str, ...] = ()
) -> Iterator[Event]:
    """Yield an event such as `Name: none -> The Lantern Company`, if the two texts differ."""
    if before != after:
        text = f"{capital(kind)}: {before} -> {after}"
        yield Event(kind=kind, who=None, text=text, about=about)


def _compare_tables(
    kind: EventKind, label: str, old: Mapping[str, object], new: Mapping[str, object]
) -> Iterator[Event]:
    """Yield an event such as `Supplies: rations 10 -> 9` for each value that differs."""
    for name, before, after in _changed_leaves(old, new):
        yield Event(kind=kind, who=None, text=f"{label}: {name} {before} -> {after}")


def _describe_changes(old: Party, before: Creature, new: Party, after: Creature) -> Iterator[str]:
    """Yield a phrase for each way that a creature differs between the old party and the new."""
    yield from _describe_values(_comparable_fields(before), _comparable_fields(after))

    new_state = state(new.rules, after)
    if new_state != state(old.rules, before):
        word = "Bloodied" if new_state == "bloodied" else new_state
        yield f"now {word}"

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


def _comparable_fields(creature: Creature) -> dict[str, object]:
    """Return a creature's fields as plain data, but for those with phrases of their own."""
    counters = {}
    for name, counter in creature.counters.items():
        counters[name] = f"{counter.now}/{counter.max}"
    fields: dict[str, object] = dict(to_plain_data(creature))
    fields.update(conditions=None, dead=None, counters=counters)
    fields.update(to_plain_data(creature.own))
    return fields


def _describe_values(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[str]:
    """Yield a phrase such as `3 -> 5 HP` or `level 2 -> 3` for each value that differs."""
    for name, before, after in _changed_leaves(old, new):
        if name in _UNITS:
            yield f"{before} -> {after} {_UNITS[name].name}"
        else:
            yield f"{name} {before} -> {after}"


def _changed_leaves(
    old: Mapping[str, object], new: Mapping[str, object]
) -> Iterator[tuple[str, str, str]]:
    """Yield the dotted name, the old text and the new text of each nested value that differs."""
    old_values = flatten(old)
    new_values = flatten(new)
    for path in old_values | new_values:
        yield from changed_values(".".join(path), old_values.get(path), new_values.get(path))


def _describe_time(clock: Clock) -> str:
    return f"day {clock.day}, {duration(clock.minutes)}"


def _describe_timers(party: Party) -> dict[str, str]:
    """Return a phrase for each timer that says when it runs out."""
    return {name: f"until {_describe_time(timer.until)}" for name, timer in party.timers.items()}


def _describe_fight(party: Party) -> str:
    """Return the round and whose turn it is, or `none` outside a fight."""
    if not party.fight:
        return "none"
    acting = party.creatures[party.fight.turn]
    return f"round {party.fight.round}, {acting.name}'s turn"
