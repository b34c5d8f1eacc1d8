"""What a line means: the command as it is written, or else what the reader makes of it.

The command line, scripts, the shell and its preview all go through `resolve`.
"""

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from hpcli.model.containers import Struct
from hpcli.model.errors import Ambiguous, BadInput, BadParty, HpError
from hpcli.model.party import Party

from . import typer_adapter
from .actions import Action, Move, Options, PartyExists, Question
from .catalogue import UnknownCommand, help_topic
from .lines import SEPARATOR, offering, split_commands, split_line, suggested_lines

T = TypeVar("T")

_NEVER_SPOKEN = ("check", "get", "run", "git")  # a script's guard must fail on a wrong word


class Command(Struct):
    """An ordinary command: its words, and the action that they ask for."""

    words: Sequence[str]
    action: Action

    def in_script(self) -> Move | Question:
        """Return the action, or raise `BadInput` if it cannot be played along with others."""
        if not isinstance(self.action, Move | Question):
            raise refusal_in_script(self.words[0])
        if isinstance(self.action, Question) and self.action.players:
            raise BadInput(
                "A script tells everything, so it has no --players.", "Run that by itself."
            )
        return self.action


def refusal_in_script(name: str) -> BadInput:
    return BadInput(f"`hp {name}` makes no sense in a script.", "Run it by itself.")


def resolve(
    words: list[str],
    options: Options,
    get_party: Callable[[], Party],
    play: Callable[[list[Command], list[str]], T],
    parse: Callable[[list[str], Options], Action] = typer_adapter.parse_line,
) -> T:
    """Call `play` with the commands that a line means, and return its result.

    Only playing a command shows whether its names and amounts make sense. So `play` first gets the
    line as `parse` finds it written, and must change nothing if it fails. A line that was not
    understood is then read as spoken, and `play` gets its commands and the spelling of each.
    A valid command is thus played once, and calls neither `get_party` nor the reader.
    """
    error = None
    if len(split_commands(words)) == 1:
        try:
            return play([Command(words, parse(words, options))], [])
        except HpError as failure:
            error = failure

    is_quoted_whole = len(words) == 1 and " " in words[0]
    unquoted = split_line(words[0]) if is_quoted_whole else []
    pieces = split_commands(unquoted or words, anywhere=True)
    if error and (is_for_players(words) or not _may_be_spoken(pieces[0], error)):
        raise error
    if error and len(pieces) == 1:
        lines = _read_spoken(pieces[0], options, get_party, error)
    else:
        lines = _read_several(pieces, options, get_party())
    commands = [Command(line, typer_adapter.parse_line(line, options)) for line in lines]
    return play(commands, [shlex.join(line) for line in lines])


def is_for_players(words: list[str]) -> bool:
    """Return whether the players may see a line's answer. A guess at it could name a hidden foe."""
    return "--players" in words or (bool(words) and words[0].lower() == "recap")


def _may_be_spoken(words: list[str], error: HpError) -> bool:
    """Return whether a command failed by not being understood, and so goes to the reader."""
    if not words or words[0].lower() in _NEVER_SPOKEN or help_topic(words) is not None:
        return False
    return isinstance(error, BadInput | PartyExists) and not isinstance(error, Ambiguous)


def _read_spoken(
    words: list[str], options: Options, get_party: Callable[[], Party], error: HpError
) -> Sequence[Sequence[str]]:
    """Return the commands that a spoken line means. One such as `2d6` needs no party file."""
    from .spoken import translate

    try:
        party = get_party()
    except BadParty:
        with suppress(BadInput):
            return translate(words, Party(), options, error)
        if isinstance(error, UnknownCommand) and not error.corrections:
            raise  # the line may well be right, and the file wrong
        raise error from None
    return translate(words, party, options, error)


def _read_several(pieces: list[list[str]], options: Options, party: Party) -> list[Sequence[str]]:
    """Resolve the commands of one line, each on the party that those before it would leave."""
    from .spoken import rehearse

    lines: list[Sequence[str]] = []

    def add(commands: list[Command], read_as: list[str]) -> None:
        nonlocal party
        meant = [command.words for command in commands]
        party = rehearse(meant, party, options)
        lines.extend(meant)

    for number, piece in enumerate(pieces):
        try:
            resolve(piece, options, lambda: party, add)
        except BadInput as doubt:
            before = [shlex.join(line) for line in lines]
            after = [shlex.join(later) for later in pieces[number + 1 :]]
            choices = suggested_lines(doubt, piece)
            whole_lines = [SEPARATOR.join([*before, choice, *after]) for choice in choices]
            raise offering(doubt, whole_lines) from None
    return lines
