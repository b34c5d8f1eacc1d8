"""Following the party file as it changes, for `hp watch` and `hp shell`."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

from hpcli.display.data import print_json, report_json
from hpcli.display.live import live
from hpcli.display.report import Report
from hpcli.rules.errors import BadParty
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event
from hpcli.rules.reports.players import for_players
from hpcli.storage import partyfile

from .actions import Options

PAUSE = 0.2  # seconds between looks at the file


def watch_file(options: Options, *, players: bool) -> None:
    looks = reports(partyfile.locate(options.file), players=players)
    with suppress(KeyboardInterrupt), tidy_on_sigterm():
        if options.json:
            # A line that repeats the last would tell that a secret had changed.
            for data, _ in groupby(map(report_json, filter(None, looks))):
                print_json(data)
        else:
            live(looks)


@contextmanager
def tidy_on_sigterm() -> Iterator[None]:
    """Being ended from outside unwinds the stack too, which restores the terminal."""
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def reports(path: Path, *, players: bool) -> Iterator[Report | None]:
    """For each look at the file, a report if there is anything new to show."""
    watcher = Watcher(path, players=players)
    while True:
        yield watcher.poll()
        time.sleep(PAUSE)


class Watcher:
    """Follows a party file, and keeps the last good party while an edit is half done."""

    def __init__(self, path: Path, *, players: bool) -> None:
        self._path, self._players = path, players
        self._seen: object = ()
        self._good = self._shown = Report(players=players)

    @property
    def party(self) -> Party | None:
        return self._good.party

    def poll(self) -> Report | None:
        """A report if there is anything new to show."""
        if (stamp := _stamp(self._path)) == self._seen:
            return None
        self._seen = stamp
        try:
            report = self._good = self._read()
        except BadParty as error:
            # The problem could name a hidden foe.
            cause = (
                "The party file is being edited."
                if self._players
                else str(error).partition("\n")[0]
            )
            notice = (
                f"{cause} {'This is the last good table.' if self.party else 'Waiting for it.'}"
            )
            report = self._good._replace(events=[Event("problem", None, notice)])
        if report == self._shown:
            return None
        self._shown = report
        return report

    def _read(self) -> Report:
        reading = partyfile.load(self._path)
        if not reading.text and self.party:
            raise BadParty(f"{self._path} is empty.")  # an editor is half way through saving it
        party = for_players(reading.party) if self._players else reading.party
        return (
            self._good
            if party == self.party
            else self._good._replace(party=party, before=self.party)
        )


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
