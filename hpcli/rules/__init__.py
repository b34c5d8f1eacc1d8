"""The game, with no file, terminal or clock.

A rule is a pure function `(party, dice, ...) -> Outcome`. What is listed here is public and stays;
the modules underneath are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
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
else:
    # Every command imports this package, and few of them need every rule.
    _HOMES = {
        ".dice.amounts": "RandomDice",
        ".errors": "BadInput BadParty HpError Refused",
        ".model.party": "Creature Party",
        ".model.states": "state",
        ".play.events": "Event",
        ".play.harm": "damage",
        ".play.healing": "heal",
        ".play.inspiration": "slap speech",
        ".play.recoveries": "use",
        ".play.rests": "breath recoup rest",
        ".play.scene": "Outcome",
        ".play.turns": "end_turn",
        ".sheets.read": "read_party",
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(home, __name__), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)
