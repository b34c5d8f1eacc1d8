"""Which format a party needs, and what becomes of the user's keys that a new format takes over."""

import operator
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import Any

from hpcli.model.errors import Message
from hpcli.model.kinds import FORMAT, FrozenMap, KeyPath, Location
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
    party = outcome.party
    format = needed_format(before, party)
    if format == party.format:
        return _with_newcomers_keys_renamed(before, outcome)
    # No event is added: saving the file reports these renames, with those that no party holds.
    creatures = {}
    for key, creature in party.creatures.items():
        creatures[key] = _with_own_keys_renamed(creature, _own_key_renames(creature, format))
    party = party._replace(creatures=FrozenMap(creatures), format=format)
    return outcome._replace(party=party)


def _with_newcomers_keys_renamed(before: Party, outcome: Outcome) -> Outcome:
    """Rename the clashing keys of creatures who came from an older file, and tell of that."""
    party = outcome.party
    renamed_creatures = {}
    all_renames = {}
    for key, creature in party.creatures.items():
        if key in before.creatures:
            continue
        renames = _own_key_renames(creature, party.format)
        if renames:
            renamed_creatures[key] = _with_own_keys_renamed(creature, renames)
            all_renames.update(renames)
    if not all_renames:
        return outcome
    creatures = FrozenMap({**party.creatures, **renamed_creatures})
    event = Event(kind="upgrade", who=None, text=describe_renames(all_renames.items()))
    return Outcome(party=party._replace(creatures=creatures), events=(*outcome.events, event))


def needed_format(before: Party, party: Party) -> int:
    """Return the lowest format, from the party's own upwards, that can hold what has changed."""
    if party.format == FORMAT:
        return FORMAT  # there is no later one to look for
    format = max(party.format, _format_for_value(party.creatures, before.creatures))
    for name in SHARED_WITH_PARTY:
        value = getattr(party, name)
        old = getattr(before, name)
        if value is not old:
            format = max(format, _format_for_field(TopLevel, name, value, old))
    return format


def _format_for_value(value: Any, old: Any) -> int:
    """Return the lowest format that can hold whatever differs between a value and the old one."""
    if isinstance(value, int | str) or value == old:
        return 1
    formats = [1]
    if is_record(value):
        for name in _changed_fields(value, old):
            item = getattr(value, name)
            formats.append(_format_for_field(type(value), name, item, getattr(old, name, None)))
    elif isinstance(value, Mapping):
        old_items = old or {}
        for key, item in value.items():
            old_item = old_items.get(key)
            if item is not old_item:
                formats.append(_format_for_value(item, old_item))
    elif type(value) is tuple:
        for item in set(value).difference(old or ()):
            formats.append(_format_for_value(item, None))
    return max(formats)


def _changed_fields(record: Any, old: Any) -> list[str]:
    """Return the declared fields that differ from those of the old record, or all if it is None."""
    record_type: type = type(record)
    declared = declarations(record_type)
    if old is None:
        return list(declared)
    differences = map(operator.ne, record, old)
    changed = compress(record._fields, differences)
    return [name for name in changed if name in declared]


def _format_for_field(record_type: Any, name: str, value: object, old: object) -> int:
    """Return the lowest format that can hold a change to a field, going by its declaration."""
    if value == old or value == record_type._field_defaults[name]:
        return 1
    format = max(first_format(record_type, name), _format_for_value(value, old))
    for mark in later_values(record_type, name):
        if mark.found_in(value, besides=old):
            format = max(format, mark.format)
    return format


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
    table = {}
    for key, item in data.items():
        key_path = (*path, key)
        table[renames.get(key_path, key)] = _with_keys_renamed(item, renames, key_path)
    return table


def clash_renames(at: Location, format: int) -> dict[KeyPath, str]:
    """Return a new name for each of the user's keys, found in a reading, that this format takes."""
    renames = {}
    for path, clash in at.clashes.items():
        if clash.format <= format:
            renames[path] = _free_name(path[-1], clash.neighbours)
    return renames


def _own_key_renames(creature: Creature, format: int) -> dict[str, str]:
    """Return a new name for each of a creature's own keys that is a field in this format."""
    fields = field_kinds(Creature, format)
    return {key: _free_name(key, creature.own) for key in creature.own if fold(key) in fields}


def _with_own_keys_renamed(creature: Creature, renames: Mapping[str, str]) -> Creature:
    """Return the creature with new names for some of its own keys, which keep their order."""
    if not renames:
        return creature
    own = {renames.get(key, key): value for key, value in creature.own.items()}
    return creature._replace(own=FrozenMap(own))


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
    names = dict.fromkeys(path[-1] for path in at.inactive)
    keys = listing(names, most=6)
    return [Message(f"{label}: `format = {format}` at the top would switch on {keys}.")]
