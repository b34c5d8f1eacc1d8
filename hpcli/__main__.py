"""The `hp` program."""

import gc
import sys


def main() -> None:
    # Start-up makes many objects and no garbage, so collecting during it, and again at exit, is waste.
    gc.disable()
    try:
        from hpcli.cli.main import run

        gc.freeze()
        gc.enable()
        gc.set_threshold(50_000)
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
