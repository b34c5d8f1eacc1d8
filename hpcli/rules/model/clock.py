"""Time in the game: the clock and timers."""

import re
from typing import Annotated, NamedTuple

from hpcli.rules.dice.amounts import MAX_NUMBER, MAX_SIDES
from hpcli.rules.errors import BadInput
from hpcli.rules.schema.kinds import Location, Since, flag, natural, wrong_value
from hpcli.rules.schema.marks import Merge, Write
from hpcli.rules.schema.records import Record
from hpcli.rules.words import duration

from .durations import MINUTES_A_DAY, fixed_duration

TURNS_A_MINUTE = 6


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
        return Clock(day=day, minutes=minutes_into_day)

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
    """Return the minutes until the next day starts."""
    return MINUTES_A_DAY - clock.minutes % MINUTES_A_DAY


class Chance(NamedTuple):
    """So many faces of a die, counted from 1, are a hit."""

    faces: int
    sides: int


def parse_chance(value: object) -> Chance:
    """Return the chance in `1in6`, `1-in-6`, `1/6` or `25%`, or raise `BadInput`."""
    written = re.sub(r"\s*%$", "/100", str(value).strip().lower())
    parts = re.fullmatch(r"([0-9]{1,4})[ -]*(?:in|/)[ -]*([0-9]{1,4})", written)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]) <= MAX_SIDES:
        raise wrong_value(value, 'a chance such as "1in6" or "25%"')
    return Chance(faces=int(parts[1]), sides=int(parts[2]))


def read_chance(value: object, at: Location) -> str:
    """Read a chance, and return it as `1in6`, or as `25%` if it is out of a hundred."""
    chance = parse_chance(value)
    if chance.sides == 100:
        return f"{chance.faces}%"
    return f"{chance.faces}in{chance.sides}"


class Timer(NamedTuple):
    """Something that runs out at a set moment, such as a torch, and may then start again."""

    until: Annotated[Clock, Record(Clock()), Write.ALWAYS] = Clock()
    repeat: Annotated[int | None, fixed_duration] = None  # in minutes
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
