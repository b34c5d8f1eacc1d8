"""The turn order: who stands where, who shares a turn, and who is still to act."""

from collections.abc import Callable, Container, Iterable, Mapping

from hpcli.rules.dice.amounts import die
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Creature, Fight
from hpcli.rules.model.states import living

from .events import keys_of, names_of
from .scene import Scene

Creatures = Mapping[str, Creature]


def bands(creatures: Iterable[Creature]) -> list[list[Creature]]:
    """Those who share a turn: each group, and everybody else alone."""
    found: dict[tuple[bool, str], list[Creature]] = {}
    for creature in creatures:
        found.setdefault((creature.group is None, creature.group or creature.key), []).append(creature)
    return list(found.values())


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


def placed(creatures: Creatures, fight: Fight, band: list[str], initiative: int) -> Fight:
    """The fight with a band at its initiative. Nobody else moves."""
    rolls = FrozenMap({**fight.initiative, **dict.fromkeys(band, initiative)})
    file_order = {key: position for position, key in enumerate(creatures)}

    def rank(key: str) -> tuple[int, int, int]:
        return -rolls.get(key, 0), -creatures[key].awr, file_order[key]

    others = [key for key in fight.order if key not in band]
    leaders = (other[0].key for other in bands(creatures[key] for key in others))
    position = next((others.index(key) for key in leaders if rank(key) > rank(band[0])), len(others))
    return fight._replace(order=(*others[:position], *band, *others[position:]), initiative=rolls)


def roll_initiative(scene: Scene, band: list[Creature]) -> int:
    roll = scene.roll(die(20, band[0].awr))
    scene.tell(
        "initiative", band[0], f"Initiative for {names_of(band)}: {roll}.", roll=roll, about=keys_of(band)
    )
    return roll.total


def move(scene: Scene, fight: Fight, band: list[str], initiative: int) -> Fight:
    """Give a band a new place, so that nobody gains or loses a turn by it.

    Newcomers are the exception: they act this round only if their place is still to come.
    """
    due = waiting(scene.creatures, fight)
    fight = placed(scene.creatures, fight, band, initiative)
    if band[0] in (fight.joined or ()):
        due = [key for key in due if key not in band]
        reached = min(map(fight.order.index, [fight.turn, *due[:1]]))  # whoever is up may have moved too
        due += band if fight.order.index(band[0]) > reached else []
    return with_waiting(scene.creatures, fight, due)


def admit_newcomers(scene: Scene) -> None:
    """Give a place in the fight to each living creature that has none."""
    if not (fight := scene.fight):
        return
    for band in bands(creature for creature in living(scene.party) if creature.key not in fight.order):
        keys = [creature.key for creature in band]
        if comrades := [key for key in band_of(scene.creatures, fight, keys[0]) if key not in keys]:
            fight = move(scene, fight, comrades + keys, fight.initiative.get(comrades[0], 0))
        else:
            fight = fight._replace(joined=(*(fight.joined or ()), *keys))
            fight = move(scene, fight, keys, roll_initiative(scene, band))
    scene.set_fight(fight)
