"""Matching words as people type them, and putting them into sentences."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from .errors import BadInput, Correction

SECRET_WORDS = ("secret", "secretly", "hidden")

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

# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese; and Korean, which joins its particles.
_SPACELESS = (
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff]"
)


def lower(word: str) -> str:
    """Return the lower-case spelling under which a condition, damage type or counter is stored."""
    return unicodedata.normalize("NFC", word).lower().strip()


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Return a form for comparing words, in which case is ignored and `-`, `_` and space match."""
    return lower(word).casefold().replace("-", "_").replace(" ", "_")


def slug(name: str) -> str:
    """Return a form of the name that needs no quotes: `Goblin [boss]` gives `goblin-boss`."""
    # Letters, marks and numbers are kept.
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in lower(name))
    return "-".join("".join(kept).split())


@lru_cache(maxsize=4096)
def plain_slug(name: str) -> str:
    """Return the name's slug without accents, so that `zoe` finds Zoë and `soren` finds Søren."""
    decomposed = unicodedata.normalize("NFD", slug(name).casefold())
    return "".join(_UNDECOMPOSED.get(c, c) for c in decomposed if not unicodedata.combining(c))


def shell_spelling(key: str) -> str:
    """Return a key as it should be typed in a shell: unchanged, as a slug, or else in quotes."""
    if re.fullmatch(r"\w[\w.-]*", key):
        return key
    return slug(key) or shlex.quote(key)


def lookup(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that equals the word apart from case and separators, or None."""
    folded_word = fold(word)
    for choice in choices:
        if fold(choice) == folded_word:
            return choice
    return None


def plurals(word: str) -> set[str]:
    """Return every spelling that the word's plural might have."""
    changed = {re.sub("y$", "ies", word), re.sub("fe?$", "ves", word), re.sub("man$", "men", word)}
    return {f"{word}s", f"{word}es", *changed} - {word}


def singulars(word: str) -> list[str]:
    """Return the words that this could be the plural of, the likeliest first."""
    endings = (
        (r"(wol|el|dwar|thie|cal|hal|lea|loa|hoo|shel)ves$", r"\1f"),
        (r"(kni|wi)ves$", r"\1fe"),
        (r"(zomb|pix|brown|nix|gen|faer|kelp|valkyr|cook)ies$", r"\1ie"),
        (r"ies$", "y"),
        (r"(ch|sh|ss|x|hero)es$", r"\1"),
        (r"men$", "man"),
        (r"(?<![su])(?<!clop)(?<!atop)s$", ""),
    )
    forms = (re.sub(plural, singular, word, flags=re.IGNORECASE) for plural, singular in endings)
    return [form for form in forms if form != word]


def lookup_noun(word: str, choices: Collection[str]) -> str | None:
    """Return the choice that equals the word, or else its plural or singular, or None."""
    if exact := lookup(word, choices):
        return exact
    for choice in choices:
        if fold(choice) in plurals(fold(word)) or fold(word) in plurals(fold(choice)):
            return choice
    return None


def mentions(text: str, name: str) -> bool:
    """Return whether free text contains a name or its plural, as whole words.

    In a script that has no spaces, each character counts as a word.
    """
    singular = plain_slug(_spaced(name))
    if not singular:
        return False
    # With a hyphen at each end, only whole words can match.
    padded_text = f"-{plain_slug(_spaced(text))}-"
    return any(f"-{form}-" in padded_text for form in (singular, *plurals(singular)))


def _spaced(text: str) -> str:
    """Return the text with spaces around each character of a script that has none."""
    if text.isascii():
        return text
    return re.sub(_SPACELESS, r" \g<0> ", unicodedata.normalize("NFC", text))


def has_secret_word(name: str) -> bool:
    """Return whether a name has a word such as `secret`, whatever punctuation is around it."""
    return any(word in SECRET_WORDS for word in slug(name).split("-"))


def is_marked_secret(text: str) -> bool:
    """Return whether a text begins or ends with a word such as `secret`."""
    words = slug(text).split("-")
    return words[0] in SECRET_WORDS or words[-1] in SECRET_WORDS


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the choice most like the word, or None if its likeness (0 to 1) is below `cutoff`."""
    from difflib import get_close_matches

    by_folded = {fold(choice): choice for choice in choices}
    matches = get_close_matches(fold(word), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def is_one_slip(typed: str, word: str) -> bool:
    """Return whether two words differ by one letter that is changed, added, dropped or swapped."""
    if typed == word or abs(len(typed) - len(word)) > 1:
        return False
    same = 0
    while typed[same : same + 1] == word[same : same + 1]:
        same += 1
    rest, other = typed[same:], word[same:]
    is_swap = rest[:2] == other[1::-1] and rest[2:] == other[2:]
    return is_swap or rest[1:] in (other, other[1:]) or rest == other[1:]


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return the hint for an unknown word: the closest choice, or else a list of the choices."""
    choices = list(choices)
    likely = closest(word, choices)
    return f"Did you mean {likely}?" if likely else choose_from(choices)


def choose_from(choices: Sequence[str]) -> str:
    """Return a sentence that lists the choices."""
    if not choices:
        return "There are none."
    return f"Choose from {listing(choices, 'or', most=12)}."


def unknown_word_error(
    cause: str, word: str, choices: Iterable[str], cutoff: float = 0.6
) -> BadInput:
    """Return the error for a word that is none of the choices, with the closest as a correction."""
    choices = list(choices)
    if likely := closest(word, choices, cutoff):
        return BadInput(cause, f"Did you mean {likely}?", corrections=[Correction(word, likely)])
    return BadInput(cause, choose_from(choices))


def prefix_matches(word: str, choices: Iterable[str]) -> list[str]:
    """Return the choices that start with the word. A choice that equals it is returned alone."""
    if not word:
        return []
    prefix = fold(word)
    matches = [choice for choice in choices if fold(choice).startswith(prefix)]
    exact = lookup(word, matches)
    return matches if exact is None else [exact]


def listing(words: Iterable[str], joint: str = "and", *, most: int | None = None) -> str:
    """Return the words as `a, b and c`. Two or more beyond the first `most` are only counted."""
    items = list(words)
    if most is not None and len(items) > most + 1:
        items[most:] = [f"{len(items) - most} more"]
    if len(items) <= 1:
        return "".join(items)
    return f"{', '.join(items[:-1])} {joint} {items[-1]}"


def count(number: float, noun: str) -> str:
    """Return the number with its noun, such as `1 round` or `1,200 rounds`."""
    if number != 1:
        noun += "s"
    return f"{number:,.10g} {noun}"


def capital(text: str) -> str:
    """Return the text with its first letter in upper case, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def as_sentence(text: str) -> str:
    """Return the text with a full stop after it, unless it ends in a sign already."""
    text = text.strip()
    return f"{text}." if text[-1:].isalnum() else text


def duration(minutes: int) -> str:
    """Return a number of minutes as text, such as `2 d 1 h 30 min`."""
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    numbers = {"d": days, "h": hours, "min": minutes}
    return " ".join(f"{number} {unit}" for unit, number in numbers.items() if number) or "0 min"


def split_number(name: str) -> tuple[str, int | None]:
    """Return the stem and the number of a name such as `Goblin 3`, or else the name and None."""
    numbered = re.fullmatch(r"(.+) ([1-9][0-9]{0,8})", name)
    return (numbered[1], int(numbered[2])) if numbered else (name, None)


def list_names(names: Iterable[str]) -> str:
    """Return the names as a list with numbered copies grouped, such as `Orc and Goblin 1-4, 7`."""
    numbers_by_stem: dict[str, list[int]] = {}
    for name in names:
        stem, number = split_number(name)
        if number is None:
            numbers_by_stem.setdefault(name, [])
        else:
            numbers_by_stem.setdefault(f"{stem} ", []).append(number)
    groups = [stem + _as_ranges(numbers) for stem, numbers in numbers_by_stem.items()]
    return listing(groups, most=12)


def tally_names(names: Iterable[str]) -> str:
    """Return the names as `list_names` does, with a count for any that several creatures have."""
    tally = Counter(names)
    return list_names(name if times == 1 else f"{name} (x{times})" for name, times in tally.items())


def _as_ranges(numbers: list[int]) -> str:
    """Return the numbers in order, with three or more in a row as a range: `1-4, 7, 8`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return ", ".join(parts)
