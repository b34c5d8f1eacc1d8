"""Every stat block here is our own."""

import json
import os
import random
from pathlib import Path

import pytest
from conftest import ROOT, seeds
from imports import entry, imported, note

BOG_KING = {
    "Name": "Bog King",
    "Source": "Our Fens",
    "HP": {"Value": 52, "Notes": "(8d8+16)"},
    "AC": {"Value": 14, "Notes": "(mud)"},
    "InitiativeModifier": 1,
    "Abilities": {"Dex": 7},
    "DamageVulnerabilities": ["radiant; cold from church bells"],
    "DamageResistances": [
        "acid",
        "bludgeoning",
        "piercing",
        "and slashing from nonmagical weapons that aren't silvered",
    ],
    "DamageImmunities": ["poison"],
    "ConditionImmunities": ["prone"],
    "Traits": [
        {
            "Name": "Regeneration",
            "Content": "He regains 5 hit points at the start of its turn. "
            "After fire, this doesn't function.",
        },
        {"Name": "Crown of Reeds", "Content": 'Frogs call him """sire""" \\ always.'},
    ],
    "Actions": [
        {"Name": "Multiattack", "Content": "He makes two attacks."},
        {
            "Name": "Sceptre",
            "Content": "+5 to hit. Hit: 7 (1d8 + 3) bludgeoning damage plus 2 (1d4) acid damage.",
        },
        {
            "Name": "Marsh Gas (Recharge 5-6)",
            "Content": "DC 13 Constitution, or 10 (3d6) poison damage.",
        },
        {"Name": "Summon Leeches", "Usage": "2/Day", "Content": "They come."},
    ],
    "LegendaryActions": [{"Name": "Wade", "Content": "He moves."}],
}


def test_a_5e_monster_arrives_ready_to_run(example):
    events = imported(example, "m.json", json.dumps([BOG_KING]))["events"]
    told = " ".join(event["text"] for event in events)
    assert "1 monster came" in told
    assert "only reminders: bog-king" in told

    sheet = entry("bog-king")
    notes = sheet.pop("notes")
    assert sheet == {
        "name": "Bog King",
        "max_hp": "8d8+16",
        "armor": 14,
        "awr": -1,
        "immune": ["poison", "prone"],
        "affinity": ["acid", "physical/magic/silver"],
        "vulnerable": ["radiant"],
        "conditions": [{"name": "regenerating", "heals": 5, "unless": ["fire"]}],
        "counters": {
            "marsh-gas": {"max": 1, "refill": "5-6"},
            "summon-leeches": {"max": 2, "refill": "day"},
            "legendary": {"max": 3, "refill": "turn"},
        },
        "attacks": ["2 sceptre +5 1d8+3 bludgeoning + 1d4 acid"],
        "remind": {
            "turn": "2 attacks; Sceptre +5, 1d8+3 bludgeoning + 1d4 acid; "
            "Marsh Gas, DC 13 Con, 3d6 poison; Summon Leeches",
            "hit": "vulnerable: cold from church bells",
        },
    }

    kept = ["cold from church bells", BOG_KING["Traits"][1]["Content"], "He moves.", "Our Fens"]
    assert [words for words in kept if words not in notes] == []

    example(
        "foe add bog --average",
        "d bog 10 slashing",
        "d bog 10 slashing --with silver",
        "spend bog gas",
        "n",
    )
    assert example.sheet("bog-king", "hp max_hp") == (42, 52)


def test_a_foundry_actor(example):
    damage = {
        "resist": "Fire 3, Cold",
        "vulnerable": "whatever rhymes",
        "immune": ["toxic"],
        "absorb": {"sonic": 2, "fire": 0},
        "reduction": {"value": 4, "bypasses": "Silver or fire"},
    }
    bite = {
        "category": "action",
        "description": {"value": "<p>+2 vs AR. Hit: [[/damage 1d4+1 sharp avg]].</p>"},
    }
    system = {
        "hp": {"value": 3, "max": 12},
        "lp": {"max": 9},
        "attributes": {"awr": 2},
        "defenses": {"ar": 11},
    }
    newt = {
        "name": "Kiln Newt",
        "system": system | {"damage": damage},
        "items": [{"name": "Bite", "system": bite}],
    }
    stub = {"name": "Stub", "system": {"hp": {"max": 0}}}
    skipped = imported(example, "a.json", json.dumps([newt, stub]))["skipped"]
    assert "empty stub" in skipped[0]

    sheet = entry("kiln-newt")
    del sheet["notes"]
    assert sheet == {
        "name": "Kiln Newt",
        "max_hp": 12,
        "armor": 11,
        "awr": 2,
        "resist": ["fire 3", "cold"],
        "immune": ["toxic"],
        "absorb": {"sonic": 2},
        "reduction": "4/silver/fire",
        "attacks": ["bite +2 1d4+1 sharp"],
        "remind": {"turn": "Bite +2 vs AR, 1d4+1 sharp", "hit": "vulnerable: whatever rhymes"},
    }


@pytest.mark.parametrize(
    ("fields", "max_hp"),
    [
        ("hit_dice: 6*\nhp: 27", "6d8"),
        ("hit_dice: 3+1\nhp: 14", "3d8+1"),
        ("hit_dice: 9** (+8)", "9d8"),
        ("hit_dice: ½ (1d4 hit points)\nhp: 2", "1d4"),
        ("hit_dice: 1-1", "1d8-1"),
        ("hit_dice: 8d10\nhp: 84", 84),
        ("hit_dice: 4* - 6*\nhp: 20", 20),
        ("x: &same 7\nhp: *same", 7),
    ],
)
def test_hit_dice_in_a_note(example, fields, max_hp):
    imported(example, "thing.md", note(fields).replace("\n", "\r\n"))
    assert entry("thing")["max_hp"] == max_hp


@pytest.mark.parametrize(
    ("dice", "listed", "max_hp"),
    [
        ("2d8", 7, 7),
        ("2d8", 8, "2d8"),
        ("2d8", 10, "2d8"),
        ("2d8", 11, 11),
        ("3d8", 12, 12),
        ("3d8", 15, 15),
    ],
)
def test_hit_dice_count_if_their_mean_is_within_1_of_the_listed_hp(example, dice, listed, max_hp):
    imported(example, "thing.md", note(f"hit_dice: {dice}\nhp: {listed}"))
    assert entry("thing")["max_hp"] == max_hp


@pytest.mark.parametrize(
    ("text", "heals"),
    [
        (
            "It heals one hit point of damage each round. Damage from acid cannot be regenerated.",
            (1, ["acid"]),
        ),
        ("It regenerates 2 HP per round when in the rain.", None),
        ("It regains 5 hit points at the start of its turn in darkness.", None),
        ("It regains 5 hit points each round. This stops after fire.", (5, ["fire"])),
        ("It regenerates 1d6 HP per hour.", None),
    ],
)
def test_only_plain_regeneration_becomes_a_rule(example, text, heals):
    imported(
        example,
        "a.md",
        f"---\nstatblock: true\nname: A\nhp: 9\ntraits: [{{name: Regeneration, desc: {text}}}]\n"
        "---\n",
    )
    [condition] = entry("a").get("conditions", [None])
    regeneration = (condition["heals"], condition["unless"]) if condition else condition
    assert regeneration == heals
    assert text in entry("a")["notes"]


@pytest.mark.parametrize(
    ("limit", "refill"),
    [
        ("Recharges after a Short or Long Rest", "recoup"),
        ("Recharges after a Short Rest", "recoup"),
        ("Recharges after a Long Rest", "rest"),
    ],
)
def test_a_short_rest_is_a_recoup_and_a_long_rest_is_a_rest(example, limit, refill):
    roar = {"Name": f"Roar ({limit})", "Content": "The reeds shake."}
    imported(example, "m.json", json.dumps([BOG_KING | {"Actions": [roar]}]))
    assert entry("bog-king")["counters"]["roar"] == {"max": 1, "refill": refill}


CLEAN = "Name,HP,AC,Init\nMire Hound,9 (2d8),12,3\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffMy monsters;;;\r\n;;;\r\nMONSTER;Hit Points;Armor Class;Initiative\r\n"
        "\r\nMire Hound ;9 (2d8);12,0;+3\r\n;;;\r\n",
        'creature\tmax_hp\tHD\tac\tinit\t\n"Mire Hound"\t9.0\t2\t12\t3\t\n',
        "name,hp,level,hd,con,ac,init\nMire Hound,9,2,8,10,12,3\n",
    ],
)
def test_a_spreadsheet_as_people_save_it(example, text):
    imported(example, "m.csv", text)
    sheet = entry("mire-hound")
    assert sheet["max_hp"] == "2d8"
    assert sheet["armor"] == 12
    assert sheet["awr"] == 3


def test_one_bad_monster_stops_no_other_and_namesakes_both_arrive(example):
    rows = "Rat,3,,\nRat,4,,\nOx,lots,,\nEel, Giant,5,1,1\n../../Up,2,,\n"
    rows += "???,1,,\nFoes,1,,\nCon,1,,\nNil,0,,\nOwl,1.200,,"
    shown = imported(example, "m.csv", CLEAN + rows)
    assert list(shown["imported"]) == ["mire-hound", "rat", "rat-b", "up", "con-b", "nil"]

    causes = ["more cells", "'lots'", "no name", "cannot be a name", "'1.200'"]
    assert all(cause in said for cause, said in zip(causes, shown["skipped"], strict=True))
    assert any("lists 0 HP" in event["text"] for event in shown["events"])
    assert sorted(os.listdir()) == ["bestiary", "m.csv", "party.toml"]


def test_an_entry_that_differs_stays_unless_it_is_replaced(example):
    def import_hound(options=""):
        return imported(example, "m.csv", CLEAN, options)["imported"]["mire-hound"]

    status = import_hound("-n")
    assert status == "added"
    assert not Path("bestiary").exists()

    status = import_hound()
    assert status == "added"

    status = import_hound()
    assert status == "unchanged"

    path = Path("bestiary/mire-hound.toml")
    path.write_text(path.read_text().replace("12", "15"))
    status = import_hound()
    assert status == "kept"
    assert entry("mire-hound")["armor"] == 15

    status = import_hound("--replace")
    assert status == "replaced"
    assert entry("mire-hound")["armor"] == 12

    statuses = imported(example, "m.md", note("hp: 3", "Mire Hound"))["imported"]
    assert statuses == {"mire-hound-b": "added"}


OWN_HOUND = "[foes.mire-hound]\nmax_hp = 30\n"


@pytest.mark.parametrize(
    ("text", "options", "statuses"),
    [
        (OWN_HOUND, "", {"mire-hound": "kept"}),
        (f"# Mine\n{OWN_HOUND}", "", {"mire-hound": "kept"}),
        ("not TOML", "", {"mire-hound": "kept"}),
        ("", "", {"mire-hound": "kept"}),
        (OWN_HOUND, "--replace", {"mire-hound": "replaced"}),
        (f"# Imported from m.csv.old\n{OWN_HOUND}", "--replace", {"mire-hound-b": "added"}),
    ],
)
def test_a_namesake_gets_a_new_key_only_if_the_entry_is_from_another_import(
    example, text, options, statuses
):
    path = Path("bestiary/mire-hound.toml")
    path.parent.mkdir()
    path.write_text(text)
    shown = imported(example, "m.csv", CLEAN, options)
    assert shown["imported"] == statuses

    overwritten = path.read_text() != text
    assert overwritten == ("replaced" in statuses.values())


BOMB = "a0: &a0 [x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30)
)
REFUSED = {
    "aliases": ("m.md", note(f"{BOMB}hp: 3"), "aliases multiply"),
    "a loop": ("m.md", note("hp: 3\nx: &x [*x]"), "holds itself"),
    "deep YAML": ("m.md", note("hp: " + "[" * 3000), "too deep"),
    "a tag": ("m.md", note("hp: !!python/object:os.getcwd {}"), "no HP"),
    "twice": ("m.md", note("hp: 3\nhp: 4"), "given twice"),
    "special": ("m.md", note("hp: Special"), "neither a whole number"),
    "no character": ("m.md", note('hp: "\\U99999999"'), "not YAML"),
    "prose": ("m.md", "# Shopping", "no stat block"),
    "cut JSON": ("m.json", json.dumps([BOG_KING])[:99], "not JSON"),
    "deep JSON": ("m.json", "[" * 100_000, "not JSON"),
    "other JSON": ("m.json", '{"name": "left-pad"}', "nothing that has a name and HP"),
    "no headings": ("m.csv", "a,b\n1,2\n", "no row of headings"),
    "an open quote": ("m.csv", CLEAN + '"Rat,3,1,1\n', "not CSV"),
    "two readings": ("m.csv", "Name,Level,HD\nOx,3,8\n", "8d8 or 3d8"),
    "a code page": ("m.csv", (CLEAN + "Fée,1").encode("cp1252"), "line 3 is not UTF-8"),
    "another kind": ("m.xlsx", b"PK\x03\x04", "no kind of file"),
    "too large": ("m.csv", b" " * (32 * 2**20 + 1), "32 MiB"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_is_refused_leaves_nothing(example, case):
    name, content, cause = REFUSED[case]
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    refusal = example.fails(f"bestiary import {name}", 2)
    assert cause in refusal
    assert not Path("bestiary").exists()


@seeds
def test_any_mangled_monster_arrives_whole_or_is_reported(example, seed):
    chaos = random.Random(seed)
    oddities = [
        None,
        0,
        -1,
        1e99,
        True,
        "",
        "x",
        "\x1b\ud800",
        [],
        [1],
        [[]],
        {},
        {"a": {}},
        "9" * 30,
    ]

    def mangled(value):
        if chaos.random() < 0.08:
            return chaos.choice(oddities)
        if isinstance(value, dict):
            return {key: mangled(item) for key, item in value.items()}
        return list(map(mangled, value)) if isinstance(value, list) else value

    others = [mangled(BOG_KING | {"Challenge": f"number {n}", "XP": n}) for n in range(15)]
    shown = imported(example, "m.json", json.dumps([BOG_KING, *others]))
    assert len(shown["imported"]) + len(shown["skipped"]) == 16

    example(*(f"foe add {key} -n" for key in shown["imported"]), "bestiary list")


@pytest.fixture
def stocked(example):
    example(["bestiary", "import", str(ROOT / "docs/examples/monsters.csv")])
    Path("bestiary/troll-hag.toml").write_text(
        "[foes.hag]\nname = 'Troll Hag'\nmax_hp = 7\nrole = 'seer'"
    )
    return example


def test_adding_by_name(stocked):
    stocked(
        "foe add trolls --count 2 --average",
        "foe add troll hag",
        "foe add Mire Hound --hp 3 --hidden",
    )
    stocked("foe add Barrow --hp 1")
    sheets = [
        stocked.sheet(key, "max_hp awr") for key in ("troll-2", "troll-hag", "mire-hound", "barrow")
    ]
    assert sheets == [(45, 1), (7, 0), (3, 3), (1, 0)]
    assert stocked("get hag my_role") == "seer\n"

    refusal = stocked.fails("foe add tro", 2)
    assert "troll or troll-hag" in refusal

    refusal = stocked.fails("foe add hound", 2)
    assert "Try `hp foe add mire-hound`" in refusal

    refusal = stocked.fails("foe add ../party", 2)
    assert "--hp" in refusal

    bestiary = stocked.json("bestiary list troll")["bestiary"]
    assert list(bestiary) == ["troll", "troll-hag"]

    output = stocked("bestiary show troll")
    assert "under bridges" in output


@pytest.mark.parametrize("top", ["", "format = 2\n"])
def test_an_encounter_starts_from_an_entry(stocked, top):
    Path("bridge.toml").write_text(
        f"{top}[foes.gruff]\nfrom = 'troll'\nname = 'Gruff'\nAWR = 9\nremind.down = 'Splash'"
    )
    stocked("check bridge", "foe load bridge --average")
    assert stocked.sheet("gruff", "name max_hp awr conditions") == (
        "Gruff",
        45,
        9,
        ["regenerating"],
    )
    assert list(stocked.sheet("gruff", "remind")) == ["turn", "down"]


def test_the_shell_completes_monsters(stocked):
    asked = {"_HP_COMPLETE": "complete_bash", "COMP_WORDS": "hp foe add tr", "COMP_CWORD": "3"}
    completions, _ = stocked.spawn("", env=os.environ | asked).communicate()
    assert completions.split() == [b"troll", b"troll-hag"]


@pytest.mark.parametrize("phrase", ["normal", "yes", "fire, or cold", "fire (only by day)"])
def test_a_word_that_is_no_defence_is_not_made_one(hp, phrase):
    imported(hp, "m.md", note(f"hp: 3\nimmune: {phrase}"))
    assert "immune" not in entry("thing")
    assert entry("thing")["remind"] == {"hit": f"immune: {phrase}"}


def test_an_action_that_is_a_table_of_fields_gives_its_dice(hp):
    actions = {"poke": {"damage": [{"damage_dice": "1d6+1", "damage_type": "fire"}]}}
    imported(hp, "m.json", json.dumps({"name": "Thing", "hp": 3, "actions": actions}))
    assert entry("thing")["remind"] == {"turn": "poke, 1d6+1"}


def test_a_blow_says_where_an_imported_vulnerability_does_not_double(hp):
    hp.party("system = 'mythcraft'", ada="max_hp = 9")
    imported(hp, "m.json", json.dumps([BOG_KING]))
    hp("foe add bog")

    assert "vulnerability only gets past defences" in hp.told("damage bog 4 radiant")
