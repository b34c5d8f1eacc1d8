"""Bringing a TOML text to new data, with every other byte left alone.

tomlkit's own editing moves comments from table to table and can change what dotted keys mean.
So statements are placed here, by the outline.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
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
    with_final_newline,
)
from .toml_syntax import Data, write_key, write_pair
from .toml_values import (
    Edit,
    containing_key,
    edit_value,
    find_edits,
    join_items,
    match_items,
    split_items,
    split_pair,
)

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
    draft = _Draft(with_final_newline(text), line_end(text))
    edits_inside: dict[Address, list[Edit]] = defaultdict(list)
    additions: dict[Address, dict[Any, Any]] = defaultdict(dict)
    for edit in draft.split_table_arrays(find_edits(old, new)):
        key = containing_key(edit, draft.value_indexes)
        if key:
            edits_inside[key].append(edit.relative_to(key))
        elif edit.new is None and takes_comments(edit.path):
            draft.delete_with_comments(edit.path)
        else:
            draft.delete(edit.path, keep_as_comments.get(edit.path, {}))
            if edit.new is not None:
                table = edit.path[:-1]
                additions[table][edit.path[-1]] = edit.new

    for key, edits in edits_inside.items():
        draft.edit_in_place(key, edits)
    # Deepest first, so that a table's new keys come before a new table that follows it.
    for table in sorted(additions, key=len, reverse=True):
        draft.add(table, additions[table])

    if lacks_final_newline(text):
        return draft.text().removesuffix(draft.newline)
    return draft.text()


class _Draft:
    """A text as a list of statements, with the changes made so far.

    Indexes never shift: a deleted statement stays in the list as its comments, and new text is
    kept apart, under the index of the statement that it follows.
    """

    def __init__(self, text: str, newline: str) -> None:
        self.original = outline(text)
        self.statements = list(self.original)
        self.newline = newline
        self.new_keys: dict[int, str] = defaultdict(str)
        self.new_tables: dict[int, str] = defaultdict(str)
        self.value_indexes: dict[Address, int] = {}  # the statement of each `key = value`
        for index, statement in enumerate(self.original):
            if statement.value:
                self.value_indexes[statement.path] = index

    @cached_property
    def indexes_under(self) -> dict[Address, list[int]]:
        """The statements at or inside each path. Changing a value in place does not need them."""
        indexes: dict[Address, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.original[:-1]):
            for length in range(len(statement.path) + 1):
                indexes[statement.path[:length]].append(index)
        return indexes

    def split_table_arrays(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Yield the edits, with a change to an array of [[tables]] split up by entry."""
        for edit in edits:
            first_entry = (*edit.path, 0)
            if _is_list_of_tables(edit.new) and first_entry in self.indexes_under:
                old_entries = dict(enumerate(edit.old))
                new_entries = _place_entries(edit.old, edit.new)
                yield from self.split_table_arrays(find_edits(old_entries, new_entries, edit.path))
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
            # The blank lines above a header go with it, unless a comment is left there.
            if statement.value or kept_comments or "#" in statement.lead:
                remains = statement.lead + remains
            self._replace_with_comments(index, remains)

    def delete_with_comments(self, path: Address) -> None:
        """Delete a table and the comments inside it. Those above it, or above a header, stay."""
        indexes = self.indexes_under[path]
        for index in indexes:
            statement = self.statements[index]
            remains = ""
            if "#" in statement.lead and (statement.is_header or index == indexes[0]):
                remains = statement.lead
            self._replace_with_comments(index, remains)

    def _replace_with_comments(self, index: int, lines: str) -> None:
        """Leave nothing of a statement but these comment lines and blank lines."""
        old = self.statements[index]
        self.statements[index] = Statement(path=old.path, section=old.section, lead=lines)

    def add(self, table: Address, additions: dict[Any, Any]) -> None:
        """Add keys to a table, or entries (whose keys are indexes) to an array of [[tables]]."""
        if all(isinstance(key, int) for key in additions):
            self._add_entries(table, additions.values())
            return
        keys = additions
        subtables: Data = {}
        if self._subtables_get_headers(table):
            keys, subtables = _split_off_subtables(additions)
        self._add_keys(table, keys)
        for name, subtable in subtables.items():
            self._append_table(table, self._table_text((*table, name), subtable))

    def _add_entries(self, array: Address, entries: Iterable[Data]) -> None:
        """Add entries to the end of an array of [[tables]]."""
        header = f"{self.newline}[[{write_key(array)}]]{self.newline}"
        texts = [header + self._key_lines(entry) for entry in entries]
        self._append_table(array, "".join(texts))

    def _add_keys(self, table: Address, keys: Data) -> None:
        """Add keys after the table's last key and in its style, or else under a new header."""
        own_indexes = self._own_indexes(table)
        if own_indexes:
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
        indexes = []
        for index in self.indexes_under[table]:
            if len(self.original[index].section) <= len(table):
                indexes.append(index)
        return indexes

    def _subtables_get_headers(self, table: Address) -> bool:
        """Return whether a new table inside this one gets a header, or is written inline."""
        if not table:
            return True
        if len(table) >= _HEADER_DEPTH:
            return False
        for index in self._own_indexes(table):
            if _avoids_headers(self.original[index], table):
                return False
        return True

    def _key_lines(self, keys: Data, prefix: Address = (), indent: str = "") -> str:
        """Return a line of `prefix.key = value` for each key."""
        pairs = [write_pair((*prefix, key), value) for key, value in keys.items()]
        return join_lines(pairs, self.newline, indent)

    def _table_text(self, path: Address, table: Data) -> str:
        """Return the text of a new table. One that holds only subtables needs no header itself."""
        keys = table
        subtables: Data = {}
        if len(path) < _HEADER_DEPTH:
            keys, subtables = _split_off_subtables(table)
        parts = []
        if keys or not subtables:
            parts.append(f"{self.newline}[{write_key(path)}]{self.newline}")
        parts.append(self._key_lines(keys))
        for name, subtable in subtables.items():
            parts.append(self._table_text((*path, name), subtable))
        return "".join(parts)

    def text(self) -> str:
        """Return the whole text, with the new keys and tables in their places."""
        parts = [self.new_keys[_TOP_OF_FILE]]
        pending_tables = ""  # those that follow the previous statement
        for index, statement in enumerate(self.statements):
            if pending_tables:
                parts.append(_insert_tables_above(statement, pending_tables))
            else:
                parts.append(statement.text)
            parts.append(self.new_keys.get(index, ""))
            pending_tables = self.new_tables.get(index, "")
        parts.append(pending_tables)
        return "".join(parts)


def _is_list_of_tables(value: object) -> bool:
    """Return whether a value can be written as [[tables]], which an empty list cannot."""
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(entry, dict) for entry in value)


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


def _split_off_subtables(table: Data) -> tuple[Data, Data]:
    """Return a table's plain keys, and apart from them those whose values are tables."""
    keys = {}
    subtables = {}
    for key, value in table.items():
        if isinstance(value, dict):
            subtables[key] = value
        else:
            keys[key] = value
    return keys, subtables


def _avoids_headers(statement: Statement, table: Address) -> bool:
    """Return whether a statement of this table has a dotted key or an inline table."""
    is_dotted = statement.section != table or len(statement.path) > len(table) + 1
    return is_dotted or statement.value.startswith("{")


def _insert_tables_above(statement: Statement, tables: str) -> str:
    """Return a statement with new tables above it, but below comments that close a table."""
    text = statement.text
    if not statement.path:  # the comments at the end of the file
        return text + tables
    closing = re.match(_CLOSING_COMMENTS, text)
    if closing:
        return closing[0] + tables + text[closing.end() :]
    return tables + text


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
