"""What the reader is told about the world: the party, the bestiary and the commands' options."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hpcli.rules.model.party import Party


class OptionShape(NamedTuple):
    """An option, as its command declares it."""

    flag: str  # such as "--hp"
    value: str | None  # what its help calls the value, such as "AMOUNT"; None for a switch
    repeats: bool
    aliases: tuple[str, ...] = ()  # its other flags


class Context(NamedTuple):
    """All that the reader knows beside the line.

    The options and the monsters are behind functions, since few lines need either.
    """

    party: Party
    aliases: Mapping[str, str]  # each short form of a command, and the word that it stands for
    options: Callable[[str], Sequence[OptionShape]]  # of a command, such as "foe add"
    monsters: Callable[[], Sequence[str]]  # the keys of the bestiary's entries
