"""`hp shell` in a terminal that cannot move its cursor: a prompt, and each answer below it."""

import shutil
import sys
from contextlib import suppress

from hpcli.cli.actions import Options
from hpcli.display.report import Report, show

from .session import Session


def run_plain_shell(options: Options) -> None:
    """Play what is typed until the user leaves, and print the table whenever it has changed."""
    session = Session(options, sys.stdout.encoding)
    session.panes.resize(*shutil.get_terminal_size())
    print("Type commands without hp. `help` lists them, and `quit` leaves.")
    shown = None
    with suppress(EOFError):
        while True:
            if session.party != shown:
                show(Report(party=session.party, before=shown))
                shown = session.party
            typed = _read_line()
            if not session.play(session.choice(typed) or typed):
                return
            if typed.strip():
                for line in session.panes.latest_lines()[1:]:  # the first repeats what was typed
                    print("".join(segment.text for segment in line))


def _read_line() -> str:
    """Return the next line, or an empty one after Ctrl-C."""
    try:
        return input("> ")
    except KeyboardInterrupt:
        print()
        return ""
