"""Putting right a hand edit that leaves a fight or a condition naming somebody who is gone."""

from hpcli.rules.errors import Hint
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Fight, Party, names_of
from hpcli.rules.model.states import living
from hpcli.rules.schema.kinds import Location
from hpcli.rules.words import fold, listing


def repair_references(party: Party, at: Location) -> Party:
    """The party with every name spelled as its key, and a warning for each that means nobody."""
    alive = {fold(creature.key): creature.key for creature in living(party)}
    creatures = {
        key: _repair_creature(creature, alive, at) for key, creature in party.creatures.items()
    }
    party = party._replace(creatures=FrozenMap(creatures))
    return (
        party._replace(fight=_repair_fight(party, party.fight, at / "fight"))
        if party.fight
        else party
    )


def _repair_creature(creature: Creature, keys: dict[str, str], at: Location) -> Creature:
    if creature.summoned_by:
        creature = creature._replace(
            summoned_by=keys.get(fold(creature.summoned_by), creature.summoned_by)
        )
    if not any(condition.timed for condition in creature.conditions):
        return creature
    kept = []
    for condition in creature.conditions:
        awaited = (condition.until_start, condition.until_end)
        if gone := [name for name in awaited if name and fold(name) not in keys]:
            place = at / creature.section / creature.key / "conditions"
            place.warn(
                f"{condition.name} waits for {listing(gone)}, who is dead or gone, so it has ended."
            )
        else:
            start, end = (name and keys[fold(name)] for name in awaited)
            kept.append(condition._replace(until_start=start, until_end=end))
    repaired = creature._replace(conditions=tuple(kept))
    return repaired._replace(hp=min(repaired.hp, repaired.full_hp))


def _repair_fight(party: Party, written: Fight, at: Location) -> Fight | None:
    spelled = _respelled(written, {fold(key): key for key in party.creatures})
    named = (
        spelled.turn,
        *spelled.order,
        *(spelled.surprised or ()),
        *(spelled.waiting or ()),
        *spelled.initiative,
    )
    if gone := dict.fromkeys(key for key in named if key and key not in party.creatures):
        at.warn(f"nobody has the key {listing(gone, 'or')}, so the fight goes on without them.")
    there = {key for key, creature in party.creatures.items() if not creature.away}
    if away := [
        party.creatures[key] for key in spelled.order if key in party.creatures and key not in there
    ]:
        at.warn(f"the fight goes on without {names_of(away)}, who are away.")
    fight = order.keeping_only(spelled, there)
    fight = fight._replace(order=_whole_order(party, fight, at))
    if not fight.order:
        return None
    return fight if fight.turn in fight.order else _pass_turn(party, fight, spelled, at)


def _respelled(fight: Fight, keys: dict[str, str]) -> Fight:
    """The fight with each name as its key, if it has one, and once only."""

    def spelled(name: str) -> str:
        return keys.get(fold(name), name)

    rolls = FrozenMap({spelled(name): roll for name, roll in fight.initiative.items()})
    fight = order.with_lists(fight, lambda names: dict.fromkeys(map(spelled, names)))
    return fight._replace(turn=spelled(fight.turn), initiative=rolls)


def _whole_order(party: Party, fight: Fight, at: Location) -> tuple[str, ...]:
    """The order with all the living in it, and with those together who share a turn."""
    present = dict.fromkeys(fight.order)
    for creature in living(party):
        if creature.key not in present:
            at.warn(
                f"{creature.name} is not in the order, and goes last.",
                Hint("place_in_order", creature.key),
            )
            present[creature.key] = None
    return tuple(c.key for band in order.turn_groups(party.creatures, fight, present) for c in band)


def _pass_turn(party: Party, fight: Fight, written: Fight, at: Location) -> Fight:
    """Give the turn of somebody who is gone to whoever came next."""
    later = (
        written.order[written.order.index(written.turn) :]
        if written.turn in written.order
        else written.order
    )
    upcoming = [
        key for key in (later if written.waiting is None else written.waiting) if key in fight.order
    ]
    if not upcoming and written.order:
        fight = fight._replace(round=fight.round + 1, waiting=None, joined=None, delayed=None)
    turn = (upcoming or fight.order)[0]
    at.warn(f"the turn passes to {party.creatures[turn].name}.", Hint("set_turn"))
    return fight._replace(turn=turn)
