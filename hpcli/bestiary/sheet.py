"""The step that all formats share: from a monster's labelled fields to its sheet."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hpcli.files.bestiary_folder import overlaid
from hpcli.model.errors import BadInput
from hpcli.model.records import value_in
from hpcli.model.words import capital

from . import abilities, powers
from .attacks import attack_line, printed_attacks
from .defences import read_defences
from .fields import Field, prose
from .headings import Headings, looks_like_a_rule, rank
from .hit_points import MaxHp, NoHitPoints, max_hp
from .numbers import has_another_number, is_blank, read_armor, read_number
from .powers import Power
from .statblock import StatBlock, Topic, quoted

Sheet = dict[str, Any]

# These can be 0 and still say something.
_NUMBERS = ("armor", "morale")
_LONG_FACT = 80


class Converted(NamedTuple):
    """A monster's sheet, with what the game master should know about how it was read."""

    sheet: Sheet
    origin: str  # the format, and the book if the source names one
    sources: Mapping[Topic, Sequence[Field]]  # the fields that gave the sheet its numbers
    unread_rules: Sequence[str]  # the names of fields that look like rules, but are only notes
    notes_only: int  # how many defences and traits are only in its notes
    warnings: Sequence[str]


def convert(
    block: StatBlock, format: str, inherited: Sheet | None = None, *, keep_listed_hp: bool = False
) -> Converted:
    """Return the sheet for a stat block. Raise `BadInput` if it has no name, or no certain HP.

    `inherited` is the sheet of an entry of the bestiary that the monster extends.
    `keep_listed_hp` is for the very foes of one room: see `max_hp`.
    """
    name = read_name(block)
    try:
        hp = max_hp(block, keep_listed=keep_listed_hp)
    except NoHitPoints:
        inherited_hp = value_in(inherited or {}, "max_hp")
        if inherited_hp is None or block.all("hp"):
            raise
        hp = MaxHp(inherited_hp)
    for field in block.all("invalid"):
        if Headings().meaning_of(field.name) not in (None, "source"):
            block.warn(f"its {field.name} is not valid YAML, so it is only in the notes")
    initiative = abilities.initiative(block)
    defences = read_defences(block)
    all_powers = powers.read_powers(block)
    regeneration = powers.regeneration(all_powers)
    attacks = printed_attacks(block)
    sheet: Sheet = {
        "name": name,
        "max_hp": hp.for_sheet,
        "armor": armor(block),
        "awr": initiative,
        "morale": _morale(block),
        **defences.fields,
        "conditions": [regeneration] if regeneration else None,
    }

    leftovers = block.leftovers()
    facts = _facts(leftovers)
    origin = " ".join(f"{format}, {block.text('source')}".split()).rstrip(",")
    remarks = [capital(remark) for remark in (*block.warnings, *defences.unread)]
    sheet["counters"] = powers.counters(all_powers, facts)
    sheet["remind"] = _reminders(attacks, all_powers)
    sheet["notes"] = _notes(remarks, attacks, all_powers, facts, origin)
    sheet = _without_empty_fields(sheet)
    if inherited is not None:
        sheet = _extend(inherited, sheet, has_initiative=initiative is not None)

    unread_traits = _traits_without_rules(all_powers, regenerates=bool(regeneration))
    return Converted(
        sheet=sheet,
        origin=origin,
        sources=block.sources,
        unread_rules=_unread_rules(leftovers),
        notes_only=len(defences.unread) + len(unread_traits),
        warnings=block.warnings,
    )


def read_name(block: StatBlock) -> str:
    """Return the monster's name. Raise `BadInput` if it has none, or is a spreadsheet's sum."""
    field = block.first("name")
    name = " ".join(block.text("name").strip("*").split())
    if field is None or not name:
        raise BadInput("it has no name")
    block.use_up(field)
    if name.lower() in ("total", "totals", "sum", "average"):
        raise BadInput(f"{name!r} is a sum of the rows, and no monster")
    return name


def armor(block: StatBlock) -> int | str | None:
    """Return the armour as a number, or as its text if that has no number to take."""
    fields = block.all("armor")
    for field in fields:
        number = read_armor(field.value)
        if number is None:
            continue
        block.credit("armour", field)
        if not number.rest:
            block.use_up(field)
        usual_rest = re.split(r"(?i);|\btouch\b|\bflat", number.rest)[0]  # as Pathfinder prints it
        if has_another_number(usual_rest):
            block.warn(f"only the first number of {quoted(field)} is used for its armour")
        _warn_of_another_armor(block, field, number.value)
        return number.value
    if not fields:
        return None
    block.credit("armour", fields[0])
    block.use_up(fields[0])
    block.warn(f"its {quoted(fields[0])} is no number, so it is kept as text")
    return prose(fields[0].value)


def _warn_of_another_armor(block: StatBlock, used: Field, value: int) -> None:
    """Warn if a field with as good a heading as the one that is used has another number."""
    for field in block.all("armor"):
        number = read_armor(field.value)
        if number and number.value != value and rank(field) == rank(used):
            block.warn(f"its armour is taken from {quoted(used)}, but it also has {quoted(field)}")
            return


def _morale(block: StatBlock) -> int | None:
    """Return the number that the field for morale starts with, if any."""
    field = block.first("morale")
    if field is None:
        return None
    number = read_number(field.value)
    if number is None:
        return None
    if not number.rest:
        block.use_up(field)
    return number.value


def _facts(fields: Sequence[Field]) -> str:
    """Return fields as text: the short ones together on one line, and each long one on its own."""
    texts = [f"{field.name}: {prose(field.value)}" for field in fields]
    lines = [text for text in texts if len(text) > _LONG_FACT]
    if short := [text for text in texts if len(text) <= _LONG_FACT]:
        lines.insert(0, "; ".join(short))
    return "\n".join(lines)


def _without_empty_fields(sheet: Sheet) -> Sheet:
    kept = {}
    for field, value in sheet.items():
        if value or (field in _NUMBERS and value == 0):
            kept[field] = value
    return kept


def _extend(inherited: Sheet, own: Sheet, *, has_initiative: bool) -> Sheet:
    """Return an entry's sheet with a monster's own fields over it, and the notes of both."""
    sheet = overlaid(inherited, own)
    if has_initiative and "awr" not in own:  # its own bonus is 0
        sheet.pop("awr", None)
    sheet["notes"] = own["notes"] + prose(inherited.get("notes"))
    return sheet


def _unread_rules(leftovers: Sequence[Field]) -> list[str]:
    """Return the names of the fields that nothing understood, although they look like rules."""
    names = []
    for field in leftovers:
        if field.meaning is None and looks_like_a_rule(field) and not is_blank(field.value):
            names.append(field.name)
    return names


def _traits_without_rules(all_powers: Sequence[Power], *, regenerates: bool) -> list[Power]:
    """Return the traits that became neither a counter nor the sheet's regeneration."""
    traits = []
    for power in all_powers:
        if power.use != "trait" or powers.counter(power):
            continue
        if regenerates and powers.is_regeneration(power):
            continue
        traits.append(power)
    return traits


def _reminders(attacks: str, all_powers: Sequence[Power]) -> dict[str, str]:
    """Return what to remind the game master of on the monster's turn, and when it goes down."""
    reminders = {}
    if line := attack_line(attacks, all_powers):
        reminders["turn"] = line
    # Every foe dies at 0 HP, but the text of its regeneration may say otherwise.
    for power in all_powers:
        if powers.is_regeneration(power) and re.search(r"\b0 (hit points|HP)", power.text):
            reminders["down"] = "It may not be dead: see Regeneration in its notes"
    return reminders


def _notes(
    remarks: Sequence[str], attacks: str, all_powers: Sequence[Power], facts: str, origin: str
) -> str:
    """Return the remarks, and then the stat block word for word, so that nothing is lost."""
    lines = list(remarks)
    if attacks:
        lines.append(f"Attacks: {attacks}")
    for power in all_powers:
        lines.append(f"{_power_heading(power)}: {power.text}".removesuffix(": "))
    if facts:
        lines.append(facts)
    lines.append(f"From {origin}.\n")
    return "\n".join(lines)


def _power_heading(power: Power) -> str:
    """Return `Bite (action)`, only the name of a trait, or only the use if there is no name."""
    if not power.name:
        return capital(power.use)
    if power.use == "trait":
        return power.name
    return f"{power.name} ({power.use})"
