"""The pages of help: the overview, the list of everything, and those on a group or a command."""

import re
from collections.abc import Iterable
from itertools import zip_longest

import typer
from typer.core import TyperGroup

from .catalogue import (
    ALIASES,
    DEFAULT_MEMBERS,
    FAMILIES,
    GROUPS,
    NEEDS,
    first_words,
    is_turned_off,
    words_after,
)
from .parameters import COMMON_OPTIONS

# The commands of an ordinary evening, which `hp -h` lists first: half of them in each column.
_EVENING = {
    "damage": "deal damage",
    "endturn": "go to the next turn",
    "speech": "heal by a speech",
    "drink": "heal by a drink",
    "rest": "rest for the night",
    "heal": "heal by an amount",
    "condition": "add a condition",
    "fight": "start or end a fight",
    "undo": "undo the last command",
    "shell": "play at a live prompt",
}
_USAGE = "Usage: hp [COMMAND] [OPTIONS]. Alone, hp shows the party."
_SPOKEN = "Type a line as you would say it: `hp g3 takes 7 fire`, `hp marcus is prone`."
_OPTIONS = "--file FILE, --version, --install-completion (for Tab)"
_FURTHER = "`hp help COMMAND` explains a command, and `hp help all` lists everything."
_COLUMN_WIDTH = 38  # of the overview's two columns
_NAME_WIDTH = 19  # so that all lists of commands line up


def on_command(ctx: typer.Context) -> str:
    """Return the help of `hp` itself, a family or a command, without what the rules turn off."""
    page = _Page(ctx)
    if page.name in DEFAULT_MEMBERS:
        return on_command(_context_under(ctx, DEFAULT_MEMBERS[page.name]))
    if ctx.parent is None:
        page.write_overview()
    elif page.name in FAMILIES:
        page.write_family()
    else:
        page.write_command()
    return page.text()


def on_topic(ctx: typer.Context, topic: str) -> str:
    """Return the text of `hp help all`, or of the help on a group such as `recover`."""
    page = _Page(ctx)
    if topic in GROUPS:
        page.write_commands(topic, page.turned_on(first_words(GROUPS[topic])))
    else:
        page.write_everything()
    return page.text()


class _Page:
    """A page about the command of a context."""

    def __init__(self, ctx: typer.Context) -> None:
        self.name = ctx.command_path.removeprefix("hp ")
        self._ctx = ctx
        self._out = ctx.make_formatter()

    def text(self) -> str:
        return self._out.getvalue().rstrip("\n")

    def turned_on(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not is_turned_off(name, self._ctx.obj)]

    def write_overview(self) -> None:
        """Write the help of `hp` itself, which fits one page of the shell at 80 by 24."""
        self._out.write_text(_USAGE)
        self._out.write_text(_SPOKEN)
        evening = _evening_lines(self.turned_on(_EVENING), self._out.width)
        self._write_lines("An ordinary evening", evening)
        rows = []
        for title, group in GROUPS.items():
            others = [name for name in first_words(group) if name not in _EVENING]
            rows.append((f"{title.capitalize()}:", ", ".join(self.turned_on(others))))
        self._out.write_paragraph()
        self._out.write_dl([*rows, ("Options:", _OPTIONS)])
        self._out.write_text(_FURTHER)

    def write_everything(self) -> None:
        """Write every command and common option, whatever the party's rules."""
        self._write_heading()
        for title, group in GROUPS.items():
            self.write_commands(title, first_words(group))
        params = self._ctx.command.get_params(self._ctx)
        rows = [param.get_help_record(self._ctx) for param in params]
        self._write_rows("Options of every command", [row for row in rows if row])

        if turned_off := [name for name in NEEDS if is_turned_off(name, self._ctx.obj)]:
            self._write_lines("Turned off by this party's rules", turned_off)
        self._out.write(f"\nExample:\n{self._ctx.command.epilog}\n")

    def write_family(self) -> None:
        self._write_heading()
        self.write_commands("commands", words_after(self.name))
        self._write_ending(str(self._ctx.command.epilog))

    def write_command(self) -> None:
        self._write_heading()
        with self._out.indentation():
            if aliases := _aliases(self.name):
                self._out.write_text(f"For short: {', '.join(aliases)}.")
            if is_turned_off(self.name, self._ctx.obj):
                self._out.write_text("This party's rules turn it off. `hp rules` shows them.")

        rows = []
        examples = str(self._ctx.command.epilog)
        for param in self._ctx.command.params:
            flag = param.opts[0]
            row = param.get_help_record(self._ctx)
            if is_turned_off(f"{self.name} {flag}", self._ctx.obj):
                flag_and_any_value = rf" {flag}\b( [^-\s]\S*)?"
                examples = re.sub(flag_and_any_value, "", examples)
            elif row and param.name not in COMMON_OPTIONS:
                usage, help_text = row
                # A range such as `[1<=x<=1000]` is left out, since an error gives it.
                help_text = re.sub(r"(; )?[0-9]+<=x<=[0-9]+", "", help_text)
                rows.append((usage, help_text.removesuffix("  []")))
        if rows:
            self._write_rows("Arguments and options", rows)
        self._write_ending(examples)

    def write_commands(self, title: str, names: Iterable[str]) -> None:
        """Write a section that gives each command's name, its short forms and what it does."""
        rows = []
        for name in names:
            command = _context_under(self._ctx, name).command
            label = ", ".join([name, *_aliases(name)])
            rows.append((label.ljust(_NAME_WIDTH), command.get_short_help_str(limit=200)))
        self._write_rows(title.capitalize(), rows)

    def _write_heading(self) -> None:
        self._ctx.command.format_usage(self._ctx, self._out)
        self._ctx.command.format_help_text(self._ctx, self._out)

    def _write_rows(self, title: str, rows: list[tuple[str, str]]) -> None:
        with self._out.section(title):
            self._out.write_dl(rows)

    def _write_lines(self, title: str, lines: list[str]) -> None:
        with self._out.section(title):
            self._out.write("".join(f"  {line}\n" for line in lines))

    def _write_ending(self, examples: str) -> None:
        params = self._ctx.command.params
        flags = [param.opts[0] for param in params if param.name in COMMON_OPTIONS]
        self._out.write_paragraph()
        self._out.write_text(f"Common options: {', '.join(flags)}")
        self._out.write(f"\nExample:\n{examples}\n")


def _evening_lines(names: list[str], width: int) -> list[str]:
    """Return lines that list the commands most used in play, in two columns if there is room."""
    cells = []
    for name in names:
        label = ", ".join([name, *_aliases(name)[:1]])
        cells.append(f"{label:<14}{_EVENING[name]}")
    if width < 2 * _COLUMN_WIDTH:
        return cells
    half = (len(cells) + 1) // 2
    pairs = zip_longest(cells[:half], cells[half:], fillvalue="")
    return [f"{left:<{_COLUMN_WIDTH}}{right}".rstrip() for left, right in pairs]


def _context_under(ctx: typer.Context, name: str) -> typer.Context:
    assert isinstance(ctx.command, TyperGroup)
    command = ctx.command.get_command(ctx, name)
    assert command is not None
    return typer.Context(command, parent=ctx, info_name=name)


def _aliases(name: str) -> list[str]:
    return [alias for alias, full_name in ALIASES.items() if full_name == name]
