"""What every reader gives: a monster in its source's own words."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from hpcli.rules.errors import BadInput
from hpcli.rules.frozen import FrozenMap

Use = Literal["trait", "action", "bonus action", "reaction", "legendary action", "lair action"]

_DICE = r"\d*d\d+(?:\s*[-+\u2212\u2013]\s*\d+)?"


class Power(NamedTuple):
    use: Use
    name: str
    text: str


class StatBlock(NamedTuple):
    name: str
    origin: str  # the format, and the book if it is named
    hp: int | None = None
    hit_dice: str | None = None  # as dice that hp reads
    armor: str = ""
    initiative: int = 0
    # Phrases as 5e writes them, under the field of a sheet that they belong in.
    defences: Mapping[str, str] = FrozenMap()
    fields: Mapping[str, Any] = FrozenMap()  # what needs no translating
    attacks: str = ""  # in a line, where the source has them so
    powers: Sequence[Power] = ()
    facts: Mapping[str, str] = FrozenMap()  # all else, for the notes
    notes_only: Sequence[str] = ()  # defences that the reader could not put as a rule
    place: str = ""  # where in which file it stands


class Skipped(NamedTuple):
    what: str
    reason: str


Found = StatBlock | Skipped


def attempt(what: str, read: Callable[..., StatBlock], *arguments: object) -> Found:
    """One bad monster does not stop the rest."""
    try:
        return read(*arguments)._replace(place=what)
    except BadInput as error:
        return Skipped(what, str(error))
    except RecursionError:
        return Skipped(what, "its values are nested too deep")


def prose(value: object) -> str:
    """Any value of a source as text, with no character that is not printed but line ends."""
    if isinstance(value, dict):
        return ", ".join(
            f"{prose(key)} {text}" for key, item in value.items() if (text := prose(item))
        )
    if isinstance(value, list):
        return ", ".join(filter(None, map(prose, value)))
    text = "" if value is None else str(value).replace("\r\n", "\n")
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    return text.strip()


def table(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def powers(use: Use, listed: object, name: str, text: str) -> list[Power]:
    """From a list of tables with those two keys. Anything else there is kept as text."""
    if not listed:
        return []
    items = listed if isinstance(listed, list) else [listed]
    found = []
    for item in items:
        if not isinstance(item, dict):
            found.append(Power(use, "", prose(item)))
            continue
        all_but_name = {key: value for key, value in item.items() if key != name}
        found.append(Power(use, prose(item.get(name)), prose(item.get(text, all_but_name))))
    return found


def whole(value: object, what: str) -> int:
    """A signed number, as a spreadsheet may write it. A blank is 0."""
    number = re.fullmatch(r"([-+]?\d{1,7})(?:[.,]0{1,2})?|", prose(value).replace("\u2212", "-"))
    if not number:
        raise BadInput(f"its {what} is {prose(value)[:40]!r}, which is not a whole number")
    return int(number[1] or 0)


def modifier(score: object) -> int:
    """What an ability score gives in 5e."""
    return (whole(score, "ability score") - 10) // 2 if prose(score) else 0


def hit_points(value: object) -> tuple[int | None, str | None]:
    """The number and the dice of `150 (20d10 + 40)`, either of which may be missing."""
    written = prose(value)
    number = r"(\d{1,7})(?:[.,]0{1,2})?(?![\dd])"
    parts = re.fullmatch(rf"(?i)(?:{number})?\s*(?:hp)?\s*(?:\(?({_DICE})\)?)?", written[:100])
    if not parts:
        raise BadInput(f"its HP are {written[:40]!r}, which is neither a whole number nor dice")
    return int(parts[1]) if parts[1] else None, parts[2]


def hit_dice(value: object) -> str | None:
    """Read dice, or old-school Hit Dice, which are d8: `6*`, `3+1`, `9 (+8)` or `½ (1d4 hp)`."""
    written = prose(value)[:100].replace("*", "").strip()
    if dice := re.match(rf"(?i)(?:(?:½|1/2)\s*)?\(?({_DICE})(?! per)", written):
        return dice[1]
    if written in ("½", "1/2", "0.5"):
        return "1d4"
    # A bracket holds an attack bonus.
    # `4-6` may as well be a range, so only -1 is taken for a penalty.
    count = re.fullmatch(
        r"(\d{1,3})(?:[.,]0+)?\s*(\+\s*\d+|-\s*1)?\s*(?:\((?:AB )?\+\d+\))?", written
    )
    return f"{count[1]}d8{count[2] or ''}" if count else None
