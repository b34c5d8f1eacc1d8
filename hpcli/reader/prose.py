"""Lines that end in the user's own text, which is never read as anything else."""

from collections.abc import Sequence
from typing import NamedTuple

# The words that open such a line, and the command that they stand for.
_OPENINGS = {
    "note": "note",
    "session": "session",
    "secret note": "note --secret",
    "gm note": "note --secret",
    "hidden note": "note --secret",
    "private note": "note --secret",
    "secret:": "note --secret",
    "new session": "session",
    "start session": "session",
    "begin session": "session",
}


class Opening(NamedTuple):
    """The words before the user's own text, such as `secret note`."""

    length: int  # how many of the line's words it has
    command: tuple[str, ...]


def prose_opening(words: Sequence[str]) -> Opening | None:
    """Return how a line such as `Note: TEXT` or `secret note TEXT` opens, or None for any other."""
    for length in (1, 2):
        typed = " ".join(words[:length]).lower()
        command = _OPENINGS.get(typed) or _OPENINGS.get(typed.removesuffix(":"))
        if command:
            return Opening(length, tuple(command.split()))
    return None
