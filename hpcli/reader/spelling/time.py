"""Waiting, timers and rests."""

import re

from hpcli.reader.fit import Fit, Reading, command
from hpcli.reader.parts import Part
from hpcli.reader.vocabulary import LIGHTS
from hpcli.rules.model.durations import DUNGEON_TURN
from hpcli.rules.words import lookup_noun

_DAYS_A_WEEK = 7


def dungeon_turns(turns: str) -> str:
    """Return a number of ten-minute turns as a duration. Dice stay turns, since they are rolled."""
    return f"{int(turns) * DUNGEON_TURN}m" if turns.isdigit() else f"{turns}t"


def _by_the_clock(duration: Part) -> str | None:
    """Return a duration without its sign, as `wait` takes it. The clock counts no rounds."""
    length = duration.inner[0]
    if length.kind == "rounds":
        return None
    return dungeon_turns(length.text) if length.kind == "turns" else length.text


def wait(fit: Fit) -> list[Reading]:
    """Spell `2 hrs pass`, `wait 3 turns` and `+10m`."""
    length = _by_the_clock(fit.one("duration"))
    sign = fit.one("duration").inner[0].sign
    if length is None or sign == "-":
        return []
    return fit.reading(length, sure=fit.has("wait") or sign == "+")


def start_timer(fit: Fit) -> list[Reading]:
    """Spell `timer patrol every 20m hidden`, `light torch` and `torch 6 turns`."""
    name = fit.one("timer name", "new name").text
    light = lookup_noun(name, LIGHTS)
    duration = fit.first("duration")
    if duration:
        length = None if duration.inner[0].sign else _by_the_clock(duration)
    else:
        length = LIGHTS[light] if light and fit.has("light", "timer") else None
    is_a_timer = fit.has("timer", "timer name", "every")
    if length is None or not is_a_timer or fit.has("--left") or (fit.has("light") and not light):
        return []

    arguments = [name, length]
    if chance := fit.first("chance"):
        arguments += ["--chance", chance.text]
    if fit.has("every") and not fit.has("--repeat"):
        arguments.append("--repeat")
    # For a lantern that is burning, `lantern 30m` may be what is left of it.
    is_a_new_light = light is not None and name not in fit.party.timers
    return fit.reading(*arguments, sure=fit.has("timer", "light") or is_a_new_light)


def correct_timer(fit: Fit) -> list[Reading]:
    """Spell `torch +10m`, `torch -1 turn` and `torch 20m left`."""
    name = fit.one("timer name").text
    duration = fit.first("duration")
    if duration is None:
        return fit.reading(name) if fit.has("--left") else []
    length = _by_the_clock(duration)
    sign = duration.inner[0].sign
    return fit.reading(name, sign + length) if length and sign else []


def stop_timer(fit: Fit) -> list[Reading]:
    """Spell `stop lantern` and `torch goes out`."""
    return command("timer", fit.one("timer name").text, "--stop")


def rest(fit: Fit) -> list[Reading]:
    """Spell `long rest`, `rest 1 week` and `rest 4 hours`."""
    if fit.has("sleep") and fit.names() not in ((), ("party",)):
        return []  # `sleep wren` may be a spell
    if fit.tokens[fit.one("rest", "sleep").start - 1].text == "the":
        return []
    duration = fit.first("duration")
    if duration is None:
        return recovery(fit)
    length = re.fullmatch(r"([0-9]+)([wdh])", duration.text)
    if not length or duration.inner[0].sign:
        return []
    number, unit = length.groups()
    if unit == "w":
        number = str(int(number) * _DAYS_A_WEEK)
    return recovery(fit, "--hours" if unit == "h" else "--days", number)


def recovery(fit: Fit, *options: str) -> list[Reading]:
    """Spell `catch breath` and `party eats`. Foes take no part in recoveries."""
    if fit.names() == ("foes",) or any(creature.foe for creature in fit.creatures()):
        return []
    names = () if fit.names() == ("party",) else fit.names()
    return fit.reading(*names, *options)


def speech(fit: Fit) -> list[Reading]:
    """Spell `wren gives a speech` and `speech by wren, rolled 14`. The name is the speaker's."""
    words = []
    if number := fit.first("number"):
        if number.sign:
            return []
        words += ["--cha-roll", number.text]
    if fit.has("who"):
        if len(fit.creatures()) != 1 or fit.has("--by"):
            return []
        words += ["--by", *fit.names()]
    return fit.reading(*words)
