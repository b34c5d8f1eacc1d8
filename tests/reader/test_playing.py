"""What becomes of a reading: how it is shown, saved and undone."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLE

from hpcli.cli.actions import Options
from hpcli.shell.session import Session


def test_the_answer_starts_with_the_reading(example):
    output = example("wren takes 2 fire")
    assert output.startswith("= damage wren 2 fire\nWren takes 2 fire damage.")


def test_a_spelled_out_line_has_no_reading(example):
    answer = example.json("damage wren 2")
    assert "read_as" not in answer


def test_a_bare_value_stays_bare(example):
    result = example.attempt("wren hp")
    assert result.out == "8\n"
    assert result.err == "= get wren hp\n"


@pytest.mark.parametrize("line", ["d wren 2 avery 3", "wren -2; avery -3", ["wren -2; avery -3"]])
def test_several_commands_are_one_step_of_undo(example, line):
    example(line)
    assert example.sheet("wren", "hp") == 6
    assert example.sheet("avery", "hp") == 3

    example("undo")
    assert example.text == EXAMPLE


def test_nothing_is_saved_if_a_later_command_is_refused(example):
    refusal = example.fails("wren -2; wren -9sp", 1)
    assert "SP" in refusal


def test_a_later_command_knows_what_an_earlier_one_added(example):
    example("foe 3 wolves hp 9; w2 -4")
    assert example.sheet("wolf-2", "hp") == 5


def test_common_options_hold_for_a_spoken_line(example):
    output = example("wren takes 2 -n --brief")
    assert "dry run" in output
    assert example.text == EXAMPLE


def test_a_script_takes_spoken_lines(example):
    Path("script").write_text("foe 2 rats hp 5\nr1 takes 2\ndamage rat-2 1")
    answer = example.json("run script")
    assert answer["read_as"] == ["foe add Rat --count 2 --hp 5", "damage rat-1 2"]


def test_trying_a_reading_does_not_change_the_dice(example):
    as_spoken = example.json("-n wren takes 3d100")["party"]
    spelled_out = example.json("-n damage wren 3d100")["party"]
    assert as_spoken == spelled_out


def test_a_valid_command_does_not_import_the_reader(example):
    program = (
        "import sys; from hpcli.main import run; run(['d', 'wren', '1', '-q']);"
        "print([name for name in sys.modules if 'reader' in name or 'spoken' in name])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[]\n"


@pytest.mark.parametrize("name", ["d'arcy", "arcy"])
def test_a_name_with_an_apostrophe_in_the_shell(example, name):
    example(["add", "D'Arcy", "--hp", "9"])
    Session(Options(), "utf-8").play(f"{name} takes 2; {name} takes 1; note It's over")
    assert example.sheet("d-arcy", "hp") == 6


def test_a_supply_can_be_started_under_a_word_that_hp_knows(example):
    example("timer torch 1h")
    answer = example.json("supplies whiskey 3 torches 6")
    assert answer["party"]["supplies"] == {"whiskey": 3, "torches": 6}


def test_quiet_hides_no_reading(example):
    Path("script").write_text("wren takes 2\ndamage wren 1")

    alone = example.attempt("-q wren -1")
    scripted = example.attempt("-q run script")

    assert (alone.out, alone.err) == ("", "= damage wren 1\n")
    assert (scripted.out, scripted.err) == ("", "= damage wren 2\n")


@pytest.mark.parametrize(
    "line", ["check wren", "get wren 2 hp", "run wren -2", "wren -1; check wren"]
)
def test_a_scripts_own_commands_are_never_spoken(example, line):
    assert example.attempt(line).code in (2, 3)
    assert example.text == EXAMPLE


@pytest.mark.parametrize("command", ["foe add Rat --hp 2 --count 2d1+1", "foe 3d1 rats hp 2"])
def test_a_count_may_be_dice(example, command):
    answer = example.json(command)

    assert list(answer["party"]["foes"]) == ["rat-1", "rat-2", "rat-3"]
    assert answer["events"][0]["kind"] == "roll"
