"""What a condition does by its name alone. Any other name will do as well, and does nothing."""

from typing import Literal, NamedTuple

Cure = Literal["damage", "breath", "magic", "rest"]


class Affliction(NamedTuple):
    damage_type: str | None = None  # of the damage that it is given
    ended_by: tuple[Cure, ...] = ()
    disables: bool = False  # they cannot speak, slap or pour
    death_points: int = 0  # as each turn starts
    is_fatigue: bool = False  # the settings for fatigue bear on it
    tested_by_damage: bool = False  # each hit is a reminder of it


AFFLICTIONS = {
    "bleeding": Affliction(damage_type="physical", ended_by=("breath", "magic")),
    "burning": Affliction(damage_type="fire"),
    "concentrating": Affliction(tested_by_damage=True),
    "fatigued": Affliction(is_fatigue=True, ended_by=("rest",)),
    "paralyzed": Affliction(disables=True),
    "petrified": Affliction(disables=True),
    "suffocating": Affliction(death_points=1),
    "unconscious": Affliction(disables=True, ended_by=("damage",)),
}
NO_EFFECTS = Affliction()

# MythCraft's conditions, and the other one that hp knows.
SUGGESTED_CONDITIONS = (
    *(
        "bleeding",
        "blinded",
        "broken",
        "burning",
        "charmed",
        "chilled",
        "concealed",
        "concentrating",
        "cover",
    ),
    *(
        "dazed",
        "deafened",
        "demoralized",
        "engaged",
        "enthralled",
        "fatigued",
        "flanking",
        "focused",
    ),
    *(
        "frightened",
        "grappled",
        "grounded",
        "helpless",
        "paralyzed",
        "petrified",
        "phobic",
        "pinned",
        "prone",
    ),
    *(
        "protected",
        "rallied",
        "restrained",
        "shaken",
        "sickened",
        "silenced",
        "slowed",
        "staggered",
        "stunned",
    ),
    *("suffocating", "suppressed", "taunted", "unconscious", "unseen"),
)
# Known to be conditions, so neither slips for the above nor types of damage.
KNOWN_CONDITIONS = (
    *SUGGESTED_CONDITIONS,
    "cursed",
    "drained",
    "exhaustion",
    "incapacitated",
    "invisible",
    "poisoned",
    "regenerating",
)
