"""Starting, steering and ending a fight."""

from collections.abc import Mapping

from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Fight, keys_of, names_of
from hpcli.rules.model.states import living
from hpcli.rules.names.targets import Names, find
from hpcli.rules.play.initiative import initiative_of
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import Location, signed
from hpcli.rules.words import count

from . import turns


@rule
def start_fight(
    scene: Scene,
    initiative: Mapping[str, int] | None = None,
    *,
    surprised: Names = (),
    sides: bool | None = None,
    reroll: bool | None = None,
) -> None:
    """Roll initiative for whoever has none, and start the first turn. The settings stand in for a None."""
    if scene.fight:
        raise Refused(f"A fight is on, in round {scene.fight.round}.", Hint("end_fight"))
    party, usual = scene.party, scene.rules.fight
    given = {
        creature.key: signed(number, Location())
        for name, number in (initiative or {}).items()
        for creature in find(party, name, markers=True)
    }
    ambushed, fighters = set(keys_of(find(party, surprised, markers=True))), keys_of(living(party))
    if all(party.creatures[key].nature.is_marker for key in fighters):
        raise Refused("Nobody is there to fight.", Hint("add_creature"))
    scene.tell("fight", None, "A fight begins.")
    fight = Fight(
        sides=(usual.sides if sides is None else sides) or None,
        reroll=(usual.reroll if reroll is None else reroll) or None,
    )
    placings = [
        _placing(scene, fight, band, given)
        for band in order.turn_groups(party.creatures, fight, fighters)
    ]
    fight = order.placed(scene.creatures, fight, placings)
    # A group is surprised together, but not a whole side.
    groups = order.turn_groups(party.creatures, None, fighters)
    if caught := [c for group in groups if not ambushed.isdisjoint(keys_of(group)) for c in group]:
        fight = fight._replace(surprised=tuple(keys_of(caught)))
        text = f"Surprised, with no turn in round 1: {names_of(caught)}."
        scene.tell("surprise", None, text, about=keys_of(caught))
    turns.advance(scene, fight, list(fight.order))


def _placing(
    scene: Scene, fight: Fight, band: list[Creature], given: Mapping[str, int]
) -> order.Placing:
    numbers = {given[creature.key] for creature in band if creature.key in given}
    if len(numbers) > 1:
        raise BadInput(f"{names_of(band)} share one turn.", "Give them one initiative.")
    return (
        order.Placing(keys_of(band), numbers.pop())
        if numbers
        else initiative_of(scene, fight, band)
    )


@rule
def end_fight(scene: Scene, *, clear: bool = False) -> None:
    """End the fight, and remove the dead foes or with `clear` all of them."""
    scene.tell("fight", None, f"The fight ends after {count(_current(scene).round, 'round')}.")
    turns.close_fight(scene, clear=clear)


@rule
def delay(scene: Scene, after: str | None = None) -> None:
    """Whoever is up acts later in this round, last if nobody is named, and keeps that place."""
    fight, creatures = _current(scene), scene.creatures
    band, due = order.turn_group_of(creatures, fight, fight.turn), order.waiting(creatures, fight)
    coming = set(keys_of(turns.ready(scene, fight, due)))
    up = turns.ready(scene, fight._replace(surprised=None), order.acting(creatures, fight))
    if not up or not coming:
        raise Refused(
            "Nobody else is still to act in this round." if up else "The dead cannot delay.",
            Hint("pass_turn"),
        )
    others = list(order.without(fight.order, band) or ())
    named = set(keys_of(find(scene.party, after, markers=True))) if after else coming
    if not (awaited := [key for key in others if key in named and key in coming]):
        raise Refused(
            f"{names_of(creatures[key] for key in named) or after} has no turn to come in this round.",
            "Name somebody who has.",
        )
    anchor = order.turn_group_of(creatures, fight, awaited[-1])[-1] if after else others[-1]
    place = others.index(anchor) + 1
    fight = fight._replace(
        order=(*others[:place], *band, *others[place:]),
        initiative=FrozenMap(
            {**fight.initiative, **dict.fromkeys(band, fight.initiative.get(anchor, 0))}
        ),
        delayed=(*(fight.delayed or ()), *keys_of(up)),
    )
    last = creatures[awaited[-1]]
    text = f"{names_of(up)} {'delays' if len(up) == 1 else 'delay'} until after {last.name}."
    scene.tell("delay", up[0], text, about=[*keys_of(up), last.key])
    still_due = {*due, *keys_of(up)}
    turns.advance(scene, fight, [key for key in fight.order if key in still_due])


@rule
def set_initiative(scene: Scene, names: Names, number: int) -> None:
    """Move somebody in the order. It stays the same creature's turn."""
    fight, named = _current(scene), set(keys_of(find(scene.party, names, markers=True)))
    placings = []
    for band in order.turn_groups(scene.creatures, fight, fight.order):
        if not named.isdisjoint(keys := keys_of(band)):
            placings.append(order.Placing(keys, signed(number, Location())))
            scene.tell(
                "initiative", band[0], f"Initiative for {names_of(band)}: {number}.", about=keys
            )
    scene.set_fight(order.moved(scene.creatures, fight, placings))


@rule
def set_turn(scene: Scene, name: str) -> None:
    """Make it somebody's turn, with no turn effects. The round goes on from their place."""
    fight = _current(scene)
    turn_groups = order.turn_groups(
        scene.creatures, fight, keys_of(find(scene.party, name, markers=True))
    )
    if len(turn_groups) != 1:
        raise BadInput(
            f"{name!r} does not mean one turn.", "Name one living creature, or one group."
        )
    key = turn_groups[0][0].key
    if key not in order.acting(scene.creatures, fight):
        for creature in turns.give_turn(
            scene, fight, key, list(fight.order[fight.order.index(key) :])
        ):
            scene.remind(creature, "turn")


def _current(scene: Scene) -> Fight:
    if not scene.fight:
        raise Refused("No fight is on.", Hint("start_fight"))
    return scene.fight
