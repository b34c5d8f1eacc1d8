"""Who a typed name means."""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from hpcli.rules.dice.amounts import looks_like_amount
from hpcli.rules.errors import BadInput, Hint, Refused
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.roles import SIDES
from hpcli.rules.model.states import is_dead
from hpcli.rules.words import fold, listing, slug, suggest, typed

Names = str | Sequence[str]


class Target(NamedTuple):
    creature: Creature
    by_name: bool  # a rule refuses somebody who was named, and passes over one of several


def targets(party: Party, names: Names, *, dead: bool = False) -> list[Target]:
    """Everybody that the names mean, once each. Without `dead`, naming one of the dead is refused."""
    found: dict[str, Target] = {}
    for name in [names] if isinstance(names, str) else names:
        creatures, by_name = _match(party, name)
        for creature in creatures:
            if by_name or creature.key not in found:
                found[creature.key] = Target(creature, by_name)
    if dead:
        return list(found.values())
    for creature, by_name in found.values():
        if by_name and is_dead(party.rules, creature):
            raise Refused(f"{creature.name} is dead.", Hint("revive", creature.key))
    return [target for target in found.values() if not is_dead(party.rules, target.creature)]


def find(party: Party, names: Names, *, dead: bool = False) -> list[Creature]:
    return [target.creature for target in targets(party, names, dead=dead)]


def find_one(party: Party, name: str, *, dead: bool = False) -> Creature:
    found = find(party, name, dead=dead)
    if len(found) != 1:
        meant = listing((typed(creature.key) for creature in found), most=8) or "nobody alive"
        raise BadInput(f"{name!r} means {meant}.", "Name one creature here.")
    return found[0]


def numbering(key: str) -> tuple[str, int]:
    """`goblin-3` is copy 3 of `goblin`, and `goblin` is copy 1."""
    copy = re.fullmatch(r"(.+)_([0-9]{1,9})", fold(key))
    return (copy[1], int(copy[2])) if copy else (fold(key), 1)


def _match(party: Party, name: str) -> tuple[list[Creature], bool]:
    """The creatures that a name means, and whether it is one creature's own."""
    if name in party.creatures:
        return [party.creatures[name]], True
    everybody = list(party.creatures.values())
    found = _exactly(name, everybody)
    if not found and (several := _several(name, everybody)) is not None:
        return several, False
    if not found and "," in name:
        listed = [_match(party, part) for part in name.split(",")]
        return [c for creatures, _ in listed for c in creatures], all(by_name for _, by_name in listed)
    found = found or _roughly(name, everybody)
    if len(found) != 1:
        raise _ambiguous(name, found) if found else _unknown(name, party)
    return found, True


def _exactly(name: str, everybody: list[Creature]) -> list[Creature]:
    word = fold(name)
    return [c for c in everybody if fold(c.key) == word] or [c for c in everybody if fold(c.name) == word]


def _several(name: str, everybody: list[Creature]) -> list[Creature] | None:
    """Those whom a side, a plural or a pattern means. A side may be empty."""
    word = fold(name)
    if word in SIDES:
        return [creature for creature in everybody if creature.nature.side == word]
    return [creature for creature in everybody if _among(word, creature)] or None


def _ambiguous(name: str, found: list[Creature]) -> BadInput:
    choices = listing((typed(c.key) for c in found), "or", most=8)
    stems = {numbering(c.key)[0] for c in found}
    everyone = f", or {slug(stems.pop())}s for all of them" if len(stems) == 1 else ""
    return BadInput(f"{name!r} could be {choices}.", f"Type more of the name{everyone}.")


def _unknown(name: str, party: Party) -> BadInput:
    cause = f"Nobody is called {name!r}."
    if looks_like_amount(name):
        return BadInput(cause, Hint("word_order"))
    if not party.creatures:
        return BadInput(cause, Hint("add_creature"))
    return BadInput(cause, suggest(name, [*map(typed, party.creatures), *SIDES]))


def _roughly(name: str, everybody: list[Creature]) -> list[Creature]:
    """The whole name but for accents and punctuation; else its start; else the start of a later word."""
    if not (loose := _loose(name)):
        return []
    forms = [
        (creature, form) for creature in everybody for form in (_loose(creature.key), _loose(creature.name))
    ]
    found = (
        [creature for creature, form in forms if form == loose]
        or [creature for creature, form in forms if form.startswith(loose)]
        # A stray number must not mean Goblin 5.
        or [creature for creature, form in forms if f"-{loose}" in form and not looks_like_amount(name)]
    )
    return list({creature.key: creature for creature in found}.values())


def _among(word: str, creature: Creature) -> bool:
    if "*" in word or "?" in word:
        pattern = word.replace("[", "[[]")
        return fnmatchcase(fold(creature.key), pattern) or fnmatchcase(fold(creature.name), pattern)
    stem = numbering(creature.key)[0]
    plurals = {f"{stem}s", f"{stem}es", re.sub("y$", "ies", stem), re.sub("fe?$", "ves", stem)} - {stem}
    # `jos` is the start of Josephine, not the plural of a character called Jo.
    return word in plurals and (creature.nature.side == "foes" or stem != fold(creature.key))


def _loose(name: str) -> str:
    """Without accents and punctuation, so that `zoe` finds Zoë."""
    if "*" in name or "?" in name:
        return ""
    return "".join(c for c in unicodedata.normalize("NFD", slug(name)) if not unicodedata.combining(c))
