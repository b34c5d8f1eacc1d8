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
    characters = []
    for character in lower(name):
        category = unicodedata.category(character)
        if category[0] in "LMN":  # a letter, a mark or a number
            characters.append(character)
        else:
            characters.append(" ")
    words = "".join(characters).split()
    return "-".join(words)


@lru_cache(maxsize=4096)
def plain_slug(name: str) -> str:
    """Return the name's slug without accents, so that `zoe` finds Zoë and `soren` finds Søren."""
    decomposed = unicodedata.normalize("NFD", slug(name).casefold())
    letters = []
    for character in decomposed:
        if not unicodedata.combining(character):
            letters.append(_UNDECOMPOSED.get(character, character))
    return "".join(letters)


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
    spellings = {
        f"{word}s",
        f"{word}es",
        re.sub("y$", "ies", word),
        re.sub("fe?$", "ves", word),
        re.sub("man$", "men", word),
    }
    spellings.discard(word)
    return spellings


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
    forms = []
    for ending, replacement in endings:
        form = re.sub(ending, replacement, word, flags=re.IGNORECASE)
        if form != word:
            forms.append(form)
    return forms


def lookup_noun(word: str, choices: Collection[str]) -> str | None:
    """Return the choice that equals the word, or else its plural or singular, or None."""
    if exact := lookup(word, choices):
        return exact
    folded_word = fold(word)
    for choice in choices:
        folded_choice = fold(choice)
        if folded_choice in plurals(folded_word) or folded_word in plurals(folded_choice):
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
    forms = (singular, *plurals(singular))
    return any(f"-{form}-" in padded_text for form in forms)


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
    if not matches:
        return None
    return by_folded[matches[0]]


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
    if likely := closest(word, choices):
        return f"Did you mean {likely}?"
    return choose_from(choices)


def choose_from(choices: Sequence[str]) -> str:
    """Return a sentence that lists the choices."""
    if not choices:
        return "There are none."
    alternatives = listing(choices, "or", most=12)
    return f"Choose from {alternatives}."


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
    if exact is not None:
        return [exact]
    return matches


def listing(words: Iterable[str], joint: str = "and", *, most: int | None = None) -> str:
    """Return the words as `a, b and c`. Two or more beyond the first `most` are only counted."""
    items = list(words)
    if most is not None and len(items) > most + 1:
        left_out = len(items) - most
        items[most:] = [f"{left_out} more"]
    if len(items) <= 1:
        return "".join(items)
    all_but_last = ", ".join(items[:-1])
    return f"{all_but_last} {joint} {items[-1]}"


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
    if text[-1:].isalnum():
        return f"{text}."
    return text


def duration(minutes: int) -> str:
    """Return a number of minutes as text, such as `2 d 1 h 30 min`."""
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = []
    if days:
        parts.append(f"{days} d")
    if hours:
        parts.append(f"{hours} h")
    if minutes or not parts:
        parts.append(f"{minutes} min")
    return " ".join(parts)


def split_number(name: str) -> tuple[str, int | None]:
    """Return the stem and the number of a name such as `Goblin 3`, or else the name and None."""
    numbered = re.fullmatch(r"(.+) ([1-9][0-9]{0,8})", name)
    if numbered is None:
        return name, None
    return numbered[1], int(numbered[2])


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
    labels = []
    for name, times in Counter(names).items():
        if times == 1:
            labels.append(name)
        else:
            labels.append(f"{name} (x{times})")
    return list_names(labels)


def _as_ranges(numbers: list[int]) -> str:
    """Return the numbers in order, with three or more in a row as a range: `1-4, 7, 8`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = []
    for run in runs:
        if len(run) > 2:
            parts.append(f"{run[0]}-{run[-1]}")
        else:
            parts.extend(map(str, run))
    return ", ".join(parts)
