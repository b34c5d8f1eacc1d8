"""Undoing and redoing the journal's entries, on a file that may have been edited since."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from hpcli.files.toml_syntax import parse, same
from hpcli.files.toml_values import find_edits
from hpcli.model.errors import Refused
from hpcli.model.words import listing

from .journal import Entry, Excerpt, checksum

_LOOK_BACK = 10_000  # how many entries are searched for a version that git has put back


class Replayed(NamedTuple):
    """An entry that has been undone or redone."""

    entry: Entry
    text: str  # the file afterwards
    passed: bool = False  # it was skipped, because the file or the chronicle was that way already


def replay(
    text: str, entries: Iterator[Entry], is_told: Callable[[Entry], bool] | None, *, forward: bool
) -> Iterator[Replayed]:
    """Undo the entries one by one, or with `forward` redo them, for as long as the caller asks.

    `is_told` asks the chronicle, if there is one, whether it has an entry.
    Raise Refused at an entry whose fields have been changed since.
    """
    for entry in entries:
        if not entry.changes_party:
            yield Replayed(entry, text, passed=is_told is not None and is_told(entry) == forward)
            continue

        old, new = (entry.before, entry.after) if forward else (entry.after, entry.before)
        if (swapped := _swap(text, old, new)) is not None:
            text = swapped
            yield Replayed(entry, text)
            continue

        # The file has been edited since.
        if _is_already_applied(text, old, new):
            yield Replayed(entry, text, passed=True)
            continue

        from .merge import merge_strictly

        merged, conflicts = merge_strictly(base=old.text, ours=text, theirs=new.text)
        if not conflicts:
            text = merged
            yield Replayed(entry, text)
        elif further := _take_entries_leading_to(text, entries, forward=forward):
            yield from (Replayed(skipped, text, passed=True) for skipped in (entry, *further))
        else:
            fields = listing(map(".".join, conflicts), most=8)
            verb = "redone" if forward else "undone"
            raise Refused(
                f"`hp {entry.command}` cannot be {verb}, because {fields} changed afterwards.",
                "Put that back as it was, or correct the party with `hp set`.",
            )


def _swap(text: str, old: Excerpt, new: Excerpt) -> str | None:
    """Return the version that `new` was cut from, or None unless `old` was cut from this text."""
    if checksum(text) != old.checksum:
        return None
    for offset, part in reversed(old.parts):
        text = text[:offset] + text[offset + len(part) :]
    for offset, part in new.parts:
        text = text[:offset] + part + text[offset:]
    return text if checksum(text) == new.checksum else None


def _is_already_applied(text: str, old: Excerpt, new: Excerpt) -> bool:
    """Return whether each field that the change would set has that value in the text."""
    data = parse(text, "the party file")
    for edit in find_edits(parse(old.text, "the journal"), parse(new.text, "the journal")):
        value: Any = data
        for key in edit.path:
            value = value.get(key) if isinstance(value, dict) else None
        if not same(value, edit.new):
            return False
    return True


def _take_entries_leading_to(text: str, entries: Iterator[Entry], *, forward: bool) -> list[Entry]:
    """Return the next entries up to one that leads to this very text, or none if none does.

    There is one when `git checkout` has put back an earlier version of the file.
    """
    wanted = checksum(text)
    taken = []
    for entry in islice(entries, _LOOK_BACK):
        if forward or entry.changes_party:  # putting back the party has undone no note
            taken.append(entry)
        target = entry.after if forward else entry.before
        if target.checksum == wanted:
            return taken
    return []
