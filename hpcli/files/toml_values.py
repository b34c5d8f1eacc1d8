"""Editing inside one value, an array or an inline table, and keeping its layout and comments.

Such a value is cut into items and gaps. The gaps hold the brackets, commas, spaces and comments,
and there is one more of them: `[1, 2]` has the items `1` and `2`, and the gaps `[`, `, ` and `]`.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from hpcli.model.records import value_in

from .toml_outline import NESTING, TOKEN, Address, is_inside_any, line_end, prefixes, split_pair
from .toml_syntax import same, write_pair, write_value


class Edit(NamedTuple):
    """A change to the value at one path. TOML has no null, so None means that the key is absent."""

    path: Address
    old: Any
    new: Any


def find_edits(old: dict[Any, Any], new: dict[Any, Any], path: Address = ()) -> Iterator[Edit]:
    """Yield an edit for each key that differs. A table on both sides is compared key by key."""
    for key in old | new:
        before = old.get(key)
        after = new.get(key)
        if before is after:
            continue
        if isinstance(before, dict) and isinstance(after, dict):
            yield from find_edits(before, after, (*path, key))
        elif not same(before, after):
            yield Edit(path=(*path, key), old=before, new=after)


def group_edits(
    edits: Iterable[Edit], keys: Container[Address]
) -> tuple[dict[Address, list[Edit]], list[Edit]]:
    """Return the edits to the value of each of these keys, with paths from there, and the rest."""
    inside = defaultdict(list)
    others = []
    for edit in edits:
        # Deleting a key is a change to the table around it, not to its value.
        changed = edit.path[:-1] if edit.new is None else edit.path
        if key := next((prefix for prefix in prefixes(changed) if prefix in keys), None):
            inside[key].append(edit._replace(path=edit.path[len(key) :]))
        else:
            others.append(edit)
    return inside, others


def edit_value(text: str, edits: Sequence[Edit]) -> str:
    """Return the text of a value after edits inside it. A table or an array keeps what it can.

    An edit with an empty path is a change to the whole value, and comes alone.
    """
    path, old, new = edits[0]
    if path:
        return _edit_table(text, edits)
    if isinstance(old, dict) and isinstance(new, dict):
        return _edit_table(text, find_edits(old, new))
    if isinstance(old, list) and isinstance(new, list):
        return _edit_array(text, old, new)
    return write_value(new, like=text)


def _edit_table(text: str, edits: Iterable[Edit]) -> str:
    """Return the text of an inline table after the edits. New keys go last."""
    gaps, items = split_items(text)
    pairs = [split_pair(item) for item in items]
    inside, others = group_edits(edits, {key for _, key, _ in pairs})
    # A path may hold a table of dotted keys, which a new value replaces.
    removed = {edit.path for edit in others}
    new_items = [write_pair(edit.path, edit.new) for edit in others if edit.new is not None]

    edited_items: list[str | None] = []
    for head, key, value in pairs:
        if key in inside:
            value = edit_value(value, inside[key])
        edited_items.append(None if is_inside_any(key, removed) else head + value)
    return _rebuild(gaps, edited_items, inserts={len(items): new_items})


def _edit_array(text: str, old: list[Any], new: list[Any]) -> str:
    """Return the text of an array with new items. Those that stay keep their text and place."""
    gaps, items = split_items(text)
    first_string = next((token for token in TOKEN.findall(text) if token[0] in "\"'"), "")
    old_indexes = match_items(old, new)

    edited_items: list[str | None] = [None] * len(items)
    inserts = {}
    pending = []  # new items, which go before the next item that stays
    for new_index, value in enumerate(new):
        index = old_indexes.get(new_index)
        if index is None:
            pending.append(write_value(value, like=first_string))
            continue
        edited_items[index] = items[index]
        if not same(old[index], value):
            edited_items[index] = edit_value(items[index], [Edit((), old[index], value)])
        inserts[index] = pending
        pending = []
    inserts[len(items)] = pending
    return _rebuild(gaps, edited_items, inserts)


def match_items(old: list[Any], new: list[Any]) -> dict[int, int]:
    """Map new indexes to old ones, for as many items of a list as can stay in their order."""
    unmatched: dict[str, deque[int]] = defaultdict(deque)
    for old_index, item in enumerate(old):
        unmatched[_identity(item)].append(old_index)

    moved_to = {}  # from the old index to the new one, in the new order
    for new_index, item in enumerate(new):
        if candidates := unmatched[_identity(item)]:
            moved_to[candidates.popleft()] = new_index
    return {moved_to[old_index]: old_index for old_index in _longest_rise(moved_to)}


def _identity(item: object) -> str:
    """A table is known by any name, so that a condition keeps its comment as its rounds change."""
    return repr(value_in(item, "name", default=item) if isinstance(item, dict) else item)


def _longest_rise(numbers: Iterable[int]) -> list[int]:
    """Return as many of these distinct numbers as rise in their order, the last one first."""
    pile_tops: list[int] = []  # as in patience sorting
    predecessors = {}
    for number in numbers:
        pile = bisect_left(pile_tops, number)
        if pile > 0:
            predecessors[number] = pile_tops[pile - 1]
        pile_tops[pile : pile + 1] = [number]  # past the last pile, it begins a new one

    rise = pile_tops[-1:]
    while rise and rise[-1] in predecessors:
        rise.append(predecessors[rise[-1]])
    return rise


def split_items(text: str) -> tuple[list[str], list[str]]:
    """Return the gaps and the items of an array or an inline table."""
    cuts = [0]  # then the start and the end of each item
    depth = 0
    is_in_item = False
    for token in TOKEN.finditer(text, 1, len(text) - 1):
        if token[0] == "," and depth == 0:
            is_in_item = False
        elif not token[0].startswith(("#", "\n")):
            if not is_in_item:
                cuts += token.span()
            is_in_item = True
            cuts[-1] = token.end()
            depth += NESTING.get(token[0], 0)
    pieces = [text[start:end] for start, end in pairwise([*cuts, len(text)])]
    return pieces[::2], pieces[1::2]


def _rebuild(gaps: list[str], items: Sequence[str | None], inserts: dict[int, list[str]]) -> str:
    """Return the text of an array or an inline table with items added and removed.

    An item that is None is removed. `inserts` has the new items that go before each index, and
    under the number of items those that go last. They are laid out like their neighbours.
    """
    gaps, items = _insert_items(gaps, items, inserts)
    parts = [gaps[0]]
    for item, gap_after in zip(items, gaps[1:], strict=True):
        if item is None:
            parts[-1] = _merge_gaps(parts[-1], gap_after)
        else:
            parts += [item, gap_after]
    text = "".join(parts)
    is_empty = not text[1:-1].strip(" \t")
    return text[0] + text[-1] if is_empty else text


def _insert_items(
    old_gaps: list[str], old_items: Sequence[str | None], inserts: dict[int, list[str]]
) -> tuple[list[str], list[str | None]]:
    gaps = [old_gaps[0]]
    items: list[str | None] = []
    for index, old_item in enumerate(old_items):
        for new_item in inserts.get(index, ()):
            spacing = _line_break(gaps[-1]) or " "
            items.append(new_item)
            gaps.append("," + spacing)
        items.append(old_item)
        gaps.append(old_gaps[index + 1])

    for new_item in inserts[len(old_items)]:
        closing_gap = gaps.pop()
        if items:
            gaps.extend(_gaps_around_last_item(gaps[-1], closing_gap))
        else:
            gaps.extend(_gaps_around_only_item(closing_gap))
        items.append(new_item)
    return gaps, items


def _gaps_around_last_item(previous_gap: str, closing_gap: str) -> tuple[str, str]:
    """Return the gaps before and after a new last item.

    `previous_gap` and `closing_gap` stand before and after the item that was last until now.
    """
    line_break = _line_break(previous_gap)
    rest_of_line, newline, lines_below = closing_gap.partition("\n")
    if not line_break or not newline or _find_comma(lines_below):
        return ", ", closing_gap

    # The new item gets a line of its own, so a comment stays beside the item above.
    indent = line_break.lstrip("\r\n")
    before = rest_of_line + newline + indent
    after = line_break.removesuffix(indent) + lines_below
    if _find_comma(closing_gap):
        return before, "," + after  # the list keeps its trailing comma
    return "," + before, after


def _gaps_around_only_item(empty_value: str) -> tuple[str, str]:
    lines_above, newline, last_line = empty_value.rpartition("\n")
    if newline:
        return lines_above + "\n    ", "," + line_end(empty_value) + last_line
    if empty_value.startswith("{"):
        return "{ ", " }"
    return "[", "]"


def _merge_gaps(before: str, after: str) -> str:
    """Return the one gap that is left when the item between two gaps is removed."""
    began_its_line = _line_break(before) != ""
    if comma := _find_comma(after):
        after = after[: comma.start()] + after[comma.end() :]
        after = after.lstrip(" \t")
    elif not began_its_line:
        before = before.rstrip(" \t").removesuffix(",")

    blank_rest_of_line = re.match(r"[ \t]*\r?\n", after)
    if began_its_line and blank_rest_of_line:
        # The item was alone on its line, so the line goes too.
        return before.rstrip(" \t") + after[blank_rest_of_line.end() :]
    return before + after


def _line_break(gap: str) -> str:
    """Return the line end and indent that a gap ends in, or "" if no line begins after it."""
    lines_above, newline, indent = gap.rpartition("\n")
    if not newline or indent.strip():
        return ""
    return "\r\n" + indent if lines_above.endswith("\r") else "\n" + indent


def _find_comma(gap: str) -> re.Match[str] | None:
    """Return a gap's comma, if it has one outside its comments."""
    return next((token for token in TOKEN.finditer(gap) if token[0] == ","), None)
