"""What a line would do, worked out without rolling a die, taking the lock or saving."""

import io
import shlex
from collections.abc import Sequence
from contextlib import redirect_stderr
from typing import NamedTuple

from hpcli.cli import dispatch, tree
from hpcli.cli.actions import Chore, Move, Options, Question
from hpcli.cli.catalogue import resolve
from hpcli.cli.lines import split_commands, split_common_options
from hpcli.cli.scripting import parse_action
from hpcli.cli.spoken import translate, try_lines
from hpcli.display.effects import describe_forecast
from hpcli.display.hints import explain
from hpcli.display.layout import Glyphs
from hpcli.display.terminal import Line, Screen
from hpcli.rules.advice.forecast import Forecast, forecast
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import HpError
from hpcli.rules.model.party import Party
from hpcli.rules.play.scene import Outcome
from hpcli.storage import partyfile

from .words import shell_words

# The chores that are quick as a dry run. `init` is one, since its refusal leads to the reader.
_QUICK_CHORES = ("undo", "redo", "init")
_MARGIN = 2  # the width of the prompt's `> `


class Preview(NamedTuple):
    """The one row that is shown beside the prompt."""

    text: str = ""
    is_dim: bool = False

    def row(self, screen: Screen) -> Line:
        """Return the text laid out on an empty screen, and cut to its width."""
        text = screen.cut(self.text, screen.width - _MARGIN)
        screen.say(text, "dim" if self.is_dim else "cyan", indent=_MARGIN)
        return screen.take()[0]


def preview(line: str, party: Party, shell_options: Options, glyphs: Glyphs) -> Preview:
    """Return how a line will be read and what it will do, or why it would be refused."""
    options = shell_options.for_shell_line([])
    previewer = _Previewer(party, options, glyphs.arrow)
    is_dim = False
    try:
        with redirect_stderr(io.StringIO()), dispatch.explaining_file_errors():
            options.words = shell_words(line)
            previewer.describe_line()
    except HpError as error:
        previewer.phrases.append(_reason(error, options))
        is_dim = True
    return Preview(f" {glyphs.dot} ".join(previewer.phrases), is_dim)


def _reason(error: HpError, options: Options) -> str:
    """Return an error as one line, with the lines to try instead, or else with its hint."""
    suggestions = dispatch.suggestions(error, options)
    if suggestions:
        return f"{error.cause} Try: {', or '.join(suggestions)}"
    return explain(error).replace("\n", " ")


class _Previewer:
    """Follows a line as `dispatch.run_line` does, and gathers phrases in place of doing it."""

    def __init__(self, party: Party, options: Options, arrow: str) -> None:
        self._party = party
        self._options = options
        self._arrow = arrow
        self.phrases: list[str] = []

    def describe_line(self) -> None:
        """Add the phrases for the whole line, as it is written or else as it is spoken."""
        words, common = split_common_options(self._options.words)
        if not words or words[0].startswith("--") or dispatch.help_topic(words) is not None:
            return
        self._apply_common_options(common)
        error = None
        if len(split_commands(words)) == 1:
            try:
                self._describe_command(words)
                return
            except HpError as failed:
                if not dispatch.may_be_spoken(failed, words):
                    raise
                error = failed

        lines = translate(words, self._party, self._options, error)
        self.phrases.append("; ".join(shlex.join(line) for line in lines))
        if len(lines) == 1:
            self._describe_command(lines[0])
        else:
            self._describe_moves([parse_action(list(line), self._options) for line in lines])

    def _apply_common_options(self, common: list[str]) -> None:
        """Apply options such as `--file`, which may load another party, and force a dry run."""
        shell_file = self._options.file
        if common:
            tree.apply_common_options(common, self._options)
        if self._options.file != shell_file:
            self._party = partyfile.load(partyfile.locate(self._options.file)).party
        self._options.dry_run = True
        self._options.commit = False

    def _describe_command(self, words: Sequence[str]) -> None:
        """Add what one ordinary command does, or only its spelling if it changes no party."""
        action = tree.parse_line(list(words), self._options)
        name, rest = resolve(words)
        if isinstance(action, Move):
            self._describe_moves([action])
        elif isinstance(action, Chore) and name in _QUICK_CHORES:
            self._describe_chore(action, name)
        elif isinstance(action, Question):
            try_lines([tuple(words)], self._party, self._options)
        if not self.phrases:
            self.phrases.append(shlex.join([name, *rest]))

    def _describe_moves(self, actions: Sequence[Move | Question]) -> None:
        """Add the least and the most that some moves could do, when they are played in turn."""
        moves = [action for action in actions if isinstance(action, Move)]

        def play(party: Party, dice: Dice) -> Outcome:
            total = Outcome(party, ())
            for move in moves:
                outcome = move.play(total.party, dice)
                total = Outcome(outcome.party, (*total.events, *outcome.events))
            return total

        self.phrases += describe_forecast(self._party, forecast(self._party, play), self._arrow)

    def _describe_chore(self, chore: Chore, name: str) -> None:
        """Add which commands `undo` or `redo` would take, and what that does to the party."""
        report = chore.do(self._options)
        if report is None or report.party is None or name == "init":
            return
        commands = [event.detail for event in report.events if event.kind == name]
        verb = "takes back" if name == "undo" else "plays again"
        self.phrases.append(f"{verb} {', '.join(commands)}")
        certain = Forecast([Outcome(report.party, ())], rolls=[])
        if report.party != self._party:
            self.phrases += describe_forecast(self._party, certain, self._arrow)
