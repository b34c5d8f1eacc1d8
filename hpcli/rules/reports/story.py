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
    """How a creature stood at one moment."""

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
    """A creature that a step mentions, and that the players may not know all about."""

    key: str
    name: str
    foe: bool
    hidden: bool
    marker: bool = False


class Step(NamedTuple):
    day: int
    round: int | None
    events: tuple[Event, ...]
    before: tuple[Snapshot, ...]  # of those whom the step changed
    after: tuple[Snapshot, ...]
    secrets: tuple[Secret, ...] | None = ()  # None for a step from before they were kept


class Tally(NamedTuple):
    """One creature's part in a story."""

    name: str
    damage: int
    healing: int
    closest_call: Snapshot | None
    hp: list[int]
    max_hp: int


def remember(before: Party, outcome: Outcome) -> Step:
    after, fight = outcome.party, before.fight or outcome.party.fight
    old, new = before.creatures, after.creatures
    changed = [
        key
        for key in {**old, **new}
        if old.get(key) is not new.get(key) and old.get(key) != new.get(key)
    ]
    moments = _pools(before, changed), _pools(after, changed)
    return Step(
        before.clock.day,
        fight.round if fight else None,
        outcome.events,
        *moments,
        tuple(_secrets(old, new, outcome.events)),
    )


def _secrets(
    old: Mapping[str, Creature], new: Mapping[str, Creature], events: Iterable[Event]
) -> Iterator[Secret]:
    for key in dict.fromkeys(key for event in events for key in event.about):
        sheets = [sheet for sheet in (new.get(key), old.get(key)) if sheet]
        hidden = any(sheet.hidden for sheet in sheets)
        if hidden or any(sheet.nature.secret for sheet in sheets):
            yield Secret(
                key, sheets[0].name, sheets[0].nature.secret, hidden, sheets[0].nature.is_marker
            )


def _pools(party: Party, keys: list[str]) -> tuple[Snapshot, ...]:
    rules, creatures = party.rules, filter(None, map(party.creatures.get, keys))
    return tuple(
        Snapshot(
            c.key,
            c.name,
            c.foe,
            c.hp,
            c.full_hp,
            life_points(rules, c),
            c.death_points,
            state(rules, c),
            c.role_in_force == "hero",
        )
        for c in creatures
    )


def headline(events: Iterable[Event]) -> list[Event]:
    """The events that say what happened, without those that only explain."""
    events = list(events)
    return [event for event in events if event.kind not in _ASIDES] or events


def concerning(steps: Iterable[Step], keys: Container[str | None]) -> Iterator[Step]:
    """What befell some creatures, with the dice that were rolled for it."""
    for step in steps:
        if any(event.who in keys for event in step.events):
            yield step._replace(
                events=tuple(
                    e for e in step.events if e.who in keys or (e.kind, e.who) == ("roll", None)
                )
            )


def tallies(steps: Iterable[Step], cast: Iterable[Creature]) -> list[Tally]:
    hp: dict[str, list[int]] = defaultdict(list)
    closest: dict[str, Snapshot] = {}
    totals: Counter[tuple[str | None, EventKind]] = Counter()
    for step in steps:
        for pools in step.before + step.after:
            hp[pools.key].append(pools.hp)
            closest[pools.key] = max(closest.get(pools.key, pools), pools, key=_danger)
        for event in step.events:
            totals[event.who, event.kind] += event.amount

    def tally(creature: Creature) -> Tally:
        key = creature.key
        changes = [value for value, _ in groupby([*hp[key], creature.hp])]
        most = max(creature.max_hp, *changes)
        return Tally(
            creature.name,
            totals[key, "damage"],
            totals[key, "heal"],
            closest.get(key),
            changes,
            most,
        )

    return list(map(tally, cast))


def with_former_members(party: Party, steps: Iterable[Step]) -> Party:
    """The party with all who have a part in these steps, though they have since left or gone away."""
    cast = dict(party.creatures)
    for key, pools in {
        pools.key: pools for step in steps for pools in step.before + step.after
    }.items():
        role: Role | None = None if pools.foe or pools.hero else "ally"
        shade = Creature(
            key, pools.foe, name=pools.name, role=role, hp=pools.hp, max_hp=pools.max_hp
        )
        cast[key] = cast.get(key, shade)._replace(away=False)
    return party._replace(creatures=cast)


def _danger(pools: Snapshot) -> tuple[int, ...]:
    dying_marks = pools.death_points if pools.state == "dying" else 0
    return STATES.index(pools.state), dying_marks, -pools.hp - (pools.lp or 0)


def in_session(steps: Iterable[Step], number: int) -> Iterator[Step]:
    """What came before the first session is session 0."""
    current = 0
    for step in steps:
        current = session_of(step) or current
        if current == number:
            yield step


def session_of(step: Step) -> int:
    """The number of the session that a step begins, or 0."""
    return next((event.amount for event in step.events if event.kind == "session"), 0)


@rule
def begin_session(scene: Scene, title: str) -> None:
    """Only the journal knows the session's number, which `with_session_numbers` puts in."""
    scene.tell("session", None, title.strip(), about=_named_in(scene.party, title))


def with_session_numbers(outcome: Outcome, next_number: Callable[[], int]) -> Outcome:
    def number(event: Event) -> Event:
        session = next_number()
        return event._replace(
            amount=session, text=f"Session {session}{': ' * bool(event.text)}{event.text}"
        )

    return outcome._replace(
        events=tuple(number(e) if e.kind == "session" else e for e in outcome.events)
    )


@rule
def write_note(scene: Scene, text: str, *, secret: bool = False) -> None:
    if not text.strip():
        raise BadInput("The note is empty.", "Write some text.")
    scene.tell("memo", None, text.strip(), about=_named_in(scene.party, text), secret=secret)


def _named_in(party: Party, text: str) -> list[str]:
    return [key for key, creature in party.creatures.items() if mentions(text, creature.name)]
