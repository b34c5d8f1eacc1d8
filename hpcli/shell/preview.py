"""What a line would do, worked out without rolling a die, taking the lock or saving."""

import io
import shlex
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import NamedTuple

from hpcli.advice.extremes import Extremes, find_extremes
from hpcli.cli import dispatch, typer_adapter
from hpcli.cli.actions import Chore, Move, Options, Question
from hpcli.cli.catalogue import full_name, help_topic
from hpcli.cli.resolver import Command, resolve
from hpcli.cli.spoken import rehearse
from hpcli.display.hints import explain
from hpcli.display.layout import Glyphs
from hpcli.display.preview_words import describe_extremes
from hpcli.display.terminal import Line, Screen
from hpcli.model.dice import Amount, Dice, Roll
from hpcli.model.errors import HpError
from hpcli.model.party import Party
from hpcli.rules.events import Event
from hpcli.rules.scene import Outcome

from .line_words import shell_words

# The chores that are quick as a dry run. `init` is one, since its refusal leads to the reader.
_QUICK_CHORES = ("undo", "redo", "init")
_MARGIN = 2  # the width of the prompt's `> `


class Preview(NamedTuple):
    """The one row that is shown beside the prompt."""

    text: str = ""
    is_dim: bool = False

    def row(self, screen: Screen) -> Line:
        """Return the text as one line, cut to the screen's width."""
        text = screen.cut(self.text, screen.width - _MARGIN)
        return screen.paragraph(text, "dim" if self.is_dim else "cyan", indent=_MARGIN)[0]


class Abandoned(Exception):
    """The line has changed, so its preview is no longer wanted."""


class _WatchedDice(NamedTuple):
    """Dice that stop the rule which rolls them, as soon as its preview is not wanted."""

    dice: Dice
    is_wanted: Callable[[], bool]

    def roll(self, amount: Amount) -> Roll:
        if not self.is_wanted():
            raise Abandoned
        return self.dice.roll(amount)


def preview(
    line: str, party: Party, shell_options: Options, glyphs: Glyphs, is_wanted: Callable[[], bool]
) -> Preview:
    """Return how a line will be read and what it will do, or why it would be refused."""
    options = shell_options.for_shell_line([])
    phrases: list[str] = []
    joint = f" {glyphs.dot} "

    def describe(commands: list[Command], read_as: list[str]) -> None:
        if read_as:
            phrases.append("; ".join(read_as))
        phrases.extend(_effects(commands, party, options, glyphs.arrow, is_wanted))
        if not phrases:
            name, *rest = commands[0].words
            phrases.append(shlex.join([full_name(name), *rest]))

    try:
        options = shell_options.for_shell_line(shell_words(line))
        words = options.own_words
        if not words or words[0].startswith("--") or help_topic(words) is not None:
            return Preview()
        with redirect_stderr(io.StringIO()), dispatch.explaining_file_errors():
            typer_adapter.apply_common_options(options)
            options.dry_run = True
            options.commit = False
            options.rehearsal_dice = _WatchedDice(options.rehearsal_dice, is_wanted)
            if options.file != shell_options.file:
                party = options.load_party()
            resolve(words, options, lambda: party, describe)
    except HpError as error:
        return Preview(joint.join([*phrases, _reason(error, options)]), is_dim=True)
    return Preview(joint.join(phrases))


def _reason(error: HpError, options: Options) -> str:
    """Return an error as one line, with the lines to try instead, or else with its hint."""
    _, suggestions = dispatch.explain_error(error, options)
    if suggestions:
        return f"{error.cause} Try: {', or '.join(suggestions)}"
    return explain(error).replace("\n", " ")


def _effects(
    commands: list[Command],
    party: Party,
    options: Options,
    arrow: str,
    is_wanted: Callable[[], bool],
) -> list[str]:
    """Return phrases for what some commands would do to the party, or raise what they would."""
    words, action = commands[0].words, commands[0].action
    if len(commands) > 1 or isinstance(action, Move):
        return describe_extremes(party, _extremes(commands, party, is_wanted), arrow)
    if isinstance(action, Question):
        rehearse([words], party, options)
    name = full_name(words[0])
    if not isinstance(action, Chore) or name not in _QUICK_CHORES:
        return []

    report = action.do(options)
    if report is None or report.party is None or name == "init":
        return []
    taken = [event.detail for event in report.events if event.kind == name]
    verb = "takes back" if name == "undo" else "plays again"
    phrases = [f"{verb} {', '.join(taken)}"]
    if report.party != party:
        certain = Extremes([Outcome(report.party, ())], rolls=[])
        phrases += describe_extremes(party, certain, arrow)
    return phrases


def _extremes(commands: list[Command], party: Party, is_wanted: Callable[[], bool]) -> Extremes:
    """Return the least and the most that some commands could do, when they are played in turn."""
    actions = [command.in_script() for command in commands]
    moves = [action for action in actions if isinstance(action, Move)]

    def play(party: Party, dice: Dice) -> Outcome:
        events: tuple[Event, ...] = ()
        for move in moves:
            party, later_events = move.play(party, _WatchedDice(dice, is_wanted))
            events += later_events
        return Outcome(party, events)

    return find_extremes(party, play)
