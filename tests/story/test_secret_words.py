"""A word such as `secret` keeps a note, a timer or a condition from the players."""

from pathlib import Path

import pytest
from conftest import git

LINES = [
    "note secret The mayor is a ghoul",
    "note Secret: The mayor is a ghoul",
    "note hidden, the mayor is a ghoul",
    "note secret\u2014the mayor is a ghoul",
    "note The mayor is a ghoul, secretly",
    "note The mayor is a ghoul (secret)",
    "note The mayor is a ghoul \u2013 secret.",
    "timer secret ghoul 20m",
    "timer secret: ghoul 20m",
    "timer ghoul hidden 20m",
    "timer 'the secret ghoul' 20m",
    "timer ghoul 20m --secret",
    "secret timer ghoul 20m",
    "c wren 'secretly a ghoul'",
    "c wren hidden-ghoul --for 1h",
    "c wren secretly ghoulish",
]


def players_view(table):
    return table("status --players") + table("log --players")


@pytest.mark.parametrize("line", LINES)
def test_the_word_makes_a_secret(example, line):
    told = example.told(line)

    assert "secret" in told.lower() or "hidden" in told
    assert "ghoul" not in players_view(example).lower()


@pytest.mark.parametrize(
    "line", ["note secret door found", "timer secret door 20m", "c wren 'secret door'"]
)
def test_no_secret_overrides_the_word(example, line):
    example(f"{line} --no-secret")

    assert "secret door" in players_view(example).lower()


def test_the_word_in_the_middle_of_a_note_makes_no_secret(example):
    example("note We found a secret door")

    assert "We found a secret door" in players_view(example)


def test_a_note_says_how_to_show_it_and_keeps_its_words(example):
    output = example.told("note The gold is hidden")

    assert "Secret: The gold is hidden" in output
    assert "--no-secret" in output


@pytest.mark.parametrize(
    "line", ["note We rest; note secret A ghoul", "note Suspect #1 did it, secret"]
)
def test_a_secret_that_a_scripts_line_would_lose_is_refused(example, line):
    Path("script").write_text(line)

    assert "secret" in example.fails("run script", 2)


def test_the_subject_of_a_commit_has_no_secret(repo):
    repo("foe add Ghoul --hp 9 --hidden --commit", "d wren ghoul 2 --commit", "undo --commit")

    subjects = git("log", "--format=%s", "-3").splitlines()

    assert subjects == ["Undo: Wren takes 2 damage", "Wren takes 2 damage", "Update the party"]
