"""The journal: one line of JSON for each command, undo and redo. It only grows, and is read from its end.

A line is written after the party file, so the journal may lack something that happened but never
holds something that did not. A line that fails its checksum is passed over.
"""

import itertools
import json
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zlib import crc32

from hpcli.rules.errors import Refused
from hpcli.rules.reports.story import Step, session_of
from hpcli.storage import disk

from .encoding import decode_excerpt, decode_step, encode_excerpt, encode_step
from .excerpts import Excerpt

FORMAT = 2
_READABLE = tuple(b'{"format":%d,' % number for number in range(1, FORMAT + 1))
_BLOCK = 64 * 1024
_SEAL = b',"crc":"%08x"}'
_SEAL_LENGTH = len(_SEAL % 0)


class Entry(NamedTuple):
    """A command that changed the party."""

    command: str
    steps: list[Step]
    before: Excerpt
    after: Excerpt
    id: int = 0


class Journal:
    def __init__(self, party_file: Path) -> None:
        self._party_file = party_file
        self.path = disk.own_file(party_file, "journal")

    def record(self, entry: Entry) -> None:
        steps = list(map(encode_step, entry.steps))
        before, after = encode_excerpt(entry.before), encode_excerpt(entry.after)
        self._append({"command": entry.command, "steps": steps, "before": before, "after": after})

    def mark(self, action: Literal["undo", "redo"], entries: list[Entry]) -> None:
        """Note an `undo` or a `redo` of these entries."""
        self._append({action: [entry.id for entry in entries]})

    def done(self) -> Iterator[Entry]:
        """What has happened and is not undone, newest first."""
        return (_entry(record) for record, undone, _ in self._commands() if not undone)

    def story(self, last: int | None = None) -> Callable[[], Iterator[Step]]:
        """A reader of the steps that stand, oldest first. It holds only one entry at a time."""
        offsets = list(
            islice((record["offset"] for record, undone, _ in self._commands() if not undone), last)
        )

        def steps() -> Iterator[Step]:
            if offsets:
                with self.path.open("rb") as stream:
                    for offset in reversed(offsets):
                        stream.seek(offset)
                        yield from map(decode_step, json.loads(stream.readline().strip())["steps"])

        return steps

    def last_session(self) -> int:
        numbers = (session_of(step) for entry in self.done() for step in reversed(entry.steps))
        return next(filter(None, numbers), 0)

    def set_aside(self) -> Path | None:
        """Keep the journal of a party that is gone from telling the story of a new one."""
        if not self.path.exists():
            return None
        names = (self.path.with_name(f"{self.path.name}.{number}") for number in itertools.count(1))
        return self.path.rename(next(path for path in names if not path.exists()))

    def undone(self) -> list[Entry]:
        """What can be redone, next first. A new command ends that."""
        found = []
        for record, undone, recent in self._commands():
            if not undone:
                break
            if recent:
                found.append(_entry(record))
        return found[::-1]

    def _commands(self) -> Iterator[tuple[dict[str, Any], bool, bool]]:
        """Each command, newest first; whether it is undone; and whether that was since the last command."""
        marks: dict[int, tuple[bool, bool]] = {}
        recent = True
        for record in self._records():
            if "command" in record:
                yield record, *marks.pop(record["id"], (False, False))
                recent = False
            for number in record.get("undo", record.get("redo", ())):
                marks.setdefault(number, ("undo" in record, recent))

    def _append(self, record: dict[str, Any]) -> None:
        disk.touch_like(self._party_file, self.path)
        with self.path.open("a+b") as stream:
            size = stream.seek(0, os.SEEK_END)
            stream.seek(max(size - 1, 0))
            torn = stream.read(1) not in (b"", b"\n")
            # Its offset is a number that no other line has, and costs no reading.
            body = json.dumps(
                {"format": FORMAT, "id": size, **record}, separators=(",", ":")
            ).encode()[:-1]
            stream.write(b"\n" * torn + body + _SEAL % crc32(body) + b"\n")

    def _records(self) -> Iterator[dict[str, Any]]:
        for offset, line in self._lines():
            if line[-_SEAL_LENGTH:] != _SEAL % crc32(line[:-_SEAL_LENGTH]):
                continue
            if not line.startswith(_READABLE):
                raise Refused(
                    f"A newer hp wrote {self.path}.",
                    "Upgrade hp, or delete that file to start afresh.",
                )
            yield json.loads(line) | {"offset": offset}

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line and its offset, last first."""
        try:
            with self.path.open("rb") as stream:
                end, pending = stream.seek(0, os.SEEK_END), b""
                while end:
                    start = stream.seek(max(end - max(_BLOCK, len(pending)), 0))
                    offset = end + len(pending) + 1
                    pending, *lines = (stream.read(end - start) + pending).split(b"\n")
                    for line in reversed(lines):
                        offset -= len(line) + 1
                        yield offset, line.strip()
                    end = start
                yield 0, pending.strip()
        except FileNotFoundError:
            return
        except OSError as cause:
            raise Refused(
                f"{self.path} cannot be read: {disk.reason(cause)}.", "Mend or delete it."
            ) from None


def _entry(record: dict[str, Any]) -> Entry:
    before, after = decode_excerpt(record["before"]), decode_excerpt(record["after"])
    return Entry(
        record["command"], list(map(decode_step, record["steps"])), before, after, record["id"]
    )
