"""JSON with a table for each monster, as the lists of 5e-database and Open5e have it."""

from collections.abc import Iterator
from typing import Any

from .fields import Field, Meaning, Monster, as_list, prose, table

FORMAT = "a JSON list"

_BOOKKEEPING = (
    "index",
    "slug",
    "key",
    "url",
    "route",
    "image",
    "img_main",
    "img_url",
    "updated_at",
)
# Open5e has one list of actions, each of which says what kind it is.
_USES: dict[str, Meaning] = {
    "ACTION": "action",
    "BONUS_ACTION": "bonus action",
    "REACTION": "reaction",
    "LEGENDARY_ACTION": "legendary action",
    "LAIR_ACTION": "lair action",
}
# Open5e's own data files keep a monster's traits and actions in files of their own.
_PARTS: dict[str, Meaning] = {"api_v2.creaturetrait": "trait", "api_v2.creatureaction": "action"}


def read_record(record: dict[str, Any], place: str) -> Monster:
    """Return the fields of one table."""
    model = prose(record.get("model"))
    if model and isinstance(record.get("fields"), dict):  # as Django saves a row of a database
        inner = record["fields"]
        if model in _PARTS:
            field = _power_field(_PARTS[model], "actions", inner)
            return Monster(place, FORMAT, [field], id=prose(inner.get("parent")), is_part=True)
        return Monster(place, FORMAT, list(_fields(inner)), id=prose(record.get("pk")))
    return Monster(place, FORMAT, list(_fields(record)))


def _fields(record: dict[str, Any]) -> Iterator[Field]:
    record = record | table(record.get("resistances_and_immunities"))
    for key, value in record.items():
        if key in _BOOKKEEPING or key == "resistances_and_immunities" or value is False:
            continue
        if record.get(f"{key}_display"):
            continue  # only the phrase beside this list says `from nonmagical attacks`
        if key in ("actions", "special_abilities", "traits") and isinstance(value, list):
            use: Meaning = "action" if key == "actions" else "trait"
            for item in value:
                yield _power_field(use, key, item)
        elif key == "proficiencies":
            yield Field(key, [_proficiency(item) for item in as_list(value)])
        else:
            yield Field(prose(key), value)


def _power_field(use: Meaning, key: str, item: object) -> Field:
    """Return the field for one trait or action, with any limit in the words of a stat block."""
    if not isinstance(item, dict):
        return Field(key, [item], use)
    use = _USES.get(prose(item.get("action_type")), use)
    if usage := _usage(item):
        item = item | {"usage": usage}
    return Field(key, item, use)


def _usage(power: dict[str, Any]) -> str:
    """Return a power's limit as `3/Day` or `Recharge 5-6`, from either list's way of giving it."""
    limit = table(power.get("usage") or power.get("usage_limits"))
    kind = prose(limit.get("type") or power.get("uses_type")).lower().replace("_", " ")
    numbers = [limit.get("times"), limit.get("min_value"), limit.get("param")]
    number = prose([*numbers, power.get("uses_param")])
    if kind == "per day":
        return f"{number}/Day"
    if kind == "recharge on roll":
        return "Recharge 6" if number == "6" else f"Recharge {number}-6"
    if kind == "recharge after rest":
        only_long = limit.get("rest_types") == ["long"]
        return (
            "Recharges after a Long Rest" if only_long else "Recharges after a Short or Long Rest"
        )
    return ""


def _proficiency(item: object) -> object:
    """Return `Skill: Stealth 6` for 5e-database's table of a proficiency."""
    name = table(table(item).get("proficiency")).get("name")
    if name is None:
        return item
    return f"{prose(name)} {prose(table(item).get('value'))}"
