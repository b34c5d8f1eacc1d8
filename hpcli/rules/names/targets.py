"""Who a typed name means."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from hpcli.rules.dice.notation import looks_like_amount
from hpcli.rules.errors import BadInput, Correction, Hint, Refused
from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party, keys_of
from hpcli.rules.model.roles import PLURALS, SIDES
from hpcli.rules.model.states import is_dead
from hpcli.rules.words import fold, listing, plain_slug, slug, typed, unknown

from . import copies

Names = str | Sequence[str]


class Except(str):
    """Among names, one that leaves somebody out."""

    __slots__ = ()


class Target(NamedTuple):
    creature: Creature
    by_name: bool  # a rule refuses somebody who was named, and passes over one of several


def targets(
    party: Party, names: Names, *, dead: bool = False, markers: bool = False
) -> list[Target]:
    """Everybody that the names mean, once each. A word for several skips markers and the away.

    Naming the dead or the away is refused without `dead`, and a marker without that or `markers`.
    """
    found: dict[str, Target] = {}
    left_out: list[str] = []
    for name in [names] if isinstance(names, str) else names:
        creatures, by_name = _match(party, name)
        if isinstance(name, Except):
            left_out += keys_of(creatures)
        else:
            found |= {c.key: Target(c, by_name) for c in creatures if by_name or c.key not in found}
    for key in left_out:
        found.pop(key, None)
    found = {
        key: target for key, target in found.items() if target.by_name or _is_there(target.creature)
    }
    if dead:
        return list(found.values())
    for creature, by_name in found.values():
        if creature.nature.is_marker and not markers:
            raise Refused(f"{creature.name} is a marker: it has a turn, but no HP.")
        if by_name and is_dead(party.rules, creature):
            raise Refused(f"{creature.name} is dead.", Hint("revive", creature.key))
        if creature.away:
            raise Refused(f"{creature.name} is away.", Hint("come_back", creature.key))
    return [target for target in found.values() if not is_dead(party.rules, target.creature)]


def is_whole_name(party: Party, name: str) -> bool:
    """Whether a name is somebody's key or name, or its plural, with nothing left out."""
    everybody, bare = list(party.creatures.values()), plain_slug(name)
    return any(bare in (plain_slug(c.key), plain_slug(c.name)) for c in everybody) or bool(
        copies.plural(name, everybody)
    )


def _is_there(creature: Creature) -> bool:
    return not creature.away and not creature.nature.is_marker


def find(
    party: Party, names: Names, *, dead: bool = False, markers: bool = False
) -> list[Creature]:
    return [target.creature for target in targets(party, names, dead=dead, markers=markers)]


def find_one(party: Party, name: str, *, dead: bool = False, markers: bool = False) -> Creature:
    found = find(party, name, dead=dead, markers=markers)
    if len(found) != 1:
        meant = listing((typed(creature.key) for creature in found), most=8) or "nobody alive"
        raise BadInput(f"{name!r} means {meant}.", "Name one creature here.")
    return found[0]


def _match(party: Party, name: str) -> tuple[list[Creature], bool]:
    """The creatures that a name means, and whether it is one creature's own."""
    if name in party.creatures:
        return [party.creatures[name]], True
    everybody = list(party.creatures.values())
    if found := _exactly(name, everybody):
        return _one(name, found), True
    if name == ".":
        return _whoever_is_up(party)
    if (several := _several(name, everybody)) is not None:
        return several, False
    if len(parts := _listed(party, name)) > 1:
        listed = [_match(party, part) for part in parts]
        return [c for creatures, _ in listed for c in creatures], all(
            by_name for _, by_name in listed
        )
    if found := _roughly(name, everybody):
        return _one(name, found), True
    if role := PLURALS.get(fold(name)):
        return [creature for creature in everybody if creature.role_in_force == role], False
    if some := copies.numbered(name, everybody):
        return some
    if found := copies.plural(name, everybody, roughly=True):
        return found, False
    raise _unknown(name, party)


def _whoever_is_up(party: Party) -> tuple[list[Creature], bool]:
    if not party.fight:
        raise BadInput("`.` means whoever is up, and no fight is on.", "Give a name.")
    up = [party.creatures[key] for key in order.acting(party.creatures, party.fight)]
    return up, len(up) == 1


def _exactly(name: str, everybody: list[Creature]) -> list[Creature]:
    word = fold(name)
    return [c for c in everybody if fold(c.key) == word] or [
        c for c in everybody if fold(c.name) == word
    ]


def _several(name: str, everybody: list[Creature]) -> list[Creature] | None:
    """Those whom a side, a plural or a pattern means. A side may be empty."""
    word = fold(name)
    if word in SIDES:
        return [creature for creature in everybody if creature.nature.side == word]
    if "*" in word or "?" in word:
        pattern = word.replace("[", "[[]")
        return [
            c
            for c in everybody
            if fnmatchcase(fold(c.key), pattern) or fnmatchcase(fold(c.name), pattern)
        ] or None
    return None if "," in name else copies.plural(name, everybody) or None


def _listed(party: Party, name: str) -> list[str]:
    """The names between commas. A bare number belongs to the name before it, as in `g1,3`."""
    parts: list[str] = []
    for part in name.split(","):
        if parts and re.fullmatch(copies.NUMBERS, part) and part not in party.creatures:
            parts[-1] += f",{part}"
        else:
            parts.append(part)
    return parts


def _unknown(name: str, party: Party) -> BadInput:
    cause = f"Nobody is called {name!r}."
    if looks_like_amount(name):
        return BadInput(cause, Hint("word_order"))
    if not party.creatures:
        return BadInput(cause, Hint("add_creature"))
    if fold(name) in ("all", "everyone", "everybody"):
        meant = ("party", "foes", "party,foes")
        return BadInput(
            cause,
            "Say party, foes or both.",
            corrections=(Correction(name, word) for word in meant),
        )
    return unknown(cause, name, [*map(typed, party.creatures), *SIDES])


def _roughly(name: str, everybody: list[Creature]) -> list[Creature]:
    """The whole name but for accents and punctuation; else its start, a later word's, or each word's."""
    if set(name) & set("*?,") or not (bare := plain_slug(name)):
        return []
    # A number is whole: `goblin-1` is not the start of Goblin 12.
    start = re.escape(bare) + r"(?!\d)" * bare[-1].isdigit()
    # A stray number must not mean Goblin 5.
    patterns = [f"^{start}$", f"^{start}", *[f"-{start}"] * (not looks_like_amount(name))]
    patterns.append("^" + start.replace(r"\-", "[^-]*-"))
    for pattern in map(re.compile, patterns):
        if found := [
            c
            for c in everybody
            if pattern.search(plain_slug(c.key)) or pattern.search(plain_slug(c.name))
        ]:
            return found
    return []


def _one(name: str, found: list[Creature]) -> list[Creature]:
    if len(found) == 1:
        return found
    stems = {copies.numbering(creature.key)[0] for creature in found}
    raise copies.ambiguous(
        name, [typed(c.key) for c in found], f"{slug(stems.pop())}s" if len(stems) == 1 else ""
    )
