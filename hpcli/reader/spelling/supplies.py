"""Supplies: found, bought, used up and counted."""

from hpcli.reader.fit import Fit, Reading, offered
from hpcli.reader.parts import Part
from hpcli.rules.words import lookup, lookup_noun

from .sheets import direction

_MORE = ["gain", "get", "find", "buy", "plus"]
_LESS = ["lose", "spend", "use up", "sell", "minus"]


def change(fit: Fit) -> list[Reading]:
    """Spell `gold +200`, `pay 35 gp`, `use torch`, `arrows 14` and `buy 5 torches for 1 gp`."""
    if _may_be_paid_to_the_party(fit):
        return []
    assignments = []
    sure = True
    for item in fit.all("quantity", "stock"):
        goods = item.find("stock") or item.get("unknown")
        amount = item.find("amount")
        sign = _sign_of(fit, item)
        if sign is None or not (sign or amount) or _is_about_the_creature(fit, goods):
            return []
        assignments.append(f"{goods.text}{sign}={amount.text if amount else 1}")
        if not sign and _is_in_doubt(fit, item):
            return _set_or_add(fit, goods, item.get("amount"))
        if goods.kind == "unknown":
            sure = sure and (sign == "+" or fit.has("supply"))
    if price := fit.first("price"):
        if not fit.has("buy", "sell"):
            return []
        paid = "-=" if fit.has("buy") else "+="
        assignments.append(price.get("stock").text + paid + price.get("amount").text)
    # `marcus +50 gold` might be meant for a purse of his own.
    if (
        fit.has("who")
        and not fit.has("find", "buy", "spend", "use up", "sell")
        and fit.names() != ("party",)
    ):
        sure = False
    # `eat rations` is more likely the meal.
    if fit.has("stock") and any(
        fit.typed(verb).lower().startswith("eat") for verb in fit.all("use up")
    ):
        sure = False
    readings = fit.reading(*assignments)
    return readings if sure else offered(readings)


def _may_be_paid_to_the_party(fit: Fit) -> bool:
    """Return whether somebody else pays, as in `we are paid 20 gp` or `orc pays 5 gp`."""
    if fit.has("who") and any(creature.foe for creature in fit.creatures()):
        return True
    is_paid = any(fit.typed(verb).lower() in ("paid", "tipped") for verb in fit.all("use up"))
    return is_paid and fit.has("is", "get")


def _sign_of(fit: Fit, item: Part) -> str | None:
    """Return "+" or "-", "" for a count, and None where the words disagree."""
    amount = item.find("amount")
    sign = direction(fit, amount, _MORE, _LESS)
    if amount is None or sign is None:
        return sign
    if item.find("more"):
        return sign or "+"
    if item.find("from"):
        return None if sign == "+" else "-"
    # `gold to 200` is a count, and `200 to gold` is more of it.
    if to := item.find("to") or item.find("at"):
        return amount.sign if to.start < amount.start else sign or "+"
    return sign


def _is_in_doubt(fit: Fit, item: Part) -> bool:
    """Return whether a bare number, as in `200 gp`, may as well be so many more as a count."""
    if fit.has("set", "supply", "left", "is"):
        return False
    if fit.typed(item.inner[0]).lower() in fit.context.commands:
        return True  # `potion 8` may only lack the name of who drinks it
    return item.inner[0].kind == "amount" or item.find("times") is not None


def _set_or_add(fit: Fit, goods: Part, amount: Part) -> list[Reading]:
    """Offer both meanings of a bare number, where the line has nothing else."""
    if len(fit.all("quantity", "stock")) > 1 or goods.kind == "unknown":
        return []
    readings = []
    for sign in ("+", "-", ""):
        readings += fit.reading(f"{goods.text}{sign}={amount.text}", sure=False)
    return readings


def _is_about_the_creature(fit: Fit, goods: Part) -> bool:
    """Return whether the creature matters: it has such a key, or the supply would heal it."""
    if not fit.has("who"):
        return False
    if goods.kind == "unknown":
        return not fit.has("find")
    if any(lookup(goods.text, creature.own) for creature in fit.creatures()):
        return True
    rules = fit.party.rules
    healing = [
        rules.potion.uses,
        *(recovery.uses or "" for recovery in rules.all_recoveries.values()),
    ]
    return lookup_noun(goods.text, healing) is not None and not fit.has("find", "buy", "sell")


def listing(fit: Fit) -> list[Reading]:
    """Spell a question such as `supplies`, `torches?` or `how many arrows`."""
    # A supply alone may as well mean that one is used.
    if fit.has("status", "supply", "left"):
        return fit.reading()
    return offered(fit.reading() + fit.reading(f"{fit.one('stock').text}-=1"))
