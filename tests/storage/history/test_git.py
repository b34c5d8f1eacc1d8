from pathlib import Path

import pytest
from conftest import EXAMPLE, git, merged, needs_git

pytestmark = needs_git


def test_commit_takes_the_party_file_alone(repo):
    Path("map.txt").write_text("here be dragons")
    git("add", "map.txt")
    repo("damage marcus 5 --commit")
    assert git("log", "-1", "--format=%s") == "Marcus takes 5 damage: 3 HP and 2 LP. Marcus is dying\n"
    assert git("status", "--short") == "A  map.txt\n"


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
        "--amend\\x1b joins the party with 3 HP",
        f"Made {name}",
    ]
    assert git("status", "--short") == ""


def test_outside_a_repository_commit_is_refused_first(example):
    assert "git init" in example.fails("damage wren 1 --commit", 2)


def test_a_failed_commit_exits_with_4_and_the_party_is_saved(repo):
    hook = Path(".git/hooks/pre-commit")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\nhp check --nobody dying\n")
    hook.chmod(0o755)
    result = repo.attempt("damage marcus 5 --commit")
    assert (result.code, repo.sheet("marcus", "hp")) == (4, 0)
    assert "Marcus is dying" in result.err


def test_diff_speaks_the_games_language(repo):
    assert repo("diff") == "No difference.\n"
    repo(
        "rest --commit", "damage marcus 13", "condition add wren prone", "remove avery", "foe add rat --hp 2"
    )
    assert repo("diff").splitlines() == [
        "Marcus: 16 -> 3 HP, now Bloodied",
        "Avery: removed",
        "Wren: now Prone",
        "rat: new, with 2 of 2 HP",
    ]
    assert "Time: day 1, 0 min -> day 2, 0 min" in repo("diff HEAD~1 main")
    for revision in ("nowhere", "--output=x", "HEAD~1..HEAD", "HEAD:party.toml"):
        assert "no revision" in repo.fails(["diff", "--", revision], 2)


def test_two_clones_that_played_different_characters_merge(repo, monkeypatch):
    git("clone", "-q", ".", "clone")
    repo("damage marcus 5", "add Tom --hp 5", "drink marcus --commit")
    monkeypatch.chdir("clone")
    repo("git setup", "git setup", "potion avery 3", "set marcus max_lp=12", "add Ann --hp 7 --commit")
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


BASE = "[characters.a]\nhp = 5\nmax_hp = 9\n"
MERGES = {
    "neighbouring lines": (
        "[characters.a]\nhp = 4\nmax_hp = 9\n",
        "[characters.a]\nhp = 5\nmax_hp = 12\n",
        "[characters.a]\nhp = 4\nmax_hp = 12\n",
    ),
    "the same change": (BASE.replace("5", "4"),) * 3,
    "new keys and tables with comments": (
        BASE + "xp = 1 # ours\n\n# Our B\n[characters.b]\nmax_hp = 1\n",
        BASE + "# their purse\ngp = 2\n\n# Their C\n[characters.c]\nmax_hp = 2 # frail\n# The end\n",
        BASE + "xp = 1 # ours\n# their purse\ngp = 2\n\n# Our B\n[characters.b]\nmax_hp = 1\n"
        "\n# Their C\n[characters.c]\nmax_hp = 2 # frail\n# The end\n",
    ),
    "a comment on a line that the other side changed": (
        "# Ours\n[characters.a]\nhp = 4\nmax_hp = 9 # a\n",
        "# Theirs\n[characters.a]\nhp = 5 # ouch\nmax_hp = 9 # b\n",
        "# Ours\n# Theirs\n[characters.a]\nhp = 4 # ouch\n# b\nmax_hp = 9 # a\n",
    ),
    "other line ends": (
        "[characters.a]\r\nhp = 4\r\nmax_hp = 9\r\n",
        BASE + "gp = 2",
        "[characters.a]\r\nhp = 4\r\nmax_hp = 9\r\ngp = 2\r\n",
    ),
    "another layout": (
        BASE.replace("5", "4"),
        "[characters]\na = { hp = 5, max_hp = 12 } # short\n",
        "[characters]\na = { hp = 4, max_hp = 12 } # short\n",
    ),
}


@pytest.mark.parametrize(("ours", "theirs", "result"), MERGES.values(), ids=MERGES)
def test_clean_merges(hp, ours, theirs, result):
    assert merged(hp, BASE, ours, theirs) == (0, result)


def test_fields_of_one_inline_table_merge(hp):
    sides = (
        f"[characters]\na = {{ hp = {now}, max_hp = {most} }}\n" for now, most in ((5, 9), (4, 9), (5, 12))
    )
    assert merged(hp, *sides) == (0, "[characters]\na = { hp = 4, max_hp = 12 }\n")


def test_the_users_own_arrays_of_tables_merge_in_place(hp):
    base = BASE + "[[sessions]]\nn = 1 # first\n\n[[sessions]]\nn = 2\nx = 1\n"
    theirs = base.replace("first\n", "first\nx = 5\n") + "\n[[sessions]]\nn = 3 # new\n"
    assert merged(hp, base, base.replace("5", "4"), theirs) == (0, theirs.replace("hp = 5", "hp = 4"))


def test_a_removed_and_changed_creature_is_shown_as_it_was_written(hp):
    rest = "[characters.b]\nmax_hp = 1\n"
    changed = BASE.replace("5", "4 # ouch")
    assert merged(hp, BASE + rest, rest, changed + rest) == (
        1,
        f"<<<<<<< ours\n=======\n{changed}>>>>>>> theirs\n{rest}",
    )


def test_commit_takes_earlier_changes_even_if_the_command_has_none(repo):
    repo("damage wren 1", "damage wren 0 --commit")
    assert git("status", "--short") == ""


def test_diff_tells_of_initiative(repo):
    repo("fight start marcus=30 --commit", "initiative marcus 31")
    assert repo("diff") == "Marcus: initiative 30 -> 31\n"


def test_one_field_with_two_values_is_a_conflict_around_that_field(hp):
    code, text = merged(hp, BASE, BASE.replace("5", "4"), BASE.replace("5", "3").replace("9", "12"))
    assert (code, text) == (
        1,
        "[characters.a]\n<<<<<<< ours\nhp = 4\n=======\nhp = 3\n>>>>>>> theirs\nmax_hp = 12\n",
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (BASE.replace("5", "4"), ""),
        (BASE + "[characters.b]\nmax_hp = 1\n", BASE + "[foes.b]\nmax_hp = 1\n"),
        (BASE + "[rules]\nsystem = 'mythcraft'\n", BASE + "not toml\n"),
    ],
    ids=["removed and changed", "not a valid party", "not TOML"],
)
def test_other_conflicts(hp, ours, theirs):
    code, text = merged(hp, BASE, ours, theirs)
    assert code == 1
    assert {"<<<<<<< ours", *ours.splitlines(), *theirs.splitlines()} <= set(text.splitlines())


def test_git_status_shows_the_party_file_alone(repo):
    repo("damage wren 1")
    assert git("status", "--short", "--untracked-files=all") == " M party.toml\n"
    assert git("show", "HEAD:party.toml") == EXAMPLE


def test_a_table_that_the_sides_laid_out_in_two_ways_keeps_our_layout(hp):
    ours, theirs = BASE + "gear = { rope = 1 }\n", BASE + "[characters.a.gear] # theirs\nlamp = 2\n"
    assert merged(hp, BASE, ours, theirs) == (0, BASE + "gear = { rope = 1, lamp = 2 }\n# theirs\n")
