"""What the benchmark can time: a whole process, and a line or a key in the shell."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from select import select
from typing import NamedTuple

HP = [shutil.which("hp", path=Path(sys.executable).parent) or "hp"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("HP_")}
SHOW_CURSOR = b"\x1b[?25h"  # it ends each redraw
CTRL_C = b"\x03"
READ_SIZE = 65536
_PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Job(NamedTuple):
    """A command, and the folder to run it in."""

    folder: Path
    command: list[str]
    prepare: list[str] | None = None  # run before each timing, and not timed
    exit_code: int = 0

    def run(self) -> None:
        """Run the command, and throw away its output."""
        done = subprocess.run(
            self.command,
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if done.returncode != self.exit_code:
            sys.exit(f"{self.command} ended with {done.returncode}: {done.stderr.decode()}")

    def seconds(self) -> float:
        """Run the command, and return how long it took."""
        if self.prepare:
            Job(self.folder, self.prepare).run()
        start = time.perf_counter()
        self.run()
        return time.perf_counter() - start

    def peak_mebibytes(self) -> float:
        """Run the command, and return the most memory that it used."""
        # A child's peak starts at its parent's size, so a small process has to start it.
        command = [sys.executable, "-c", _PRINT_PEAK, *self.command]
        peak = subprocess.check_output(command, cwd=self.folder, env=ENVIRONMENT)
        # macOS counts in bytes, and Linux in KiB.
        units_per_mebibyte = 2**20 if sys.platform == "darwin" else 2**10
        return int(peak) / units_per_mebibyte


class ShellLine:
    """A line to type into `hp shell`, which runs on a pseudo-terminal until it is closed."""

    def __init__(self, folder: Path, words: list[str]) -> None:
        import termios

        self._line = " ".join(words).encode()
        self._terminal, shell_end = os.openpty()
        termios.tcsetwinsize(shell_end, (24, 80))
        self._process = subprocess.Popen(
            [*HP, "shell"],
            cwd=folder,
            env=ENVIRONMENT | {"TERM": "xterm"},
            stdin=shell_end,
            stdout=shell_end,
            stderr=shell_end,
        )
        os.close(shell_end)
        self._wait_for(SHOW_CURSOR)

    def seconds(self) -> float:
        """Type the line, and return the time from Enter until the new screen is drawn."""
        os.write(self._terminal, self._line)
        self._skip_echo()
        start = time.perf_counter()
        os.write(self._terminal, b"\r")
        self._wait_for(SHOW_CURSOR)
        return time.perf_counter() - start

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def cpu_seconds_after(self, idle_seconds: float) -> float:
        """Leave the shell idle for a time and end it. Return all the CPU time that it has used."""
        time.sleep(idle_seconds)
        self._process.kill()
        _, _, usage = os.wait4(self._process.pid, 0)
        return usage.ru_utime + usage.ru_stime

    def _skip_echo(self) -> None:
        """Read until the shell has written nothing for a tenth of a second."""
        while True:
            readable, _, _ = select([self._terminal], [], [], 0.1)
            if not readable:
                return
            os.read(self._terminal, READ_SIZE)

    def _wait_for(self, wanted: bytes) -> None:
        """Read until the shell has written these bytes."""
        output = b""
        while wanted not in output:
            output += os.read(self._terminal, READ_SIZE)


class ShellKey(ShellLine):
    """The last key of a line that changes somebody's HP, and which is never played."""

    def seconds(self) -> float:
        """Type all but the last key, and return the time from that key until its preview."""
        os.write(self._terminal, CTRL_C + self._line[:-1])
        self._skip_echo()
        start = time.perf_counter()
        os.write(self._terminal, self._line[-1:])
        self._wait_for(b"HP")
        return time.perf_counter() - start


class ShellAfterAbandoning(ShellLine):
    """A line that is typed and rubbed out while its preview is being worked out."""

    _hits = itertools.count(1)  # each differs, since the shell remembers its last preview

    def seconds(self) -> float:
        """Type the line, and return the time from clearing it until the preview of a hit."""
        os.write(self._terminal, CTRL_C + self._line)
        self._skip_echo()
        start = time.perf_counter()
        os.write(self._terminal, CTRL_C + b"damage c1 %d" % next(self._hits))
        self._wait_for(b"HP")
        return time.perf_counter() - start
