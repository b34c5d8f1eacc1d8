"""What a turn, healing and the end of a fight say of the dying and of conditions."""

import pytest

DYING = "hp = 0, max_hp = 9, lp = -4, max_lp = 9"
WELL = "max_hp = 9"


@pytest.mark.parametrize(
    ("condition", "recalled"),
    [
        ("cursed", False),
        ("cursed --for 1h", False),
        ("burning --damage 1 --turns 3", False),
        ("dazed --turns 2", True),
        ("paralyzed", True),
    ],
)
def test_a_turn_recalls_only_conditions_that_run_out_or_disable(hp, condition, recalled):
    hp.party(a=WELL, b=WELL)
    hp("fight start a=2 b=1", f"c b {condition}")
    told = hp.told("endturn")
    assert ("b is still" in told) == recalled


@pytest.mark.parametrize("healing", ["heal a 2", "drink a --roll 2", "potion a 2"])
def test_healing_that_leaves_somebody_dying_says_so(hp, healing):
    hp.party(a=DYING, b=WELL)
    told = hp.told(healing)
    assert "a is still dying, at -2 LP." in told


def test_healing_that_gets_them_up_does_not(hp):
    hp.party(a=DYING, b=WELL)
    told = hp.told("heal a 6")
    assert "still dying" not in told


def test_the_end_of_a_fight_tells_of_the_dying_and_the_conditions(hp):
    hp.party(a=DYING, b=WELL, foes={"orc": WELL})
    hp("fight start b=3 a=2 orc=1", "c party prone", "c b cursed", "c orc dazed")

    lines = hp("fight end --brief").splitlines()

    assert lines[1] == "Still dying: a (8 rounds left). `hp n` passes a round."
    assert lines[2] == (
        "Conditions that remain: Prone (a and b) and Cursed (b). "
        "`hp c rm party --all` ends them all."
    )

    hp("c rm party --all")
    assert hp.sheet("a", "conditions") == []
    assert hp.sheet("b", "conditions") == []


def test_a_fight_that_leaves_nothing_behind_only_ends(hp):
    hp.party(a=WELL)
    hp("fight start")
    told = hp.told("fight end")
    assert told == "The fight ends after 1 round."


def test_a_refused_wait_says_how_to_pass_a_round(hp):
    hp.party(a=DYING)
    refusal = hp.fails("wait", 1)
    assert "`hp n` passes a round." in refusal


def test_a_slap_outside_a_fight_says_how_to_pass_a_round(hp):
    hp.party(a=DYING, b=WELL)
    output = hp("slap a --brief")
    refusal = hp.fails("slap a", 1)
    assert "`hp n` passes a round." in output
    assert "`hp n` passes a round" in refusal


def test_a_slap_in_a_fight_does_not(hp):
    hp.party(a=DYING, b=WELL)
    output = hp("fight start", "slap a --brief")
    assert "passes a round" not in output
