"""Dying: what brings death nearer, what lifts it again, and the two ways across."""

from hpcli.rules.dice.amounts import MAX_NUMBER
from hpcli.rules.errors import Hint, Refused
from hpcli.rules.model.party import Creature
from hpcli.rules.model.states import is_dead, is_dying, life_points
from hpcli.rules.names.targets import Names, find, targets
from hpcli.rules.play.initiative import admit_newcomers
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import count


def after_blow(scene: Scene, before: Creature, hurt: Creature, *, past_shield: int) -> Creature:
    """The Death Points that a blow brings. `before` is the creature as the blow found it."""
    death = scene.rules.death
    if past_shield and is_dying(scene.rules, before):
        hurt = gain_death_points(scene, hurt, death.per_hit, "a hit while dying")
    if past_shield - before.hp >= before.full_hp:
        hurt = gain_death_points(scene, hurt, death.massive, "massive damage")
    return hurt


def after_turn(scene: Scene, creature: Creature) -> Creature:
    """What a turn costs the dying."""
    death = scene.rules.death
    if not is_dying(scene.rules, creature):
        return creature
    creature = gain_death_points(scene, creature, death.per_turn, "a turn spent dying")
    if not death.bleed or life_points(scene.rules, creature) is None:
        return creature
    bled = lose_lp(creature, death.bleed)
    text = f"{creature.name} bleeds away {death.bleed} LP."
    scene.tell("damage", creature, text, amount=death.bleed, becomes=bled)
    return bled


def lose_lp(creature: Creature, points: int) -> Creature:
    if creature.lp is None or not points:
        return creature
    return creature._replace(lp=max(creature.lp - points, -MAX_NUMBER))


def gain_death_points(scene: Scene, creature: Creature, points: int, reason: str) -> Creature:
    limit = scene.rules.death.points
    gained = min(points, limit - creature.death_points)
    if not creature.nature.can_be_dying or gained <= 0:
        return creature
    marked = creature._replace(death_points=creature.death_points + gained)
    text = f"{creature.name} gains {count(gained, 'Death Point')} for {reason}"
    scene.tell(
        "death_points", creature, f"{text}: {marked.death_points} of {limit}.", becomes=marked
    )
    return marked


def _is_weary(creature: Creature) -> bool:
    return any(held.affliction.is_fatigue for held in creature.conditions)


def recoup_death_point(scene: Scene, creature: Creature) -> Creature:
    if not creature.death_points:
        return creature
    if scene.rules.death.fatigue_blocks_recoup and _is_weary(creature):
        scene.tell(
            "note", creature, f"{creature.name} is Fatigued, so the Recoup lifts no Death Point."
        )
        return creature
    eased = creature._replace(death_points=creature.death_points - 1)
    text = f"{creature.name} loses 1 Death Point: {eased.death_points or 'none'} left."
    scene.tell("death_points", creature, text, becomes=eased)
    return scene.put(eased)


def rest_death_points(scene: Scene, creature: Creature) -> Creature:
    if _is_weary(creature):
        if not scene.rules.death.fatigue_blocks_recoup:
            creature = recoup_death_point(scene, creature)
        if creature.death_points:
            text = f"The Rest lifts {creature.name}'s fatigue instead of the Death Points."
            scene.tell("note", creature, text)
        return creature
    rested = creature._replace(death_points=0)
    if creature.death_points:
        scene.tell(
            "death_points", creature, f"{creature.name} loses all Death Points.", becomes=rested
        )
    return scene.put(rested)


def come_round(scene: Scene, before: Creature, healed: Creature) -> Creature:
    """Healing that lifts LP to 1 and has nothing left over still ends the dying."""
    lp = life_points(scene.rules, before)
    if lp is None or not lp < 1 <= (healed.lp or 0) or not is_dying(scene.rules, healed):
        return healed
    awake = healed._replace(hp=1)
    scene.tell(
        "note", healed, f"Reaching 1 LP brings {healed.name} round, with 1 HP.", becomes=awake
    )
    return awake


@rule
def kill(scene: Scene, names: Names) -> None:
    """Kill outright, whatever the pools say."""
    for creature in find(scene.party, names):
        scene.put(scene.creatures[creature.key]._replace(dead=True))


@rule
def revive(scene: Scene, names: Names) -> None:
    """Bring the dead back with 1 HP, at least 1 LP and no Death Points."""
    for creature, by_name in targets(scene.party, names, dead=True):
        if is_dead(scene.rules, creature):
            lp = life_points(scene.rules, creature)
            alive = creature._replace(
                dead=False, hp=1, lp=creature.lp if lp is None else max(lp, 1), death_points=0
            )
            scene.tell(
                "revive", creature, f"{creature.name} lives again, with 1 HP.", becomes=alive
            )
            scene.put(alive)
        elif by_name:
            raise Refused(f"{creature.name} is not dead.", Hint("only_heal"))
    admit_newcomers(scene)
