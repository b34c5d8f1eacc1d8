"""What git throws away leaves the story, and what it only puts aside stays."""

import re
import subprocess

import pytest
from conftest import git


@pytest.fixture(params=["git setup --chronicle", "git setup"], ids=["chronicle", "journal"])
def clone(repo, request):
    repo(request.param, "git commit")
    return repo


def hurt(hp):
    return re.findall(r"(\w+) takes", hp("log"))


@pytest.mark.parametrize("discard", ["reset --hard", "checkout party.toml"])
def test_a_death_that_was_reset_is_neither_told_nor_committed(clone, discard):
    clone("session One", "d marcus 1", "note Rain", "kill wren")
    git(*discard.split())

    at_once = clone("recap")
    result = clone.attempt("d avery 1 --commit")

    assert "Wren dies" not in at_once
    assert "the log drops `hp d marcus 1` and `hp kill wren`" in result.err
    assert re.findall(r"(?m)^(?:## S|- ).*", clone("recap")) == [
        "## Session 1: One (day 1)",
        "- Rain",
        "- Avery takes 1 damage.",
    ]
    assert "dies" not in git("log", "--patch")


def test_git_commit_leaves_it_out_too(clone):
    clone("session One", "kill wren")
    git("reset", "--hard")

    clone("git commit")

    assert "dies" not in git("log", "--patch")


def test_only_what_came_after_the_commit_goes_even_with_a_hand_edit_between(clone):
    clone("d marcus 1 --commit")
    clone.edit("Lantern", "Candle")
    clone("session One", "d wren 1")

    git("reset", "--hard")

    assert hurt(clone) == ["Marcus"]


def test_a_commit_that_was_reset_goes(clone):
    clone("d marcus 1 --commit", "d wren 1 --commit")

    git("reset", "--hard", "HEAD~")

    assert hurt(clone) == ["Marcus"]


def test_a_reset_to_a_merge_is_noticed(clone):
    git("checkout", "-qb", "side")
    clone("d marcus 1 --commit")
    git("checkout", "-q", "main")
    clone("d avery 1 --commit")
    git("merge", "--no-edit", "side")
    clone("session One", "d wren 1")

    git("reset", "--hard")

    assert "Wren" not in hurt(clone)


def test_reading_and_a_dry_run_change_nothing_and_redo_brings_it_back(clone):
    clone("session One", "d wren 1")
    git("reset", "--hard")
    journal = clone.journal.read_bytes()

    clone("log", "d avery 1 --dry-run")
    assert clone.journal.read_bytes() == journal

    clone("redo")
    assert hurt(clone) == ["Wren"]
    assert clone.sheet("wren", "hp") == 7


def test_what_is_stashed_stays(clone):
    clone("session One", "d wren 1")
    git("stash")
    clone("d avery 1 --commit")

    git("stash", "pop")

    assert hurt(clone) == ["Wren", "Avery"]


def test_what_another_branch_has_stays(clone):
    git("checkout", "-qb", "side")
    clone("session One", "d wren 1")
    clone.edit("Lantern", "Candle")
    git("commit", "-qam", "Forget the chronicle's new file")
    git("checkout", "-q", "main")
    clone("d avery 1 --commit")

    git("merge", "--no-edit", "side")

    assert hurt(clone) == ["Wren", "Avery"]


def test_a_wound_that_a_later_commit_healed_stays(clone):
    unhurt = clone.text
    clone("d wren 1 --commit")
    clone.write(unhurt)
    git("commit", "-qam", "Heal Wren")

    clone("d avery 1")

    assert hurt(clone) == ["Wren", "Avery"]


def test_so_does_one_that_was_healed_by_hand_since_the_commit(clone):
    clone("d marcus 1")
    unhurt = clone.text
    clone("d wren 1")

    clone.write(unhurt)

    assert hurt(clone) == ["Marcus", "Wren"]


def test_ordinary_play_runs_no_git(clone, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)

    clone("d wren 1", "note Rain", "d wren 1", "undo")
    clone.edit("Lantern", "Candle")
    clone("d wren 1", "recap")

    assert hurt(clone) == ["Wren", "Wren"]
