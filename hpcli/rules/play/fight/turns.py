"""Passing the turn from one creature to the next, and taking creatures out of a fight."""

from collections.abc import Mapping, Sequence

from hpcli.rules.errors import Hint, Refused
from hpcli.rules.model import order
from hpcli.rules.model.clock import TURNS_A_MINUTE
from hpcli.rules.model.conditions import in_force
from hpcli.rules.model.party import Condition, Creature, Fight, keys_of, names_of
from hpcli.rules.model.states import is_dead, is_dying, living
from hpcli.rules.names.targets import Names, find, targets
from hpcli.rules.play.harm.descriptions import describe_condition
from hpcli.rules.play.initiative import reroll_initiative
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.play.time.passing import pass_time
from hpcli.rules.words import count, listing

from .outlook import turns_left
from .upkeep import finish_turn, start_turn, take_turn


@rule
def end_turn(scene: Scene, names: Names = ()) -> None:
    """In a fight, end this turn and start the next.

    Outside a fight, play a whole turn for those named, or for everybody.
    """
    if scene.fight:
        end_current_turn(scene, names)
        return

    if names:
        creatures = find(scene.party, names, markers=True)
        text = f"A turn passes for {names_of(creatures)}."
        scene.tell("turn", None, text, about=keys_of(creatures))
    else:
        creatures = living(scene.party)
        scene.tell("turn", None, "A round passes for everybody.")
    for creature in creatures:
        take_turn(scene, creature.key)
        if not scene.creatures[creature.key].dead:
            scene.remind_of_meanings(scene.creatures[creature.key])
            scene.remind(creature, "turn")


@rule
def end_round(scene: Scene) -> None:
    """End every turn that is left in this round of a fight."""
    if scene.fight is None:
        raise Refused("There is no fight.", Hint("pass_round"))
    this_round = scene.fight.round
    for _ in scene.fight.order:  # no round has more turns, and one may never end if all are dead
        if scene.fight and scene.fight.round == this_round:
            end_current_turn(scene)


def end_current_turn(scene: Scene, names: Names = ()) -> None:
    """End the current turn and start the next. Refuse if somebody is named who is not up."""
    fight = scene.fight
    assert fight
    turn_owner = scene.creatures[fight.turn]
    acting = order.acting_keys(scene.creatures, fight)
    up = living_among(scene, acting)
    if not up:
        up = [turn_owner]

    acting_keys = set(acting)
    for creature, by_name in targets(scene.party, names, dead=True):
        if creature.key in acting_keys:
            continue
        # A word for several, such as `foes`, may include the dead without meaning them.
        if by_name or not is_dead(scene.rules, creature):
            cause = f"It is not {creature.name}'s turn. The turn belongs to {names_of(up)}."
            raise Refused(cause, Hint("pass_turn"))

    scene.tell("turn", turn_owner, f"The turn ends for {names_of(up)}.", about=keys_of(up))
    for key in acting:
        finish_turn(scene, key)
    start_next_turn(scene, fight, order.waiting(scene.creatures, fight))


def start_next_turn(scene: Scene, fight: Fight, due: Sequence[str]) -> None:
    """Start the turn of the first in `due` who can act, or else start the next round."""
    _pass_the_surprised(scene, fight, due)
    survivors = living_among(scene, fight.order)
    if all(creature.nature.is_marker for creature in survivors):
        if fight.turn not in fight.order:
            fight = fight._replace(turn=fight.order[0])
        scene.set_fight(fight)
        scene.tell("note", None, "Nobody is left to take a turn.", hint=Hint("end_fight"))
        return

    upcoming = able_to_act(scene, fight, due)
    if not upcoming:
        fight = _start_next_round(scene, fight)
        due = fight.order
        upcoming = living_among(scene, due)

    delayed = set(fight.delayed or ())
    for creature in give_turn(scene, fight, upcoming[0].key, due):
        # Whoever delayed has had the start of their turn already.
        if creature.key not in delayed:
            start_turn(scene, creature.key)
        _remind_at_turn_start(scene, scene.creatures[creature.key])


def _pass_the_surprised(scene: Scene, fight: Fight, due: Sequence[str]) -> None:
    """Play the turns of the surprised who are due next. They take no action, but they burn."""
    surprised = order.surprised(fight)
    for key in due:
        if is_dead(scene.rules, scene.creatures[key]):
            continue
        if key not in surprised:
            return
        scene.set_fight(fight)
        start_turn(scene, key)
        finish_turn(scene, key)


def able_to_act(scene: Scene, fight: Fight, keys: Sequence[str]) -> list[Creature]:
    """Return the creatures of these keys that are neither dead nor surprised."""
    unsurprised = order.without(keys, order.surprised(fight))
    return living_among(scene, unsurprised)


def living_among(scene: Scene, keys: Sequence[str]) -> list[Creature]:
    """Return the creatures of these keys that are not dead."""
    alive = []
    for key in keys:
        creature = scene.creatures[key]
        if not is_dead(scene.rules, creature):
            alive.append(creature)
    return alive


def _start_next_round(scene: Scene, fight: Fight) -> Fight:
    """Begin a round and return the fight, with new initiative if that is rolled each round."""
    fight = order.in_next_round(fight)
    scene.tell("round", None, f"Round {fight.round} begins.")
    rounds_played = fight.round - 1
    if rounds_played % TURNS_A_MINUTE == 0:
        pass_time(scene, 1)
    if fight.reroll:
        return reroll_initiative(scene, fight)
    return fight


def give_turn(scene: Scene, fight: Fight, key: str, due: Sequence[str]) -> list[Creature]:
    """Move the turn to `key`, without any of its effects, and return the living who are up.

    Those who follow `key` in `due` are still to act in this round.
    """
    fight = fight._replace(turn=key)
    acting = order.acting_keys(scene.creatures, fight)
    joined = order.without(fight.joined or (), acting)
    delayed = order.without(fight.delayed or (), acting)
    # An empty list is stored as None, which keeps it out of the file.
    fight = fight._replace(joined=joined or None, delayed=delayed or None)
    rest_of_round = due[due.index(key) :]
    scene.set_fight(order.with_waiting(scene.creatures, fight, rest_of_round))

    up = living_among(scene, acting)
    if len(up) == 1:
        scene.tell_of("up", up[0], "is up.")
    else:
        scene.tell("up", scene.creatures[key], f"{names_of(up)} are up.", about=keys_of(up))
    return up


def _remind_at_turn_start(scene: Scene, creature: Creature) -> None:
    """Tell how near a creature is to death, the conditions to recall, and its own reminder."""
    if is_dead(scene.rules, creature):
        return
    facts = []
    danger = _describe_danger(scene, creature)
    if danger:
        facts.append(danger)

    awaited: list[str] = []
    for condition in creature.conditions:
        if _is_worth_recalling(in_force(scene.rules, condition)):
            facts.append(f"still {describe_condition(scene.party, condition)}")
            awaited += condition.awaited
    if facts:
        scene.tell_of("reminder", creature, f"is {listing(facts)}.", about=awaited)
    scene.remind_of_meanings(creature)
    scene.remind(creature, "turn")


def _is_worth_recalling(condition: Condition) -> bool:
    """Return whether a condition is running out turn by turn, or keeps its bearer from acting."""
    if condition.disables:
        return True
    acts = condition.damage is not None or condition.heals is not None
    if acts and not condition.is_daily:
        return False  # it has just told of itself
    return condition.timed


def _describe_danger(scene: Scene, creature: Creature) -> str | None:
    """Return words such as "dying with 2 rounds left", or None if the creature is in no danger."""
    dying = is_dying(scene.rules, creature)
    turns_to_live = turns_left(scene.party, creature)
    if turns_to_live:
        danger = "dying" if dying else "failing"
        time_left = count(turns_to_live, "round")
        return f"{danger} with {time_left} left"
    if dying:
        return "dying"
    return None


def close_fight(scene: Scene, *, clear: bool = False) -> None:
    """End the fight, and remove the dead foes and whoever is there only for the fight.

    With `clear`, the living foes are removed too, but for those who are away.
    """
    scene.set_fight(None)
    leaving = []
    for creature in scene.creatures.values():
        is_foe = creature.nature.side == "foes"
        is_cleared_foe = is_foe and (
            is_dead(scene.rules, creature) or (clear and not creature.away)
        )
        if is_cleared_foe or creature.nature.leaves_after_fight:
            leaving.append(creature)
    if leaving:
        scene.tell("remove", None, f"Cleared away: {names_of(leaving)}.", about=keys_of(leaving))
    for creature in leaving:
        scene.remove(creature)
    for creature in list(scene.creatures.values()):
        scene.cure(creature, "fight")


def withdraw(scene: Scene, before: Mapping[str, Creature], gone: set[str]) -> None:
    """Take the `gone` out of the fight. If it was their turn, the next one starts.

    `before` holds all the creatures as they were before those left.
    """
    fight = scene.fight
    if not fight:
        return
    due = order.without(order.waiting(before, fight), gone)
    acting = order.acting_keys(before, fight)
    still_acting = []
    for key in acting:
        if key not in gone and not is_dead(scene.rules, before[key]):
            still_acting.append(key)

    fight = order.keeping_only(fight, before.keys() - gone)
    # A summoner who leaves may have been what joined two groups.
    fight = fight._replace(order=order.grouped(scene.creatures, fight, fight.order))
    if all(before[key].nature.is_marker for key in fight.order):
        scene.tell("fight", None, "With nobody left, the fight ends.", change=-1)
        close_fight(scene)
    elif gone.isdisjoint(acting) or fight.turn in still_acting:
        scene.set_fight(order.with_waiting(scene.creatures, fight, due))
    elif still_acting:
        # The turn goes on, in the name of another member of the turn group.
        fight = fight._replace(turn=still_acting[0])
        scene.set_fight(order.with_waiting(scene.creatures, fight, due))
    else:
        start_next_turn(scene, fight._replace(waiting=None), due)
