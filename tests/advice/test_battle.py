"""The quick way to play a fight gives the same fight as the public rules."""

from contextlib import suppress
from random import Random

from conftest import seeds
from slow_fight import SlowFight

from hpcli import rules
from hpcli.advice.battle import Battle
from hpcli.advice.cases import plain_party
from hpcli.advice.forecast import arms_of
from hpcli.advice.tray import Tray
from hpcli.rules.fights import delay

HOUSE_RULES = [
    {"death": {"points": 4, "per_hit": 1, "massive": 2}},
    {"damage": {"crit": "double"}},
    {"drink": {"heals": "2d4", "per_day": 2}},
    {"fight": {"sides": True}},
    {"fight": {"reroll": True}},
    {"recoveries": {"bandage": {"heals": "1d3", "uses": "bandages", "ends": ["bleeding"]}}},
    {"conditions": {"numb": {"damage": "1d3", "turns": "1d2", "then": "paralyzed"}}},
]
ATTACKS = [
    "sword +4 1d8+1 sharp",
    "2 claws +3 1d4 sharp with silver",
    "bite +2 1d6 + 1d4 toxic",
    "maul 100% 1d6!",
    "spark 60% 2d4-3 fire at 2 targets",
    "breath 70% 2d6 fire at 3 targets uses breath",
    "bolt +6 1d10 uses 2 sp",
]
DEFENCES = [
    {"resist": ["sharp/silver"]},
    {"vulnerable": ["fire"], "immune": ["toxic"]},
    {"reduction": 1, "threshold": 3},
    {"absorb": {"fire": 2}, "shield": 4},
    {},
]
HEROES = ["ada", "bo", "cy", "di"]
FOES = ["orc", "rat", "troll"]


def random_conditions(random):
    other = random.choice(HEROES[:2] + FOES[:2])
    choices = [
        {"name": "regenerating", "heals": "1d3", "unless": ["fire"]},
        {"name": "burning", "damage": "1d4", "turns": 3},
        {"name": "bleeding", "damage": 1},
        {"name": "unconscious"},
        {"name": "paralyzed", "until_start": other},
        {"name": "paralyzed", "until_end": other},
        # Were it its bearer's own turn, two creatures might get their dice in another order.
        {"name": "dazed", "until_end": "lair", "then": "numb"},
        {"name": "cursed", "no_healing": True, "until": {"day": 2}},
        {"name": "blessed", "max_hp": 5, "ends": ["fall"]},
        {"name": "suffocating", "turns": 3},
    ]
    return random.sample(choices, random.choice([0, 0, 1, 2]))


def random_sheet(random):
    return {
        "max_hp": random.randint(8, 30),
        "awr": random.randint(0, 2),
        "armor": random.randint(10, 17),
        "attacks": random.sample(ATTACKS, random.randint(1, 2)),
        "max_sp": 3,
        "counters": {"breath": {"max": 1, "refill": random.choice(["5-6", "day"])}},
        "conditions": random_conditions(random),
        **random.choice(DEFENCES),
    }


def random_party(random):
    house = {"system": random.choice(["combined", "mythcraft", "goblin-punch"])}
    for rule in random.sample(HOUSE_RULES, 3):
        house |= rule
    heroes = {key: random_sheet(random) for key in HEROES[: random.randint(2, 4)]}
    for sheet in heroes.values():
        sheet |= {"hp": random.randint(0, sheet["max_hp"]), "max_lp": random.randint(3, 12)}
    heroes["ada"]["hp"] = heroes["ada"]["max_hp"]
    heroes["imp"] = random_sheet(random) | {"role": "summon", "summoned_by": "ada", "max_hp": 3}
    foes = {key: random_sheet(random) for key in FOES}
    foes["rat"]["group"] = foes["orc"]["group"] = "pack"
    foes["lair"] = {"role": "marker", "acts_at": 10, "attacks": ["rocks 25% 1d4"]}
    supplies = {name: random.randint(0, 2) for name in ("whiskey", "potions", "bandages")}
    party = rules.read_party({
        "format": 4,
        "rules": house,
        "clock": {"day": 1, "minutes": random.choice([0, 1439])},
        "supplies": dict(random.sample(list(supplies.items()), 2)),
        "characters": heroes,
        "foes": foes,
    })  # fmt: skip
    return plain_party(under_way(random, party) if random.random() < 0.5 else party)


def under_way(random, party):
    dice = rules.RandomDice(random.random())
    party = rules.start_fight(party, dice, surprised=random.choice([[], ["bo"], ["foes"]])).party
    for _ in range(random.randint(0, 4)):
        with suppress(rules.Refused):
            rule, *arguments = random.choice([[rules.end_turn], [delay], [rules.slap, "bo"]])
            party = rule(party, dice, *arguments).party
    return party


def pools(creature):
    if creature.dead:
        return "dead"
    return creature._replace(own={}, remind=None, used_today=())


@seeds
def test_the_fight_is_that_of_the_public_rules_with_the_same_dice(seed):
    random = Random(seed)
    party = random_party(random)
    focus = random.random() < 0.3
    battle = Battle(party, arms_of(party), Tray(str(seed)), focus=focus)
    same_dice = Tray(str(seed))

    for _ in range(6):  # the later fights use what the earlier ones have remembered
        quick = battle.play(battle.start(party))
        slow = SlowFight(party, same_dice, focus)

        assert (quick.winner, quick.rounds) == slow.play()
        if quick.winner is None:  # the slow fight has begun one more round
            break
        assert quick.fallen == slow.fallen
        for key, case in battle.cases.items():
            assert pools(case.creature) == pools(slow.party.creatures[key])
