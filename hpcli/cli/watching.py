"""Following the party file as it changes, for `hp watch` and `hp shell`."""

import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from hpcli.display.json_output import print_json, report_json
from hpcli.display.report import Report, draw
from hpcli.files import partyfile
from hpcli.model.errors import BadParty
from hpcli.rules.events import Event
from hpcli.story.players import for_players

from .actions import Options

POLL_SECONDS = 0.2


def watch_file(options: Options, *, players: bool) -> None:
    """Show the party each time that its file changes, until Ctrl-C."""
    updates = poll_reports(options.party_file, players=players)
    with suppress(KeyboardInterrupt), exiting_on_sigterm():
        if options.json:
            _print_json_lines(updates)
        else:
            _draw_in_place(updates)


def _draw_in_place(updates: Iterable[Report | None]) -> None:
    """Draw each report over the last, and again after a resize. In a pipe they follow in turn."""
    from hpcli.display.terminal import Screen

    console = Screen().console
    latest = Report()
    size = console.size
    with console.screen(hide_cursor=True) if console.is_terminal else nullcontext():
        for report in updates:
            if report is None and console.size == size:
                continue
            latest = report or latest
            size = console.size
            screen = Screen(console)
            if console.is_terminal:
                draw(screen, latest, size.height - 1, sentence_lines=0)
            else:
                draw(screen, latest)
                screen.say()
            with console:  # one write, so that the screen does not flicker
                console.clear()
                screen.flush()


def _print_json_lines(updates: Iterable[Report | None]) -> None:
    """Print each report as a line of JSON, unless it is the same as the line before."""
    previous = None
    for report in filter(None, updates):
        data = report_json(report)
        if data != previous:  # a repeated line would give away that a secret had changed
            print_json(data)
            previous = data


@contextmanager
def handling(number: int, handler: Callable[..., object]) -> Iterator[None]:
    """Give a signal another handler for the length of a `with` block."""
    previous_handler = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous_handler)


def exiting_on_sigterm() -> AbstractContextManager[None]:
    """Turn SIGTERM into an ordinary exit, which unwinds the stack and so restores the terminal."""
    return handling(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def poll_reports(path: Path, *, players: bool) -> Iterator[Report | None]:
    """Poll a party file for ever, and each time yield a report, or None if nothing is new."""
    watcher = Watcher(path, players=players)
    while True:
        yield watcher.poll()
        time.sleep(POLL_SECONDS)


class Watcher:
    """Follows a party file, and keeps the last good party while an edit is half done."""

    def __init__(self, path: Path, *, players: bool) -> None:
        self._path = path
        # It is unlike any real stamp, so that the first poll reads.
        self._stamp: tuple[int, ...] | None = ()
        # Its party is the last that could be read, and its only event is any problem since then.
        self.report = Report(players=players)

    def poll(self) -> Report | None:
        """Check the file, and return a report if there is anything new to show."""
        stamp = file_stamp(self._path)
        if stamp == self._stamp:
            return None
        self._stamp = stamp

        previous = self.report
        try:
            self.report = self._read_report()
        except BadParty as error:
            self.report = previous._replace(events=[self._describe_problem(error)])
        return None if self.report == previous else self.report

    def _read_report(self) -> Report:
        """Return a report of the party in the file, or raise `BadParty` if it cannot be read."""
        report = self.report._replace(events=())
        reading = partyfile.load(self._path)
        if not reading.text and report.party:
            raise BadParty(f"{self._path} is empty.")  # an editor is half way through saving it
        party = for_players(reading.party) if report.players else reading.party
        if party == report.party:
            return report
        return report._replace(party=party, before=report.party)

    def _describe_problem(self, error: BadParty) -> Event:
        cause = str(error).partition("\n")[0]
        if self.report.players:  # the real cause could name a hidden foe
            cause = "The party file is being edited."
        status = "The table will appear when the file can be read."
        if self.report.party:
            status = "This is the last good table."
        return Event("problem", None, f"{cause} {status}")


def file_stamp(path: Path) -> tuple[int, ...] | None:
    """Return numbers that change whenever the file does, or None if it cannot be reached."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
