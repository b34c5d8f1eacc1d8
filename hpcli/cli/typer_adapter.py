"""The adapter to Typer: it builds the commands, parses their words, and rewords its errors.

Only the command that is called is imported and built. No other module uses Typer's private
`_click`, or depends on the wording of its errors.
"""

import inspect
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import typer
from typer._click import Command, Context, Parameter
from typer._click.exceptions import BadOptionUsage, MissingParameter, NoSuchOption
from typer._click.parser import _OptionParser, _ParsingState
from typer._click.shell_completion import CompletionItem, _resolve_context, _resolve_incomplete
from typer._click.types import IntParamType, IntRange
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption
from typer.main import get_command

from hpcli.model.condition_terms import known_names
from hpcli.model.dice import looks_like_amount
from hpcli.model.errors import Ambiguous, BadInput, Correction
from hpcli.model.words import closest, fold, listing

from . import catalogue
from .actions import Action, Options
from .arguments import AfterOption
from .catalogue import DEFAULT_MEMBERS, FAMILIES, HELP_TOPICS, UnknownCommand, is_turned_off
from .parameters import COMMON_OPTIONS, hp

_INTERRUPTED = 130  # what Typer returns for Ctrl-C
_TAKE_SEVERAL_NAMES = ("--except", "--saved")


def parse_command_line(words: list[str], options: Options) -> Action:
    """Return the action for a line's own words, or print help or the like and raise `Exit`."""
    topic = catalogue.help_topic(words)
    if topic is None:
        words = options.words  # all of them, since an option's value may look like a common option
    else:
        subject = " ".join(topic).lower()
        if subject in HELP_TOPICS:
            from . import help

            print(help.on_topic(typer.Context(root(), info_name="hp", obj=options), subject))
            raise typer.Exit
        words = ["--help"] if subject == "help" else [*topic, "--help"]

    try:
        result: Action | int = root().main(words, "hp", standalone_mode=False, obj=options)
    except typer.TyperException as error:
        raise usage_error(error) from None
    except SystemExit as stop:
        # Typer answers a closed pipe with exit code 1, which here means "refused".
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        if options.in_shell:  # `--show-completion` and the like end only their own line
            raise typer.Exit from None
        raise
    if isinstance(result, int):
        raise KeyboardInterrupt if result == _INTERRUPTED else typer.Exit
    return result or parse_line(["status"], options)  # `hp` alone shows the party


def parse_line(words: Sequence[str], options: Options) -> Action:
    """Return the action for one of many commands, which takes no `--help` or common option."""
    name, rest = catalogue.split_name(words)
    if name in FAMILIES:
        member, rest = catalogue.split_name(rest, name)
        name = f"{name} {member}"
    try:
        return _line_parser(name).parse(rest, options)
    except typer.TyperException as error:
        flag = getattr(error, "option_name", None)
        if any(flag in param.opts for param in _common_params()):
            cause = f"{flag} applies to the whole script, not one line."
            raise BadInput(cause, "Give it to `hp run`.") from None
        raise usage_error(error) from None


def apply_common_options(options: Options) -> None:
    """Parse `options.common_words`, and store their values in `options`."""
    if not options.common_words:
        return
    try:
        root().make_context("hp", list(options.common_words), obj=options)
    except typer.TyperException as error:
        raise usage_error(error) from None


def completions(words: list[str], incomplete: str, options: Options) -> list[str]:
    """Return the ways to finish the `incomplete` word, which follows `words`."""
    ctx = _resolve_context(root(), {"obj": options}, "hp", words)
    command_or_param, incomplete = _resolve_incomplete(ctx, words, incomplete)
    return [item.value for item in command_or_param.shell_complete(ctx, incomplete)]


@cache
def root() -> Command:
    """Return `hp` itself, which builds the commands under it as they are asked for."""
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(
        name="hp",
        cls=_Group,
        context_settings=settings,
        invoke_without_command=True,
        rich_markup_mode=None,  # rich help is slow to import, and drops what is in square brackets
    )
    app.callback(**_help_in(hp.__doc__))(hp)
    return get_command(app)


@cache
def command(name: str, *, scripted: bool = False) -> Command:
    """Return a command such as `fight end`, or a family such as `fight`.

    A `scripted` command is for `parse_line`, and lacks `--help` and the common options.
    """
    built: Command
    if name in FAMILIES:
        built = _Group(name=name, rich_markup_mode=None, **_help_in(FAMILIES[name]))
    else:
        function = catalogue.function_of(name)
        app = typer.Typer(rich_markup_mode=None, add_completion=False)
        register = app.command(
            name.split()[-1],
            cls=_Command,
            add_help_option=not scripted,
            **_help_in(function.__doc__),
        )
        register(function)
        built = get_command(app)
    if not scripted:
        built.params += _common_params()
    return built


def _help_in(docstring: str | None) -> dict[str, Any]:
    """Return the description and the examples in a docstring, under Typer's names for them."""
    description, _, examples = inspect.cleandoc(docstring or "").partition("\n\nExample:\n")
    return {"help": description, "epilog": examples}


def _common_params() -> list[Parameter]:
    return [param for param in root().params if param.name in COMMON_OPTIONS]


def own_params(of: Command) -> list[TyperArgument | TyperOption]:
    """Return a command's arguments and options, without the common and the hidden ones."""
    params = [param for param in of.params if isinstance(param, TyperArgument | TyperOption)]
    return [param for param in params if param.name not in COMMON_OPTIONS and not param.hidden]


def own_options(of: Command) -> list[TyperOption]:
    return [param for param in own_params(of) if isinstance(param, TyperOption)]


def arguments(of: Command) -> list[str]:
    """Return a command's arguments as its usage line shows them."""
    return [str(param.metavar) for param in of.params if isinstance(param, TyperArgument)]


class _BaseCommand(Command):
    """Takes the common options wherever they stand, and offers only what the rules allow."""

    context_class = typer.Context

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        """Parse the words, and move each common option to `ctx.obj`, which is the `Options`."""
        remaining = super().parse_args(ctx, args)
        for name in COMMON_OPTIONS:
            value = ctx.params.pop(name, None)
            if value == "" and not ctx.resilient_parsing:  # as from a variable that is not set
                raise BadInput(f"--{name} needs a value.", "Give one, or leave the option out.")
            if value and ctx.obj is not None:
                setattr(ctx.obj, name, Path(value) if name == "file" else value)
        return remaining

    def shell_complete(self, ctx: Context, incomplete: str) -> list[CompletionItem]:
        items = super().shell_complete(ctx, incomplete)
        return [item for item in items if _is_offered(ctx, item.value)]

    def get_help(self, ctx: Context) -> str:
        from . import help

        assert isinstance(ctx, typer.Context)
        return help.on_command(ctx)


def _is_offered(ctx: Context, word: str) -> bool:
    """Return whether the party's rules allow a command or an option after the words so far."""
    return not is_turned_off(f"{ctx.command_path} {word}".removeprefix("hp "), ctx.obj)


class _Command(_BaseCommand, TyperCommand):
    """A command that has a function, such as `hp damage` or `hp fight start`."""

    def make_parser(self, ctx: Context) -> _OptionParser:
        # Parsing is "resilient" during Tab completion, when nothing may be refused.
        parser = _OptionParser(ctx) if ctx.resilient_parsing else _StrictParser(ctx)
        for param in self.get_params(ctx):
            param.add_to_parser(parser, ctx)
        return parser

    def collect_usage_pieces(self, ctx: Context) -> list[str]:
        return [*arguments(self), "[OPTIONS]"]


class _Group(_BaseCommand, TyperGroup):
    """A word that has commands under it: `hp` itself, or a family such as `hp fight`."""

    @property
    def family(self) -> str:
        """The name of the family, which is empty for `hp` itself."""
        return self.name if self.name in FAMILIES else ""

    def list_commands(self, ctx: Context) -> list[str]:
        return catalogue.words_after(self.family)

    def get_command(self, ctx: Context, cmd_name: str) -> Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return command(f"{self.family} {cmd_name}".lstrip())

    def resolve_command(
        self, ctx: Context, args: list[str]
    ) -> tuple[str | None, Command | None, list[str]]:
        """Return the name and the command that the first word means, and the words left for it."""
        try:
            name, rest = catalogue.split_name(args, self.family)
        except BadInput:
            if ctx.resilient_parsing:
                return None, None, args
            raise
        return name, self.get_command(ctx, name), rest

    def shell_complete(self, ctx: Context, incomplete: str) -> list[CompletionItem]:
        """Offer the commands, and the first argument of a default member, as after `hp c`."""
        items = super().shell_complete(ctx, incomplete)
        if self.family in DEFAULT_MEMBERS:
            default_member = command(f"{self.family} {DEFAULT_MEMBERS[self.family]}")
            items += default_member.params[0].shell_complete(ctx, incomplete)
        return items


class _StrictParser(_OptionParser):
    """Reads `-1d6` as an argument, and refuses an option that is given two different values.

    Typer's own parser would split `-1d6` into flags, and silently keep the last value.
    """

    def _process_opts(self, arg: str, state: _ParsingState) -> None:
        """Take in one word that starts with a dash."""
        if looks_like_amount(arg):
            state.largs.append(arg)
            return
        is_word = len(arg) > 2 and arg[1:].isalpha()
        if is_word and arg[1:].lower() in known_names():  # `-frightened` is not `-f rightened`
            raise BadInput(f"There is no option {arg}.")

        earlier_values = dict(state.opts)
        earlier_count = len(state.order)
        super()._process_opts(arg, state)
        for option in state.order[earlier_count:]:
            if option.opts[0] in _TAKE_SEVERAL_NAMES:
                _mark_following_words(state.rargs, option.opts[0])
            name = option.name or ""
            first = earlier_values.get(name)
            # A repeatable option holds a list, and a flag a truth value.
            is_second_value = isinstance(first, str) and fold(first) != fold(state.opts[name])
            if is_second_value and name not in COMMON_OPTIONS:
                raise _given_twice(option.opts, earlier_values[name], state.opts[name])


def _mark_following_words(words: list[str], flag: str) -> None:
    """Mark the words up to the next option as ones that may be further names for this option."""
    for index, word in enumerate(words):
        if word.startswith("-"):
            return
        marked = AfterOption(word)
        marked.flag = flag
        words[index] = marked


def _given_twice(flags: Sequence[str], first: str, second: str) -> BadInput:
    """Return the error for an option with two values. Each correction deletes one of them."""
    corrections = [
        Correction(f"{flag}{joint}{value}", "")
        for value in (second, first)
        for flag in flags
        for joint in " ="
    ]
    cause = f"{flags[0]} is given twice, as {first} and as {second}."
    return Ambiguous(cause, "Give it once.", corrections=corrections)


class LineParser:
    """Turns a command's words into its action, with Typer's own parser, types and errors.

    Typer would build a parser and work out every default for each line of a script. Here that is
    done once.
    """

    def __init__(self, name: str) -> None:
        self._command = command(name, scripted=True)
        self._ctx = typer.Context(self._command, info_name=f"hp {name}")
        self._parser = self._command.make_parser(self._ctx)
        self._required = {param for param in self._command.params if param.required}
        self._defaults = {
            str(param.name): param.process_value(self._ctx, param.get_default(self._ctx))
            for param in self._command.params
            if not param.required
        }

    def parse(self, words: list[str], options: Options) -> Action:
        """Return the action for the words after the command's name, or raise Typer's error."""
        assert self._command.callback
        self._ctx.obj = options
        values = self._values(words)
        with self._ctx:  # a command may ask for the current context
            action: Action = self._command.callback(**values)
        return action

    def _values(self, words: list[str]) -> dict[str, Any]:
        given, extra_words, given_params = self._parser.parse_args(list(words))
        if extra_words or not self._required.issubset(given_params):  # Typer words the error
            return self._command.make_context(self._ctx.info_name, list(words)).params

        values = dict(self._defaults)
        for param in given_params:
            assert param.name
            if given[param.name] is not None or param.required:
                values[param.name] = param.process_value(self._ctx, given[param.name])
        return values


_line_parser = cache(LineParser)


def usage_error(error: typer.TyperException) -> BadInput:
    """Return one of Typer's errors as ours, with a correction if an option is misspelled."""
    ctx = getattr(error, "ctx", None)
    hint = f"See `{ctx.command_path if ctx else 'hp'} -h`."
    # An option where the command should stand, as in `-5 gold`, is no command either.
    kind = UnknownCommand if ctx and ctx.command is root() else BadInput
    if not isinstance(error, NoSuchOption):
        return kind(_describe(error), hint)

    flag = error.option_name
    others = set(error.possibilities or ()) - {"--help"}
    similar = sorted(other for other in others if not ctx or _is_offered(ctx, other))
    cause = f"There is no option {flag}."
    if similar:
        cause += f" Did you mean {listing(similar, 'or')}?"
    likely = closest(flag, similar, cutoff=0.8)
    return kind(cause, hint, corrections=[Correction(flag, likely)] if likely else [])


def _describe(error: typer.TyperException) -> str:
    message = error.format_message().rstrip(".")
    if isinstance(error, BadOptionUsage):
        problem = "needs a value after it" if "requires" in message else "takes no value"
        return f"{error.option_name} {problem}."
    if isinstance(error, MissingParameter):
        if error.ctx and isinstance(error.param, TyperArgument):
            # With NAME... before AMOUNT, Typer would blame the wrong one.
            usage = " ".join([error.ctx.command_path, *arguments(error.ctx.command)])
            return f"Something is missing. The command is `{usage}`."
    elif isinstance(error, typer.BadParameter) and error.param:
        return _describe_bad_value(error.param, error.message)

    # These errors have no class of their own.
    if extra := re.fullmatch(r"Got unexpected extra argument\(s\) \((.*)\)", message, re.DOTALL):
        return f"The command has no use for '{extra[1]}'."
    if message == "Missing command":
        return "The rest of the command is missing."
    return f"{message}."


def _describe_bad_value(param: Parameter, message: str) -> str:
    name = str(param.metavar).strip("[].") if isinstance(param, TyperArgument) else param.opts[0]
    if isinstance(param.type, IntRange):
        wanted = f"a whole number from {param.type.min:,} to {param.type.max:,}"
    elif isinstance(param.type, IntParamType):
        wanted = "a whole number"
    else:
        return f"{name} cannot be used. {message.rstrip('.')}."
    value, _, _ = message.rpartition(" is not ")  # the error keeps the value only in its message
    return f"{name} cannot be {value}. Give {wanted}."
