"""Numbered copies of one kind: `goblins`, `archers`, `g3` and `g2-4`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from hpcli.rules.errors import BadInput, Correction
from hpcli.rules.model.party import Creature
from hpcli.rules.words import choose_from, fold, listing, plain_slug, plurals, slug, typed

NUMBERS = r"[0-9]{1,9}(?:-[0-9]{1,9})?"

Kinds = dict[
    str, dict[str, tuple[int, Creature]]
]  # for each kind, by key, a copy's number and sheet


@lru_cache(maxsize=4096)
def numbering(key: str) -> tuple[str, int]:
    """`goblin-3` is copy 3 of `goblin`, and `goblin` is copy 1."""
    copy = re.fullmatch(r"(.+)_([0-9]{1,9})", fold(key))
    return (copy[1], int(copy[2])) if copy else (fold(key), 1)


def _kinds(everybody: Iterable[Creature], *, lone_foes: bool = False) -> Kinds:
    """A kind has a numbered copy: `g1` is not the Goblin Boss, nor `jos` the plural of Jo."""
    kinds: Kinds = defaultdict(dict)
    real = set()
    for creature in everybody:
        for form in (plain_slug(creature.name), plain_slug(creature.key)):
            stem, number = numbering(form)
            kinds[stem][creature.key] = number, creature
            if stem != fold(form) or (lone_foes and creature.nature.side == "foes"):
                real.add(stem)
    return {stem: copies for stem, copies in kinds.items() if stem in real}


def _tails(stem: str) -> Iterator[str]:
    """`archer` of `goblin_archer`."""
    words = stem.split("_")
    return ("_".join(words[start:]) for start in range(1, len(words)))


def plural(name: str, everybody: Sequence[Creature], *, roughly: bool = False) -> list[Creature]:
    """The copies that `goblins` means, or with `roughly` those that `archers` or `gobs` does."""
    word = fold(plain_slug(name))
    if not word.endswith(("s", "men")):
        return []
    kinds = _kinds(everybody, lone_foes=True)
    if not roughly:
        stems = [stem for stem in kinds if word in plurals(stem)]
    elif not (
        stems := [stem for stem in kinds if any(word in plurals(tail) for tail in _tails(stem))]
    ):
        started = [
            stem
            for stem in _kinds(everybody)
            if len(word) > 2 and stem.startswith(word.removesuffix("s"))
        ]
        stems = started if len(started) == 1 else []
    return list({key: copy for stem in stems for key, (_, copy) in kinds[stem].items()}.values())


def numbered(name: str, everybody: Iterable[Creature]) -> tuple[list[Creature], bool] | None:
    """The copies that `g3`, `g2-4` or `g1,3` means, and whether it is one. None if it names no kind."""
    parts = re.fullmatch(rf"(.*?[^-_ #0-9])[-_ #]?({NUMBERS}(?:,{NUMBERS})*)", name)
    if not parts or not (start := fold(plain_slug(parts[1]))):
        return None
    kinds = _kinds(everybody)
    stems = (
        [stem for stem in kinds if stem == start]
        or [stem for stem in kinds if stem.startswith(start)]
        or [stem for stem in kinds if any(tail.startswith(start) for tail in _tails(stem))]
        or [stem for stem in kinds if start == "".join(word[:1] for word in stem.split("_"))]
    )
    if not stems:
        return None
    spans = [sorted(map(int, span.split("-"))) for span in parts[2].split(",")]
    # A kind that has both ends of a range is meant, rather than one that reaches into it.
    ends = {end for span in spans for end in span}
    stems = [
        stem for stem in stems if ends <= {number for number, _ in kinds[stem].values()}
    ] or stems
    fitting = {}
    for stem in stems:
        by_span = [
            [copy for n, copy in kinds[stem].values() if span[0] <= n <= span[-1]] for span in spans
        ]
        if all(by_span):
            copies = {copy.key: copy for found in by_span for copy in found}
            fitting[frozenset(copies)] = stem, list(copies.values())
    if len(fitting) != 1:
        keys = [typed(key) for stem in stems for key in kinds[stem]]
        meant = [f"{slug(stem)}-{parts[2]}" for stem, _ in fitting.values()]
        raise (
            ambiguous(name, meant)
            if meant
            else BadInput(f"Nobody is called {name!r}.", choose_from(keys))
        )
    [(_, found)] = fitting.values()
    return found, parts[2].isdigit()


def ambiguous(name: str, meant: Sequence[str], everyone: str = "") -> BadInput:
    hint = f"Type more of the name{everyone and f', or {everyone} for all of them'}."
    corrections = (Correction(name, choice) for choice in meant)
    return BadInput(
        f"{name!r} could be {listing(meant, 'or', most=8)}.", hint, corrections=corrections
    )
