"""Finding the creatures that a typed name means."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from hpcli.rules.dice.notation import looks_like_amount
from hpcli.rules.errors import BadInput, Correction, Hint, Refused
from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party, keys_of
from hpcli.rules.model.roles import PLURALS, SIDES
from hpcli.rules.model.states import is_dead, is_retired
from hpcli.rules.words import fold, listing, plain_slug, shell_spelling, slug, unknown_word_error

from . import copies

Names = str | Sequence[str]

_NEAR_ENOUGH = 0.72  # `wern` is so near to `wren`, and `party.txt` is not to `party`


class Except(str):
    """A name whose creatures are left out of those that the other names mean."""

    __slots__ = ()


class Target(NamedTuple):
    """A creature that a command is aimed at."""

    creature: Creature
    # Whether it was named singly, rather than by a word for several such as `party`. Where a rule
    # cannot apply, it refuses a creature that was named singly, and skips one of several.
    by_name: bool


class _Match(NamedTuple):
    """The creatures that one typed name means, and whether it names each of them singly."""

    creatures: list[Creature]
    by_name: bool


def targets(
    party: Party, names: Names, *, dead: bool = False, markers: bool = False
) -> list[Target]:
    """Return everybody that the names mean, once each.

    A word for several skips markers, those who are away, and without `dead` the dead. Naming any
    of these singly is refused, unless `dead` is set. `markers` allows only the naming of markers.
    """
    found = [
        Target(creature, by_name)
        for creature, by_name in _collect_targets(party, names)
        if by_name or not (creature.away or creature.nature.is_marker)
    ]
    if dead:
        return found
    for creature, by_name in found:
        if by_name:
            _require_available(party, creature, markers=markers)
    return [target for target in found if not is_dead(party.rules, target.creature)]


def skipped(party: Party, names: Names) -> list[Creature]:
    """Return the dead and the absent whom a word for several leaves out, but not the retired."""
    left_out = []
    for creature, by_name in _collect_targets(party, names):
        is_out_of_play = creature.away or is_dead(party.rules, creature)
        if is_out_of_play and not by_name and not is_retired(party.rules, creature):
            left_out.append(creature)
    return left_out


def _collect_targets(party: Party, names: Names) -> list[Target]:
    """Return everybody that the names match, once each, without those of any `Except`."""
    if isinstance(names, str):
        names = [names]
    found: dict[str, Target] = {}
    left_out: list[str] = []
    for name in names:
        creatures, by_name = _match(party, name)
        if isinstance(name, Except):
            left_out += keys_of(creatures)
            continue
        for creature in creatures:
            if by_name or creature.key not in found:
                found[creature.key] = Target(creature, by_name)
        for creature in _only_foes_who_are_away(party, name, creatures):
            found[creature.key] = Target(creature, by_name=True)
    return [target for key, target in found.items() if key not in left_out]


def _only_foes_who_are_away(party: Party, name: str, creatures: list[Creature]) -> list[Creature]:
    """Return the living whom a word such as `goblins` means, if all are foes that are away.

    They count as named singly, since to skip them would be to do nothing. `foes` still skips them.
    """
    if fold(name) in SIDES or not any(creature.away for creature in creatures):
        return []
    alive = [creature for creature in creatures if not is_dead(party.rules, creature)]
    return alive if all(creature.foe and creature.away for creature in alive) else []


def _require_available(party: Party, creature: Creature, *, markers: bool) -> None:
    if creature.nature.is_marker and not markers:
        raise Refused(f"{creature.name} is a marker: it has a turn, but no HP.")
    if is_dead(party.rules, creature):
        raise Refused(f"{creature.name} is dead.", Hint("revive", creature.key))
    if creature.away:
        raise Refused(f"{creature.name} is away.", Hint("come_back", creature.key))


def find(
    party: Party, names: Names, *, dead: bool = False, markers: bool = False
) -> list[Creature]:
    """Return the creatures that the names mean. The options are those of `targets`."""
    return [creature for creature, _ in targets(party, names, dead=dead, markers=markers)]


def find_any(party: Party, names: Names) -> list[Creature]:
    """Return all whom the names mean, dead or alive, or nobody if any name is bad."""
    try:
        return find(party, names, dead=True)
    except BadInput:
        return []


def find_one(party: Party, name: str, *, dead: bool = False, markers: bool = False) -> Creature:
    """Return the creature that a name means, or raise BadInput if it means none or several."""
    found = find(party, name, dead=dead, markers=markers)
    if len(found) != 1:
        meant = listing(map(shell_spelling, keys_of(found)), most=8) or "nobody alive"
        raise BadInput(f"{name!r} means {meant}.", "Name one creature here.")
    return found[0]


def is_whole_name(party: Party, name: str) -> bool:
    """Return whether a name is somebody's key or name, or its plural, and is not abbreviated."""
    everybody = list(party.creatures.values())
    is_in_full = any(plain_slug(name) in copies.spellings(creature) for creature in everybody)
    return is_in_full or bool(copies.plural(name, everybody))


def _match(party: Party, name: str) -> _Match:
    """Return what one name means, trying the exact readings before the loose ones."""
    if name in party.creatures:
        return _Match([party.creatures[name]], by_name=True)
    everybody = list(party.creatures.values())
    word = fold(name)
    by_key = [creature for creature in everybody if fold(creature.key) == word]
    if found := by_key or [creature for creature in everybody if fold(creature.name) == word]:
        return _match_only_one(name, found)
    if name == ".":
        return _match_whoever_is_up(party)
    if word in SIDES:
        found = [creature for creature in everybody if creature.nature.side == word]
        return _Match(found, by_name=False)
    if found := _find_several(name, everybody):
        return _Match(found, by_name=False)
    parts = _split_at_commas(party, name)
    if len(parts) == 1:
        return _match_loosely(party, name, everybody)
    matches = [_match(party, part) for part in parts]
    found = [creature for match in matches for creature in match.creatures]
    return _Match(found, by_name=all(match.by_name for match in matches))


def _match_loosely(party: Party, name: str, everybody: list[Creature]) -> _Match:
    """Match a partial name, a role's plural, numbered copies or a rough plural, or else raise."""
    if found := _find_by_partial_name(name, everybody):
        # With Cray-leeches 1 and 2, `leeches` is no start of one name, but means both.
        if len(found) > 1 and copies.share_a_plural_name(name, found):
            return _Match(found, by_name=False)
        return _match_only_one(name, found)
    if role := PLURALS.get(fold(name)):
        found = [creature for creature in everybody if creature.role_in_force == role]
        return _Match(found, by_name=False)
    if numbered := copies.find_numbered(name, everybody):
        return _Match(*numbered)
    if found := copies.plural(name, everybody, roughly=True):
        return _Match(found, by_name=False)
    raise _unknown_name_error(name, party)


def _match_only_one(name: str, found: list[Creature]) -> _Match:
    if len(found) == 1:
        return _Match(found, by_name=True)
    keys = keys_of(found)
    stems = {copies.stem_and_number(key)[0] for key in keys}
    word_for_all = f"{slug(stems.pop())}s" if len(stems) == 1 else ""
    raise copies.ambiguous_name_error(name, list(map(shell_spelling, keys)), word_for_all)


def _match_whoever_is_up(party: Party) -> _Match:
    if not party.fight:
        raise BadInput("`.` means whoever's turn it is, but there is no fight.", "Give a name.")
    acting = [party.creatures[key] for key in order.acting_keys(party.creatures, party.fight)]
    return _Match(acting, by_name=len(acting) == 1)


def _find_several(name: str, everybody: list[Creature]) -> list[Creature]:
    """Return those whom a plural means, or a pattern with `*` or `?` in it."""
    pattern = fold(name).replace("[", "[[]")  # a bracket stands for itself
    if "*" not in pattern and "?" not in pattern:
        return [] if "," in name else copies.plural(name, everybody)
    return [
        creature
        for creature in everybody
        if fnmatchcase(fold(creature.key), pattern) or fnmatchcase(fold(creature.name), pattern)
    ]


def _split_at_commas(party: Party, name: str) -> list[str]:
    """Return the names between commas. A bare number stays with the name before it: `g1,3`."""
    parts: list[str] = []
    for part in name.split(","):
        if parts and re.fullmatch(copies.NUMBER_OR_RANGE, part) and part not in party.creatures:
            parts[-1] += f",{part}"
        else:
            parts.append(part)
    return parts


def _find_by_partial_name(name: str, everybody: list[Creature]) -> list[Creature]:
    """Return those whose key or name fits best, ignoring accents and punctuation.

    The whole name fits best, then its start, then a later word's start, then each word's start.
    """
    spelling = plain_slug(name)
    if not spelling or any(mark in name for mark in "*?,/"):
        return []
    start = re.escape(spelling)
    if spelling[-1].isdigit():
        start += r"(?!\d)"  # `goblin-1` is not the start of Goblin 12
    patterns = [f"^{start}$", f"^{start}"]
    if not looks_like_amount(name) and not spelling.isdigit():  # a stray 5 must not mean Goblin 5
        patterns.append(f"-{start}")
    start_of_each_word = start.replace(r"\-", "[^-]*-")
    patterns.append(f"^{start_of_each_word}")

    for pattern in map(re.compile, patterns):
        if found := [one for one in everybody if any(map(pattern.search, copies.spellings(one)))]:
            return found
    return []


def _unknown_name_error(name: str, party: Party) -> BadInput:
    cause = f"Nobody is called {name!r}."
    if looks_like_amount(name):
        return BadInput(cause, Hint("word_order"))
    if not party.creatures:
        return BadInput(cause, Hint("add_creature"))
    if fold(name) in ("all", "everyone", "everybody"):
        corrections = [Correction(name, word) for word in ("party", "foes", "party,foes")]
        return BadInput(cause, "Say party, foes or both.", corrections=corrections)
    choices = [*map(shell_spelling, party.creatures), *SIDES]
    return unknown_word_error(cause, name, choices, _NEAR_ENOUGH)
