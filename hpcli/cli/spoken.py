"""Turning a line that is no command into ordinary ones, by way of the reader.

Each reading is tried on a copy of the party, so only those that make sense are played or offered.
"""

import io
import re
import shlex
from collections.abc import Sequence
from contextlib import redirect_stderr, suppress
from functools import cache

from hpcli.model.errors import AmbiguousName, BadInput, HpError, Refused
from hpcli.model.names import refuse_stabilising
from hpcli.model.party import Party
from hpcli.reader.fit import Context, Line, OptionShape, Reading
from hpcli.reader.frames import DESTRUCTIVE
from hpcli.reader.parts import TooLong
from hpcli.reader.reading import Understanding, read_line

from . import typer_adapter
from .actions import Move, Options, Question
from .catalogue import ALIASES, COMMANDS, FAMILIES, UnknownCommand, full_name
from .lines import SEPARATOR, offering, suggested_lines


def translate(words: list[str], party: Party, options: Options, error: HpError) -> Sequence[Line]:
    """Return the commands of the one sure reading of words that raised `error` as they are written.

    If there is none, raise the most helpful error: one with lines to pick from, if there are any.
    """
    understanding = _understand(words, party, options, error)
    party_after: dict[Reading, Party] = {}
    failures = []
    for reading in understanding.readings:
        try:
            party_after[reading] = rehearse(reading.lines, party, options)
        except BadInput as failure:
            failures.append((reading, failure))
    readings = list(party_after)
    if len(readings) == 1 and readings[0].sure and not _may_name_a_party(words, options):
        return readings[0].lines

    if isinstance(error, Refused):
        raise offering(error, [_as_text(reading) for reading in readings])
    corrections = _safe_corrections(words, error)
    working = _parties_after(corrections, party, options)
    if working and not isinstance(error, UnknownCommand):
        # A reading that does the same as a correction is not offered beside it.
        others = [reading for reading in readings if party_after[reading] not in working.values()]
        raise offering(error, [*corrections, *map(_as_text, others)])
    if readings:
        raise _ask_which(words, readings)
    for reading, cause in failures:
        if reading.sure and reading.lines != (tuple(words),):
            raise _failed_reading_error(reading, cause, error)
    if isinstance(error, UnknownCommand):
        raise _no_reading_error(words, understanding.unknown, error, list(working))
    raise offering(error, corrections)


def rehearse(lines: Sequence[Sequence[str]], party: Party, options: Options) -> Party:
    """Return the party after some commands, unsaved. Raise `BadInput` if one makes no sense.

    A command that the rules refuse does make sense, and changes nothing here.
    """
    for line in lines:
        with redirect_stderr(io.StringIO()), suppress(Refused):
            action = typer_adapter.parse_line(line, options)
            if isinstance(action, Move):
                party = action.play(party, options.rehearsal_dice).party
            elif isinstance(action, Question) and not action.is_slow:
                action.answer(party, options.rehearsal_dice)
    return party


def _understand(words: list[str], party: Party, options: Options, error: HpError) -> Understanding:
    @cache
    def monster_keys() -> list[str]:
        from hpcli.files import bestiary_folder

        return bestiary_folder.keys(options.bestiary)

    try:
        return read_line(words, Context(party, ALIASES, _options_of, monster_keys))
    except TooLong:
        if isinstance(error, UnknownCommand):
            raise
        raise error from None


@cache
def _options_of(name: str) -> list[OptionShape]:
    shapes = []
    for option in typer_adapter.own_options(typer_adapter.command(name, scripted=True)):
        value = None if option.is_flag else option.metavar
        flag, *aliases = option.opts
        shapes.append(OptionShape(flag, value, option.multiple, aliases))
        shapes += [OptionShape(opposite, None, repeats=False) for opposite in option.secondary_opts]
    return shapes


def _may_name_a_party(words: list[str], options: Options) -> bool:
    """Return whether `init ...` may create a party, as in a script, and not mean initiative."""
    has_a_roll = re.search(r"[0-9]", " ".join(words[2:]))  # as `init wren 18` has
    return words[0].lower() == "init" and not options.in_shell and not has_a_roll


def _safe_corrections(words: list[str], error: HpError) -> list[str]:
    """Return the line with each of the error's corrections, unless that guesses at whom to kill."""
    if full_name(words[0]) in DESTRUCTIVE and not isinstance(error, AmbiguousName):
        return []
    return suggested_lines(error, words)


def _parties_after(lines: list[str], party: Party, options: Options) -> dict[str, Party]:
    """Return the party after each of some corrected lines that makes sense as it is written."""
    party_after = {}
    for line in lines:
        # shlex raises ValueError for a correction that has cut a quote in two.
        with suppress(BadInput, ValueError):
            party_after[line] = rehearse([shlex.split(line)], party, options)
    return party_after


def _as_text(reading: Reading) -> str:
    return SEPARATOR.join(shlex.join(line) for line in reading.lines)


def _ask_which(words: list[str], readings: list[Reading]) -> HpError:
    """Return the refusal of a line with several readings, or with one that is only a guess."""
    typed = " ".join(words)
    cause = f"{typed!r} could mean several things."
    if len(readings) == 1:
        cause = f"{typed!r} is unclear, so nothing was done."
    return offering(BadInput(cause), [_as_text(reading) for reading in readings])


def _failed_reading_error(reading: Reading, failure: BadInput, error: HpError) -> HpError:
    """Return the error for a reading that raised `failure`, or `error` if that says the same."""
    if failure.cause == error.cause:
        return error
    first, *others = failure.messages
    labelled = BadInput.listing([first.labelled(f"That reads as `{_as_text(reading)}`. "), *others])
    return offering(labelled, suggested_lines(failure, reading.lines[-1]))


def _no_reading_error(
    words: list[str], unknown: str | None, error: UnknownCommand, corrections: list[str]
) -> HpError:
    refuse_stabilising(unknown or "")
    command_length = 2 if words[0].lower() in FAMILIES else 1
    if len(words) <= command_length:
        return offering(error, suggested_lines(error, words))
    if corrections:
        return offering(error, corrections)
    cause = "Those words make no command."
    if unknown and unknown not in ALIASES:  # a short form is known, but only as the first word
        cause = f"hp does not know the word {unknown!r}."
    return BadInput(cause, _way_to_say(words))


def _way_to_say(words: list[str]) -> str:
    """Return the hint for a line with no reading: the help of any command that it mentions."""
    if words[0].lower() == "foe":
        return 'If it is part of a name, use quotes, as in `hp foe add "Time Thief" --hp 9`.'
    for word in map(str.lower, words):
        for name in (word, f"foe {word}"):
            if name in COMMANDS:
                return f"If you mean the command {name}, `hp {name} -h` shows how to write it."
    return "`hp help` shows what you can type, and the manual's crib has more."
