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
    example: str  # shown for a line that comes near to this frame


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
        """Return whether there is a part of any one of these kinds."""
        return bool(self.all(*kinds))

    def first(self, *kinds: str) -> Part | None:
        """Return the first part of any of these kinds, or None."""
        for part in self.parts:
            if part.kind in kinds:
                return part
        return None

    def one(self, *kinds: str) -> Part:
        """Return a part that the frame needs, and which is therefore there."""
        return self.all(*kinds)[0]

    def typed(self, *parts: Part) -> str:
        """Return the user's own words, from the first of some parts to the last."""
        return self.tokens.as_typed(parts[0].start, parts[-1].end)

    def words_for(self, *kinds: str) -> set[str]:
        """Return what was typed for each part of these kinds, in lower case."""
        return {self.typed(part).lower() for part in self.all(*kinds)}

    def has_between(self, before: Part, after: Part, *kinds: str) -> bool:
        """Return whether a part of any of these kinds stands between two others."""
        return any(before.start < part.start < after.start for part in self.all(*kinds))

    def names(self, kind: str = "who") -> tuple[str, ...]:
        """Return the names in the line's "who", or in its part of another `kind`, if any."""
        who = self.first(kind)
        return who.values if who else ()

    def creatures(self, kind: str = "who") -> list[Creature]:
        """Return the creatures that the line is about, dead or alive."""
        try:
            return find(self.party, self.names(kind), dead=True)
        except BadInput:
            return []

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
        """Return whether the frame's command has this option."""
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
    """Return the readings as unsure ones, which the user is shown and may pick from."""
    return [reading._replace(sure=False) for reading in readings]
