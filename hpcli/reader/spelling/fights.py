"""Starting a fight, its turns, and who comes back to it."""

from hpcli.reader.fit import Fit, Reading, command
from hpcli.rules.model import order


def start(fit: Fit) -> list[Reading]:
    """Spell `fight marcus 15 wren surprised`. In a fight, `init odo 4` only moves him."""
    places = [(part.get("who"), part.get("number")) for part in fit.all("placing")]
    if any(number.sign for _, number in places):
        return []
    if fit.party.fight and not fit.has("fight", "start"):
        lines = tuple(("initiative", *who.values, number.text) for who, number in places)
        return [Reading(lines)] if lines else []
    return fit.reading(*(f"{name}={number.text}" for who, number in places for name in who.values))


def initiative(fit: Fit) -> list[Reading]:
    """Spell `wren init 18`, in a fight."""
    number = fit.one("number")
    if number.sign or not fit.party.fight:
        return []
    return fit.reading(*fit.names(), number.text)


def next_turn(fit: Fit) -> list[Reading]:
    """Spell `end turn`. Outside a fight, a turn may be ten minutes."""
    return fit.reading() if fit.party.fight else fit.reading() + command("wait")


def next_round(fit: Fit) -> list[Reading]:
    """Spell `next round`. Outside a fight, that is a turn for everybody."""
    return command("endturn", "--whole-round") if fit.party.fight else command("endturn")


def delay(fit: Fit) -> list[Reading]:
    """Spell `marcus delays`. The command takes no name, so he must be up."""
    fight = fit.party.fight
    acting = order.acting_keys(fit.party.creatures, fight) if fight else []
    is_up = all(creature.key in acting for creature in fit.creatures())
    return fit.reading() if is_up else []


def come_back(fit: Fit) -> list[Reading]:
    """Spell `pim is back`, for somebody who is away."""
    is_away = any(creature.away for creature in fit.creatures())
    return fit.reading(*fit.names()) if is_away else []
