"""What a creature's turn does as it starts and as it ends."""

from hpcli.rules.model import order
from hpcli.rules.model.party import Condition, Party
from hpcli.rules.model.states import is_dead
from hpcli.rules.play.harm.conditions import count_off_turns, run_out
from hpcli.rules.play.harm.dying import apply_dying_turn
from hpcli.rules.play.harm.ongoing import apply_conditions
from hpcli.rules.play.recovery.inspiration import land_slap, land_slaps_by, waits_for_slapper
from hpcli.rules.play.resources.counters import recharge, refill
from hpcli.rules.play.scene import Scene


def take_turn(scene: Scene, key: str) -> None:
    """Play a creature's whole turn, or the rest of one that has started."""
    if not is_mid_turn(scene.party, key):
        start_turn(scene, key)
    finish_turn(scene, key)


def is_mid_turn(party: Party, key: str) -> bool:
    """Return whether a creature's turn has started and not ended: it is up, or has delayed."""
    fight = party.fight
    if fight is None:
        return False
    if fight.delayed and key in fight.delayed:
        return True
    return order.is_up(party.creatures, fight, key)


def start_turn(scene: Scene, key: str) -> None:
    """Start a creature's turn: its slap lands, its counters come back, and its conditions act."""
    land_slaps_by(scene, key)
    _update_conditions_awaiting_turn(scene, key)
    creature = refill(scene, scene.creatures[key], ("turn",))
    creature = recharge(scene, creature)
    apply_conditions(scene, creature, "turn")


def _update_conditions_awaiting_turn(scene: Scene, key: str) -> None:
    """End the conditions that last until this turn starts, and mark those that end with it."""

    def mark_ending(condition: Condition) -> Condition:
        if condition.until_end == key:
            return condition._replace(ending=True)
        return condition

    for other in scene.awaiting(key):
        updated = run_out(scene, other, lambda condition: condition.until_start == key)
        scene.change_conditions(updated, mark_ending)


def finish_turn(scene: Scene, key: str) -> None:
    """End a creature's turn: the dying get worse, a slap may land, and conditions run out."""
    creature = apply_dying_turn(scene, scene.creatures[key])
    creature = scene.put(creature)
    if is_dead(scene.rules, creature):
        return
    if not waits_for_slapper(scene.party, creature):
        creature = land_slap(scene, creature)
    if creature.conditions:
        count_off_turns(scene, creature, 1)

    def ends_with_this_turn(condition: Condition) -> bool:
        return condition.until_end == key and bool(condition.ending)

    for other in scene.awaiting(key):
        run_out(scene, other, ends_with_this_turn)
