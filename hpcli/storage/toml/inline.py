"""Editing inside one value, an array or an inline table, and keeping its layout and comments.

A value is split into its items and the gaps around them, which hold the brackets, commas and comments.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import lookup

from .outline import ASSIGNMENT, TOKEN, Address, key_path, line_end
from .syntax import same, write_key, write_value


class Edit(NamedTuple):
    """TOML has no null, so None means that the key is absent."""

    path: Address
    old: Any
    new: Any


def edits(old: dict[Any, Any], new: dict[Any, Any], path: Address = ()) -> Iterator[Edit]:
    for key in old | new:
        before, after = old.get(key), new.get(key)
        if before is after:
            continue
        if isinstance(before, dict) and isinstance(after, dict):
            yield from edits(before, after, (*path, key))
        elif not same(before, after):
            yield Edit((*path, key), before, after)


def edit_value(text: str, changes: Sequence[Edit]) -> str:
    """The text of a value, with edits whose paths start inside it."""
    path, old, new = changes[0]
    if path:
        return _edit_table(text, changes)
    if isinstance(old, dict) and isinstance(new, dict):
        return _edit_table(text, list(edits(old, new)))
    if isinstance(old, list) and isinstance(new, list):
        return _edit_array(text, old, new)
    return write_value(new, like=text)


def _edit_table(text: str, changes: Sequence[Edit]) -> str:
    gaps, items = split_items(text)
    pairs = list(map(split_pair, items))
    keys: set[Address] = {key for _, key, _ in pairs}
    inside: dict[Address, list[Edit]] = defaultdict(list)
    replaced, added = set(), []
    for edit in changes:
        if key := holder(edit, keys):
            inside[key].append(edit._replace(path=edit.path[len(key) :]))
        else:
            replaced.add(edit.path)
            added += (
                [] if edit.new is None else [f"{write_key(edit.path)} = {write_value(edit.new)}"]
            )
    edited = [
        None
        if any(key[:length] in replaced for length in range(1, len(key) + 1))
        else head + (edit_value(value, inside[key]) if key in inside else value)
        for head, key, value in pairs
    ]
    return _rebuilt(gaps, edited, {len(items): added})


def holder(edit: Edit, values: Container[Address]) -> Address | None:
    """The key whose value an edit changes, or reaches into. Deleting a key is no change to its value."""
    starts = (edit.path[:length] for length in range(1, len(edit.path) + (edit.new is not None)))
    return next((start for start in starts if start in values), None)


def _edit_array(text: str, old: list[Any], new: list[Any]) -> str:
    gaps, items = split_items(text)
    quoting = next((token for token in TOKEN.findall(text) if token[0] in "\"'"), "")
    continued = aligned(old, new)
    edited: list[str | None] = [None] * len(items)
    added: dict[int, list[str]] = {}
    waiting: list[str] = []
    for position, value in enumerate(new):
        if (index := continued.get(position)) is None:
            waiting.append(write_value(value, like=quoting))
            continue
        unchanged = same(old[index], value)
        edited[index] = (
            items[index] if unchanged else edit_value(items[index], [Edit((), old[index], value)])
        )
        added[index], waiting = waiting, []
    return _rebuilt(gaps, edited, added | {len(items): waiting})


def aligned(old: list[Any], new: list[Any]) -> dict[int, int]:
    """For as many new items as can stay in their order, the index of the old item that each continues."""
    unused: dict[str, deque[int]] = defaultdict(deque)
    for index, item in enumerate(old):
        unused[identity(item)].append(index)
    pairs = [
        (position, same_item.popleft())
        for position, item in enumerate(new)
        if (same_item := unused[identity(item)])
    ]
    # The longest rising run of old indexes, by patience sorting.
    tops: list[int] = []
    position_of, previous = {index: position for position, index in pairs}, {}
    for _, index in pairs:
        pile = bisect_left(tops, index)
        previous[index] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [index]
    kept, last = {}, tops[-1] if tops else None
    while last is not None:
        kept[position_of[last]], last = last, previous[last]
    return kept


def identity(item: object) -> str:
    """A condition stays the same item, with its comment, while its other keys change."""
    return repr(item.get(lookup("name", item), item) if isinstance(item, dict) else item)


def split_items(text: str) -> tuple[list[str], list[str]]:
    """The gaps and the items. There is one gap more than there are items."""
    cuts = [0]
    depth, start, end = 0, 0, 0
    for token in TOKEN.finditer(text, 1, len(text) - 1):
        first = token[0][0]
        if first == "," and not depth:
            cuts += start, end
            start = 0
        elif first not in "#\n":
            depth += (first in "[{") - (first in "]}")
            start, end = start or token.start(), token.end()
    cuts += (start, end, len(text)) if start else (len(text),)
    parts = [text[one:other] for one, other in pairwise(cuts)]
    return parts[::2], parts[1::2]


def split_pair(item: str) -> tuple[str, KeyPath, str]:
    """`key = `, the key, and the value."""
    assignment = ASSIGNMENT.match(item)
    assert assignment
    return assignment[0], key_path(assignment["key"]), item[assignment.end() :]


def joined(gaps: list[str], items: list[str]) -> str:
    return gaps[0] + "".join(item + gap for item, gap in zip(items, gaps[1:], strict=True))


def _rebuilt(old_gaps: list[str], edited: Sequence[str | None], added: dict[int, list[str]]) -> str:
    """Without the items that are None, and with new ones, laid out like a neighbour, before each index."""
    gaps = old_gaps[:1]
    items: list[str | None] = []
    for index, item in enumerate(edited):
        for new in added.get(index, ()):
            gaps.append(f",{_line_start(gaps[-1]) or ' '}")
            items.append(new)
        gaps.append(old_gaps[index + 1])
        items.append(item)
    for new in added[len(edited)]:
        gaps[-1:] = _opened(gaps[-2], gaps[-1]) if items else _opened_empty(gaps[-1])
        items.append(new)
    kept_gaps, kept = gaps[:1], []
    for item, gap in zip(items, gaps[1:], strict=True):
        if item is None:
            kept_gaps[-1] = _closed(kept_gaps[-1], gap)
        else:
            kept.append(item)
            kept_gaps.append(gap)
    text = joined(kept_gaps, kept)
    return text if text[1:-1].strip(" \t") else text[0] + text[-1]


def _line_start(gap: str) -> str:
    """The line end and the indent before an item that begins its line."""
    before, newline, indent = gap.rpartition("\n")
    return "\r" * before.endswith("\r") + newline + indent if newline and not indent.strip() else ""


def _without_comma(gap: str) -> str | None:
    comma = next((token.start() for token in TOKEN.finditer(gap) if token[0] == ","), None)
    return None if comma is None else gap[:comma] + gap[comma + 1 :]


def _closed(before: str, after: str) -> str:
    """The one gap that is left where an item goes."""
    start = _line_start(before)
    if (rest := _without_comma(after)) is not None:
        after = rest.lstrip(" \t")
    elif not start:
        before = before.rstrip(" \t").removesuffix(",")
    if start and (rest_of_line := re.match(r"[ \t]*\r?\n", after)):
        return before.rstrip(" \t") + after[rest_of_line.end() :]
    return before + after


def _opened(before_last: str, closing: str) -> tuple[str, str]:
    """The gaps around a new last item."""
    start, (line, newline, rest) = _line_start(before_last), closing.partition("\n")
    trailing = _without_comma(closing) is not None
    if not start or not newline or _without_comma(rest) is not None:
        return ", ", closing
    indent = start.lstrip("\r\n")
    return "," * (not trailing) + line + newline + indent, "," * trailing + start.removesuffix(
        indent
    ) + rest


def _opened_empty(text: str) -> tuple[str, str]:
    above, newline, last = text.rpartition("\n")
    if newline:
        return f"{above}\n    ", f",{line_end(text)}{last}"
    return ("{ ", " }") if text[0] == "{" else ("[", "]")
