"""The turn order: who stands where, who shares a turn, and who is still to act."""

from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from hpcli.rules.dice.amounts import die
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Creature, Fight
from hpcli.rules.model.states import living

from .events import keys_of, names_of
from .scene import Scene

Creatures = Mapping[str, Creature]


def bands(creatures: Iterable[Creature]) -> list[list[Creature]]:
    """Those who share a turn."""
    found: dict[Hashable, list[Creature]] = {}
    for creature in creatures:
        found.setdefault(turn_of(creature), []).append(creature)
    return list(found.values())


def turn_of(creature: Creature) -> Hashable:
    """Equal for those who share a turn: each group, and everybody else alone."""
    return ("group", creature.group) if creature.group else creature.key


def band_of(creatures: Creatures, fight: Fight, key: str) -> list[str]:
    group = creatures[key].group
    return [key] if group is None else [other for other in fight.order if creatures[other].group == group]


def acting(creatures: Creatures, fight: Fight) -> list[str]:
    """Whose turn it is."""
    return band_of(creatures, fight, fight.turn) if fight.turn else []


def waiting(creatures: Creatures, fight: Fight) -> list[str]:
    """Who is still to act this round, in order."""
    due = set(fight.order[fight.order.index(fight.turn) :] if fight.waiting is None else fight.waiting)
    due.difference_update(acting(creatures, fight))
    return [key for key in fight.order if key in due]


def with_waiting(creatures: Creatures, fight: Fight, keys: Iterable[str]) -> Fight:
    usual = fight._replace(waiting=None)
    due = waiting(creatures, fight._replace(waiting=tuple(keys)))
    return usual if due == waiting(creatures, usual) else fight._replace(waiting=tuple(due))


def with_lists(fight: Fight, change: Callable[[tuple[str, ...]], Iterable[str]]) -> Fight:
    """The fight with each of its lists of keys changed alike."""
    return fight._replace(
        order=tuple(change(fight.order)),
        surprised=tuple(change(fight.surprised or ())) or None,
        waiting=None if fight.waiting is None else tuple(change(fight.waiting)),
        joined=tuple(change(fight.joined or ())) or None,
    )


def only(fight: Fight, kept: Container[str]) -> Fight:
    """The fight without anybody else. Whose turn it is, is the caller's to settle."""
    rolls = FrozenMap({key: roll for key, roll in fight.initiative.items() if key in kept})
    return with_lists(fight, lambda keys: (key for key in keys if key in kept))._replace(initiative=rolls)


def besides(keys: Iterable[str] | None, others: Iterable[str]) -> tuple[str, ...] | None:
    left_out = set(others)
    return tuple(key for key in keys or () if key not in left_out) or None


class Placing(NamedTuple):
    band: list[str]
    initiative: int


def placed(creatures: Creatures, fight: Fight, placings: Sequence[Placing]) -> Fight:
    """The fight with each band before the first that it outranks. Nobody else moves."""
    moved = {key: initiative for band, initiative in placings for key in band}
    rolls = FrozenMap({**fight.initiative, **moved})
    file_order = {key: position for position, key in enumerate(creatures)}

    def rank(band: list[str]) -> tuple[int, int, int]:
        return -rolls.get(band[0], 0), -creatures[band[0]].awr, file_order[band[0]]

    coming = deque(sorted((band for band, _ in placings), key=rank))
    order: list[str] = []
    for band in map(keys_of, bands(creatures[key] for key in fight.order if key not in moved)):
        while coming and rank(coming[0]) < rank(band):
            order += coming.popleft()
        order += band
    return fight._replace(order=(*order, *chain.from_iterable(coming)), initiative=rolls)


def roll_initiative(scene: Scene, band: list[Creature]) -> int:
    roll = scene.roll(die(20, band[0].awr))
    scene.tell(
        "initiative", band[0], f"Initiative for {names_of(band)}: {roll}.", roll=roll, about=keys_of(band)
    )
    return roll.total


def moved(creatures: Creatures, fight: Fight, placings: Sequence[Placing]) -> Fight:
    """Give bands new places, so that nobody gains or loses a turn by it.

    Newcomers are the exception: they act this round only if their place is still to come.
    """
    joined, due = set(fight.joined or ()), set(waiting(creatures, fight))
    newcomers = {key for band, _ in placings if band[0] in joined for key in band}
    # Whoever joins a band acts with it.
    due = due.union(*(band for band, _ in placings if band[0] in due)) - newcomers
    fight = placed(creatures, fight, placings)
    # Whoever is up may have moved too, so the round has reached them or the first who is due.
    reached = next(place for place, key in enumerate(fight.order) if key == fight.turn or key in due)
    return with_waiting(creatures, fight, due | newcomers.intersection(fight.order[reached + 1 :]))


def admit_newcomers(scene: Scene) -> None:
    """Give a place in the fight to each living creature that has none."""
    if not (fight := scene.fight):
        return
    present, placings, joined = set(fight.order), [], list(fight.joined or ())
    newcomers = [creature for creature in living(scene.party) if creature.key not in present]
    for band in bands([*(scene.creatures[key] for key in fight.order), *newcomers]):
        if band[0].key not in present:
            placings.append(Placing(keys_of(band), roll_initiative(scene, band)))
            joined += keys_of(band)
        elif band[-1].key not in present:
            placings.append(Placing(keys_of(band), fight.initiative.get(band[0].key, 0)))
    if placings:
        scene.set_fight(moved(scene.creatures, fight._replace(joined=tuple(joined) or None), placings))
