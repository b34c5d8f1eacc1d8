"""Records whose fields are declared with kinds and marks: from plain data, and back.

The marks follow the field's kind, as in `Annotated[int, natural, Merge.ALONE, Show.AS_ROW]`.
"""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import cache, partial
from typing import Any, ForwardRef, Generic, TypeVar, get_type_hints

from .containers import FrozenMap, Struct
from .dice import Amount
from .kinds import (
    FORMAT,
    Clash,
    KeyPath,
    Kind,
    Location,
    Since,
    SinceFor,
    UpToMaximum,
    accepts,
    read_table,
)
from .words import closest, fold, lookup, suggest

T = TypeVar("T")

# What other games call our fields. Taken for the user's own keys, they would silently do nothing.
_NAMES_IN_OTHER_GAMES = {
    "current_hp": "hp",
    "temp_hp": "shield",
    "immunities": "immune",
    "resistance": "resist",
    "resistances": "resist",
    "vulnerabilities": "vulnerable",
}


class Merge(Enum):
    """How a field is merged when two versions of a file have changed. Each field needs one."""

    ALONE = auto()  # it may come from either side, whatever the other fields do
    TIED = auto()  # it comes from the same side as all the other tied fields of its record
    BY_ENTRY = auto()  # it is a table of records, each of which comes whole from one side


class Write(Enum):
    """When a field stands in the file. Unmarked, a new record has it unless it is the default."""

    ALWAYS = auto()
    UNLESS_MARKER = auto()  # always, for any creature but a marker
    FOR_CHARACTERS = auto()  # always, for a creature that has recoveries
    FOR_CASTERS = auto()  # always, for a creature that has Spell Points
    ONLY_IF_TRUE = auto()  # it leaves the file when it becomes false


class Show(Enum):
    """How a creature's sheet shows a field. Unmarked, it needs code of its own in the display."""

    AS_ROW = auto()  # in a row under its own name, unless it is empty or 0
    NEVER = auto()


class Unit(Struct):
    """Marks a creature's number whose difference reads as `3 -> 5 HP`, and not as `hp 3 -> 5`."""

    name: str


class CreatureKeys(Struct):
    """Marks a fight's list of keys, which must follow when a creature leaves or is respelled."""

    keep_empty: bool = False  # an empty list means something other than no list
    of_the_absent: bool = False  # it lists those who have left the fight, so they stay in it


class Record(Generic[T]):
    """The kind of a table whose keys are the declared fields of a named tuple."""

    def __init__(
        self, defaults: T, *, required: str = "", shorthand: str = "", strict: bool = False
    ) -> None:
        """`required` names a field that must be given, and `shorthand` the one a bare value means.

        With `strict`, a key that is no field is a problem. Otherwise it is the user's own.
        """
        self.defaults = defaults
        self.required = required
        self.shorthand = shorthand
        self.strict = strict
        self.record_type: type = type(defaults)

    def __call__(self, value: object, at: Location, defaults: T | None = None) -> T:
        """Return the record that a table describes. `defaults` stand in for the usual ones."""
        base: Any = defaults or self.defaults
        fields = field_kinds(self.record_type, at.format)
        if self.shorthand and not isinstance(value, dict):
            value = {self.shorthand: value}
        table = read_table(value, at, fields)

        given = {}
        own = {}
        for key, written in table.items():
            name = fold(key)
            key_at = at / key
            if name not in fields:
                own[key] = written
                self._note_unknown_key(key, table, key_at)
                continue
            kind = fields[name]
            if isinstance(kind, Record):
                # A nested record takes its defaults from the record around it.
                kind = partial(kind, defaults=getattr(base, name))
            item = key_at.read(kind, written)
            if item is not None:
                given[name] = item
                _note_later_values(self.record_type, name, item, key_at)

        if self.required and not lookup(self.required, table):
            at.problem(f"{self.required} is missing. Add a line `{self.required} = ...`.")
        if own and "own" in base._fields:
            given["own"] = FrozenMap(to_plain_data(own))  # a copy, which the caller cannot change
        record: T = _with_pools_filled(base._replace(**given), given, at)
        return record

    def _note_unknown_key(self, key: str, table: dict[str, Any], at: Location) -> None:
        """Note a key that is a later format's field, is not allowed, or looks like a typo."""
        name = fold(key)
        all_fields = field_kinds(self.record_type)
        if name in all_fields:
            format = first_format(self.record_type, name)
            clash = at.clashes.setdefault(at.path, Clash(format, neighbours=set()))
            clash.neighbours.update(table)
            if accepts(all_fields[name], table[key], format):
                at.inactive[at.path] = format
        elif self.strict:
            at.problem(f"there is no such setting. {suggest(key, all_fields)}")
        elif likely := intended_field(key, self.record_type, at.format):
            at.warn(f"this key is not one that hp reads. Did you mean {likely}?")


def _with_pools_filled(record: Any, given: Mapping[str, Any], at: Location) -> Any:
    """Return the record with each pool full if it was left out, and else within its maximum."""
    levels = {}
    for name, pool in pools(record.__class__).items():
        maximum = getattr(record, pool.in_force)
        if name not in given:
            levels[name] = maximum
        elif maximum is None:
            (at / name).warn(f"this is unused without {pool.maximum}. Add {pool.maximum}.")
        elif given[name] > maximum:
            levels[name] = maximum
            if not at.problems:
                (at / name).warn(f"{given[name]} is above {pool.maximum}, and counts as {maximum}.")
    return record._replace(**levels) if levels else record


def _note_later_values(record_type: type, name: str, value: object, at: Location) -> None:
    """Note a field's value if it has a meaning only in a later format than the one being read."""
    for mark in later_values(record_type, name):
        if at.format >= mark.format or not mark.found_in(value):
            continue
        if mark.tolerated_earlier:
            at.inactive[(*at.path[:-1], f"the exceptions in {name}")] = mark.format
        else:
            hint = f"Put `format = {mark.format}` at the top of the file."
            at.problem(f"{value!r} needs format {mark.format}.", hint)


@cache
def intended_field(key: str, record_type: type, format: int = FORMAT) -> str | None:
    """Return the field that a key is probably a typo for. Keys as short as `xp` never are."""
    name = fold(key)
    if name == "notes" or name.startswith("my_") or len(key) <= 2:
        return None
    our_name = _NAMES_IN_OTHER_GAMES.get(name, key)
    return closest(our_name, field_kinds(record_type, format), cutoff=0.8)


@cache
def declarations(record_type: type) -> dict[str, tuple[Any, ...]]:
    """Return the fields that stand in the party file, each with its kind and then its marks."""
    hints = record_type.__annotations__
    if any(isinstance(hint, str | ForwardRef) for hint in hints.values()):  # they are postponed
        hints = get_type_hints(record_type, include_extras=True)
    return {
        name: hint.__metadata__ for name, hint in hints.items() if hasattr(hint, "__metadata__")
    }


@cache
def field_kinds(record_type: type, format: int = FORMAT) -> dict[str, Kind]:
    """Return the kind of each field that the record has in this format."""
    declared = declarations(record_type)
    names = (name for name in declared if first_format(record_type, name) <= format)
    return {name: declared[name][0] for name in names}


@cache
def pools(record_type: type) -> dict[str, UpToMaximum]:
    """Return the fields that have a maximum, such as `hp`, with their kinds."""
    fields = field_kinds(record_type)
    return {name: kind for name, kind in fields.items() if isinstance(kind, UpToMaximum)}


@cache
def first_format(record_type: type, name: str) -> int:
    """Return the number of the first format that has this field."""
    marks = declarations(record_type)[name]
    return next((mark.format for mark in marks if isinstance(mark, Since)), 1)


@cache
def later_values(record_type: type, name: str) -> list[SinceFor]:
    """Return the marks for those values of a field that came later than the field itself."""
    marks = declarations(record_type)[name]
    return [mark for mark in marks if isinstance(mark, SinceFor)]


@cache
def fields_marked(record_type: type, mark: Enum) -> tuple[str, ...]:
    """Return the names of the fields that have this mark, such as `Merge.TIED`."""
    return tuple(name for name, marks in declarations(record_type).items() if mark in marks)


def marks_by_field(record_type: type, mark_type: type[T]) -> dict[str, T]:
    """Return the mark of each field that has one of this type, such as `Unit`."""
    declared = declarations(record_type).items()
    return {name: mark for name, marks in declared for mark in marks if isinstance(mark, mark_type)}


def is_record(value: object) -> bool:
    """Return whether a value is a named tuple that is written as a table."""
    return hasattr(value, "_fields") and not isinstance(value, Amount)


def field_values(record: Any) -> dict[str, Any]:
    """Return the value of each declared field of a record."""
    return {name: getattr(record, name) for name in field_kinds(record.__class__)}


def to_plain_data(value: Any, *, defaults: bool = True) -> Any:
    """Return a value as the dicts, lists, strings and numbers that its kind would read back.

    Fields that are None are left out. With `defaults=False`, so are those at their default.
    """
    if isinstance(value, int | str):
        return value
    if isinstance(value, Amount):
        return str(value) if value.has_dice else value.bonus
    if is_record(value):
        omitted = {} if defaults else field_values(type(value)())
        fields = field_values(value).items()
        value = {name: item for name, item in fields if item not in (None, omitted.get(name))}
    if isinstance(value, Mapping):
        return {key: to_plain_data(item, defaults=defaults) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain_data(item, defaults=defaults) for item in value]
    return value


def flatten(data: Mapping[str, Any], path: KeyPath = ()) -> dict[KeyPath, Any]:
    """Return nested tables as one flat table, with each value under its whole path."""
    flat = {}
    for key, value in data.items():
        if isinstance(value, dict):
            flat.update(flatten(value, (*path, key)))
        else:
            flat[(*path, key)] = value
    return flat


def spelling_in(table: Iterable[str], key: str) -> str:
    """Return the key as the table spells it, or unchanged if the table does not have it."""
    return lookup(key, table) or key


def value_in(table: Mapping[str, Any], key: str, default: object = None) -> Any:
    """Return the value under the key, however the table spells it, or else the default."""
    spelled = lookup(key, table)
    return default if spelled is None else table[spelled]


def value_at(table: Mapping[str, Any], path: Iterable[str]) -> Any:
    """Return the value at a path through nested tables, however they spell it, or else None."""
    value: Any = table
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value_in(value, key)
    return value


def as_text(value: object) -> str:
    """Return plain data as one line for people to read."""
    if isinstance(value, dict):
        return _table_as_text(value)
    if isinstance(value, list):
        return ", ".join(map(as_text, value)) or "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def _table_as_text(table: dict[str, Any]) -> str:
    """Return a table as `burning (damage 1d6, turns 2)`, or without a name as `now 1, max 3`."""
    name = ""
    parts = []
    for key, item in table.items():
        if key == "name":
            name = as_text(item)
        elif isinstance(item, dict):
            parts.append(f"{key} ({as_text(item)})")
        else:
            parts.append(f"{key} {as_text(item)}")
    details = ", ".join(parts)
    if name and details:
        return f"{name} ({details})"
    return name or details or "none"


def changed_values(name: str, old: object, new: object) -> Iterator[tuple[str, str, str]]:
    """Yield the dotted name, old text and new text of each difference, key by key in tables."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from changed_values(f"{name}.{key}", old.get(key), new.get(key))
    elif as_text(old) != as_text(new):
        yield name, as_text(old), as_text(new)
