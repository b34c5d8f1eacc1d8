"""Whom the players can see, what they call them, and which words would give the others away."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from hpcli.model.condition_terms import known_names
from hpcli.model.containers import Struct
from hpcli.model.party import REWARDS, Condition, Creature, Party
from hpcli.model.settings import Rules
from hpcli.model.states import with_house_terms
from hpcli.model.words import fold, lookup, mentions, plain_slug, slug, split_number
from hpcli.rules.defences import DAMAGE_TYPES, canonical_type

# All that decides whether the players see a creature, and what they call it.
_IDENTITY = ("key", "name", "foe", "role", "hidden", "away")


def is_in_sight(creature: Creature) -> bool:
    """Return whether the players know of a creature: it is not hidden, nor a foe that is away."""
    return not creature.hidden and not (creature.foe and creature.away)


def _players_keys(in_sight: Collection[Creature]) -> dict[str, str]:
    """Return the key by which the players know each creature, under its real one.

    Heroes keep theirs. The others get one from their name, since a key may undo a disguise.
    """
    keys = {hero.key: hero.key for hero in in_sight if hero.role_in_force == "hero"}
    taken = set(map(fold, keys))
    numbers: dict[str, int] = {}  # the last that each name has been given
    for creature in in_sight:
        if creature.key in keys:
            continue
        key = stem = key_from_name(creature.name)
        while fold(key) in taken:
            numbers[stem] = numbers.get(stem, 1) + 1
            key = f"{stem}-{numbers[stem]}"
        keys[creature.key] = key
        taken.add(fold(key))
    return keys


def key_from_name(name: str) -> str:
    return slug(name) or name


def is_standard_word(word: str) -> bool:
    """Return whether a word is a built-in type of damage or condition, and not the user's own."""
    return canonical_type(word) in DAMAGE_TYPES or word in known_names()


class HiddenNames:
    """The words that would give away a hidden creature: its whole name, and the last word of that.

    A copy's number is no word. A last word does not count if it is part of a name that the players
    can see, or is a standard word: a hidden Wall of Fire must not hide that somebody took fire.
    """

    def __init__(self, hidden: Collection[str], seen: Iterable[str] = ()) -> None:
        self._name_by_giveaway: dict[str, str] = {}
        self._answers: dict[str, str | None] = {}  # a crowd has the same conditions many times
        if not hidden:
            return
        seen_words = {word for name in seen for word in plain_slug(name).split("-")}
        for name in hidden:
            self._name_by_giveaway[name] = name
            stem, _ = split_number(name)
            words = [word for word in plain_slug(stem).split("-") if not word.isdigit()]
            if words and words[-1] not in seen_words and not is_standard_word(words[-1]):
                self._name_by_giveaway.setdefault(words[-1], name)
            elif not seen_words.issuperset(words):
                # Beside a visible Goblin, a hidden Red Goblin 2 is given away by "Red Goblin".
                self._name_by_giveaway.setdefault(stem, name)

    @staticmethod
    def among(creatures: Mapping[str, Creature]) -> "HiddenNames":
        hidden = tuple(one.name for one in creatures.values() if one.hidden)
        seen = tuple(one.name for one in creatures.values() if is_in_sight(one))
        return _shared_hidden_names(hidden, seen)

    def given_away_by(self, text: str) -> str | None:
        """Return the name of a hidden creature that the text mentions, or None."""
        if text not in self._answers:
            giveaways = self._name_by_giveaway.items()
            named = (name for words, name in giveaways if mentions(text, words))
            self._answers[text] = next(named, None)
        return self._answers[text]


# Each step of a script asks about the same texts, which a shared object has answered already.
_shared_hidden_names = lru_cache(maxsize=4)(HiddenNames)


class Sight(Struct):
    """What the players know at one step."""

    keys: Mapping[str, str]  # their key for each creature that they can see, under its real key
    names: Mapping[str, str]  # likewise, its name
    hidden_names: HiddenNames
    is_open_key: Callable[[str], bool]  # whether they may see a key of the user's own

    def allows(self, text: str) -> bool:
        """Return whether the players may read a text."""
        return self.hidden_names.given_away_by(text) is None

    def key_of(self, key: str | None) -> str | None:
        """Return the players' key for a creature, or None if they know of no such creature."""
        return self.keys.get(key or "")

    def keys_of(self, keys: Iterable[str]) -> tuple[str, ...]:
        """Return the players' keys for those of some creatures that they can see."""
        return tuple(self.keys[key] for key in keys if key in self.keys)


def sight_at(before: Party, after: Party) -> Sight:
    """Return what the players know at a step, by what they can see just before or after it."""
    old = tuple(map(attrgetter(*_IDENTITY), before.creatures.values()))
    new = tuple(map(attrgetter(*_IDENTITY), after.creatures.values()))
    keys, names, hidden_names = _who_is_seen(old if new == old else old + new)
    return Sight(keys, names, hidden_names, partial(_is_open_key, after))


# Few steps of a script change who is there, so most can share the answer of the one before.
@lru_cache(maxsize=1)
def _who_is_seen(
    identities: tuple[tuple[Any, ...], ...],
) -> tuple[Mapping[str, str], Mapping[str, str], HiddenNames]:
    creatures = [Creature(**dict(zip(_IDENTITY, one, strict=True))) for one in identities]
    latest = {one.key: one for one in creatures}
    in_sight = {one.key: one for one in creatures if is_in_sight(one)}
    names = {key: one.name for key, one in in_sight.items()}
    return _players_keys(in_sight.values()), names, HiddenNames.among(latest)


def _is_open_key(party: Party, key: str) -> bool:
    """Return whether the players may see a key of the user's own: a column, or a reward."""
    if fold(key) == "notes":
        return False
    return fold(key) in REWARDS or lookup(key, party.table.columns) is not None


def open_conditions(rules: Rules, creature: Creature, sight: Sight) -> list[Condition]:
    """Return the conditions that the players may know of, with the party's own terms filled in."""
    conditions = [with_house_terms(rules, condition) for condition in creature.conditions]
    return [one for one in conditions if not one.secret and sight.allows(one.name)]
