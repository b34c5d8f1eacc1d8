"""Pasted stat blocks, morale, saved encounters, and characters from a file."""

import json
from pathlib import Path

import pytest
from imports import imported, write

from hpcli.reader.prose import join_wrapped
from hpcli.shell.line_words import shell_words, starts_with_a_command

ORC = "Orc: AC 6 [13], HD 1 (4hp); Att 1 \u00d7 axe (1d6), MV 120' (40'), #AT 1, ML 6"


def foes(hp):
    return hp.json()["party"]["foes"]


def test_a_pasted_line_becomes_foes_with_the_printed_hp(example):
    example(["foe", "add", ORC, "--count", "2"])
    assert example.sheet("orc-2", "max_hp") == 4
    assert example("get orc-1 armor") == "13\n"
    assert example("get orc-1 morale") == "6\n"
    assert not Path("bestiary").exists()


@pytest.mark.parametrize(
    ("line", "hit_points"),
    [
        ("Wolves (3): AC 7, HD 2, hp 9, 12, 7", [9, 12, 7]),
        ("Wolf: AC 7, HD 2, hp 9, 12", [9, 12]),
        ("2 wolves: AC7, HD2, hp 7, 8, At 1 bite, D1-6, save F1, N.", [7, 8]),
        ("2 Wolves: AC 13, HD 2, ML 8, XP 75 ea. HP 3 \u2610\u2610 \u2610 1 \u2610", [3, 1]),
        ("2 Wolves: AC 7, HD 2, hp 5,4, ML 6", [5, 4]),
        ("2 Wolves: 13 AC, 9 HP", [9, 9]),
        ("two wolves (AC 7, HD 2, hp 9 each)", [9, 9]),
    ],
)
def test_a_pasted_line_says_how_many(example, line, hit_points):
    example(["foe", "add", line])
    added = foes(example)
    assert [foe["max_hp"] for foe in added.values()] == hit_points
    assert added["wolf-2"]["name"] == "Wolf 2"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("AC 6, HD 1, ML 6", "no name"),
        ("2d4 orcs: AC 6, HD 1, ML 6", "Roll that, and add --count"),
        ("Wolves: AC 7, HD 2, hp 9, 0, 4", "max_hp"),
        ("Orc: AC 6, HD 1, Ogre: AC 5, HD 4, hp 20", "several stat blocks"),
        ("Wolves (3): AC 7, HD 2, hp 9, 12", "2 numbers for 3 foes"),
        ("A mule (AC 7, HD 2) and a pony (AC 8, HD 1)", "several stat blocks"),
    ],
)
def test_a_pasted_line_that_is_unclear_is_refused(example, line, cause):
    assert cause in example.fails(["foe", "add", line], 2)


@pytest.mark.parametrize("command", ["", "foe ", "foe add ", "hp foe add "])
def test_the_shell_takes_a_stat_block_without_quotes(command):
    assert shell_words(f"{command}{ORC} --count 2") == ["foe", "add", ORC, "--count", "2"]


@pytest.mark.parametrize("line", [f"note {ORC}", f"Note: {ORC}", "foe 3 rats, hp 5, ac 12"])
def test_other_lines_are_no_stat_blocks(line):
    assert shell_words(line)[:2] != ["foe", "add"]


@pytest.mark.parametrize("title", ["Cave Eel", "Cave Eels (3):", "CAVE EEL"])
def test_a_name_above_a_pasted_stat_block_belongs_to_it(title):
    lines = [title, "AC 6 [13], HD 5* (22hp),", "ML 8"]
    expected = f"{title.removesuffix(':')}: AC 6 [13], HD 5* (22hp), ML 8"
    assert join_wrapped(lines, starts_with_a_command) == [expected]


@pytest.mark.parametrize("line", ["Rest", "Wren takes 2", "wren is prone"])
def test_a_command_above_a_pasted_stat_block_does_not(line):
    lines = [line, "AC 6 [13], HD 5* (22hp), ML 8"]
    assert join_wrapped(lines, starts_with_a_command) == lines


def test_a_new_foe_whose_name_starts_an_entry_is_pointed_out(example):
    imported(example, "m.csv", "Name,HP,AC\nSwarm of Bees,9,12\n")
    result = example.attempt("foe add swarm --hp 18")
    assert "nothing of the bestiary's swarm-of-bees" in result.err


def test_a_wrapped_paste_is_one_line():
    lines = ["Bear: AC 5, HD 7, Att 2 claws,", "1 bite (2d6), MV 120'", "ML 9", ORC, "orc takes 2"]
    assert join_wrapped(lines, starts_with_a_command) == [" ".join(lines[:3]), ORC, "orc takes 2"]


@pytest.mark.parametrize(
    "lines",
    [
        ["note the door has AC 15,", "marcus gains 500 XP"],
        [f"{ORC},", "secret note the traitor has ML 5"],
        [ORC, "marcus gains 500 XP"],
    ],
)
def test_a_command_in_a_paste_is_never_joined_to_the_line_before_it(lines):
    assert join_wrapped(lines, starts_with_a_command) == lines


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("Two Headed Troll", ["Two Headed Troll"]),
        ("One Eye", ["One Eye"]),
        ("One ogre", ["Ogre"]),
        ("Two Ogres", ["Ogre 1", "Ogre 2"]),
        ("2 Cyclops", ["Cyclops 1", "Cyclops 2"]),
    ],
)
def test_a_number_in_a_name_is_no_count(example, words, names):
    example(["foe", "add", f"{words}: AC 4, HD 4, ML 9"])
    assert [foe["name"] for foe in foes(example).values()] == names


def test_the_remarks_of_a_pasted_line_give_its_defences(example):
    remarks = "DF immune to fire and cold, half damage from normal weapons, immune to sleep"
    result = example.attempt(["foe", "add", f"Slag: AC 2, HD 4, AT fist d8, {remarks}"])
    assert example.sheet("slag", "immune affinity") == (["fire", "cold"], ["physical/magic"])
    assert "only a reminder: immune: sleep" in result.err


def test_a_paste_with_a_line_of_boxes_for_each_monster_is_one_line():
    lines = ["2 Rats: AC 13, HD 1, ML 8", "HP 2 \u2610\u2610", "1 \u2610"]
    assert join_wrapped(lines, starts_with_a_command) == [" ".join(lines)]


def reminders(hp, command):
    events = hp.json(command)["events"]
    return [event["text"] for event in events if "morale" in event["text"]]


def test_morale_is_recalled_at_the_first_loss_and_at_half(example):
    example("foe add Old --hp 1", "kill old", "foe add Orc --hp 4 --count 6 --set morale=6")
    example("fight start")
    told = [reminders(example, f"damage orc-{number} 9") for number in range(1, 7)]
    assert told == [
        ["The foes have had their first loss. Check morale: 6 for Orc 2-6."],
        [],
        ["Half of the foes are down. Check morale: 6 for Orc 4-6."],
        [],
        [],
        [],
    ]


def test_foes_without_morale_bring_no_reminder(example):
    example("foe add Orc --hp 4 --count 2")
    assert reminders(example, "damage orc-1 9") == []


def test_the_players_hear_nothing_of_morale(example):
    example("foe add Orc --hp 4 --count 3 --set morale=6", "damage orc-1 9")
    assert "orale" not in example("log --players") + example("recap")


def test_saved_foes_come_back_as_they_first_were(example):
    example(
        "foe add Goblin --hp 2d6 --count 4 --group --set armor=12",
        "foe add Troll --hp 40 --hidden --set counters.roar=2 --set immune=poison",
        "condition add troll regenerating --heals 5 --unless fire",
        "foe add Lair --marker --remind Rumble",
    )
    fresh = foes(example)
    example("kill goblin-2", "damage troll 7 fire", "spend troll roar", "c troll prone")
    example("foe save camp", "remove " + " ".join(fresh), "check camp", "foe load camp")
    assert foes(example) == fresh


def test_saving_overwrites_only_an_encounter_and_only_when_told(example):
    assert "no foes" in example.fails("foe save camp", 1)

    example("foe add Rat --hp 2", "foe save camp")
    assert "--replace" in example.fails("foe save camp", 1)
    assert "no encounter" in example.fails("foe save party --replace", 1)

    example("foe add Bat --hp 2", "foe save camp --replace")
    assert "[foes.bat]" in Path("encounters/camp.toml").read_text()


HEROES = (
    "Name,Level,HP,LP,Hit Die,CHA,AC\nOld Tom,3,17,10,d10,+1,16\n"
    "Isolde,2,9,8,d6,+3,12\nWren,1,99,9,d4,0,9\n"
)


def test_characters_from_a_spreadsheet_are_one_step_and_overwrite_nobody(example):
    write("heroes.csv", HEROES)
    before = example.text
    told = example.told("add --from heroes.csv")
    assert "Wren is here already" in told
    assert example.sheet("wren", "max_hp") == 8
    assert example.sheet("old-tom", "level max_hp max_lp hit_die cha") == (3, 17, 10, "d10", 1)

    example("undo")
    assert example.text == before


@pytest.mark.parametrize(
    ("names", "added"),
    [("iso", ["isolde"]), ("old tom", ["old-tom"]), ("old iso", ["old-tom", "isolde"])],
)
def test_only_those_named_are_added(example, names, added):
    write("heroes.csv", HEROES)
    example(f"add --from heroes.csv {names}")
    assert list(example.json()["party"]["characters"])[3:] == added


def test_a_name_that_is_missing_or_present_is_refused(example):
    write("heroes.csv", HEROES)
    assert "nobody called 'bob'" in example.fails("add --from heroes.csv bob", 2)
    assert "here already" in example.fails("add --from heroes.csv wren", 1)


def test_the_characters_of_improved_initiative(example):
    block = {"Name": "Imp", "HP": {"Value": 20}, "AC": {"Value": 15}, "Abilities": {"Dex": 16}}
    hero = {"Name": "Ysolde", "CurrentHP": 12, "StatBlock": block}
    write("backup.json", json.dumps({"Creatures.a": block, "PersistentCharacters.b": hero}))
    example("add --from backup.json --lp 10")
    assert list(example.json()["party"]["characters"])[3:] == ["ysolde"]
    assert example.sheet("ysolde", "hp max_hp max_lp awr") == (12, 20, 10, 3)


@pytest.mark.parametrize(("override", "max_hp"), [(None, 31), (25, 25)])
def test_a_mythcraft_character_has_derived_hp_and_no_life_points(example, override, max_hp):
    system = {
        "level": 3,
        "hp": {"value": 0, "max": 0},
        "hpOverride": override,
        "lp": {"value": 2},
        "attributes": {"end": 4, "awr": 2, "cha": 1},
    }
    write("a.json", json.dumps({"name": "Oda", "type": "character", "system": system}))
    example("add --from a.json")
    assert example.sheet("oda", "hp max_hp") == (max_hp, max_hp)
    assert example.sheet("oda", "hit_die awr cha max_lp") == ("d6", 2, 1, None)


def test_a_character_from_another_party_comes_as_they_are(example):
    example("damage wren 9", "c wren cursed", "set wren xp=300 counters.luck=2", "spend wren luck")
    wren = example.json()["party"]["characters"]["wren"]
    example("--file other.toml init Others", "--file other.toml add --from party.toml wren")
    assert example.json("--file other.toml status")["party"]["characters"] == {"wren": wren}
