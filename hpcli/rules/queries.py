"""Asking about a creature's fields by name: the JSON, `hp get` and `hp check`."""

from collections.abc import Sequence
from typing import Any

from hpcli.model.condition_terms import condition_name
from hpcli.model.errors import BadInput, Refused
from hpcli.model.kinds import Location
from hpcli.model.names import refuse_likely_slip
from hpcli.model.party import Creature, Party
from hpcli.model.records import field_kinds, to_plain_data
from hpcli.model.states import is_failing, is_retired, life_points, state
from hpcli.model.validation import key_meant
from hpcli.model.words import fold, listing, lookup, suggest

from .events import Event

FIELDS = field_kinds(Creature)
_DOWN = "down"  # dying or dead


def creature_data(party: Party, creature: Creature) -> dict[str, Any]:
    """Return every field of a creature as plain data, with what follows from them.

    A creature whose numbers are kept from the players has only a name, a state and conditions.
    """
    current_state = state(party.rules, creature)
    data: dict[str, Any] = {"name": creature.name, "state": current_state}
    if creature.veiled:
        data["conditions"] = to_plain_data(creature.conditions)
        return data

    data["bloodied"] = creature.bloodied
    data["turns_left"] = None
    if is_failing(party.rules, creature):
        from .turns import turns_left  # it loads most of the rules

        data["turns_left"] = turns_left(party, creature)
    data["initiative"] = party.fight.initiative.get(creature.key) if party.fight else None
    data.update(dict.fromkeys(FIELDS))  # a field that is not set is still listed, as None
    data.update(to_plain_data(creature))

    # These are given as they count in play, which may not be as they are stored.
    data["role"] = creature.role_in_force
    data["dead"] = current_state == "dead"
    data["max_hp"] = creature.full_hp
    if creature.nature.is_marker:
        data["hp"] = None
        data["max_hp"] = None
    data["lp"] = life_points(party.rules, creature)
    if data["lp"] is None:
        data["max_lp"] = None
    return data


def get_field(party: Party, creature: Creature, field: str) -> Any:
    """Return a value by its dotted name, such as `hp`, `state` or `counters.rage.now`."""
    # In an earlier format, a later field's name may still be a key of the user's own.
    shadowed = {fold(key) for key in creature.own} & FIELDS.keys()
    facts = creature_data(party, creature)
    data = {**creature.own, **{name: facts[name] for name in facts if name not in shadowed}}
    key, dot, rest = field.partition(".")
    return dotted_value(data, key_meant(key, creature) + dot + rest, creature.name)


def own_keys(party: Party) -> list[str]:
    """Return each key of the user's own that any creature has, once."""
    return list(dict.fromkeys(key for creature in party.creatures.values() for key in creature.own))


def dotted_value(data: dict[str, Any], field: str, owner: str) -> Any:
    """Return a value in plain data by its dotted name. `owner` is whose data the error calls it."""
    value: Any = data
    for part in field.split("."):
        choices = value if isinstance(value, dict) else {}
        key = lookup(part, choices)
        if key is None:
            raise BadInput(f"{owner} has no field {field!r}.", suggest(part, choices))
        value = choices[key]
    return value


def require_nobody(party: Party, unwanted: Sequence[str]) -> list[Event]:
    """Raise `Refused` if a character is in one of these states or has one of these conditions.

    Otherwise return the events that say so. Retired characters do not count.
    """
    characters = [one for one in party.characters.values() if not is_retired(party.rules, one)]
    events = [Event("check", None, "The party file is valid.")]
    failures = []
    for word in unwanted:
        status = condition_name(word, Location())
        if status != _DOWN:
            refuse_likely_slip(party.rules, status)
        names = [creature.name for creature in characters if _has_status(party, creature, status)]
        if names:
            verb = "is" if len(names) == 1 else "are"
            failures.append(f"{listing(names, most=8)} {verb} {status}.")
        else:
            events.append(Event("check", None, f"Nobody is {status}."))
    if failures:
        raise Refused(" ".join(failures))
    return events


def _has_status(party: Party, creature: Creature, status: str) -> bool:
    """Return whether a creature is in this state or has this condition. The dead are only dead."""
    current_state = state(party.rules, creature)
    if status == current_state or (status == _DOWN and current_state in ("dying", "dead")):
        return True
    if current_state == "dead":
        return False
    # The dying may be bloodied too.
    return (status == "bloodied" and creature.bloodied) or creature.has(status)
