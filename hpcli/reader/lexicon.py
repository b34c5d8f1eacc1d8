"""The words that are known: the fixed ones, and those of this party's file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from hpcli.rules.model.definitions import known_names
from hpcli.rules.model.party import Party
from hpcli.rules.play.harm.damage_types import known_types
from hpcli.rules.sheets.short_names import SHORT_NAMES
from hpcli.rules.words import fold, lookup, lookup_noun, plurals, singulars

from . import vocabulary
from .parts import Part
from .tokens import Tokens


class Entry(NamedTuple):
    """A known word or run of words, and the part that it makes."""

    words: tuple[str, ...]
    kind: str
    values: tuple[str, ...]


class Lexicon:
    """Known words, by their first word. It also knows all those of its `base`."""

    def __init__(self, base: "Lexicon | None" = None) -> None:
        self._base = base
        self._entries: dict[str, list[Entry]] = defaultdict(list)

    def add(self, texts: Iterable[str], kind: str, *values: str) -> None:
        """Enter words, or runs of words, that each make a part with this kind and these values."""
        for text in texts:
            if words := split_entry(text):
                self._entries[words[0]].append(Entry(words, kind, values))

    def add_table(self, table: Mapping[str, str], kind: str) -> None:
        """Enter the words of a table such as `{"h": "hour, hours"}`, with their key as value."""
        for value, listed in table.items():
            self.add(listed.split(", "), kind, *value.split(", "))

    def add_names(self, names: Iterable[str], kind: str) -> None:
        """Enter words that are their own value."""
        for name in names:
            self.add([name], kind, name)

    def add_nouns(self, names: Iterable[str], kind: str) -> None:
        """Enter words that are their own value, in the singular and the plural."""
        for name in names:
            self.add([name, *plurals(name), *singulars(name)], kind, name)

    @cached_property
    def words(self) -> list[str]:
        """Every word that a known word or run of words has. Ask only once all are entered."""
        words = list(self._base.words) if self._base else []
        for entries in self._entries.values():
            words += [word for entry in entries for word in entry.words]
        return list(dict.fromkeys(words))

    def parts_at(self, tokens: Tokens, start: int) -> Iterator[Part]:
        """Yield a part for each known word or run of words that begins at a token."""
        for entry in self._entries.get(tokens[start].text, ()):
            if tokens.match(start, entry.words):
                yield Part(entry.kind, start, start + len(entry.words), entry.values)
        if self._base:
            yield from self._base.parts_at(tokens, start)


@lru_cache(maxsize=4096)  # the shell reads the same names at every key
def split_entry(text: str) -> tuple[str, ...]:
    """Return the texts of the tokens that a known word or name is made of."""
    if text.replace(" ", "").isalpha():
        return tuple(text.lower().split())
    return tuple(token.text for token in Tokens([text]).all)


@cache
def _fixed_words() -> Lexicon:
    lexicon = Lexicon()
    for kind, listed in vocabulary.WORDS.items():
        lexicon.add(listed.split(", "), kind)
    lexicon.add(vocabulary.FILLERS.split(", "), "filler")
    lexicon.add(vocabulary.JOINTS, "joint")
    lexicon.add(vocabulary.EVERYBODY, "everybody")
    lexicon.add_table(vocabulary.GROUPS, "name")
    lexicon.add_table(vocabulary.OPTIONS, "option")
    lexicon.add_table(vocabulary.UNITS, "unit")
    lexicon.add_table(vocabulary.DEFENCES, "defence")
    lexicon.add_table(vocabulary.WEAPONS, "weapon")
    lexicon.add_names(vocabulary.DAMAGE_TYPES, "type")
    lexicon.add_names(map(fold, vocabulary.FIELDS.split(", ")), "field")
    lexicon.add_names([*SHORT_NAMES, *SHORT_NAMES.values()], "field")
    lexicon.add_names([*known_names(), *vocabulary.CONDITIONS.split(", ")], "condition name")
    lexicon.add_table(vocabulary.OTHER_ADJECTIVES, "condition name")
    lexicon.add_table(vocabulary.CONDITION_VERBS, "inflict")
    lexicon.add_table(vocabulary.ENDING_VERBS, "ending")
    return lexicon


def lexicon_for(party: Party) -> Lexicon:
    """Return the fixed words, and the words of this party's file."""
    lexicon = Lexicon(_fixed_words())
    lexicon.add_names(known_types(party), "type")
    lexicon.add_names(party.rules.recoveries, "recovery")
    lights = [name for name in vocabulary.LIGHTS if not lookup_noun(name, party.timers)]
    lexicon.add_nouns([*party.timers, *lights], "timer name")

    usual = vocabulary.SUPPLIES.split(", ")
    supplies = [*party.supplies, *(name for name in usual if not lookup_noun(name, party.supplies))]
    money = next((key for key in supplies if lookup(key, vocabulary.MONEY)), "gold")
    other_words = [word for word in vocabulary.MONEY if not lookup(word, party.supplies)]
    lexicon.add(other_words, "supply name", money)
    lexicon.add_nouns([name for name in supplies if name not in other_words], "supply name")

    conditions = set(party.rules.conditions)
    counters: set[str] = set()
    own_keys: set[str] = set()
    for creature in party.creatures.values():
        conditions.update(condition.name for condition in creature.conditions)
        counters.update(creature.counters)
        own_keys.update(fold(key) for key, value in creature.own.items() if type(value) is int)
    lexicon.add_names(conditions, "condition name")
    lexicon.add_names(counters, "counter name")
    lexicon.add_names(own_keys, "field")
    return lexicon
