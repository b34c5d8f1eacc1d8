"""The text of a chronicle's file: a header, and then an entry for each command.

An entry is a line with its time, a line for each sentence, and a line of facts. The facts come last
and have a checksum, so an entry that a crash cut short cannot pass for a whole one. The sentences
have none, so a person may mend them.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from hpcli.rules.reports.steps import Step
from hpcli.rules.reports.writing import with_session_number
from hpcli.storage.history.encoding import decode_step, encode_line, encode_step, is_intact

FORMAT = 1
NO_SESSION = "none"  # the session of what was played before the first
FACTS_START = '{"id":'

_UNDATED = "undated"
_ENTRY_START = b"@ "
_PIECE_BYTES = 64 * 1024
_HEADER = r"format: (\d+)\s+(session|continues): (\S+)\s+started: (\S+)\s+sequence: (\d{1,9})\s"
_NEEDS_ESCAPE = "\\\\(?=u[0-9a-f]{4})|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"


class Unreadable(Exception):
    """A header or an entry cannot be read. The message says why."""


class Header(NamedTuple):
    """What a file says of itself."""

    session: str  # the id that all the files of one session share
    started: str | None  # the real time of its first entry
    sequence: int  # it is above that of every file that its clone had, to order equal times
    begins_session: bool  # it does not merely continue one


class Entry(NamedTuple):
    """One command, or the part of a script that lies in one session."""

    uid: str
    time: str | None
    steps: list[Step]


class Block(NamedTuple):
    """The lines of an entry, which are not read yet."""

    offset: int  # where it starts in its file
    lines: list[bytes]

    @property
    def time(self) -> str | None:
        """The time in its first line. Raises `Unreadable` if that is no time."""
        return _read_time(self.lines[0].removeprefix(_ENTRY_START).decode(errors="replace"))

    @property
    def uid(self) -> str | None:
        """The id of its command, or None if it has no facts."""
        found = re.search(rb'(?m)^\{"id":"(\w+)"', b"".join(self.lines))
        return found[1].decode() if found else None


def encode_header(header: Header) -> bytes:
    started = header.started or _UNDATED
    label = "session" if header.begins_session else "continues"
    lines = [f"format: {FORMAT}", f"{label}: {header.session}", f"started: {started}"]
    return "\n".join([*lines, f"sequence: {header.sequence}\n"]).encode()


def decode_header(start_of_file: bytes) -> Header:
    """Return the header at the start of a file, or raise `Unreadable`."""
    text = start_of_file.decode("utf-8-sig", errors="replace")
    declared = re.match(r"format: (\d{1,9})\s", text)
    if declared and int(declared[1]) > FORMAT:
        raise Unreadable(f"it is in format {declared[1]}, which needs a newer hp")
    parts = re.match(_HEADER, text)
    if not parts:
        raise Unreadable("its first four lines are not a header")
    _, label, session, started, sequence = parts.groups()
    return Header(session, _read_time(started), int(sequence), begins_session=label == "session")


def _read_time(written: str) -> str | None:
    """Return a time in ISO 8601, or None for `undated`. Raise `Unreadable` for anything else."""
    if written.strip() == _UNDATED:
        return None
    try:
        time = datetime.fromisoformat(written.strip())
    except ValueError:
        time = None
    if time is None or time.tzinfo is None:
        raise Unreadable("its time is not like 2026-03-01T19:30:00+01:00")
    return time.isoformat()


def encode_entry(entry: Entry) -> bytes:
    """Return an entry's lines, after a blank one. A session has no number, as that can change."""
    lines = ["", f"@ {entry.time or _UNDATED}"]
    steps = [encode_step(with_session_number(step, None)) for step in entry.steps]
    for step in steps:
        for event in step["events"]:
            lines.append(f"- {_escape(event.pop('text'))}")
    text = "\n".join(lines) + "\n"
    return text.encode() + encode_line({"id": entry.uid, "steps": steps})


def decode_entry(block: Block) -> Entry:
    """Return the entry in some lines, or raise `Unreadable`."""
    lines = [line.rstrip(b"\r\n") for line in block.lines[1:] if line.strip()]
    if not lines or not is_intact(lines[-1].strip()):
        raise Unreadable("its last line, which has the facts, is missing or changed")
    record = json.loads(lines.pop())
    sentences = _read_sentences(lines)

    events = [event for step in record["steps"] for event in step["events"]]
    if len(sentences) != len(events):
        raise Unreadable(f"it has {len(sentences)} lines with a dash, and needs {len(events)}")
    for event, sentence in zip(events, sentences, strict=True):
        event["text"] = sentence
    time = block.time
    return Entry(record["id"], time, [decode_step(step, time) for step in record["steps"]])


def _read_sentences(lines: list[bytes]) -> list[str]:
    """Return the sentences that begin with a dash. An editor may have wrapped one."""
    sentences: list[str] = []
    for line in lines:
        try:
            text = line.decode()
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
    """Yield the lines of each entry. The header is in none. `start` is the first line's offset."""
    block = None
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


def split_blocks_backwards(path: Path) -> Iterator[Block]:
    """Yield the lines of each entry, the last entry first, reading only as far as is asked for."""
    end = path.stat().st_size
    size = _PIECE_BYTES
    while end > 0:
        with path.open("rb") as stream:  # a session may have more files than can be open at once
            start = stream.seek(max(end - size, 0))
            piece = stream.read(end - start)
        if start > 0:  # it begins in the middle of an entry
            skipped = piece.find(b"\n" + _ENTRY_START) + 1
            if not skipped:
                size *= 2
                continue
            piece = piece[skipped:]
            start += skipped
        yield from reversed(list(split_blocks(io.BytesIO(piece), start)))
        end = start
