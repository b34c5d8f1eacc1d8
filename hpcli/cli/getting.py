"""The answer of `hp get`: which words are names and which are fields, and their bare values."""

from contextlib import suppress
from typing import Any

from hpcli.display.data import party_json
from hpcli.display.report import Report
from hpcli.display.text import escape_controls
from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.names.targets import find, find_one
from hpcli.rules.play.events import Event
from hpcli.rules.schema.records import to_plain_data
from hpcli.rules.sheets.query import FIELDS, as_text, dotted_value, get_field
from hpcli.rules.sheets.short_names import SHORT_NAMES
from hpcli.rules.words import fold, lookup

from .phrases.names import keys_meant, read_names

COMPUTED_FIELDS = ("state", "bloodied", "turns_left", "initiative")
_PARTY_FIELDS = ("day", "round", "clock", "supplies", "timers", "fight")


def answer_get(party: Party, words: list[str]) -> Report:
    """Return the values that words such as `wren hp`, `party hp sp` or `day` ask for."""
    if all(_first_part(word) in _PARTY_FIELDS for word in words):
        return _of_the_party(party, words)
    if len(words) == 1:
        raise BadInput("Something is missing.", "Give a name and a field, as `hp get marcus hp`.")

    names, fields = _split(party, words)
    with suppress(BadInput):
        names = [find_one(party, " ".join(names), dead=True).key]
    creatures = find(party, read_names(party, names), dead=True)
    if len(creatures) == 1:
        return _of_one(party, creatures[0], fields)
    return _of_several(party, creatures, fields)


def _first_part(field: str) -> str:
    return fold(field.partition(".")[0])


def _split(party: Party, words: list[str]) -> tuple[list[str], list[str]]:
    """Return the names and the fields. A word that could be either is a name, unless it is last."""
    known = [*FIELDS, *COMPUTED_FIELDS, *SHORT_NAMES]
    for creature in party.creatures.values():
        known += creature.own

    start = len(words) - 1
    while start > 1 and lookup(_first_part(words[start - 1]), known):
        if keys_meant(party, [" ".join(words[:start])]) or words[start - 1] in party.creatures:
            break
        start -= 1
    return words[:start], words[start:]


def _of_the_party(party: Party, fields: list[str]) -> Report:
    """Return the report of fields that are the party's own. They are those of its JSON."""
    data = party_json(party._replace(creatures={}))
    data["day"] = party.clock.day
    data["round"] = party.fight.round if party.fight else None
    data = {name: to_plain_data(data[name]) for name in _PARTY_FIELDS}

    values = {}
    for field in fields:
        is_of_no_fight = _first_part(field) == "fight" and party.fight is None
        values[field] = None if is_of_no_fight else dotted_value(data, field, "The party")
    return _report(party, values, _events(None, values))


def _of_one(party: Party, creature: Creature, fields: list[str]) -> Report:
    values = {field: get_field(party, creature, field) for field in fields}
    return _report(party, values, _events(creature, values))


def _report(party: Party, values: dict[str, Any], events: list[Event]) -> Report:
    """Return one value bare, with an item of a list on each line, or several values as a row."""
    if len(values) > 1:
        return Report(party, events, text=_row(values), data=lambda: {"values": values})
    [value] = values.values()
    return Report(party, events, text="\n".join(_items(value)), data=lambda: {"value": value})


def _of_several(party: Party, creatures: list[Creature], fields: list[str]) -> Report:
    """Return a row for each creature. One that lacks a field has None, unless all of them do."""
    table: dict[str, dict[str, Any]] = {creature.key: {} for creature in creatures}
    for field in fields:
        errors = []
        for creature in creatures:
            try:
                table[creature.key][field] = get_field(party, creature, field)
            except BadInput as error:
                table[creature.key][field] = None
                errors.append(error)
        if creatures and len(errors) == len(creatures):
            raise errors[0]

    rows = []
    events = []
    for creature in creatures:
        rows.append(f"{escape_controls(creature.key)}\t{_row(table[creature.key])}")
        events += _events(creature, table[creature.key])
    return Report(party, events, text="\n".join(rows), data=lambda: {"values": table})


def _events(creature: Creature | None, values: dict[str, Any]) -> list[Event]:
    """Return a sentence for each value, which is what a script shows."""
    events = []
    for field, value in values.items():
        event = Event(kind="get", who=None, text=f"{field} is {as_text(value)}.")
        if creature:
            text = f"{creature.name}: {event.text}"
            event = event._replace(who=creature.key, text=text, about=(creature.key,))
        events.append(event)
    return events


def _row(values: dict[str, Any]) -> str:
    """Return values with tabs between them, and with commas between the items of a list."""
    return "\t".join(",".join(_items(value)) for value in values.values())


def _items(value: object) -> list[str]:
    """Return the items of a list, or else the one value. Of a named item, only the name counts."""
    if value is None:
        return []
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and "name" in item:
            item = item["name"]
        texts.append(escape_controls(as_text(item)))
    return texts
