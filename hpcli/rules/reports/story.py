"""What is remembered of each command, and what it adds up to for each character."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import STATES, State, life_points, state
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.play.scene import Outcome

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
)


class Pools(NamedTuple):
    """How a creature stood at one moment."""

    key: str
    name: str
    foe: bool
    hp: int
    max_hp: int
    lp: int | None
    death_points: int
    state: State


class Step(NamedTuple):
    day: int
    round: int | None
    events: tuple[Event, ...]
    before: tuple[Pools, ...]  # of those whom the step changed
    after: tuple[Pools, ...]


class Tally(NamedTuple):
    """One creature's part in a story."""

    name: str
    damage: int
    healing: int
    closest_call: Pools | None
    hp: list[int]
    max_hp: int


def remember(before: Party, outcome: Outcome) -> Step:
    after, fight = outcome.party, before.fight or outcome.party.fight
    old, new = before.creatures, after.creatures
    changed = [
        key for key in {**old, **new} if old.get(key) is not new.get(key) and old.get(key) != new.get(key)
    ]
    moments = _pools(before, changed), _pools(after, changed)
    return Step(before.clock.day, fight.round if fight else None, outcome.events, *moments)


def _pools(party: Party, keys: list[str]) -> tuple[Pools, ...]:
    rules, creatures = party.rules, filter(None, map(party.creatures.get, keys))
    return tuple(
        Pools(c.key, c.name, c.foe, c.hp, c.full_hp, life_points(rules, c), c.death_points, state(rules, c))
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
                events=tuple(e for e in step.events if e.who in keys or (e.kind, e.who) == ("roll", None))
            )


def tallies(steps: Iterable[Step], cast: Iterable[Creature]) -> list[Tally]:
    hp: dict[str, list[int]] = defaultdict(list)
    closest: dict[str, Pools] = {}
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
            creature.name, totals[key, "damage"], totals[key, "heal"], closest.get(key), changes, most
        )

    return list(map(tally, cast))


def _danger(pools: Pools) -> tuple[int, ...]:
    dying_marks = pools.death_points if pools.state == "dying" else 0
    return STATES.index(pools.state), dying_marks, -pools.hp - (pools.lp or 0)
