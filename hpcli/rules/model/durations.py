"""Lengths of time as people write them: `1h30m`, `3 turns` or `1d4 hours`."""

import re
import shlex
from typing import NamedTuple

from hpcli.rules.dice.amounts import Amount
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.schema.kinds import Location, wrong_value

MINUTES_A_DAY = 24 * 60
DUNGEON_TURN = 10  # minutes
LONGEST_DURATION = 36_500 * MINUTES_A_DAY

UNIT_NAMES = {"w": "week", "d": "day", "h": "hour", "t": "turn", "m": "minute"}
MINUTES_BY_UNIT = {"w": 7 * MINUTES_A_DAY, "d": MINUTES_A_DAY, "h": 60, "t": DUNGEON_TURN, "m": 1}

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,4})?"
_DICE = r"[0-9]{0,4}d[0-9]{1,4}(?:\s*[-+x*]\s*[0-9]{1,6})?"
_UNIT = r"w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|t(?:urns?)?|m(?:in(?:ute)?s?)?"
_PLAIN_TERM = rf"\s*({_NUMBER})\s*({_UNIT})"
_DICE_TERM = rf"\s*({_DICE})\s*({_UNIT})"
# Days and hours with no space between them, which could be dice too.
_RUN_TOGETHER = r"\s*([0-9]+)d([0-9]+)h"
_SPLITS = (r"\1d\2 h", r"\1d \2h")
_WANTED = "a duration such as 10m, 2h, 1h30m, 3 turns or 1d4 hours"


class Duration(NamedTuple):
    """A length of time, some of which may have to be rolled."""

    minutes: int = 0
    dice: tuple[tuple[Amount, str], ...] = ()  # each with its unit, such as "h"

    @property
    def most(self) -> int:
        """The minutes that it has with the highest dice."""
        rolled = sum(amount.most * MINUTES_BY_UNIT[unit] for amount, unit in self.dice)
        return self.minutes + rolled


def parse_duration(typed: str) -> Duration:
    """Return the duration that a command gives, or raise `BadInput`. A bare number is minutes."""
    rest = _with_last_unit(typed)
    if re.fullmatch(_DICE, rest):
        units = ("minutes", "turns", "hours")
        corrections = [Correction(typed, f"{typed} {unit}") for unit in units]
        raise Ambiguous(f"{typed} needs a unit of time.", corrections=corrections)

    duration, rest = _take_term(Duration(), rest, typed)
    while rest:
        duration, rest = _take_term(duration, rest, typed)
    if duration.most > LONGEST_DURATION:
        raise wrong_value(typed, "a duration of up to 100 years")
    return duration


def _take_term(so_far: Duration, text: str, typed: str) -> tuple[Duration, str]:
    """Return the duration with the first amount and unit of the text added, and the text left."""
    if re.match(_RUN_TOGETHER, text):
        if not so_far.minutes:  # in `1w2d3h`, nobody means dice
            readings = [re.sub(_RUN_TOGETHER, split, typed.lower()) for split in _SPLITS]
            corrections = [Correction(typed, shlex.quote(reading)) for reading in readings]
            cause = f"{typed} could be dice ({readings[0]}), or days and hours ({readings[1]})."
            raise Ambiguous(cause, corrections=corrections)
    elif rolled := re.match(_DICE_TERM, text):
        term = (parse_amount(rolled[1]), rolled[2][0])
        return so_far._replace(dice=(*so_far.dice, term)), text[rolled.end() :]

    plain = re.match(_PLAIN_TERM, text)
    if not plain:
        raise wrong_value(typed, _WANTED)
    minutes = so_far.minutes + _minutes_in(plain[1], plain[2])
    return so_far._replace(minutes=minutes), text[plain.end() :]


def _with_last_unit(value: object) -> str:
    """Return a duration in lower case, with `m` after a number that is alone or follows hours."""
    written = str(value).strip().lower()
    return re.sub(r"(^|h\s*)([0-9]+)$", r"\1\2m", written)


def _minutes_in(number: str, unit: str) -> int:
    return round(float(number) * MINUTES_BY_UNIT[unit[0]])


def dungeon_turns(turns: str, *, after_dice: str = "t") -> str:
    """Return a number of dungeon turns as minutes, or else its dice with `after_dice` as unit."""
    return f"{int(turns) * DUNGEON_TURN}m" if turns.isdigit() else turns + after_dice


def is_duration(typed: str) -> bool:
    """Return whether a command could give these words as a duration."""
    try:
        parse_duration(typed)
    except BadInput:
        return False
    return True


def written_duration(value: object, at: Location) -> str:
    """Read a duration that may have dice, and return it as it is written."""
    written = str(value)
    if re.match(_RUN_TOGETHER, written.lower()):  # it has been days and hours in every release
        written = re.sub(_RUN_TOGETHER, _SPLITS[1], written.lower(), count=1)
        hint = "Write that, or for dice put a space before the h."
        at.warn(f"{value} counts as {written}.", hint)
    parse_duration(written)
    return written


def fixed_duration(value: object, at: Location) -> int:
    """Read a timer's interval, as minutes. It has no dice, so `2d6m` is days and minutes."""
    written = _with_last_unit(value)
    if not re.fullmatch(f"(?:{_PLAIN_TERM})+", written):
        raise wrong_value(value, "a duration such as 10m, 2h, 1h30m or 3d")
    minutes = sum(_minutes_in(number, unit) for number, unit in re.findall(_PLAIN_TERM, written))
    if not 1 <= minutes <= LONGEST_DURATION:
        raise wrong_value(value, "a duration from a minute to 100 years")
    return minutes
