"""Rolling initiative, and giving newcomers their place in a fight."""

from hpcli.rules.dice.amounts import die
from hpcli.rules.model import order
from hpcli.rules.model.order import Placing
from hpcli.rules.model.party import Creature, Fight, keys_of, names_of
from hpcli.rules.model.states import is_dead, living

from .scene import Scene


def initiative_of(scene: Scene, fight: Fight, band: list[Creature]) -> Placing:
    """A band's fixed initiative, or else a new roll."""
    leader, keys = band[0], keys_of(band)
    is_side = order.turn_id(scene.creatures, fight, leader) == ("side", leader.nature.side)
    if leader.acts_at is not None and not is_side:
        return Placing(keys, leader.acts_at)
    roll = scene.roll(die(6) if is_side else die(20, leader.awr))
    who = f"the {leader.nature.side}" if is_side else names_of(band)
    scene.tell("initiative", leader, f"Initiative for {who}: {roll}.", roll=roll, about=keys)
    return Placing(keys, roll.total)


def rerolled(scene: Scene, fight: Fight) -> Fight:
    """The dead keep their number."""
    placings = [
        Placing(keys_of(band), fight.initiative.get(band[0].key, 0))
        if all(is_dead(scene.rules, creature) for creature in band)
        else initiative_of(scene, fight, band)
        for band in order.turn_groups(scene.creatures, fight, fight.order)
    ]
    return order.placed(scene.creatures, fight, placings)


def admit_newcomers(scene: Scene) -> None:
    """Give a place in the fight to each living creature that has none."""
    if not (fight := scene.fight):
        return
    present, placings, joined = set(fight.order), [], list(fight.joined or ())
    newcomers = [creature.key for creature in living(scene.party) if creature.key not in present]
    for band in order.turn_groups(scene.creatures, fight, [*fight.order, *newcomers]):
        if band[0].key not in present:
            placings.append(initiative_of(scene, fight, band))
            joined += keys_of(band)
        elif band[-1].key not in present:
            placings.append(Placing(keys_of(band), fight.initiative.get(band[0].key, 0)))
    if placings:
        scene.set_fight(
            order.moved(scene.creatures, fight._replace(joined=tuple(joined) or None), placings)
        )
