"""The `hp` program."""

import gc
import os
import sys


def main() -> None:
    """Run the command line, and end the process with its exit code."""
    # Start-up makes many objects and no garbage, so collecting during it is waste.
    gc.disable()
    try:
        from hpcli.cli.main import run

        gc.freeze()
        gc.enable()
        gc.set_threshold(50_000)
        exit_code = run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    # All is written and flushed. An orderly shutdown would add a twentieth to every command.
    os._exit(exit_code)


if __name__ == "__main__":
    main()
