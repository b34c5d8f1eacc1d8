"""What a command says to programs: one JSON object."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from hpcli.model.party import Creature, Fight, Party
from hpcli.model.records import to_plain_data
from hpcli.rules.events import Event
from hpcli.rules.queries import creature_data

from .hints import with_hint
from .report import Report, as_printed


def print_json(data: Mapping[str, Any]) -> None:
    """Print an object on one line. A value that is an iterator is streamed as a list."""
    print("{", end="")
    separator = ""
    for key, value in data.items():
        print(f"{separator}{json.dumps(key)}: ", end="")
        if isinstance(value, Iterator):
            _print_list(value)
        else:
            print(_encode(value), end="")
        separator = ", "
    print("}", flush=True)


def _print_list(items: Iterator[object]) -> None:
    """Print a JSON list one item at a time, so that a long log is never all in memory."""
    print("[", end="")
    separator = ""
    for item in items:
        print(separator + _encode(item), end="")
        separator = ", "
    print("]", end="")


def _encode(value: object) -> str:
    """Return a value as JSON. A date or a NaN, which a user's own key may hold, becomes text."""
    text = json.dumps(value, default=str)
    if "NaN" in text or "Infinity" in text:
        return json.dumps(json.loads(text, parse_constant=str))
    return text


def report_json(report: Report) -> dict[str, Any]:
    """Return the events and the party, and any further keys of this command."""
    events = [event_json(as_printed(event)) for event in report.events]
    party = party_json(report.party) if report.party else None
    data = {"events": events, "party": party, **report.data()}
    if report.read_as:
        data["read_as"] = list(report.read_as)
    return data


def event_json(event: Event) -> dict[str, Any]:
    """Return an event's sentence, with its hint, and the facts behind it."""
    return {
        "kind": event.kind,
        "who": event.who,
        "text": with_hint(event.text, event.hint),
        "amount": event.amount,
        "pools": event.pools,
        "roll": event.roll._asdict() if event.roll else None,
        "about": event.about,
        "secret": event.secret,
    }


def party_json(party: Party) -> dict[str, Any]:
    """Return the whole party, with what is worked out from it, such as each creature's state."""
    timers = {
        name: to_plain_data(timer) | {"minutes_left": party.clock.left(timer.until)}
        for name, timer in party.timers.items()
    }
    return {
        "format": party.format,
        "name": party.name,
        "system": party.rules.system,
        "clock": to_plain_data(party.clock),
        "characters": _creatures_json(party, party.characters),
        "foes": _creatures_json(party, party.foes),
        "fight": _fight_json(party.fight) if party.fight else None,
        "table": to_plain_data(party.table),
        "supplies": party.supplies,
        "timers": timers,
    }


def _creatures_json(party: Party, creatures: Mapping[str, Creature]) -> dict[str, Any]:
    """Return each creature by its key, with the user's own keys apart, where none can clash."""
    sheets = {}
    for key, creature in creatures.items():
        sheets[key] = creature_data(party, creature)
        if not creature.veiled:
            sheets[key]["own"] = to_plain_data(creature.own)
    return sheets


def _fight_json(fight: Fight) -> dict[str, Any]:
    """Return the fight with every key present, unlike the party file."""
    return {
        "round": fight.round,
        "turn": fight.turn or None,
        "order": fight.order,
        "sides": bool(fight.sides),
        "reroll": bool(fight.reroll),
        "delayed": fight.delayed or (),
    }
