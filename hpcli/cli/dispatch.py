"""Carrying out a line of the command line or the shell, and wording its error if it fails."""

import errno
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import typer

from hpcli.display.hints import explain
from hpcli.display.report import Report, warn
from hpcli.files.disk import error_reason
from hpcli.model.errors import BadInput, BadParty, HpError, Message

from . import actions, typer_adapter
from .actions import DRY_RUN, Chore, OpenShell, Options, Question
from .catalogue import is_turned_off
from .lines import SEPARATOR, suggested_lines
from .resolver import Command, is_for_players, resolve

_SURROGATE = "[\ud800-\udfff]"  # what Python makes of a byte that it cannot decode


def run_line(options: Options) -> Report | OpenShell | None:
    """Carry out `options.words`, print any warnings, and return the report if there is one.

    Only the caller can open the shell, so that request is returned.
    """
    if any(not word.isascii() and re.search(_SURROGATE, word) for word in options.words):
        raise BadInput("The command line is not valid text.", "Check the terminal's encoding.")
    typer_adapter.apply_common_options(options)
    perform = partial(_perform, options)
    parse = typer_adapter.parse_command_line
    with explaining_file_errors(), suppress(typer.Exit):  # which follows help or the like
        return resolve(options.own_words, options, options.load_party, perform, parse)
    return None


def _perform(
    options: Options, commands: list[Command], read_as: list[str]
) -> Report | OpenShell | None:
    """Carry out one command, or play several as one step of undo."""
    action = commands[0].action if len(commands) == 1 else None
    if isinstance(action, OpenShell):
        options.require_own_terminal("hp shell")
        return action
    if isinstance(action, Chore):
        report = _do_chore(options, action)
    elif isinstance(action, Question):
        report = actions.ask(options, action)
    else:
        from . import transaction

        report = transaction.play(options, [command.in_script() for command in commands])

    if report is not None:
        warnings = [event for event in report.events if event.kind == "warning"]
        warn(Message(event.text, event.hint or "") for event in warnings)
        report = report._replace(read_as=read_as or report.read_as)
    if "--commit" in options.common_words and not options.can_commit:
        cause = "nothing was committed, since this command does not change the party."
        warn([Message(cause, "Try `hp git commit`.")])
    return report


def _do_chore(options: Options, chore: Chore) -> Report | None:
    report = chore.do(options)
    if report and chore.writes:
        if options.dry_run:
            return report._replace(events=[*report.events, DRY_RUN])
        options.saved = True
    return report


@contextmanager
def explaining_file_errors() -> Iterator[None]:
    """Turn an `OSError` into a `BadParty` that names the file. A closed pipe passes through."""
    try:
        yield
    except OSError as cause:
        if is_closed_pipe(cause):
            raise
        problem = f"{cause.filename or 'A file'}: {error_reason(cause)}."
        raise BadParty(problem, "Check it and its folder.") from None


def is_closed_pipe(cause: OSError) -> bool:
    """Return whether an error means that the reader of our output has gone, as `head` does."""
    if isinstance(cause, BrokenPipeError):
        return True
    return sys.platform == "win32" and cause.errno == errno.EINVAL and cause.filename is None


def explain_error(error: HpError, options: Options) -> tuple[str, list[str]]:
    """Return an error's message, and the lines that it offers, each with the common options."""
    likely = [] if is_for_players(options.own_words) else suggested_lines(error, options.own_words)
    common = [shlex.quote(word) for word in options.common_words]
    lines = [" ".join([line, *common]) for line in likely if _may_be_offered(line, options)]
    message = explain(error, lines)
    if likely and not lines and not error.hint:
        message += " `hp -h` lists the commands."
    return message, lines


def _may_be_offered(line: str, options: Options) -> bool:
    """Return whether each command of a suggestion was typed, or else is not turned off."""
    names = [command.removeprefix("help ").partition(" ")[0] for command in line.split(SEPARATOR)]
    return all(name in options.words or not is_turned_off(name, options) for name in names)
