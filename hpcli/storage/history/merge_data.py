"""What a three-way merge says: the data of three versions, merged field by field.

TOML has no null, so None stands for a key that a version lacks.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hpcli.rules.model.clock import Clock
from hpcli.rules.model.party import Creature
from hpcli.rules.schema.kinds import KeyPath, ListOf, Location
from hpcli.rules.schema.marks import Merge, fields_marked
from hpcli.rules.schema.records import Record, field_kinds
from hpcli.rules.sheets.read import TopLevel, is_sheet_path
from hpcli.rules.words import fold, lookup
from hpcli.storage.toml.syntax import Data, same


class DataMerge:
    """One merge of data. Each conflict is listed in `conflicts`, and settled our way.

    With `strict`, a field that both sides changed is a conflict even where they agree, and no field
    is tied to another.
    """

    def __init__(self, *, strict: bool = False) -> None:
        self.strict = strict
        self.conflicts: list[KeyPath] = []

    def merge(self, base: Any, ours: Any, theirs: Any, path: KeyPath = ()) -> Any:
        """Return the merge of three versions of the value at `path`, or None if it is deleted."""
        if same(base, theirs):
            return ours
        if same(base, ours):
            return theirs
        if self._merges_by_key(path, base, ours, theirs):
            table = self._merge_tables(base or {}, ours or {}, theirs or {}, path)
            deleted_by_a_side = ours is None or theirs is None
            if deleted_by_a_side and not table:
                return None
            return table
        if not self.strict:
            if same(ours, theirs):
                return ours
            names = _merge_name_lists(path, base, ours, theirs)
            if names is not None:
                return names
        self.conflicts.append(path)
        return ours

    def _merges_by_key(self, path: KeyPath, base: Any, ours: Any, theirs: Any) -> bool:
        """Return whether the versions are tables that are merged key by key."""
        for version in (base, ours, theirs):
            if version is not None and not isinstance(version, dict):
                return False
        if is_sheet_path(path) or _is_top_table(path, "fight"):
            return ours is not None and theirs is not None  # it cannot be both removed and changed
        if _is_whole_entry(path):
            return self.strict
        return True

    def _merge_tables(self, base: Data, ours: Data, theirs: Data, path: KeyPath) -> Data:
        """Return the merge of three versions of a table."""
        keys = list(ours | theirs | base)
        tied_keys = []
        if not self.strict:
            tied_fields = _fields_at(path, Merge.TIED)
            tied_keys = [key for key in keys if fold(key) in tied_fields]
        tied_side = self._choose_side(tied_keys, base, ours, theirs, path)

        merged = {}
        for key in keys:
            if key in tied_keys:
                value = tied_side.get(key)
            else:
                value = self.merge(base.get(key), ours.get(key), theirs.get(key), (*path, key))
            if value is not None:
                merged[key] = value
        return merged

    def _choose_side(
        self, tied_keys: list[str], base: Data, ours: Data, theirs: Data, path: KeyPath
    ) -> Data:
        """Return the side that a table's tied keys come from, and list any conflicts in them."""
        changed_by_them = _differing_keys(tied_keys, base, theirs)
        disputed = _differing_keys(tied_keys, ours, theirs)
        if not changed_by_them or not disputed:
            return ours
        changed_by_us = _differing_keys(tied_keys, base, ours)
        if not changed_by_us:
            return theirs
        if _is_top_table(path, "clock"):  # the later time wins, and is no conflict
            if _total_time(theirs) > _total_time(ours):
                return theirs
            return ours
        for key in disputed:
            self.conflicts.append((*path, key))
        return ours


def _differing_keys(keys: list[str], one: Data, other: Data) -> list[str]:
    """Return those of the keys whose values differ between two tables."""
    return [key for key in keys if not same(one.get(key), other.get(key))]


def _is_top_table(path: KeyPath, name: str) -> bool:
    return len(path) == 1 and fold(path[0]) == name


def _is_whole_entry(path: KeyPath) -> bool:
    """Return whether a path leads into a `Merge.BY_ENTRY` table, as `timers.torch` does."""
    if len(path) < 2:
        return False
    table_name = fold(path[-2])
    return table_name in _fields_at(path[:-2], Merge.BY_ENTRY)


def _fields_at(path: KeyPath, mark: Merge) -> tuple[str, ...]:
    """Return the fields with this mark in the table at `path`. Only a record has any."""
    record_type = _record_type_at(path)
    if record_type is None:
        return ()
    return fields_marked(record_type, mark)


def _record_type_at(path: KeyPath) -> type | None:
    """Return the type of the record that the table at `path` is read as, if there is one."""
    if not path:
        return TopLevel
    if is_sheet_path(path):
        return Creature
    parent_type = _record_type_at(path[:-1])
    if parent_type is None:
        return None
    kind = field_kinds(parent_type).get(fold(path[-1]))
    if isinstance(kind, Record):
        return kind.record_type
    return None


def _total_time(table: Data) -> int:
    """Return the day and the minutes of a [clock] table as one number."""
    read_clock = Record(Clock())
    return read_clock(table, Location()).total


def _merge_name_lists(path: KeyPath, base: Any, ours: Any, theirs: Any) -> list[Any] | None:
    """Return a list of names, or of named tables, with both sides' additions and removals.

    Return None if the versions are no such lists, or if their changes collide.
    """
    is_list_field = _is_list_field(path)
    base_items = _items_by_name(base, is_list_field)
    our_items = _items_by_name(ours, is_list_field)
    their_items = _items_by_name(theirs, is_list_field)
    if base_items is None or our_items is None or their_items is None:
        return None
    reordered = _is_reordered(base_items, our_items) or _is_reordered(base_items, their_items)
    if reordered and not is_list_field:
        return None  # in any other list, the order may mean something

    merged = []
    for name in our_items | their_items:
        base_item = base_items.get(name)
        our_item = our_items.get(name)
        their_item = their_items.get(name)
        if same(base_item, our_item):
            item = their_item
        elif same(base_item, their_item) or same(our_item, their_item):
            item = our_item
        else:
            return None
        if item is not None:
            merged.append(item)
    return merged


def _is_list_field(path: KeyPath) -> bool:
    """Return whether a path leads to one of a creature's declared lists, such as `conditions`."""
    if not is_sheet_path(path[:-1]):
        return False
    kind = field_kinds(Creature).get(fold(path[-1]))
    return isinstance(kind, ListOf)


def _items_by_name(value: Any, is_list_field: bool) -> dict[tuple[str, int], Any] | None:
    """Return a list's items by name, or None if it is no list or an item has no name.

    Each name comes with a count, because it may be there twice, as a drink is in `used_today`.
    """
    if value is None:
        return {}
    if not isinstance(value, list):
        if not is_list_field:
            return None
        value = [value]  # a declared list of one item may be written as that item

    seen: Counter[str] = Counter()
    items = {}
    for item in value:
        name = _name_of(item)
        if not name:
            return None
        seen[name] += 1
        items[name, seen[name]] = item
    return items


def _name_of(item: object) -> str:
    """Return a string, or a table's `name`, in the form used to compare names. Else return ""."""
    name = item
    if isinstance(item, dict):
        name = item.get(lookup("name", item))
    if isinstance(name, str):
        return fold(name)
    return ""


def _is_reordered(base: Mapping[Any, Any], side: Mapping[Any, Any]) -> bool:
    """Return whether the keys that both versions have stand in different orders."""
    base_order = [name for name in base if name in side]
    side_order = [name for name in side if name in base]
    return base_order != side_order
