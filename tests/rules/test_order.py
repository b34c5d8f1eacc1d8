"""Delays, sides, rerolls and markers."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial

import pytest

from hpcli.model.kinds import read_or_raise
from hpcli.model.party import keys_of
from hpcli.model.states import living
from hpcli.rules import RandomDice, Refused, end_turn, read_party
from hpcli.rules.dying import kill
from hpcli.rules.fights import delay, set_initiative, start_fight
from hpcli.rules.roster import add_foes, read_recruits, remove

BURNING = "max_hp = 20, conditions = { name = 'burning', damage = 2, turns = 5 }"


def fight(hp):
    return hp.json()["party"]["fight"]


def test_whoever_delays_goes_last_or_after_somebody_and_keeps_that_place(hp):
    hp.party(a=BURNING, b=BURNING, c=BURNING)
    hp("fight start a=15 b=10 c=5")
    told = hp.told("delay")
    assert "a delays until after c. b is up." in told
    assert fight(hp)["order"] == ["b", "c", "a"]
    assert fight(hp)["delayed"] == ["a"]
    assert hp.data["format"] == 2

    hp("delay --after c", "n")
    refusal = hp.fails("delay --after c", 1)
    assert "has no turn left" in refusal

    hp("n")
    refusal = hp.fails("delay", 1)
    assert "Nobody else is still to act" in refusal
    assert [hp.sheet(key, "hp") for key in "abc"] == [18, 18, 18]

    hp("n")
    assert fight(hp)["round"] == 2
    assert fight(hp)["order"] == ["c", "b", "a"]
    assert hp("get a conditions") == "burning\n"


@pytest.mark.parametrize(("command", "initiative"), [("delay", 5), ("delay --after b", 10)])
def test_whoever_delays_takes_the_initiative_of_the_one_they_follow(hp, command, initiative):
    hp.party(a="max_hp = 9", b="max_hp = 9", c="max_hp = 9")
    hp("fight start a=15 b=10 c=5", command)
    assert hp.sheet("a", "initiative") == initiative


@pytest.mark.parametrize(
    ("rats", "command", "expected"),
    [
        ("", "delay --after rats", ["rat-1", "rat-2", "a", "b"]),
        ("", "delay --after rat-2,rat-1", ["rat-1", "rat-2", "a", "b"]),
        ("", "delay --after rat-1", ["rat-1", "a", "rat-2", "b"]),
        ("", "delay --after party", ["rat-1", "rat-2", "b", "a"]),
        (", group = 'pack'", "delay --after rat-1", ["rat-1", "rat-2", "a", "b"]),
    ],
)
def test_whoever_delays_for_several_follows_the_last_of_them(hp, rats, command, expected):
    rat = f"max_hp = 9{rats}"
    hp.party(a="max_hp = 9", b="max_hp = 9", foes={"rat-1": rat, "rat-2": rat})
    hp("fight start a=15 rats=10 b=5", command)
    assert fight(hp)["order"] == expected


def test_turns_to_live_know_that_a_delayed_turn_has_started(hp):
    hp.party(a=f"hp = 0, death_points = 2, {BURNING}", b="max_hp = 9")
    hp("fight start a=2 b=1")
    before = hp.sheet("a", "turns_left")
    assert before == 2

    output = hp("delay")
    assert "a delays" in output
    assert hp.sheet("a", "turns_left") == before


def test_sides_take_one_turn_each_and_ties_go_to_the_party(hp):
    hp.party(
        "fight.sides = true", a=BURNING, b=BURNING, foes={"x": f"awr = 9, {BURNING}", "y": BURNING}
    )
    told = hp.told("fight start party=3 foes=3 --surprised b")
    assert "a is up" in told

    hp("foe add z --hp 3")
    told = hp.told("n")
    assert "x, y and z are up" in told

    told = hp.told("n")
    assert "a and b are up" in told
    assert [hp.sheet(key, "hp") for key in "abxy"] == [16, 16, 18, 18]

    hp("fight end")
    told = hp.told("fight start")
    assert "Initiative for the party: 1d6" in told

    hp("fight end", "fight start --no-sides")
    assert not fight(hp)["sides"]


def test_a_reroll_gives_each_round_its_own_order_but_for_a_fixed_initiative(hp):
    hp.party(a="max_hp = 9", b="max_hp = 9", c="max_hp = 9")
    hp("foe add Lair --marker --acts-at 30")
    hp("fight start --reroll")
    orders = set()
    for _ in range(6):
        output = hp(*["n"] * 4)
        assert "Lair is up" in output
        orders.add(tuple(fight(hp)["order"]))
    assert len(orders) > 1
    assert {order[0] for order in orders} == {"lair"}
    assert fight(hp)["round"] == 7


def test_a_marker_has_a_turn_and_nothing_else(hp):
    hp.party(a="max_hp = 9")
    hp("foe add Lair --marker --acts-at 20 --remind 'The floor tilts'")
    assert hp.data["foes"]["lair"] == {
        "name": "Lair",
        "role": "marker",
        "acts_at": 20,
        "remind": {"turn": "The floor tilts"},
    }

    told = hp.told("fight start a=1")
    assert told.endswith("Lair is up. Lair: The floor tilts")

    events = hp.json("d foes 5")["events"]
    assert events[0]["text"] == "Nothing changes."

    for command in ("d lair 5", "h lair 5", "kill lair", "d . 1"):
        refusal = hp.fails(command, 1)
        assert "is a marker" in refusal
    assert hp.sheet("lair", "hp role") == (None, "marker")

    output = hp("kill a", "n")
    assert "Nobody is left" in output

    foes = hp.json("remove a")["party"]["foes"]
    assert foes == {}

    hp("add b --hp 1", "foe add Lair --marker", "fight start", "fight end")
    assert not hp.data["foes"]


@pytest.mark.parametrize("seed", range(120))
def test_in_a_round_each_turn_starts_once_and_ends_once(seed, monkeypatch):
    chaos, dice, played = random.Random(seed), RandomDice(seed), []
    for moment in ("start_turn", "finish_turn"):
        monkeypatch.setattr(
            f"hpcli.rules.turns.{moment}",
            lambda scene, key, moment=moment: played.append((scene.fight.round, moment, key)),
        )
    party = read_party({"format": 2, "characters": {key: {"max_hp": 9} for key in "abcde"}})
    party = start_fight(party, dice, sides=chaos.random() < 0.3, reroll=chaos.random() < 0.4).party
    there = defaultdict(list)  # for each round, who was alive after each command that touched it
    while party.fight and party.fight.round < 7:
        alive = keys_of(living(party))
        there[party.fight.round].append(set(alive))
        if all(party.creatures[key].nature.is_marker for key in alive):
            break
        sheet = {"max_hp": 9, "count": chaos.randint(1, 3), "group": chaos.random() < 0.5}
        sheet = chaos.choice([sheet, sheet, {"role": "marker"}, {"role": "marker", "acts_at": 10}])
        recruits = read_or_raise(partial(read_recruits, f"foe{chaos.random():.6f}", sheet))
        somebody = chaos.choice(alive)
        rule, *arguments = chaos.choice(
            [
                *[(end_turn,)] * 7,
                (delay,),
                (delay, somebody),
                (add_foes, [recruits]),
                (kill, somebody),
                (remove, chaos.choice(list(party.creatures))),
                (set_initiative, somebody, chaos.randint(1, 20)),
            ]
        )
        with suppress(Refused):
            party = rule(party, dice, *arguments).party
    times = Counter(played)
    assert max(times.values()) == 1
    for round in list(there)[:-1]:
        for key in set.intersection(*there[round], there[round + 1][0]):
            assert played.index((round, "start_turn", key)) < played.index(
                (round, "finish_turn", key)
            )


def test_a_refused_delay_lists_names_in_their_order(hp):
    goblins = {f"goblin-{letter}": "max_hp = 5" for letter in "abcdefgh"}
    hp.party(foes=goblins, wren="max_hp = 9", ash="max_hp = 9")
    hp("fight start wren=0 ash=-1", "turn wren")

    refusal = hp.fails("delay --after foes", 1)

    assert "goblin-a, goblin-b, goblin-c" in refusal
