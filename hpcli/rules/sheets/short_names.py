"""The short names of fields, which are the same in every command and in spoken lines."""

from hpcli.rules.model.party import Creature
from hpcli.rules.words import fold, lookup

SHORT_NAMES = {
    "ac": "armor",
    "ar": "armor",
    "armour": "armor",
    "awareness": "awr",
    "charisma": "cha",
    "dp": "death_points",
    "dr": "reduction",
    "dt": "threshold",
    "exp": "xp",
    "hd": "hit_die",
    "lvl": "level",
    "maxhp": "max_hp",
    "maxlp": "max_lp",
    "maxsp": "max_sp",
    "ml": "morale",
}


def key_meant(word: str, creature: Creature) -> str:
    """Return the key that a word means on a sheet: one of that very name, or else its long form."""
    if word in creature.own:
        return word
    long_form = SHORT_NAMES.get(fold(word), word)
    return lookup(word, creature.own) or lookup(long_form, creature.own) or long_form
