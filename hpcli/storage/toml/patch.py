"""Bringing a TOML text to new data, with every other byte left alone.

tomlkit's own editing moves comments from table to table and can change what dotted keys mean.
So statements are placed here, by the outline.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from hpcli.rules.words import lookup

from .inline import Edit, aligned, edit_value, edits, holder
from .outline import Address, Statement, closed, comment_lines, comments, line_end, outline
from .syntax import Data, write_key, write_value

_HEADER_DEPTH = 2  # [characters.marcus] gets a header; a table deeper than that is written inline
_CLOSING_COMMENTS = re.compile(r"(?:[ \t]*#[^\n]*\n)+(?=[ \t]*\r?\n)|")


def patch(
    text: str,
    old: Data,
    new: Data,
    *,
    takes_comments: Callable[[Address], bool] = lambda _: False,
    keep_as_comments: Mapping[Address, Data] | None = None,
) -> str:
    """`old` is what the text parses to.

    What is deleted leaves its comments behind, unless `takes_comments` says that they go with it. It also
    leaves, as comments, the keys that `keep_as_comments` has for it.
    """
    draft = _Draft(closed(text), line_end(text))
    additions: dict[Address, dict[Any, Any]] = defaultdict(dict)
    inside: dict[Address, list[Edit]] = defaultdict(list)
    for edit in draft.by_entry(edits(old, new)):
        if key := holder(edit, draft.values):
            inside[key].append(edit._replace(path=edit.path[len(key) :]))
        elif edit.new is None and takes_comments(edit.path):
            draft.erase(edit.path)
        else:
            draft.delete(edit.path, (keep_as_comments or {}).get(edit.path, {}))
            if edit.new is not None:
                additions[edit.path[:-1]][edit.path[-1]] = edit.new
    for key, changes in inside.items():
        draft.edit_in_place(key, changes)
    # Deepest first, so that a table's new keys come before a new table that follows it.
    for table in sorted(additions, key=len, reverse=True):
        draft.add(table, additions[table])
    return draft.text() if closed(text) == text else draft.text().removesuffix(draft.newline)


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
        if (index := continued.get(position, fresh)) in entries or index < next(
            reversed(entries), -1
        ):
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
                self.by_entry(edits(dict(enumerate(edit.old)), entries, edit.path))
                if entries
                else [edit]
            )

    def edit_in_place(self, key: Address, changes: list[Edit]) -> None:
        statement = self.statements[self.values[key]]
        value = edit_value(statement.value, changes)
        orphans = Counter(comments(statement.value)) - Counter(comments(value))
        lead = statement.lead + comment_lines(orphans.elements(), self.newline, statement.indent)
        self.statements[self.values[key]] = statement._replace(lead=lead, value=value)

    def delete(self, path: Address, kept: Data) -> None:
        """Leave only the comments, and what is `kept` as further ones."""
        members = self.under[path]
        for index in members:
            gone = self.statements[index]
            said = list(comments(gone.value + gone.tail))
            if index == members[-1]:
                said += (
                    f"# {write_key((*path, key))} = {write_value(value)}"
                    for key, value in kept.items()
                )
            above = gone.lead if "#" in gone.lead or gone.value or said else ""
            self.statements[index] = Statement(
                gone.path, gone.section, above + comment_lines(said, self.newline, gone.indent)
            )

    def erase(self, path: Address) -> None:
        """A table goes with the comments inside it. Those above a header of it stay."""
        for position, index in enumerate(self.under[path]):
            gone = self.statements[index]
            stays = "#" in gone.lead and (gone.is_header or not position)
            self.statements[index] = Statement(gone.path, gone.section, gone.lead if stays else "")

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
        self.new_tables[self._end(array)] += "".join(
            header + self._lines(entry) for entry in entries
        )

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
        return [
            index for index in self.under[table] if len(self.original[index].section) <= len(table)
        ]

    def _end(self, table: Address) -> int:
        """The statement that a new table inside this one follows."""
        return self.under[table][-1] if table and self.under[table] else len(self.original) - 1

    def _gives_headers(self, table: Address) -> bool:
        """Whether a new table inside this one gets a header."""
        inline = table and any(
            self._is_inline(index, table) for index in self._own_statements(table)
        )
        return len(table) < _HEADER_DEPTH and not inline

    def _is_inline(self, index: int, table: Address) -> bool:
        """Whether a statement shows that tables in this one are written without headers."""
        statement = self.original[index]
        return (
            statement.section != table
            or len(statement.path) > len(table) + 1
            or statement.value[:1] == "{"
        )

    def _lines(self, keys: Data, prefix: Address = (), indent: str = "") -> str:
        pairs = (
            f"{indent}{write_key((*prefix, key))} = {write_value(value)}"
            for key, value in keys.items()
        )
        return "".join(pair + self.newline for pair in pairs)

    def _table(self, path: Address, table: Data) -> str:
        inner = {
            key: item
            for key, item in table.items()
            if isinstance(item, dict) and len(path) < _HEADER_DEPTH
        }
        keys = {key: item for key, item in table.items() if key not in inner}
        header = f"{self.newline}[{write_key(path)}]{self.newline}" if keys or not inner else ""
        return (
            header
            + self._lines(keys)
            + "".join(self._table((*path, key), inner[key]) for key in inner)
        )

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
