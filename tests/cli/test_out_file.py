"""`--out FILE` of `log` and `recap`, and the `> FILE` that stands for it in the shell."""

import json
import os
from pathlib import Path

import pytest
from conftest import posix

from hpcli.model.errors import BadInput
from hpcli.shell.line_words import redirect_to_out


@pytest.fixture
def played(example):
    example("session One", "note The first evening", "session Two", "damage wren 2")
    example("note Zoë pays the ferryman", "note --secret He is a ghoul")
    Path("notes").mkdir()
    return example


def read(name):
    return Path(name).read_bytes().decode()


@pytest.mark.parametrize(
    "line",
    ["log", "log wren", "log --chart", "log --markdown", "log --players", "log --json", "recap"],
)
def test_the_file_holds_what_would_be_printed(played, line):
    printed = played(line)
    played(f"{line} --out story.txt")
    assert read("story.txt") == printed


def test_it_says_what_it_wrote_in_one_line(played):
    output = played("log --markdown --out story.md")
    length = len(read("story.md").splitlines())
    assert output == f"Wrote the recap to story.md: {length} lines.\n"


def test_json_is_still_one_object(played):
    answer = played.json("log --out story.json")
    assert answer["events"][0]["text"] == "Wrote the log to story.json: 1 line."
    assert "log" in json.loads(read("story.json"))


def test_the_file_has_no_colour(played, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    played("log --out story.txt")
    assert "\x1b" not in read("story.txt")


def test_a_recap_keeps_the_secrets(played):
    played("recap --out recap.md")
    assert "Zoë pays the ferryman" in read("recap.md")
    assert "ghoul" not in read("recap.md")
    assert "The first evening" not in read("recap.md")


def test_a_recap_of_an_earlier_session(played):
    output = played("recap --session 1")
    assert "The first evening" in output
    assert "ferryman" not in output


@pytest.mark.parametrize("command", ["recap", "show the recap"])
@pytest.mark.parametrize(
    "name",
    [
        "notes/recap-3.md",
        "notes/../Recap_2d6.MD",
        "a.md",
        "an-evening.md",
        "marcus",
        "2026-12-26.md",
        "The salt mine.md",
        "Wren\u2019s day \u2013 1..3.md",
    ],
)
def test_a_spoken_line_keeps_the_name_of_its_file(played, command, name):
    played([*command.split(), "--out", name])
    assert "ferryman" in read(name)


@pytest.mark.parametrize("words", [["recap", "--out=a.md"], ["recap --out a.md"]])
def test_other_ways_to_give_the_option(played, words):
    played(words)
    assert "ferryman" in read("a.md")


def test_out_without_its_dashes_writes_nothing(played):
    played.fails("log out a.md", 2)
    assert not Path("a.md").exists()


def test_a_dry_run_writes_nothing(played):
    output = played("recap --out recap.md --dry-run")
    assert "This was a dry run" in output
    assert not Path("recap.md").exists()


def test_a_tilde_is_the_home_folder(played, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(played.folder / "notes"))
    played("recap --out ~/recap.md")
    assert Path("notes/recap.md").exists()


@posix
def test_a_file_is_replaced_through_its_link_and_keeps_its_permissions(played):
    Path("notes/old.md").write_text("Old")
    Path("notes/old.md").chmod(0o640)
    Path("latest.md").symlink_to("notes/old.md")
    played("recap --out latest.md")
    assert "ferryman" in read("notes/old.md")
    assert Path("notes/old.md").stat().st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_old_file(played, monkeypatch):
    def fail(*paths):
        raise OSError(28, "No space left on device")

    Path("notes/recap.md").write_text("Old")
    monkeypatch.setattr(os, "replace", fail)
    message = played.fails("recap --out notes/recap.md", 3)
    assert "no space left" in message
    assert read("notes/recap.md") == "Old"
    assert os.listdir("notes") == ["recap.md"]


@pytest.mark.parametrize("command", ["log", "recap", "log --dry-run"])
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("party.toml", "is the party file"),
        ("notes/../party.toml", "is the party file"),
        (".hp/party.toml.journal", "is the undo journal"),
        (".hp/party.toml.lock", "is in hp's own folder"),
        ("notes/other.toml", "ends in .toml"),
        ("notes", "is not an ordinary file"),
        ("notes/", "is not the name of a file"),
        ("nowhere/recap.md", "There is no folder nowhere."),
    ],
)
def test_a_bad_file_is_refused(played, command, name, cause):
    journal = played.journal.read_bytes()
    message = played.fails(f"{command} --out {name}", 1)
    assert cause in message
    assert played.journal.read_bytes() == journal


@pytest.mark.parametrize("name", ["--players", "''"])
def test_a_missing_name_is_refused(played, name):
    message = played.fails(f"log --out {name}", 1)
    assert "is not the name of a file" in message


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("target", ["party.toml", ".hp/party.toml.journal"])
def test_a_link_to_the_party_or_its_journal_is_refused(played, link, target):
    link(target, "recap.md")
    message = played.fails("recap --out recap.md", 1)
    assert "hp will not overwrite" in message


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("recap > notes/recap-3.md", "recap --out notes/recap-3.md"),
        ("recap >a.md", "recap --out a.md"),
        ("Recap>a.md", "Recap --out a.md"),
        ("log wren> a.md --players", "log wren --out a.md --players"),
        ("-n log --day 2 > a.md", "-n log --day 2 --out a.md"),
        ("log wren", "log wren"),
        ("note gold > silver", "note gold > silver"),
        ("log; note gold > silver", "log; note gold > silver"),
        ("log wren; note gold > silver", "log wren; note gold > silver"),
        ("", ""),
    ],
)
def test_an_arrow_stands_for_the_option(typed, meant):
    words = redirect_to_out(typed.split())
    assert words == meant.split()


@pytest.mark.parametrize(
    ("typed", "cause"), [("recap >", "needs the name"), ("log >> a.md", "cannot add to a file")]
)
def test_an_arrow_that_cannot_be_followed_is_refused(typed, cause):
    with pytest.raises(BadInput, match=cause):
        redirect_to_out(typed.split())
