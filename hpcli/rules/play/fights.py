"""Starting, steering and ending a fight."""

from collections.abc import Mapping

from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.model.party import Creature, Fight
from hpcli.rules.model.states import is_dead, living
from hpcli.rules.schema.kinds import Location, signed
from hpcli.rules.words import count

from . import order, turns
from .events import keys_of, names_of
from .scene import Scene, rule
from .targets import Names, find


@rule
def start_fight(scene: Scene, initiative: Mapping[str, int] | None = None, *, surprised: Names = ()) -> None:
    """Roll initiative for whoever is not given one, and start the first turn."""
    if scene.fight:
        raise Refused(f"A fight is on, in round {scene.fight.round}.", Hint("end_fight"))
    party = scene.party
    given = {
        creature.key: signed(number, Location())
        for name, number in (initiative or {}).items()
        for creature in find(party, name)
    }
    ambushed = set(keys_of(find(party, surprised)))
    if not (bands := order.bands(living(party))):
        raise Refused("Nobody is there to fight.", Hint("add_creature"))
    scene.tell("fight", None, "A fight begins.")
    fight = order.placed(scene.creatures, Fight(), [_placing(scene, band, given) for band in bands])
    if caught := [c for band in bands if not ambushed.isdisjoint(keys_of(band)) for c in band]:
        fight = fight._replace(surprised=tuple(keys_of(caught)))
        scene.tell(
            "surprise",
            None,
            f"Surprised, with no turn in round 1: {names_of(caught)}.",
            about=keys_of(caught),
        )
    turns.advance(scene, fight, list(fight.order))


def _placing(scene: Scene, band: list[Creature], given: Mapping[str, int]) -> order.Placing:
    numbers = {given[creature.key] for creature in band if creature.key in given}
    if len(numbers) > 1:
        raise BadInput(f"{names_of(band)} share one turn.", "Give them one initiative.")
    return order.Placing(keys_of(band), numbers.pop() if numbers else order.roll_initiative(scene, band))


@rule
def end_fight(scene: Scene, *, clear: bool = False) -> None:
    """End the fight, and remove the dead foes or with `clear` all of them."""
    fight = _current(scene)
    scene.set_fight(None)
    scene.tell("fight", None, f"The fight ends after {count(fight.round, 'round')}.")
    if gone := [foe for foe in scene.party.foes.values() if clear or is_dead(scene.rules, foe)]:
        scene.tell("remove", None, f"Cleared away: {names_of(gone)}.", about=keys_of(gone))
    for foe in gone:
        scene.remove(foe)


@rule
def set_initiative(scene: Scene, names: Names, number: int) -> None:
    """Move somebody in the order. It stays the same creature's turn."""
    fight, named = _current(scene), set(keys_of(find(scene.party, names)))
    placings = []
    for band in order.bands(scene.creatures[key] for key in fight.order):
        if not named.isdisjoint(keys := keys_of(band)):
            placings.append(order.Placing(keys, signed(number, Location())))
            scene.tell("initiative", band[0], f"Initiative for {names_of(band)}: {number}.", about=keys)
    scene.set_fight(order.moved(scene.creatures, fight, placings))


@rule
def set_turn(scene: Scene, name: str) -> None:
    """Make it somebody's turn, with no turn effects. The round goes on from their place."""
    fight = _current(scene)
    bands = order.bands(find(scene.party, name))
    if len(bands) != 1:
        raise BadInput(f"{name!r} does not mean one turn.", "Name one living creature, or one group.")
    key = bands[0][0].key
    if key not in order.acting(scene.creatures, fight):
        turns.give_turn(scene, fight, key, list(fight.order[fight.order.index(key) :]))


def _current(scene: Scene) -> Fight:
    if not scene.fight:
        raise Refused("No fight is on.", Hint("start_fight"))
    return scene.fight
