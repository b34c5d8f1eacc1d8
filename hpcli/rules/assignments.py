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


class Assignment(NamedTuple):
    """One change, such as `counters.rage+=1`."""

    key: str  # the field's name, up to any dot
    inner_keys: KeyPath  # the rest of the name, split at its dots
    sign: str  # "+", "-", or nothing
    value: str  # as it was typed

    @property
    def dotted_path(self) -> str:
        return ".".join((self.key, *self.inner_keys))

    def applied_to(self, number: int, points: int) -> int:
        """Return what a number becomes, if the value comes to so many points."""
        if not self.sign:
            return points
        return number + points if self.sign == "+" else number - points

    def refuse_leading_plus(self) -> None:
        """Raise `Ambiguous` for a change such as `hp=+3`, which may be a typo for `hp+=3`."""
        if not self.sign and re.match(r"\+\s*(?:[0-9(]|d[0-9%])", self.value):
            raise Ambiguous(
                f"'{self.dotted_path}={self.value}' could mean to set the value, or to add to it.",
                f"Write {self.dotted_path}+={self.value[1:]} to add.",
            )


def read_assignment(text: str, example: str = "max_hp=20") -> Assignment:
    """Split typed text into an assignment, or raise `BadInput` with the example in its hint."""
    parts = re.fullmatch(r"([^=]+?)([+-]?)=(.*)", text, re.DOTALL)
    if not parts:
        hint = f"Write FIELD=VALUE, such as {example}, in quotes if it has spaces."
        raise BadInput(f"{text!r} sets nothing.", hint)
    field, sign, value = parts.groups()
    key, *inner_keys = field.strip().split(".")
    return Assignment(key, tuple(inner_keys), sign, value.strip())


def toml_or_text(written: str) -> Any:
    """Return the value that the text spells in TOML, or else the text itself."""
    try:
        # In brackets, a `#` outside quotes is an error, and not a comment that swallows the rest.
        [value] = tomli.loads(f"value = [{written}]")["value"]
    except (ValueError, RecursionError):
        return written
    is_nan = value != value
    return written if is_nan else value  # whoever types "nan" means the word


def find_slot(table: dict[str, Any], key: str, inner_keys: KeyPath) -> tuple[dict[str, Any], str]:
    """Return the table that holds the last key, and its spelling there. Missing tables are made."""
    for inner_key in inner_keys:
        table = table.setdefault(key, {})
        if not isinstance(table, dict):
            cause = f"{key} is a single value, with no fields inside it."
            raise BadInput(cause, f"Write {key}=VALUE.")
        key = spelling_in(table, inner_key)
    return table, key


def apply_assignment(
    scene: Scene, sheet: dict[str, Any], change: Assignment, kind: Kind | None
) -> None:
    """Change the sheet in place. `kind` is the field's, or None for a key of the user's own."""
    if kind is not signed:
        change.refuse_leading_plus()
    if kind is None and re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", change.value):
        correction = Correction(change.value, change.value.replace(",", ""))
        raise Ambiguous(f"{change.value} could be a number or text.", corrections=[correction])

    if kind is FIELDS["counters"]:
        change = _prepare_counter(sheet, change)
    elif kind is FIELDS["remind"] and not change.inner_keys and _is_bare(change.value):
        change = change._replace(inner_keys=("turn",))  # so that the other reminders stay
    table, key = find_slot(sheet, change.key, change.inner_keys)

    if not change.value and not change.sign:
        table.pop(key, None)
    elif isinstance(kind, ListOf) or isinstance(table.get(key), list):
        table[key] = _changed_list(table.get(key, []), change)
    elif change.sign:
        old = table.get(key, 0)
        if type(old) is not int:
            raise BadInput(f"{key} is not a number, so {change.sign}= cannot change it.", "Use =.")
        table[key] = change.applied_to(old, scene.roll_points(change.value))
    elif _is_typed_as_toml(kind, change):
        table[key] = toml_or_text(change.value)
    else:
        table[key] = change.value  # the field's kind reads the text


def _is_bare(value: str) -> bool:
    """Return whether a typed value is there, and is not a table in braces."""
    return value != "" and not value.startswith("{")


def _prepare_counter(sheet: dict[str, Any], change: Assignment) -> Assignment:
    """Return what a change to `counters` means, making the counter if need be.

    `counters.rage=3` sets what the counter stands at, and also the maximum of a new one.
    """
    match change.inner_keys:
        case [name] if _is_bare(change.value):
            counters, key = find_slot(sheet, "counters", change.inner_keys)
            counters.setdefault(key, {"max": change.value})
            return change._replace(inner_keys=(name, "now"))
        case [_, field] if not lookup(field, field_kinds(Counter)):
            raise BadInput(f"A counter has no {field!r}.", suggest(field, field_kinds(Counter)))
    return change


def _is_typed_as_toml(kind: Kind | None, change: Assignment) -> bool:
    """Return whether a value is read as TOML: for an own key, in a map, or as a whole record."""
    if isinstance(kind, Record):
        return not change.inner_keys
    return kind is None or isinstance(kind, MapOf)


def _changed_list(old: list[Any], change: Assignment) -> list[Any]:
    items = _typed_items(change)
    if not change.sign:
        return items
    if change.sign == "+":
        return old + items
    old_names = [_item_name(item) for item in old]
    for item in items:
        if _item_name(item) not in old_names:
            raise BadInput(f"{item!r} is not in that list.", suggest(str(item), old_names))
    removed_names = {_item_name(item) for item in items}
    return [item for item in old if _item_name(item) not in removed_names]


def _typed_items(change: Assignment) -> list[Any]:
    """Return the items of a value that is a TOML list, one table, or words between commas."""
    value = toml_or_text(change.value)
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return [value]
    if change.key == "mutations":
        return [change.value]  # a mutation is a sentence, which may hold commas
    return [word.strip() for word in change.value.split(",")]


def _item_name(item: object) -> str:
    """Return what `-=` knows a list item by: a table's name, or else the item itself."""
    name = item.get("name") if isinstance(item, dict) else item
    return fold(str(name))
