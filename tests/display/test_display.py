import os
import re
import signal
import subprocess
import sys
import unicodedata

import pytest
from conftest import posix
from rich.cells import cell_len

from hpcli.cli.watching import poll_reports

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
        output = melee(command)
        assert max(map(cell_len, output.splitlines())) <= width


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
    output = hp("damage a 6")
    assert output.splitlines()[-4:] == [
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
        (["kill avery wren", "endturn"], "`hp breath marcus` or `hp meal marcus`"),
        (["kill avery wren", "fight start"], "`hp potion marcus AMOUNT`"),
    ],
)
def test_the_dying_get_a_command_that_would_help(example, commands, advice):
    output = example("damage marcus 3", *commands)
    assert f"To get Marcus up, try {advice}." in " ".join(output.split())


def test_a_narrow_encoding_and_no_color(melee):
    settings = {"PYTHONIOENCODING": "cp1252", "NO_COLOR": "1"}
    out, err = melee.spawn("status", env=os.environ | settings).communicate()
    assert err == b""
    assert "Zoë" in out.decode("cp1252")
    assert "\\u674e\\u96f7" in out.decode("cp1252")
    assert "8 rounds" in out.decode("cp1252")
    assert b"\x1b" not in out


@pytest.mark.parametrize("text", NASTY)
def test_users_text_stays_text(hp, text):
    hp("init", ["add", "--hp=9", "--", text])
    hp(["set", "--", text, f"mutations+={text}"], ["condition", "add", "--", text, text])
    [sheet] = hp.data["characters"].values()
    assert sheet.get("name") == text
    assert sheet["mutations"] == [text]
    assert sheet["conditions"] == [text]

    shown = [
        hp(command)
        for command in ("status", "status party", "log", "log --markdown", "get party name")
    ]
    shown += [hp.text, hp.fails(["revive", "--", text], 1), hp("undo")]
    for output in shown:
        controls = {char for char in output if unicodedata.category(char) in ("Cc", "Cf")}
        assert controls <= {"\n"}
    assert not text.isprintable() or text in shown[0]


def test_markdown_is_escaped(hp):
    hp("init", ["add", "--hp=9", "--", "-a|b <i>*c* [x](y)"])
    recap = hp("log --markdown")
    assert "\n| \\-a\\|b \\<i\\>\\*c\\* \\[x\\](y) | 0 | 0 |" in recap


def test_watch_redraws_on_change_and_keeps_the_last_good_table(example, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    looks = poll_reports(example.file, players=True)

    def look():
        return next(looks) or next(looks)

    report = look()
    assert report.party.creatures["wren"].hp == 8

    report = look()
    assert report is None

    example("foe add lurker --hp 3 --hidden")
    report = look()
    assert report is None

    example("damage wren 1")
    report = look()
    assert report.party.creatures["wren"].hp == 7

    example.edit("max_hp = 3", "max_hp = 'half done'")
    broken = look()
    assert broken.party.creatures["wren"].hp == 7
    assert broken.events[0].text == "The party file is being edited. This is the last good table."

    example.edit("'half done'", "4")
    report = look()
    assert not report.events


@pytest.mark.skipif(os.name != "posix", reason="needs SIGINT")
def test_watch_leaves_cleanly_on_ctrl_c(example):
    process = example.spawn(
        "watch", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    title = process.stdout.readline()
    assert title.startswith(b"The Lantern Company")

    process.send_signal(signal.SIGINT)
    _, errors = process.communicate()
    assert errors == b""
    assert process.returncode == 0


def test_a_width_of_zero_is_no_width(example, monkeypatch):
    usual = example("status")
    monkeypatch.setenv("COLUMNS", "0")
    status = example("status")
    assert status == usual


def test_redirected_output_is_utf_8_whatever_the_code_page(example):
    example("add 李雷 --hp 3")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    narrow = environment | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    recap, _ = example.spawn("log --markdown", env=narrow).communicate()
    assert "李雷" in recap.decode()


@posix
def test_sigterm_takes_watch_off_the_alternate_screen(example):
    process = example.spawn("watch", env=os.environ | {"TTY_COMPATIBLE": "1", "TERM": "xterm"})
    first_line = process.stdout.readline()
    assert b"\x1b[?1049h" in first_line

    process.terminate()
    last_output = process.stdout.read()
    exit_code = process.wait()
    assert b"\x1b[?1049l" in last_output
    assert exit_code == 143


def test_the_players_json_has_no_line_for_a_secret(example, monkeypatch):
    example("foe add ogre --hp 30")
    edits = [("Wren", "Robin"), ("max_hp = 30", "max_hp = 31\ngroup = 'x'"), ("hp = 30", "hp = 29")]

    def meanwhile(seconds):
        if not edits:
            raise KeyboardInterrupt
        example.edit(*edits.pop())

    monkeypatch.setattr("time.sleep", meanwhile)
    output = example("watch --players --json")
    assert len(output.splitlines()) == 2


def test_the_hint_comes_only_when_it_is_wanted(example):
    example("fight start wren=3 marcus=2 avery=1", "damage marcus 3")
    for command, wanted in (("d avery 1", False), ("n", True), ("status", True), ("n", False)):
        output = example(command)
        assert ("To get" in output) == wanted, command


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

    headings = [line for screen in screens for line in screen if "State" in line]
    assert len({line.partition("SP")[0] for line in headings}) == 1
    assert screens[1][0] == "Goblin 1-11 and Ogre each take 1 damage."

    last_screen = screens[-1]
    dead_and_up = [line for line in last_screen if "▶" in line and "dead" in line]
    assert last_screen[-1] == "Dead: Goblin 1-11" or dead_and_up


def test_sentences_that_cannot_fit_with_the_table_come_after_it(crowd, monkeypatch):
    monkeypatch.setenv("LINES", "9")
    screen = crowd("d ana 1")
    assert screen[-1] == "Ana takes 1 damage."


def test_brief_prints_the_sentences_alone(example, monkeypatch):
    output = example("d wren 1 --brief")
    assert output == "Wren takes 1 damage.\n"

    monkeypatch.setenv("HP_BRIEF", "1")
    output = example("d wren 1")
    assert output == "Wren takes 1 damage.\n"

    status = example("status")
    assert "Avery" in status


def test_a_full_counter_shows_only_while_its_owner_is_up(hp):
    hp.party(a="max_hp = 9, counters = { rage = 2, luck = 2 }", b="max_hp = 9")
    hp("spend a luck")
    output = hp("fight start b=2 a=1")
    assert "rage" not in output

    status = hp("")
    assert "luck 1/2" in status

    output = hp("n")
    assert "rage 2/2" in output


def row_of(table, name):
    [row] = [line for line in table.splitlines() if line.startswith(f"{name} ")]
    return row


@pytest.mark.parametrize(
    ("commands", "used"),
    [
        (["drink a"], "drink"),
        (["drink a", "drink a"], "drink x2"),
        (["use mend a", "meal a"], "mend, meal"),
    ],
)
def test_the_table_says_in_words_what_was_used_today(hp, commands, used):
    rules = "drink.per_day = 2\nrecoveries.mend = { heals = 1, per_day = 1 }"
    hp.party(rules, a="hp = 1, max_hp = 40", b="max_hp = 9")

    table = hp(*commands, "status")

    assert "Used today" in table
    assert row_of(table, "a").endswith(f"  {used}")


def test_there_is_no_column_of_uses_until_one_is_spent(example):
    assert "today" not in example("status")
    assert "today" not in example("drink avery", "newday", "status")


def test_a_new_day_does_not_mark_the_conditions_for_the_uses_that_it_gives_back(example):
    table = example("c avery petrified", "set avery used_today=drink", "newday")

    assert row_of(table, "Avery").endswith("Petrified")


def test_uses_that_have_no_room_for_a_column_are_still_shown(example, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")

    assert "used today: drink" in example("drink avery", "status")


def test_death_points_are_named_for_anybody_who_has_any(hp):
    hp.party(a="max_hp = 9, death_points = 2", b="hp = 0, max_hp = 9, death_points = 1")

    table = hp("status")

    assert row_of(table, "a").endswith("2 of 8 Death Points")
    assert row_of(table, "b").endswith("1 Death Point, dies in 7 rounds")


def test_pounds_and_the_start_of_each_mutation_are_shown(hp, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    hp.party(a="max_hp = 9, pounds_gained = 2, mutations = ['gills', 'hair that points north']")

    assert row_of(hp("status"), "a").endswith("gained 2 pounds, mutated: gills; hair that poi…")


def test_low_lp_do_not_read_as_well(hp):
    hp.party(a="max_hp = 9, lp = 5, max_lp = 10")
    status = hp("status")
    assert "wounded" in status
    assert hp.sheet("a", "state") == "well"


def test_options_leave_out_what_the_rules_turn_off(hp):
    hp.party("system = 'mythcraft'", a="hp = 0, max_hp = 9", b="max_hp = 9")
    advice = hp("options a")
    assert not any(word in advice for word in ("drink", "slap", "speech", "meal"))


def test_standing_on_life_points_looks_worse_than_bloodied(hp):
    hp.party("dying_at = 'lp'", a="hp = 0, max_hp = 9, max_lp = 10")
    table = hp("status")
    sheet = hp("status a")
    assert "CRITICAL" in table
    assert "CRITICAL" in sheet
    assert hp.sheet("a", "state") == "bloodied"


def test_options_are_one_table_with_figures_commands_and_refusals(example):
    example("fight start", "damage marcus 14")
    advice = example("options marcus")
    assert advice.count("Recovery") == 1
    assert re.search(r"\ndrink +1 round +1-6 \(3\.5\) +83\.33% +hp drink marcus", advice)
    assert re.search(r"\npotion .* none in the", advice)
    assert "\nrest         There is no time for a Rest in a fight.\n" in advice
    assert advice.count("hp fight end") == 1


def test_options_say_what_would_come_too_late(hp):
    hp.party(a="hp = 0, max_hp = 9, death_points = 7", b="max_hp = 9")
    advice = hp("options a")
    assert re.search(r"\nslap .* too late", advice)


def modules_loaded_by(line):
    code = f"import sys, hpcli.main; hpcli.main.run({line.split()}); print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    return set(result.stdout.splitlines()[-1].decode().split())


def test_the_table_loads_the_rules_of_turns_and_advice_only_for_the_dying(example):
    for_the_dying = {"hpcli.rules.turns", "hpcli.advice"}

    assert not for_the_dying & modules_loaded_by("damage marcus 1")
    assert for_the_dying <= modules_loaded_by("damage marcus 16")
