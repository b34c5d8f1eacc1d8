"""The chronicle: the party's story as plain files, which git tracks.

A file has a header, and then an entry for each command. An entry is a line with its time, a line
for each sentence, and a line of facts. The facts come last and have a checksum, so an entry that a
crash cut short cannot pass for a whole one. The sentences have none, so a person may mend them.
"""

import heapq
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import chain, groupby, islice
from math import inf
from pathlib import Path
from typing import NamedTuple

from hpcli.files import disk
from hpcli.model.errors import Message
from hpcli.model.words import slug
from hpcli.story.notes import with_session_number
from hpcli.story.steps import Step

from .encoding import decode_step, encode_line, encode_step, is_intact, pieces_backwards
from .journal import Entry, unique_id

FORMAT = 1
FACTS_START = '{"id":'

_SUFFIX = ".txt"
_NO_SESSION = "none"  # the session of what was played before the first
_UNDATED = "undated"
_ENTRY_START = b"@ "
_HEADER_BYTES = 512
_HEADER = r"format: \d+\s+(session|continues): (\S+)\s+started: (\S+)\s+sequence: (\d{1,9})\s"
_NEEDS_ESCAPE = "\\\\(?=u[0-9a-f]{4})|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
# It keeps an empty chronicle in git, and the draft of a command that was killed out of it.
_GITIGNORE = ".*.new\n"
_LONGEST_TITLE = 40  # characters, in a file's name
_MOST_BOOKMARKS = 20  # only undo goes back to an earlier one


class _Unreadable(Exception):
    """A header or an entry cannot be read. The message says why."""


class File(NamedTuple):
    """One file of the chronicle, and what its header says."""

    path: Path
    session: str  # the id that all the files of one session share
    started: str | None  # the time of its first entry, but not before a session that its clone had
    sequence: int  # it is above that of every file that its clone had, to order equal times
    begins_session: bool  # it does not merely continue one


class _Block(NamedTuple):
    """The lines of an entry, which are not read yet."""

    offset: int  # where it starts in its file
    lines: list[bytes]

    @property
    def time(self) -> str | None:
        """The time in its first line. Raises `_Unreadable` if that is no time."""
        return _read_time(self.lines[0].removeprefix(_ENTRY_START).decode(errors="replace").strip())

    @property
    def uid(self) -> str | None:
        """The id of its command, or None if it has no facts."""
        found = re.search(rb'(?m)^\{"id":"(\w+)"', b"".join(self.lines))
        return found[1].decode() if found else None


class Chronicle:
    """The chronicle of one party. What cannot be read is passed over, and told to `warn` once.

    The entries whose ids are in `without` are left out of the story.
    """

    def __init__(
        self,
        folder: Path,
        warn: Callable[[Message], None] = lambda _: None,
        without: Iterable[str] = (),
    ) -> None:
        self._folder = folder
        self._without = without
        self._warn = warn
        self._warned: set[str] = set()

    @cached_property
    def files(self) -> list[File]:
        """Every file, in an order that is the same in every clone. Only their headers are read."""
        files = []
        for found in os.scandir(self._folder):
            if found.name.endswith(_SUFFIX) and found.is_file(follow_symlinks=False):
                try:
                    files.append(_read_header(Path(found.path)))
                except _Unreadable as problem:
                    self._pass_over(found.name, str(problem))
        return sorted(
            files, key=lambda one: (_seconds_of(one.started), one.sequence, one.path.name)
        )

    @cached_property
    def sessions(self) -> list[list[File]]:
        """The files of each session, by its number. Session 0 is what came before any.

        A file that continues a session which was undone belongs to the one before.
        """
        begun = {_NO_SESSION} | {file.session for file in self.files if file.begins_session}
        by_id: dict[str, list[File]] = {_NO_SESSION: []}
        for file in self.files:
            session = file.session if file.session in begun else next(reversed(by_id))
            by_id.setdefault(session, []).append(file)
        return list(by_id.values())

    def last_session(self) -> int:
        return len(self.sessions) - 1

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
        seen = set(self._without)
        for _, file, block in heapq.merge(*streams, key=lambda timed: timed[0], reverse=backwards):
            if block is None:
                continue
            try:
                uid, steps = _decode_entry(block)
            except _Unreadable as problem:
                line = file.path.read_bytes().count(b"\n", 0, block.offset) + 1
                self._pass_over(f"{file.path.name}, line {line}", str(problem))
                continue
            if uid not in seen:
                seen.add(uid)
                yield [with_session_number(step, number) for step in steps]

    def _timed_blocks(
        self, file: File, *, backwards: bool
    ) -> Iterator[tuple[float, File, _Block | None]]:
        """Yield each block of a file with its time, which never turns back within the file."""
        start = _seconds_of(file.started)
        seconds = inf if backwards else start
        further = min if backwards else max
        yield seconds, file, None  # so that the file is opened only when its turn comes
        for block in self._blocks(file, backwards=backwards):
            with suppress(_Unreadable):  # reading the entry will report it
                seconds = further(seconds, max(start, _seconds_of(block.time)))
            yield seconds, file, block

    def _blocks(self, file: File, *, backwards: bool = False) -> Iterator[_Block]:
        try:
            if backwards:
                for start, lines in pieces_backwards(file.path, _ENTRY_START):
                    yield from reversed(list(_split_blocks(lines, start)))
            else:
                with file.path.open("rb") as stream:
                    yield from _split_blocks(stream)
        except OSError as cause:
            self._pass_over(file.path.name, disk.error_reason(cause))

    def _pass_over(self, place: str, reason: str) -> None:
        cause = f"{self._folder.name}/{place} is skipped: {reason}."
        if cause not in self._warned:
            self._warned.add(cause)
            self._warn(Message(cause, "Correct it, or delete it."))


class _Bookmark(NamedTuple):
    """A file that this clone began, as it left it."""

    size: int
    time: str | None  # that of its last entry


class ChronicleWriter:
    """Keeps up the chronicle of one party, in one clone. The caller holds the party's lock.

    Git never finds a conflict here, because a file grows in one place only: in the clone that began
    it, and only while it is just as that clone left it. Anything else begins another file. So a
    clone keeps bookmarks of its files in `.hp/`. Losing them costs nothing but a new file.
    """

    def __init__(self, party_file: Path) -> None:
        self._party_file = party_file
        self._folder = disk.chronicle_folder(party_file)
        # It lists the id of every command that this clone has put into the chronicle.
        self._added_path = disk.sidecar_path(party_file, "chronicled")
        self._bookmarks_path = disk.sidecar_path(party_file, "bookmarks")
        # A copy of the whole folder is another clone, and must not write to the same files.
        self._home = [str(self._bookmarks_path), self._bookmarks_path.parent.stat().st_ino]
        self._bookmarks: dict[str, _Bookmark] = {}  # by the file's name, with the latest last
        self._folder_stamp = 0
        # A file that is missing or damaged counts as one without bookmarks.
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            saved = json.loads(self._bookmarks_path.read_bytes())
            if saved["home"] == self._home:
                self._bookmarks = {name: _Bookmark(*mark) for name, mark in saved["files"].items()}
                self._folder_stamp = saved["folder"]

    def add(self, commands: Iterable[Entry]) -> None:
        """Add each command's entry, or for a script that begins sessions an entry in each."""
        for command in commands:
            for session, entry in _split_at_sessions([command]):
                if session == _NO_SESSION:
                    self._continue_with(entry)
                else:
                    self._begin_file(session, [entry])
            self._save_bookmarks(has_seen_folder=True)
            self._note_added([command.uid])

    def fill(self, commands: Iterable[Entry]) -> int:
        """Make the folder if need be, add the commands that it lacks, and return their number.

        A command that it once had is not added again: somebody has deleted it, or reset it in git.
        """
        once_added = []
        if self._folder.is_dir() and self._added_path.exists():
            once_added = self._added_path.read_text(encoding="utf-8").split()
        self._folder.mkdir(exist_ok=True)
        gitignore = self._folder / ".gitignore"
        if not gitignore.exists():
            disk.write_replacing(gitignore, _GITIGNORE)

        present = Chronicle(self._folder).uids().union(once_added)
        # These commands are old, so they go by their own times.
        _, sequence = self._last_place
        self._last_place = None, sequence
        added: set[str] = set()
        for session, pairs in groupby(_split_at_sessions(commands), key=lambda pair: pair[0]):
            if lacking := [entry for _, entry in pairs if entry.uid not in present]:
                self._begin_file(session, lacking)
                added.update(entry.uid for entry in lacking)
        self._save_bookmarks(has_seen_folder=False)
        self._note_added(added)
        return len(added)

    def remove(self, commands: Iterable[Entry]) -> None:
        """Take out the entries of commands that are undone, and any file that is left empty."""
        wanted = Counter[str | None](entry.uid for _, entry in _split_at_sessions(commands))
        has_seen_folder = self._has_seen_folder()
        for file in self._likeliest_first():
            wanted -= self._remove_from(file.path, wanted)
            if not wanted:
                break
        self._save_bookmarks(has_seen_folder=has_seen_folder)

    def has(self, command: Entry) -> bool:
        """Return whether a command has an entry, which a checkout may have taken away."""
        facts = f'\n{FACTS_START}"{command.uid}"'.encode()
        return any(facts in file.path.read_bytes() for file in self._likeliest_first())

    def _likeliest_first(self) -> Iterator[File]:
        """Yield this clone's files, and read the other headers only if those were not enough."""
        yield from list(self._own_files())
        yield from reversed(Chronicle(self._folder).files)

    def _remove_from(self, path: Path, uids: Counter[str | None]) -> Counter[str | None]:
        """Take the entries with these ids out of a file, and return the ids that it had."""
        content = path.read_bytes()
        blocks = list(_split_blocks(content.splitlines(keepends=True)))
        found = Counter(block.uid for block in blocks if block.uid in uids)
        kept = [b"".join(block.lines) for block in blocks if block.uid not in uids]
        if found and kept:
            was_as_left = self._is_as_left(path)
            disk.overwrite(path, content[: blocks[0].offset] + b"\n".join(kept))
            if was_as_left:
                time = self._bookmarks[path.name].time
                self._bookmarks[path.name] = _Bookmark(path.stat().st_size, time)
        elif found:
            path.unlink()
        return found

    def _continue_with(self, entry: Entry) -> None:
        """Add an entry to the session under way, in this clone's file for it if that will do."""
        own = next(self._own_files(), None)
        current = self._session_under_way(own)
        if current is None:
            self._begin_file(_NO_SESSION, [entry])
        elif current == own and self._is_as_left(current.path):
            with current.path.open("ab") as stream:
                stream.write(_encode_entry(entry))
            self._mark(current.path, entry.time)
        else:
            without_date = re.sub(r"^(undated|[0-9-]{10})-", "", current.path.stem)
            title, _, _ = without_date.rpartition("-")
            self._begin_file(current.session, [entry], title)

    def _own_files(self) -> Iterator[File]:
        """Yield the files that this clone has lately added to and still has, the latest first."""
        for name in reversed(list(self._bookmarks)):
            with suppress(_Unreadable):
                yield _read_header(self._folder / name)

    def _session_under_way(self, own: File | None) -> File | None:
        """Return this clone's last file, or one of any session that has begun since then."""
        if own and self._has_seen_folder():
            return own
        latest = next(iter(Chronicle(self._folder).sessions[-1]), None)
        if own is None or latest is None or latest.session == own.session:
            return own or latest
        began = (_seconds_of(latest.started), latest.sequence)
        our_last_entry = (_seconds_of(self._bookmarks[own.path.name].time), own.sequence)
        return latest if began > our_last_entry else own

    @cached_property
    def _last_place(self) -> tuple[str | None, int]:
        """The start and the sequence after which a new file comes, whatever the clock says."""
        chronicle = Chronicle(self._folder)
        started = chronicle.sessions[-1][0].started if chronicle.last_session() else None
        return started, max((file.sequence for file in chronicle.files), default=0)

    def _begin_file(self, session: str, entries: list[Entry], title: str = "") -> None:
        """Write a new file of a session. Its name has the date, the title and a random part."""
        time = entries[0].time
        step = entries[0].steps[0]
        heading = next((event.text for event in step.events if event.kind == "session"), "")
        title = slug(title or heading.partition(": ")[2])[:_LONGEST_TITLE].rstrip("-")
        name = "-".join(filter(None, [(time or _UNDATED)[:10], title, unique_id()]))
        path = self._folder / f"{name}{_SUFFIX}"

        not_before, sequence = self._last_place
        self._last_place = max(time, not_before, key=_seconds_of), sequence + 1
        header = _encode_header(File(path, session, *self._last_place, step.begins_session))
        disk.create_like(self._party_file, path, header + b"".join(map(_encode_entry, entries)))
        self._mark(path, entries[-1].time)

    def _has_seen_folder(self) -> bool:
        """Return whether no file has come or gone, as by a pull, since the bookmarks were saved."""
        return self._folder.stat().st_mtime_ns == self._folder_stamp

    def _is_as_left(self, path: Path) -> bool:
        """Return whether a file is this clone's, and no checkout, edit or crash has changed it."""
        mark = self._bookmarks.get(path.name)
        return mark is not None and path.lstat().st_size == mark.size

    def _mark(self, path: Path, time: str | None) -> None:
        """Note a file as the one that was last added to."""
        self._bookmarks.pop(path.name, None)
        self._bookmarks[path.name] = _Bookmark(path.stat().st_size, time)

    def _save_bookmarks(self, *, has_seen_folder: bool) -> None:
        """Unless this command has seen the folder, the next one looks through it again."""
        self._folder_stamp = self._folder.stat().st_mtime_ns if has_seen_folder else 0
        files = dict(list(self._bookmarks.items())[-_MOST_BOOKMARKS:])
        saved = {"home": self._home, "folder": self._folder_stamp, "files": files}
        disk.touch_like(self._party_file, self._bookmarks_path)
        self._bookmarks_path.write_text(json.dumps(saved), encoding="utf-8")

    def _note_added(self, uids: Iterable[str]) -> None:
        disk.touch_like(self._party_file, self._added_path)
        with self._added_path.open("a", encoding="utf-8") as stream:
            stream.writelines(f"{uid}\n" for uid in uids)


def _split_at_sessions(commands: Iterable[Entry]) -> Iterator[tuple[str, Entry]]:
    """Yield the part of each command that lies in one session, with that session's id.

    Until one of these commands begins a session, the id is `_NO_SESSION`.
    """
    session = _NO_SESSION
    for command in commands:
        parts: dict[str, Entry] = {}
        for position, step in enumerate(command.steps):
            if step.begins_session:
                session = f"{command.uid}-{position}"
            parts.setdefault(session, command._replace(steps=[])).steps.append(step)
        yield from parts.items()


def _encode_header(file: File) -> bytes:
    label = "session" if file.begins_session else "continues"
    return (
        f"format: {FORMAT}\n{label}: {file.session}\n"
        f"started: {file.started or _UNDATED}\nsequence: {file.sequence}\n"
    ).encode()


def _read_header(path: Path) -> File:
    """Return a file with what its header says, or raise `_Unreadable`."""
    try:
        with path.open("rb") as stream:
            text = stream.read(_HEADER_BYTES).decode("utf-8-sig", errors="replace")
    except OSError as cause:
        raise _Unreadable(disk.error_reason(cause)) from None
    declared = re.match(r"format: (\d{1,9})\s", text)
    if declared and int(declared[1]) > FORMAT:
        raise _Unreadable(f"it is in format {declared[1]}, which needs a newer hp")
    parts = re.match(_HEADER, text)
    if not parts:
        raise _Unreadable("its first four lines are not a header")
    label, session, started, sequence = parts.groups()
    return File(path, session, _read_time(started), int(sequence), label == "session")


def _read_time(written: str) -> str | None:
    if written == _UNDATED:
        return None
    with suppress(ValueError):
        time = datetime.fromisoformat(written)
        if time.tzinfo:
            return time.isoformat()
    raise _Unreadable("its time is not like 2026-03-01T19:30:00+01:00")


def _seconds_of(time: str | None) -> float:
    """Return a number by which times can be put in order. An unknown time comes before all."""
    return -inf if time is None else datetime.fromisoformat(time).timestamp()


def _encode_entry(entry: Entry) -> bytes:
    """Return an entry's lines, after a blank one. A session has no number, as that can change."""
    text = f"\n@ {entry.time or _UNDATED}\n"
    steps = [encode_step(with_session_number(step, None)) for step in entry.steps]
    for step in steps:
        for event in step["events"]:
            text += f"- {_escape(event.pop('text'))}\n"
    return text.encode() + encode_line({"id": entry.uid, "steps": steps})


def _decode_entry(block: _Block) -> tuple[str, list[Step]]:
    """Return the id and the steps of an entry, or raise `_Unreadable`."""
    lines = block.lines[1:]
    if not lines or not is_intact(lines[-1]):
        raise _Unreadable("its last line, which has the facts, is missing or changed")
    record = json.loads(lines.pop())
    sentences = _read_sentences(lines)

    events = [event for step in record["steps"] for event in step["events"]]
    if len(sentences) != len(events):
        raise _Unreadable(f"it has {len(sentences)} lines with a dash, and needs {len(events)}")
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
            raise _Unreadable("it is not UTF-8") from None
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


def _split_blocks(lines: Iterable[bytes], start: int = 0) -> Iterator[_Block]:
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
            block = _Block(end - len(line), [])
        if block:
            block.lines.append(line)
        is_whole = line.startswith(FACTS_START.encode())
    if block:
        yield block
