"""The turn order: who stands where, who shares a turn, and who is still to act."""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from typing import Any

from .containers import FrozenMap
from .errors import Hint
from .kinds import Location
from .party import Creature, Fight, Party, keys_of, names_of
from .records import CreatureKeys, marks_by_field
from .states import living
from .words import fold, listing

Creatures = Mapping[str, Creature]

_KEY_LISTS = marks_by_field(Fight, CreatureKeys)


def turn_id(creatures: Creatures, fight: Fight | None, creature: Creature) -> Hashable:
    """Return a value that is equal for all the creatures that share a turn.

    A group shares a turn, as does a summoner with its summons, and a side if sides take turns.
    """
    if fight and fight.sides:
        has_own_turn = creature.nature.is_marker and creature.acts_at is not None
        if not has_own_turn:
            return "side", creature.nature.side

    leader_key = creature.summoned_by or creature.key
    # If the summoner is gone, its summons keep the turn that they had.
    leader = creatures.get(leader_key) if creature.summoned_by else creature
    return ("group", leader.group) if leader and leader.group else leader_key


def turn_groups(
    creatures: Creatures, fight: Fight | None, keys: Iterable[str]
) -> list[list[Creature]]:
    """Return the creatures of these keys in groups that share a turn, in order of appearance."""
    groups: dict[Hashable, list[Creature]] = {}
    for key in keys:
        creature = creatures[key]
        groups.setdefault(turn_id(creatures, fight, creature), []).append(creature)
    return list(groups.values())


def turn_group_of(creatures: Creatures, fight: Fight, key: str) -> list[str]:
    """Return the keys of a creature and of all who share its turn, in the fight's order."""
    turn = turn_id(creatures, fight, creatures[key])
    return [other for other in fight.order if turn_id(creatures, fight, creatures[other]) == turn]


def surprised(fight: Fight) -> set[str]:
    """Return the keys of those who lose their action to surprise, which lasts only for round 1."""
    return set(fight.surprised or ()) if fight.round == 1 else set()


def acting_keys(creatures: Creatures, fight: Fight | None) -> list[str]:
    """Return the keys of those whose turn it is. Outside a fight there are none.

    The surprised are left out of their side's turn, unless the turn was given to one of them.
    """
    if not fight or not fight.turn:
        return []
    group = turn_group_of(creatures, fight, fight.turn)
    surprised_keys = surprised(fight)
    return group if fight.turn in surprised_keys else list(without(group, surprised_keys))


def is_up(creatures: Creatures, fight: Fight, key: str) -> bool:
    """Return whether a creature is among the `acting_keys`, without the cost of listing them."""
    if not fight.turn:
        return False
    current_turn = turn_id(creatures, fight, creatures[fight.turn])
    if turn_id(creatures, fight, creatures[key]) != current_turn:
        return False
    surprised_keys = surprised(fight)
    return key not in surprised_keys or fight.turn in surprised_keys


def waiting(creatures: Creatures, fight: Fight) -> list[str]:
    """Return the keys of those who are still to act in this round, in order."""
    to_come = fight.waiting
    if to_come is None:
        to_come = fight.order[fight.order.index(fight.turn) :]
    due = set(to_come).difference(acting_keys(creatures, fight))
    return [key for key in fight.order if key in due]


def with_waiting(creatures: Creatures, fight: Fight, keys: Iterable[str]) -> Fight:
    """Return the fight with these keys still to act in this round.

    They are stored only if they are not simply the rest of the order.
    """
    due = waiting(creatures, fight._replace(waiting=tuple(keys)))
    in_usual_order = fight._replace(waiting=None)
    if due == waiting(creatures, in_usual_order):
        return in_usual_order
    return fight._replace(waiting=tuple(due))


def map_key_lists(fight: Fight, change: Callable[[tuple[str, ...]], Iterable[str]]) -> Fight:
    """Return the fight with the same change made to each of its lists of keys."""
    changed: dict[str, Any] = {}
    for name, mark in _KEY_LISTS.items():
        keys = getattr(fight, name)
        if keys is not None:
            empty = () if mark.keep_empty else Fight._field_defaults[name]
            changed[name] = tuple(change(keys)) or empty
    return fight._replace(**changed)


def keeping_only(fight: Fight, kept: Container[str]) -> Fight:
    """Return the fight with only the `kept` in it. The caller must settle whose turn it is."""
    initiative = {key: number for key, number in fight.initiative.items() if key in kept}
    absent = {name: getattr(fight, name) for name, mark in _KEY_LISTS.items() if mark.of_the_absent}
    fight = map_key_lists(fight, lambda keys: (key for key in keys if key in kept))
    return fight._replace(initiative=FrozenMap(initiative), **absent)


def without(keys: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """Return the keys that are not among `others`, in their order."""
    left_out = set(others)
    return tuple(key for key in keys if key not in left_out)


def with_initiative(creatures: Creatures, fight: Fight, numbers: Mapping[str, int]) -> Fight:
    """Return the fight with each group in `numbers` before the first group that it outranks.

    `numbers` has the new initiative of whole turn groups, by key. Nobody else moves.
    """
    initiative = FrozenMap({**fight.initiative, **numbers})
    file_position = {key: position for position, key in enumerate(creatures)}

    def rank(group: list[str]) -> tuple[int, int, int]:
        """Return a sort key: the higher initiative first, then Awareness, then the file's order."""
        leader = group[0]
        # Between sides a tie goes to the party, which is first in the file.
        awareness = 0 if fight.sides else creatures[leader].awr
        return -initiative.get(leader, 0), -awareness, file_position[leader]

    to_insert = sorted(map(keys_of, turn_groups(creatures, fight, numbers)), key=rank)
    staying = without(fight.order, numbers)
    new_order: list[str] = []
    for members in turn_groups(creatures, fight, staying):
        group = keys_of(members)
        while to_insert and rank(to_insert[0]) < rank(group):
            new_order += to_insert.pop(0)
        new_order += group
    for group in to_insert:
        new_order += group
    return fight._replace(order=tuple(new_order), initiative=initiative)


def with_initiative_mid_round(
    creatures: Creatures, fight: Fight, numbers: Mapping[str, int]
) -> Fight:
    """Return the fight with turn groups in new places, and nobody gaining or losing a turn by it.

    Newcomers are the exception: they act this round only if their place is still to come.
    """
    due = set(waiting(creatures, fight))
    newcomers: set[str] = set()
    for group in map(keys_of, turn_groups(creatures, fight, numbers)):
        if group[0] in (fight.joined or ()):
            newcomers.update(group)
        elif group[0] in due:
            due.update(group)  # Whoever joins a turn group acts with it.
    due -= newcomers

    fight = with_initiative(creatures, fight, numbers)
    # Whoever is up may have moved too, so the round has reached them or the first who is due.
    is_still_to_come = False
    for key in fight.order:
        if is_still_to_come and key in newcomers:
            due.add(key)
        elif key == fight.turn or key in due:
            is_still_to_come = True
    return with_waiting(creatures, fight, due)


def grouped(creatures: Creatures, fight: Fight, keys: Iterable[str]) -> tuple[str, ...]:
    """Return the keys with those who share a turn together, where the first of them stands."""
    groups = turn_groups(creatures, fight, keys)
    return tuple(creature.key for group in groups for creature in group)


def in_next_round(fight: Fight) -> Fight:
    """Return the fight a round later, without the lists that hold for one round only."""
    return fight._replace(round=fight.round + 1, joined=None, delayed=None, acted=None)


# Mending a fight that was edited by hand


def repair_fight(party: Party, written: Fight, at: Location) -> Fight | None:
    """Return the fight with exactly those in it who are present, or None if there are none."""
    written = _respell_fight(party, written)
    _warn_of_absentees(party, written, at)
    present = {key for key, creature in party.creatures.items() if not creature.away}
    fight = keeping_only(written, present)
    order = dict.fromkeys(fight.order)
    for creature in living(party):
        if creature.key not in order:
            hint = Hint("place_in_order", creature.key)
            at.warn(f"{creature.name} is not in the order, and goes last.", hint)
            order[creature.key] = None
    if not order:
        return None
    fight = fight._replace(order=grouped(party.creatures, fight, order))
    return fight if fight.turn in order else _pass_turn(party, fight, written, at)


def _respell_fight(party: Party, fight: Fight) -> Fight:
    """Return the fight with each name spelled as its key, if it has one, and listed only once."""
    keys = {fold(key): key for key in party.creatures}

    def as_key(name: str) -> str:
        return keys.get(fold(name), name)

    initiative = {as_key(name): roll for name, roll in fight.initiative.items()}
    fight = map_key_lists(fight, lambda names: dict.fromkeys(map(as_key, names)))
    return fight._replace(turn=as_key(fight.turn), initiative=FrozenMap(initiative))


def _warn_of_absentees(party: Party, fight: Fight, at: Location) -> None:
    names = [fight.turn, *fight.order, *(fight.surprised or ()), *(fight.waiting or ())]
    names.extend(fight.initiative)
    if unknown := dict.fromkeys(name for name in names if name and name not in party.creatures):
        at.warn(f"nobody has the key {listing(unknown, 'or')}, so the fight goes on without them.")
    listed = (party.creatures[key] for key in fight.order if key in party.creatures)
    if away := [creature for creature in listed if creature.away]:
        at.warn(f"the fight goes on without {names_of(away)}, who are away.")


def _pass_turn(party: Party, fight: Fight, written: Fight, at: Location) -> Fight:
    """Give the turn of somebody who is gone to whoever came next in the fight as it was written."""
    if written.waiting is not None:
        still_to_act = written.waiting
    elif written.turn in written.order:
        still_to_act = written.order[written.order.index(written.turn) :]
    else:
        still_to_act = written.order
    upcoming = [key for key in still_to_act if key in fight.order]
    if written.order and not upcoming:
        fight = in_next_round(fight)._replace(waiting=None)
    turn = (upcoming or fight.order)[0]
    at.warn(f"the turn passes to {party.creatures[turn].name}.", Hint("set_turn"))
    return fight._replace(turn=turn)
