"""Changes to a sheet: its fields, its Spell Points and its counters."""

from hpcli.reader.fit import Fit, Reading, command, offered
from hpcli.reader.parts import Part, phrase
from hpcli.rules.sheets.short_names import SHORT_NAMES
from hpcli.rules.words import lookup


def direction(fit: Fit, amount: Part | None) -> str | None:
    """Return "+" or "-" as the sign or a verb has it, "" for neither, and None if they disagree."""
    signs = {amount.sign} if amount and amount.sign else set()
    if fit.has("add", "gain", "give", "regain", "find", "buy"):
        signs.add("+")
    if fit.has("lose", "spend", "pay"):
        signs.add("-")
    return None if len(signs) > 1 else "".join(signs)


def defence_assignments(fit: Fit, operator: str) -> list[str]:
    """Return `immune+=fire,cold` for `immune to fire and cold`, if the operator is `+=`."""
    return [
        part.get("defence").text + operator + ",".join(part.get("types").values)
        for part in fit.all("defence and types")
    ]


def key_of(fit: Fit, field: Part) -> str:
    """Return the key that a word means. A short name stays if a sheet has that very key."""
    if any(lookup(field.text, creature.own) for creature in fit.creatures()):
        return field.text
    return SHORT_NAMES.get(field.text, field.text)


def set_fields(fit: Fit) -> list[Reading]:
    """Spell `marcus ac 17`, `odo +100 xp`, `troll immune fire` and `xp 350 each`."""
    assignments = []
    for change in fit.all("change"):
        amount = change.get("amount")
        sign = direction(fit, amount)
        if sign is None or (sign and change.find("to")):
            return []
        assignments.append(f"{key_of(fit, change.get('field'))}{sign}={amount.text}")
    assignments += defence_assignments(fit, "-=" if fit.has("lose") else "+=")
    if len(assignments) == 1 and assignments[0].startswith(("xp=", "xp+=")):
        return _award_xp(fit, assignments[0])
    if not fit.has("who") or fit.has("to"):
        return []
    may_be_a_roll = not direction(fit, None) and any(map(_may_be_a_roll, fit.all("change")))
    return fit.reading(*fit.names(), *assignments, sure=fit.has("set") or not may_be_a_roll)


def _may_be_a_roll(change: Part) -> bool:
    """Return whether a change is like `cha 14`, `18 ac` or `morale 2d6`, which may be a check."""
    field = change.get("field")
    amount = change.get("amount")
    is_an_ability = SHORT_NAMES.get(field.text, field.text) in ("cha", "awr")
    is_unusual = amount.start < field.start or not amount.text.isdigit()
    return not change.find("to") and (is_an_ability or (is_unusual and not amount.sign))


def set_around_name(fit: Fit) -> list[Reading]:
    """Spell `xp odo +100`, where the name stands between the field and its number."""
    field = fit.one("field")
    amount = fit.one("amount")
    if not fit.has_between(field, amount, "who"):
        return []
    change = phrase("change", [field, *fit.all("to"), amount])
    others = [part for part in fit.parts if part.kind != "to"]
    return set_fields(fit._replace(parts=(*others, change)))


def _award_xp(fit: Fit, assignment: str) -> list[Reading]:
    """Spell `xp 350 each` and `odo 100 xp`, given an `assignment` such as `xp=350`.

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
    """Spell `troll hp = 25` and `set troll 25`."""
    number = fit.one("number")
    if number.sign or not fit.has("hp", "set") or not fit.stands_before("who", number):
        return []
    sure = fit.has("set") or fit.has_between(fit.one("who"), number, "hp")
    return fit.reading(*fit.names(), f"hp={number.text}", sure=sure)


def set_hidden(fit: Fit) -> list[Reading]:
    """Spell `reveal lurker` and `hide lurker`. A character who hides may have only a condition."""
    if fit.has("reveal"):
        is_hidden = any(creature.hidden for creature in fit.creatures())
        return fit.reading(*fit.names(), "hidden=false") if is_hidden else []
    readings = fit.reading(*fit.names(), "hidden=true")
    if all(creature.foe for creature in fit.creatures()):
        return readings
    return command("condition", "add", *fit.names(), "hidden", "--no-secret") + readings


def level_up(fit: Fit) -> list[Reading]:
    """Spell `marcus levels up, +5 hp`. In `marcus levels up 4`, the number may be the new level."""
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
    """Spell `wren -2sp`, `marcus uses rage` and `wren regains 2 sp`."""
    amount = fit.first("amount")
    counters = [part.text for part in fit.all("counter name")]
    sign = direction(fit, amount)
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
    """Spell the question `marcus hp` or `marcus ac?`."""
    field = fit.one("field", "hp", "sp")
    return fit.reading(*fit.names(), key_of(fit, field) if field.values else field.kind)
