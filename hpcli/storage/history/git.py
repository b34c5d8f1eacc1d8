"""Talking to the real `git` about one party file."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from hpcli.rules.errors import BadInput, HpError
from hpcli.storage import disk

# What git keeps in its folder while an operation waits for the user.
_OPERATIONS = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or a `git am`",
    "MERGE_HEAD": "a merge",
    "REVERT_HEAD": "a revert",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "sequencer": "a series of reverts or cherry-picks",
    "BISECT_LOG": "a bisection",
}
# Git runs this in a shell. Where hp is gone or fails, our side alone must not pass for the result.
_DRIVER = (
    "{program} git merge %O %A %B || {{ grep -q '^<<<<<<< ' %A && exit 1;"
    " echo 'hp failed, so git merges by lines. Run `hp check` and `hp git setup`.' >&2;"
    " git merge-file -L ours -L base -L theirs %A %O %B; }}"
)


class CommitFailed(HpError):
    """The party is saved, but git did not commit it."""

    exit_code = 4


class Repository:
    """The work tree that a party file is in."""

    def __init__(self, party_file: Path, purpose: str) -> None:
        file = party_file.resolve()
        self._folder, self._environment = file.parent, _environment()
        found = self._git("rev-parse", "--show-toplevel")
        if found.returncode:
            absent = not any((folder / ".git").exists() for folder in file.parents)
            cause = f"{purpose} needs a git repository. Git says:\n{_said(found)}"
            raise BadInput(cause + "\nRun `git init` to make one." * absent)
        self._path = self._ask("rev-parse", "--show-prefix") + file.name
        self._folder = Path(os.fsdecode(found.stdout).removesuffix("\n"))

    def commit(self, message: str) -> None:
        """Commit the party file alone. Whatever else is staged stays staged."""
        if operation := self._under_way():
            raise CommitFailed(
                f"The party is saved, but not committed: git is in the middle of {operation}.",
                "Finish that, and commit then. Aborting it may discard this change.",
            )
        name = f":(literal){self._path}"
        done = self._git("add", "--intent-to-add", "--", name)
        if not done.returncode:
            if not self._git(
                "diff", "--quiet", "--no-textconv", "--no-ext-diff", "HEAD", "--", name
            ).returncode:
                return  # the change brought the file back to what is committed
            done = self._git("commit", "--quiet", "--only", "--file=-", "--", name, given=message)
        if done.returncode:
            raise CommitFailed(f"The party is saved, but not committed. Git says:\n{_said(done)}")

    def _under_way(self) -> str | None:
        own = self._folder / self._ask("rev-parse", "--git-dir", error=CommitFailed)
        operation = next(
            (name for file, name in _OPERATIONS.items() if (own / file).exists()), None
        )
        return operation or (
            "a conflict" if self._ask("ls-files", "--unmerged", error=CommitFailed) else None
        )

    def ends_of(self, revisions: str) -> tuple[str, str | None]:
        """The two revisions of `A..B` or `A...B`, as `git diff` reads them. A single one has no second."""
        ends = re.fullmatch(r"([^:{]*?)(\.\.\.?)([^:{]*)", revisions)
        if not ends:
            return revisions, None
        first, last = ends[1] or "HEAD", ends[3] or "HEAD"
        if ends[2] == "...":
            first = self._ask(
                "merge-base", self._object(first, "commit"), self._object(last, "commit")
            )
        return first, last

    def show(self, revision: str) -> str | None:
        """The party file's text in a revision, as a checkout would give it. None if it is not there."""
        if revision == "HEAD" and self._git("rev-parse", "--verify", "--quiet", "HEAD").returncode:
            return None  # nothing is committed yet
        tree = self._object(revision, "tree")
        path = next(
            (
                path
                for path in self._names()
                if self._ask("ls-tree", tree, "--", f":(literal){path}")
            ),
            None,
        )
        if path is None:
            return None
        label = f"{path} in {revision}"
        disk.require_small(int(self._ask("cat-file", "-s", f"{tree}:{path}")), label)
        return disk.decode(self._output("cat-file", "--filters", f"{tree}:{path}"), label)

    def _object(self, revision: str, kind: str) -> str:
        named = (
            self._git("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
            .stdout.decode()
            .strip()
        )
        found = self._git("rev-parse", "--verify", "--quiet", f"{named}^{{{kind}}}")
        if not named.isalnum() or found.returncode:  # `^HEAD` is a set of revisions
            raise BadInput(
                f"Git knows no revision {revision!r}.",
                "Name a commit, branch or tag, such as HEAD~1.",
            )
        return found.stdout.decode().strip()

    def _names(self) -> Iterator[str]:
        """The file's path, and then those that it had before each `git mv`."""
        yield (path := self._path)
        moves = self._ask("diff", "--cached", "-M", "-z", "--name-status", "--diff-filter=R").split(
            "\0"
        )
        path = dict(zip(moves[2::3], moves[1::3], strict=True)).get(path, path)
        history = self._ask(
            "log",
            "--follow",
            "-z",
            "--name-only",
            "--format=",
            "--no-show-signature",
            "--",
            f":(literal){path}",
        )
        yield from dict.fromkeys(filter(None, history.split("\0")))

    def register_merge_driver(self) -> None:
        # Git may be run by a program whose PATH has no hp.
        program = shutil.which("hp", path=Path(sys.executable).parent) or shutil.which("hp") or "hp"
        driver = _DRIVER.format(program=shlex.quote(Path(program).as_posix()).replace("%", "%%"))
        self._ask("config", "--local", "merge.hp.name", "hp party files, field by field")
        self._ask("config", "--local", "merge.hp.driver", driver)
        pattern = re.sub(r"[*?\[\\]", r"\\\g<0>", f"/{self._path}")
        if re.search(r'[\s"]', pattern):
            pattern = '"' + re.sub(r'["\\]', r"\\\g<0>", pattern).replace("\n", "\\n") + '"'
        line = os.fsencode(f"{pattern} merge=hp")
        attributes = self._folder / self._ask("rev-parse", "--git-path", "info/attributes")
        attributes.parent.mkdir(exist_ok=True)
        lines = attributes.read_bytes().splitlines() if attributes.exists() else []
        if line not in lines:
            attributes.write_bytes(b"\n".join([*lines, line, b""]))

    def _ask(self, *arguments: str, error: type[HpError] = BadInput) -> str:
        return os.fsdecode(self._output(*arguments, error=error)).removesuffix("\n")

    def _output(self, *arguments: str, error: type[HpError] = BadInput) -> bytes:
        done = self._git(*arguments)
        if done.returncode:
            raise error(f"Git says: {_said(done)}")
        return done.stdout

    def _git(self, *arguments: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
        command = ["git", *arguments]
        try:
            return subprocess.run(
                command,
                cwd=self._folder,
                env=self._environment,
                input=given.encode(),
                capture_output=True,
            )
        except OSError as cause:
            raise BadInput(
                f"Git cannot be run: {disk.reason(cause)}.", "Install it, and put it on the PATH."
            ) from None


def _environment() -> dict[str, str]:
    """Git gives a hook GIT_DIR alone, under which the party's folder would pass for the top of the tree."""
    places = ("GIT_DIR", "GIT_WORK_TREE")
    if all(name in os.environ for name in places):
        return os.environ | {name: os.path.abspath(os.environ[name]) for name in places}
    return {
        name: value for name, value in os.environ.items() if name not in (*places, "GIT_INDEX_FILE")
    }


def _said(done: subprocess.CompletedProcess[bytes]) -> str:
    return (done.stderr or done.stdout).decode(
        errors="replace"
    ).strip() or f"exit code {done.returncode}"
