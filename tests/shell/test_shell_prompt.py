"""The shell's prompt in a real pseudo-terminal: its preview, its keys, and what it must survive."""

from pathlib import Path

import pytest
from conftest import EXAMPLE, git

PASTE = "\x1b[200~{}\x1b[201~"
UP = "\x1b[A"


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_the_preview_follows_the_typing_and_the_party(example, open_shell, size):
    shell = open_shell(example, size=size)

    shell.type("wren -2", r"> wren -2\n  damage wren 2 · Wren: 8 → 6 HP\Z")
    shell.type("d4", r"> wren -2d4\n  damage wren 2d4 · Wren: 8 → 0 to 6 HP, may be dying\Z")
    assert example.text == EXAMPLE

    example("d wren 1")
    shell.until(r"Wren: 7 → 0 to 5 HP.*\Z")
    shell.type("\x03", r"\n>\n\Z")


def test_a_line_is_previewed_and_played_after_one_that_was_abandoned(example, open_shell):
    example("c party mending --heals 1d2 --every day")
    shell = open_shell(example)
    shell.type("rest --days 36500", "> rest --days 36500")

    shell.type("\x03wren -2", "Wren: 8 → 6 HP")
    shell.type("\r", "Wren takes 2 damage")


def test_one_key_picks_a_reading(example, open_shell):
    shell = open_shell(example)
    shell.type("avery 5\r", r"(?s)2\. hp heal avery 5.*Press a number")

    shell.type("2", "Avery regains 5 HP")

    assert example.sheet("avery", "hp") == 11
    shell.type(UP, r"\n> heal avery 5\n.*\Z")


def test_a_line_that_starts_with_a_digit_picks_nothing(example, open_shell):
    shell = open_shell(example)
    shell.type("avery 5\r", "Press a number")

    shell.type("2 to wren\r", "Wren takes 2 damage")
    shell.type("1\r", "There is no command '1'")

    assert example.sheet("avery", "hp") == 6


def test_all_of_a_paste_is_shown_before_it_is_played(example, open_shell):
    shell = open_shell(example)

    shell.type(PASTE.format("d wren 1\n"), r"\n> d wren 1\n>\n  Wren: 8 → 7 HP\Z")
    shell.type("d avery 2", r"\n> d wren 1\n> d avery 2\n  Enter plays 2 lines")
    assert example.text == EXAMPLE

    shell.type("\r", "Avery takes 2 damage")
    assert example.sheet("wren", "hp") == 7


def test_the_prompt_outlasts_a_line_wider_than_the_screen(example, open_shell):
    shell = open_shell(example)

    screen = shell.type("note " + "word " * 25 + "end", r"word end\n.*\Z")
    assert "\n> note word" in screen

    shell.type("\r", r"\n>\n\Z")


def test_ctrl_c_stops_a_long_paste(example, open_shell):
    example("set wren max_hp=5000 hp=5000")
    shell = open_shell(example)
    shell.type(PASTE.format("d wren 1\n" * 4000) + "\r", "")
    while example.sheet("wren", "hp") == 5000:
        shell.read(0.05)

    shell.type("\x03", "Stopped")

    assert example.sheet("wren", "hp") > 1000
    shell.type("d avery 1\r", "Avery takes 1 damage")


@pytest.mark.parametrize("command", ["run", "foe load"])
def test_the_terminal_is_never_read_as_a_file(example, open_shell, command):
    shell = open_shell(example)
    shell.type(f"{command} /dev/tty\r", "not an ordinary file")
    shell.type("d wren 1\r", "Wren takes 1 damage")


def write_hook(script):
    hook = Path(".git/hooks/pre-commit")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)


def test_a_hook_that_asks_a_question_fails_and_the_party_is_saved(repo, open_shell):
    write_hook("read answer < /dev/tty")
    shell = open_shell(repo, "shell --commit")

    shell.type("d wren 1\r", "/dev/tty")

    assert repo.sheet("wren", "hp") == 7
    assert git("log", "--format=%s") == "Begin\n"


def test_ctrl_c_stops_a_slow_hook_and_leaves_git_unlocked(repo, open_shell):
    write_hook("touch started; sleep 600")
    shell = open_shell(repo, "shell --commit")
    shell.type("d wren 1\r", "")
    while not Path("started").exists():
        shell.read(0.05)

    shell.type("\x03", "Stopped")

    assert list(Path(".git").glob("*.lock")) == []


def test_ctrl_z_suspends_the_shell_and_it_comes_back(example, open_shell):
    shell = open_shell(example, job_control=True)

    shell.type("\x1a", "Stopped")
    shell.type("echo $((6 * 7))\r", "42")

    shell.type("fg\r", "The Lantern Company")
    shell.type("d wren 1\r", "Wren takes 1 damage")


def test_a_dumb_terminal_gets_a_plain_prompt(example, open_shell):
    shell = open_shell(example, term="dumb")

    shell.type("wren 2\r", r"2\. hp heal wren 2")
    shell.type("1\r", r"(?s)Wren takes 2 damage.*Wren .* 6/8\*")
    shell.type("quit\r", "")

    assert shell.wait() == 0
    assert b"\x1b[?1049" not in shell.written
