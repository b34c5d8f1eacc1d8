"""The tree of commands. Only the one that is called is imported and built."""

import inspect
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option
from typer._click import Command, Context, HelpFormatter, Parameter
from typer._click.exceptions import MissingParameter
from typer._click.parser import _OptionParser, _ParsingState
from typer._click.shell_completion import CompletionItem, _resolve_context, _resolve_incomplete
from typer.core import TyperArgument, TyperCommand, TyperGroup
from typer.main import get_command

from hpcli import __version__
from hpcli.rules.dice.notation import looks_like_amount
from hpcli.rules.errors import BadInput, Correction
from hpcli.rules.words import closest, fold

from .actions import Options
from .catalogue import (
    ALIASES,
    COMMANDS,
    DEFAULTS,
    EVENING,
    FAMILIES,
    GROUPS,
    first_words,
    members,
    resolve,
)

COMMON = ("file", "json", "quiet", "brief", "dry_run", "seed", "commit")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hp {__version__}")
        raise typer.Exit


def hp(
    file: Annotated[
        Path | None,
        Option(
            "--file",
            "-f",
            metavar="FILE",
            help="The party file; else HP_FILE, else the nearest party.toml.",
        ),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print nothing but problems.")] = False,
    brief: Annotated[
        bool, Option("--brief", help="Print the sentences and no table; also HP_BRIEF=1.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", "-n", help="Show the result and write nothing.")
    ] = False,
    seed: Annotated[
        str | None, Option("--seed", metavar="SEED", help="Repeatable dice; also HP_SEED.")
    ] = None,
    commit: Annotated[
        bool, Option("--commit", help="Commit the party file to git; also HP_COMMIT=1.")
    ] = False,
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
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

    def format_options(self, ctx: Context, formatter: HelpFormatter) -> None:
        """Its own arguments, options and commands first, and then those of every command."""
        params = self.get_params(ctx)
        is_common = [param.name in (*COMMON, "help") or ctx.parent is None for param in params]
        own = [
            param.get_help_record(ctx)
            for param, common in zip(params, is_common, strict=True)
            if not common
        ]
        shared = [
            param.get_help_record(ctx)
            for param, common in zip(params, is_common, strict=True)
            if common
        ]
        if own:
            with formatter.section("Arguments and options"):
                formatter.write_dl(list(filter(None, own)))
        if isinstance(self, _Group):
            self.format_commands(ctx, formatter)
        with formatter.section("Options of every command"):
            formatter.write_dl(list(filter(None, shared)))


class _Parser(_OptionParser):
    """Typer's own would split `-1d6` into flags, and keep only the last value of a repeated option."""

    def _process_opts(self, arg: str, state: _ParsingState) -> None:
        if looks_like_amount(arg):
            state.largs.append(arg)
            return
        earlier, seen = dict(state.opts), len(state.order)
        super()._process_opts(arg, state)
        for option in state.order[seen:]:
            name = option.name or ""
            first, second = earlier.get(name), state.opts[name]
            if isinstance(first, str) and name not in COMMON and fold(first) != fold(second):
                # Each reading is the line without the other value.
                spellings = (
                    f"{flag}{gap}{value}"
                    for value in (second, first)
                    for flag in option.opts
                    for gap in " ="
                )
                cause = f"{option.opts[0]} is given twice, as {first} and as {second}."
                raise BadInput(
                    cause, "Give it once.", corrections=(Correction(said, "") for said in spellings)
                )


class _Command(_Common, TyperCommand):
    def make_parser(self, ctx: Context) -> _OptionParser:
        parser = _OptionParser(ctx) if ctx.resilient_parsing else _Parser(ctx)
        for param in self.get_params(ctx):
            param.add_to_parser(parser, ctx)
        return parser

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

    def resolve_command(
        self, ctx: Context, args: list[str]
    ) -> tuple[str | None, Command | None, list[str]]:
        try:
            name, rest = resolve(args, self.name if self.name in FAMILIES else None)
        except BadInput:
            if not ctx.resilient_parsing:
                raise
            return None, None, args
        return name, self.get_command(ctx, name), rest

    def shell_complete(self, ctx: Context, incomplete: str) -> list[CompletionItem]:
        """After `hp c` a name may follow at once."""
        offered = super().shell_complete(ctx, incomplete)
        if self.name in DEFAULTS:
            offered += (
                command(self.name, DEFAULTS[self.name]).params[0].shell_complete(ctx, incomplete)
            )
        return offered

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        groups = {"an ordinary evening": list(EVENING)}
        groups |= {
            title: [n for n in first_words(names) if n not in EVENING]
            for title, names in GROUPS.items()
        }
        if self.name in FAMILIES:
            groups = {"commands": self.list_commands(ctx)}
        for title, names in groups.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title.capitalize()):
                formatter.write_dl(
                    [
                        (f"{_with_aliases(name):19}", c.get_short_help_str(200))
                        for name, c in commands
                        if c
                    ]
                )


def _with_aliases(name: str) -> str:
    return ", ".join([name, *(alias for alias, meant in ALIASES.items() if meant == name)])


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
        app = _app(add_completion=False)
        documented = _documented(function.__doc__)
        app.command(path[-1], cls=_Command, add_help_option=not scripted, **documented)(function)
        built = get_command(app)
    if not scripted:
        built.params += _common_options()
    return built


def completions(words: list[str], started: str, options: Options) -> list[str]:
    """What could follow some words."""
    ctx = _resolve_context(root(), {"obj": options}, "hp", words)
    asked, started = _resolve_incomplete(ctx, words, started)
    return [item.value for item in asked.shell_complete(ctx, started)]


def arguments(of: Command) -> list[str]:
    """A command's arguments as its usage line shows them."""
    return [str(param.metavar) for param in of.params if isinstance(param, TyperArgument)]


def parse_line(words: list[str], options: Options) -> Any:
    """The action for one line of a script."""
    name, rest = resolve(words)
    path = [name]
    if name in FAMILIES:
        member, rest = resolve(rest, name)
        path.append(member)
    scripted = command(*path, scripted=True)
    try:
        return scripted.invoke(scripted.make_context(" ".join(["hp", *path]), rest, obj=options))
    except typer.TyperException as error:
        option = getattr(error, "option_name", None)
        if any(option in common.opts for common in _common_options()):
            raise BadInput(f"{option} holds for a whole script.", "Give it to `hp run`.") from None
        raise usage_error(error) from None


def usage_error(error: typer.TyperException) -> BadInput:
    unknown_option = getattr(error, "option_name", "")
    meant = closest(unknown_option, getattr(error, "possibilities", None) or (), cutoff=0.8)
    corrections = [Correction(unknown_option, meant)] if meant else []
    context, message = getattr(error, "ctx", None), error.format_message().rstrip(".")
    if context and isinstance(error, MissingParameter) and isinstance(error.param, TyperArgument):
        # With NAME... before AMOUNT, Typer would blame the wrong one.
        usage = " ".join([context.command_path, *arguments(context.command)])
        message = f"Something is missing. The command is `{usage}`"
    return BadInput(
        f"{message}.",
        f"See `{context.command_path if context else 'hp'} -h`.",
        corrections=corrections,
    )
