"""MythCraft's actors for Foundry: JSON, in the game's own terms.

Its `lp` is Luck, and no Life Points.
"""

import html
import re
from typing import Any

from hpcli.rules.errors import BadInput

from .statblock import Power, StatBlock, Use, prose, table, whole

_USES: dict[str, Use] = {"action": "action", "turn": "action", "reaction": "reaction"}
_LISTS = ("immune", "resist", "vulnerable", "affinity")
_FACTS = (
    "level",
    "size",
    "tags",
    "attributes",
    "defenses",
    "movement",
    "senses",
    "traits",
    "actions",
)
_WORD = r"[^\W\d]+"


def fits(data: object) -> bool:
    return "name" in table(data) and isinstance(table(data).get("system"), dict)


def read(actor: dict[str, Any]) -> StatBlock:
    system = actor["system"]
    if "max" not in table(system.get("hp")):
        raise BadInput("it has no system.hp.max, so it is no actor of MythCraft's")
    if not (hp := whole(system["hp"]["max"], "hp.max")):
        raise BadInput("it has 0 HP, so it is an empty stub")
    # An older schema keeps two of the defences with the conditions.
    older = {
        key: value
        for key, value in table(system.get("conditions")).items()
        if key in (*_LISTS, "absorb")
    }
    read_apart = {
        key: (_defence(key, value), value)
        for key, value in (*older.items(), *table(system.get("damage")).items())
        if prose(value)
    }
    source = table(system.get("source"))
    facts = {key.capitalize(): _text(system.get(key)) for key in _FACTS}
    items = actor.get("items")
    return StatBlock(
        name=prose(actor["name"]),
        origin=f"MythCraft for Foundry, {prose(source.get('book'))}",
        hp=hp,
        armor=prose(table(system.get("defenses")).get("ar")),
        initiative=whole(table(system.get("attributes")).get("awr"), "awr"),
        fields={key: field for key, (field, _) in read_apart.items() if field},
        notes_only=[
            f"{key}: {prose(value)}" for key, (field, value) in read_apart.items() if field is None
        ],
        powers=[_power(table(item)) for item in (items if isinstance(items, list) else ())],
        facts=facts
        | {"Source": prose({key: source.get(key) for key in ("book", "page", "license")})},
    )


def _defence(key: str, value: object) -> object:
    """A defence as a sheet has it, or None if it is more than that can say."""
    if key == "reduction" and isinstance(value, dict):
        bypasses = re.split(r"\s*(?:[,/]|\bor\b)\s*", prose(value.get("bypasses")))
        value = "/".join(filter(None, [prose(value.get("value")) or "0", *bypasses]))
    written = prose(value).lower()
    if key in ("reduction", "threshold"):
        written = re.sub(r"\s*/\s*", "/", written)
        if not re.fullmatch(rf"\d{{1,6}}(/{_WORD})*", written):
            return None
        return int(written) if written.isdigit() else written
    entries = re.split(r"\s*[,;]\s*", written)
    if key in _LISTS:
        return (
            entries
            if all(re.fullmatch(rf"{_WORD}( \d+)?(/{_WORD})*", entry) for entry in entries)
            else None
        )
    if key == "absorb" and all(re.fullmatch(rf"{_WORD} \d{{1,6}}", entry) for entry in entries):
        return {type: int(points) for type, points in map(str.split, entries) if int(points)}
    return None


def _power(item: dict[str, Any]) -> Power:
    system = table(item.get("system"))
    uses = prose(table(system.get("uses")).get("maxFormula"))
    name = prose(item.get("name"))
    if uses:
        name += f" ({uses} uses)"
    return Power(
        _USES.get(prose(system.get("category")), "trait"), name, _text(system.get("description"))
    )


def _text(value: object) -> str:
    """Without HTML, and with Foundry's `[[/damage 1d6 fire avg]]` as `1d6 fire`."""
    written = prose(list(value.values()) if isinstance(value, dict) and "value" in value else value)
    written = re.sub(r"\[\[/\w+ ([^\[\]]*?)(?: avg)?\]\]", r"\1", written)
    return prose(
        html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br ?/?>|</li>", "\n", written)))
    )
