"""Marks on a field's declaration, which say how it is merged, written, reported and shown.

They follow the field's kind, as in `Annotated[int, natural, Merge.ALONE, Show.AS_ROW]`.
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple, TypeVar

from .records import declarations

M = TypeVar("M")


class Merge(Enum):
    """How a field is merged when two versions of a file have changed. Each field needs one."""

    ALONE = auto()  # it may come from either side, whatever the other fields do
    TIED = auto()  # it comes from the same side as all the other tied fields of its record
    BY_ENTRY = auto()  # it is a table of records, each of which comes whole from one side


class Write(Enum):
    """When a field stands in the file. Unmarked, a new record has it unless it is the default."""

    ALWAYS = auto()
    UNLESS_MARKER = auto()  # always, for any creature but a marker
    FOR_CHARACTERS = auto()  # always, for a creature that has recoveries
    FOR_CASTERS = auto()  # always, for a creature that has Spell Points
    ONLY_IF_TRUE = auto()  # it leaves the file when it becomes false


class Show(Enum):
    """How a creature's sheet shows a field. Unmarked, it needs code of its own in the display."""

    AS_ROW = auto()  # in a row under its own name, unless it is empty or 0
    NEVER = auto()


class InEvents(NamedTuple):
    """Marks a creature's number whose gains and losses are listed in `Event.pools`."""

    first: bool = False  # it is listed before the others


class Unit(NamedTuple):
    """Marks a creature's number whose difference reads as `3 -> 5 HP`, and not as `hp 3 -> 5`."""

    name: str


class CreatureKeys(NamedTuple):
    """Marks a fight's list of keys, which must follow when a creature leaves or is respelled."""

    keep_empty: bool = False  # an empty list means something other than no list
    of_the_absent: bool = False  # it lists those who have left the fight, so they stay in it


@cache
def fields_marked(record_type: type, mark: Enum) -> tuple[str, ...]:
    """Return the names of the fields that have this mark, such as `Merge.TIED`."""
    return tuple(name for name, marks in declarations(record_type).items() if mark in marks)


def marks_by_field(record_type: type, mark_type: type[M]) -> dict[str, M]:
    """Return the mark of each field that has one of this type, such as `Unit`."""
    found = {}
    for name, marks in declarations(record_type).items():
        for mark in marks:
            if isinstance(mark, mark_type):
                found[name] = mark
    return found
