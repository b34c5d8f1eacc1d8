"""Starting and ending a fight, and changing its order by hand."""

from collections.abc import Mapping

from hpcli.model import turn_order
from hpcli.model.containers import FrozenMap
from hpcli.model.errors import BadInput, Hint, Refused
from hpcli.model.kinds import Location, signed
from hpcli.model.names import Names, find, skipped
from hpcli.model.party import Creature, Fight, keys_of, names_of
from hpcli.model.states import is_dying, living, living_on
from hpcli.model.words import capital, count, list_names, listing

from . import turns
from .initiative import roll_initiative
from .scene import Scene, rule


@rule
def start_fight(
    scene: Scene,
    initiative: Mapping[str, int] | None = None,
    *,
    surprised: Names = (),
    sides: bool | None = None,
    reroll: bool | None = None,
) -> None:
    """Roll initiative for whoever is given none, and start the first turn.

    Where `sides` or `reroll` is None, the settings decide.
    """
    if scene.fight:
        raise Refused(f"A fight is already on, in round {scene.fight.round}.", Hint("end_fight"))
    given_initiative = _initiative_by_key(scene, initiative or {})
    surprised_keys = set(_find_keys(scene, surprised))
    fighters = living(scene.party)
    if all(fighter.nature.is_marker for fighter in fighters):
        raise Refused("There is nobody to fight.", Hint("add_creature"))

    scene.tell("fight", None, "A fight begins.", change=1)
    if sides is None:
        sides = scene.rules.fight.sides
    if reroll is None:
        reroll = scene.rules.fight.reroll
    # An option that is off is stored as None, which keeps it out of the file.
    fight = Fight(sides=sides or None, reroll=reroll or None)

    numbers: dict[str, int] = {}
    for group in turn_order.turn_groups(scene.creatures, fight, keys_of(fighters)):
        numbers |= _first_initiative(scene, fight, group, given_initiative)
    fight = turn_order.with_initiative(scene.creatures, fight, numbers)
    fight = _surprise(scene, fight, surprised_keys)
    turns.start_next_turn(scene, fight, fight.order)


def _initiative_by_key(scene: Scene, initiative_by_name: Mapping[str, int]) -> dict[str, int]:
    by_key = {}
    for name, number in initiative_by_name.items():
        keys = _find_keys(scene, name)
        if not keys:
            text = f"The initiative for {name!r} is not used, since that means nobody in the fight."
            scene.tell("note", None, text)
        for key in keys:
            by_key[key] = signed(number, Location())
    return by_key


def _first_initiative(
    scene: Scene, fight: Fight, group: list[Creature], given_initiative: Mapping[str, int]
) -> dict[str, int]:
    """Return a turn group's initiative: the number given for any member, or else its own."""
    keys = keys_of(group)
    numbers = {given_initiative[key] for key in keys if key in given_initiative}
    if not numbers:
        return roll_initiative(scene, fight, group)
    if len(numbers) > 1:
        raise BadInput(f"{names_of(group)} share one turn.", "Give them one initiative.")
    return dict.fromkeys(keys, numbers.pop())


def _surprise(scene: Scene, fight: Fight, named: set[str]) -> Fight:
    # A group is surprised together, but not a whole side, so these groups ignore the fight.
    groups = turn_order.turn_groups(scene.creatures, None, keys_of(living(scene.party)))
    surprised = [one for group in groups if named.intersection(keys_of(group)) for one in group]
    if not surprised:
        return fight
    keys = keys_of(surprised)
    text = f"Surprised, with no action in round 1: {names_of(surprised)}."
    scene.tell("surprise", None, text, about=keys)
    return fight._replace(surprised=tuple(keys))


@rule
def surprise(scene: Scene, names: Names) -> None:
    """Surprise creatures in a fight's first round. Whoever of them is up loses the rest of it."""
    keys = _find_keys(scene, names)
    fight = scene.fight
    up = turn_order.acting_keys(scene.creatures, fight)
    to_come = turn_order.waiting(scene.creatures, fight) if fight else []
    if not fight or fight.round > 1 or turn_order.without(keys, [*up, *to_come]):
        cause = "A creature can be surprised only before it acts in a fight's first round."
        raise Refused(cause, Hint("start_surprised", *keys[:1] or ["NAME"]))

    marked = _surprise(scene, fight, set(keys)).surprised or ()
    # A turn that has started is ended in the usual way, so that its effects come only once.
    surprised = dict.fromkeys([*(fight.surprised or ()), *turn_order.without(marked, up)])
    fight = fight._replace(surprised=tuple(surprised) or None)
    scene.set_fight(fight)
    if not turn_order.without(keys_of(turns.living_among(scene, up)), marked):
        turns.end_current_turn(scene, fight)


@rule
def end_fight(scene: Scene, *, clear: bool = False) -> None:
    """End the fight, and remove the dead foes or with `clear` all of them.

    It tells who in the party is still dying, and which of their conditions remain.
    """
    rounds = count(_require_fight(scene).round, "round")
    scene.tell("fight", None, f"The fight ends after {rounds}.", change=-1)
    turns.close_fight(scene, clear=clear)
    if clear:
        scene.tell_of_skipped(skipped(scene.party, "foes"))
    friends = living_on(scene.party, "party")
    if dying := [friend for friend in friends if is_dying(scene.rules, friend)]:
        text = f"Still dying: {listing(_with_rounds_left(scene, friend) for friend in dying)}."
        scene.tell("reminder", None, text, about=keys_of(dying), hint=Hint("pass_round"))
    if afflicted := [friend for friend in friends if friend.conditions]:
        bearers: dict[str, list[str]] = {}
        for friend in afflicted:
            for condition in friend.conditions:
                bearers.setdefault(capital(condition.name), []).append(friend.name)
        remaining = listing(f"{name} ({list_names(who)})" for name, who in bearers.items())
        text = f"Conditions that remain: {remaining}."
        scene.tell("reminder", None, text, about=keys_of(afflicted), hint=Hint("clear_conditions"))


def _with_rounds_left(scene: Scene, friend: Creature) -> str:
    rounds = turns.turns_left(scene.party, friend)
    return f"{friend.name} ({count(rounds, 'round')} left)" if rounds else friend.name


@rule
def delay(scene: Scene, after: str | None = None) -> None:
    """Let whoever is up act later in this round, last if nobody is named, and keep that place."""
    fight = _require_fight(scene)
    waiting = turn_order.waiting(scene.creatures, fight)
    delayers = turns.living_among(scene, turn_order.acting_keys(scene.creatures, fight))
    if not delayers:
        raise Refused("The dead cannot delay.", Hint("pass_turn"))
    awaited = _last_awaited(scene, fight, waiting, after)

    group = turn_order.turn_group_of(scene.creatures, fight, fight.turn)
    others = turn_order.without(fight.order, group)
    ahead = turn_order.turn_group_of(scene.creatures, fight, awaited.key) if after else others
    position = others.index(ahead[-1]) + 1
    new_initiative = dict.fromkeys(group, fight.initiative.get(ahead[-1], 0))
    delayer_keys = keys_of(delayers)
    fight = fight._replace(
        order=(*others[:position], *group, *others[position:]),
        initiative=FrozenMap({**fight.initiative, **new_initiative}),
        delayed=(*(fight.delayed or ()), *delayer_keys),
    )

    about = [*delayer_keys, awaited.key]
    if len(delayers) == 1:
        scene.tell_of("delay", delayers[0], f"delays until after {awaited.name}.", about=about)
    else:
        text = f"{names_of(delayers)} delay until after {awaited.name}."
        scene.tell("delay", delayers[0], text, about=about)

    still_to_act = {*waiting, *delayer_keys}
    turns.start_next_turn(scene, fight, [key for key in fight.order if key in still_to_act])


def _last_awaited(scene: Scene, fight: Fight, waiting: list[str], name: str | None) -> Creature:
    """Return the last of the waiting who will get a turn, or the last such whom `name` means."""
    upcoming = turns.able_to_act(scene, fight, waiting)
    if not upcoming:
        raise Refused("Nobody else is still to act in this round.", Hint("pass_turn"))
    if not name:
        return upcoming[-1]

    named = dict.fromkeys(_find_keys(scene, name))  # a set that keeps the order for the error
    awaited = [creature for creature in upcoming if creature.key in named]
    if not awaited:
        who = names_of(scene.creatures[key] for key in named) or name
        cause = f"{who} has no turn left in this round."
        raise Refused(cause, "Name somebody who is still to act.")
    return awaited[-1]


@rule
def set_initiative(scene: Scene, names: Names, number: int) -> None:
    """Move somebody in the order. It stays the same creature's turn."""
    fight = _require_fight(scene)
    named = set(_find_keys(scene, names))
    numbers: dict[str, int] = {}
    for group in turn_order.turn_groups(scene.creatures, fight, fight.order):
        keys = keys_of(group)
        if named.isdisjoint(keys):
            continue
        numbers |= dict.fromkeys(keys, signed(number, Location()))
        text = f"Initiative for {names_of(group)}: {number}."
        scene.tell("initiative", group[0], text, about=keys)
    scene.set_fight(turn_order.with_initiative_mid_round(scene.creatures, fight, numbers))


@rule
def set_turn(scene: Scene, name: str) -> None:
    """Make it somebody's turn, with no turn effects. The round goes on from their place."""
    fight = _require_fight(scene)
    named = _find_keys(scene, name)
    if len(turn_order.turn_groups(scene.creatures, fight, named)) != 1:
        cause = f"{name!r} does not match exactly one place in the turn order."
        raise BadInput(cause, "Name one living creature, or one group.")
    if named[0] not in turn_order.acting_keys(scene.creatures, fight):
        for creature in turns.give_turn(scene, fight, named[0], fight.order):
            scene.remind(creature, "turn")


def _find_keys(scene: Scene, names: Names) -> list[str]:
    """Return the keys of those named. A marker may be named, since it has a turn."""
    return keys_of(find(scene.party, names, markers=True))


def _require_fight(scene: Scene) -> Fight:
    if not scene.fight:
        raise Refused("No fight is on.", Hint("start_fight"))
    return scene.fight
