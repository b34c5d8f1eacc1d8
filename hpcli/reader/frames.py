"""The frames: for each command, the parts that a spoken line may have.

A row has the command, the kinds of part that it needs, those that it allows, and the function
that spells it. `parts.py` lists the kinds, and `Frame` explains `|` and `+`.
"""

from .fit import Frame, in_order
from .spelling import conditions, fights, harm, newcomers, sheets, supplies, time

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
        harm.damage,
    ),
    Frame("heal", "who|healing by, amount", "heal|regain|gain|give, hp, for, each", harm.heal),
    Frame("potion", "potion, who, amount", "drink|give|spend, for, hp", harm.potion),
    Frame("shield", "shield, who, amount", "gain|give, hp, for, each", in_order),
    Frame("drink", "drink, who", "liquor", in_order),
    Frame("drink", "liquor, who", "give", in_order),
    Frame("use", "recovery, who", "spend", harm.recovery),
    Frame("slap", "slap, who", "is, awake", in_order),
    Frame("slap", "slap by", "awake", harm.slap_by),
    Frame("kill", "kill, who", "is", in_order),
    Frame("revive", "revive, who", "", in_order),
    # Conditions
    Frame(
        "condition add",
        "who, condition name|inflict|unknown",
        "is, condition, add, plus, duration|for number, for, amount, type, rate, damage|heal, hp",
        conditions.add,
    ),
    Frame(
        "condition remove",
        "who, cure, condition name|inflict+",
        "condition, is, from",
        conditions.remove,
    ),
    Frame(
        "condition remove",
        "who, not|minus, condition name|inflict",
        "condition, is",
        conditions.remove,
    ),
    Frame("condition remove", "who, ending", "", conditions.remove),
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
        supplies.change,
    ),
    # Newcomers and leavers
    Frame("foe add", "new name", f"foe|foes|more, plus, {_NEWCOMER}", newcomers.foe),
    Frame("add", "new name, add|ally|summon|summoner+", _NEWCOMER, newcomers.character),
    Frame("foe load", "load, new name", "", newcomers.encounter),
    Frame("remove", "remove, who", "", in_order),
    Frame("away", "away, who", "is", in_order),
    Frame("back", "back, who", "is", fights.come_back),
    # Time and rests
    Frame("wait", "duration", "wait, time, for", time.wait),
    Frame(
        "timer",
        "timer name|new name",
        "timer, light, add|start|set, duration, every, for, chance",
        time.start_timer,
    ),
    Frame("timer", "timer name", "timer, duration", time.correct_timer),
    Frame("timer", "timer name, stop", "timer", time.stop_timer),
    Frame("newday", "newday", "", in_order),
    Frame("rest", "rest|sleep", "who, duration, for", time.rest),
    Frame("breath", "breath", "who", time.recovery),
    Frame("recoup", "recoup", "who", time.recovery),
    Frame("meal", "meal", "who", time.recovery),
    Frame("speech", "speech", "who, number", time.speech),
    # The fight
    Frame("fight start", "fight|initiative", "start, placing+", fights.start),
    Frame("fight end", "fight|initiative, end", "is", in_order),
    Frame("initiative", "initiative, who, number", "set, to", fights.initiative),
    Frame("endturn", "endturn", "", in_order),
    Frame("endturn", "next|end, turn", "", fights.next_turn),
    Frame("endturn", "next, initiative", "", in_order),
    Frame("endturn", "next|end, round", "", fights.next_round),
    Frame("delay", "delay", "who", fights.delay),
    # Questions
    Frame("status", "who", "show", in_order),
    Frame("status", "show", "", in_order),
    Frame("status", "supply", "show", in_order),
    Frame("get", "who, field|hp|sp", "show", sheets.get),
    Frame("options", "options, who", "show, for", in_order),
    Frame("recap", "recap", "show", in_order),
    Frame("roll", "amount", "", harm.roll),
)
