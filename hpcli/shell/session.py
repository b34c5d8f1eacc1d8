"""Playing the lines of `hp shell`. It knows no keys, and holds no lock between lines."""

import io
import threading
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

from hpcli.cli import dispatch
from hpcli.cli.actions import OpenShell, Options
from hpcli.cli.watching import Watcher
from hpcli.display.hints import MOST_SUGGESTIONS
from hpcli.display.json_output import print_json, report_json
from hpcli.display.panes import Answer, Panes
from hpcli.model.errors import HpError
from hpcli.model.party import Party
from hpcli.model.words import count
from hpcli.reader.prose import join_wrapped
from hpcli.story.diff import compare

from .line_words import shell_words, starts_with_a_command
from .preview import Preview, preview

_QUIT_WORDS = ("quit", "exit", "q")
_GREETING = "Type commands without hp. Tab completes, `help` lists them, and `quit` leaves."
_INTERRUPTED = "Stopped. Whatever was played before this line is saved."


class Session:
    """One sitting at the shell: it plays the typed lines, and keeps `panes` up to date."""

    def __init__(self, options: Options, encoding: str) -> None:
        self.options = options
        self.panes = Panes(encoding)
        self._glyphs = self.panes.screen().glyphs
        self.revision = 0  # it grows whenever a line's preview could have changed
        self._choices: list[str] = []  # the lines that the last refusal offered
        # A preview is worked out in another thread, and it redirects the output as playing does.
        self._busy = threading.Lock()
        options.file = options.party_file
        self._watcher = Watcher(options.file, players=False)
        self.refresh(quietly=True)
        self.panes.remark([_GREETING])

    @property
    def party(self) -> Party | None:
        """The party as it was last read without a problem, or None if it never was."""
        return self._watcher.report.party

    def refresh(self, *, quietly: bool = False) -> bool:
        """Update the table from the party file, and return whether anything is new.

        Unless it is done `quietly`, also list the changes, as made outside this shell.
        """
        before = self.party
        report = self._watcher.poll()
        if report is None:
            return False

        self.revision += 1
        self.panes.show(report)
        if before and report.party and not quietly:
            self.panes.remark(f"Elsewhere: {event.text}" for event in compare(before, report.party))
        return True

    def choice(self, typed: str) -> str | None:
        """Return the line that a typed number picks from those just offered, if it picks one."""
        numbered = {str(number): line for number, line in enumerate(self._choices, start=1)}
        return numbered.get(typed.strip())

    def choice_hint(self) -> Preview:
        """Return what to show under an empty prompt: how to pick a line that was just offered."""
        if not self._choices:
            return Preview()
        key = "1" if len(self._choices) == 1 else "a number"
        return Preview(f"Press {key} to play that line.", is_dim=True)

    def preview(self, typed: str, is_wanted: Callable[[], bool] = lambda: True) -> Preview:
        """Return what Enter would do. It changes nothing, and may be called from any thread.

        Long work raises `Abandoned` once `is_wanted` turns false.
        """
        lines = _lines_of(self.choice(typed) or typed)
        party = self.party
        if len(lines) > 1:
            return Preview(f"Enter plays {count(len(lines), 'line')}, and stops if one is refused.")
        if not lines or party is None or _is_quit(lines[0]):
            return Preview()
        if self._watcher.report.events:
            return Preview("Nothing can be played until the party file is mended.", is_dim=True)
        with self._busy:
            return preview(lines[0], party, self.options, self._glyphs, is_wanted)

    def play(self, typed: str) -> bool:
        """Play a line, or pasted lines up to the first that fails. Return False to quit."""
        answer = Answer(self.panes.screen())
        lines = _lines_of(typed)
        self.refresh()
        try:
            for number, line in enumerate(lines, start=1):
                if _is_quit(line):
                    return False
                answer.echo(line)
                if not self._play_line(answer, line) and number < len(lines):
                    left = count(len(lines) - number, "line")
                    answer.refuse(f"The paste stopped there, with {left} left unplayed.")
                    break
        except KeyboardInterrupt:
            answer.refuse(_INTERRUPTED)
        if lines:
            self.revision += 1
            self.refresh(quietly=True)
            self.panes.tell(answer)
        return True

    def _play_line(self, answer: Answer, line: str) -> bool:
        """Play one line, add all that it prints to the answer, and return whether it succeeded."""
        options = self.options.for_shell_line([])
        report = None
        error_message = ""
        self._choices = []
        stdout = io.StringIO()
        stderr = io.StringIO()
        with self._busy, redirect_stdout(stdout), redirect_stderr(stderr):
            try:
                options = self.options.for_shell_line(shell_words(line))
                result = dispatch.run_line(options) if options.words else None
                assert not isinstance(result, OpenShell)  # which is refused in the shell
                report = result
                if report and options.json:
                    print_json(report_json(report))
            except HpError as error:
                error_message, suggestions = dispatch.explain_error(error, options)
                self._choices = suggestions[:MOST_SUGGESTIONS]

        answer.warn(stderr.getvalue())
        answer.refuse(error_message)
        answer.quote(stdout.getvalue())
        if report and not options.json and not options.quiet:
            answer.report(report)
        return not error_message


def _lines_of(typed: str) -> list[str]:
    lines = [line.strip() for line in typed.splitlines() if line.strip()]
    return join_wrapped(lines, starts_with_a_command)


def _is_quit(line: str) -> bool:
    return line.lower().removeprefix("hp ") in _QUIT_WORDS
