"""The arguments and options that several commands share, and those of `hp` itself."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from hpcli import __version__
from hpcli.model import dice

if TYPE_CHECKING:
    from .completion import Sort

# What Typer takes as `autocompletion`: it gets the start of a word, and returns whole words.
Completer = Callable[[typer.Context, str], list[str]]


def offer(*sorts: "Sort", also: Iterable[str] = ()) -> Completer:
    """Return a completer that offers the party's words of these sorts, and `also` some others."""

    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        from .completion import matching, party_words

        words = party_words(ctx.obj.file, sorts, players=bool(ctx.params.get("players")))
        return matching(incomplete, [*words, *also])

    return complete


def complete_monster(ctx: typer.Context, incomplete: str) -> list[str]:
    from hpcli.files import bestiary_folder

    from .completion import matching

    return matching(incomplete, bestiary_folder.keys(ctx.obj.bestiary))


complete_name = offer("creatures")
complete_names = offer("creatures", "sides")


def name_option(flag: str, help: str, *, sides: bool = False) -> Any:
    """Declare an option that takes a name. With `sides`, Tab offers words such as `foes` too."""
    complete = complete_names if sides else complete_name
    return Option(flag, metavar="NAME", help=help, autocompletion=complete)


def names_argument(metavar: str, help: str) -> Any:
    """Declare an argument that begins with any number of names."""
    return Argument(metavar=metavar, help=help, autocompletion=complete_names)


NAMES_HELP = "Names such as marcus, g3, g2-4, goblins, party or foes."

# One name may be several words.
Name = Annotated[
    list[str],
    Argument(metavar="NAME", help="A name, or its first letters.", autocompletion=complete_name),
]
Names = Annotated[list[str], names_argument("NAME...", NAMES_HELP)]
AnyNames = Annotated[
    list[str] | None, names_argument("[NAME...]", "Who. Without a name, the whole party.")
]
LeftOut = Annotated[
    list[str] | None, name_option("--except", "Leave somebody out. May be repeated.", sides=True)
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
        autocompletion=offer("damage types"),
    ),
]
Crit = Annotated[
    bool,
    Option("--crit", help="Make it a critical hit. In MythCraft, add the attacker's LUCK too."),
]
Count = Annotated[
    str | None, Option("--count", metavar="AMOUNT", help="How many: a number, or dice.")
]
Awareness = Annotated[int | None, Option("--awr", metavar="N", help="Awareness, for initiative.")]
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


def given(**values: object) -> dict[str, Any]:
    """Return the values of the options that were given, which are those that are not None."""
    return {name: value for name, value in values.items() if value is not None}


def split_commas(values: list[str] | None) -> list[str]:
    """Return the words of an option that may be repeated, or given a list with commas."""
    parts = ",".join(values or ()).split(",")
    return [part.strip() for part in parts if part.strip()]


def read_count(count: str | None) -> tuple[int | None, dice.Amount | None]:
    """Return the most copies that `--count` could give, and its dice if it has any."""
    if count is None:
        return None, None
    amount = dice.parse_amount(count)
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
