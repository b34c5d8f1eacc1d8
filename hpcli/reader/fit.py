"""A frame, the parts of a line that fill it, and the command lines that come of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.names.targets import find

from .context import Context
from .parts import Part
from .tokens import Tokens

Line = tuple[str, ...]  # the words of one ordinary command


class Reading(NamedTuple):
    """What a line could mean. One that is not `sure` may be offered, but is never played."""

    lines: tuple[Line, ...]
    sure: bool = True


class Frame(NamedTuple):
    """The parts of one command, in any order.

    `needs` and `allows` list kinds of part, with commas between them. `a|b` is either kind, and
    `a+` may come several times. A frame also takes fillers, and its command's options.
    """

    command: str
    needs: str
    allows: str
    spell: Callable[["Fit"], list[Reading]]
    example: str


class Fit(NamedTuple):
    """A frame, with parts that use every word of a line."""

    frame: Frame
    parts: tuple[Part, ...]
    tokens: Tokens
    context: Context

    @property
    def party(self) -> Party:
        return self.context.party

    def all(self, *kinds: str) -> list[Part]:
        """Return the parts of any of these kinds, in the order of the line."""
        return [part for part in self.parts if part.kind in kinds]

    def has(self, *kinds: str) -> bool:
        return bool(self.all(*kinds))

    def first(self, *kinds: str) -> Part | None:
        found = self.all(*kinds)
        return found[0] if found else None

    def one(self, *kinds: str) -> Part:
        """Return a part that the frame needs, and which is therefore there."""
        return self.all(*kinds)[0]

    def typed(self, *parts: Part) -> str:
        """Return the user's own words, from the first of some parts to the last."""
        return self.tokens.as_typed(parts[0].start, parts[-1].end)

    def names(self, kind: str = "who") -> tuple[str, ...]:
        """Return the names of the creatures that the line is about, if it has any."""
        who = self.first(kind)
        return who.values if who else ()

    def creatures(self, kind: str = "who") -> list[Creature]:
        """Return the creatures that the line is about, dead or alive."""
        try:
            return find(self.party, self.names(kind), dead=True)
        except BadInput:
            return []

    def option(self, flag: str) -> str | None:
        """Return the value that the line gives an option, if any."""
        part = self.first(flag)
        return part.values[-1] if part else None

    def options(self) -> list[str]:
        """Return the words that spell out the line's options. An actor gives its `--by`."""
        words: list[str] = []
        for part in self.parts:
            if part.kind.startswith("--"):
                words += part.values
        for name in self.names("actor"):
            if self._takes("--by"):
                words += ["--by", name]
        return words

    def _takes(self, flag: str) -> bool:
        options = self.context.signature(self.frame.command).options
        return any(option.flag == flag for option in options)

    def line(self, *arguments: str) -> Line:
        """Return the frame's command with these arguments, and then the line's options."""
        return (*self.frame.command.split(), *arguments, *self.options())

    def reading(self, *arguments: str, sure: bool = True) -> list[Reading]:
        """Return the one reading that is the frame's command with these arguments."""
        return [Reading((self.line(*arguments),), sure)]


def command(*words: str, sure: bool = True) -> list[Reading]:
    """Return the one reading that is exactly these words."""
    return [Reading((words,), sure)]


def offered(readings: Sequence[Reading]) -> list[Reading]:
    """Return the readings as ones that are not to be played unasked."""
    return [reading._replace(sure=False) for reading in readings]
