"""Every fixed word of a spoken line. The manual's page on typing is built from these tables.

A word matches only as it is written here. One that has an everyday second meaning at the table,
such as `escapes` or `resists`, does not belong.
"""

from hpcli.model import names
from hpcli.model.words import SECRET_WORDS

# By the kind of part that they are. A word may be of several kinds.
WORDS = {
    "damage": "damage, dmg, dam, hurt",
    "take": "take, takes, took, suffers",
    "lose": "lose, loses, lost",
    "hits": "hits",
    "crits": "crits",
    "attacks": "attack, attacks",
    "heal": "heal, heals, healed, healing, cure, regen, regens, regenerates",
    "heals": "heals",
    "regain": "regain, regains, recover, recovers",
    "gain": "gain, gains, gets",
    "give": "give, award",
    "potion": "potion, pot, healing potion, potion of healing",
    "drink": "drink, drinks",
    "liquor": "whiskey, whisky",
    "shield": "shield, thp, temp",
    "slap": "slap, slapped, gets slapped",
    "slaps": "slaps",
    "awake": "awake",
    "kill": "kill, dead, die, dies, died",
    "revive": "revive",
    "condition": "condition, cond, effect",
    "cure": "cure, cured, clear, end, ends, remove, rm, uncond",
    "not": "not, no longer",
    "set": "set",
    "level up": "level up, levels up, lvl up, levelup",
    "reveal": "reveal, revealed, unhide",
    "hide": "hide, hidden",
    "spend": "spend, spends, spent, use, uses, used",
    "pay": "pay",
    "find": "find, found, loot",
    "buy": "buy, bought",
    "supply": "supply, supplies",
    "add": "add",
    "foe": "foe, spawn, add foe, add enemy, new foe, new enemy",
    "foes": "foes, add foes",
    "more": "more",
    "ally": "ally, hire, hireling",
    "summon": "summon",
    "summons": "summons",
    "load": "load",
    "remove": "remove",
    "away": "away, absent",
    "back": "back, returns, is here",
    "wait": "wait, pass, passes, advance, skip, later",
    "time": "time",
    "timer": "timer",
    "light": "light, lit",
    "stop": "stop, douse, cancel, goes out",
    "rest": "rest, rests, long rest, lr, rest overnight",
    "sleep": "sleep, sleeps",
    "breath": "breath, breather, catch breath, catches breath, take a breather",
    "recoup": "recoup, recoups, short rest",
    "meal": "meal, eat, eats, lunch, dinner, breakfast",
    "speech": "speech, gives a speech, gives speech",
    "newday": "new day, next day",
    "fight": "fight, combat",
    "initiative": "initiative, init, roll initiative, roll init",
    "start": "start, begin",
    "end": "end, ends, stop, over",
    "next": "next",
    "turn": "turn",
    "round": "round",
    "delay": "delay, delays",
    "show": "show, status, ?",
    "options": "options",
    "recap": "recap",
    "hp": "hp, hit points",
    "sp": "sp, spell points",
    "is": "is, are, is now, are now",
    "to": "to, =",
    "for": "for",
    "from": "from, of",
    "each": "each",
    "every": "every",
    "per": "a, per, each, every, /",
    "times": "x",
}
# Any line may hold these, and they mean nothing.
FILLERS = "the, a, an, we, ok, please, points of, :, (, ), [, ]"
# These part one name from the next, or one command from the next.
JOINTS = ("and", "&", ",")

# Further words for a name.
GROUPS = {"foes": "enemies, monsters", "heroes": "pcs", names.WHOEVER_IS_UP: "current"}
EVERYBODY = names.EVERYBODY
# These are never the start of a name: `i take 3` is not about Ilse.
PRONOUNS = ("i", "me", "you", "he", "him", "she", "her", "it", "us", "they", "them", "who")
# These say how many, so a new name that begins with one is only offered.
QUANTIFIERS = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve",
    "another", "extra", "pair", "couple", "few", "some",
)  # fmt: skip
# These need no capital in a new name: `Hand of the King`.
SMALL_IN_NAMES = ("of", "the")
# Right after another name, these may be verbs: `zoe will take 3` need not be about Will.
AUXILIARIES = ("will", "may")

# The words for each option that may be said without dashes.
OPTIONS = {
    "--saved": "save, saves, saved, half, save for half, saves for half",
    "--half": "half, halved",
    "--crit": "crit",
    "--with": "with, w/",
    "--except": "except, but",
    "--by": "by",
    "--summoned-by": "by",
    "--after": "after, until after",
    "--roll": "rolled",
    "--cha-roll": "rolled, roll, cha",
    "--magic": "magic, magical",
    "--secret": ", ".join(SECRET_WORDS),
    "--hidden": ", ".join([*SECRET_WORDS, "hiding"]),
    "--until-rest": "until rest",
    "--no-healing": "no healing",
    "--hp": "hp, hit points, max hp",
    "--lp": "lp",
    "--sp": "sp",
    "--group": "group",
    "--average": "average, avg",
    "--repeat": "repeat, repeating",
    "--left": "left",
    "--surprised": "surprised",
    "--sides": "side, sides",
    "--clear": "clear, clear foes",
}
# Their value always follows them: `party except marcus` is not `marcus except party`.
PREPOSITIONS = ("with", "w/", "except", "but", "by", "after", "until")

UNITS = {
    "m": "m, min, mins, minute, minutes",
    "h": "h, hr, hrs, hour, hours",
    "d": "d, day, days",
    "w": "w, week, weeks",
    "turns": "t, turn, turns",
    "rounds": "r, rd, rds, rnd, rnds, round, rounds",
}

# These come beside the fields' short names, and the keys that the party's sheets have.
FIELDS = "max hp, lp, max lp, max sp, level, cha, awr, death points, armor, xp, morale"
DEFENCES = {
    "immune": "immune",
    "resist": "resist, resistant",
    "vulnerable": "vulnerable, vuln",
    "affinity": "affinity",
}

# These come beside the types that the rules and the party's sheets know.
DAMAGE_TYPES = ("force", "holy", "falling")
WEAPONS = {"silver": "silver, silvered", "magic": "magic, magical", "adamantine": "adamantine"}

# These come beside the supplies that the party counts.
SUPPLIES = "torches, rations, arrows, bolts, oil, rope, candles, potions, whiskey, gold"
MONEY = ("gold", "gp")  # either means whichever the party counts
LIGHTS = {"torch": "1h", "candle": "1h", "lantern": "4h"}  # and how long each burns

# These come beside the conditions that the rules and the party's sheets know.
CONDITIONS = (
    "asleep, baned, blessed, charmed, clumsy, confused, deafened, diseased, dodging, enfeebled, "
    "entangled, exhausted, frightened, grabbed, grappled, hasted, held, hexed, marked, petrified, "
    "raging, sickened, silenced, stupefied, webbed"
)
OTHER_ADJECTIVES = {"blinded": "blind", "burning": "on fire", "deafened": "deaf"}
CONDITION_VERBS = {
    "bleeding": "bleed",
    "blessed": "bless",
    "charmed": "charm",
    "cursed": "curse",
    "frightened": "frighten",
    "grappled": "grapple",
    "paralyzed": "paralyze, paralyse",
    "poisoned": "poison",
    "restrained": "restrain",
    "stunned": "stun",
}
# Verbs that end whichever of some conditions a creature has.
ENDING_VERBS = {
    "prone": "stands, stand up, stands up, get up, gets up",
    "asleep, unconscious": "wake, wakes, wake up, wakes up",
    "blinded": "unblind",
}
LEVELLED = ("exhaustion", "exhausted", "fatigued", "drained", "clumsy", "enfeebled", "stupefied")
HEALING = ("regenerating",)  # its amount heals
MAY_HURT = ("poisoned",)  # it deals damage in some games, and none in others
