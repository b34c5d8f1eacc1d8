"""The journal: one line of JSON for each command, undo and redo.

It only grows, and is read from its end. A line is written after the party file, so the journal may
lack something that happened but never holds something that did not. A line that fails its checksum
is skipped.
"""

import json
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from hpcli.rules.errors import Refused
from hpcli.rules.reports.steps import Step
from hpcli.rules.reports.story import in_session, session_of
from hpcli.storage import disk

from .encoding import (
    Json,
    decode_excerpt,
    decode_step,
    encode_excerpt,
    encode_line,
    encode_step,
    is_intact,
)
from .excerpts import Excerpt

FORMAT = 2
_READABLE_STARTS = tuple(b'{"format":%d,' % number for number in range(1, FORMAT + 1))
_BLOCK_BYTES = 64 * 1024


class Entry(NamedTuple):
    """A command that changed the party."""

    command: str
    steps: list[Step]
    before: Excerpt
    after: Excerpt
    id: int = 0
    uid: str = ""  # no other command has it, in this clone or any other
    time: str | None = None  # the real time, which versions 1.0.0 and 1.1.0 did not record


class _Status(NamedTuple):
    """What the last undo or redo of a command made of it."""

    undone: bool
    recent: bool  # no command has been recorded since that undo or redo


_NEVER_UNDONE = _Status(undone=False, recent=False)


class Journal:
    """The journal of one party file."""

    def __init__(self, party_file: Path) -> None:
        self._party_file = party_file
        self.path = disk.sidecar_path(party_file, "journal")

    def record(self, entry: Entry) -> None:
        """Add a command."""
        self._append(_encode_entry(entry))

    def mark(self, action: Literal["undo", "redo"], entries: list[Entry]) -> None:
        """Add an `undo` or a `redo` of these entries."""
        ids = [entry.id for entry in entries]
        self._append({action: ids})

    def done(self) -> Iterator[Entry]:
        """Yield the commands that are not undone, newest first."""
        for record in self._done_records():
            yield _decode_entry(record)

    def done_in_order(self) -> Iterator[Entry]:
        """Yield the commands that are not undone, oldest first."""
        offsets = [record["offset"] for record in self._done_records()]
        yield from map(_decode_entry, self._records_at(offsets[::-1]))

    def redoable(self) -> list[Entry]:
        """Return the commands that can be redone, next first. After a new command, none can."""
        entries = []
        for record, status in self._commands():
            if not status.undone:
                break
            if status.recent:
                entries.append(_decode_entry(record))
        entries.reverse()
        return entries

    def latest(self) -> Iterator[list[Step]]:
        """Yield the steps of each command that is not undone, the newest command first."""
        for record in self._done_records():
            yield _decode_steps(record)

    def story(
        self, last: int | None = None, session: int | None = None
    ) -> Callable[[], Iterator[Step]]:
        """Return a function that yields the steps of the commands not undone, oldest first.

        `last` limits it to so many commands, or `session` to that one. Only one command is in
        memory at a time, and nothing before that stretch is read.
        """
        offsets = []
        for record in islice(self._done_records(), last):
            offsets.append(record["offset"])
            if session and _begins_session(record, session):
                break

        def read_steps() -> Iterator[Step]:
            for record in self._records_at(offsets[::-1]):
                yield from _decode_steps(record)

        if session is None:
            return read_steps
        return lambda: in_session(read_steps(), session)

    def _records_at(self, offsets: list[int]) -> Iterator[Json]:
        """Yield the records of the lines at these offsets, which are known to be intact."""
        if not offsets:
            return  # the file may not exist
        with self.path.open("rb") as stream:
            for offset in offsets:
                stream.seek(offset)
                yield json.loads(stream.readline().strip())

    def last_session(self) -> int:
        """Return the number of the latest session, or 0 if none has begun."""
        for entry in self.done():
            for step in reversed(entry.steps):
                number = session_of(step)
                if number:
                    return number
        return 0

    def set_aside(self) -> Path | None:
        """Rename any journal, so that a new party does not inherit it, and return its new path."""
        if not self.path.exists():
            return None
        number = 1
        while True:
            new_path = self.path.with_name(f"{self.path.name}.{number}")
            if not new_path.exists():
                return self.path.rename(new_path)
            number += 1

    def _append(self, record: Json) -> None:
        """Write a record as the last line."""
        disk.touch_like(self._party_file, self.path)
        with self.path.open("a+b") as stream:
            size = stream.seek(0, os.SEEK_END)
            # The size is an id that no other line has, and it costs no reading.
            line = encode_line({"format": FORMAT, "id": size, **record})
            stream.seek(max(size - 1, 0))
            last_byte = stream.read(1)
            if last_byte not in (b"", b"\n"):
                line = b"\n" + line  # a crash cut the line above short
            stream.write(line)

    def _done_records(self) -> Iterator[Json]:
        """Yield the record of each command that is not undone, newest first."""
        for record, status in self._commands():
            if not status.undone:
                yield record

    def _commands(self) -> Iterator[tuple[Json, _Status]]:
        """Yield each command's record and status, newest first."""
        statuses: dict[int, _Status] = {}
        recent = True
        for record in self._records():
            if "command" in record:
                yield record, statuses.pop(record["id"], _NEVER_UNDONE)
                recent = False
            undone = "undo" in record
            action = "undo" if undone else "redo"
            for entry_id in record.get(action, ()):
                # The latest undo or redo is read first, and it is the one that counts.
                statuses.setdefault(entry_id, _Status(undone=undone, recent=recent))

    def _records(self) -> Iterator[Json]:
        """Yield the record of each intact line, newest first, with the line's `offset` added."""
        for offset, line in self._lines():
            if not is_intact(line):
                continue
            if not line.startswith(_READABLE_STARTS):
                raise Refused(
                    f"A newer hp wrote {self.path}.",
                    "Upgrade hp, or delete that file to start afresh.",
                )
            record = json.loads(line)
            record["offset"] = offset
            yield record

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Yield each line's offset and content, last first. A missing journal has no lines."""
        try:
            with self.path.open("rb") as stream:
                yield from _read_lines_backwards(stream)
        except FileNotFoundError:
            return
        except OSError as cause:
            raise Refused(
                f"{self.path} cannot be read: {disk.error_reason(cause)}.", "Mend or delete it."
            ) from None


def _read_lines_backwards(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Yield each line's offset and stripped content, last first, reading a block at a time."""
    end = stream.seek(0, os.SEEK_END)
    partial_line = b""  # the first line of the block last read, which may begin before that block
    while end > 0:
        # Blocks grow with a long line, so that it is not copied over and over.
        block_size = max(_BLOCK_BYTES, len(partial_line))
        start = max(end - block_size, 0)
        stream.seek(start)
        block = stream.read(end - start) + partial_line
        offset = end + len(partial_line) + 1  # of the line after the block
        partial_line, *lines = block.split(b"\n")
        for line in reversed(lines):
            offset -= len(line) + 1
            yield offset, line.strip()
        end = start
    yield 0, partial_line.strip()


def _encode_entry(entry: Entry) -> Json:
    """Return a command's record. It gets its id when it is written."""
    return {
        "command": entry.command,
        "uid": entry.uid,
        "time": entry.time,
        "steps": list(map(encode_step, entry.steps)),
        "before": encode_excerpt(entry.before),
        "after": encode_excerpt(entry.after),
    }


def _decode_entry(record: Json) -> Entry:
    """Return the entry in a command's record."""
    return Entry(
        command=record["command"],
        steps=_decode_steps(record),
        before=decode_excerpt(record["before"]),
        after=decode_excerpt(record["after"]),
        id=record["id"],
        uid=record.get("uid") or f"{record['crc']}{record['id']:x}",
        time=record.get("time"),
    )


def _decode_steps(record: Json) -> list[Step]:
    return [decode_step(step, record.get("time")) for step in record["steps"]]


def _begins_session(record: Json, number: int) -> bool:
    return any(session_of(step) == number for step in _decode_steps(record))
