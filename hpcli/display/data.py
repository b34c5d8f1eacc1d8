"""What a command says to programs: one JSON object."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from hpcli.rules.model.party import Fight, Party
from hpcli.rules.play.events import Event
from hpcli.rules.schema.records import plain
from hpcli.rules.sheets.query import facts

from .hints import with_hint
from .report import Report


def print_json(data: Mapping[str, Any]) -> None:
    """An iterator among the values is written as a list, one item at a time."""
    for number, (key, value) in enumerate(data.items()):
        print(", " if number else "{", json.dumps(key), ": ", sep="", end="")
        if isinstance(value, Iterator):
            print("[", end="")
            for position, item in enumerate(value):
                print(", " * bool(position) + _encoded(item), end="")
            print("]", end="")
        else:
            print(_encoded(value), end="")
    print("}", flush=True)


def _encoded(value: object) -> str:
    # A user's own key may hold a date or a NaN, which JSON has only as text.
    text = json.dumps(value, default=str)
    return (
        json.dumps(json.loads(text, parse_constant=str))
        if "NaN" in text or "Infinity" in text
        else text
    )


def events_json(events: Iterable[Event]) -> list[dict[str, Any]]:
    return [
        {
            "kind": event.kind,
            "who": event.who,
            "text": with_hint(event.text, event.hint),
            "amount": event.amount,
            "pools": event.pools,
            "roll": event.roll
            and {"dice": event.roll.dice, "faces": event.roll.faces, "total": event.roll.total},
            "about": event.about,
            "secret": event.secret,
        }
        for event in events
    ]


def party_json(party: Party) -> dict[str, Any]:
    fight = party.fight
    return {
        "format": party.format,
        "name": party.name,
        "system": party.rules.system,
        "clock": plain(party.clock),
        "characters": {key: facts(party, creature) for key, creature in party.characters.items()},
        "foes": {key: facts(party, creature) for key, creature in party.foes.items()},
        "fight": fight
        and {
            "round": fight.round,
            "turn": fight.turn or None,
            "order": fight.order,
            **_manner(fight),
        },
        "table": plain(party.table),
        "supplies": party.supplies,
        "timers": {
            name: plain(timer) | {"minutes_left": party.clock.left(timer.until)}
            for name, timer in party.timers.items()
        },
    }


def report_json(report: Report) -> dict[str, Any]:
    party = party_json(report.party) if report.party else None
    return {"events": events_json(report.events), "party": party, **report.data()}


def _manner(fight: Fight) -> dict[str, Any]:
    return {
        "sides": bool(fight.sides),
        "reroll": bool(fight.reroll),
        "delayed": fight.delayed or (),
    }
