"""What a three-way merge says: the data of three versions, merged field by field."""

from collections import Counter
from collections.abc import Container, Mapping
from typing import Any

from hpcli.rules.model.clock import Clock
from hpcli.rules.model.party import Creature
from hpcli.rules.schema.kinds import KeyPath, ListOf, Location
from hpcli.rules.schema.records import Record, kinds
from hpcli.rules.sheets.read import is_creature
from hpcli.rules.words import fold, lookup
from hpcli.storage.toml.syntax import Data, same

# Keys of one table that only make sense together. A side's hit is in all of them, or in none.
_STANDING = ("hp", "lp", "shield", "death_points", "dead", "slap_pending", "slap_by")
_PLACE_IN_ORDER = (
    "round",
    "turn",
    "order",
    "waiting",
    "joined",
    "surprised",
    "delayed",
    "sides",
    "reroll",
)
_TIME = ("day", "minutes")


class DataMerge:
    """Each conflict is noted, and settled our way."""

    def __init__(self, *, strict: bool = False, whole: Container[KeyPath] = ()) -> None:
        """With `strict`, a field that both sides changed is a conflict even where they agree, and no field
        is tied to another. The tables in `whole` are not merged inside.
        """
        self.strict, self.whole = strict, whole
        self.conflicts: list[KeyPath] = []

    def merge(self, base: Any, ours: Any, theirs: Any, path: KeyPath = ()) -> Any:
        if same(base, theirs):
            return ours
        if same(base, ours):
            return theirs
        if self._opens(path, base, ours, theirs):
            merged = self._table(base or {}, ours or {}, theirs or {}, path)
            return merged if merged or (ours is not None and theirs is not None) else None
        if not self.strict:
            if same(ours, theirs):
                return ours
            if (names := _merge_names(path, base, ours, theirs)) is not None:
                return names
        self.conflicts.append(path)
        return ours

    def _opens(self, path: KeyPath, *versions: Any) -> bool:
        """Whether the versions are tables to merge key by key."""
        if path in self.whole or not all(
            table is None or isinstance(table, dict) for table in versions
        ):
            return False
        if is_creature(path) or _is(path, "fight"):
            return None not in versions[1:]  # it cannot be both removed and changed
        counter = len(path) == 4 and is_creature(path[:2]) and fold(path[2]) == "counters"
        timer = len(path) == 2 and fold(path[0]) == "timers"
        return self.strict or not (counter or timer)

    def _table(self, base: Data, ours: Data, theirs: Data, path: KeyPath) -> Data:
        keys = list(ours | theirs | base)
        tied = [] if self.strict else [key for key in keys if fold(key) in _tied(path)]
        old, mine, other = ({key: table.get(key) for key in tied} for table in (base, ours, theirs))
        if same(old, other) or same(mine, other):
            settled = mine
        elif same(old, mine) or (_is(path, "clock") and _time(theirs) > _time(ours)):
            settled = other
        else:
            settled = mine
            if not _is(path, "clock"):
                self.conflicts += ((*path, key) for key in tied if not same(mine[key], other[key]))
        merged = {
            key: settled[key]
            if key in settled
            else self.merge(base.get(key), ours.get(key), theirs.get(key), (*path, key))
            for key in keys
        }
        return {key: value for key, value in merged.items() if value is not None}


def _is(path: KeyPath, table: str) -> bool:
    return len(path) == 1 and fold(path[0]) == table


def _tied(path: KeyPath) -> tuple[str, ...]:
    if is_creature(path):
        return _STANDING
    return _PLACE_IN_ORDER if _is(path, "fight") else _TIME if _is(path, "clock") else ()


def _time(table: Data) -> int:
    return Record(Clock())(table, Location()).total


def _merge_names(path: KeyPath, *versions: Any) -> list[Any] | None:
    """A list with both sides' additions and removals. None if it is no list of names, or they collide."""
    declared = is_creature(path[:-1]) and isinstance(kinds(Creature).get(fold(path[-1])), ListOf)
    lists = [
        [] if value is None else [value] if declared and not isinstance(value, list) else value
        for value in versions
    ]
    if not all(isinstance(items, list) and all(map(_name, items)) for items in lists):
        return None
    base, ours, theirs = map(_by_name, lists)
    if not declared and any(_reordered(base, side) for side in (ours, theirs)):
        return None  # the order of a list of the user's own may be what it says
    merged = []
    for name in ours | theirs:
        old, mine, other = base.get(name), ours.get(name), theirs.get(name)
        if not (same(old, other) or same(mine, other) or same(old, mine)):
            return None
        merged.append(other if same(old, mine) else mine)
    return [item for item in merged if item is not None]


def _name(item: object) -> str:
    name = item.get(lookup("name", item)) if isinstance(item, dict) else item
    return fold(name) if isinstance(name, str) else ""


def _by_name(items: list[Any]) -> dict[tuple[str, int], Any]:
    """A name may come twice, as a drink does in `used_today`."""
    seen: Counter[str] = Counter()
    named = {}
    for item in items:
        seen[_name(item)] += 1
        named[_name(item), seen[_name(item)]] = item
    return named


def _reordered(base: Mapping[Any, Any], side: Mapping[Any, Any]) -> bool:
    return [name for name in base if name in side] != [name for name in side if name in base]
