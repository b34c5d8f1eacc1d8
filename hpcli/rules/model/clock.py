"""Time in the game: the clock, durations and timers."""

import re
from typing import Annotated, NamedTuple

from hpcli.rules.dice.amounts import MAX_NUMBER
from hpcli.rules.errors import BadInput
from hpcli.rules.schema.kinds import Location, flag, natural, wrong_value
from hpcli.rules.schema.marks import Merge, Write
from hpcli.rules.schema.records import Record

MINUTES_A_DAY = 24 * 60
TURNS_A_MINUTE = 6
_MINUTES_BY_UNIT = {"w": 7 * MINUTES_A_DAY, "d": MINUTES_A_DAY, "h": 60, "m": 1}
_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,4})?"
_UNIT = r"w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?"
_NUMBER_AND_UNIT = rf"\s*({_NUMBER})\s*({_UNIT})"
_LONGEST_DURATION = 36_500 * MINUTES_A_DAY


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


def read_duration(value: object, at: Location) -> int:
    """Return the minutes in `10m`, `2h`, `1h30m`, `3d` or a bare number."""
    written = str(value).strip().lower()
    # A number with no unit is minutes, whether it stands alone or follows hours.
    written = re.sub(r"(^|h\s*)([0-9]+)$", r"\1\2m", written)
    if not re.fullmatch(f"(?:{_NUMBER_AND_UNIT})+", written):
        raise wrong_value(value, "a duration such as 10m, 2h, 1h30m or 3d")
    minutes = 0
    for number, unit in re.findall(_NUMBER_AND_UNIT, written):
        minutes += round(float(number) * _MINUTES_BY_UNIT[unit[0]])
    if minutes > _LONGEST_DURATION:
        raise wrong_value(value, "a duration of up to 100 years")
    return minutes


def _read_interval(value: object, at: Location) -> int:
    """Return the minutes in a duration that may not be zero."""
    minutes = read_duration(value, at)
    if minutes == 0:
        raise wrong_value(value, "a duration of at least a minute")
    return minutes


class Timer(NamedTuple):
    """Something that runs out at a set moment, such as a torch, and may then start again."""

    until: Annotated[Clock, Record(Clock()), Write.ALWAYS] = Clock()
    repeat: Annotated[int | None, _read_interval] = None  # in minutes
    hidden: Annotated[bool, flag] = False
