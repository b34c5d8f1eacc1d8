"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

from .completion import creatures, damage_types, offer, sides

complete_name = offer(creatures)
complete_names = offer(creatures, sides)

# One name may be several words.
Name = Annotated[
    list[str],
    Argument(metavar="NAME", help="A key or name, or its start.", autocompletion=complete_name),
]
LeftOut = Annotated[
    list[str] | None,
    Option(
        "--except",
        metavar="NAME",
        help="Leave somebody out; repeatable.",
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
        help="Who; all of the party if left out.",
        autocompletion=complete_names,
    ),
]
Amount = Annotated[str, Argument(metavar="AMOUNT", help="A number or dice, such as 7 or 2d6+3.")]
Roll = Annotated[
    int | None, Option("--roll", metavar="N", help="The total, if real dice were rolled.")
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
Crit = Annotated[bool, Option("--crit", help="A critical hit, by the setting damage.crit.")]
Players = Annotated[bool, Option("--players", help="Show foes only by state, and no hidden ones.")]
Using = Annotated[
    list[str] | None,
    Option("--with", metavar="WORD", help="What deals it, such as silver; repeatable."),
]
Fields = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A further field, as hp set takes it; repeatable."),
]


def split_commas(values: list[str] | None) -> list[str]:
    """Return the words of an option that may be repeated, or given a list with commas."""
    words = []
    for value in values or ():
        for part in value.split(","):
            word = part.strip()
            if word:
                words.append(word)
    return words
