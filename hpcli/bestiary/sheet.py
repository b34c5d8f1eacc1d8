"""From a stat block to a sheet."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from hpcli.rules.dice.exact import average
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import BadInput
from hpcli.rules.words import capital

from . import powers
from .defences import read_defences
from .statblock import StatBlock

_NO_HP = "its source lists 0 HP, so it has 1 until you give it more"


class Converted(NamedTuple):
    sheet: dict[str, Any]
    notes_only: int  # defences and traits that are only in its notes
    doubt: str = ""


def convert(block: StatBlock) -> Converted:
    defences, notes_only = _defences(block)
    regeneration = powers.regeneration(block.powers)
    armor = re.fullmatch(r"(-?\d{1,4})(?: \((.*)\))?", block.armor)
    sheet = {
        "name": " ".join(block.name.rstrip("*").split()),
        "max_hp": _max_hp(block),
        "armor": int(armor[1]) if armor else block.armor,
        "awr": block.initiative,
        **defences,
        **block.fields,
        "conditions": [regeneration] if regeneration else None,
        "counters": powers.counters(block),
        "remind": _reminders(block),
        "notes": _notes(
            block._replace(facts={"Armor": armor[2] or "" if armor else "", **block.facts}),
            notes_only,
        ),
    }
    traits = [
        power
        for power in block.powers
        if power.use == "trait"
        and not powers.counter(power)
        and not (regeneration and powers.is_regeneration(power))
    ]
    kept = {key: value for key, value in sheet.items() if value or (key == "armor" and armor)}
    return Converted(kept, len(notes_only) + len(traits), _NO_HP * (block.hp == 0))


def _max_hp(block: StatBlock) -> int | str:
    """The dice, unless their mean is more than 1 from the listed number."""
    with suppress(BadInput):  # dice that cannot be read leave the number
        dice = parse_amount(block.hit_dice or "")
        if block.hp is None or abs(average(dice) - block.hp) <= 1:
            return str(dice)
    if block.hp is None:
        raise BadInput("it has no HP, and no Hit Dice that can be read")
    return max(block.hp, 1)


def _defences(block: StatBlock) -> tuple[dict[str, list[str]], list[str]]:
    fields: dict[str, list[str]] = {}
    notes_only = list(block.notes_only)
    for label, phrase in block.defences.items():
        entries, rest = read_defences(phrase)
        field = label.partition(" ")[0]
        fields[field] = list(dict.fromkeys([*fields.get(field, ()), *entries]))
        notes_only += (
            f"{'resistance' if field == 'affinity' else label}: {clause}" for clause in rest
        )
    return fields, notes_only


def _reminders(block: StatBlock) -> dict[str, str]:
    """Any foe dies at 0 HP, so where its regeneration has a word on that, the game master is told."""
    stubborn = any(
        powers.is_regeneration(p) and re.search(r"\b0 (hit points|HP)", p.text)
        for p in block.powers
    )
    reminders = {
        "turn": powers.attack_line(block),
        "down": "It may not be dead: see Regeneration in its notes" * stubborn,
    }
    return {moment: text for moment, text in reminders.items() if text}


def _notes(block: StatBlock, notes_only: list[str]) -> str:
    """Everything word for word, so that nothing is lost in what the rules made of it."""
    lines = [capital(line) for line in (_NO_HP * (block.hp == 0), *notes_only)]
    lines += [f"Attacks: {block.attacks}"] if block.attacks else []
    for use, name, text in dict.fromkeys(block.powers):
        lines.append(f"{name or capital(use)}{f' ({use})' * bool(name and use != 'trait')}: {text}")
    lines.append("; ".join(f"{label}: {fact}" for label, fact in block.facts.items() if fact))
    return "\n".join([*filter(None, lines), f"From {block.origin.rstrip(', ')}.\n"])
