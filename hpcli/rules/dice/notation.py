"""Amounts as people type and paste them."""

import re
from functools import lru_cache

from hpcli.rules.errors import BadInput

from .amounts import MAX_DICE, MAX_NUMBER, MAX_SIDES, Amount, DiceGroup, Product

MAX_LENGTH = 200

# Pasted text may have typeset dashes, signs for times and divide, and no-break spaces.
_TO_ASCII = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014\u00d7\u00f7\u00a0", "------*/ ")
_FLAGS = re.ASCII | re.IGNORECASE
_DICE = (
    r"(?P<dice>\d*)d(?P<sides>\d+|%)"
    r"(?:(?P<explodes>!)|(?P<keep_or_drop>k[hl]?|d[hl])(?P<count>\d*))?"
)


@lru_cache(maxsize=256)
def looks_like_amount(text: str) -> bool:
    """Return whether the text starts like a number or dice. It may still fail to parse."""
    return bool(re.match(r"[-+(\s]*(\d|d[\d%])", text.translate(_TO_ASCII), _FLAGS))


@lru_cache(maxsize=256)
def parse_amount(text: str | int) -> Amount:
    """Return the amount that the text spells. Raise `BadInput` if it is malformed or too large.

    Examples are `7`, `d20`, `2D6 + 3`, `4d6kh3`, `4d6dl1`, `3d6!`, `(2d6+3)*2`, `8d6/2`, `d%`
    and `7 (2d6)`.
    """
    text = str(text).strip().translate(_TO_ASCII)
    if len(text) > MAX_LENGTH:
        raise BadInput(f"An amount has at most {MAX_LENGTH} characters.", "Shorten it.")
    is_number = text.isascii() and text.isdigit()
    amount = Amount(bonus=int(text)) if is_number else _Parser(text).parse()
    least, most = amount.bounds
    only_subtracts = amount.bonus < 0 and all(term.sign < 0 for term in amount.terms)
    if only_subtracts or (text.startswith("-") and most < 0):
        raise BadInput(f"An amount cannot be negative, and {text} is.", "Give one of 0 or more.")
    if sum(group.dice for group in amount.dice_groups) > MAX_DICE:
        raise BadInput(f"{text} is too many dice.", f"The limit is {MAX_DICE:,}.")
    if most > MAX_NUMBER or least < -MAX_NUMBER:
        raise BadInput(f"{text} is too large.", f"The limit is {MAX_NUMBER:,}.")
    return amount


class _Parser:
    """A recursive-descent parser: an amount is a sum of products of factors."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def parse(self) -> Amount:
        amount = self._read_sum()
        if self.position < len(self.text):
            raise self._syntax_error()
        return amount

    def _take(self, pattern: str) -> re.Match[str] | None:
        """If the pattern comes next, after any spaces, move past it and return the match."""
        match = re.compile(rf"\s*(?:{pattern})", _FLAGS).match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def _read_sum(self) -> Amount:
        """Read products that are joined by `+` and `-`. Two signs may stand together: `d6+-1`."""
        terms = []
        bonus = 0
        signs = self._take(r"(?:[+-]\s*){0,2}")  # the first product needs no sign
        while signs:
            sign = -1 if signs[0].count("-") == 1 else 1
            product = self._read_product()
            terms += [term._replace(sign=sign * term.sign) for term in product.terms]
            bonus += sign * product.bonus
            signs = self._take(r"(?:[+-]\s*){1,2}")
        return Amount(tuple(terms), bonus)

    def _read_product(self) -> Amount:
        """Read factors that are joined by `*`, `x` and `/`. Plain numbers are worked out now."""
        amount = self._read_factor()
        while operator := self._take(r"[*x/]"):
            right = self._read_factor()
            divides = "/" in operator[0]
            if divides and right.least < 1:
                cause = f"{self.text} could divide by {right.least}."
                raise BadInput(cause, "Divide by 1 or more.")
            product = Product(amount, right, divides)
            if amount.has_dice or right.has_dice:
                amount = Amount(terms=(product,))
            else:
                amount = Amount(bonus=product.evaluate(amount.bonus, right.bonus))
        return amount

    def _read_factor(self) -> Amount:
        """Read dice, a number, a sum in brackets, or a stat block's `7 (2d6)`."""
        if dice := self._take(_DICE):
            return Amount(terms=(_dice_group(dice),))
        number = self._take(r"\d+")
        bracket = self._take(r"\(")
        if not bracket:
            if not number:
                raise self._syntax_error()
            return Amount(bonus=int(number[0]))
        inner = self._read_sum()
        if not self._take(r"\)"):
            raise self._syntax_error()
        if number:
            self._require_printed_mean(int(number[0]), inner, spaced=bracket[0] != "(")
        return inner

    def _require_printed_mean(self, number: int, inner: Amount, *, spaced: bool) -> None:
        """Raise `BadInput` if a number before a bracket could be meant to multiply it.

        A stat block prints the mean before its dice. With no space between the two, the number
        is taken for that only if it is within 1 of the middle of their range.
        """
        near_middle = abs(2 * number - sum(inner.bounds)) <= 2
        if inner.has_dice and (spaced or near_middle):
            return
        readings = f"{inner} or {number}*({inner})"
        raise BadInput(f"{self.text!r} could mean {readings}.", "Write the one that you mean.")

    def _syntax_error(self) -> BadInput:
        rest = self.text[self.position :].strip()
        cause = f"{self.text!r} is not an amount"
        if not rest:
            cause += ": it ends too soon"
        elif self.position > 0:
            cause += f": {rest!r} is not understood"
        return BadInput(f"{cause}.", "Give a number or dice, such as 7, d20 or 2d6+3.")


def _dice_group(match: re.Match[str]) -> DiceGroup:
    """Return the dice for a match of `_DICE`. Raise `BadInput` if they cannot be rolled."""
    dice = int(match["dice"] or 1)
    sides = 100 if match["sides"] == "%" else int(match["sides"])
    explodes = bool(match["explodes"])
    keep_or_drop = (match["keep_or_drop"] or "").lower()
    count = int(match["count"] or 1)
    keep = dice
    if keep_or_drop:
        keep = count if keep_or_drop.startswith("k") else dice - count

    if not 1 <= sides <= MAX_SIDES:
        raise BadInput(f"There is no d{sides}.", f"A die has 1 to {MAX_SIDES:,} sides.")
    if not 1 <= keep <= dice:
        cause = f"{match[0].strip()} cannot be rolled."
        raise BadInput(cause, "Keep at least one die, and no more than you throw.")
    if explodes and sides == 1:
        raise BadInput("A d1 would explode for ever.", "Leave out the !.")
    lowest = keep < dice and keep_or_drop in ("kl", "dh")
    return DiceGroup(dice, sides, keep, lowest, explodes=explodes)
