"""The one table of what a field's name means, in whatever format and spelling it comes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import get_args

from hpcli.model.errors import BadInput
from hpcli.model.words import choose_from, fold
from hpcli.rules.defences import DAMAGE_TYPES

from .fields import Defence, Field, Meaning, Use, prose, unpacked

TYPES = (*DAMAGE_TYPES, "force")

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
    "regeneration": "regeneration, fast healing, hp extra, hp mod, hp special",
    "initiative": "initiative, initiative mod",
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
    "attacks": "attack, attack parameters, attack number, melee, ranged",
    "to hit": "thac0, thaco",
    "damage": "damage, damage attack",
    "special": "special, sd, df, special defense, special defenses, special defences",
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
    "vulnerable": "vulnerability vulnerabilities vuln weakness weaknesses",
    "damage": "dam dmg", "condition": "conditions cond", "regeneration": "regen",
    "affinity": "affinities", "ability": "abilities", "score": "scores", "stats": "stat",
    "attribute": "attributes", "attack": "attacks atk att", "action": "actions",
    "trait": "traits", "feature": "features", "reaction": "reactions", "number": "no num",
}  # fmt: skip
# These words are passed over if a heading is not known with them.
_FILLERS = frozenset({
    "value", "total", "base", "of", "stats", "ability", "attribute", "score", "monster", "creature",
    "json", "display", "and",
})  # fmt: skip
_WORDS_OF_NUMBERS = frozenset({"hp", "hd", "ac", "initiative"})
_WORDS_OF_DEFENCES = frozenset({"immune", "resist", "vulnerable", "regeneration", "dr"})
# In a heading such as `hp_desc`, these say that the field only comments on a rule.
_WORDS_OF_COMMENTS = frozenset({"notes", "desc", "detail", "type", "touch", "flat", "spell"})
# A table under one of these is a value of its own, and not a group of fields.
_WHOLE_TABLES = (*get_args(Use), *get_args(Defence), "name", "source", "attacks", "note", "layout")
_MOST_LEVELS = 3  # as in `stats.dex.mod`
_LONGEST_HEADING = 80

# What `--map` calls each meaning that it can give to a field.
MAPPABLE: dict[str, Meaning] = {
    "name": "name", "hp": "hp", "hd": "dice", "armor": "armor", "initiative": "initiative",
    "dex": "dexterity", "morale": "morale", "immune": "immune", "resist": "resist",
    "vulnerable": "vulnerable", "regen": "regeneration", "attacks": "attacks",
    "level": "level", "lp": "life points", "sp": "spell points",
}  # fmt: skip


def _index_spellings() -> dict[str, str]:
    """Return the usual word for each of its other spellings."""
    usual = {}
    for word, others in (*_SPELLINGS.items(), *_TRANSLATIONS.items()):
        for other in others.split():
            usual[other] = word
    return usual


def _index_headings() -> dict[frozenset[str], tuple[Meaning, int]]:
    """Return the meaning of each known set of words, and its rank among those of that meaning."""
    known = {}
    for meaning, headings in _HEADINGS.items():
        for rank, heading in enumerate(headings.split(", ")):
            known[frozenset(heading.split())] = (meaning, rank)
    return known


_USUAL_SPELLING = _index_spellings()
_KNOWN = _index_headings()


@lru_cache(maxsize=4096)
def words_of(heading: str) -> frozenset[str]:
    """Return a heading's words in their usual spelling. `maxHitPoints` gives `max` and `hp`."""
    text = heading[:_LONGEST_HEADING].partition("(")[0]
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    text = " ".join(re.findall(r"[^\W_]+", text.lower()))
    for phrase, word in _PHRASES.items():
        text = re.sub(rf"\b(?:{phrase})\b", word, text)
    return frozenset(_USUAL_SPELLING.get(word, word) for word in text.split())


def _look_up(heading: str) -> tuple[Meaning, int] | None:
    """Return the meaning and the rank of a heading that is in the table."""
    words = words_of(heading)
    return _KNOWN.get(words) or _KNOWN.get(words - _FILLERS)


def rank(field: Field) -> int:
    """Return a number that is lower for the field that counts first among those of one meaning."""
    known = _look_up(field.name)
    if known is None or known[0] != field.meaning:
        return len(_KNOWN)
    return known[1]


def looks_like_a_rule(field: Field) -> bool:
    """Return whether a field's name speaks of something that a sheet could apply."""
    words = words_of(field.name)
    if words & _WORDS_OF_COMMENTS:
        return False
    starts_with_a_number = re.match(r"[-+(]?\d", prose(field.value)) is not None
    return bool(words & _WORDS_OF_DEFENCES) or (
        bool(words & _WORDS_OF_NUMBERS) and starts_with_a_number
    )


class Headings:
    """The table of headings, with the choices of `--map` laid over it."""

    def __init__(self, choices: Mapping[Meaning, str] | None = None) -> None:
        """`choices` names the field that gives each meaning, or has no name if none does."""
        self._choices = dict(choices or {})
        self._chosen = {fold(name): meaning for meaning, name in self._choices.items() if name}
        self._seen: set[str] = set()

    @classmethod
    def parse(cls, assignments: Sequence[str]) -> "Headings":
        """Return the headings under assignments such as `hp=Vigor`, or raise `BadInput`."""
        choices: dict[Meaning, str] = {}
        for assignment in assignments:
            word, equals, name = assignment.partition("=")
            meaning = MAPPABLE.get(fold(word)) or cls().meaning_of(word)
            if not equals or meaning not in MAPPABLE.values():
                cause = f"--map {assignment} does not have the form hp=COLUMN."
                raise BadInput(cause, choose_from(list(MAPPABLE)))
            assert meaning
            if meaning in choices:
                raise BadInput(f"--map gives {word} twice.", "Give it one column.")
            choices[meaning] = name.strip()
        return cls(choices)

    def meaning_of(self, heading: str, by_format: Meaning | None = None) -> Meaning | None:
        """Return what a field of this name means. `by_format` is what its format says, if any."""
        if fold(heading) in self._chosen:
            self._seen.add(fold(heading))
            return self._chosen[fold(heading)]
        meaning = by_format
        if meaning is None and (known := _look_up(heading)):
            meaning = known[0]
        if meaning in self._choices:
            return "note"  # another field was chosen for it
        return meaning

    def unseen_choices(self) -> list[str]:
        """Return the names that were given to `--map`, and that no field has had so far."""
        return [name for name in self._choices.values() if name and fold(name) not in self._seen]

    def label(self, fields: Iterable[Field]) -> list[Field]:
        """Return the fields that have a value, each with its meaning if it has one."""
        labelled: list[Field] = []
        for field in fields:
            labelled.extend(self._label(field, _MOST_LEVELS))
        return labelled

    def _label(self, field: Field, levels: int) -> Iterator[Field]:
        """Yield a field with its meaning, or the fields inside one such as `hp: {max: 9}`."""
        value = unpacked(field.value)
        meaning = self.meaning_of(field.name, field.meaning)
        if isinstance(value, list) and value and meaning in ("hp", "armor"):
            value, *others = value  # the others are for special cases, such as a spell
            yield from self._label(Field(f"other {field.name}", others, "note"), levels)
        if isinstance(value, dict) and levels > 1 and meaning not in _WHOLE_TABLES:
            inner: list[Field] = []
            for key, item in value.items():
                inner.extend(self._label(Field(f"{field.name}.{prose(key)}", item), levels - 1))
            if any(part.meaning for part in inner):
                yield from inner
                return
        if not prose(value):
            return
        if meaning is None:
            yield _defence_of_one_type(field.name, value) or Field(field.name, value)
        else:
            yield Field(field.name, value, meaning)


def _defence_of_one_type(heading: str, value: object) -> Field | None:
    """Return the defence in a column such as `resist_fire: 1` or `Fire: immune`, if it is one."""
    words = words_of(heading) - {"damage", "to"}
    types = words.intersection(TYPES)
    if len(types) != 1:
        return None
    [type] = types
    written = prose(value).lower()
    if words == types:  # the cell names the defence
        defence = words_of(written)
        written = "yes"
    else:
        defence = words - types
    for meaning in ("immune", "resist", "vulnerable"):
        if defence != {meaning}:
            continue
        if written in ("1", "1.0", "true", "yes", "y", "x"):
            return Field(heading, type, meaning)
        if written in ("0", "0.0", "false", "no", "n", "-"):
            return Field(heading, value, "layout")
    return None
