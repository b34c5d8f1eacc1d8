"""The game, with no file, terminal or clock.

A rule is a pure function `(party, dice, ...) -> Outcome`. What is listed here is public and stays;
the modules underneath are not.
"""

from .dice.amounts import RandomDice
from .errors import BadInput, BadParty, HpError, Refused
from .model.party import Creature, Party
from .model.states import state
from .play.events import Event
from .play.harm import damage
from .play.healing import heal
from .play.inspiration import slap, speech
from .play.recoveries import use
from .play.rests import breath, recoup, rest
from .play.scene import Outcome
from .play.turns import end_turn
from .sheets.read import read_party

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
