"""Bringing a TOML text to new data, with every other byte left alone.

tomlkit's own editing moves comments from table to table and can change what dotted keys mean.
So statements are placed here, by the outline.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from .inline import Edit, aligned, edit_value, edits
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
    for edit in draft.by_entry(edits(old, new)):
        if not draft.edit_in_place(edit):
            draft.delete(edit)
            if edit.new is not None:
                additions[edit.path[:-1]][edit.path[-1]] = edit.new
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
    for _, start, end, new_start, new_end in aligned(old, new):
        if new_end - new_start > end - start and end < len(old):
            return dict(enumerate(new))  # an entry can only be added last, so all move up
        entries.update(enumerate(new[new_start:new_end], start))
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

    def edit_in_place(self, edit: Edit) -> bool:
        for length in range(1, len(edit.path) + (edit.new is not None)):
            if (index := self.values.get(edit.path[:length])) is not None:
                statement = self.statements[index]
                value = edit_value(statement.value, edit._replace(path=edit.path[length:]))
                self.statements[index] = statement._replace(value=value)
                return True
        return False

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
        members = self.under[table]
        if all(isinstance(key, int) for key in added):
            header = f"{self.newline}[[{write_key(table)}]]{self.newline}"
            self.new_tables[members[-1]] += "".join(header + self._lines(entry) for entry in added.values())
            return
        own = [index for index in members if len(self.original[index].section) <= len(table)]
        last = self.original[own[-1]] if own else None
        if len(table) >= _HEADER_DEPTH or (table and any(self._is_inline(index, table) for index in own)):
            tables = {}
        else:
            tables = {key: value for key, value in added.items() if isinstance(value, dict)}
        keys = {key: value for key, value in added.items() if key not in tables}
        end = members[-1] if members and table else len(self.original) - 1
        if last or not table:
            prefix, indent = (table[len(last.section) :], last.indent) if last else ((), "")
            self.new_keys[own[-1] if own else -1] += self._lines(keys, prefix, indent)
        elif keys:
            self.new_tables[end] += self._table(table, keys)
        for key, value in tables.items():
            self.new_tables[end] += self._table((*table, key), value)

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
