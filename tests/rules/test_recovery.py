import pytest

from hpcli.rules.healing import MUTATIONS

DOWN = "hp = 0, max_hp = 16, lp = -2, max_lp = 6"
FRIEND = "max_hp = 10"


def test_the_example_evening(example):
    example("damage marcus 5")
    assert example.sheet("marcus", "state lp") == ("dying", 8)

    example("endturn", "speech --cha-roll 14 --roll marcus=9 --roll avery=3")
    assert example.sheet("marcus", "hp death_points") == (9, 1)
    assert example.sheet("avery", "hp") == 9

    example("rest")
    assert example.sheet("marcus", "hp lp death_points") == (16, 8, 0)


def test_a_recoup_stops_at_the_bloodied_line(example):
    output = example("recoup")
    assert "Avery regains 2 HP, not 4: a Recoup stops at the Bloodied line." in output
    assert example.sheet("marcus", "hp") == 7
    assert example.sheet("avery", "hp") == 8


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("heal a 2", (0, 0)),
        ("heal a 3", (1, 1)),
        ("heal a 5", (2, 1)),
        ("heal a 99", (16, 1)),
        ("potion a 21", (16, 3)),
        ("heal a 99 --magic", (16, 6)),
        ("potion a 5 --wounds", (1, 3)),
        ("potion a 11 --wounds", (3, 6)),
        ("breath", (1, 1)),
        ("meal", (16, 1)),
        ("drink a --roll 6", (3, 1)),
    ],
)
def test_where_healing_goes(hp, command, expected):
    hp.party(a=f"{DOWN}, death_points = 3", b=FRIEND)
    hp(command)
    assert hp.sheet("a", "hp lp death_points") == (*expected, 3)


def test_one_lp_is_enough_where_0_hp_is_not_dying(hp):
    hp.party("system = 'goblin-punch'", a=DOWN)
    hp("heal a 3")
    assert hp.sheet("a", "hp lp state") == (0, 1, "bloodied")


@pytest.mark.parametrize(
    ("rules", "command", "expected", "clock"),
    [
        ("breath.minutes = 2", "breath", (1, 3, 0), (1, 2)),
        ("", "recoup", (6, 2, 0), (1, 60)),
        ("recoup = { round = 'down', minutes = 30 }", "recoup", (5, 2, 0), (1, 30)),
        ("", "rest", (17, 0, 4), (2, 0)),
        ("", "rest a", (17, 0, 4), (1, 480)),
        ("", "rest a b --hours 9", (17, 0, 4), (2, 0)),
        ("", "rest --sleep 5.5", (6, 2, 0), (1, 480)),
        ("", "rest --hours 1", (6, 2, 0), (1, 60)),
        ("rest = { hours = 4, sleep = 2 }", "rest --hours 4 --sleep 2", (17, 0, 4), (2, 0)),
        ("recoup.enabled = false", "rest", (17, 0, 4), (2, 0)),
        ("meal.minutes = 20", "meal", (17, 3, 0), (1, 20)),
    ],
)
def test_rests_and_the_clock(hp, rules, command, expected, clock):
    hp.party(rules, a="hp = 0, max_hp = 17, death_points = 3, sp = 0, max_sp = 4", b=FRIEND)
    hp(command)
    assert hp.sheet("a", "hp death_points sp") == expected
    assert tuple(hp.json()["party"]["clock"].values()) == clock


@pytest.mark.parametrize(("blocks", "left"), [("false", 4), ("true", 5)])
@pytest.mark.parametrize("command", ["recoup", "rest"])
def test_the_fatigued_keep_their_death_points(hp, command, blocks, left):
    hp.party(
        f"death.fatigue_blocks_recoup = {blocks}",
        a="max_hp = 9, death_points = 5, conditions = 'Fatigue'",
    )
    hp(command)
    assert hp.sheet("a", "death_points conditions") == (
        left,
        [] if command == "rest" else ["fatigued"],
    )


def test_a_rest_ends_what_is_timed_and_mends_lp_only_by_house_rule(hp):
    conditions = (
        "['cursed', 'bleeding', { name = 'dazed', turns = 3 }, { name = 'x', until_end = 'a' }]"
    )
    hp.party("rest.lp = 2", a=f"{DOWN}, shield = 3, used_today = 'meal', conditions = {conditions}")
    hp("rest")
    assert hp.sheet("a", "lp shield used_today conditions") == (3, 0, [], ["cursed"])

    hp("rest", "rest")
    assert hp.sheet("a", "lp") == 6


@pytest.mark.parametrize(
    "hours", ["--hours -1", "--hours nan", "--hours inf", "--hours 4 --sleep 6"]
)
def test_impossible_hours(example, hours):
    refusal = example.fails(f"rest {hours}", 2)
    assert "--hours" in refusal


@pytest.mark.parametrize("name", ["breath", "recoup", "meal", "speech", "slap", "drink"])
def test_a_recovery_that_is_off_names_its_setting(hp, name):
    hp.party(f"{name}.enabled = false", a=DOWN, b=FRIEND)
    refusal = hp.fails(f"{name} a", 1)
    assert f"{name}.enabled = true" in refusal


def test_daily_limits(hp):
    hp.party(
        "drink = { per_day = 2, heals = 2 }\nmeal.per_day = 2", a="hp = 1, max_hp = 16", b=FRIEND
    )
    hp("drink a", "drink a")
    refusal = hp.fails("drink a", 1)
    assert "2 times today" in refusal
    assert hp.sheet("a", "hp") == 5

    hp("meal", "damage a 1", "meal", "damage a 1")
    told = hp.told("meal")
    assert "2 times today" in told
    assert hp.sheet("a", "hp used_today") == (15, ["drink", "drink", "meal", "meal"])

    hp("newday", "drink a")
    assert hp.sheet("a", "used_today") == ["drink"]
    assert hp.sheet("b", "used_today") == []


@pytest.mark.parametrize("command", ["meal", "drink a", "speech --cha-roll 15", "potion a 5"])
def test_what_would_heal_nothing_costs_nothing(hp, command):
    hp.party(a=FRIEND, b=FRIEND)
    before = hp.text
    hp(command)
    assert hp.text == before


def test_the_dying_need_an_able_friend_to_pour(hp):
    hp.party(a=DOWN, b=DOWN, foes={"rat": FRIEND})
    refusal = hp.fails("drink a", 1)
    assert "no friend" in refusal

    refusal = hp.fails("drink a --by b", 1)
    assert "b is dying" in refusal

    refusal = hp.fails("drink a --by rat", 1)
    assert "rat is a foe" in refusal

    refusal = hp.fails("drink rat", 1)
    assert "rat is a foe" in refusal

    hp("heal b 9")
    refusal = hp.fails("drink a --roll 7", 2)
    assert "1 to 6" in refusal

    told = hp.told("drink a")
    assert "from b's drink" in told


@pytest.mark.parametrize(
    ("rules", "check", "healed"),
    [
        ("", 9, 2),
        ("", -3, 2),
        ("", 10, 7),
        ("", 20, 10),
        ("speech = { dc = 12, superb = 15, bonus = 1 }", 11, 2),
        ("speech = { dc = 12, superb = 15, bonus = 1 }", 15, 8),
        ("speech.check = 'under'", 14, 2),
        ("speech.check = 'under'", 13, 7),
        ("speech.check = 'under'", 1, 10),
    ],
)
def test_a_speech_fails_passes_or_is_superb(hp, rules, check, healed):
    hp.party(
        rules, a="hp = 1, max_hp = 20, level = 2, hit_die = 4", b="hp = 1, max_hp = 9, cha = 13"
    )
    hp(f"speech --cha-roll {check} --roll a=7")
    assert hp.sheet("a", "hp used_today") == (1 + healed, ["inspired"])
    assert hp.sheet("b", "hp used_today") == (1, ["inspire"])


def test_who_speaks_and_who_hears(hp):
    rules = "speech = { speaker_heals = true, reaches_dying = false }"
    hp.party(
        rules,
        a=f"{DOWN}, cha = 9",
        b="hp = 1, max_hp = 9, cha = 2",
        c="hp = 1, max_hp = 9, cha = 2",
    )
    refusal = hp.fails("speech a", 1)
    assert "reaches_dying" in refusal

    refusal = hp.fails("speech", 1)
    assert "a is dying" in refusal

    hp("kill a")
    told = hp.told("speech")
    assert "b gives a" in told
    assert "1d20+2 [" in told
    assert [hp.sheet(key, "used_today") for key in "abc"] == [
        [],
        ["inspire", "inspired"],
        ["inspired"],
    ]

    refusal = hp.fails("speech --by b", 1)
    assert "has already given a speech or a slap today" in refusal

    refusal = hp.fails("speech b", 1)
    assert "has been inspired" in refusal


def test_one_friends_slap_lands_after_the_turns_death_point(hp):
    hp.party("slap.heals = '1d8'", a=DOWN, b=f"{FRIEND}, cha = 2", c=FRIEND)
    hp("slap a --roll 8")
    assert hp.sheet("a", "hp slap_pending slap_by") == (0, 8, "c")

    refusal = hp.fails("slap a --by c", 1)
    assert "--by FRIEND" in refusal

    hp("endturn a")
    assert hp.sheet("a", "hp death_points") == (5, 1)
    assert "slap_" not in hp.text

    hp("damage a 5")
    refusal = hp.fails("slap a", 1)
    assert "has been inspired" in refusal


@pytest.mark.parametrize(
    "commands", [["slap a --by b --by c --roll 5"], ["slap a --by b --roll 5", "slap a --by c"]]
)
def test_two_friends_slap_at_once_and_the_first_pays(hp, commands):
    hp.party(a=DOWN, b=FRIEND, c=FRIEND)
    hp(*commands)
    assert hp.sheet("a", "hp death_points slap_pending") == (2, 0, None)
    assert hp.sheet("b", "used_today") == ["inspire"]
    assert hp.sheet("c", "used_today") == []


@pytest.mark.parametrize(
    ("command", "expected"), [("endturn", ("dead", 0)), ("breath", ("bloodied", 1))]
)
def test_a_pending_slap_is_dropped(hp, command, expected):
    hp.party(a=f"{DOWN}, death_points = 7", b=FRIEND)
    hp("slap a --roll 6", command, "endturn")
    assert hp.sheet("a", "state hp slap_pending") == (*expected, None)


def test_bad_slaps(hp):
    hp.party(a=DOWN, b=FRIEND)
    refusal = hp.fails("slap b", 1)
    assert "not dying" in refusal

    refusal = hp.fails("slap a --by b --by b", 2)
    assert "two different" in refusal


def test_the_price_of_magic(hp):
    rules = "magic = { mutation_percent = 10, pounds = 3, mutations = ['horns', 'gills'] }"
    hp.party(
        rules, a="hp = 1, max_hp = 16, conditions = 'bleeding'", foes={"rat": "hp = 1, max_hp = 9"}
    )
    hp("potion a 1 --mutation-roll 11")
    assert hp.sheet("a", "pounds_gained mutations conditions") == (3, [], [])

    hp("potion a rat 1 --mutation-roll 10", "potion a 1 --mutation-roll 1")
    assert sorted(hp.sheet("a", "mutations")) == ["gills", "horns"]
    assert hp.sheet("rat", "hp pounds_gained mutations") == (2, 0, [])

    refusal = hp.fails("potion a 1 --mutation-roll 0", 2)
    assert "1 to 100" in refusal

    refusal = hp.fails("heal a 1 --wounds", 2)
    assert "--magic" in refusal


def test_mutations_are_built_in_or_come_from_a_file(hp):
    hp.party(a="hp = 1, max_hp = 16")
    hp("potion a 1 --mutation-roll 5")
    assert hp.sheet("a", "mutations")[0] in MUTATIONS
    assert len(set(MUTATIONS)) >= 50

    hp.party("magic.mutations = 'ours.txt'", a="hp = 1, max_hp = 16")
    refusal = hp.fails("status", 3)
    assert "ours.txt cannot be read" in refusal

    (hp.folder / "ours.txt").write_bytes("\ufeff# the table's own\r\n\r\n  a crête \r\n".encode())
    hp("potion a 1 --mutation-roll 5")
    assert hp.sheet("a", "mutations") == ["a crête"]


OWN = """
    recoveries.bandage = { heals = "1d4", per_day = 1, minutes = 10, ends = "bleeding" }
    recoveries.second-wind = { heals = "hit dice", dying = false }
    recoveries.miracle = { heals = "full", magic = true }
"""


def test_the_tables_own_recoveries(hp):
    hp.party(OWN, a=f"{DOWN}, level = 3", b="max_hp = 9, conditions = 'bleeding'")
    assert "bandage" in hp("status a")

    output = hp("rules")
    assert "recoveries.bandage.heals" in output

    refusal = hp.fails("use second_wind a", 1)
    assert "not for the dying" in refusal

    hp("use bandage party --roll 4")
    assert hp.sheet("b", "conditions used_today") == ([], ["bandage"])
    assert hp.json()["party"]["clock"]["minutes"] == 10

    refusal = hp.fails("use bandage a", 1)
    assert "has had today's bandage" in refusal

    hp("use second-wind a --roll 3", "use second-wind a --roll 3")
    assert hp.sheet("a", "hp lp") == (7, 1)

    hp("newday", "fight start", "use miracle a")
    assert hp.sheet("a", "hp lp pounds_gained") == (16, 6, 1)

    refusal = hp.fails("use bandage a", 1)
    assert "in a fight" in refusal

    refusal = hp.fails("use bandaid a", 2)
    assert "Did you mean bandage?" in refusal


def test_rules_shows_what_the_file_overrides(hp):
    hp.party("system = 'MythCraft'\ndeath.points = 6", a=FRIEND)
    shown = hp.json("rules")
    assert shown["overrides"] == ["death.points"]
    assert shown["rules"]["death"]["massive"] == 4

    output = hp("rules")
    assert " 6* " in output


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("breath", "a regains no HP: a breath only raises 0 HP to 1."),
        ("recoup", "a regains no HP: a Recoup stops at the Bloodied line, half of the maximum."),
        ("breath b", "b has no HP to regain."),
        ("recoup b", "b has no HP to regain."),
    ],
)
def test_a_short_rest_that_heals_nobody_says_why(hp, command, reason):
    hp.party(a="hp = 8, max_hp = 16", b=FRIEND)

    assert hp.told(command).endswith(reason)


def test_a_breath_that_heals_gives_no_excuse(hp):
    hp.party(a=DOWN)

    assert "no HP" not in hp.told("breath")
