"""Amounts as people type and paste them."""

import re
from functools import lru_cache

from hpcli.rules.errors import BadInput

from .amounts import MAX_DICE, MAX_NUMBER, MAX_SIDES, Amount, DiceGroup, Product

MAX_LENGTH = 200

_TYPOGRAPHY = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014\u00d7\u00f7\u00a0", "------*/ ")
_DICE = r"(?P<dice>\d*)d(?P<sides>\d+|%)(?:(?P<explodes>!)|(?P<choice>k[hl]?|d[hl])(?P<count>\d*))?"
_HINT = "Give a number or dice, such as 7, d20 or 2d6+3."


def looks_like_amount(text: str) -> bool:
    return (
        re.match(r"[-+(\s]*(\d|d[\d%])", text.translate(_TYPOGRAPHY), re.ASCII | re.IGNORECASE)
        is not None
    )


@lru_cache(maxsize=256)
def parse_amount(text: str | int) -> Amount:
    """Read `7`, `d20`, `2D6 + 3`, `4d6kh3`, `4d6dl1`, `3d6!`, `(2d6+3)*2`, `8d6/2`, `d%` or `7 (2d6)`."""
    text = str(text).strip().translate(_TYPOGRAPHY)
    if len(text) > MAX_LENGTH:
        raise BadInput(f"An amount has at most {MAX_LENGTH} characters.", "Shorten it.")
    amount = Amount(bonus=int(text)) if text.isascii() and text.isdigit() else _Parser(text).whole()
    least, most = amount.bounds
    only_subtracts = amount.bonus < 0 and all(term.sign < 0 for term in amount.terms)
    if only_subtracts or (text.startswith("-") and most < 0):
        raise BadInput(f"An amount cannot be negative, and {text} is.", "Give one of 0 or more.")
    if sum(group.dice for group in amount.dice_groups) > MAX_DICE:
        raise BadInput(f"{text} is too many dice.", f"The limit is {MAX_DICE:,}.")
    if max(most, -least) > MAX_NUMBER:
        raise BadInput(f"{text} is too large.", f"The limit is {MAX_NUMBER:,}.")
    return amount


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0

    def whole(self) -> Amount:
        amount = self._sum()
        if self.position < len(self.text):
            raise self._stuck()
        return amount

    def _take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*(?:{pattern})", re.ASCII | re.IGNORECASE).match(
            self.text, self.position
        )
        self.position = found.end() if found else self.position
        return found

    def _sum(self) -> Amount:
        total, signs = Amount(), self._take(r"(?:[+-]\s*){0,2}")
        while signs:
            sign, (terms, bonus) = -1 if signs[0].count("-") == 1 else 1, self._product()
            signed = (term._replace(sign=sign * term.sign) for term in terms)
            total = Amount((*total.terms, *signed), total.bonus + sign * bonus)
            signs = self._take(r"(?:[+-]\s*){1,2}")
        return total

    def _product(self) -> Amount:
        amount = self._factor()
        while operator := self._take(r"[*x/]"):
            product = Product(amount, self._factor(), divides="/" in operator[0])
            if product.divides and product.right.least < 1:
                raise BadInput(
                    f"{self.text} could divide by {product.right.least}.", "Divide by 1 or more."
                )
            has_dice = amount.has_dice or product.right.has_dice
            amount = Amount((product,)) if has_dice else Amount(bonus=product.bounds[0])
        return amount

    def _factor(self) -> Amount:
        if dice := self._take(_DICE):
            return Amount((_handful(dice),))
        number = self._take(r"\d+")
        bracket = self._take(r"\(")
        if not bracket:
            if number:
                return Amount(bonus=int(number[0]))
            raise self._stuck()
        inner = self._sum()
        if not self._take(r"\)"):
            raise self._stuck()
        # A stat block prints the mean before its dice. Written tight, anything else could be a product.
        if number and not (
            inner.has_dice
            and (bracket[0] != "(" or abs(2 * int(number[0]) - sum(inner.bounds)) <= 2)
        ):
            readings = f"{inner} or {int(number[0])}*({inner})"
            raise BadInput(f"{self.text!r} could mean {readings}.", "Write the one that you mean.")
        return inner

    def _stuck(self) -> BadInput:
        rest = self.text[self.position :].strip()
        part = (
            f": {rest!r} is not understood"
            if rest and self.position
            else ""
            if rest
            else ": it ends too soon"
        )
        return BadInput(f"{self.text!r} is not an amount{part}.", _HINT)


def _handful(found: re.Match[str]) -> DiceGroup:
    dice, choice = int(found["dice"] or 1), (found["choice"] or "").lower()
    sides = 100 if found["sides"] == "%" else int(found["sides"])
    chosen = int(found["count"] or 1)
    keep = dice - chosen if choice.startswith("d") else chosen if choice else dice
    if not 1 <= sides <= MAX_SIDES:
        raise BadInput(f"There is no d{sides}.", f"A die has 1 to {MAX_SIDES:,} sides.")
    if not 1 <= keep <= dice:
        raise BadInput(
            f"{found[0].strip()} cannot be rolled.",
            "Keep at least one die, and no more than you throw.",
        )
    if found["explodes"] and sides == 1:
        raise BadInput("A d1 would explode for ever.", "Leave out the !.")
    return DiceGroup(
        dice, sides, keep, keep < dice and choice in ("kl", "dh"), explodes=bool(found["explodes"])
    )
