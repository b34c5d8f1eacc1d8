"""What becomes of a reading: how it is shown, saved and undone, and how the reader grows."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import pytest
from conftest import EXAMPLE
from typer import Argument, Option

from hpcli.cli import catalogue, spoken, tree
from hpcli.cli.actions import Options, move_with_amount
from hpcli.cli.shell.session import Session
from hpcli.rules.play.harm import blows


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
        "import sys; from hpcli.cli.main import run; run(['d', 'wren', '1', '-q']);"
        "print([name for name in sys.modules if 'reader' in name or 'spoken' in name])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[]\n"


@pytest.mark.parametrize("name", ["d'arcy", "darcy", "arcy"])
def test_a_name_with_an_apostrophe_in_the_shell(example, name):
    example(["add", "D'Arcy", "--hp", "9"])
    Session(Options(), "utf-8").play(f"{name} takes 2; {name} takes 1; note It's over")
    assert example.sheet("d-arcy", "hp") == 6


def test_a_supply_can_be_started_under_a_word_that_hp_knows(example):
    example("timer torch 1h")
    answer = example.json("supplies whiskey 3 torches 6")
    assert answer["party"]["supplies"] == {"whiskey": 3, "torches": 6}


def zap(
    names: Annotated[list[str], Argument(metavar="NAME...")],
    amount: Annotated[str, Argument(metavar="AMOUNT")],
    gently: Annotated[bool, Option("--gently")] = False,
    volts: Annotated[int, Option("--volts", metavar="N")] = 0,
):
    """A command of some later release.

    Example:
      hp zot wren 2
    """
    return move_with_amount(blows.damage, [*names, amount], None, half=gently)


@pytest.mark.parametrize("command", ["zot", "damage"])
def test_a_new_command_or_option_can_be_spoken_with_no_further_work(example, monkeypatch, command):
    monkeypatch.setitem(catalogue.COMMANDS, command, lambda: zap)
    monkeypatch.setattr(tree, "command", tree.command.__wrapped__)
    monkeypatch.setattr(spoken, "_signature", spoken._signature.__wrapped__)

    answer = example.json(f"wren gently {command} 4, 9 volts")

    assert answer["read_as"] == [f"{command} wren 4 --gently --volts 9"]
    assert answer["party"]["characters"]["wren"]["hp"] == 6
