"""Dying: gaining and losing Death Points, losing LP, and killing and reviving outright."""

from hpcli.model.dice import MAX_NUMBER
from hpcli.model.errors import Hint, Refused
from hpcli.model.names import Names, find, targets
from hpcli.model.party import Creature
from hpcli.model.states import conditions_in_force, is_dead, is_dying, life_points
from hpcli.model.words import count

from .scene import Scene, rule


def gain_death_points(scene: Scene, creature: Creature, points: int, reason: str) -> Creature:
    """Return the creature with more Death Points, up to the limit. The caller stores it."""
    limit = scene.rules.death.points
    gained = min(points, limit - creature.death_points)
    if not creature.nature.can_be_dying or gained <= 0:
        return creature
    after = creature._replace(death_points=creature.death_points + gained)
    gain = count(gained, "Death Point")
    predicate = f"gains {gain} for {reason}: {after.death_points} of {limit}."
    scene.tell_of("death_points", creature, predicate, becomes=after)
    return after


def lose_lp(creature: Creature, points: int) -> Creature:
    """Return the creature with that many fewer LP, if it has any. They may go below zero."""
    if creature.lp is None or not points:
        return creature
    return creature._replace(lp=max(creature.lp - points, -MAX_NUMBER))


def apply_dying_turn(scene: Scene, creature: Creature) -> Creature:
    """Return a creature with the Death Points and lost LP of a turn spent dying, if it is dying."""
    death = scene.rules.death
    if not is_dying(scene.rules, creature):
        return creature
    creature = gain_death_points(scene, creature, death.per_turn, "a turn spent dying")
    if not death.bleed or life_points(scene.rules, creature) is None:
        return creature
    after = lose_lp(creature, death.bleed)
    predicate = f"bleeds away {death.bleed} LP."
    scene.tell_of("damage", creature, predicate, amount=death.bleed, becomes=after)
    return after


def recoup_death_point(scene: Scene, creature: Creature) -> Creature:
    """Remove one Death Point for a Recoup, unless fatigue prevents it."""
    if not creature.death_points:
        return creature
    if scene.rules.death.fatigue_blocks_recoup and _is_fatigued(scene, creature):
        scene.tell_of("note", creature, "is Fatigued, so the Recoup lifts no Death Point.")
        return creature
    after = creature._replace(death_points=creature.death_points - 1)
    left = after.death_points or "none"
    scene.tell_of("death_points", creature, f"loses 1 Death Point: {left} left.", becomes=after)
    return scene.put(after)


def clear_death_points_for_rest(scene: Scene, creature: Creature) -> Creature:
    """Remove all Death Points for a Rest, or from the fatigued only what a Recoup would."""
    if _is_fatigued(scene, creature):
        if not scene.rules.death.fatigue_blocks_recoup:
            creature = recoup_death_point(scene, creature)
        if creature.death_points:
            text = f"The Rest lifts {creature.name}'s fatigue instead of the Death Points."
            scene.tell("note", creature, text)
        return creature
    rested = creature._replace(death_points=0)
    if creature.death_points:
        scene.tell_of("death_points", creature, "loses all Death Points.", becomes=rested)
    return scene.put(rested)


def _is_fatigued(scene: Scene, creature: Creature) -> bool:
    return any(condition.fatigue for condition in conditions_in_force(scene.rules, creature))


def tell_if_still_dying(scene: Scene, patient: Creature) -> None:
    """If the patient is dying, add a reminder that says whether HP or Life Points are too low."""
    if not is_dying(scene.rules, patient):
        return
    lp = life_points(scene.rules, patient)
    if lp is not None and lp <= 0:
        predicate = f"is still dying, at {lp} LP. It takes at least 1 LP to get up."
    else:
        predicate = "is still dying, at 0 HP."
    scene.tell_of("reminder", patient, predicate)


@rule
def kill(scene: Scene, names: Names) -> None:
    """Kill creatures outright, whatever HP and LP they have."""
    for creature in find(scene.party, names):
        # An earlier death may have ended one of its conditions.
        scene.put(scene.creatures[creature.key]._replace(dead=True))


@rule
def revive(scene: Scene, names: Names) -> None:
    """Bring the dead back with 1 HP, at least 1 LP and no Death Points."""
    from .initiative import admit_newcomers  # a blow loads this module, and has no use for that

    for creature, by_name in targets(scene.party, names, dead=True):
        if is_dead(scene.rules, creature):
            alive = creature._replace(dead=False, hp=1, death_points=0)
            lp = life_points(scene.rules, creature)
            if lp is not None:
                alive = alive._replace(lp=max(lp, 1))
            scene.tell_of("revive", creature, "lives again, with 1 HP.", becomes=alive)
            scene.put(alive)
        elif by_name:
            raise Refused(f"{creature.name} is not dead.", Hint("only_heal"))
    admit_newcomers(scene)
