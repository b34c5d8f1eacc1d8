"""Damage and shields."""

from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Creature
from hpcli.rules.model.states import life_points
from hpcli.rules.words import closest, listing

from . import dying
from .defences import DAMAGE_TYPES, damage_type, defend
from .events import NO_SOURCE, Source, keys_of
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
    in_reach = set(keys_of(struck))
    for saver, by_name in savers:
        if by_name and saver.key not in in_reach:
            raise BadInput(f"{saver.name} saved, but is not a target.", "Name them before the amount too.")
    type = damage_type(type)
    if type and type not in DAMAGE_TYPES and (likely := closest(type, DAMAGE_TYPES, cutoff=0.75)):
        scene.tell("note", None, f"{type!r} counts as a damage type of its own. Did you mean {likely}?")
    points = scene.points(amount, roll)
    halved = {saver.creature.key for saver in savers}
    for target in struck:
        hit(scene, scene.creatures[target.key], points, type, halved=half or target.key in halved)


def hit(
    scene: Scene,
    target: Creature,
    points: int,
    type: str | None,
    *,
    halved: bool = False,
    source: Source = NO_SOURCE,
) -> Creature:
    rules = scene.rules
    steps = list(defend(rules, target, points, type, halved=halved))
    taken = steps[-1][1] if steps else points
    to_shield = min(taken, target.shield)
    to_hp = min(taken - to_shield, target.hp)
    excess = taken - to_shield - to_hp
    lp = life_points(rules, target)
    to_lp = 0 if lp is None else excess

    text = f"{target.name} takes {taken or 'no'} {f'{type} ' if type else ''}damage{source.text}"
    if steps:
        text += f" ({points}, {', '.join(f'{step}: {left}' for step, left in steps)})"
    if to_shield or to_lp:
        losses = ((to_shield, "Shield HP"), (to_hp, "HP"), (to_lp, "LP"))
        text += f": {listing(f'{lost} {pool}' for lost, pool in losses if lost)}"
    hurt = dying.lose_lp(target._replace(shield=target.shield - to_shield, hp=target.hp - to_hp), to_lp)
    scene.tell("damage", target, f"{text}.", amount=taken, becomes=hurt, roll=source.roll)
    return scene.put(dying.after_blow(scene, target, hurt, past_shield=taken - to_shield))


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
        covered = creature._replace(shield=max(points, creature.shield))
        scene.tell("shield", creature, text, becomes=covered)
        scene.put(covered)
