"""The kinds of value that a record's fields hold.

A field is declared once, as `Annotated[type, kind]`. The party file, `hp set`, `hp get` and the JSON
all follow that declaration. A kind accepts a value as people write it, or says what is wrong with it.
"""

import re
from collections.abc import Callable, Container, Mapping
from typing import Any, NamedTuple, TypeVar

from hpcli.rules.dice.amounts import MAX_NUMBER, MAX_SIDES, Amount
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import BadInput, Hint, Message
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.words import fold, listing, lookup, lower

T = TypeVar("T")
KeyPath = tuple[str, ...]

FORMAT = 2  # the latest


class Location:
    """Where a value stands in the data, and what the whole reading has found wrong so far."""

    def __init__(self, format: int = FORMAT) -> None:
        self.format = format
        self.path: KeyPath = ()
        self.problems: list[Message] = []
        self.warnings: list[Message] = []
        # The user's keys that a later format takes, each with the keys beside it.
        self.clashes: dict[KeyPath, set[str]] = {}
        self.inactive: list[KeyPath] = []  # what a later format would give a meaning

    def __truediv__(self, key: str) -> "Location":
        inside = object.__new__(Location)
        inside.__dict__ = self.__dict__ | {"path": (*self.path, key)}
        return inside

    def problem(self, cause: str, hint: str | Hint = "") -> None:
        self.problems.append(self._message(cause, hint))

    def warn(self, cause: str, hint: str | Hint = "") -> None:
        self.warnings.append(self._message(cause, hint))

    def _message(self, cause: str, hint: str | Hint) -> Message:
        return Message(f"{'.'.join(self.path)}: {cause}" if self.path else cause, hint)

    def read(self, kind: Callable[[Any, "Location"], T], value: object) -> T | None:
        """Note a wrong value and go on, so that all problems are listed at once."""
        try:
            return kind(value, self)
        except BadInput as error:
            self.problem(error.cause, error.hint)
            return None


Kind = Callable[[Any, Location], Any]


class Since(NamedTuple):
    """Marks a field that came with a later format. In an earlier one, its key is the user's."""

    format: int


class SinceFor(NamedTuple):
    """Marks an older field, some of whose values came with a later format."""

    format: int
    is_new: Callable[[Any], bool]  # for a list or a table, asked of each word in it
    inert: bool = (
        False  # an earlier format takes such a value as a mere word, rather than refusing it
    )

    def found_in(self, value: object, besides: Any = None) -> bool:
        words = (
            set(value).difference(besides or ()) if isinstance(value, tuple | Mapping) else [value]
        )
        return any(map(self.is_new, words))


def accepts(kind: Kind, value: object) -> bool:
    trial = Location()
    return trial.read(kind, value) is not None and not trial.problems


def wrong(value: object, wanted: str) -> BadInput:
    shown = "a table" if isinstance(value, dict) else "a list" if isinstance(value, list) else value
    if isinstance(value, int) and abs(value) > 10**30:
        shown = "so long a number"
    elif isinstance(value, bool | str):
        shown = repr(value[:40]) if isinstance(value, str) else str(value).lower()
    return BadInput(f"{shown} will not do.", f"Write {wanted}.")


class Number:
    def __init__(self, least: int = 0, most: int = MAX_NUMBER) -> None:
        self.least, self.most = least, most

    def __call__(self, value: object, at: Location) -> int:
        number = value
        if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,20}(\.0)?\s*", value):
            number = float(value)
        if isinstance(number, float) and number.is_integer():
            number = int(number)
        if type(number) is not int or not self.least <= number <= self.most:
            raise wrong(value, f"a whole number from {self.least:,} to {self.most:,}")
        return number


class UpToMaximum(Number):
    """A number that starts at another field, its maximum, and never passes it."""

    def __init__(self, maximum: str, least: int = 0, in_force: str = "") -> None:
        """`in_force` names a property that stands in for the maximum."""
        super().__init__(least)
        self.maximum, self.in_force = maximum, in_force or maximum


natural, positive, signed = Number(), Number(1), Number(-MAX_NUMBER)


def flag(value: object, at: Location) -> bool:
    spelled = fold(str(value)) if isinstance(value, bool | str) else ""
    if spelled not in ("true", "yes", "false", "no"):
        raise wrong(value, "true or false")
    return spelled in ("true", "yes")


def text(value: object, at: Location) -> str:
    if not isinstance(value, str) or not value.strip():
        raise wrong(value, "some text, in quotes")
    return value


def title(value: object, at: Location) -> str:
    """A name to show, where a blank one is as good as none."""
    return "" if isinstance(value, str) and not value.strip() else text(value, at)


def word(value: object, at: Location) -> str:
    spelled = lower(text(value, at))
    if "," in spelled:
        raise wrong(value, 'one name to a string, and several as a list: ["one", "another"]')
    return spelled


def amount(value: object, at: Location) -> Amount:
    return parse_amount(value if isinstance(value, str) else natural(value, at))


def one_die(value: object, at: Location) -> str:
    try:
        sides = re.sub(r"(?i)^\s*1?d", "", value) if isinstance(value, str) else value
        return f"d{Number(1, MAX_SIDES)(sides, at)}"
    except BadInput:
        raise wrong(value, f'one die of up to {MAX_SIDES:,} sides, such as "d8"') from None


class Choice:
    """One of some fixed words, or else a value of another kind."""

    def __init__(self, *words: str, otherwise: tuple[Kind, str] | None = None) -> None:
        self.words, self.otherwise = words, otherwise

    def __call__(self, value: object, at: Location) -> Any:
        if isinstance(value, str) and (found := lookup(value, self.words)):
            return found
        wanted = [f'"{choice}"' for choice in self.words]
        if self.otherwise:
            kind, described = self.otherwise
            try:
                return kind(value, at)
            except BadInput:
                wanted.append(described)
        raise wrong(value, listing(wanted, "or"))


class ListOf:
    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def __call__(self, value: object, at: Location) -> tuple[Any, ...]:
        items = (
            at.read(self.kind, item) for item in (value if isinstance(value, list) else [value])
        )
        return tuple(item for item in items if item is not None)


def entries(value: object, at: Location, fields: Container[str] | None = None) -> dict[str, Any]:
    """A table in which no two keys mean the same, or with `fields` the same one of those."""
    if not isinstance(value, dict):
        raise wrong(value, "a table of keys and values")
    first: dict[str, str] = {}
    for key in value:
        if first.setdefault(fold(key), key) != key and (fields is None or fold(key) in fields):
            (at / key).problem(
                f"this is a second key for {first[fold(key)]}. Delete or rename one of them."
            )
    return value


class MapOf:
    """A table whose keys the user chooses."""

    def __init__(self, kind: Kind, read_key: Callable[[str], str] = lower) -> None:
        self.kind, self.read_key = kind, read_key

    def __call__(self, value: object, at: Location) -> FrozenMap[Any]:
        read = {
            self.read_key(key): (at / key).read(self.kind, item)
            for key, item in entries(value, at).items()
        }
        return FrozenMap({key: item for key, item in read.items() if item is not None})


def checked(read: Callable[[Location], T]) -> T:
    """Read values that were typed in a command, where a problem is bad input."""
    at = Location()
    value = read(at)
    if at.problems:
        raise BadInput.listing(at.problems)
    return value
