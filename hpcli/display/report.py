"""What a command has to say, and how that is said to people and to programs."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dying, state
from hpcli.rules.play.scene import Event
from hpcli.rules.schema.kinds import FrozenMap
from hpcli.rules.schema.records import plain
from hpcli.rules.sheets.query import facts
from hpcli.rules.words import listing

from .layout import Screen, View
from .text import harmless_lines

STYLES = {
    "roll": "dim",
    "initiative": "dim",
    "passed_over": "dim",
    "heal": "green",
    "bloodied": "yellow",
    "dying": "bold red",
    "death_points": "red",
    "death": "bold red",
    "recovered": "bold green",
    "mutation": "magenta",
    "up": "bold cyan",
    "problem": "bold yellow",
    "retold": "dim",
    "round": "bold",
    "undo": "bold",
    "redo": "bold",
}
_MOST_ADVISED = 6


class Report(NamedTuple):
    party: Party | None = None
    events: Sequence[Event] = ()
    before: Party | None = None
    views: Sequence[View] = ()  # drawn after the sentences
    table: bool = True
    text: str | None = None  # printed bare, in place of all else
    data: Mapping[str, Any] = FrozenMap()  # further keys of the JSON
    players: bool = False


def show(report: Report) -> None:
    if report.text is not None:
        print(harmless_lines(report.text))
        return
    from .terminal import Terminal

    terminal = Terminal()
    draw(terminal, report)
    terminal.flush()


def draw(screen: Screen, report: Report) -> None:
    party = report.party if report.table else None
    sentences = [(event.text, STYLES.get(event.kind, "")) for event in report.events]
    if party and not report.players:
        sentences += ((line, "yellow") for line in _advice(party))
    for text, style in sentences:
        screen.say(text, style)
    views = list(report.views)
    if party:
        from . import table

        views.append(lambda screen: table.draw(screen, party, report.before, players=report.players))
    for number, view in enumerate(views):
        if number or sentences:
            screen.say()
        view(screen)


def _advice(party: Party) -> list[str]:
    """For each of the dying, what to type."""
    lines = []
    for creature in [c for c in party.creatures.values() if is_dying(party.rules, c)][:_MOST_ADVISED]:
        from hpcli.rules.advice.aids import first_aid

        commands = listing((f"`{command}`" for command in first_aid(party, creature)), "or")
        lines.append(f"To get {creature.name} up, try {commands}.")
    return lines


def show_json(report: Report) -> None:
    party = _party_json(report.party, report.players) if report.party else None
    print_json({"events": events_json(report.events), "party": party, **report.data})


def events_json(events: Iterable[Event]) -> list[dict[str, str | None]]:
    return [{"kind": event.kind, "who": event.who, "text": event.text} for event in events]


def print_json(data: Mapping[str, Any]) -> None:
    # A user's own key may hold a date or a NaN, which JSON has only as text.
    text = json.dumps(data, default=str)
    print(json.dumps(json.loads(text, parse_constant=str)) if "NaN" in text or "Infinity" in text else text)


def _party_json(party: Party, players: bool) -> dict[str, Any]:
    def sheet(creature: Creature) -> dict[str, Any]:
        if players and creature.foe:
            return {"name": creature.name, "state": state(party.rules, creature)}
        return facts(party, creature)

    fight = party.fight
    return {
        "name": party.name,
        "system": party.rules.system,
        "clock": plain(party.clock),
        "characters": {key: sheet(creature) for key, creature in party.characters.items()},
        "foes": {key: sheet(creature) for key, creature in party.foes.items()},
        "fight": fight and {"round": fight.round, "turn": fight.turn or None, "order": fight.order},
    }


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        complain(f"Warning: {warning}")


def complain(message: str) -> None:
    if sys.stderr is None:
        return  # print would fall back on standard output
    try:
        print(harmless_lines(message), file=sys.stderr)
    except OSError:
        sys.stderr = None  # nobody is listening, which must not stop a save or change the exit code
