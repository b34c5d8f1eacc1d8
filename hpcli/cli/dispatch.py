"""From the words of a line to its report, or to the message that says why there is none."""

import errno
import re
import sys

import typer

from hpcli.display.hints import explain
from hpcli.display.report import Report, warn
from hpcli.rules.errors import BadInput, BadParty, HpError, Message
from hpcli.storage.disk import reason

from . import transaction, tree
from .actions import Action, Move, Options, Question

_INTERRUPTED = 130  # what Typer returns for Ctrl-C


def perform(options: Options) -> Report | None:
    """None where help or the like has been printed."""
    action = _parse(options)
    try:
        if isinstance(action, Move):
            report: Report | None = transaction.play(options, [(transaction.Line(), action)])
        elif isinstance(action, Question):
            report = transaction.ask(options, action)
        else:
            report = action.do(options) if action else None
    except OSError as cause:
        if is_closed_pipe(cause):
            raise
        raise BadParty(
            f"{cause.filename or 'A file'}: {reason(cause)}.", "Check it and its folder."
        ) from None
    events = report.events if report else ()
    warn(Message(event.text, event.hint or "") for event in events if event.kind == "warning")
    return report


def _parse(options: Options) -> Action | None:
    words = options.words
    if any(not word.isascii() and re.search("[\ud800-\udfff]", word) for word in words):
        raise BadInput("The command line is not valid text.", "Check the terminal's encoding.")
    if words[:1] in (["-h"], ["--help"], ["help"]):
        words = [*words[1:], "--help"]
    try:
        action: Action | int | None = tree.root().main(
            words, prog_name="hp", standalone_mode=False, obj=options
        )
    except typer.TyperException as error:
        raise tree.misuse(error) from None
    except SystemExit as stop:
        # Typer answers a closed pipe with exit code 1, which here means "refused".
        raise stop.__context__ if isinstance(stop.__context__, BrokenPipeError) else stop from None
    if action is None:
        from .commands.party import status

        return status()
    if action == _INTERRUPTED:
        raise KeyboardInterrupt
    return None if isinstance(action, int) else action


def explained(error: HpError, options: Options) -> str:
    """The message, with the lines that would work. The players' view is given no guess at who is there."""
    if "--players" in options.words or not (error.corrections or isinstance(error, BadInput)):
        return explain(error)
    from .guesses import likely_lines

    return explain(error, likely_lines(error, options))


def is_closed_pipe(cause: OSError) -> bool:
    on_windows = sys.platform == "win32" and cause.errno == errno.EINVAL and cause.filename is None
    return on_windows or isinstance(cause, BrokenPipeError)
