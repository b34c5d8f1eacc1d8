"""A recap is true in every figure, and tells what will last."""

import json
import random
import re
from collections import Counter

import pytest
from chaos import random_command, random_party, sheets
from conftest import seeds

ADA = "name = 'Ada Lovelace', hp = 6, max_hp = 20"
BO = "name = 'Bo', max_hp = 20"
RATS = {"rat": "name = 'Rat', max_hp = 2", "bat": "name = 'Bat', max_hp = 2"}


@pytest.fixture
def table(hp):
    hp.party(ada=ADA, bo=BO, foes=RATS)
    hp("session One")
    return hp


def lines(hp, command="recap"):
    return re.findall(r"(?m)^ *- (.*)", hp(command))


def toll(hp, name):
    return re.search(rf"(?m)^\| {name} \| (.*) \|$", hp("recap"))[1].split(" | ")


def test_one_characters_recap_says_nothing_false_of_the_rest(table):
    table("note Ada finds a key", "note Bo sulks", "note It rains", "fight start")
    table("d ada 3", "d bo 9", "d foes 2", "c bo petrified", "fight end")

    assert lines(table, "recap ada") == [
        "Ada finds a key",
        "A fight of 1 round against Rat and Bat. Every foe was slain. The party took 12 damage.",
    ]


def test_a_foe_that_did_nothing_is_not_counted_as_slain(table):
    table("fight start ada=9 bo=8 rat=2 bat=1", "d rat 2", "fight end")

    assert "against Rat and Bat. Slain: Rat." in table("recap")


def test_a_foe_that_rises_again_is_not_slain(table):
    table("fight start", "kill rat", "revive rat", "fight end")

    assert "No foe was slain" in table("recap")


def test_a_fight_across_two_sessions_claims_only_its_parts(table):
    table("fight start ada=9 bo=8 rat=2 bat=1", "d rat 2", "d bo 1", "session Two")
    table("d bat 2", "d bo 2", "fight end")

    first = lines(table, "recap --session 1")
    second = lines(table)

    assert first == [
        "A fight against Rat and Bat began, and reached round 1. Slain: Rat. "
        "The party took 1 damage."
    ]
    assert second == [
        "A fight against Bat went on to round 1. Slain: Bat. "
        "The party took 2 damage in this part of it."
    ]


def test_what_lasts_is_told_and_what_passes_is_not(table):
    table("fight start", "c ada petrified", "c bo prone", "c bo charmed", "c rm bo charmed")
    table("c bo blessed --turns 2", "fight end", "c rm ada petrified", "c rm bo --all")
    table("c bo rotting", "c ada cursed", "c rm ada cursed")

    assert lines(table)[1:] == [
        "Ada Lovelace is Petrified.",
        "Ada Lovelace is no longer Petrified.",
        "Bo is Rotting.",
    ]


def test_levels_experience_and_treasure_are_told(table):
    table("supply gold=10 rations=5", "supply gold+=200 gems+=2 rations-=1", "set heroes xp+=300")
    table("levelup bo 4", "set ada level+=1 armor=15")

    assert lines(table) == [
        "Gained: gold +200 and gems +2.",
        "Each of Ada Lovelace and Bo gains 300 XP.",
        "Bo reaches level 2.",
        "Ada Lovelace gains 1 level.",
    ]


def test_comings_and_goings_that_cancel_are_left_out(table):
    table("away bo", "back bo", "add Hob --hp 3 --ally", "rm hob", "away ada")

    assert lines(table) == ["Ada Lovelace is away."]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["heal ada 2"], ["0", "2", "none"]),
        (["set ada max_hp=3"], ["0", "0", "none"]),
        (["set ada max_hp=3 hp=3"], ["0", "0", "none"]),
        (["shield ada 5", "d ada 2"], ["2", "0", "none"]),
        (["set ada hp-=4"], ["4", "0", "2 of 20 HP"]),
        (["heal ada 10", "d ada 1"], ["1", "10", "15 of 20 HP"]),
    ],
)
def test_the_closest_call_is_a_low_that_harm_brought(table, commands, expected):
    table(*commands)

    assert toll(table, "Ada Lovelace") == expected


def test_a_note_stays_text_in_obsidian_and_discord(table):
    table(["note", "%%hush%% ==loud== 50% = half @everyone @here a@b ^block"])

    assert lines(table) == [
        "\\%\\%hush\\%\\% \\=\\=loud\\=\\= 50% = half @\u200beveryone @\u200bhere a@b \\^block"
    ]


@seeds
def test_the_figures_are_those_of_the_commands_played(hp, seed):
    chaos = random.Random(seed)
    random_party(hp, chaos)
    party = hp.json()["party"]
    totals = Counter()
    fights = []
    for _ in range(70):
        result = hp.attempt(f"{random_command(chaos)} --json")
        if result.code:
            continue
        answer = json.loads(result.out)
        before, party = party, answer["party"]
        if party["fight"] and not before["fight"]:
            fights.append(Counter())
        foes = before["foes"] | party["foes"]
        for event in answer["events"]:
            totals[event["who"], event["kind"]] += event["amount"]
            if before["fight"] or party["fight"]:
                side = "foes" if event["who"] in foes else "party"
                fights[-1][side, event["kind"]] += event["amount"]
        if party["fight"]:
            fights[-1]["round"] = party["fight"]["round"]

    for recap in (hp("log --markdown"), hp("recap")):
        damage = re.findall(r"The party took (\w+) damage", recap)
        rounds = re.findall(r"A fight(?: of |.*? reached round )(\d+)", recap)
        assert damage == [str(fight["party", "damage"] or "no") for fight in fights]
        assert rounds == [str(fight["round"]) for fight in fights]
        for key, sheet in sheets(party).items():
            if sheet["role"] == "hero" and not sheet["away"]:
                row = f"| {sheet['name']} | {totals[key, 'damage']} | {totals[key, 'heal']} |"
                assert row in recap


def test_a_fight_that_goes_on_has_reached_the_round_that_began_last(table):
    table("fight start", "n", "n", "n", "n")

    assert "began, and reached round 2" in table("recap")


@pytest.mark.parametrize("command", ["recap", "log --markdown"])
def test_foes_are_counted_whatever_they_are_called(table, command):
    table("set foes name=Chest", "foe add Beggar --hp 1", "fight start")

    table("set beggar name=Assassin", "d foes 9", "fight end")

    fight = lines(table, command)[0]
    assert "Chest (x2)" in fight
    assert "Assassin" in fight
    assert "Beggar" not in fight
    assert "Every foe was slain" in fight


def test_a_secret_maximum_makes_nobody_bloodied_to_the_players(table):
    table("c bo fever --secret --max-hp 30")

    assert "Bloodied" in table("log")
    assert "Bloodied" not in table("log --players")


def test_foes_that_die_outside_a_fight_share_a_line(table):
    table("foe add Spy --hp 1 --hidden", "d rat 2", "kill spy", "kill bat", "rm rat bat spy")

    assert lines(table) == ["Slain: Rat and Bat."]


@pytest.mark.parametrize("leave", ["rm", "away"])
def test_a_foe_that_leaves_outside_a_fight_is_told_if_it_was_hit(table, leave):
    table("d rat 1", f"{leave} rat bat")

    assert lines(table) == ["Left the scene: Rat."]


@pytest.mark.parametrize("leave", ["rm", "away"])
def test_a_foe_that_leaves_a_fight_is_told(table, leave):
    table("fight start", f"{leave} bat", "kill rat", "rm rat", "fight end")

    assert "Slain: Rat. Left the fight: Bat. The party" in table("recap")


def test_a_foe_that_comes_back_has_not_left(table):
    table("fight start", "away bat", "back bat", "fight end --clear")

    assert "Left" not in table("recap")


def test_a_foe_that_fled_is_not_slain_with_its_namesake(table):
    table("fight start", "rm bat", "foe add Bat --hp 2", "kill foes", "fight end")

    assert "Slain: Rat and Bat. Left the fight: Bat." in table("recap")


@pytest.mark.parametrize(
    ("command", "means"),
    [
        ("potion ada 3", "a potion"),
        ("rest", "a breath"),
        ("heal ada 3", "healing"),
        ("levelup ada 3", "a new level"),
    ],
)
def test_getting_up_without_a_helper_says_by_what(table, command, means):
    table("d ada 6", command)

    assert f"Ada Lovelace fell. Ada Lovelace got back up, thanks to {means}." in lines(table)


def test_the_recap_tells_the_reward_of_somebody_who_has_since_been_removed(example):
    example("set marcus xp+=200", "remove marcus")

    assert "Marcus gains 200 XP." in example("recap")


@pytest.mark.parametrize("stretch", ["--session 1", "--day 1"])
def test_an_old_recap_stays_as_it_was_when_people_come_and_go(example, stretch):
    example("set wren 'name=Sister Agnes'", "session One", "set heroes xp+=10", "d marcus 5")
    example("drink marcus --by wren", "newday")
    recap = example(f"recap {stretch}")

    example("session Two", "add Kes --hp 5", "remove wren")

    assert example(f"recap {stretch}") == recap


def test_somebody_who_was_removed_keeps_their_name(example):
    example("set wren 'name=Sister Agnes'", "set wren xp+=10", "remove wren")

    assert "Sister Agnes gains 10 XP." in example("recap")
