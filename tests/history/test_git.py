import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLE, ROOT, git, needs_git, posix

pytestmark = needs_git


def test_commit_takes_the_party_file_alone(repo):
    Path("map.txt").write_text("here be dragons")
    git("add", "map.txt")
    repo("damage marcus 5 --commit")
    assert git("log", "-1", "--format=%s") == "Marcus takes 5 damage. Marcus is dying\n"
    assert git("status", "--short") == "A  map.txt\n"


@pytest.mark.parametrize("command", ["recap", "status"])
def test_a_command_that_commits_nothing_says_so(repo, command):
    repo("damage marcus 1")
    result = repo.attempt(f"{command} --commit")
    assert result.code == 0
    assert "nothing was committed" in result.err


def test_commit_from_the_environment_skips_what_changes_nothing(repo, monkeypatch):
    monkeypatch.setenv("HP_COMMIT", "1")
    repo("status", "damage wren 0", "damage wren 1 -n", "damage wren 1", "undo")
    assert git("rev-list", "--count", "HEAD") == "3\n"


@pytest.mark.parametrize("name", ["party.toml", "-x [y]*.toml"])
def test_a_new_file_with_any_name_is_committed(hp, name):
    git("init", "-q")
    hp(
        ["init", f"--file={name}", "--commit"],
        ["add", f"--file={name}", "--hp=3", "--commit", "--", "--amend\x1b"],
    )
    assert git("log", "--format=%s").splitlines() == [
        "--amend\\x1b joins the party",
        f"Made {name}",
    ]
    assert git("status", "--short") == ""


def committed():
    return git("show", "--name-status", "--no-renames", "--format=").splitlines()


def test_git_commit_takes_the_whole_campaign_and_tells_the_players_nothing(repo):
    Path("map.txt").write_text("here be dragons")
    git("add", "map.txt")
    repo("git setup --chronicle", "session The mine", "foe add Rat --hp 2", "foe save rats")
    repo(["bestiary", "import", str(ROOT / "docs/examples/monsters.csv")])
    log = repo("log")

    answer = repo("git commit")

    assert answer == "Committed party.toml, party.chronicle, bestiary and encounters.\n"
    assert git("status", "--short") == "A  map.txt\n"
    assert git("log", "-1", "--format=%B").strip() == "Session 1: The mine"
    assert repo("log") == log
    assert repo("git commit") == "There is nothing to commit.\n"


@pytest.mark.parametrize(
    ("options", "subject"),
    [("", "Session 1"), ("-m ' '", "Session 1"), ("--message='--amend $HOME'", "--amend $HOME")],
)
def test_its_subject_is_what_was_given_or_else_has_no_secret(repo, options, subject):
    repo("foe add Ghoul --hp 9 --hidden", "session The ghoul waits")

    repo(f"git commit {options}")

    assert git("log", "--format=%s").splitlines() == [subject, "Begin"]


def test_it_leaves_out_what_git_ignores_and_takes_what_was_deleted(repo):
    repo("foe add Rat --hp 2", "foe save rats", "git commit")
    shutil.rmtree("encounters")
    Path(".gitignore").write_text("bestiary/\n")
    repo(["bestiary", "import", str(ROOT / "docs/examples/monsters.csv")])

    repo("git commit")

    assert committed() == ["D\tencounters/rats.toml"]


def test_it_makes_the_first_commit_from_any_folder(hp, monkeypatch):
    git("init", "-q")
    Path("camp/maps").mkdir(parents=True)
    monkeypatch.chdir("camp")
    hp("init", "foe add Rat --hp 2", "foe save rats")
    git("add", "party.toml")
    monkeypatch.chdir("maps")

    hp("git commit")

    assert committed() == ["A\tcamp/encounters/rats.toml", "A\tcamp/party.toml"]
    assert git("log", "--format=%s") == "Update the party\n"


def test_it_commits_no_broken_party(repo):
    repo.write("broken")

    repo.fails("git commit", 3)


def test_a_party_that_git_ignores_is_not_passed_over_in_silence(repo):
    Path(".gitignore").write_text("other.toml\n")
    repo("init -f other.toml")

    assert "other.toml" in repo.fails("git commit -f other.toml", 4)


def test_outside_a_repository_commit_is_refused_first(example):
    refusal = example.fails("damage wren 1 --commit", 2)
    assert "git init" in refusal


def test_a_failed_commit_exits_with_4_and_the_party_is_saved(repo):
    hook = Path(".git/hooks/pre-commit")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\nhp check --nobody dying\n")
    hook.chmod(0o755)
    result = repo.attempt("damage marcus 5 --commit")
    assert result.code == 4
    assert repo.sheet("marcus", "hp") == 0
    assert "Marcus is dying" in result.err


def test_diff_speaks_the_games_language(repo):
    diff = repo("diff")
    assert diff == "No difference.\n"

    repo(
        "rest --commit",
        "damage marcus 13",
        "condition add wren prone",
        "remove avery",
        "foe add rat --hp 2",
    )
    diff = repo("diff")
    assert diff.splitlines() == [
        "Marcus: 16 -> 3 HP, now Bloodied",
        "Avery: removed",
        "Wren: now Prone",
        "rat: new, with 2 of 2 HP",
    ]

    diff = repo("diff HEAD~1 main")
    assert "Time: day 1, 0 min -> day 2, 0 min" in diff

    expected = repo("diff HEAD~1 HEAD")
    for revisions in ("HEAD~1..HEAD", "HEAD~1..."):
        diff = repo(f"diff {revisions}")
        assert diff == expected

    for revision in ("nowhere", "--output=x", "^HEAD", "HEAD:party.toml"):
        refusal = repo.fails(["diff", "--", revision], 2)
        assert "no revision" in refusal


def test_two_clones_that_played_different_characters_merge(repo, monkeypatch):
    git("clone", "-q", ".", "clone")
    repo("damage marcus 5", "add Tom --hp 5", "drink marcus --commit")
    monkeypatch.chdir("clone")
    repo(
        "git setup",
        "git setup",
        "potion avery 3",
        "set marcus max_lp=12",
        "add Ann --hp 7 --commit",
    )
    assert Path(".git/info/attributes").read_text() == "/party.toml merge=hp\n"

    git("pull", "-q", "--no-rebase", "--no-edit")
    assert git("status", "--short") == ""
    assert [repo.sheet(key, "hp") for key in ("avery", "tom", "ann")] == [9, 5, 7]
    assert repo.sheet("marcus", "lp max_lp used_today") == (8, 12, ["drink"])

    repo("undo 3")
    assert repo.sheet("marcus", "lp max_lp") == (8, 10)


def test_setup_quotes_an_odd_file_name(repo):
    Path("our [1]").mkdir()
    repo("init -f 'our [1]/a party.toml'", "git setup -f 'our [1]/a party.toml'")
    assert git("check-attr", "merge", "our [1]/a party.toml").endswith("merge: hp\n")


def test_commit_takes_earlier_changes_even_if_the_command_has_none(repo):
    repo("damage wren 1", "damage wren 0 --commit")
    assert git("status", "--short") == ""


def test_diff_tells_of_initiative(repo):
    repo("fight start marcus=30 --commit", "initiative marcus 31")
    diff = repo("diff")
    assert diff == "Marcus: initiative 30 -> 31\n"


def test_git_status_shows_the_party_file_alone(repo):
    repo("damage wren 1")
    assert git("status", "--short", "--untracked-files=all") == " M party.toml\n"
    assert git("show", "HEAD:party.toml") == EXAMPLE


def failing(*arguments):
    done = subprocess.run(["git", *arguments], capture_output=True)
    assert done.returncode != 0


def diverge(repo):
    """Leave `side` and `main` with hits that conflict."""
    git("checkout", "-q", "-b", "side")
    repo("damage wren 1 --commit")
    git("checkout", "-q", "main")
    repo("damage wren 2 --commit", "damage wren 1 --commit")


@pytest.mark.parametrize(
    ("operation", "name"),
    [
        ("merge side", "a merge"),
        ("revert HEAD~1", "a revert"),
        ("cherry-pick side", "a cherry-pick"),
        ("rebase side", "a rebase"),
        ("rebase --apply side", "a rebase"),
        ("merge --squash side", "a conflict"),
    ],
)
def test_commit_touches_nothing_while_git_is_in_the_middle_of_something(repo, operation, name):
    diverge(repo)
    failing(*operation.split())
    repo.write(EXAMPLE)

    def state():
        return git("ls-files", "--stage"), git("rev-parse", "HEAD"), sorted(os.listdir(".git"))

    before = state()
    result = repo.attempt("damage avery 1 --commit")
    assert result.code == 4
    assert repo.sheet("avery", "hp") == 5
    assert state() == before
    assert f"in the middle of {name}" in result.err


@pytest.mark.parametrize("operation", ["revert", "cherry-pick"])
def test_nor_in_a_reftable_repository_once_the_conflict_is_settled(example, operation):
    if subprocess.run(["git", "init", "-q", "-b", "main", "--ref-format=reftable"]).returncode:
        pytest.skip("needs git 2.45")
    example("damage wren 0 --commit")
    diverge(example)
    failing(operation, "HEAD~1" if operation == "revert" else "side")
    example.write(EXAMPLE)
    git("add", "party.toml")

    result = example.attempt("damage avery 1 --commit")

    assert result.code == 4
    assert f"in the middle of a {operation}" in result.err


@pytest.mark.parametrize("kind", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_the_users_way_of_reading_paths_changes_nothing(repo, monkeypatch, kind):
    monkeypatch.setenv(f"GIT_{kind}_PATHSPECS", "1")

    repo("damage wren 1 --commit", "damage wren 1")

    assert repo("diff") == "Wren: 7 -> 6 HP\n"
    assert "party.chronicle" in repo("git setup --chronicle", "session", "git commit")
    assert repo.json("status --session 1")["party"]["characters"]["wren"]["hp"] == 6


def test_a_textconv_hides_no_change_from_commit(repo):
    Path(".git/info").mkdir(exist_ok=True)
    Path(".git/info/attributes").write_text("party.toml diff=blind\n")
    git("config", "diff.blind.textconv", "true")
    repo("damage wren 1 --commit")
    assert git("rev-list", "--count", "HEAD") == "2\n"


def test_gits_own_words_are_passed_on(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("LC_ALL", "C")
    refusal = repo.fails("damage wren 1 --commit", 2)
    assert "dubious ownership" in refusal
    assert "git init" not in refusal
    assert "\n    git config --global --add safe.directory " in refusal


def test_diff_follows_a_moved_file(repo):
    Path("camp").mkdir()
    git("mv", "party.toml", "camp/us.toml")
    diff = repo("diff -f camp/us.toml")
    assert diff == "No difference.\n"

    git("commit", "-q", "-m", "Move")
    repo("damage wren 1 --commit -f camp/us.toml")
    diff = repo("diff HEAD~2 -f camp/us.toml")
    assert diff == "Wren: 8 -> 7 HP\n"

    repo("init -f new.toml")
    result = repo.attempt("diff -f new.toml")
    assert "is not in HEAD" in result.err


def test_diff_does_not_take_a_missing_object_for_an_empty_party(repo):
    blob = git("rev-parse", "HEAD:party.toml").strip()
    loose = Path(".git/objects", blob[:2], blob[2:])
    loose.chmod(0o600)
    loose.unlink()
    refusal = repo.fails("diff", 2)
    assert "Git says" in refusal


@posix
def test_diff_reads_through_a_smudge_filter(repo):
    Path(".git/info").mkdir(exist_ok=True)
    Path(".git/info/attributes").write_text("party.toml filter=veil\n")
    for direction in ("clean", "smudge"):
        git("config", f"filter.veil.{direction}", "tr a-z n-za-m")
    repo("damage wren 1 --commit", "damage wren 1")
    diff = repo("diff")
    assert diff == "Wren: 7 -> 6 HP\n"


def test_a_hook_of_a_linked_worktree_commits_the_party_where_it_is(repo, monkeypatch):
    git("worktree", "add", "-q", "linked")
    monkeypatch.setenv("GIT_DIR", git("-C", "linked", "rev-parse", "--absolute-git-dir").strip())
    monkeypatch.chdir("linked")
    Path("camp").mkdir()
    repo("init -f camp/us.toml --commit")
    assert git("ls-tree", "-r", "--name-only", "HEAD").split() == ["camp/us.toml", "party.toml"]


@posix
def test_the_manuals_hook_checks_what_is_staged_in_any_folder(repo):
    Path(".git/hooks").mkdir(exist_ok=True)
    Path(shutil.copy(ROOT / "docs/examples/pre-commit", ".git/hooks")).chmod(0o755)
    Path("our camp").mkdir()
    git("mv", "party.toml", "our camp")
    git("commit", "-q", "-m", "Move")
    party = Path("our camp/party.toml")
    party.write_text("broken")
    git("add", str(party))
    party.write_text(EXAMPLE)
    failing("commit", "-m", "Broken")
    repo(["damage", "wren", "1", "--commit", "-f", str(party)])


@pytest.mark.parametrize("moved", [False, True])
def test_a_conflict_has_markers_even_if_hp_has_moved(repo, moved):
    repo("git setup")
    if moved:
        git("config", "merge.hp.driver", "/gone" + git("config", "merge.hp.driver").strip())
    diverge(repo)
    failing("merge", "side")
    assert [repo.text.count(text) for text in ("<<<<<<< ", "hp = 5\n", "hp = 7\n")] == [1, 1, 1]


def test_a_commits_subject_tells_what_changed_and_not_what_a_check_said(repo):
    Path("script").write_text("check --nobody dying\nget wren hp\ndamage wren 1")
    repo("run script --commit")
    assert git("log", "-1", "--format=%s") == "Wren takes 1 damage\n"
