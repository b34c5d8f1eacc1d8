"""Conditions: any name will do, and any of them can deal damage or run out."""

from collections.abc import Mapping

from hpcli.rules.errors import BadInput, Hint, Message, Refused
from hpcli.rules.model.afflictions import KNOWN_CONDITIONS, SUGGESTED_CONDITIONS
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.model.settings import condition_name
from hpcli.rules.names.targets import Names, find, find_one
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import Location, read_or_raise
from hpcli.rules.schema.records import Record
from hpcli.rules.words import (
    capital,
    closest,
    count,
    duration,
    fold,
    listing,
    lookup,
    prefix_matches,
    suggest,
)

from .damage_types import read_damage_type, warn_of_unknown_type
from .dying import gain_death_points

# States that are worked out from the pools, each with the reason why it cannot be a condition.
DERIVED_STATES = {
    "bloodied": Message(
        "Bloodied follows from HP, at half the maximum or less.", Hint("change_pools")
    ),
    "dying": Message("Dying follows from HP and LP.", Hint("change_pools")),
    "dead": Message("Dead is not a condition.", Hint("kill_or_revive")),
}


@rule
def add_condition(
    scene: Scene, names: Names, terms: Mapping[str, object], minutes: int | None = None
) -> None:
    """Give a condition, in place of any of the same name.

    `terms` are its fields as the party file has them. With `minutes`, it ends after that long.
    """
    creatures = find(scene.party, names)
    condition = _read_condition(scene.party, terms)
    if minutes is not None:
        until = scene.clock.after(max(minutes, 1))
        condition = condition._replace(until=until)

    warn_of_unknown_type(scene, condition.type)
    for type in condition.unless or ():
        warn_of_unknown_type(scene, type)

    for creature in creatures:
        if _is_immune(creature, condition):
            predicate = f"is immune to being {capital(condition.name)}."
            scene.tell_of("passed_over", creature, predicate)
        else:
            _give_condition(scene, scene.creatures[creature.key], condition)
    _warn_of_likely_mistakes(scene, condition)


def _read_condition(party: Party, terms: Mapping[str, object]) -> Condition:
    """Return the condition that the terms describe, or raise an error if they are not valid."""
    given = {field: value for field, value in terms.items() if value is not None}
    for field in ("until_start", "until_end"):
        if field in given:
            creature = find_one(party, str(given[field]), markers=True)
            given[field] = creature.key
    read_damage_type(str(given.get("type", "")))  # only to raise its error for a bad type
    read = Record(Condition())
    condition = read_or_raise(lambda at: read(given, at))
    if condition.unless and condition.heals is None:
        raise BadInput("Only healing can be stopped by a type of damage.", Hint("give_heals"))
    return condition._replace(name=_stored_name(condition.name))


def _is_immune(creature: Creature, condition: Condition) -> bool:
    """Return whether the creature's sheet lists the condition among its immunities."""
    immunities = (condition_name(entry, Location()) for entry in creature.immune)
    return bool(lookup(condition.name, immunities))


def _give_condition(scene: Scene, creature: Creature, added: Condition) -> None:
    """Put a condition on one creature, where any of the same name stood or else last."""
    conditions = []
    replaced = []
    for old in creature.conditions:
        if fold(old.name) == fold(added.name):
            conditions.append(added)
            if old != added:
                replaced.append(old)
        else:
            conditions.append(old)
    if added not in conditions:
        conditions.append(added)

    description = describe_condition(scene.party, added)
    mentioned = list(added.awaited)
    for old in replaced:
        description += f", in place of {describe_condition(scene.party, old)}"
        mentioned += old.awaited
    scene.tell_of("condition", creature, f"is {description}.", about=mentioned)

    creature = scene.put(creature._replace(conditions=tuple(conditions)))
    if added.affliction.is_fatigue:
        creature = gain_death_points(scene, creature, scene.rules.death.fatigue, "fatigue")
        scene.put(creature)


def _warn_of_likely_mistakes(scene: Scene, condition: Condition) -> None:
    """Point out a level that was probably meant as damage, and a name that looks misspelled."""
    if condition.level and condition.affliction.damage_type and condition.damage is None:
        text = f"{condition.level} is only the level of {capital(condition.name)}."
        scene.tell("warning", None, text, hint=Hint("give_damage", str(condition.level)))
    if condition.name in KNOWN_CONDITIONS:
        return
    if likely := closest(condition.name, SUGGESTED_CONDITIONS, cutoff=0.8):
        text = f"{condition.name!r} counts as a condition of your own. Did you mean {likely}?"
        scene.tell("note", None, text)


@rule
def remove_condition(scene: Scene, names: Names, condition: str) -> None:
    """End a condition, given by its name or the start of it. At least one creature must have it."""
    creatures = find(scene.party, names, dead=True)
    name = _stored_name(condition)
    present = _condition_names(creatures)
    completions = prefix_matches(name, present)
    if len(completions) == 1 and name not in SUGGESTED_CONDITIONS:
        name = completions[0]

    if not any(creature.has(name) for creature in creatures):
        creature_names = [creature.name for creature in creatures]
        who = listing(creature_names, "or", most=6) or "anybody"
        cause = f"{capital(name)} is not among the conditions of {who}."
        raise Refused(cause, suggest(name, present))
    for creature in creatures:
        scene.end_conditions(creature, lambda old: fold(old.name) == fold(name))


def _condition_names(creatures: list[Creature]) -> list[str]:
    """Return the names of all the conditions that the creatures have, once each."""
    names = []
    for creature in creatures:
        for condition in creature.conditions:
            names.append(condition.name)
    return list(dict.fromkeys(names))


def describe_condition(party: Party, condition: Condition) -> str:
    """Return a condition in words, such as `Frightened 2` or `Burning (1d4 a turn, 2 turns)`."""
    level = condition.level or ""
    text = f"{capital(condition.name)} {level}".rstrip()
    terms = _describe_effects(condition) + _describe_ends(party, condition)
    if terms:
        text += f" ({', '.join(terms)})"
    return text


def _describe_effects(condition: Condition) -> list[str]:
    """Return a phrase for each thing that a condition does: damage, healing or a new maximum."""
    phrases = []
    if condition.damage is not None:
        if condition.type:
            phrases.append(f"{condition.damage} {condition.type} a turn")
        else:
            phrases.append(f"{condition.damage} a turn")
    if condition.heals is not None:
        if condition.stopped:
            phrases.append("stopped")
        elif condition.unless:
            types = listing(condition.unless, "or")
            phrases.append(f"heals {condition.heals} unless {types}")
        else:
            phrases.append(f"heals {condition.heals}")
    if condition.max_hp:
        phrases.append(f"max HP {condition.max_hp:+}")
    return phrases


def _describe_ends(party: Party, condition: Condition) -> list[str]:
    """Return a phrase for each way in which a condition will end."""
    phrases = []
    if condition.turns:
        phrases.append(count(condition.turns, "turn"))
    for key, verb in ((condition.until_start, "starts"), (condition.until_end, "ends")):
        if key and key in party.creatures:
            name = party.creatures[key].name
            phrases.append(f"until {name}'s turn {verb}")
    if condition.until:
        minutes_left = party.clock.left(condition.until)
        phrases.append(duration(minutes_left))
    if condition.until_rest:
        phrases.append("until a Rest")
    return phrases


def _stored_name(condition: str) -> str:
    """Return the name under which a condition is stored. A state such as Dying is refused."""
    name = condition_name(condition, Location())
    if name in DERIVED_STATES:
        message = DERIVED_STATES[name]
        raise Refused(message.cause, message.hint)
    return name
