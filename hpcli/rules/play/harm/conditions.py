"""Conditions: any name will do, and any of them can deal damage or run out."""

from collections.abc import Mapping

from hpcli.rules.errors import BadInput, Hint, Message, Refused
from hpcli.rules.model.afflictions import KNOWN_CONDITIONS, SUGGESTED_CONDITIONS
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.model.settings import condition_name
from hpcli.rules.names.targets import Names, find, find_one
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.schema.kinds import Location, checked
from hpcli.rules.schema.records import Record
from hpcli.rules.words import (
    capital,
    closest,
    count,
    duration,
    fold,
    listing,
    lookup,
    starting,
    suggest,
)

from .damage_types import damage_type, warn_of_unknown_type
from .dying import gain_death_points

DERIVED = {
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
    """Give a condition, in place of one of the same name. Its terms are those of the party file.

    With `minutes`, it lasts so long by the clock.
    """
    creatures, added = find(scene.party, names), _condition(scene.party, terms)
    if minutes is not None:
        added = added._replace(until=scene.clock.after(max(minutes, 1)))
    for type in (added.type, *(added.unless or ())):
        warn_of_unknown_type(scene, type)
    for creature in creatures:
        if lookup(added.name, (condition_name(entry, Location()) for entry in creature.immune)):
            scene.tell(
                "passed_over",
                creature,
                f"{creature.name} is immune to being {capital(added.name)}.",
            )
        else:
            _give(scene, scene.creatures[creature.key], added)
    if added.level and added.affliction.damage_type and added.damage is None:
        hint = Hint("give_damage", str(added.level))
        scene.tell(
            "warning", None, f"{added.level} is only the level of {capital(added.name)}.", hint=hint
        )
    if added.name not in KNOWN_CONDITIONS and (
        likely := closest(added.name, SUGGESTED_CONDITIONS, cutoff=0.8)
    ):
        scene.tell(
            "note",
            None,
            f"{added.name!r} counts as a condition of your own. Did you mean {likely}?",
        )


def _condition(party: Party, terms: Mapping[str, object]) -> Condition:
    given = {name: term for name, term in terms.items() if term is not None}
    for name in ("until_start", "until_end"):
        if name in given:
            given[name] = find_one(party, str(given[name]), markers=True).key
    damage_type(str(given.get("type", "")))
    condition = checked(lambda at: Record(Condition())(given, at))
    if condition.unless and condition.heals is None:
        raise BadInput("Only healing can be stopped by a type of damage.", Hint("give_heals"))
    return condition._replace(name=_stored_name(condition.name))


def _give(scene: Scene, creature: Creature, added: Condition) -> None:
    held = tuple(
        added if fold(old.name) == fold(added.name) else old for old in creature.conditions
    )
    told = [added, *(old for old, new in zip(creature.conditions, held, strict=True) if old != new)]
    text = ", in place of ".join(describe(scene.party, condition) for condition in told)
    scene.tell(
        "condition",
        creature,
        f"{creature.name} is {text}.",
        about=[key for c in told for key in c.awaited],
    )
    creature = scene.put(creature._replace(conditions=held if added in held else (*held, added)))
    if added.affliction.is_fatigue:
        scene.put(gain_death_points(scene, creature, scene.rules.death.fatigue, "fatigue"))


@rule
def remove_condition(scene: Scene, names: Names, condition: str) -> None:
    """End a condition, which at least one of those named must have."""
    creatures, name = find(scene.party, names, dead=True), _stored_name(condition)
    held = dict.fromkeys(old.name for creature in creatures for old in creature.conditions)
    if len(started := starting(name, held)) == 1 and name not in SUGGESTED_CONDITIONS:
        [name] = started
    if not any(creature.has(name) for creature in creatures):
        who = listing((creature.name for creature in creatures), "or", most=6) or "anybody"
        raise Refused(f"{capital(name)} is not among the conditions of {who}.", suggest(name, held))
    for creature in creatures:
        scene.end_conditions(creature, lambda old: fold(old.name) == fold(name))


def describe(party: Party, condition: Condition) -> str:
    """Such as `Frightened 2`, or `Burning (1d4 a turn, 2 turns)`."""
    terms = []
    if condition.damage is not None:
        terms.append(f"{condition.damage}{f' {condition.type}' if condition.type else ''} a turn")
    if condition.heals is not None:
        unless = f" unless {listing(condition.unless, 'or')}" if condition.unless else ""
        terms.append("stopped" if condition.stopped else f"heals {condition.heals}{unless}")
    if condition.max_hp:
        terms.append(f"max HP {condition.max_hp:+}")
    if condition.turns:
        terms.append(count(condition.turns, "turn"))
    for key, moment in ((condition.until_start, "starts"), (condition.until_end, "ends")):
        if key and key in party.creatures:
            terms.append(f"until {party.creatures[key].name}'s turn {moment}")
    if condition.until:
        terms.append(duration(party.clock.left(condition.until)))
    if condition.until_rest:
        terms.append("until a Rest")
    name = f"{capital(condition.name)} {condition.level or ''}".rstrip()
    return name + (f" ({', '.join(terms)})" if terms else "")


def _stored_name(condition: str) -> str:
    name = condition_name(condition, Location())
    if name in DERIVED:
        raise Refused(*DERIVED[name])
    return name
