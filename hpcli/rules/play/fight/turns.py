"""Whose turn comes next."""

from collections.abc import Mapping, Sequence

from hpcli.rules.errors import Hint, Refused
from hpcli.rules.model import order
from hpcli.rules.model.clock import TURNS_A_MINUTE
from hpcli.rules.model.party import Creature, Fight, keys_of, names_of
from hpcli.rules.model.states import is_dead, is_dying, living
from hpcli.rules.names.targets import Names, find, targets
from hpcli.rules.play.harm.conditions import describe
from hpcli.rules.play.initiative import rerolled
from hpcli.rules.play.resources.time import pass_time
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import count, listing

from .outlook import turns_left
from .upkeep import finish_turn, start_turn, take_turn


@rule
def end_turn(scene: Scene, names: Names = ()) -> None:
    """In a fight, end this turn and start the next. Otherwise play a whole turn of those named, or all."""
    if scene.fight:
        _end_fight_turn(scene, scene.fight, names)
        return
    creatures = find(scene.party, names, markers=True) if names else living(scene.party)
    if names:
        scene.tell(
            "turn", None, f"A turn passes for {names_of(creatures)}.", about=keys_of(creatures)
        )
    else:
        scene.tell("turn", None, "A round passes for everybody.")
    for creature in creatures:
        take_turn(scene, creature.key)
        if not scene.creatures[creature.key].dead:
            scene.remind(creature, "turn")


def _end_fight_turn(scene: Scene, fight: Fight, names: Names) -> None:
    acting = order.acting(scene.creatures, fight)
    up = _alive(scene, acting) or [scene.creatures[fight.turn]]
    allowed = set(acting)
    for creature, by_name in targets(scene.party, names, dead=True):
        if creature.key not in allowed and (by_name or not is_dead(scene.rules, creature)):
            raise Refused(
                f"It is not {creature.name}'s turn, but that of {names_of(up)}.", Hint("pass_turn")
            )
    scene.tell(
        "turn", scene.creatures[fight.turn], f"The turn ends for {names_of(up)}.", about=keys_of(up)
    )
    for key in acting:
        finish_turn(scene, key)
    advance(scene, fight, order.waiting(scene.creatures, fight))


def advance(scene: Scene, fight: Fight, due: list[str]) -> None:
    """Start the turn of the first living creature that is due, or else the next round."""
    if all(creature.nature.is_marker for creature in _alive(scene, fight.order)):
        scene.set_fight(fight if fight.turn in fight.order else fight._replace(turn=fight.order[0]))
        scene.tell("note", None, "Nobody is left to take a turn.", hint=Hint("end_fight"))
        return
    if not (upcoming := ready(scene, fight, due)):
        fight = _next_round(scene, fight)
        upcoming = _alive(scene, due := list(fight.order))
    key, resuming = upcoming[0].key, set(fight.delayed or ())
    for creature in give_turn(scene, fight, key, due[due.index(key) :]):
        if creature.key not in resuming:
            start_turn(scene, creature.key)
        remind(scene, scene.creatures[creature.key])


def ready(scene: Scene, fight: Fight, due: Sequence[str]) -> list[Creature]:
    """Those of the due who will really get a turn."""
    idle = order.surprised(fight)
    return _alive(scene, [key for key in due if key not in idle])


def _next_round(scene: Scene, fight: Fight) -> Fight:
    fight = fight._replace(round=fight.round + 1, joined=None, delayed=None)
    scene.tell("round", None, f"Round {fight.round} begins.")
    pass_time(scene, int(fight.round % TURNS_A_MINUTE == 1))  # a minute for each six whole rounds
    return rerolled(scene, fight) if fight.reroll else fight


def give_turn(scene: Scene, fight: Fight, key: str, due: list[str]) -> list[Creature]:
    """Move the turn, without any of its effects, and return who is up."""
    band = order.acting(scene.creatures, fight := fight._replace(turn=key))
    fight = fight._replace(
        joined=order.without(fight.joined, band), delayed=order.without(fight.delayed, band)
    )
    scene.set_fight(order.with_waiting(scene.creatures, fight, due))
    up = _alive(scene, band)
    text = f"{names_of(up)} {'is' if len(up) == 1 else 'are'} up."
    scene.tell("up", scene.creatures[key], text, about=keys_of(up))
    return up


def close_fight(scene: Scene, *, clear: bool = False) -> None:
    """The dead foes go, or with `clear` all of them, and so does whoever is there only for the fight."""
    scene.set_fight(None)
    gone = [
        creature
        for creature in scene.creatures.values()
        if creature.nature.leaves_after_fight
        or (creature.nature.side == "foes" and (clear or is_dead(scene.rules, creature)))
    ]
    if gone:
        scene.tell("remove", None, f"Cleared away: {names_of(gone)}.", about=keys_of(gone))
    for creature in gone:
        scene.remove(creature)


def withdraw(scene: Scene, before: Mapping[str, Creature], gone: set[str]) -> None:
    """Take creatures out of the fight. If it was their turn, the next one starts."""
    if not (fight := scene.fight):
        return
    due = [key for key in order.waiting(before, fight) if key not in gone]
    acting = order.acting(before, fight)
    comrades = [key for key in acting if key not in gone and not is_dead(scene.rules, before[key])]
    fight = order.keeping_only(fight, before.keys() - gone)
    if all(before[key].nature.is_marker for key in fight.order):
        scene.tell("fight", None, "With nobody left, the fight ends.")
        close_fight(scene)
    elif gone.isdisjoint(acting) or fight.turn in comrades:
        scene.set_fight(order.with_waiting(scene.creatures, fight, due))
    elif comrades:
        scene.set_fight(order.with_waiting(scene.creatures, fight._replace(turn=comrades[0]), due))
    else:
        advance(scene, fight._replace(waiting=None), due)


def _alive(scene: Scene, keys: Sequence[str]) -> list[Creature]:
    return [scene.creatures[key] for key in keys if not is_dead(scene.rules, scene.creatures[key])]


def remind(scene: Scene, creature: Creature) -> None:
    """What to know of a creature as its turn comes."""
    if is_dead(scene.rules, creature):
        return
    # Healing has just told of itself, and would be told again every turn.
    lasting = [condition for condition in creature.conditions if condition.heals is None]
    facts = [f"still {describe(scene.party, condition)}" for condition in lasting]
    left = turns_left(scene.party, creature)
    if left or is_dying(scene.rules, creature):
        plight = "dying" if is_dying(scene.rules, creature) else "failing"
        facts.insert(0, f"{plight} with {count(left, 'turn')} left" if left else plight)
    if facts:
        awaited = [key for condition in lasting for key in condition.awaited]
        scene.tell("reminder", creature, f"{creature.name} is {listing(facts)}.", about=awaited)
    scene.remind(creature, "turn")
