"""Damage types: which there are, and which cover which."""

import re
from functools import lru_cache

from hpcli.rules.errors import BadInput
from hpcli.rules.model.afflictions import SUGGESTED
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.words import closest, fold, listing, lookup, lower, starting

from .scene import Scene

FAMILIES = {
    "physical": ("blunt", "sharp"),
    "elemental": ("cold", "corrosive", "fire", "lightning", "toxic"),
    "energy": ("necrotic", "psychic", "radiant", "sonic"),
    "sharp": ("slashing", "piercing"),
}
# Other games' words for the same thing.
SYNONYMS = {
    "poison": "toxic",
    "acid": "corrosive",
    "electric": "lightning",
    "thunder": "sonic",
    "bludgeoning": "blunt",
    "magical": "magic",
    "silvered": "silver",
}
_FAMILY_OF = {member: family for family, members in FAMILIES.items() for member in members}
DAMAGE_TYPES = tuple(
    dict.fromkeys(name for family, members in FAMILIES.items() for name in (family, *members))
)
DAMAGE_TYPES += tuple(word for word, name in SYNONYMS.items() if name in DAMAGE_TYPES)


@lru_cache(maxsize=256)
def canonical(word: str) -> str:
    """The one name of a type. MythCraft prints a resistance with a number, as in `Fire 3`."""
    name = re.sub(r"_+\d+$", "", fold(word))
    return SYNONYMS.get(name, name)


def covers(defence: str, type: str | None) -> bool:
    """Whether a word is a type, or a family that holds it."""
    name = type and canonical(type)
    while name and name != canonical(defence):
        name = _FAMILY_OF.get(name)
    return bool(name)


def typed_defences(creature: Creature) -> list[str]:
    """The words for damage in a creature's defences."""
    listed = (*creature.immune, *creature.resist, *creature.vulnerable, *creature.affinity, *creature.absorb)
    return [
        word
        for word in dict.fromkeys(re.sub(r" +\d+$", "", entry) for entry in listed)
        if word not in SUGGESTED
    ]


def known_types(party: Party) -> list[str]:
    """Those of the rules, and those of any sheet."""
    on_sheets = (
        word
        for creature in party.creatures.values()
        for word in (*typed_defences(creature), *(held.type for held in creature.conditions if held.type))
    )
    return list(dict.fromkeys((*DAMAGE_TYPES, *on_sheets)))


def damage_type(typed: str | None) -> str | None:
    if typed and "," in typed:
        raise BadInput(f"{typed!r} is several types.", "Give each its own amount, as in 12 sharp + 5 fire.")
    return lower(typed or "") or None


def doubt_type(scene: Scene, type: str | None) -> None:
    """Any word is a type, but one that is nearly a known one is more likely a slip."""
    if type and type not in DAMAGE_TYPES and not lookup(type, known := known_types(scene.party)):
        likely = listing(starting(type, known), "or") or closest(type, known, cutoff=0.75)
        if likely:
            scene.tell(
                "warning", None, f"{type!r} counts as a damage type of its own. Did you mean {likely}?"
            )
