"""`hp watch`: redraw the table whenever the party file changes."""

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
from hpcli.rules.play.events import Event
from hpcli.rules.reports.players import for_players
from hpcli.storage import partyfile

from .actions import Options

_PAUSE = 0.2  # seconds between looks at the file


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
    seen: object = ()
    good = shown = Report(players=players)
    while True:
        stamp = _stamp(path)
        if stamp != seen:
            seen = stamp
            try:
                good = report = _look(path, good)
            except BadParty as error:
                # The problem could name a hidden foe.
                cause = "The party file is being edited." if players else str(error).partition("\n")[0]
                notice = f"{cause} {'This is the last good table.' if good.party else 'Waiting for it.'}"
                report = good._replace(events=[Event("problem", None, notice)])
            if report != shown:
                yield (shown := report)
        yield None
        time.sleep(_PAUSE)


def _look(path: Path, last: Report) -> Report:
    reading = partyfile.load(path)
    if not reading.text and last.party:
        raise BadParty(f"{path} is empty.")  # an editor is half way through saving it
    party = for_players(reading.party) if last.players else reading.party
    return last if party == last.party else last._replace(party=party, before=last.party)


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
