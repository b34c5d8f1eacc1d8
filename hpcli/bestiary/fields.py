"""A monster as named fields in its source's own words, and what the name of a field means.

The reader of each format gives such fields. One table of headings serves them all.
"""

import html
import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

from hpcli.model.errors import BadInput
from hpcli.model.words import choose_from, fold
from hpcli.rules.defences import DAMAGE_TYPES

PowerUse = Literal["trait", "action", "bonus action", "reaction", "legendary action", "lair action"]
DefenceMeaning = Literal[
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
    | DefenceMeaning
    | PowerUse
)  # fmt: skip

USES: tuple[PowerUse, ...] = get_args(PowerUse)
DEFENCES: tuple[DefenceMeaning, ...] = get_args(DefenceMeaning)
TYPES = (*DAMAGE_TYPES, "force")
_YESES = ("1", "1.0", "true", "yes", "y", "x")
NOES = ("0", "0.0", "false", "no", "n", "-")
MAX_DEPTH = 30  # of lists and tables inside each other

# A heading is matched by its set of words, so their order does not matter. Where a monster has
# several fields of one meaning, the one that is listed first here counts first.
_HEADINGS: dict[Meaning, str] = {
    "name": "name, monster, creature, npc, character, character name, pc, enemy, enemy name, title",
    "source": "source",
    "hp": "hp average, hp, hp max",
    "dice": "hp formula, hp roll, hp dice, hp calculation, hd formula, hd, hp notes",
    "current hp": "hp current",
    "armor": "aac, ac ascending, ac, ac normal, ar, armor rating, armor, ac descending, dac",
    "morale": "morale, ml, moral, morale rating",
    "regeneration": "regeneration, fast healing",
    "initiative": "initiative mod, initiative",
    "awareness": "awr, awareness",
    "dexterity": "dex",
    "dexterity modifier": "dex mod",
    "abilities": "stats, ability, ability score, attribute, score",
    "ability modifiers": "ability mod, attribute mod, stats mod",
    "constitution": "con",
    "charisma": "cha mod, cha",
    "willpower": "wil",
    "level": "level",
    "life points": "lp max, lp",
    "spell points": "sp max, sp",
    "immune": "immune, immune damage",
    "immune to conditions": "immune condition",
    "resist": "resist, resist damage",
    "vulnerable": "vulnerable, vulnerable damage",
    "affinity": "affinity, affinity damage",
    "absorb": "absorb, absorb damage",
    "reduction": "dr, reduction damage, reduction",
    "threshold": "threshold damage, threshold",
    "attacks": "full attack, attack, attack parameters, attack number, melee, ranged",
    "to hit": "thac0, thaco, attack mod, ab",
    "note": "base attack, base attack mod",
    "damage": "damage, damage attack",
    "special": "special, sd, df, sq, special defense, special qualities, defense ability, "
    "hp extra, hp mod, hp special",
    "trait": "trait, special ability, special trait, feature, spells, spellcasting",
    "action": "action",
    "bonus action": "mod action",  # `bonus` counts as a spelling of `mod`
    "reaction": "reaction",
    "legendary action": "legendary action, legendary, mythic action",
    "lair action": "lair action",
}
# The main headings as French, Spanish, Portuguese and German books abbreviate them.
_TRANSLATIONS = {
    "name": "nom nombre nome", "hp": "pv pg tp", "hd": "dv tw", "ac": "ca rk",
    "initiative": "iniciativa", "dex": "des ges",
}  # fmt: skip
_PHRASES = {
    r"hit ?(points?|protection)|health points?": "hp",
    r"hit ?di[ec]e?": "hd",
    r"armou?r ?class": "ac",
    r"life points?": "lp",
    r"spell points?": "sp",
}
_SPELLINGS = {
    "hp": "hps health", "average": "avg mean", "max": "maximum", "armor": "armour",
    "initiative": "init ini", "mod": "mods modifier modifiers bonus", "level": "lvl lv",
    "dex": "dexterity", "con": "constitution", "cha": "charisma", "wil": "willpower",
    "immune": "immunity immunities imm", "resist": "resistance resistances resists resistant res",
    "vulnerable": "vulnerability vulnerabilities vuln weak weakness weaknesses",
    "defense": "defenses defence defences defensive",
    "damage": "dam dmg", "condition": "conditions cond", "regeneration": "regen",
    "affinity": "affinities", "ability": "abilities", "score": "scores", "stats": "stat",
    "attribute": "attributes", "attack": "attacks atk att", "action": "actions",
    "trait": "traits", "feature": "features", "reaction": "reactions", "number": "no num",
}  # fmt: skip
_USUAL_SPELLING = {
    other: word
    for word, others in (*_SPELLINGS.items(), *_TRANSLATIONS.items())
    for other in others.split()
}
_MEANING_AND_RANK = {
    frozenset(heading.split()): (meaning, rank)
    for meaning, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}
_LAST_RANK = len(_MEANING_AND_RANK)
# These words are passed over if a heading is not known with them.
_FILLERS = frozenset({
    "value", "total", "base", "of", "stats", "ability", "attribute", "score", "monster", "creature",
    "json", "display", "and",
})  # fmt: skip
# A table under one of these is a value of its own, and not a group of fields.
_WHOLE_TABLES = (*USES, *DEFENCES, "name", "source", "attacks", "note", "layout")
_MOST_LEVELS = 3  # as in `stats.dex.mod`
_LONGEST_HEADING = 80
# What `--map` calls each meaning that it can give to a field.
_MAPPABLE: dict[str, Meaning] = {
    "name": "name", "hp": "hp", "hd": "dice", "armor": "armor", "initiative": "initiative",
    "dex": "dexterity", "morale": "morale", "immune": "immune", "resist": "resist",
    "vulnerable": "vulnerable", "regen": "regeneration", "attacks": "attacks",
    "level": "level", "lp": "life points", "sp": "spell points",
}  # fmt: skip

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

    @property
    def key(self) -> str:
        """Its name in lower case, for comparing."""
        return self.name.lower()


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


class Headings:
    """The table of headings, with the choices of `--map` laid over it."""

    def __init__(self, assignments: Sequence[str] = ()) -> None:
        """Take assignments such as `hp=Vigor`, or raise `BadInput`."""
        # The name of the field that gives each meaning. It is empty if none does.
        self._choices: dict[Meaning, str] = {}
        for assignment in assignments:
            word, equals, name = assignment.partition("=")
            meaning = _MAPPABLE.get(fold(word)) or usual_meaning(word)
            if not equals or meaning is None or meaning not in _MAPPABLE.values():
                cause = f"--map {assignment} does not have the form hp=COLUMN."
                raise BadInput(cause, choose_from(list(_MAPPABLE)))
            if meaning in self._choices:
                raise BadInput(f"--map gives {word} twice.", "Give it one column.")
            self._choices[meaning] = name.strip()
        self._chosen = {fold(name): meaning for meaning, name in self._choices.items() if name}
        self._seen: set[str] = set()

    def meaning_of(self, heading: str, by_format: Meaning | None = None) -> Meaning | None:
        """Return what a field of this name means. `by_format` is what its format says, if any."""
        if chosen := self._chosen.get(fold(heading)):
            self._seen.add(fold(heading))
            return chosen
        meaning = by_format or usual_meaning(heading)
        if meaning in self._choices:
            return "note"  # another field was chosen for it
        return meaning

    def unseen_choices(self) -> list[str]:
        """Return the names that were given to `--map`, and that no field has had so far."""
        return [name for name in self._choices.values() if name and fold(name) not in self._seen]

    def label(self, fields: Iterable[Field], levels: int = _MOST_LEVELS) -> list[Field]:
        """Return the fields that have a value, each with its meaning if it has one.

        A field such as `hp: {max: 9}` gives the fields inside it.
        """
        labelled = []
        for name, written, by_format in fields:
            value = unpacked(written)
            meaning = self.meaning_of(name, by_format)
            if isinstance(value, list) and value and meaning in ("hp", "armor"):
                value, *others = value  # the others are for special cases, such as a spell
                labelled += self.label([Field(f"other {name}", others, "note")], levels)
            if isinstance(value, dict) and levels > 1 and meaning not in _WHOLE_TABLES:
                parts = (Field(f"{name}.{prose(key)}", item) for key, item in value.items())
                inner = self.label(parts, levels - 1)
                if any(part.meaning for part in inner):
                    labelled += inner
                    continue
            text = prose(value).lower()
            if not text or (meaning in (*DEFENCES, "regeneration") and text in NOES):
                continue
            defence = None if meaning else _defence_of_one_type(name, value)
            labelled.append(defence or Field(name, value, meaning))
        return labelled

    def meanings_in(self, fields: Iterable[Field]) -> set[Meaning | None]:
        return {field.meaning for field in self.label(fields)}


def _defence_of_one_type(heading: str, value: object) -> Field | None:
    """Return the defence in a column such as `resist_fire: 1` or `Fire: immune`, if it is one."""
    cell = prose(value).lower()
    types = words_of(heading).intersection(TYPES)
    if len(types) != 1:
        return None
    said = heading if cell in _YESES + NOES else f"{heading} {cell}"
    words = words_of(said) - types - {"damage", "to"}
    for meaning in ("immune", "resist", "vulnerable"):
        if words == {meaning}:
            return Field(heading, min(types), "layout" if cell in NOES else meaning)
    return None


@lru_cache(maxsize=4096)
def words_of(heading: str) -> frozenset[str]:
    """Return a heading's words in their usual spelling. `maxHitPoints` gives `max` and `hp`."""
    text = heading[:_LONGEST_HEADING].partition("(")[0]
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    text = " ".join(re.findall(r"[^\W_]+", text.lower()))
    for phrase, word in _PHRASES.items():
        text = re.sub(rf"\b(?:{phrase})\b", word, text)
    return frozenset(_USUAL_SPELLING.get(word, word) for word in text.split())


def _look_up(heading: str) -> tuple[Meaning | None, int]:
    words = words_of(heading)
    known = _MEANING_AND_RANK.get(words) or _MEANING_AND_RANK.get(words - _FILLERS)
    return known or (None, _LAST_RANK)


def usual_meaning(heading: str) -> Meaning | None:
    """Return what a heading means without `--map`."""
    return _look_up(heading)[0]


def rank(field: Field) -> int:
    """Return a number that is lower for the field that counts first among those of one meaning."""
    meaning, position = _look_up(field.name)
    return position if meaning == field.meaning else _LAST_RANK


def prose(value: object, depth: int = 0) -> str:
    """Return any value of a source as plain text, or raise `BadInput` if it is nested too deep."""
    if depth > MAX_DEPTH:
        raise BadInput("its values are nested too deep")
    if isinstance(value, dict):
        pairs = [(key, prose(item, depth + 1)) for key, item in value.items()]
        return ", ".join(f"{prose(key)} {text}" for key, text in pairs if text)
    if isinstance(value, list):
        texts = [prose(item, depth + 1) for item in value]
        return ", ".join(filter(None, texts))
    if value is None:
        return ""
    return _printable(_without_markup(str(value))).strip()


def link_text(link: re.Match[str]) -> str:
    """Return the words that a match of `LINK` shows. A picture shows none."""
    if link[0].startswith("!"):
        return ""
    return link["wiki"] or link["markdown"]


def _without_markup(text: str) -> str:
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
    text = text.replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in _KEPT_UNPRINTED else " " for c in text)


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
