"""The step that all formats share: what a field means, and what its value says."""

import pytest
from imports import entry, imported, note, numbers, sheet_with, warnings_of, write


@pytest.mark.parametrize(
    "heading",
    [
        "HP",
        "hp_average",
        "Hit Points",
        "hitPoints",
        "Avg. HP",
        "Health",
        "MAX-HP",
        "HP (avg)",
        "PV",
    ],
)
def test_a_heading_for_hp_in_any_spelling(hp, heading):
    imported(hp, "m.csv", f"Monster,{heading},hit_dice\nThing,61,9\n")
    assert entry("thing")["max_hp"] == 61


@pytest.mark.parametrize(
    ("cells", "max_hp"),
    [
        ({"hp_average": "52", "hp_formula": "8d8 + 16", "hit_dice": "8"}, "8d8+16"),
        ({"hp_average": "52", "hp_max": "80", "hp_min": "24"}, 52),
        ({"hp": "30", "max_hp": "52", "hd": "8d8+16"}, "8d8+16"),
        ({"hp": "8d8+16 (52)"}, "8d8+16"),
        ({"hp": "52 hp"}, 52),
        ({"hp": "4.5"}, 4),
        ({"HD": "1-1 (3hp)"}, "1d8-1"),
        ({"HD": "½ (2hp)"}, "1d4"),
        ({"HD": "1/4"}, "1d2"),
        ({"HD": "6+3** (30hp)"}, "6d8+3"),
        ({"HD": "2 (hp 14)"}, 14),
        ({"HD": "1hp"}, 1),
        ({"HD": "1½"}, "1d8+1d4"),
        ({"HP": "3 HD"}, "3d8"),
        ({"hp": "-", "hp special": "40"}, 40),
        ({"HD": "1-4 hp"}, "1d4"),
        ({"HD": "4d8 plus 2d6+6"}, "4d8+2d6+6"),
        ({"HD": "1", "hp": "5, 4, 3"}, "1d8"),
    ],
)
def test_the_fields_for_hp_are_checked_against_each_other(hp, cells, max_hp):
    shown = imported(hp, "m.csv", sheet_with(**cells))
    assert entry("thing")["max_hp"] == max_hp
    assert warnings_of(shown) == []


@pytest.mark.parametrize(
    ("cells", "field", "value", "doubt"),
    [
        ({"HD": "3 to 7"}, "max_hp", "3d8", "several sizes"),
        ({"HD": "5-12 (8hp/HD)"}, "max_hp", "5d8", "several sizes"),
        ({"HD": "4-6"}, "max_hp", "4d8", "several sizes"),
        ({"HD": "9", "hp": "lots"}, "max_hp", "9d8", "'lots' was not understood"),
        ({"HD": "9", "hp_stated": "95"}, "max_hp", "9d8", "hp_stated '95' was not"),
        ({"HD": "9d10", "con": "18"}, "max_hp", "9d10", "bonus for Constitution"),
        ({"hp": "40 + 10 for each level"}, "max_hp", 40, "only the first number"),
        ({"hp": "8 per head"}, "max_hp", 8, "only the first number"),
        ({"hp": "2k", "HD": "9"}, "max_hp", "9d8", "'2k' was not understood"),
        ({"hp": "90 (2d8+4)"}, "max_hp", 90, "2d8+4 cannot give"),
        ({"hp": "5", "init": "6, or +12 at night"}, "awr", 6, "only the first number"),
        ({"hp": "5", "init": "always last", "dex": "14"}, "awr", 2, "is no number"),
        ({"hp": "5", "init": "12", "dex": "14"}, "awr", 12, "may be 10 plus"),
        ({"hp": "5", "ac": "11 as a man, 13 as a wolf"}, "armor", 11, "only the first number"),
        ({"hp": "5", "scores": "STR 9 DEX 14"}, "max_hp", 5, "abilities in scores were not"),
        ({"hp": "5", "ac": "always hit"}, "armor", "always hit", "kept as text"),
        ({"hp": "5", "ac": "12", "Armor Class": "15"}, "armor", 12, "but it also has"),
    ],
)
def test_a_doubtful_field_gives_what_is_plain_in_it_with_a_warning(hp, cells, field, value, doubt):
    shown = imported(hp, "m.csv", sheet_with(**cells))
    [warning] = warnings_of(shown)
    assert entry("thing")[field] == value
    assert doubt in warning
    assert doubt in entry("thing")["notes"].lower().replace("constitution", "Constitution")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("m.csv", "Monster,Hit Points\n** **,11\nNewt,2\n"),
        ("m.json", '[{"name": "***", "hp": 11}, {"name": "Newt", "hp": 2}]'),
        ("m.md", note("hp: 11", name="'**'") + "```statblock\nname: Newt\nhp: 2\n```\n"),
    ],
)
def test_a_name_of_nothing_but_asterisks_is_no_name(hp, file, text):
    shown = imported(hp, file, text)

    [skipped] = shown["skipped"]
    assert skipped.endswith("did not come: it has no name.")
    assert shown["imported"] == {"newt": "added"}


def test_two_listed_hp_are_refused_with_both_until_one_is_chosen(hp):
    write("m.csv", sheet_with(HP="7", Health="12"))
    refusal = hp.fails("bestiary import m.csv", 2)
    assert "HP '7' and Health '12'" in refusal

    hp("bestiary import m.csv --map hp=health")
    assert entry("thing")["max_hp"] == 12


@pytest.mark.parametrize(
    ("written", "armor"),
    [
        ("6 [13]", 13),
        ("13 [6]", 13),
        ("10 [9]", 9),
        ("-2[21]", 21),
        ("7 (12)", 12),
        ("14 (11)", 14),
        ("3[16](9 as a man)", 16),
        ("0", 0),
        ("as chain (14)", 14),
        ("18, touch 12, flat-footed 16", 18),
    ],
)
def test_armour_is_the_ascending_number_where_both_are_printed(hp, written, armor):
    shown = imported(hp, "m.csv", sheet_with(HP="5", AC=written))
    assert entry("thing")["armor"] == armor
    assert warnings_of(shown) == []


@pytest.mark.parametrize(
    ("fields", "awr"),
    [
        ("initiativeBonus: 3\ndex: 8", 3),
        ("initiative: 17\ninitiative_bonus: 2", 2),
        ("INI: +10 (20)", 10),
        ("initiative: 17 (+7)", 7),
        ("initiative: 1d20-1", -1),
        ("initiative:\ndexterity: 16", 3),
        ("dex: 14 (+2)", 2),
        ("dex_mod: 4\ndex_save: 9", 4),
        ("stats: [10, 7, 10, 10, 10, 10]", -2),
        ("stats: [+2, +3, +1, -2, +1, 0]", 3),
        ("stats: [2, 3, 1, 0, 1, 0]", 3),
        ("stats: [14, 18, '-', 3, 10, 1]", 4),
        ("abilityMods: [9, 10, 9, 9, 9, 9]", 10),
        ("stats: {str: 8, dex: 15}", 2),
        ("abilities: {dex: {score: 15, mod: 2}}", 2),
        ("saves: {dex: 5}", 0),
        ("dex: 14\nwil: 8", 0),
    ],
)
def test_without_initiative_dexterity_gives_it(hp, fields, awr):
    imported(hp, "m.md", note(f"hp: 5\n{fields}"))
    assert entry("thing").get("awr", 0) == awr


def test_beside_a_column_for_the_bonus_initiative_is_a_roll(hp):
    imported(hp, "m.csv", "name,hp,initiative,init bonus\nCat,2,19,3\nOx,15,11,\n")
    assert numbers("cat") == {"max_hp": 2, "awr": 3}
    assert numbers("ox") == {"max_hp": 15}


def test_a_column_of_modifiers_is_known_by_its_other_rows(hp):
    imported(hp, "m.csv", "name,hp,dex\nCat,2,3\nOx,15,-1\n")
    assert numbers("cat") == {"max_hp": 2, "awr": 3}


@pytest.mark.parametrize(
    ("cells", "defences"),
    [
        (
            {"dam_resist": "Cold", "cond_immune": "prone"},
            {"affinity": ["cold"], "immune": ["prone"]},
        ),
        ({"resist_fire": "1", "resist_cold": "0"}, {"affinity": ["fire"]}),
        ({"Fire": "immune", "Cold": "vulnerable"}, {"immune": ["fire"], "vulnerable": ["cold"]}),
        ({"resist": "electricity 10, fire 5"}, {"absorb": {"lightning": 10, "fire": 5}}),
        ({"resist": "Fire 3", "AWR": "1"}, {"resist": ["fire 3"], "awr": 1}),
        ({"DR": "5/cold iron or good"}, {"reduction": "5/cold iron/good"}),
        ({"DR": "10/\u2014"}, {"reduction": 10}),
        (
            {"resist": "nonmagical bludgeoning, piercing, and slashing"},
            {"affinity": ["physical/magic"]},
        ),
        (
            {"HP_extra": "regeneration 5 (acid or fire)"},
            {"conditions": [{"name": "regenerating", "heals": 5, "unless": ["acid", "fire"]}]},
        ),
    ],
)
def test_defences_in_any_games_words(hp, cells, defences):
    imported(hp, "m.csv", sheet_with(hp="5", **cells))
    sheet = entry("thing")
    del sheet["name"], sheet["max_hp"], sheet["notes"]
    assert sheet == defences


def test_the_report_says_which_field_gave_what(hp):
    text = sheet_with(Health="9 (2d8)", AC="6 [13]", DEX="14", dam_immune="fire")
    [source] = imported(hp, "m.csv", text, "--dry-run")["sources"]
    assert source["fields"] == {
        "hp": ["Health"],
        "armour": ["AC"],
        "initiative": ["DEX"],
        "defences": ["dam_immune"],
    }

    output = " ".join(hp("bestiary import m.csv").split())
    assert "HP 9 (2d8) 2d8 Health" in output


def test_map_names_columns_that_no_table_knows(hp):
    text = "Beast,Vigor,Guard,HP,Dex\nThing,12,14,99,18\n"
    imported(hp, "m.csv", text, "--map name=beast --map hp=Vigor --map ac=Guard --map dex=")
    assert numbers("thing") == {"max_hp": 12, "armor": 14}
    assert "HP: 99" in entry("thing")["notes"]


@pytest.mark.parametrize(
    ("option", "cause"),
    [("hp", "form hp=COLUMN"), ("colour=AC", "form hp=COLUMN"), ("armor=Gaurd", "'Gaurd'")],
)
def test_a_wrong_map_imports_nothing(hp, option, cause):
    write("m.csv", sheet_with(HP="5", Guard="12"))
    refusal = hp.fails(f"bestiary import m.csv --map {option}", 2)
    assert cause in refusal
    assert hp.json("bestiary list")["bestiary"] == {}
