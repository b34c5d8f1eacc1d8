"""The frames: for each command, the parts that a spoken line may have.

A row has the command, the kinds of part that it needs, those that it allows, and the function
that translates it, if that is not `in_order`. `parts.py` lists the kinds, and `Frame` explains
`|` and `+`.
"""

from . import translate_play as play
from . import translate_sheets as sheets
from .fit import Frame

# A question can only be one of these, and none shares its line unless a `;` parts them.
QUESTIONS = ("status", "get", "options", "recap", "roll")
# These are never offered for a line that has a word wrong.
DESTRUCTIVE = ("kill", "remove")

_NEWCOMER = "amount+, copies, change+, defence and types+, add, each"

FRAMES = (
    # Harm and healing
    Frame(
        "damage",
        "blow|blow to+",
        "who|attack, damage, take|lose, weapon+, hp, for, each",
        play.damage,
    ),
    Frame("heal", "who|healing by, amount", "heal|regain|gain|give, hp, for, each", play.heal),
    Frame("potion", "potion, who, amount", "drink|give|spend, for, hp", play.potion),
    Frame("shield", "shield, who, amount", "gain|give, hp, for, each"),
    Frame("drink", "drink, who", "liquor"),
    Frame("drink", "liquor, who", "give"),
    Frame("use", "recovery, who", "spend", play.own_recovery),
    Frame("slap", "slap, who", "is, awake"),
    Frame("slap", "slap by", "awake", play.slap_by),
    Frame("kill", "kill, who", "is"),
    Frame("revive", "revive, who"),
    # Conditions
    Frame(
        "condition add",
        "who, condition name|inflict|unknown",
        "is, condition, add, plus, duration|for number, for, amount, type, rate, damage|heal, hp",
        play.add_condition,
    ),
    Frame(
        "condition remove",
        "who, cure, condition name|inflict+",
        "condition, is, from",
        play.remove_condition,
    ),
    Frame(
        "condition remove",
        "who, not|minus, condition name|inflict",
        "condition, is",
        play.remove_condition,
    ),
    Frame("condition remove", "who, ending", "", play.remove_condition),
    # Sheets
    Frame(
        "set",
        "change|defence and types+",
        "who, set|is|gain|give|regain|lose, each, to",
        sheets.set_fields,
    ),
    Frame("set", "field, who, amount", "set|give, each, to", sheets.set_around_name),
    Frame("set", "who, number", "hp, set, to", sheets.set_hp),
    Frame("set", "who, reveal|hide", "is", sheets.set_hidden),
    Frame("levelup", "level up, who", "amount, hp, gain, each", sheets.level_up),
    Frame("spend", "who, sp|counter name", "amount, spend|lose|regain|gain", sheets.spend),
    # Supplies
    Frame(
        "supply",
        "quantity|supply name+",
        "price, supply, set|add|gain|find|buy|lose|spend|pay",
        sheets.change_supplies,
    ),
    # Newcomers and leavers
    Frame("foe add", "new name", f"foe|foes|more, plus, {_NEWCOMER}", sheets.add_foe),
    Frame("add", "new name, add|ally|summon|summoner+", _NEWCOMER, sheets.add_character),
    Frame("foe load", "load, new name", "", sheets.load_encounter),
    Frame("remove", "remove, who"),
    Frame("away", "away, who", "is"),
    Frame("back", "back, who", "is", play.come_back),
    # Time and rests
    Frame("wait", "duration", "wait, time, for", play.wait),
    Frame(
        "timer",
        "timer name|new name",
        "timer, light, add|start|set, duration, every, for, chance",
        play.start_timer,
    ),
    Frame("timer", "timer name", "timer, duration", play.correct_timer),
    Frame("timer", "timer name, stop", "timer", play.stop_timer),
    Frame("newday", "newday"),
    Frame("rest", "rest|sleep", "who, duration, for", play.rest),
    Frame("breath", "breath", "who", play.recovery),
    Frame("recoup", "recoup", "who", play.recovery),
    Frame("meal", "meal", "who", play.recovery),
    Frame("speech", "speech", "who, number", play.speech),
    # The fight
    Frame("fight start", "fight|initiative", "start, placing+", play.start_fight),
    Frame("fight end", "fight|initiative, end", "is"),
    Frame("initiative", "initiative, who, number", "set, to", play.initiative),
    Frame("endturn", "endturn"),
    Frame("endturn", "next|end, turn", "", play.next_turn),
    Frame("endturn", "next, initiative"),
    Frame("endturn", "next|end, round", "", play.next_round),
    Frame("attack", "attack by", "", play.attack),
    Frame("delay", "delay", "who", play.delay),
    # Questions
    Frame("status", "who", "show"),
    Frame("status", "show"),
    Frame("status", "supply", "show"),
    Frame("get", "who, field|hp|sp", "show", sheets.get),
    Frame("options", "options, who", "show, for"),
    Frame("recap", "recap", "show"),
    Frame("roll", "amount", "", play.roll),
)
