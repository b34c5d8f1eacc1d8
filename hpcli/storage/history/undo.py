"""Undoing and redoing the journal's entries, on a file that may have been edited since."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from hpcli.rules.errors import Refused
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import listing
from hpcli.storage.toml.changes import find_edits
from hpcli.storage.toml.outline import Address
from hpcli.storage.toml.syntax import Data, parse, same

from .excerpts import Excerpt, checksum, swap_excerpt
from .journal import Entry

_LOOK_BACK = 10_000  # how many entries are searched for a version that git has put back


class Replayed(NamedTuple):
    """An entry that has been undone or redone."""

    entry: Entry
    text: str  # the file afterwards
    passed: bool  # it was skipped, because the file was that way already


def replay(text: str, entries: Iterator[Entry], *, forward: bool) -> Iterator[Replayed]:
    """Undo the entries one by one, or with `forward` redo them, for as long as the caller asks.

    Raise Refused at an entry whose fields have been changed since.
    """
    for entry in entries:
        old, new = _source_and_target(entry, forward=forward)
        if not old.parts and not new.parts:  # a note, which is in the journal alone
            yield Replayed(entry, text, passed=False)
            continue

        swapped = swap_excerpt(text, old, new)
        if swapped is not None:
            text = swapped
            yield Replayed(entry, text, passed=False)
            continue

        # The file has been edited since.
        if _is_already_applied(text, old, new):
            yield Replayed(entry, text, passed=True)
            continue

        from .merge import merge_strictly

        merged, conflicts = merge_strictly(base=old.text, ours=text, theirs=new.text)
        if not conflicts:
            text = merged
            yield Replayed(entry, text, passed=False)
            continue

        further_entries = _take_entries_leading_to(text, entries, forward=forward)
        if not further_entries:
            raise _conflict_error(entry, conflicts, forward=forward)
        for skipped in (entry, *further_entries):
            yield Replayed(skipped, text, passed=True)


def _source_and_target(entry: Entry, *, forward: bool) -> tuple[Excerpt, Excerpt]:
    """Return the excerpt that an undo or a redo starts from, and the one that it leads to."""
    if forward:
        return entry.before, entry.after
    return entry.after, entry.before


def _is_already_applied(text: str, old: Excerpt, new: Excerpt) -> bool:
    """Return whether each field that the change would set has that value in the text."""
    data = parse(text, "the party file")
    old_data = parse(old.text, "the journal")
    new_data = parse(new.text, "the journal")
    edits = find_edits(old_data, new_data)
    return all(same(_value_at(data, edit.path), edit.new) for edit in edits)


def _value_at(data: Data, path: Address) -> Any:
    """Return the value at a path through nested tables, or None if there is none."""
    value: Any = data
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def _take_entries_leading_to(text: str, entries: Iterator[Entry], *, forward: bool) -> list[Entry]:
    """Return the next entries up to one that leads to this very text, or none if none does.

    There is one when `git checkout` has put back an earlier version of the file.
    """
    wanted = checksum(text)
    taken = []
    for entry in islice(entries, _LOOK_BACK):
        taken.append(entry)
        _, target = _source_and_target(entry, forward=forward)
        if target.checksum == wanted:
            return taken
    return []


def _conflict_error(entry: Entry, conflicts: list[KeyPath], *, forward: bool) -> Refused:
    """Return the error for an entry whose fields have been changed since."""
    dotted_keys = [".".join(path) for path in conflicts]
    fields = listing(dotted_keys, most=8)
    verb = "redone" if forward else "undone"
    return Refused(
        f"`hp {entry.command}` cannot be {verb}, because {fields} changed afterwards.",
        "Put that back as it was, or correct the party with `hp set`.",
    )
