"""Putting right a hand edit that leaves a fight or a condition naming somebody who is gone."""

from collections.abc import Iterable

from hpcli.rules.model.party import Creature, Fight, Party
from hpcli.rules.model.states import living
from hpcli.rules.play import order
from hpcli.rules.play.targets import typed
from hpcli.rules.schema.kinds import FrozenMap, Location
from hpcli.rules.words import fold, listing


def repair_references(party: Party, at: Location) -> Party:
    """The party with every name spelled as its key, and a warning for each that means nobody."""
    keys = {fold(key): key for key in party.creatures}
    alive = {fold(creature.key): creature.key for creature in living(party)}
    creatures = {key: _repair_creature(creature, alive, at) for key, creature in party.creatures.items()}
    party = party._replace(creatures=creatures)
    return (
        party._replace(fight=_repair_fight(party, party.fight, keys, at / "fight")) if party.fight else party
    )


def _repair_creature(creature: Creature, keys: dict[str, str], at: Location) -> Creature:
    if not any(condition.timed for condition in creature.conditions):
        return creature
    kept = []
    for condition in creature.conditions:
        awaited = (condition.until_start, condition.until_end)
        if gone := [name for name in awaited if name and fold(name) not in keys]:
            place = at / ("foes" if creature.foe else "characters") / creature.key / "conditions"
            place.warn(f"{condition.name} waits for {listing(gone)}, who is dead or gone, so it has ended.")
        else:
            start, end = (name and keys[fold(name)] for name in awaited)
            kept.append(condition._replace(until_start=start, until_end=end))
    return creature._replace(conditions=tuple(kept))


def _repair_fight(party: Party, fight: Fight, keys: dict[str, str], at: Location) -> Fight | None:
    def known(names: Iterable[str] | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(keys[fold(name)] for name in names or () if fold(name) in keys))

    named = (fight.turn, *fight.order, *(fight.surprised or ()), *(fight.waiting or ()), *fight.initiative)
    if gone := dict.fromkeys(name for name in named if name and fold(name) not in keys):
        at.warn(f"nobody has the key {listing(gone, 'or')}, so the fight goes on without them.")
    present = dict.fromkeys(known(fight.order))
    for creature in living(party):
        if creature.key not in present:
            command = f"hp initiative {typed(creature.key)} N"
            at.warn(f"{creature.name} is not in the order, and goes last. Move them with `{command}`.")
            present[creature.key] = None
    if not present:
        return None
    bands = order.bands(party.creatures[key] for key in present)
    repaired = fight._replace(
        order=tuple(creature.key for band in bands for creature in band),
        surprised=known(fight.surprised) or None,
        waiting=None if fight.waiting is None else known(fight.waiting),
        joined=known(fight.joined) or None,
        initiative=FrozenMap(
            {keys[fold(n)]: roll for n, roll in fight.initiative.items() if fold(n) in keys}
        ),
    )
    turn = keys.get(fold(fight.turn))
    if turn in present:
        return repaired._replace(turn=turn)
    written = [fold(name) for name in fight.order]
    later = written[written.index(fold(fight.turn)) :] if fold(fight.turn) in written else written
    upcoming = [key for key in known(later if fight.waiting is None else fight.waiting) if key in present]
    if not upcoming and written:
        repaired = repaired._replace(round=fight.round + 1, waiting=None, joined=None)
    turn = (upcoming or repaired.order)[0]
    at.warn(f"the turn passes to {party.creatures[turn].name}. Move it with `hp turn NAME`.")
    return repaired._replace(turn=turn)
