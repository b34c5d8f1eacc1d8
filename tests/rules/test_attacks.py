"""Attacks as data, and `hp attack`."""

import re

import pytest
from conftest import offers

from hpcli import rules
from hpcli.model.dice import Roll
from hpcli.rules.arms import parse_attack


class Scripted:
    def __init__(self, *totals):
        self.totals = list(totals)

    def roll(self, amount):
        return Roll(amount, self.totals.pop(0) if amount.has_dice else amount.bonus)


def attacked(attacks, *totals, armor=14, **house):
    """Ada's HP after an orc's attacks with these totals, which must all be used."""
    orc = {"max_hp": 9, "attacks": attacks}
    ada = {"max_hp": 99, "armor": armor, "immune": ["toxic"], "resist": ["sharp/silver"]}
    sheets = {"characters": {"ada": ada}, "foes": {"orc": orc}}
    dice = Scripted(*totals)
    after = rules.attack(
        rules.read_party({"format": 4, "rules": house, **sheets}), dice, "orc", "ada"
    )
    assert dice.totals == []
    return after.party.creatures["ada"].hp


@pytest.mark.parametrize(
    ("attacks", "totals", "lost"),
    [
        ("axe +4 1d8", [13], 0),
        ("axe +4 1d8", [14, 5], 5),
        ("axe +40 1d8", [41], 0),  # a 1 misses
        ("axe -10 1d8+1", [10, 12], 12),  # a 20 hits
        ("axe +4 3", [24], 3),
        ("spark 60% 2d6", [60, 7], 7),
        ("spark 60% 2d6", [61], 0),
        ("maul 100% 1d10", [4], 4),
        ("2 claws +4 1d4, bite +4 1d6", [14, 1, 13, 15, 6], 7),
        ("bite +4 2d6 + 1d4 toxic", [14, 7, 3], 7),
        ("bite +4 1d6 + 3 toxic", [14, 7], 0),
        ("bite +4 1d6 sharp + 1d6 sharp", [14, 1, 1], 1),  # one defence for one type
        ("bite +4 1d6 sharp with magic and silver", [14, 6], 6),
        ("poke +4 1d4-3", [14, -2], 0),
        ([], [], 0),
    ],
)
def test_what_hits_is_dealt(attacks, totals, lost):
    assert attacked(attacks, *totals) == 99 - lost


@pytest.mark.parametrize(
    ("rule", "dice"),
    [("max-plus-dice", "1d8+10"), ("dice-twice", "1d8+1d8+2"), ("double", "(1d8+2)*2")],
)
def test_a_20_is_a_critical_hit_under_the_setting(rule, dice):
    orc = {"max_hp": 9, "attacks": "axe +4 1d8+2"}
    sheets = {"characters": {"ada": {"max_hp": 99, "armor": 30}}, "foes": {"orc": orc}}
    party = rules.read_party({"rules": {"damage": {"crit": rule}}, **sheets})

    told = rules.attack(party, Scripted(24, 12), "orc", "ada").events[0].text

    assert told == f"orc crits ada with axe (1d20+4 = 24, armor 30) for {dice} = 12."


def test_every_term_of_an_attack():
    attack = parse_attack("2 x  Eye ray -1 1d6 [force] + 2 Cold with magic at 3 targets uses 2 SP")

    assert (attack.times, attack.name, attack.bonus) == (2, "Eye ray", -1)
    assert [(str(amount), type) for amount, type in attack.damage] == [
        ("1d6", "force"),
        ("2", "cold"),
    ]
    assert (attack.using, attack.targets, attack.cost) == (("magic",), 3, 2)


@pytest.mark.parametrize(
    "text",
    [
        "", "bite", "bite 1d6", "bite +4", "+4 1d6", "bite 4 1d6", "bite 101% 1d6", "0 axes +4 1",
        "two claws +4 1d6", "claw x2 +4 1d6", "bite +4 1d6 twice", "bite +4 1d6 fier",
        "bite +4 1d6 sharp fire", "bite +4 1d6 or 1d8", "bite +4 1d6 x2", "bite +4/+2 1d6",
        "bite +4 1d6 at 0 targets", "bite +4 1d6 uses venom", "bite +4 1d6 uses sp",
        "claw/claw/bite +3 1d4", "claws +3 1d4/1d4", "or bow +4 1d6", "bite +4 1d6 with advantage",
    ],
)  # fmt: skip
def test_an_attack_that_could_be_misread_is_refused(text):
    with pytest.raises(rules.Refused, match="orc has an attack that hp cannot read"):
        attacked([text])


@pytest.fixture
def goblins(example):
    example("foe add Goblin --hp 7 --count 3 --set armor=13 --set attacks='spear 100% 1 sharp'")
    return example


def test_a_group_attacks_in_one_line_and_one_step_of_undo(goblins):
    before = goblins.text

    shown = goblins("goblins attack avery")

    assert "= attack goblins --at avery" in shown
    assert goblins.sheet("avery", "hp") == 3
    goblins("undo")
    assert goblins.text == before


def test_each_die_is_shown(goblins):
    goblins("set goblins attacks='spear +30 2d4'")

    told = goblins.told("attack g1 --at wren")

    assert re.search(r"\(1d20\+30 \[\d+\] = \d+, armor 11\) for 2d4 \[\d, \d\] = \d\.", told)


def test_an_attack_with_a_cost_replaces_the_others_while_it_can_be_paid(goblins):
    goblins("set wren attacks='staff 100% 1, spark 100% 2 at 2 targets uses 3 sp'")

    goblins("attack wren --at goblins --focus", "attack wren --at g3")

    assert goblins.sheet("wren", "sp") == 1
    assert [goblins.sheet(f"goblin-{number}", "hp") for number in (1, 2, 3)] == [5, 5, 6]


def test_among_several_they_pick_those_who_stand(goblins):
    goblins("damage marcus 3", "attack goblins --at marcus,wren")

    assert goblins.sheet("marcus", "death_points") == 0
    assert goblins.sheet("wren", "hp") == 5


def test_those_who_are_left_without_a_target_are_named(goblins):
    goblins("set goblins attacks='axe 100% 99'")

    assert "Nobody is left for Goblin 2 and Goblin 3" in goblins.told("attack goblins --at wren")


def test_whoever_is_disabled_does_not_attack(goblins):
    goblins("c g1 paralyzed", "attack goblins --at avery")

    assert goblins.sheet("avery", "hp") == 4
    assert "Goblin 1 is Paralyzed" in goblins.fails("attack g1 --at avery", 1)


@pytest.mark.parametrize(
    "line",
    [
        "attack goblins marcus",
        "attack goblins --at marcus wren",
        "g1 attacks marcus 15",
        "g1 attacks marcus, marcus takes 4",
    ],
)
def test_a_line_that_could_mean_something_else_is_refused(goblins, line):
    assert not any("attack" in offer for offer in offers(goblins.fails(line, 2)))


@pytest.mark.parametrize(
    ("change", "line"),
    [
        ("attacks=", "attack goblins --at marcus"),
        ("attacks='bite 1d6'", "attack goblins --at marcus"),
        ("armor=", "attack marcus --at goblins"),
        ("armor=leather", "attack marcus --at goblins"),
        ("armor=6", "attack marcus --at goblins"),
    ],
)
def test_a_gap_is_refused_with_the_lines_that_mend_it(goblins, change, line):
    goblins(f"set goblins {change}")

    mends = re.findall(r"`hp (set goblins .*?)`", goblins.fails(line, 1))

    assert mends
    for mend in mends:
        goblins(f"set goblins {change} ascending=", mend, f"{line} --dry-run")


def test_a_missing_counter_is_named(goblins):
    goblins("set goblins attacks='spit 50% 1d4 uses venom'")

    refusal = goblins.fails("attack goblins --at marcus", 1)

    assert "Goblin 1-3 have an attack that hp cannot read" in refusal
    assert "The sheet has no counter 'venom'." in refusal


def test_armor_may_be_written_as_text():
    assert attacked("axe +4 1d8", 13, armor="14") == 99


def test_a_mend_names_only_the_copies_that_need_it(goblins):
    goblins("set g1,3 armor=")

    assert "`hp set goblin-1 goblin-3 armor=14`" in goblins.fails("attack marcus --at goblins", 1)


def test_setting_an_attack_that_cannot_be_read_warns(goblins):
    assert "cannot read" in goblins.attempt("set g1 attacks='bite 1d6'").err
    assert goblins.attempt("set g1 attacks='bite +1 1d6'").err == ""


def test_the_table_shows_armor_once_a_foe_has_some(example):
    assert "armor" not in example("status")
    example("foe add Orc --hp 5 --set ac=17")
    assert re.search(r"Orc .* 17\b", example("status"))
    example("columns AC")
    assert example("status").lower().count("armor") == 1


def test_the_players_see_no_attack_armor_or_die_of_a_foe(goblins):
    goblins(
        "set goblins armor=77 attacks='glaive +55 1d2 sharp with silver'", "columns armor attacks"
    )
    goblins("session One", "attack goblins --at avery", "attack marcus --at goblins")

    for view in ("status --players", "status g1 --players", "log --players", "recap"):
        for shown in (goblins(view), goblins(f"--json {view}")):
            untimed = re.sub(r'"time": "[^"]*"', "", shown)
            assert not re.search(r"glaive|\b77\b|\b55\b|1d2|silver", untimed), view
