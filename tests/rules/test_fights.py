import json

import pytest
from conftest import ROOT

BURNING = "max_hp = 20, conditions = { name = 'burning', damage = 2 }"


def up(hp):
    fight = hp.json()["party"]["fight"]
    return f"{fight['turn']}{fight['round']}"


def turns(hp, count):
    next_turns = []
    for _ in range(count):
        output = hp("endturn")
        assert output
        next_turns.append(up(hp))
    return next_turns


@pytest.fixture
def trio(hp):
    hp.party(a=BURNING, b=BURNING, c=BURNING)
    hp("fight start a=15 b=10 c=5")
    return hp


def test_ties_go_to_awr_then_to_the_file_with_the_party_first(hp):
    hp.party(b="max_hp = 9", a="max_hp = 9", foes={"x": "max_hp = 9", "y": "max_hp = 9, awr = 1"})
    order = hp.json("fight start party=10 foes=10")["party"]["fight"]["order"]
    assert order == ["y", "b", "a", "x"]


def test_initiative_is_rolled_with_awr(hp):
    hp.party(a="max_hp = 9", b="max_hp = 9, awr = 99")
    told = hp.told("fight start a=99")
    assert "1d20+99" in told
    assert up(hp) == "b1"


def test_a_turn_changes_at_most_two_lines(example):
    example("fight start --surprised avery")
    for _ in range(7):
        before = example.text.splitlines()
        example("endturn")
        assert 1 <= sum(a != b for a, b in zip(before, example.text.splitlines(), strict=True)) <= 2


def test_what_a_fight_refuses(trio):
    for command in ("fight start", "breath", "recoup", "rest", "meal"):
        refusal = trio.fails(command, 1)
        assert "hp fight end" in refusal

    refusal = trio.fails("speech", 1)
    assert "--now" in refusal

    refusal = trio.fails("endturn b", 1)
    assert "not b's turn" in refusal

    trio("speech --now", "endturn a", "fight end")
    refusal = trio.fails("turn a", 1)
    assert "hp fight start" in refusal


@pytest.mark.parametrize(
    ("surprised", "expected"), [("a", ["b1", "a2", "b2"]), ("party", ["a2", "b2", "a3"])]
)
def test_the_surprised_have_no_turn_in_round_1(hp, surprised, expected):
    hp.party(a="max_hp = 9", b="max_hp = 9")
    hp(f"fight start a=2 b=1 --surprised {surprised}")
    assert up(hp) == expected[0]

    next_turns = turns(hp, 2)
    assert next_turns == expected[1:]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("initiative a 1", ["c1", "b2", "c2", "a2"]),
        ("initiative b -1", ["c1", "a2", "c2", "b2"]),
        ("initiative b 20", ["c1", "b2", "a2", "c2"]),
        ("initiative c 20", ["c1", "c2", "a2", "b2"]),
        ("kill b", ["c1", "a2", "c2", "a3"]),
        ("kill c", ["a2", "b2", "a3", "b3"]),
        ("remove a", ["c1", "b2", "c2", "b3"]),
    ],
)
def test_changes_neither_skip_nor_repeat_a_turn(trio, change, expected):
    trio("endturn", change)
    assert up(trio) == "b1"
    assert trio.sheet("b", "hp") == 18
    assert trio.sheet("c", "hp") == 20

    next_turns = turns(trio, 4)
    assert next_turns == expected


@pytest.mark.parametrize(
    ("initiative", "expected"), [(12, ["c1", "a2", "wolf2"]), (7, ["wolf1", "c1", "a2"])]
)
def test_a_newcomer_acts_when_its_place_comes(trio, initiative, expected):
    trio("endturn", "foe add wolf --hp 5", f"initiative wolf {initiative}")
    next_turns = turns(trio, 3)
    assert next_turns == expected


def test_a_newcomer_acts_though_whoever_is_up_has_moved_last(trio):
    trio("initiative a 1", "foe add orc --hp 5", "initiative orc 7")
    next_turns = turns(trio, 4)
    assert next_turns == ["b1", "orc1", "c1", "b2"]


def test_removing_the_last_living_member_of_the_group_that_is_up(hp):
    hp.party(a="max_hp = 9")
    hp("foe add rat --hp 9 --count 2 --group", "fight start a=1 rats=9", "kill rat-1")
    refusal = hp.fails("set rat-2 group=", 1)
    assert "during a fight" in refusal

    hp("remove rat-2")
    assert up(hp) == "a1"


def test_an_encounter_in_the_party_files_own_words(example):
    sheet = "max_hp = 2\ngroup = 'pack'\nconditions = { name = 'charmed', until_start = 'Wren' }\n"
    (example.folder / "pack.toml").write_text(f"[foes.x]\n{sheet}[foes.y]\n{sheet}")
    example("foe load pack.toml")
    assert example("get y group") == "pack\n"
    assert example.data["foes"]["x"]["conditions"][0]["until_start"] == "wren"

    example("remove wren")
    refusal = example.fails("foe load pack.toml", 2)
    assert "has ended, because Wren" in refusal

    (example.folder / "horde.toml").write_text(
        "foes.x = { max_hp = 1, count = 1000 }\nfoes.y.max_hp = 1"
    )
    refusal = example.fails("foe load horde.toml", 2)
    assert "too many foes" in refusal


def test_warnings_and_problems_name_no_hidden_foe_to_the_players(hp):
    for sheet in ("max_hp = 9, hpp = 1", "max_hp = -9"):
        hp.party(foes={"dragon": f"hidden = true, {sheet}"})
        result = hp.attempt("status --players --json")
        assert "hp check" in result.err
        assert "dragon" not in result.out + result.err


def test_even_an_instant_meal_is_refused_in_a_fight(hp):
    hp.party("meal.minutes = 0", a="hp = 1, max_hp = 9")
    hp("fight start")
    refusal = hp.fails("meal", 1)
    assert "in a fight" in refusal


def test_removing_whoever_is_up_starts_the_next_turn(trio):
    trio("remove a b")
    assert up(trio) == "c1"
    assert trio.sheet("c", "hp") == 18

    fight = trio.json("remove c")["party"]["fight"]
    assert fight is None


def test_turn_moves_without_effects(trio):
    trio("turn c")
    assert trio.sheet("c", "hp") == 20

    next_turns = turns(trio, 1)
    assert next_turns == ["a2"]


def test_endturn_ends_when_everybody_is_dead(trio):
    trio("kill party")
    told = trio.told("endturn")
    assert "Nobody is left" in told

    trio("revive c")
    next_turns = turns(trio, 1)
    assert next_turns == ["c1"]


def test_endturn_says_who_is_up_and_what_to_remember(hp):
    hp.party(a="max_hp = 9", b="hp = 0, max_hp = 9, death_points = 6, conditions = 'paralyzed'")
    hp("fight start a=2 b=1")
    told = hp.told("endturn")
    assert told.endswith("b is up. b is dying with 2 rounds left and still Paralyzed.")


def test_a_group_shares_one_turn(hp):
    hp.party(a="max_hp = 9")
    hp("foe add Rat --hp 9 --count 3 --group", "condition add rats burning --damage 1")
    hp("fight start a=1 rat-2=9")
    assert [hp.sheet(f"rat-{n}", "hp") for n in (1, 2, 3)] == [8, 8, 8]

    hp("remove rat-1", "kill rat-3")
    assert up(hp) == "rat-21"
    assert hp.sheet("rat-2", "hp") == 8

    next_turns = turns(hp, 2)
    assert next_turns == ["a1", "rat-22"]

    hp("fight end")
    assert list(hp.data["foes"]) == ["rat-2"]

    answer = hp.json("fight start")
    assert answer["party"]["fight"]

    foes = hp.json("fight end --clear")["party"]["foes"]
    assert not foes


def test_copies_are_numbered_on_and_each_rolls_its_own_hp(hp):
    hp.party()
    hp(
        "foe add Wolf --hp 5",
        "foe add wolf --hp 9d99 --count 3 --seed 1",
        "remove wolf-2",
        "foe add wolf --hp 1",
    )
    foes = hp.json("damage wolves 0")["party"]["foes"]
    assert list(foes) == ["wolf", "wolf-3", "wolf-4", "wolf-5"]
    assert foes["wolf-3"]["max_hp"] != foes["wolf-4"]["max_hp"]

    refusal = hp.fails("foe add rat --hp 0", 2)
    assert "at least 1 HP" in refusal


def test_loading_an_encounter(example):
    example(["foe", "load", str(ROOT / "docs/examples/ambush.toml")])
    foes = example.data["foes"]
    assert list(foes) == ["goblin-1", "goblin-2", "goblin-3", "goblin-4", "shaman", "lurker"]
    assert foes["goblin-4"]["group"] == "goblin-1"
    assert foes["shaman"]["armor"] == 12
    assert foes["lurker"]["hidden"] is True

    (example.folder / "bad.toml").write_text(
        "[foes.a]\nmax_hp = '2y6'\n[foes.b]\ncount = 0\nawr = 'keen'"
    )
    problems = example.fails("foe load bad.toml", 2)
    assert all(
        f"bad.toml: foes.{where}" in problems
        for where in ("a.max_hp", "b: max_hp", "b.count", "b.awr")
    )


def test_until_end_waits_for_a_turn_that_begins_later(trio):
    trio("condition add b marked --until-end a", "condition add b guarded --until-start a")
    for left in (["marked", "guarded"], ["marked", "guarded"], ["marked"], []):
        output = trio("endturn")
        assert "is up" in output
        assert trio.sheet("b", "conditions")[1:] == left


@pytest.mark.parametrize("command", ["kill c", "remove c"])
def test_a_condition_ends_with_the_creature_that_it_waits_for(trio, command):
    trio("condition add a marked --until-end c", command)
    assert trio.sheet("a", "conditions") == ["burning"]


def test_conditions_deal_typed_damage_count_down_and_replace(hp):
    hp.party(a="max_hp = 20, immune = 'fire', absorb = { toxic = 1 }")
    hp("condition add a burning --damage 5", "condition add a Poisoned --damage 9")
    hp(
        "condition add a poisoned --damage 3 --type toxic --turns 2",
        "endturn",
        "endturn",
        "endturn",
    )
    assert hp.sheet("a", "hp conditions") == (16, ["burning"])

    refusal = hp.fails("condition add a Bloodied", 1)
    assert "is automatic" in refusal

    refusal = hp.fails("condition remove a burnign", 1)
    assert "Did you mean burning?" in refusal

    hp("condition add a dazed", "condition remove a BURNING")
    assert hp.sheet("a", "conditions") == ["dazed"]


@pytest.mark.parametrize(
    ("command", "refilled"),
    [
        ("endturn", "turn"),
        ("breath", "turn breath"),
        ("recoup", "turn breath recoup"),
        ("rest a", "turn breath recoup rest"),
        ("rest", "turn breath recoup rest day"),
        ("newday", "day"),
    ],
)
def test_counters_refill(hp, command, refilled):
    hp.party(a="max_hp = 9", b="max_hp = 9")
    for name in ("turn", "breath", "recoup", "rest", "day", "never"):
        hp(f"set a counters.{name}=2 counters.{name}.refill={name}", f"spend a 2 --counter {name}")
    hp(command)
    assert [
        name for name, counter in hp.sheet("a", "counters").items() if counter["now"]
    ] == refilled.split()


def test_players_learn_nothing_of_hidden_foes_or_of_any_foes_numbers(example):
    example("foe add Lurker --hp 9 --hidden", "foe add Ogre --hp 777")
    example("fight start lurker=30 marcus=29")
    example("damage ogre 444", "condition add marcus marked --until-end lurker")
    shown = example.json("status --players")["party"]
    assert shown["foes"] == {"ogre": {"name": "Ogre", "state": "bloodied", "conditions": []}}
    assert shown["fight"]["turn"] == "marcus"

    for text in (
        json.dumps(shown),
        example("status --players"),
        example("status --players party foes"),
    ):
        assert not any(secret in text.lower() for secret in ("lurker", "777", "333"))

    refusal = example.fails("status --players lurk", 2)
    assert "lurker" not in refusal


def test_a_hand_edited_fight_is_mended_with_a_warning(trio):
    trio("endturn", "condition add a marked --until-start b")
    trio.edit("b = { max_hp", "d = { max_hp")
    result = trio.attempt("status")
    assert "key b" in result.err
    assert "d is not in the order" in result.err
    assert "passes to c" in result.err
    assert "marked has ended" in result.err

    next_turns = turns(trio, 2)
    assert next_turns == ["d1", "a2"]

    result = trio.attempt("status")
    assert result.err == ""


def test_a_hidden_slapper_does_not_show_to_the_players(hp):
    hp.party(a="hp = 0, max_hp = 9", ghost="max_hp = 9, hidden = true")
    hp("slap a --by ghost")
    assert hp.sheet("a", "slap_by") == "ghost"

    for command in ("status --players --json", "status --players a"):
        status = hp(command)
        assert "ghost" not in status


def test_a_newcomer_joins_its_group_and_shares_its_turn(hp):
    hp.party(a="max_hp = 9", b="max_hp = 9", foes={"x": "max_hp = 9, group = 'pack'"})
    (hp.folder / "more.toml").write_text("foes.y = { max_hp = 3, group = 'pack' }")
    hp("fight start a=9 x=5 b=1")
    told = hp.told("foe load more.toml")
    assert "Initiative" not in told
    assert hp.data["fight"]["order"] == ["a", "x", "y", "b"]
    assert hp.sheet("y", "initiative") == 5

    told = hp.told("endturn")
    assert "x and y are up" in told

    next_turns = turns(hp, 2)
    assert next_turns == ["b1", "a2"]


def test_replacing_a_condition_says_what_it_replaced(hp):
    hp.party(a="max_hp = 9")
    hp("c a dazed --turns 3")
    told = hp.told("c a dazed --turns 1")
    assert told == "a is Dazed (1 round), in place of Dazed (3 rounds)."


@pytest.mark.parametrize("order", ["ana=15 ogre=5", "ana=5 ogre=15", "--sides party=2 foes=1"])
def test_the_surprised_lose_their_action_and_still_burn_once(hp, order):
    hp.party(ana="max_hp = 9", foes={"ogre": "max_hp = 20", "rat": "max_hp = 2"})
    hp("c ogre burning --damage 3 --rounds 1", f"fight start {order} --surprised ogre")

    while (fight := hp.json()["party"]["fight"])["round"] == 1:
        assert fight["turn"] != "ogre"
        hp("n")

    assert hp.sheet("ogre", "hp conditions") == (17, [])


@pytest.mark.parametrize(("name", "up"), [("ogre", ["ana", "ana"]), ("ana", ["ogre", "ana"])])
def test_surprised_in_the_first_round_is_no_label(hp, name, up):
    hp.party(ana="max_hp = 9", foes={"ogre": "max_hp = 20"})("fight start ana=15 ogre=5")

    answers = [hp.json(f"c {name} surprised"), hp.json("n")]

    assert [answer["party"]["fight"]["turn"] for answer in answers] == up
    assert hp.sheet(name, "conditions") == []
    assert f"`hp fight start --surprised {name}`" in hp.fails(f"c {name} surprised", 1)
