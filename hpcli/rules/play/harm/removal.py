"""Removing conditions by hand. Nothing follows one that is removed."""

from hpcli.rules.errors import Refused
from hpcli.rules.model.definitions import built_in_names
from hpcli.rules.model.party import Creature
from hpcli.rules.names.targets import Names, find
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import (
    capital,
    fold,
    listing,
    prefix_matches,
    suggest,
)

from .conditions import stored_name


@rule
def remove_condition(scene: Scene, names: Names, *conditions: str) -> None:
    """End conditions, each given by its name or the start of it. Somebody must have each one."""
    creatures = find(scene.party, names, dead=True)
    ended = {fold(_held_name(creatures, condition)) for condition in conditions}
    for creature in creatures:
        scene.end_conditions(creature, lambda old: fold(old.name) in ended)


@rule
def clear_conditions(scene: Scene, names: Names) -> None:
    """End every condition of those named."""
    for creature in find(scene.party, names, dead=True):
        scene.end_conditions(creature, lambda _: True)


def _held_name(creatures: list[Creature], typed: str) -> str:
    """Return the condition that a name or its start means. Refuse if none of them has it."""
    name = stored_name(typed)
    present = condition_names(creatures)
    completions = prefix_matches(name, present)
    if len(completions) == 1 and name not in built_in_names():
        name = completions[0]
    if not any(creature.has(name) for creature in creatures):
        creature_names = [creature.name for creature in creatures]
        who = listing(creature_names, "or", most=6) or "anybody"
        cause = f"{capital(name)} is not among the conditions of {who}."
        raise Refused(cause, suggest(name, present))
    return name


def condition_names(creatures: list[Creature]) -> list[str]:
    """Return the names of all the conditions that the creatures have, once each."""
    names = []
    for creature in creatures:
        for condition in creature.conditions:
            names.append(condition.name)
    return list(dict.fromkeys(names))
