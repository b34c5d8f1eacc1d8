"""Finding a party's story, for the views that follow it."""

from pathlib import Path

from hpcli.rules.play.events import Event
from hpcli.rules.reports.censor import Censor
from hpcli.rules.reports.story import headline
from hpcli.storage import partyfile
from hpcli.storage.history.journal import Journal


def story_paths(party_file: Path) -> list[Path]:
    """Return the paths whose status changes when the story does. Some may not exist."""
    return [Journal(party_file).path]


def recent_for_players(party_file: Path, count: int) -> list[Event]:
    """Return the last things that happened, oldest first, as the players may know them."""
    read_steps = Journal(party_file).story()
    censor = Censor(partyfile.load(party_file).party, read_steps())
    events: list[Event] = []
    for step in censor.steps(read_steps()):
        events += headline(step.events)
    return events[-count:]
