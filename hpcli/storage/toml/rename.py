"""Renaming keys where they stand, so that their values, places and comments stay."""

import re
from collections.abc import Mapping

from hpcli.rules.schema.kinds import KeyPath

from .inline import joined, split_items, split_pair
from .outline import KEY_PART, Address, key_path, outline
from .syntax import write_key

Renames = Mapping[
    KeyPath, str
]  # a path has no indexes, so it means that key in each item of a list


def rename(text: str, renames: Renames) -> str:
    parts = []
    for statement in outline(text):
        section = () if statement.is_header else _keys(statement.section)
        head = _key(statement.head, section, renames)
        value = _value(statement.value, _keys(statement.path), renames)
        parts.append(statement._replace(head=head, value=value).text)
    return "".join(parts)


def _keys(address: Address) -> KeyPath:
    return tuple(key for key in address if isinstance(key, str))


def _key(written: str, table: KeyPath, renames: Renames) -> str:
    """A header or a dotted key, any part of which may be renamed."""
    path = list(table)

    def part(found: re.Match[str]) -> str:
        path.extend(key_path(found[0]))
        name = renames.get(tuple(path))
        return found[0] if name is None else write_key([name])

    return KEY_PART.sub(part, written)


def _value(written: str, path: KeyPath, renames: Renames) -> str:
    if not written.startswith(("[", "{")):
        return written
    gaps, items = split_items(written)
    for index, item in enumerate(items):
        if written[0] == "[":
            items[index] = _value(item, path, renames)
        else:
            head, key, value = split_pair(item)
            items[index] = _key(head, path, renames) + _value(value, (*path, *key), renames)
    return joined(gaps, items)
