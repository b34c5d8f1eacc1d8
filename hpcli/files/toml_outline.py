"""Cutting a valid TOML text into statements, so that one can change while the rest stay."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import tomli

from hpcli.model.kinds import KeyPath

_QUOTED = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
_STRING = rf""""{{3}}(?:\\.|[^\\])*?"{{3,5}}|'{{3}}.*?'{{3,5}}|{_QUOTED}"""
_PART = rf"(?:[\w-]+|{_QUOTED})"
_KEY = rf"{_PART}(?:[ \t]*\.[ \t]*{_PART})*"

# One part of a dotted key.
KEY_PART = re.compile(_PART)
# A string, a comment, a bracket, a comma, a line end, or a run of any other visible characters.
TOKEN = re.compile(rf"""{_STRING}|#[^\r\n]*|[\[\]{{}},\n]|[^\s\[\]{{}},#"']+""", re.DOTALL)
# How a token changes the number of brackets that are open.
NESTING = {"[": 1, "{": 1, "]": -1, "}": -1}
# Any blank and comment lines, and then a header or `key = ` if one follows.
_STATEMENT_START = re.compile(
    r"(?P<lead>(?>(?:[ \t]*+(?:#[^\n]*)?\r?\n)*))"
    rf"(?P<head>[ \t]*(?:(?P<brackets>\[+)[ \t]*)?(?P<key>{_KEY})[ \t]*(?:\]+|=[ \t]*))?"
)
# A value such as `12`, `true` or `[]` that ends its line.
_BARE_VALUE = re.compile(r"(\w+|\[\])(\r?\n)")

# The keys that lead to a value, with the index of each [[table]] on the way.
Address = tuple[str | int, ...]
# A statement's path, and whether it is a header. It holds from one version of a file to the next.
StatementId = tuple[Address, bool]


class Statement(NamedTuple):
    """A table header, a key with its value, or the end of the text."""

    path: Address
    section: Address  # the path of the header that it stands under, or is
    lead: str  # the blank and comment lines above
    head: str = ""  # `[table]`, or `key = `
    value: str = ""
    tail: str = ""  # the comment and the line end

    @property
    def is_header(self) -> bool:
        return bool(self.head) and not self.value

    @property
    def text(self) -> str:
        return self.lead + self.head + self.value + self.tail

    @property
    def indent(self) -> str:
        return self.head.removesuffix(self.head.lstrip())


Statements = dict[StatementId, Statement]


@lru_cache(maxsize=4)
def outline(text: str) -> tuple[Statement, ...]:
    """Return the statements, whose texts add up to the whole text.

    The last one has an empty path, and holds only the comments and blank lines at the end.
    """
    statements = []
    section: Address = ()
    last_indexes: dict[Address, int] = {}
    position = 0
    while (start := _STATEMENT_START.match(text, position)) and start["head"]:
        lead, head, brackets, key = start.group("lead", "head", "brackets", "key")
        position = start.end()
        if brackets:
            section = _header_address(key_path(key), last_indexes, adds_entry=brackets == "[[")
            path = section
            value = ""
            tail = _rest_of_line(text, position)
        else:
            path = section + key_path(key)
            value, tail = _value_and_tail(text, position)
        position += len(value) + len(tail)
        statements.append(Statement(path, section, lead, head, value, tail))
    statements.append(Statement(path=(), section=(), lead=text[position:]))
    return tuple(statements)


def _header_address(keys: KeyPath, last_indexes: dict[Address, int], adds_entry: bool) -> Address:
    """Return the address of the table that a header opens.

    `last_indexes` has the last index so far in each array of tables. A [[header]] raises it.
    """
    address: Address = ()
    for depth, key in enumerate(keys, 1):
        address += (key,)
        if adds_entry and depth == len(keys):
            last_indexes[address] = last_indexes.get(address, -1) + 1
        if address in last_indexes:
            address += (last_indexes[address],)
    return address


def _value_and_tail(text: str, start: int) -> tuple[str, str]:
    """Return the value that begins at `start`, and the rest of the line on which it ends."""
    if bare := _BARE_VALUE.match(text, start):  # most values are, and need not be cut into tokens
        return bare[1], bare[2]
    depth = 0
    end = start
    for token in TOKEN.finditer(text, start):
        if depth == 0 and token[0].startswith(("#", "\n")):
            break
        depth += NESTING.get(token[0], 0)
        end = token.end()
    return text[start:end], _rest_of_line(text, end)


def _rest_of_line(text: str, position: int) -> str:
    end = text.find("\n", position) + 1 or len(text)
    return text[position:end]


def split_pair(item: str) -> tuple[str, KeyPath, str]:
    """Return an inline table's item as its `key = `, the parts of that key, and its value."""
    start = _STATEMENT_START.match(item)
    assert start
    return start["head"], key_path(start["key"]), item[start.end() :]


def by_id(statements: Iterable[Statement]) -> Statements:
    """Return the statements in their order, each under its id."""
    return {(statement.path, statement.is_header): statement for statement in statements}


def is_inside_any(path: Address, tables: Container[Address]) -> bool:
    """Return whether a path is one of these, or leads through one."""
    return any(prefix in tables for prefix in prefixes(path))


def prefixes(path: Address) -> list[Address]:
    """Return the paths that lead to this one, from the empty path to itself."""
    return [path[:length] for length in range(len(path) + 1)]


@lru_cache(maxsize=1024)
def key_path(key: str) -> KeyPath:
    """Return the parts of a dotted key, without their quotes and escapes."""
    parts = KEY_PART.findall(key)
    return tuple(tomli.loads(f"k = {part}")["k"] if part[0] in "\"'" else part for part in parts)


def comments(text: str) -> Iterator[str]:
    """Yield each comment with its `#`, and without the spaces after it."""
    return (token.rstrip() for token in TOKEN.findall(text) if token[0] == "#")


def line_end(text: str) -> str:
    """Return the line end that a text uses: CRLF if it has any, or else LF."""
    return "\r\n" if "\r\n" in text else "\n"


def lacks_final_newline(text: str) -> bool:
    return text != "" and not text.endswith("\n")


def with_final_newline(text: str) -> str:
    return text + line_end(text) if lacks_final_newline(text) else text


def text_lines(text: str) -> list[str]:
    """Return the lines with their ends. Unlike `splitlines`, it knows only TOML's line ends."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def join_lines(lines: Iterable[str], newline: str, indent: str = "") -> str:
    """Return the lines as one text, each with the indent before it and a line end after it."""
    return "".join(indent + line + newline for line in lines)
