"""Editing inside one value, an array or an inline table, and keeping its layout and comments."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from hpcli.rules.words import lookup

from .outline import ASSIGNMENT, TOKEN, Address, key_path, line_end
from .syntax import same, write_key, write_value


class Edit(NamedTuple):
    """TOML has no null, so None means that the key is absent."""

    path: Address
    old: Any
    new: Any


class _Item(NamedTuple):
    start: int
    end: int
    comma: int | None


def edits(old: dict[Any, Any], new: dict[Any, Any], path: Address = ()) -> Iterator[Edit]:
    for key in old | new:
        before, after = old.get(key), new.get(key)
        if before is after:
            continue
        if isinstance(before, dict) and isinstance(after, dict):
            yield from edits(before, after, (*path, key))
        elif not same(before, after):
            yield Edit((*path, key), before, after)


def edit_value(text: str, edit: Edit) -> str:
    """The text of a value, with an edit whose path starts inside it."""
    if edit.path:
        return _edit_table(text, edit)
    if isinstance(edit.old, dict) and isinstance(edit.new, dict):
        for inner in edits(edit.old, edit.new):
            text = _edit_table(text, inner)
        return text
    if isinstance(edit.old, list) and isinstance(edit.new, list):
        return _edit_array(text, edit.old, edit.new)
    return write_value(edit.new, like=text)


def _edit_table(text: str, edit: Edit) -> str:
    for index, item in reversed(list(enumerate(_items(text)))):
        assignment = ASSIGNMENT.match(text, item.start)
        assert assignment
        key = key_path(assignment["key"])
        if edit.path[: len(key)] == key and (edit.new is not None or edit.path != key):
            value = edit_value(text[assignment.end() : item.end], edit._replace(path=edit.path[len(key) :]))
            return text[: assignment.end()] + value + text[item.end :]
        if key[: len(edit.path)] == edit.path:
            text = _delete(text, index)
    return text if edit.new is None else _append(text, f"{write_key(edit.path)} = {write_value(edit.new)}")


def _edit_array(text: str, old: list[Any], new: list[Any]) -> str:
    quoting = next((token for token in TOKEN.findall(text) if token[0] in "\"'"), "")
    for action, start, end, new_start, new_end in reversed(aligned(old, new)):
        if action != "equal":
            for index, value in enumerate(new[new_start:new_end], end):
                text = _insert(text, index, write_value(value, like=quoting))
            for index in reversed(range(start, end)):
                text = _delete(text, index)
            continue
        for index, value in enumerate(new[new_start:new_end], start):
            if not same(old[index], value):
                item = _items(text)[index]
                edited = edit_value(text[item.start : item.end], Edit((), old[index], value))
                text = text[: item.start] + edited + text[item.end :]
    return text


def aligned(old: list[Any], new: list[Any]) -> Sequence[tuple[str, int, int, int, int]]:
    """Which runs of items stay, go and come, as difflib's opcodes."""
    return SequenceMatcher(
        None, list(map(_identity, old)), list(map(_identity, new)), autojunk=False
    ).get_opcodes()


def _identity(item: object) -> str:
    """A condition stays the same item, with its comment, while its other keys change."""
    return repr(item.get(lookup("name", item), item) if isinstance(item, dict) else item)


def _items(text: str) -> list[_Item]:
    items: list[_Item] = []
    depth, start, end = 0, 0, 0
    for token in TOKEN.finditer(text, 1, len(text) - 1):
        first = token[0][0]
        if first == "," and not depth:
            items.append(_Item(start, end, token.start()))
            start = 0
        elif first not in "#\n":
            depth += (first in "[{") - (first in "]}")
            start, end = start or token.start(), token.end()
    return [*items, _Item(start, end, None)] if start else items


def _indent(text: str, item: _Item) -> str | None:
    """The space before an item that begins its line."""
    before = text[text.rfind("\n", 0, item.start) + 1 : item.start]
    return None if before.strip() else before


def _delete(text: str, index: int) -> str:
    items = _items(text)
    item, indent = items[index], _indent(text, items[index])
    before, after = text[: item.start], text[item.end :]
    if item.comma is not None:
        after = (text[item.end : item.comma] + text[item.comma + 1 :]).lstrip(" \t")
    elif index and indent is None:
        before = before.rstrip(" \t").removesuffix(",")
    if indent is not None and (rest_of_line := re.match(r"[ \t]*\r?\n", after)):
        before, after = before.removesuffix(indent), after[rest_of_line.end() :]
    text = before + after
    return text if text[1:-1].strip(" \t") else text[0] + text[-1]


def _insert(text: str, index: int, written: str) -> str:
    items = _items(text)
    if index == len(items):
        return _append(text, written)
    indent, start = _indent(text, items[index]), items[index].start
    return f"{text[:start]}{written},{' ' if indent is None else line_end(text) + indent}{text[start:]}"


def _append(text: str, written: str) -> str:
    items, newline = _items(text), line_end(text)
    if not items:
        if "\n" in text:
            closing = text.rfind("\n") + 1
            return f"{text[:closing]}    {written},{newline}{text[closing:]}"
        return f"{{ {written} }}" if text[0] == "{" else f"[{written}]"
    last = items[-1]
    indent, next_line = _indent(text, last), text.find("\n", last.comma or last.end) + 1
    if indent is None or not next_line:
        return f"{text[: last.end]}, {written}{text[last.end :]}"
    joint, trailing = ("", ",") if last.comma else (",", "")
    line = f"{indent}{written}{trailing}{newline}"
    return text[: last.end] + joint + text[last.end : next_line] + line + text[next_line:]
