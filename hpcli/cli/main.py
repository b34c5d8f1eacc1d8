"""The one way in, and the one boundary at which errors become messages and exit codes."""

import errno
import io
import os
import re
import sys
from collections.abc import Sequence

import typer

from hpcli.display.data import print_json, report_json
from hpcli.display.hints import explain
from hpcli.display.report import Report, complain, show, warn
from hpcli.rules.errors import BadInput, BadParty, HpError, Message
from hpcli.storage.disk import reason

from . import transaction, tree
from .actions import Action, Move, Options, Question


def run(words: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8, where Windows would give it a code page.
        chosen = sys.stdout.isatty() or "PYTHONIOENCODING" in os.environ
        sys.stdout.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
    options, code = Options(words), 0
    try:
        try:
            code = _perform(options)
        except HpError as error:
            code = error.exit_code
            message = explained(error, options)
            complain(f"Error: {message}")
            if options.json or "--json" in words:  # parsing may have stopped short of it
                print_json({"error": {"code": code, "message": message}})
        print(end="", flush=True)
    except OSError as cause:
        # Output that stays buffered would fail again at exit.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if not _is_closed_pipe(cause):
            complain(f"Error: the output cannot be written: {reason(cause)}.")
            code = code or (0 if options.saved else BadParty.exit_code)
    return code


def explained(error: HpError, options: Options) -> str:
    """The message, with the lines that would work. The players' view is given no guess at who is there."""
    if "--players" in options.words or not (error.corrections or isinstance(error, BadInput)):
        return explain(error)
    from .guesses import likely_lines

    return explain(error, likely_lines(error, options))


def _perform(options: Options) -> int:
    action = _parse(options)
    if isinstance(action, int):
        return action
    report: Report | None
    try:
        if isinstance(action, Move):
            report = transaction.play(options, [(transaction.Line(), action)])
        elif isinstance(action, Question):
            report = transaction.ask(options, action)
        else:
            report = action.do(options)
    except OSError as cause:
        if _is_closed_pipe(cause):
            raise
        raise BadParty(
            f"{cause.filename or 'A file'}: {reason(cause)}.", "Check it and its folder."
        ) from None
    warn(
        Message(event.text, event.hint or "")
        for event in (report.events if report else ())
        if event.kind == "warning"
    )
    if report and options.json:
        print_json(report_json(report))
    elif report and not options.quiet:
        show(report, brief=options.brief)
    return 0


def _parse(options: Options) -> Action | int:
    """The action, or an exit code where help or the like has been printed."""
    words = options.words
    if any(re.search("[\ud800-\udfff]", word) for word in words):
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
        from hpcli.cli.commands.party import status

        return status()
    return action


def _is_closed_pipe(cause: OSError) -> bool:
    on_windows = sys.platform == "win32" and cause.errno == errno.EINVAL and cause.filename is None
    return on_windows or isinstance(cause, BrokenPipeError)
