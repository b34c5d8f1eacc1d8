"""Monsters in JSON. The shape of each table says which of three kinds it is.

They are the records of lists such as 5e-database and Open5e, the stat blocks and backups of
Improved Initiative, and MythCraft's actors for Foundry.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from hpcli.model.errors import BadInput

from .fields import (
    DEFENCES,
    USES,
    Field,
    Found,
    Headings,
    Meaning,
    Monster,
    Skipped,
    as_list,
    prose,
    table,
    unpacked,
)
from .numbers import read_number

_MOST_WRAPPERS = 3  # a list may stand inside others, as in `{"data": {"results": [...]}}`

_LIST_FORMAT = "a JSON list"
_LIST_BOOKKEEPING = (
    "index", "slug", "key", "url", "route", "image", "img_main", "img_url", "updated_at",
)  # fmt: skip
# Open5e has one list of actions, each of which says what kind it is, such as `BONUS_ACTION`.
_OPEN5E_USES = {use.upper().replace(" ", "_"): use for use in USES}
# Open5e's own data files keep a monster's traits and actions in files of their own.
_PARTS: dict[str, Meaning] = {"api_v2.creaturetrait": "trait", "api_v2.creatureaction": "action"}

# A backup of Improved Initiative is one table with a key for each thing. Older ones copy the
# browser's storage, in which each key has a prefix, and each value is JSON in a string.
_BACKUP_KEY = re.compile(
    r"(?:ImprovedInitiative\.)?(Creatures|PersistentCharacters|PlayerCharacters)\..+", re.DOTALL
)
_BACKUP_BOOKKEEPING = ("Id", "Version", "Path", "LastUpdateMs", "ImageURL", "Player")

_FOUNDRY_USES: dict[str, Meaning] = {"action": "action", "turn": "action", "reaction": "reaction"}
_FACTS = ("size", "tags", "attributes", "defenses", "movement", "senses", "traits", "actions")
# A character's hit die, by the highest Endurance that has it. Any higher Endurance has a d12.
_HIT_DICE = {2: 4, 5: 6, 8: 8, 11: 10}
_BASE_HP = 10
_ROLL = re.compile(r"\[\[/\w+ ([^\[\]]{0,200}?)(?: avg)?\]\]")


def read(text: str, label: str, headings: Headings) -> list[Found]:
    """Return the monsters of a JSON text. Raise `BadInput` if it is no JSON, or holds none."""
    try:
        data = json.loads(text)
    except RecursionError:
        raise BadInput(f"{label} is not JSON that can be read: it is nested too deep.") from None
    except ValueError as error:
        raise BadInput(f"{label} is not JSON: {error}.") from None
    found = list(_read_backup(table(data), label)) or _search([data], label, headings)
    if not found:
        hint = "If its HP have another name, give that with --map hp=KEY."
        raise BadInput(f"{label} holds nothing that has a name and HP.", hint)
    return found


def _search(container: object, label: str, headings: Headings, depth: int = 0) -> list[Found]:
    """Return the monsters that are the items of a list or a table, or else those inside them.

    Where some items are monsters, each other item of a list is reported as skipped.
    """
    if depth > _MOST_WRAPPERS:
        return []
    is_list = isinstance(container, list)
    items = dict(enumerate(as_list(container), start=1)) if is_list else table(container)
    results = {key: _read_item(key, item, label, headings) for key, item in items.items()}
    if not any(results.values()):
        return [one for item in items.values() for one in _search(item, label, headings, depth + 1)]
    return [
        result or Skipped(_place(key, items[key], label), "it has no name, or no HP")
        for key, result in results.items()
        if result or is_list
    ]


def _read_item(key: str | int, item: object, label: str, headings: Headings) -> Found | None:
    """Return the monster in an item, or None if it is none. A key of a table may name it."""
    if not isinstance(item, dict):
        return None
    try:
        if "name" in item and isinstance(item.get("system"), dict):
            return _read_actor(item, label)
        if "Name" in item and "Value" in table(item.get("HP")):
            return _read_improved_initiative(item, label)
        monster = _read_record(item, _place(key, item, label))
        if monster.is_part:
            return monster
        meanings = headings.meanings_in(monster.fields)
    except BadInput as error:
        return Skipped(_place(key, item, label), str(error))
    if not meanings & {"hp", "dice"}:
        return None
    if "name" in meanings:
        return monster
    if isinstance(key, str) and "armor" in meanings:
        return monster._replace(fields=[Field("key", key, "name"), *monster.fields])
    return None


def _place(key: str | int, item: object, label: str) -> str:
    fields = table(table(item).get("fields", item))
    name = fields.get("name") or fields.get("Name")
    return f"{label}, {prose(name)}" if isinstance(name, str) else f"{label}, item {prose(key)}"


def _at(data: object, path: str) -> Any:
    """Return the value at a path such as `hp.max`, or None if there is none."""
    for key in path.split("."):
        data = table(data).get(key)
    return data


# Lists such as 5e-database and Open5e


def _read_record(record: dict[str, Any], place: str) -> Monster:
    model = prose(record.get("model"))
    inner = record.get("fields")  # as Django saves a row of a database
    if not model or not isinstance(inner, dict):
        return Monster(place, _LIST_FORMAT, _record_fields(record))
    if model in _PARTS:
        field = _listed_power("actions", inner, _PARTS[model])
        return Monster(place, _LIST_FORMAT, [field], id=prose(inner.get("parent")), is_part=True)
    return Monster(place, _LIST_FORMAT, _record_fields(inner), id=prose(record.get("pk")))


def _record_fields(record: dict[str, Any]) -> list[Field]:
    record = record | table(record.get("resistances_and_immunities"))
    fields: list[Field] = []
    for key, value in record.items():
        if key in _LIST_BOOKKEEPING or key == "resistances_and_immunities" or value is False:
            continue
        if record.get(f"{key}_display"):
            continue  # only the phrase beside this list says `from nonmagical attacks`
        if key in ("actions", "special_abilities", "traits") and isinstance(value, list):
            use: Meaning = "action" if key == "actions" else "trait"
            fields.extend(_listed_power(key, item, use) for item in value)
        elif key == "proficiencies":
            skills = [_named_number(item, "proficiency.name", "value") for item in as_list(value)]
            fields.append(Field(key, skills))
        else:
            fields.append(Field(prose(key), value))
    return fields


def _listed_power(key: str, item: object, use: Meaning) -> Field:
    """Return the field for one trait or action, with any limit in the words of a stat block."""
    if not isinstance(item, dict):
        return Field(key, [item], use)
    use = _OPEN5E_USES.get(prose(item.get("action_type")), use)
    usage = _listed_usage(item)
    return Field(key, item | {"usage": usage} if usage else item, use)


def _listed_usage(power: dict[str, Any]) -> str:
    """Return a power's limit as `3/Day` or `Recharge 5-6`, from either list's way of giving it."""
    limit = table(power.get("usage") or power.get("usage_limits"))
    kind = prose(limit.get("type") or power.get("uses_type")).lower().replace("_", " ")
    number = prose([*map(limit.get, ("times", "min_value", "param")), power.get("uses_param")])
    if kind == "per day":
        return f"{number}/Day"
    if kind == "recharge on roll":
        return "Recharge 6" if number == "6" else f"Recharge {number}-6"
    if kind == "recharge after rest":
        length = "Long" if limit.get("rest_types") == ["long"] else "Short or Long"
        return f"Recharges after a {length} Rest"
    return ""


def _named_number(item: object, name: str, number: str) -> object:
    """Return `Stealth 6` for the table of a skill or a save, given the paths to its two parts."""
    return f"{prose(_at(item, name))} {prose(_at(item, number))}" if _at(item, name) else item


# Improved Initiative


def _read_backup(backup: dict[str, Any], label: str) -> Iterator[Found]:
    """Yield the monsters and the characters of a backup. Its spells and encounters are left."""
    for key, value in backup.items():
        kind = _BACKUP_KEY.fullmatch(key)
        if kind is None:
            continue
        try:
            item = table(unpacked(value))
            stat_block = table(item.get("StatBlock", item))  # a character has its stat block inside
            if not stat_block:
                raise BadInput("it holds no stat block")
            name = item.get("Name") or stat_block.get("Name")
            own = {"Name": name, "CurrentHP": item.get("CurrentHP")}
            monster = _read_improved_initiative(stat_block | own, label)
            yield monster._replace(is_character=kind[1] != "Creatures")
        except BadInput as error:
            yield Skipped(f"{label}, {prose(key)}", str(error))


def _read_improved_initiative(stat_block: dict[str, Any], label: str) -> Monster:
    fields = []
    for key, value in stat_block.items():
        if key == "InitiativeModifier":  # the program adds it to the modifier for Dexterity
            fields.append(Field(key, value, "initiative extra"))
        elif key in ("Saves", "Skills"):
            skills = [_named_number(item, "Name", "Modifier") for item in as_list(value)]
            fields.append(Field(key, skills))
        elif key not in _BACKUP_BOOKKEEPING and value is not False:
            fields.append(Field(prose(key), value))
    return Monster(f"{label}, {prose(stat_block['Name'])}", "Improved Initiative", fields)


# MythCraft for Foundry. What that system derives when it runs is worked out here.


def _read_actor(actor: dict[str, Any], label: str) -> Found:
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

    source = table(system.get("source"))
    fields = [
        Field("name", actor["name"]),
        *(_character_fields(system) if is_character else [_field_at(system, "hp.max")]),
        _field_at(system, "level"),
        Field("defenses.ar", _armor(system), "armor"),
        Field("attributes.awr", _at(system, "attributes.awr") or 0, "awareness"),
        Field("initiative.bonus", _at(system, "initiative.bonus") or None, "initiative extra"),
        _field_at(system, "initiative.override", "initiative"),
        *_defence_fields(system),
        *(_actor_power(table(item), system) for item in as_list(actor.get("items"))),
        *(Field(key, _description(system.get(key)), "note") for key in _FACTS),
        _field_at(source, "book", "source"),
        _field_at(source, "page"),
        _field_at(source, "license"),
    ]
    return Monster(place, "MythCraft for Foundry", fields)


def _field_at(data: object, path: str, meaning: Meaning | None = None) -> Field:
    return Field(path, _at(data, path), meaning)


def _whole(value: object) -> int:
    number = read_number(value)
    return number.value if number else 0


def _character_fields(system: dict[str, Any]) -> list[Field]:
    """Return what only a character has. Its maximum HP come from its level and its Endurance."""
    endurance = _whole(_at(system, "attributes.end"))
    die = min((sides for most, sides in _HIT_DICE.items() if endurance <= most), default=12)
    level = _whole(system.get("level", 1))
    max_hp = _field_at(system, "hpOverride", "hp")
    if max_hp.value is None:
        max_hp = Field("level and attributes.end", _BASE_HP + level * (die + 1), "hp")
    return [
        max_hp,
        Field("hit die", f"d{die}", "hit die"),
        _field_at(system, "hp.value", "current hp"),
        _field_at(system, "sp.max", "spell points"),
        _field_at(system, "attributes.cha", "charisma"),
    ]


def _armor(system: dict[str, Any]) -> object:
    """Return the Armor Rating with its bonus, or its formula if that is more than a sum."""
    formula = _at(system, "defenses.ar")
    rating = _sum(formula, system)
    if rating is None:
        return f"formula {prose(formula)}" if formula else None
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
        sign, name = found.groups()
        value = _at(system, f"attributes.{name.lower()}")
        if not isinstance(value, int):
            return found[0]
        if not sign:
            return str(value)
        return f"{-value:+}" if sign == "-" else f"{value:+}"

    return re.sub(r"(?: ?([-+]) ?)?@(?:attributes\.)?(\w+)", value_of, formula)


def _defence_fields(system: dict[str, Any]) -> Iterator[Field]:
    """Yield a field for each defence. An older schema keeps some of them under `conditions`."""
    for group in ("conditions", "damage"):
        for key in DEFENCES:
            value = _at(system, f"{group}.{key}")
            if key == "reduction" and isinstance(value, dict):
                bypasses = prose(value.get("bypasses"))
                value = f"{prose(value['value'])}/{bypasses}" if value.get("value") else None
            yield Field(f"{group}.{key}", value or None, key)


def _actor_power(item: dict[str, Any], actor: dict[str, Any]) -> Field:
    """Return the field for one item, with its attack, save, damage and limit as a book has them."""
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
        if formula := prose(_at(part, "formula")):
            damage.append(f"{_with_attributes(formula, actor)} {prose(part.get('type'))}")
    if damage:
        sentences.append(" plus ".join(damage) + ".")
    sentences.append(_description(system.get("description")))

    limits = []
    if uses := _sum(_at(system, "uses.maxFormula"), actor):
        limits.append(f"{uses} uses")
    if recharge := prose(_at(system, "uses.recharge")):
        limits.append(f"Recharge {recharge}")
    power = {"name": item.get("name"), "usage": ", ".join(limits), "desc": " ".join(sentences)}
    return Field("items", power, _FOUNDRY_USES.get(prose(system.get("category")), "trait"))


def _description(value: object) -> str:
    """Return a description, with Foundry's `[[/damage 1d6 fire avg]]` as `1d6 fire`."""
    parts = table(value).values() if "value" in table(value) else [value]
    return prose([_ROLL.sub(r"\1", part) if isinstance(part, str) else part for part in parts])
