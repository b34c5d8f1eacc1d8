"""The chronicle in several clones and branches, with real git."""

import re
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest
from conftest import git


@pytest.fixture
def table(repo, monkeypatch):
    """A function that moves to a clone on an evening in March 2026. The clones share a remote."""
    repo("supply rations=40", "git setup --chronicle --commit")
    git("clone", "-q", "--bare", ".", "remote.git")

    def sit_down(clone, day, hour=19):
        seconds = datetime(2026, 3, day, hour, tzinfo=UTC).timestamp()
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(seconds)))
        is_new = not (repo.folder / clone).exists()
        if is_new:
            git("clone", "-q", str(repo.folder / "remote.git"), str(repo.folder / clone))
        monkeypatch.chdir(repo.folder / clone)
        if is_new and clone != "plain":
            repo("git setup")

    return sit_down


def play(hp, *commands):
    hp(*(f"{command} --commit" for command in commands))


def written(hp, options=""):
    """The sessions and notes in the log. It must have no warning."""
    assert hp.attempt("log").err == ""
    steps = hp.json(f"log {options}")["log"]
    events = [event for step in steps for event in step["events"]]
    return [event["text"] for event in events if event["kind"] in ("memo", "session")]


def test_two_tables_meet_by_merge_and_by_rebase(repo, table):
    table("ann", 2)
    play(repo, "session Mine", "note Down we go", "d marcus 1", "supply rations-=4")
    table("bob", 3)
    play(repo, "session Marsh", "note Oops", "undo", "note --secret Ghoul", "supply rations-=4")
    git("push", "-q")
    table("ann", 4)
    play(repo, "session Mine again", "d wren 2", "d wren 5", "undo")
    git("pull", "-q", "--no-rebase", "--no-edit")
    git("push", "-q")
    table("bob", 5)
    play(repo, "session Tower", "supply rations-=3", "d avery 1", "note At the top")
    git("pull", "-q", "--rebase")
    git("push", "-q")

    table("fresh", 6)

    assert written(repo) == [
        "Session 1: Mine",
        "Down we go",
        "Session 2: Marsh",
        "Ghoul",
        "Session 3: Mine again",
        "Session 4: Tower",
        "At the top",
    ]
    assert re.findall(r"(\w+) takes (\d)", repo("log")) == [
        ("Marcus", "1"),
        ("Wren", "2"),
        ("Avery", "1"),
    ]
    assert repo("get supplies.rations") == "29\n"
    assert "Ghoul" not in repo("recap --session 2")
    assert repo("session --brief") == "Session 5\n"
    assert git("status", "--short", "--untracked-files=no") == ""


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_notes_with_no_session_interleave_even_without_the_driver(repo, table, how):
    table("ann", 2)
    play(repo, "note Monday")
    table("plain", 3)
    play(repo, "note Tuesday")
    table("ann", 4)
    play(repo, "note Wednesday")
    git("push", "-q")
    table("plain", 5)

    git("pull", "-q", how, "--no-edit")

    assert written(repo) == ["Monday", "Tuesday", "Wednesday"]


def test_play_goes_on_in_its_own_session_unless_a_newer_one_has_come(repo, table):
    table("ann", 2, hour=18)
    play(repo, "session Ann")
    table("bob", 2, hour=19)
    play(repo, "session Bob")
    git("push", "-q")
    table("ann", 2, hour=20)
    play(repo, "note Still here")
    git("pull", "-q", "--rebase")
    play(repo, "note The same evening")
    table("bob", 9)
    play(repo, "session Next week")
    git("push", "-q")
    table("ann", 10)
    git("pull", "-q", "--rebase")

    play(repo, "note A late thought")

    assert written(repo, "--session 1") == ["Session 1: Ann", "Still here", "The same evening"]
    assert written(repo, "--session 3") == ["Session 3: Next week", "A late thought"]


def test_a_clone_whose_clock_is_behind_goes_on_after_what_it_has(repo, table):
    table("ann", 2, hour=18)
    play(repo, "session One")
    table("ann", 2, hour=19)
    play(repo, "session Two")
    git("push", "-q")
    table("bob", 2, hour=16)

    play(repo, "note Late", "session Three")

    assert written(repo) == ["Session 1: One", "Session 2: Two", "Late", "Session 3: Three"]
    assert written(repo, "--last 2") == ["Late", "Session 3: Three"]


def test_two_branches_of_one_clone_never_conflict(repo, table):
    table("ann", 2)
    play(repo, "session One")
    git("checkout", "-qb", "side")
    play(repo, "note On the side")
    git("checkout", "-q", "main")
    play(repo, "note On main")

    git("merge", "-q", "--no-edit", "side")

    assert written(repo) == ["Session 1: One", "On the side", "On main"]


def test_a_copy_of_the_folder_is_another_clone(repo, table):
    table("ann", 2)
    play(repo, "session One")
    shutil.copytree(repo.folder / "ann", repo.folder / "copy")
    play(repo, "note From the first")
    table("copy", 3)
    play(repo, "note From the copy")

    git("pull", "-q", "--no-rebase", "--no-edit", "../ann")

    assert written(repo) == ["Session 1: One", "From the first", "From the copy"]


def test_a_commit_takes_the_chronicle_and_nothing_else_that_is_staged(repo, table):
    table("ann", 2)
    (repo.folder / "ann/map.txt").write_text("x")
    git("add", "map.txt")

    play(repo, "note The bridge is out")

    assert git("log", "-1", "--format=%s") == "The bridge is out\n"
    assert git("status", "--short") == "A  map.txt\n"


def test_what_continues_a_session_that_is_undone_joins_the_one_before(repo, table):
    table("ann", 2)
    play(repo, "session One", "session Oops")
    git("push", "-q")
    table("bob", 3)
    play(repo, "note Still here")
    git("push", "-q")
    table("ann", 4)
    play(repo, "undo")

    git("pull", "-q", "--rebase")

    assert written(repo, "--session last") == ["Session 1: One", "Still here"]


def test_setting_up_again_revives_nothing_that_was_discarded(repo, table):
    table("ann", 2)
    play(repo, "note Kept", "note A spoiler")
    git("reset", "-q", "--hard", "HEAD~")

    repo("git setup --chronicle")

    assert written(repo) == ["Kept"]


@pytest.mark.parametrize("command", ["note Aside", "session Aside"])
def test_undo_skips_what_was_written_on_another_branch(repo, table, command):
    table("ann", 2)
    play(repo, "note Kept", "note Oops")
    git("checkout", "-qb", "side")
    play(repo, command)
    git("checkout", "-q", "main")

    told = repo.told("undo")

    assert told.startswith(f"Skipped `hp {command} --commit`, which was already undone.")
    assert "Undid `hp note Oops --commit`" in told
    assert written(repo) == ["Kept"]


def test_redo_skips_a_note_that_git_has_put_back(repo, table):
    table("ann", 2)
    play(repo, "note Kept")
    repo("undo")
    git("checkout", ".")

    assert "was already redone" in repo.fails("redo", 1)


@pytest.mark.parametrize("how", ["conflict", "deleted file"])
def test_a_revert_of_an_earlier_command_is_settled_as_the_manual_says(repo, table, how):
    table("ann", 2)
    commands = ["note First", "d wren 1"] if how == "conflict" else ["d wren 1"]
    play(repo, *commands, "d avery 1")
    [path] = Path("party.chronicle").glob("2026-03-02-*")

    revert = subprocess.run(["git", "revert", "--no-edit", "HEAD~"], capture_output=True)
    unmerged = git("diff", "--name-only", "--diff-filter=U").split()
    without_markers = re.sub(r"(?m)^[<=>]{7}.*\n", "", path.read_text())
    path.write_text(re.sub(r"@ .*\n- Wren takes.*\n.*\n", "", without_markers))
    git("add", str(path))
    git("-c", "core.editor=true", "revert", "--continue")

    assert revert.returncode == 1
    assert unmerged == [path.as_posix()]
    assert repo.attempt("log").err == ""
    assert re.findall(r"(\w+) takes", repo("log")) == ["Avery"]
    assert repo("get wren avery hp") == "wren\t8\navery\t5\n"


def test_a_revert_of_the_last_command_is_clean(repo, table):
    table("ann", 2)
    play(repo, "d wren 1", "d avery 1")

    git("revert", "--no-edit", "HEAD")

    assert re.findall(r"(\w+) takes", repo("log")) == ["Wren"]
