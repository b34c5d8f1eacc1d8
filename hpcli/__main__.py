"""The `hp` program."""

import gc
import os
import sys


def main() -> None:
    """Run the command line, and end the process with its exit code."""
    # Start-up makes many objects and no garbage, so collecting during it is waste.
    gc.disable()
    try:
        from .main import run

        gc.freeze()
        gc.enable()
        gc.set_threshold(50_000)
        exit_code = run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    if _is_being_measured():
        sys.exit(exit_code)
    # All is written and flushed. An orderly shutdown would add a twentieth to every command.
    os._exit(exit_code)


def _is_being_measured() -> bool:
    """Return whether coverage or a profiler is running, which writes its file only at the end."""
    if sys.gettrace() or sys.getprofile():
        return True
    return "coverage" in sys.modules or "_lsprof" in sys.modules  # they may use sys.monitoring


if __name__ == "__main__":
    main()
