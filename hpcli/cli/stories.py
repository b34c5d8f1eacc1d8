"""Finding a party's story, for the log and for the views that follow it."""

import re
from collections.abc import Callable
from pathlib import Path

from hpcli.rules.errors import BadInput, Message
from hpcli.rules.play.events import Event
from hpcli.rules.reports.story import steps_for_players
from hpcli.storage import disk
from hpcli.storage.chronicle.reading import Chronicle
from hpcli.storage.history.journal import Journal

Story = Journal | Chronicle


def open_story(party_file: Path, warn: Callable[[Message], None] = lambda _: None) -> Story:
    """Return the party's chronicle if it has one, or else its journal."""
    folder = disk.chronicle_folder(party_file)
    if folder.is_dir():
        return Chronicle(folder, warn)
    return Journal(party_file)


def story_paths(party_file: Path) -> list[Path]:
    """Return the paths whose status changes when the story does. Some may not exist."""
    # A command writes the bookmarks last, and a pull changes the folder.
    bookmarks = disk.sidecar_path(party_file, "bookmarks")
    return [Journal(party_file).path, bookmarks, disk.chronicle_folder(party_file)]


def recent_for_players(party_file: Path, count: int) -> list[Event]:
    """Return the last things that happened, oldest first, as the players may know them."""
    events: list[Event] = []
    for steps in open_story(party_file).latest():
        for step in reversed(list(steps_for_players(steps))):
            events = [*step.events, *events]
        if len(events) >= count:
            break
    return events[-count:]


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

    cause = f"The log has no session {typed!r}."
    if latest:
        raise BadInput(cause, f"Give last, or a number up to {latest}.")
    raise BadInput(cause, "`hp session` starts the first.")
