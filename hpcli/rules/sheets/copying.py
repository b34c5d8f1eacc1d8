"""Creatures as sheets that can be taken elsewhere: into an encounter, or into another party."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Condition, Creature
from hpcli.rules.names.copies import stem_and_number
from hpcli.rules.schema.records import to_plain_data
from hpcli.rules.words import split_number

Sheet = dict[str, Any]

# What play has done to a foe, and a fresh copy starts without.
_FROM_PLAY = ("hp", "lp", "sp", "shield", "death_points", "dead", "away", "used_today")
# These speak of others, who do not come along.
_ABOUT_OTHERS = ("summoned_by", "slap_pending", "slap_by", "slap_round")


def character_sheet(creature: Creature) -> Sheet:
    """Return a character as they are, without what ties them to their party's clock or fight."""
    conditions = []
    for condition in creature.conditions:
        if not condition.timed:
            conditions.append(condition._replace(until=None, calendar=None))
    sheet = _sheet(creature._replace(conditions=tuple(conditions)), _ABOUT_OTHERS)
    # Left out, these would be read as full.
    sheet["hp"] = creature.hp
    if creature.max_sp:
        sheet["sp"] = creature.sp
    return sheet


def encounter_sheets(foes: Iterable[Creature]) -> dict[str, Sheet]:
    """Return the sheets of an encounter that brings these foes back at full health.

    Numbered copies that are alike become one sheet, which lists the HP of each.
    """
    kinds: dict[str, list[Creature]] = defaultdict(list)
    for foe in foes:
        stem, _ = stem_and_number(foe.key)
        kinds[stem].append(foe)

    sheets = {}
    for stem, copies in kinds.items():
        if shared := _sheet_of_copies(copies):
            sheets[stem.replace("_", "-")] = shared
        else:
            sheets.update({foe.key: _fresh_sheet(foe) for foe in copies})
    return sheets


def _sheet_of_copies(copies: Sequence[Creature]) -> Sheet | None:
    """Return one sheet for several foes, or None if they differ in more than number and HP."""
    sheets = []
    for foe in copies:
        name, _ = split_number(foe.name)
        sheets.append(_fresh_sheet(foe._replace(name=name, max_hp=copies[0].max_hp)))
    sheet = sheets[0]
    if len(copies) == 1 or any(other != sheet for other in sheets):
        return None
    sheet["count"] = len(copies)
    hit_points = [foe.max_hp for foe in copies]
    if len(set(hit_points)) > 1:
        sheet["max_hp"] = hit_points
    if sheet.get("group") in [foe.key for foe in copies]:
        sheet["group"] = True
    return sheet


def _fresh_sheet(foe: Creature) -> Sheet:
    """Return a foe as it was before any play."""
    traits = [
        condition._replace(stopped=None) for condition in foe.conditions if _is_trait(condition)
    ]
    sheet = _sheet(foe._replace(conditions=tuple(traits)), (*_FROM_PLAY, *_ABOUT_OTHERS))
    for counter in sheet.get("counters", {}).values():
        del counter["now"]
    return sheet


def _is_trait(condition: Condition) -> bool:
    """Return whether a condition is a part of what a foe is, as regeneration without an end is."""
    has_an_end = condition.timed or condition.until or condition.until_rest
    return condition.heals is not None and not has_an_end


def _sheet(creature: Creature, left_out: Sequence[str]) -> Sheet:
    """Return the fields that are not at their default, and then the user's own keys."""
    plain = to_plain_data(creature._replace(counters=FrozenMap()), defaults=False)
    sheet: Sheet = {"name": creature.name}
    if not creature.nature.is_marker:
        sheet["max_hp"] = creature.max_hp
    for field, value in plain.items():
        if field not in left_out:
            sheet[field] = value
    if creature.counters:
        sheet["counters"] = to_plain_data(creature.counters)
    sheet.update(to_plain_data(creature.own))
    return sheet
