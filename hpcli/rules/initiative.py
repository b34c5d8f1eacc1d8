"""Rolling initiative, and giving newcomers their place in a fight."""

from hpcli.model import turn_order
from hpcli.model.dice import Amount, die
from hpcli.model.party import Creature, Fight, keys_of, names_of
from hpcli.model.states import is_dead, living
from hpcli.model.turn_order import Creatures

from .scene import Scene

_FOR_A_SIDE = die(6)


def roll_initiative(scene: Scene, fight: Fight, group: list[Creature]) -> dict[str, int]:
    """Return the initiative of creatures that share a turn: their fixed one, or else a new roll."""
    leader = group[0]
    keys = keys_of(group)
    dice = initiative_dice(scene.creatures, fight, leader)
    if not dice.has_dice:
        return dict.fromkeys(keys, dice.bonus)
    roll = scene.roll(dice)
    who = f"the {leader.nature.side}" if dice == _FOR_A_SIDE else names_of(group)
    scene.tell("initiative", leader, f"Initiative for {who}: {roll}.", roll=roll, about=keys)
    return dict.fromkeys(keys, roll.total)


def initiative_dice(creatures: Creatures, fight: Fight, leader: Creature) -> Amount:
    """Return what a turn group rolls: a side a d6, and any other a d20 plus its leader's AWR."""
    if turn_order.turn_id(creatures, fight, leader) == ("side", leader.nature.side):
        return _FOR_A_SIDE
    return die(20, leader.awr) if leader.acts_at is None else Amount(bonus=leader.acts_at)


def _current_initiative(fight: Fight, group: list[Creature]) -> dict[str, int]:
    """Return the whole group at the initiative that its first creature already has."""
    return dict.fromkeys(keys_of(group), fight.initiative.get(group[0].key, 0))


def reroll_initiative(scene: Scene, fight: Fight) -> Fight:
    """Return the fight with initiative rolled anew. A group that is all dead keeps its number."""
    numbers: dict[str, int] = {}
    for group in turn_order.turn_groups(scene.creatures, fight, fight.order):
        if all(is_dead(scene.rules, creature) for creature in group):
            numbers |= _current_initiative(fight, group)
        else:
            numbers |= roll_initiative(scene, fight, group)
    return turn_order.with_initiative(scene.creatures, fight, numbers)


def admit_newcomers(scene: Scene) -> None:
    """Give a place in the fight to each living creature that has none."""
    fight = scene.fight
    if not fight:
        return
    in_fight = set(fight.order)
    newcomers = [key for key in keys_of(living(scene.party)) if key not in in_fight]
    joined = list(fight.joined or ())
    numbers: dict[str, int] = {}
    # Newcomers are listed last, so they are at the end of any group that they join.
    for group in turn_order.turn_groups(scene.creatures, fight, [*fight.order, *newcomers]):
        if group[0].key not in in_fight:
            numbers |= roll_initiative(scene, fight, group)
            joined += turn_order.without(keys_of(group), fight.acted or ())
        elif group[-1].key not in in_fight:
            numbers |= _current_initiative(fight, group)
    if numbers:
        fight = fight._replace(joined=tuple(joined) or None)
        scene.set_fight(turn_order.with_initiative_mid_round(scene.creatures, fight, numbers))
