"""Arguments and options that several commands share."""

import re
from typing import Annotated

from typer import Argument, Option

from hpcli.rules.errors import BadInput

from .completion import creatures, damage_types, offer, sides

one, several = offer(creatures), offer(creatures, sides)

Name = Annotated[str, Argument(metavar="NAME", help="A key or name, or its start.", autocompletion=one)]
Names = Annotated[
    list[str],
    Argument(metavar="NAME...", help='Names, party, foes, goblins or "gob*".', autocompletion=several),
]
AnyNames = Annotated[
    list[str] | None,
    Argument(metavar="[NAME...]", help="Who; all of the party if left out.", autocompletion=several),
]
Amount = Annotated[str, Argument(metavar="AMOUNT", help="A number or dice, such as 7 or 2d6+3.")]
Roll = Annotated[int | None, Option("--roll", metavar="N", help="The total, if real dice were rolled.")]
DamageType = Annotated[
    str | None,
    Option("--type", metavar="TYPE", help="A damage type, such as fire.", autocompletion=offer(damage_types)),
]
Players = Annotated[bool, Option("--players", help="Show foes only by state, and no hidden ones.")]


def numbers_by_name(pairs: list[str] | None, example: str) -> dict[str, int]:
    """Read words such as `marcus=14`."""
    numbers = {}
    for pair in pairs or ():
        parts = re.fullmatch(r"(.+)=\s*([+-]?[0-9]{1,9})", pair)
        if not parts:
            raise BadInput(f"{pair!r} is not a name and a number.", f"Write it as {example}.")
        numbers[parts[1]] = int(parts[2])
    return numbers
