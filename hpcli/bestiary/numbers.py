"""The numbers of a stat block as people print them. Each function reads what is plain in a text."""

import re
from typing import NamedTuple

from .fields import prose

_LONGEST = 300  # no number needs more of a field than this
_ONE_KIND_OF_DICE = r"\d{0,4}d\d{1,4}"
_DICE = rf"{_ONE_KIND_OF_DICE}(?: ?[-+] ?(?:{_ONE_KIND_OF_DICE}|\d{{1,6}}(?![\d/])))*(?!\d)"
# `1.200` and `1,200` may be 1200 or 1.2, so they are not numbers here.
_NUMBER = r"(\d{1,7})(?:[.,]\d\d?)?(?!\d|d\d|[.,]\d)"
_HP = r"(?:hps?|hit ?points?)\b\.?"
# `5, 4, 3` or `5 and 4`, for several monsters.
_LIST_OF_HP = re.compile(r"\d{1,3}(?:(?:, |,? and )\d{1,3})+(?!\d|d\d)(?= each|[^ a-z]| [^a-z]|$)")
# `45`, `45 hp each` or `45 (6d10 + 12)`, but not the range `4-6`, nor `2k` or `3 hd`.
_HP_THEN_DICE = re.compile(
    rf"(?:{_HP} ?)?{_NUMBER}(?! ?(?:-|to) ?\d| ?hd\b|(?!hp)[a-z])(?: ?{_HP})?(?: each\b)?"
    rf"(?: ?[(\[/] ?(?:\d+ hd; )?({_DICE}) ?[)\]]?)?"
)
# After Hit Dice: `(4hp)`, `(hp 5, 4)` or a bare `(45)`.
_HP_IN_BRACKETS = re.compile(
    rf"[(\[] ?(?:{_HP}:? ?(?P<after>\d[^()]*)|(?P<before>\d[^()]*?) ?{_HP}(?! ?/| per)[^()]*"
    r"|(?P<bare>\d+))[)\]]"
)
_COUNT_OF_DICE = re.compile(
    r"(\d{1,3})(?:[.,]0+)?(?!\d|[.,]\d|d\d)(?: ?([-+]) ?(\d{1,3})(?![\dd]))?"
)
_WHOLE_NUMBER = re.compile(
    r"(?:1?d20 ?(?=[-+]))?([-+]?) ?(\d{1,7})(?:[.,]0{1,2})?(?!\d|d\d|[.,]\d|-$)"
)
_FRACTIONS = {"½": "1/2", "0.5": "1/2", "¼": "1/4", "0.25": "1/4"}
_HIT_DIE = 8  # the sides of a Hit Die that is only counted
_BLANKS = ("", "-", "--", "n/a", "na", "nil", "none", "null", "nan", "?")
# The two armour classes of one monster add up to about this, whichever game converts them.
_SUMS_OF_BOTH_ARMORS = range(18, 22)


class PrintedHp(NamedTuple):
    """What one field says of a monster's Hit Points."""

    rest: str = ""  # what the field says besides
    listed: tuple[int, ...] = ()  # several, where a module lists those of each monster in a room
    dice: str = ""
    is_count: bool = False  # the dice were only counted, as in `3+1`, and taken for d8
    is_range: bool = False  # it gives several sizes of monster, of which this is the first


class PrintedNumber(NamedTuple):
    """A number, and whatever else its field says."""

    value: int
    rest: str = ""
    is_signed: bool = False


def plainly(value: object) -> str:
    """Return a value as one short line, with ordinary signs and no spreadsheet's `1.5E+01`."""
    text = " ".join(prose(value)[:_LONGEST].split())
    text = re.sub("[\u2010-\u2015\u2212]", "-", text)
    text = text.replace("+ -", "- ")
    if re.fullmatch(r"\d([.,]\d{1,6})?[eE]\+0?\d", text):
        return f"{float(text.replace(',', '.')):.2f}"
    return text


def is_blank(value: object) -> bool:
    """Return whether a value is one of the ways of writing that there is none."""
    return plainly(value).lower() in _BLANKS


def has_another_number(rest: str) -> bool:
    """Return whether the rest of a field has a number outside brackets, as `or 12 at night` has."""
    unbracketed = re.sub(r"\([^()]*\)?|\[[^\[\]]*\]?", "", rest)
    return bool(re.search(r"\d", unbracketed))


def _rest(match: re.Match[str]) -> str:
    """Return what follows a match, without the signs that only separate it."""
    return match.string[match.end() :].strip(" ,;.*")


def read_hit_points(value: object) -> PrintedHp | None:
    """Read `45 (6d10 + 12)`, `6d10+12 (45)`, `7`, `2d8`, `3 HD` or a module's `5, 4, 3`."""
    text = plainly(value).replace("*", "").lower()
    if several := _LIST_OF_HP.match(text):
        listed = tuple(map(int, re.findall(r"\d+", several[0])))
        return PrintedHp(_rest(several), listed)
    if single := _HP_THEN_DICE.match(text):
        number, dice = single.groups(default="")
        return PrintedHp(_rest(single), (int(number),), dice)
    if re.match(rf"\(?{_DICE}|\d+ ?hd\b", text):
        return read_hit_dice(value)
    return None


def read_hit_dice(value: object) -> PrintedHp | None:
    """Read dice, or old-school Hit Dice such as `6+3*`, `1-1 (3hp)`, `½ (1d4 hp)` or `1hp`."""
    text = plainly(value).replace("*", "").lower().replace(" plus ", "+")
    for spelling, fraction in _FRACTIONS.items():
        if text.startswith(spelling):
            text = fraction + text.removeprefix(spelling)
    if only_hp := re.match(rf"\(?(\d{{1,4}}) ?{_HP}\)?", text):
        return PrintedHp(_rest(only_hp), (int(only_hp[1]),))
    if one_die := re.match(rf"1-(\d\d?) ?{_HP}", text):
        return PrintedHp(_rest(one_die), dice=f"1d{one_die[1]}")
    if dice := re.match(rf"(?:1/\d ?(?=\()|\d+ hd; )?\(?({_DICE})(?! per)(?: ?{_HP})?\)?", text):
        return _with_hp_in_brackets(PrintedHp(_rest(dice), dice=dice[1]))
    if counted := _read_count(text):
        return _with_hp_in_brackets(counted._replace(is_count=True))
    return None


def _with_hp_in_brackets(dice: PrintedHp) -> PrintedHp:
    """Return Hit Dice with the HP that follow them. After a count, a bare number is not those."""
    bracket = _HP_IN_BRACKETS.match(dice.rest)
    if bracket is None or (bracket["bare"] and dice.is_count):
        return dice
    points = read_hit_points(bracket["after"] or bracket["before"] or bracket["bare"])
    if points is None or not points.listed:
        return dice
    return dice._replace(listed=points.listed, rest=_rest(bracket))


def _read_count(text: str) -> PrintedHp | None:
    """Read a count of Hit Dice, which are d8: `3`, `3+1`, `1-1`, `1/2`, or the range `3 to 7`."""
    if part := re.match(r"1/([2-8])(?: ?d8)?(?![\d/])", text):
        sides = round(_HIT_DIE / int(part[1]))
        return PrintedHp(_rest(part), dice=f"1d{sides}" if sides > 1 else "1")
    if and_a_half := re.match(r"(\d{1,3})(?: ?½| 1/2|\.5)(?!\d)", text):
        return PrintedHp(_rest(and_a_half), dice=f"{and_a_half[1]}d8+1d4")
    count = _COUNT_OF_DICE.match(text)
    if count is None:
        return None
    number, sign, bonus = count.groups(default="")
    rest = re.sub(r"^(hd|hit dice)\b ?", "", _rest(count))
    if sign == "-" and int(bonus) > int(number):  # `4-6` is a range, and `2-1` has a penalty
        return PrintedHp(rest, dice=f"{number}d8", is_range=True)
    is_range = bool(re.match(r"(to|or|/|-) ?\d", rest))
    return PrintedHp(rest, dice=f"{number}d8{sign}{bonus}", is_range=is_range)


def read_number(value: object) -> PrintedNumber | None:
    """Read the whole number that a text starts with, such as the 10 of `+10 (20)`."""
    found = _WHOLE_NUMBER.match(plainly(value))
    if found is None:
        return None
    sign, digits = found.groups()
    return PrintedNumber(int(sign + digits), _rest(found), is_signed=bool(sign))


def read_bonus(value: object) -> PrintedNumber | None:
    """Read a bonus. Of `14 (+2)` and `+2 (14)`, which print a score too, it is the signed one."""
    number = read_number(value)
    if number is None or number.is_signed:
        return number
    if bracketed := re.match(r"\(([-+] ?\d{1,3})\)", number.rest):
        return read_number(bracketed[1])
    return number


def read_armor(value: object) -> PrintedNumber | None:
    """Read an armour class. Where both are printed, as in `6 [13]`, it is the ascending one."""
    first = read_number(value)
    if first is None:
        # As in `as chain (14)`, or `with no shield 6 [13]`.
        named = re.fullmatch(r"([^\d()]+(?:\d ?(?=\[))?)[(\[](\d{1,2})[)\]]", plainly(value))
        return PrintedNumber(int(named[2]), named[1].strip()) if named else None
    other = re.match(r"\[ ?(-?\d{1,2}) ?\]|\((-?\d{1,2})\)|/ ?(-?\d{1,2})\b", first.rest)
    if other is None:
        return first
    second = int(other[1] or other[2] or other[3])
    is_square = bool(other[1])
    if not is_square and first.value + second not in _SUMS_OF_BOTH_ARMORS:
        return first
    ascending = first.value if first.value > max(second, 10) else second
    return PrintedNumber(ascending, _rest(other))
