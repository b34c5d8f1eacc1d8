"""A real pseudo-terminal for the tests, whose screen pyte keeps."""

import os
import re
import shlex
import struct
import subprocess
import time
from select import select

import pyte
import pytest
from conftest import PROGRAM

fcntl, termios = (
    pytest.importorskip(name, reason="needs a POSIX terminal") for name in ("fcntl", "termios")
)


class Terminal:
    def __init__(self, hp, command="shell", size=(80, 24), term="xterm", job_control=False):
        """Start `hp` on a terminal of its own. With `job_control`, it is typed into sh."""
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self.stream, self.written = pyte.ByteStream(self.screen), b""
        self.resize(*size)
        self.modes = termios.tcgetattr(self.slave)
        environment = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        environment |= {"TERM": term, "PYTHONIOENCODING": "utf-8"}
        program = [*PROGRAM, *shlex.split(command)]
        if job_control:
            os.write(self.master, f"{shlex.join(program)}\n".encode())
            program = ["sh", "-i"]
        self.process = subprocess.Popen(
            program,
            cwd=hp.folder,
            env=environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # so that Ctrl-C reaches it
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
        )
        self.until("Type commands")

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    def read(self, seconds):
        while select([self.master], [], [], seconds)[0]:
            self.written += (data := os.read(self.master, 65536))
            self.stream.feed(data)

    def until(self, pattern):
        deadline = time.monotonic() + 30
        while not re.search(pattern, text := "\n".join(self.lines)):
            assert time.monotonic() < deadline, text
            self.read(0.05)
        return text

    def type(self, keys, until):
        os.write(self.master, keys.encode())
        return self.until(until)

    def wait(self):
        while self.process.poll() is None:
            self.read(0.05)
        self.read(0.05)
        return self.process.returncode

    def assert_restored(self):
        assert termios.tcgetattr(self.slave) == self.modes
        _, _, last_screen_switch = self.written.rpartition(b"\x1b[?1049")
        assert last_screen_switch.startswith(b"l")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)
