"""How long the dying have to live, found by playing their turns."""

from itertools import takewhile

from hpcli.rules.dice.amounts import Amount, HighDice
from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_failing
from hpcli.rules.play.scene import Scene

from .upkeep import finish_turn, has_started, start_turn

HORIZON = 100  # turns that `turns_left` looks ahead


def alone(party: Party, creature: Creature) -> Creature:
    """The creature made fit to take turns with nobody else around.

    A condition that waits for another's turn ends before the creature's next turn, or else with it.
    """
    if not any(condition.awaited for condition in creature.conditions):
        return creature
    fight, key = party.fight, creature.key
    acting = order.acting(party.creatures, fight) if fight else []
    coming = (
        [*order.waiting(party.creatures, fight), *fight.order]
        if fight and acting
        else party.creatures
    )
    sooner = set() if key in acting else set(takewhile(key.__ne__, coming))
    kept = []
    for held in creature.conditions:
        others = set(held.awaited) - {key}
        if not others:
            kept.append(held)
        elif not (others & sooner or held.ending):
            kept.append(held._replace(until_start=None, until_end=None, turns=1))
    return creature._replace(conditions=tuple(kept))


def turns_left(party: Party, creature: Creature) -> int | None:
    """In which of their turns the failing die, if nobody helps and their conditions roll their worst.

    None for anybody else, and where no death is in sight.
    """
    if not is_failing(party.rules, creature):
        return None
    key, abandoned = creature.key, alone(party, creature)
    worst = (
        held._replace(heals=held.heals and Amount(bonus=held.heals.least))
        for held in abandoned.conditions
    )
    abandoned = abandoned._replace(slap_pending=None, conditions=tuple(worst))
    scene = Scene(party._replace(creatures={key: abandoned}, fight=None), HighDice())
    started = has_started(party, key)
    for turn in range(1, HORIZON + 1):
        if turn > 1 or not started:
            start_turn(scene, key)
        finish_turn(scene, key)
        if scene.creatures[key].dead:
            return turn
    return None
