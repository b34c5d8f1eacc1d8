"""Arguments and options that several commands share, and what the Tab key offers for them."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hpcli import __version__
from hpcli.model import dice
from hpcli.model.condition_terms import built_in_names
from hpcli.model.dice import looks_like_amount, parse_amount
from hpcli.model.party import Creature, Party
from hpcli.model.records import field_kinds
from hpcli.model.states import STATES
from hpcli.model.words import shell_spelling
from hpcli.rules.defences import known_types

from .actions import party_or_empty

# Lists the words of one sort that a party has, such as its creatures or its counters.
Source = Callable[[Party], Iterable[str]]
# What Typer takes as `autocompletion`: it gets the start of a word, and returns whole words.
Completer = Callable[[typer.Context, str], list[str]]


def offer(*sources: Source) -> Completer:
    """Return a completer that offers the words of these sources."""

    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        party = party_or_empty(ctx.obj.file)
        if ctx.params.get("players"):
            from hpcli.story.players import for_players

            party = for_players(party)
        return _matching(incomplete, [word for source in sources for word in source(party)])

    return complete


def complete_monster(ctx: typer.Context, incomplete: str) -> list[str]:
    from hpcli.files import bestiary_folder

    return _matching(incomplete, bestiary_folder.keys(ctx.obj.bestiary))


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


complete_name = offer(creatures)
complete_names = offer(creatures, sides)

# One name may be several words.
Name = Annotated[
    list[str],
    Argument(metavar="NAME", help="A name, or its first letters.", autocompletion=complete_name),
]
LeftOut = Annotated[
    list[str] | None,
    Option(
        "--except",
        metavar="NAME",
        help="Leave somebody out. May be repeated.",
        autocompletion=complete_names,
    ),
]
Names = Annotated[
    list[str],
    Argument(
        metavar="NAME...",
        help="Names such as marcus, g3, g2-4, goblins, party or foes.",
        autocompletion=complete_names,
    ),
]
AnyNames = Annotated[
    list[str] | None,
    Argument(
        metavar="[NAME...]",
        help="Who. Without a name, the whole party.",
        autocompletion=complete_names,
    ),
]
Amount = Annotated[str, Argument(metavar="AMOUNT", help="A number or dice, such as 7 or 2d6+3.")]
Roll = Annotated[
    int | None, Option("--roll", metavar="N", help="The total, if you rolled real dice.")
]
DamageType = Annotated[
    str | None,
    Option(
        "--type",
        "-t",
        metavar="TYPE",
        help="A damage type, such as fire.",
        autocompletion=offer(damage_types),
    ),
]
Crit = Annotated[
    bool,
    Option("--crit", help="Make it a critical hit. In MythCraft, add the attacker's LUCK too."),
]
Count = Annotated[
    str | None, Option("--count", metavar="AMOUNT", help="How many: a number, or dice.")
]
Players = Annotated[bool, Option("--players", help="Show only what the players may know.")]
Using = Annotated[
    list[str] | None,
    Option(
        "--with",
        metavar="WORD",
        help="What the weapon is, such as silver or magic. May be repeated.",
    ),
]
Fields = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Set another field, as `hp set` does. May be repeated."
    ),
]
Map = Annotated[
    list[str] | None,
    Option(
        "--map", metavar="hp=COLUMN", help="Say which column has the HP, the armor or the like."
    ),
]
Encoding = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="For a file that is not UTF-8.")
]


def split_commas(values: list[str] | None) -> list[str]:
    """Return the words of an option that may be repeated, or given a list with commas."""
    parts = ",".join(values or ()).split(",")
    return [part.strip() for part in parts if part.strip()]


def read_count(count: str | None) -> tuple[int | None, dice.Amount | None]:
    """Return the most copies that `--count` could give, and its dice if it has any."""
    if count is None:
        return None, None
    amount = parse_amount(count)
    return amount.most, amount if amount.has_dice else None


# Each is a parameter of `hp` below, and an attribute of `Options`.
COMMON_OPTIONS = ("file", "json", "quiet", "brief", "dry_run", "seed", "commit")


def _print_version(ctx: typer.Context, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:  # Tab parses the line too
        print(f"hp {__version__}")
        raise typer.Exit


# Typer reads the options and the help from this function. It has nothing to do when called.
def hp(
    file: Annotated[
        Path | None,
        Option(
            "--file",
            "-f",
            metavar="FILE",
            help="The party file. Without this, hp uses HP_FILE or the nearest party.toml.",
        ),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print nothing but problems.")] = False,
    brief: Annotated[
        bool, Option("--brief", help="Leave out the table (or set HP_BRIEF=1).")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", "-n", help="Show the result, but save nothing.")
    ] = False,
    seed: Annotated[
        str | None,
        Option("--seed", metavar="SEED", help="Make the dice repeatable (or set HP_SEED)."),
    ] = None,
    commit: Annotated[
        bool, Option("--commit", help="Commit the party file to git (or set HP_COMMIT=1).")
    ] = False,
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Track harm and recovery at the table. Alone, hp shows the party.

    Example:
      hp init --example
      hp damage marcus 5
      hp marcus is prone
    """
