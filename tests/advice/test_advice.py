from fractions import Fraction

import pytest

FRIEND = "max_hp = 9"


def options(hp, name="a"):
    return {option["name"]: option for option in hp.json(f"options {name}")["options"]}


def test_the_odds_of_the_example(example):
    shown = example.json("odds marcus --hit 1d8 --chance 60 --rounds 3")
    assert shown["odds"] == {
        "no-drink": {"standing": "571/4000", "dying": "13689/16000", "dead": "27/16000"},
        "drink-now": {"standing": "23311/64000", "dying": "81369/128000", "dead": "9/128000"},
        "save-drink": {"standing": "75377/128000", "dying": "26307/64000", "dead": "9/128000"},
    }

    output = example("odds marcus --hit 1d8 --chance 60")
    assert "Best: save-drink" in output


@pytest.mark.parametrize(
    ("rules", "sheet", "standing"),
    [
        ("", "awr = 0", "1/3"),
        ("", "shield = 2", "2/3"),
        ("", "immune = 'fire'", "1"),
        ("", "conditions = { name = 'bleeding', damage = '1d2' }", "1/12"),
        ("dying_at = 'lp'", "max_lp = 3", "5/6"),
    ],
)
def test_house_rules_shields_and_defences_count(hp, rules, sheet, standing):
    hp.party(rules, a=f"max_hp = 3, {sheet}", b=FRIEND)
    odds = hp.json("odds a --hit 1d6 --rounds 1 --type fire")["odds"]["no-drink"]
    assert odds["standing"] == standing


@pytest.mark.parametrize(
    ("awaited", "now", "standing"), [("c", 3, "1"), ("c", 2, "0"), ("a", 2, "1")]
)
def test_a_condition_ends_on_anothers_turn_as_in_real_play(hp, awaited, now, standing):
    hp.party(a=FRIEND, b=f"hp = {now}, max_hp = 9", c=FRIEND)
    hp(f"condition add b burning --damage 2 --until-start {awaited}")
    odds = hp.json("odds b --hit 0 --rounds 3")["odds"]["no-drink"]
    assert odds["standing"] == standing

    hp("endturn", "endturn", "endturn")
    assert hp.sheet("b", "state") == ("bloodied" if standing == "1" else "dying")


def test_a_recovery_too_large_to_weigh_does_not_hide_the_others(hp):
    found = options(hp.party(a="hp = 1, max_hp = 9, level = 200, hit_die = 12", b=FRIEND))
    assert "too many outcomes" in found["speech"]["why_not"]
    assert found["drink"]["available"] is True


def test_the_saved_drink_is_poured_once_even_if_two_are_allowed(hp):
    hp.party("drink = { per_day = 2, heals = 1 }", a="max_hp = 1", b=FRIEND)
    odds = hp.json("odds a --hit 1 --rounds 2")["odds"]
    assert odds["save-drink"]["dying"] == "1"


def test_a_plan_that_is_not_available_says_why(hp):
    hp.party(a="hp = 3, max_hp = 9")
    shown = hp.json("odds a --hit 1d4")
    assert shown["odds"]["save-drink"] is None
    assert "no friend" in shown["why_not"]["save-drink"]
    assert shown["best"] == "drink-now"

    hp("drink a")
    output = hp("odds a --hit 1d4")
    assert "drink-now is not available: a has had today's drink" in output


def test_large_questions(hp):
    hp.party(a="max_hp = 60, max_lp = 10", b=FRIEND)
    for ending in hp.json("odds a --hit 2d6+3 --rounds 10 --chance 62.5%")["odds"].values():
        assert sum(map(Fraction, ending.values())) == 1

    refusal = hp.fails("odds a --hit 30d100 --rounds 50", 2)
    assert "the limit is" in refusal

    refusal = hp.fails("odds a --hit 1 --chance 101", 2)
    assert "0 to 100" in refusal


def test_options_for_the_dying(hp):
    hp.party(a="hp = 0, max_hp = 16, lp = -1, max_lp = 6, death_points = 7", b=FRIEND, c=FRIEND)
    hp("fight start")
    advice = hp("options a")
    assert advice.startswith("a is dying, with 1 round to live.")

    found = options(hp)
    assert list(found)[:4] == ["drink", "slap-by-two", "potion", "slap"]

    promised = {
        "available": True,
        "why_not": None,
        "mean": "7/2",
        "revives": "5/6",
        "by": ["b", "c"],
    }
    assert promised.items() <= found["drink"].items()
    assert found["slap"]["revives"] == "0"
    assert found["slap"]["in_time"] == "0"
    assert found["potion"]["price"] == "1 pound and a 5% chance to mutate"
    assert found["rest"]["available"] is False
    assert "in a fight" in found["rest"]["why_not"]


def test_for_the_dying_the_quickest_sure_thing_comes_first(hp):
    hp.party(a="hp = 0, max_hp = 16", b=FRIEND)
    found = options(hp)
    assert list(found)[:3] == ["drink", "slap", "speech"]


@pytest.mark.parametrize(
    ("supplies", "first"), [("rope=1", "drink"), ("potions=0", "drink"), ("potions=1", "potion")]
)
def test_a_potion_comes_first_only_if_the_party_has_one(hp, supplies, first):
    hp.party(a="hp = 0, max_hp = 16, lp = -1, max_lp = 6", b=FRIEND)
    hp(f"supply {supplies}", "fight start")
    found = options(hp)
    assert next(iter(found)) == first


@pytest.mark.parametrize(
    ("now", "first", "second"),
    [
        (5, "heals = 3, minutes = 30", "heals = 2"),
        (5, "heals = 3, magic = true", "heals = 2"),
        (5, "heals = 2, minutes = 1", "heals = 2, minutes = 2"),
        (5, "heals = 2", "heals = 2, magic = true"),
        (0, "heals = 1, minutes = 1", "heals = '1d8-2'"),
        (0, "heals = 2", "heals = 3, minutes = 1"),
        (0, "heals = 2", "heals = 3, magic = true"),
        (0, "heals = 3", "heals = 2"),
    ],
)
def test_the_hurt_get_the_most_healing_first_and_the_dying_the_surest_then_the_cheapest(
    hp, now, first, second
):
    rules = f"recoveries.balm = {{ {second} }}\nrecoveries.salve = {{ {first} }}"
    hp.party(rules, a=f"hp = {now}, max_hp = 16", b=FRIEND)
    found = options(hp)
    assert [name for name in found if name in ("balm", "salve")] == ["salve", "balm"]
    assert found["balm"]["in_time"] == "1"
    assert found["salve"]["in_time"] == "1"


def test_a_speech_is_weighed_over_the_check_and_the_hit_dice(hp):
    hp.party(a="hp = 1, max_hp = 99, level = 2, hit_die = 4, cha = 5", b=FRIEND)
    speech = options(hp)["speech"]
    assert speech["least"] == 2
    assert speech["most"] == 11
    assert speech["revives"] is None
    assert Fraction(speech["mean"]) == Fraction(9 * 2 + 10 * 5 + 1 * 8, 20)


def test_each_offered_command_works(hp):
    hp.party("recoveries.salve.heals = '1d4'", a="hp = 0, max_hp = 16", b=FRIEND, c=FRIEND)
    found = options(hp)
    assert len(found) == 10
    assert found["salve"]["mean"] == "5/2"

    for option in found.values():
        hp(option["command"].removeprefix("hp ") + " -n")
    hp("slap a --by c")
    assert options(hp)["slap-by-two"]["command"] == "hp slap a --by b"
    assert options(hp)["slap"]["available"] is False


def test_fractions_of_thousands_of_digits(hp):
    hp.party(a="max_hp = 60")
    ending = hp.json("odds a --hit 1000d6kh1 --rounds 12")["odds"]["no-drink"]
    assert len(ending["dying"]) > 10_000


def test_a_question_is_refused_once_its_work_passes_the_limit(hp, monkeypatch):
    monkeypatch.setattr("hpcli.advice.odds.MAX_WORK", 20_000)
    hp.party(a="max_hp = 60, conditions = { name = 'bleeding', damage = '1d20' }", b=FRIEND)
    hp("odds a --hit 1 --rounds 1")

    refusal = hp.fails("odds a --hit 1 --rounds 5", 2)
    assert "fewer rounds" in refusal


def test_a_hit_with_too_many_totals_asks_for_smaller_dice(hp):
    hp.party(a="max_hp = 9")
    refusal = hp.fails("odds a --hit 21d1000 --rounds 1", 2)
    assert "smaller dice" in refusal


def test_nobody_is_advised_to_slap_themselves(example):
    commands = [option["command"] for option in example.json("options marcus")["options"]]

    assert "hp slap marcus --by avery --by wren" in commands
