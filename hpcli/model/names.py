"""Finding the creatures that a typed name means, such as `marc`, `party`, `goblins` or `g2-4`."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from . import turn_order
from .condition_terms import built_in_names, known_names
from .dice import looks_like_amount
from .errors import AmbiguousName, BadInput, Correction, Hint, Refused
from .party import PLURALS, SIDES, Creature, Party, keys_of
from .settings import Rules
from .states import STATES, is_dead, is_retired
from .words import (
    choose_from,
    fold,
    is_one_slip,
    listing,
    lookup,
    lower,
    plain_slug,
    plurals,
    shell_spelling,
    slug,
    unknown_word_error,
)

NUMBER_OR_RANGE = r"[0-9]{1,9}(?:-[0-9]{1,9})?"
_SINGULAR_ENDINGS = ("ss", "us", "is", "os", "as", "clops", "atops")  # as of `boss` and `mantis`


class _Kind:
    """The creatures whose name or key is one stem, with or without a number after it."""

    def __init__(self, stem: str) -> None:
        self.stem = stem  # such as `goblin_archer`
        self.copies: dict[str, Creature] = {}  # by key
        self.numbers: dict[str, int] = {}  # by key
        self.is_numbered = False  # whether any copy has its number written out

    def has_plural(self) -> bool:
        """Return whether a plural can mean this kind: `jos` is not the plural of the hero Jo."""
        return self.is_numbered or any(copy.nature.side == "foes" for copy in self.copies.values())

    def endings(self) -> list[str]:
        """Return the stem without its first words: `archer` for `goblin_archer`."""
        words = self.stem.split("_")
        return ["_".join(words[start:]) for start in range(1, len(words))]

    def initials(self) -> str:
        """Return the first letter of each word: `ga` for `goblin_archer`."""
        return "".join(word[:1] for word in self.stem.split("_"))

    def copies_in(self, ranges: list[range]) -> dict[str, Creature]:
        """Return the copies with these numbers by key, or none if any range has no copy."""
        found: dict[str, Creature] = {}
        for numbers in ranges:
            keys = [key for key, number in self.numbers.items() if number in numbers]
            if not keys:
                return {}
            found |= {key: self.copies[key] for key in keys}
        return found


@lru_cache(maxsize=4096)
def stem_and_number(key: str) -> tuple[str, int]:
    """Return the stem and number of a key: `goblin-3` is copy 3 of `goblin`, and `goblin` is 1."""
    folded = fold(key)
    match = re.fullmatch(r"(.+)_([0-9]{1,9})", folded)
    return (match[1], int(match[2])) if match else (folded, 1)


def spellings(creature: Creature) -> tuple[str, str]:
    """Return a creature's name and its key, without accents and punctuation."""
    return plain_slug(creature.name), plain_slug(creature.key)


def _group_by_kind(everybody: Iterable[Creature]) -> list[_Kind]:
    """Return all the kinds. A creature is in two if its name and its key have different stems."""
    kinds: dict[str, _Kind] = {}
    for creature in everybody:
        for spelling in spellings(creature):
            stem, number = stem_and_number(spelling)
            kind = kinds.setdefault(stem, _Kind(stem))
            kind.copies[creature.key] = creature
            kind.numbers[creature.key] = number
            if stem != fold(spelling):
                kind.is_numbered = True
    return list(kinds.values())


def plural(name: str, everybody: Sequence[Creature], *, roughly: bool = False) -> list[Creature]:
    """Return the copies that `goblins` means, or with `roughly` that `archers` or `gobs` means."""
    word = fold(plain_slug(name))
    if not word.endswith(("s", "men")):
        return []
    kinds = [kind for kind in _group_by_kind(everybody) if kind.has_plural()]
    if roughly:
        matches = _kinds_for_rough_plural(word, kinds)
    else:
        matches = [kind for kind in kinds if word in plurals(kind.stem)]
    copies = {key: copy for kind in matches for key, copy in kind.copies.items()}
    return list(copies.values())


def share_a_plural_name(name: str, creatures: Sequence[Creature]) -> bool:
    """Return whether creatures are copies of one kind, whose own name ends in this plural."""
    word = fold(plain_slug(name))
    if not word.endswith("s") or word.endswith(_SINGULAR_ENDINGS):
        return False
    stems = {stem_and_number(plain_slug(creature.name))[0] for creature in creatures}
    return len(stems) == 1 and f"_{stems.pop()}".endswith(f"_{word}")


def _kinds_for_rough_plural(word: str, kinds: list[_Kind]) -> list[_Kind]:
    """Return the kinds whose last words have this plural, as `archers` for Goblin Archer.

    Failing that, return the one numbered kind that starts with its singular, as for `gobs`.
    """
    if by_ending := [kind for kind in kinds if any(word in plurals(end) for end in kind.endings())]:
        return by_ending
    start = word.removesuffix("s")
    by_start = [kind for kind in kinds if kind.is_numbered and kind.stem.startswith(start)]
    return by_start if len(by_start) == 1 and len(word) > 2 else []


def find_numbered(name: str, everybody: Iterable[Creature]) -> tuple[list[Creature], bool] | None:
    """Return the copies that `g3`, `g2-4` or `g1,3` means, and whether just one number was typed.

    Return None if it names no kind. Raise BadInput if no kind, or several, have those numbers.
    """
    # Some letters, perhaps a separator, and then numbers or ranges with commas between them.
    pattern = rf"(.*?[^-_ #0-9])[-_ #]?({NUMBER_OR_RANGE}(?:,{NUMBER_OR_RANGE})*)"
    match = re.fullmatch(pattern, name)
    if not match:
        return None
    letters, numbers = match.groups()
    kinds = _kinds_for_abbreviation(fold(plain_slug(letters)), everybody)
    if not kinds:
        return None
    # A range may be written backwards. A kind with a copy at every end of them is preferred.
    bounds = [sorted(map(int, part.split("-"))) for part in numbers.split(",")]
    ranges = [range(ends[0], ends[-1] + 1) for ends in bounds]
    all_ends = {end for ends in bounds for end in ends}
    kinds = [kind for kind in kinds if all_ends.issubset(kind.numbers.values())] or kinds

    # Two kinds that give the same creatures, one by name and one by key, are one reading.
    readings = {}
    for kind in kinds:
        if copies := kind.copies_in(ranges):
            readings[frozenset(copies)] = (kind.stem, copies)
    if not readings:
        keys = [shell_spelling(key) for kind in kinds for key in kind.copies]
        raise BadInput(f"Nobody is called {name!r}.", choose_from(keys))
    if len(readings) > 1:
        spelled_out = [f"{slug(stem)}-{numbers}" for stem, _ in readings.values()]
        raise ambiguous_name_error(name, spelled_out)
    [(_, copies)] = readings.values()
    return list(copies.values()), numbers.isdigit()


def _kinds_for_abbreviation(abbreviation: str, everybody: Iterable[Creature]) -> list[_Kind]:
    """Return the kinds with this stem; else with this start, a later word's start, or initials.

    Only numbered kinds count, so `g1` is not the Goblin Boss.
    """
    if not abbreviation:
        return []
    kinds = [kind for kind in _group_by_kind(everybody) if kind.is_numbered]
    return (
        [kind for kind in kinds if kind.stem == abbreviation]
        or [kind for kind in kinds if kind.stem.startswith(abbreviation)]
        or [kind for kind in kinds if f"_{abbreviation}" in kind.stem]
        or [kind for kind in kinds if kind.initials() == abbreviation]
    )


def ambiguous_name_error(name: str, meant: Sequence[str], word_for_all: str = "") -> BadInput:
    """Return the error for a name that could be any of `meant`, with a correction for each."""
    choices = listing(meant, "or", most=8)
    hint = "Type more of the name."
    if word_for_all:
        hint = f"Type more of the name, or {word_for_all} for all of them."
    corrections = [Correction(name, choice) for choice in meant]
    return AmbiguousName(f"{name!r} could be {choices}.", hint, corrections=corrections)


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
    is_in_full = any(plain_slug(name) in spellings(creature) for creature in everybody)
    return is_in_full or bool(plural(name, everybody))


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
        if len(found) > 1 and share_a_plural_name(name, found):
            return _Match(found, by_name=False)
        return _match_only_one(name, found)
    if role := PLURALS.get(fold(name)):
        found = [creature for creature in everybody if creature.role_in_force == role]
        return _Match(found, by_name=False)
    if numbered := find_numbered(name, everybody):
        return _Match(*numbered)
    if found := plural(name, everybody, roughly=True):
        return _Match(found, by_name=False)
    raise _unknown_name_error(name, party)


def _match_only_one(name: str, found: list[Creature]) -> _Match:
    if len(found) == 1:
        return _Match(found, by_name=True)
    keys = keys_of(found)
    stems = {stem_and_number(key)[0] for key in keys}
    word_for_all = f"{slug(stems.pop())}s" if len(stems) == 1 else ""
    raise ambiguous_name_error(name, list(map(shell_spelling, keys)), word_for_all)


def _match_whoever_is_up(party: Party) -> _Match:
    if not party.fight:
        raise BadInput("`.` means whoever's turn it is, but there is no fight.", "Give a name.")
    acting = [party.creatures[key] for key in turn_order.acting_keys(party.creatures, party.fight)]
    return _Match(acting, by_name=len(acting) == 1)


def _find_several(name: str, everybody: list[Creature]) -> list[Creature]:
    """Return those whom a plural means, or a pattern with `*` or `?` in it."""
    pattern = fold(name).replace("[", "[[]")  # a bracket stands for itself
    if "*" not in pattern and "?" not in pattern:
        return [] if "," in name else plural(name, everybody)
    return [
        creature
        for creature in everybody
        if fnmatchcase(fold(creature.key), pattern) or fnmatchcase(fold(creature.name), pattern)
    ]


def _split_at_commas(party: Party, name: str) -> list[str]:
    """Return the names between commas. A bare number stays with the name before it: `g1,3`."""
    parts: list[str] = []
    for part in name.split(","):
        if parts and re.fullmatch(NUMBER_OR_RANGE, part) and part not in party.creatures:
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
        if found := [one for one in everybody if any(map(pattern.search, spellings(one)))]:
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


def may_be_a_slip(typed: str, words: Iterable[str]) -> bool:
    """Return whether the start of a name is one letter from any word, as `por` is from `for`."""
    return typed.isalpha() and any(is_one_slip(typed, word) for word in words)


def refuse_likely_slip(rules: Rules, name: str) -> None:
    """Raise `BadInput` for a condition that is one letter from a state, or from one with rules.

    Such a name is accepted once the party file defines it.
    """
    if lookup(name, (*STATES, *known_names(), *rules.conditions)):
        return
    refuse_stabilising(name)
    typed = lower(name)
    for word in (*STATES, *rules.conditions, *built_in_names()):
        if is_one_slip(typed, lower(word)) or typed.replace("ie", "y") == word:  # `dieing`
            cause = f"{name!r} looks like a slip for {word}."
            hint = "To keep that name, define it under [rules.conditions] in the party file."
            raise BadInput(cause, hint, corrections=[Correction(name, word)])


def refuse_stabilising(word: str) -> None:
    """Raise `BadInput` for `stable` and `stabilize`, since a label would not stop anybody dying."""
    if lower(word) == "stable" or lower(word).startswith("stabili"):
        raise BadInput("These rules have no stabilising.", Hint("ask_options", "NAME"))
