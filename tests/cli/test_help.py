"""Help, and what it, Tab and the suggestions leave out under a party's rules."""

import os
import re
from pathlib import Path

import pytest
from conftest import offers

from hpcli import __version__
from hpcli.cli import dispatch, typer_adapter
from hpcli.cli.actions import Options
from hpcli.cli.catalogue import ALIASES, NEEDS, first_words
from hpcli.model.settings import Rules

MYTHCRAFT = "system = 'mythcraft'"
MARCUS = "max_hp = 9, max_lp = 5"


@pytest.fixture
def mythcraft(hp):
    return hp.party(MYTHCRAFT, marcus="max_hp = 9")


def words_of(text):
    return set(re.findall(r"[\w-]+", text))


@pytest.mark.parametrize("line", ["-h", "--help", "help", "HELP", "help help", "--brief help"])
def test_the_overview_fits_one_page_of_the_shell(example, line):
    lines = example(line).splitlines()
    assert "An ordinary evening:" in lines
    assert len(lines) <= 20
    assert max(map(len, lines)) < 80


def test_the_overview_leads_with_the_commands_of_the_rules(example):
    _, _, evening = example("--help").partition("An ordinary evening:\n")
    names = re.findall(r"^  (\w+)", evening, re.MULTILINE)
    assert names == ["damage", "endturn", "speech", "drink", "rest"]


def test_the_overview_names_the_main_options(example):
    help_text = example("--help")
    assert {"--file", "--version", "--install-completion"} <= words_of(help_text)


def test_the_overview_names_every_command(example):
    help_text = example("-h")
    assert set(first_words()) <= words_of(help_text)


def test_the_overview_fits_a_narrow_terminal(example, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    lines = example("-h").splitlines()
    assert max(map(len, lines)) < 60


def test_the_spoken_lines_of_the_overview_can_be_played(example):
    example("foe add Goblin --hp 9 --count 3")
    second_line = example("-h").splitlines()[1]
    answers = [example.json(line) for line in re.findall("`hp (.*?)`", second_line)]
    assert answers[0]["read_as"] == ["damage goblin-3 7 fire"]
    assert answers[1]["read_as"] == ["condition add marcus prone"]


@pytest.mark.parametrize(
    ("rules", "left_out"),
    [
        ("", set()),
        (MYTHCRAFT, {"meal", "speech", "slap", "drink", "use"}),
        (f"{MYTHCRAFT}\nrecoveries.bandage.heals = 1", {"meal", "speech", "slap", "drink"}),
        (f"{MYTHCRAFT}\nslap.enabled = true", {"meal", "speech", "drink", "use"}),
        ("drink.enabled = false", {"drink"}),
        ("system = 'goblin-punch'", {"breath", "recoup"}),
    ],
)
def test_the_overview_leaves_out_what_is_turned_off(hp, rules, left_out):
    hp.party(rules, marcus=MARCUS)
    help_text = hp("-h")
    assert set(first_words()) - words_of(help_text) == left_out


@pytest.mark.parametrize("line", ["-f other.toml -h", "-h -f other.toml", "help --file=other.toml"])
def test_help_goes_by_the_file_that_is_named(example, line):
    Path("other.toml").write_text(f"[rules]\n{MYTHCRAFT}")
    help_text = example(line)
    assert "slap" not in help_text


@pytest.mark.parametrize("content", [None, b"[rules", b"\xff", b"rules.system = 'none'"])
@pytest.mark.parametrize(
    ("line", "word"), [("-h", "slap"), ("help all", "slap"), ("add -h", "--lp")]
)
def test_a_missing_or_broken_file_leaves_nothing_out(hp, content, line, word):
    if content:
        hp.file.write_bytes(content)
    result = hp.attempt(line)
    assert result.code == 0
    assert result.err == ""
    assert word in result.out


def test_help_all_lists_everything_and_says_what_is_off(mythcraft):
    listed, _, turned_off = mythcraft("help all").partition("Turned off by this party's rules:")
    assert set(first_words()) <= words_of(listed)
    assert "--install-completion" in listed
    assert "slap" in turned_off
    assert "add --lp" in turned_off
    assert "breath" not in turned_off


def test_help_on_a_group(mythcraft):
    help_text = mythcraft("help recover")
    assert help_text.startswith("Recover:\n  breath ")
    assert "slap" not in help_text


def test_help_on_a_family(hp):
    help_text = hp("help fight")
    assert "\nCommands:\n  start " in help_text


def test_a_command_has_the_common_options_in_one_line(hp):
    help_text = hp("help damage")
    lines = [line for line in help_text.splitlines() if "--json" in line or "--commit" in line]
    assert "\n  --half " in help_text
    assert lines == [
        "Common options: --file, --json, --quiet, --brief, --dry-run, --seed, --commit"
    ]


@pytest.mark.parametrize("line", ["help c", "c -h", "condition -h", "c marcus -h"])
def test_the_help_of_condition_is_that_of_condition_add(hp, line):
    help_text = hp(line)
    assert help_text.startswith("Usage: hp condition add ")
    assert "--until-rest" in help_text
    assert "hp condition remove" in help_text


@pytest.mark.parametrize(("word", "name"), ALIASES.items())
def test_help_on_another_word_for_a_command(hp, word, name):
    expected = hp(f"help {name}")
    help_text = hp(f"help {word}")
    assert help_text == expected


def test_help_is_never_the_start_of_helpless(example):
    message = example.fails("help marcus", 2)
    assert "There is no command 'marcus'." in message


def test_a_command_that_is_off_has_its_help_and_its_refusal(mythcraft):
    help_text = mythcraft("help slap")
    refusal = mythcraft.fails("slap marcus", 1)
    assert help_text.startswith("Usage: hp slap NAME")
    assert "This party's rules turn it off." in help_text
    assert "These rules have no slap." in refusal


@pytest.mark.parametrize("name", [name for name in NEEDS if " --" in name])
def test_an_option_is_in_the_help_only_where_it_serves_a_rule(hp, name):
    command, flag = name.split()
    hp.party(marcus=MARCUS)
    combined_help = hp(f"help {command}")
    hp.party(MYTHCRAFT, marcus="max_hp = 9")
    mythcraft_help = hp(f"help {command}")
    assert flag in combined_help
    assert flag not in mythcraft_help


def test_a_recovery_of_hit_dice_keeps_the_hit_die(hp):
    hp.party(f"{MYTHCRAFT}\nrecoveries.nap.heals = 'hit dice'", marcus="max_hp = 9")
    help_text = hp("help add")
    assert '  hp add "Old Tom" --hp 14 --level 2 --hit-die d8\n' in help_text


def test_an_option_that_is_off_is_still_accepted(mythcraft):
    mythcraft("add Tom --hp 4 --cha 2")
    assert mythcraft.sheet("tom", "cha") == 2


def test_each_rule_with_a_switch_has_its_command_in_the_table():
    switched = {name for name, value in Rules()._asdict().items() if hasattr(value, "enabled")}
    assert switched <= set(NEEDS)


@pytest.mark.parametrize(
    ("line", "offered"),
    [("hp sp", ["spend"]), ("hp add Tom --l", ["--level"]), ("hp help sp", ["spend"])],
)
def test_tab_leaves_out_what_is_turned_off(mythcraft, line, offered):
    _, *words, incomplete = line.split()
    asked = {
        "_HP_COMPLETE": "complete_bash",
        "COMP_WORDS": line,
        "COMP_CWORD": str(line.count(" ")),
    }
    in_bash, _ = mythcraft.spawn("", env=os.environ | asked).communicate()
    in_the_shell = typer_adapter.completions(words, incomplete, Options())
    assert in_bash.decode().split() == offered
    assert in_the_shell == offered


def test_tab_does_not_print_the_version(hp, capsys):
    typer_adapter.completions(["--version"], "", Options())
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("line", ["spech", "help slp", "dr"])
def test_a_command_that_is_off_is_not_suggested(mythcraft, line):
    message = mythcraft.fails(line, 2)
    assert offers(message) == []
    assert "`hp -h` lists" in message


def test_the_other_suggestions_stay(mythcraft):
    message = mythcraft.fails("sp", 2)
    assert offers(message) == ["spend"]


def test_a_command_that_is_on_is_suggested(example):
    message = example.fails("spech", 2)
    assert offers(message) == ["speech"]


def test_an_option_that_is_off_is_not_suggested(mythcraft):
    message = mythcraft.fails("heal marcus 1 --woundz", 2)
    assert "--wounds" not in message


@pytest.mark.parametrize("line", ["foe add Ogre --lp 12", "damage marcus 1 --hel", "--hlep"])
def test_help_is_never_the_option_that_was_meant(example, line):
    message = example.fails(line, 2)
    assert "--help" not in message


@pytest.fixture
def bash_user(hp, monkeypatch):
    """Somebody who uses bash, and whose home is the test's folder."""
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("bash", "/bin/bash"))
    monkeypatch.setattr(Path, "home", lambda: hp.folder)
    return hp


@pytest.mark.parametrize(
    ("flag", "printed"),
    [
        ("--show-completion", "_HP_COMPLETE"),
        ("--install-completion", "bash completion installed"),
        ("--version", f"hp {__version__}"),
    ],
)
def test_an_option_that_ends_hp_does_not_end_the_shell(bash_user, capsys, flag, printed):
    report = dispatch.run_line(Options().for_shell_line([flag]))
    assert report is None
    assert printed in capsys.readouterr().out


def test_completion_that_cannot_be_installed_is_an_ordinary_error(bash_user):
    (bash_user.folder / ".bashrc").mkdir()
    message = bash_user.fails("--install-completion", 3)
    assert ".bashrc" in message


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("undo x", "N cannot be 'x'. Give a whole number from 1 to 1,000,000."),
        ("log --last 0", "--last cannot be 0. Give a whole number from 1 to 1,000,000."),
        ("log --day x", "--day cannot be 'x'. Give a whole number."),
        ("rest --sleep x", "--sleep cannot be 'x'. Write --sleep 4"),
        ("log --last", "--last needs a value after it."),
        ("log --players=3", "--players takes no value."),
        ("log --lsat 3", "There is no option --lsat. Did you mean"),
        ("newday a b", "The command has no use for 'a b'."),
        ("git", "The rest of the command is missing."),
    ],
)
def test_a_wrong_use_is_told_in_plain_words(example, command, message):
    assert message in example.fails(command, 2)


@pytest.mark.parametrize("command", ["log", "serve", "git merge"])
def test_help_has_no_formula_for_a_range(example, command):
    text = example(f"{command} -h")

    assert "<=" not in text
    assert "[]" not in text


@pytest.mark.parametrize("command", ["commit", "commit -m evening"])
def test_a_try_at_committing_is_told_how(example, command):
    assert "`hp git commit`" in example.fails(command, 2)


def test_back_says_whom_no_name_means(example):
    assert "everybody in the party who is away" in example("back -h")
