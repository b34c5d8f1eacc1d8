"""Each phrase on defences is applied, or else is a reminder. Every stat block here is our own."""

import json

import pytest
from imports import entry, imported, note, sheet_with, warnings_of, write

WEAPONS = "bludgeoning, piercing and slashing"


def rules(key="thing"):
    """An entry's defences and reminders."""
    others = ("name", "max_hp", "armor", "awr", "notes")
    return {field: value for field, value in entry(key).items() if field not in others}


@pytest.mark.parametrize(
    ("written", "applied"),
    [
        ("acid, thunder, nonmagical", ["acid", "thunder", "physical/magic"]),
        ("acid, nonmagical, non-silvered", ["acid", "physical/magic/silver"]),
        ("nonmagical weapon damage, acid", ["physical/magic", "acid"]),
        (f"{WEAPONS} from nonmagical attacks, acid", ["physical/magic", "acid"]),
        (f"acid and {WEAPONS} from nonmagical attacks", ["acid", "physical/magic"]),
        ("Piercing Slashing from nonmagical", ["piercing/magic", "slashing/magic"]),
        ("Acid Cold Electricity", ["acid", "cold", "lightning"]),
        ("acid, cold, and fire damage.", ["acid", "cold", "fire"]),
    ],
)
def test_a_list_that_is_applied_whole(hp, written, applied):
    shown = imported(hp, "m.csv", sheet_with(hp="5", resist=written))
    assert rules() == {"affinity": applied}
    assert warnings_of(shown) == []


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("acid, fire (by day, or in summer)", "fire (by day, or in summer)"),
        ("blades at dusk, acid", "blades at dusk"),
        ("acid and gossip", "gossip"),
        ("acid, fire†", "fire†"),
        ("acid, feu 10", "feu 10"),
        ("acid, cold iron", "cold iron"),
        ("acid, fire, while it sleeps", "fire, while it sleeps"),
        ("acid, fire from nonmagical attacks", "fire from nonmagical attacks"),
        (f"acid, {WEAPONS} from blessed weapons", f"{WEAPONS} from blessed weapons"),
        ("acid, all except fire, cold", "all except fire, cold"),
        ("acid; cold, fire, or poison", "cold, fire, or poison"),
        ("acid; cold, fire and poison by night", "cold, fire and poison by night"),
        ("acid; when angry: cold, fire", "when angry: cold, fire"),
        ("acid; (angry) cold, fire", "(angry) cold, fire"),
        ("acid. Fire feeds it", "Fire feeds it"),
    ],
)
def test_a_phrase_that_is_not_understood_takes_no_other_with_it(hp, written, left):
    imported(hp, "m.csv", sheet_with(hp="5", immune=written))
    assert rules() == {"immune": ["acid"], "remind": {"hit": f"immune: {left}"}}


def test_a_phrase_that_names_its_kind_is_that_under_any_heading(hp):
    imported(hp, "m.csv", sheet_with(hp="5", resist="cold; vulnerable to fire"))
    assert rules() == {"affinity": ["cold"], "vulnerable": ["fire"]}


def test_the_types_of_a_table_stay_with_its_limit(hp):
    resist = ["acid", {"types": ["cold", "fire"], "when": "asleep"}]
    imported(hp, "m.json", json.dumps({"name": "Thing", "hp": 5, "resist": resist}))
    assert rules() == {
        "affinity": ["acid"],
        "remind": {"hit": "resist: (types cold, fire, when asleep)"},
    }


@pytest.mark.parametrize(
    ("cells", "reminders"),
    [
        ({"DR": "10/magic and silver"}, {"hit": "reduction: 10/magic and silver"}),
        ({"Immunités": "feu"}, {"hit": "Immunités: feu"}),
        ({"AC": "15 ‡"}, {"hit": "AC: 15 ‡"}),
        ({"special": "flies; ½ damage from arrows, bolts"}, {"hit": "½ damage from arrows, bolts"}),
        ({"special": "fast healing 2 in water, swims"}, {"turn": "fast healing 2 in water"}),
        ({"HP_extra": "regenerates in water"}, {"turn": "regenerates in water"}),
        ({"special": "immune to fire, except oil"}, {"hit": "immune: fire, except oil"}),
        ({"lore": "It hums. Only harmed by brass."}, {"hit": "Only harmed by brass"}),
        ({"traits": "Fire Resistance. Flames tickle."}, {"hit": "Fire Resistance: Flames tickle"}),
        ({"hp": "5; guérison rapide 2"}, {"turn": "guérison rapide 2"}),
        ({"HP_extra": "fast healing 2 (in water)"}, {"turn": "fast healing 2 (in water)"}),
        ({"regen": "1d4 by night"}, {"turn": "Regeneration. 1d4 by night"}),
    ],
)
def test_what_cannot_be_applied_is_a_reminder_and_the_report_names_it(hp, cells, reminders):
    shown = imported(hp, "m.csv", sheet_with(**{"hp": "5"} | cells))
    assert rules() == {"remind": reminders}
    assert shown["reminders"] == {"thing": list(reminders.values())}
    assert warnings_of(shown)[-1].endswith("only reminders: thing.")


@pytest.mark.parametrize(
    "trait",
    [
        "Wail. Whoever saves is immune to it for 24 hours.",
        "Magic Resistance. It has advantage on saves against spells.",
        "Stare. The target gains vulnerability to fire.",
    ],
)
def test_a_text_on_something_else_is_no_reminder(hp, trait):
    imported(hp, "m.csv", sheet_with(hp="5", traits=trait))
    assert rules() == {}


@pytest.mark.parametrize("cell", ["no", "0", "FALSE", "none", "-"])
def test_a_cell_that_says_no_is_no_reminder(hp, cell):
    cells = dict.fromkeys(["immune", "DR", "regen", "Immunités"], cell)
    imported(hp, "m.csv", sheet_with(hp="5", **cells))
    assert rules() == {}


def test_special_qualities_are_read_phrase_by_phrase(hp):
    qualities = "Damage reduction 5/magic, scent, resistance to cold 5 and fire 10, fast healing 2"
    imported(hp, "m.md", f"## Thing\nHit Dice: 2\nArmor Class: 12\nSpecial Qualities: {qualities}")
    assert rules() == {
        "reduction": "5/magic",
        "absorb": {"cold": 5, "fire": 10},
        "conditions": [{"name": "regenerating", "heals": 2}],
    }


def test_regeneration_that_says_more_than_the_condition_is_also_recalled(hp):
    imported(hp, "m.csv", sheet_with(hp="5", HP_extra="regeneration 5 (fire or cold iron)"))
    assert rules() == {
        "conditions": [{"name": "regenerating", "heals": 5, "unless": ["fire"]}],
        "remind": {"turn": "regeneration 5 (fire or cold iron)"},
    }


def test_the_reminder_comes_at_a_hit_and_only_to_the_game_master(example):
    imported(example, "m.csv", sheet_with(hp="20", resist="fire, spoons"))
    example("foe add thing")
    told = example.told("damage thing 8 fire")
    assert example.sheet("thing", "hp") == 16
    assert "resist: spoons" in told
    assert "spoons" not in example("log --players")


@pytest.mark.parametrize("gap", [", ", "; ", ". ", " "])
def test_a_pasted_line_keeps_each_of_its_lists(example, gap):
    lists = gap.join(["Vulnerabilities bludgeoning", "Immunities poison, riddles"])
    result = example.attempt(["foe", "add", f"Husk: AC 13, {lists}, HP 13"])
    assert example.sheet("husk", "max_hp vulnerable immune") == (13, ["bludgeoning"], ["poison"])
    assert example("get husk remind.hit") == "immune: riddles\n"
    assert "Husk: this is only a reminder: immune: riddles" in result.err


def test_a_remark_may_follow_the_hp_of_a_pasted_line(example):
    example(["foe", "add", "Husk: AC 13, HP 13, immune to poison, cold, rattles"])
    assert example.sheet("husk", "max_hp immune") == (13, ["poison", "cold"])


def test_a_character_is_reminded_too(example):
    write("heroes.csv", 'Name,HP,Resistances\nOda,9,"fire, insults"\n')
    example("add --from heroes.csv")
    assert example.sheet("oda", "affinity") == ["fire"]
    assert example("get oda remind.hit") == "resist: insults\n"


def test_an_heir_keeps_what_its_ancestor_has_under_keys_with_capitals(hp):
    sheet = 'max_hp = 7\nAWR = 3\nNotes = "Shy."\nRemind = { Hit = "It bolts" }'
    write("bestiary/elk.toml", f"format = 2\n[foes.elk]\n{sheet}\n")

    imported(hp, "m.md", note("extends: elk\ninitiative: 0\nimmune: gossip"))

    assert entry("thing")["notes"].endswith("Shy.")
    assert rules() == {"remind": {"hit": "immune: gossip; It bolts"}}
    assert "awr" not in map(str.lower, entry("thing"))
