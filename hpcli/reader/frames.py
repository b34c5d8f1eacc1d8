"""The frames: for each command, the parts that a spoken line may have.

A row has the command, the kinds of part that it needs, those that it allows, and the function
that translates it. `parts.py` lists the kinds, and `Frame` explains `|` and `+`.
"""

from . import translate_play, translate_sheets
from .fit import Frame, in_order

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
        translate_play.damage,
    ),
    Frame(
        "heal",
        "who|healing by, amount",
        "heal|regain|gain|give, hp, for, each",
        translate_play.heal,
    ),
    Frame("potion", "potion, who, amount", "drink|give|spend, for, hp", translate_play.potion),
    Frame("shield", "shield, who, amount", "gain|give, hp, for, each", in_order),
    Frame("drink", "drink, who", "liquor", in_order),
    Frame("drink", "liquor, who", "give", in_order),
    Frame("use", "recovery, who", "spend", translate_play.own_recovery),
    Frame("slap", "slap, who", "is, awake", in_order),
    Frame("slap", "slap by", "awake", translate_play.slap_by),
    Frame("kill", "kill, who", "is", in_order),
    Frame("revive", "revive, who", "", in_order),
    # Conditions
    Frame(
        "condition add",
        "who, condition name|inflict|unknown",
        "is, condition, add, plus, duration|for number, for, amount, type, rate, damage|heal, hp",
        translate_play.add_condition,
    ),
    Frame(
        "condition remove",
        "who, cure, condition name|inflict+",
        "condition, is, from",
        translate_play.remove_condition,
    ),
    Frame(
        "condition remove",
        "who, not|minus, condition name|inflict",
        "condition, is",
        translate_play.remove_condition,
    ),
    Frame("condition remove", "who, ending", "", translate_play.remove_condition),
    # Sheets
    Frame(
        "set",
        "change|defence and types+",
        "who, set|is|gain|give|regain|lose, each, to",
        translate_sheets.set_fields,
    ),
    Frame("set", "field, who, amount", "set|give, each, to", translate_sheets.set_around_name),
    Frame("set", "who, number", "hp, set, to", translate_sheets.set_hp),
    Frame("set", "who, reveal|hide", "is", translate_sheets.set_hidden),
    Frame("levelup", "level up, who", "amount, hp, gain, each", translate_sheets.level_up),
    Frame(
        "spend", "who, sp|counter name", "amount, spend|lose|regain|gain", translate_sheets.spend
    ),
    # Supplies
    Frame(
        "supply",
        "quantity|supply name+",
        "price, supply, set|add|gain|find|buy|lose|spend|pay",
        translate_sheets.change_supplies,
    ),
    # Newcomers and leavers
    Frame("foe add", "new name", f"foe|foes|more, plus, {_NEWCOMER}", translate_sheets.add_foe),
    Frame("add", "new name, add|ally|summon|summoner+", _NEWCOMER, translate_sheets.add_character),
    Frame("foe load", "load, new name", "", translate_sheets.load_encounter),
    Frame("remove", "remove, who", "", in_order),
    Frame("away", "away, who", "is", in_order),
    Frame("back", "back, who", "is", translate_play.come_back),
    # Time and rests
    Frame("wait", "duration", "wait, time, for", translate_play.wait),
    Frame(
        "timer",
        "timer name|new name",
        "timer, light, add|start|set, duration, every, for, chance",
        translate_play.start_timer,
    ),
    Frame("timer", "timer name", "timer, duration", translate_play.correct_timer),
    Frame("timer", "timer name, stop", "timer", translate_play.stop_timer),
    Frame("newday", "newday", "", in_order),
    Frame("rest", "rest|sleep", "who, duration, for", translate_play.rest),
    Frame("breath", "breath", "who", translate_play.recovery),
    Frame("recoup", "recoup", "who", translate_play.recovery),
    Frame("meal", "meal", "who", translate_play.recovery),
    Frame("speech", "speech", "who, number", translate_play.speech),
    # The fight
    Frame("fight start", "fight|initiative", "start, placing+", translate_play.start_fight),
    Frame("fight end", "fight|initiative, end", "is", in_order),
    Frame("initiative", "initiative, who, number", "set, to", translate_play.initiative),
    Frame("endturn", "endturn", "", in_order),
    Frame("endturn", "next|end, turn", "", translate_play.next_turn),
    Frame("endturn", "next, initiative", "", in_order),
    Frame("endturn", "next|end, round", "", translate_play.next_round),
    Frame("delay", "delay", "who", translate_play.delay),
    # Questions
    Frame("status", "who", "show", in_order),
    Frame("status", "show", "", in_order),
    Frame("status", "supply", "show", in_order),
    Frame("get", "who, field|hp|sp", "show", translate_sheets.get),
    Frame("options", "options, who", "show, for", in_order),
    Frame("recap", "recap", "show", in_order),
    Frame("roll", "amount", "", translate_play.roll),
)
