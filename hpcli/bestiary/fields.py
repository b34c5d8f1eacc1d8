"""What every reader gives: a monster as named fields, in its source's own words."""

import html
import json
import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from hpcli.model.errors import BadInput

Use = Literal["trait", "action", "bonus action", "reaction", "legendary action", "lair action"]
Defence = Literal[
    "immune", "immune to conditions", "resist", "vulnerable", "affinity", "absorb",
    "reduction", "threshold",
]  # fmt: skip
Meaning = (
    Literal[
        "name", "source", "count", "hp", "dice", "current hp", "armor", "morale", "regeneration",
        "initiative", "initiative extra", "awareness", "dexterity", "dexterity modifier",
        "abilities", "ability modifiers", "constitution", "charisma", "willpower",
        "level", "hit die", "life points", "spell points",
        "attacks", "to hit", "damage", "special",
        "note",  # it goes to the notes, whatever its name suggests
        "invalid",  # it is not valid in its format, and goes to the notes with a warning
        "layout",  # it only says how the source looks, and is dropped
    ]
    | Defence
    | Use
)  # fmt: skip

MAX_DEPTH = 30  # of lists and tables inside each other

# The bracket of `AC 3[16](9 as a man)` holds a number, and is no link.
LINK = re.compile(
    r"!?\[\[(?:[^\[\]|\n]{1,300}\|)?(?P<wiki>[^\[\]\n]{1,300})\]\]"
    r"|!?\[(?![-+]?\d+\])(?P<markdown>[^\[\]\n]{0,300})\]\((?:[^()\n]|\([^()\n]{0,100}\)){1,500}\)"
)
_KEPT_UNPRINTED = "\n\u200c\u200d"  # line ends, and the joiners that emoji and some scripts need
_LINE_BREAK_TAG = re.compile(r"(?i)</(p|li|div|tr|h\d)>|<br ?/?>")
_HTML_TAG = re.compile(
    r"(?i)</?(a|b|i|u|p|em|strong|span|div|ul|ol|li|hr|h\d|sup|img|table|tbody|tr|td|th)"
    r"(\s[^<>]{0,500})?/?>"
)


class Field(NamedTuple):
    """One thing that a source says of a monster."""

    name: str  # as the source spells it
    value: object  # text or a number, or lists and tables of those
    meaning: Meaning | None = None  # a reader gives it only where the format itself defines it


class Monster(NamedTuple):
    """A monster, or a character, as a reader found it."""

    place: str  # the file, and where in it
    format: str  # what the report calls the file's format
    fields: Sequence[Field]
    extends: Sequence[str] = ()  # the names of those whose fields it inherits, the nearest first
    is_character: bool = False
    # Where a source spreads one monster over several files, the id that its parts share.
    id: str = ""
    is_part: bool = False


class Skipped(NamedTuple):
    """A monster that cannot be imported. For a whole file, `what` is empty."""

    what: str
    reason: str

    @property
    def sentence(self) -> str:
        return f"{self.what} did not come: {self.reason}." if self.what else self.reason


Found = Monster | Skipped


def prose(value: object, depth: int = 0) -> str:
    """Return any value of a source as plain text, or raise `BadInput` if it is nested too deep."""
    if depth > MAX_DEPTH:
        raise BadInput("its values are nested too deep")
    if isinstance(value, dict):
        parts = []
        for key, item in value.items():
            if text := prose(item, depth + 1):
                parts.append(f"{prose(key)} {text}")
        return ", ".join(parts)
    if isinstance(value, list):
        texts = [prose(item, depth + 1) for item in value]
        return ", ".join(text for text in texts if text)
    if value is None:
        return ""
    return _printable(_without_markup(str(value))).strip()


def link_text(link: re.Match[str]) -> str:
    """Return the words that a match of `LINK` shows. A picture shows none."""
    if link[0].startswith("!"):
        return ""
    return link["wiki"] or link["markdown"]


def _without_markup(text: str) -> str:
    """Return a text with the words of its links, and without HTML."""
    if "[" in text:
        text = LINK.sub(link_text, text)
    if "<" in text and _HTML_TAG.search(text):
        text = _LINE_BREAK_TAG.sub("\n", text)
        text = html.unescape(_HTML_TAG.sub("", text))
    return text


def _printable(text: str) -> str:
    """Return a text with a space in place of each control character."""
    if text.isprintable():
        return text
    characters = []
    for character in text.replace("\r\n", "\n"):
        if character.isprintable() or character in _KEPT_UNPRINTED:
            characters.append(character)
        else:
            characters.append(" ")
    return "".join(characters)


def table(value: object) -> dict[Any, Any]:
    """Return the value if it is a table, or else an empty one."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    """Return a list as it is, nothing for an empty value, and any other value in a list."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def unpacked(value: object) -> object:
    """Return the data in a string that holds a JSON list or table, or else the value itself."""
    if value == "null":
        return None
    if not isinstance(value, str) or not value.startswith(("[", "{")):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value
