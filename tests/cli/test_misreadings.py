"""Spelled-out lines that could be taken to mean what nobody intends."""

import pytest
from conftest import offers


@pytest.fixture
def table(hp):
    sheet = "max_hp = 20"
    foes = {f"goblin-{number}": f"name = 'Goblin {number}', {sheet}" for number in (1, 2, 3)}
    foes["forest-troll"] = f"name = 'Forest Troll', {sheet}"
    foes["fire-elemental"] = f"name = 'Fire Elemental', {sheet}"
    return hp.party(foes=foes, marcus=sheet, avery=sheet, wren=sheet, andy=sheet)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("d party --except marcus wren 5", "d avery andy 5"),
        ("kill goblins --except g1 g2", "kill goblin-3"),
        ("d party --saved avery wren 6", "d party 6 --saved avery --saved wren"),
        ("d goblins --except g1 wren 5", "d goblin-2 goblin-3 wren 5"),
        ("d marcus and wren 2", "d marcus wren 2"),
        ("d marcus for 2", "d marcus 2"),
        ("d and 3", "d andy 3"),
        ("c avery 'Burning (1d4)'", "c avery burning --damage 1d4"),
        ("timer add torch 60m", "timer torch 1h"),
        ("timer patrol every 20m", "timer patrol 20m --repeat"),
        ("add ally Bram --hp 4", "add Bram --ally --hp 4"),
    ],
)
def test_a_line_means_what_a_person_means_by_it(table, line, meant):
    party = table.json(f"{line} -n")["party"]
    expected = table.json(f"{meant} -n")["party"]
    assert party == expected


@pytest.mark.parametrize(
    "line",
    ["c marcus fire resistance", "d marcus 1d6+2 x2", "d marcus 2d6+4 /2"],
)
def test_a_line_with_two_meanings_is_refused_with_both(table, line):
    refusal = table.fails(line, 2)
    assert len(offers(refusal)) == 2


def test_two_numbers_may_be_a_sum_or_two_copies(table):
    refusal = table.fails("d goblins 2 and 3", 2)
    assert "the amount 2+3, or the names goblin-2 and goblin-3" in refusal


@pytest.mark.parametrize("line", ["c marcus wren 2", "c wren blessed -t 10", "d goblins '!g2' 5"])
def test_a_number_is_no_name_and_no_sign_is_dropped(table, line):
    refusal = table.fails(line, 2)
    assert refusal.startswith("Error: ")


def test_a_sum_says_that_it_began_at_zero(table):
    told = table.told("set avery str-=1")
    assert "avery had no str, so it began at 0" in told


@pytest.mark.parametrize(
    ("change", "mend"),
    [("dr=3 --new", "reduction"), ("regen=3", "regenerating --heals")],
)
def test_a_key_that_only_looks_like_a_rule_is_kept_with_a_warning(table, change, mend):
    setting = table.attempt(f"set avery {change}")
    checking = table.attempt("check")

    assert setting.code == 0
    assert mend in checking.err
    assert checking.code == 0


def test_life_points_are_warned_of_where_the_rules_have_none(hp):
    hp.party("system = 'mythcraft'", ada="max_hp = 9, max_lp = 4")
    result = hp.attempt("check")
    assert "no Life Points" in result.err


@pytest.mark.parametrize("command", ["add", "foe add"])
def test_one_line_makes_a_whole_sheet_for_each_copy(hp, command):
    hp.party(ada="max_hp = 9")

    hp(f"{command} Ox --hp 30 --count 2 --set reduction=2 --set armor=14", "d ox-2 7")

    assert hp.sheet("ox-2", "hp") == 25
    assert hp("get ox-1 armor") == "14\n"


def test_a_newcomer_rolls_initiative_with_the_fields_that_are_set(example):
    example("fight start", "foe add Ox --hp 30 --set awr=50")
    assert example.sheet("ox", "initiative") > 50


@pytest.mark.parametrize(
    "line",
    [
        "d wren 1 -f",
        "d wren 1 --file",
        "wren takes 1 --seed",
        "-f '' d wren 1",
        "wren takes 1 --file=",
        "d wren d6 --seed ''",
    ],
)
def test_a_common_option_without_its_value_plays_on_no_other_file(example, line):
    assert "needs a value" in example.fails(line, 2)
