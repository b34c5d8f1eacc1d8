"""Changes as they are typed, such as `hp=5` and `xp+=200`, and applying one to a sheet's data."""

import re
from typing import Any, NamedTuple

import tomli

from hpcli.model.errors import Ambiguous, BadInput, Correction
from hpcli.model.kinds import KeyPath, Kind, ListOf, MapOf, signed
from hpcli.model.party import Counter
from hpcli.model.records import Record, field_kinds, spelling_in
from hpcli.model.words import fold, lookup, suggest

from .queries import FIELDS
from .scene import Scene

_ASSIGNMENT = re.compile(r"(?P<field>[^=]+?)(?P<sign>[+-]?)=(?P<value>.*)", re.DOTALL)


class Assignment(NamedTuple):
    """One change, such as `counters.rage+=1`."""

    path: KeyPath  # the field's name, split at its dots
    sign: str  # "+", "-", or nothing
    value: str  # as it was typed

    @property
    def dotted_path(self) -> str:
        return ".".join(self.path)

    def refuse_leading_plus(self) -> None:
        """Raise `Ambiguous` for a change such as `hp=+3`, which may be a typo for `hp+=3`."""
        if not self.sign and re.match(r"\+\s*(?:[0-9(]|d[0-9%])", self.value):
            raise Ambiguous(
                f"'{self.dotted_path}={self.value}' could mean to set the value, or to add to it.",
                f"Write {self.dotted_path}+={self.value[1:]} to add.",
            )


def read_assignment(text: str, example: str = "max_hp=20") -> Assignment:
    """Split typed text into an assignment, or raise `BadInput` with the example in its hint."""
    parts = _ASSIGNMENT.fullmatch(text)
    if not parts:
        hint = f"Write FIELD=VALUE with no spaces, such as {example}."
        raise BadInput(f"{text!r} sets nothing.", hint)
    path = tuple(parts["field"].strip().split("."))
    return Assignment(path=path, sign=parts["sign"], value=parts["value"].strip())


def toml_or_text(written: str) -> Any:
    """Return the value that the text spells in TOML, or else the text itself."""
    try:
        # In brackets, a `#` outside quotes is an error, and not a comment that swallows the rest.
        [value] = tomli.loads(f"value = [{written}]")["value"]
    except (ValueError, RecursionError):
        return written
    is_nan = value != value
    if is_nan:
        return written  # whoever types "nan" means the word
    return value


def inner_table(table: dict[str, Any], key: str) -> dict[str, Any]:
    """Return the table under a key, making it if there is none."""
    inner = table.setdefault(key, {})
    if not isinstance(inner, dict):
        raise BadInput(f"{key} is a single value, with no fields inside it.", f"Write {key}=VALUE.")
    return inner


def apply_assignment(
    scene: Scene, sheet: dict[str, Any], change: Assignment, kind: Kind | None
) -> None:
    """Change the sheet in place. `kind` is the field's, or None for a key of the user's own."""
    _refuse_ambiguous_value(change, kind)
    if kind is FIELDS["counters"]:
        path = _prepare_counter(sheet, change)
    elif kind is FIELDS["remind"] and len(change.path) == 1 and _is_bare(change.value):
        path = (*change.path, "turn")  # so that the reminders for other moments stay
    else:
        path = change.path
    table, key = _find_slot(sheet, path)

    if not change.value and not change.sign:
        table.pop(key, None)
    elif isinstance(kind, ListOf) or isinstance(table.get(key), list):
        table[key] = _changed_list(table.get(key, []), change)
    elif change.sign:
        table[key] = _changed_number(scene, key, table.get(key, 0), change)
    elif _is_typed_as_toml(kind, path):
        table[key] = toml_or_text(change.value)
    else:
        table[key] = change.value  # the field's kind reads the text


def _refuse_ambiguous_value(change: Assignment, kind: Kind | None) -> None:
    """Raise `BadInput` for a value that can be read in two ways, such as `+3` or `1,000`."""
    if kind is not signed:
        change.refuse_leading_plus()
    if kind is None and re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", change.value):
        correction = Correction(change.value, change.value.replace(",", ""))
        raise Ambiguous(f"{change.value} could be a number or text.", corrections=[correction])


def _is_bare(value: str) -> bool:
    """Return whether a typed value is there, and is not a table in braces."""
    return value != "" and not value.startswith("{")


def _prepare_counter(sheet: dict[str, Any], change: Assignment) -> KeyPath:
    """Return the path that a change to `counters` means, making the counter if need be.

    `counters.rage=3` sets what the counter stands at, and also the maximum of a new one.
    """
    if len(change.path) == 2 and _is_bare(change.value):
        counters = inner_table(sheet, "counters")
        name = spelling_in(counters, change.path[1])
        counters.setdefault(name, {"max": change.value})
        return (*change.path, "now")
    if len(change.path) == 3:
        field = change.path[2]
        if not lookup(field, field_kinds(Counter)):
            raise BadInput(f"A counter has no {field!r}.", suggest(field, field_kinds(Counter)))
    return change.path


def _find_slot(sheet: dict[str, Any], path: KeyPath) -> tuple[dict[str, Any], str]:
    """Return the table that a path ends in, and the last key. Missing tables are made."""
    table = sheet
    key = path[0]
    for part in path[1:]:
        table = inner_table(table, key)
        key = spelling_in(table, part)
    return table, key


def _is_typed_as_toml(kind: Kind | None, path: KeyPath) -> bool:
    """Return whether a value is read as TOML: for an own key, in a map, or as a whole record."""
    if isinstance(kind, Record):
        return len(path) == 1
    return kind is None or isinstance(kind, MapOf)


def _changed_number(scene: Scene, key: str, old: object, change: Assignment) -> int:
    """Return a number after `+=` or `-=`, rolling any dice in the change."""
    if type(old) is not int:
        raise BadInput(f"{key} is not a number, so {change.sign}= cannot change it.", "Use =.")
    points = scene.roll_points(change.value)
    if change.sign == "+":
        return old + points
    return old - points


def _changed_list(old: list[Any], change: Assignment) -> list[Any]:
    """Return a list after `=`, `+=` or `-=`."""
    items = _typed_items(change)
    if not change.sign:
        return items
    if change.sign == "+":
        return old + items
    for item in items:
        if _item_name(item) not in map(_item_name, old):
            hint = suggest(str(item), map(_item_name, old))
            raise BadInput(f"{item!r} is not in that list.", hint)
    removed_names = {_item_name(item) for item in items}
    return [item for item in old if _item_name(item) not in removed_names]


def _typed_items(change: Assignment) -> list[Any]:
    """Return the items of a value that is a TOML list, one table, or words between commas."""
    value = toml_or_text(change.value)
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return [value]
    if change.path[0] == "mutations":
        return [change.value]  # a mutation is a sentence, which may hold commas
    return [word.strip() for word in change.value.split(",")]


def _item_name(item: object) -> str:
    """Return what `-=` knows a list item by: a table's name, or else the item itself."""
    if isinstance(item, dict):
        return fold(str(item.get("name")))
    return fold(str(item))
