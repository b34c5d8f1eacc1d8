"""What a command has to say, and how that is said to people and to programs."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hpcli.rules.errors import Message
from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_dying
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.words import listing

from .hints import command_for, with_hint
from .text import harmless_lines

if TYPE_CHECKING:
    from .terminal import Screen

View = Callable[["Screen"], None]

STYLES: dict[EventKind, str] = {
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
    data: Callable[[], Mapping[str, Any]] = dict  # further keys of the JSON, worked out only if it is wanted
    players: bool = False


def show(report: Report) -> None:
    if report.text is not None:
        print(harmless_lines(report.text))
        return
    from .terminal import Screen

    screen = Screen()
    draw(screen, report)
    screen.flush()


def draw(screen: "Screen", report: Report) -> None:
    party = report.party if report.table else None
    sentences = [(with_hint(event.text, event.hint), STYLES.get(event.kind, "")) for event in report.events]
    if party and not report.players:
        sentences += ((line, "yellow") for line in _advice(party))
    for text, style in sentences:
        screen.say(text, style)
    views = list(report.views)
    if party:
        from . import table

        views.append(lambda screen: table.draw(screen, party, report.before))
    for number, view in enumerate(views):
        if number or sentences:
            screen.say()
        view(screen)


def _advice(party: Party) -> list[str]:
    """For each of the dying, what to type."""
    lines = []
    for creature in [c for c in party.creatures.values() if is_dying(party.rules, c)][:_MOST_ADVISED]:
        from hpcli.rules.advice.aids import first_aid

        helps = (aid._replace(amount=aid.amount and "AMOUNT") for aid in first_aid(party, creature))
        commands = listing((f"`{command_for(aid)}`" for aid in helps), "or")
        lines.append(f"To get {creature.name} up, try {commands}.")
    return lines


def warn(warnings: Iterable[Message]) -> None:
    for warning in warnings:
        complain(f"Warning: {with_hint(*warning)}")


def complain(message: str) -> None:
    if sys.stderr is None:
        return  # print would fall back on standard output
    try:
        print(harmless_lines(message), file=sys.stderr)
    except OSError:
        sys.stderr = None  # nobody is listening, which must not stop a save or change the exit code
