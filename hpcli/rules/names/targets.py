"""Finding the creatures that a typed name means."""

import re
from collections.abc import Iterable, Sequence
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
    found = []
    for target in _collect_targets(party, names):
        if target.by_name or _counts_among_several(target.creature):
            found.append(target)
    if dead:
        return found

    alive = []
    for target in found:
        if target.by_name:
            _require_available(party, target.creature, markers=markers)
        if not is_dead(party.rules, target.creature):
            alive.append(target)
    return alive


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
                found[creature.key] = Target(creature=creature, by_name=by_name)
        for creature in _only_foes_who_are_away(party, name, creatures):
            found[creature.key] = Target(creature=creature, by_name=True)
    for key in left_out:
        found.pop(key, None)
    return list(found.values())


def _only_foes_who_are_away(party: Party, name: str, creatures: list[Creature]) -> list[Creature]:
    """Return the living whom a word such as `goblins` means, if all are foes that are away.

    They count as named singly, since to skip them would be to do nothing. `foes` still skips them.
    """
    if fold(name) in SIDES or not any(creature.away for creature in creatures):
        return []
    alive = [creature for creature in creatures if not is_dead(party.rules, creature)]
    if all(creature.foe and creature.away for creature in alive):
        return alive
    return []


def _counts_among_several(creature: Creature) -> bool:
    """Return whether a word for several, such as `party`, includes this creature."""
    return not creature.away and not creature.nature.is_marker


def _require_available(party: Party, creature: Creature, *, markers: bool) -> None:
    """Refuse a creature that is dead or away, or is a marker where `markers` is not set."""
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
    found = targets(party, names, dead=dead, markers=markers)
    return [target.creature for target in found]


def find_one(party: Party, name: str, *, dead: bool = False, markers: bool = False) -> Creature:
    """Return the creature that a name means, or raise BadInput if it means none or several."""
    found = find(party, name, dead=dead, markers=markers)
    if len(found) != 1:
        meant = listing(_typed_keys(found), most=8) or "nobody alive"
        raise BadInput(f"{name!r} means {meant}.", "Name one creature here.")
    return found[0]


def is_whole_name(party: Party, name: str) -> bool:
    """Return whether a name is somebody's key or name, or its plural, and is not abbreviated."""
    everybody = list(party.creatures.values())
    spelling = plain_slug(name)
    for creature in everybody:
        if spelling in (plain_slug(creature.key), plain_slug(creature.name)):
            return True
    return bool(copies.plural(name, everybody))


def _match(party: Party, name: str) -> _Match:
    """Return what one name means, trying the exact readings before the loose ones."""
    if name in party.creatures:
        return _Match([party.creatures[name]], by_name=True)
    everybody = list(party.creatures.values())
    if found := _find_by_exact_name(name, everybody):
        return _match_only_one(name, found)
    if name == ".":
        return _match_whoever_is_up(party)
    several = _match_several(name, everybody)
    if several is not None:
        return several
    parts = _split_at_commas(party, name)
    if len(parts) > 1:
        return _match_each(party, parts)
    return _match_loosely(party, name, everybody)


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
        found, has_one_number = numbered
        return _Match(found, by_name=has_one_number)
    if found := copies.plural(name, everybody, roughly=True):
        return _Match(found, by_name=False)
    raise _unknown_name_error(name, party)


def _match_only_one(name: str, found: list[Creature]) -> _Match:
    """Return the one creature that was found, or raise BadInput if there are several."""
    if len(found) == 1:
        return _Match(found, by_name=True)
    stems = set()
    for creature in found:
        stem, _ = copies.stem_and_number(creature.key)
        stems.add(stem)
    word_for_all = ""
    if len(stems) == 1:
        word_for_all = slug(stems.pop()) + "s"
    raise copies.ambiguous_name_error(name, _typed_keys(found), word_for_all)


def _match_whoever_is_up(party: Party) -> _Match:
    """Return those whose turn it is, which is what `.` means."""
    if not party.fight:
        raise BadInput("`.` means whoever's turn it is, but there is no fight.", "Give a name.")
    keys = order.acting_keys(party.creatures, party.fight)
    acting = [party.creatures[key] for key in keys]
    return _Match(acting, by_name=len(acting) == 1)


def _match_several(name: str, everybody: list[Creature]) -> _Match | None:
    """Match a side, a wildcard pattern or a plural, or return None. A side may be empty."""
    word = fold(name)
    if word in SIDES:
        found = [creature for creature in everybody if creature.nature.side == word]
        return _Match(found, by_name=False)
    if "*" in word or "?" in word:
        found = _find_by_wildcards(word, everybody)
    elif "," in name:
        return None
    else:
        found = copies.plural(name, everybody)
    if not found:
        return None
    return _Match(found, by_name=False)


def _match_each(party: Party, names: list[str]) -> _Match:
    """Match the names of a list, which counts as named singly only if each of them is."""
    matches = [_match(party, name) for name in names]
    creatures = []
    for match in matches:
        creatures += match.creatures
    return _Match(creatures, by_name=all(match.by_name for match in matches))


def _split_at_commas(party: Party, name: str) -> list[str]:
    """Return the names between commas. A bare number stays with the name before it: `g1,3`."""
    parts: list[str] = []
    for part in name.split(","):
        if parts and re.fullmatch(copies.NUMBER_OR_RANGE, part) and part not in party.creatures:
            parts[-1] += f",{part}"
        else:
            parts.append(part)
    return parts


def _find_by_exact_name(name: str, everybody: list[Creature]) -> list[Creature]:
    """Return those with this key, or else with this name, in any letter case."""
    word = fold(name)
    if by_key := [creature for creature in everybody if fold(creature.key) == word]:
        return by_key
    return [creature for creature in everybody if fold(creature.name) == word]


def _find_by_wildcards(word: str, everybody: list[Creature]) -> list[Creature]:
    """Return those whose key or name fits a folded word with `*` or `?` in it."""
    pattern = word.replace("[", "[[]")  # a bracket stands for itself
    found = []
    for creature in everybody:
        if fnmatchcase(fold(creature.key), pattern) or fnmatchcase(fold(creature.name), pattern):
            found.append(creature)
    return found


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
        found = []
        for creature in everybody:
            fits_key = pattern.search(plain_slug(creature.key))
            if fits_key or pattern.search(plain_slug(creature.name)):
                found.append(creature)
        if found:
            return found
    return []


def _typed_keys(creatures: Iterable[Creature]) -> list[str]:
    """Return the key of each creature, spelled as the user would type it."""
    return [shell_spelling(creature.key) for creature in creatures]


def _unknown_name_error(name: str, party: Party) -> BadInput:
    """Return the error for a name that means nobody, with the most useful hint."""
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
