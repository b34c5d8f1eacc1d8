"""All that the shell says to one press of Enter, with how much each part of it matters."""

from .hints import is_suggestion
from .report import Report, draw
from .sentences import Weight
from .shrinking import Passage
from .terminal import Screen


class Answer:
    """Gathers the passages that answer a line, or each line of a paste."""

    def __init__(self, screen: Screen) -> None:
        """`screen` is an empty one, on which the passages are laid out."""
        self._screen = screen
        self._command_count = 0
        self._command_start = 0  # the index of the latest command's first passage
        self.passages: list[Passage] = []
        # Where the last command starts among the lines, if it asked for something to read.
        self.request_start: int | None = None

    def echo(self, line: str) -> None:
        """Begin the answer to a command, with the line as it was typed."""
        self._command_count += 1
        self._command_start = len(self.passages)
        self.request_start = None
        self.say(f"> {line}", "bold")

    def say(self, text: str, style: str = "", weight: Weight = Weight.ORDINARY) -> None:
        """Add a paragraph. Where room is short, those with the least `weight` are cut first."""
        self._screen.say(text, style)
        self._add_passage(weight)

    def warn(self, warnings: str) -> None:
        """Add what a command wrote on standard error."""
        for line in warnings.splitlines():
            self.say(line, "yellow", Weight.NOTABLE)

    def refuse(self, message: str) -> None:
        """Add an error's message. Its first line and its suggestions are the last to be cut."""
        if not message:
            return
        if self._command_count > 1:  # in a paste, it matters which line was refused
            echo = self.passages[self._command_start]
            self.passages[self._command_start] = echo._replace(weight=Weight.GRAVE)
        for position, line in enumerate(message.splitlines()):
            weight = Weight.NOTABLE
            if position == 0 or is_suggestion(line):
                weight = Weight.REFUSAL
            self.say(line, "red", weight)

    def quote(self, output: str) -> None:
        """Add what a command wrote on standard output, such as its help."""
        if not output:
            return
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
                self.say(sentence.text, sentence.style, sentence.weight)

    def _add_request(self) -> None:
        """Add the screen's lines as something to read, such as help, and note where it starts."""
        earlier = self.passages[: self._command_start]
        self.request_start = sum(len(passage.lines) for passage in earlier)
        self._add_passage(Weight.ORDINARY, is_sentence=False)

    def _add_passage(self, weight: Weight, *, is_sentence: bool = True) -> None:
        """Move any lines from the screen into a new passage. Sentences may later share a line."""
        lines = self._screen.take()
        if lines:
            self.passages.append(Passage(lines, weight, self._command_count, is_sentence))
