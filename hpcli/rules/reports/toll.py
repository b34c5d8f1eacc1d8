"""What a stretch of the story adds up to for each character."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.roles import Role
from hpcli.rules.model.states import STATES
from hpcli.rules.play.events import Event

from .steps import Snapshot, Step


class Tally(NamedTuple):
    """One creature's totals over a run of steps, for the log's summary and its chart of HP."""

    name: str
    damage: int  # the points that it took
    healing: int  # the points that it received
    closest_call: Snapshot | None  # the worst that harm left it; None if it came to none
    hp: list[int]  # its HP at first and after each change, ending with what it has now
    max_hp: int


def tallies(steps: Iterable[Step], cast: Iterable[Creature]) -> list[Tally]:
    """Return the totals over the steps for each creature in `cast`."""
    hp_history: dict[str, list[int]] = defaultdict(list)
    closest_calls: dict[str, Snapshot] = {}
    damage: Counter[str | None] = Counter()
    healing: Counter[str | None] = Counter()
    for step in steps:
        for snapshot in step.before + step.after:
            hp_history[snapshot.key].append(snapshot.hp)
        for snapshot in _lows(step):
            closest = closest_calls.get(snapshot.key, snapshot)
            closest_calls[snapshot.key] = max(closest, snapshot, key=_danger)
        for event in step.events:
            damage[event.who] += damage_in(event)
            healing[event.who] += healing_in(event)

    results = []
    for creature in cast:
        history = [*hp_history[creature.key], creature.hp]
        without_repeats = [hp for hp, _ in groupby(history)]
        tally = Tally(
            name=creature.name,
            damage=damage[creature.key],
            healing=healing[creature.key],
            closest_call=closest_calls.get(creature.key),
            hp=without_repeats,
            max_hp=max(creature.max_hp, *without_repeats),
        )
        results.append(tally)
    return results


def damage_in(event: Event) -> int:
    """Return the damage that an event stands for. Lowering HP or LP by hand counts."""
    if event.kind == "damage":
        return event.amount
    return max(-_edit_of_health(event), 0)


def healing_in(event: Event) -> int:
    """Return the healing that an event stands for. Raising HP or LP by hand counts."""
    if event.kind == "heal":
        return event.amount
    return max(_edit_of_health(event), 0)


def _edit_of_health(event: Event) -> int:
    return event.change if event.kind == "set" and event.topic in ("hp", "lp") else 0


def _lows(step: Step) -> list[Snapshot]:
    """Return how those were left whom a step harmed."""
    harmed = {event.who for event in step.events if _is_harm(event)}
    return [snapshot for snapshot in step.after if snapshot.key in harmed]


def _is_harm(event: Event) -> bool:
    """Return whether an event brought somebody nearer to death. A blow on a shield did not."""
    if event.kind == "death" or event.pools.get("death_points", 0) > 0:
        return event.kind != "set"
    only_the_shield = event.pools.keys() == {"shield"}
    return damage_in(event) > 0 and not only_the_shield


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
