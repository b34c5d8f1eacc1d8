"""Which format a party needs, and what becomes of the user's keys that a new format takes over."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from hpcli.model.containers import FrozenMap
from hpcli.model.errors import Message
from hpcli.model.kinds import FORMAT, KeyPath, Location
from hpcli.model.party import Creature, Party
from hpcli.model.records import (
    Record,
    declarations,
    field_kinds,
    first_format,
    is_record,
    later_values,
)
from hpcli.model.validation import SHARED_WITH_PARTY, TopLevel
from hpcli.model.words import fold, listing, lookup
from hpcli.rules.events import Event
from hpcli.rules.scene import Outcome


def upgraded(before: Party, outcome: Outcome) -> Outcome:
    """Return the outcome in as late a format as it needs, and with clashing own keys renamed."""
    format = _needed_format(before, outcome.party)
    if format != outcome.party.format:
        # No event is added: saving the file reports these renames, with those that no party holds.
        party, _ = _with_own_keys_renamed(outcome.party._replace(format=format), spared=())
        return outcome._replace(party=party)
    # A newcomer may have come from an older file.
    party, renames = _with_own_keys_renamed(outcome.party, spared=before.creatures)
    if not renames:
        return outcome
    event = Event(kind="upgrade", who=None, text=describe_renames(renames.items()))
    return Outcome(party=party, events=(*outcome.events, event))


def _with_own_keys_renamed(party: Party, spared: Container[str]) -> tuple[Party, dict[str, str]]:
    """Return the party with new names for own keys that are fields in its format, and the names."""
    fields = field_kinds(Creature, party.format)
    creatures = dict(party.creatures)
    all_renames = {}
    for key, creature in party.creatures.items():
        if key in spared:
            continue
        own = creature.own
        if renames := {name: _free_name(name, own) for name in own if fold(name) in fields}:
            renamed = {renames.get(name, name): value for name, value in own.items()}
            creatures[key] = creature._replace(own=FrozenMap(renamed))
            all_renames.update(renames)
    return party._replace(creatures=FrozenMap(creatures)), all_renames


def _needed_format(before: Party, party: Party) -> int:
    """Return the lowest format, from the party's own upwards, that can hold what has changed."""
    if party.format == FORMAT:
        return FORMAT  # there is no later one to look for
    formats = [_format_for_field(TopLevel, name, party, before) for name in SHARED_WITH_PARTY]
    return max(party.format, _format_for_value(party.creatures, before.creatures), *formats)


def _format_for_value(value: Any, old: Any) -> int:
    """Return the lowest format that can hold whatever differs between a value and the old one."""
    if isinstance(value, int | str) or value is old or value == old:
        return 1
    formats = []
    if is_record(value):
        record_type: type = type(value)
        declared = declarations(record_type)
        formats = [_format_for_field(record_type, name, value, old) for name in declared]
    elif isinstance(value, Mapping):
        old_items = old or {}
        formats = [_format_for_value(item, old_items.get(key)) for key, item in value.items()]
    elif type(value) is tuple:
        formats = [_format_for_value(item, None) for item in set(value).difference(old or ())]
    return max(formats, default=1)


def _format_for_field(record_type: Any, name: str, record: object, old_record: object) -> int:
    """Return the lowest format that can hold any change to a field, going by its declaration."""
    value = getattr(record, name)
    old = getattr(old_record, name, None)
    if value is old or value == old or value == record_type._field_defaults[name]:
        return 1
    marks = [mark for mark in later_values(record_type, name) if mark.found_in(value, besides=old)]
    formats = [mark.format for mark in marks]
    return max(first_format(record_type, name), _format_for_value(value, old), *formats)


def format_for_sheet(sheet: Mapping[str, Any], at_least: int) -> int:
    """Return the lowest format, from `at_least` up, in which a sheet reads as in the latest."""
    for format in range(at_least, FORMAT):
        trial = _trial_reading(sheet, format)
        if trial.clashes or trial.inactive:
            continue
        if trial.problems == _trial_reading(sheet, FORMAT).problems:
            return format
    return FORMAT


def upgraded_sheet(sheet: Any, written_in: int, format: int) -> Any:
    """Return a sheet's data for a later format, with the keys that would clash there renamed."""
    if format <= written_in:
        return sheet
    renames = clash_renames(_trial_reading(sheet, written_in), format)
    return _with_keys_renamed(sheet, renames)


def _trial_reading(sheet: object, format: int) -> Location:
    """Read a sheet in a format, and return only the findings."""
    at = Location(format)
    at.read(Record(Creature()), sheet)
    return at


def _with_keys_renamed(data: Any, renames: Mapping[KeyPath, str], path: KeyPath = ()) -> Any:
    """Return plain data with new names for the keys at these paths. List items share a path."""
    if isinstance(data, list):
        return [_with_keys_renamed(item, renames, path) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        renames.get((*path, key), key): _with_keys_renamed(item, renames, (*path, key))
        for key, item in data.items()
    }


def clash_renames(at: Location, format: int) -> dict[KeyPath, str]:
    """Return a new name for each of the user's keys, found in a reading, that this format takes."""
    return {
        path: _free_name(path[-1], clash.neighbours)
        for path, clash in at.clashes.items()
        if clash.format <= format
    }


def _free_name(key: str, neighbours: Iterable[str]) -> str:
    """Return `my_role` for `role`, or `my_my_role` if a neighbour has that name, and so on."""
    name = f"my_{key}"
    while lookup(name, neighbours):
        name = f"my_{name}"
    return name


def describe_renames(renames: Iterable[tuple[str, str]]) -> str:
    """Return the sentence for pairs of an old and a new name. A repeated pair is told once."""
    changes = [f"{old} is now {new}" for old, new in dict.fromkeys(renames)]
    return f"Among your own keys, {listing(changes)}."


def inactive_notices(at: Location, label: str) -> list[Message]:
    """Return one notice for the whole file if it holds what a later format would switch on."""
    if not at.inactive:
        return []
    format = max(at.inactive.values())
    keys = listing(dict.fromkeys(path[-1] for path in at.inactive), most=6)
    return [Message(f"{label}: `format = {format}` at the top would switch on {keys}.")]
