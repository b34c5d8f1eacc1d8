"""Monsters that run themselves: reminders, conditions, counters and defences."""

from pathlib import Path

import pytest


def latest(hp, rules="", **sheets):
    return hp.write("format = 2\n" + hp.party(rules, **sheets).text)


def test_a_reminder_is_told_at_its_moment_once_for_all_who_share_it(hp):
    hp.party(a="max_hp = 9")
    moments = (
        "--remind Bite --remind 'hit=It splits' "
        "--remind 'bloodied=It flees' --remind 'down=It bursts'"
    )
    hp(f"foe add Ooze --hp 8 --count 2 --group {moments}")
    told = hp.told("fight start a=1 oozes=2")
    assert told.endswith("are up. Ooze 1 and Ooze 2: Bite")

    told = hp.told("d oozes 4")
    assert told.endswith("Ooze 1 and Ooze 2, hit: It splits Ooze 1 and Ooze 2, bloodied: It flees")

    told = hp.told("d oozes 0")
    assert "splits" not in told

    told = hp.told("d o1 4")
    assert told.endswith("Ooze 1, down: It bursts")

    told = hp.told("kill o2")
    assert told.endswith("Ooze 2, down: It bursts")


def test_reminders_are_set_and_never_shown_to_the_players(hp):
    latest(hp, a="max_hp = 9, remind = 'Is a spy'", foes={"x": "max_hp = 9"})
    hp(
        "set a remind.hit=12",
        "set x remind=Claw remind.down=Rises",
        "c x burning --damage 77 --turns 88",
        "fight start",
    )
    assert hp.sheet("a", "remind") == {"turn": "Is a spy", "hit": "12"}

    status = hp("status x")
    assert "Rises" in status

    shown = "".join(hp(f"status --players {more}") for more in ("", "--json", "a x"))
    assert "Burning" in shown
    assert [word for word in ("spy", "Claw", "Rises", "77", "88") if word in shown] == []

    refusal = hp.fails("set x remind.dwn=Oh", 2)
    assert "Did you mean down?" in refusal


def test_damage_reminds_of_concentration(hp):
    hp.party(a="max_hp = 19, conditions = 'concentrating'")
    told = hp.told("d a 7")
    assert told.endswith("has taken 7 damage. That may end it.")


def test_regeneration_comes_before_burning_which_stops_the_next(hp):
    hp.party(foes={"troll": "hp = 3, max_hp = 40"})
    hp("c troll regenerating --heals 10 --unless fire,acid", "c troll burning --damage 4 --turns 1")
    for after in (9, 9, 19):
        output = hp("n")
        assert "troll" in output
        assert hp.sheet("troll", "hp") == after

    for blow, after in (("1 corrosive", 18), ("1 cold", 27), ("0 fire", 37)):
        output = hp(f"d troll {blow}", "n")
        assert "troll" in output
        assert hp.sheet("troll", "hp") == after

    hp("d troll 99", "n")
    assert hp.sheet("troll", "state hp") == ("dead", 0)


@pytest.mark.parametrize(
    ("condition", "immunity", "taken"),
    [
        ("burning", "fire", 0),
        ("burning", "cold", 3),
        ("burning --type cold", "fire", 3),
        ("burning --type cold", "cold", 0),
        ("bleeding", "physical", 0),
        ("bleeding --type necrotic", "physical", 3),
        ("bleeding --type necrotic", "necrotic", 0),
        ("cursed", "physical", 3),
    ],
)
def test_a_condition_deals_the_type_that_is_given_or_else_its_usual_one(
    hp, condition, immunity, taken
):
    latest(hp, a=f"max_hp = 9, immune = '{immunity}'")
    hp(f"condition add a {condition} --damage 3", "endturn")
    assert hp.sheet("a", "hp") == 9 - taken


def test_healing_is_no_type_of_damage(hp):
    hp.party(a="max_hp = 9")
    refusal = hp.fails("c a regenerating --damage 5 --type healing", 2)
    assert "--heals" in refusal

    refusal = hp.fails("c a regenerating --unless fire", 2)
    assert "--heals" in refusal

    result = hp.attempt("c a bleeding 2")
    assert "--damage 2" in result.err


def test_a_changed_maximum_keeps_or_caps_hp_and_leaves_the_files(hp):
    hp.party(a="max_hp = 20")
    hp("c a blessed --max-hp 5")
    assert hp.sheet("a", "hp max_hp") == (20, 25)

    hp("h a 9")
    result = hp.attempt("check")
    assert result.err == ""
    assert hp.data["characters"]["a"]["max_hp"] == 20
    assert hp.sheet("a", "hp") == 25

    hp("c rm a blessed", "c a drained --max-hp -99")
    assert hp.sheet("a", "hp max_hp state") == (1, 1, "well")

    hp("c rm a drained")
    assert hp.sheet("a", "hp max_hp") == (1, 20)


@pytest.mark.parametrize(
    ("system", "points"), [("mythcraft", [3, 4, 4, 4]), ("combined", [2, 2, 1, 0])]
)
def test_fatigue(hp, system, points):
    hp.party(f"system = '{system}'", a="max_hp = 9, death_points = 2")
    commands = ("c a fatigued", "c a fatigued", "recoup", "rest")
    for command, expected in zip(commands, points, strict=True):
        output = hp(command)
        assert output
        assert hp.sheet("a", "death_points") == expected
    assert "format" not in hp.data


def test_suffocating_gives_a_death_point_as_each_turn_starts(hp):
    hp.party(a="max_hp = 9, death_points = 5, conditions = 'suffocating'")
    assert hp.sheet("a", "turns_left") == 3

    odds = hp.json("odds a --hit 0 --rounds 3")["odds"]["no-drink"]
    assert odds["dead"] == "1"

    for state in ("well", "well", "dead"):
        output = hp("n")
        assert "Death Point" in output
        assert hp.sheet("a", "state") == state


@pytest.mark.parametrize("condition", ["unconscious", "paralyzed", "petrified"])
def test_who_is_not_able(hp, condition):
    hp.party(a="hp = 0, max_hp = 9", b=f"max_hp = 9, conditions = '{condition}'")
    refusal = hp.fails("slap a --by b", 1)
    assert f"b is {condition.capitalize()}" in refusal

    refusal = hp.fails("drink a", 1)
    assert "no friend" in refusal

    hp("d b 1")
    assert hp.sheet("b", "conditions") == ([] if condition == "unconscious" else [condition])


def test_a_recharge_is_rolled_in_the_open_and_comes_with_a_breath(hp):
    hp.party(a="max_hp = 9")
    hp("set a counters.fire=1 counters.fire.refill=5-6")
    assert hp.data["format"] == 2

    told = hp.told("n")
    assert "1d6" not in told

    for seed in range(12):
        hp("set a counters.fire=0")
        roll = hp.json(f"n --seed {seed}")["events"][1]["roll"]["total"]
        assert hp("get a counters.fire.now") == f"{int(roll >= 5)}\n"

    hp("set a counters.fire=0", "breath")
    assert hp("get a counters.fire.now") == "1\n"

    refusal = hp.fails("set a counters.fire.refill=6-5", 2)
    assert "faces of a d6" in refusal


@pytest.mark.parametrize(
    ("defence", "blow", "taken"),
    [
        ("immune = 'physical/silver/magic'", "9 slashing", 0),
        ("immune = 'physical/silver/magic'", "9 slashing --with magical", 9),
        ("immune = 'elemental/fire'", "9 fire 4 cold", 9),
        ("affinity = 'sharp/silver'", "9 piercing --with iron,silver", 9),
        ("reduction = '5/fire'", "9", 4),
        ("reduction = '5/elemental'", "9 fire 2 sharp", 9),
        ("threshold = '10/blunt'", "4 blunt 4 sharp", 4),
        ("absorb = { 'fire/magic' = 3 }", "9 fire --with magic", 9),
    ],
)
def test_a_defence_does_not_bear_on_its_exceptions(hp, defence, blow, taken):
    latest(hp, a=f"max_hp = 40, {defence}")(f"d a {blow}")
    assert hp.sheet("a", "hp") == 40 - taken


def test_a_defence_names_what_would_get_through(hp):
    latest(hp, a="max_hp = 9, immune = 'physical/silver/magic'")
    told = hp.told("d a 1 sharp")
    assert "immunity except to silver or magic" in told


def test_in_format_1_the_new_words_and_values_mean_what_they_did(hp):
    condition = "{ name = 'x', heals = 5, Level = 'II' }"
    sheet = f"max_hp = 20, immune = 'physical/silver', acts_at = 3, conditions = {condition}"
    hp.party(a=sheet)
    hp("d a 4 sharp", "n", "set a acts_at+=1")
    before = hp.text
    assert hp.sheet("a", "hp acts_at") == (16, None)
    assert hp("get a acts_at") == "4\n"
    assert "format" not in hp.data

    result = hp.attempt("check")
    assert result.err.count("\n") == 1

    told = hp.told("c a dazed 2")
    assert "acts_at is now my_acts_at, heals is now my_heals and Level is now my_Level" in told
    assert "my_acts_at = 4, conditions = [{ name = " in hp.text

    output = hp("undo")
    assert "Undid" in output
    assert hp.text == before

    hp.party(a="max_hp = 9, reduction = '5/fire'")
    refusal = hp.fails("status", 3)
    assert "needs format 2" in refusal


def test_an_encounter_of_format_1_keeps_its_own_keys(example):
    Path("old.toml").write_text("[foes.orc]\nmax_hp = 5\nrole = 'marker'")
    told = example.told("foe load old")
    assert "role is now my_role" in told
    assert example.sheet("orc", "role hp") == ("foe", 5)
    assert example("get orc my_role") == "marker\n"


def test_advice_counts_it_all(hp):
    healing = "conditions = { name = 'regenerating', heals = 2, unless = 'fire' }"
    latest(hp, a=f"hp = 3, max_hp = 9, reduction = '1/silver', {healing}")

    def standing(more):
        return hp.json(f"odds a --hit 3 --rounds 3 {more}")["odds"]["no-drink"]["standing"]

    chances = [standing(more) for more in ("", "-t fire", "-t fire --with silver")]
    assert chances == ["1", "0", "0"]

    hp("d a 4")
    assert hp.sheet("a", "state turns_left") == ("dying", None)

    hp("c a burning --damage 2")
    assert hp.sheet("a", "turns_left") == 5


@pytest.mark.parametrize("command", ["foe add Dop2 --hp 9 --hidden", "add Dop2 --hp 9"])
def test_a_newcomer_is_announced_by_the_name_that_was_set(example, command):
    told = example.told(f"{command} --set name=Priest")

    assert told.startswith("Priest ")
    assert "Dop2" not in told
