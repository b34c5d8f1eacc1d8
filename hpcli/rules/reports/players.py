"""The party as the players may see it."""

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.play import order


def for_players(party: Party) -> Party:
    """Without the hidden, or any trace of them. While one of them is up, it is nobody's turn."""
    hidden = {key for key, creature in party.creatures.items() if creature.hidden}

    def unmarked(creature: Creature) -> Creature:
        conditions = tuple(
            held._replace(until_start=None, until_end=None, ending=None)
            if hidden & {held.until_start, held.until_end}
            else held
            for held in creature.conditions
        )
        slap_by = None if creature.slap_by in hidden else creature.slap_by
        return creature._replace(conditions=conditions, slap_by=slap_by)

    fight = party.fight
    if fight:
        seen = [key for key in order.acting(party.creatures, fight) if key not in hidden]
        fight = order.without(fight, hidden)._replace(turn=seen[0] if seen else "")
    creatures = {key: unmarked(creature) for key, creature in party.creatures.items() if key not in hidden}
    return party._replace(creatures=creatures, fight=fight)
