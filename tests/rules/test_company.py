"""Critical hits, levels, those who are away, and what a night costs."""

import pytest
from conftest import offers

ANA = "max_hp = 40"


@pytest.mark.parametrize(
    ("rules", "blow", "damage"),
    [
        ("", "2d1+3", 7),
        ("", "2d1 fire + 3 cold", 7),
        ("", "'(2d1+3)*2'", 14),
        ("system = 'goblin-punch'", "3d1+1", 7),
        ("damage.crit = 'double'", "2d1+3", 10),
        ("damage.crit = 'double'", "7", 14),
    ],
)
def test_a_critical_hit(hp, rules, blow, damage):
    hp.party(rules, ana=f"{ANA}, max_lp = 5")

    hp(f"d ana {blow} --crit")

    assert hp.sheet("ana", "hp") == 40 - damage


@pytest.mark.parametrize(
    ("setting", "rolled"), [("max-plus-dice", "2d6+15"), ("dice-twice", "2d6+2d6+3")]
)
def test_a_critical_hit_says_what_is_rolled(hp, setting, rolled):
    hp.party(f"damage.crit = '{setting}'", ana=ANA)

    assert f"2d6+3 becomes {rolled}." in hp.told("d ana 2d6+3 crit")


def test_a_critical_hit_with_a_roll_from_the_table_is_refused(hp):
    hp.party(ana=ANA)

    assert "could be" in hp.fails("d ana 2d6 --crit --roll 9", 2)


def test_the_odds_of_a_critical_hit(hp):
    hp.party(ana="max_hp = 7")

    ordinary = hp.json("odds ana --hit 1d6 --rounds 1")
    critical = hp.json("odds ana --hit 1d6 --rounds 1 --crit")
    same = hp.json("odds ana --hit 1d6+6 --rounds 1")

    assert critical["odds"] == same["odds"]
    assert critical["odds"] != ordinary["odds"]


def test_a_level_raises_hp_with_the_maximum_by_each_ones_die(hp):
    hp.party(ana="hp = 4, max_hp = 6, hit_die = 1", bo="max_hp = 6, away = true, hit_die = 1")
    hp.edit("[rules]", "format = 2\n[rules]")

    told = hp.told("levelup heroes")

    assert hp.sheet("ana", "level hp max_hp") == (2, 5, 7)
    assert hp.sheet("bo", "level") == 1
    assert "Skipped: bo (away)." in told


def test_a_number_that_could_be_a_copy_or_the_gain_is_refused(hp):
    hp.party(**{"hob": "max_hp = 4", "hob-2": "max_hp = 4"})

    refusal = hp.fails("levelup hob 2", 2)

    assert offers(refusal) == ["levelup hob-2", "levelup hob +2"]
    assert "gains 2 HP" in hp.told("levelup hob +2")


def test_set_says_whom_it_skipped(hp):
    hp.party(ana=ANA, bo=ANA, cy=ANA, di=ANA)
    hp("kill bo di", "away cy di")

    told = hp.told("set heroes xp=5")

    assert told.endswith("Skipped: bo (dead) and cy (away).")


@pytest.fixture
def captives(example):
    example("foe add Newt --hp 2 --count 3")
    example("kill newt-1")
    example("away newts")
    example("foe add Cave Newt --hp 8 --count 2")
    return example


@pytest.mark.parametrize("line", ["damage newts 1", "fight start newts=15", "heal newt-2,3 1"])
def test_a_plural_that_means_only_foes_who_are_away_is_refused(captives, line):
    assert "Newt 2 is away" in captives.fails(line, 1)


def test_foes_who_are_away_can_be_removed_by_their_plural(captives):
    answer = captives.json("remove newts")
    assert list(answer["party"]["foes"]) == ["cave-newt-1", "cave-newt-2"]


@pytest.mark.parametrize("line", ["remove foes", "fight end --clear"])
def test_foes_who_are_away_are_named_when_the_others_are_cleared(captives, line):
    captives("fight start")
    assert "Skipped: Newt 2 (away) and Newt 3 (away)." in captives(line)


def test_hiding_a_foe_tells_that_the_players_have_seen_it(example):
    example("foe add Newt --hp 2")
    assert "already seen of Newt" in example("set newt hidden=true")


def test_an_initiative_for_nobody_is_not_dropped_silently(example):
    example("foe add Newt --hp 2 --count 2")
    example("kill newts")
    assert "The initiative for 'newts' is not used" in example("fight start newts=15")


def test_a_foe_that_is_away_keeps_its_wounds_and_stays_out_of_sight(hp):
    hp.party(ana=ANA, foes={"guardian": "hp = 11, max_hp = 30", "rat": "max_hp = 2"})

    hp("away guardian", "fight start", "fight end --clear", "rest", "back")

    assert list(hp.data["foes"]) == ["guardian"]
    assert hp.sheet("guardian", "hp away") == (11, True)
    assert "guardian" not in hp("status --players --json")


@pytest.mark.parametrize(("leaver", "turns"), [("ana", ["cy", "bo"]), ("cy", ["cy", "ana"])])
def test_coming_back_gives_no_second_turn_and_costs_none(hp, leaver, turns):
    hp.party(ana=f"{ANA}, acts_at = 1", bo=ANA, cy=f"{ANA}, acts_at = 2")
    hp.edit("[rules]", "format = 2\n[rules]")
    hp("fight start ana=30 bo=20 cy=10", "n", f"away {leaver}", f"back {leaver}")

    fights = [hp.json("n")["party"]["fight"] for _ in turns]

    assert [fight["turn"] for fight in fights] == turns
    assert fights[-1]["round"] == 2


def test_whoever_is_not_ours_to_heal_is_not_ours_to_hurt(hp):
    hp.party("rest.away = false", ana=ANA, cy="hp = 4, max_hp = 20")

    hp("c cy rot --damage 1 --every day", "away cy", "rest --days 3")

    assert hp.sheet("cy", "hp") == 4


def test_a_rest_that_is_cut_short_pays_only_for_its_nights(hp):
    hp.party("rest.uses = 'rations'", ana="max_hp = 2", bo=ANA)
    hp("supply rations=20", "c ana rot --damage 1 --every day --no-healing")

    refusal = hp.fails("rest --days 11", 1)
    hp("rest --days 10")

    assert "That needs 22 of the rations" in refusal
    assert hp.data["supplies"] == {"rations": 16}


@pytest.mark.parametrize("turn", ["ana", "necro", "skel-2"])
@pytest.mark.parametrize("necro", ["", ", group = 'cult'"])
def test_removing_the_summoner_of_one_of_a_group(hp, turn, necro):
    foes = {
        "necro": f"max_hp = 9{necro}",
        "skel-1": "max_hp = 3, group = 'skel', summoned_by = 'necro'",
        "acolyte": "max_hp = 3, group = 'cult'",
        "skel-2": "max_hp = 3, group = 'skel'",
    }
    hp.party(ana=ANA, foes=foes)
    hp.edit("[rules]", "format = 2\n[rules]")
    hp("fight start necro=20 ana=10 skel-2=5", f"turn {turn}")

    hp("rm necro")

    assert sorted(hp.json()["party"]["fight"]["order"]) == ["acolyte", "ana", "skel-1", "skel-2"]


@pytest.mark.parametrize("command", ["levelup ana 6", "set ana hp=6"])
def test_hp_that_leave_somebody_dying_come_with_the_reason(hp, command):
    hp.party(ana="hp = 0, max_hp = 14, lp = -2, max_lp = 10")

    assert "ana is still dying, at -2 LP. It takes at least 1 LP to get up." in hp.told(command)
