"""Conditions: any name will do, and any of them can deal damage or run out."""

from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import Hint, Message, Refused
from hpcli.rules.model.afflictions import SUGGESTED
from hpcli.rules.model.party import Condition, Party
from hpcli.rules.model.settings import condition_name
from hpcli.rules.schema.kinds import Location, positive
from hpcli.rules.words import capital, closest, count, fold, listing, starting, suggest

from .damage_types import damage_type, doubt_type
from .scene import Scene, rule
from .targets import Names, find, find_one

DERIVED = {
    "bloodied": Message("Bloodied follows from HP, at half the maximum or less.", Hint("change_pools")),
    "dying": Message("Dying follows from HP and LP.", Hint("change_pools")),
    "dead": Message("Dead is not a condition.", Hint("kill_or_revive")),
}
DAMAGE_TYPE = {"bleeding": "physical", "burning": "fire"}


@rule
def add_condition(
    scene: Scene,
    names: Names,
    condition: str,
    *,
    damage: str | int | None = None,
    type: str | None = None,
    turns: int | None = None,
    until_start: str | None = None,
    until_end: str | None = None,
) -> None:
    """Give a condition, in place of one of the same name."""
    party = scene.party
    creatures = find(party, names)
    added = Condition(
        name=_stored_name(condition),
        damage=None if damage is None else parse_amount(damage),
        type=damage_type(type),
        turns=None if turns is None else positive(turns, Location()),
        until_start=find_one(party, until_start).key if until_start else None,
        until_end=find_one(party, until_end).key if until_end else None,
    )
    for creature in creatures:
        held = tuple(added if fold(old.name) == fold(added.name) else old for old in creature.conditions)
        replaced = [old for old, new in zip(creature.conditions, held, strict=True) if old != new]
        text = ", in place of ".join(describe(party, condition) for condition in (added, *replaced))
        about = [key for condition in (added, *replaced) for key in condition.awaited]
        scene.tell("condition", creature, f"{creature.name} is {text}.", about=about)
        scene.put(creature._replace(conditions=held if added in held else (*held, added)))
    doubt_type(scene, added.type)
    if added.name not in SUGGESTED and (likely := closest(added.name, SUGGESTED, cutoff=0.8)):
        scene.tell("note", None, f"{added.name!r} counts as a condition of your own. Did you mean {likely}?")


@rule
def remove_condition(scene: Scene, names: Names, condition: str) -> None:
    """End a condition, which at least one of those named must have."""
    creatures, name = find(scene.party, names, dead=True), _stored_name(condition)
    held = dict.fromkeys(old.name for creature in creatures for old in creature.conditions)
    if len(started := starting(name, held)) == 1 and name not in SUGGESTED:
        [name] = started
    if not any(creature.has(name) for creature in creatures):
        who = listing((creature.name for creature in creatures), "or", most=6) or "anybody"
        raise Refused(f"{capital(name)} is not among the conditions of {who}.", suggest(name, held))
    for creature in creatures:
        scene.end_conditions(creature, lambda old: fold(old.name) == fold(name))


def describe(party: Party, condition: Condition) -> str:
    """Such as `Burning (1d4 a turn, 2 turns)`."""
    terms = []
    if condition.damage is not None:
        terms.append(f"{condition.damage}{f' {condition.type}' if condition.type else ''} a turn")
    if condition.turns:
        terms.append(count(condition.turns, "turn"))
    for key, moment in ((condition.until_start, "starts"), (condition.until_end, "ends")):
        if key and key in party.creatures:
            terms.append(f"until {party.creatures[key].name}'s turn {moment}")
    return capital(condition.name) + (f" ({', '.join(terms)})" if terms else "")


def _stored_name(condition: str) -> str:
    name = condition_name(condition, Location())
    if name in DERIVED:
        raise Refused(*DERIVED[name])
    return name
