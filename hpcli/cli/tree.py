"""The tree of commands. Only the one that is called is imported and built."""

import inspect
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option
from typer._click import Command, Context, HelpFormatter, Parameter
from typer._click.exceptions import MissingParameter
from typer.core import TyperArgument, TyperCommand, TyperGroup
from typer.main import get_command

from hpcli import __version__
from hpcli.rules.errors import BadInput
from hpcli.rules.words import closest, listing

from .catalogue import COMMANDS, FAMILIES, GROUPS, first_words, members

COMMON = ("file", "json", "quiet", "dry_run", "seed", "commit")
# What people try first, where the nearest spelling would mislead them.
_GUESSES = {
    "hit": "damage",
    "next": "endturn",
    "cast": "spend",
    "lunch": "meal",
    "sleep": "rest",
    "levelup": "set NAME level+=1 max_hp+=N",
    "recap": "log --markdown",
    "commit": "COMMAND --commit",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hp {__version__}")
        raise typer.Exit


def hp(
    file: Annotated[
        Path | None,
        Option(
            "--file", "-f", metavar="FILE", help="The party file; else HP_FILE, else the nearest party.toml."
        ),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print nothing but problems.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", "-n", help="Show the result and write nothing.")] = False,
    seed: Annotated[
        str | None, Option("--seed", metavar="SEED", help="Repeatable dice; also HP_SEED.")
    ] = None,
    commit: Annotated[
        bool, Option("--commit", help="Commit the party file to git; also HP_COMMIT=1.")
    ] = False,
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Track harm and recovery at the table. Alone, hp shows the party.

    Example:
      hp init --example
      hp damage marcus 5
      hp speech --cha-roll 14
    """


class _Common(Command):
    """Takes the common options wherever they stand, and puts the examples last in the help."""

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, args)
        for name in COMMON:
            if (value := ctx.params.pop(name, None)) and ctx.obj:
                setattr(ctx.obj, name, Path(value) if name == "file" else value)
        return rest

    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        formatter.write(f"\nExample:\n{self.epilog}\n")


class _Command(_Common, TyperCommand):
    def collect_usage_pieces(self, ctx: Context) -> list[str]:
        return [*arguments(self), "[OPTIONS]"]


class _Group(_Common, TyperGroup):
    """The root, or a family."""

    def list_commands(self, ctx: Context) -> list[str]:
        return members(self.name) if self.name in FAMILIES else first_words()

    def get_command(self, ctx: Context, cmd_name: str) -> Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return command(self.name, cmd_name) if self.name in FAMILIES else command(cmd_name)

    def resolve_command(self, ctx: Context, args: list[str]) -> tuple[str | None, Command | None, list[str]]:
        if not ctx.resilient_parsing:
            known(args[0], self.list_commands(ctx), ctx.command_path)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        groups = {title: first_words(names) for title, names in GROUPS.items()}
        if self.name in FAMILIES:
            groups = {"commands": self.list_commands(ctx)}
        for title, names in groups.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title.capitalize()):
                formatter.write_dl([(f"{name:10}", c.get_short_help_str(66)) for name, c in commands if c])


def _app(**settings: Any) -> typer.Typer:
    # Rich help is slow to import, and drops anything in square brackets.
    return typer.Typer(rich_markup_mode=None, **settings)


def _documented(docstring: str | None) -> dict[str, Any]:
    text, _, example = inspect.cleandoc(docstring or "").partition("\n\nExample:\n")
    return {"help": text, "epilog": example}


@cache
def root() -> Command:
    settings = {"help_option_names": ["-h", "--help"]}
    app = _app(name="hp", cls=_Group, context_settings=settings, invoke_without_command=True)
    app.callback(**_documented(hp.__doc__))(hp)
    return get_command(app)


def _common_options() -> list[Parameter]:
    return [option for option in root().params if option.name in COMMON]


@cache
def command(*path: str, scripted: bool = False) -> Command:
    """One command. In a script it has no options but its own."""
    built: Command
    if len(path) == 1 and path[0] in FAMILIES:
        built = _Group(name=path[0], rich_markup_mode=None, **_documented(FAMILIES[path[0]]))
    else:
        function = COMMANDS[" ".join(path)]()
        # Typer would take a negative initiative for an option.
        settings = {"ignore_unknown_options": path == ("initiative",)}
        app = _app(add_completion=False)
        documented = _documented(function.__doc__)
        app.command(
            path[-1], cls=_Command, context_settings=settings, add_help_option=not scripted, **documented
        )(function)
        built = get_command(app)
    if not scripted:
        built.params += _common_options()
    return built


def arguments(of: Command) -> list[str]:
    """A command's arguments as its usage line shows them."""
    return [str(param.metavar) for param in of.params if isinstance(param, TyperArgument)]


def known(name: str, names: Sequence[str], parent: str) -> None:
    if name not in names:
        likely = _GUESSES.get(name) if parent == "hp" else None
        if likely := likely or closest(name, names, cutoff=0.7):
            hint = f"Did you mean `{parent} {likely}`?"
        else:
            hint = (
                "`hp -h` lists them." if parent == "hp" else f"After `{parent}` comes {listing(names, 'or')}."
            )
        raise BadInput(f"There is no command {name!r}.", hint)


def parse_line(words: list[str]) -> Any:
    """The action for one line of a script."""
    known(words[0], first_words(), "hp")
    length = 2 if words[0] in FAMILIES else 1
    if length == 2:
        known("".join(words[1:2]), members(words[0]), f"hp {words[0]}")
    scripted = command(*words[:length], scripted=True)
    try:
        return scripted.invoke(scripted.make_context(" ".join(["hp", *words[:length]]), words[length:]))
    except typer.TyperException as error:
        option = getattr(error, "option_name", None)
        if any(option in common.opts for common in _common_options()):
            raise BadInput(f"{option} holds for a whole script.", "Give it to `hp run`.") from None
        raise misuse(error) from None


def misuse(error: typer.TyperException) -> BadInput:
    if re.fullmatch(r"-[0-9d]", getattr(error, "option_name", "")):
        return BadInput(
            "An amount cannot be negative.", "`hp damage` takes HP away, and `hp heal` gives them back."
        )
    context, message = getattr(error, "ctx", None), error.format_message().rstrip(".")
    if context and isinstance(error, MissingParameter) and isinstance(error.param, TyperArgument):
        # With NAME... before AMOUNT, Typer would blame the wrong one.
        usage = " ".join([context.command_path, *arguments(context.command)])
        message = f"Something is missing. The command is `{usage}`"
    return BadInput(f"{message}.", f"See `{context.command_path if context else 'hp'} -h`.")
