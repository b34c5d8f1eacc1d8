"""One friend's slap in a fight, and what `hp options` says of it and of the other recoveries."""

import random
from fractions import Fraction

import pytest
from conftest import seeds


@pytest.fixture
def fight(hp):
    """Ana is up, Bo is dying, and Cy has the lowest Charisma."""
    hp.party(ana="max_hp = 20, cha = 3", bo="hp = 0, max_hp = 20", cy="max_hp = 20")
    hp("fight start ana=20 bo=15 cy=5")
    return hp


def test_whoever_is_up_slaps_and_it_lands_as_their_next_turn_starts(fight):
    fight("slap bo --roll 4", "n", "n")
    assert fight.sheet("ana", "used_today") == ["inspire"]
    assert fight.sheet("bo", "hp death_points") == (0, 1)

    fight("n")
    assert fight.sheet("bo", "hp death_points") == (4, 1)


def test_a_slap_never_lands_in_the_round_in_which_it_began(fight):
    fight("slap bo --by cy --roll 4", "n", "n", "n", "n")
    assert fight.sheet("bo", "hp") == 0

    fight("n")
    assert fight.sheet("bo", "hp death_points") == (4, 2)
    assert "slap_" not in fight.text


@pytest.mark.parametrize("fall", ["d ana 20", "kill ana", "c ana paralyzed", "away ana", "rm ana"])
def test_a_slap_is_lost_if_the_friend_falls_first(fight, fall):
    fight("slap bo --roll 4", fall)

    assert fight.sheet("bo", "hp slap_pending") == (0, None)


def test_a_slap_that_outlasts_the_fight_lands_as_the_targets_turn_ends(fight):
    fight("slap bo --by cy --roll 4", "fight end", "n")

    assert fight.sheet("bo", "hp death_points") == (4, 1)


def test_an_older_files_slap_whose_giver_has_died_still_lands(hp):
    hp.party(
        ana="max_hp = 9, dead = true", bo="hp = 0, max_hp = 9, slap_pending = 3, slap_by = 'ana'"
    )

    hp("fight start", "n")

    assert hp.sheet("bo", "hp") == 3


TROUBLES = [
    "d cy 30", "c cy burning --damage 2", "c ana burning --damage 15", "c bo bleeding --damage 1",
    "c bo suffocating", "c bo paralyzed", "c ana unconscious", "c orc burning --damage 1",
    "set ana used_today=inspire", "set bo used_today=meal,drink", "c bo rot --no-healing",
    "supply rations=0 whiskey=0", "fight start", "fight start", "fight start --sides", "n", "n",
    "fight start --surprised ana", "away cy",
]  # fmt: skip


def is_healed_by(hp, command):
    """Play a recovery, and the turns until any slap has landed. Nothing is kept."""
    before = hp.text
    result = hp.attempt(f"{command} --json")
    answers = [result.out] if result.code == 0 else []
    while answers and hp.sheet("bo", "slap_pending") is not None:
        answers.append(hp("n --json"))
    is_alive = hp.sheet("bo", "state") != "dead"
    hp.write(before)
    return is_alive and any('"kind": "heal", "who": "bo"' in answer for answer in answers)


@seeds
def test_an_option_is_available_and_in_time_exactly_when_playing_it_works(hp, seed):
    chaos = random.Random(seed)
    for _ in range(4):
        hero = "max_hp = 12, max_lp = 9"
        hp.party(
            f"system = '{chaos.choice(['combined', 'combined', 'mythcraft', 'goblin-punch'])}'",
            foes={"orc": "max_hp = 30"},
            ana=hero,
            bo=f"{hero}, hp = 0, lp = 0, death_points = {chaos.randint(3, 7)}",
            cy=hero,
        )
        for trouble in chaos.sample(TROUBLES, chaos.randint(0, 4)):
            hp.attempt(f"{trouble} --seed {chaos.random()}")
        if hp.sheet("bo", "state") != "dying":
            continue

        for option in hp.json("options bo")["options"]:
            is_promised = option["available"] and Fraction(option["in_time"]) > 0
            has_no_second_friend = option["name"] == "slap-by-two" and not option["available"]
            if not has_no_second_friend:
                works = is_healed_by(hp, option["command"].removeprefix("hp "))
                assert works == is_promised, (option, hp.text)
