"""What is remembered of each command, and what it adds up to for each character."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.roles import Role
from hpcli.rules.model.states import STATES, State, life_points, state
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.play.scene import Outcome, Scene, rule
from hpcli.rules.words import mentions

# The events that only explain others, and so are left out of a headline.
_ASIDES: tuple[EventKind, ...] = (
    "roll",
    "note",
    "warning",
    "passed_over",
    "reminder",
    "time",
    "initiative",
    "check",
    "get",
    "odds",
    "upgrade",
    "supply",
)


class Snapshot(NamedTuple):
    """A creature's pools and state at one moment."""

    key: str
    name: str
    foe: bool
    hp: int
    max_hp: int
    lp: int | None
    death_points: int
    state: State
    hero: bool


class Secret(NamedTuple):
    """A foe or a hidden creature that a step mentions, as it was at the time.

    It is stored with the step, so that the players' log can be censored after the creature has
    been renamed, revealed or removed.
    """

    key: str
    name: str
    foe: bool  # its role keeps its numbers from the players
    hidden: bool  # before or after the step, the players did not know that it was there
    marker: bool = False  # it only holds a place in the order of turns, and is not fought


class Step(NamedTuple):
    """What is remembered of one rule that was played: when, what it told and whom it changed."""

    day: int
    round: int | None  # None outside a fight
    events: tuple[Event, ...]
    before: tuple[Snapshot, ...]  # only of the creatures that the step changed
    after: tuple[Snapshot, ...]
    secrets: tuple[Secret, ...] | None = ()  # None in an old journal, which did not record them


class Tally(NamedTuple):
    """One creature's totals over a run of steps, for the log's summary and its chart of HP."""

    name: str
    damage: int  # the points that it took
    healing: int  # the points that it received
    closest_call: Snapshot | None  # when it was nearest to death; None if no step changed it
    hp: list[int]  # its HP at first and after each change, ending with what it has now
    max_hp: int  # its maximum, or the most HP that it had if that is more


def record_step(before: Party, outcome: Outcome) -> Step:
    """Return the step that records a rule's outcome, given the party before the rule."""
    after = outcome.party
    fight = before.fight or after.fight
    changed = _changed_keys(before.creatures, after.creatures)
    return Step(
        day=before.clock.day,
        round=fight.round if fight else None,
        events=outcome.events,
        before=_snapshots(before, changed),
        after=_snapshots(after, changed),
        secrets=tuple(_secrets(before, outcome)),
    )


def _changed_keys(old: Mapping[str, Creature], new: Mapping[str, Creature]) -> list[str]:
    """Return the keys of the creatures that were changed, added or removed."""
    changed = []
    for key in {**old, **new}:
        before = old.get(key)
        after = new.get(key)
        if before is not after and before != after:  # the first test is much the quicker
            changed.append(key)
    return changed


def _snapshots(party: Party, keys: list[str]) -> tuple[Snapshot, ...]:
    """Return a snapshot for each of the keys that is in the party."""
    snapshots = []
    for key in keys:
        creature = party.creatures.get(key)
        if creature is None:
            continue
        snapshot = Snapshot(
            key=creature.key,
            name=creature.name,
            foe=creature.foe,
            hp=creature.hp,
            max_hp=creature.full_hp,
            lp=life_points(party.rules, creature),
            death_points=creature.death_points,
            state=state(party.rules, creature),
            hero=creature.role_in_force == "hero",
        )
        snapshots.append(snapshot)
    return tuple(snapshots)


def _secrets(before: Party, outcome: Outcome) -> Iterator[Secret]:
    """Yield each creature in the events that was hidden or a foe, before the rule or after it."""
    mentioned: list[str] = []
    for event in outcome.events:
        mentioned.extend(event.about)
    for key in dict.fromkeys(mentioned):
        old = before.creatures.get(key)
        new = outcome.party.creatures.get(key)
        versions = [creature for creature in (old, new) if creature]
        hidden = any(creature.hidden for creature in versions)
        if hidden or any(creature.nature.secret for creature in versions):
            latest = versions[-1]
            yield Secret(
                key=key,
                name=latest.name,
                foe=latest.nature.secret,
                hidden=hidden,
                marker=latest.nature.is_marker,
            )


def headline(events: Iterable[Event]) -> list[Event]:
    """Return the events without those that only explain, or all of them if none would be left."""
    events = list(events)
    main_events = [event for event in events if event.kind not in _ASIDES]
    return main_events or events


def steps_about(steps: Iterable[Step], keys: Container[str | None]) -> Iterator[Step]:
    """Yield the steps that concern some creatures, with only their events and the dice rolled."""
    for step in steps:
        if not any(event.who in keys for event in step.events):
            continue
        events = []
        for event in step.events:
            is_shared_roll = event.kind == "roll" and event.who is None
            if event.who in keys or is_shared_roll:
                events.append(event)
        yield step._replace(events=tuple(events))


def tallies(steps: Iterable[Step], cast: Iterable[Creature]) -> list[Tally]:
    """Return the totals over the steps for each creature in `cast`."""
    hp_history: dict[str, list[int]] = defaultdict(list)
    closest_calls: dict[str, Snapshot] = {}
    totals: Counter[tuple[str | None, EventKind]] = Counter()
    for step in steps:
        for snapshot in step.before + step.after:
            hp_history[snapshot.key].append(snapshot.hp)
            closest = closest_calls.get(snapshot.key)
            if closest is None or _danger(snapshot) > _danger(closest):
                closest_calls[snapshot.key] = snapshot
        for event in step.events:
            totals[event.who, event.kind] += event.amount

    results = []
    for creature in cast:
        history = [*hp_history[creature.key], creature.hp]
        without_repeats = [hp for hp, _ in groupby(history)]
        tally = Tally(
            name=creature.name,
            damage=totals[creature.key, "damage"],
            healing=totals[creature.key, "heal"],
            closest_call=closest_calls.get(creature.key),
            hp=without_repeats,
            max_hp=max(creature.max_hp, *without_repeats),
        )
        results.append(tally)
    return results


def _danger(snapshot: Snapshot) -> tuple[int, ...]:
    """Return a key that is greater nearer to death: by state, Death Points, then HP and LP."""
    death_points = snapshot.death_points if snapshot.state == "dying" else 0
    points_left = snapshot.hp + (snapshot.lp or 0)
    return STATES.index(snapshot.state), death_points, -points_left


def with_former_members(party: Party, steps: Iterable[Step]) -> Party:
    """Return the party with everybody whom the steps changed, even if since removed or away."""
    latest: dict[str, Snapshot] = {}
    for step in steps:
        for snapshot in step.before + step.after:
            latest[snapshot.key] = snapshot
    creatures = dict(party.creatures)
    for key, snapshot in latest.items():
        if key in creatures:
            creatures[key] = creatures[key]._replace(away=False)
        else:
            creatures[key] = _creature_from(snapshot)
    return party._replace(creatures=creatures)


def _creature_from(snapshot: Snapshot) -> Creature:
    """Return a stand-in for a creature that is no longer in the party."""
    role: Role | None = None
    if not snapshot.foe and not snapshot.hero:
        role = "ally"
    return Creature(
        key=snapshot.key,
        foe=snapshot.foe,
        name=snapshot.name,
        role=role,
        hp=snapshot.hp,
        max_hp=snapshot.max_hp,
    )


def in_session(steps: Iterable[Step], number: int) -> Iterator[Step]:
    """Yield the steps of one session. What came before the first session is session 0."""
    current = 0
    for step in steps:
        if begun := session_of(step):
            current = begun
        if current == number:
            yield step


def session_of(step: Step) -> int:
    """Return the number of the session that a step begins, or 0 if it begins none."""
    for event in step.events:
        if event.kind == "session":
            return event.amount
    return 0


@rule
def begin_session(scene: Scene, title: str) -> None:
    """Begin a session. Only the journal knows its number, which `with_session_numbers` adds."""
    scene.tell("session", None, title.strip(), about=_keys_named_in(scene.party, title))


def with_session_numbers(outcome: Outcome, next_number: Callable[[], int]) -> Outcome:
    """Return the outcome with each new session numbered, as in `Session 3: The mine`."""
    events = []
    for event in outcome.events:
        if event.kind == "session":
            number = next_number()
            text = f"Session {number}"
            if event.text:
                text += f": {event.text}"
            event = event._replace(amount=number, text=text)
        events.append(event)
    return outcome._replace(events=tuple(events))


@rule
def write_note(scene: Scene, text: str, *, secret: bool = False) -> None:
    """Write a note into the log. The players never see a secret one."""
    if not text.strip():
        raise BadInput("The note is empty.", "Write some text.")
    about = _keys_named_in(scene.party, text)
    scene.tell("memo", None, text.strip(), about=about, secret=secret)


def _keys_named_in(party: Party, text: str) -> list[str]:
    return [key for key, creature in party.creatures.items() if mentions(text, creature.name)]
