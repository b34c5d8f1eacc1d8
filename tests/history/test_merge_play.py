"""What both sides' play comes to: supplies, newcomers, daily uses and the clock."""

from pathlib import Path

import pytest
import tomli
from conftest import EXAMPLE
from test_merge import halves, played

RATIONS = "supply rations=40"
GOBLINS = "foe add goblin --hp 7 --count 2"
ROT = "c avery rot --damage 1 --every day"


def merge_evenings(hp, setup, ours, theirs, start=EXAMPLE):
    """Play both sides from one base, merge them into the party file, and return the result."""
    base = played(hp, start, "status", *setup)
    Path("base").write_bytes(base.encode())
    Path("theirs").write_bytes(played(hp, base, *theirs).encode())
    played(hp, base, *ours)
    return hp.attempt("git merge base party.toml theirs")


def choices(hp):
    """Return the data of a conflict settled each way, having checked that both are parties."""
    texts = halves(hp.text)
    for text in texts:
        hp.write(text)("check")
    return [tomli.loads(text) for text in texts]


@pytest.mark.parametrize(("they_use", "left"), [(4, 32), (3, 33), (36, 0)])
def test_what_both_sides_used_is_added_up(hp, they_use, left):
    result = merge_evenings(hp, [RATIONS], ["supply rations-=4"], [f"supply rations-={they_use}"])

    note = f"Rations: our side used 4 and theirs {they_use}, which leaves {left} of 40.\n"
    assert result.code == 0
    assert result.err == note
    assert hp.data["supplies"] == {"rations": left}


def test_a_supply_keeps_its_spelling_and_its_comment(hp):
    start = EXAMPLE + "[Supplies]\nRations = '40' # dry\n"

    merge_evenings(hp, [], ["supply rations-=4"], ["supply rations-=4"], start)

    assert hp.text == EXAMPLE + "[Supplies]\nRations = 32 # dry\n"


def test_in_format_1_a_table_of_supplies_is_the_users_own(hp):
    base = "[characters.a]\nmax_hp = 9\n[supplies]\nrations = 40\n"
    Path("base").write_text(base)
    Path("theirs").write_text(base.replace("40", "36"))
    hp.write(base.replace("40", "36"))

    hp("git merge base party.toml theirs")

    assert hp.data["supplies"] == {"rations": 36}


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [("rations", 45, 45), ("rations", 45, 36), ("rations", 10, 10), ("oil", 3, 3)],
    ids=["both bought", "one bought", "too few", "both listed"],
)
def test_any_other_change_to_a_supply_on_both_sides_is_a_conflict(hp, name, ours, theirs):
    result = merge_evenings(hp, [RATIONS], [f"supply {name}={ours}"], [f"supply {name}={theirs}"])

    assert result.code == 1
    assert f"<<<<<<< ours\n{name} = {ours}\n=======\n{name} = {theirs}\n>>>>>>> theirs\n" in hp.text


def test_equal_numbers_in_an_inline_table_get_markers(hp):
    start = EXAMPLE.replace("format = 4\n", "format = 4\nsupplies = { oil = 1 }\n")

    merge_evenings(hp, [], ["supply oil=3"], ["supply oil=3"], start)

    assert "<<<<<<< ours\nsupplies = { oil = 3 }\n=======\n" in hp.text


def test_supplies_are_added_up_beside_a_conflict(hp):
    ours = ["supply rations-=4", "damage wren 1"]
    theirs = ["supply rations-=4", "damage wren 2"]

    result = merge_evenings(hp, [RATIONS], ours, theirs)
    our_way, their_way = choices(hp)

    assert "which leaves 32 of 40" in result.err
    assert our_way["supplies"] == {"rations": 32}
    assert their_way["supplies"] == {"rations": 32}


@pytest.mark.parametrize(
    ("theirs", "their_keys"),
    [
        (["foe add goblin --hp 7 --count 3"], ["goblin-1", "goblin-2", "goblin-3"]),
        (["foe add goblin --hp 7"], ["goblin"]),
        ([GOBLINS, "set g1 resist=fire"], ["goblin-1", "goblin-2"]),
    ],
)
def test_foes_that_both_added_under_one_key_are_a_conflict(hp, theirs, their_keys):
    result = merge_evenings(hp, [], [GOBLINS], theirs)
    our_way, their_way = choices(hp)

    assert result.code == 1
    assert list(our_way["foes"]) == ["goblin-1", "goblin-2"]
    assert "resist" not in our_way["foes"]["goblin-1"]
    assert sorted(their_way["foes"]) == their_keys


def test_the_same_foes_in_two_different_encounters_are_a_conflict(hp):
    result = merge_evenings(hp, [], [GOBLINS], [GOBLINS, "foe add wolf --hp 9"])

    assert result.code == 1
    assert hp.text.count("[foes.goblin-1]") == 2
    assert hp.text.count("[foes.wolf]") == 1


def test_the_same_encounter_on_both_sides_counts_once(hp):
    result = merge_evenings(hp, [], [GOBLINS], [GOBLINS, "damage wren 1"])

    assert result.code == 0
    assert result.err == "Both sides added goblin-1 and goblin-2, which counts once.\n"
    assert list(hp.data["foes"]) == ["goblin-1", "goblin-2"]


@pytest.mark.parametrize(("theirs", "code"), [("add Tom --hp 5 --lp 3", 1), ("add Tom --hp 5", 0)])
def test_a_character_that_both_added_is_a_conflict_only_with_two_sheets(hp, theirs, code):
    result = merge_evenings(hp, [], ["add Tom --hp 5", "add Ann --hp 5"], [theirs])

    assert result.code == code


DRINK = "set avery used_today+=drink"


@pytest.mark.parametrize(
    ("setup", "one", "other", "used"),
    [
        ([DRINK], ["newday"], ["newday", DRINK], ["drink"]),
        ([DRINK], ["damage wren 1"], ["newday", DRINK], ["drink"]),
        ([DRINK], ["newday", "set avery used_today=meal"], ["newday", DRINK], ["drink", "meal"]),
        ([], [DRINK], ["newday"], []),
        ([], ["newday", DRINK], ["wait 2d"], []),
        ([], [DRINK], ["wait 2h"], ["drink"]),
    ],
)
@pytest.mark.parametrize("swapped", [False, True])
def test_a_daily_use_belongs_to_the_day_it_was_spent_on(hp, setup, one, other, used, swapped):
    if swapped:
        one, other = other, one

    result = merge_evenings(hp, setup, one, other)

    assert result.code == 0
    assert sorted(hp.data["characters"]["avery"]["used_today"]) == used


def test_a_daily_counter_that_was_spent_again_is_not_refilled_in_silence(hp):
    spend = "spend wren 1 --counter luck"
    setup = ["set wren counters.luck=1 counters.luck.refill=day", spend]

    result = merge_evenings(hp, setup, ["newday"], ["newday", spend])

    assert result.code == 1
    assert "characters.wren.counters.luck" in result.err


def test_a_timer_that_the_merged_clock_has_passed_conflicts_along_with_the_clock(hp):
    result = merge_evenings(
        hp, ["supply torches=6"], ["rest --days 7"], ["timer torch 1h --repeat"]
    )
    our_way, their_way = choices(hp)

    assert result.code == 1
    assert "Torch is due at 1 h into day 1, but the other side is 0 min into day 8." in result.err
    assert our_way["clock"]["day"] == 8
    assert not our_way.get("timers")
    assert their_way["clock"]["day"] == 1
    assert "torch" in their_way["timers"]


@pytest.mark.parametrize("condition", ["c avery poisoned --for 1h", ROT, "c avery plague"])
def test_so_does_a_condition_that_would_have_ended_or_acted(hp, condition):
    setup = ["rules conditions.plague.damage=1 conditions.plague.every=day"]

    result = merge_evenings(hp, setup, [condition], ["wait 7d"])
    our_way, their_way = choices(hp)

    assert result.code == 1
    assert our_way["clock"]["day"] == 1
    assert len(our_way["characters"]["avery"]["conditions"]) == 1
    assert their_way["clock"]["day"] == 8
    assert their_way["characters"]["avery"]["conditions"] == []


@pytest.mark.parametrize(
    ("setup", "ours", "theirs"),
    [
        ([], ["timer torch 1h"], ["wait 59m"]),
        ([], ["c avery poisoned --for 3d"], ["wait 2d"]),
        ([], [ROT], ["wait 2h"]),
        ([ROT], ["damage wren 1"], ["wait 2d"]),
        (["timer torch 1h"], ["damage wren 1"], ["wait 2d"]),
    ],
)
def test_what_has_not_missed_its_time_merges_cleanly(hp, setup, ours, theirs):
    result = merge_evenings(hp, setup, ours, theirs)

    assert result.code == 0
    assert result.err == ""


@pytest.mark.parametrize(
    ("setup", "command", "change"),
    [
        (["set party xp=50 --new"], "set party xp+=100", "xp went from 50 to 150"),
        ([], "set wren xp=100 --new", "xp went from 0 to 100"),
        (["set wren purse.gold=9 --new"], "set wren purse.gold-=2", "purse.gold went from 9 to 7"),
        ([], "damage wren 2", "hp went from 8 to 6"),
        (["damage wren 5"], "heal wren 2", "hp went from 3 to 5"),
        (["damage wren 8"], "damage wren 1", "lp went from 10 to 9"),
        (["shield wren 3"], "damage wren 3", "shield went from 3 to 0"),
        ([], "spend wren 1", "sp went from 4 to 3"),
        (["set wren counters.luck=2"], "spend wren luck", "counters.luck went from 2 to 1"),
        (["c wren exhausted 1"], "c wren exhausted +1", "conditions.exhausted went from 1 to 2"),
    ],
)
def test_a_number_that_both_sides_changed_alike_is_a_conflict(hp, setup, command, change):
    result = merge_evenings(hp, setup, [command], [command, "set avery awr=5"])
    has_markers = "<<<<<<< ours" in hp.text
    our_way, their_way = choices(hp)

    assert result.code == 1
    assert f"Wren's {change} on both sides" in result.err
    assert has_markers
    assert our_way == their_way


@pytest.mark.parametrize("rules", ["rest.lp=0", "rest.lp=1", "system=mythcraft"])
@pytest.mark.parametrize("rest", ["rest", "rest marcus wren", "rest --days 3"])
def test_two_rests_are_no_conflict(hp, rules, rest):
    setup = [f"rules {rules}", "damage marcus 8", "shield wren 3", "set wren counters.luck=2"]
    setup += ["spend wren luck", "set marcus death_points=2"]

    result = merge_evenings(hp, setup, [rest], [rest, "set avery awr=5"])

    assert result.code == 0
    assert result.err == ""
    assert hp.sheet("marcus", "hp death_points") == (16, 0)


@pytest.mark.parametrize("command", ["damage g1 7", "set wren level=9", "c wren prone"])
def test_nor_is_what_comes_to_the_same_when_it_is_done_twice(hp, command):
    result = merge_evenings(hp, [GOBLINS], [command], [command, "set avery awr=5"])

    assert result.code == 0


def test_a_party_with_a_file_of_mutations_merges(hp):
    Path("mutations.txt").write_text("Horns\n")
    start = EXAMPLE.replace("# death.points = 6", "magic.mutations = 'mutations.txt'")

    result = merge_evenings(hp, [RATIONS], ["supply rations-=4"], ["supply rations-=4"], start)

    assert result.code == 0
    assert hp.data["supplies"] == {"rations": 32}
    assert hp.data["rules"]["magic"]["mutations"] == "mutations.txt"


def test_a_base_that_is_no_valid_party_is_no_obstacle(hp):
    Path("base").write_text(EXAMPLE.replace("max_hp = 8", "max_hp = 'lots'"))
    Path("theirs").write_text(EXAMPLE.replace("awr = 2", "awr = 3"))
    hp.write(EXAMPLE)

    hp("git merge base party.toml theirs")

    assert hp.text == EXAMPLE.replace("awr = 2", "awr = 3")


@pytest.mark.parametrize(
    ("setup", "theirs", "left"),
    [
        (["timer ward 12h"], ["d wren 1"], 4 * 60),
        (["timer ward 12h"], ["wait 3h"], 4 * 60),
        (["timer ward 12h"], ["rest", "d wren 1"], 4 * 60),
        (["timer ward 3d"], ["wait 20h"], 48 * 60),
        ([], ["timer ward 2d"], 24 * 60),
    ],
)
def test_a_timer_stays_true_when_one_side_has_rested(hp, setup, theirs, left):
    result = merge_evenings(hp, setup, ["rest"], theirs)

    assert result.code == 0
    assert hp.json()["party"]["timers"]["ward"]["minutes_left"] == left


@pytest.mark.parametrize(
    ("setup", "theirs"),
    [
        (["timer ward 12h"], ["wait 10h"]),
        (["timer ward 12h"], ["wait 1h", "rest"]),
        (["wait 10h", "timer ward 20h"], ["wait 16h"]),
        ([], ["wait 10h", "timer ward 20h"]),
        (["c wren warded --for 12h"], ["wait 10h"]),
        ([], ["wait 10h", "c wren warded --for 20h"]),
    ],
)
def test_a_timer_that_a_rest_on_one_side_would_falsify_is_a_conflict(hp, setup, theirs):
    result = merge_evenings(hp, setup, ["rest"], theirs)

    assert result.code == 1
    assert "ward" in result.err.lower()
    assert len(choices(hp)) == 2


def test_a_supply_that_one_side_bought_is_a_conflict_with_the_sum_worked_out(hp):
    base = "format = 4\n[supplies]\nrations = 13\n[characters.al]\nmax_hp = 5\n"
    for name, rations in (("base", "13"), ("ours", "18"), ("theirs", "9")):
        (hp.folder / name).write_text(base.replace("13", rations))

    result = hp.attempt("git merge base ours theirs")

    assert result.code == 1
    assert "from 13 to 18, and theirs to 9. If both changes count, that makes 14." in result.err
