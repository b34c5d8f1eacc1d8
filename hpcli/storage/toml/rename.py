"""Renaming keys where they stand, so that their values, places and comments stay."""

import re
from collections.abc import Mapping

from hpcli.rules.schema.kinds import KeyPath

from .gaps import join_items, split_items, split_pair
from .outline import KEY_PART, Address, key_path, outline
from .syntax import write_key

# The new name for the last key of each path. A path has no indexes, so where it leads through a
# list, it means that key in each item.
Renames = Mapping[KeyPath, str]


def rename(text: str, renames: Renames) -> str:
    """Return the text with keys renamed, in headers, dotted keys and inline tables alike."""
    parts = []
    for statement in outline(text):
        table: KeyPath = ()  # a header spells out its whole path
        if not statement.is_header:
            table = _without_indexes(statement.section)
        head = _rename_in_key(statement.head, table, renames)
        value = _rename_in_value(statement.value, _without_indexes(statement.path), renames)
        renamed = statement._replace(head=head, value=value)
        parts.append(renamed.text)
    return "".join(parts)


def _without_indexes(address: Address) -> KeyPath:
    return tuple(key for key in address if isinstance(key, str))


def _rename_in_key(text: str, table: KeyPath, renames: Renames) -> str:
    """Rename any parts of a header or a dotted key, whose path starts from `table`."""
    path = list(table)

    def rename_part(part: re.Match[str]) -> str:
        path.extend(key_path(part[0]))
        new_name = renames.get(tuple(path))
        if new_name is None:
            return part[0]
        return write_key([new_name])

    return KEY_PART.sub(rename_part, text)


def _rename_in_value(text: str, path: KeyPath, renames: Renames) -> str:
    """Rename the keys of any inline tables inside the value at `path`."""
    if not text.startswith(("[", "{")):
        return text
    gaps, items = split_items(text)
    renamed = []
    for item in items:
        if text.startswith("["):
            renamed.append(_rename_in_value(item, path, renames))
        else:
            pair = split_pair(item)
            head = _rename_in_key(pair.head, path, renames)
            value = _rename_in_value(pair.value, path + pair.key, renames)
            renamed.append(head + value)
    return join_items(gaps, renamed)
