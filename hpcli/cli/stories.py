"""Finding a party's story, for the log and for the views that follow it."""

from pathlib import Path

from hpcli.rules.play.events import Event
from hpcli.rules.reports.story import steps_for_players
from hpcli.storage.history.journal import Journal

Story = Journal


def open_story(party_file: Path) -> Story:
    """Return where the party's story is kept."""
    return Journal(party_file)


def story_paths(party_file: Path) -> list[Path]:
    """Return the paths whose status changes when the story does. Some may not exist."""
    return [Journal(party_file).path]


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
