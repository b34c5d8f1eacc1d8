"""The Rest and the calendar, the watch, and time that may not pass over somebody in danger."""

import pytest

from hpcli.model.kinds import FORMAT

HURT = "hp = 3, max_hp = 20"
DOWN = "hp = 0, max_hp = 20"


def minutes_left(hp, timer):
    return hp.json()["party"]["timers"][timer]["minutes_left"]


def test_a_rest_passes_eight_hours_and_ends_on_a_new_day(hp):
    hp.party(ana=HURT)("supply torches=30", "timer torch 1h --repeat", "timer ward 12h")
    hp("c ana blessed --for 10h")

    told = hp.told("rest")

    assert "A Rest for the party: 8 h." in told
    assert hp.data["clock"] == {"day": 2}
    assert hp.data["supplies"] == {"torches": 21}
    assert minutes_left(hp, "ward") == 4 * 60
    assert "Blessed (2 h)" in hp("status")


def test_three_days_are_three_nights_even_in_their_last_hours(hp):
    hp.party(ana=HURT)("wait 3h", "c ana diseased --for 3d", "timer moon 3d")

    hp("rest", "rest", "wait 5h", "rest")

    assert minutes_left(hp, "moon") == 3 * 60
    assert "Diseased (3 h)" in hp("status")
    assert hp.data["format"] == 4


def test_what_goes_by_the_calendar_can_end_in_the_skipped_hours(hp):
    hp.party(ana=HURT)("timer moon 26h", "c ana stiff --for 26h --then sore", "rest")

    told = hp.told("rest")

    assert "Moon ran out at 2 h into day 2." in told
    assert hp.sheet("ana", "conditions") == ["sore"]


def test_a_daily_timer_keeps_its_hour_and_needs_no_new_format(hp):
    hp.party(ana=HURT)("wait 3h", "timer bell 1d --repeat", "wait 2h", "rest")

    assert minutes_left(hp, "bell") == 3 * 60
    assert hp.data["format"] == 2


@pytest.mark.parametrize(("correction", "left"), [("--left 20h", 12 * 60), ("-18h", 6 * 60)])
def test_a_new_length_decides_afresh_how_a_timer_counts(hp, correction, left):
    hp.party(ana=HURT)("timer moon 2d", f"timer moon {correction}", "rest")

    assert minutes_left(hp, "moon") == left


def test_an_older_files_timers_go_by_what_is_left_of_them(hp):
    hp.write("""
        format = 2
        timers.ward.until = { day = 1, minutes = 720 }
        timers.moon.until = { day = 3, minutes = 180 }
        characters.ana = { max_hp = 9 }
    """)

    hp("rest")
    assert minutes_left(hp, "ward") == 4 * 60

    hp("wait 5h", "rest")
    assert minutes_left(hp, "moon") == 3 * 60


def test_daily_uses_return_only_with_a_new_day(hp):
    hp.party(ana=f"{HURT}, used_today = 'drink'", bo=HURT)

    hp("rest ana")

    assert hp.sheet("ana", "hp used_today") == (20, ["drink"])


@pytest.mark.parametrize(("rules", "hp_after"), [("", 8), ("system = 'goblin-punch'", 3)])
def test_whoever_keeps_watch_gets_at_most_a_recoup(hp, rules, hp_after):
    hp.party(rules, ana=f"{HURT}, max_lp = 5", bo=f"{HURT}, max_lp = 5, used_today = 'drink'")

    hp("rest --sleep bo=4")

    assert hp.sheet("ana", "hp") == 20
    assert hp.sheet("bo", "hp used_today") == (hp_after, [])
    assert hp.data["clock"] == {"day": 2}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("rest ana --sleep bo=4", "takes no part"),
        ("rest --sleep bo=4 --days 2", "full Rests"),
        ("rest --sleep bo=4 --sleep bo=5", "given twice"),
        ("rest --sleep bo=9 --hours 8", "those hours"),
        ("rest --sleep bo=nan", "those hours"),
        ("rest --sleep zed=4", "zed"),
    ],
)
def test_a_watch_that_makes_no_sense(hp, command, cause):
    hp.party(ana=HURT, bo=HURT)

    assert cause in hp.fails(command, 2)


@pytest.mark.parametrize(
    "command",
    ["breath bo", "recoup bo", "rest bo", "meal bo", "speech bo", "newday", "rest --hours 0.5"],
)
def test_no_minute_passes_over_somebody_who_is_dying_and_not_tended(hp, command):
    hp.party(ana=DOWN, bo=HURT, cy=f"{HURT}, cha = 3")

    assert "ana is dying. `hp options ana`" in hp.fails(command, 1)


def test_the_refusal_has_the_line_that_tends_the_dying_too(hp):
    hp.party(ana=DOWN, bo=HURT)

    assert "`hp recoup bo ana`" in hp.fails("recoup bo", 1)

    hp("recoup bo ana")
    assert hp.sheet("ana", "hp death_points") == (6, 0)


@pytest.mark.parametrize("command", ["breath", "recoup", "rest", "rest --days 2", "meal", "newday"])
@pytest.mark.parametrize(
    "harm", ["burning --damage 5", "burning --damage 5 --for 1h", "suffocating"]
)
def test_nobody_recovers_while_they_are_harmed_each_round(hp, command, harm):
    hp.party(ana=HURT)(f"c ana {harm}")

    assert f"`hp c rm ana {harm.split()[0]}`" in hp.fails(command, 1)


@pytest.mark.parametrize("command", ["breath", "recoup", "rest"])
def test_what_the_recovery_ends_does_not_keep_it_from_being_taken(hp, command):
    hp.party(ana=HURT)("c ana bleeding --damage 1", command)

    assert hp.sheet("ana", "conditions") == []


def test_no_day_passes_in_a_fight(hp):
    hp.party(ana=HURT)("fight start")

    assert "`hp fight end`" in hp.fails("newday", 1)


@pytest.mark.parametrize("command", ["init", "init --example"])
def test_a_new_party_is_in_the_newest_format(hp, command):
    hp(command)

    assert hp.data["format"] == FORMAT
