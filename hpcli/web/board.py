"""What the whole table follows: whose turn comes when, the order of play, and the latest news."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from hpcli.display import labels
from hpcli.display.sentences import sentences
from hpcli.model import turn_order
from hpcli.model.party import Creature, Fight, Party, keys_of
from hpcli.model.states import is_dead, is_dying
from hpcli.model.words import capital, list_names, split_number
from hpcli.rules.events import Event
from hpcli.story.steps import Step

_LINES_OF_NEWS = 8
_OLDEST_FALL = 100  # lines back
_SOON = {0: "You are up", 1: "You are next"}


class Turn(NamedTuple):
    """The living who share a turn."""

    title: str
    keys: frozenset[str]


class Entry(NamedTuple):
    """One creature in the order of play, or several copies of a foe."""

    key: str  # of the first
    names: str
    is_foe: bool
    states: Counter[str]  # a marker has none
    notes: str


class Row(NamedTuple):
    """Those who share a turn, or else copies of a foe that act one after another."""

    keys: Sequence[str]
    entries: Sequence[Entry]


def coming_turns(party: Party, fight: Fight) -> list[Turn]:
    """Return this turn and those to come, up to the end of the next round if its order is known."""
    waiting = turn_order.waiting(party.creatures, fight)
    stretches = [
        turn_order.acting_keys(party.creatures, fight),
        turn_order.without(waiting, turn_order.surprised(fight)),
        () if fight.reroll else fight.order,
    ]
    turns = [] if fight.turn else [Turn("Somebody unseen", frozenset())]
    for keys in stretches:
        living = [key for key in keys if not is_dead(party.rules, party.creatures[key])]
        for group in turn_order.turn_groups(party.creatures, fight, living):
            is_a_side = fight.sides and len(group) > 1
            title = f"The {group[0].nature.side}" if is_a_side else _names(group)
            turns.append(Turn(title, frozenset(keys_of(group))))
    return turns


def wait_of(friend: Creature, party: Party, turns: Sequence[Turn]) -> str:
    """Return what tells a player when their turn comes, or "" if they have none."""
    if not party.fight or friend.away or is_dead(party.rules, friend):
        return ""
    for position, turn in enumerate(turns):
        if friend.key in turn.keys:
            return _SOON.get(position, f"{position} turns until yours")
    return "Your turn comes next round"


def rows(party: Party) -> Iterator[Row]:
    """Yield the rows of those in the fight, or outside one those of the foes."""
    fight = party.fight
    if fight is None:
        foes = [creature for creature in party.creatures.values() if creature.veiled]
        yield from (Row((), [entry]) for entry in _entries(party, foes))
        return
    groups = turn_order.turn_groups(party.creatures, fight, fight.order)
    for _, run in groupby(groups, lambda group: _kind(group[0]) if len(group) == 1 else group):
        creatures = [creature for group in run for creature in group]
        yield Row(keys_of(creatures), list(_entries(party, creatures)))


def _kind(creature: Creature) -> tuple[bool, str]:
    """Return a value that is equal for the copies of a foe."""
    return creature.veiled, split_number(creature.name)[0] if creature.veiled else creature.key


def _entries(party: Party, creatures: Iterable[Creature]) -> Iterator[Entry]:
    kinds = defaultdict(list)
    for creature in creatures:
        kinds[_kind(creature)].append(creature)
    for copies in kinds.values():
        fighters = [copy for copy in copies if not copy.nature.is_marker]
        states = Counter(labels.state_word(party.rules, copy) for copy in fighters)
        first = copies[0]
        notes = _conditions(party, copies) if first.veiled else ""  # a friend's are on its card
        yield Entry(first.key, _names(copies), first.veiled, states, notes)


def _conditions(party: Party, copies: Sequence[Creature]) -> str:
    """Return the conditions of the living, with their bearers unless all have them."""
    living = [copy for copy in copies if not is_dead(party.rules, copy)]
    bearers = defaultdict(list)
    for copy in living:
        for note in labels.status_notes(party, copy):
            bearers[capital(note)].append(copy)
    return ", ".join(
        note if some == living else f"{note} ({_names(some)})" for note, some in bearers.items()
    )


def _names(creatures: Iterable[Creature]) -> str:
    return list_names(creature.name for creature in creatures)


def news(party: Party, steps: Iterable[Step]) -> list[str]:
    """Return the last things that happened, and whatever felled the dying, the newest first."""
    unexplained = {key for key, one in party.creatures.items() if is_dying(party.rules, one)}
    happenings = ((step, events) for step in steps for events in reversed(_happenings(step)))
    lines: list[str] = []
    for step, events in islice(happenings, _OLDEST_FALL):
        fallen = unexplained.intersection(event.who for event in events if event.kind == "dying")
        if fallen or len(lines) < _LINES_OF_NEWS:
            lines.append(_line(party, step, events))
        unexplained -= fallen
        if not unexplained and len(lines) >= _LINES_OF_NEWS:
            break
    return lines


def _happenings(step: Step) -> list[list[Event]]:
    """Return the runs of events between turns, without what the bar and the cards show anyway."""
    runs = [list(run) for _, run in groupby(step.events, lambda one: one.kind in ("up", "round"))]
    routine = {"up", "round", "death_points"}
    return [run for run in runs if any(event.kind not in routine for event in run)]


def _line(party: Party, step: Step, events: Iterable[Event]) -> str:
    """Return events as one line, with like ones folded, as in "Goblin 1-4 are struck."."""
    names = {key: creature.name for key, creature in party.creatures.items()}
    names |= {foe.key: foe.name for foe in step.mentions}
    foldable = []
    for event in events:
        name = names.get(event.who or "", "")
        predicate = event.text[len(name) + 1 :] if event.text.startswith(f"{name} ") else ""
        foldable.append(Event("note", event.who, event.text, subject=name, predicate=predicate))
    return " ".join(sentence.text for sentence in sentences(foldable, names))
