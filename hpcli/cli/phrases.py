"""Reading the words of a line: where the names end, and which amounts and types follow.

A line is split in every way that could be meant. If more than one way fits the party, it is refused.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

from hpcli.rules.dice.notation import looks_like_amount, parse_amount
from hpcli.rules.errors import BadInput, Correction
from hpcli.rules.model.party import Party, keys_of
from hpcli.rules.names.targets import Except, find, find_one, is_whole_name
from hpcli.rules.play.harm.damage_types import DAMAGE_TYPES, canonical_type, known_types
from hpcli.rules.play.resources.counters import matching_counters
from hpcli.rules.words import (
    closest,
    fold,
    listing,
    lookup,
    lower,
    prefix_matches,
    shell_spelling,
    slug,
)

T = TypeVar("T")
Piece = tuple[str, str | None]  # an amount and its type

_UNTYPED = "untyped"
_FILLERS = ("damage", "dmg", "hp", "points")
_PLUS = ("plus", "and")
_WORD = re.compile(
    r"""(
        \[ [^\]]* \]                                                   # 2d6[fire]
      | (?<![^\s+]) (?! d[\d%] | x(?![^\W\d]) ) [^\W\d][\w-]*          # 2d6 fire, but not d6 or x 2
      | (?<=\d) (?![dkx]) [^\W\d]{3,}                                  # 7fire
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def names(party: Party, words: Sequence[str], but: Sequence[str] | None = None) -> list[str]:
    """The names among some words, of which several may make one: `Goblin Boss`, `goblin 3`."""
    words = [word if word in party.creatures else word.strip(",") or word for word in words]
    longest = (
        1 + max((len(slug(c.name).split("-")) for c in party.creatures.values()), default=0)
        if words[1:]
        else 1
    )
    found = []
    while words:
        lengths = range(min(longest, len(words)), 1, -1)
        length = next((length for length in lengths if _is_one_name(party, words[:length])), 1)
        found.append(" ".join(words[:length]))
        words = words[length:]
    return without(found, but)


def without(names: Sequence[str], but: Sequence[str] | None) -> list[str]:
    return [*names, *map(Except, but or ())]


def _is_one_name(party: Party, words: list[str]) -> bool:
    joined = " ".join(words)
    if all(word in party.creatures for word in words) or not (together := _keys(party, [joined])):
        return False
    if any(_is_stray(word, (party.creatures[key].name for key in together)) for word in words):
        return False
    if is_whole_name(party, joined) or together >= _keys(party, words):
        return True
    one, several = ",".join(map(shell_spelling, sorted(together))), ",".join(words)
    raise _two_readings(joined, [one, several])


def _is_stray(word: str, names: Iterable[str]) -> bool:
    """Names match whatever their punctuation, so the sign in `marcus - 5` would vanish into one."""
    return bool(re.fullmatch(r"[-+/].*|[\d.]*[-+/]", word)) and not any(
        word in name.split() for name in names
    )


def _keys(party: Party, names: Sequence[str]) -> set[str]:
    try:
        return set(keys_of(find(party, names, dead=True)))
    except BadInput:
        return set()


def split(
    party: Party,
    words: Sequence[str],
    but: Sequence[str] | None,
    read: Callable[[Sequence[str]], T],
) -> tuple[list[str], T]:
    """The names, and what `read` makes of the words after them, which begin with an amount."""
    who, rest = _only_reading(party, words, read)
    return without(who, but), rest


def _only_reading(
    party: Party, words: Sequence[str], read: Callable[[Sequence[str]], T]
) -> tuple[list[str], T]:
    starts = [index for index in range(1, len(words)) if looks_like_amount(words[index])]
    readings, bad_names, bad_rest = [], [], []
    for start in reversed(starts or [len(words) - 1]):
        try:
            rest = read(words[start:])
        except BadInput as error:
            bad_rest.append((start, error))
            continue
        try:
            find(party, who := names(party, words[:start]), dead=True)
        except BadInput as error:
            bad_names.append(error)
            continue
        if start == len(words) - 1 and who == list(words[:-1]):
            return who, rest  # each word is a name by itself, and the last is the amount
        readings.append((who, rest, words[start:]))
    if len(readings) > 1:
        spelled = (
            f"{','.join(map(slug, who))} {shlex.quote(' '.join(rest))}" for who, _, rest in readings
        )
        raise _two_readings(" ".join(words), list(spelled))
    if readings:
        return readings[0][:2]
    raise _misordered(party, words) or _likeliest(party, words, bad_names, bad_rest)


def _likeliest(
    party: Party,
    words: Sequence[str],
    bad_names: list[BadInput],
    bad_rest: list[tuple[int, BadInput]],
) -> BadInput:
    """Where the names are good, the fault is in what follows them."""
    after_good_names = (
        error for start, error in bad_rest if _keys(party, names(party, words[:start]))
    )
    return next(
        chain(after_good_names, reversed(bad_names), (error for _, error in reversed(bad_rest)))
    )


def _misordered(party: Party, words: Sequence[str]) -> BadInput | None:
    """`7 fire g3`, and `g3 fire 7`."""
    line, words = " ".join(words), [word for word in words if word != "to"] or words
    if looks_like_amount(words[0]) and not _keys(party, words[:1]):
        starts = (
            index for index in range(1, len(words)) if _keys(party, names(party, words[index:]))
        )
        meant = next(([*words[start:], *words[:start]] for start in starts), None)
    else:
        swapped = (
            len(words) > 2 and lookup(words[-2], DAMAGE_TYPES) and not looks_like_amount(words[-3])
        )
        meant = [*words[:-2], words[-1], words[-2]] if swapped else None
    cause = "Names come first, then the amount, and then its type."
    return BadInput(cause, corrections=[Correction(line, shlex.join(meant))]) if meant else None


def amount(words: Sequence[str]) -> str:
    """One amount, which may have spaces in it."""
    text = " ".join(words[:-1] if len(words) > 1 and words[-1].lower() in _FILLERS else words)
    parse_amount(text)
    return text


def blow(party: Party, type: str | None, words: Sequence[str]) -> list[Piece]:
    """The parts of `12 sharp + 5 radiant` or `2d6[fire]`. Those without a type have `type`."""
    pieces: list[Piece] = []
    line, pending = " ".join(words), ""
    for index, part in enumerate(
        _WORD.split(line)
    ):  # stretches of an amount, and between them words
        if index % 2 == 0:
            pending += part
        elif part.lower() in _PLUS:
            pending += "+"
        elif part.lower() not in _FILLERS:
            pieces.append(_piece(party, pending, part, first=not pieces))
            pending = ""
    if pending.strip() or not pieces:
        rest = amount([pending.strip().removeprefix("+").strip() if pieces else pending.strip()])
        if pieces and not type:
            *earlier, (last, kind) = pieces
            raise _two_readings(
                line,
                [_spelled([*earlier, (f"{last}+{rest}", kind)]), _spelled([*pieces, (rest, None)])],
            )
        return [*pieces, (rest, type)]
    if type and any(canonical_type(kind or "") != canonical_type(type) for _, kind in pieces):
        raise BadInput(
            f"{line!r} has a type, and --type gives another.", "Give each amount one type."
        )
    return pieces


def _piece(party: Party, written: str, word: str, *, first: bool) -> Piece:
    text = written.strip().rstrip(",") if first else written.strip(" ,").removeprefix("+").strip()
    if not text and not first:
        corrections = [Correction(word, f"--{word}" if word == "half" else f"--with {word}")]
        raise BadInput(
            f"{word!r} follows a type, and has no amount of its own.", corrections=corrections
        )
    terms = parse_amount(text or word).terms
    if (
        word.startswith("[") and len(terms) > 1
    ):  # elsewhere a bracket belongs to the last dice alone
        raise BadInput(
            f"{word} could be the type of all of {text}, or of its last dice.",
            "Give each its type.",
        )
    return text, _type(party, word.strip("[]").strip())


def _type(party: Party, word: str) -> str | None:
    """A type that the rules or some sheet know, or the unique start of one."""
    if fold(word) == _UNTYPED:
        return None
    known = DAMAGE_TYPES if lower(word) in DAMAGE_TYPES else known_types(party)
    started = prefix_matches(word, known)
    if len({canonical_type(name) for name in started}) == 1:
        return started[0]
    likely = started or [name for name in [closest(word, known)] if name]
    other = f"--{word}" if word == "half" else f"--type {word}"
    cause = (
        f"{word!r} could be {listing(started, 'or')}."
        if started
        else f"{word!r} is no damage type that hp knows."
    )
    raise BadInput(
        cause,
        corrections=(Correction(word, meant) for meant in (*likely, *[other] * (not started))),
    )


def _spelled(pieces: Sequence[Piece]) -> str:
    return " + ".join(
        f"{shlex.quote(text.replace(' ', ''))} {type or _UNTYPED}" for text, type in pieces
    )


def condition(
    party: Party, words: Sequence[str], but: Sequence[str] | None
) -> tuple[list[str], str, str | None]:
    """Names, a condition, and its level if a number follows it."""
    *who, last = words
    if not (last.isascii() and last.isdigit()) or len(who) == 1 or who[-1] in party.creatures:
        return names(party, who, but), last, None
    if who[-1].isdigit():
        raise BadInput(
            f"{who[-1]} is no condition.", "Give the names, the condition, and then any level."
        )
    return names(party, who[:-1], but), who[-1], last


def uses(party: Party, words: Sequence[str], counter: str | None) -> tuple[str, str, str | None]:
    """A name, then an amount and a counter in either order, of which either may be left out."""
    readings = []
    for length in range(1, len(words) + 1):
        name, rest = " ".join(words[:length]), words[length:]
        amounts = [word for word in rest if looks_like_amount(word)]
        counters = [word for word in rest if word not in amounts] + [counter] * bool(counter)
        if len(amounts) <= 1 and len(counters) <= 1 and (length == 1 or _keys(party, [name])):
            readings.append((name, "".join(amounts) or "1", next(iter(counters), None)))
    if not readings:
        find_one(party, words[0])
        raise BadInput(
            f"{' '.join(words[1:])!r} is more than an amount and a counter.",
            "Give one of each at most.",
        )
    fitting = [reading for reading in readings if _holds(party, reading[0], reading[2])]
    if len(fitting) > 1 and len(words) > 2:
        spelled = (
            f"{slug(name)} {number}" + f" --counter {held}" * bool(held and not counter)
            for name, number, held in fitting
        )
        raise _two_readings(" ".join(words), list(spelled))
    return (fitting or readings[::-1])[0]


def _holds(party: Party, name: str, counter: str | None) -> bool:
    keys = _keys(party, [name])
    return len(keys) == 1 and (
        counter in (None, "sp")
        or bool(matching_counters(party.creatures[keys.pop()], counter or ""))
    )


def numbers_by_name(words: Sequence[str] | None, example: str) -> dict[str, int]:
    """Read words such as `marcus=14`."""
    numbers: dict[str, int] = {}
    for word in words or ():
        parts = re.fullmatch(r"(.+)=\s*([+-]?[0-9]{1,9})", word)
        if not parts:
            line = " ".join(words or ())
            paired = line if "=" in line else re.sub(r"[ :](-?\d+)\b(?! \d)", r"=\1", line)
            meant = re.sub(r" (\d+)=", r"-\1=", paired)
            corrections = [Correction(line, meant)] * (meant != line)
            raise BadInput(
                f"{word!r} is not a name and a number.",
                f"Write it as {example}.",
                corrections=corrections,
            )
        if numbers.setdefault(parts[1], int(parts[2])) != int(parts[2]):
            raise BadInput(
                f"{parts[1]} is given both {numbers[parts[1]]} and {parts[2]}.", "Give one number."
            )
    return numbers


def new_name(words: Sequence[str]) -> str:
    """The name of a newcomer. A number beside it could be a part of the name, or how many there are."""
    name = " ".join(words)
    numbers = [word for word in words if re.fullmatch(r"x?[0-9]+x?", word)]
    if numbers and len(words) > 1:
        rest = shlex.quote(" ".join(word for word in words if word not in numbers))
        raise _two_readings(name, [f"{rest} --count {numbers[0].strip('x')}", shlex.quote(name)])
    return name


def _two_readings(said: str, readings: Sequence[str]) -> BadInput:
    cause = f"{said!r} could mean {listing(readings, 'or')}."
    return BadInput(cause, corrections=(Correction(said, reading) for reading in readings))
