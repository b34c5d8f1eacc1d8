"""What a creature's turn does as it starts and as it ends."""

from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_dead
from hpcli.rules.words import capital

from . import order
from .conditions import DAMAGE_TYPE
from .counters import refill
from .defences import simple_blow
from .dying import after_turn
from .events import coming_from
from .harm import hit
from .inspiration import land_slap
from .scene import Scene


def take_turn(scene: Scene, key: str) -> None:
    """A whole turn, or the rest of one that has started."""
    if not has_started(scene.party, key):
        start_turn(scene, key)
    finish_turn(scene, key)


def has_started(party: Party, key: str) -> bool:
    """Whether a creature is in the middle of its turn."""
    return party.fight is not None and key in order.acting(party.creatures, party.fight)


def start_turn(scene: Scene, key: str) -> None:
    for other in scene.awaiting(key):
        other = scene.end_conditions(other, lambda held: held.until_start == key)
        marked = (held._replace(ending=True) if held.until_end == key else held for held in other.conditions)
        scene.put(other._replace(conditions=tuple(marked)))
    creature = refill(scene, scene.creatures[key], ("turn",))
    for condition in creature.conditions:
        if condition.damage is not None and not is_dead(scene.rules, creature):
            roll = scene.roll(condition.damage)
            type = condition.type or DAMAGE_TYPE.get(condition.name)
            creature = hit(
                scene,
                creature,
                simple_blow(roll.points, type),
                source=coming_from(capital(condition.name), roll),
            )


def finish_turn(scene: Scene, key: str) -> None:
    creature = scene.put(after_turn(scene, scene.creatures[key]))
    if is_dead(scene.rules, creature):
        return
    creature = land_slap(scene, creature)
    if creature.conditions:
        creature = scene.end_conditions(creature, lambda held: held.turns == 1)
        counted = (
            held._replace(turns=held.turns - 1) if held.turns else held for held in creature.conditions
        )
        scene.put(creature._replace(conditions=tuple(counted)))
    for other in scene.awaiting(key):
        scene.end_conditions(other, lambda held: held.until_end == key and bool(held.ending))
