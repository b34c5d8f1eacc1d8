"""What a critical hit makes of an amount."""

from typing import Literal

from .amounts import Amount, DiceGroup, Product

Crit = Literal["max-plus-dice", "dice-twice", "double"]


def critical(amount: Amount, rule: Crit) -> Amount:
    """Return the amount to roll for a critical hit. Only "double" changes a plain number."""
    if rule == "max-plus-dice":
        return Amount(terms=_only_dice(amount).terms, bonus=amount.most)
    if rule == "dice-twice":
        return amount._replace(terms=amount.terms + _only_dice(amount).terms)
    if not amount.has_dice:
        return Amount(bonus=2 * amount.bonus)
    return Amount(terms=(Product(left=amount, right=Amount(bonus=2)),))


def _only_dice(amount: Amount) -> Amount:
    """Return an amount without its bonuses, also those in brackets. Factors and divisors stay."""
    terms: list[DiceGroup | Product] = []
    for term in amount.terms:
        if isinstance(term, DiceGroup):
            terms.append(term)
        elif term.left.has_dice:
            terms.append(term._replace(left=_only_dice(term.left)))
        elif not term.divides:
            terms.append(term._replace(right=_only_dice(term.right)))
        else:
            terms.append(term)
    return Amount(terms=tuple(terms))
