"""The chronicle: the party's story as plain files, which git tracks. This is its text, and reading.

A file has a header, and then an entry for each command. An entry is a line with its time, a line
for each sentence, and a line of facts. The facts come last and have a checksum, so an entry that a
crash cut short cannot pass for a whole one. The sentences have none, so a person may mend them.
"""

import heapq
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import chain, islice
from math import inf
from pathlib import Path
from typing import NamedTuple

from hpcli.rules.errors import Message
from hpcli.rules.reports.steps import Step
from hpcli.rules.reports.writing import with_session_number
from hpcli.storage import disk

from .encoding import decode_step, encode_line, encode_step, is_intact, pieces_backwards
from .journal import Entry

FORMAT = 1
SUFFIX = ".txt"
NO_SESSION = "none"  # the session of what was played before the first
UNDATED = "undated"
FACTS_START = '{"id":'

_ENTRY_START = b"@ "
_HEADER_BYTES = 512
_HEADER = r"format: \d+\s+(session|continues): (\S+)\s+started: (\S+)\s+sequence: (\d{1,9})\s"
_NEEDS_ESCAPE = "\\\\(?=u[0-9a-f]{4})|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"


class Unreadable(Exception):
    """A header or an entry cannot be read. The message says why."""


class File(NamedTuple):
    """One file of the chronicle, and what its header says."""

    path: Path
    session: str  # the id that all the files of one session share
    started: str | None  # the real time of its first entry
    sequence: int  # it is above that of every file that its clone had, to order equal times
    begins_session: bool  # it does not merely continue one


class Block(NamedTuple):
    """The lines of an entry, which are not read yet."""

    offset: int  # where it starts in its file
    lines: list[bytes]

    @property
    def time(self) -> str | None:
        """The time in its first line. Raises `Unreadable` if that is no time."""
        return _read_time(self.lines[0].removeprefix(_ENTRY_START).decode(errors="replace").strip())

    @property
    def uid(self) -> str | None:
        """The id of its command, or None if it has no facts."""
        found = re.search(rb'(?m)^\{"id":"(\w+)"', b"".join(self.lines))
        return found[1].decode() if found else None


class Chronicle:
    """The chronicle of one party. What cannot be read is passed over, and told to `warn` once."""

    def __init__(self, folder: Path, warn: Callable[[Message], None] = lambda _: None) -> None:
        self._folder = folder
        self._warn = warn
        self._warned: set[str] = set()

    @cached_property
    def files(self) -> list[File]:
        """Every file, in an order that is the same in every clone. Only their headers are read."""
        files = []
        for found in os.scandir(self._folder):
            if found.name.endswith(SUFFIX) and found.is_file(follow_symlinks=False):
                try:
                    files.append(read_header(Path(found.path)))
                except Unreadable as problem:
                    self._pass_over(found.name, str(problem))
        return sorted(files, key=lambda one: (seconds_of(one.started), one.sequence, one.path.name))

    @cached_property
    def sessions(self) -> list[list[File]]:
        """The files of each session, by its number. Session 0 is what came before any.

        A file that continues a session which was undone belongs to the one before.
        """
        begun = {NO_SESSION} | {file.session for file in self.files if file.begins_session}
        by_id: dict[str, list[File]] = {NO_SESSION: []}
        for file in self.files:
            session = file.session if file.session in begun else next(reversed(by_id))
            by_id.setdefault(session, []).append(file)
        return list(by_id.values())

    def last_session(self, by: str | None = None) -> int:
        limit = seconds_of(by) if by else inf
        return sum(seconds_of(files[0].started) <= limit for files in self.sessions[1:])

    def latest(self) -> Iterator[list[Step]]:
        for number in reversed(range(len(self.sessions))):
            yield from self._commands(number, backwards=True)

    def story(
        self, last: int | None = None, session: int | None = None
    ) -> Callable[[], Iterator[Step]]:
        def read_steps() -> Iterator[Step]:
            if last is not None:
                yield from chain.from_iterable(reversed(list(islice(self.latest(), last))))
                return
            for number in range(len(self.sessions)):
                if session in (None, number):
                    yield from chain.from_iterable(self._commands(number))

        return read_steps

    def uids(self) -> set[str | None]:
        """Return the id of every command that has an entry."""
        return {block.uid for file in self.files for block in self._blocks(file)}

    def _commands(self, number: int, *, backwards: bool = False) -> Iterator[list[Step]]:
        """Yield the steps of each entry in a session's files, in the order of their times.

        An entry that two clones both have counts once.
        """
        files = self.sessions[number][::-1] if backwards else self.sessions[number]
        streams = [self._timed_blocks(file, backwards=backwards) for file in files]
        seen = set()
        for _, file, block in heapq.merge(*streams, key=lambda timed: timed[0], reverse=backwards):
            if block is None:
                continue
            try:
                uid, steps = decode_entry(block)
            except Unreadable as problem:
                line = file.path.read_bytes().count(b"\n", 0, block.offset) + 1
                self._pass_over(f"{file.path.name}, line {line}", str(problem))
                continue
            if uid not in seen:
                seen.add(uid)
                yield [with_session_number(step, number) for step in steps]

    def _timed_blocks(
        self, file: File, *, backwards: bool
    ) -> Iterator[tuple[float, File, Block | None]]:
        """Yield each block of a file with its time, which never turns back within the file."""
        seconds = inf if backwards else seconds_of(file.started)
        further = min if backwards else max
        yield seconds, file, None  # so that the file is opened only when its turn comes
        for block in self._blocks(file, backwards=backwards):
            with suppress(Unreadable):  # reading the entry will report it
                seconds = further(seconds, seconds_of(block.time))
            yield seconds, file, block

    def _blocks(self, file: File, *, backwards: bool = False) -> Iterator[Block]:
        try:
            if backwards:
                for start, lines in pieces_backwards(file.path, _ENTRY_START):
                    yield from reversed(list(split_blocks(lines, start)))
            else:
                with file.path.open("rb") as stream:
                    yield from split_blocks(stream)
        except OSError as cause:
            self._pass_over(file.path.name, disk.error_reason(cause))

    def _pass_over(self, place: str, reason: str) -> None:
        cause = f"{self._folder.name}/{place} is skipped: {reason}."
        if cause not in self._warned:
            self._warned.add(cause)
            self._warn(Message(cause, "Correct it, or delete it."))


def encode_header(file: File) -> bytes:
    label = "session" if file.begins_session else "continues"
    return (
        f"format: {FORMAT}\n{label}: {file.session}\n"
        f"started: {file.started or UNDATED}\nsequence: {file.sequence}\n"
    ).encode()


def read_header(path: Path) -> File:
    """Return a file with what its header says, or raise `Unreadable`."""
    try:
        with path.open("rb") as stream:
            text = stream.read(_HEADER_BYTES).decode("utf-8-sig", errors="replace")
    except OSError as cause:
        raise Unreadable(disk.error_reason(cause)) from None
    declared = re.match(r"format: (\d{1,9})\s", text)
    if declared and int(declared[1]) > FORMAT:
        raise Unreadable(f"it is in format {declared[1]}, which needs a newer hp")
    parts = re.match(_HEADER, text)
    if not parts:
        raise Unreadable("its first four lines are not a header")
    label, session, started, sequence = parts.groups()
    return File(path, session, _read_time(started), int(sequence), label == "session")


def _read_time(written: str) -> str | None:
    if written == UNDATED:
        return None
    with suppress(ValueError):
        time = datetime.fromisoformat(written)
        if time.tzinfo:
            return time.isoformat()
    raise Unreadable("its time is not like 2026-03-01T19:30:00+01:00")


def seconds_of(time: str | None) -> float:
    """Return a number by which times can be put in order. An unknown time comes before all."""
    return -inf if time is None else datetime.fromisoformat(time).timestamp()


def encode_entry(entry: Entry) -> bytes:
    """Return an entry's lines, after a blank one. A session has no number, as that can change."""
    text = f"\n@ {entry.time or UNDATED}\n"
    steps = [encode_step(with_session_number(step, None)) for step in entry.steps]
    for step in steps:
        for event in step["events"]:
            text += f"- {_escape(event.pop('text'))}\n"
    return text.encode() + encode_line({"id": entry.uid, "steps": steps})


def decode_entry(block: Block) -> tuple[str, list[Step]]:
    """Return the id and the steps of an entry, or raise `Unreadable`."""
    lines = block.lines[1:]
    if not lines or not is_intact(lines[-1]):
        raise Unreadable("its last line, which has the facts, is missing or changed")
    record = json.loads(lines.pop())
    sentences = _read_sentences(lines)

    events = [event for step in record["steps"] for event in step["events"]]
    if len(sentences) != len(events):
        raise Unreadable(f"it has {len(sentences)} lines with a dash, and needs {len(events)}")
    for event, sentence in zip(events, sentences, strict=True):
        event["text"] = sentence
    time = block.time
    return record["id"], [decode_step(step, time) for step in record["steps"]]


def _read_sentences(lines: list[bytes]) -> list[str]:
    """Return the sentences that begin with a dash. An editor may have wrapped one."""
    sentences: list[str] = []
    for line in lines:
        try:
            text = line.decode().rstrip("\r\n")
        except UnicodeDecodeError:
            raise Unreadable("it is not UTF-8") from None
        if text.startswith("- "):
            sentences.append(_unescape(text[2:]))
        elif sentences:
            sentences[-1] += f" {_unescape(text.strip())}"
    return sentences


def _escape(text: str) -> str:
    """Return a sentence as one line, with a `\\u` escape for each control character."""
    return re.sub(_NEEDS_ESCAPE, lambda found: f"\\u{ord(found[0]):04x}", text)


def _unescape(text: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), text)


def split_blocks(lines: Iterable[bytes], start: int = 0) -> Iterator[Block]:
    """Yield the lines of each entry, without blank ones. `start` is the first line's offset."""
    block = None  # the header is in none
    is_whole = False
    end = start
    for line in lines:
        end += len(line)
        if not line.strip():
            continue
        # Whatever follows the facts is a block too, so that it spoils no entry and is reported.
        has_lost_its_time = block is None and line.startswith((b"- ", b"{"))
        if line.startswith(_ENTRY_START) or is_whole or has_lost_its_time:
            if block:
                yield block
            block = Block(end - len(line), [])
        if block:
            block.lines.append(line)
        is_whole = line.startswith(FACTS_START.encode())
    if block:
        yield block
