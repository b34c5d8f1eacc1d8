"""Time, supplies and company."""

import json
import random
import re

import pytest
from conftest import seeds

from hpcli.rules import RandomDice, read_party
from hpcli.rules.play.resources.time import wait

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
    hp.party(a=f"{HURT}, used_today = 'meal'")(f"wait {duration}")
    assert (clock(hp), "format" in hp.data) == (expected, False)
    assert hp.sheet("a", "hp used_today") == (5, [] if expected[0] > 1 else ["meal"])


@pytest.mark.parametrize("duration", ["1d6", "soon", "-5", "999999w", "1 2"])
def test_what_is_no_duration(example, duration):
    assert "a duration" in example.fails(f"wait {duration}", 2)


def test_who_cannot_wait(hp):
    hp.party(a="hp = 0, max_hp = 9", b=f"{HURT}, conditions = 'suffocating'", c=HURT)(
        "c c burning --damage 1"
    )
    message = hp.fails("wait", 1)
    assert all(
        words in message for words in ("hp options a", "hp c rm b suffocating", "c is Burning")
    )
    assert hp("fight start") and "hp fight end" in hp.fails("wait", 1)


def test_time_counts_turns_outside_a_fight_and_rounds_count_time_in_one(hp):
    hp.party(a=HURT, b=HURT)(
        "c a stunned --turns 6", "c a slowed --turns 20", "c a marked --until-end b", "wait 1"
    )
    assert hp.json("get a conditions")["value"] == [{"name": "slowed", "turns": 14}]
    hp("timer torch 1h", "fight start", *["n"] * 11)
    assert (clock(hp), hp.json()["party"]["timers"]["torch"]["minutes_left"]) == ((1, 1), 60)
    hp("n")
    assert (clock(hp), hp.json("get a conditions")["value"][0]["turns"]) == ((1, 2), 8)


def test_a_condition_lasts_by_the_clock_and_waiting_leaves_its_line(example):
    example("c wren poisoned --for 2d")
    line = re.search(".*poisoned.*", example.text)[0]
    example("fight start", "fight end", "rest", "wait 23h")
    assert (line in example.text, "Poisoned (1 h)" in example("")) == (True, True)
    assert "no longer Poisoned, since 0 min into day 3" in example.told("wait 2h")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rest --hours 168", (8, 0)),
        ("rest --hours 47", (2, 0)),
        ("rest a --hours 30", (2, 420)),
        ("rest a --days 2", (3, 0)),
    ],
)
def test_long_rests(hp, command, expected):
    hp.party(a=HURT, b=HURT)("wait 1h", command)
    assert clock(hp) == expected


def test_a_week_of_rests_is_told_as_one_and_equals_seven(hp):
    sheet = "hp = 1, max_hp = 9, lp = 1, max_lp = 30, death_points = 3, conditions = 'fatigued'"
    week = hp.party("rest.lp = '2d1'", a=sheet).json("rest --days 7 -n")
    assert week["party"] == json.loads(hp(*["rest --json"] * 7))["party"]
    assert sum(event["kind"] in ("heal", "day") for event in week["events"]) == 2
    assert "7 Rests for the party" in week["events"][0]["text"]


def test_timers_tell_when_they_ran_out_and_take_their_supply(hp):
    hp.party(a=HURT)("supply torches=3", "timer torch 1h", "timer wandering monsters 20m --repeat")
    assert "Supplies: torches 2 · Time left: torch 1 h, wandering monsters 20 min" in hp("")
    told = hp.told("wait 70m")
    assert (
        "Wandering monsters came round 3 times, last at 1 h into day 1. Torch ran out at 1 h into day 1."
        in told
    )
    hp("timer wand --stop", "timer torch 1h --repeat")
    assert "Torch ran out 2 times" in hp.told("wait 365d")
    assert (supplies(hp), hp.json()["party"]["timers"]) == ({"torches": 0}, {})
    assert "there are 0" in hp.fails("timer torch 1h", 1)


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
        assert (
            wait(wait(party, dice, first).party, dice, second).party
            == wait(party, dice, first + second).party
        )


def test_each_who_is_served_uses_one_and_too_few_refuse_all(hp):
    rules = "recoveries.salve = { heals = 1, uses = 'herb' }"
    hp.party(rules, a=HURT, b=HURT, c="max_hp = 9")(
        "drink party", "supply ration=1 potions=2 herbs=2"
    )
    assert "takes 2 from the ration, and there is 1" in hp.fails("meal", 1)
    hp("heal party 1 --magic", "potion party 1", "use salve party", "meal a")
    assert supplies(hp) == {"ration": 0, "potions": 0, "herbs": 0}
    assert "only 0 left" in hp.fails("supply herbs-=1", 1)
    assert "Did you mean potions?" in hp.fails("supply potons+=1", 2)
    hp("supply potions=", "potion b 1")
    assert hp("supply") == "Supplies: ration 0, herbs 0\n"


def test_advice_knows_what_is_left(hp):
    hp.party(a="hp = 3, max_hp = 9", b=HURT)("supply whiskey=0 potions=1")
    assert "whiskey" in hp.json("odds a --hit 1d4")["why_not"]["save-drink"]
    assert "hp drink" not in hp("d a 3")
    found = {option["name"]: option for option in hp.json("options a")["options"]}
    assert (found["drink"]["available"], found["potion"]["left"]) == (False, 1)


def test_what_outlasts_the_dying_is_not_in_time_and_comes_last(hp):
    hp.party(a="hp = 0, max_hp = 9, death_points = 3", b=HURT, c=HURT)
    timely = {option["name"]: option["in_time"] for option in hp.json("options a")["options"]}
    assert list(timely.items())[-2:] == [("speech", "0"), ("meal", "0")]
    assert [timely[name] for name in ("breath", "recoup", "rest")] == ["1"] * 3


def test_allies_are_of_the_party_but_no_heroes(hp):
    hp.party(a=HURT)(
        "add Porter --ally --hp 1d6+9 --lp 4 --count 2",
        "d party 1",
        "set heroes level+=1",
        "d allies 1",
    )
    assert [hp.sheet(key, "level role") for key in ("a", "porter-2")] == [(2, "hero"), (1, "ally")]
    assert hp("d p1 15") and hp.sheet("porter-1", "state") in ("dying", "dead")
    assert "Porter" not in hp("log --markdown").partition("The toll")[2]


def test_a_summon_acts_in_its_summoners_turn_and_leaves_with_the_fight(hp):
    hp.party("system = 'goblin-punch'", a=f"{HURT}, max_lp = 5", b=f"{HURT}, max_lp = 5")(
        "fight start a=2 b=1"
    )
    hp("add Wolf --hp 6 --summoned-by b", "add Wolf --hp 6 --summoned-by b")
    assert "b, Wolf and Wolf 2 are up" in hp.told("n")
    assert "is a summon" in hp.fails("drink wolf", 1)
    hp("d wolf 6", "remove b")
    assert (hp.sheet("wolf", "state"), hp.told("n").endswith("a is up.")) == ("dead", True)
    assert list(hp.json("fight end")["party"]["characters"]) == ["a"]


def test_the_away_take_no_part(hp):
    hp.party(a=HURT, b=HURT, c="hp = 0, max_hp = 9")("supply rations=1", "fight start b=3 a=2 c=1")
    assert "cannot go away" in hp.fails("away c", 1)
    assert "a is up" in hp.told("away b")
    assert "hp back b" in hp.fails("d b 1", 1)
    hp("kill c", "away c", "fight end", "set party level+=1", "meal", "check --nobody dead")
    assert (hp.sheet("b", "hp level"), hp("").splitlines()[4]) == ((5, 1), "Away: b")
    hp("rest", "fight start", "back")
    assert (hp.sheet("b", "hp away"), hp.sheet("c", "away"), clock(hp)) == (
        (20, False),
        True,
        (2, 0),
    )
    assert ("b" in hp.data["fight"]["order"], hp.text.count("away")) == (True, 1)


@pytest.mark.parametrize("others", ["", "[timers.candle]\nuntil = { day = 9 }\n"])
def test_own_keys_of_a_timer_become_comments_when_it_ends(example, others):
    example.write(
        f'{example.text}\n[timers.torch]\nuntil = {{ day = 1, minutes = 10 }}\nholder = "wren"\n{others}'
    )
    example("wait")
    assert '# timers.torch.holder = "wren"' in example.text


def test_days_do_not_pass_over_the_dying(example):
    example("d avery 8")
    assert "Avery is dying" in example.fails("rest marcus --days 7", 1)


def test_a_hero_becomes_a_summon_only_with_a_summoner(example):
    assert "nobody summoned" in example.fails("set marcus role=summon", 1)
