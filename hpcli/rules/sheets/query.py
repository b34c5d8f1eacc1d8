"""Asking about a creature's fields by name: the JSON, `hp get` and `hp check`."""

from collections.abc import Sequence
from typing import Any

from hpcli.rules.errors import BadInput, Refused
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import condition_name
from hpcli.rules.model.states import is_retired, life_points, state
from hpcli.rules.play.events import Event
from hpcli.rules.play.fight.outlook import turns_left
from hpcli.rules.schema.kinds import Location
from hpcli.rules.schema.records import kinds, plain
from hpcli.rules.words import fold, listing, lookup, suggest

FIELDS = kinds(Creature)


def facts(party: Party, creature: Creature) -> dict[str, Any]:
    """Every field of a creature as plain data, and what follows from them."""
    if creature.veiled:
        conditions = plain(creature.conditions)
        return {
            "name": creature.name,
            "state": state(party.rules, creature),
            "conditions": conditions,
        }
    lp = life_points(party.rules, creature)
    derived = {
        "state": state(party.rules, creature),
        "bloodied": creature.bloodied,
        "turns_left": turns_left(party, creature),
        "initiative": party.fight.initiative.get(creature.key) if party.fight else None,
    }
    in_force = {
        "role": creature.role_in_force,
        "hp": None if creature.nature.is_marker else creature.hp,
        "max_hp": None if creature.nature.is_marker else creature.full_hp,
        "lp": lp,
        "max_lp": None if lp is None else creature.max_lp,
        "dead": derived["state"] == "dead",
    }
    return {
        "name": creature.name,
        **derived,
        **dict.fromkeys(FIELDS),
        **plain(creature),
        **in_force,
    }


def get_field(party: Party, creature: Creature, field: str) -> Any:
    """A value by its dotted name, such as `hp`, `state` or `counters.rage.now`."""
    known = facts(party, creature)
    # In an earlier format, a later field's name is still the user's.
    taken = {fold(key) for key in creature.own} & FIELDS.keys()
    value: Any = {
        **creature.own,
        **{name: fact for name, fact in known.items() if name not in taken},
    }
    for part in field.split("."):
        choices = value if isinstance(value, dict) else {}
        key = lookup(part, choices)
        if key is None:
            raise BadInput(f"{creature.name} has no field {field!r}.", suggest(part, choices))
        value = choices[key]
    return value


def require_nobody(party: Party, unwanted: Sequence[str]) -> list[Event]:
    """Refuse if a character is in one of these states or has one of these conditions."""
    characters, failures = (
        [c for c in party.characters.values() if not is_retired(party.rules, c)],
        [],
    )
    events = [Event("check", None, "The party file is valid.")]
    for word in unwanted:
        name = condition_name(word, Location())
        if found := [c.name for c in characters if _is(party, c, name)]:
            failures.append(
                f"{listing(found, most=8)} {'is' if len(found) == 1 else 'are'} {name}."
            )
        events.append(Event("check", None, f"Nobody is {name}."))
    if failures:
        raise Refused(" ".join(failures))
    return events


def _is(party: Party, creature: Creature, name: str) -> bool:
    now = state(party.rules, creature)
    return name == now or (
        now != "dead" and (creature.has(name) or (name == "bloodied" and creature.bloodied))
    )


def as_text(value: object) -> str:
    """A plain value on one line, for people."""
    if isinstance(value, dict):
        parts = [
            f"{key} ({as_text(item)})" if isinstance(item, dict) else f"{key} {as_text(item)}"
            for key, item in value.items()
            if key != "name"
        ]
        name = as_text(value["name"]) if "name" in value else ""
        return (
            f"{name} ({', '.join(parts)})" if name and parts else name or ", ".join(parts) or "none"
        )
    if isinstance(value, list):
        return ", ".join(map(as_text, value)) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
