"""Whether text that somebody typed would give away a hidden creature."""

from collections.abc import Iterable

from hpcli.rules.model.afflictions import KNOWN_CONDITIONS
from hpcli.rules.names.copies import numbering
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES
from hpcli.rules.words import mentions, plain_slug

# A hidden Burning Skeleton must not hide that a hero is burning.
_HARMLESS = {"the", "and", *KNOWN_CONDITIONS, *DAMAGE_TYPES}


class HiddenNames:
    """The names of the hidden, and each word of them that is in no name in sight."""

    def __init__(self, hidden: Iterable[str], seen: Iterable[str]) -> None:
        hidden, seen = set(hidden), set(seen)
        kinds = {numbering(name)[0] for name in hidden} - {numbering(name)[0] for name in seen}
        self._names = hidden | kinds | (_words(hidden) - _words(seen) - _HARMLESS)

    def is_in(self, text: str) -> bool:
        return any(mentions(text, name) for name in self._names)


def _words(names: Iterable[str]) -> set[str]:
    return {
        word
        for name in names
        for word in plain_slug(name).split("-")
        if len(word) > 2 and word.isalpha()
    }
