"""Whether text that somebody typed would give away a hidden creature."""

from collections.abc import Iterable

from hpcli.rules.model.definitions import known_names
from hpcli.rules.names.copies import stem_and_number
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES
from hpcli.rules.words import mentions, plain_slug


class HiddenNames:
    """The names and words that would give away a hidden creature.

    These are its whole name, its name without a copy's number, and each word of its name. The
    last two do not count if a creature that the players can see has them too.
    """

    def __init__(self, hidden: Iterable[str], seen: Iterable[str]) -> None:
        hidden = set(hidden)
        seen = set(seen)
        stems = _without_numbers(hidden) - _without_numbers(seen)
        words = _words(hidden) - _words(seen)
        if words:  # a hidden Burning Skeleton must not hide that a hero is burning
            words -= {"the", "and", *known_names(), *DAMAGE_TYPES}
        self._names = hidden | stems | words

    def appear_in(self, text: str) -> bool:
        """Return whether the text mentions any of them."""
        return any(mentions(text, name) for name in self._names)


def _without_numbers(names: Iterable[str]) -> set[str]:
    """Return the names without the numbers of copies: `goblin` for `Goblin 3`."""
    return {stem for stem, _ in map(stem_and_number, names)}


def _words(names: Iterable[str]) -> set[str]:
    """Return the words of the names that have three letters or more, and no digits."""
    words = set()
    for name in names:
        for word in plain_slug(name).split("-"):
            if len(word) > 2 and word.isalpha():
                words.add(word)
    return words
