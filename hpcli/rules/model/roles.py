"""What a creature's part in the game decides about it."""

from typing import Literal, NamedTuple, get_args

Side = Literal["party", "foes"]


class Nature(NamedTuple):
    side: Side
    lingers: bool = False  # it has LP and Death Points, and is dying before it is dead
    recovers: bool = False  # it rests, eats, gives help, and pays the price of magic
    secret: bool = False  # the players see none of its numbers


CHARACTER = Nature("party", lingers=True, recovers=True)
FOE = Nature("foes", secret=True)


SIDES: tuple[Side, ...] = get_args(Side)
