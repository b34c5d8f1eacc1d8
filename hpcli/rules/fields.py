"""The kinds of value that a record's fields hold.

A field is declared once, as `Annotated[type, kind]`. The party file, `hp set`, `hp get` and the JSON
all follow that declaration. A kind accepts a value as people write it, or says what is wrong with it.
"""

import re
from collections.abc import Callable, Container, Mapping
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from .dice import MAX_NUMBER, MAX_SIDES, Amount, parse_amount
from .errors import BadInput
from .words import closest, fold, listing, lookup, lower, suggest

T = TypeVar("T")
KeyPath = tuple[str, ...]

# What other games call our fields. Taken for the user's own keys, they would silently do nothing.
_OTHER_GAMES = {
    "current_hp": "hp",
    "temp_hp": "shield",
    "immunities": "immune",
    "resistance": "resist",
    "resistances": "resist",
    "vulnerabilities": "vulnerable",
}


class FrozenMap(dict[str, T]):
    """A mapping that nobody changes, so that a record which holds one can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Remark(NamedTuple):
    path: KeyPath
    text: str

    def __str__(self) -> str:
        return f"{'.'.join(self.path)}: {self.text}" if self.path else self.text


class Place:
    """Where a value stands in the data, and the remarks that the whole reading has gathered."""

    def __init__(self, path: KeyPath = (), within: "Place | None" = None) -> None:
        self.path = path
        self.problems: list[Remark] = within.problems if within else []
        self.warnings: list[Remark] = within.warnings if within else []

    def __truediv__(self, key: str) -> "Place":
        return Place((*self.path, key), self)

    def problem(self, text: str) -> None:
        self.problems.append(Remark(self.path, text))

    def warn(self, text: str) -> None:
        self.warnings.append(Remark(self.path, text))

    def read(self, kind: Callable[[Any, "Place"], T], value: object) -> T | None:
        """Note a wrong value and go on, so that all problems are listed at once."""
        try:
            return kind(value, self)
        except BadInput as error:
            self.problem(str(error))
            return None


Kind = Callable[[Any, Place], Any]


def wrong(value: object, wanted: str) -> BadInput:
    shown = "a table" if isinstance(value, dict) else "a list" if isinstance(value, list) else value
    if isinstance(value, int) and abs(value) > 10**30:
        shown = "so long a number"
    elif isinstance(value, bool | str):
        shown = repr(value[:40]) if isinstance(value, str) else str(value).lower()
    return BadInput(f"{shown} will not do. Write {wanted}.")


class Number:
    def __init__(self, least: int = 0, most: int = MAX_NUMBER) -> None:
        self.least, self.most = least, most

    def __call__(self, value: object, at: Place) -> int:
        number = value
        if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,20}(\.0)?\s*", value):
            number = float(value)
        if isinstance(number, float) and number.is_integer():
            number = int(number)
        if type(number) is not int or not self.least <= number <= self.most:
            raise wrong(value, f"a whole number from {self.least:,} to {self.most:,}")
        return number


class Pool(Number):
    """A number that starts at another field, its maximum, and never passes it."""

    def __init__(self, maximum: str, least: int = 0) -> None:
        super().__init__(least)
        self.maximum = maximum


natural, positive, signed = Number(), Number(1), Number(-MAX_NUMBER)


def flag(value: object, at: Place) -> bool:
    spelled = fold(str(value)) if isinstance(value, bool | str) else ""
    if spelled not in ("true", "yes", "false", "no"):
        raise wrong(value, "true or false")
    return spelled in ("true", "yes")


def text(value: object, at: Place) -> str:
    if not isinstance(value, str) or not value.strip():
        raise wrong(value, "some text, in quotes")
    return value


def title(value: object, at: Place) -> str:
    """A name to show, where a blank one is as good as none."""
    return "" if isinstance(value, str) and not value.strip() else text(value, at)


def word(value: object, at: Place) -> str:
    spelled = lower(text(value, at))
    if "," in spelled:
        raise wrong(value, 'one name to a string, and several as a list: ["one", "another"]')
    return spelled


def amount(value: object, at: Place) -> Amount:
    return parse_amount(value if isinstance(value, str) else natural(value, at))


def one_die(value: object, at: Place) -> str:
    try:
        sides = re.sub(r"(?i)^\s*1?d", "", value) if isinstance(value, str) else value
        return f"d{Number(1, MAX_SIDES)(sides, at)}"
    except BadInput:
        raise wrong(value, f'one die of up to {MAX_SIDES:,} sides, such as "d8"') from None


class Choice:
    """One of some fixed words, or else a value of another kind."""

    def __init__(self, *words: str, otherwise: tuple[Kind, str] | None = None) -> None:
        self.words, self.otherwise = words, otherwise

    def __call__(self, value: object, at: Place) -> Any:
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

    def __call__(self, value: object, at: Place) -> tuple[Any, ...]:
        items = (at.read(self.kind, item) for item in (value if isinstance(value, list) else [value]))
        return tuple(item for item in items if item is not None)


def entries(value: object, at: Place, fields: Container[str] | None = None) -> dict[str, Any]:
    """A table in which no two keys mean the same, or with `fields` the same one of those."""
    if not isinstance(value, dict):
        raise wrong(value, "a table of keys and values")
    first: dict[str, str] = {}
    for key in value:
        if first.setdefault(fold(key), key) != key and (fields is None or fold(key) in fields):
            (at / key).problem(f"this is a second key for {first[fold(key)]}. Delete or rename one of them.")
    return value


class MapOf:
    """A table whose keys the user chooses."""

    def __init__(self, kind: Kind, spell: Callable[[str], str] = lower) -> None:
        self.kind, self.spell = kind, spell

    def __call__(self, value: object, at: Place) -> FrozenMap[Any]:
        read = {self.spell(key): (at / key).read(self.kind, item) for key, item in entries(value, at).items()}
        return FrozenMap({key: item for key, item in read.items() if item is not None})


class Record(Generic[T]):
    """A table whose keys are the declared fields of a record."""

    def __init__(
        self, blank: T, *, required: str = "", shorthand: bool = False, strict: bool = False
    ) -> None:
        """With `shorthand`, a bare value means the required field. With `strict`, no other key is allowed."""
        self.blank, self.required, self.shorthand, self.strict = blank, required, shorthand, strict
        self.record: type = type(blank)

    def __call__(self, value: object, at: Place, base: T | None = None) -> T:
        blank: Any = base or self.blank
        declared = kinds(self.record)
        if self.shorthand and not isinstance(value, dict):
            value = {self.required: value}
        table = entries(value, at, declared)
        given, own = {}, {}
        for key, item in table.items():
            name = fold(key)
            if name not in declared:
                own[key] = item
                self._unknown(key, at / key)
            elif (read := (at / key).read(_upon(declared[name], getattr(blank, name)), item)) is not None:
                given[name] = read
        if self.required and not lookup(self.required, table):
            at.problem(f"{self.required} is missing. Add a line `{self.required} = ...`.")
        for name, maximum in pools(self.record).items():
            given[name] = _fill(
                given.get(name), given.get(maximum, getattr(blank, maximum)), maximum, at / name
            )
        if own and "own" in blank._fields:
            given["own"] = FrozenMap(own)
        record: T = blank._replace(**given)
        return record

    def _unknown(self, key: str, at: Place) -> None:
        record = self.record
        if self.strict:
            at.problem(f"there is no such setting. {suggest(key, kinds(record))}")
        elif likely := _misspelt(key, record):
            at.warn(f"this key is not one that hp reads. Did you mean {likely}?")


def _upon(kind: Kind, base: object) -> Kind:
    """A nested record takes its defaults from the record around it."""
    return (lambda value, at: kind(value, at, base)) if isinstance(kind, Record) else kind


def _fill(now: int | None, most: int | None, maximum: str, at: Place) -> int | None:
    if now is None:
        return most
    if most is None:
        at.warn(f"this is unused without {maximum}. Add {maximum}.")
        return now
    if now > most and not at.problems:
        at.warn(f"{now} is above {maximum}, and counts as {most}.")
    return min(now, most)


@cache
def _misspelt(key: str, record: type) -> str | None:
    meant = _OTHER_GAMES.get(fold(key), key)
    return None if fold(key) == "notes" else closest(meant, kinds(record), cutoff=0.8)


@cache
def kinds(record: type) -> dict[str, Kind]:
    """The fields of a record that stand in the party file."""
    hints = record.__annotations__.items()
    return {name: hint.__metadata__[0] for name, hint in hints if hasattr(hint, "__metadata__")}


@cache
def pools(record: type) -> dict[str, str]:
    """The name of each pool's maximum."""
    return {name: kind.maximum for name, kind in kinds(record).items() if isinstance(kind, Pool)}


def is_record(value: object) -> bool:
    return hasattr(value, "_fields") and not isinstance(value, Amount)


def values(record: object) -> dict[str, Any]:
    declaring: type = type(record)
    return {name: getattr(record, name) for name in kinds(declaring)}


def plain(value: Any, *, defaults: bool = True) -> Any:
    """A value as the dicts, lists, strings and numbers that its kind would read back."""
    if isinstance(value, int | str):
        return value
    if isinstance(value, Amount):
        return str(value) if value.handfuls else value.bonus
    if is_record(value):
        left_out = {} if defaults else values(type(value)())
        value = {name: item for name, item in values(value).items() if item not in (None, left_out.get(name))}
    if isinstance(value, Mapping):
        return {key: plain(item, defaults=defaults) for key, item in value.items()}
    return [plain(item, defaults=defaults) for item in value] if isinstance(value, tuple | list) else value


def leaves(data: Mapping[str, Any], path: KeyPath = ()) -> dict[KeyPath, Any]:
    """Nested tables as one flat table."""
    flat = {}
    for key, value in data.items():
        flat.update(leaves(value, (*path, key)) if isinstance(value, dict) else {(*path, key): value})
    return flat
