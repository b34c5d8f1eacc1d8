"""Turning a line that is no command into ordinary ones, by way of the reader.

Each reading is tried on a copy of the party, so only those that make sense are played or offered.
"""

import io
import re
import shlex
from collections.abc import Sequence
from contextlib import redirect_stderr, suppress
from functools import cache

from hpcli.display.hints import corrected_lines
from hpcli.reader.context import Context, OptionShape, Signature
from hpcli.reader.failure import Failure
from hpcli.reader.fit import Line, Reading
from hpcli.reader.reading import TooLong, Understanding, read_line
from hpcli.rules.dice.amounts import HighDice
from hpcli.rules.errors import Ambiguous, BadInput, Correction, HpError, Refused
from hpcli.rules.model.party import Party
from hpcli.storage import shelf

from . import tree
from .actions import Move, Options, Question
from .catalogue import ALIASES, COMMANDS, BadUsage, UnknownCommand
from .lines import Choices, split_commands


def translate(
    words: Sequence[str], party: Party, options: Options, error: HpError | None
) -> list[Line]:
    """Return the ordinary commands that a line means, or raise the error that says why not.

    `error` is what came of the line as it was written, unless it holds several commands.
    """
    commands = split_commands(words, anywhere=True)
    if error and len(commands) == 1:
        return list(_only_reading(commands[0], party, options, error).lines)

    lines: list[Line] = []
    for number, command in enumerate(commands):
        try:
            reading = _as_written_or_spoken(command, party, options)
        except Choices as doubt:
            raise _within_the_line(doubt, lines, commands[number + 1 :]) from None
        lines += reading.lines
        party = try_lines(reading.lines, party, options)
    return lines


def _as_written_or_spoken(words: list[str], party: Party, options: Options) -> Reading:
    """Return one of several commands as it is written, or else as the reader has it."""
    written = Reading((tuple(words),))
    try:
        try_lines(written.lines, party, options)
    except Ambiguous as error:
        raise Choices.after(error, corrected_lines(error, words)) from None
    except BadInput as error:
        return _only_reading(words, party, options, error)
    return written


def _within_the_line(doubt: Choices, before: list[Line], after: list[list[str]]) -> Choices:
    """Return a doubt about one command, with choices that keep the line's other commands."""
    choices = []
    for choice in doubt.choices:
        commands = [*map(shlex.join, before), choice, *map(shlex.join, after)]
        choices.append(Choices.SEPARATOR.join(commands))
    return Choices.after(doubt, choices)


def _only_reading(words: list[str], party: Party, options: Options, error: HpError) -> Reading:
    """Return the one sure reading of a command, for which `error` was raised as it stood."""
    understanding = _understand(words, party, options, error)
    results: dict[Reading, Party] = {}
    failures = []
    for reading in understanding.readings:
        try:
            results[reading] = try_lines(reading.lines, party, options)
        except BadInput as failed:
            failures.append((reading, failed))
    readings = list(results)
    if len(readings) == 1 and readings[0].sure and not _may_name_a_party(words, options):
        return readings[0]

    if isinstance(error, Refused):
        raise _with_choices(error, words, [_spelled(reading) for reading in readings])
    corrections = corrected_lines(error, words)
    corrected = _results_of(corrections, party, options)
    if corrected and not isinstance(error, UnknownCommand):
        others = [_spelled(reading) for reading in readings if results[reading] not in corrected]
        raise Choices.after(error, corrections + others)
    if readings:
        raise _doubt(words, readings)
    for reading, cause in failures:
        if reading.sure and reading.lines != (tuple(words),):
            raise _failed_reading(reading, cause, error)
    raise _no_reading(words, understanding, error)


def _understand(words: list[str], party: Party, options: Options, error: HpError) -> Understanding:
    """Return what the reader makes of a command, or raise the better of two errors."""
    try:
        return read_line(words, _context(party, options))
    except TooLong:
        if isinstance(error, UnknownCommand):
            raise
        raise error from None
    except BadInput:
        if isinstance(error, Refused):  # its exit code is promised
            raise error from None
        raise


def _may_name_a_party(words: list[str], options: Options) -> bool:
    """Return whether a line may be a script's `hp init NAME`. One for initiative has a number."""
    if words[0].lower() != "init" or options.in_shell:
        return False
    return not re.search(r"[0-9]", " ".join(words[2:]))


def try_lines(lines: Sequence[Line], party: Party, options: Options) -> Party:
    """Return the party after some commands, unsaved. Raise `BadInput` if one makes no sense.

    A command that the rules refuse does make sense, and changes nothing here.
    """
    with redirect_stderr(io.StringIO()):
        for line in lines:
            try:
                action = tree.parse_line(list(line), options)
                if isinstance(action, Move):
                    party = action.play(party, HighDice()).party
                elif isinstance(action, Question) and line[0] != "odds":
                    action.answer(party, HighDice())
            except Refused:
                continue
    return party


def _results_of(lines: list[str], party: Party, options: Options) -> list[Party]:
    """Return the party after each of some corrected lines that makes sense as it is written."""
    results = []
    for line in lines:
        # shlex raises ValueError for a correction that has cut a quote in two.
        with suppress(BadInput, ValueError):
            results.append(try_lines([tuple(shlex.split(line))], party, options))
    return results


def _spelled(reading: Reading) -> str:
    return Choices.SEPARATOR.join(shlex.join(line) for line in reading.lines)


def _with_choices(refusal: Refused, words: list[str], choices: list[str]) -> Refused:
    """Return a refusal with these lines to try. It keeps its exit code."""
    corrections = [Correction(" ".join(words), choice) for choice in choices]
    return Refused(refusal.cause, refusal.hint, corrections=corrections)


def _doubt(words: list[str], readings: list[Reading]) -> Choices:
    """Return the refusal of a line with several readings, or with one that is only a guess."""
    typed = " ".join(words)
    cause = f"{typed!r} could mean several things."
    if len(readings) == 1:
        cause = f"{typed!r} is not certain enough to play."
    return Choices.after(BadInput(cause), [_spelled(reading) for reading in readings])


def _failed_reading(reading: Reading, failed: BadInput, error: HpError) -> HpError:
    """Return the error for a line that was understood, but whose reading is bad input."""
    if failed.cause == error.cause:
        return error
    first = failed.messages[0].labelled(f"That reads as `{_spelled(reading)}`. ")
    labelled = BadInput.listing([first, *failed.messages[1:]])
    return Choices.after(labelled, corrected_lines(failed, reading.lines[-1]))


def _no_reading(words: list[str], understanding: Understanding, error: HpError) -> HpError:
    """Return the reader's account of a line, or else the command's own where that says more."""
    failure = understanding.failure
    if failure is None or failure.frame is None or _says_more(error, words, failure):
        return Choices.after(error, corrected_lines(error, words))
    return BadInput(_describe(failure), f"For example: `hp {failure.frame.example}`.")


def _says_more(error: HpError, words: list[str], failure: Failure) -> bool:
    """Return whether a command's own error helps more than the word that has no place."""
    if isinstance(error, UnknownCommand):
        return False
    is_spelled_out = any(word.startswith("--") for word in words)
    if is_spelled_out or not isinstance(error, BadUsage):
        return True
    return not failure.unplaced or failure.unplaced in error.cause


def _describe(failure: Failure) -> str:
    """Return what keeps a line from being the command that it comes nearest to."""
    assert failure.frame
    command = f"`{failure.frame.command}`"
    if failure.unplaced:
        return f"{failure.unplaced!r} has no place in {command}."
    if failure.lacking:
        return f"That looks like {command}, but lacks {failure.lacking}."
    return f"That looks like {command}, but its parts do not fit together."


def _context(party: Party, options: Options) -> Context:
    """Return what the reader may know: the party, the commands and the bestiary's names."""
    return Context(
        party=party,
        commands=list(COMMANDS),
        aliases=ALIASES,
        signature=_signature,
        monsters=cache(lambda: shelf.keys(options.bestiary)),
    )


@cache
def _signature(name: str) -> Signature:
    """Return a command's arguments, options and first example, from its own declaration."""
    command = tree.command(*name.split(), scripted=True)
    shapes = []
    for option in tree.own_options(command):
        value = None if option.is_flag else option.metavar
        for flag in (option.opts[0], *option.secondary_opts):
            shapes.append(OptionShape(flag, value, repeats=option.multiple))
    examples = str(command.epilog).strip().splitlines()
    example = examples[-1].strip().removeprefix("hp ") if examples else name
    return Signature(tree.arguments(command), shapes, example)
