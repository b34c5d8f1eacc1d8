"""`hpcli.rules` as a program uses it."""

import copy
import inspect
import json
import pickle
import shutil
import subprocess

import pytest
from conftest import PROGRAM, ROOT

from hpcli import rules

DICE = rules.RandomDice(1)


def party(**sheet):
    return rules.read_party({"characters": {"a": {"max_hp": 9, **sheet}, "b": {"max_hp": 9}}})


@pytest.mark.parametrize("sheet", [{}, {"absorb": {"cold": 1}}])
def test_no_part_of_a_party_can_be_changed_in_place(sheet):
    played = rules.damage(party(**sheet), DICE, "a", 1).party
    creature = played.creatures["a"]
    for mapping in (creature.absorb, creature.counters, creature.own, played.creatures):
        with pytest.raises(TypeError):
            mapping["fire"] = 3
        with pytest.raises(TypeError):
            mapping |= {"fire": 3}
        with pytest.raises(TypeError):
            mapping.clear()
    assert party().creatures["b"].absorb == {}

    copied = copy.deepcopy(played)
    unpickled = pickle.loads(pickle.dumps(played))
    assert copied == played
    assert unpickled == played


def test_a_party_shares_nothing_with_the_data_that_it_came_from():
    gear = ["rope"]
    read = party(gear=gear)
    gear.append("lamp")
    assert read.creatures["a"].own == {"gear": ["rope"]}


def test_fields_are_declared_alike_where_annotations_are_postponed(tmp_path):
    package = shutil.copytree(ROOT / "hpcli", tmp_path / "hpcli")
    for name in ("party", "settings"):
        path = package / f"model/{name}.py"
        docstring, _, rest = path.read_text(encoding="utf-8").partition("\n")
        path.write_text(
            f"{docstring}\nfrom __future__ import annotations\n{rest}", encoding="utf-8"
        )
    (tmp_path / "party.toml").write_text(
        "rules.death.points = 3\ncharacters.a = { hp = 0, max_hp = 16 }"
    )
    done = subprocess.run(
        [*PROGRAM, "--json", "-f", "party.toml"], cwd=tmp_path, capture_output=True
    )
    sheet = json.loads(done.stdout)["party"]["characters"]["a"]
    assert sheet["max_hp"] == 16
    assert sheet["turns_left"] == 3


def test_a_rules_signature_shows_its_arguments():
    assert list(inspect.signature(rules.damage).parameters)[:5] == [
        "party",
        "dice",
        "names",
        "amount",
        "type",
    ]


def test_an_error_has_a_cause_and_a_hint_and_names_no_option():
    with pytest.raises(rules.BadInput) as caught:
        rules.heal(party(), DICE, "a", 1, wounds=True)
    assert str(caught.value) == "Only magical healing can restore LP first or cause a mutation."
    assert caught.value.hint.remedy == "add_magic"

    with pytest.raises(rules.BadInput) as caught:
        rules.use(party(), DICE, "drnk")
    assert caught.value.cause == "There is no recovery 'drnk'."
    assert caught.value.hint == "Did you mean drink?"


def test_an_event_carries_its_facts():
    poured, *_ = rules.use(party(hp=0, lp=-1, max_lp=5), DICE, "drink", "a", roll=5).events
    assert poured.amount == 5
    assert poured.pools == {"lp": 2, "hp": 3}
    assert poured.about == ("a", "b")
    assert poured.roll.dice == "1d6"
    assert poured.roll.total == 5
