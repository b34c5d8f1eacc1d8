"""The rules of the game, with no file, terminal or clock.

A rule is a pure function `(party, dice, ...) -> Outcome`. The names in `public.py` are exported
here, and keep working in every later release. The modules underneath are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_EXPORTED = [
    "BadInput", "BadParty", "Creature", "Event", "HpError", "Outcome", "Party", "RandomDice",
    "Refused", "add_condition", "attack", "breath", "damage", "end_fight", "end_turn", "heal",
    "read_party", "recoup", "remove_condition", "rest", "slap", "speech", "start_fight", "state",
    "use", "wait",
]  # fmt: skip

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:
    # Every command imports this package, and few need every rule, so they load on first use.

    def __dir__() -> list[str]:
        return _EXPORTED

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return _EXPORTED
        if name not in _EXPORTED:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".public", __name__), name)
