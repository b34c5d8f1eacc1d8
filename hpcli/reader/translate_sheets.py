"""Translating filled frames into the commands that edit: sheets, supplies and newcomers."""

import re
from typing import NamedTuple

from hpcli.model.names import is_copy
from hpcli.model.party import Creature
from hpcli.model.validation import SHORT_NAMES
from hpcli.model.words import lookup, lookup_noun, plain_slug, singulars

from .fit import Fit, Reading, command, offered
from .parts import Part, phrase
from .vocabulary import MONEY, SMALL_IN_NAMES

_HIT_DIE = 8  # sides of a monster's Hit Die


class _Newcomer(NamedTuple):
    """What a line says of a newcomer without naming an option."""

    name: str
    copies: str | None = None
    hp: str | None = None


# Fields, Spell Points and counters


def _direction(fit: Fit, amount: Part | None) -> str | None:
    """Return "+" or "-" as the sign or a verb has it, "" for neither, and None if they disagree."""
    signs = {amount.sign} if amount and amount.sign else set()
    if fit.has("add", "gain", "give", "regain", "find", "buy"):
        signs.add("+")
    if fit.has("lose", "spend", "pay"):
        signs.add("-")
    return None if len(signs) > 1 else "".join(signs)


def _defence_assignments(fit: Fit, operator: str) -> list[str]:
    """Return `immune+=fire,cold` for `immune to fire and cold`, if the operator is `+=`."""
    return [
        part.get("defence").text + operator + ",".join(part.get("types").values)
        for part in fit.all("defence and types")
    ]


def _key_of(fit: Fit, field: Part) -> str:
    """Return the key that a word means. A short name stays if a sheet has that very key."""
    if any(lookup(field.text, creature.own) for creature in fit.creatures()):
        return field.text
    return SHORT_NAMES.get(field.text, field.text)


def set_fields(fit: Fit) -> list[Reading]:
    """Translate `marcus ac 17`, `odo +100 xp`, `troll immune fire` and `xp 350 each`."""
    assignments = []
    for change in fit.all("change"):
        amount = change.get("amount")
        sign = _direction(fit, amount)
        if sign is None or (sign and change.find("to")):
            return []
        field = change.get("field")
        key = "hd" if field.text == "hd" else _key_of(fit, field)  # `hp set` refuses `hd=3`
        assignments.append(f"{key}{sign}={amount.text}")
    assignments += _defence_assignments(fit, "-=" if fit.has("lose") else "+=")
    if len(assignments) == 1 and assignments[0].startswith(("xp=", "xp+=")):
        return _award_xp(fit, assignments[0])
    if not fit.has("who") or fit.has("to"):
        return []
    may_be_a_roll = not _direction(fit, None) and any(map(_may_be_a_roll, fit.all("change")))
    return fit.reading(*fit.names(), *assignments, sure=fit.has("set") or not may_be_a_roll)


def _may_be_a_roll(change: Part) -> bool:
    """Return whether a change is like `cha 14`, `18 ac` or `morale 2d6`, which may be a check."""
    field = change.get("field")
    amount = change.get("amount")
    is_an_ability = SHORT_NAMES.get(field.text, field.text) in ("cha", "awr")
    is_unusual = amount.start < field.start or not amount.text.isdigit()
    return not change.find("to") and (is_an_ability or (is_unusual and not amount.sign))


def set_around_name(fit: Fit) -> list[Reading]:
    """Translate `xp odo +100`, where the name stands between the field and its number."""
    field = fit.one("field")
    amount = fit.one("amount")
    if not fit.has_between(field, amount, "who"):
        return []
    change = phrase("change", [field, *fit.all("to"), amount])
    others = [part for part in fit.parts if part.kind != "to"]
    return set_fields(fit._replace(parts=(*others, change)))


def _award_xp(fit: Fit, assignment: str) -> list[Reading]:
    """Translate `xp 350 each` and `odo 100 xp`, given an `assignment` such as `xp=350`.

    Experience is added, unless the line says to set it or the number could be a new total.
    """
    points = fit.one("change").get("amount").text
    meanings = [assignment]
    if assignment.startswith("xp=") and not (fit.has("set", "is") or fit.one("change").find("to")):
        totals = [creature.own.get("xp") for creature in fit.creatures()]
        is_above = any(type(xp) is int and points.isdigit() and xp < int(points) for xp in totals)
        meanings = [f"xp+={points}", *([assignment] if is_above and not fit.has("each") else [])]
    groups = [fit.names() or ("heroes",)]
    has_allies = any(creature.role_in_force != "hero" for creature in fit.creatures())
    if groups == [("party",)] and has_allies:
        groups.insert(0, ("heroes",))
    readings = [Reading((fit.line(*names, one),)) for names in groups for one in meanings]
    return readings if fit.has("who", "each") else offered(readings)  # it may be one to share


def set_hp(fit: Fit) -> list[Reading]:
    """Translate `troll hp = 25` and `set troll 25`."""
    number = fit.one("number")
    if number.sign or not fit.has("hp", "set") or not fit.stands_before("who", number):
        return []
    sure = fit.has("set") or fit.has_between(fit.one("who"), number, "hp")
    return fit.reading(*fit.names(), f"hp={number.text}", sure=sure)


def set_hidden(fit: Fit) -> list[Reading]:
    """Translate `reveal lurker` and `hide lurker`. For a character, it may be a condition."""
    if fit.has("reveal"):
        is_hidden = any(creature.hidden for creature in fit.creatures())
        return fit.reading(*fit.names(), "hidden=false") if is_hidden else []
    readings = fit.reading(*fit.names(), "hidden=true")
    if all(creature.foe for creature in fit.creatures()):
        return readings
    return command("condition", "add", *fit.names(), "hidden", "--no-secret") + readings


def level_up(fit: Fit) -> list[Reading]:
    """Translate `marcus levels up, +5 hp`. The 4 of `marcus levels up 4` may be the level."""
    amount = fit.first("amount")
    if amount is None:
        return [] if fit.has("hp") else fit.reading(*fit.names())
    if amount.sign == "-":
        return []
    readings = fit.reading(*fit.names(), amount.text)
    if fit.has("hp") or not amount.text.isdigit():
        return readings
    return readings + command("set", *fit.names(), f"level{amount.sign}={amount.text}")


def spend(fit: Fit) -> list[Reading]:
    """Translate `wren -2sp`, `marcus uses rage` and `wren regains 2 sp`."""
    amount = fit.first("amount")
    counters = fit.texts("counter name")
    sign = _direction(fit, amount)
    if sign is None or not (amount or counters):
        return []
    arguments = [*fit.names(), amount.text if amount else "1", *counters]
    if sign:
        return command("regain" if sign == "+" else "spend", *arguments)
    readings = command("spend", *arguments)
    if amount:
        field = f"counters.{counters[0]}.now" if counters else "sp"
        readings += command("set", *fit.names(), f"{field}={amount.text}")
    return offered(readings)


def get(fit: Fit) -> list[Reading]:
    """Translate the question `marcus hp` or `marcus ac?`."""
    field = fit.one("field", "hp", "sp")
    return fit.reading(*fit.names(), _key_of(fit, field) if field.values else field.kind)


# Supplies


def change_supplies(fit: Fit) -> list[Reading]:
    """Translate `gold +200`, `pay 35 gp`, `use torch`, `arrows 14` and `buy 5 torches for 1 gp`."""
    items = fit.all("quantity", "supply name")
    assignments = []
    for item in items:
        goods = item.find("supply name") or item.get("unknown")
        amount = item.find("amount")
        sign = _direction(fit, amount)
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


# New foes, characters, hirelings and summons


def add_foe(fit: Fit) -> list[Reading]:
    """Translate `foe 6 orcs hp d8`, `foe ogre 19hp ac 14 dr 2` and `2 more goblins`."""
    if any(verb.start == fit.one("new name").end for verb in fit.all("foe")):
        return []  # it may be the end of the name, as in `vampire spawn`
    fields = _fields(fit)
    hit_dice = fields.pop("hit_die", "")
    if hit_dice and fit.has("--hp"):
        fields["level"] = hit_dice
    readings = []
    for newcomer in _newcomers(fit):
        others = _copies_of(fit, newcomer.name)
        if hit_dice and not fit.has("--hp"):
            dice = re.sub(r"^[0-9]+(?![0-9d])", rf"\g<0>d{_HIT_DIE}", hit_dice)
            newcomer = newcomer._replace(hp=dice)
        is_described = newcomer.hp or fit.has("--hp") or _is_in_bestiary(fit, newcomer.name)
        maximums = {other.max_hp for other in others}
        if not is_described and len(maximums) == 1:  # `2 more goblins` are like the rest
            newcomer = newcomer._replace(hp=str(maximums.pop()))
        # `foes roll 15` and `2 more rounds` bring nobody in.
        is_counted = newcomer.copies is not None
        sure = fit.has("foe") or (is_counted and (fit.has("foes") or (fit.has("more") and others)))
        is_nobodys = not lookup(newcomer.name, fit.party.creatures)
        if sure or (is_nobodys and fit.has("--hp")) or (is_counted and (is_described or others)):
            readings += fit.reading(*_arguments(fit, newcomer, fields), sure=bool(sure))
    return readings


def add_character(fit: Fit) -> list[Reading]:
    """Translate `hire Hob 4hp 4lp`, `add Bram hp 8 lp 4` and `wren summons a wolf, 2d8`."""
    role = ["--ally"] if fit.has("ally") else []
    if summoner := fit.first("summoner"):
        role = ["--summoned-by", *summoner.values]
    if fit.has("summon") and not fit.has("--summoned-by"):
        return []
    readings = []
    for newcomer in _newcomers(fit):
        if newcomer.hp or fit.has("--hp"):
            readings += fit.reading(*_arguments(fit, newcomer, _fields(fit)), *role)
    # `add ogre 30hp` may be a foe, or healing.
    sure = role or fit.has("--summoned-by", "--lp") or "--" in fit.tokens.text
    return readings if sure else offered(readings)


def _newcomers(fit: Fit) -> list[_Newcomer]:
    """Return each way to read the name and the bare amounts around it.

    An amount before the name is a count. After it, it is the Hit Points, or may be a count.
    """
    new_name = fit.one("new name")
    written = new_name.text
    if written.islower():
        words = written.split()
        written = " ".join(word if word in SMALL_IN_NAMES else word.capitalize() for word in words)
    forms = [*singulars(written), written]
    singular = next((form for form in forms if _copies_of(fit, form)), forms[0])
    before = [amount for amount in fit.all("amount") if amount.start < new_name.start]
    after = [amount.text for amount in fit.all("amount") if amount.start > new_name.start]
    counts = [part.get("amount").text for part in (*before, *fit.all("copies"))]

    is_signed = any(amount.sign for amount in fit.all("amount"))
    if is_signed or len(counts) + fit.has("--count") > 1 or len(after) + fit.has("--hp") > 1:
        return []
    if any(field in ("hp", "lp", "max_hp") for field in _fields(fit)):
        return []  # these are options
    hp = after[0] if after else None
    if counts or fit.has("--count"):
        may_be_hp = bool(before) and not counts[0].isdigit() and singular == written
        return [] if may_be_hp else [_Newcomer(singular, next(iter(counts), None), hp)]
    is_known = _copies_of(fit, singular) or _is_in_bestiary(fit, singular)
    if hp and (singular != written or (is_known and hp.isdigit())):
        return [_Newcomer(singular, copies=hp), _Newcomer(written, hp=hp)]
    may_end_in_a_verb = " " in written and singular != written and new_name.text.islower()
    return [] if may_end_in_a_verb else [_Newcomer(written, hp=hp)]  # `foe ogre appears`


def _copies_of(fit: Fit, name: str) -> list[Creature]:
    """Return the foes that are there already under a name, with or without a number."""
    return [foe for key, foe in fit.party.foes.items() if is_copy(key, name)]


def _is_in_bestiary(fit: Fit, name: str) -> bool:
    return lookup_noun(plain_slug(name), fit.context.monsters()) is not None


def _fields(fit: Fit) -> dict[str, str]:
    """Return the value of each field that the line gives, such as `ac 14`."""
    return {
        _key_of(fit, change.get("field")): change.get("amount").signed_text
        for change in fit.all("change")
    }


def _arguments(fit: Fit, newcomer: _Newcomer, fields: dict[str, str]) -> list[str]:
    """Return words such as `Orc --hp 9 --count 3 --set armor=13`."""
    arguments = [newcomer.name]
    if newcomer.hp:
        arguments += ["--hp", newcomer.hp]
    if newcomer.copies:
        arguments += ["--count", newcomer.copies]
    assignments = [f"{field}={value}" for field, value in fields.items()]
    for assignment in (*assignments, *_defence_assignments(fit, "=")):
        arguments += ["--set", assignment]
    return arguments


def load_encounter(fit: Fit) -> list[Reading]:
    """Translate `load ambush`."""
    name = fit.one("new name")
    return fit.reading(name.text) if fit.stands_before("load", name) else []
