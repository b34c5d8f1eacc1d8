"""What the reader is told about the world: the party, the bestiary and the commands."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hpcli.rules.model.party import Party


class OptionShape(NamedTuple):
    """An option, as its command declares it."""

    flag: str  # such as "--hp"
    value: str | None  # what its help calls the value, such as "AMOUNT"; None for a switch
    repeats: bool


class Signature(NamedTuple):
    """What a command takes."""

    arguments: Sequence[str]  # as its usage line shows them, such as "NAME..." or "[AMOUNT]"
    options: Sequence[OptionShape]
    example: str


class Context(NamedTuple):
    """All that the reader knows beside the line.

    The signatures and the monsters are behind functions, since few lines need much of either.
    """

    party: Party
    commands: Sequence[str]  # their full names, such as "damage" and "foe add"
    aliases: Mapping[str, str]  # each short form, and the word that it stands for
    signature: Callable[[str], Signature]
    monsters: Callable[[], Sequence[str]]  # the keys of the bestiary's entries
