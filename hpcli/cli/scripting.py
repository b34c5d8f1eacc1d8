"""Playing the script of `hp run`: all of its lines in one transaction."""

import re
import sys
from collections.abc import Iterator

from hpcli.display.report import Report
from hpcli.rules.errors import BadInput
from hpcli.storage import disk

from . import transaction, tree
from .actions import Move, Options, Question, Script
from .lines import split_line
from .transaction import Line, labelling_errors


def play_script(script: Script, options: Options) -> Report:
    """Play every line of a script, and return one report. If a line fails, nothing is saved."""
    if str(script.path) == "-":
        options.require_own_terminal("hp run -")
        if sys.stdin is None:
            raise BadInput("Standard input is closed.", "Pipe a script in, or name its file.")
        source = "standard input"
        text = disk.read_text(sys.stdin.buffer, source, BadInput)
    else:
        source = str(script.path)
        text = disk.read_text(script.path, source, BadInput)
    return transaction.play(options, _parse_script(text, source, options))


def _parse_script(
    text: str, source: str, options: Options
) -> Iterator[tuple[Line, Move | Question]]:
    """Yield each line with its action. Parsing is lazy, so the first line at fault is reported."""
    for number, line_text in enumerate(re.split(r"\r\n?|\n", text), start=1):
        label = f"{source}, line {number}: "
        with labelling_errors(Line(label=label)):
            words = split_line(line_text)
        if not words:
            continue

        line = Line(label=label, words=words)
        with labelling_errors(line):
            action = _parse_action(words, options)
        yield line, action


def _parse_action(words: list[str], options: Options) -> Move | Question:
    """Return the action of one line, or raise `BadInput` if a script may not hold it."""
    action = None
    # `run` is refused unparsed, so that a bare `run` is not told that its file is missing.
    if words[0] != "run":
        action = tree.parse_line(words, options)
    if not isinstance(action, Move | Question):
        raise BadInput(f"`hp {words[0]}` makes no sense in a script.", "Run it by itself.")
    if isinstance(action, Question) and action.players:
        raise BadInput("A script tells everything, so it has no --players.", "Run that by itself.")
    return action
