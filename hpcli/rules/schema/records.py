"""Records whose fields are declared with their kinds: read from plain data, and turned back into it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ForwardRef, Generic, TypeVar, get_type_hints

from hpcli.rules.dice.amounts import Amount
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.words import closest, fold, lookup, suggest

from .kinds import FORMAT, KeyPath, Kind, Location, Since, SinceFor, UpToMaximum, accepts, entries

T = TypeVar("T")

# What other games call our fields. Taken for the user's own keys, they would silently do nothing.
_OTHER_GAMES = {
    "current_hp": "hp",
    "temp_hp": "shield",
    "immunities": "immune",
    "resistance": "resist",
    "resistances": "resist",
    "vulnerabilities": "vulnerable",
}


class Record(Generic[T]):
    """A table whose keys are the declared fields of a record."""

    def __init__(
        self, blank: T, *, required: str = "", shorthand: str = "", strict: bool = False
    ) -> None:
        """A bare value means the field `shorthand`. With `strict`, no other key is allowed."""
        self.blank, self.required, self.shorthand, self.strict = blank, required, shorthand, strict
        self.record: type = type(blank)

    def __call__(self, value: object, at: Location, base: T | None = None) -> T:
        blank: Any = base or self.blank
        declared = kinds(self.record, at.format)
        if self.shorthand and not isinstance(value, dict):
            value = {self.shorthand: value}
        table = entries(value, at, declared)
        given, own = {}, {}
        for key, item in table.items():
            name = fold(key)
            if name not in declared:
                own[key] = item
                self._unknown(key, table, at / key)
            elif (
                read := (at / key).read(_with_defaults(declared[name], getattr(blank, name)), item)
            ) is not None:
                given[name] = read
                _check_format(self.record, name, read, at / key)
        if self.required and not lookup(self.required, table):
            at.problem(f"{self.required} is missing. Add a line `{self.required} = ...`.")
        if own and "own" in blank._fields:
            given["own"] = FrozenMap(plain(own))  # a copy, which the caller's data cannot change
        filled = blank._replace(**given)
        levels = {
            name: _fill(given.get(name), getattr(filled, pool.in_force), pool.maximum, at / name)
            for name, pool in pools(self.record).items()
        }
        record: T = filled._replace(**levels) if levels else filled
        return record

    def _unknown(self, key: str, table: dict[str, Any], at: Location) -> None:
        record = self.record
        if later := kinds(record).get(fold(key)):
            at.clashes.setdefault(at.path, set()).update(table)
            if accepts(later, table[key]):
                at.inactive.append(at.path)
        elif self.strict:
            at.problem(f"there is no such setting. {suggest(key, kinds(record))}")
        elif likely := misspelt(key, record, at.format):
            at.warn(f"this key is not one that hp reads. Did you mean {likely}?")


def _with_defaults(kind: Kind, base: object) -> Kind:
    """A nested record takes its defaults from the record around it."""
    return (lambda value, at: kind(value, at, base)) if isinstance(kind, Record) else kind


def _fill(now: int | None, most: int | None, maximum: str, at: Location) -> int | None:
    if now is None:
        return most
    if most is None:
        at.warn(f"this is unused without {maximum}. Add {maximum}.")
        return now
    if now > most and not at.problems:
        at.warn(f"{now} is above {maximum}, and counts as {most}.")
    return min(now, most)


@cache
def misspelt(key: str, record: type, format: int = FORMAT) -> str | None:
    """The field that a key is most likely a slip for. Keys as short as `ar` and `xp` never are."""
    meant = _OTHER_GAMES.get(fold(key), key)
    return (
        None
        if fold(key) == "notes" or fold(key).startswith("my_") or len(key) <= 2
        else closest(meant, kinds(record, format), cutoff=0.8)
    )


@cache
def kinds(record: type, format: int = FORMAT) -> dict[str, Kind]:
    """The kind of each field that a format has."""
    return {
        name: kind
        for name, (kind, *marks) in declarations(record).items()
        if not any(isinstance(mark, Since) and mark.format > format for mark in marks)
    }


@cache
def pools(record: type) -> dict[str, UpToMaximum]:
    return {name: kind for name, kind in kinds(record).items() if isinstance(kind, UpToMaximum)}


@cache
def later_values(record: type) -> dict[str, SinceFor]:
    return {
        name: mark
        for name, marks in declarations(record).items()
        for mark in marks
        if isinstance(mark, SinceFor)
    }


def _check_format(record: type, name: str, value: object, at: Location) -> None:
    later = later_values(record).get(name)
    if later and at.format < later.format and later.found_in(value):
        if later.inert:
            at.inactive.append((*at.path[:-1], f"the exceptions in {name}"))
        else:
            at.problem(
                f"{value!r} needs format {later.format}.",
                f"Put `format = {later.format}` at the top.",
            )


def is_record(value: object) -> bool:
    return hasattr(value, "_fields") and not isinstance(value, Amount)


def values(record: object) -> dict[str, Any]:
    declaring: type = type(record)
    return {name: getattr(record, name) for name in kinds(declaring)}


def plain(value: Any, *, defaults: bool = True) -> Any:
    """A value as the dicts, lists, strings and numbers that its kind would read back."""
    if isinstance(value, int | str):
        return value
    if isinstance(value, Amount):
        return str(value) if value.has_dice else value.bonus
    if is_record(value):
        left_out = {} if defaults else values(type(value)())
        value = {
            name: item
            for name, item in values(value).items()
            if item not in (None, left_out.get(name))
        }
    if isinstance(value, Mapping):
        return {key: plain(item, defaults=defaults) for key, item in value.items()}
    return (
        [plain(item, defaults=defaults) for item in value]
        if isinstance(value, tuple | list)
        else value
    )


def leaves(data: Mapping[str, Any], path: KeyPath = ()) -> dict[KeyPath, Any]:
    """Nested tables as one flat table."""
    flat = {}
    for key, value in data.items():
        flat.update(
            leaves(value, (*path, key)) if isinstance(value, dict) else {(*path, key): value}
        )
    return flat


@cache
def declarations(record: type) -> dict[str, tuple[Any, ...]]:
    """The fields of a record that stand in the party file, each with what its annotation declares."""
    hints = record.__annotations__
    if any(isinstance(hint, str | ForwardRef) for hint in hints.values()):  # they are postponed
        hints = get_type_hints(record, include_extras=True)
    return {
        name: hint.__metadata__ for name, hint in hints.items() if hasattr(hint, "__metadata__")
    }
