"""The game, with no file, terminal or clock.

A rule is a pure function `(party, dice, ...) -> Outcome`. The names in `public.py` are exported
here and stay. The modules underneath are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:
    # Every command imports this package, and few need every rule, so they load on first use.

    def __dir__() -> list[str]:
        public = import_module(".public", __name__)
        return [name for name in dir(public) if not name.startswith("_")]

    def __getattr__(name: str) -> object:
        exported = __dir__()
        if name == "__all__":
            return exported
        if name not in exported:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".public", __name__), name)
