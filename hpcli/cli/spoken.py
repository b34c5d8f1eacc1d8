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
from hpcli.reader.context import Context, OptionShape
from hpcli.reader.fit import Line, Reading
from hpcli.reader.frames import DESTRUCTIVE
from hpcli.reader.reading import TooLong, Understanding, read_line
from hpcli.rules.dice.amounts import HighDice
from hpcli.rules.errors import (
    Ambiguous,
    AmbiguousName,
    BadInput,
    Correction,
    HpError,
    Refused,
)
from hpcli.rules.model.party import Party
from hpcli.rules.names.slips import refuse_stabilising

from . import tree
from .actions import Move, Options, Question
from .catalogue import ALIASES, FAMILIES, UnknownCommand, is_ever_spoken
from .lines import Choices, split_commands


def translate(
    words: Sequence[str], party: Party, options: Options, error: HpError | None
) -> list[Line]:
    """Return the ordinary commands that a line means, or raise the error that says why not.

    `error` is what the line raised as an ordinary command. It is None for a line with several
    commands, which has not been tried.
    """
    commands = split_commands(words, anywhere=True)
    if error and len(commands) == 1:
        return list(_only_reading(commands[0], party, options, error).lines)

    lines: list[Line] = []
    for number, command in enumerate(commands):
        try:
            reading = _as_written_or_spoken(command, party, options)
        except Choices as doubt:
            raise _choices_for_whole_line(doubt, lines, commands[number + 1 :]) from None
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


def _choices_for_whole_line(doubt: Choices, before: list[Line], after: list[list[str]]) -> Choices:
    """Return the error for one unclear command of a line, with each choice as a whole line.

    `before` and `after` are the commands on either side of it.
    """
    choices = []
    for choice in doubt.choices:
        commands = [*map(shlex.join, before), choice, *map(shlex.join, after)]
        choices.append(Choices.SEPARATOR.join(commands))
    return Choices.after(doubt, choices)


def _only_reading(words: list[str], party: Party, options: Options, error: HpError) -> Reading:
    """Return the one sure reading of some words, which raised `error` as an ordinary command.

    If there is none, raise the most helpful error: one with lines to pick from, if there are any.
    """
    understanding = _understand(words, party, options, error)
    party_after: dict[Reading, Party] = {}
    failures = []
    for reading in understanding.readings:
        try:
            party_after[reading] = try_lines(reading.lines, party, options)
        except BadInput as failed:
            failures.append((reading, failed))
    readings = list(party_after)
    if len(readings) == 1 and readings[0].sure and not _may_name_a_party(words, options):
        return readings[0]

    if isinstance(error, Refused):
        raise _refusal_with_choices(error, words, [_as_text(reading) for reading in readings])
    corrections = _safe_corrections(words, error)
    working = _parties_after(corrections, party, options)
    if working and not isinstance(error, UnknownCommand):
        # A reading that does the same as a correction is not offered beside it.
        others = [reading for reading in readings if party_after[reading] not in working.values()]
        raise Choices.after(error, [*corrections, *map(_as_text, others)])
    if readings:
        raise _ask_which(words, readings)
    for reading, cause in failures:
        if reading.sure and reading.lines != (tuple(words),):
            raise _failed_reading_error(reading, cause, error)
    if isinstance(error, UnknownCommand):
        raise _no_reading_error(words, understanding.unknown, error, list(working))
    raise Choices.after(error, corrections)


def _safe_corrections(words: list[str], error: HpError) -> list[str]:
    """Return the line with each of the error's corrections, unless that guesses at whom to kill."""
    verb = ALIASES.get(words[0].lower(), words[0].lower())
    if verb in DESTRUCTIVE and not isinstance(error, AmbiguousName):
        return []
    return corrected_lines(error, words)


def _understand(words: list[str], party: Party, options: Options, error: HpError) -> Understanding:
    """Return what the reader makes of some words, which raised `error` as an ordinary command."""
    if not is_ever_spoken(words):
        return Understanding([])
    context = Context(party, ALIASES, _options_of, cache(lambda: _monster_keys(options)))
    try:
        return read_line(words, context)
    except TooLong:
        if isinstance(error, UnknownCommand):
            raise
        raise error from None


def _may_name_a_party(words: list[str], options: Options) -> bool:
    """Return whether `init ...` may create a party, as in a script, and not mean initiative."""
    if words[0].lower() != "init" or options.in_shell:
        return False
    has_a_roll = re.search(r"[0-9]", " ".join(words[2:]))  # as `init wren 18` has
    return not has_a_roll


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


def _parties_after(lines: list[str], party: Party, options: Options) -> dict[str, Party]:
    """Return the party after each of some corrected lines that makes sense as it is written."""
    party_after = {}
    for line in lines:
        # shlex raises ValueError for a correction that has cut a quote in two.
        with suppress(BadInput, ValueError):
            party_after[line] = try_lines([tuple(shlex.split(line))], party, options)
    return party_after


def _as_text(reading: Reading) -> str:
    """Return a reading as one line that can be typed."""
    return Choices.SEPARATOR.join(shlex.join(line) for line in reading.lines)


def _refusal_with_choices(refusal: Refused, words: list[str], choices: list[str]) -> Refused:
    """Return a refusal with these lines to try. It keeps its exit code."""
    corrections = [Correction(" ".join(words), choice) for choice in choices]
    return Refused(refusal.cause, refusal.hint, corrections=corrections)


def _ask_which(words: list[str], readings: list[Reading]) -> Choices:
    """Return the refusal of a line with several readings, or with one that is only a guess."""
    typed = " ".join(words)
    cause = f"{typed!r} could mean several things."
    if len(readings) == 1:
        cause = f"{typed!r} is unclear, so nothing was done."
    return Choices.after(BadInput(cause), [_as_text(reading) for reading in readings])


def _failed_reading_error(reading: Reading, failed: BadInput, error: HpError) -> HpError:
    """Return the error for a line whose reading was tried, and raised `failed`.

    `error` is what the line raised as it was typed, and is kept if it says the same.
    """
    if failed.cause == error.cause:
        return error
    first = failed.messages[0].labelled(f"That reads as `{_as_text(reading)}`. ")
    labelled = BadInput.listing([first, *failed.messages[1:]])
    return Choices.after(labelled, corrected_lines(failed, reading.lines[-1]))


def _no_reading_error(
    words: list[str], unknown: str | None, error: UnknownCommand, corrections: list[str]
) -> HpError:
    """Return the error for a line that begins with no command, and has no reading either."""
    refuse_stabilising(unknown or "")
    command_length = 2 if words[0].lower() in FAMILIES else 1
    if len(words) <= command_length:
        return Choices.after(error, corrected_lines(error, words))
    if corrections:
        return Choices.after(error, corrections)
    cause = "Those words make no command."
    if unknown and unknown not in ALIASES:  # a short form is known, but only as the first word
        cause = f"hp does not know the word {unknown!r}."
    return BadInput(cause, "The crib in hp's manual, docs/crib.md, shows what you can type.")


def _monster_keys(options: Options) -> list[str]:
    """Return the keys of the bestiary's entries, which few lines need."""
    from hpcli.storage import shelf  # it brings most of the rules with it

    return shelf.keys(options.bestiary)


@cache
def _options_of(name: str) -> list[OptionShape]:
    """Return a command's options, from its own declaration."""
    shapes = []
    for option in tree.own_options(tree.command(*name.split(), scripted=True)):
        value = None if option.is_flag else option.metavar
        flag, *aliases = option.opts
        shapes.append(OptionShape(flag, value, option.multiple, tuple(aliases)))
        shapes += [OptionShape(opposite, None, repeats=False) for opposite in option.secondary_opts]
    return shapes
