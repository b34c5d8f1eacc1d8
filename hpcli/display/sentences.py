"""What is said above the table: the events, with like ones folded, and what would help the dying."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from hpcli.rules.model import order
from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_dying
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.words import list_names, listing

from .hints import command_for, with_hint
from .text import no_break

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
    "reminder": "cyan",
    "timer": "bold yellow",
    "session": "bold",
    "memo": "italic",
    "problem": "bold yellow",
    "retold": "dim",
    "round": "bold",
    "undo": "bold",
    "redo": "bold",
}
_FEWEST_FOLDED = 3
_MOST_ADVISED = 3


class Sentence(NamedTuple):
    text: str
    style: str = ""


def sentences(events: Iterable[Event], names: Mapping[str, str]) -> Iterator[Sentence]:
    """`names` has the name for each key. Warnings are left to standard error."""

    def manner(event: Event) -> str:
        if event.kind in ("initiative", "add") and event.roll:
            return event.kind
        if event.kind == "set" and event.who in names:
            return "set"
        return (
            "subject"
            if event.who in names and event.text.startswith(f"{names[event.who or '']} ")
            else ""
        )

    for how, group in groupby((event for event in events if event.kind != "warning"), manner):
        run = list(group)
        if how == "subject":
            yield from _folded(run, names)
        elif how == "set":
            yield from _sheet_changes(run, names)
        elif how and len(run) > _FEWEST_FOLDED * 2 and all(event.who in names for event in run):
            yield _rolled_together(run, names)
        else:
            yield from map(_sentence, run)


def _sentence(event: Event) -> Sentence:
    return Sentence(with_hint(event.text, event.hint), STYLES.get(event.kind, ""))


def _folded(run: list[Event], names: Mapping[str, str]) -> Iterator[Sentence]:
    """What befell several alike is said once. Each creature's own events keep their order."""
    alike: dict[tuple[int, str], list[Event]] = defaultdict(list)
    so_far: dict[str, int] = defaultdict(int)
    for event in run:
        key = event.who or ""
        so_far[key] += 1
        alike[so_far[key], event.text.removeprefix(names[key])].append(event)
    if max(map(len, alike.values())) < _FEWEST_FOLDED:
        yield from map(_sentence, run)
        return
    for (_, predicate), events in sorted(alike.items(), key=lambda item: item[0][0]):
        who = list_names(names[event.who or ""] for event in events)
        yield _sentence(
            events[0]._replace(text=f"{'Each of ' * (len(events) > 1)}{who}{predicate}")
        )


def _sheet_changes(run: list[Event], names: Mapping[str, str]) -> Iterator[Sentence]:
    """A line for each sheet, or for many sheets one paragraph."""
    lines = []
    for key, events in groupby(run, lambda event: event.who or ""):
        changes = (event.text.removeprefix(f"{names[key]}: ").removesuffix(".") for event in events)
        lines.append(f"{names[key]}: {', '.join(changes)}.")
    return map(Sentence, lines if len(lines) <= _FEWEST_FOLDED * 2 else [" ".join(lines)])


def _rolled_together(run: list[Event], names: Mapping[str, str]) -> Sentence:
    """A long run of rolls, each with its total. The log keeps the dice."""
    rolls = (
        no_break(f"{names[event.who or '']} ({event.roll.total})") for event in run if event.roll
    )
    opening = "Initiative" if run[0].kind == "initiative" else "These appear, with their HP"
    return Sentence(f"{opening}: {', '.join(rolls)}.", STYLES.get(run[0].kind, ""))


def advice(party: Party, events: Sequence[Event]) -> Iterator[Sentence]:
    """What to type for the dying, as they fall and on their turn."""
    keys = {event.who for event in events if event.kind == "dying"}
    if party.fight and (not events or any(event.kind == "up" for event in events)):
        keys.update(order.acting(party.creatures, party.fight))
    elif not party.fight:
        keys.update(
            key
            for event in events
            if event.kind == "turn"
            for key in event.about or party.creatures
        )
    dying = (c for key, c in party.creatures.items() if key in keys and is_dying(party.rules, c))
    for creature in islice(dying, _MOST_ADVISED):
        from hpcli.rules.advice.aids import first_aid

        helps = (aid._replace(amount=aid.amount and "AMOUNT") for aid in first_aid(party, creature))
        if commands := listing((f"`{command_for(aid)}`" for aid in helps), "or"):
            yield Sentence(f"To get {creature.name} up, try {commands}.", "yellow")
