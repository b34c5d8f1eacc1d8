from fractions import Fraction

import icepool
import pytest

from hpcli.model.dice import parse_amount
from hpcli.model.probability import distribution
from hpcli.rules import BadInput, RandomDice


@pytest.mark.parametrize(
    ("text", "spelled", "least", "most"),
    [
        ("7", "7", 7, 7),
        ("0", "0", 0, 0),
        ("d20", "1d20", 1, 20),
        ("2D6 + 3", "2d6+3", 5, 15),
        ("1d6 + -1", "1d6-1", 0, 5),
        ("1d4-5", "1d4-5", -4, -1),
        ("4d6kh3", "4d6kh3", 3, 18),
        ("2d20KL1", "2d20kl1", 1, 20),
        ("d%", "1d100", 1, 100),
        ("10-1d4", "10-1d4", 6, 9),
        ("1d8-1d4+1", "1d8-1d4+1", -2, 8),
        ("(2d6 + 3) \u00d7 2", "(2d6+3)*2", 10, 30),
        ("1d6x10", "1d6*10", 10, 60),
        ("5d6/2", "5d6/2", 3, 15),
        ("7/2", "4", 4, 4),
        ("10-(1d4-1)", "11-1d4", 7, 10),
        ("4d6k3", "4d6kh3", 3, 18),
        ("4d6dl1", "4d6kh3", 3, 18),
        ("4d6dh1", "4d6kl3", 3, 18),
        ("3d6!", "3d6!", 3, 18),
        ("2d6 \u2212 1", "2d6-1", 1, 11),
        ("2d6\u20131", "2d6-1", 1, 11),
        ("7 (2d6)", "2d6", 2, 12),
        ("7(2d6) + 3 (1d6)", "2d6+1d6", 3, 18),
    ],
)
def test_amounts(text, spelled, least, most):
    amount = parse_amount(text)
    assert str(amount) == spelled
    assert amount.least == least
    assert amount.most == most
    assert parse_amount(spelled) == amount


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (text, "not an amount")
            for text in ("", "d", "2d", "1 2", "1d6+", "1.5", "(1d6", "4d6cs5", "\u0663")
        ),
        *((text, "negative") for text in ("-3", "3-5", "-1d6")),
        ("1d0", "no d0"),
        ("4d6cs5", "'cs5' is not understood"),
        ("4d6r1+2", "'r1\\+2' is not understood"),
        ("2(3d6)", "could mean 3d6 or 2\\*"),
        ("6/(1d4-1)", "divide by 0"),
        ("d1!", "for ever"),
        ("2d6dl2", "Keep at least one"),
        ("1d1001", "1,000 sides"),
        ("600d6+401d6", "too many dice"),
        ("1000001", "1,000,000"),
        ("2d6kh3", "no more than you throw"),
        ("1+" * 100 + "1", "200 characters"),
    ],
)
def test_bad_amounts(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_amount(text)


def test_a_roll_keeps_every_die():
    roll = RandomDice(1).roll(parse_amount("4d6kh3-2d4kl1+2"))
    assert roll.faces == ((1, 6, 5, 2), (2, 2))
    assert str(roll) == "4d6kh3-2d4kl1+2 [1, 6, 5, 2] [2, 2] = 13"


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("d20", icepool.d20),
        ("3d6+2", 3 @ icepool.d6 + 2),
        ("20d12", 20 @ icepool.d12),
        ("(2d6+3)*2", (2 @ icepool.d6 + 3) * 2),
        ("8d6/2", (8 @ icepool.d6 + 1) // 2),
        ("1d4*1d6-1d20/1d4", icepool.d4 * icepool.d6 + (-icepool.d20) // icepool.d4),
        ("4d6dl1", icepool.d6.pool(4).lowest(drop=1).sum()),
        ("5d8dh2", icepool.d8.pool(5).highest(drop=2).sum()),
        ("5d8k2", icepool.d8.highest(5, 2)),
        ("4d6kh3", icepool.d6.highest(4, 3)),
        ("2d20kl1", icepool.d20.lowest(2, 1)),
        ("9d8kl4", icepool.d8.lowest(9, 4)),
        (
            "7d10kh5-3d4kl2+1d6-1",
            icepool.d10.highest(7, 5) - icepool.d4.lowest(3, 2) + icepool.d6 - 1,
        ),
    ],
)
def test_distributions_agree_with_icepool(text, oracle):
    expected = {total: Fraction(ways, oracle.denominator()) for total, ways in oracle.items()}
    assert distribution(parse_amount(text)) == expected


def test_roll_needs_no_party_file(hp):
    output = hp("roll 2d1+1")
    assert output == "Rolled 2d1+1 [1, 1] = 3.\n"

    odds = hp.json("roll 2d2 --odds")["odds"]
    assert odds == {"2": "1/4", "3": "1/2", "4": "1/4"}

    output = hp("roll 2d2 --odds")
    assert "50.00%" in output

    refusal = hp.fails("roll 1000d1000 --odds", 2)
    assert "limit" in refusal
    assert not list(hp.folder.iterdir())


def test_a_seed_repeats_but_two_potions_differ(hp, monkeypatch):
    hp.party(a="hp = 1, max_hp = 9000")
    first = hp.told("potion a 3d1000 --seed 7 -n")
    monkeypatch.setenv("HP_SEED", "7")
    hp.edit("[rules]", "# a comment changes no die\n[rules]")
    rolled = first.split(".")[0]
    told = hp.told("potion a 3d1000")
    assert told.startswith(rolled)

    told = hp.told("potion a 3d1000")
    assert not told.startswith(rolled)


def test_a_seed_is_mixed_with_any_change_to_a_sheet(hp):
    hp.party(a="max_hp = 9")
    rolls = {hp.told("set a max_hp+=3d1000 --seed 1").split(".")[0] for _ in range(3)}
    assert len(rolls) == 3


def test_without_a_seed_the_dice_are_not_repeated(hp, monkeypatch):
    monkeypatch.delenv("HP_SEED")
    first = hp("roll 20d1000")
    second = hp("roll 20d1000")
    assert first != second


def test_a_wide_distribution_is_drawn_in_runs(hp):
    lines = hp("roll 5d1000 --odds").splitlines()
    assert len(lines) == 103
    assert lines[3].split()[:3] == ["5", "to", "54"]


def test_exploding_dice_agree_with_icepool_and_have_no_exact_odds(hp):
    dice, amount, oracle = RandomDice(1), parse_amount("2d4!"), 2 @ icepool.d4.explode(depth=12)
    rolls = [dice.roll(amount) for _ in range(20_000)]
    assert all(sum(roll.faces[0]) == roll.total for roll in rolls)

    totals = [roll.total for roll in rolls]
    for total in range(2, 20):
        share = totals.count(total) / len(totals)
        assert abs(share - oracle.probability(total)) < 0.01

    refusal = hp.fails("roll 2d4! --odds", 2)
    assert "no highest total" in refusal

    hp.party(a="max_hp = 99")
    told = hp.told("damage a 2d4! --roll 40")
    assert "takes 40" in told
