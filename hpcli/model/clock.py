"""Time in the game: the clock, timers, and lengths of time such as `1h30m` or `1d4 hours`."""

import re
import shlex
from typing import Annotated, NamedTuple

from .dice import MAX_NUMBER, MAX_SIDES, Amount, parse_amount
from .errors import Ambiguous, BadInput, Correction
from .kinds import Location, Since, flag, natural, wrong_value
from .records import Merge, Record, Write
from .words import duration

MINUTES_A_DAY = 24 * 60
TURNS_A_MINUTE = 6
DUNGEON_TURN = 10  # minutes
_LONGEST_DURATION = 36_500 * MINUTES_A_DAY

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


class Clock(NamedTuple):
    """A moment in the game: a day, and the minutes into it."""

    day: Annotated[int, natural, Merge.TIED, Write.ALWAYS] = 1
    minutes: Annotated[int, natural, Merge.TIED, Write.ALWAYS] = 0

    @property
    def total(self) -> int:
        """The moment as one number of minutes."""
        return self.day * MINUTES_A_DAY + self.minutes

    def after(self, minutes: int) -> "Clock":
        """Return the moment so many minutes later, or raise `BadInput` past the last day."""
        day, minutes_into_day = divmod(self.total + minutes, MINUTES_A_DAY)
        if day > MAX_NUMBER:
            raise BadInput(f"That would be past day {MAX_NUMBER:,}, where the clock ends.")
        return Clock(day, minutes_into_day)

    def left(self, until: "Clock") -> int:
        """Return the minutes from now until another moment, or 0 if that has passed."""
        return max(until.total - self.total, 0)


def goes_by_calendar(now: Clock, until: Clock, *, marked: bool | None) -> bool:
    """Return whether something that ends at `until` also counts the hours that a Rest skips.

    What lasts a day or more does. It is `marked`, so that this holds in its last hours too.
    """
    return bool(marked) or now.left(until) >= MINUTES_A_DAY


def describe_time(clock: Clock) -> str:
    """Return a moment in words, such as `1 h 30 min into day 2`."""
    return f"{duration(clock.minutes)} into day {clock.day}"


def minutes_until_dawn(clock: Clock) -> int:
    return MINUTES_A_DAY - clock.minutes % MINUTES_A_DAY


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
    if duration.most > _LONGEST_DURATION:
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
        raise wrong_value(typed, "a duration such as 10m, 2h, 1h30m, 3 turns or 1d4 hours")
    minutes = so_far.minutes + _minutes_in(plain[1], plain[2])
    return so_far._replace(minutes=minutes), text[plain.end() :]


def _with_last_unit(value: object) -> str:
    """Return a duration in lower case, with `m` after a number that is alone or follows hours."""
    return re.sub(r"(^|h\s*)([0-9]+)$", r"\1\2m", str(value).strip().lower())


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


def _fixed_duration(value: object, at: Location) -> int:
    """Read a timer's interval, as minutes. It has no dice, so `2d6m` is days and minutes."""
    written = _with_last_unit(value)
    if not re.fullmatch(f"(?:{_PLAIN_TERM})+", written):
        raise wrong_value(value, "a duration such as 10m, 2h, 1h30m or 3d")
    minutes = sum(_minutes_in(number, unit) for number, unit in re.findall(_PLAIN_TERM, written))
    if not 1 <= minutes <= _LONGEST_DURATION:
        raise wrong_value(value, "a duration from a minute to 100 years")
    return minutes


def parse_chance(value: object) -> tuple[int, int]:
    """Return how many faces hit, and of how many sides, in `1in6`, `1-in-6`, `1/6` or `25%`."""
    written = re.sub(r"\s*%$", "/100", str(value).strip().lower())
    parts = re.fullmatch(r"([0-9]{1,4})[ -]*(?:in|/)[ -]*([0-9]{1,4})", written)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]) <= MAX_SIDES:
        raise wrong_value(value, 'a chance such as "1in6" or "25%"')
    return int(parts[1]), int(parts[2])


def read_chance(value: object, at: Location) -> str:
    """Read a chance, and return it as `1in6`, or as `25%` if it is out of a hundred."""
    faces, sides = parse_chance(value)
    return f"{faces}%" if sides == 100 else f"{faces}in{sides}"


class Timer(NamedTuple):
    """Something that runs out at a set moment, such as a torch, and may then start again."""

    until: Annotated[Clock, Record(Clock()), Write.ALWAYS] = Clock()
    repeat: Annotated[int | None, _fixed_duration] = None  # in minutes
    hidden: Annotated[bool, flag] = False
    chance: Annotated[str | None, read_chance, Since(3)] = None  # rolled each time that it is due
    calendar: Annotated[bool | None, flag, Since(4)] = None  # see `goes_by_calendar`

    def goes_by_calendar(self, now: Clock) -> bool:
        if self.repeat:
            return self.repeat >= MINUTES_A_DAY
        return goes_by_calendar(now, self.until, marked=self.calendar)

    def marked(self, now: Clock) -> "Timer":
        """Return the timer with `calendar` set if it needs that. One that repeats never does."""
        needs_mark = not self.repeat and self.goes_by_calendar(now)
        return self._replace(calendar=needs_mark or None)
