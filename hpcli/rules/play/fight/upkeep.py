"""What a creature's turn does as it starts and as it ends."""

from hpcli.rules.model import order
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.model.states import is_dead
from hpcli.rules.play.events import source_from
from hpcli.rules.play.harm.blows import hit
from hpcli.rules.play.harm.defences import simple_blow
from hpcli.rules.play.harm.dying import apply_dying_turn, gain_death_points
from hpcli.rules.play.harm.healing import healable_points, restore
from hpcli.rules.play.recovery.inspiration import land_slap
from hpcli.rules.play.resources.counters import recharge, refill
from hpcli.rules.play.scene import Scene
from hpcli.rules.words import capital, listing


def take_turn(scene: Scene, key: str) -> None:
    """Play a creature's whole turn, or the rest of one that has started."""
    if not is_mid_turn(scene.party, key):
        start_turn(scene, key)
    finish_turn(scene, key)


def is_mid_turn(party: Party, key: str) -> bool:
    """Return whether a creature's turn has started and not ended: it is up, or has delayed."""
    fight = party.fight
    if fight is None:
        return False
    if fight.delayed and key in fight.delayed:
        return True
    return order.is_up(party.creatures, fight, key)


def start_turn(scene: Scene, key: str) -> None:
    """Start a creature's turn: its counters come back, and its conditions heal and harm it."""
    _update_conditions_awaiting_turn(scene, key)
    creature = refill(scene, scene.creatures[key], ("turn",))
    creature = recharge(scene, creature)
    creature = _regenerate(scene, creature)
    for condition in creature.conditions:
        creature = _suffer_condition(scene, creature, condition)


def _update_conditions_awaiting_turn(scene: Scene, key: str) -> None:
    """End the conditions that last until this turn starts, and mark those that end with it."""

    def mark_ending(condition: Condition) -> Condition:
        if condition.until_end == key:
            return condition._replace(ending=True)
        return condition

    for other in scene.awaiting(key):
        updated = scene.end_conditions(other, lambda condition: condition.until_start == key)
        scene.change_conditions(updated, mark_ending)


def _regenerate(scene: Scene, creature: Creature) -> Creature:
    """Heal the creature by each condition that heals and is not stopped, and return it."""
    for condition in creature.conditions:
        if condition.heals is None:
            continue
        if not healable_points(scene.rules, creature) or is_dead(scene.rules, creature):
            continue
        name = capital(condition.name)
        if condition.stopped:
            damage_types = listing(condition.unless or (), "or")
            scene.tell_of("note", creature, f"regains nothing from {name}, after {damage_types}.")
        else:
            roll = scene.roll(condition.heals)
            creature = restore(scene, creature, roll.points, source=source_from(name, roll))
    return scene.change_conditions(creature, _resume_healing)


def _resume_healing(condition: Condition) -> Condition:
    """Return the condition no longer stopped, since damage stops its healing for one turn only."""
    if condition.stopped:
        return condition._replace(stopped=None)
    return condition


def _suffer_condition(scene: Scene, creature: Creature, condition: Condition) -> Creature:
    """Deal the damage and Death Points that a condition deals each turn. Return the creature."""
    name = capital(condition.name)
    if condition.damage is not None and not is_dead(scene.rules, creature):
        roll = scene.roll(condition.damage)
        damage_type = condition.type or condition.affliction.damage_type
        blow = simple_blow(roll.points, damage_type)
        creature = hit(scene, creature, blow, source=source_from(name, roll))

    death_points = condition.affliction.death_points
    if death_points and not is_dead(scene.rules, creature):
        creature = gain_death_points(scene, creature, death_points, name)
        creature = scene.put(creature)
    return creature


def finish_turn(scene: Scene, key: str) -> None:
    """End a creature's turn: the dying get worse, a pending slap lands, and conditions run out."""
    creature = apply_dying_turn(scene, scene.creatures[key])
    creature = scene.put(creature)
    if is_dead(scene.rules, creature):
        return
    creature = land_slap(scene, creature)
    if creature.conditions:
        creature = scene.end_conditions(creature, lambda condition: condition.turns == 1)
        scene.change_conditions(creature, _count_down)

    def ends_with_this_turn(condition: Condition) -> bool:
        return condition.until_end == key and bool(condition.ending)

    for other in scene.awaiting(key):
        scene.end_conditions(other, ends_with_this_turn)


def _count_down(condition: Condition) -> Condition:
    """Return the condition with one turn less, if it lasts a number of turns."""
    if condition.turns:
        return condition._replace(turns=condition.turns - 1)
    return condition
