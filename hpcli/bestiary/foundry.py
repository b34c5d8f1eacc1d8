"""MythCraft's actors for Foundry. What that system derives when it runs is worked out here."""

import re
from typing import Any

from .fields import Field, Found, Meaning, Monster, Skipped, as_list, prose, table
from .numbers import read_number

FORMAT = "MythCraft for Foundry"

_DEFENCES: tuple[Meaning, ...] = (
    "immune", "resist", "vulnerable", "affinity", "absorb", "reduction", "threshold",
)  # fmt: skip
_USES: dict[str, Meaning] = {"action": "action", "turn": "action", "reaction": "reaction"}
_FACTS = ("size", "tags", "attributes", "defenses", "movement", "senses", "traits", "actions")
# A character's hit die, by the highest Endurance that has it. Any higher Endurance has a d12.
_HIT_DICE = {2: 4, 5: 6, 8: 8, 11: 10}
_BASE_HP = 10


def is_actor(data: object) -> bool:
    return "name" in table(data) and isinstance(table(data).get("system"), dict)


def read_actor(actor: dict[str, Any], label: str) -> Found:
    """Return the fields of an actor, or why it is none of MythCraft's. Its `lp` is Luck."""
    place = f"{label}, {prose(actor['name'])}"
    system = actor["system"]
    game = _at(actor, "_stats.systemId") or _at(actor, "flags.exportSource.system")
    if game and game != "mythcraft":
        return Skipped(place, f"it is an actor of Foundry's {prose(game)} system, not of MythCraft")
    is_character = actor.get("type") == "character"
    if _at(system, "hp.max") == 0 and not is_character:
        return Skipped(place, "it has 0 HP, so it is an empty stub")
    if not game and _at(system, "attributes.awr") is None and _at(system, "defenses.ar") is None:
        return Skipped(place, "it is an actor of another Foundry system than MythCraft")

    fields = [
        Field("name", actor["name"]),
        *(_character_fields(system) if is_character else [Field("hp.max", _at(system, "hp.max"))]),
        Field("level", system.get("level")),
        Field("defenses.ar", _armor(system), "armor"),
        Field("attributes.awr", _at(system, "attributes.awr") or 0, "awareness"),
        Field("initiative.bonus", _at(system, "initiative.bonus") or None, "initiative extra"),
        Field("initiative.override", _at(system, "initiative.override"), "initiative"),
        *_defence_fields(system),
    ]
    for item in as_list(actor.get("items")):
        fields.append(_power_field(table(item), system))
    for key in _FACTS:
        fields.append(Field(key, _text(system.get(key)), "note"))
    source = table(system.get("source"))
    fields.append(Field("book", source.get("book"), "source"))
    fields.append(Field("page", source.get("page")))
    fields.append(Field("license", source.get("license")))
    return Monster(place, FORMAT, fields)


def _at(data: object, path: str) -> Any:
    """Return the value at a path such as `hp.max`, or None if there is none."""
    for key in path.split("."):
        data = table(data).get(key)
    return data


def _whole(value: object) -> int:
    number = read_number(value)
    return number.value if number else 0


def _character_fields(system: dict[str, Any]) -> list[Field]:
    """Return what only a character has. Its maximum HP come from its level and its Endurance."""
    endurance = _whole(_at(system, "attributes.end"))
    die = min((sides for most, sides in _HIT_DICE.items() if endurance <= most), default=12)
    level = _whole(system.get("level", 1))
    max_hp = Field("level and attributes.end", _BASE_HP + level * (die + 1), "hp")
    if system.get("hpOverride") is not None:
        max_hp = Field("hpOverride", system["hpOverride"], "hp")
    return [
        max_hp,
        Field("hit die", f"d{die}", "hit die"),
        Field("hp.value", _at(system, "hp.value"), "current hp"),
        Field("sp.max", _at(system, "sp.max"), "spell points"),
        Field("attributes.cha", _at(system, "attributes.cha"), "charisma"),
    ]


def _armor(system: dict[str, Any]) -> object:
    """Return the Armor Rating with its bonus, or its formula if that is more than a sum."""
    formula = _at(system, "defenses.ar")
    if formula is None:
        return None
    rating = _sum(formula, system)
    if rating is None:
        return f"formula {prose(formula)}"
    return rating + _whole(_at(system, "bonuses.ar"))


def _sum(formula: object, system: dict[str, Any]) -> int | None:
    """Return the value of a sum of numbers and attributes, such as `12 + @DEX`, or else None."""
    text = _with_attributes(prose(formula), system).replace(" ", "")
    if not re.fullmatch(r"[-+]?\d{1,6}([-+]\d{1,6})*", text):
        return None
    return sum(int(term) for term in re.findall(r"[-+]?\d+", text))


def _with_attributes(formula: str, system: dict[str, Any]) -> str:
    """Return a formula with the actor's numbers in place of `@DEX` or `@attributes.dex`."""

    def value_of(found: re.Match[str]) -> str:
        sign, name = found.groups(default="")
        value = table(system.get("attributes")).get(name.lower())
        if not isinstance(value, int):
            return found[0]
        if not sign:
            return str(value)
        return f"{-value:+}" if sign == "-" else f"{value:+}"

    return re.sub(r"(?: ?([-+]) ?)?@(?:attributes\.)?(\w+)", value_of, formula)


def _defence_fields(system: dict[str, Any]) -> list[Field]:
    """Return a field for each defence. An older schema keeps some of them under `conditions`."""
    fields = []
    for group in ("conditions", "damage"):
        for key in _DEFENCES:
            value = _at(system, f"{group}.{key}")
            if key == "reduction" and isinstance(value, dict):
                bypasses = prose(value.get("bypasses"))
                value = f"{prose(value['value'])}/{bypasses}" if value.get("value") else None
            fields.append(Field(f"{group}.{key}", value or None, key))
    return fields


def _power_field(item: dict[str, Any], actor: dict[str, Any]) -> Field:
    """Return the field for one item, with its attack, save and damage as a book prints them."""
    system = table(item.get("system"))
    sentences = []
    bonus = _sum(system.get("attackBonus") or 0, actor)
    if system.get("hasAttack") and bonus is not None:
        sentences.append(f"{bonus:+} vs {prose(system.get('defenseTarget', 'ar')).upper()}.")
    difficulty = _sum(system.get("saveDC"), actor)
    if system.get("hasSave") and difficulty is not None:
        sentences.append(f"DC {difficulty} {prose(system.get('saveAttribute')).upper()}.")
    damage = []
    for part in as_list(system.get("damage")):
        if formula := prose(table(part).get("formula")):
            damage.append(f"{_with_attributes(formula, actor)} {prose(part.get('type'))}")
    if damage:
        sentences.append(" plus ".join(damage) + ".")
    sentences.append(_text(system.get("description")))

    power = {"name": item.get("name"), "usage": _usage(system, actor), "desc": " ".join(sentences)}
    return Field("items", power, _USES.get(prose(system.get("category")), "trait"))


def _usage(system: dict[str, Any], actor: dict[str, Any]) -> str:
    """Return an item's limit in the words of a stat block, such as `2 uses` or `Recharge 5-6`."""
    limits = []
    if uses := _sum(_at(system, "uses.maxFormula"), actor):
        limits.append(f"{uses} uses")
    if recharge := prose(_at(system, "uses.recharge")):
        limits.append(f"Recharge {recharge}")
    return ", ".join(limits)


def _text(value: object) -> str:
    """Return a description, with Foundry's `[[/damage 1d6 fire avg]]` as `1d6 fire`."""
    parts = list(value.values()) if "value" in table(value) and isinstance(value, dict) else [value]
    texts = []
    for part in parts:
        if isinstance(part, str):
            part = re.sub(r"\[\[/\w+ ([^\[\]]{0,200}?)(?: avg)?\]\]", r"\1", part)
        texts.append(part)
    return prose(texts)
