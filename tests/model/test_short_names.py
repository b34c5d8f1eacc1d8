"""A field's short name means the same everywhere."""

import pytest


@pytest.mark.parametrize("line", ["set ana ac=17 dp=3 lvl=2", "ana ac 17 dp 3 lvl 2"])
def test_a_short_name_sets_its_field(hp, line):
    hp.party(ana="max_hp = 9, armor = 12")(line)

    assert hp("get ana armor death_points level") == "17\t3\t2\n"
    assert hp("get ana ac dp lvl") == "17\t3\t2\n"
    assert hp.sheet("ana", "own") == {"armor": 17}


@pytest.mark.parametrize("line", ["set ana ac=17", "ana ac 17"])
def test_a_key_of_that_very_name_comes_first(hp, line):
    hp.party(ana="max_hp = 9, ac = 12")(line)

    assert hp.sheet("ana", "own") == {"ac": 17}


def test_a_column_shows_the_key_that_each_sheet_has(hp):
    hp.party(ana="max_hp = 9, ac = 12", bo="max_hp = 9, armor = 14")

    rows = hp("columns ac").splitlines()

    assert [row.split()[-1] for row in rows[-2:]] == ["12", "14"]


def test_a_column_that_nobody_has_is_warned_of(hp):
    result = hp.party(ana="max_hp = 9").attempt("columns ac -q")

    assert "Nobody has the key armor" in result.err


@pytest.mark.parametrize(
    ("key", "mend"),
    [("lvl = 3", "Call it level"), ("fatigued = true", 'conditions = ["fatigued"]')],
)
def test_a_hand_written_key_that_no_rule_reads_is_warned_of(hp, key, mend):
    result = hp.party(ana=f"max_hp = 9, {key}").attempt("status")

    assert mend in result.err


def test_a_short_name_beside_its_field_is_a_key_of_ones_own(hp):
    hp.party(ana="max_hp = 9, level = 2, lvl = 3", foes={"orc": "max_hp = 9, hd = 2"})

    assert hp.attempt("status").err == ""


@pytest.mark.parametrize("typed", ["armor", "ac"])
@pytest.mark.parametrize("written", ["armour", "AC", "ar"])
def test_each_name_of_armor_means_the_one_that_the_sheet_has(hp, typed, written):
    hp.party(ana=f"max_hp = 9, {written} = 'chain'")

    hp(f"set ana {typed}=14")

    assert hp.sheet("ana", "own") == {written: 14}
    assert hp(f"get ana {typed}") == "14\n"
    assert hp.attempt(f"columns {typed}").err == ""


def test_armor_is_no_typo_for_the_armour_of_another(hp):
    hp.party(ana="max_hp = 9, armour = 12", bo="max_hp = 9")

    hp("set bo armor=14")

    assert hp.sheet("bo", "own") == {"armor": 14}
