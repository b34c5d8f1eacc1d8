"""The one way in, and the one boundary at which errors become messages and exit codes."""

import io
import os
import sys
from collections.abc import Sequence

from hpcli.display.report import complain, show
from hpcli.rules.errors import BadParty, HpError
from hpcli.storage.disk import reason

from .actions import Options
from .dispatch import explained, is_closed_pipe, perform


def run(words: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8, where Windows would give it a code page.
        chosen = sys.stdout.isatty() or "PYTHONIOENCODING" in os.environ
        sys.stdout.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
    options, code = Options(words), 0
    try:
        try:
            report = perform(options)
            if report and options.json:
                from hpcli.display.data import print_json, report_json

                print_json(report_json(report))
            elif report and not options.quiet:
                show(report, brief=options.brief)
        except HpError as error:
            code = error.exit_code
            message = explained(error, options)
            complain(f"Error: {message}")
            if options.json or "--json" in words:  # parsing may have stopped short of it
                from hpcli.display.data import print_json

                print_json({"error": {"code": code, "message": message}})
        print(end="", flush=True)
    except OSError as cause:
        # Output that stays buffered would fail again at exit.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if not is_closed_pipe(cause):
            complain(f"Error: the output cannot be written: {reason(cause)}.")
            code = code or (0 if options.saved else BadParty.exit_code)
    return code
