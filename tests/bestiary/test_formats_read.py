"""Each outside format, in the shapes that real files have."""

import io
import json
import os
import subprocess
import sys

import pytest
from conftest import PROGRAM, posix
from imports import entry, imported, note, numbers, warnings_of, write


def fence(text):
    return f"```statblock\n{text}\n```\n\n"


def initiative_block(name, hp=9):
    return {
        "Name": name,
        "HP": {"Value": hp, "Notes": ""},
        "AC": {"Value": 12, "Notes": ""},
        "Abilities": {"Dex": 14},
        "InitiativeModifier": 1,
    }


BACKUP = {
    "Creatures": ["a"],
    "Creatures.a": initiative_block("Reed Imp"),
    "ImprovedInitiative.Creatures": '["b"]',
    "ImprovedInitiative.Creatures.b": json.dumps(initiative_block("Silt Hag", 40)),
    "ImprovedInitiative.User.Settings": "{}",
    "Spells.c": {"Name": "Light"},
    "PersistentCharacters.d": {"Name": "Ysolde", "CurrentHP": 5, "StatBlock": initiative_block("")},
}


def test_a_backup_of_improved_initiative(hp):
    shown = imported(hp, "backup.json", json.dumps(BACKUP))
    assert list(shown["imported"]) == ["reed-imp", "silt-hag"]
    assert numbers("silt-hag") == {"max_hp": 40, "armor": 12, "awr": 3}
    assert any("1 character" in event["text"] for event in shown["events"])


def actor(**system):
    return {"name": "Kiln Newt", "type": "npc", "system": {"hp": {"max": 20}} | system}


def test_an_actor_has_what_foundry_derives(hp):
    bite = {
        "category": "action",
        "hasAttack": True,
        "attackBonus": "3 + @DEX",
        "damage": [{"formula": "1d6 + @STR", "type": "sharp"}],
        "uses": {"maxFormula": "1", "recharge": "5-6"},
    }
    newt = actor(
        attributes={"str": -1, "dex": 2, "awr": 1},
        defenses={"ar": "12 + @DEX"},
        bonuses={"ar": 1},
        initiative={"bonus": 3, "override": None},
        damage={"reduction": "DR 3 (bypassed by silver)"},
    )
    imported(hp, "a.json", json.dumps(newt | {"items": [{"name": "Bite", "system": bite}]}))
    sheet = entry("kiln-newt")
    assert numbers("kiln-newt") == {"max_hp": 20, "armor": 15, "awr": 4}
    assert sheet["reduction"] == "3/silver"
    assert sheet["counters"] == {"bite": {"max": 1, "refill": "5-6"}}
    assert sheet["remind"] == {"turn": "Bite +5 vs AR, 1d6-1 sharp"}


def test_an_actors_initiative_can_be_overridden(hp):
    newt = actor(attributes={"awr": 1}, initiative={"bonus": 3, "override": 9})
    imported(hp, "a.json", json.dumps(newt))
    assert entry("kiln-newt")["awr"] == 9


@pytest.mark.parametrize(
    ("extra", "cause"), [({"_stats": {"systemId": "ose"}}, "Foundry's ose system"), ({}, "another")]
)
def test_an_actor_of_another_system_is_named_as_such(hp, extra, cause):
    write("a.json", json.dumps(actor(ac={"value": 6}) | extra))
    assert cause in hp.fails("bestiary import a.json", 2)


DRAKE = {
    "name": "Fen Drake",
    "armor_class": [{"type": "natural", "value": 16}, {"type": "spell", "value": 19}],
    "hit_points": 52,
    "hit_dice": "8d8",
    "hit_points_roll": "8d8+16",
    "dexterity": 14,
    "damage_resistances": ["bludgeoning, piercing, and slashing from nonmagical weapons", "cold"],
    "condition_immunities": [{"index": "prone", "name": "Prone", "url": "/prone"}],
    "actions": [
        {"name": "Mire", "desc": "Mud.", "usage": {"type": "recharge on roll", "min_value": 5}},
        {"name": "Wail", "desc": "Loud.", "usage_limits": {"type": "PER_DAY", "param": 2}},
    ],
}


@pytest.mark.parametrize(
    "data", [DRAKE, [DRAKE], {"count": 1, "results": [DRAKE]}, {"monsters": {"drake": DRAKE}}]
)
def test_a_5e_list_in_any_wrapping(hp, data):
    imported(hp, "m.json", json.dumps(data))
    sheet = entry("fen-drake")
    assert numbers("fen-drake") == {"max_hp": "8d8+16", "armor": 16, "awr": 2}
    assert sheet["affinity"] == ["physical/magic", "cold"]
    assert sheet["immune"] == ["prone"]
    assert sheet["counters"] == {
        "mire": {"max": 1, "refill": "5-6"},
        "wail": {"max": 2, "refill": "day"},
    }


def test_the_actions_of_open5e_come_from_a_file_of_their_own(hp):
    creature = {
        "name": "Fen Drake",
        "hit_points": 52,
        "damage_resistances": ["slashing"],
        "damage_resistances_display": "slashing from nonmagical attacks",
    }
    action = {"name": "Mire", "parent": "x", "uses_type": "PER_DAY", "uses_param": 3}
    write("v2/Creature.json", json.dumps([{"model": "m", "pk": "x", "fields": creature}]))
    write("v2/Action.json", json.dumps([{"model": "api_v2.creatureaction", "fields": action}]))
    hp("bestiary import v2")
    assert entry("fen-drake")["counters"] == {"mire": {"max": 3, "refill": "day"}}
    assert entry("fen-drake")["affinity"] == ["slashing/magic"]


@pytest.mark.parametrize(
    "text",
    [
        "~~~statblock\nname: No\nhp: 012\n~~~",
        "```` statblock\nname: No\nhp: 12\nx: |\n  ```\n````",
        "> [!info]\n> ```statblock\n> name: No\n> hp: 12\n> ```",
        ">```statblock\nname: No\nhp: 12\n```",
        "- item\n\n  ```statblock\n  name: No\n  hp: 12\n  ```",
        "---\nstatblock: true\nname: No\nhp: 12\n---\n```statblock\nmonster: No\n```",
        "---\nname: No\nhp: 12\n---\n```statblock\ncolumns: 2\n```",
        fence("base: &base {hp: 12}\n<<: *base\nname: No"),
    ],
)
def test_a_note_in_any_commonmark_and_yaml(hp, text):
    shown = imported(hp, "m.md", text)
    assert shown["imported"] == {"no": "added"}
    assert entry("no")["max_hp"] == 12


@pytest.mark.parametrize(
    "links",
    [
        "[[Charmed]], [[Prone]]",
        "[[Conditions#Charmed|charmed]], [prone](rules/a%20b.md#Prone)",
        '"[charmed](c.md), [prone](p_(x).md)"',
    ],
)
def test_a_link_counts_as_its_words(hp, links):
    imported(hp, "m.md", note(f"hp: 9\ncondition_immunities: {links}"))
    assert entry("thing")["immune"] == ["charmed", "prone"]


def test_a_key_that_is_not_yaml_costs_only_itself(hp):
    shown = imported(hp, "m.md", note("hp: 9\ntraits:\n  - desc: Note: this: breaks\nac: 13"))
    assert numbers("thing") == {"max_hp": 9, "armor": 13}
    assert "this: breaks" in entry("thing")["notes"]
    assert "not valid YAML" in warnings_of(shown)[0]


def test_a_fence_for_another_monster_does_not_take_the_notes_hp(hp):
    shown = imported(hp, "m.md", "---\nname: Witch\nhp: 30\n---\n" + fence("name: Cat\nac: 12"))
    assert shown["imported"] == {"witch": "added"}
    assert "no HP" in shown["skipped"][0]


TROLL = "name: Troll\nhp: 84\nac: 15\nactions:\n- [Bite, Chomp.]\n- [Claw, Rip.]\n- [Roar, Loud.]"
CHIEF = "name: Chief\nextends: troll\nhp: 120\nactions+:\n- [Spit, Wet.]\nactions-: [Roar]"


def test_a_monster_extends_one_in_another_file(hp):
    write("vault/a.md", fence(f"{CHIEF}\nactions:\n- [Bite, Gulp.]") + fence("monster: Troll"))
    write("vault/b.md", fence(TROLL))
    shown = hp.json("bestiary import vault")
    chief = entry("chief")
    assert list(shown["imported"]) == ["chief", "troll"]
    assert numbers("chief") == {"max_hp": 120, "armor": 15}
    assert chief["remind"]["turn"] == "Claw; Spit; Bite"
    assert "Chomp" not in chief["notes"]


def test_a_monster_extends_one_in_the_bestiary_or_is_refused(hp):
    write("chief.md", fence(CHIEF))
    refusal = hp.fails("bestiary import chief.md", 2)
    assert "extends troll, which is neither" in refusal

    imported(hp, "troll.md", fence(TROLL))
    hp("bestiary import chief.md")
    assert numbers("chief") == {"max_hp": 120, "armor": 15}


def test_an_ancestor_in_the_bestiary_may_spell_its_keys_in_any_way(hp):
    write("bestiary/elk.toml", 'format = 2\n[foes.elk]\nName = "Elk"\nMax-HP = 7\n')

    imported(hp, "m.md", fence("extends: elk\nac: 14"), "--replace")

    assert entry("elk")["name"] == "Elk"
    assert numbers("elk") == {"max_hp": 7, "armor": 14}


def test_an_heir_without_hp_is_refused_if_its_ancestor_has_none(hp):
    write("bestiary/tide.toml", 'format = 3\n[foes.tide]\nrole = "marker"\n')
    write("m.md", fence("name: Wave\nextends: tide\nac: 14"))

    assert "it has no HP" in hp.fails("bestiary import m.md", 2)


def test_an_ancestor_that_could_be_two_is_refused_with_both(hp):
    shown = imported(hp, "m.md", fence(TROLL) + fence("name: Troll\nhp: 9") + fence(CHIEF))
    assert "could be m.md, line 1 or m.md, line 11" in shown["skipped"][0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.tsv", 'Name\tHP\tNotes\nCrab\t7\t"Never let go\nEel\t8\tteeth of 6"\n'),
        ("m.tsv", 'Name\tHP\tNotes\r\n"Crab"\t7\t"two\r\nlines, ""quoted"""\r\nEel\t8\r\n'),
        ("m.txt", "Name | HP\nCrab | 7\nEel | 8"),
        ("m.txt", "| Name | HP |\n|---|--:|\n| Crab | 7 |\n| Eel | 8 |\n"),
        ("m.md", "Some prose.\n\n| Monster | HP |\n|---|---|\n| **Crab** | 7 |\n| Eel | 8 |\n"),
    ],
)
def test_tabs_and_pipes(hp, name, text):
    shown = imported(hp, name, text)
    assert list(shown["imported"]) == ["crab", "eel"]
    assert entry("eel")["max_hp"] == 8


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_refusal_of_another_encoding_names_the_option(hp, encoding):
    write("m.csv", "Name,HP\nFée,3\n".encode(encoding))
    assert "--encoding" in hp.fails("bestiary import m.csv", 2)

    hp(f"bestiary import m.csv --encoding {encoding}")
    assert hp.json("bestiary list")["bestiary"]["fée"]["name"] == "Fée"


def test_an_unknown_encoding(hp):
    write("m.csv", "Name,HP\nEel,3\n")
    assert "no encoding 'rot13'" in hp.fails("bestiary import m.csv --encoding rot13", 2)


@pytest.mark.parametrize(
    "text", ["Eel: AC 7, HD 1hp", "Name,HP\nEel,1", '[{"name": "Eel", "hp": 1}]']
)
def test_standard_input_takes_any_format(hp, monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    hp("bestiary import -")
    assert entry("eel")["max_hp"] == 1


def chain(length):
    return "".join(fence(f"name: M{n}\nextends: [M{n + 1}, M{n + 1}]") for n in range(length))


HEAVY = {
    "a circle": (
        "m.md",
        fence("name: A\nhp: 1\nextends: B") + fence("name: B\nextends: A"),
        "circle",
    ),
    "a long chain": ("m.md", chain(300), "ancestors"),
    "deep YAML": ("m.md", note("hp: " + "[a, " * 40_000), "too deep"),
    "deep JSON": ("m.json", '{"a":' * 1_000_000, "too deep"),
    "a deep value": (
        "m.json",
        '{"name": "A", "hp": 1, "x": ' + "[" * 200 + "]" * 200 + "}",
        "too deep",
    ),
    "deep quotes": ("m.md", ">" * 200_000 + " hp", "no stat block"),
}


def run_in_little_memory(*arguments):
    def cap_memory():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20, 400 * 2**20))

    command = [*PROGRAM, *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory)


only_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")


@only_linux
@pytest.mark.parametrize("case", HEAVY)
def test_a_heavy_file_is_refused_under_a_cap_on_memory(hp, case):
    name, content, cause = HEAVY[case]
    write(name, content)
    done = run_in_little_memory("bestiary", "import", name)
    assert done.returncode == 2
    assert cause in done.stderr


@only_linux
def test_a_huge_file_is_refused_without_being_read_whole(hp):
    write("m.csv", "")
    os.truncate("m.csv", 2**31)
    done = run_in_little_memory("bestiary", "import", "m.csv")
    assert done.returncode == 2
    assert "32 MiB" in done.stderr


@posix
def test_a_pipe_in_a_folder_is_passed_over(hp):
    write("all/m.csv", "Name,HP\nEel,3\n")
    os.mkfifo("all/pipe.csv")
    assert hp.json("bestiary import all")["imported"] == {"eel": "added"}
