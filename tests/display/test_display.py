import os
import re
import signal
import unicodedata

import pytest
from conftest import posix
from rich.cells import cell_len

from hpcli.cli.watching import reports

NASTY = ["[/x] :skull: [bold]", "\x1b[31mred\x07", "a\u202eb\nc", "-rf", "a|b <i>*c*", "q\"\\'"]


@pytest.fixture
def melee(example):
    example(
        "add Zoë --hp 120 --lp 12 --sp 10", "add 李雷 --hp 9", "foe add 'Goblin [boss]' --hp 30"
    )
    example(
        "foe add 'Skeletal Archer of the Barrow' --hp 9 --count 11",
        "fight start marcus=30",
        "damage marcus zoe 14",
    )
    example("condition add zoe 'skel*' burning --damage 1d4 --turns 2", "damage 李雷 9")
    return example


@pytest.mark.parametrize("width", [60, 80, 120])
def test_everything_fits_the_terminal(melee, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    commands = [
        "endturn",
        "status zoe",
        "rules",
        "log",
        "log --chart",
        "odds zoe --hit 1d6",
        "options 李雷",
    ]
    for command in commands:
        assert max(map(cell_len, melee(command).splitlines())) <= width


def test_five_characters_and_twelve_foes_at_80_columns(melee):
    lines = melee("status").splitlines()
    rows = [
        line
        for line in lines
        if any(state in line for state in (" well", " bloodied", " DYING", " dead"))
    ]
    assert len(rows) == 17
    assert len({cell_len(re.match(r".*?/\d+", row)[0]) for row in rows}) == 1
    assert sum(row.startswith("▶") for row in rows) == 1
    assert all(any(name in row for row in rows) for name in ("Zoë", "李雷", "Goblin [boss]", "…11"))
    assert lines.count("") == 1


def test_the_table_drops_unused_columns_and_marks_changes(hp):
    hp.party("system = 'mythcraft'", a="max_hp = 10", b="max_hp = 10")
    assert hp("damage a 6").splitlines()[-4:] == [
        "Name               HP  State",
        "────────────────────────────────",
        "a    ████░░░░░░  4/10* bloodied*",
        "b    ██████████ 10/10  well",
    ]


@pytest.mark.parametrize(
    ("commands", "advice"),
    [
        ([], "`hp drink marcus` or `hp slap marcus`"),
        (["endturn"] * 7, "`hp drink marcus` or `hp slap marcus --by avery --by wren`"),
        (["kill avery wren", "endturn"], "`hp breath marcus` or `hp recoup marcus`"),
        (["kill avery wren", "fight start"], "`hp potion marcus AMOUNT`"),
    ],
)
def test_the_dying_get_a_command_that_would_help(example, commands, advice):
    assert f"To get Marcus up, try {advice}." in " ".join(
        example("damage marcus 3", *commands).split()
    )


def test_a_narrow_encoding_and_no_color(melee):
    settings = {"PYTHONIOENCODING": "cp1252", "NO_COLOR": "1"}
    out, err = melee.spawn("status", env=os.environ | settings).communicate()
    assert err == b""
    assert all(
        words in out.decode("cp1252") for words in ("Zoë", "\\u674e\\u96f7", "........ 8 turns")
    )
    assert b"\x1b" not in out


@pytest.mark.parametrize("text", NASTY)
def test_users_text_stays_text(hp, text):
    hp("init", ["add", "--hp=9", "--", text])
    hp(["set", "--", text, f"mutations+={text}"], ["condition", "add", "--", text, text])
    [sheet] = hp.data["characters"].values()
    assert (sheet.get("name"), sheet["mutations"], sheet["conditions"]) == (text, [text], [text])
    shown = [
        hp(command)
        for command in ("status", "status party", "log", "log --markdown", "get party name")
    ]
    shown += [hp.text, hp.fails(["revive", "--", text], 1), hp("undo")]
    for output in shown:
        assert not [
            char for char in output if unicodedata.category(char) in ("Cc", "Cf") and char != "\n"
        ]
    assert not text.isprintable() or text in shown[0]


def test_markdown_is_escaped(hp):
    hp("init", ["add", "--hp=9", "--", "-a|b <i>*c* [x](y)"])
    assert "\n| \\-a\\|b \\<i\\>\\*c\\* \\[x\\](y) | 0 | 0 |" in hp("log --markdown")


def test_watch_redraws_on_change_and_keeps_the_last_good_table(example, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    looks = reports(example.file, players=True)

    def look():
        return next(looks) or next(looks)

    assert look().party.creatures["wren"].hp == 8
    assert look() is None
    example("foe add lurker --hp 3 --hidden")
    assert look() is None
    example("damage wren 1")
    assert look().party.creatures["wren"].hp == 7
    example.edit("max_hp = 3", "max_hp = 'half done'")
    broken = look()
    assert broken.party.creatures["wren"].hp == 7
    assert broken.events[0].text == "The party file is being edited. This is the last good table."
    example.edit("'half done'", "4")
    assert not look().events


@pytest.mark.skipif(os.name != "posix", reason="needs SIGINT")
def test_watch_leaves_cleanly_on_ctrl_c(example):
    process = example.spawn(
        "watch", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    assert process.stdout.readline().startswith(b"The Lantern Company")
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_a_width_of_zero_is_no_width(example, monkeypatch):
    usual = example("status")
    monkeypatch.setenv("COLUMNS", "0")
    assert example("status") == usual


def test_redirected_output_is_utf_8_whatever_the_code_page(example):
    example("add 李雷 --hp 3")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    narrow = environment | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "李雷" in example.spawn("log --markdown", env=narrow).communicate()[0].decode()


@posix
def test_sigterm_takes_watch_off_the_alternate_screen(example):
    process = example.spawn("watch", env=os.environ | {"TTY_COMPATIBLE": "1", "TERM": "xterm"})
    assert b"\x1b[?1049h" in process.stdout.readline()
    process.terminate()
    assert (b"\x1b[?1049l" in process.stdout.read(), process.wait()) == (True, 143)


def test_the_players_json_has_no_line_for_a_secret(example, monkeypatch):
    example("foe add ogre --hp 30")
    edits = [("Wren", "Robin"), ("max_hp = 30", "max_hp = 31\ngroup = 'x'"), ("hp = 30", "hp = 29")]

    def meanwhile(seconds):
        if not edits:
            raise KeyboardInterrupt
        example.edit(*edits.pop())

    monkeypatch.setattr("time.sleep", meanwhile)
    assert len(example("watch --players --json").splitlines()) == 2


def test_the_hint_and_the_legend_come_only_when_they_are_wanted(example):
    example("fight start wren=3 marcus=2 avery=1", "damage marcus 3")
    assert ["To get" in example(command) for command in ("d avery 1", "n", "status", "n")] == [
        0,
        1,
        1,
        0,
    ]
    assert ["Left today" in example(command) for command in ("", "status", "n")] == [1, 1, 0]


@pytest.fixture
def crowd(example, monkeypatch):
    """Five characters and twelve foes, in a terminal of 80 by 24."""
    example(
        "add Ana --hp 20 --lp 9", "add Brakka --hp 30 --lp 9", "foe add Goblin --hp 2d6 --count 11"
    )
    example("foe add Ogre --hp 59", "set ogre counters.roar=1")
    for name, value in {
        "LINES": "24",
        "TTY_COMPATIBLE": "1",
        "NO_COLOR": "1",
        "TERM": "xterm",
    }.items():
        monkeypatch.setenv(name, value)
    return lambda command: re.sub(r"\x1b\[[\d;]*m", "", example(command)).splitlines()


def test_a_result_fits_the_terminal_and_its_columns_stay_put(crowd):
    commands = [
        "fight start",
        "d foes 1",
        "c goblins burning --damage 1 --turns 3",
        "n",
        "d foes 4 fire",
    ]
    screens = list(map(crowd, [*commands, "d marcus 5", *["n"] * 6, "d foes 9"]))
    assert max(map(len, screens)) <= 22
    assert (
        len(
            {
                line.partition("Conditions")[0].rstrip()
                for s in screens
                for line in s
                if "State" in line
            }
        )
        == 1
    )
    assert screens[1][0] == "Each of Goblin 1-11 and Ogre takes 1 damage."
    assert screens[-1][-1] == "Dead: Goblin 1-11" or any(
        "▶" in line and "dead" in line for line in screens[-1]
    )


def test_sentences_that_cannot_fit_with_the_table_come_after_it(crowd, monkeypatch):
    monkeypatch.setenv("LINES", "9")
    assert crowd("d ana 1")[-1] == "Ana takes 1 damage."


def test_brief_prints_the_sentences_alone(example, monkeypatch):
    assert example("d wren 1 --brief") == "Wren takes 1 damage.\n"
    monkeypatch.setenv("HP_BRIEF", "1")
    assert (example("d wren 1"), "Avery" in example("status")) == ("Wren takes 1 damage.\n", True)


def test_a_full_counter_shows_only_while_its_owner_is_up(hp):
    hp.party(a="max_hp = 9, counters = { rage = 2, luck = 2 }", b="max_hp = 9")("spend a luck")
    assert [word in hp("fight start b=2 a=1") for word in ["rage"]] + ["luck 1/2" in hp("")] == [
        False,
        True,
    ]
    assert "rage 2/2" in hp("n")


def test_low_lp_do_not_read_as_well(hp):
    hp.party(a="max_hp = 9, lp = 5, max_lp = 10")
    assert ("wounded" in hp("status"), hp.sheet("a", "state")) == (True, "well")


def test_options_leave_out_what_the_rules_turn_off(hp):
    hp.party("system = 'mythcraft'", a="hp = 0, max_hp = 9", b="max_hp = 9")
    assert not any(word in hp("options a") for word in ("drink", "slap", "speech", "meal"))
