"""Supplies: found, bought, used up and counted."""

from hpcli.reader.fit import Fit, Reading
from hpcli.reader.parts import Part
from hpcli.reader.vocabulary import MONEY

from .sheets import direction


def change(fit: Fit) -> list[Reading]:
    """Spell `gold +200`, `pay 35 gp`, `use torch`, `arrows 14` and `buy 5 torches for 1 gp`."""
    items = fit.all("quantity", "supply name")
    assignments = []
    for item in items:
        goods = item.find("supply name") or item.get("unknown")
        amount = item.find("amount")
        sign = direction(fit, amount)
        if sign is None or (sign and item.find("to")) or not (sign or amount):
            return []
        if fit.has("buy") and (goods.text in MONEY or (amount and amount.start > goods.start)):
            return []  # the number of `buy rope 50` or `buy 2 potions 100gp` is a price
        is_unmarked = goods.kind == "unknown" and not fit.has("supply")
        if is_unmarked or not (amount or fit.has("spend", "buy")):
            return []
        how_many = amount.text if amount else "1"
        if not sign and not _is_a_total(fit, item, goods):
            signs = ("+", "-", "") if len(items) == 1 else ()
            lines = [fit.line(f"{goods.text}{sign}={how_many}") for sign in signs]
            return [Reading((line,), sure=False) for line in lines]
        assignments.append(f"{goods.text}{sign}={how_many}")
    if price := fit.first("price"):
        if not fit.has("buy"):
            return []
        assignments.append(f"{price.get('supply name').text}-={price.get('amount').text}")
    return fit.reading(*assignments)


def _is_a_total(fit: Fit, item: Part, goods: Part) -> bool:
    """Return whether a number with no sign is the new count, as in `arrows 14`.

    In `200 gp`, `gold 50` and `potion 8` it may as well be a gain or a loss.
    """
    if fit.has("set", "supply") or item.find("to"):
        return True
    is_plural_first = goods.start == item.start and fit.typed(goods).endswith("s")
    return is_plural_first and item.get("amount").text.isdigit()
