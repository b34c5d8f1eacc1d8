"""A frame, the parts of a line that fill it, and the command lines that come of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hpcli.model.names import find_any
from hpcli.model.party import Creature, Party

from .parts import Part, Tokens

Line = tuple[str, ...]  # the words of one ordinary command


class OptionShape(NamedTuple):
    """An option, as its command declares it."""

    flag: str  # such as "--hp"
    value: str | None  # what its help calls the value, such as "AMOUNT"; None for a switch
    repeats: bool
    aliases: Sequence[str] = ()  # its other flags


class Context(NamedTuple):
    """All that the reader knows beside the line.

    The options and the monsters are behind functions, since few lines need either.
    """

    party: Party
    aliases: Mapping[str, str]  # each short form of a command, and the word that it stands for
    options: Callable[[str], Sequence[OptionShape]]  # of a command, such as "foe add"
    monsters: Callable[[], Sequence[str]]  # the keys of the bestiary's entries


class Reading(NamedTuple):
    """What a line could mean. One that is not `sure` may be offered, but is never played."""

    lines: tuple[Line, ...]
    sure: bool = True


def in_order(fit: "Fit") -> list[Reading]:
    """Write any command as its names, then any amount, and then its options."""
    if any(amount.sign == "-" for amount in fit.all("amount")):
        return []
    return fit.reading(*fit.names(), *fit.texts("amount"))


class Frame(NamedTuple):
    """The parts of one command, in any order.

    `needs` and `allows` list kinds of part, with commas between them. `a|b` is either kind, and
    `a+` may come several times. A frame also takes fillers, and its command's options.

    `translate` returns the readings of a filled frame: none where the parts contradict each other,
    and several, or unsure ones, where they leave a doubt.
    """

    command: str
    needs: str
    allows: str = ""
    translate: Callable[["Fit"], list[Reading]] = in_order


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

    def texts(self, kind: str) -> list[str]:
        return [part.text for part in self.all(kind)]

    def has(self, *kinds: str) -> bool:
        return bool(self.all(*kinds))

    def first(self, *kinds: str) -> Part | None:
        return next(iter(self.all(*kinds)), None)

    def one(self, *kinds: str) -> Part:
        """Return a part that the frame needs, and which is therefore there."""
        return self.all(*kinds)[0]

    def typed(self, part: Part) -> str:
        """Return the user's own words for a part."""
        return self.tokens.as_typed(part.start, part.end)

    def stands_before(self, kind: str, other: Part) -> bool:
        """Return whether a part of this kind comes before another part."""
        return any(part.start < other.start for part in self.all(kind))

    def has_between(self, before: Part, after: Part, *kinds: str) -> bool:
        """Return whether a part of any of these kinds stands between two others."""
        return any(before.start < part.start < after.start for part in self.all(*kinds))

    def names(self) -> tuple[str, ...]:
        """Return the names in the line's "who", if it has one."""
        who = self.first("who")
        return who.values if who else ()

    def creatures(self) -> list[Creature]:
        """Return the creatures that the line is about, dead or alive."""
        return find_any(self.party, self.names())

    def options(self) -> list[str]:
        """Return the words that spell out the line's options."""
        return [word for part in self.parts if part.kind.startswith("--") for word in part.values]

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
