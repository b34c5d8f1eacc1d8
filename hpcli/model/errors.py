"""What can go wrong: a cause, and a hint at what to do about it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self


class Hint:
    """What to do about an error, where that takes a command or an option.

    The rules know no commands, so they only name the `remedy`, and `display/hints.py` words it.
    `facts` are the keys or words that fill the gaps in that wording.
    """

    def __init__(self, remedy: str, *facts: str) -> None:
        self.remedy = remedy
        self.facts = facts

    def about(self, names: Iterable[str]) -> "Hint":
        """Return the hint with these names after its other facts."""
        return type(self)(self.remedy, *self.facts, *names)

    def __repr__(self) -> str:
        return f"Hint{(self.remedy, *self.facts)!r}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hint) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.remedy, self.facts))


class Message(NamedTuple):
    """A problem or a warning. Its hint is a sentence, or a `Hint` that the caller has to word."""

    cause: str
    hint: str | Hint = ""

    def labelled(self, label: str) -> "Message":
        """Return the message with a label, such as a file's name, in front of its cause."""
        return self._replace(cause=label + self.cause)

    def __str__(self) -> str:
        if self.hint and isinstance(self.hint, str):
            return f"{self.cause} {self.hint}"
        return self.cause


class Correction(NamedTuple):
    """A suggested fix: the text that the user typed, and the text to put in its place."""

    said: str
    meant: str
    without: str | None = None  # another word that must go too


class HpError(Exception):
    """An error that `hp` explains in a message. A subclass may have another exit code."""

    exit_code = 1
    choices: Sequence[str] = ()  # whole lines that may have been meant, as the caller spells them

    def __init__(
        self,
        cause: str = "",
        hint: str | Hint = "",
        more: Sequence[Message] = (),
        corrections: Iterable[Correction] = (),
    ) -> None:
        self.cause = cause
        self.hint = hint
        self.corrections = tuple(corrections)
        self.messages = (Message(cause, hint), *more)
        super().__init__("\n".join(map(str, self.messages)))

    @classmethod
    def listing(cls, messages: Sequence[Message]) -> Self:
        """Return one error that reports all the messages. The first gives its cause and hint."""
        return cls(*messages[0], more=messages[1:])


class Refused(HpError):
    """The rules do not allow what was asked."""


class BadInput(HpError):
    """The input is wrong, such as an unknown name, bad dice or an impossible roll."""

    exit_code = 2


class AmbiguousName(BadInput):
    """A name fits several creatures. Its corrections are those that it fits."""


class Ambiguous(BadInput):
    """A spelled-out command could mean two things, so no other reading of it is looked for."""


class BadParty(HpError):
    """The party is missing, invalid or cannot be saved."""

    exit_code = 3
