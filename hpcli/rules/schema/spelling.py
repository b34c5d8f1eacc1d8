"""Finding a key in a table, however the user has spelled it: `Max-HP` or `max_hp`."""

from collections.abc import Iterable, Mapping
from typing import Any

from hpcli.rules.words import lookup


def spelling_in(table: Iterable[str], key: str) -> str:
    """Return the key as the table spells it, or unchanged if the table does not have it."""
    return lookup(key, table) or key


def value_in(table: Mapping[str, Any], key: str, default: object = None) -> Any:
    """Return the value under the key, however the table spells it, or else the default."""
    spelled = lookup(key, table)
    if spelled is None:
        return default
    return table[spelled]


def value_at(table: Mapping[str, Any], path: Iterable[str]) -> Any:
    """Return the value at a path through nested tables, however they spell it, or else None."""
    value: Any = table
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value_in(value, key)
    return value
