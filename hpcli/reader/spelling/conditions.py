"""Giving conditions and ending them."""

from hpcli.reader.fit import Fit, Reading, offered
from hpcli.reader.parts import Part
from hpcli.reader.vocabulary import HEALING, LEVELLED, MAY_HURT
from hpcli.rules.model.conditions import definition_of
from hpcli.rules.words import lookup

from .time import dungeon_turns

_Words = list[str]


def add(fit: Fit) -> list[Reading]:
    """Spell `g3 prone`, `stun boss 2 rds` and `troll burning d6 3r`."""
    condition = fit.one("condition name", "inflict", "unknown")
    if not _is_in_its_place(fit, condition):
        return []
    readings = []
    for duration in _duration_meanings(fit):
        readings += _with_amount(fit, condition, duration)
    is_sure = _is_surely_a_condition(fit, condition) and len(readings) == 1
    return readings if is_sure else offered(readings)


def _is_in_its_place(fit: Fit, condition: Part) -> bool:
    """Return whether the word stands where a condition would."""
    if any(plus.end != condition.start for plus in fit.all("plus")):
        return False
    if fit.has("condition"):
        return True
    if condition.kind == "inflict":  # in `wren bless`, she may be the one who blesses
        return not fit.stands_before("who", condition)
    if condition.kind == "unknown":
        # Not the verb of `odo travels 2 days`, or of `heroes march 2 days`.
        may_be_a_verb = condition.text.endswith("s") or len(fit.creatures()) > 1
        is_timed = fit.has("duration") and not may_be_a_verb
        is_likely = fit.has("is", "plus") or is_timed or condition.text.endswith(("ed", "ing"))
        is_too_late = fit.stands_before("duration", condition)
        return is_likely and fit.stands_before("who", condition) and not is_too_late
    return True


def _is_surely_a_condition(fit: Fit, condition: Part) -> bool:
    """Return whether the word is a known condition, or is marked as one by `c`, `+` or a time."""
    if fit.has("for number") and not fit.has("condition"):
        return False  # `odo bleeding for 3` may be damage
    if condition.kind != "unknown":
        return True
    may_be_another_word = len(condition.values) > 1
    is_marked = fit.has("condition", "plus", "duration", "--rounds", "--for")
    return is_marked and not may_be_another_word


def _duration_meanings(fit: Fit) -> list[_Words]:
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


def _with_amount(fit: Fit, condition: Part, duration: _Words) -> list[Reading]:
    """Return a reading for each meaning of the line's amount, if it has one.

    The 2 of `odo dazed 2` could be a number of rounds, or a level.
    """
    words = [*fit.names(), condition.text, *duration]
    amount = fit.first("amount")
    if amount is None:
        return [] if fit.has("type", "rate", "damage", "heal", "hp") else fit.reading(*words)
    if amount.start < condition.start:
        return []
    if not amount.text.isdigit() or fit.has("type", "rate", "damage", "heal", "hp"):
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


def _with_harm(fit: Fit, condition: Part, words: _Words, amount: Part) -> list[Reading]:
    """Return the readings of a condition with damage or healing, which may be a blow of its own."""
    types = [part.text for part in fit.all("type")]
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


def remove(fit: Fit) -> list[Reading]:
    """Spell `g2 -prone`, `cure odo poison and curse` and `g2 stands up`."""
    held = [condition.name for creature in fit.creatures() for condition in creature.conditions]
    names = []
    for part in fit.all("condition name", "inflict", "ending"):
        if any(negation.start > part.start for negation in fit.all("not", "minus")):
            return []
        meanings = [*part.values, fit.typed(part)]
        names += [name for name in held if lookup(name, meanings)] or [part.text]
    return fit.reading(*fit.names(), ",".join(dict.fromkeys(names)))
