"""How two versions of plain data differ: which keys changed, and which items of a list stayed."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

from hpcli.rules.words import lookup

from .outline import Address
from .syntax import same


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
