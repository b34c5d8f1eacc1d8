"""What can go wrong: a cause, and a hint at what to do about it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self


class Hint:
    """What to do about an error, where that takes a command or an option.

    The rules know no commands, so they only name the `remedy`, and `display/hints.py` words it.
    `facts` are the keys or words that fill the gaps in that wording.
    """

    def __init__(self, remedy: str, *facts: str) -> None:
        self.remedy, self.facts = remedy, facts

    def __repr__(self) -> str:
        return f"Hint{(self.remedy, *self.facts)!r}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hint) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.remedy, self.facts))


class Message(NamedTuple):
    """A problem or a warning. A hint that holds for any caller is a sentence."""

    cause: str
    hint: str | Hint = ""

    def labelled(self, label: str) -> "Message":
        return self._replace(cause=label + self.cause)

    def __str__(self) -> str:
        return (
            f"{self.cause} {self.hint}" if self.hint and isinstance(self.hint, str) else self.cause
        )


class Correction(NamedTuple):
    """What the caller might have said in place of what they did."""

    said: str
    meant: str


class HpError(Exception):
    """Anything that `hp` explains in a message. Each kind carries the exit code that `hp` ends with."""

    exit_code = 1

    def __init__(
        self,
        cause: str = "",
        hint: str | Hint = "",
        more: Sequence[Message] = (),
        corrections: Iterable[Correction] = (),
    ) -> None:
        self.cause, self.hint, self.corrections = cause, hint, tuple(corrections)
        self.messages = (Message(cause, hint), *more)
        super().__init__("\n".join(map(str, self.messages)))

    @classmethod
    def listing(cls, messages: Sequence[Message]) -> Self:
        return cls(*messages[0], more=messages[1:])


class Refused(HpError):
    """The rules do not allow it."""

    exit_code = 1


class BadInput(HpError):
    """An unknown name, bad dice, an impossible roll."""

    exit_code = 2


class BadParty(HpError):
    """The party is missing, invalid or cannot be saved."""

    exit_code = 3
