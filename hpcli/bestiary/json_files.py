"""Finding the monsters in a JSON file, and choosing the reader for each by its shape."""

import json
from collections.abc import Iterator
from typing import Any

from hpcli.model.errors import BadInput

from . import foundry, improved_initiative, json_lists
from .fields import Field, Found, Monster, Skipped, prose, table
from .headings import Headings

_MOST_WRAPPERS = 3  # a list may stand inside others, as in `{"data": {"results": [...]}}`


def read(text: str, label: str, headings: Headings) -> list[Found]:
    """Return the monsters of a JSON text. Raise `BadInput` if it is no JSON, or holds none."""
    try:
        data = json.loads(text)
    except RecursionError:
        raise BadInput(f"{label} is not JSON that can be read: it is nested too deep.") from None
    except ValueError as error:
        raise BadInput(f"{label} is not JSON: {error}.") from None
    if improved_initiative.is_backup(data):
        return list(improved_initiative.read_backup(data, label))
    found = _Finder(label, headings).find([data], _MOST_WRAPPERS + 1)
    if not found:
        hint = "If its HP have another name, give that with --map hp=KEY."
        raise BadInput(f"{label} holds nothing that has a name and HP.", hint)
    return found


class _Finder:
    """Looks through the JSON of one file."""

    def __init__(self, label: str, headings: Headings) -> None:
        self._label = label
        self._headings = headings

    def find(self, container: object, levels: int) -> list[Found]:
        """Return the monsters that are the items of a list or a table, or else those inside them.

        Where some items are monsters, each other item of a list is reported as skipped.
        """
        if levels == 0:
            return []
        items = list(_items(container))
        results = [self._read(key, item) for key, item in items]
        found: list[Found] = []
        if not any(results):
            for _, item in items:
                found.extend(self.find(item, levels - 1))
            return found
        for (key, item), result in zip(items, results, strict=True):
            if result is not None:
                found.append(result)
            elif isinstance(container, list):
                found.append(Skipped(self._place(key, item), "it has no name, or no HP"))
        return found

    def _read(self, key: str | int, item: Any) -> Found | None:
        """Return the monster in an item, or None if it is none. A key of a table may name it."""
        if not isinstance(item, dict):
            return None
        try:
            if foundry.is_actor(item):
                return foundry.read_actor(item, self._label)
            if improved_initiative.is_stat_block(item):
                return improved_initiative.read_stat_block(item, self._label)
            return self._read_record(key, item)
        except BadInput as error:
            return Skipped(self._place(key, item), str(error))

    def _read_record(self, key: str | int, record: dict[str, Any]) -> Monster | None:
        monster = json_lists.read_record(record, self._place(key, record))
        if monster.is_part:
            return monster
        meanings = {field.meaning for field in self._headings.label(monster.fields)}
        if not meanings & {"hp", "dice"}:
            return None
        if "name" in meanings:
            return monster
        if isinstance(key, str) and "armor" in meanings:
            return monster._replace(fields=[Field("key", key, "name"), *monster.fields])
        return None

    def _place(self, key: str | int, item: object) -> str:
        fields = table(table(item).get("fields", item))
        name = fields.get("name") or fields.get("Name")
        if isinstance(name, str):
            return f"{self._label}, {prose(name)}"
        return f"{self._label}, item {prose(key)}"


def _items(container: object) -> Iterator[tuple[str | int, Any]]:
    """Yield the items of a table with their keys, or those of a list with their numbers."""
    if isinstance(container, list):
        yield from enumerate(container, start=1)
    else:
        yield from table(container).items()
