"""Damage types and their families, and what is left of a blow after a creature's defences."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hpcli.model.condition_terms import Definition, known_names
from hpcli.model.containers import Struct
from hpcli.model.errors import BadInput, Hint
from hpcli.model.party import EXCEPTIONS_FORMAT, Condition, Creature, Party
from hpcli.model.words import closest, fold, listing, lookup, lower, prefix_matches

from .scene import Scene

_FAMILIES = {
    "physical": ("blunt", "sharp"),
    "elemental": ("cold", "corrosive", "fire", "lightning", "toxic"),
    "energy": ("necrotic", "psychic", "radiant", "sonic"),
    "sharp": ("slashing", "piercing"),
}
# Other games' words for the same thing.
_SYNONYMS = {
    "poison": "toxic",
    "acid": "corrosive",
    "electric": "lightning",
    "thunder": "sonic",
    "bludgeoning": "blunt",
    "magical": "magic",
    "silvered": "silver",
}
_WORDS_FOR_HEALING = ("heal", "heals", "healing", "regen", "regenerate", "regeneration")

_FAMILY_OF = {member: family for family, members in _FAMILIES.items() for member in members}
_TYPES = dict.fromkeys(type for family in _FAMILIES for type in (family, *_FAMILIES[family]))
DAMAGE_TYPES = (*_TYPES, *(word for word, meaning in _SYNONYMS.items() if meaning in _TYPES))


class BlowPart(Struct):
    """The points of a blow that are of one damage type."""

    points: int
    type: str | None = None


class Blow(Struct):
    """The damage of one attack or effect, before any defences."""

    parts: tuple[BlowPart, ...]
    using: tuple[str, ...] = ()  # what deals it, such as silver


class Defence(NamedTuple):
    """A defence and what gets past it, written on a sheet as `physical/silver` or `5/fire`."""

    against: str  # a type, or the points of a reduction or a threshold
    exceptions: tuple[str, ...] = ()

    @classmethod
    def parse(cls, written: str | int) -> "Defence":
        against, *exceptions = map(str.strip, str(written).split("/"))
        return cls(against, tuple(exceptions))

    def named(self, name: str) -> str:
        """Return words such as `resistance except to silver`."""
        return f"{name} except to {listing(self.exceptions, 'or')}" if self.exceptions else name


class DefendedPart:
    """A part of a blow on its way through a creature's defences."""

    def __init__(self, part: BlowPart, using: Sequence[str], target: Creature, format: int) -> None:
        self._words = (part.type, *using)
        # In an earlier format, a slash is a part of the word.
        self._read = Defence.parse if format >= EXCEPTIONS_FORMAT else Defence
        self.type = part.type
        self.rolled = part.points
        self.left = part.points  # after the defences so far
        self.steps: list[str] = []  # what each defence did, such as "halved to 8 by resistance"
        self.stopped = False  # whether a defence has stopped it outright
        self.vulnerability = self.find_defence(target.vulnerable)

    def matches_any(self, words: Iterable[str]) -> bool:
        """Return whether this part is of one of these types, or is dealt with one of them."""
        return any(covers(word, own_word) for word in words for own_word in self._words)

    def find_defence(self, entries: Iterable[str]) -> Defence | None:
        """Return the entry of a sheet that applies to this part and has the fewest exceptions."""
        found = [
            defence
            for defence in map(self._read, entries)
            if covers(defence.against, self.type) and not self.matches_any(defence.exceptions)
        ]
        return min(found, key=lambda defence: len(defence.exceptions)) if found else None

    def is_subject_to(self, defence: Defence) -> bool:
        """Return whether a threshold or a reduction, which hold against all types, applies."""
        return not (self.stopped or self.vulnerability or self.matches_any(defence.exceptions))

    def add_step(self, verb: str, left: int, cause: str = "") -> None:
        """Set the points that are left, and record how: `halved to 4 by resistance`."""
        self.left = left
        self.steps.append(f"{verb} to {left} by {cause}" if cause else f"{verb} to {left}")

    def stop(self, cause: str) -> None:
        self.left = 0
        self.stopped = True
        self.steps.append(f"stopped by {cause}")


def defend(party: Party, target: Creature, blow: Blow, *, halved: bool) -> list[DefendedPart]:
    """Return the parts of a blow after the target's defences.

    Each part meets the defences against its own type. Halving, the threshold and the reduction
    apply once to the whole blow.
    """
    classic = party.rules.damage.classic
    parts = [DefendedPart(part, blow.using, target, party.format) for part in blow.parts]
    if halved:
        _halve(parts)
    for part in parts:
        if not part.vulnerability:
            _apply_immunity_and_resistance(target, part, classic=classic, halved=halved)
    if target.threshold:
        _apply_threshold(Defence.parse(target.threshold), parts)
    for part in parts:
        if not part.stopped:
            _apply_multipliers(target, part, classic=classic)
    if target.reduction:
        _apply_reduction(Defence.parse(target.reduction), parts)
    if target.absorb:
        _apply_absorption(target, parts)
    return parts


def total_left(parts: Iterable[DefendedPart]) -> int:
    return sum(part.left for part in parts)


def _half(points: int) -> int:
    return (points + 1) // 2


def _halve(parts: list[DefendedPart]) -> None:
    """Halve the parts by their running total, so that the blow is rounded up only once."""
    total = 0
    for part in parts:
        part.add_step("halved", _half(total + part.rolled) - _half(total))
        total += part.rolled


def _apply_immunity_and_resistance(
    target: Creature, part: DefendedPart, *, classic: bool, halved: bool
) -> None:
    """Apply an immunity, or else a MythCraft resistance, which stops only halved damage."""
    if immunity := part.find_defence(target.immune):
        part.stop(immunity.named("immunity"))
    elif not classic and (resistance := part.find_defence(target.resist)):
        if halved:
            part.stop(resistance.named("resistance"))
        else:
            part.steps.append("since resistance only changes the attack roll")


def _apply_threshold(threshold: Defence, parts: list[DefendedPart]) -> None:
    if total_left(parts) < int(threshold.against):
        for part in parts:
            if part.is_subject_to(threshold):
                part.stop(threshold.named(f"a threshold of {threshold.against}"))


def _apply_multipliers(target: Creature, part: DefendedPart, *, classic: bool) -> None:
    """Halve for an affinity. Classic rules also double for vulnerable, or halve for resist."""
    if affinity := part.find_defence(target.affinity):
        part.add_step("halved", _half(part.left), affinity.named("affinity"))
    if part.vulnerability and classic:
        part.add_step("doubled", 2 * part.left, part.vulnerability.named("vulnerability"))
    elif part.vulnerability:
        part.steps.append("since vulnerability only gets past defences")
    elif classic and (resistance := part.find_defence(target.resist)):
        part.add_step("halved", _half(part.left), resistance.named("resistance"))


def _apply_reduction(reduction: Defence, parts: list[DefendedPart]) -> None:
    unspent = int(reduction.against)
    for part in parts:
        if unspent and part.is_subject_to(reduction):
            spent = min(unspent, part.left)
            part.add_step("cut", part.left - spent, reduction.named(f"a reduction of {unspent}"))
            unspent -= spent


def _apply_absorption(target: Creature, parts: list[DefendedPart]) -> None:
    """Take the largest absorption that applies off each part. Each counts once for a blow."""
    unspent = dict(target.absorb)
    for part in parts:
        candidates = [
            (points, defence, entry)
            for entry, points in unspent.items()
            if points and (defence := part.find_defence([entry]))
        ]
        if candidates and not part.stopped:
            points, defence, entry = max(candidates)
            absorbed = min(points, part.left)
            unspent[entry] -= absorbed
            part.add_step("cut", part.left - absorbed, defence.named(f"absorbing {points}"))


@lru_cache(maxsize=256)
def canonical_type(word: str) -> str:
    """Return the standard name of a damage type: `acid` and `Corrosive 3` give `corrosive`."""
    # MythCraft prints a resistance with a number after it.
    name = re.sub(r"_+\d+$", "", fold(word))
    return _SYNONYMS.get(name, name)


def covers(defence: str, type: str | None) -> bool:
    """Return whether `defence` names this damage type, or a family that it belongs to."""
    name = type and canonical_type(type)
    while name:
        if name == canonical_type(defence):
            return True
        name = _FAMILY_OF.get(name)
    return False


def typed_defences(creature: Creature) -> list[str]:
    """Return the damage types that a creature's defences name, once each."""
    names = (re.sub(r" +\d+$", "", Defence.parse(entry).against) for entry in _entries(creature))
    return [name for name in dict.fromkeys(names) if name not in known_names()]


def _entries(creature: Creature) -> tuple[str, ...]:
    """Return the sheet's defences that go by type, as they are written."""
    lists = creature.immune + creature.resist + creature.vulnerable + creature.affinity
    return (*lists, *creature.absorb)


def known_types(party: Party) -> list[str]:
    """Return the damage types of the rules, and then any others that the party's sheets name."""
    known = list(DAMAGE_TYPES)
    conditions: list[Condition | Definition] = list(party.rules.conditions.values())
    for creature in party.creatures.values():
        known += typed_defences(creature)
        for entry in filter(None, (*_entries(creature), creature.reduction, creature.threshold)):
            known += Defence.parse(entry).exceptions
        conditions += creature.conditions
    for condition in conditions:
        known += filter(None, (condition.type, *(condition.unless or ())))
    return list(dict.fromkeys(known))


def read_damage_type(typed: str | None) -> str | None:
    """Return a typed damage type in lower case, or None if it is blank.

    A list of types, or a word for healing, raises BadInput.
    """
    if not typed:
        return None
    if "," in typed:
        hint = "Give each its own amount, as in 12 sharp + 5 fire."
        raise BadInput(f"{typed!r} is several types.", hint)
    if fold(typed) in _WORDS_FOR_HEALING:
        raise BadInput(f"{typed!r} is not a damage type.", Hint("heal_instead"))
    return lower(typed) or None


def warn_of_unknown_type(scene: Scene, type: str | None) -> None:
    """Warn of a damage type that is close to a known one. Any word is allowed as a type."""
    if not type or type in DAMAGE_TYPES:
        return
    known = known_types(scene.party)
    if lookup(type, known):
        return
    if likely := listing(prefix_matches(type, known), "or") or closest(type, known, cutoff=0.75):
        text = f"{type!r} counts as a damage type of its own. Did you mean {likely}?"
        scene.tell("warning", None, text)
