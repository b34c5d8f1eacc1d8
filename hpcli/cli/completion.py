"""What the Tab key offers, from the party file and the bestiary."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import typer

from hpcli.rules.dice.notation import looks_like_amount
from hpcli.rules.model.definitions import built_in_names
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import STATES
from hpcli.rules.play.harm.damage_types import known_types
from hpcli.rules.schema.records import field_kinds
from hpcli.rules.words import shell_spelling

from .questions import party_or_empty

# Lists the words of one sort that a party has, such as its creatures or its counters.
Source = Callable[[Party], Iterable[str]]
# What Typer takes as `autocompletion`: it gets the start of a word, and returns whole words.
Completer = Callable[[typer.Context, str], list[str]]


def offer(*sources: Source) -> Completer:
    """Return a completer that offers the words of these sources."""

    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        party = party_or_empty(ctx.obj.file)
        if ctx.params.get("players"):
            from hpcli.rules.reports.players import for_players

            party = for_players(party)
        return _matching(incomplete, [word for source in sources for word in source(party)])

    return complete


def complete_monster(ctx: typer.Context, incomplete: str) -> list[str]:
    from hpcli.storage import shelf

    return _matching(incomplete, shelf.keys(ctx.obj.bestiary))


def complete_damage(ctx: typer.Context, incomplete: str) -> list[str]:
    """Offer names until an amount has been typed, and damage types after it."""
    words = [*(ctx.params.get("names") or ()), ctx.params.get("amount") or ""]
    if any(looks_like_amount(word) for word in words):
        return offer(damage_types)(ctx, incomplete)
    return offer(creatures, sides)(ctx, incomplete)


def complete_spoken(file: Path | None, incomplete: str) -> list[str]:
    """Offer the names, conditions and damage types that a spoken line could go on with."""
    party = party_or_empty(file)
    choices = [*creatures(party), *sides(party), *conditions(party), *damage_types(party)]
    return _matching(incomplete, choices)


def _matching(incomplete: str, choices: Iterable[str]) -> list[str]:
    """Return the choices that start with `incomplete` in any letter case, with - for a space."""
    distinct_words = dict.fromkeys(choice.replace(" ", "-") for choice in choices)
    matches = []
    for word in distinct_words:
        is_plain = re.fullmatch(r"\w[\w.-]*", word)  # some shells evaluate what is offered
        if is_plain and word.lower().startswith(incomplete.lower()):
            # Typer drops whatever does not start with the very letters that were typed.
            matches.append(incomplete + word[len(incomplete) :])
    return matches


def creatures(party: Party) -> Iterable[str]:
    return [shell_spelling(key) for key in party.creatures]


def sides(party: Party) -> Iterable[str]:
    """Return the words for several creatures, such as `foes`, that are of use in this party."""
    words = ["party"]
    if party.foes:
        words.append("foes")
    if any(creature.role == "ally" for creature in party.creatures.values()):
        words += ["heroes", "allies"]
    return words


def conditions(party: Party) -> Iterable[str]:
    """Yield the conditions that somebody has, then the party's own, and then the built-in."""
    for creature in party.creatures.values():
        yield from (condition.name for condition in creature.conditions)
    yield from party.rules.conditions
    yield from built_in_names()


def states(party: Party) -> Iterable[str]:
    return STATES


def damage_types(party: Party) -> Iterable[str]:
    return known_types(party)


def recoveries(party: Party) -> Iterable[str]:
    return [name for name, recovery in party.rules.all_recoveries.items() if recovery.enabled]


def counters(party: Party) -> Iterable[str]:
    for creature in party.creatures.values():
        yield from creature.counters


def fields(party: Party) -> Iterable[str]:
    return field_kinds(Creature)
