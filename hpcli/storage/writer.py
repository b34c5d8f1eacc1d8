"""What a change to the party means for the file's data, in the user's own spelling."""

from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Any

from hpcli.rules.model.clock import Clock, Timer
from hpcli.rules.model.party import Condition, Counter, Creature, Fight, Party, Reminders
from hpcli.rules.schema.records import is_record, plain, pools, values
from hpcli.rules.words import fold, lookup
from hpcli.storage.toml.syntax import Data

# What a new record spells out even at its default, because it changes often.
_OFTEN: dict[type, set[str]] = {
    Creature: {"hp", "max_hp"},
    Fight: {"round"},
    Clock: {"day", "minutes"},
    Timer: {"until"},
    Counter: {"now", "max", "refill"},
}
_OFTEN_FOR_CHARACTERS = {"level", "hit_die", "cha", "death_points", "conditions", "used_today"}


def updated(data: Data, old: Party, new: Party) -> Data:
    """`data`, which reads as `old`, changed as little as will make it read as `new`."""

    def tables(party: Party) -> Data:
        return {
            "rules": party.overrides,
            "clock": party.clock,
            "characters": party.characters,
            "foes": party.foes,
            "fight": party.fight,
            "table": party.table,
            "supplies": party.supplies,
            "timers": party.timers,
        }

    return _table(data, tables(old), tables(new))


def _changed(written: Any, old: Any, new: Any) -> Any:
    if old is None or (
        isinstance(new, Condition | Counter | Reminders) and not isinstance(written, dict)
    ):
        return _fresh(new)
    if is_record(new):
        return _record(written or {}, old, new)
    if isinstance(new, Mapping) and isinstance(old, Mapping):
        return _table(written or {}, old, new)
    if type(new) is tuple:
        return _list(written if isinstance(written, list) else [written] if old else [], old, new)
    return _fresh(new)


def _table(written: Data, old: Mapping[str, Any], new: Mapping[str, Any]) -> Data:
    table, spelled = dict(written), {fold(key): key for key in reversed(written)}
    for name in {**old, **new}:
        before, after = old.get(name), new.get(name)
        if before is not after and (
            before != after or isinstance(before, bool) != isinstance(after, bool)
        ):
            key = name if name in written else spelled.get(fold(name), name)
            if after is None:
                table.pop(key, None)
            else:
                table[key] = _changed(written.get(key), before, after)
    return table


def _record(written: Data, old: Any, new: Any) -> Data:
    before, after = _fields(old), _fields(new)
    for pool, kind in pools(new.__class__).items():
        # A pool that is left out, or too high, would follow its maximum.
        held = written.get(lookup(pool, written) or pool)
        if (
            getattr(old, kind.in_force) != getattr(new, kind.in_force)
            and after[pool] is not None
            and str(held) != str(after[pool])
        ):
            before[pool] = None
    return _table(written, before, after)


def _fields(record: Any) -> Data:
    fields = values(record)
    return (
        fields | {"dead": record.dead or None, "away": record.away or None, **record.own}
        if isinstance(record, Creature)
        else fields
    )


def _list(written: list[Any], old: tuple[Any, ...], new: tuple[Any, ...]) -> list[Any]:
    unused: dict[str, deque[tuple[Any, Any]]] = defaultdict(deque)
    for item, spelled in zip(old, written, strict=True):
        unused[_identity(item)].append((item, spelled))
    items = []
    for item in new:
        if matches := unused[_identity(item)]:
            was, spelled = matches.popleft()
            items.append(spelled if was == item else _changed(spelled, was, item))
        else:
            items.append(_fresh(item))
    if written and all(isinstance(item, dict) for item in written):
        # They may be written as [[tables]], among which a bare name cannot stand.
        return [item if isinstance(item, dict) else {"name": item} for item in items]
    return items


def _identity(item: Any) -> str:
    return item.name if isinstance(item, Condition) else str(item)


def _fresh(value: Any) -> Any:
    """A value that the file has never held, without the defaults that nobody needs to see."""
    if isinstance(value, Mapping):
        return {key: _fresh(item) for key, item in value.items()}
    if type(value) is tuple:
        return list(map(_fresh, value))
    if not is_record(value):
        return plain(value)
    blank, often = _fields(type(value)()), set(_OFTEN.get(type(value), ()))
    if isinstance(value, Creature):
        blank["name"] = value.key
        often -= {"hp", "max_hp"} if value.nature.is_marker else set()
        often |= (_OFTEN_FOR_CHARACTERS if value.nature.recovers else set()) | (
            {"sp"} if value.max_sp else set()
        )
    kept = {
        name: _fresh(item)
        for name, item in _fields(value).items()
        if name in often or item != blank.get(name)
    }
    return kept["name"] if isinstance(value, Condition) and len(kept) == 1 else kept
