"""Durations, the length of a Rest, timers, and the two properties of the clock."""

import json
import random
import re

import pytest
from chaos import random_command, random_party
from conftest import offers, seeds

from hpcli.rules import RandomDice, read_party, rest
from hpcli.rules.passing_time import wait

ANA = "max_hp = 20"
DAY = 24 * 60


def minutes_passed(party):
    return (party["clock"]["day"] - 1) * DAY + party["clock"]["minutes"]


def clock(hp):
    return minutes_passed(hp.json()["party"])


def timer(hp, name):
    return hp.json()["party"]["timers"][name]


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [
        ("3", 3),
        ("3 turns", 30),
        ("1 turn", 10),
        ("2 weeks", 14 * DAY),
        ("3d1 hours", 180),
        ("3d1 h", 180),
        ("d1h", 60),
        ("2d1m", 2),
        ("2d1d", 2 * DAY),
        ("2d1+1 turns", 30),
        ("2d1x10m", 20),
        ("1h 2d1m", 62),
        ("1d 4h", DAY + 240),
        ("1w2d3h", 9 * DAY + 180),
    ],
)
def test_a_duration(hp, typed, minutes):
    hp.party(ana=ANA)

    result = hp.attempt(f"wait {typed}")

    assert result.err == ""
    assert clock(hp) == minutes


@pytest.mark.parametrize("command", ["wait 2d6", "timer guards 2d6", "c ana hexed --for 2d6"])
def test_dice_with_no_unit_are_refused(hp, command):
    hp.party(ana=ANA)

    refusal = hp.fails(command, 2)

    assert "2d6 needs a unit of time" in refusal


@pytest.mark.parametrize(
    "command",
    ["wait 3d1 hours", "timer a 3d1m", "c ana hexed --for 3d1d", "c ana hexed --turns 3d1",
     "rest --days 3d1", "rest --hours 3d1"],
)  # fmt: skip
def test_dice_are_rolled_in_the_open(hp, command):
    hp.party(ana=ANA)

    told = hp.told(command)

    assert told.startswith("Rolled 3d1 [1, 1, 1] = 3")


def test_an_interval_in_the_file_is_never_dice(hp):
    hp.write('format = 2\n[timers.tide]\nuntil.day = 2\nrepeat = "2d6m"\n')

    assert timer(hp, "tide")["repeat"] == 2 * DAY + 6


@pytest.mark.parametrize(
    ("start", "command", "length", "minutes"),
    [
        (1430, "rest", "8 h", 480),
        (90, "rest", "8 h", 1350),
        (90, "rest --days 1", "22 h 30 min", 1350),
        (90, "rest --hours 48", "2 d", 2 * DAY),
        (1430, "rest --days 3", "2 d 10 min", 2 * DAY + 10),
        (0, "rest --hours 7", "7 h", 420),
    ],
)
def test_a_rest_says_its_true_length(hp, start, command, length, minutes):
    hp.write(f"clock.minutes = {start}\n[characters.ana]\n{ANA}\n")

    told = hp.told(command)

    assert f"for the party: {length}." in told
    assert clock(hp) == start + minutes


def test_a_rest_speaks_of_no_breath_where_there_is_none(hp):
    hp.party("system = 'goblin-punch'", ana="hp = 0, max_hp = 9, lp = -1, max_lp = 5")

    told = hp.told("rest")

    assert "breath" not in told
    assert "times" not in told
    assert hp.sheet("ana", "hp lp") == (9, 1)


@pytest.mark.parametrize("start_round", range(1, 8))
@pytest.mark.parametrize("minutes", [1, 11])
def test_no_duration_ends_early_in_a_fight(hp, start_round, minutes):
    hp.party(ana=ANA)
    script = ["fight start", *["n"] * (start_round - 1), f"c ana hasted --for {minutes}m"]
    script += ["n"] * (6 * minutes - 1)
    (hp.folder / "script").write_text("\n".join(script))

    hp("run script")

    assert hp.sheet("ana", "conditions") == ["hasted"]


@pytest.mark.parametrize("start_round", range(1, 8))
def test_a_short_timer_does_not_end_early_in_a_fight(hp, start_round):
    hp.party(ana=ANA)

    hp("fight start", *["n"] * (start_round - 1), "timer fuse 1m", *["n"] * 5)

    assert "fuse" in hp.json()["party"]["timers"]


def test_turns_by_the_clock_are_refused_in_a_fight(hp):
    hp.party(ana=ANA)
    hp("fight start")

    refusal = hp.fails("c ana hasted --for 3t", 2)

    assert offers(refusal) == ["c ana hasted --rounds 3", "c ana hasted --for 30m"]


@pytest.mark.parametrize(
    ("correction", "left"), [("+10m", 70), ("-5m", 55), ("--left 20m", 20), ("+2 turns", 80)]
)
def test_correcting_a_timer_changes_only_its_time(hp, correction, left):
    hp.party(ana=ANA)
    hp("supply torches=3", "timer torch 1h --repeat --hidden")

    hp(f"timer torch {correction}")

    assert timer(hp, "torch")["minutes_left"] == left
    assert timer(hp, "torch")["repeat"] == 60
    assert timer(hp, "torch")["hidden"]
    assert hp.data["supplies"] == {"torches": 2}


def test_a_timer_corrected_to_nothing_runs_out(hp):
    hp.party(ana=ANA)
    hp("timer torch 1h")

    told = hp.told("timer torch -2h")

    assert "Torch ran out" in told


def test_a_hit_stops_a_wait_at_its_minute(hp):
    hp.party(ana=ANA)
    hp("timer late 50m --chance 100%", "timer patrol 20m --repeat --chance 6in6")

    told = hp.told("wait 2h")

    assert clock(hp) == 20
    assert "with 1 h 40 min of it left" in told
    assert "Late" not in told


def test_misses_are_one_quiet_line(hp):
    hp.party(ana=ANA)
    hp("timer patrol 20m --repeat --chance 1in1000")

    events = hp.json("wait 2h")["events"]

    assert [event["kind"] for event in events] == ["time", "roll"]
    assert "came round 6 times" in events[1]["text"]


def test_a_recovery_runs_on_and_says_when_the_hits_fell(hp):
    hp.party(ana=ANA)
    hp("timer patrol 30m --repeat --chance 6in6")

    told = hp.told("recoup")

    assert clock(hp) == 60
    assert re.search(r"hit at 30 min into day 1 .* and 1 h into day 1", told)


@pytest.mark.parametrize("chance", ["7in6", "0in6", "often", "25", "101%"])
def test_a_wrong_chance_is_refused(hp, chance):
    hp.party(ana=ANA)

    refusal = hp.fails(f"timer patrol 20m --chance {chance}", 2)

    assert "1in6" in refusal


@pytest.mark.parametrize("command", ["rest --days 3650", "wait 365d"])
def test_years_are_told_in_a_few_lines(hp, command):
    hp.party(ana="hp = 3, max_hp = 20", foes={"troll": "hp = 1, max_hp = 900"})
    hp("timer patrol 20m --repeat", "c troll mending --heals 1d2 --every day")

    events = hp.json(command)["events"]

    assert len(events) <= 6


ANNOUNCEMENT = (
    r"(?:waits|takes|passes:|(?:breath|Recoup|Rests?) for [^:]*:) ((?:\d+ (?:d|h|min) ?)+)\."
)


def announced_minutes(events):
    """The time that some events say has passed. In a fight, every sixth round ends a minute."""
    minutes = 0
    for event in events:
        if event["kind"] == "round" and int(event["text"].split()[1]) % 6 == 1:
            minutes += 1
        for length in re.findall(ANNOUNCEMENT, event["text"]):
            for number, unit in re.findall(r"(\d+) (\w+)", length):
                minutes += int(number) * {"d": DAY, "h": 60, "min": 1}[unit]
    return minutes


@seeds
def test_a_timer_of_under_a_day_loses_exactly_what_is_announced(hp, seed):
    chaos = random.Random(seed)
    random_party(hp, chaos)
    left = 0
    for _ in range(60):
        if not left:
            left = chaos.randint(11, DAY - 1)
            hp(f"timer probe {left}m")
        command = random_command(chaos)
        result = hp.attempt(f"{command} --json")
        if result.code == 0:
            answer = json.loads(result.out)
            left = max(left - announced_minutes(answer["events"]), 0)
            probe = answer["party"]["timers"].get("probe", {"minutes_left": 0})
            assert probe["minutes_left"] == left, command


def afflicted_party(chaos):
    """A party with lasting conditions and timers, in which no die is rolled."""

    def until():
        return {"day": chaos.randint(1, 6), "minutes": chaos.choice([0, chaos.randrange(DAY)])}

    def conditions():
        choices = [
            {"name": "rot", "damage": chaos.randint(1, 4), "every": "day", "no_healing": True},
            {"name": "itch", "damage": 2, "every": "day", "until": until()},
            {"name": "mending", "heals": 3, "every": "day", "until": until()},
            {"name": "drained", "max_hp": -9, "until": until(), "then": "weak"},
            {"name": "blessed", "max_hp": 5, "until": until()},
            {"name": "stiff", "turns": chaos.randint(1, 900), "then": "weak"},
            {"name": "fatigued"},
            {"name": "prone"},
        ]
        return chaos.sample(choices, chaos.randint(0, 4))

    def sheet():
        hp = chaos.randint(5, 40)
        return {"hp": hp, "max_hp": 40, "death_points": 3, "conditions": conditions()}

    definitions = {
        "weak": {"lasts": "30h", "max_hp": -3, "then": "sore"},
        "sore": {"turns": 700, "damage": 1, "every": "day"},
    }
    data = {
        "format": 3,
        "rules": {"conditions": definitions, "rest": {"uses": "rations"}},
        "clock": {"minutes": chaos.randrange(DAY)},
        "characters": {"ana": sheet(), "bo": sheet(), "cy": sheet() | {"away": True}},
        "foes": {"troll": sheet()},
        "supplies": {"torches": chaos.randint(0, 90), "rations": 99},
        "timers": {"torch": {"until": {"day": 2}, "repeat": 60}, "bell": {"until": {"day": 3}}},
    }
    return read_party(data)


@seeds
def test_one_wait_gives_the_same_party_as_several(seed):
    chaos = random.Random(seed)
    for _ in range(10):
        party = afflicted_party(chaos)
        at_once = wait(party, RandomDice(), chaos.randint(1, 9 * DAY)).party

        while left := party.clock.left(at_once.clock):
            party = wait(party, RandomDice(), chaos.randint(1, left)).party

        assert party == at_once


@seeds
def test_one_long_rest_gives_the_same_party_as_its_nights(seed):
    chaos = random.Random(seed)
    for _ in range(10):
        party = afflicted_party(chaos)
        at_once = rest(party, RandomDice(), days=chaos.randint(1, 9)).party

        while party.clock.left(at_once.clock):
            party = rest(party, RandomDice(), days=1).party

        assert party == at_once


def test_many_hits_are_counted_and_not_listed(hp):
    hp.party(ana=ANA)
    hp("timer patrol 20m --repeat --chance 6in6")

    told = hp.told("rest --days 3")

    assert "Its 6in6 hit 10 times, first at 20 min into day 1. The last 206 were not" in told
    assert "A hit does not stop a recovery." in told


@pytest.mark.parametrize("command", ["wait", "timer ward", "c ana hexed --for"])
def test_a_duration_that_may_be_dice_or_a_day_is_refused_with_both(hp, command):
    hp.party(ana=ANA)

    refusal = hp.fails(f"{command} 1d4h", 2)

    assert offers(refusal) == [f"{command} '1d4 h'", f"{command} '1d 4h'"]


def test_such_a_duration_in_an_older_file_keeps_its_meaning(hp):
    hp.party("conditions.hexed.lasts = '1d4h'", ana=ANA)

    assert "Hexed (1 d 4 h)" in hp.told("c ana hexed")


def test_a_secret_timer_is_stopped_by_the_words_that_started_it(example):
    example("timer secret door 1h", "timer secret door +5m", "timer secret door --stop")

    assert example.json()["party"]["timers"] == {}
