"""What a turn does as it starts and as it ends, and whose turn comes next."""

from itertools import takewhile

from hpcli.rules.dice.amounts import HighDice
from hpcli.rules.errors import Refused
from hpcli.rules.model.party import Creature, Fight, Party
from hpcli.rules.model.states import is_dead, is_dying, life_points, living
from hpcli.rules.words import capital, count, listing

from . import order
from .conditions import DAMAGE_TYPE, describe
from .counters import refill
from .harm import gain_death_points, hit, lose_lp
from .inspiration import land_slap
from .scene import Scene, rule
from .targets import Names, find, targets

HORIZON = 100  # turns that `turns_left` looks ahead


@rule
def end_turn(scene: Scene, names: Names = ()) -> None:
    """In a fight, end this turn and start the next. Otherwise play a whole turn of those named, or all."""
    if scene.fight:
        _end_fight_turn(scene, scene.fight, names)
        return
    creatures = find(scene.party, names) if names else living(scene.party)
    passes = f"A turn passes for {order.names_of(creatures)}." if names else "A round passes for everybody."
    scene.tell("turn", None, passes)
    for creature in creatures:
        take_turn(scene, creature.key)


def _end_fight_turn(scene: Scene, fight: Fight, names: Names) -> None:
    acting = order.acting(scene.creatures, fight)
    who = order.names_of(_alive(scene, acting) or [scene.creatures[fight.turn]])
    for creature, by_name in targets(scene.party, names, dead=True):
        if creature.key not in acting and (by_name or not is_dead(scene.rules, creature)):
            raise Refused(f"It is not {creature.name}'s turn. `hp endturn` alone ends the turn of {who}.")
    scene.tell("turn", scene.creatures[fight.turn], f"The turn ends for {who}.")
    for key in acting:
        _finish(scene, key)
    advance(scene, fight, order.waiting(scene.creatures, fight))


def advance(scene: Scene, fight: Fight, due: list[str]) -> None:
    """Start the turn of the first living creature that is due, or else the next round."""
    upcoming = _alive(scene, [key for key in due if fight.round > 1 or key not in (fight.surprised or ())])
    if not upcoming:
        due = list(fight.order)
        upcoming = _alive(scene, due)
        if not upcoming:
            scene.fight = fight if fight.turn in due else fight._replace(turn=due[0])
            scene.tell("note", None, "Nobody is left to take a turn. End the fight with `hp fight end`.")
            return
        fight = fight._replace(round=fight.round + 1, joined=None)
        scene.tell("round", None, f"Round {fight.round} begins.")
    key = upcoming[0].key
    for creature in give_turn(scene, fight, key, due[due.index(key) :]):
        _start(scene, creature.key)
        _remind(scene, scene.creatures[creature.key])


def give_turn(scene: Scene, fight: Fight, key: str, due: list[str]) -> list[Creature]:
    """Move the turn, without any of its effects, and return who is up."""
    band = order.band_of(scene.creatures, fight, key)
    joined = tuple(other for other in fight.joined or () if other not in band)
    scene.fight = order.with_waiting(scene.creatures, fight._replace(turn=key, joined=joined or None), due)
    up = _alive(scene, band)
    scene.tell("up", scene.creatures[key], f"{order.names_of(up)} {'is' if len(up) == 1 else 'are'} up.")
    return up


def _alive(scene: Scene, keys: list[str]) -> list[Creature]:
    return [scene.creatures[key] for key in keys if not is_dead(scene.rules, scene.creatures[key])]


def _remind(scene: Scene, creature: Creature) -> None:
    facts = [f"still {describe(scene.party, condition)}" for condition in creature.conditions]
    if is_dying(scene.rules, creature):
        left = turns_left(scene.party, creature)
        facts.insert(0, f"dying with {count(left, 'turn')} left" if left else "dying")
    if facts and not is_dead(scene.rules, creature):
        scene.tell("reminder", creature, f"{creature.name} is {listing(facts)}.")


def take_turn(scene: Scene, key: str) -> None:
    """A whole turn, or the rest of one that has started."""
    if not scene.fight or key not in order.acting(scene.creatures, scene.fight):
        _start(scene, key)
    _finish(scene, key)


def _start(scene: Scene, key: str) -> None:
    for other in scene.afflicted():
        other = scene.end_conditions(other, lambda held: held.until_start == key)
        marked = tuple(
            held._replace(ending=True) if held.until_end == key else held for held in other.conditions
        )
        if marked != other.conditions:
            scene.put(other._replace(conditions=marked))
    creature = refill(scene, scene.creatures[key], ("turn",))
    for condition in creature.conditions:
        if condition.damage is not None and not is_dead(scene.rules, creature):
            roll = scene.roll(condition.damage)
            source = f" from {capital(condition.name)}" + (f" ({roll})" if roll.amount.handfuls else "")
            type = condition.type or DAMAGE_TYPE.get(condition.name)
            creature = hit(scene, creature, roll.points, type, source=source)


def _finish(scene: Scene, key: str) -> None:
    creature, death = scene.creatures[key], scene.rules.death
    if is_dying(scene.rules, creature):
        creature = gain_death_points(scene, creature, death.per_turn, "a turn spent dying")
        if death.bleed and life_points(scene.rules, creature) is not None:
            scene.tell("damage", creature, f"{creature.name} bleeds away {death.bleed} LP.", death.bleed)
            creature = lose_lp(creature, death.bleed)
    creature = scene.put(creature)
    if is_dead(scene.rules, creature):
        return
    creature = land_slap(scene, creature)
    if creature.conditions:
        creature = scene.end_conditions(creature, lambda held: held.turns == 1)
        counted = (
            held._replace(turns=held.turns - 1) if held.turns else held for held in creature.conditions
        )
        scene.put(creature._replace(conditions=tuple(counted)))
    for other in scene.afflicted():
        scene.end_conditions(other, lambda held: held.until_end == key and bool(held.ending))


def alone(party: Party, creature: Creature) -> Creature:
    """The creature made fit to take turns with nobody else around.

    A condition that waits for another's turn ends before the creature's next turn, or else with it.
    """
    if not any(condition.timed for condition in creature.conditions):
        return creature
    fight, key = party.fight, creature.key
    acting = order.acting(party.creatures, fight) if fight else []
    coming = [*order.waiting(party.creatures, fight), *fight.order] if fight and acting else party.creatures
    sooner = set() if key in acting else set(takewhile(key.__ne__, coming))
    kept = []
    for held in creature.conditions:
        others = {held.until_start, held.until_end} - {None, key}
        if not others:
            kept.append(held)
        elif not (others & sooner or held.ending):
            kept.append(held._replace(until_start=None, until_end=None, turns=1))
    return creature._replace(conditions=tuple(kept))


def turns_left(party: Party, creature: Creature) -> int | None:
    """In which of their turns the dying die, if nobody helps and their conditions roll high.

    None for anybody else, and where no death is in sight.
    """
    if not is_dying(party.rules, creature):
        return None
    key = creature.key
    scene = Scene(party, HighDice())
    scene.creatures[key] = alone(party, creature)._replace(slap_pending=None)
    for turn in range(1, HORIZON + 1):
        take_turn(scene, key)
        scene.creatures, scene.fight = {key: scene.creatures[key]}, None
        if scene.creatures[key].dead:
            return turn
    return None
