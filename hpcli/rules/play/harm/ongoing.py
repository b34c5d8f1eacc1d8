"""The healing and harm that conditions bring, as each turn or each day starts."""

from hpcli.rules.model.conditions import conditions_in_force, in_force
from hpcli.rules.model.definitions import Interval
from hpcli.rules.model.party import Condition, Creature
from hpcli.rules.model.states import is_dead
from hpcli.rules.play.events import source_from_condition
from hpcli.rules.play.scene import Scene
from hpcli.rules.words import capital, listing

from .blows import hit
from .defences import simple_blow
from .dying import gain_death_points
from .healing import healable_points, restore


def apply_conditions(scene: Scene, creature: Creature, interval: Interval) -> None:
    """Let the conditions that act each turn, or each day, heal a creature and then harm it."""
    if not creature.conditions:
        return
    creature = _regenerate(scene, creature, interval)
    for condition in conditions_in_force(scene.rules, creature):
        if _acts_every(condition, interval):
            creature = _deal_damage(scene, creature, condition)
        if interval == "turn":
            creature = _deal_death_points(scene, creature, condition)


def _acts_every(condition: Condition, interval: Interval) -> bool:
    return (condition.every or "turn") == interval


def _regenerate(scene: Scene, creature: Creature, interval: Interval) -> Creature:
    """Heal the creature by each condition that heals now and is not stopped, and return it."""
    for condition in conditions_in_force(scene.rules, creature):
        if condition.heals is None or not _acts_every(condition, interval):
            continue
        if not healable_points(scene.rules, creature) or is_dead(scene.rules, creature):
            continue
        if condition.stopped:
            damage_types = listing(condition.unless or (), "or")
            predicate = f"regains nothing from {capital(condition.name)}, after {damage_types}."
            scene.tell_of("note", creature, predicate, secret=bool(condition.secret))
        else:
            roll = scene.roll(condition.heals)
            source = source_from_condition(condition, roll)
            creature = restore(scene, creature, roll.points, source=source)

    # Damage stops a condition's healing only once.
    def resume(condition: Condition) -> Condition:
        if condition.stopped and _acts_every(in_force(scene.rules, condition), interval):
            return condition._replace(stopped=None)
        return condition

    return scene.change_conditions(creature, resume)


def _deal_damage(scene: Scene, creature: Creature, condition: Condition) -> Creature:
    """Deal any damage of a condition, and return the creature."""
    if condition.damage is None or is_dead(scene.rules, creature):
        return creature
    roll = scene.roll(condition.damage)
    blow = simple_blow(roll.points, condition.type)
    return hit(scene, creature, blow, source=source_from_condition(condition, roll))


def _deal_death_points(scene: Scene, creature: Creature, condition: Condition) -> Creature:
    """Give any Death Points of a condition, and return the creature."""
    if not condition.death_points or is_dead(scene.rules, creature):
        return creature
    reason = capital(condition.name)
    return scene.put(gain_death_points(scene, creature, condition.death_points, reason))
