"""Adding to the chronicle, and taking from it. The caller holds the party's lock.

Git never finds a conflict here, because a file grows in one place only: in the clone that began
it, and only while it is just as that clone left it. Anything else begins another file. So a clone
keeps bookmarks of its files in `.hp/`, out of git. Losing them costs nothing but a new file.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hpcli.rules.words import slug
from hpcli.storage import disk

from .chronicle import (
    NO_SESSION,
    SUFFIX,
    UNDATED,
    Chronicle,
    File,
    Unreadable,
    encode_entry,
    encode_header,
    read_header,
    seconds_of,
    split_blocks,
)
from .journal import Entry, unique_id

# It keeps an empty chronicle in git, and the draft of a command that was killed out of it.
_GITIGNORE = ".*.new\n"
_LONGEST_TITLE = 40  # characters, in a file's name
_MOST_BOOKMARKS = 20  # only undo goes back to an earlier one


class _Bookmark(NamedTuple):
    """A file that this clone began, as it left it."""

    size: int
    time: str | None  # that of its last entry


class ChronicleWriter:
    """Keeps up the chronicle of one party, in one clone."""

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
                if session == NO_SESSION:
                    self._continue_with(entry)
                else:
                    self._begin_file(session, [entry], self._next_sequence())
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
        sequence = self._next_sequence()
        added: set[str] = set()
        for session, pairs in groupby(_split_at_sessions(commands), key=lambda pair: pair[0]):
            if lacking := [entry for _, entry in pairs if entry.uid not in present]:
                self._begin_file(session, lacking, sequence)
                sequence += 1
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

    def _likeliest_first(self) -> Iterator[File]:
        yield from list(self._own_files())
        yield from reversed(Chronicle(self._folder).files)

    def _remove_from(self, path: Path, uids: Counter[str | None]) -> Counter[str | None]:
        """Take the entries with these ids out of a file, and return the ids that it had."""
        content = path.read_bytes()
        blocks = list(split_blocks(content.splitlines(keepends=True)))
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
            self._begin_file(NO_SESSION, [entry], self._next_sequence())
        elif current == own and self._is_as_left(current.path):
            with current.path.open("ab") as stream:
                stream.write(encode_entry(entry))
            self._mark(current.path, entry.time)
        else:
            without_date = re.sub(r"^(undated|[0-9-]{10})-", "", current.path.stem)
            title, _, _ = without_date.rpartition("-")
            self._begin_file(current.session, [entry], self._next_sequence(), title)

    def _own_files(self) -> Iterator[File]:
        """Yield the files that this clone has lately added to and still has, the latest first."""
        for name in reversed(list(self._bookmarks)):
            with suppress(Unreadable):
                yield read_header(self._folder / name)

    def _session_under_way(self, own: File | None) -> File | None:
        """Return this clone's last file, or one of any session that has begun since then."""
        if own and self._has_seen_folder():
            return own
        latest = next(iter(Chronicle(self._folder).sessions[-1]), None)
        if own is None or latest is None or latest.session == own.session:
            return own or latest
        began = (seconds_of(latest.started), latest.sequence)
        our_last_entry = (seconds_of(self._bookmarks[own.path.name].time), own.sequence)
        return latest if began > our_last_entry else own

    def _next_sequence(self) -> int:
        return 1 + max((file.sequence for file in Chronicle(self._folder).files), default=0)

    def _begin_file(
        self, session: str, entries: list[Entry], sequence: int, title: str = ""
    ) -> None:
        """Write a new file of a session. Its name has the date, the title and a random part."""
        started = entries[0].time
        step = entries[0].steps[0]
        heading = next((event.text for event in step.events if event.kind == "session"), "")
        title = slug(title or heading.partition(": ")[2])[:_LONGEST_TITLE].rstrip("-")
        name = "-".join(filter(None, [(started or UNDATED)[:10], title, unique_id()]))
        path = self._folder / f"{name}{SUFFIX}"

        header = encode_header(File(path, session, started, sequence, step.begins_session))
        disk.create_like(self._party_file, path, header + b"".join(map(encode_entry, entries)))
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

    Until one of these commands begins a session, the id is `NO_SESSION`.
    """
    session = NO_SESSION
    for command in commands:
        parts: dict[str, Entry] = {}
        for position, step in enumerate(command.steps):
            if step.begins_session:
                session = f"{command.uid}-{position}"
            parts.setdefault(session, command._replace(steps=[])).steps.append(step)
        yield from parts.items()
