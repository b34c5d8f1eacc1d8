"""What the page tells a player who has never read the rules."""

POOLS = {
    "HP": (
        "Hit Points",
        "Damage comes off these first. At half you are bloodied, and at 0 {at_no_hp}.",
    ),
    "LP": (
        "Life Points",
        "They take the damage that your Hit Points cannot. At 0 you are dying.{death}"
        " Most healing lifts them only to 1, but magic fills them.",
    ),
    "SP": ("Spell Points", "You spend them on spells. A night's rest brings them back."),
}
DEATH_POINTS = (
    "While dying, you gain {death.per_turn} for each of your turns and {death.per_hit} for each"
    " hit. At {death.points} you die. Only resting removes them."
)
DAILY_USES = {
    "speak or slap": "You can give a speech that heals your friends, or slap the dying awake.",
    "be inspired": "A friend's speech or slap can heal you.",
}

LIFELINES = {
    "drink": "{givers} can pour you a drink ({heals}).",
    "slap": "{givers} can slap you awake ({heals}). It is quicker with two.",
    "slap-by-two": "Two friends together can slap you awake ({heals}).",
    "join": "{givers} can join in the slap, so that it lands at once.",
    "speech": "{givers} can rouse you with a speech ({heals}).",
    "meal": "A meal ({time}) would get you up.",
    "breath": "Catching your breath ({time}) would get you up.",
    "recoup": "A short rest ({time}) would get you up.",
    "rest": "A night's rest would get you up.",
    "potion": "One of the party's potions can get you up.",
    "magic": "Healing magic can get you up, if anybody has some.",
    # The table's own recoveries
    "given": "{givers} can give you the {name} ({heals}).",
    "taken": "The {name} can get you up ({heals}).",
}
NO_LIFELINE = "Nothing that the party has can get you up just now. Healing magic could."

UNKNOWN_CONDITION = "Ask the game master what this means"
SHORT_FORMS = {
    "TA": "Each TA, or Tactical Advantage, is +1 to a weapon attack.",
    "TD": "Each TD, or Tactical Disadvantage, is -1 to an attack.",
    "AP": "AP are Action Points, which you spend to act.",
    "AR": "AR is Armor Rating, which an attack has to reach.",
}
