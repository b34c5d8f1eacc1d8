"""Taking journal entries back, or playing them again, on a file that may have been edited since."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple

from hpcli.rules.errors import Refused
from hpcli.rules.words import listing
from hpcli.storage.toml.inline import edits
from hpcli.storage.toml.outline import Address
from hpcli.storage.toml.syntax import parse, same

from .excerpts import Excerpt, checksum, swap
from .journal import Entry

_LOOK_BACK = 10_000  # entries in which to find the state that git has put back


class Replayed(NamedTuple):
    entry: Entry
    text: str  # the file afterwards
    passed: bool  # the file was that way already


def replay(text: str, entries: Iterator[Entry], *, forward: bool) -> Iterator[Replayed]:
    """Undo the entries one after another, or with `forward` redo them, for as long as the caller asks."""
    for entry in entries:
        old, new = (entry.before, entry.after) if forward else (entry.after, entry.before)
        if not old.parts and not new.parts:  # a note, which is in the journal alone
            yield Replayed(entry, text, passed=False)
        elif (exact := swap(text, old, new)) is not None:
            yield Replayed(entry, text := exact, passed=False)
        elif _holds_already(text, old, new):
            yield Replayed(entry, text, passed=True)
        else:
            from .merge import merge

            merged = merge(old.text, text, new.text, strict=True)
            if not merged.conflicts:
                yield Replayed(entry, text := merged.ours, passed=False)
            elif run := _run_to(text, entries, forward=forward):
                yield from (Replayed(other, text, passed=True) for other in (entry, *run))
            else:
                fields = listing((".".join(path) for path in merged.conflicts), most=8)
                done = "redone" if forward else "undone"
                raise Refused(
                    f"`hp {entry.command}` cannot be {done}: {fields} changed since.",
                    "Put that back as it was, or correct the party with `hp set`.",
                )


def _holds_already(text: str, old: Excerpt, new: Excerpt) -> bool:
    """Whether each field that the change would set has that value."""
    data: Any = parse(text, "the party file")

    def value(path: Address) -> Any:
        return reduce(
            lambda table, key: table.get(key) if isinstance(table, dict) else None, path, data
        )

    changes = edits(parse(old.text, "the journal"), parse(new.text, "the journal"))
    return all(same(value(edit.path), edit.new) for edit in changes)


def _run_to(text: str, entries: Iterator[Entry], *, forward: bool) -> list[Entry]:
    """The entries up to the one that leads to this very text, as after `git checkout`. Else none."""
    run, wanted = [], checksum(text)
    for entry in islice(entries, _LOOK_BACK):
        run.append(entry)
        if (entry.after if forward else entry.before).checksum == wanted:
            return run
    return []
