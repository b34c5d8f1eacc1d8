"""What the shell offers at the Tab key, from the party file."""

import re
from collections.abc import Callable, Iterable

import typer

from hpcli.rules.dice.notation import looks_like_amount
from hpcli.rules.errors import HpError
from hpcli.rules.model.afflictions import SUGGESTED_CONDITIONS
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.roles import SIDES
from hpcli.rules.model.states import STATES
from hpcli.rules.play.harm.damage_types import known_types
from hpcli.rules.schema.records import kinds
from hpcli.rules.words import typed
from hpcli.storage import partyfile

Source = Callable[[Party], Iterable[str]]


def offer(*sources: Source) -> Callable[[typer.Context, str], list[str]]:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        try:
            party = partyfile.load(partyfile.locate(ctx.obj.file)).party
        except (HpError, OSError):
            party = Party()
        if ctx.params.get("players"):
            from hpcli.rules.reports.players import for_players

            party = for_players(party)
        return _fitting(incomplete, (word for source in sources for word in source(party)))

    return complete


def monsters(ctx: typer.Context, incomplete: str) -> list[str]:
    from hpcli.storage import shelf

    return _fitting(incomplete, shelf.keys(ctx.obj.bestiary))


def blow(ctx: typer.Context, incomplete: str) -> list[str]:
    """Names up to the amount, and types after it."""
    words = [*(ctx.params.get("names") or ()), ctx.params.get("amount") or ""]
    return (offer(damage_types) if any(map(looks_like_amount, words)) else offer(creatures, sides))(
        ctx, incomplete
    )


def _fitting(incomplete: str, choices: Iterable[str]) -> list[str]:
    # Some shells evaluate what is offered, so only plain words are.
    words = dict.fromkeys(word.replace(" ", "-") for word in choices)
    plain = (word for word in words if re.fullmatch(r"\w[\w.-]*", word))
    # Typer keeps only what starts with the very letters typed, and hp reads any letter case.
    return [
        incomplete + word[len(incomplete) :]
        for word in plain
        if word.lower().startswith(incomplete.lower())
    ]


def creatures(party: Party) -> Iterable[str]:
    return map(typed, party.creatures)


def sides(party: Party) -> Iterable[str]:
    company = (
        ("heroes", "allies") if any(c.role == "ally" for c in party.creatures.values()) else ()
    )
    return *(SIDES if party.foes else SIDES[:1]), *company


def conditions(party: Party) -> Iterable[str]:
    return [
        *(held.name for creature in party.creatures.values() for held in creature.conditions),
        *SUGGESTED_CONDITIONS,
    ]


def states(party: Party) -> Iterable[str]:
    return STATES


def damage_types(party: Party) -> Iterable[str]:
    return known_types(party)


def recoveries(party: Party) -> Iterable[str]:
    return (name for name, terms in party.rules.all_recoveries.items() if terms.enabled)


def counters(party: Party) -> Iterable[str]:
    return (name for creature in party.creatures.values() for name in creature.counters)


def fields(party: Party) -> Iterable[str]:
    return kinds(Creature)
