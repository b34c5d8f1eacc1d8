"""A spreadsheet saved as CSV or TSV, with a row for each monster."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice

from hpcli.rules.errors import BadInput
from hpcli.rules.words import capital, fold, slug

from .statblock import (
    Found,
    Power,
    StatBlock,
    attempt,
    hit_dice,
    hit_points,
    modifier,
    prose,
    whole,
)

_HEADINGS = {
    "name": ("name", "monster", "creature", "monster-name", "creature-name", "npc"),
    "hp": ("hp", "hit-points", "hitpoints", "max-hp", "hp-max", "avg-hp", "average-hp", "health"),
    "hd": ("hd", "hit-dice", "hitdice", "hit-die"),
    "armor": ("ac", "ar", "armor", "armour", "armor-class", "armour-class", "armor-rating"),
    "initiative": (
        "init",
        "initiative",
        "initiative-bonus",
        "init-bonus",
        "init-mod",
        "initiative-modifier",
        "awr",
    ),
    "attacks": ("attacks", "attack", "actions", "attack-parameters"),
    "regeneration": ("regen", "regeneration"),
    "immune": ("immune", "immunities", "damage-immunities"),
    "immune to conditions": ("condition-immunities",),
    "affinity": ("resist", "resistance", "resistances", "damage-resistances"),
    "vulnerable": ("vulnerable", "vulnerability", "vulnerabilities", "damage-vulnerabilities"),
}
_MEANINGS = {heading: meaning for meaning, headings in _HEADINGS.items() for heading in headings}
_DEFENCES = ("immune", "immune to conditions", "affinity", "vulnerable")
_DIE_SIZES = ("4", "6", "8", "10", "12", "20")
_MOST_TITLE_ROWS = 20

Row = list[tuple[str, str]]  # each cell under its heading


def read(text: str, label: str) -> Iterator[Found]:
    try:
        delimiter, above = _find_headings(text, label)
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        headings, *rows = islice(([prose(cell) for cell in row] for row in reader), above, None)
    except csv.Error as error:
        raise BadInput(
            f"{label} is not CSV: {error}.", "Check its quotes, or save it again as CSV."
        ) from None
    numbered = [
        (number, row) for number, row in enumerate(rows, above + 2) if any(row) and row != headings
    ]
    dice = [
        _cell(list(zip(headings, row, strict=False)), "hd", strict=False) for _, row in numbered
    ]
    # With a level beside it, a column of nothing but 6, 8 and 10 is the size of each die.
    sized = "level" in map(slug, headings) and all(
        die.removeprefix("d") in _DIE_SIZES for die in dice if die.strip("0")
    )
    return (
        attempt(f"{label}, row {number}", _monster, headings, row, sized)
        for number, row in numbered
    )


def _find_headings(text: str, label: str) -> tuple[str, int]:
    """The delimiter, and how many rows stand above the headings."""
    for delimiter in ",;\t":
        rows = csv.reader(
            io.StringIO(text[:100_000], newline=""), delimiter=delimiter, skipinitialspace=True
        )
        for above, row in enumerate(islice(rows, _MOST_TITLE_ROWS)):
            meanings = set(map(_meaning, row))
            if "name" in meanings and meanings & {"hp", "hd"}:
                return delimiter, above
    raise BadInput(f"{label} has no row of headings.", "It needs one with Name, and with HP or HD.")


def _meaning(heading: str) -> str | None:
    return _MEANINGS.get(slug(heading[:60].partition("(")[0]))


def _cell(row: Row, meaning: str, *, strict: bool = True) -> str:
    cells = list(
        dict.fromkeys(
            _plainly(cell) for heading, cell in row if cell and _meaning(heading) == meaning
        )
    )
    if strict and len(cells) > 1:
        raise BadInput(
            f"two columns give its {meaning}, as {cells[0][:20]!r} and {cells[1][:20]!r}"
        )
    return "".join(cells[:1])


def _plainly(cell: str) -> str:
    """Drop a spreadsheet's `.00` or `E+01` from a whole number. `1.000` may be a thousand."""
    is_number = re.fullmatch(r"-?\d{1,7}([.,]\d{1,2})?|\d([.,]\d{1,6})?[eE]\+0?\d", cell)
    return (
        str(int(number))
        if is_number and (number := float(cell.replace(",", "."))).is_integer()
        else cell
    )


def _monster(headings: list[str], cells: list[str], sized: bool) -> StatBlock:
    if any(cells[len(headings) :]):
        raise BadInput(
            "it has more cells than there are headings, so a comma may want quotes around it"
        )
    row = list(zip(headings, cells, strict=False))
    if fold(name := _cell(row, "name")) in ("total", "totals", "sum", "average"):
        raise BadInput(f"{name!r} is a sum of the rows, and no monster")
    hp, dice = hit_points(_cell(row, "hp"))
    regains = _cell(row, "regeneration")
    regeneration = f"Regains {regains} HP each round." if regains.isdigit() else regains
    return StatBlock(
        name=name,
        origin="a spreadsheet",
        hp=hp,
        hit_dice=dice or (_dice_by_level(row, hp) if sized else hit_dice(_cell(row, "hd"))),
        armor=_cell(row, "armor"),
        initiative=whole(_cell(row, "initiative"), "initiative"),
        defences={field: _cell(row, field) for field in _DEFENCES},
        attacks=_attacks(_cell(row, "attacks")),
        powers=[Power("trait", "Regeneration", regeneration)] if regains.strip("0") else [],
        facts={heading: cell for heading, cell in row if _meaning(heading) in (None, "hd")},
    )


def _dice_by_level(row: Row, hp: int | None) -> str | None:
    others = {slug(heading): cell for heading, cell in row}
    level, die = whole(others.get("level"), "level"), _cell(row, "hd")
    if hp is None and die.isdigit():
        raise BadInput(f"its HD could mean {die}d8 or {level}d{die}; give it HP, or write the dice")
    sides = whole(die.removeprefix("d"), "hd")
    return f"{level}d{sides}{level * modifier(others.get('con')):+}" if level and sides else None


def _attacks(written: str) -> str:
    """Return the attacks as written, or spell out lists of name, to-hit, damage bonus and dice."""
    try:
        lines = []
        for name, to_hit, bonus, *dice in json.loads(written):
            if dice:
                damage = "+".join(f"{dice.count(sides)}d{sides}" for sides in dict.fromkeys(dice))
                signed_bonus = f"{bonus:+}"  # raises unless it is a number
                if bonus:
                    damage += signed_bonus
            else:
                damage = str(bonus)
            lines.append(f"{capital(name)} {to_hit:+}, {damage}")
    except (ValueError, TypeError, RecursionError):
        return written
    attacks = []
    for line in dict.fromkeys(lines):
        times = lines.count(line)
        attacks.append(f"{times}x {line}" if times > 1 else line)
    return "; ".join(attacks)
