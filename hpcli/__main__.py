"""The `hp` program."""

import gc
import os
import sys


def main() -> None:
    # Start-up makes many objects and no garbage, so collecting during it is waste.
    gc.disable()
    try:
        from hpcli.cli.main import run

        gc.freeze()
        gc.enable()
        gc.set_threshold(50_000)
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    # All is written and flushed. Taking the interpreter apart would add a twentieth to every command.
    os._exit(code)


if __name__ == "__main__":
    main()
