"""A hidden foe's turn, and the secrets that the players could work out."""

import random

import pytest
from conftest import EXAMPLE, seeds


def players_fight(hp):
    fight = hp.json("status --players")["party"]["fight"]
    return fight["round"], fight["turn"]


@pytest.fixture
def ambush(example):
    example("foe add Lurker --hp 9 --hidden")
    return example


@pytest.mark.parametrize(
    ("options", "turns", "seen"),
    [
        ("lurker=20", 0, (1, "marcus")),
        ("lurker=8", 1, (1, "avery")),
        ("lurker=1", 3, (2, "marcus")),
        ("lurker=1 --reroll", 3, (1, "wren")),
        ("lurker=20 --surprised marcus", 0, (1, "avery")),
        ("lurker=20 --surprised party", 0, (1, None)),
    ],
)
def test_while_a_hidden_foe_acts_the_next_in_sight_seems_to_be_up(ambush, options, turns, seen):
    ambush(f"fight start marcus=9 avery=7 wren=5 {options}", *["n"] * turns)

    assert ambush.data["fight"]["turn"] == "lurker"
    assert players_fight(ambush) == seen


def test_a_hidden_side_seems_to_have_no_turn(ambush):
    ambush("fight start --sides party=5 foes=2", "n")

    assert players_fight(ambush) == (2, "marcus")


OPEN_PLAY = ["n"] * 6 + ["d marcus 2", "d avery 4", "d ogre 20", "drink marcus --roll 1"]
OPEN_PLAY += ["c wren prone --rounds 2", "supply whiskey=0", "supply potions=1", "kill wren"]


def shown(hp):
    return [hp(f"status --players {flag}") for flag in ("", "--json", "--html")]


@seeds
def test_a_fight_looks_the_same_with_and_without_a_hidden_foe(hp, seed):
    """The hidden foe's turn needs an `endturn` of its own, which must change nothing either."""
    views = []
    for has_lurker in (False, True):
        chaos = random.Random(seed)
        place = chaos.choice([2, 4, 6, 8, 10])
        hp.journal.unlink(missing_ok=True)
        hp.write(EXAMPLE)
        hp("foe add Ogre --hp 50", "d marcus 3")
        if has_lurker:
            hp(f"foe add Lurker --hp 9 --hidden --acts-at {place}")
            hp("c marcus thrall --secret --disables")
        hp("fight start marcus=9 ogre=7 avery=5 wren=3")
        seen = []
        for line in chaos.choices(OPEN_PLAY, k=16):
            seen.append(shown(hp))
            if hp.data["fight"]["turn"] == "lurker":
                hp("n")
                assert shown(hp) == seen[-1]
            hp.attempt(line)
        views.append(seen)

    assert views[0] == views[1]


@pytest.mark.parametrize(
    "secret", ["c wren thrall --secret --disables", "c marcus rot --secret --no-healing"]
)
def test_the_advice_to_the_dying_holds_no_secret(example, secret):
    example("d marcus 5")
    before = shown(example)

    example(secret)
    example.edit(
        "[characters.wren]", "[characters.spy]\nmax_hp = 9\nhidden = true\n[characters.wren]"
    )

    assert "Avery or Wren can pour you a drink" in before[-1]
    assert shown(example) == before


def test_a_gap_in_the_numbers_is_told_once_with_its_mend(example):
    example("foe add Goblin --hp 9 --count 2")

    on_hiding = example.told("foe add Goblin --hp 9 --count 3 --hidden")
    on_the_gap = example("--brief foe add Goblin --hp 9")
    afterwards = example.told("d g1 1")
    example("set goblin-6 name=Scout")

    assert "guess" not in on_hiding + afterwards
    assert "The players see Goblin 6, so they can guess at Goblin 3-5." in on_the_gap
    assert "`hp set goblin-6 name=NAME`" in on_the_gap
    assert "Goblin 6" not in example("status --players")


def test_revealing_a_copy_out_of_order_is_told(example):
    example("foe add Goblin --hp 9 --count 3 --hidden")

    assert "guess" not in example.told("reveal goblin-1")
    assert "can guess at Goblin 2." in example.told("reveal goblin-3")


POISON = "c marcus poisoned --damage 1 --secret"


@pytest.mark.parametrize(("first", "second"), [(POISON, "d marcus 5"), ("d marcus 5", POISON)])
def test_a_secret_that_changes_the_rounds_to_live_is_told_once(example, first, second):
    before = example(f"--brief {first}")
    on_the_cause = example(f"--brief {second}")
    afterwards = example("--brief d wren 1")

    assert "wrong rounds" not in before + afterwards
    assert "wrong rounds to live for Marcus, since Poisoned is secret." in on_the_cause
    assert "`hp c marcus poisoned --no-secret`" in on_the_cause


def test_revealing_the_poison_gives_the_players_the_true_rounds(example):
    example("d marcus 5", POISON, "c marcus poisoned --no-secret")

    assert "dies in 3 rounds" in example("status")
    assert "dies in 3 rounds" in example("status --players")
