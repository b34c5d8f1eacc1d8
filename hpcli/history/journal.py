"""The journal: one line of JSON for each command, undo and redo.

It only grows, and is read from its end. A line is written after the party file, so the journal may
lack something that happened but never holds something that did not. A line that fails its checksum
is skipped.
"""

import json
import os
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count, islice, pairwise, takewhile
from pathlib import Path
from typing import Literal, NamedTuple
from zlib import crc32

from hpcli.files import disk
from hpcli.files.toml_outline import StatementId, Statements, by_id, outline
from hpcli.model.containers import Struct
from hpcli.model.errors import BadInput, HpError, Refused
from hpcli.story.steps import Step, in_session, session_of

from .encoding import Json, decode_step, encode_line, encode_step, is_intact, pieces_backwards

FORMAT = 2
_READABLE_STARTS = tuple(b'{"format":%d,' % number for number in range(1, FORMAT + 1))
_LOOK_BACK = 1000  # how many commands may have been played since the last commit
_ITEM_DEPTH = 2  # the length of a creature's or a setting's path, such as characters.marcus

# A command that was undone is redoable until another command is recorded.
_Status = Literal["done", "redoable", "undone"]


class Excerpt(Struct):
    """The changed parts of one version of the party file. Joined, they are TOML too."""

    checksum: str  # of the whole file
    parts: list[tuple[int, str]]  # each with its offset, in characters

    @property
    def text(self) -> str:
        return "".join(part for _, part in self.parts)


class Entry(NamedTuple):
    """A command that changed the party."""

    command: str
    steps: list[Step]
    before: Excerpt
    after: Excerpt
    uid: str  # no other command has it, in this clone or any other
    time: str | None  # the real time, which versions 1.0.0 and 1.1.0 did not record
    id: int = 0  # it is given when the entry is written

    @property
    def changes_party(self) -> bool:
        """A note or a session does not, and is only in the story."""
        return bool(self.before.parts or self.after.parts)


class Journal:
    """The journal of one party file. The commands whose uids are in `without` count as undone."""

    def __init__(self, party_file: Path, without: Container[str] = ()) -> None:
        self._party_file = party_file
        self._without = without
        self.path = disk.sidecar_path(party_file, "journal")

    def record(self, entry: Entry) -> None:
        record = {
            "command": entry.command,
            "uid": entry.uid,
            "time": entry.time,
            "steps": list(map(encode_step, entry.steps)),
            "before": {"checksum": entry.before.checksum, "parts": entry.before.parts},
            "after": {"checksum": entry.after.checksum, "parts": entry.after.parts},
        }
        self._append(record)

    def mark(self, action: Literal["undo", "redo"], entries: list[Entry]) -> None:
        self._append({action: [entry.id for entry in entries]})

    def done(self) -> Iterator[Entry]:
        """Yield the commands that are not undone, newest first."""
        return map(_decode_entry, self._done_records())

    def done_in_order(self) -> Iterator[Entry]:
        """Yield the commands that are not undone, oldest first."""
        offsets = [record["offset"] for record in self._done_records()]
        return map(_decode_entry, self._records_at(offsets[::-1]))

    def redoable(self) -> Iterator[Entry]:
        """Yield the commands that can be redone, next first."""
        undone = takewhile(lambda command: command[1] != "done", self._commands())
        records = [record for record, status in undone if status == "redoable"]
        return map(_decode_entry, reversed(records))

    def discarded(self, text: str | None = None) -> list[Entry]:
        """Return the last commands, if git has thrown away their changes, as `git reset` does.

        `text` is the party file's, if the caller has read it. Git is asked only if that is an
        earlier version. Notes are never listed.
        """
        if not disk.is_in_git(self._party_file):
            return []
        with suppress(HpError):  # where anything is in doubt, the story stays as it is
            if text is None:
                text = disk.read_regular_file(self._party_file, "the party")
            entries = self._changes_since(text)
            if entries and (since := entries[-1].time):
                from .git import Repository

                if Repository(self._party_file, "the log").has_no_change_since(since):
                    return entries
        return []

    def _changes_since(self, text: str) -> list[Entry]:
        """Return the changes since the party file last had this text, newest first, if it had."""
        wanted = checksum(text)
        if not any(wanted.encode() in line for _, line in islice(self._intact_lines(), _LOOK_BACK)):
            return []  # this is far quicker than parsing them, after every edit or pull
        later = []
        for record in islice(self._done_records(), _LOOK_BACK):
            if record["after"]["checksum"] != wanted:
                later.append(record)
            if wanted in (record["before"]["checksum"], record["after"]["checksum"]):
                return [entry for entry in map(_decode_entry, later) if entry.changes_party]
        return []

    def latest(self) -> Iterator[list[Step]]:
        return map(_decode_steps, self._done_records())

    def story(
        self, last: int | None = None, session: int | None = None
    ) -> Callable[[], Iterator[Step]]:
        offsets = []
        for record in islice(self._done_records(), last):
            offsets.append(record["offset"])
            if session and session in map(session_of, _decode_steps(record)):
                break

        def read_steps() -> Iterator[Step]:
            records = self._records_at(offsets[::-1])
            steps = (step for record in records for step in _decode_steps(record))
            return steps if session is None else in_session(steps, session)

        return read_steps

    def last_session(self) -> int:
        numbers = (session_of(step) for steps in self.latest() for step in reversed(steps))
        return next(filter(None, numbers), 0)

    def set_aside(self) -> Path | None:
        """Rename any journal, so that a new party does not inherit it, and return its new path."""
        if not self.path.exists():
            return None
        paths = (self.path.with_name(f"{self.path.name}.{number}") for number in count(1))
        return self.path.rename(next(path for path in paths if not path.exists()))

    def _append(self, record: Json) -> None:
        disk.touch_like(self._party_file, self.path)
        with self.path.open("a+b") as stream:
            size = stream.seek(0, os.SEEK_END)
            # The size is an id that no other line has, and it costs no reading.
            line = encode_line({"format": FORMAT, "id": size, **record})
            stream.seek(max(size - 1, 0))
            if stream.read(1) not in (b"", b"\n"):
                line = b"\n" + line  # a crash cut the line above short
            stream.write(line)

    def _done_records(self) -> Iterator[Json]:
        done = (record for record, status in self._commands() if status == "done")
        return (record for record in done if record.get("uid") not in self._without)

    def _commands(self) -> Iterator[tuple[Json, _Status]]:
        """Yield each command's record, with its line's `offset` added, newest first."""
        statuses: dict[int, _Status] = {}
        after_undo: _Status = "redoable"
        for offset, line in self._intact_lines():
            if not line.startswith(_READABLE_STARTS):
                advice = "Upgrade hp, or delete that file to start afresh."
                raise Refused(f"A newer hp wrote {self.path}.", advice)
            record = json.loads(line)
            if "command" in record:
                record["offset"] = offset
                yield record, statuses.pop(record["id"], "done")
                after_undo = "undone"
            # The latest undo or redo is read first, and it is the one that counts.
            for entry_id in record.get("undo", ()):
                statuses.setdefault(entry_id, after_undo)
            for entry_id in record.get("redo", ()):
                statuses.setdefault(entry_id, "done")

    def _intact_lines(self) -> Iterator[tuple[int, bytes]]:
        """Yield each line's offset and content, last first. A missing journal has no lines."""
        try:
            for start, lines in pieces_backwards(self.path):
                offset = start + sum(map(len, lines))
                for line in reversed(lines):
                    offset -= len(line)
                    if is_intact(line):
                        yield offset, line.strip()
        except FileNotFoundError:
            return
        except OSError as cause:
            problem = f"{self.path} cannot be read: {disk.error_reason(cause)}."
            raise Refused(problem, "Mend or delete it.") from None

    def _records_at(self, offsets: list[int]) -> Iterator[Json]:
        if not offsets:
            return  # the file may not exist
        with self.path.open("rb") as stream:
            for offset in offsets:
                stream.seek(offset)
                yield json.loads(stream.readline().strip())


def _decode_entry(record: Json) -> Entry:
    return Entry(
        command=record["command"],
        steps=_decode_steps(record),
        before=Excerpt(record["before"]["checksum"], record["before"]["parts"]),
        after=Excerpt(record["after"]["checksum"], record["after"]["parts"]),
        uid=record.get("uid") or f"{record['crc']}{record['id']:x}",
        time=record.get("time"),
        id=record["id"],
    )


def _decode_steps(record: Json) -> list[Step]:
    return [decode_step(step, record.get("time")) for step in record["steps"]]


def real_time() -> str:
    """Return the local time in ISO 8601, or the time in UTC that SOURCE_DATE_EPOCH fixes."""
    fixed = os.environ.get("SOURCE_DATE_EPOCH")
    if not fixed:
        return datetime.now().astimezone().isoformat(timespec="seconds")
    try:
        return datetime.fromtimestamp(int(fixed), UTC).isoformat()
    except (ValueError, OverflowError, OSError):
        cause = f"SOURCE_DATE_EPOCH is {fixed[:40]!r}, which is not a time."
        raise BadInput(cause, "Give the seconds since 1970, or unset it.") from None


def unique_id() -> str:
    return os.urandom(6).hex()


def checksum(text: str) -> str:
    return f"{len(text)}-{crc32(text.encode()):08x}"


def cut_excerpts(before: str, after: str) -> tuple[Excerpt, Excerpt]:
    """Return an excerpt of each version of a file.

    They hold each changed creature or setting whole, with enough around it to find its place again.
    """
    old = by_id(outline(before))
    new = by_id(outline(after))
    paths = {each: statement.path[:_ITEM_DEPTH] for each, statement in (old | new).items()}
    changed_items = {item for each, item in paths.items() if old.get(each) != new.get(each)}
    wanted = {each for each, item in paths.items() if item in changed_items}

    if unshared := old.keys() ^ new.keys():  # most saves only change values
        for neighbours in (*pairwise(old), *pairwise(new)):
            if not unshared.isdisjoint(neighbours):
                wanted.update(neighbours)
    sections = {side[each].section for side in (old, new) for each in wanted if each in side}
    wanted |= {(section, True) for section in sections}  # their headers
    return _cut_excerpt(before, old, wanted), _cut_excerpt(after, new, wanted)


def _cut_excerpt(text: str, statements: Statements, wanted: set[StatementId]) -> Excerpt:
    """Return the wanted statements of a text. Those that follow each other make one part."""
    spans: list[tuple[int, int]] = []
    end = 0
    for statement_id, statement in statements.items():
        start = end
        end = start + len(statement.text)
        if statement_id in wanted:
            if spans and spans[-1][1] == start:
                start, _ = spans.pop()
            spans.append((start, end))
    return Excerpt(checksum(text), [(start, text[start:end]) for start, end in spans])
