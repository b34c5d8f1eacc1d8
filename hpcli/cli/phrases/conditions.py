"""The arguments of `condition add`: names, a condition, and perhaps its level."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from hpcli.rules.errors import BadInput
from hpcli.rules.model.afflictions import AFFLICTIONS, KNOWN_CONDITIONS, NO_EFFECTS
from hpcli.rules.model.party import Party
from hpcli.rules.names.targets import is_whole_name
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES
from hpcli.rules.words import lower, plain_slug

from .names import keys_meant, read_names, refuse_as_start_of_a_name, two_readings

# Before a condition, these are not the start of a name.
_LINKING_WORDS = ("is", "are", "not", "no", "has", "gets")
_OTHER_ADJECTIVES = ("asleep", "afraid", "blind", "deaf", "frozen", "held", "hidden")
_WITH_DAMAGE = r"(?i)(.+?)\s*\(\s*([0-9]*d[0-9][^\s()]*|[0-9]+)(?:\s+([a-z]+))?\s*\)"


class ConditionPhrase(NamedTuple):
    """What the arguments say. `fields` has the condition's name, and whatever else they give."""

    names: list[str]
    fields: dict[str, str]


def read_condition(
    party: Party, words: Sequence[str], but: Sequence[str] | None
) -> ConditionPhrase:
    """Return the names and the condition. A number after the condition is its level."""
    *who, name = words
    fields = {}
    if _is_number(name) and len(who) > 1 and who[-1] not in party.creatures:
        fields["level"] = name
        *who, name = who
    if _is_number(name):
        hint = "Give the names, the condition, and then any level."
        raise BadInput(f"{name} is no condition.", hint)

    names = read_names(party, who, but)
    own_names = read_names(party, who) if but else names
    for word in own_names[1:]:
        if word.lower() in _LINKING_WORDS:
            refuse_as_start_of_a_name(party, word)
    _refuse_split_condition(party, own_names, name)
    return ConditionPhrase(names, fields | _name_and_damage(name))


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _name_and_damage(written: str) -> dict[str, str]:
    """Return the fields of a condition as MythCraft prints it, such as `Burning (1d4)`."""
    parts = re.fullmatch(_WITH_DAMAGE, written)
    if not parts:
        return {"name": written}
    name, damage, type = parts.groups()
    hurts = AFFLICTIONS.get(lower(name), NO_EFFECTS).damage_type is not None
    is_damage = hurts or not damage.isdigit()
    if not is_damage or (type and lower(type) not in DAMAGE_TYPES):
        return {"name": written}  # as `Slowed (10)` and `Stunned (1d4 rounds)`
    if type:
        return {"name": name, "damage": damage, "type": type}
    return {"name": name, "damage": damage}


def _refuse_split_condition(party: Party, names: list[str], condition: str) -> None:
    """Refuse `marcus fire resistance`, where `fire` may be the Fire Elemental or the condition's.

    That doubt needs a noun for a condition, and before it one word out of a longer name.
    """
    name = lower(condition)
    is_adjective = name.endswith(("ed", "ing")) or name in (*KNOWN_CONDITIONS, *_OTHER_ADJECTIVES)
    if len(names) < 2 or is_adjective or not names[-1].isalpha() or is_whole_name(party, names[-1]):
        return
    word = names[-1]
    keys = keys_meant(party, [word])
    if len(keys) != 1:
        return
    creature = party.creatures[keys.pop()]
    if lower(word) not in plain_slug(creature.name).split("-"):
        return
    sides = {party.creatures[key].foe for key in keys_meant(party, names[:-1])}
    if lower(word) in DAMAGE_TYPES or creature.foe not in sides:
        typed = f"{word} {condition}"
        raise two_readings(typed, [shlex.quote(typed), shlex.join([creature.key, condition])])
