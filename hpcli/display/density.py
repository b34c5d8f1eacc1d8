"""The steps by which the table is made shorter, in the order in which they are tried."""

from enum import IntEnum

from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_dying, living


class Density(IntEnum):
    """How tightly the table is packed. Each level includes all those before it."""

    FULL = 0  # nothing is left out
    FEWER_SUPPLIES = 1  # a fight shows only the supplies that a recovery uses
    NO_DAILY_USES = 2  # a fight shows no daily uses or mutations, unless somebody is dying
    TIGHT_TITLES_AND_FOOTER = 3  # the titles are not underlined, and the footer's lines are joined
    SHARE_ADJACENT_COPIES = 4  # copies without conditions share a row, if they are neighbours
    SHARE_SCATTERED_COPIES = 5  # they share it wherever they are in the order of turns
    SHARE_SAME_CONDITIONS = 6  # copies with the same conditions share a row too
    SHARE_ALL_COPIES = 7  # all copies share a row, each followed by the names of its conditions


def shown_supplies(party: Party, density: Density) -> dict[str, int]:
    """Return the supplies to list under the table, with how many of each are left.

    A packed table in a fight lists only those that a potion or a recovery uses up.
    """
    if party.fight is None or density < Density.FEWER_SUPPLIES:
        return dict(party.supplies)

    from hpcli.rules.play.resources.supplies import find_stock

    names = [party.rules.potion.uses]
    for recovery in party.rules.all_recoveries.values():
        if recovery.enabled and recovery.uses:
            names.append(recovery.uses)
    stocks = [find_stock(party, name) for name in names]
    used = {stock.key for stock in stocks if stock}
    return {key: left for key, left in party.supplies.items() if key in used}


def shows_daily_uses(party: Party, density: Density) -> bool:
    """Return whether the table keeps its column of daily uses."""
    if party.fight is None or density < Density.NO_DAILY_USES:
        return True
    return any(is_dying(party.rules, creature) for creature in living(party))
