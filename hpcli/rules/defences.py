"""Damage types and their families, and what is left of a blow after a creature's defences."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hpcli.model.condition_terms import Definition, known_names
from hpcli.model.errors import BadInput, Hint
from hpcli.model.party import EXCEPTIONS_FORMAT, Condition, Creature, Party
from hpcli.model.settings import Rules
from hpcli.model.words import closest, fold, listing, lookup, lower, prefix_matches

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
_WORDS_FOR_HEALING = ("heal", "heals", "healing", "regen", "regenerate", "regeneration")


def _list_damage_types() -> tuple[str, ...]:
    """Return each family followed by its members, and then the synonyms of any of these."""
    types = []
    for family, members in FAMILIES.items():
        types += [family, *members]
    synonyms = [word for word, meaning in SYNONYMS.items() if meaning in types]
    return tuple(dict.fromkeys(types + synonyms))


def _map_members_to_families() -> dict[str, str]:
    """Return the family of each type that has one."""
    family_of = {}
    for family, members in FAMILIES.items():
        for member in members:
            family_of[member] = family
    return family_of


DAMAGE_TYPES = _list_damage_types()
_FAMILY_OF = _map_members_to_families()


class Defence(NamedTuple):
    """A defence and what gets past it, written on a sheet as `physical/silver` or `5/fire`."""

    against: str  # a type, or the points of a reduction or a threshold
    exceptions: tuple[str, ...] = ()

    @classmethod
    def parse(cls, written: str | int) -> "Defence":
        """Return the defence that an entry on a sheet describes."""
        against, *exceptions = map(str.strip, str(written).split("/"))
        return cls(against=against, exceptions=tuple(exceptions))


@lru_cache(maxsize=256)
def canonical_type(word: str) -> str:
    """Return the standard name of a damage type: `acid` and `Corrosive 3` give `corrosive`."""
    # MythCraft prints a resistance with a number after it.
    name = re.sub(r"_+\d+$", "", fold(word))
    return SYNONYMS.get(name, name)


def covers(defence: str, type: str | None) -> bool:
    """Return whether `defence` names this damage type, or a family that it belongs to."""
    if not type:
        return False
    name: str | None = canonical_type(type)
    while name:
        if name == canonical_type(defence):
            return True
        name = _FAMILY_OF.get(name)
    return False


def typed_defences(creature: Creature) -> list[str]:
    """Return the damage types that a creature's defences name, once each."""
    types = []
    for entry in _defence_entries(creature):
        against = Defence.parse(entry).against
        without_number = re.sub(r" +\d+$", "", against)
        if without_number not in known_names():
            types.append(without_number)
    return list(dict.fromkeys(types))


def _defence_entries(creature: Creature) -> tuple[str, ...]:
    """Return every entry of the sheet's defences that go by type, as it is written."""
    return (
        *creature.immune,
        *creature.resist,
        *creature.vulnerable,
        *creature.affinity,
        *creature.absorb,
    )


def known_types(party: Party) -> list[str]:
    """Return the damage types of the rules, and then any others that the party's sheets name."""
    known = list(DAMAGE_TYPES)
    conditions: list[Condition | Definition] = list(party.rules.conditions.values())
    for creature in party.creatures.values():
        known += typed_defences(creature)
        for entry in (*_defence_entries(creature), creature.reduction, creature.threshold):
            if entry:
                known += Defence.parse(entry).exceptions
        conditions += creature.conditions
    for condition in conditions:
        if condition.type:
            known.append(condition.type)
        if condition.unless:
            known += filter(None, condition.unless)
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
    type = lower(typed)
    return type if type else None


def warn_of_unknown_type(scene: Scene, type: str | None) -> None:
    """Warn of a damage type that is close to a known one. Any word is allowed as a type."""
    if not type or type in DAMAGE_TYPES:
        return
    known = known_types(scene.party)
    if lookup(type, known):
        return
    likely: str | None = listing(prefix_matches(type, known), "or")
    if not likely:
        likely = closest(type, known, cutoff=0.75)
    if likely:
        text = f"{type!r} counts as a damage type of its own. Did you mean {likely}?"
        scene.tell("warning", None, text)


class Part(NamedTuple):
    """The points of a blow that are of one damage type."""

    points: int
    type: str | None = None


class Blow(NamedTuple):
    """The damage of one attack or effect, before any defences."""

    parts: tuple[Part, ...]
    using: tuple[str, ...] = ()  # what deals it, such as silver


def simple_blow(points: int, type: str | None) -> Blow:
    """Return a blow of a single damage type."""
    return Blow(parts=(Part(points=points, type=type),))


class DefendedPart:
    """A part of a blow on its way through a creature's defences."""

    def __init__(
        self, part: Part, using: Sequence[str], target: Creature, *, read_exceptions: bool
    ) -> None:
        """Without `read_exceptions`, as in format 1, a slash in a defence has no meaning."""
        self._using = using
        self._read_exceptions = read_exceptions
        self.type = part.type
        self.rolled = part.points
        self.left = part.points  # after the defences so far
        self.steps: list[str] = []  # what each defence did, such as "halved to 8 by resistance"
        self.stopped = False  # whether a defence has stopped it outright
        self.vulnerability = self.find_defence(target.vulnerable)

    def matches_any(self, words: Iterable[str]) -> bool:
        """Return whether this part is of one of these types, or is dealt with one of them."""
        for word in words:
            for own_word in (self.type, *self._using):
                if covers(word, own_word):
                    return True
        return False

    def find_defence(self, entries: Iterable[str]) -> Defence | None:
        """Return the entry of a sheet that applies to this part and has the fewest exceptions."""
        best = None
        for entry in entries:
            defence = Defence.parse(entry) if self._read_exceptions else Defence(against=entry)
            if not covers(defence.against, self.type) or self.matches_any(defence.exceptions):
                continue
            if best is None or len(defence.exceptions) < len(best.exceptions):
                best = defence
        return best

    def is_subject_to(self, defence: Defence) -> bool:
        """Return whether a threshold or a reduction, which hold against all types, applies."""
        if self.stopped or self.vulnerability:
            return False
        return not self.matches_any(defence.exceptions)

    def add_step(self, verb: str, left: int, cause: str = "") -> None:
        """Set the points that are left, and record how: `halved to 4 by resistance`."""
        self.left = left
        self.steps.append(f"{verb} to {left} by {cause}" if cause else f"{verb} to {left}")

    def stop(self, cause: str) -> None:
        """Record that a defence stops this part outright, so that no later one applies."""
        self.left = 0
        self.stopped = True
        self.steps.append(f"stopped by {cause}")


def _named(name: str, defence: Defence) -> str:
    """Return the name of a defence, with any exceptions that it has."""
    if defence.exceptions:
        return f"{name} except to {listing(defence.exceptions, 'or')}"
    return name


def half(points: int) -> int:
    """Return half the points, rounded up."""
    return (points + 1) // 2


def total_left(parts: Iterable[DefendedPart]) -> int:
    """Return the damage that is left of all the parts together."""
    return sum(part.left for part in parts)


def defend(party: Party, target: Creature, blow: Blow, *, halved: bool) -> list[DefendedPart]:
    """Return the parts of a blow after the target's defences.

    Each part meets the defences against its own type. Halving, the threshold and the reduction
    apply once to the whole blow.
    """
    read_exceptions = party.format >= EXCEPTIONS_FORMAT
    parts = []
    for rolled in blow.parts:
        parts.append(DefendedPart(rolled, blow.using, target, read_exceptions=read_exceptions))

    if halved:
        _halve(parts)
    for part in parts:
        if not part.vulnerability:
            _apply_immunity_and_resistance(party.rules, target, part, halved=halved)
    if target.threshold:
        _apply_threshold(target, parts)
    for part in parts:
        if not part.stopped:
            _apply_multipliers(party.rules, target, part)
    if target.reduction:
        _apply_reduction(target, parts)
    if target.absorb:
        _apply_absorption(target, parts)
    return parts


def _halve(parts: list[DefendedPart]) -> None:
    """Halve the parts by their running total, so that the blow is rounded up only once."""
    total_before = 0
    for part in parts:
        total_after = total_before + part.rolled
        part.add_step("halved", half(total_after) - half(total_before))
        total_before = total_after


def _apply_immunity_and_resistance(
    rules: Rules, target: Creature, part: DefendedPart, *, halved: bool
) -> None:
    """Apply an immunity, or else a MythCraft resistance, which stops only halved damage."""
    if immunity := part.find_defence(target.immune):
        part.stop(_named("immunity", immunity))
        return
    if rules.damage.classic:
        return
    if resistance := part.find_defence(target.resist):
        if halved:
            part.stop(_named("resistance", resistance))
        else:
            part.steps.append("since resistance only changes the attack roll")


def _apply_threshold(target: Creature, parts: list[DefendedPart]) -> None:
    """Stop the parts of a blow whose total is under the target's threshold."""
    threshold = Defence.parse(target.threshold)
    if total_left(parts) >= int(threshold.against):
        return
    for part in parts:
        if part.is_subject_to(threshold):
            part.stop(_named(f"a threshold of {threshold.against}", threshold))


def _apply_multipliers(rules: Rules, target: Creature, part: DefendedPart) -> None:
    """Halve for an affinity. Classic rules also double for vulnerable, or halve for resist."""
    classic = rules.damage.classic
    if affinity := part.find_defence(target.affinity):
        part.add_step("halved", half(part.left), _named("affinity", affinity))
    if part.vulnerability and classic:
        part.add_step("doubled", 2 * part.left, _named("vulnerability", part.vulnerability))
    elif part.vulnerability:
        part.steps.append("since vulnerability only gets past defences")
    elif classic and (resistance := part.find_defence(target.resist)):
        part.add_step("halved", half(part.left), _named("resistance", resistance))


def _apply_reduction(target: Creature, parts: list[DefendedPart]) -> None:
    """Take the target's damage reduction off the parts in turn, until it is used up."""
    reduction = Defence.parse(target.reduction)
    unspent = int(reduction.against)
    for part in parts:
        if unspent and part.is_subject_to(reduction):
            spent = min(unspent, part.left)
            part.add_step("cut", part.left - spent, _named(f"a reduction of {unspent}", reduction))
            unspent -= spent


def _apply_absorption(target: Creature, parts: list[DefendedPart]) -> None:
    """Take the largest absorption that applies off each part. Each counts once for a blow."""
    unspent = dict(target.absorb)
    for part in parts:
        if part.stopped:
            continue
        candidates = []
        for entry, points in unspent.items():
            defence = part.find_defence([entry])
            if points and defence:
                candidates.append((points, defence, entry))
        if candidates:
            points, defence, entry = max(candidates)
            absorbed = min(points, part.left)
            unspent[entry] = points - absorbed
            part.add_step("cut", part.left - absorbed, _named(f"absorbing {points}", defence))
