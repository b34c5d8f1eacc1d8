"""Improved Initiative's monsters: JSON, with 5e's stat blocks."""

from typing import Any

from .statblock import StatBlock, Use, hit_dice, hit_points, modifier, powers, prose, table, whole

_POWERS: dict[str, Use] = {
    "Traits": "trait",
    "Actions": "action",
    "BonusActions": "bonus action",
    "Reactions": "reaction",
    "LegendaryActions": "legendary action",
    "MythicActions": "legendary action",
}
_DEFENCES = {
    "DamageImmunities": "immune",
    "ConditionImmunities": "immune to conditions",
    "DamageResistances": "affinity",
    "DamageVulnerabilities": "vulnerable",
}
_FACTS = (
    "Type",
    "Challenge",
    "Speed",
    "Abilities",
    "Saves",
    "Skills",
    "Senses",
    "Languages",
    "Description",
    "Source",
)


def fits(data: object) -> bool:
    return "Name" in table(data) and isinstance(table(data).get("HP"), dict)


def read(monster: dict[str, Any]) -> StatBlock:
    armor = table(monster.get("AC"))
    facts = {
        "Armor": armor.get("Notes"),
        **{key: _without_labels(monster.get(key)) for key in _FACTS},
    }
    return StatBlock(
        name=prose(monster["Name"]),
        origin=f"Improved Initiative, {prose(monster.get('Source'))}",
        hp=hit_points(monster["HP"].get("Value"))[0],
        hit_dice=hit_dice(monster["HP"].get("Notes")),
        armor=prose(armor.get("Value")),
        initiative=modifier(table(monster.get("Abilities")).get("Dex"))
        + whole(monster.get("InitiativeModifier"), "initiative"),
        # One phrase may be split over several items, which `prose` joins again.
        defences={field: prose(monster.get(key)) for key, field in _DEFENCES.items()},
        powers=[
            power
            for key, use in _POWERS.items()
            for power in powers(use, _with_usage(monster.get(key)), "Name", "Content")
        ],
        facts={label: prose(fact) for label, fact in facts.items()},
    )


def _with_usage(listed: object) -> object:
    """A power's limit may be in its name, or apart."""
    if not isinstance(listed, list):
        return listed
    return [
        item | {"Name": f"{item.get('Name')} ({item['Usage']})"}
        if table(item).get("Usage")
        else item
        for item in listed
    ]


def _without_labels(fact: object) -> object:
    """`Dex 6` for a save's `Name` and `Modifier`."""
    return (
        [" ".join(map(prose, table(item).values())) or item for item in fact]
        if isinstance(fact, list)
        else fact
    )
