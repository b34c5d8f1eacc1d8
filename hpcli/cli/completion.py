"""What the Tab key offers. Only that key loads this module."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from hpcli.model.condition_terms import built_in_names
from hpcli.model.party import Creature, Party
from hpcli.model.records import field_kinds
from hpcli.model.states import STATES
from hpcli.model.words import shell_spelling
from hpcli.rules.defences import known_types
from hpcli.story.players import for_players

from .actions import party_or_empty

Sort = Literal[
    "creatures", "sides", "conditions", "states", "damage types",
    "recoveries", "counters", "fields", "timers", "supplies",
]  # fmt: skip


def party_words(file: Path | None, sorts: Iterable[Sort], *, players: bool = False) -> list[str]:
    """Return the words of these sorts that the party has, or that the `players` may know."""
    party = party_or_empty(file)
    if players:
        party = for_players(party)
    return [word for sort in sorts for word in _SOURCES[sort](party)]


def matching(incomplete: str, choices: Iterable[str]) -> list[str]:
    """Return the choices that start with `incomplete` in any letter case, with - for a space."""
    matches = []
    for word in dict.fromkeys(choice.replace(" ", "-") for choice in choices):
        is_plain = re.fullmatch(r"\w[\w.-]*", word)  # some shells evaluate what is offered
        if is_plain and word.lower().startswith(incomplete.lower()):
            # Typer drops whatever does not start with the very letters that were typed.
            matches.append(incomplete + word[len(incomplete) :])
    return matches


def _sides(party: Party) -> list[str]:
    """Return the words for several creatures, such as `foes`, that are of use in this party."""
    words = ["party"]
    if party.foes:
        words.append("foes")
    if any(creature.role == "ally" for creature in party.creatures.values()):
        words += ["heroes", "allies"]
    return words


def _conditions(party: Party) -> list[str]:
    """Return the conditions that somebody has, then the party's own, and then the built-in."""
    held = [each.name for creature in party.creatures.values() for each in creature.conditions]
    return [*held, *party.rules.conditions, *built_in_names()]


def _recoveries(party: Party) -> list[str]:
    return [name for name, recovery in party.rules.all_recoveries.items() if recovery.enabled]


_SOURCES: dict[Sort, Callable[[Party], Iterable[str]]] = {
    "creatures": lambda party: map(shell_spelling, party.creatures),
    "sides": _sides,
    "conditions": _conditions,
    "states": lambda party: STATES,
    "damage types": known_types,
    "recoveries": _recoveries,
    "counters": lambda party: [name for one in party.creatures.values() for name in one.counters],
    "fields": lambda party: field_kinds(Creature),
    "timers": lambda party: party.timers,
    "supplies": lambda party: party.supplies,
}


def complete_spoken(file: Path | None, incomplete: str) -> list[str]:
    """Offer what a spoken line could go on with."""
    words = party_words(file, ["creatures", "sides", "conditions", "damage types"])
    return matching(incomplete, words)
