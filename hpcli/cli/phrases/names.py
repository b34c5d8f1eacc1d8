"""The names among a command's arguments, of which several words may make one."""

import re
import shlex
from collections.abc import Sequence

from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.party import Party, keys_of
from hpcli.rules.names.targets import Except, find, is_whole_name
from hpcli.rules.words import listing, plain_slug, shell_spelling, slug

# Words of a sentence that could be taken for the start of a name, as `and` for Andy.
_BETWEEN_NAMES = ("and", "but", "by", "from", "with")
_AFTER_A_NAME = ("for", "to")
_BEFORE_A_NAME = ("the", "to")


class AfterOption(str):
    """An argument that directly follows an option's value, as Wren in `--except marcus wren`."""

    flag = ""

    def __str__(self) -> str:
        return self  # Typer calls `str` on each argument, which must not take the mark off


class Saved(str):
    """Among names, one that belongs to `--saved`."""

    __slots__ = ()


def read_names(party: Party, words: Sequence[str], but: Sequence[str] | None = None) -> list[str]:
    """Return the names in some words, such as `Goblin Boss` and `goblin 3`, then those of `but`."""
    stripped = [_without_commas(party, word) for word in words]
    names = []
    flags = []
    start = 0
    while start < len(words):
        length = _length_of_name(party, stripped, start)
        names.append(" ".join(stripped[start : start + length]))
        flags.append(getattr(words[start], "flag", ""))
        start += length
    _refuse_words_that_are_no_names(party, names)
    return without(_with_options_extended(party, names, flags, but or ()), but)


def without(names: Sequence[str], but: Sequence[str] | None) -> list[str]:
    """Return the names, and after them those of `but`, marked as left out."""
    return [*names, *map(Except, but or ())]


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
    if word in party.creatures:
        return word
    return word.strip(",") or word


def _length_of_name(party: Party, words: list[str], start: int) -> int:
    """Return how many words, from `start` on, make the longest single name."""
    if start == len(words) - 1:
        return 1
    lengths = [slug(creature.name).count("-") + 1 for creature in party.creatures.values()]
    longest = min(max(lengths, default=0) + 1, len(words) - start)
    for length in range(longest, 1, -1):
        if _is_one_name(party, words[start : start + length]):
            return length
    return 1


def _is_one_name(party: Party, words: list[str]) -> bool:
    """Return whether several words are one name. Raise `Ambiguous` if they could be two."""
    if all(word in party.creatures for word in words):
        return False
    joined = " ".join(words)
    together = keys_meant(party, [joined])
    if not together:
        return False
    words_of_names = set()
    for key in together:
        words_of_names.update(party.creatures[key].name.split())
    # Names match whatever their punctuation, so the sign in `marcus - 5` would vanish into one.
    for word in words:
        if re.fullmatch(r"[-+/].*|[\d.]*[-+/]", word) and word not in words_of_names:
            return False
    if is_whole_name(party, joined) or together >= keys_meant(party, words):
        return True
    as_one = ",".join(shell_spelling(key) for key in sorted(together))
    raise two_readings(joined, [as_one, ",".join(words)])


def _refuse_words_that_are_no_names(party: Party, names: list[str]) -> None:
    """Raise `BadInput` for `!g2`, and for a word such as `and` that merely starts a name."""
    for position, name in enumerate(names):
        if name in party.creatures:
            continue
        negated = re.search(r"(?:^|,)([!~^]([^,]+))", name)
        if negated and all(c.name != negated[1] for c in party.creatures.values()):
            correction = Correction(name, f"--except {shlex.quote(negated[2])}")
            corrections = [correction] if name == negated[1] else []
            cause = f"{negated[1]!r} is no name."
            raise Ambiguous(cause, "To leave somebody out, use --except.", corrections=corrections)
        follows = position > 0
        precedes = position < len(names) - 1
        word = name.lower()
        is_between = follows and precedes and word in _BETWEEN_NAMES
        is_beside = (follows and word in _AFTER_A_NAME) or (precedes and word in _BEFORE_A_NAME)
        if is_between or is_beside:
            refuse_as_start_of_a_name(party, name)


def refuse_as_start_of_a_name(party: Party, word: str) -> None:
    """Raise `BadInput` unless a word is somebody's whole name. The line is then read as spoken."""
    if not is_whole_name(party, word):
        raise BadInput(f"Nobody is called {word!r}.", "Type more of the name.")


def _with_options_extended(
    party: Party, names: list[str], flags: list[str], but: Sequence[str]
) -> list[str]:
    """Return the names, with those that belong to `--except` or `--saved` marked as such.

    A name belongs to the option if it follows the option's value and is a target already.
    """
    if not any(flags):
        return names
    others = [name for name, flag in zip(names, flags, strict=True) if not flag]
    if not others and set(flags) == {"--except"}:
        _require_somebody_left_out(party, names, but)
    targets = keys_meant(party, others)
    marked = []
    for name, flag in zip(names, flags, strict=True):
        keys = keys_meant(party, [name])
        if not flag or not keys or not keys <= targets:
            marked.append(name)
        elif flag == "--except":
            marked.append(Except(name))
        else:
            marked.append(Saved(name))
    return marked


def _require_somebody_left_out(party: Party, names: list[str], but: Sequence[str]) -> None:
    """Refuse `rest --except marcus wren`, in which Wren alone would rest."""
    named = keys_meant(party, names)
    left_out = keys_meant(party, but)
    if named and left_out and named.isdisjoint(left_out):
        together = ",".join(plain_slug(name) for name in (*but, *names))
        cause = f"{listing(names)} could be left out too, or be all who are meant."
        raise Ambiguous(cause, f"Write --except {together}, or leave --except out.")


def read_new_name(words: Sequence[str]) -> str:
    """Return the name of a newcomer. A number in it might be a count, so that is refused."""
    name = " ".join(words)
    if len(words) == 1:
        return name
    # These lines are read as spoken: `add foe ogre` adds no character called Foe Ogre.
    if words[0] == "foe" or (words[0] == "ally" and words[1].istitle()):
        raise BadInput(f"{words[0]!r} is no part of a name.", "Put the name in quotes if it is.")
    if any(re.fullmatch(r"x?[0-9]+x?", word) for word in words):
        raise BadInput(
            f"The number in {name!r} could be a count, or a part of the name.",
            "Give --count, or put the name in quotes.",
        )
    return name


def read_numbers_by_name(words: Sequence[str] | None, example: str) -> dict[str, int]:
    """Return the number for each name, from words such as `marcus=14`."""
    numbers: dict[str, int] = {}
    for word in words or ():
        pair = re.fullmatch(r"(.+)=\s*([+-]?[0-9]{1,9})", word)
        if not pair:
            raise BadInput(f"{word!r} is not a name and a number.", f"Write it as {example}.")
        name = pair[1]
        number = int(pair[2])
        if numbers.setdefault(name, number) != number:
            raise BadInput(
                f"{name} is given both {numbers[name]} and {number}.", "Give one number."
            )
    return numbers
