"""The turn order: who stands where, who shares a turn, and who is still to act."""

from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from hpcli.rules.frozen import FrozenMap

from .party import Creature, Fight, keys_of

Creatures = Mapping[str, Creature]


def turn_id(creatures: Creatures, fight: Fight | None, creature: Creature) -> Hashable:
    """Equal for those who share a turn: a side where sides take turns, a group, a summoner with summons."""
    if fight and fight.sides and not (creature.nature.is_marker and creature.acts_at is not None):
        return "side", creature.nature.side
    leader = creature.summoned_by or creature.key
    group = creatures.get(leader, creature).group if creature.summoned_by else creature.group
    return ("group", group) if group else leader


def turn_groups(
    creatures: Creatures, fight: Fight | None, keys: Iterable[str]
) -> list[list[Creature]]:
    """Those who share a turn."""
    found: dict[Hashable, list[Creature]] = {}
    for key in keys:
        found.setdefault(turn_id(creatures, fight, creatures[key]), []).append(creatures[key])
    return list(found.values())


def turn_group_of(creatures: Creatures, fight: Fight, key: str) -> list[str]:
    turn = turn_id(creatures, fight, creatures[key])
    return [other for other in fight.order if turn_id(creatures, fight, creatures[other]) == turn]


def surprised(fight: Fight) -> set[str]:
    return set(fight.surprised or ()) if fight.round == 1 else set()


def acting(creatures: Creatures, fight: Fight) -> list[str]:
    """Whose turn it is. A side's turn goes on without its surprised."""
    band, idle = turn_group_of(creatures, fight, fight.turn) if fight.turn else [], surprised(fight)
    return band if fight.turn in idle else [key for key in band if key not in idle]


def is_up(creatures: Creatures, fight: Fight, key: str) -> bool:
    """Whether a creature is among the `acting`, without listing them all."""
    if not fight.turn or turn_id(creatures, fight, creatures[key]) != turn_id(
        creatures, fight, creatures[fight.turn]
    ):
        return False
    return key not in (idle := surprised(fight)) or fight.turn in idle


def waiting(creatures: Creatures, fight: Fight) -> list[str]:
    """Who is still to act this round, in order."""
    due = set(
        fight.order[fight.order.index(fight.turn) :] if fight.waiting is None else fight.waiting
    )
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
        delayed=tuple(change(fight.delayed or ())) or None,
    )


def keeping_only(fight: Fight, kept: Container[str]) -> Fight:
    """The fight without anybody else. Whose turn it is, is the caller's to settle."""
    rolls = FrozenMap({key: roll for key, roll in fight.initiative.items() if key in kept})
    return with_lists(fight, lambda keys: (key for key in keys if key in kept))._replace(
        initiative=rolls
    )


def without(keys: Iterable[str] | None, others: Iterable[str]) -> tuple[str, ...] | None:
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
        """Between sides a tie goes to the party, which is first in the file."""
        return (
            -rolls.get(band[0], 0),
            0 if fight.sides else -creatures[band[0]].awr,
            file_order[band[0]],
        )

    coming = deque(sorted((band for band, _ in placings), key=rank))
    order: list[str] = []
    for band in map(
        keys_of, turn_groups(creatures, fight, (key for key in fight.order if key not in moved))
    ):
        while coming and rank(coming[0]) < rank(band):
            order += coming.popleft()
        order += band
    return fight._replace(order=(*order, *chain.from_iterable(coming)), initiative=rolls)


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
    reached = next(
        place for place, key in enumerate(fight.order) if key == fight.turn or key in due
    )
    return with_waiting(creatures, fight, due | newcomers.intersection(fight.order[reached + 1 :]))
