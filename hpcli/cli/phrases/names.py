"""The names among a command's arguments, of which several words may make one."""

import re
import shlex
from collections.abc import Sequence

from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.party import Party, keys_of
from hpcli.rules.names.targets import Except, find, is_whole_name
from hpcli.rules.words import is_one_slip, listing, plain_slug, shell_spelling, slug

# Words of a sentence that could be taken for the start of a name, as `and` for Andy.
# So could a slip in one of them, as `por` for Porter.
_BETWEEN_NAMES = ("and", "but", "by", "from", "with")
_AFTER_A_NAME = ("for", "to")
_BEFORE_A_NAME = ("the", "to", "an")


class AfterOption(str):
    """An argument that directly follows an option's value, as Wren in `--except marcus wren`."""

    flag = ""  # the option that it follows, such as `--except`

    def __str__(self) -> str:
        return self  # Typer calls `str` on each argument, which must not take the mark off


class Saved(str):
    """A name that belongs to `--saved`, which lists those who made their saving throw."""

    __slots__ = ()


def read_names(
    party: Party, words: Sequence[str], left_out: Sequence[str] | None = None
) -> list[str]:
    """Group words into names, such as `Goblin Boss` and `goblin 3`, and return those.

    `left_out` has the values of `--except`. They come last in the result, marked as `Except`.
    """
    stripped = [_without_commas(party, word) for word in words]
    names = []
    flags = []  # for each name, the option that it directly follows, or ""
    start = 0
    while start < len(words):
        length = _length_of_name(party, stripped, start)
        names.append(" ".join(stripped[start : start + length]))
        flags.append(getattr(words[start], "flag", ""))
        start += length
    _refuse_words_that_are_no_names(party, names)
    marked_names = _mark_names_of_options(party, names, flags, left_out or ())
    return without(marked_names, left_out)


def without(names: Sequence[str], left_out: Sequence[str] | None) -> list[str]:
    """Return the names followed by those of `left_out`, marked so that a search excludes them."""
    exceptions = [Except(name) for name in left_out or ()]
    return [*names, *exceptions]


def keys_meant(party: Party, names: Sequence[str]) -> set[str]:
    """Return the keys of all whom some names mean, or no keys if any name is bad."""
    try:
        return set(keys_of(find(party, names, dead=True)))
    except BadInput:
        return set()


def two_readings(typed: str, readings: Sequence[str]) -> Ambiguous:
    """Return the error for some typed words that could be spelled out in several ways."""
    cause = f"{typed!r} could mean {listing(readings, 'or')}."
    return Ambiguous(cause, corrections=[Correction(typed, reading) for reading in readings])


def _without_commas(party: Party, word: str) -> str:
    """Return a word with no commas at its ends, unless it is a creature's key or only commas."""
    if word in party.creatures:
        return word
    return word.strip(",") or word


def _length_of_name(party: Party, words: list[str], start: int) -> int:
    """Return how many words, from `start` on, make the longest single name."""
    if start == len(words) - 1:
        return 1
    word_counts = [slug(creature.name).count("-") + 1 for creature in party.creatures.values()]
    most_words = max(word_counts, default=0) + 1  # a copy's number may follow a name
    longest = min(most_words, len(words) - start)
    for length in range(longest, 1, -1):
        if _is_one_name(party, words[start : start + length]):
            return length
    return 1


def _is_one_name(party: Party, words: list[str]) -> bool:
    """Return whether several words are one name. Raise `Ambiguous` if they could be two."""
    if all(word in party.creatures for word in words):
        return False
    joined = " ".join(words)
    keys_as_one = keys_meant(party, [joined])
    if not keys_as_one:
        return False
    words_of_names = set()
    for key in keys_as_one:
        words_of_names.update(party.creatures[key].name.split())
    # Names match whatever their punctuation, so the sign in `marcus - 5` would vanish into one.
    for word in words:
        has_sign = re.fullmatch(r"[-+/].*|[\d.]*[-+/]", word)
        if has_sign and word not in words_of_names:
            return False
    if is_whole_name(party, joined):
        return True
    keys_as_several = keys_meant(party, words)
    if keys_as_several.issubset(keys_as_one):
        return True
    as_one = ",".join(shell_spelling(key) for key in sorted(keys_as_one))
    raise two_readings(joined, [as_one, ",".join(words)])


def _refuse_words_that_are_no_names(party: Party, names: list[str]) -> None:
    """Raise `BadInput` for `!g2`, and for a word such as `and` that merely starts a name."""
    for position, name in enumerate(names):
        if name in party.creatures:
            continue
        _refuse_negated_name(party, name)
        follows_a_name = position > 0
        precedes_a_name = position < len(names) - 1
        if follows_a_name:
            refuse_small_word(party, name, _AFTER_A_NAME)
        if precedes_a_name:
            refuse_small_word(party, name, _BEFORE_A_NAME)
        if follows_a_name and precedes_a_name:
            refuse_small_word(party, name, _BETWEEN_NAMES)


def _refuse_negated_name(party: Party, typed: str) -> None:
    """Raise `Ambiguous` for `!g2` or `foes,~g2`, unless somebody's name has that first sign."""
    match = re.search(r"(?:^|,)([!~^]([^,]+))", typed)
    if not match:
        return
    with_sign, without_sign = match.groups()
    if any(creature.name == with_sign for creature in party.creatures.values()):
        return
    corrections = []
    if typed == with_sign:
        corrections.append(Correction(typed, f"--except {shlex.quote(without_sign)}"))
    cause = f"{with_sign!r} is not a name."
    raise Ambiguous(cause, "To leave somebody out, use --except.", corrections=corrections)


def refuse_small_word(party: Party, name: str, small_words: Sequence[str]) -> None:
    """Raise `BadInput` for the mere start of a name that is one of these words, or a slip for one.

    That error makes `hp` try the line as a spoken one, in which `and` is not Andy.
    """
    typed = name.lower()
    is_small = typed in small_words
    if typed.isalpha() and any(is_one_slip(typed, word) for word in small_words):
        names = [plain_slug(creature.name).split("-") for creature in party.creatures.values()]
        is_small = is_small or not any(typed in words for words in names)  # Old Tom is `tom`
    if is_small and not is_whole_name(party, name):
        raise BadInput(f"Nobody is called {name!r}.", "Type more of the name.")


def _mark_names_of_options(
    party: Party, names: list[str], flags: list[str], left_out: Sequence[str]
) -> list[str]:
    """Return the names, with those that belong to `--except` or `--saved` marked as such.

    `flags` has, for each name, the option whose value it follows, or "". The name belongs to that
    option if the other names include it already, as Wren in `party --except marcus wren`.
    """
    if not any(flags):
        return names
    plain_names = [name for name, flag in zip(names, flags, strict=True) if not flag]
    if not plain_names and set(flags) == {"--except"}:
        _refuse_pointless_except(party, names, left_out)
    targets = keys_meant(party, plain_names)
    marked = []
    for name, flag in zip(names, flags, strict=True):
        keys = keys_meant(party, [name])
        is_target_already = bool(keys) and keys.issubset(targets)
        if not flag or not is_target_already:
            marked.append(name)
        elif flag == "--except":
            marked.append(Except(name))
        else:
            marked.append(Saved(name))
    return marked


def _refuse_pointless_except(party: Party, names: list[str], left_out: Sequence[str]) -> None:
    """Raise `Ambiguous` if `left_out` takes nobody away from `names`.

    In `rest --except marcus wren`, Wren alone would rest, though she may be meant to be left out.
    """
    named_keys = keys_meant(party, names)
    left_out_keys = keys_meant(party, left_out)
    if named_keys and left_out_keys and named_keys.isdisjoint(left_out_keys):
        together = ",".join(plain_slug(name) for name in (*left_out, *names))
        cause = f"It is not clear whether --except also covers {listing(names)}."
        raise Ambiguous(
            cause, f"If it does, write --except {together}. If not, you do not need --except."
        )


def read_new_name(words: Sequence[str]) -> str:
    """Return the name of a newcomer. A number in it might be a count, so that is refused."""
    name = " ".join(words)
    if len(words) == 1:
        return name
    # These lines are read as spoken: `add foe ogre` adds no character called Foe Ogre.
    if words[0] == "foe" or (words[0] == "ally" and words[1].istitle()):
        raise BadInput(
            f"{words[0]!r} does not look like part of a name.", "If it is, put the name in quotes."
        )
    if any(re.fullmatch(r"x?[0-9]+x?", word) for word in words):
        raise BadInput(
            f"The number in {name!r} could be a count, or a part of the name.",
            "Give --count, or put the name in quotes.",
        )
    return name


def read_numbers_by_name(words: Sequence[str] | None, example: str) -> dict[str, int]:
    """Return the number for each name, from words such as `marcus=14`.

    Raises `BadInput` if a name gets two numbers, or for any other word, with `example` as the hint.
    """
    numbers: dict[str, int] = {}
    for word in words or ():
        pair = re.fullmatch(r"(.+)=\s*([+-]?[0-9]{1,9})", word)
        if not pair:
            raise BadInput(f"{word!r} is not a name and a number.", f"Write it as {example}.")
        name = pair[1]
        number = int(pair[2])
        if name in numbers and numbers[name] != number:
            raise BadInput(
                f"{name} is given both {numbers[name]} and {number}.", "Give one number."
            )
        numbers[name] = number
    return numbers
