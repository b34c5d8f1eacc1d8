"""Turns: what one does as it starts and ends, whose is next, and how long the dying have."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from hpcli.model import turn_order
from hpcli.model.clock import TURNS_A_MINUTE
from hpcli.model.dice import Amount, HighDice
from hpcli.model.errors import Hint, Refused
from hpcli.model.names import Names, find, targets
from hpcli.model.party import Condition, Creature, Fight, Party, keys_of, names_of
from hpcli.model.states import conditions_in_force, in_force, is_dead, is_dying, is_failing, living
from hpcli.model.words import count, listing

from .conditions import apply_conditions, count_off_turns, run_out
from .dying import apply_dying_turn
from .events import describe_condition
from .initiative import reroll_initiative
from .inspiration import land_slap, land_slaps_by, waits_for_slapper
from .passing_time import pass_time
from .resources import recharge, refill
from .scene import Scene, rule

_MOST_TURNS_AHEAD = 100


@rule
def end_turn(scene: Scene, names: Names = ()) -> None:
    """In a fight, end this turn and start the next.

    Outside a fight, play a whole turn for those named, or for everybody.
    """
    if scene.fight:
        end_current_turn(scene, scene.fight, names)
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
            scene.remind_of_turn(scene.creatures[creature.key])


@rule
def end_round(scene: Scene) -> None:
    """End every turn that is left in this round of a fight."""
    if scene.fight is None:
        raise Refused("There is no fight.", Hint("pass_round"))
    this_round = scene.fight.round
    for _ in scene.fight.order:  # no round has more turns, and one may never end if all are dead
        if scene.fight and scene.fight.round == this_round:
            end_current_turn(scene, scene.fight)


def end_current_turn(scene: Scene, fight: Fight, names: Names = ()) -> None:
    """End the current turn and start the next. Refuse if somebody is named who is not up."""
    turn_owner = scene.creatures[fight.turn]
    acting = turn_order.acting_keys(scene.creatures, fight)
    up = living_among(scene, acting) or [turn_owner]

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
    start_next_turn(scene, fight, turn_order.waiting(scene.creatures, fight))


def start_next_turn(scene: Scene, fight: Fight, due: Sequence[str]) -> None:
    """Start the turn of the first in `due` who can act, or else start the next round."""
    _pass_the_surprised(scene, fight, due)
    if all(creature.nature.is_marker for creature in living_among(scene, fight.order)):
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
    surprised = turn_order.surprised(fight)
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
    return living_among(scene, turn_order.without(keys, turn_order.surprised(fight)))


def living_among(scene: Scene, keys: Sequence[str]) -> list[Creature]:
    creatures = (scene.creatures[key] for key in keys)
    return [creature for creature in creatures if not is_dead(scene.rules, creature)]


def _start_next_round(scene: Scene, fight: Fight) -> Fight:
    fight = turn_order.in_next_round(fight)
    scene.tell("round", None, f"Round {fight.round} begins.")
    rounds_played = fight.round - 1
    if rounds_played % TURNS_A_MINUTE == 0:
        pass_time(scene, 1)
    return reroll_initiative(scene, fight) if fight.reroll else fight


def give_turn(scene: Scene, fight: Fight, key: str, due: Sequence[str]) -> list[Creature]:
    """Move the turn to `key`, without any of its effects, and return the living who are up.

    Those who follow `key` in `due` are still to act in this round.
    """
    fight = fight._replace(turn=key)
    acting = turn_order.acting_keys(scene.creatures, fight)
    joined = turn_order.without(fight.joined or (), acting)
    delayed = turn_order.without(fight.delayed or (), acting)
    # An empty list is stored as None, which keeps it out of the file.
    fight = fight._replace(joined=joined or None, delayed=delayed or None)
    rest_of_round = due[due.index(key) :]
    scene.set_fight(turn_order.with_waiting(scene.creatures, fight, rest_of_round))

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
    dying = is_dying(scene.rules, creature)
    if turns_to_live := turns_left(scene.party, creature):
        danger = "dying" if dying else "failing"
        facts.append(f"{danger} with {count(turns_to_live, 'round')} left")
    elif dying:
        facts.append("dying")

    awaited: list[str] = []
    for condition in creature.conditions:
        if _is_worth_recalling(in_force(scene.rules, condition)):
            facts.append(f"still {describe_condition(scene.party, condition)}")
            awaited += condition.awaited
    if facts:
        scene.tell_of("reminder", creature, f"is {listing(facts)}.", about=awaited)
    scene.remind_of_turn(creature)


def _is_worth_recalling(condition: Condition) -> bool:
    """Return whether a condition is running out turn by turn, or keeps its bearer from acting."""
    if condition.disables:
        return True
    acts = condition.damage is not None or condition.heals is not None
    if acts and not condition.is_daily:
        return False  # it has just told of itself
    return condition.timed


def close_fight(scene: Scene, *, clear: bool = False) -> None:
    """End the fight, and remove the dead foes and whoever is there only for the fight.

    With `clear`, the living foes are removed too, but for those who are away.
    """
    scene.set_fight(None)
    leaving = []
    for creature in scene.creatures.values():
        is_cleared = is_dead(scene.rules, creature) or (clear and not creature.away)
        if creature.nature.leaves_after_fight or (creature.nature.side == "foes" and is_cleared):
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
    due = turn_order.without(turn_order.waiting(before, fight), gone)
    acting = turn_order.acting_keys(before, fight)
    still_acting = keys_of(living_among(scene, turn_order.without(acting, gone)))

    fight = turn_order.keeping_only(fight, before.keys() - gone)
    # A summoner who leaves may have been what joined two groups.
    fight = fight._replace(order=turn_order.grouped(scene.creatures, fight, fight.order))
    if all(before[key].nature.is_marker for key in fight.order):
        scene.tell("fight", None, "With nobody left, the fight ends.", change=-1)
        close_fight(scene)
    elif gone.isdisjoint(acting) or fight.turn in still_acting:
        scene.set_fight(turn_order.with_waiting(scene.creatures, fight, due))
    elif still_acting:
        # The turn goes on, in the name of another member of the turn group.
        fight = fight._replace(turn=still_acting[0])
        scene.set_fight(turn_order.with_waiting(scene.creatures, fight, due))
    else:
        start_next_turn(scene, fight._replace(waiting=None), due)


def take_turn(scene: Scene, key: str) -> None:
    """Play a creature's whole turn, or the rest of one that has started."""
    if not _is_mid_turn(scene.party, key):
        start_turn(scene, key)
    finish_turn(scene, key)


def _is_mid_turn(party: Party, key: str) -> bool:
    """Return whether a creature's turn has started and not ended: it is up, or has delayed."""
    fight = party.fight
    if fight is None:
        return False
    return key in (fight.delayed or ()) or turn_order.is_up(party.creatures, fight, key)


def start_turn(scene: Scene, key: str) -> None:
    """Start a creature's turn: its slap lands, its counters come back, and its conditions act.

    Conditions that last until this turn starts run out, and those that end with it are marked.
    """

    def mark_ending(condition: Condition) -> Condition:
        return condition._replace(ending=True) if condition.until_end == key else condition

    land_slaps_by(scene, key)
    for other in scene.awaiting(key):
        updated = run_out(scene, other, lambda condition: condition.until_start == key)
        scene.change_conditions(updated, mark_ending)
    creature = refill(scene, scene.creatures[key], ("turn",))
    creature = recharge(scene, creature)
    apply_conditions(scene, creature, "turn")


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
    for other in scene.awaiting(key):
        run_out(scene, other, lambda terms: terms.until_end == key and bool(terms.ending))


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
    acting = turn_order.acting_keys(party.creatures, party.fight)
    if key in acting:
        return set()
    upcoming = list(party.creatures)
    if party.fight and acting:
        upcoming = [*turn_order.waiting(party.creatures, party.fight), *party.fight.order]
    return set(takewhile(lambda other: other != key, upcoming))


def turns_left(party: Party, creature: Creature) -> int | None:
    """Return in which of its turns a creature dies, if nobody helps and it has the worst of luck.

    Return None unless each turn brings its death nearer, and also if no death is in sight.
    """
    if not is_failing(party.rules, creature):
        return None

    key = creature.key
    unaided = detach_from_others(party, creature)
    conditions = tuple(map(_with_least_healing, conditions_in_force(party.rules, unaided)))
    unaided = unaided.without_slap()._replace(conditions=conditions)
    scene = Scene(party._replace(creatures={key: unaided}, fight=None), HighDice())
    for turn in range(1, _MOST_TURNS_AHEAD + 1):
        if turn > 1 or not _is_mid_turn(party, key):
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
