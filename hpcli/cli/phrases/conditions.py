"""The arguments of `condition add` and `condition remove`: names, and then conditions."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from hpcli.rules.errors import BadInput
from hpcli.rules.model.conditions import definition_of
from hpcli.rules.model.definitions import known_names
from hpcli.rules.model.party import Party
from hpcli.rules.names.targets import is_whole_name
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES
from hpcli.rules.play.harm.removal import condition_names
from hpcli.rules.words import lookup, lower, plain_slug, prefix_matches

from .names import keys_meant, read_names, refuse_small_word, two_readings

# Before a condition, these are not the start of a name.
_LINKING_WORDS = ("is", "are", "not", "no", "has", "gets")
_OTHER_ADJECTIVES = ("asleep", "afraid", "blind", "deaf", "frozen", "held", "hidden")
# A name, and in brackets an amount and perhaps one word: `Burning (1d4 fire)`.
_WITH_DAMAGE = r"(?i)(.+?)\s*\(\s*([0-9]*d[0-9][^\s()]*|[0-9]+)(?:\s+([a-z]+))?\s*\)"


class ConditionPhrase(NamedTuple):
    """What the arguments say. `fields` has the condition's name, and whatever else they give."""

    names: list[str]
    fields: dict[str, str]


def read_condition(
    party: Party, words: Sequence[str], left_out: Sequence[str] | None
) -> ConditionPhrase:
    """Return the names and the condition in words such as `marcus wren exhausted 2`.

    A number after the condition is its level, or with a sign a change of level.
    `left_out` has the values of `--except`.
    """
    *name_words, condition = words
    fields = {}
    if _is_number(condition) and len(name_words) > 1 and name_words[-1] not in party.creatures:
        fields["level"] = condition
        condition = name_words.pop()
    if _is_number(condition):
        hint = "Give the names, the condition, and then any level."
        raise BadInput(f"{condition} is a number, not a condition.", hint)
    if condition.endswith("?"):
        raise BadInput("A question changes nothing.", "`hp status NAME` shows their conditions.")

    names = read_names(party, name_words, left_out)
    names_in_words = names  # without those that `left_out` adds at the end
    if left_out:
        names_in_words = read_names(party, name_words)
    # A word such as `is` can only link when a name comes before it, so the first is not checked.
    for name in names_in_words[1:]:
        refuse_small_word(party, name, _LINKING_WORDS)
    if len(names_in_words) > 1:
        refuse_small_word(party, names[0], ["rm"])  # or `c m wren prone` would trip Marcus
    _refuse_split_condition(party, names_in_words, condition)
    return ConditionPhrase(names, fields | _name_and_damage(party, condition))


def read_removal(
    party: Party, words: Sequence[str], left_out: Sequence[str] | None
) -> tuple[list[str], list[str]]:
    """Return the names and the conditions in words such as `marcus wren prone dazed`.

    The last word is a condition, and so are those before it that are conditions and nobody's whole
    name. Raises `Ambiguous` for one that could also be the start of a name.
    """
    start = len(words) - 1
    while start > 1 and _is_a_condition(party, words[start - 1]):
        start -= 1
        word = words[start]
        if keys := keys_meant(party, [word]):
            [condition, *_] = prefix_matches(word, _conditions_of(party))
            as_condition = f"{condition},{words[start + 1]}"
            as_name = shlex.join([min(keys), words[start + 1]])
            raise two_readings(f"{word} {words[start + 1]}", [as_condition, as_name])

    conditions = []
    for word in words[start:]:
        conditions += word.split(",")
    return read_names(party, words[:start], left_out), conditions


def _conditions_of(party: Party) -> list[str]:
    """Return the names of the conditions that anybody has."""
    return condition_names(list(party.creatures.values()))


def _is_a_condition(party: Party, word: str) -> bool:
    """Return whether a word is a condition that somebody has, or a known one, and no whole name."""
    if is_whole_name(party, word):
        return False
    if keys_meant(party, [word]):
        return lookup(word, _conditions_of(party)) is not None
    return bool(prefix_matches(word, _conditions_of(party))) or lower(word) in known_names()


def _is_number(word: str) -> bool:
    return re.fullmatch("[-+]?[0-9]{1,9}", word) is not None


def _name_and_damage(party: Party, written: str) -> dict[str, str]:
    """Return a condition's `name`, with any `damage` and `type`, from `Burning (1d4 fire)`.

    Brackets that hold anything other than damage stay in the name.
    """
    parts = re.fullmatch(_WITH_DAMAGE, written)
    if not parts:
        return {"name": written}
    name, damage, type = parts.groups()
    is_known_to_hurt = definition_of(party.rules, lower(name)).type is not None
    is_damage = is_known_to_hurt or not damage.isdigit()
    if not is_damage or (type and lower(type) not in DAMAGE_TYPES):
        return {"name": written}  # as `Slowed (10)` and `Stunned (1d4 rounds)`
    if type:
        return {"name": name, "damage": damage, "type": type}
    return {"name": name, "damage": damage}


def _refuse_split_condition(party: Party, names: list[str], condition: str) -> None:
    """Raise `Ambiguous` if the last name could be the first word of the condition instead.

    In `marcus fire resistance`, `fire` may mean the Fire Elemental. There is such a doubt only if
    the condition is a noun, and the word before it is one word out of a creature's longer name.
    """
    lowered = lower(condition)
    adjectives = (*known_names(), *party.rules.conditions, *_OTHER_ADJECTIVES)
    is_adjective = lowered.endswith(("ed", "ing")) or lowered in adjectives
    if len(names) < 2 or is_adjective:
        return
    *other_names, word = names
    if not word.isalpha() or is_whole_name(party, word):
        return
    keys = keys_meant(party, [word])
    if len(keys) != 1:
        return
    creature = party.creatures[keys.pop()]
    if lower(word) not in plain_slug(creature.name).split("-"):
        return
    others = [party.creatures[key] for key in keys_meant(party, other_names)]
    is_on_their_side = any(other.foe == creature.foe for other in others)
    if lower(word) in DAMAGE_TYPES or not is_on_their_side:
        typed = f"{word} {condition}"
        as_condition = shlex.quote(typed)
        as_name_and_condition = shlex.join([creature.key, condition])
        raise two_readings(typed, [as_condition, as_name_and_condition])
