"""Starting a fight, its turns, and who leaves it."""

from hpcli.reader.fit import Fit, Line, Reading, command, offered
from hpcli.reader.parts import Part
from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model import order
from hpcli.rules.model.party import keys_of, names_of


def _signed(number: Part) -> str:
    return f"-{number.text}" if number.sign == "-" else number.text


def start(fit: Fit) -> list[Reading]:
    """Spell `fight marcus 15 wren surprised`, `roll initiative` and `side init`."""
    if fit.party.fight and not fit.has("fight", "start"):
        return []
    rolls = []
    for placing in fit.all("placing"):
        number = placing.get("number")
        if number.sign == "+":
            return []
        rolls += [f"{name}={_signed(number)}" for name in placing.get("who").values]
    return fit.reading(*rolls)


def end(fit: Fit) -> list[Reading]:
    """Spell `end combat` and `fight over, clear foes`."""
    if fit.has("foe", "each") and not fit.has("--clear"):
        return []
    return fit.reading()


def initiative(fit: Fit) -> list[Reading]:
    """Spell `wren init 18` and `init wren 18 odo 4`. Before a fight, those start one."""
    pairs = [(part.get("who"), part.get("number")) for part in fit.all("placing")]
    if fit.has("who") != fit.has("number") or (pairs and fit.has("who")):
        return []
    if fit.has("who"):
        pairs.append((fit.one("who"), fit.one("number")))
    if not pairs or any(number.sign == "+" for _, number in pairs):
        return []
    if not fit.party.fight:
        return _start_with(fit) if fit.has("who") and not fit.has("placing", "set") else []
    lines: list[Line] = [fit.line(*who.values, _signed(number)) for who, number in pairs]
    return [Reading(tuple(lines))]


def _start_with(fit: Fit) -> list[Reading]:
    """Offer the start of a fight for `wren init 18`, though others may have rolls to give."""
    number = _signed(fit.one("number"))
    rolls = [f"{name}={number}" for name in fit.names()]
    setting = command("set", *fit.names(), f"awr={number}")
    return offered(command("fight", "start", *rolls) + setting)


def end_turn(fit: Fit) -> list[Reading]:
    """Spell `end turn`, `marcus is done`, `init next` and, outside a fight, `next round`."""
    if fit.has("end", "over", "pass") and not fit.has("turn", "round", "who", "endturn"):
        return []
    if fit.has("round") and fit.party.fight:
        return []
    # Outside a fight, a turn that passes is ten minutes.
    if fit.has("pass") and fit.has("turn") and not fit.party.fight:
        return []
    # In `wren is next` her turn does not end.
    says_next = any(fit.typed(verb).lower() == "next" for verb in fit.all("endturn", "next"))
    if fit.has("who") and says_next:
        return []
    return fit.reading(*fit.names())


def turn(fit: Fit) -> list[Reading]:
    """Spell `wren's turn`. If she is next anyway, that may as well be the end of this turn."""
    fight = fit.party.fight
    readings = fit.reading(*fit.names(), sure=fit.has("turn"))
    if fight is None:
        return readings if fit.has("turn") else []
    named = keys_of(fit.creatures())
    waiting = order.waiting(fit.party.creatures, fight)
    if waiting and waiting[0] in named:
        return offered(command("endturn") + readings)
    return readings


def delay(fit: Fit) -> list[Reading]:
    """Spell `marcus delays`. Only whoever is up can, so another's name is not dropped."""
    fight = fit.party.fight
    if fight is None or not fit.has("delay", "--after"):
        return []
    acting = order.acting_keys(fit.party.creatures, fight)
    others = [creature for creature in fit.creatures() if creature.key not in acting]
    if others:
        cause = f"It is not the turn of {names_of(others)}, and only whoever is up can delay."
        raise BadInput(cause, Hint("set_initiative"))
    return fit.reading()


def kill(fit: Fit) -> list[Reading]:
    """Spell `g1 dies` and `marcus kills g1`. Somebody who is `down` may be only prone."""
    if fit.has("down"):
        prone = command("condition", "add", *fit.names(), "prone")
        return offered(prone + fit.reading(*fit.names()))
    return fit.reading(*fit.names())


def leave(fit: Fit) -> list[Reading]:
    """Spell `g1 flees` and `odo leaves`: a foe is removed, and a character is away."""
    creatures = fit.creatures()
    if not any(creature.nature.recovers for creature in creatures):
        return command("remove", *fit.names(), *fit.options(), sure=fit.has("flee"))
    # In a fight, `odo is out` may say that he has fallen.
    return fit.reading(*fit.names(), sure=not (fit.party.fight and fit.has("out")))


def come_back(fit: Fit) -> list[Reading]:
    """Spell `pim is back`, for somebody who is away."""
    if not any(creature.away for creature in fit.creatures()):
        raise BadInput(f"{fit.typed(fit.one('who'))!r} means nobody who is away.")
    return fit.reading(*fit.names())
