"""Tests are written as users work: a party file, and commands typed at it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest
import tomli

from hpcli.main import run

ROOT = Path(__file__).parents[1]
EXAMPLE = (ROOT / "party.example.toml").read_text(encoding="utf-8")
PROGRAM = [sys.executable, "-m", "hpcli"]

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links or signals")
# For a longer run: HP_TEST_SEEDS=500 pytest
seeds = pytest.mark.parametrize("seed", range(int(os.environ.get("HP_TEST_SEEDS", "12"))))
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Table:
    """A folder with a party file in it. Calling it runs a command that must succeed."""

    def __init__(self, folder, capsys):
        self.folder, self.file, self._capsys = folder, folder / "party.toml", capsys
        self.journal = folder / ".hp" / "party.toml.journal"

    def write(self, text):
        """An indented block is set flush. Anything else stays as it is, CRLF included."""
        self.file.write_bytes(
            (dedent(text).lstrip("\n") if text.startswith("\n ") else text).encode()
        )
        return self

    def party(self, rules="", foes=None, **characters):
        """Write a party from the insides of inline tables."""
        text = f"[rules]\n{dedent(rules)}\n"
        for side, creatures in (("characters", characters), ("foes", foes or {})):
            text += f"[{side}]\n" + "".join(
                f"{key} = {{ {fields} }}\n" for key, fields in creatures.items()
            )
        return self.write(text)

    @property
    def text(self):
        return self.file.read_bytes().decode()

    @property
    def data(self):
        return tomli.loads(self.text)

    def edit(self, old, new):
        assert old in self.text
        self.file.write_bytes(self.text.replace(old, new, 1).encode())

    def attempt(self, command):
        code = run(shlex.split(command) if isinstance(command, str) else command)
        return Result(code, *self._capsys.readouterr())

    def __call__(self, *commands):
        for command in commands:
            result = self.attempt(command)
            assert result.code == 0, (command, result.err)
        return result.out

    def json(self, command="status"):
        return json.loads(self(f"--json {command}"))

    def told(self, command):
        return " ".join(event["text"] for event in self.json(command)["events"])

    def sheet(self, key, fields):
        """The values of the named fields, with conditions by name."""
        party = self.json()["party"]
        sheet = (party["characters"] | party["foes"])[key]
        sheet["conditions"] = [condition["name"] for condition in sheet.get("conditions", ())]
        values = tuple(sheet[field] for field in fields.split())
        return values if len(values) > 1 else values[0]

    def fails(self, command, code):
        """The message of a command that must fail with this code and change nothing."""
        before = self.file.read_bytes() if self.file.exists() else None
        result = self.attempt(command)
        assert result.code == code, result
        assert (self.file.read_bytes() if self.file.exists() else None) == before
        assert "Error: " in result.err
        return result.err

    def spawn(self, command, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen([*PROGRAM, *shlex.split(command)], **options)


def offers(refusal):
    """The lines that a refusal suggests, whether it has one or a numbered list."""
    found = re.findall(r"(?m)^Try `hp (.*)`\.$|^  [1-9]\. hp (.*)$", refusal)
    return [single or numbered for single, numbered in found]


def git(*arguments):
    done = subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def merged(hp, base, ours, theirs):
    """The merge driver's exit code, and the text that it leaves."""
    for name, text in (("base", base), ("ours", ours), ("theirs", theirs)):
        Path(name).write_bytes(text.encode())
    return hp.attempt("git merge base ours theirs").code, Path("ours").read_bytes().decode()


@pytest.fixture
def hp(tmp_path, monkeypatch, capsys):
    for name in list(os.environ):
        if name.startswith(("HP_", "GIT_", "MAKE")) or name in (
            "SOURCE_DATE_EPOCH",
            "NO_COLOR",
            "FORCE_COLOR",
            "TTY_COMPATIBLE",
        ):
            monkeypatch.delenv(name)
    identity = {
        f"GIT_{role}_{part}": "gm@example.com"
        for role in ("AUTHOR", "COMMITTER")
        for part in ("NAME", "EMAIL")
    }
    settings = {
        "COLUMNS": "80",
        "HP_SEED": "tests",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CEILING_DIRECTORIES": str(tmp_path.parent),
    }
    for name, value in (settings | identity).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    return Table(tmp_path, capsys)


@pytest.fixture
def example(hp):
    return hp.write(EXAMPLE)


@pytest.fixture
def repo(example):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git("init", "-q", "-b", "main")
    git("add", "party.toml")
    git("commit", "-q", "-m", "Begin")
    return example


@pytest.fixture
def open_shell():
    """A function that takes the arguments of `Terminal`. What it opens is closed afterwards."""
    from terminal import Terminal  # which skips the test where there is no POSIX terminal

    opened = []

    def open_terminal(*arguments, **options):
        terminal = Terminal(*arguments, **options)
        opened.append(terminal)
        return terminal

    yield open_terminal
    for terminal in opened:
        terminal.close()
