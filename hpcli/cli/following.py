"""Following a party and its story, for the players' page."""

from contextlib import suppress
from pathlib import Path

from hpcli.rules.errors import HpError
from hpcli.rules.reports.players import for_players
from hpcli.storage import partyfile
from hpcli.web.page import RECENT_COUNT, render_board

from .stories import recent_for_players, story_paths
from .watching import file_stamp


class BoardFollower:
    """Keeps the page's board up to date, and keeps the last good one while an edit is half done."""

    def __init__(self, party_file: Path) -> None:
        """Read the party, or raise `BadParty`."""
        self._party_file = party_file
        self._paths = [party_file, *story_paths(party_file)]
        self._stamps = self._read_stamps()
        self._is_behind = False
        self._board = self._render(partyfile.load(party_file))

    def latest_board(self) -> str:
        """Look at the files, and return the board. A change shows at the call after it is seen.

        That pause lets a command save the story as well as the party, so both arrive together.
        """
        stamps = self._read_stamps()
        if self._is_behind:
            self._is_behind = False
            self._stamps = stamps
            self._catch_up()
        elif stamps != self._stamps:
            self._is_behind = True
        return self._board

    def _read_stamps(self) -> list[tuple[int, ...] | None]:
        return [file_stamp(path) for path in self._paths]

    def _catch_up(self) -> None:
        """Render the board again, if the files can be read."""
        # The players are not told of a broken edit, because it may be a secret one.
        with suppress(HpError, OSError):
            reading = partyfile.load(self._party_file)
            if reading.text:  # an editor empties the file before it writes
                self._board = self._render(reading)

    def _render(self, reading: partyfile.ParsedParty) -> str:
        recent = recent_for_players(self._party_file, RECENT_COUNT)
        return render_board(for_players(reading.party), recent)
