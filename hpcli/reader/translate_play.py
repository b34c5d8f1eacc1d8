"""Translating filled frames into the commands of play: harm, conditions, time and fights."""

from hpcli.model import turn_order
from hpcli.model.clock import MINUTES_A_DAY, MINUTES_BY_UNIT, dungeon_turns
from hpcli.model.states import definition_of
from hpcli.model.words import lookup, lookup_noun
from hpcli.rules.defences import known_types

from .fit import Fit, Reading, command, in_order, offered
from .parts import Part
from .vocabulary import HEALING, LEVELLED, LIGHTS, MAY_HURT

_OF_HARM = ("type", "rate", "damage", "heal", "hp")  # these make a condition's amount no level

# Harm and healing


def damage(fit: Fit) -> list[Reading]:
    """Translate `g3 -7 fire`, `boss takes 7`, `7 to boss` and `troll hits marcus for 6`."""
    targets = [part.get("who") for part in fit.all("who", "attack", "blow to")]
    blows = [part.get("blow") for part in fit.all("blow", "blow to")]
    words = _blow_words(fit, blows)
    if len(targets) != 1 or not words:
        return []
    names = targets[0].values
    if any(verb.start > blows[0].start for verb in fit.all("take", "lose", "attack")):
        return []  # the 3 of `3 goblins take damage` is no damage
    if fit.has("weapon") and not fit.has("damage"):
        return []  # `marcus loses 5 silver`
    if fit.has("--except") and fit.has("--half"):
        return []  # in `goblins take 6 except g2 half`, Goblin 2 has saved
    for weapon in fit.texts("weapon"):
        words += ["--with", weapon]
    if any(attack.find("crits") for attack in fit.all("attack")) and not fit.has("--crit"):
        words.append("--crit")

    sign = blows[0].get("amount").sign
    says_harm = _says_harm(fit, blows[0])
    if sign == "+":
        return fit.reading(*names, *words, sure=False) if says_harm else []
    readings = fit.reading(*names, *words, sure=says_harm or sign == "-")
    if sign != "-" or len(words) > 1 or not fit.has("damage"):
        return readings
    if fit.stands_before("damage", blows[0]):  # by `d marcus -5`, some trackers heal
        readings += command("heal", *names, *words)
    return offered(readings)  # `troll -2 damage` may be a penalty


def _says_harm(fit: Fit, blow: Part) -> bool:
    """Return whether some word says that the number is damage, and no healing or attack roll."""
    if fit.has("damage", "take", "lose", "--crit"):
        return True
    if damage_type := blow.find("type"):
        return damage_type.start > blow.start  # `odo poison 2` may be a condition
    if fit.has("attack"):  # the 18 of `odo hits g1 18` may be the attack roll
        return fit.has("for", "hp")
    return fit.has("blow to") and not fit.has("hp")


def _blow_words(fit: Fit, blows: list[Part]) -> list[str]:
    """Return words such as `6 sharp + 3 fire`, or none if one of several amounts has no type."""
    known = known_types(fit.party)
    words = []
    for blow in blows:
        words += ["+", blow.get("amount").text]
        damage_type = blow.find("type")
        if damage_type and damage_type.text in known:
            words.append(damage_type.text)
        elif damage_type and blow == blows[-1]:  # a type that is new to the party needs the option
            words += ["--type", damage_type.text]
        elif len(blows) > 1:
            return []
    return words[1:]


def heal(fit: Fit) -> list[Reading]:
    """Translate `odo +d6+1`, `heal 7 marcus` and `wren heals odo for 4`."""
    target = fit.one("who", "healing by")
    amount = fit.one("amount")
    if amount.sign == "-":
        return []
    words = [*target.get("who").values, amount.text]
    if target.kind == "healing by":
        return fit.reading(*words, "--by", *target.values)
    if fit.has("heal"):  # the 2 of `2 goblins heal` is a count
        is_a_count = amount.end == target.start and not fit.stands_before("heal", amount)
        return [] if is_a_count else fit.reading(*words)
    if fit.has("regain", "gain", "give"):  # `odo gets +2` may be a bonus
        return fit.reading(*words, sure=fit.has("hp"))
    # `+2 goblins` may be two more of them, and `odo +1 magic` a sword.
    is_plain = amount.sign == "+" and target.start < amount.start and not fit.has("--magic")
    return fit.reading(*words, sure=is_plain)


def potion(fit: Fit) -> list[Reading]:
    """Translate `odo drinks a potion 2d4+2`. In `odo drinks 1 potion`, the number is no healing."""
    amount = fit.one("amount")
    is_a_count = amount.text.isdigit() and (amount.sign or not fit.stands_before("potion", amount))
    return [] if is_a_count else in_order(fit)


def own_recovery(fit: Fit) -> list[Reading]:
    """Translate one of the table's own recoveries, such as `bandage odo`."""
    return fit.reading(fit.one("recovery").text, *fit.names())


def slap_by(fit: Fit) -> list[Reading]:
    """Translate `wren slaps odo`."""
    slap = fit.one("slap by")
    return fit.reading(*slap.get("who").values, "--by", *slap.values)


def roll(fit: Fit) -> list[Reading]:
    """Translate `2d6`."""
    amount = fit.one("amount")
    return fit.reading(amount.text) if "d" in amount.text and not amount.sign else []


# Conditions


def add_condition(fit: Fit) -> list[Reading]:
    """Translate `g3 prone`, `stun boss 2 rds` and `troll burning d6 3r`."""
    condition = fit.one("condition name", "inflict", "unknown")
    if not _is_in_its_place(fit, condition):
        return []
    durations = _duration_meanings(fit)
    readings = [one for duration in durations for one in _with_amount(fit, condition, duration)]
    is_sure = _is_surely_a_condition(fit, condition) and len(readings) == 1
    return readings if is_sure else offered(readings)


def _is_in_its_place(fit: Fit, condition: Part) -> bool:
    if any(plus.end != condition.start for plus in fit.all("plus")):
        return False
    if fit.has("condition") or condition.kind == "condition name":
        return True
    if condition.kind == "inflict":  # in `wren bless`, she may be the one who blesses
        return not fit.stands_before("who", condition)
    # An unknown word must not be the verb of `odo travels 2 days`, or of `heroes march 2 days`.
    may_be_a_verb = condition.text.endswith("s") or len(fit.creatures()) > 1
    is_timed = fit.has("duration") and not may_be_a_verb
    is_likely = fit.has("is", "plus") or is_timed or condition.text.endswith(("ed", "ing"))
    is_too_late = fit.stands_before("duration", condition)
    return is_likely and fit.stands_before("who", condition) and not is_too_late


def _is_surely_a_condition(fit: Fit, condition: Part) -> bool:
    """Return whether the word is a known condition, or is marked as one by `c`, `+` or a time."""
    if fit.has("for number") and not fit.has("condition"):
        return False  # `odo bleeding for 3` may be damage
    if condition.kind != "unknown":
        return True
    may_be_another_word = len(condition.values) > 1
    is_marked = fit.has("condition", "plus", "duration", "--rounds", "--for")
    return is_marked and not may_be_another_word


def _duration_meanings(fit: Fit) -> list[list[str]]:
    """Return the words for each meaning of the duration. Outside a fight, a turn has two."""
    duration = fit.first("duration", "for number")
    if duration is None:
        return [[]]
    length = duration.inner[-1]
    if length.sign or fit.has("--rounds", "--for"):
        return []
    if length.kind == "clock":
        return [["--for", length.text]]
    in_rounds = ["--rounds", length.text]
    if length.kind == "turns" and not fit.party.fight:
        return [in_rounds, ["--for", dungeon_turns(length.text)]]
    return [in_rounds]


def _with_amount(fit: Fit, condition: Part, duration: list[str]) -> list[Reading]:
    """Return a reading for each meaning of the line's amount, if it has one.

    The 2 of `odo dazed 2` could be a number of rounds, or a level.
    """
    words = [*fit.names(), condition.text, *duration]
    amount = fit.first("amount")
    if amount is None:
        return [] if fit.has(*_OF_HARM) else fit.reading(*words)
    if amount.start < condition.start:
        return []
    if not amount.text.isdigit() or fit.has(*_OF_HARM):
        return _with_harm(fit, condition, words, amount)

    as_level = fit.reading(*fit.names(), condition.text, amount.sign + amount.text, *duration)
    if condition.text in LEVELLED:
        return as_level
    if condition.text in HEALING or (_always_hurts(fit, condition) and duration):
        return _with_harm(fit, condition, words, amount)
    if amount.sign:
        return []
    as_rounds = [] if duration else fit.reading(*words, "--rounds", amount.text)
    if _always_hurts(fit, condition) or condition.text in MAY_HURT:
        return offered(fit.reading(*words, "--damage", amount.text) + as_rounds)
    return offered(as_rounds + as_level)


def _with_harm(fit: Fit, condition: Part, words: list[str], amount: Part) -> list[Reading]:
    """Return the readings of a condition with damage or healing, which may be a blow of its own."""
    types = fit.texts("type")
    heals = fit.has("heal") or condition.text in HEALING
    unit = fit.one("rate").get("unit").text if fit.has("rate") else "rounds"
    if amount.sign == ("-" if heals else "+") or unit not in ("rounds", "turns", "d"):
        return []
    terms = ["--heals" if heals else "--damage", amount.text]
    terms += ["--type", *types] if types else []
    terms += ["--every", "day"] if unit == "d" else []
    repeated = fit.reading(*words, *terms)

    is_apart = fit.has_between(condition, amount, "joint")
    goes_with_it = condition.text in HEALING or _always_hurts(fit, condition)
    if fit.has("rate") or (goes_with_it and not is_apart):
        return repeated
    is_likely = goes_with_it or condition.text in MAY_HURT
    if is_apart:  # the line has a reading as two commands too
        return offered(repeated) if is_likely else []
    blow = ("heal" if heals else "damage", *fit.names(), amount.text, *types)
    once = [Reading((blow, fit.line(*words)))]
    return offered(once + repeated if is_likely else once)


def _always_hurts(fit: Fit, condition: Part) -> bool:
    return definition_of(fit.party.rules, condition.text).type is not None


def remove_condition(fit: Fit) -> list[Reading]:
    """Translate `g2 -prone`, `cure odo poison and curse` and `g2 stands up`."""
    held = [condition.name for creature in fit.creatures() for condition in creature.conditions]
    names = []
    for part in fit.all("condition name", "inflict", "ending"):
        if any(negation.start > part.start for negation in fit.all("not", "minus")):
            return []
        meanings = [*part.values, fit.typed(part)]
        names += [name for name in held if lookup(name, meanings)] or [part.text]
    return fit.reading(*fit.names(), ",".join(dict.fromkeys(names)))


# Time and rests


def _by_the_clock(fit: Fit) -> tuple[str, str]:
    """Return the sign of any duration, and the rest as `wait` takes it. Rounds count as none."""
    duration = fit.first("duration")
    if duration is None or duration.find("rounds"):
        return "", ""
    length = dungeon_turns(duration.text) if duration.find("turns") else duration.text
    return duration.inner[0].sign, length


def wait(fit: Fit) -> list[Reading]:
    """Translate `2 hrs pass`, `wait 3 turns` and `+10m`."""
    sign, length = _by_the_clock(fit)
    if not length or sign == "-":
        return []
    return fit.reading(length, sure=fit.has("wait") or sign == "+")


def start_timer(fit: Fit) -> list[Reading]:
    """Translate `timer patrol every 20m hidden`, `light torch` and `torch 6 turns`."""
    name = fit.one("timer name", "new name").text
    light = lookup_noun(name, LIGHTS)
    sign, length = _by_the_clock(fit)
    if light and fit.has("light", "timer") and not fit.has("duration"):
        length = LIGHTS[light]
    is_a_timer = length and not sign and fit.has("timer", "timer name", "every")
    if not is_a_timer or fit.has("--left") or (fit.has("light") and not light):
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
    """Translate `torch +10m`, `torch -1 turn` and `torch 20m left`."""
    name = fit.one("timer name").text
    if not fit.has("duration"):
        return fit.reading(name) if fit.has("--left") else []
    sign, length = _by_the_clock(fit)
    return fit.reading(name, sign + length) if length and sign else []


def stop_timer(fit: Fit) -> list[Reading]:
    """Translate `stop lantern` and `torch goes out`."""
    return command("timer", fit.one("timer name").text, "--stop")


def rest(fit: Fit) -> list[Reading]:
    """Translate `long rest`, `rest 1 week` and `rest 4 hours`."""
    if fit.has("sleep") and fit.names() not in ((), ("party",)):
        return []  # `sleep wren` may be a spell
    if fit.tokens[fit.one("rest", "sleep").start - 1].text == "the":
        return []
    if not fit.has("duration"):
        return recovery(fit)
    sign, length = _by_the_clock(fit)
    number, unit = length[:-1], length[-1:]
    if sign or not number.isdigit() or unit == "m":
        return []
    if unit == "w":
        number = str(int(number) * MINUTES_BY_UNIT["w"] // MINUTES_A_DAY)
    return recovery(fit, "--hours" if unit == "h" else "--days", number)


def recovery(fit: Fit, *options: str) -> list[Reading]:
    """Translate `catch breath` and `party eats`. Foes take no part in recoveries."""
    if fit.names() == ("foes",) or any(creature.foe for creature in fit.creatures()):
        return []
    names = () if fit.names() == ("party",) else fit.names()
    return fit.reading(*names, *options)


def speech(fit: Fit) -> list[Reading]:
    """Translate `wren gives a speech` and `speech by wren, rolled 14`. The name is who speaks."""
    number = fit.first("number")
    if number and number.sign:
        return []
    words = ["--cha-roll", number.text] if number else []
    if fit.has("who"):
        if len(fit.creatures()) != 1 or fit.has("--by"):
            return []
        words += ["--by", *fit.names()]
    return fit.reading(*words)


# The fight


def start_fight(fit: Fit) -> list[Reading]:
    """Translate `fight marcus 15 wren surprised`. In a fight, `init odo 4` only moves him."""
    places = [(part.get("who"), part.get("number")) for part in fit.all("placing")]
    if any(number.sign for _, number in places):
        return []
    if fit.party.fight and not fit.has("fight", "start"):
        lines = tuple(("initiative", *who.values, number.text) for who, number in places)
        return [Reading(lines)] if lines else []
    return fit.reading(*(f"{name}={number.text}" for who, number in places for name in who.values))


def initiative(fit: Fit) -> list[Reading]:
    """Translate `wren init 18`, in a fight."""
    number = fit.one("number")
    return fit.reading(*fit.names(), number.text) if fit.party.fight and not number.sign else []


def next_turn(fit: Fit) -> list[Reading]:
    """Translate `end turn`. Outside a fight, a turn may be ten minutes."""
    return fit.reading() if fit.party.fight else fit.reading() + command("wait")


def next_round(fit: Fit) -> list[Reading]:
    """Translate `next round`. Outside a fight, that is a turn for everybody."""
    return command("endturn", "--whole-round") if fit.party.fight else command("endturn")


def attack(fit: Fit) -> list[Reading]:
    """Translate `goblins attack marcus`."""
    attackers, _, targets = fit.one("attack by").inner
    return fit.reading(*attackers.values, "--at", ",".join(targets.values))


def delay(fit: Fit) -> list[Reading]:
    """Translate `marcus delays`. The command takes no name, so he must be up."""
    acting = turn_order.acting_keys(fit.party.creatures, fit.party.fight)
    return fit.reading() if all(creature.key in acting for creature in fit.creatures()) else []


def come_back(fit: Fit) -> list[Reading]:
    """Translate `pim is back`, for somebody who is away."""
    return in_order(fit) if any(creature.away for creature in fit.creatures()) else []
