"""The sentences above the table: the events, with like ones folded, and advice for the dying."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import groupby
from typing import Literal, NamedTuple

from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dying
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.words import listing

from .hints import command_for, with_hint
from .plurals import said_of_all
from .text import no_break

STYLES: dict[EventKind, str] = {
    "roll": "dim",
    "initiative": "dim",
    "passed_over": "dim",
    "heal": "green",
    "level": "bold green",
    "bloodied": "yellow",
    "critical": "red",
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
_FEWEST_FOLDED = 3  # creatures with the same predicate
_MOST_SEPARATE_LINES = 6  # of rolls or of changed sheets; more become one paragraph
_MOST_ADVISED = 3

# How an event may be folded with its neighbours.
_Folding = Literal["initiative", "new_hp", "sheet", "predicate", "never"]


class Weight(IntEnum):
    """How much a sentence matters, where there is no room for all of them."""

    MINOR = 0
    ORDINARY = 1
    NOTABLE = 2
    GRAVE = 3
    TURN = 4  # it says whose turn it is
    REFUSAL = 5


_WEIGHTS: dict[EventKind, Weight] = {
    "roll": Weight.MINOR,
    "initiative": Weight.MINOR,
    "passed_over": Weight.MINOR,
    "turn": Weight.MINOR,
    "bloodied": Weight.MINOR,
    "retold": Weight.MINOR,
    "death_points": Weight.NOTABLE,
    "recovered": Weight.NOTABLE,
    "mutation": Weight.NOTABLE,
    "reminder": Weight.NOTABLE,
    "timer": Weight.NOTABLE,
    "problem": Weight.NOTABLE,
    "note": Weight.NOTABLE,
    "undo": Weight.NOTABLE,
    "redo": Weight.NOTABLE,
    "critical": Weight.GRAVE,
    "dying": Weight.GRAVE,
    "death": Weight.GRAVE,
    "up": Weight.TURN,
}


class Sentence(NamedTuple):
    """A paragraph to show, rich's style for it, and how much it matters."""

    text: str
    style: str = ""
    weight: Weight = Weight.ORDINARY


def sentences(events: Iterable[Event], names: Mapping[str, str]) -> Iterator[Sentence]:
    """Yield the sentences for the events, except for warnings, which go to standard error.

    `names` has each creature's name by its key.
    """
    shown = [event for event in events if event.kind != "warning"]
    for folding, group in groupby(shown, lambda event: _folding_for(event, names)):
        run = list(group)
        if folding == "predicate":
            yield from _fold_predicates(run, names)
        elif folding == "sheet":
            yield from _fold_sheet_changes(run, names)
        elif folding == "initiative":
            yield from _fold_rolls("Initiative", run, names)
        elif folding == "new_hp":
            yield from _fold_rolls("These appear, with their HP", run, names)
        else:
            yield from map(_sentence, run)


def _folding_for(event: Event, names: Mapping[str, str]) -> _Folding:
    """Return how an event may be folded with its neighbours."""
    if event.kind == "initiative" and event.roll:
        return "initiative"
    if event.kind == "add" and event.roll:
        return "new_hp"
    if event.who is None or event.who not in names:
        return "never"
    if event.kind == "set":
        return "sheet"
    # A script may have renamed the creature since. Its sentence then stays as it was told.
    if event.predicate and event.subject == names[event.who]:
        return "predicate"
    return "never"


def _sentence(event: Event) -> Sentence:
    return _sentence_of_kind(with_hint(event.text, event.hint), event.kind)


def _sentence_of_kind(text: str, kind: EventKind) -> Sentence:
    return Sentence(text, STYLES.get(kind, ""), _WEIGHTS.get(kind, Weight.ORDINARY))


def _key_of(event: Event) -> str:
    return event.who or ""


def _fold_predicates(events: list[Event], names: Mapping[str, str]) -> Iterator[Sentence]:
    """Yield one sentence for all who share a predicate, as in "Goblin 1-3 die."

    Everybody's first event comes before anybody's second, so each creature's events stay in
    order. Nothing is folded unless some predicate is shared by enough creatures.
    """
    if len(events) < _FEWEST_FOLDED:
        yield from map(_sentence, events)
        return
    events_so_far: Counter[str] = Counter()
    alike: dict[tuple[int, str], list[Event]] = defaultdict(list)
    for event in events:
        key = _key_of(event)
        position = events_so_far[key]
        alike[position, event.predicate].append(event)
        events_so_far[key] += 1

    largest_group = max(map(len, alike.values()))
    if largest_group < _FEWEST_FOLDED:
        yield from map(_sentence, events)
        return
    for position, predicate in sorted(alike, key=lambda pair: pair[0]):
        group = alike[position, predicate]
        subjects = [names[_key_of(event)] for event in group]
        folded = group[0]._replace(text=said_of_all(subjects, predicate))
        yield _sentence(folded)


def _fold_sheet_changes(events: list[Event], names: Mapping[str, str]) -> list[Sentence]:
    """Return a line for each sheet that changed, or for many sheets one paragraph."""
    lines = []
    for key, group in groupby(events, _key_of):
        changes = ", ".join(event.detail for event in group)
        lines.append(f"{names[key]}: {changes}.")
    if len(lines) > _MOST_SEPARATE_LINES:
        return [Sentence(" ".join(lines))]
    return [Sentence(line) for line in lines]


def _fold_rolls(heading: str, events: list[Event], names: Mapping[str, str]) -> list[Sentence]:
    """Return a long run of rolls as one sentence with each total. The log keeps the dice."""
    all_named = all(event.who in names for event in events)
    if len(events) <= _MOST_SEPARATE_LINES or not all_named:
        return [_sentence(event) for event in events]
    totals = []
    for event in events:
        if event.roll:
            name = names[_key_of(event)]
            totals.append(no_break(f"{name} ({event.roll.total})"))
    return [_sentence_of_kind(f"{heading}: {', '.join(totals)}.", events[0].kind)]


def advice(party: Party, events: Sequence[Event]) -> Iterator[Sentence]:
    """Yield what to type to help the dying, as they fall and on their turn."""
    keys = _keys_to_advise_on(party, events)
    dying = []
    for key, creature in party.creatures.items():
        if key in keys and is_dying(party.rules, creature):
            dying.append(creature)
    for creature in dying[:_MOST_ADVISED]:
        if commands := _first_aid_commands(party, creature):
            yield Sentence(f"To get {creature.name} up, try {listing(commands, 'or')}.", "yellow")


def _keys_to_advise_on(party: Party, events: Sequence[Event]) -> set[str | None]:
    """Return the keys of those who have just fallen, and of those whose turn it is."""
    keys = {event.who for event in events if event.kind == "dying"}
    if party.fight:
        turn_started = any(event.kind == "up" for event in events)
        if turn_started or not events:
            keys.update(order.acting_keys(party.creatures, party.fight))
        return keys
    for event in events:
        if event.kind == "turn":
            keys.update(event.about or party.creatures)  # a turn that names nobody is everybody's
    return keys


def _first_aid_commands(party: Party, creature: Creature) -> list[str]:
    """Return the commands, in backticks, that could get a dying creature up."""
    from hpcli.rules.advice.aids import first_aid

    commands = []
    for aid in first_aid(party, creature):
        if aid.amount:
            aid = aid._replace(amount="AMOUNT")  # only the table knows what its potion heals
        commands.append(f"`{command_for(aid)}`")
    return commands
