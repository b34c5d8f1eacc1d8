"""The names among a command's arguments, of which several words may make one."""

import re
import shlex
from collections.abc import Sequence

from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.party import Party, keys_of
from hpcli.rules.names.slips import may_be_a_slip
from hpcli.rules.names.targets import Except, find_any, is_whole_name
from hpcli.rules.words import listing, plain_slug, shell_spelling, slug

# Words of a sentence that could be taken for the start of a name, as `and` for Andy.
# So could a slip in one of them, as `por` for Porter.
_SMALL_WORDS = {  # by whether a name comes before the word, and whether one comes after it
    (False, False): (),
    (False, True): ("the", "to", "an"),
    (True, False): ("for", "to"),
    (True, True): ("the", "to", "an", "for", "and", "but", "by", "from", "with"),
}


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
    stripped = [word if word in party.creatures else word.strip(",") or word for word in words]
    names = []
    flags = []  # for each name, the option that it directly follows, or ""
    start = 0
    while start < len(words):
        length = _length_of_name(party, stripped[start:])
        names.append(" ".join(stripped[start : start + length]))
        flags.append(getattr(words[start], "flag", ""))
        start += length
    for position, name in enumerate(names):
        if name not in party.creatures:
            _refuse_negated_name(party, name)
            refuse_small_word(party, name, _SMALL_WORDS[position > 0, position < len(names) - 1])
    if any(flags):
        names = _mark_names_of_options(party, names, flags, left_out or ())
    return without(names, left_out)


def without(names: Sequence[str], left_out: Sequence[str] | None) -> list[str]:
    """Return the names followed by those of `left_out`, marked so that a search excludes them."""
    return [*names, *map(Except, left_out or ())]


def keys_meant(party: Party, names: Sequence[str]) -> set[str]:
    """Return the keys of all whom some names mean, or no keys if any name is bad."""
    return set(keys_of(find_any(party, names)))


def two_readings(typed: str, readings: Sequence[str]) -> Ambiguous:
    """Return the error for some typed words that could be spelled out in several ways."""
    cause = f"{typed!r} could mean {listing(readings, 'or')}."
    return Ambiguous(cause, corrections=[Correction(typed, reading) for reading in readings])


def _length_of_name(party: Party, words: list[str]) -> int:
    """Return how many of the first words make the longest single name."""
    if len(words) == 1:
        return 1
    word_counts = [slug(creature.name).count("-") + 1 for creature in party.creatures.values()]
    most_words = max(word_counts, default=0) + 1  # a copy's number may follow a name
    lengths = range(min(most_words, len(words)), 1, -1)
    return next((length for length in lengths if _is_one_name(party, words[:length])), 1)


def _is_one_name(party: Party, words: list[str]) -> bool:
    """Return whether several words are one name. Raise `Ambiguous` if they could be two."""
    if all(word in party.creatures for word in words):
        return False
    joined = " ".join(words)
    keys = keys_meant(party, [joined])
    if not keys:
        return False
    # Names match whatever their punctuation, so the sign in `marcus - 5` would vanish into one.
    signed = {word for word in words if re.fullmatch(r"[-+/].*|[\d.]*[-+/]", word)}
    if not signed.issubset(word for key in keys for word in party.creatures[key].name.split()):
        return False
    if is_whole_name(party, joined) or keys_meant(party, words).issubset(keys):
        return True
    as_one = ",".join(shell_spelling(key) for key in sorted(keys))
    raise two_readings(joined, [as_one, ",".join(words)])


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
    if not is_small and may_be_a_slip(typed, small_words):
        names = [plain_slug(creature.name).split("-") for creature in party.creatures.values()]
        is_small = not any(typed in words for words in names)  # Old Tom is `tom`
    if is_small and not is_whole_name(party, name):
        raise BadInput(f"Nobody is called {name!r}.", "Type more of the name.")


def _mark_names_of_options(
    party: Party, names: list[str], flags: list[str], left_out: Sequence[str]
) -> list[str]:
    """Return the names, with those that belong to `--except` or `--saved` marked as such.

    `flags` has, for each name, the option whose value it follows, or "". The name belongs to that
    option if the other names include it already, as Wren in `party --except marcus wren`.
    """
    plain_names = [name for name, flag in zip(names, flags, strict=True) if not flag]
    if not plain_names and set(flags) == {"--except"}:
        _refuse_pointless_except(party, names, left_out)
    targets = keys_meant(party, plain_names)
    marked = []
    for name, flag in zip(names, flags, strict=True):
        keys = keys_meant(party, [name])
        if flag and keys and keys.issubset(targets):
            name = Except(name) if flag == "--except" else Saved(name)
        marked.append(name)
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
        hint = f"If it does, write --except {together}. If not, you do not need --except."
        raise Ambiguous(cause, hint)


def read_new_name(words: Sequence[str]) -> str:
    """Return the name of a newcomer. A number in it might be a count, so that is refused."""
    name = " ".join(words)
    if len(words) == 1:
        return name
    # These lines are read as spoken: `add foe ogre` adds no character called Foe Ogre.
    if words[0] == "foe" or (words[0] == "ally" and words[1].istitle()):
        raise no_part_of_a_name(words[0])
    if any(re.fullmatch(r"x?[0-9]+x?", word) for word in words):
        cause = f"The number in {name!r} could be a count, or a part of the name."
        raise BadInput(cause, "Give --count, or put the name in quotes.")
    return name


def no_part_of_a_name(word: str) -> BadInput:
    """Return the error for a spoken word in a new name. The line is then read as spoken."""
    cause = f"{word!r} does not look like part of a name."
    return BadInput(cause, "If it is, put the name in quotes.")


def read_numbers_by_name(words: Sequence[str] | None, example: str) -> dict[str, int]:
    """Return the number for each name, from words such as `marcus=14`.

    Raises `BadInput` if a name gets two numbers, or for any other word, with `example` as the hint.
    """
    numbers: dict[str, int] = {}
    for word in words or ():
        pair = re.fullmatch(r"(.+)=\s*([+-]?[0-9]{1,9})", word)
        if not pair:
            raise BadInput(f"{word!r} is not a name and a number.", f"Write it as {example}.")
        name, number = pair[1], int(pair[2])
        earlier = numbers.setdefault(name, number)
        if earlier != number:
            raise BadInput(f"{name} is given both {earlier} and {number}.", "Give one number.")
    return numbers
