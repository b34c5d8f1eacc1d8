"""A note's text, which needs no quotes in the shell, and must never lose its `--secret`."""

from pathlib import Path

import pytest

from hpcli.cli.actions import Options
from hpcli.shell.session import Session


def logged(example, line):
    """Play a line in the shell, and return the log for the game master and for the players."""
    Session(Options(), "utf-8").play(line)
    return example("log"), example("log --players")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ('note "Honest Tom" is the killer, #1 --secret', '"Honest Tom" is the killer, #1'),
        ("NOTE 'Tis the killer #1 --secret", "'Tis the killer #1"),
        ('hp note --secret "The killer"', "The killer"),
        ("note the killer --secret; n", None),
        ("note the killer --secrte", None),
        ("note the killer -secret", None),
        ("note the killer --hidden", None),
        ("note -s the killer", None),
        ("note A song; secret note the killer", None),
        ("note the killer \u2014secret", "the killer"),
        ('note "the killer --secret"', None),
        ("Note: the killer's #1 --secret", "the killer's #1"),
        ("secret note the killer's #1; really", "the killer's #1; really"),
        ("d wren 1; note the killer's #1 --secret", "the killer's #1"),
        ("note -5 for the killer -n --maybe --secret", "-5 for the killer -n --maybe"),
    ],
)
def test_a_secret_is_kept_or_the_line_is_refused(example, line, text):
    whole, for_players = logged(example, line)

    assert "killer" not in for_players
    if text is None:
        assert "killer" not in whole
    else:
        assert f" {text}" in whole


def test_an_open_note_keeps_its_quotes_and_hashes(example):
    _, for_players = logged(example, 'note "Wren" sings her #1; all cheer')
    assert '"Wren" sings her #1; all cheer' in for_players


def test_a_sessions_title_is_text_too(example):
    whole, _ = logged(example, "Session The King's #2 mine")
    assert "The King's #2 mine" in whole


def test_a_script_refuses_a_secret_that_a_comment_would_swallow(example):
    Path("script").write_text("note Suspect #1 --secret")
    refusal = example.fails("run script", 2)
    assert "could begin a comment" in refusal


def test_a_recap_goes_to_a_file(example):
    Session(Options(), "utf-8").play("session One\nnote The ferry sinks\nrecap > recap.md")
    assert "The ferry sinks" in Path("recap.md").read_text(encoding="utf-8")


def test_the_answer_says_that_a_note_is_secret(example):
    output = example("note --secret A trap --brief")
    assert output == "Secret: A trap\n"
