"""The game, with no file, terminal or clock.

A rule is a pure function `(party, dice, ...) -> Outcome`. What is listed here is public and stays;
the modules underneath are not.
"""

from .dice import RandomDice
from .errors import BadInput, BadParty, HpError, Refused
from .harm import damage
from .healing import heal
from .inspiration import slap, speech
from .party import Creature, Party
from .reading import read_party
from .recoveries import use
from .rests import breath, recoup, rest
from .scene import Event, Outcome
from .states import state
from .turns import end_turn

__all__ = [
    "BadInput",
    "BadParty",
    "Creature",
    "Event",
    "HpError",
    "Outcome",
    "Party",
    "RandomDice",
    "Refused",
    "breath",
    "damage",
    "end_turn",
    "heal",
    "read_party",
    "recoup",
    "rest",
    "slap",
    "speech",
    "state",
    "use",
]
