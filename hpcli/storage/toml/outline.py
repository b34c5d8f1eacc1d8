"""Where each statement of a valid TOML text begins and ends, so that one can change and the rest stay."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import tomli

from hpcli.rules.schema.kinds import KeyPath

_QUOTED = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
_STRING = rf""""{{3}}(?:\\.|[^\\])*?"{{3,5}}|'{{3}}.*?'{{3,5}}|{_QUOTED}"""
_PART = rf"(?:[\w-]+|{_QUOTED})"
_KEY = rf"{_PART}(?:[ \t]*\.[ \t]*{_PART})*"

KEY_PART = re.compile(_PART)
TOKEN = re.compile(rf"""{_STRING}|#[^\r\n]*|[\[\]{{}},\n]|[^\s\[\]{{}},#"']+""", re.DOTALL)
ASSIGNMENT = re.compile(rf"(?P<key>{_KEY})[ \t]*=[ \t]*")
_START = re.compile(
    r"(?P<lead>(?>(?:[ \t]*+(?:#[^\n]*)?\r?\n)*))"
    rf"(?P<head>[ \t]*(?:\[\[?[ \t]*(?P<table>{_KEY})[ \t]*\]\]?|{ASSIGNMENT.pattern}))?"
)

Address = tuple[str | int, ...]  # keys, and the index of each [[table]] on the way
Identity = tuple[Address, bool]


class Statement(NamedTuple):
    """A table header, a key with its value, or the end of the text."""

    path: Address
    section: Address  # the header that it stands under, or is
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
        return self.head[: len(self.head) - len(self.head.lstrip())]


@lru_cache(maxsize=4)
def outline(text: str) -> tuple[Statement, ...]:
    """The statements, whose texts add up to the whole. The last holds only the closing comments."""
    statements = []
    section: Address = ()
    latest: dict[Address, int] = {}
    position = 0
    while (start := _START.match(text, position)) and start["head"]:
        end = start.end()
        if start["table"]:
            path = section = _address(
                key_path(start["table"]), latest, start["head"].lstrip().startswith("[[")
            )
        else:
            path, end = section + key_path(start["key"]), _value_end(text, end)
        tail = text[end : text.find("\n", end) + 1 or len(text)]
        statements.append(
            Statement(path, section, start["lead"], start["head"], text[start.end() : end], tail)
        )
        position = end + len(tail)
    return (*statements, Statement((), (), text[position:]))


def _address(keys: KeyPath, latest: dict[Address, int], adds_entry: bool) -> Address:
    """Where a header leads. `latest` holds the last index of each array of tables so far."""
    address: Address = ()
    for depth, key in enumerate(keys, 1):
        address += (key,)
        if adds_entry and depth == len(keys):
            latest[address] = latest.get(address, -1) + 1
        if address in latest:
            address += (latest[address],)
    return address


def identified(text: str) -> dict[Identity, Statement]:
    """The statements, under keys that hold from one version of a file to the next."""
    return {(statement.path, statement.is_header): statement for statement in outline(text)}


@lru_cache(maxsize=1024)
def key_path(key: str) -> KeyPath:
    return tuple(
        tomli.loads(f"k = {part}")["k"] if part[0] in "\"'" else part
        for part in KEY_PART.findall(key)
    )


def _value_end(text: str, start: int) -> int:
    depth, end = 0, start
    for token in TOKEN.finditer(text, start):
        first = token[0][0]
        if not depth and first in "#\n":
            break
        depth += (first in "[{") - (first in "]}")
        end = token.end()
    return end


def comments(text: str) -> Iterator[str]:
    return (token[0].rstrip() for token in TOKEN.finditer(text) if token[0][0] == "#")


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def closed(text: str) -> str:
    """The text with a line end after its last line."""
    return text + line_end(text) if text and not text.endswith("\n") else text


def text_lines(text: str) -> list[str]:
    """The lines with their ends. Unlike `splitlines`, it knows only the line ends of TOML."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def comment_lines(said: Iterable[str], newline: str, indent: str = "") -> str:
    return "".join(indent + comment + newline for comment in said)
