"""Names and words whose meaning depends on who is in the scene."""

import pytest


def read_as(hp, line):
    return hp.json(f"-n {line}")["read_as"]


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("wren hits d2 for 5", ["damage dog-2 5"]),
        ("d2 and d3 take 5", ["damage dog-2 dog-3 5"]),
        ("wren takes d4", ["damage wren 1d4"]),
        ("d1 hits wren for d4", ["damage wren 1d4"]),
    ],
)
def test_a_name_that_looks_like_dice(example, line, commands):
    example("foe add Dog --hp 9 --count 4")
    assert read_as(example, line) == commands


def test_the_only_living_foe_is_meant(example):
    example("foe add Ochre Jelly --hp 9", "foe add Small Jelly --hp 4", "kill small")
    assert read_as(example, "jelly takes 2") == ["damage ochre-jelly 2"]


def test_the_dead_are_still_meant_where_the_verb_suits_them(example):
    example("foe add Ochre Jelly --hp 9", "foe add Small Jelly --hp 4", "kill small")
    assert "small-jelly" in example.fails("please remove the jelly", 2)


def test_an_article_in_a_name_is_no_name_by_itself(example):
    example(["foe", "add", "The Red Bull", "--hp", "9"])
    assert read_as(example, "stun the bull") == ["condition add the-red-bull stunned"]


def test_a_timer_called_encounter_is_stopped_where_there_is_no_fight(example):
    example("timer encounter 20m")
    assert read_as(example, "stop encounter") == ["timer encounter --stop"]
