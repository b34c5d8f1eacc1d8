"""Damage, Death Points, shields and death."""

from hpcli.rules.dice.amounts import MAX_NUMBER
from hpcli.rules.errors import BadInput, Refused
from hpcli.rules.model.party import Creature
from hpcli.rules.model.states import is_dead, is_dying, life_points
from hpcli.rules.words import closest, count, listing

from . import order
from .defences import DAMAGE_TYPES, damage_type, defend
from .scene import Scene, rule
from .targets import Names, find, targets


@rule
def damage(
    scene: Scene,
    names: Names,
    amount: str | int,
    *,
    type: str | None = None,
    half: bool = False,
    saved: Names = (),
    roll: int | None = None,
) -> None:
    """Roll the amount once, and let each target take it through their own defences."""
    struck = find(scene.party, names)
    savers = targets(scene.party, saved, dead=True)
    for saver, by_name in savers:
        if by_name and saver not in struck:
            raise BadInput(f"{saver.name} saved, but is not a target. Name them before the amount too.")
    type = damage_type(type)
    if type and type not in DAMAGE_TYPES and (likely := closest(type, DAMAGE_TYPES, cutoff=0.75)):
        scene.tell("note", None, f"{type!r} counts as a damage type of its own. Did you mean {likely}?")
    points = scene.points(amount, roll)
    halved = {saver.creature.key for saver in savers}
    for target in struck:
        hit(scene, scene.creatures[target.key], points, type, halved=half or target.key in halved)


def hit(
    scene: Scene, target: Creature, points: int, type: str | None, *, halved: bool = False, source: str = ""
) -> Creature:
    rules = scene.rules
    steps = list(defend(rules, target, points, type, halved=halved))
    taken = steps[-1][1] if steps else points
    to_shield = min(taken, target.shield)
    to_hp = min(taken - to_shield, target.hp)
    excess = taken - to_shield - to_hp
    lp = life_points(rules, target)
    to_lp = 0 if lp is None else excess

    text = f"{target.name} takes {taken or 'no'} {f'{type} ' if type else ''}damage{source}"
    if steps:
        text += f" ({points}, {', '.join(f'{step}: {left}' for step, left in steps)})"
    if to_shield or to_lp:
        losses = ((to_shield, "Shield HP"), (to_hp, "HP"), (to_lp, "LP"))
        text += f": {listing(f'{lost} {pool}' for lost, pool in losses if lost)}"
    scene.tell("damage", target, f"{text}.", taken)

    hurt = lose_lp(target._replace(shield=target.shield - to_shield, hp=target.hp - to_hp), to_lp)
    if taken > to_shield and is_dying(rules, target):
        hurt = gain_death_points(scene, hurt, rules.death.per_hit, "a hit while dying")
    if excess >= target.max_hp:
        hurt = gain_death_points(scene, hurt, rules.death.massive, "massive damage")
    return scene.put(hurt)


def lose_lp(creature: Creature, points: int) -> Creature:
    if creature.lp is None or not points:
        return creature
    return creature._replace(lp=max(creature.lp - points, -MAX_NUMBER))


def gain_death_points(scene: Scene, creature: Creature, points: int, reason: str) -> Creature:
    limit = scene.rules.death.points
    gained = min(points, limit - creature.death_points)
    if creature.foe or gained <= 0:
        return creature
    total = creature.death_points + gained
    text = f"{creature.name} gains {count(gained, 'Death Point')} for {reason}: {total} of {limit}."
    scene.tell("death_points", creature, text)
    return creature._replace(death_points=total)


@rule
def shield(scene: Scene, names: Names, amount: str | int) -> None:
    """Give Shield HP, which does not stack: the higher stays."""
    shielded = find(scene.party, names)
    points = scene.points(amount)
    for creature in shielded:
        if points < creature.shield:
            text = f"{creature.name} keeps {creature.shield} Shield HP, not {points}: shields do not stack."
        else:
            text = f"{creature.name} has {points} Shield HP."
        scene.tell("shield", creature, text)
        scene.put(creature._replace(shield=max(points, creature.shield)))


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
            lp = creature.lp if lp is None else max(lp, 1)
            scene.tell("revive", creature, f"{creature.name} lives again, with 1 HP.")
            scene.put(creature._replace(dead=False, hp=1, lp=lp, death_points=0))
        elif by_name:
            raise Refused(f"{creature.name} is not dead. For the living there is `hp heal`.")
    order.admit_newcomers(scene)
