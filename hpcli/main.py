"""The one way in, and the one boundary at which errors become messages and exit codes."""

import io
import os
import sys
from collections.abc import Sequence

from hpcli.cli import dispatch
from hpcli.cli.actions import OpenShell, Options
from hpcli.display.report import print_error, print_readings, show
from hpcli.files.disk import error_reason
from hpcli.model.errors import BadInput, BadParty, HpError


def run(words: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    _set_output_encoding()
    options = Options(words)
    exit_code = 0
    try:
        try:
            _run_command(options)
        except HpError as error:
            exit_code = error.exit_code
            _print_error(error, options)
        print(end="", flush=True)
    except OSError as cause:
        _discard_output()
        if not dispatch.is_closed_pipe(cause):
            print_error(f"Error: the output cannot be written: {error_reason(cause)}.")
            if exit_code == 0 and not options.saved:
                exit_code = BadParty.exit_code
    return exit_code


def _run_command(options: Options) -> None:
    result = dispatch.run_line(options)
    if result is None:
        return
    if isinstance(result, OpenShell):
        _open_shell(options)
    elif options.json:
        from hpcli.display.json_output import print_json, report_json

        print_json(report_json(result))
    elif options.quiet:
        print_readings(result)
    else:
        show(result, brief=options.brief)


def _open_shell(options: Options) -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise BadInput("The shell needs a terminal.", "To play lines from a pipe, use `hp run -`.")

    if os.environ.get("TERM") in ("dumb", "unknown"):
        from hpcli.shell.plain import run_plain_shell as run_shell
    else:
        from hpcli.shell.prompt import run_shell

    with dispatch.explaining_file_errors():
        run_shell(options)


def _print_error(error: HpError, options: Options) -> None:
    """Print an error on standard error, and under `--json` on standard output too."""
    message, _ = dispatch.explain_error(error, options)
    print_error(f"Error: {message}")
    # Parsing may have failed before it reached `--json`.
    if options.json or "--json" in options.words:
        from hpcli.display.json_output import print_json

        print_json({"error": {"code": error.exit_code, "message": message}})


def _set_output_encoding() -> None:
    """Write UTF-8 to a file or a pipe, where Windows would use a code page."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if sys.stdout.isatty() or "PYTHONIOENCODING" in os.environ:
        sys.stdout.reconfigure(errors="backslashreplace")
    else:
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def _discard_output() -> None:
    """Point standard output at nothing, so that what is still buffered cannot fail at exit."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
