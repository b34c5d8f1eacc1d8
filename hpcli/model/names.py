"""Finding the creatures that a typed name means, such as `marc`, `party`, `goblins` or `g2-4`."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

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

WHOEVER_IS_UP = "."
# These are no names, since they could mean either side, or both.
EVERYBODY = ("all", "everyone", "everybody")
MEANINGS_OF_EVERYBODY = (("party",), ("foes",), ("party", "foes"))

_NUMBER_OR_RANGE = r"[0-9]{1,9}(?:-[0-9]{1,9})?"
_SINGULAR_ENDINGS = ("ss", "us", "is", "os", "as", "clops", "atops")  # as of `boss` and `mantis`
_NEAR_ENOUGH = 0.72  # `wern` is so near to `wren`, and `party.txt` is not to `party`

Names = str | Sequence[str]
_Match = tuple[list[str], bool]  # the keys that a name means, and whether it names each singly


class Except(str):
    """A name whose creatures are left out of those that the other names mean."""

    __slots__ = ()


class Target(NamedTuple):
    """A creature that a command is aimed at."""

    creature: Creature
    # Whether it was named singly, rather than by a word for several such as `party`. Where a rule
    # cannot apply, it refuses a creature that was named singly, and skips one of several.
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
        for creature, by_name in _all_targets(party, names)
        if by_name or not (creature.away or creature.nature.is_marker)
    ]
    if dead:
        return found
    for creature in (target.creature for target in found if target.by_name):
        if creature.nature.is_marker and not markers:
            raise Refused(f"{creature.name} is a marker: it has a turn, but no HP.")
        if is_dead(party.rules, creature):
            raise Refused(f"{creature.name} is dead.", Hint("revive", creature.key))
        if creature.away:
            raise Refused(f"{creature.name} is away.", Hint("come_back", creature.key))
    return [target for target in found if not is_dead(party.rules, target.creature)]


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


def skipped(party: Party, names: Names) -> list[Creature]:
    """Return the dead and the absent whom a word for several leaves out, but not the retired."""
    unnamed = [creature for creature, by_name in _all_targets(party, names) if not by_name]
    out_of_play = [one for one in unnamed if one.away or is_dead(party.rules, one)]
    return [one for one in out_of_play if not is_retired(party.rules, one)]


def _all_targets(party: Party, names: Names) -> list[Target]:
    found: dict[str, bool] = {}  # whether each key was named singly
    left_out: list[str] = []
    for name in [names] if isinstance(names, str) else names:
        keys, by_name = _match(party, name)
        if isinstance(name, Except):
            left_out += keys
            continue
        absent = _only_absent_foes(party, name, keys)
        for key in keys:
            found[key] = by_name or key in absent or found.get(key, False)
    return [Target(party.creatures[key], found[key]) for key in found if key not in left_out]


def _only_absent_foes(party: Party, name: str, keys: list[str]) -> list[str]:
    """Return the living whom a word such as `goblins` means, if all are foes that are away.

    They count as named singly, since to skip them would be to do nothing. `foes` still skips them.
    """
    creatures = [party.creatures[key] for key in keys]
    if fold(name) in SIDES or not any(one.away for one in creatures):
        return []
    alive = [one for one in creatures if not is_dead(party.rules, one)]
    return [one.key for one in alive] if all(one.foe and one.away for one in alive) else []


# One name


def spellings(creature: Creature) -> tuple[str, str]:
    """Return a creature's name and its key, without accents and punctuation."""
    return plain_slug(creature.name), plain_slug(creature.key)


def is_whole_name(party: Party, name: str) -> bool:
    """Return whether a name is somebody's key or name, or its plural, and is not abbreviated."""
    is_in_full = any(plain_slug(name) in spellings(one) for one in party.creatures.values())
    return is_in_full or bool(_plural(party, name))


def are_keys(party: Party, words: Iterable[str]) -> bool:
    """Return whether each word is a key. Such words name several, whatever they spell together."""
    return all(word in party.creatures for word in words)


def _match(party: Party, name: str) -> _Match:
    """Return what one name means, trying the exact readings before the loose ones."""
    if name in party.creatures:
        return [name], True
    everybody = party.creatures.values()
    word = fold(name)
    by_key = [key for key in party.creatures if fold(key) == word]
    if keys := by_key or [one.key for one in everybody if fold(one.name) == word]:
        return _only_one(name, keys)
    if name == WHOEVER_IS_UP:
        if not party.fight:
            cause = f"`{name}` means whoever's turn it is, but there is no fight."
            raise BadInput(cause, "Give a name.")
        from .turn_order import acting_keys

        keys = acting_keys(party.creatures, party.fight)
        return keys, len(keys) == 1
    if word in SIDES:
        return [one.key for one in everybody if one.nature.side == word], False
    if keys := _pattern_or_plural(party, name):
        return keys, False
    parts = _split_at_commas(party, name)
    if len(parts) == 1:
        return _match_loosely(party, name)
    matches = [_match(party, part) for part in parts]
    return [key for keys, _ in matches for key in keys], all(by_name for _, by_name in matches)


def _match_loosely(party: Party, name: str) -> _Match:
    if keys := _partial_name(party, name):
        # With Cray-leeches 1 and 2, `leeches` is no start of one name, but means both.
        if len(keys) > 1 and _share_a_plural_name(party, name, keys):
            return keys, False
        return _only_one(name, keys)
    if role := PLURALS.get(fold(name)):
        return [key for key, one in party.creatures.items() if one.role_in_force == role], False
    if numbered := _numbered_copies(party, name):
        return numbered
    if keys := _rough_plural(party, name):
        return keys, False
    raise _unknown_name_error(party, name)


def _only_one(name: str, keys: list[str]) -> _Match:
    if len(keys) == 1:
        return keys, True
    stems = {stem_and_number(key)[0] for key in keys}
    word_for_all = f"{slug(stems.pop())}s" if len(stems) == 1 else ""
    raise ambiguous_name_error(name, list(map(shell_spelling, keys)), word_for_all)


def _pattern_or_plural(party: Party, name: str) -> list[str]:
    if "*" not in name and "?" not in name:
        return [] if "," in name else _plural(party, name)
    pattern = fold(name).replace("[", "[[]")  # a bracket stands for itself
    return [
        key
        for key, creature in party.creatures.items()
        if fnmatchcase(fold(key), pattern) or fnmatchcase(fold(creature.name), pattern)
    ]


def _split_at_commas(party: Party, name: str) -> list[str]:
    """Return the names between commas. A bare number stays with the name before it: `g1,3`."""
    parts: list[str] = []
    for part in name.split(","):
        if parts and re.fullmatch(_NUMBER_OR_RANGE, part) and part not in party.creatures:
            parts[-1] += f",{part}"
        else:
            parts.append(part)
    return parts


def _partial_name(party: Party, name: str) -> list[str]:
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
    patterns.append("^" + start.replace(r"\-", "[^-]*-"))

    everybody = party.creatures.values()
    for pattern in map(re.compile, patterns):
        if keys := [one.key for one in everybody if any(map(pattern.search, spellings(one)))]:
            return keys
    return []


# Copies. Those of one kind have one stem, such as `goblin_archer`, and perhaps a number after it.


@lru_cache(maxsize=4096)
def stem_and_number(key: str) -> tuple[str, int]:
    """Return the stem and number of a key: `goblin-3` is copy 3 of `goblin`, and `goblin` is 1."""
    folded = fold(key)
    match = re.fullmatch(r"(.+)_([0-9]{1,9})", folded)
    return (match[1], int(match[2])) if match else (folded, 1)


def is_copy(key: str, name: str) -> bool:
    """Return whether a key spells a name, with or without a number after it."""
    spelling = fold(plain_slug(key))
    return fold(plain_slug(name)) in (spelling, stem_and_number(spelling)[0])


def _kinds(party: Party, *, lone_foes: bool = False) -> dict[str, dict[str, int]]:
    """Return, by stem, the number of each key. A creature's name and key may be of two kinds.

    A kind counts if any copy has its number written out, so `g1` is not the Goblin Boss. For
    plurals `lone_foes` count too, but `jos` is not the plural of the hero Jo.
    """
    kinds: dict[str, dict[str, int]] = {}
    counted = set()
    for key, creature in party.creatures.items():
        for spelling in spellings(creature):
            stem, number = stem_and_number(spelling)
            kinds.setdefault(stem, {})[key] = number
            if stem != fold(spelling) or (lone_foes and creature.nature.side == "foes"):
                counted.add(stem)
    return {stem: copies for stem, copies in kinds.items() if stem in counted}


def _plural(party: Party, name: str) -> list[str]:
    word = fold(plain_slug(name))
    if not word.endswith(("s", "men")):  # most names are spared a pass over the party
        return []
    kinds = _kinds(party, lone_foes=True)
    return [key for stem in kinds if word in plurals(stem) for key in kinds[stem]]


def _rough_plural(party: Party, name: str) -> list[str]:
    """Return the copies whose last words have this plural, as `archers` for Goblin Archer.

    Failing that, return those of the one numbered kind that starts with its singular: `gobs`.
    """
    word = fold(plain_slug(name))
    kinds = _kinds(party, lone_foes=True)
    stems = [stem for stem in kinds if any(form.endswith(f"_{word}") for form in plurals(stem))]
    if not stems and word.endswith(("s", "men")) and len(word) > 2:
        starting = [stem for stem in _kinds(party) if stem.startswith(word.removesuffix("s"))]
        stems = starting if len(starting) == 1 else []
    return [key for stem in stems for key in kinds[stem]]


def _share_a_plural_name(party: Party, name: str, keys: list[str]) -> bool:
    """Return whether some creatures are copies of one kind, whose own name ends in this plural."""
    word = fold(plain_slug(name))
    if not word.endswith("s") or word.endswith(_SINGULAR_ENDINGS):
        return False
    stems = {stem_and_number(plain_slug(party.creatures[key].name))[0] for key in keys}
    return len(stems) == 1 and f"_{stems.pop()}".endswith(f"_{word}")


def _numbered_copies(party: Party, name: str) -> _Match | None:
    """Match `g3`, `g2-4` or `g1,3`, or return None if it names no kind.

    Raise BadInput if no kind, or several, have those numbers.
    """
    # Some letters, perhaps a separator, and then numbers or ranges with commas between them.
    pattern = rf"(.*?[^-_ #0-9])[-_ #]?({_NUMBER_OR_RANGE}(?:,{_NUMBER_OR_RANGE})*)"
    match = re.fullmatch(pattern, name)
    if not match:
        return None
    letters, numbers = match.groups()
    kinds = _kinds(party)
    stems = _abbreviated(fold(plain_slug(letters)), list(kinds))
    if not stems:
        return None
    # A range may be written backwards. A kind with a copy at every end of them is preferred.
    ranges = [sorted(map(int, part.split("-"))) for part in numbers.split(",")]
    all_ends = set(chain(*ranges))
    stems = [stem for stem in stems if all_ends.issubset(kinds[stem].values())] or stems

    # Two kinds that give the same creatures, one by name and one by key, are one reading.
    readings = {}
    for stem in stems:
        copies = kinds[stem].items()
        by_range = [[key for key, n in copies if ends[0] <= n <= ends[-1]] for ends in ranges]
        if all(by_range):
            keys = list(chain(*by_range))
            readings[frozenset(keys)] = f"{slug(stem)}-{numbers}", keys
    if not readings:
        choices = [shell_spelling(key) for stem in stems for key in kinds[stem]]
        raise BadInput(f"Nobody is called {name!r}.", choose_from(choices))
    if len(readings) > 1:
        raise ambiguous_name_error(name, [spelled_out for spelled_out, _ in readings.values()])
    [(_, keys)] = readings.values()
    return keys, numbers.isdigit()


def _abbreviated(letters: str, stems: list[str]) -> list[str]:
    """Return the stem that is these letters; else those with this start, later word or initials."""
    if not letters:
        return []
    return (
        [stem for stem in stems if stem == letters]
        or [stem for stem in stems if stem.startswith(letters)]
        or [stem for stem in stems if f"_{letters}" in stem]
        or [stem for stem in stems if "".join(word[:1] for word in stem.split("_")) == letters]
    )


# Errors and slips


def ambiguous_name_error(name: str, meant: Sequence[str], word_for_all: str = "") -> BadInput:
    """Return the error for a name that could be any of `meant`, with a correction for each."""
    choices = listing(meant, "or", most=8)
    hint = "Type more of the name."
    if word_for_all:
        hint = f"Type more of the name, or {word_for_all} for all of them."
    corrections = [Correction(name, choice) for choice in meant]
    return AmbiguousName(f"{name!r} could be {choices}.", hint, corrections=corrections)


def _unknown_name_error(party: Party, name: str) -> BadInput:
    cause = f"Nobody is called {name!r}."
    if looks_like_amount(name):
        return BadInput(cause, Hint("word_order"))
    if not party.creatures:
        return BadInput(cause, Hint("add_creature"))
    if fold(name) in EVERYBODY:
        corrections = [Correction(name, ",".join(sides)) for sides in MEANINGS_OF_EVERYBODY]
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
