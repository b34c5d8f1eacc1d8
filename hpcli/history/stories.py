"""Reading a party's story, which is in its chronicle if it has one, and else in its journal."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from hpcli.files import disk
from hpcli.model.errors import BadInput, Message
from hpcli.story.steps import Step, steps_for_players

from .journal import Journal


class Story(Protocol):
    """The commands that are not undone. No more of them is read than is asked for."""

    def latest(self) -> Iterator[list[Step]]:
        """Yield the steps of each command, the newest command first."""

    def story(
        self, last: int | None = None, session: int | None = None
    ) -> Callable[[], Iterator[Step]]:
        """Return a function that yields the steps, oldest first, and reads them anew at each call.

        `last` limits it to so many commands, or `session` to that one.
        """

    def last_session(self) -> int:
        """Return the number of the latest session, or 0."""


def open_story(party_file: Path, warn: Callable[[Message], None] = lambda _: None) -> Story:
    # Reading changes no file, so these are still there until the next command takes them out.
    discarded = {entry.uid for entry in Journal(party_file).discarded()}
    if not disk.has_chronicle(party_file):
        return Journal(party_file, without=discarded)
    from .chronicle import Chronicle

    return Chronicle(disk.chronicle_folder(party_file), warn, without=discarded)


def story_paths(party_file: Path) -> list[Path]:
    """Return the paths whose status changes when the story does. Some may not exist."""
    # A command writes the bookmarks last, and a pull changes the folder.
    bookmarks = disk.sidecar_path(party_file, "bookmarks")
    return [Journal(party_file).path, bookmarks, disk.chronicle_folder(party_file)]


def latest_for_players(party_file: Path) -> Iterator[Step]:
    """Yield the steps as the players may know them, the newest first."""
    for steps in open_story(party_file).latest():
        yield from steps_for_players(reversed(steps))


def commands_holding(story: Story, wanted: int) -> int:
    """Return how many of the last commands hold so many that the players know of.

    If the secret ones counted, the players could tell how many there had been.
    """
    commands = 0
    for steps in story.latest():
        if not wanted:
            break
        commands += 1
        if any(step.for_players for step in steps):
            wanted -= 1
    return commands


def session_number(typed: str | None, story: Story) -> int | None:
    """Return the number of the session that `--session` names, or None if it is not given."""
    if typed is None:
        return None
    latest = story.last_session()
    if typed.lower() == "last":
        return latest
    if re.fullmatch(r"[0-9]{1,9}", typed) and int(typed) <= latest:
        return int(typed)
    hint = f"Give last, or a number up to {latest}." if latest else "`hp session` starts the first."
    raise BadInput(f"The log has no session {typed!r}.", hint)
