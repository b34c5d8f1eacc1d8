"""The kinds of value that a record's fields hold.

A field is declared once, as `Annotated[type, kind]`. The party file, `hp set`, `hp get` and the
JSON all follow that declaration. A kind is a function that takes a value as people write it, with
its `Location`. It returns the value as the rules use it, or raises `BadInput`.
"""

import re
from collections.abc import Callable, Container, Mapping
from typing import Any, NamedTuple, TypeVar

from .containers import FrozenMap, Struct
from .dice import MAX_NUMBER, MAX_SIDES, Amount, parse_amount
from .errors import BadInput, Hint, Message
from .words import fold, listing, lookup, lower

T = TypeVar("T")
KeyPath = tuple[str, ...]

# The latest format. A feature is compared with the number of the format that brought it, not this.
FORMAT = 4


class Clash(Struct):
    """A key of the user's own that is the name of a field in a later format."""

    format: int  # the first to have that field
    neighbours: set[str]  # all the keys of its table, which a new name must avoid


class Location:
    """Where a value stands in the data, and what the whole reading has found so far."""

    def __init__(self, format: int = FORMAT) -> None:
        self.format = format
        self.path: KeyPath = ()
        self.problems: list[Message] = []
        self.warnings: list[Message] = []
        self.clashes: dict[KeyPath, Clash] = {}
        # What does nothing in this format but would in a later one, with that format's number.
        self.inactive: dict[KeyPath, int] = {}

    def __truediv__(self, key: str) -> "Location":
        """Return the location of a key inside this one. The two share all their findings."""
        inside = object.__new__(Location)
        inside.__dict__ = self.__dict__.copy()
        inside.path = (*self.path, key)
        return inside

    def problem(self, cause: str, hint: str | Hint = "") -> None:
        self.problems.append(self._message(cause, hint))

    def warn(self, cause: str, hint: str | Hint = "") -> None:
        self.warnings.append(self._message(cause, hint))

    def _message(self, cause: str, hint: str | Hint) -> Message:
        return Message(f"{'.'.join(self.path)}: {cause}" if self.path else cause, hint)

    def read(self, kind: Callable[[Any, "Location"], T], value: object) -> T | None:
        """Return the value as its kind reads it.

        A wrong value is noted as a problem and gives None, so that all can be listed at once.
        """
        try:
            return kind(value, self)
        except BadInput as error:
            self.problem(error.cause, error.hint)
            return None


Kind = Callable[[Any, Location], Any]


class Since(NamedTuple):
    """Marks a field that came with a later format. In an earlier one, its key is the user's."""

    format: int


class SinceFor(Struct):
    """Marks an older field, some of whose values came with a later format."""

    format: int
    is_new: Callable[[Any], bool]  # for a list or a table, it is asked of each word in it
    # Whether an earlier format takes such a value as an ordinary word, rather than refusing it.
    tolerated_earlier: bool = False

    def found_in(self, value: object, besides: Any = None) -> bool:
        """Return whether the value is a new one, or holds a new word that is not in `besides`."""
        if not isinstance(value, tuple | Mapping):
            return self.is_new(value)
        return any(map(self.is_new, set(value).difference(besides or ())))


def accepts(kind: Kind, value: object, format: int = FORMAT) -> bool:
    """Return whether the kind reads the value without a problem."""
    trial = Location(format)
    return trial.read(kind, value) is not None and not trial.problems


def read_or_raise(read: Callable[[Location], T], format: int = FORMAT) -> T:
    """Read values that were typed in a command, and raise any problems as `BadInput`."""
    at = Location(format)
    value = read(at)
    if at.problems:
        raise BadInput.listing(at.problems)
    return value


def wrong_value(value: object, wanted: str) -> BadInput:
    return BadInput(f"{_describe(value)} will not do.", f"Write {wanted}.")


def _describe(value: object) -> str:
    """Return a value as an error shows it, which is never long."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list):
        return "a list"
    if isinstance(value, str):
        return repr(value[:40])
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and abs(value) > 10**30:
        return "such a long number"
    return str(value)


class Number:
    """A whole number within limits. It may be written as text, or end in `.0`."""

    def __init__(self, least: int = 0, most: int = MAX_NUMBER) -> None:
        self.least = least
        self.most = most

    def __call__(self, value: object, at: Location) -> int:
        number = value
        if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,20}(\.0)?\s*", value):
            number = float(value)
        if isinstance(number, float) and number.is_integer():
            number = int(number)
        if type(number) is not int or not self.least <= number <= self.most:
            raise wrong_value(value, f"a whole number from {self.least:,} to {self.most:,}")
        return number


class UpToMaximum(Number):
    """A pool: a number that starts at another field, its maximum, and never passes it."""

    def __init__(self, maximum: str, least: int = 0, in_force: str = "") -> None:
        """`maximum` names that field, and `in_force` a property that stands in for it."""
        super().__init__(least)
        self.maximum = maximum
        self.in_force = in_force or maximum


natural = Number(least=0)
positive = Number(least=1)
signed = Number(least=-MAX_NUMBER)


def flag(value: object, at: Location) -> bool:
    """Read true or false, which may also be written as yes or no."""
    answer = fold(str(value)) if isinstance(value, bool | str) else None
    if answer not in ("true", "yes", "false", "no"):
        raise wrong_value(value, "true or false")
    return answer in ("true", "yes")


def text(value: object, at: Location) -> str:
    """Read text that is not blank."""
    if not isinstance(value, str) or not value.strip():
        raise wrong_value(value, "some text, in quotes")
    return value


def title(value: object, at: Location) -> str:
    """Read a name to show. A blank one is allowed, and gives the empty string."""
    if isinstance(value, str) and not value.strip():
        return ""
    return text(value, at)


def word(value: object, at: Location) -> str:
    """Read one name, such as a damage type, and return it in lower case."""
    name = lower(text(value, at))
    if "," in name:
        raise wrong_value(value, 'one name, or a list such as ["one", "another"]')
    return name


def amount(value: object, at: Location) -> Amount:
    """Read dice such as "2d6+1", or a plain number."""
    return parse_amount(value if isinstance(value, str) else natural(value, at))


def one_die(value: object, at: Location) -> str:
    """Read `8`, `"d8"` or `"1d8"`, and return it as `"d8"`."""
    sides = re.sub(r"(?i)^\s*1?d", "", value) if isinstance(value, str) else value
    try:
        return f"d{Number(1, MAX_SIDES)(sides, at)}"
    except BadInput:
        raise wrong_value(value, f'one die of up to {MAX_SIDES:,} sides, such as "d8"') from None


class Choice:
    """One of some fixed words, or else a value of another kind."""

    def __init__(self, *words: str, otherwise: tuple[Kind, str] | None = None) -> None:
        """`otherwise` is the other kind, with its description for an error."""
        self.words = words
        self.otherwise = otherwise

    def __call__(self, value: object, at: Location) -> Any:
        if isinstance(value, str) and (chosen := lookup(value, self.words)):
            return chosen
        wanted = [f'"{choice}"' for choice in self.words]
        if self.otherwise:
            kind, description = self.otherwise
            try:
                return kind(value, at)
            except BadInput:
                wanted.append(description)
        raise wrong_value(value, listing(wanted, "or"))


class ListOf:
    """A list of values of one kind. A single value stands for a list of one."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def __call__(self, value: object, at: Location) -> tuple[Any, ...]:
        written = value if isinstance(value, list) else [value]
        items = (at.read(self.kind, item) for item in written)
        return tuple(item for item in items if item is not None)


def read_table(value: object, at: Location, fields: Container[str] | None = None) -> dict[str, Any]:
    """Return a table as it is, with a problem noted wherever two keys are spellings of one.

    If `fields` is given, only those keys are checked.
    """
    if not isinstance(value, dict):
        raise wrong_value(value, "a table of keys and values")
    first_spellings: dict[str, str] = {}
    for key in value:
        name = fold(key)
        first = first_spellings.setdefault(name, key)
        if first != key and (fields is None or name in fields):
            (at / key).problem(f"this is a second key for {first}. Delete or rename one of them.")
    return value


class MapOf:
    """A table whose keys the user chooses, and whose values are of one kind."""

    def __init__(self, kind: Kind, read_key: Callable[[str], str] = lower) -> None:
        self.kind = kind
        self.read_key = read_key

    def __call__(self, value: object, at: Location) -> FrozenMap[Any]:
        table = read_table(value, at)
        items = {self.read_key(key): (at / key).read(self.kind, table[key]) for key in table}
        return FrozenMap({key: item for key, item in items.items() if item is not None})
