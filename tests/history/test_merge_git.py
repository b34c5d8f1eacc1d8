"""The merge driver as real git calls it."""

import subprocess
from pathlib import Path

import pytest
from conftest import git, needs_git
from test_merge import halves

pytestmark = needs_git


@pytest.fixture
def clone(repo):
    """Return a clone that is set up, with 40 rations on the branches `main` and `side`."""
    repo("git setup", "supply rations=40 --commit")
    git("branch", "side")
    return repo


def play_on(clone, branch, *commands):
    git("checkout", "-q", branch)
    clone(*commands)
    git("commit", "-q", "-a", "-m", f"Play on {branch}")


def try_git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8")


def merge_each_other(clone, settled_text=None):
    """Merge each branch into the other at once, settling a conflict with the given text."""
    old_main = git("rev-parse", "main").strip()
    for branch, other in (("main", "side"), ("side", old_main)):
        git("checkout", "-q", branch)
        try_git("merge", "--no-commit", other)
        if settled_text:
            clone.write(settled_text)
        git("commit", "-q", "-a", "-m", f"Merge into {branch}")


def test_git_shows_what_was_added_up(clone):
    play_on(clone, "side", "supply rations-=4")
    play_on(clone, "main", "supply rations-=4", "damage wren 1")

    result = try_git("merge", "--no-edit", "side")

    assert result.returncode == 0
    assert "which leaves 32 of 40" in result.stderr
    assert clone.data["supplies"] == {"rations": 32}


@pytest.mark.parametrize("command", ["set party xp+=100", "damage wren 2"])
def test_git_stops_at_what_both_sides_awarded_or_dealt(clone, command):
    play_on(clone, "main", "set party xp=0 --new")
    git("branch", "-f", "side")
    play_on(clone, "side", command, "damage avery 1")
    play_on(clone, "main", command)

    result = try_git("merge", "--no-edit", "side")

    assert result.returncode == 1
    assert "on both sides, which may be one change or two" in result.stderr
    assert "<<<<<<< ours" in clone.text


def test_git_merges_two_rests(clone):
    play_on(clone, "side", "rest", "supply rations-=4")
    play_on(clone, "main", "rest")

    git("merge", "--no-edit", "side")

    assert clone.sheet("marcus", "hp") == 16


def test_git_never_shows_the_driver_two_files_that_are_the_same(clone):
    play_on(clone, "side", "supply rations-=4")
    play_on(clone, "main", "supply rations-=4")

    git("merge", "--no-edit", "side")

    assert clone.data["supplies"] == {"rations": 36}


def test_git_does_not_tell_the_driver_to_prefer_a_side(clone):
    play_on(clone, "side", "damage wren 1")
    play_on(clone, "main", "damage wren 2")

    result = try_git("merge", "-X", "theirs", "side")

    assert result.returncode == 1
    assert "<<<<<<< ours" in clone.text


def test_a_commit_that_is_picked_twice_uses_its_supplies_twice(clone):
    play_on(clone, "side", "supply rations-=4")
    play_on(clone, "main", "damage wren 1")

    git("cherry-pick", "side")
    git("cherry-pick", "side")

    assert clone.data["supplies"] == {"rations": 32}


def test_a_rebase_adds_up_as_a_merge_does(clone):
    play_on(clone, "side", "supply rations-=4")
    play_on(clone, "main", "supply rations-=3")
    play_on(clone, "main", "supply rations-=1", "damage wren 1")

    git("rebase", "side")

    assert clone.data["supplies"] == {"rations": 32}


def test_a_criss_cross_merge_counts_each_use_once(clone):
    play_on(clone, "main", "supply rations-=4", "damage wren 1")
    play_on(clone, "side", "supply rations-=3")
    merge_each_other(clone)
    play_on(clone, "side", "damage avery 1")
    play_on(clone, "main", "damage wren 1", "supply rations-=1")

    git("merge", "--no-edit", "side")

    assert clone.data["supplies"] == {"rations": 32}
    assert clone.sheet("wren", "hp") == 6


def test_a_criss_cross_merge_asks_again_only_about_a_number_that_was_in_conflict(clone):
    play_on(clone, "main", "supply rations-=4", "damage wren 1")
    play_on(clone, "side", "supply rations-=3", "damage wren 2")
    merge_each_other(clone, clone.text.replace("rations = 37", "rations = 33"))
    play_on(clone, "side", "damage avery 1")
    play_on(clone, "main", "damage marcus 1")

    result = try_git("merge", "--no-edit", "side")
    clone.write(halves(clone.text)[0])

    assert "differ on characters.wren.hp.\n" in result.stderr
    assert clone.data["supplies"] == {"rations": 33}
    assert clone.sheet("wren", "hp") == 6
    assert clone.sheet("avery", "hp") == 5
    assert clone.sheet("marcus", "hp") == 2


def test_a_criss_cross_merge_does_not_add_up_a_supply_that_was_in_conflict(clone):
    play_on(clone, "main", "supply rations+=1")
    play_on(clone, "side", "supply rations-=9")
    merge_each_other(clone, clone.text.replace("rations = 31", "rations = 32"))
    play_on(clone, "side", "damage avery 1")
    play_on(clone, "main", "damage marcus 1")

    result = try_git("merge", "--no-edit", "side")

    assert result.returncode == 1
    assert clone.text.count("rations = 32") == 2


def test_ancestors_that_make_no_party_leave_their_base_without_supplies(hp):
    sheet = "format = 2\n[characters.a]\nmax_hp = 9\n"
    Path("base").write_text(sheet + "[supplies]\nrations = 40\n")
    Path("theirs").write_text("not toml\n")
    hp.write(sheet + "hp = 1\n")

    hp("git merge --ancestor base party.toml theirs")

    assert hp.text == sheet


@pytest.mark.parametrize("size", [3, 12])
@pytest.mark.parametrize("hp_is_gone", [False, True])
def test_markers_have_the_size_that_git_asks_for(clone, size, hp_is_gone):
    Path(".gitattributes").write_text(f"party.toml conflict-marker-size={size}\n")
    if hp_is_gone:
        git("config", "merge.hp.driver", "/gone" + git("config", "merge.hp.driver").strip())
    play_on(clone, "side", "damage wren 1")
    play_on(clone, "main", "damage wren 2")

    result = try_git("merge", "side")

    markers = [line for line in clone.text.splitlines() if line.startswith(("<", "=", ">"))]
    assert markers == ["<" * size + " ours", "=" * size, ">" * size + " theirs"]
    assert ("merges by lines" in result.stderr) == hp_is_gone


def test_a_clone_that_calls_the_driver_with_three_arguments_still_merges(clone):
    git("config", "merge.hp.driver", "hp git merge %O %A %B")
    play_on(clone, "side", "supply rations-=4")
    play_on(clone, "main", "supply rations-=3")

    git("merge", "--no-edit", "side")

    assert clone.data["supplies"] == {"rations": 33}


def test_a_marker_size_of_0_is_refused(example):
    refusal = example.fails("git merge --marker-size 0 party.toml party.toml party.toml", 2)

    assert "--marker-size" in refusal
