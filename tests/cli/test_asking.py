"""What scripts ask: `hp get`, `hp check` on many files, and the user's keys in JSON."""

import pstats
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, git


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("day", "1"),
        ("clock.minutes supplies.rations", "10\t4"),
        ("timers.torch.minutes_left", "50"),
        ("fight.turn", ""),
        ("wren conditions", "prone\ncursed"),
        ("wren hp conditions xp", "8\tprone,cursed\t5"),
        ("marcus wren hp max_hp", "marcus\t3\t16\nwren\t8\t8"),
        ("party xp", "marcus\t\navery\t\nwren\t5"),
        ("foes hp", ""),
    ],
)
def test_get(example, words, printed):
    example("supply rations=4", "timer torch 1h", "wait", "set wren xp=5 conditions=prone,cursed")

    assert example(f"get {words}") == f"{printed}\n"


def test_get_still_takes_a_name_that_ends_in_a_field(hp):
    hp.party(a="name = 'Top Level', max_hp = 9", day="max_hp = 4")

    assert hp("get top level hp") == "9\n"
    assert hp("get day hp") == "4\n"


def test_get_gives_several_values_as_json(example):
    assert example.json("get wren hp sp")["values"] == {"hp": 8, "sp": 4}
    assert example.json("get wren avery hp")["values"] == {"wren": {"hp": 8}, "avery": {"hp": 6}}
    assert example.json("get day")["value"] == 1


@pytest.mark.parametrize("words", ["supplies.rope", "party luck", "wren hp luck", "wren prone"])
def test_get_refuses_what_nobody_has(example, words):
    assert "no field" in example.fails(f"get {words}", 2)


def test_the_users_keys_are_apart_in_json(example):
    example("set wren xp=5 own=mine")

    assert example.json()["party"]["characters"]["wren"]["own"]["xp"] == 5
    assert example("get wren own") == "mine\n"


@pytest.fixture
def encounters(example):
    Path("encounters/deep").mkdir(parents=True)
    shutil.copy(ROOT / "docs/examples/ambush.toml", "encounters")
    shutil.copy(ROOT / "docs/examples/ambush.toml", "encounters/deep/second.toml")
    return example


def test_check_takes_files_and_folders(encounters):
    told = encounters.told("check party.toml encounters")

    assert "party.toml: The party file is valid." in told
    assert told.count("is a valid encounter") == 2


def test_check_lists_every_file_that_is_wrong(encounters):
    Path("encounters/a.toml").write_text("[foes.rat]\ncount = 2")
    Path("encounters/z.toml").write_text("[foes")

    refusal = encounters.fails("check encounters", 3)

    assert "a.toml" in refusal
    assert "z.toml" in refusal


def test_the_example_hook_checks_the_encounters(encounters, repo):
    Path(shutil.copy(ROOT / "docs/examples/pre-commit", ".git/hooks")).chmod(0o755)
    git("add", "encounters")
    git("commit", "-qm", "Good")
    Path("encounters/ambush.toml").write_text("[foes.rat]\ncount = 2")

    refused = subprocess.run(["git", "commit", "-qam", "Bad"], capture_output=True, text=True)

    assert refused.returncode != 0
    assert "max_hp is missing" in refused.stderr


def test_a_profiler_writes_its_file(example):
    command = [sys.executable, "-m", "cProfile", "-o", "profile", "-m", "hpcli", "d", "wren", "1"]

    subprocess.run(command, capture_output=True, check=True)

    assert pstats.Stats("profile").total_calls > 0
