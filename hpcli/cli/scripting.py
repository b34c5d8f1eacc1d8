"""Playing the script of `hp run`: all of its lines in one transaction."""

import re
import shlex
import sys

from hpcli.display.hints import explain
from hpcli.display.report import Report
from hpcli.rules.errors import Ambiguous, BadInput, HpError
from hpcli.rules.words import is_marked_secret, slug
from hpcli.storage import disk

from . import transaction, tree
from .actions import Move, Options, Question, Script
from .lines import split_commands, split_line, suggested_lines
from .transaction import Playthrough


def play_script(script: Script, options: Options) -> Report:
    """Play every line of a script, and return one report. If a line fails, nothing is saved."""
    if str(script.path) == "-":
        options.require_own_terminal("hp run -")
        if sys.stdin is None:
            raise BadInput("Standard input is closed.", "Pipe a script in, or name its file.")
        source = "standard input"
        text = disk.read_text(sys.stdin.buffer, source, BadInput)
    else:
        options.refuse_stream_in_shell(script.path)
        source = str(script.path)
        text = disk.read_text(script.path, source, BadInput)

    read_as: list[str] = []  # the ordinary commands that spoken lines were taken for
    with transaction.begin(options) as file:
        playthrough = transaction.Playthrough(file)
        for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
            words: list[str] = []
            try:
                words = split_line(line)
                _refuse_secret_in_comment(line, words)
                read_as += _play_line(playthrough, words, options)
            except HpError as error:
                message = explain(error, suggested_lines(error, words))
                raise type(error)(f"{source}, line {number}: {message}") from None
        return playthrough.save()._replace(read_as=read_as)


def _refuse_secret_in_comment(line: str, words: list[str]) -> None:
    """Refuse `note suspect #1 --secret`, in which the comment would publish the note."""
    if "#" not in line or any("--secret" in word for word in words):
        return
    text = " ".join(words)
    is_in_comment = "--secret" in line or (is_marked_secret(line) and not is_marked_secret(text))
    if is_in_comment and "note" in slug(text).split("-"):
        raise Ambiguous(
            "The `#` could begin a comment that says secret, or be part of a secret note.",
            "Put the note in quotes, or leave that word out of the comment.",
        )


def _play_line(playthrough: Playthrough, words: list[str], options: Options) -> list[str]:
    """Play one line as an ordinary command, or failing that as a sentence such as `g3 takes 7`.

    Returns the commands that a sentence was translated into, and none for an ordinary command.
    """
    if not words:
        return []
    error = None
    if len(split_commands(words)) == 1:
        try:
            playthrough.play(parse_action(words, options))
            return []
        except Ambiguous:
            raise  # it is a command, so it is not tried as a sentence
        except BadInput as failed:
            error = failed

    from .spoken import translate

    lines = translate(words, playthrough.party, options, error)
    for line in lines:
        playthrough.play(parse_action(list(line), options))
    return [shlex.join(line) for line in lines]


def parse_action(words: list[str], options: Options) -> Move | Question:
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
