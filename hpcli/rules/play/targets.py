"""Who a typed name means."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from hpcli.rules.dice.amounts import looks_like_amount
from hpcli.rules.errors import BadInput, Refused
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead
from hpcli.rules.words import fold, listing, slug, suggest

SIDES = ("party", "foes")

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
            raise Refused(f"{creature.name} is dead. Only `hp revive {typed(creature.key)}` helps.")
    return [target for target in found.values() if not is_dead(party.rules, target.creature)]


def find(party: Party, names: Names, *, dead: bool = False) -> list[Creature]:
    return [target.creature for target in targets(party, names, dead=dead)]


def find_one(party: Party, name: str, *, dead: bool = False) -> Creature:
    found = find(party, name, dead=dead)
    if len(found) != 1:
        meant = listing((typed(creature.key) for creature in found), most=8) or "nobody alive"
        raise BadInput(f"{name!r} means {meant}. Name one creature here.")
    return found[0]


def typed(key: str) -> str:
    """What to type in a shell to name a creature."""
    return key if re.fullmatch(r"\w[\w.-]*", key) else slug(key) or shlex.quote(key)


def numbering(key: str) -> tuple[str, int]:
    """`goblin-3` is copy 3 of `goblin`, and `goblin` is copy 1."""
    copy = re.fullmatch(r"(.+)_([0-9]{1,9})", fold(key))
    return (copy[1], int(copy[2])) if copy else (fold(key), 1)


def _match(party: Party, name: str) -> tuple[list[Creature], bool]:
    """The creatures that a name means, and whether it is one creature's own."""
    if name in party.creatures:
        return [party.creatures[name]], True
    everybody, word = list(party.creatures.values()), fold(name)
    found = [c for c in everybody if fold(c.key) == word] or [c for c in everybody if fold(c.name) == word]
    if not found and word in SIDES:
        return [c for c in everybody if c.foe == (word == "foes")], False
    if not found and (several := [c for c in everybody if _among(word, c)]):
        return several, False
    if not found and "," in name:
        listed = [_match(party, part) for part in name.split(",")]
        return [c for creatures, _ in listed for c in creatures], all(by_name for _, by_name in listed)
    found = found or _roughly(name, everybody)
    if len(found) > 1:
        choices = listing((typed(c.key) for c in found), "or", most=8)
        stems = {numbering(c.key)[0] for c in found}
        everyone = f", or {slug(stems.pop())}s for all of them" if len(stems) == 1 else ""
        raise BadInput(f"{name!r} could be {choices}. Type more of the name{everyone}.")
    if not found:
        hint = (
            suggest(name, [*map(typed, party.creatures), *SIDES])
            if everybody
            else "Add somebody with `hp add`."
        )
        if looks_like_amount(name):
            hint = "Names come first. An amount comes last, with no spaces, and a damage type after --type."
        raise BadInput(f"Nobody is called {name!r}. {hint}")
    return found, True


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
    return word in plurals and (creature.foe or stem != fold(creature.key))


def _loose(name: str) -> str:
    """Without accents and punctuation, so that `zoe` finds Zoë."""
    if "*" in name or "?" in name:
        return ""
    return "".join(c for c in unicodedata.normalize("NFD", slug(name)) if not unicodedata.combining(c))
