"""The words and colours that the table and the sheet share."""

from hpcli.model import turn_order
from hpcli.model.party import Creature, Party
from hpcli.model.settings import Rules
from hpcli.model.states import State, is_critical, life_points, state
from hpcli.model.words import count, duration
from hpcli.rules.events import describe_condition
from hpcli.rules.turns import turns_left

_USE_MEANINGS = {"inspire": "speak or slap", "inspired": "be inspired"}
_STATE_COLOURS: dict[State, str] = {
    "well": "green",
    "bloodied": "yellow",
    "dying": "red",
    "dead": "dim",
}


def uses_left(rules: Rules, creature: Creature) -> list[tuple[str, int]]:
    """Return what each daily use that a creature still has allows, and how many times."""
    uses = []
    for use, limit in rules.daily_uses.items():
        left = limit - creature.times_used(use)
        if left > 0:
            uses.append((_USE_MEANINGS.get(use, use), left))
    return uses


def verdict(rules: Rules, creature: Creature) -> tuple[str, str]:
    """Return a word for how a creature is, and the colour of that word."""
    if creature.nature.is_marker:
        return "marker", "dim"
    current = state(rules, creature)
    lp = life_points(rules, creature)
    max_lp = creature.max_lp or 0
    if current == "well" and lp is not None and 2 * lp <= max_lp:
        return "wounded", "yellow"
    if is_critical(rules, creature):
        return "CRITICAL", "red"
    if current == "dying":
        return "DYING", _STATE_COLOURS[current]
    return current, _STATE_COLOURS[current]


def hp_colour(rules: Rules, creature: Creature) -> str:
    """Return the colour of a creature's state, or red if it is alive with no HP."""
    current = state(rules, creature)
    if creature.hp == 0 and current != "dead":
        return "red"
    return _STATE_COLOURS[current]


def danger_notes(party: Party, creature: Creature) -> list[str]:
    """Return any Death Points that a creature has, and how long it has to live."""
    limit = party.rules.death.points
    points = min(creature.death_points, limit) if creature.nature.can_be_dying else 0
    rounds = turns_left(party, creature)
    if not rounds:
        return [f"{points} of {limit} Death Points"] if points else []
    countdown = f"dies in {count(rounds, 'round')}"
    return [count(points, "Death Point"), countdown] if points else [countdown]


def status_notes(party: Party, creature: Creature, *, full_counters: bool = True) -> list[str]:
    """Return a creature's conditions, flags and counters. Full counters may be left out."""
    notes = [describe_condition(party, condition) for condition in creature.conditions]
    notes += _flags(party, creature)
    for name, counter in creature.counters.items():
        if full_counters or counter.now < counter.max:
            notes.append(f"{name} {counter.now}/{counter.max}")
    return notes


def _flags(party: Party, creature: Creature) -> list[str]:
    """Return what else is shown among the conditions, such as a shield or being hidden."""
    flags = []
    if creature.shield:
        flags.append(f"shield {creature.shield}")
    if creature.slap_pending is not None:
        flags.append(f"slap for {creature.slap_pending} coming")
    if fight := party.fight:
        if fight.round == 1 and fight.surprised and creature.key in fight.surprised:
            flags.append("surprised")
        if fight.delayed and creature.key in fight.delayed:
            flags.append("delaying")
    if creature.hidden:
        flags.append("hidden")
    if creature.role in ("ally", "summon"):
        flags.append(creature.role_in_force)
    if creature.away:
        flags.append("away")
    return flags


def acting_keys(party: Party) -> set[str]:
    """Return the keys of those whose turn it is. Outside a fight there are none."""
    if party.fight is None:
        return set()
    return set(turn_order.acting_keys(party.creatures, party.fight))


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
