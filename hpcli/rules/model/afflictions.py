"""The built-in effects of conditions. A condition with any other name is allowed, and has none."""

from typing import Literal, NamedTuple

Cure = Literal["damage", "breath", "magic", "rest"]


class Affliction(NamedTuple):
    """The effects that a condition has because of its name."""

    damage_type: str | None = None  # the type of its damage, if it is given any
    ended_by: tuple[Cure, ...] = ()
    disables: bool = False  # the creature cannot give a speech, a slap or a drink
    death_points: int = 0  # gained as each turn starts
    is_fatigue: bool = False  # the settings for fatigue apply to it
    tested_by_damage: bool = False  # each hit brings a reminder of it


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
    "bleeding", "blinded", "broken", "burning", "charmed", "chilled", "concealed", "concentrating",
    "cover", "dazed", "deafened", "demoralized", "engaged", "enthralled", "fatigued", "flanking",
    "focused", "frightened", "grappled", "grounded", "helpless", "paralyzed", "petrified", "phobic",
    "pinned", "prone", "protected", "rallied", "restrained", "shaken", "sickened", "silenced",
    "slowed", "staggered", "stunned", "suffocating", "suppressed", "taunted", "unconscious",
    "unseen",
)  # fmt: skip

# These are never taken for typos of the conditions above, or for types of damage.
KNOWN_CONDITIONS = (
    *SUGGESTED_CONDITIONS,
    "cursed", "drained", "exhaustion", "incapacitated", "invisible", "poisoned", "regenerating",
)  # fmt: skip
