"""Definitions of conditions: their form, and the built-in ones in `conditions.toml`."""

from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

import tomli

from .clock import written_duration
from .dice import Amount
from .kinds import (
    Choice,
    ListOf,
    Location,
    amount,
    flag,
    natural,
    positive,
    read_or_raise,
    signed,
    text,
    word,
)
from .records import Record

T = TypeVar("T", bound=NamedTuple)
Cure = Literal["breath", "rest", "magic", "damage", "fight", "fall"]
Interval = Literal["turn", "day"]

CURES = ListOf(Choice(*get_args(Cure)))
INTERVAL = Choice(*get_args(Interval))


def condition_name(value: object, at: Location) -> str:
    """Read the name of a condition. An alias gives the name that it stands for."""
    name = word(value, at)
    aliases: dict[str, str] = _data_file()["aliases"]
    return aliases.get(name, name)


class Definition(NamedTuple):
    """What every condition of one name does. A term that is None is not given."""

    means: Annotated[str | None, text, "what it means, in a line"] = None
    level: Annotated[int | None, positive, "the level at which it starts"] = None
    damage: Annotated[Amount | None, amount, "the damage that it deals"] = None
    type: Annotated[str | None, word, "the type of that damage"] = None
    heals: Annotated[Amount | None, amount, "what it heals"] = None
    unless: Annotated[
        tuple[str, ...] | None, ListOf(word), "damage types that stop the healing"
    ] = None
    every: Annotated[Interval | None, INTERVAL, "how often it acts: turn or day"] = None
    death_points: Annotated[int | None, natural, "Death Points as each turn starts"] = None
    max_hp: Annotated[int | None, signed, "its change to maximum HP"] = None
    no_healing: Annotated[bool | None, flag, "only magic restores HP or LP"] = None
    disables: Annotated[bool | None, flag, "they cannot speak, slap or eat"] = None
    fatigue: Annotated[bool | None, flag, "it counts as being Fatigued"] = None
    when_hit: Annotated[str | None, text, "a reminder at each hit"] = None
    secret: Annotated[bool | None, flag, "the players never see it"] = None
    turns: Annotated[Amount | None, amount, "the turns that it lasts"] = None
    lasts: Annotated[str | None, written_duration, "how long it lasts by the clock"] = None
    until_rest: Annotated[bool | None, flag, "it runs out as a Rest begins"] = None
    ends: Annotated[tuple[Cure, ...] | None, CURES, "what ends it"] = None
    then: Annotated[str | None, condition_name, "what follows when it runs out"] = None


DEFINITION = Record(Definition(), strict=True)
NO_TERMS = Definition()


def with_defaults(record: T, defaults: Definition, terms: tuple[str, ...] = NO_TERMS._fields) -> T:
    """Return the record with each of these terms that it does not give taken from `defaults`."""
    if defaults is NO_TERMS:
        return record
    taken = {term: getattr(defaults, term) for term in terms if getattr(record, term) is None}
    return record._replace(**taken)


@cache
def built_in(name: str, system: str = "") -> Definition:
    """Return the built-in terms of a condition, with any that this system adds."""
    data = _data_file()
    for_system = data["systems"].get(system, {})
    terms = data["conditions"].get(name, {}) | for_system.get(name, {})
    return read_or_raise(lambda at: DEFINITION(terms, at)) if terms else NO_TERMS


@cache
def built_in_names() -> tuple[str, ...]:
    """Return the names of the conditions that have terms under any system, in order."""
    data = _data_file()
    names = set(data["conditions"]).union(*data["systems"].values())
    return tuple(sorted(names))


@cache
def known_names() -> tuple[str, ...]:
    """Return the built-in names, and then those from other games, which have no terms."""
    return (*built_in_names(), *_data_file()["other_names"])


def plain_meaning(name: str) -> str | None:
    """Return what a common condition means in any game, in words for a player."""
    meanings: dict[str, str] = _data_file()["plain"]
    return meanings.get(name)


@cache
def _data_file() -> dict[str, Any]:
    """Return the data of `conditions.toml`. A party with no conditions never pays to read it."""
    from pkgutil import get_data

    content = get_data(__package__, "conditions.toml")
    assert content  # it is part of the package
    return tomli.loads(content.decode())
