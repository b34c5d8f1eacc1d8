"""Moments and stretches of the game's time."""

import re
from typing import Annotated, NamedTuple

from hpcli.rules.dice.amounts import MAX_NUMBER
from hpcli.rules.errors import BadInput
from hpcli.rules.schema.kinds import Location, flag, natural, wrong
from hpcli.rules.schema.records import Record

MINUTES_A_DAY = 24 * 60
TURNS_A_MINUTE = 6
_UNITS = {"w": 7 * MINUTES_A_DAY, "d": MINUTES_A_DAY, "h": 60, "m": 1}
_STRETCH = r"\s*([0-9]{1,9}(?:\.[0-9]{1,4})?)\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?)"
_LONGEST = 36_500 * MINUTES_A_DAY


class Clock(NamedTuple):
    """A moment."""

    day: Annotated[int, natural] = 1
    minutes: Annotated[int, natural] = 0

    @property
    def total(self) -> int:
        return self.day * MINUTES_A_DAY + self.minutes

    def after(self, minutes: int) -> "Clock":
        later = Clock(*divmod(self.total + minutes, MINUTES_A_DAY))
        if later.day > MAX_NUMBER:
            raise BadInput(f"That would be past day {MAX_NUMBER:,}, where the clock ends.")
        return later

    def left(self, until: "Clock") -> int:
        return max(until.total - self.total, 0)


def read_duration(value: object, at: Location) -> int:
    """The minutes of `10m`, `2h`, `1h30m`, `3d` or a bare number."""
    written = re.sub(r"(^|h\s*)([0-9]+)$", r"\1\2m", str(value).strip().lower())
    if not re.fullmatch(f"(?:{_STRETCH})+", written):
        raise wrong(value, "a duration such as 10m, 2h, 1h30m or 3d")
    minutes = sum(
        round(float(number) * _UNITS[unit[0]]) for number, unit in re.findall(_STRETCH, written)
    )
    if minutes > _LONGEST:
        raise wrong(value, "a duration of up to 100 years")
    return minutes


def _interval(value: object, at: Location) -> int:
    if not (minutes := read_duration(value, at)):
        raise wrong(value, "a duration of at least a minute")
    return minutes


class Timer(NamedTuple):
    until: Annotated[Clock, Record(Clock())] = Clock()
    repeat: Annotated[int | None, _interval] = None  # in minutes
    hidden: Annotated[bool, flag] = False
