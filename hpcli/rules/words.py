"""Matching words as people type them, and putting them into sentences."""

import re
import shlex
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby

from .errors import BadInput, Correction

# Letters whose mark Unicode does not count as an accent.
_UNDECOMPOSED = {
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "ħ": "h",
    "\u0131": "i",
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
}


def lower(word: str) -> str:
    """The spelling under which a condition, damage type or counter is known."""
    return unicodedata.normalize("NFC", word).lower().strip()


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Equal for words that differ only in letter case, or in `-`, `_` and space."""
    return lower(word).casefold().replace("-", "_").replace(" ", "_")


def slug(name: str) -> str:
    """A form of the name that no shell needs quoted: `Goblin [boss]` gives `goblin-boss`."""
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in lower(name))
    return "-".join("".join(kept).split())


@lru_cache(maxsize=4096)
def plain_slug(name: str) -> str:
    """A slug without accents, so that `zoe` finds Zoë and `soren` Søren."""
    letters = unicodedata.normalize("NFD", slug(name).casefold())
    return "".join(
        _UNDECOMPOSED.get(char, char) for char in letters if not unicodedata.combining(char)
    )


def typed(key: str) -> str:
    """The plainest spelling of a key that still means it, for a suggestion."""
    return key if re.fullmatch(r"\w[\w.-]*", key) else slug(key) or shlex.quote(key)


def lookup(word: str, choices: Iterable[str]) -> str | None:
    """The choice that the word means, as the choice is spelled."""
    return next((choice for choice in choices if fold(choice) == fold(word)), None)


def plurals(word: str) -> set[str]:
    """Every spelling that its plural might have."""
    irregular = (
        re.sub("y$", "ies", word),
        re.sub("fe?$", "ves", word),
        re.sub("man$", "men", word),
    )
    return {f"{word}s", f"{word}es", *irregular} - {word}


def lookup_noun(word: str, choices: Collection[str]) -> str | None:
    """The choice that the word means, in the singular or the plural."""
    alike = (
        choice
        for choice in choices
        if fold(choice) in plurals(fold(word)) or fold(word) in plurals(fold(choice))
    )
    return lookup(word, choices) or next(alike, None)


def mentions(text: str, name: str) -> bool:
    """Whether free text holds a name or its plural, as whole words."""
    bare = plain_slug(name)
    return bool(bare) and any(
        f"-{form}-" in f"-{plain_slug(text)}-" for form in (bare, *plurals(bare))
    )


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    folded = {fold(choice): choice for choice in choices}
    return next((folded[match] for match in get_close_matches(fold(word), folded, 1, cutoff)), None)


def suggest(word: str, choices: Iterable[str]) -> str:
    """The hint for an unknown word: the likely one, or else what there is to choose from."""
    choices = list(choices)
    likely = closest(word, choices)
    return f"Did you mean {likely}?" if likely else choose_from(choices)


def choose_from(choices: Sequence[str]) -> str:
    return f"Choose from {listing(choices, 'or', most=12)}." if choices else "There are none."


def unknown(cause: str, word: str, choices: Iterable[str]) -> BadInput:
    """The error for a word that is none of the choices."""
    choices = list(choices)
    likely = closest(word, choices)
    return BadInput(
        cause, suggest(word, choices), corrections=[Correction(word, likely)] if likely else ()
    )


def starting(word: str, choices: Iterable[str]) -> list[str]:
    """The choice that the word is, or else those that it starts."""
    started = [choice for choice in choices if word and fold(choice).startswith(fold(word))]
    return [choice for choice in started if fold(choice) == fold(word)][:1] or started


def listing(words: Iterable[str], joint: str = "and", *, most: int | None = None) -> str:
    items = list(words)
    if most is not None and len(items) > most + 1:
        items[most:] = [f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def count(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def duration(minutes: int) -> str:
    """Such as `2 d 1 h 30 min`."""
    days, hours = divmod(minutes // 60, 24)
    parts = [
        f"{number} {unit}"
        for number, unit in ((days, "d"), (hours, "h"), (minutes % 60, "min"))
        if number
    ]
    return " ".join(parts) or "0 min"


def list_names(names: Iterable[str]) -> str:
    """Such as `Orc and Goblin 1-4, 7`."""
    kinds: dict[str, list[int]] = {}
    for name in names:
        copy = re.fullmatch(r"(.+ )([1-9][0-9]{0,8})", name)
        kinds.setdefault(copy[1] if copy else name, []).extend([int(copy[2])] if copy else [])
    return listing((stem + ", ".join(_runs(numbers)) for stem, numbers in kinds.items()), most=12)


def _runs(numbers: list[int]) -> Iterator[str]:
    for _, group in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in group]
        yield from [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
