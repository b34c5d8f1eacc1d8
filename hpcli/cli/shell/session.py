"""Playing the lines of `hp shell`. It knows no keys, and holds no lock between lines."""

import io
import re
from contextlib import redirect_stderr, redirect_stdout

from hpcli.cli import dispatch
from hpcli.cli.actions import OpenShell, Options, refusal_in_shell
from hpcli.cli.lines import split_line
from hpcli.cli.watching import Watcher
from hpcli.display.answer import Answer
from hpcli.display.data import print_json, report_json
from hpcli.display.panes import Panes
from hpcli.display.report import Report
from hpcli.rules.errors import HpError
from hpcli.rules.reports.diff import compare
from hpcli.storage import partyfile

_QUIT_WORDS = ("quit", "exit", "q")
_GREETING = "Type commands without hp. Tab completes, `help` lists them, and `quit` leaves."
# The text of a note or a session is prose, in which ' opens no quote and # no comment.
_PROSE = re.compile(r"""(?:hp\s+)?((?:note|session)(?>(?:\s+--\w+)*)\s+[^'"\s].*)""")


class Session:
    """One sitting at the shell: it plays the typed lines, and keeps `panes` up to date."""

    def __init__(self, options: Options, encoding: str) -> None:
        self.options = options
        self.panes = Panes(encoding)
        options.file = partyfile.locate(options.file)
        self._watcher = Watcher(options.file, players=False)
        self.refresh(quietly=True)

        screen = self.panes.screen()
        screen.say(_GREETING, "dim")
        self.panes.add(screen.take())

    def refresh(self, *, quietly: bool = False) -> bool:
        """Update the table from the party file, and return whether anything is new.

        Unless it is done `quietly`, also list the changes, as made outside this shell.
        """
        before = self._watcher.party
        report = self._watcher.poll()
        if report is None:
            return False

        self.panes.show(report)
        if before and report.party and not quietly:
            screen = self.panes.screen()
            for event in compare(before, report.party):
                screen.say(f"Elsewhere: {event.text}", "dim")
            self.panes.add(screen.take())
        return True

    def play(self, typed: str) -> bool:
        """Play a line, or pasted lines up to the first that fails. Return False to quit."""
        answer = Answer(self.panes.screen())
        lines = [line.strip() for line in typed.splitlines() if line.strip()]
        self.refresh()
        for line in lines:
            if line.lower().removeprefix("hp ") in _QUIT_WORDS:
                return False
            answer.echo(line)
            if not self._play_line(answer, line):
                break
        if lines:
            self.refresh(quietly=True)
            self.panes.tell(answer)
        return True

    def _play_line(self, answer: Answer, line: str) -> bool:
        """Play one line, add all that it prints to the answer, and return whether it succeeded."""
        options = self.options.for_shell_line([])
        report = None
        error_message = ""
        with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
            try:
                options.words = _split_words(line)
                report = _run_command(options)
                if report and options.json:
                    print_json(report_json(report))
            except HpError as error:
                error_message = dispatch.error_message(error, options)

        answer.warn(stderr.getvalue())
        answer.refuse(error_message)
        answer.quote(stdout.getvalue())
        if report and not options.json and not options.quiet:
            answer.report(report)
        return not error_message


def _split_words(line: str) -> list[str]:
    """Return the words of a typed line: split at spaces for prose, or else as a shell would."""
    prose = _PROSE.fullmatch(line)
    if prose:
        return prose[1].split()
    return split_line(line)


def _run_command(options: Options) -> Report | None:
    """Carry out the command in `options.words`, if there is one, and return any report."""
    if not options.words:
        return None
    result = dispatch.run_line(options)
    if isinstance(result, OpenShell):
        raise refusal_in_shell("hp shell")
    return result
