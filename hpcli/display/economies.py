"""The ways in which the table saves rows, in the order in which it takes them up."""

from enum import IntEnum

from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_dying, living
from hpcli.rules.play.resources.supplies import find_stock


class Economy(IntEnum):
    """One way to save rows. It includes all those before it."""

    NONE = 0
    SUPPLIES = 1  # a fight shows only the supplies that a recovery uses
    DAILY_USES = 2  # a fight has no column of daily uses, unless somebody is dying
    COMPACT = 3  # there is no rule under the titles, and the lines under the table run on
    NEIGHBOURS = 4  # copies without conditions share a row, if they are next to each other
    COPIES = 5  # they share it wherever they are in the order of turns
    ALIKE = 6  # copies with the same conditions share a row too
    UNLIKE = 7  # all copies share a row, each followed by the names of its conditions


def shown_supplies(party: Party, economy: Economy) -> dict[str, int]:
    """Return the supplies that are listed under the table."""
    if party.fight is None or economy < Economy.SUPPLIES:
        return dict(party.supplies)

    names = [party.rules.potion.uses]
    for recovery in party.rules.all_recoveries.values():
        if recovery.enabled and recovery.uses:
            names.append(recovery.uses)
    stocks = [find_stock(party, name) for name in names]
    used = {stock.key for stock in stocks if stock}
    return {key: left for key, left in party.supplies.items() if key in used}


def shows_daily_uses(party: Party, economy: Economy) -> bool:
    """Return whether the table keeps its column of daily uses."""
    if party.fight is None or economy < Economy.DAILY_USES:
        return True
    return any(is_dying(party.rules, creature) for creature in living(party))
