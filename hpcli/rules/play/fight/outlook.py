"""How long the dying have to live, found by playing their turns."""

from hpcli.rules.dice.amounts import Amount, HighDice
from hpcli.rules.model import order
from hpcli.rules.model.conditions import conditions_in_force
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.model.states import is_failing
from hpcli.rules.play.scene import Scene

_MOST_TURNS_AHEAD = 100


def detach_from_others(party: Party, creature: Creature) -> Creature:
    """Return the creature with no condition that waits for another's turn, so it can play alone.

    Such a condition is dropped if it would end before the creature's next turn. Otherwise it is
    made to end with that turn.
    """
    if not any(condition.awaited for condition in creature.conditions):
        return creature
    acting_sooner = _keys_acting_before(party, creature.key)
    kept = []
    for condition in creature.conditions:
        awaited_others = set(condition.awaited) - {creature.key}
        if not awaited_others:
            kept.append(condition)
        elif awaited_others.isdisjoint(acting_sooner) and not condition.ending:
            kept.append(condition._replace(until_start=None, until_end=None, turns=1))
    return creature._replace(conditions=tuple(kept))


def _keys_acting_before(party: Party, key: str) -> set[str]:
    """Return who starts a turn before this creature does, in file order if there is no fight."""
    upcoming = list(party.creatures)
    fight = party.fight
    if fight:
        acting = order.acting_keys(party.creatures, fight)
        if key in acting:
            return set()
        if acting:
            rest_of_round = order.waiting(party.creatures, fight)
            upcoming = [*rest_of_round, *fight.order]

    sooner = set()
    for other in upcoming:
        if other == key:
            break
        sooner.add(other)
    return sooner


def turns_left(party: Party, creature: Creature) -> int | None:
    """Return in which of its turns a creature dies, if nobody helps and it has the worst of luck.

    Return None unless each turn brings its death nearer, and also if no death is in sight.
    """
    if not is_failing(party.rules, creature):
        return None

    from .upkeep import finish_turn, is_mid_turn, start_turn  # every table asks, but few need it

    key = creature.key
    unaided = detach_from_others(party, creature)
    conditions = tuple(map(_with_least_healing, conditions_in_force(party.rules, unaided)))
    unaided = unaided.without_slap()._replace(conditions=conditions)
    party_of_one = party._replace(creatures={key: unaided}, fight=None)
    scene = Scene(party_of_one, HighDice())

    first_turn_has_started = is_mid_turn(party, key)
    for turn in range(1, _MOST_TURNS_AHEAD + 1):
        if turn > 1 or not first_turn_has_started:
            start_turn(scene, key)
        finish_turn(scene, key)
        if scene.creatures[key].dead:
            return turn
    return None


def _with_least_healing(condition: Condition) -> Condition:
    """Return the condition with any healing fixed at its least, so high dice raise only harm."""
    if condition.heals is None:
        return condition
    return condition._replace(heals=Amount(bonus=condition.heals.least))
