"""Damage types: which there are, and which cover which."""

import re
from functools import lru_cache
from typing import NamedTuple

from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model.afflictions import KNOWN_CONDITIONS
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.play.scene import Scene
from hpcli.rules.words import closest, fold, listing, lookup, lower, starting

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


class Defence(NamedTuple):
    """`physical/silver/magic`, or `5/fire`."""

    against: str  # a type, or the points of a reduction or a threshold
    exceptions: tuple[str, ...] = ()

    @classmethod
    def of(cls, written: str | int) -> "Defence":
        against, *exceptions = map(str.strip, str(written).split("/"))
        return cls(against, tuple(exceptions))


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
    """The types that a creature has defences against."""
    words = (re.sub(r" +\d+$", "", Defence.of(entry).against) for entry in _listed(creature))
    return [word for word in dict.fromkeys(words) if word not in KNOWN_CONDITIONS]


def _listed(creature: Creature) -> tuple[str, ...]:
    return (
        *creature.immune,
        *creature.resist,
        *creature.vulnerable,
        *creature.affinity,
        *creature.absorb,
    )


def known_types(party: Party) -> list[str]:
    """Those of the rules, and those of any sheet."""
    known = list(DAMAGE_TYPES)
    for creature in party.creatures.values():
        known += typed_defences(creature)
        for entry in (*_listed(creature), creature.reduction, creature.threshold):
            known += Defence.of(entry).exceptions
        for held in creature.conditions:
            known += filter(None, (held.type, *(held.unless or ())))
    return list(dict.fromkeys(known))


def damage_type(typed: str | None) -> str | None:
    if typed and "," in typed:
        raise BadInput(
            f"{typed!r} is several types.", "Give each its own amount, as in 12 sharp + 5 fire."
        )
    if fold(typed or "") in ("heal", "heals", "healing", "regen", "regenerate", "regeneration"):
        raise BadInput(f"{typed!r} is no type of damage.", Hint("heal_instead"))
    return lower(typed or "") or None


def warn_of_unknown_type(scene: Scene, type: str | None) -> None:
    """Any word is a type, but one that is nearly a known one is more likely a slip."""
    if type and type not in DAMAGE_TYPES and not lookup(type, known := known_types(scene.party)):
        likely = listing(starting(type, known), "or") or closest(type, known, cutoff=0.75)
        if likely:
            scene.tell(
                "warning",
                None,
                f"{type!r} counts as a damage type of its own. Did you mean {likely}?",
            )
