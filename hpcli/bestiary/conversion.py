"""The step that all formats share: from a stat block to the sheet of a monster or a character."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from hpcli.files.bestiary_folder import overlaid
from hpcli.model.errors import BadInput
from hpcli.model.records import spelling_in, value_in
from hpcli.model.words import capital
from hpcli.rules.arms import parse_attack

from .attacks import read_attacks
from .defences import Defences
from .fields import Meaning, prose, usual_meaning
from .numbers import plainly, read_number
from .powers import Power, attack_line, counters, printed_attacks, read_powers
from .stat_block import StatBlock, armor, initiative, is_ascending, max_hp, modifier, morale

Sheet = dict[str, Any]

_KEPT_WHEN_EMPTY = ("armor", "morale", "attacks")
_LONG_FACT = 80
_NUMBERS_OF_CHARACTERS: dict[str, Meaning] = {
    "level": "level",
    "max_lp": "life points",
    "max_sp": "spell points",
}


def monster_sheet(block: StatBlock, inherited: Sheet, *, keep_listed_hp: bool = False) -> Sheet:
    """Return a monster's sheet. Raise `BadInput` if it has no name, or no certain HP.

    `inherited` is the sheet of an entry of the bestiary that the monster extends, or empty.
    `keep_listed_hp` is for the very foes of one room: see `max_hp`.
    """
    name = _read_name(block)
    hp = max_hp(block, value_in(inherited, "max_hp"), keep_listed=keep_listed_hp)
    for field in block.all("invalid"):
        if usual_meaning(field.name) not in (None, "source"):
            block.warn(f"its {field.name} is not valid YAML, so it is only in the notes")
    awareness = initiative(block)
    powers = read_powers(block)
    defences = Defences(block, powers)
    block.unapplied = [text for moment, text in defences.reminders if moment != "down"]
    attacks = printed_attacks(block)
    arms = {} if inherited else read_attacks(block, powers)
    times = sum(parse_attack(text).times for text in arms.get("attacks", ()))
    armor_class = armor(block)
    sheet: Sheet = {
        "name": name,
        "max_hp": hp.for_sheet,
        "armor": armor_class,
        "ascending": armor_class in range(10) and is_ascending(block),
        "awr": awareness,
        "morale": morale(block),
        **arms,
        **defences.fields,
    }

    facts = _facts(block)
    sheet["counters"] = counters(powers, facts)
    reminders = [("turn", attack_line(attacks, powers, times)), *defences.reminders]
    if older := value_in(inherited, "remind"):
        reminders += older.items() if isinstance(older, dict) else [("turn", older)]
    sheet["remind"] = _by_moment(reminders)
    sheet["notes"] = _notes(block, attacks, powers, facts) + prose(value_in(inherited, "notes"))
    sheet = {key: value for key, value in sheet.items() if _says_something(key, value)}
    if block.all("attacks", "damage", "action"):  # they may add to its ancestor's or replace them
        inherited = {key: value for key, value in inherited.items() if key != "attacks"}
    sheet = overlaid(inherited, sheet)
    if awareness == 0:
        sheet.pop(spelling_in(sheet, "awr"), None)
    return sheet


def _by_moment(reminders: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return a sheet's reminders, with all the texts for one moment in a row."""
    texts: dict[str, list[str]] = defaultdict(list)
    for moment, text in reminders:
        if text and text not in texts[moment.lower()]:
            texts[moment.lower()].append(text)
    return {moment: "; ".join(some) for moment, some in texts.items()}


def _says_something(key: str, value: object) -> bool:
    return bool(value) or (key in _KEPT_WHEN_EMPTY and value in (0, []))


def _read_name(block: StatBlock) -> str:
    name = " ".join(block.take_text("name").strip("*").split())
    if not name:
        raise BadInput("it has no name")
    if name.lower() in ("total", "totals", "sum", "average"):
        raise BadInput(f"{name!r} is a sum of the rows, and no monster")
    return name


def _facts(block: StatBlock) -> str:
    """Return the leftover fields: the short ones on one line, and each long one on its own."""
    texts = [f"{field.name}: {prose(field.value)}" for field in block.leftovers()]
    lines = [text for text in texts if len(text) > _LONG_FACT]
    if short := [text for text in texts if len(text) <= _LONG_FACT]:
        lines.insert(0, "; ".join(short))
    return "\n".join(lines)


def _notes(block: StatBlock, attacks: str, powers: Sequence[Power], facts: str) -> str:
    """Return the doubts, and then the stat block word for word, so that nothing is lost."""
    lines = [capital(warning) for warning in block.warnings]
    if attacks:
        lines.append(f"Attacks: {attacks}")
    lines.extend(f"{power.heading}: {power.text}".removesuffix(": ") for power in powers)
    if facts:
        lines.append(facts)
    lines.append(f"From {block.origin}.\n")
    return "\n".join(lines)


def character_sheet(block: StatBlock) -> Sheet:
    """Return a character's sheet. Raise `BadInput` if there is no name, or no certain HP."""
    name = _read_name(block)
    hp = max_hp(block)
    sheet: Sheet = {"name": name, "max_hp": hp.listed[0] if hp.listed else hp.for_sheet}

    current = read_number(block.text("current hp"))
    if current and hp.listed and 0 < current.value < hp.listed[0]:
        sheet["hp"] = current.value
    elif current and current.value <= 0:  # as a new character in Foundry has, who is not dying
        block.warn(f"the file gives {current.value} current HP, but they come at full health")
    for key, meaning in _NUMBERS_OF_CHARACTERS.items():
        number = read_number(block.text(meaning))
        if number and number.value > 0:
            sheet[key] = number.value
    others = {
        "hit_die": _hit_die(block),
        "cha": modifier(block, "charisma"),
        "awr": initiative(block),
        "armor": armor(block),
    }
    sheet |= {key: value for key, value in others.items() if _says_something(key, value)}

    defences = Defences(block)
    if reminders := _by_moment(defences.reminders):
        sheet["remind"] = reminders
        block.warn(f"this is only a reminder: {'; '.join(reminders.values())}")
    return sheet | defences.fields


def _hit_die(block: StatBlock) -> str | None:
    """Return the die in a field such as `d8` or `3d8+6`, or in a column of sizes beside a level."""
    for field in block.all("hit die", "dice"):
        written = plainly(field.value)
        if block.hd_is_die_size and written.isdecimal():
            return f"d{written}"
        dice: set[str] = set(re.findall(r"d\d+", written))
        if len(dice) == 1:
            return dice.pop()
    return None
