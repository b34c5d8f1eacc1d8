"""Editing inside one value, an array or an inline table, and keeping its layout and comments."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from hpcli.model.kinds import KeyPath
from hpcli.model.words import lookup

from .toml_outline import ASSIGNMENT, TOKEN, Address, is_inside_any, key_path, line_end
from .toml_syntax import same, write_pair, write_value


class Edit(NamedTuple):
    """A change to the value at one path. TOML has no null, so None means that the key is absent."""

    path: Address
    old: Any
    new: Any

    def relative_to(self, key: Address) -> "Edit":
        """Return the edit with a path that starts inside the value of `key`."""
        return self._replace(path=self.path[len(key) :])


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


def containing_key(edit: Edit, keys: Container[Address]) -> Address | None:
    """Return the key whose value the edit replaces or reaches into, if it is one of `keys`."""
    longest = len(edit.path)
    if edit.new is None:
        longest -= 1  # deleting a key is a change to the table around it, not to its value
    for length in range(1, longest + 1):
        prefix = edit.path[:length]
        if prefix in keys:
            return prefix
    return None


def match_items(old: list[Any], new: list[Any]) -> dict[int, int]:
    """Map new indexes to old ones, for as many items of a list as can stay in their order."""
    unmatched: dict[str, deque[int]] = defaultdict(deque)
    for old_index, item in enumerate(old):
        unmatched[_item_identity(item)].append(old_index)

    moved_to = {}  # from the old index to the new one, in the new order
    for new_index, item in enumerate(new):
        candidates = unmatched[_item_identity(item)]
        if candidates:
            moved_to[candidates.popleft()] = new_index

    staying = _longest_increasing_subsequence(moved_to.keys())
    return {moved_to[old_index]: old_index for old_index in staying}


def _item_identity(item: object) -> str:
    """Return what an item is recognised by.

    For a table with a name that is the name, so a condition keeps its comment as its rounds change.
    """
    if isinstance(item, dict):
        name_key = lookup("name", item)
        if name_key is not None:
            return repr(item[name_key])
    return repr(item)


def _longest_increasing_subsequence(numbers: Iterable[int]) -> list[int]:
    """Return as many of these distinct numbers as rise in their given order (patience sorting)."""
    pile_tops: list[int] = []
    predecessors: dict[int, int] = {}
    for number in numbers:
        pile = bisect_left(pile_tops, number)
        if pile > 0:
            predecessors[number] = pile_tops[pile - 1]
        if pile == len(pile_tops):
            pile_tops.append(number)
        else:
            pile_tops[pile] = number
    if not pile_tops:
        return []

    subsequence = [pile_tops[-1]]
    while subsequence[-1] in predecessors:
        subsequence.append(predecessors[subsequence[-1]])
    subsequence.reverse()
    return subsequence


# The gaps hold the brackets, commas, spaces and comments, and there is one more gap than there are
# items. `[1, 2]` has the items `1` and `2`, and the gaps `[`, `, ` and `]`.


class Pair(NamedTuple):
    """An item of an inline table."""

    head: str  # `key = `, as it is written
    key: KeyPath
    value: str


def split_items(text: str) -> tuple[list[str], list[str]]:
    """Return the gaps and the items of an array or an inline table."""
    gaps = []
    items = []
    position = 0
    for start, end in _item_spans(text):
        gaps.append(text[position:start])
        items.append(text[start:end])
        position = end
    gaps.append(text[position:])
    return gaps, items


def _item_spans(text: str) -> list[tuple[int, int]]:
    """Return the offsets at which each item between the outer brackets starts and ends."""
    spans = []
    depth = 0
    start = None  # of the item that is being read
    end = 0
    for token in TOKEN.finditer(text, 1, len(text) - 1):
        first_char = token[0][0]
        if first_char in "#\n":
            continue
        if start is None:
            start = token.start()
        if first_char == "," and depth == 0:
            spans.append((start, end))
            start = None
        elif first_char in "[{":
            depth += 1
        elif first_char in "]}":
            depth -= 1
        end = token.end()
    if start is not None:
        spans.append((start, end))
    return spans


def split_pair(item: str) -> Pair:
    """Split an item of an inline table at the start of its value."""
    assignment = re.match(ASSIGNMENT, item)
    assert assignment
    return Pair(
        head=assignment[0],
        key=key_path(assignment["key"]),
        value=item[assignment.end() :],
    )


def join_items(gaps: list[str], items: list[str]) -> str:
    """Return the text of the items with the gaps around them."""
    parts = [gaps[0]]
    for item, gap in zip(items, gaps[1:], strict=True):
        parts.append(item)
        parts.append(gap)
    return "".join(parts)


def rebuild(gaps: list[str], items: Sequence[str | None], inserts: dict[int, list[str]]) -> str:
    """Return the text of an array or an inline table with items added and removed.

    An item that is None is removed. `inserts` has the new items that go before each index, and
    under the number of items those that go last. They are laid out like their neighbours.
    """
    gaps, items = _insert_items(gaps, items, inserts)
    gaps, kept_items = _remove_items(gaps, items)
    text = join_items(gaps, kept_items)
    between_brackets = text[1:-1]
    if not between_brackets.strip(" \t"):
        return text[0] + text[-1]
    return text


def _insert_items(
    old_gaps: list[str], old_items: Sequence[str | None], inserts: dict[int, list[str]]
) -> tuple[list[str], list[str | None]]:
    """Return the gaps and the items, with the new items and a gap for each among them."""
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
    if not line_break or not newline or _has_comma(lines_below):
        return ", ", closing_gap

    # The new item gets a line of its own, so a comment stays beside the item above.
    indent = line_break.lstrip("\r\n")
    before = rest_of_line + newline + indent
    after = line_break.removesuffix(indent) + lines_below
    if _has_comma(closing_gap):
        return before, "," + after  # the list keeps its trailing comma
    return "," + before, after


def _gaps_around_only_item(empty_value: str) -> tuple[str, str]:
    """Return the gaps before and after the first item that an empty array or table gets."""
    lines_above, newline, last_line = empty_value.rpartition("\n")
    if newline:
        return lines_above + "\n    ", "," + line_end(empty_value) + last_line
    if empty_value.startswith("{"):
        return "{ ", " }"
    return "[", "]"


def _remove_items(gaps: list[str], items: Sequence[str | None]) -> tuple[list[str], list[str]]:
    """Return the gaps and the items, without the items that are None."""
    kept_gaps = [gaps[0]]
    kept_items = []
    for item, gap_after in zip(items, gaps[1:], strict=True):
        if item is None:
            kept_gaps[-1] = _merge_gaps(kept_gaps[-1], gap_after)
        else:
            kept_items.append(item)
            kept_gaps.append(gap_after)
    return kept_gaps, kept_items


def _merge_gaps(before: str, after: str) -> str:
    """Return the one gap that is left when the item between two gaps is removed."""
    began_its_line = _line_break(before) != ""
    comma = _find_comma(after)
    if comma is not None:
        after = after[:comma] + after[comma + 1 :]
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
    if lines_above.endswith("\r"):
        return "\r\n" + indent
    return "\n" + indent


def _find_comma(gap: str) -> int | None:
    """Return the offset of a gap's comma, if it has one outside its comments."""
    for token in TOKEN.finditer(gap):
        if token[0] == ",":
            return token.start()
    return None


def _has_comma(gap: str) -> bool:
    return _find_comma(gap) is not None


def edit_value(text: str, edits: Sequence[Edit]) -> str:
    """Return the text of a value after edits whose paths start inside it.

    An edit with an empty path is a change to the whole value, and comes alone.
    """
    first = edits[0]
    if first.path:
        return _edit_table(text, edits)
    return _change_value(text, first.old, first.new)


def _change_value(text: str, old: Any, new: Any) -> str:
    """Return the text of `old` changed to say `new`. A table or an array keeps what it can."""
    if isinstance(old, dict) and isinstance(new, dict):
        return _edit_table(text, list(find_edits(old, new)))
    if isinstance(old, list) and isinstance(new, list):
        return _edit_array(text, old, new)
    return write_value(new, like=text)


def _edit_table(text: str, edits: Sequence[Edit]) -> str:
    """Return the text of an inline table after the edits. New keys go last."""

    gaps, items = split_items(text)
    pairs = [split_pair(item) for item in items]
    keys: set[Address] = {pair.key for pair in pairs}

    edits_inside: dict[Address, list[Edit]] = defaultdict(list)
    removed_paths = set()
    new_items = []
    for edit in edits:
        key = containing_key(edit, keys)
        if key:
            edits_inside[key].append(edit.relative_to(key))
            continue
        # The path may hold a table of dotted keys, which a new value replaces.
        removed_paths.add(edit.path)
        if edit.new is not None:
            new_items.append(write_pair(edit.path, edit.new))

    edited_items: list[str | None] = []
    for pair in pairs:
        if is_inside_any(pair.key, removed_paths):
            edited_items.append(None)
        elif pair.key in edits_inside:
            edited_items.append(pair.head + edit_value(pair.value, edits_inside[pair.key]))
        else:
            edited_items.append(pair.head + pair.value)
    return rebuild(gaps, edited_items, inserts={len(items): new_items})


def _edit_array(text: str, old: list[Any], new: list[Any]) -> str:
    """Return the text of an array with new items. Those that stay keep their text and place."""

    gaps, items = split_items(text)
    sample_string = _first_string(text)
    old_indexes = match_items(old, new)

    edited_items: list[str | None] = [None] * len(items)
    inserts: dict[int, list[str]] = {}
    pending: list[str] = []  # new items, which go before the next item that stays
    for new_index, value in enumerate(new):
        old_index = old_indexes.get(new_index)
        if old_index is None:
            pending.append(write_value(value, like=sample_string))
            continue
        item = items[old_index]
        if not same(old[old_index], value):
            item = _change_value(item, old[old_index], value)
        edited_items[old_index] = item
        inserts[old_index] = pending
        pending = []
    inserts[len(items)] = pending
    return rebuild(gaps, edited_items, inserts)


def _first_string(text: str) -> str:
    """Return the first string in a value, with its quotes, or "" if there is none."""
    for token in TOKEN.finditer(text):
        if token[0].startswith(('"', "'")):
            return token[0]
    return ""
