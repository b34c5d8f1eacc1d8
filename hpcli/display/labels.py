"""What is said of a creature, wherever it is shown: in the table, on a sheet or on the page."""

from collections.abc import Iterator, Mapping

from hpcli.model import turn_order
from hpcli.model.party import Creature, Party
from hpcli.model.settings import Rules
from hpcli.model.states import State, is_critical, is_failing, life_points, state
from hpcli.model.words import count, duration
from hpcli.rules.events import describe_condition

from .layout import Cell

_USE_MEANINGS = {"inspire": "speak or slap", "inspired": "be inspired"}
_STATE_COLOURS: dict[State, str] = {
    "well": "green",
    "bloodied": "yellow",
    "dying": "red",
    "dead": "dim",
}


def verdict(rules: Rules, creature: Creature) -> Cell:
    """Return a word for how a creature is, in its colour."""
    if creature.nature.is_marker:
        return Cell("marker", "dim")
    current = state(rules, creature)
    lp = life_points(rules, creature)
    if current == "well" and lp is not None and 2 * lp <= (creature.max_lp or 0):
        return Cell("wounded", "yellow")
    if is_critical(rules, creature):
        return Cell("CRITICAL", "red")
    return Cell("DYING" if current == "dying" else current, _STATE_COLOURS[current])


def state_word(rules: Rules, creature: Creature) -> str:
    """Return the verdict as it is spelled in a sentence."""
    return verdict(rules, creature).text.lower()


def hp_colour(rules: Rules, creature: Creature) -> str:
    """Return the colour of a creature's state, or red if it is alive with no HP."""
    current = state(rules, creature)
    if creature.hp == 0 and current != "dead":
        return "red"
    return _STATE_COLOURS[current]


def pools(rules: Rules, creature: Creature) -> list[tuple[str, int, int]]:
    """Return the label, the points and the maximum of each pool that a creature has."""
    possible = [
        ("HP", creature.hp if creature.shows_hp else None, creature.full_hp),
        ("LP", life_points(rules, creature), creature.max_lp),
        ("SP", creature.sp, creature.max_sp),
    ]
    return [(label, now, most) for label, now, most in possible if now is not None and most]


def uses_left(rules: Rules, creature: Creature) -> dict[str, int]:
    """Return what each daily use that a creature still has allows, and how many times."""
    left = {use: limit - creature.times_used(use) for use, limit in rules.daily_uses.items()}
    return {_USE_MEANINGS.get(use, use): times for use, times in left.items() if times > 0}


def list_uses(uses: Mapping[str, int]) -> str:
    """Return a list such as `meal, breath x2`."""
    return ", ".join(use if times == 1 else f"{use} x{times}" for use, times in uses.items())


def time_to_live(party: Party, creature: Creature) -> str:
    """Return how long a creature has left, such as `3 rounds`, or "" if no death is in sight."""
    if not is_failing(party.rules, creature):
        return ""
    from hpcli.rules.turns import turns_left  # which loads most of the rules

    rounds = turns_left(party, creature)
    return count(rounds, "round") if rounds else ""


def danger_notes(party: Party, creature: Creature) -> list[str]:
    """Return any Death Points that a creature has, and how long it has to live."""
    limit = party.rules.death.points
    points = min(creature.death_points, limit) if creature.nature.can_be_dying else 0
    time_left = time_to_live(party, creature)
    if not time_left:
        return [f"{points} of {limit} Death Points"] if points else []
    countdown = f"dies in {time_left}"
    return [count(points, "Death Point"), countdown] if points else [countdown]


def status_notes(party: Party, creature: Creature, *, full_counters: bool = True) -> list[str]:
    """Return a creature's conditions, flags and counters. Full counters may be left out."""
    notes = [describe_condition(party, condition) for condition in creature.conditions]
    notes += flags(party, creature)
    for name, counter in creature.counters.items():
        if full_counters or counter.now < counter.max:
            notes.append(f"{name} {counter.now}/{counter.max}")
    return notes


def flags(party: Party, creature: Creature) -> Iterator[str]:
    """Yield what else is shown among the conditions, such as a shield or being hidden."""
    if creature.shield:
        yield f"shield {creature.shield}"
    if creature.slap_pending is not None:
        yield f"slap for {creature.slap_pending} coming"
    if fight := party.fight:
        if creature.key in turn_order.surprised(fight):
            yield "surprised"
        if creature.key in (fight.delayed or ()):
            yield "delaying"
    if creature.hidden:
        yield "hidden"
    if creature.role in ("ally", "summon"):
        yield creature.role_in_force
    if creature.away:
        yield "away"


def in_order(party: Party) -> list[Creature]:
    """Return everybody, starting with those in any fight, in the order of their turns."""
    fighting = party.fight.order if party.fight else ()
    return [party.creatures[key] for key in dict.fromkeys([*fighting, *party.creatures])]


def supplies_line(party: Party) -> str:
    """Return a line that lists the supplies, or "" if there are none."""
    items = [f"{name} {left}" for name, left in party.supplies.items()]
    return f"Supplies: {', '.join(items)}" if items else ""


def timers_line(party: Party) -> str:
    """Return a line with the time left on each timer, or "" if there are none."""
    items = []
    for name, timer in party.timers.items():
        chance = f" ({timer.chance})" if timer.chance else ""
        items.append(f"{name} {duration(party.clock.left(timer.until))}{chance}")
    return f"Time left: {', '.join(items)}" if items else ""
