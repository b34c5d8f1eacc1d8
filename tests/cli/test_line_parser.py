"""A script's lines are parsed as Typer itself would parse them."""

import pytest
import typer

from hpcli.cli import typer_adapter
from hpcli.cli.actions import Options
from hpcli.cli.catalogue import COMMANDS, UnknownCommand


def lines_for(command):
    """Return good and bad lines: any number of arguments, and each option once and twice."""
    lines = [["7"] * count for count in range(5)]
    lines.append(["--unknown"])
    for option in typer_adapter.own_options(command):
        flag = option.opts[0]
        lines += [[flag], ["a", flag, "7", "b"], ["a", "b", flag, "x", flag, "x"]]
    return lines


def result_of(parse, words):
    """Return the values that the command's function is given, or else the error's message."""
    try:
        return parse(words)
    except typer.TyperException as error:
        return typer_adapter.usage_error(error).messages


@pytest.mark.parametrize("name", COMMANDS)
def test_each_line_gets_the_values_or_the_error_that_typer_gives(name, monkeypatch):
    command = typer_adapter.command(name, scripted=True)
    monkeypatch.setattr(command, "callback", dict)
    parser = typer_adapter.LineParser(name)

    def by_typer(words):
        return command.invoke(command.make_context(f"hp {name}", list(words)))

    def by_us(words):
        return parser.parse(words, Options())

    for words in lines_for(command):
        assert result_of(by_us, words) == result_of(by_typer, words), words


def test_a_line_with_no_words_names_no_command():
    with pytest.raises(UnknownCommand):
        typer_adapter.parse_line([], Options())
