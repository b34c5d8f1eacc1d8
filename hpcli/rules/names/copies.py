"""Numbered copies of one kind: `goblins`, `archers`, `g3` and `g2-4`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from hpcli.rules.errors import AmbiguousName, BadInput, Correction
from hpcli.rules.model.party import Creature
from hpcli.rules.words import choose_from, fold, listing, plain_slug, plurals, shell_spelling, slug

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
