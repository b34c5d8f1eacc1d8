"""Time, supplies and company."""

import json
import random
import re

import pytest
from conftest import seeds

from hpcli.rules import RandomDice, read_party
from hpcli.rules.passing_time import wait

HURT = "hp = 5, max_hp = 20"


def clock(hp):
    return tuple(hp.json()["party"]["clock"].values())


def supplies(hp):
    return hp.json()["party"]["supplies"]


@pytest.mark.parametrize(
    ("duration", "expected"),
    [
        ("", (1, 10)),
        ("45", (1, 45)),
        ("1h30m", (1, 90)),
        ("1h 30", (1, 90)),
        ("2 hours", (1, 120)),
        ("365d", (366, 0)),
    ],
)
def test_waiting_heals_nobody_and_needs_no_new_format(hp, duration, expected):
    hp.party(a=f"{HURT}, used_today = 'meal'")
    hp(f"wait {duration}")
    assert clock(hp) == expected
    assert "format" not in hp.data
    assert hp.sheet("a", "hp used_today") == (5, [] if expected[0] > 1 else ["meal"])


@pytest.mark.parametrize("duration", ["1d6 apples", "soon", "-5", "999999w", "1 2"])
def test_what_is_no_duration(example, duration):
    refusal = example.fails(f"wait {duration}", 2)
    assert "a duration" in refusal


def test_who_cannot_wait(hp):
    hp.party(a="hp = 0, max_hp = 9", b=f"{HURT}, conditions = 'suffocating'", c=HURT)
    hp("c c burning --damage 1")
    refusal = hp.fails("wait", 1)
    assert "hp options a" in refusal
    assert "hp c rm b suffocating" in refusal
    assert "c is Burning" in refusal

    output = hp("fight start")
    assert "Round 1" in output

    refusal = hp.fails("wait", 1)
    assert "hp fight end" in refusal


def test_time_counts_turns_outside_a_fight_and_rounds_count_time_in_one(hp):
    hp.party(a=HURT, b=HURT)
    hp("c a stunned --turns 6", "c a slowed --turns 20", "c a marked --until-end b", "wait 1")
    assert hp.json("get a conditions")["value"] == [{"name": "slowed", "turns": 14}]

    hp("timer torch 1h", "fight start", *["n"] * 11)
    assert clock(hp) == (1, 1)
    assert hp.json()["party"]["timers"]["torch"]["minutes_left"] == 60

    hp("n")
    assert clock(hp) == (1, 2)
    assert hp.json("get a conditions")["value"][0]["turns"] == 8


def test_a_condition_lasts_by_the_clock_and_waiting_leaves_its_line(example):
    example("c wren poisoned --for 2d")
    line = re.search(".*poisoned.*", example.text)[0]
    example("fight start", "fight end", "rest", "wait 23h")
    assert line in example.text

    status = example("")
    assert "Poisoned (1 h)" in status

    told = example.told("wait 2h")
    assert "no longer Poisoned, since 0 min into day 3" in told


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rest --hours 168", (8, 60)),
        ("rest --hours 47", (3, 0)),
        ("rest a --hours 30", (2, 420)),
        ("rest a --days 2", (3, 0)),
    ],
)
def test_long_rests(hp, command, expected):
    hp.party(a=HURT, b=HURT)
    hp("wait 1h", command)
    assert clock(hp) == expected


def test_a_week_of_rests_is_told_as_one_and_equals_seven(hp):
    sheet = "hp = 1, max_hp = 9, lp = 1, max_lp = 30, death_points = 3, conditions = 'fatigued'"
    hp.party("rest.lp = '2d1'", a=sheet)
    week = hp.json("rest --days 7 -n")
    output = hp(*["rest --json"] * 7)
    assert week["party"] == json.loads(output)["party"]
    assert sum(event["kind"] in ("heal", "day") for event in week["events"]) == 2
    assert "7 Rests for the party" in week["events"][0]["text"]


@pytest.mark.parametrize("nightly", ["2", "'2d1'"])
@pytest.mark.parametrize(("days", "lp"), [(1, 3), (3, 7), (4, 8), (9, 8)])
def test_each_night_mends_lp_by_a_number_or_by_dice_up_to_the_maximum(hp, nightly, days, lp):
    hp.party(f"rest.lp = {nightly}", a=f"{HURT}, lp = 1, max_lp = 8")
    hp(f"rest --days {days}")
    assert hp.sheet("a", "lp") == lp


def test_timers_tell_when_they_ran_out_and_take_their_supply(hp):
    hp.party(a=HURT)
    hp("supply torches=3", "timer torch 1h", "timer wandering monsters 20m --repeat")
    status = hp("")
    assert "Supplies: torches 2 · Time left: torch 1 h, wandering monsters 20 min" in status

    told = hp.told("wait 70m")
    assert (
        "Wandering monsters came round 3 times, last at 1 h into day 1. "
        "Torch ran out at 1 h into day 1." in told
    )

    hp("timer wand --stop", "timer torch 1h --repeat")
    told = hp.told("wait 365d")
    assert "Torch ran out 2 times" in told
    assert supplies(hp) == {"torches": 0}
    assert hp.json()["party"]["timers"] == {}

    refusal = hp.fails("timer torch 1h", 1)
    assert "there are 0" in refusal


@seeds
def test_two_waits_equal_one_of_their_sum(seed):
    chaos, dice = random.Random(seed), RandomDice(seed)

    def minutes():
        return chaos.choice([0, 1, chaos.randint(1, 90), chaos.randint(1, 5000)])

    def moment():
        return {"day": chaos.randint(1, 3), "minutes": chaos.randint(0, 1439)}

    for _ in range(30):
        conditions = [
            {"name": "x", "turns": minutes() + 1},
            {"name": "y", "until": moment(), "max_hp": 3},
        ]
        sheet = {
            "max_hp": 9,
            "used_today": "meal",
            "conditions": [*conditions, {"name": "z", "until_end": "a"}],
        }
        timers = {name: {"until": moment(), "repeat": minutes() + 1} for name in ("torch", "alarm")}
        data = {"characters": {"a": sheet}, "timers": timers | {"fuse": {"until": moment()}}}
        party = read_party({"format": 2, "supplies": {"torches": chaos.randint(0, 9)}, **data})
        first, second = minutes(), minutes()
        after_first = wait(party, dice, first).party
        after_both = wait(after_first, dice, second).party
        after_sum = wait(party, dice, first + second).party
        assert after_both == after_sum


def test_each_who_is_served_uses_one_and_too_few_refuse_all(hp):
    rules = "recoveries.salve = { heals = 1, uses = 'herb' }"
    hp.party(rules, a=HURT, b=HURT, c="max_hp = 9")
    hp("drink party", "supply ration=1 potions=2 herbs=2")
    refusal = hp.fails("meal", 1)
    assert "needs 2 of the ration, but there is 1 left" in refusal

    hp("heal party 1 --magic", "potion party 1", "use salve party", "meal a")
    assert supplies(hp) == {"ration": 0, "potions": 0, "herbs": 0}

    refusal = hp.fails("supply herbs-=1", 1)
    assert "only 0 left" in refusal

    refusal = hp.fails("supply potons+=1", 2)
    assert "Did you mean potions?" in refusal

    hp("supply potions=", "potion b 1")
    output = hp("supply")
    assert output == "Supplies: ration 0, herbs 0\n"


def test_advice_knows_what_is_left(hp):
    hp.party(a="hp = 3, max_hp = 9", b=HURT)
    hp("supply whiskey=0 potions=1")
    reasons = hp.json("odds a --hit 1d4")["why_not"]
    assert "whiskey" in reasons["save-drink"]

    output = hp("d a 3")
    assert "hp drink" not in output

    found = {option["name"]: option for option in hp.json("options a")["options"]}
    assert found["drink"]["available"] is False
    assert found["potion"]["left"] == 1


def test_a_long_recovery_is_in_time_since_it_tends_the_dying(hp):
    hp.party(a="hp = 0, max_hp = 9, death_points = 7", b=HURT, c=HURT)
    timely = {option["name"]: option["in_time"] for option in hp.json("options a")["options"]}
    assert [timely[name] for name in ("speech", "meal", "breath", "recoup", "rest")] == ["1"] * 5
    assert list(timely.items())[-1] == ("slap", "0")


def test_allies_are_of_the_party_but_no_heroes(hp):
    hp.party(a=HURT)
    hp(
        "add Porter --ally --hp 1d6+9 --lp 4 --count 2",
        "d party 1",
        "set heroes level+=1",
        "d allies 1",
    )
    assert [hp.sheet(key, "level role") for key in ("a", "porter-2")] == [(2, "hero"), (1, "ally")]

    output = hp("d p1 15")
    assert "Porter 1 takes" in output
    assert hp.sheet("porter-1", "state") in ("dying", "dead")

    recap = hp("log --markdown")
    assert "Porter" not in recap.partition("The toll")[2]


def test_a_summon_acts_in_its_summoners_turn_and_leaves_with_the_fight(hp):
    hp.party("system = 'goblin-punch'", a=f"{HURT}, max_lp = 5", b=f"{HURT}, max_lp = 5")
    hp("fight start a=2 b=1")
    hp("add Wolf --hp 6 --summoned-by b", "add Wolf --hp 6 --summoned-by b")
    told = hp.told("n")
    assert "b, Wolf and Wolf 2 are up" in told

    refusal = hp.fails("drink wolf", 1)
    assert "is a summon" in refusal

    hp("d wolf 6", "remove b")
    assert hp.sheet("wolf", "state") == "dead"

    told = hp.told("n")
    assert told.endswith("a is up.")

    characters = hp.json("fight end")["party"]["characters"]
    assert list(characters) == ["a"]


def test_the_away_take_no_part(hp):
    hp.party(a=HURT, b=HURT, c="hp = 0, max_hp = 9")
    hp("supply rations=1", "fight start b=3 a=2 c=1")
    refusal = hp.fails("away c", 1)
    assert "cannot go away" in refusal

    told = hp.told("away b")
    assert "a is up" in told

    refusal = hp.fails("d b 1", 1)
    assert "hp back b" in refusal

    hp("kill c", "away c", "fight end", "set party level+=1", "meal", "check --nobody dead")
    assert hp.sheet("b", "hp level") == (5, 1)

    status = hp("")
    assert status.splitlines()[4] == "Away: b"

    hp("rest", "fight start", "back")
    assert hp.sheet("b", "hp away") == (20, False)
    assert hp.sheet("c", "away") is True
    assert clock(hp) == (2, 0)
    assert "b" in hp.data["fight"]["order"]
    assert hp.text.count("away") == 1


@pytest.mark.parametrize(
    ("names", "returned"),
    [
        ("", ["a", "b"]),
        ("party", ["a", "b"]),
        ("heroes", ["a", "b"]),
        ("party --except a", ["b"]),
        ("a", ["a"]),
        ("c", ["c"]),
        ("a c", ["a", "c"]),
        ("d", []),
    ],
)
def test_the_away_come_back_but_the_retired_only_by_name(hp, names, returned):
    hp.party(a=HURT, b=HURT, c=HURT, d=HURT)
    hp("kill c", "away a b c")
    events = hp.json(f"back {names}")["events"]
    assert [event["who"] for event in events if event["kind"] == "back"] == returned
    assert [key for key in "abc" if not hp.sheet(key, "away")] == returned
    assert hp.sheet("c", "state") == "dead"


@pytest.mark.parametrize("others", ["", "[timers.candle]\nuntil = { day = 9 }\n"])
def test_own_keys_of_a_timer_become_comments_when_it_ends(example, others):
    example.write(
        f'{example.text}\n[timers.torch]\nuntil = {{ day = 1, minutes = 10 }}\nholder = "wren"\n'
        f"{others}"
    )
    example("wait")
    assert '# timers.torch.holder = "wren"' in example.text


def test_days_do_not_pass_over_the_dying(example):
    example("d avery 8")
    refusal = example.fails("rest marcus --days 7", 1)
    assert "Avery is dying" in refusal


def test_a_hero_becomes_a_summon_only_with_a_summoner(example):
    refusal = example.fails("set marcus role=summon", 1)
    assert "without a summoner" in refusal
