"""Bringing a TOML text to new data, with every other byte left alone.

tomlkit's own editing moves comments from table to table and can change what dotted keys mean.
So statements are placed here, by the outline.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from hpcli.model.kinds import KeyPath
from hpcli.model.words import lookup

from .toml_outline import (
    KEY_PART,
    Address,
    Statement,
    comments,
    join_lines,
    key_path,
    lacks_final_newline,
    line_end,
    outline,
    prefixes,
    split_pair,
    with_final_newline,
)
from .toml_syntax import Data, write_key, write_pair
from .toml_values import Edit, edit_value, find_edits, group_edits, match_items, split_items

_HEADER_DEPTH = 2  # [characters.marcus] gets a header; a table deeper than that is written inline
_TOP_OF_FILE = -1  # in place of the index of the statement that new keys follow
# Comment lines with a blank line below them belong to what stands above them.
_CLOSING_COMMENTS = r"(?:[ \t]*#[^\n]*\n)+(?=[ \t]*\r?\n)"


def patch(
    text: str,
    old: Data,
    new: Data,
    *,
    takes_comments: Callable[[Address], bool] = lambda _: False,
    keep_as_comments: Mapping[Address, Data] | None = None,
) -> str:
    """Return the text, which parses to `old`, changed so that it parses to `new`.

    A deleted key or table leaves its comments behind, unless `takes_comments` is true of its path.
    If `keep_as_comments` has keys under that path, they are left behind too, commented out.
    """
    keep_as_comments = keep_as_comments or {}
    draft = _Draft(text)
    edits_inside, others = group_edits(draft.find_edits(old, new), draft.value_indexes)
    additions: dict[Address, dict[Any, Any]] = defaultdict(dict)
    for path, _, value in others:
        if value is None and takes_comments(path):
            draft.delete_with_comments(path)
        else:
            draft.delete(path, keep_as_comments.get(path, {}))
        if value is not None:
            additions[path[:-1]][path[-1]] = value

    for key, edits in edits_inside.items():
        draft.edit_in_place(key, edits)
    # Deepest first, so that a table's new keys come before a new table that follows it.
    for table in sorted(additions, key=len, reverse=True):
        draft.add(table, additions[table])
    patched = draft.text()
    return patched.removesuffix(draft.newline) if lacks_final_newline(text) else patched


class _Draft:
    """A text as a list of statements, with the changes made so far.

    Indexes never shift: a deleted statement stays in the list as its comments, and new text is
    kept apart, under the index of the statement that it follows.
    """

    def __init__(self, text: str) -> None:
        self.original = outline(with_final_newline(text))
        self.statements = list(self.original)
        self.newline = line_end(text)
        self.new_keys: dict[int, str] = defaultdict(str)
        self.new_tables: dict[int, str] = defaultdict(str)
        # The statement of each `key = value`.
        self.value_indexes = {one.path: i for i, one in enumerate(self.original) if one.value}

    @cached_property
    def indexes_under(self) -> dict[Address, list[int]]:
        """The statements at or inside each path. Changing a value in place does not need them."""
        indexes: dict[Address, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.original[:-1]):
            for prefix in prefixes(statement.path):
                indexes[prefix].append(index)
        return indexes

    def find_edits(self, old: Any, new: Any, path: Address = ()) -> Iterator[Edit]:
        """Yield the edits, with a change to an array of [[tables]] split up by entry."""
        for edit in find_edits(old, new, path):
            if is_list_of_tables(edit.new) and (*edit.path, 0) in self.indexes_under:
                new_entries = _place_entries(edit.old, edit.new)
                yield from self.find_edits(dict(enumerate(edit.old)), new_entries, edit.path)
            else:
                yield edit

    def edit_in_place(self, key: Address, edits: list[Edit]) -> None:
        """Edit the value of a key. A comment that loses its place inside moves above the key."""
        index = self.value_indexes[key]
        statement = self.statements[index]
        value = edit_value(statement.value, edits)
        displaced = Counter(comments(statement.value)) - Counter(comments(value))
        lead = statement.lead + join_lines(displaced.elements(), self.newline, statement.indent)
        self.statements[index] = statement._replace(lead=lead, value=value)

    def delete(self, path: Address, keep_as_comments: Data) -> None:
        """Delete a key or a table. Its comments stay, and after them the given keys as comments."""
        indexes = self.indexes_under[path]
        for index in indexes:
            statement = self.statements[index]
            kept_comments = list(comments(statement.value + statement.tail))
            if index == indexes[-1]:
                for key, value in keep_as_comments.items():
                    kept_comments.append("# " + write_pair((*path, key), value))
            remains = join_lines(kept_comments, self.newline, statement.indent)
            stays = statement.lead if statement.value or kept_comments else _left_above(statement)
            remains = stays + remains
            self.statements[index] = Statement(statement.path, statement.section, lead=remains)

    def delete_with_comments(self, path: Address) -> None:
        """Delete a table and the comments inside it. Those above it, or above a header, stay."""
        indexes = self.indexes_under[path]
        for index in indexes:
            statement = self.statements[index]
            remains = _left_above(statement) if statement.is_header or index == indexes[0] else ""
            self.statements[index] = Statement(statement.path, statement.section, lead=remains)

    def add(self, table: Address, additions: dict[Any, Any]) -> None:
        """Add keys to a table, or entries (whose keys are indexes) to an array of [[tables]]."""
        if all(isinstance(key, int) for key in additions):
            header = f"{self.newline}[[{write_key(table)}]]{self.newline}"
            entries = [header + self._key_lines(entry) for entry in additions.values()]
            self._append_table(table, "".join(entries))
            return
        keys, subtables = _split_off_subtables(additions, self._subtables_get_headers(table))
        self._add_keys(table, keys)
        for name, subtable in subtables.items():
            self._append_table(table, self._table_text((*table, name), subtable))

    def _add_keys(self, table: Address, keys: Data) -> None:
        """Add keys after the table's last key and in its style, or else under a new header."""
        if own_indexes := self._own_indexes(table):
            last_index = own_indexes[-1]
            last = self.original[last_index]
            dotted_prefix = table[len(last.section) :]
            self.new_keys[last_index] += self._key_lines(keys, dotted_prefix, last.indent)
        elif not table:
            self.new_keys[_TOP_OF_FILE] += self._key_lines(keys)
        elif keys:
            self._append_table(table, self._table_text(table, keys))

    def _append_table(self, parent: Address, text: str) -> None:
        """Put a new table's text after all that is inside `parent`, or else at the very end."""
        index = len(self.original) - 1
        if parent and self.indexes_under[parent]:
            index = self.indexes_under[parent][-1]
        self.new_tables[index] += text

    def _own_indexes(self, table: Address) -> list[int]:
        """Return the indexes of a table's header and keys, without those under deeper headers."""
        indexes = self.indexes_under[table]
        return [index for index in indexes if len(self.original[index].section) <= len(table)]

    def _subtables_get_headers(self, table: Address) -> bool:
        if not table:
            return True
        return len(table) < _HEADER_DEPTH and not any(
            _avoids_headers(self.original[index], table) for index in self._own_indexes(table)
        )

    def _key_lines(self, keys: Data, prefix: Address = (), indent: str = "") -> str:
        """Return a line of `prefix.key = value` for each key."""
        pairs = [write_pair((*prefix, key), value) for key, value in keys.items()]
        return join_lines(pairs, self.newline, indent)

    def _table_text(self, path: Address, table: Data) -> str:
        """Return the text of a new table. One that holds only subtables needs no header itself."""
        keys, subtables = _split_off_subtables(table, len(path) < _HEADER_DEPTH)
        header = f"{self.newline}[{write_key(path)}]{self.newline}"
        parts = [header, self._key_lines(keys)] if keys or not subtables else []
        parts += [self._table_text((*path, name), each) for name, each in subtables.items()]
        return "".join(parts)

    def text(self) -> str:
        """Return the whole text, with the new keys and tables in their places."""
        parts = [self.new_keys[_TOP_OF_FILE]]
        pending_tables = ""  # those that follow the previous statement
        for index, statement in enumerate(self.statements):
            parts.append(_with_tables_above(statement, pending_tables))
            parts.append(self.new_keys.get(index, ""))
            pending_tables = self.new_tables.get(index, "")
        parts.append(pending_tables)
        return "".join(parts)


def _left_above(deleted: Statement) -> str:
    """Return any comments above a statement. The blank line that sets it off goes with it."""
    return re.sub(r"(?<=\n)\r?\n\Z", "", deleted.lead) if "#" in deleted.lead else ""


def is_list_of_tables(value: object) -> bool:
    """Return whether a value can be written as [[tables]], which an empty list cannot."""
    return isinstance(value, list) and value != [] and all(isinstance(one, dict) for one in value)


def _place_entries(old: list[Data], new: list[Data]) -> dict[int, Data]:
    """Return the new entries of an array of [[tables]], each under the index that it takes over.

    An entry that stays has its old index, and one that is added has an index past the end.
    """
    old_indexes = match_items(old, new)
    all_named = all(lookup("name", entry) for entry in old)
    placed: dict[int, Data] = {}
    previous_index = -1
    for new_index, entry in enumerate(new):
        if new_index in old_indexes:
            index = old_indexes[new_index]
        elif all_named:
            index = max(previous_index + 1, len(old))
        else:
            index = previous_index + 1  # with no name to go by, it is likely the next one, changed
        if index <= previous_index:
            return dict(enumerate(new))  # an entry can only be added last, so all move up
        placed[index] = entry
        previous_index = index
    return placed


def _split_off_subtables(table: Data, get_headers: bool) -> tuple[Data, Data]:
    """Return a table's plain keys, and apart from them the tables in it if those get headers."""
    subtables = {key: one for key, one in table.items() if get_headers and isinstance(one, dict)}
    return {key: one for key, one in table.items() if key not in subtables}, subtables


def _avoids_headers(statement: Statement, table: Address) -> bool:
    """Return whether a statement of this table has a dotted key or an inline table."""
    is_dotted = statement.section != table or len(statement.path) > len(table) + 1
    return is_dotted or statement.value.startswith("{")


def _with_tables_above(statement: Statement, tables: str) -> str:
    """Return a statement with any new tables above it, but below comments that close a table."""
    text = statement.text
    if not tables or not statement.path:  # the comments at the end of the file have no path
        return text + tables
    closing = re.match(_CLOSING_COMMENTS, text)
    cut = closing.end() if closing else 0
    return text[:cut] + tables + text[cut:]


def rename(text: str, renames: Mapping[KeyPath, str]) -> str:
    """Return the text with keys renamed, in headers, dotted keys and inline tables alike.

    `renames` has the new name for the last key of each path. A path has no indexes, so where it
    leads through a list, it means that key in each item.
    """
    parts = []
    for statement in outline(text):
        table = () if statement.is_header else statement.section  # a header has its whole path
        head = _rename_in_key(statement.head, table, renames)
        value = _rename_in_value(statement.value, statement.path, renames)
        parts += [statement.lead, head, value, statement.tail]
    return "".join(parts)


def _rename_in_key(text: str, table: Address, renames: Mapping[KeyPath, str]) -> str:
    """Rename any parts of a header or a dotted key, whose path starts from `table`."""
    path = [key for key in table if isinstance(key, str)]

    def rename_part(part: re.Match[str]) -> str:
        path.extend(key_path(part[0]))
        new_name = renames.get(tuple(path))
        return part[0] if new_name is None else write_key([new_name])

    return KEY_PART.sub(rename_part, text)


def _rename_in_value(text: str, path: Address, renames: Mapping[KeyPath, str]) -> str:
    """Rename the keys of any inline tables inside the value at `path`."""
    if not text.startswith(("[", "{")):
        return text
    gaps, items = split_items(text)
    parts = [gaps[0]]
    for item, gap in zip(items, gaps[1:], strict=True):
        head, key, value = split_pair(item) if text.startswith("{") else ("", (), item)
        parts.append(_rename_in_key(head, path, renames))
        parts += [_rename_in_value(value, path + key, renames), gap]
    return "".join(parts)
