"""A three-way merge of party files, field by field. Git's merge driver and undo both use it.

This decides what the result says, and `merge_layout.py` how it looks. TOML has no null, so None
stands for a key that a version lacks.
"""

from collections import Counter
from typing import Any

from hpcli.files.toml_syntax import Data, parse, same
from hpcli.model.clock import Clock
from hpcli.model.kinds import KeyPath, ListOf, Location
from hpcli.model.party import Creature
from hpcli.model.records import Merge, Record, field_kinds, fields_marked
from hpcli.model.validation import TopLevel, is_sheet_path
from hpcli.model.words import fold, lookup

from .merge_layout import merged_texts

# A list's items by name and count, since a name may be there twice, as a drink is in `used_today`.
_Items = dict[tuple[str, int], Any]


def merge_strictly(base: str, ours: str, theirs: str) -> tuple[str, list[KeyPath]]:
    """Return the strict merge of two texts that come from `base`, and its conflicts."""
    versions = parse(base, "base"), parse(ours, "ours"), parse(theirs, "theirs")
    results, conflicts = merge_data(*versions, strict=True)
    return merged_texts([base, ours, theirs], results, conflicts)[0], conflicts


def merge_data(
    base: Data, ours: Data, theirs: Data, *, strict: bool = False
) -> tuple[list[Data], list[KeyPath]]:
    """Return the data settled our way and, if there are conflicts, their way; and those conflicts.

    With `strict`, a field that both sides changed is a conflict even where they agree, and no field
    is tied to another. The results share their tables with the versions.
    """
    merger = _Merger(strict)
    results = [merger.merge(base, ours, theirs)]
    if merger.conflicts:
        results.append(_Merger(strict).merge(base, theirs, ours))
    return results, merger.conflicts


class _Merger:
    """One merge of data. Each conflict is listed in `conflicts`, and settled our way."""

    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.conflicts: list[KeyPath] = []

    def merge(self, base: Any, ours: Any, theirs: Any, path: KeyPath = ()) -> Any:
        """Return the merge of three versions of the value at `path`, or None if it is deleted."""
        if same(base, theirs):
            return ours
        if same(base, ours):
            return theirs
        if self._merges_by_key(base, ours, theirs, path):
            table = self._merge_tables(base or {}, ours or {}, theirs or {}, path)
            deleted_by_a_side = ours is None or theirs is None
            return None if deleted_by_a_side and not table else table
        if not self.strict:
            if same(ours, theirs):
                return ours
            if (names := _merge_name_lists(base, ours, theirs, path)) is not None:
                return names
        self.conflicts.append(path)
        return ours

    def _merges_by_key(self, base: Any, ours: Any, theirs: Any, path: KeyPath) -> bool:
        if not all(isinstance(version, dict | None) for version in (base, ours, theirs)):
            return False
        if is_sheet_path(path) or _is_top_table(path, "fight"):
            return ours is not None and theirs is not None  # it cannot be both removed and changed
        is_whole_entry = len(path) > 1 and fold(path[-2]) in _fields_at(path[:-2], Merge.BY_ENTRY)
        return self.strict or not is_whole_entry

    def _merge_tables(self, base: Data, ours: Data, theirs: Data, path: KeyPath) -> Data:
        keys = ours | theirs | base
        tied_fields = () if self.strict else _fields_at(path, Merge.TIED)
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

        def differing(one: Data, other: Data) -> list[str]:
            return [key for key in tied_keys if not same(one.get(key), other.get(key))]

        disputed = differing(ours, theirs)
        if not disputed or not differing(base, theirs):
            return ours
        if not differing(base, ours):
            return theirs
        if _is_top_table(path, "clock"):  # the later time wins, and is no conflict
            read_clock = Record(Clock())
            return max(ours, theirs, key=lambda table: read_clock(table, Location()).total)
        self.conflicts += [(*path, key) for key in disputed]
        return ours


def _is_top_table(path: KeyPath, name: str) -> bool:
    return len(path) == 1 and fold(path[0]) == name


def _fields_at(path: KeyPath, mark: Merge) -> tuple[str, ...]:
    """Return the fields with this mark in the table at `path`. Only a record has any."""
    record_type = _record_type_at(path)
    return fields_marked(record_type, mark) if record_type else ()


def _record_type_at(path: KeyPath) -> type | None:
    if not path:
        return TopLevel
    if is_sheet_path(path):
        return Creature
    parent_type = _record_type_at(path[:-1])
    kind = field_kinds(parent_type).get(fold(path[-1])) if parent_type else None
    return kind.record_type if isinstance(kind, Record) else None


def _merge_name_lists(base: Any, ours: Any, theirs: Any, path: KeyPath) -> list[Any] | None:
    """Return a list of names, or of named tables, with both sides' additions and removals.

    Return None if the versions are no such lists, or if their changes collide.
    """
    kind = field_kinds(Creature).get(fold(path[-1])) if is_sheet_path(path[:-1]) else None
    is_declared = isinstance(kind, ListOf)  # such as a creature's `conditions`
    base, ours, theirs = (_items_by_name(value, is_declared) for value in (base, ours, theirs))
    if None in (base, ours, theirs):
        return None
    if not is_declared and (_is_reordered(base, ours) or _is_reordered(base, theirs)):
        return None  # in any other list, the order may mean something

    merged = []
    for name in ours | theirs:
        base_item, our_item, their_item = base.get(name), ours.get(name), theirs.get(name)
        if same(base_item, our_item):
            merged.append(their_item)
        elif same(base_item, their_item) or same(our_item, their_item):
            merged.append(our_item)
        else:
            return None
    return [item for item in merged if item is not None]


def _items_by_name(value: Any, is_declared: bool) -> _Items | None:
    """Return a list's items, or None if it is no list or an item has no name."""
    if value is None:
        return {}
    if not isinstance(value, list):
        if not is_declared:
            return None
        value = [value]  # a declared list of one item may be written as that item

    seen: Counter[str] = Counter()
    items = {}
    for item in value:
        written = item.get(lookup("name", item)) if isinstance(item, dict) else item
        name = fold(written) if isinstance(written, str) else ""
        if not name:
            return None
        seen[name] += 1
        items[name, seen[name]] = item
    return items


def _is_reordered(base: _Items, side: _Items) -> bool:
    return [name for name in base if name in side] != [name for name in side if name in base]
