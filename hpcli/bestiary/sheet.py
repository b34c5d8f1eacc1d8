"""Converting a stat block to a sheet, which is a creature as plain data."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from hpcli.rules.dice.exact import average
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import BadInput
from hpcli.rules.words import capital

from . import powers
from .defences import read_defences
from .statblock import Power, StatBlock

_NO_HP = "its source lists 0 HP, so it has 1 until you give it more"


class Converted(NamedTuple):
    """A monster's sheet, with what the game master should know about its conversion."""

    sheet: dict[str, Any]
    notes_only: int  # how many defences and traits are only in its notes, and not rules
    doubt: str = ""  # a warning


def convert(block: StatBlock) -> Converted:
    """Return the sheet for a stat block, without empty fields. Raise `BadInput` if it has no HP."""
    defences, unread_defences = _defences(block)
    regeneration = powers.regeneration(block.powers)
    armor, armor_note = _armor(block.armor)
    warning = _NO_HP if block.hp == 0 else ""
    fields = {
        "name": " ".join(block.name.rstrip("*").split()),
        "max_hp": _max_hp(block),
        "armor": armor,
        "awr": block.initiative,
        **defences,
        **block.fields,
        "conditions": [regeneration] if regeneration else None,
        "counters": powers.counters(block),
        "remind": _reminders(block),
        "notes": _notes(block, [warning, *unread_defences], armor_note),
    }
    sheet = {}
    for field, value in fields.items():
        if value or (field == "armor" and value == 0):  # an armor of 0 is a real value
            sheet[field] = value
    unread_traits = _traits_without_rules(block, regenerates=bool(regeneration))
    notes_only = len(unread_defences) + len(unread_traits)
    return Converted(sheet=sheet, notes_only=notes_only, doubt=warning)


def _armor(text: str) -> tuple[int | str, str]:
    """Return the number and the note of `15 (chain shirt)`. Other text is kept, with no note."""
    match = re.fullmatch(r"(-?\d{1,4})(?: \((.*)\))?", text)
    if not match:
        return text, ""
    number, note = match.groups(default="")
    return int(number), note


def _max_hp(block: StatBlock) -> int | str:
    """Return the Hit Dice, or the listed HP if the dice's mean is more than 1 away from those."""
    with suppress(BadInput):  # dice that cannot be read leave the number
        dice = parse_amount(block.hit_dice or "")
        if block.hp is None or abs(average(dice) - block.hp) <= 1:
            return str(dice)
    if block.hp is None:
        raise BadInput("it has no HP, and no Hit Dice that can be read")
    return max(block.hp, 1)


def _defences(block: StatBlock) -> tuple[dict[str, list[str]], list[str]]:
    """Return the sheet's fields of defences, and a line for each defence that fits in none."""
    fields: dict[str, list[str]] = {}
    unread = list(block.notes_only)
    for label, phrase in block.defences.items():
        entries, unread_clauses = read_defences(phrase)
        field = label.partition(" ")[0]  # `immune to conditions` also goes in `immune`
        all_entries = fields.get(field, []) + entries
        fields[field] = list(dict.fromkeys(all_entries))
        heading = "resistance" if field == "affinity" else label  # as the source calls it
        for clause in unread_clauses:
            unread.append(f"{heading}: {clause}")
    return fields, unread


def _traits_without_rules(block: StatBlock, *, regenerates: bool) -> list[Power]:
    """Return the traits that became neither a counter nor the sheet's regeneration."""
    traits = []
    for power in block.powers:
        if power.use != "trait" or powers.counter(power):
            continue
        if regenerates and powers.is_regeneration(power):
            continue
        traits.append(power)
    return traits


def _reminders(block: StatBlock) -> dict[str, str]:
    """Return what to remind the game master of on the monster's turn, and when it goes down."""
    reminders = {}
    if attacks := powers.attack_line(block):
        reminders["turn"] = attacks
    # Every foe dies at 0 HP, but the text of its regeneration may say otherwise.
    for power in block.powers:
        if powers.is_regeneration(power) and re.search(r"\b0 (hit points|HP)", power.text):
            reminders["down"] = "It may not be dead: see Regeneration in its notes"
    return reminders


def _notes(block: StatBlock, remarks: list[str], armor_note: str) -> str:
    """Return the notes: the remarks, then the stat block word for word, so that nothing is lost."""
    lines = [capital(remark) for remark in remarks if remark]
    if block.attacks:
        lines.append(f"Attacks: {block.attacks}")
    for power in dict.fromkeys(block.powers):
        lines.append(f"{_power_heading(power)}: {power.text}")
    facts = {"Armor": armor_note, **block.facts}
    labelled_facts = [f"{label}: {fact}" for label, fact in facts.items() if fact]
    if labelled_facts:
        lines.append("; ".join(labelled_facts))
    origin = block.origin.rstrip(", ")
    lines.append(f"From {origin}.\n")
    return "\n".join(lines)


def _power_heading(power: Power) -> str:
    """Return `Bite (action)`, only the name of a trait, or only the use if there is no name."""
    if not power.name:
        return capital(power.use)
    if power.use == "trait":
        return power.name
    return f"{power.name} ({power.use})"
