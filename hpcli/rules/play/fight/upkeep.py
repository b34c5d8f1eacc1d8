"""What a creature's turn does as it starts and as it ends."""

from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead
from hpcli.rules.play.events import coming_from
from hpcli.rules.play.harm.blows import hit
from hpcli.rules.play.harm.defences import simple_blow
from hpcli.rules.play.harm.dying import after_turn, gain_death_points
from hpcli.rules.play.recovery.healing import missing, restore
from hpcli.rules.play.recovery.inspiration import land_slap
from hpcli.rules.play.resources.counters import recharge, refill
from hpcli.rules.play.scene import Scene
from hpcli.rules.words import capital, listing


def take_turn(scene: Scene, key: str) -> None:
    """A whole turn, or the rest of one that has started."""
    if not has_started(scene.party, key):
        start_turn(scene, key)
    finish_turn(scene, key)


def has_started(party: Party, key: str) -> bool:
    """Whether a creature is in the middle of its turn."""
    fight = party.fight
    return fight is not None and (
        key in (fight.delayed or ()) or order.is_up(party.creatures, fight, key)
    )


def start_turn(scene: Scene, key: str) -> None:
    for other in scene.awaiting(key):
        other = scene.end_conditions(other, lambda held: held.until_start == key)
        scene.change_conditions(
            other, lambda held: held._replace(ending=True) if held.until_end == key else held
        )
    creature = _regenerate(scene, recharge(scene, refill(scene, scene.creatures[key], ("turn",))))
    for condition in creature.conditions:
        name = capital(condition.name)
        if condition.damage is not None and not is_dead(scene.rules, creature):
            roll = scene.roll(condition.damage)
            blow = simple_blow(roll.points, condition.type or condition.affliction.damage_type)
            creature = hit(scene, creature, blow, source=coming_from(name, roll))
        if condition.affliction.death_points and not is_dead(scene.rules, creature):
            creature = scene.put(
                gain_death_points(scene, creature, condition.affliction.death_points, name)
            )


def _regenerate(scene: Scene, creature: Creature) -> Creature:
    for condition in creature.conditions:
        if (
            condition.heals is None
            or not missing(scene.rules, creature)
            or is_dead(scene.rules, creature)
        ):
            continue
        if condition.stopped:
            stoppers = listing(condition.unless or (), "or")
            scene.tell(
                "note",
                creature,
                f"{creature.name} regains nothing from {capital(condition.name)}, after {stoppers}.",
            )
        else:
            roll = scene.roll(condition.heals)
            creature = restore(
                scene, creature, roll.points, source=coming_from(capital(condition.name), roll)
            )
    return scene.change_conditions(
        creature, lambda held: held._replace(stopped=None) if held.stopped else held
    )


def finish_turn(scene: Scene, key: str) -> None:
    creature = scene.put(after_turn(scene, scene.creatures[key]))
    if is_dead(scene.rules, creature):
        return
    creature = land_slap(scene, creature)
    if creature.conditions:
        creature = scene.end_conditions(creature, lambda held: held.turns == 1)
        scene.change_conditions(
            creature, lambda held: held._replace(turns=held.turns - 1) if held.turns else held
        )
    for other in scene.awaiting(key):
        scene.end_conditions(other, lambda held: held.until_end == key and bool(held.ending))
