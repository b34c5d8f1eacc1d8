"""Bringing a TOML text to new data, with every other byte left alone.

tomlkit's own editing moves comments from table to table and can change what dotted keys mean.
So statements are placed here, by the outline.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from hpcli.rules.words import lookup

from .inline import Edit, aligned, edit_value, edits, holder
from .outline import Address, Statement, comments, line_end, outline
from .syntax import Data, write_key, write_value

_HEADER_DEPTH = 2  # [characters.marcus] gets a header; a table deeper than that is written inline
_CLOSING_COMMENTS = re.compile(r"(?:[ \t]*#[^\n]*\n)+(?=[ \t]*\r?\n)|")


def patch(text: str, old: Data, new: Data) -> str:
    """`old` is what the text parses to."""
    newline = line_end(text)
    open_ended = bool(text) and not text.endswith("\n")
    draft = _Draft(text + newline if open_ended else text, newline)
    additions: dict[Address, dict[Any, Any]] = defaultdict(dict)
    inside: dict[Address, list[Edit]] = defaultdict(list)
    for edit in draft.by_entry(edits(old, new)):
        if key := holder(edit, draft.values):
            inside[key].append(edit._replace(path=edit.path[len(key) :]))
        else:
            draft.delete(edit)
            if edit.new is not None:
                additions[edit.path[:-1]][edit.path[-1]] = edit.new
    for key, changes in inside.items():
        draft.edit_in_place(key, changes)
    # Deepest first, so that a table's new keys come before a new table that follows it.
    for table in sorted(additions, key=len, reverse=True):
        draft.add(table, additions[table])
    patched = draft.text()
    return patched.removesuffix(newline) if open_ended else patched


def _entries(old: list[Any], new: object) -> dict[int, Data] | None:
    """The new entries by the index of the old one that each continues, unless they can be no [[tables]]."""
    if not isinstance(new, list) or not all(isinstance(entry, dict) for entry in new):
        return None
    entries: dict[int, Data] = {}
    continued, index = aligned(old, new), -1
    named = all(lookup("name", entry) for entry in old)
    for position, entry in enumerate(new):
        # A new entry goes last. One without a name is more likely the next old one, changed.
        fresh = max(index + 1, len(old)) if named else index + 1
        if (index := continued.get(position, fresh)) in entries or index < next(reversed(entries), -1):
            return dict(enumerate(new))  # an entry can only be added last, so all move up
        entries[index] = entry
    return entries


class _Draft:
    def __init__(self, text: str, newline: str) -> None:
        self.original = outline(text)
        self.statements = list(self.original)
        self.newline = newline
        self.new_keys: dict[int, str] = defaultdict(str)  # by the statement that they follow
        self.new_tables: dict[int, str] = defaultdict(str)
        self.values: dict[Address, int] = {}
        self.under: dict[Address, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.original[:-1]):
            if statement.value:
                self.values[statement.path] = index
            for length in range(len(statement.path) + 1):
                self.under[statement.path[:length]].append(index)

    def by_entry(self, changes: Iterable[Edit]) -> Iterator[Edit]:
        """The edits, with a change to an array of [[tables]] split into changes to its entries."""
        for edit in changes:
            entries = _entries(edit.old, edit.new) if (*edit.path, 0) in self.under else None
            yield from (
                self.by_entry(edits(dict(enumerate(edit.old)), entries, edit.path)) if entries else [edit]
            )

    def edit_in_place(self, key: Address, changes: list[Edit]) -> None:
        statement = self.statements[self.values[key]]
        self.statements[self.values[key]] = statement._replace(value=edit_value(statement.value, changes))

    def delete(self, edit: Edit) -> None:
        """A table takes the comments inside it along. Those above it stay, as do a single key's."""
        whole_table = isinstance(edit.old, dict) and edit.new is None
        for position, index in enumerate(self.under[edit.path]):
            gone = self.statements[index]
            above = gone.lead if "#" in gone.lead or (gone.value and not whole_table) else ""
            if not whole_table:
                above += "".join(
                    gone.indent + said + self.newline for said in comments(gone.value + gone.tail)
                )
            elif position and not gone.is_header:
                above = ""
            self.statements[index] = Statement(gone.path, gone.section, above)

    def add(self, table: Address, added: dict[Any, Any]) -> None:
        if all(isinstance(key, int) for key in added):
            self._add_entries(table, added.values())
            return
        headed = self._gives_headers(table)
        tables = {key: value for key, value in added.items() if headed and isinstance(value, dict)}
        self._add_keys(table, {key: value for key, value in added.items() if key not in tables})
        self.new_tables[self._end(table)] += "".join(
            self._table((*table, key), tables[key]) for key in tables
        )

    def _add_entries(self, array: Address, entries: Iterable[Data]) -> None:
        header = f"{self.newline}[[{write_key(array)}]]{self.newline}"
        self.new_tables[self._end(array)] += "".join(header + self._lines(entry) for entry in entries)

    def _add_keys(self, table: Address, keys: Data) -> None:
        """After the table's last key and in its manner, or else under a new header."""
        if own := self._own_statements(table):
            last = self.original[own[-1]]
            self.new_keys[own[-1]] += self._lines(keys, table[len(last.section) :], last.indent)
        elif not table:
            self.new_keys[-1] += self._lines(keys)
        elif keys:
            self.new_tables[self._end(table)] += self._table(table, keys)

    def _own_statements(self, table: Address) -> list[int]:
        """The table's header and keys, without those under the header of a table inside it."""
        return [index for index in self.under[table] if len(self.original[index].section) <= len(table)]

    def _end(self, table: Address) -> int:
        """The statement that a new table inside this one follows."""
        return self.under[table][-1] if table and self.under[table] else len(self.original) - 1

    def _gives_headers(self, table: Address) -> bool:
        """Whether a new table inside this one gets a header."""
        inline = table and any(self._is_inline(index, table) for index in self._own_statements(table))
        return len(table) < _HEADER_DEPTH and not inline

    def _is_inline(self, index: int, table: Address) -> bool:
        """Whether a statement shows that tables in this one are written without headers."""
        statement = self.original[index]
        return (
            statement.section != table or len(statement.path) > len(table) + 1 or statement.value[:1] == "{"
        )

    def _lines(self, keys: Data, prefix: Address = (), indent: str = "") -> str:
        pairs = (f"{indent}{write_key((*prefix, key))} = {write_value(value)}" for key, value in keys.items())
        return "".join(pair + self.newline for pair in pairs)

    def _table(self, path: Address, table: Data) -> str:
        inner = {
            key: item for key, item in table.items() if isinstance(item, dict) and len(path) < _HEADER_DEPTH
        }
        keys = {key: item for key, item in table.items() if key not in inner}
        header = f"{self.newline}[{write_key(path)}]{self.newline}" if keys or not inner else ""
        return header + self._lines(keys) + "".join(self._table((*path, key), inner[key]) for key in inner)

    def text(self) -> str:
        parts, tables = [self.new_keys[-1]], ""
        for index, statement in enumerate(self.statements):
            text = statement.text
            if tables:
                # Comments that close the table above stay with it.
                closing = _CLOSING_COMMENTS.match(text) if statement.path else None
                split = closing.end() if closing else len(text)
                text = text[:split] + tables + text[split:]
            parts.append(text + self.new_keys.get(index, ""))
            tables = self.new_tables.get(index, "")
        return "".join(parts) + tables
