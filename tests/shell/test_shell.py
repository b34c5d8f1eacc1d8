"""`hp shell` in a real pseudo-terminal, whose screen pyte keeps."""

import signal

from conftest import EXAMPLE, ROOT

UP = "\x1b[A"
PAGE_DOWN = "\x1b[6~"
ESCAPE = "\x1b"
PASTE_START = "\x1b[200~"
PASTE_END = "\x1b[201~"


def test_each_line_is_saved_at_once_as_one_step_and_no_lock_is_held(example, open_shell):
    shell = open_shell(example)
    shell.type("d wren 1\r", r"Wren .* 7/8\*")
    shell.type("\r  \rhp d wren 2 fire\r", "Wren takes 2 fire damage")
    assert shell.lines[0] == "The Lantern Company · Day 1"

    example("d avery 1")
    shell.until(r"(?s)Avery .* 5/16\*.*Elsewhere: Avery: 6 -> 5 HP")
    shell.process.kill()
    example("undo 2")
    assert example("get wren hp") == "7\n"

    output = example("undo")
    assert "Undid" in output
    assert example.text == EXAMPLE


def test_a_hand_edit_is_followed_and_a_broken_one_waited_out(example, open_shell):
    shell = open_shell(example)
    example.edit('name = "Wren"', 'name = "Robin')
    screen = shell.until(r"last\s+good\s+table")
    assert "Wren" in screen

    example.edit('"Robin', '"Robin"')
    screen = shell.until(r"Robin .* 8/8")
    assert "last good" not in screen


def test_a_refused_line_says_why_and_can_be_recalled_and_mended(example, open_shell):
    shell = open_shell(example)
    shell.type("d wren 3 fier\r", "not a damage type")
    shell.type(UP, r"> d wren 3 fier\n.*\Z")
    shell.type("\x7f\x7fre\r", "Wren takes 3 fire damage")
    shell.type("d wren 99", r"99\n.*\Z")
    shell.type("\x03", r"\n>\n.*\Z")
    shell.type("watch\r", "a terminal of its own")
    shell.type("note Wren's #1 song is Avery's\r", r"\nWren's #1 song is Avery's")
    shell.type("quit\r", "")
    exit_code = shell.wait()
    assert exit_code == 0
    shell.assert_restored()
    assert example.sheet("wren", "hp") == 5

    open_shell(example).type(UP * 4, r"> d wren 3 fire\n.*\Z")


def test_a_dry_run_holds_for_every_line(example, open_shell):
    shell = open_shell(example, "shell --dry-run")
    shell.type("d wren 1\r", "Wren takes 1 damage")
    shell.type("d avery 2\r", "Avery takes 2 damage")
    assert example.text == EXAMPLE
    assert not example.journal.exists()


def test_a_paste_stops_at_its_first_refused_line(example, open_shell):
    shell = open_shell(example)
    paste = f"{PASTE_START}d wren 1\nd wren 3 fier\nd avery 2{PASTE_END}"
    shell.type(f"{paste}\r", "(?s)not a damage type.*1 line left unplayed")
    assert example.sheet("wren", "hp") == 7
    assert example.sheet("avery", "hp") == 6


def test_tab_completes_commands_names_types_conditions_and_monsters(example, open_shell):
    example(["bestiary", "import", str(ROOT / "docs/examples/monsters.csv")])
    shell = open_shell(example)
    for keys, line in (
        ("dam\tma\t5 rad\t", "damage marcus 5 radiant"),
        ("c av\tfrig\t", "c avery frightened"),
        ("mar\ttakes 3 fi\t", "marcus takes 3 fire"),
        ("foe add bar\t", "foe add barrow-wight"),
    ):
        shell.type(f"\x03{keys}", rf"> {line}\n.*\Z")


def test_a_long_answer_can_be_read_whole(example, open_shell):
    example(*(f"note Line {number}." for number in range(60)))
    shell = open_shell(example)
    seen = shell.type("log\r", "PgDn for 41 more")
    seen += shell.type(PAGE_DOWN, "PgDn for 20 more") + shell.type(PAGE_DOWN, "Line 59")
    assert all(f"Line {number}." in seen for number in range(60))

    shell.type(ESCAPE, r"\AThe Lantern Company")
    shell.type("help\r", "An ordinary evening")
    shell.type("d wren 1\r", r"(?s)\AThe Lantern Company.*Wren takes")


def test_a_crowd_fits_80_by_24_and_survives_a_resize(example, open_shell):
    example(
        "add Ana --hp 20", "add Brakka --hp 30", "foe add Goblin --hp 2d6 --count 12", "fight start"
    )
    shell = open_shell(example)
    text = shell.type("d foes 4\r", "Goblin 1-12 each take 4 damage")
    assert "Round 1" in text
    assert "Marcus" in text
    assert "Avery" in text
    assert "Wren" in text
    assert "Ana" in text
    assert "Brakka" in text
    assert "> d foes 4" in text

    for columns, lines, shown in (
        (30, 6, r"\AThe Lantern"),
        (120, 40, "█{16}"),
        (80, 24, r"Goblin +\d+:\d"),
    ):
        shell.resize(columns, lines)
        shell.process.send_signal(signal.SIGWINCH)
        shell.type("\x0c", shown)
    shell.type("\x04", "")
    exit_code = shell.wait()
    assert exit_code == 0
    shell.assert_restored()


def test_sigterm_restores_the_terminal(example, open_shell):
    shell = open_shell(example)
    shell.process.terminate()
    exit_code = shell.wait()
    assert exit_code == 143
    shell.assert_restored()


def test_without_a_terminal_it_points_to_run(example):
    refusal = example.fails("shell", 2)
    assert "hp run -" in refusal
