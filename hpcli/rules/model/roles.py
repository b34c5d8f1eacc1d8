"""The roles that a creature can have, and what each decides about it."""

from typing import Literal, NamedTuple, get_args

Side = Literal["party", "foes"]
Role = Literal["hero", "ally", "summon", "foe", "marker"]


class RoleTraits(NamedTuple):
    """How the rules treat the creatures of one role."""

    side: Side
    can_be_dying: bool = False  # it has LP and Death Points, and is dying before it is dead
    recovers: bool = False  # it rests, eats, gives help, and pays the price of magic
    secret: bool = False  # the players see none of its numbers
    is_marker: bool = False  # it has a turn, but no HP
    leaves_after_fight: bool = False  # it leaves when the fight ends


NATURES: dict[Role, RoleTraits] = {
    "hero": RoleTraits("party", can_be_dying=True, recovers=True),
    "ally": RoleTraits("party", can_be_dying=True, recovers=True),
    "summon": RoleTraits("party", leaves_after_fight=True),
    "foe": RoleTraits("foes", secret=True),
    "marker": RoleTraits("foes", secret=True, is_marker=True, leaves_after_fight=True),
}

SIDES: tuple[Side, ...] = get_args(Side)

# The words that name everyone with a role.
PLURALS: dict[str, Role] = {"heroes": "hero", "allies": "ally", "summons": "summon"}
