"""From the words of a line to its report, or to the message that says why there is none."""

import errno
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from hpcli.display.hints import explain
from hpcli.display.report import Report, warn
from hpcli.rules.errors import BadInput, BadParty, HpError, Message
from hpcli.storage.disk import error_reason

from . import transaction, tree
from .actions import Action, Chore, Move, Options, Question, Script

_INTERRUPTED = 130  # what Typer returns for Ctrl-C
_SURROGATE = "[\ud800-\udfff]"  # what Python makes of a byte that it cannot decode


def parse(options: Options) -> Action | None:
    """Return the action that `options.words` ask for, and store the common options in `options`.

    Return None if there is nothing left to do, because help or the like has been printed.
    """
    words = options.words
    for word in words:
        if not word.isascii() and re.search(_SURROGATE, word):
            raise BadInput("The command line is not valid text.", "Check the terminal's encoding.")
    if words and words[0] in ("-h", "--help", "help"):
        words = [*words[1:], "--help"]

    result = _call_typer(words, options)
    if result is None:  # `hp` alone shows the party
        from .commands.party import status

        return status()
    if result == _INTERRUPTED:
        raise KeyboardInterrupt
    if isinstance(result, int):
        return None
    return result


def _call_typer(words: list[str], options: Options) -> Action | int | None:
    """Return the named command's action, None if none is named, or a code if Typer exits early."""
    try:
        result: Action | int | None = tree.root().main(
            words, prog_name="hp", standalone_mode=False, obj=options
        )
    except typer.TyperException as error:
        raise tree.usage_error(error) from None
    except SystemExit as stop:
        # Typer answers a closed pipe with exit code 1, which here means "refused".
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        raise
    return result


def perform(action: Move | Question | Chore | Script, options: Options) -> Report | None:
    """Carry out an action, print its warnings, and return its report if it has one."""
    report: Report | None
    with explaining_file_errors():
        if isinstance(action, Move):
            report = transaction.play(options, [(transaction.Line(), action)])
        elif isinstance(action, Question):
            report = transaction.ask(options, action)
        elif isinstance(action, Script):
            from .scripting import play_script

            report = play_script(action, options)
        else:
            report = action.do(options)

    if report is not None:
        warnings = [event for event in report.events if event.kind == "warning"]
        warn(Message(event.text, event.hint or "") for event in warnings)
    return report


@contextmanager
def explaining_file_errors() -> Iterator[None]:
    """Turn an `OSError` into a `BadParty` that names the file. A closed pipe passes through."""
    try:
        yield
    except OSError as cause:
        if is_closed_pipe(cause):
            raise
        filename = cause.filename or "A file"
        raise BadParty(f"{filename}: {error_reason(cause)}.", "Check it and its folder.") from None


def error_message(error: HpError, options: Options) -> str:
    """Return the message for an error, with the command lines that were likely meant."""
    if "--players" in options.words:  # a guess could name a hidden foe
        return explain(error)
    if not error.corrections and not isinstance(error, BadInput):
        return explain(error)

    from .guesses import likely_lines

    return explain(error, likely_lines(error, options))


def is_closed_pipe(cause: OSError) -> bool:
    """Return whether an error means that the reader of our output has gone, as `head` does."""
    if isinstance(cause, BrokenPipeError):
        return True
    return sys.platform == "win32" and cause.errno == errno.EINVAL and cause.filename is None
