"""Finding amounts such as `-2d6+1`, durations such as `2 hrs`, and chances such as `1 in 6`."""

from collections.abc import Iterator

from .parts import Part, Parts
from .tokens import Tokens

_SIGNS = {"+": "+", "+=": "+", "-": "-", "-=": "-"}
_CLOCK_UNITS = ("w", "d", "h", "m")
_LONGEST_NUMBER = 9  # digits


def amounts(tokens: Tokens) -> Iterator[Part]:
    """Yield an "amount" for each number or roll of dice, and a "number" too if it has no dice.

    Each sign is also a "plus" or a "minus" by itself, as `g2 -prone` needs.
    """
    for start in range(len(tokens)):
        sign, first = _read_sign(tokens, start)
        if sign:
            yield Part("plus" if sign == "+" else "minus", start, first)
        for text, end in _sums(tokens, first, sign):
            amount = Part("amount", start, end, (text,), sign=sign)
            if text.isdigit():
                yield amount._replace(kind="number")
            if sign == "-" and ("-" in text or ("+" in text and "d" not in text)):
                # The first sign of `-5-4` may cover the whole sum, or only the 5.
                opposite = text.translate(str.maketrans("+-", "-+"))
                yield amount._replace(values=(opposite,), sure=False)
                amount = amount._replace(sure=False)
            yield amount


def _read_sign(tokens: Tokens, position: int) -> tuple[str, int]:
    """Return the "+" or "-" at a position, or "" if there is none, and where the rest begins."""
    if sign := _SIGNS.get(tokens[position].text):
        return sign, position + 1
    return "", position


def _term(tokens: Tokens, position: int) -> str | None:
    """Return the whole number or the dice at a position, as a command spells them."""
    token = tokens[position]
    if token.kind == "dice":
        return f"1{token.text}" if token.text.startswith("d") else token.text
    digits = token.text.replace(",", "")
    if token.kind == "number" and digits.isdigit() and len(digits) <= _LONGEST_NUMBER:
        return digits
    return None


def _sums(tokens: Tokens, position: int, sign: str) -> Iterator[tuple[str, int]]:
    """Yield the text and the end of each amount that begins at a position, after any `sign`.

    `d6+1` is one amount. With spaces, `d6 + 1` may be one, or its first term may stand alone.
    """
    text = _term(tokens, position)
    end = position + 1
    while text:
        operator = tokens[end]
        term = _term(tokens, end + 1)
        is_unspaced = operator.glued and tokens[end + 1].glued
        operators = ("+", "-", "*", "x", "/") if "d" in text else ("+", "-", "*", "x")
        if not (term and is_unspaced and operator.text in operators):
            yield text, end
            if not term or operator.text != "+" or (sign and "d" not in text):
                return
        text += operator.text + term
        end += 2


def durations(parts: Parts) -> Iterator[Part]:
    """Yield "clock" parts such as `1h30m`, and "turns" and "rounds" parts with their number."""
    for start in range(len(parts.tokens)):
        sign, first = _read_sign(parts.tokens, start)
        for number, unit in _measures(parts, first):
            if unit.text in _CLOCK_UNITS:
                clock = Part("clock", start, unit.end, (number + unit.text,), sign=sign)
                yield from _with_smaller_units(parts, clock)
            else:
                yield Part(unit.text, start, unit.end, (number,), sign=sign)


def _measures(parts: Parts, position: int) -> Iterator[tuple[str, Part]]:
    """Yield the number and the unit of `2 hrs` or `1d4+1 rounds`.

    `1d4 h` keeps its space. The run-together `1d4h` is left for the command to refuse.
    """
    for number, end in _sums(parts.tokens, position, ""):
        for unit in parts.at(end, "unit"):
            if number.isdigit():
                yield number, unit
            elif "d" in number:
                needs_space = unit.text == "h" and not parts.tokens[end].glued
                yield (f"{number} " if needs_space else number), unit


def _with_smaller_units(parts: Parts, clock: Part) -> Iterator[Part]:
    """Yield a duration, and the longer ones that go on as `1h 30m` does."""
    yield clock
    smaller = _CLOCK_UNITS[_CLOCK_UNITS.index(clock.text[-1]) + 1 :]
    for number, unit in _measures(parts, clock.end):
        if unit.text in smaller:
            longer = clock._replace(end=unit.end, values=(clock.text + number + unit.text,))
            yield from _with_smaller_units(parts, longer)


def chances(tokens: Tokens) -> Iterator[Part]:
    """Yield a "chance" for `1 in 6`, `1-in-6` and `25%`."""
    for start, token in enumerate(tokens.all):
        if token.kind != "number":
            continue
        if tokens[start + 1].text == "%":
            yield Part("chance", start, start + 2, (f"{token.text}%",))
        for joint in (("in",), ("-", "in", "-")):
            sides = start + 1 + len(joint)
            if tokens.match(start + 1, joint) and tokens[sides].kind == "number":
                yield Part("chance", start, sides + 1, (f"{token.text}in{tokens[sides].text}",))
