"""Waiting, timers and rests."""

from hpcli.reader.fit import Fit, Reading, command
from hpcli.reader.parts import Part
from hpcli.reader.vocabulary.things import LIGHTS
from hpcli.rules.errors import BadInput
from hpcli.rules.model.clock import MINUTES_A_DAY, read_duration
from hpcli.rules.play.resources.time import DUNGEON_TURN
from hpcli.rules.schema.kinds import Location
from hpcli.rules.words import lookup_noun

_MOST_ROUNDS = 20


def _by_the_clock(duration: Part) -> str | None:
    """Return a duration as `wait` takes it, where a turn is ten minutes. Rounds have none."""
    length = duration.inner[0]
    if length.kind == "rounds" or length.sign == "-":
        return None
    if length.kind == "turns":
        return f"{int(length.text) * DUNGEON_TURN}m"
    return length.text


def _is_the_party(fit: Fit) -> bool:
    """Return whether the line names nobody, or the whole party."""
    return fit.names() in ((), ("party",))


def wait(fit: Fit) -> list[Reading]:
    """Spell `2 hrs pass`, `wait 3 turns` and `+10m`. Outside a fight, a round is an `endturn`."""
    if not _is_the_party(fit):
        return []
    duration = fit.first("duration")
    if duration is None:
        return fit.reading(f"{DUNGEON_TURN}m") if fit.has("wait") and not fit.party.fight else []
    length = duration.inner[0]
    if length.kind == "rounds" and not fit.party.fight and 0 < int(length.text) <= _MOST_ROUNDS:
        return [Reading((("endturn",),) * int(length.text))]
    text = _by_the_clock(duration)
    return fit.reading(text) if text else []


def start_timer(fit: Fit) -> list[Reading]:
    """Spell `timer patrol every 20m hidden`, `light torch` and `torch 6 turns`."""
    name = _timer_name(fit)
    light = lookup_noun(name, LIGHTS)
    duration = fit.first("duration")
    if fit.has("who") and not fit.has("light"):
        return []
    if duration:
        text = None if duration.inner[0].sign else _by_the_clock(duration)
    elif fit.has("every") and fit.has("unit"):
        text = _by_the_clock(_one_of(fit.one("unit")))
    else:
        text = LIGHTS[light] if light and fit.has("light", "new", "timer", "start") else None
    if text is None:
        return []
    repeat = ["--repeat"] if fit.has("every") and not fit.has("--repeat") else []
    is_known = light is not None or fit.has("running")
    # `torch 20m left` corrects a timer, and must not burn another torch.
    sure = is_known or fit.has("timer", "light", "every", "--repeat")
    return fit.reading(name, text, *repeat, sure=sure)


def _one_of(unit: Part) -> Part:
    """Return the duration that is one of a unit, as in `every hour`."""
    length = Part(unit.text, unit.start, unit.end, ("1",))
    if unit.text not in ("turns", "rounds"):
        length = Part("clock", unit.start, unit.end, (f"1{unit.text}",))
    return length._replace(kind="duration", inner=(length,))


def _timer_name(fit: Fit) -> str:
    """Return the name of the timer, which for a light is in the singular."""
    part = fit.one("running", "title")
    if part.kind == "running":
        return part.text
    return lookup_noun(part.text, LIGHTS) or part.text


def stop_timer(fit: Fit) -> list[Reading]:
    """Spell `stop lantern` and `torch goes out`."""
    return command("timer", fit.one("running").text, "--stop")


def rest(fit: Fit) -> list[Reading]:
    """Spell `long rest`, `party sleeps`, `rest 1 week` and `rest 4 hours`."""
    if fit.has("night") and not fit.has("rest", "long rest"):
        return []
    duration = fit.first("duration")
    if duration is None or fit.typed(duration).lower() == "a night":
        return recovery(fit)
    text = _by_the_clock(duration)
    try:
        minutes = read_duration(text, Location())
    except BadInput:
        return []
    if minutes % MINUTES_A_DAY == 0 and not (text or "").endswith("h"):
        length = ["--days", str(minutes // MINUTES_A_DAY)]
    else:
        length = ["--hours", f"{minutes / 60:g}"]
    if fit.has("--days", "--hours"):
        return []
    return _for_the_party(fit, length)


def recovery(fit: Fit) -> list[Reading]:
    """Spell a rest or a meal for the party, or for those of it who are named."""
    return _for_the_party(fit, [])


def timed_recovery(fit: Fit) -> list[Reading]:
    """Spell `recoup 1h`. The rules set its length, so any other is not this recovery."""
    stock = fit.first("stock")
    if stock and (
        fit.frame.command != "meal" or not lookup_noun(fit.party.rules.meal.uses, stock.values)
    ):
        return []
    duration = fit.first("duration")
    if duration:
        minutes = getattr(fit.party.rules, fit.frame.command).minutes
        spellings = (f"{minutes}m", f"{minutes / 60:g}h")
        if _by_the_clock(duration) not in spellings:
            return []
    return recovery(fit)


def _for_the_party(fit: Fit, options: list[str]) -> list[Reading]:
    """Return the frame's command for those named. Foes take no part in recoveries."""
    if any(creature.foe for creature in fit.creatures()):
        return []
    names = () if _is_the_party(fit) else fit.names()
    return fit.reading(*names, *options)


def short_rest(fit: Fit) -> list[Reading]:
    """Offer both of the rests that are shorter than a night."""
    names = () if _is_the_party(fit) else fit.names()
    return command("recoup", *names, sure=False) + command("breath", *names, sure=False)


def speech(fit: Fit) -> list[Reading]:
    """Spell `wren gives a speech` and `speech by wren, rolled 14`."""
    number = fit.first("number")
    if number and (number.sign or fit.has("--cha-roll")):
        return []
    roll = ["--cha-roll", number.text] if number else []
    if _is_the_party(fit):
        return fit.reading(*roll)
    if fit.has("actor", "--by", "to", "for"):
        return fit.reading(*fit.names(), *roll)
    if len(fit.creatures()) != 1:
        return []
    return command(*fit.line(*roll), "--by", *fit.names())
