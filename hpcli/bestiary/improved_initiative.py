"""Improved Initiative: its backups and exports, and lists of its stat blocks."""

import re
from collections.abc import Iterator
from typing import Any

from hpcli.model.errors import BadInput

from .fields import Field, Found, Monster, Skipped, as_list, prose, table, unpacked

FORMAT = "Improved Initiative"

# A backup is one table with a key for each thing. Older ones copy the browser's storage, in which
# each key has a prefix, and each value is JSON in a string.
_KEY = re.compile(
    r"(?:ImprovedInitiative\.)?(Creatures|PersistentCharacters|PlayerCharacters)\..+", re.DOTALL
)
_BOOKKEEPING = ("Id", "Version", "Path", "LastUpdateMs", "ImageURL", "Player")


def is_backup(data: object) -> bool:
    return any(_KEY.fullmatch(key) for key in table(data))


def is_stat_block(data: object) -> bool:
    return "Name" in table(data) and "Value" in table(table(data).get("HP"))


def read_backup(backup: dict[str, Any], label: str) -> Iterator[Found]:
    """Yield the monsters and the characters of a backup. Its spells and encounters are left."""
    for key, value in backup.items():
        found = _KEY.fullmatch(key)
        if found is None:
            continue
        item = table(unpacked(value))
        stat_block = table(item.get("StatBlock", item))  # a character has its stat block inside
        if not stat_block:
            yield Skipped(f"{label}, {prose(key)}", "it holds no stat block")
            continue
        name = item.get("Name") or stat_block.get("Name")
        try:
            monster = read_stat_block(stat_block | {"Name": name}, label)
        except BadInput as error:
            yield Skipped(f"{label}, {prose(key)}", str(error))
            continue
        if found[1] != "Creatures":
            fields = [*monster.fields, Field("CurrentHP", item.get("CurrentHP"))]
            monster = monster._replace(fields=fields, is_character=True)
        yield monster


def read_stat_block(stat_block: dict[str, Any], label: str) -> Monster:
    """Return the fields of one stat block."""
    fields = []
    for key, value in stat_block.items():
        if key == "InitiativeModifier":  # the program adds it to the modifier for Dexterity
            fields.append(Field(key, value, "initiative extra"))
        elif key in ("Saves", "Skills"):
            fields.append(Field(key, [_name_and_modifier(item) for item in as_list(value)]))
        elif key not in _BOOKKEEPING and value is not False:
            fields.append(Field(prose(key), value))
    return Monster(f"{label}, {prose(stat_block.get('Name'))}", FORMAT, fields)


def _name_and_modifier(item: object) -> object:
    """Return `Dex 6` for a table with a save's `Name` and `Modifier`."""
    if not isinstance(item, dict):
        return item
    return f"{prose(item.get('Name'))} {prose(item.get('Modifier'))}"
