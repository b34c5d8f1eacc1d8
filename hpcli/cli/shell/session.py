"""Playing the lines of `hp shell`. It knows no keys, and holds no lock between lines."""

import io
import re
from contextlib import redirect_stderr, redirect_stdout

from hpcli.cli.actions import Options
from hpcli.cli.dispatch import explained, perform
from hpcli.cli.lines import split_line
from hpcli.cli.watching import Watcher
from hpcli.display.data import print_json, report_json
from hpcli.display.panes import Panes
from hpcli.display.report import Report, draw, draw_words
from hpcli.display.terminal import Screen
from hpcli.rules.errors import HpError
from hpcli.rules.reports.diff import compare
from hpcli.storage import partyfile

_FAREWELLS = ("quit", "exit", "q")
_GREETING = "Type commands without hp. Tab completes, `help` lists them, and `quit` leaves."
# A note is prose, in which a ' or a # is only that.
_PROSE = re.compile(r"""(?:hp\s+)?((?:note|session)(?>(?:\s+--\w+)*)\s+[^'"\s].*)""")


class Session:
    def __init__(self, options: Options, encoding: str) -> None:
        self.options, self.panes = options, Panes(encoding)
        options.file = partyfile.locate(options.file)
        self._watcher = Watcher(options.file, players=False)
        self.look(quietly=True)
        screen = self.panes.screen()
        screen.say(_GREETING, "dim")
        self.panes.add(screen.take())

    def look(self, *, quietly: bool = False) -> bool:
        """Follow the party file, and tell what others have done to it. Whether there is anything new."""
        known = self._watcher.party
        if (watched := self._watcher.look()) is None:
            return False
        self.panes.show(watched)
        if known and watched.party and not quietly:
            screen = self.panes.screen()
            for event in compare(known, watched.party):
                screen.say(f"Elsewhere: {event.text}", "dim")
            self.panes.add(screen.take())
        return True

    def play(self, typed: str) -> bool:
        """Play a line, or pasted ones up to the first that is refused. False if it is time to leave."""
        screen, lines = (
            self.panes.screen(),
            [line.strip() for line in typed.splitlines() if line.strip()],
        )
        self.look()
        for line in lines:
            if line.lower().removeprefix("hp ") in _FAREWELLS:
                return False
            screen.say(f"> {line}", "bold")
            if not self._answer(screen, line):
                break
        if lines:
            self.look(quietly=True)
            self.panes.tell(screen.take())
        return True

    def _answer(self, screen: Screen, line: str) -> bool:
        options, report, refusal = self.options.for_line([]), None, ""
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as warned:
            try:
                prose = _PROSE.fullmatch(line)
                options.words = prose[1].split() if prose else split_line(line)
                report = perform(options) if options.words else None
                if report and options.json:
                    print_json(report_json(report))
            except HpError as error:
                refusal = explained(error, options)
        for text, style in (
            (warned.getvalue(), "yellow"),
            (refusal, "red"),
            (printed.getvalue(), ""),
        ):
            for told in text.splitlines():
                screen.say(told, style)
        if report and not options.json and not options.quiet:
            _tell(screen, report)
        return not refusal


def _tell(screen: Screen, report: Report) -> None:
    """All of an answer but the table, which is on the screen, unless the whole table is the answer."""
    if report.text is not None:
        for line in report.text.split("\n"):
            screen.say(line)
        return
    echo = screen.take()
    if report.whole:
        draw(screen, report)
    else:
        draw_words(screen, report)
    screen.lines[:0] = echo
