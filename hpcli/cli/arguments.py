"""Parsing a command's arguments: names, an amount, and a blow such as `12 sharp + 5 radiant`."""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from hpcli.model.dice import looks_like_amount, parse_amount
from hpcli.model.errors import Ambiguous, BadInput, Correction
from hpcli.model.names import (
    Except,
    are_keys,
    find,
    find_any,
    is_whole_name,
    may_be_a_slip,
    stem_and_number,
)
from hpcli.model.party import Party, keys_of
from hpcli.model.words import (
    closest,
    fold,
    listing,
    lower,
    plain_slug,
    prefix_matches,
    shell_spelling,
    slug,
)
from hpcli.rules.blows import NoDice, critical_amounts
from hpcli.rules.defences import DAMAGE_TYPES, canonical_type, known_types

# Words of a sentence that could be taken for the start of a name, as `and` for Andy.
# So could a slip in one of them, as `por` for Porter.
_SMALL_WORDS = {  # by whether a name comes before the word, and whether one comes after it
    (False, False): (),
    (False, True): ("the", "to", "an"),
    (True, False): ("for", "to"),
    (True, True): ("the", "to", "an", "for", "and", "but", "by", "from", "with"),
}
_AFTER_AN_AMOUNT = ("damage", "dmg", "hp", "points")  # words that may follow one, and add nothing
_UNTYPED = "untyped"
_CRITICAL = ("crit", "critical")
_PLUS = ("plus", "and")
_WORD = r"""(?ix)(
        \[ [^\]]* \]                                            # 2d6[fire]
      | (?<![^\s+]) (?! d[\d%] | x(?![^\W\d]) ) [^\W\d][\w-]*   # 2d6 fire, but not d6 or x 2
      | (?<=\d) (?![dkx]) [^\W\d]{3,}                           # 7fire
    )"""

T = TypeVar("T")


class AfterOption(str):
    """An argument that directly follows an option's value, as Wren in `--except marcus wren`."""

    flag = ""  # the option that it follows, such as `--except`

    def __str__(self) -> str:
        return self  # Typer calls `str` on each argument, which must not take the mark off


class Saved(str):
    """A name that belongs to `--saved`, which lists those who made their saving throw."""


class Piece(NamedTuple):
    """One amount of a blow, and its type."""

    amount: str
    type: str | None

    def __str__(self) -> str:
        return f"{shlex.quote(self.amount.replace(' ', ''))} {self.type or _UNTYPED}"


# Names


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
    if set(flags) == {"--except"}:
        _refuse_pointless_except(party, names, left_out or ())
    # A name belongs to the option before it if the others include it: `party --except odo wren`.
    plain_names = [name for name, flag in zip(names, flags, strict=True) if not flag]
    for position, (name, flag) in enumerate(zip(names, flags, strict=True)):
        keys = keys_meant(party, [name]) if flag else None
        if keys and keys <= keys_meant(party, plain_names):
            names[position] = Except(name) if flag == "--except" else Saved(name)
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
    if are_keys(party, words):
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
    option = f"--except {shlex.quote(without_sign)}"
    corrections = [Correction(typed, option)] if typed == with_sign else []
    cause = f"{with_sign!r} is not a name."
    raise Ambiguous(cause, "To leave somebody out, use --except.", corrections=corrections)


def refuse_small_word(party: Party, name: str, small_words: Sequence[str]) -> None:
    """Raise `BadInput` for the mere start of a name that is one of these words, or a slip for one.

    That error makes `hp` try the line as a spoken one, in which `and` is not Andy.
    """
    typed = name.lower()
    names = (plain_slug(creature.name).split("-") for creature in party.creatures.values())
    # Old Tom is `tom`, though that is near to `to`.
    is_a_slip = may_be_a_slip(typed, small_words) and not any(typed in words for words in names)
    if (typed in small_words or is_a_slip) and not is_whole_name(party, name):
        raise BadInput(f"Nobody is called {name!r}.", "Type more of the name.")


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
        if numbers.setdefault(name, number) != number:
            raise BadInput(
                f"{name} is given both {numbers[name]} and {number}.", "Give one number."
            )
    return numbers


# Amounts


def split_names(
    party: Party,
    words: Sequence[str],
    left_out: Sequence[str] | None,
    read_rest: Callable[[Sequence[str]], T],
) -> tuple[list[str], T]:
    """Return the names, and what `read_rest` makes of the amount and any words after it.

    In `goblin 2 7` the amount could begin at either number, so each is tried. Raises `BadInput`
    if no split works, and `Ambiguous` if several do. `left_out` has the values of `--except`.
    """
    # The splits, and the errors in the rest, are kept by where the rest begins.
    splits: dict[int, tuple[list[str], T]] = {}
    rest_errors: dict[int, BadInput] = {}
    name_errors: list[BadInput] = []
    last = len(words) - 1
    starts = [start for start in range(last, 0, -1) if looks_like_amount(words[start])]
    for start in starts or [last]:
        try:
            rest = read_rest(words[start:])
        except BadInput as error:
            rest_errors[start] = error
            continue
        try:
            names = read_names(party, words[:start], left_out)
            find(party, names, dead=True)  # only to check the names
        except BadInput as error:
            name_errors.append(error)
            continue
        # Each word is a name by itself, and the last is the amount: nothing could be plainer.
        if start == last and names[:start] == list(words[:start]):
            return names, rest
        splits[start] = names, rest

    if not splits:
        # A fault in the rest is the likelier one only if the names before it are good.
        for start, rest_error in rest_errors.items():
            if keys_meant(party, read_names(party, words[:start])):
                raise rest_error
        raise [*rest_errors.values(), *name_errors][-1]
    if len(splits) > 1:
        readings = [_spell_split(party, words[:start], words[start:]) for start in splits]
        raise two_readings(" ".join(words), readings)
    [start] = splits
    _refuse_numbers_of_copies(party, words[:start], words[start:])
    return splits[start]


def split_names_and_any_amount(
    party: Party, words: Sequence[str], left_out: Sequence[str] | None
) -> tuple[list[str], str | None]:
    """Return the names, and the amount after them or None. `porter 2` may be refused as both."""
    if not any(looks_like_amount(word) for word in words[1:]):
        return read_names(party, words, left_out), None

    all_as_names = read_names(party, words)
    if words[-1].startswith("+") or not keys_meant(party, all_as_names):
        return split_names(party, words, left_out, read_amount)
    try:
        names, amount = split_names(party, words, None, read_amount)
    except BadInput:
        return read_names(party, words, left_out), None
    readings = [_as_one_word(all_as_names), f"{_as_one_word(names)} +{amount}"]
    raise two_readings(" ".join(words), readings)


def _spell_split(party: Party, names: Sequence[str], rest: Sequence[str]) -> str:
    return f"{_as_one_word(read_names(party, names))} {shlex.quote(' '.join(rest))}"


def _as_one_word(names: list[str]) -> str:
    return ",".join(map(slug, names))


def _refuse_numbers_of_copies(party: Party, names: Sequence[str], rest: Sequence[str]) -> None:
    """Refuse `goblins 2 and 3`, which is 5 to each goblin or else two goblins and no amount."""
    typed = " ".join(rest[:3])
    numbers = re.fullmatch(r"([0-9]{1,9}) and ([0-9]{1,9})", typed)
    if not numbers:
        return
    keys = keys_meant(party, read_names(party, names)[-1:])
    wanted = set(map(int, numbers.groups()))
    copies = sorted(key for key in keys if stem_and_number(key)[1] in wanted)
    if len(wanted) == 2 and len(copies) == 2:
        total = f"{numbers[1]}+{numbers[2]}"
        cause = f"{typed!r} could be the amount {total}, or the names {' and '.join(copies)}."
        hint = f"If you mean the names, write {','.join(copies)} and then an amount."
        raise Ambiguous(cause, hint, corrections=[Correction(typed, total)])


def read_amount(words: Sequence[str]) -> str:
    """Return one amount, which may have spaces in it, or raise `BadInput`."""
    if len(words) > 1 and words[-1].lower() in _AFTER_AN_AMOUNT:
        words = words[:-1]
    text = " ".join(words)
    parse_amount(text)  # only to check it
    _refuse_ambiguous_factor(text)
    return text


def _refuse_ambiguous_factor(text: str) -> None:
    """Raise `Ambiguous` for `1d6+2 x2`, which could double the whole sum or only the 2."""
    if " " not in text:
        return
    match = re.fullmatch(r"([^()]*\S\s*[-+][^()]*\S)\s+([x*/\u00d7\u00f7].*)", text, re.IGNORECASE)
    if match:
        total = match[1].replace(" ", "")
        factor = match[2].replace(" ", "")
        readings = [shlex.quote(f"({total}){factor}"), shlex.quote(total + factor)]
        raise two_readings(text, readings)


# Blows


def read_blow(party: Party, type_option: str | None, words: Sequence[str]) -> list[Piece]:
    """Return each amount and its type, from words such as `12 sharp + 5 radiant`.

    `type_option` is the value of `--type`, which goes to a last amount that has no type. If every
    amount has a type, the option must agree with them all.
    """
    line = " ".join(words)
    # The commonest blow need not pay for compiling the pattern.
    pieces, untyped_text = ([], line) if line.isdigit() else _typed_pieces(party, line)
    if not pieces:
        return [Piece(read_amount([untyped_text]), type_option)]
    if untyped_text:
        amount = read_amount([untyped_text.removeprefix("+").strip()])
        if type_option:
            return [*pieces, Piece(amount, type_option)]
        # The 5 of `12 sharp + 5` may be sharp, or have no type.
        *earlier, last = pieces
        same_type = [*earlier, Piece(f"{last.amount}+{amount}", last.type)]
        no_type = [*pieces, Piece(amount, None)]
        raise two_readings(line, [" + ".join(map(str, blow)) for blow in (same_type, no_type)])
    for piece in pieces:
        if type_option and canonical_type(piece.type or "") != canonical_type(type_option):
            cause = f"{line!r} has a type, and --type gives another."
            raise BadInput(cause, "Give each amount one type.")
    return pieces


def refuse_number_as_type(type: str | None, *, instead: str = "") -> None:
    """Raise `Ambiguous` if a type is a number, as in `-t 10`. `instead` is an option to suggest."""
    if type and type.strip().isdigit():
        corrections = [Correction(flag, instead) for flag in ("-t", "--type") if instead]
        cause = f"-t gives a type of damage, and {type} is a number."
        raise Ambiguous(cause, "Give a word, such as fire.", corrections=corrections)


def refuse_plain_critical(party: Party, pieces: Sequence[Piece]) -> None:
    """Raise `Ambiguous` for a critical hit with no dice, and offer its number and the double."""
    amounts = [parse_amount(piece.amount) for piece in pieces]
    try:
        critical_amounts(party.rules, amounts)
    except NoDice as error:
        corrections = [Correction("--crit", "")]
        if len(pieces) == 1:
            doubled = str(2 * amounts[0].bonus)
            corrections.append(Correction(pieces[0].amount, doubled, without="--crit"))
        hint = "Give the dice, or give the total without --crit."
        raise Ambiguous(error.cause, hint, corrections=corrections) from None


def _typed_pieces(party: Party, line: str) -> tuple[list[Piece], str]:
    """Return each amount that has a type after it, and the text that is left at the end."""
    pieces: list[Piece] = []
    amount_text = ""
    # The split gives stretches of an amount, with a word between each two.
    for index, text in enumerate(re.split(_WORD, line)):
        if index % 2 == 0:
            amount_text += text
        elif text.lower() in _PLUS:
            amount_text += "+"
        elif text.lower() not in _AFTER_AN_AMOUNT:
            pieces.append(_read_piece(party, amount_text, text, first=not pieces))
            amount_text = ""
    return pieces, amount_text.strip()


def _read_piece(party: Party, amount_text: str, type_word: str, *, first: bool) -> Piece:
    """Return the piece for `+ 5` and `radiant`. No `+` joins the `first` to one before it."""
    if first:
        amount = amount_text.strip().rstrip(",")
    else:
        amount = amount_text.strip(" ,").removeprefix("+").strip()
        if not amount:
            corrections = [Correction(type_word, f"--with {type_word}")]
            cause = f"{type_word!r} follows a type, and has no amount of its own."
            raise BadInput(cause, corrections=corrections)
    # With no amount, the word stood in its place, and the parser's error should quote that.
    terms = parse_amount(amount or type_word).terms
    _refuse_ambiguous_factor(amount)
    # In other dice rollers, the bracket of `1d8+2d6[fire]` belongs to the last dice alone.
    if type_word.startswith("[") and len(terms) > 1:
        cause = f"{type_word} could be the type of all of {amount}, or of its last dice."
        raise Ambiguous(cause, "Put a type after each part.")
    return Piece(amount, _read_type(party, type_word.strip("[]").strip()))


def _read_type(party: Party, word: str) -> str | None:
    """Return the one standard or party's type that a word begins, or None for `untyped`."""
    if fold(word) == _UNTYPED:
        return None
    if fold(word) in _CRITICAL:
        raise BadInput(f"{word!r} is not a damage type.", "For a critical hit, give --crit.")
    known = DAMAGE_TYPES if lower(word) in DAMAGE_TYPES else known_types(party)
    matches = prefix_matches(word, known)
    if len({canonical_type(name) for name in matches}) == 1:
        return matches[0]
    if matches:
        corrections = [Correction(word, name) for name in matches]
        raise Ambiguous(f"{word!r} could be {listing(matches, 'or')}.", corrections=corrections)

    corrections = [Correction(word, f"--type {word}")]
    if likely := closest(word, known):
        corrections.insert(0, Correction(word, likely))
    raise BadInput(f"{word!r} is not a damage type that hp knows.", corrections=corrections)
