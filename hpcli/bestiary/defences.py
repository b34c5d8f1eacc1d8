"""Defences as 5e phrases them. What is not understood to its last word is not guessed at."""

import re

from hpcli.rules.model.definitions import known_names
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES

_KNOWN = {*DAMAGE_TYPES, *known_names(), "force"}
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
_FROM_WEAPONS = re.compile(
    r"(?P<types>(?:(?:bludgeoning|piercing|slashing)(?:,? and |, | ))+)"
    r"(?:damage )?from non[- ]?magical"
    r"(?:/non[- ]?(?P<also>silver))? (?:weapons|attacks)"
    r"(?: (?:that aren't|that are not|not made with) (?P<metal>silver|adamantine)"
    r"(?:ed)?(?: weapons)?)?$"
)


def read_defences(phrase: str) -> tuple[list[str], list[str]]:
    """The entries for a sheet, and the clauses that cannot be put as entries."""
    entries: list[str] = []
    notes_only: list[str] = []
    for clause in filter(None, map(str.strip, phrase.split(";"))):
        found = _clause(" ".join(clause.lower().replace("\u2019", "'").split()).rstrip("."))
        entries += found or ()
        notes_only += [clause] if found is None else ()
    return entries, notes_only


def _clause(clause: str) -> list[str] | None:
    qualified = _FROM_WEAPONS.search(clause[-300:])
    listed = clause.removesuffix(qualified[0]) if qualified else clause
    words = [
        word
        for word in re.split(r" ?(?:,|\band\b) ?", listed)
        if word.strip() not in ("", "-", "\u2014", "none")
    ]
    if not _KNOWN.issuperset(words):
        return None
    if qualified:
        types = [name for name in _WEAPON_TYPES if name in qualified["types"]]
        exceptions = "/".join(filter(None, ["magic", qualified["also"], qualified["metal"]]))
        words += (
            f"{name}/{exceptions}"
            for name in (["physical"] if len(types) == len(_WEAPON_TYPES) else types)
        )
    return words
