"""All that the shell says to one press of Enter."""

from typing import Literal, NamedTuple

from .report import Report, draw
from .terminal import Line, Screen

Kind = Literal["plain", "warning", "error"]


class Passage(NamedTuple):
    """Some lines of an answer that belong together, such as one sentence."""

    lines: list[Line]
    kind: Kind = "plain"


class Answer:
    """Gathers the passages that answer a line, or each line of a paste."""

    def __init__(self, screen: Screen) -> None:
        """`screen` is an empty one, on which the passages are laid out."""
        self._screen = screen
        self.passages: list[Passage] = []
        self.last_echo = 0  # the index of the passage with which the last command starts
        self.is_request = False  # that command asked for something to read, such as help

    def echo(self, line: str) -> None:
        """Begin the answer to a command, with the line as it was typed."""
        self.last_echo = len(self.passages)
        self.is_request = False
        self.say(f"> {line}", "bold")

    def say(self, text: str, style: str = "", kind: Kind = "plain") -> None:
        """Add a paragraph."""
        self.passages.append(Passage(self._screen.paragraph(text, style), kind))

    def warn(self, warnings: str) -> None:
        """Add what a command wrote on standard error."""
        for line in warnings.splitlines():
            self.say(line, "yellow", "warning")

    def refuse(self, message: str) -> None:
        """Add an error's message, if there is one."""
        for line in message.splitlines():
            self.say(line, "red", "error")

    def quote(self, output: str) -> None:
        """Add what a command wrote on standard output, such as its help."""
        for line in output.splitlines():
            self._screen.say(line.expandtabs())
        self._add_request()

    def report(self, report: Report) -> None:
        """Add what a command reports: its text, its views, or else a sentence for each event.

        The party's table has its own pane, so it is added only if the command asked for it whole.
        """
        if report.text is not None:
            self.quote(f"{report.text}\n")
        elif report.whole or report.views or not report.table:
            draw(self._screen, report._replace(table=report.whole))
            self._add_request()
        else:
            for sentence in report.sentences():
                self.say(sentence.text, sentence.style)

    def _add_request(self) -> None:
        if lines := self._screen.take():
            self.passages.append(Passage(lines))
            self.is_request = True
