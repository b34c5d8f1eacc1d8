"""Talking to the real `git` about one party file."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from hpcli.rules.errors import BadInput, HpError
from hpcli.storage import disk


class CommitFailed(HpError):
    """The party is saved, but git did not commit it."""

    exit_code = 4


class Repository:
    """The work tree that a party file is in."""

    def __init__(self, party_file: Path, purpose: str) -> None:
        self.file = party_file.resolve()
        if self._git("rev-parse", "--is-inside-work-tree").stdout.strip() != b"true":
            raise BadInput(
                f"{purpose} needs a git repository, and {party_file} is in none.", "Run `git init`."
            )

    def commit(self, message: str) -> None:
        """Commit the party file alone. Whatever else is staged stays staged."""
        name = f":(literal){self.file.name}"
        done = self._git("add", "--intent-to-add", "--", name)
        if not done.returncode:
            if not self._git("diff", "--quiet", "HEAD", "--", name).returncode:
                return  # the change brought the file back to what is committed
            done = self._git("commit", "--quiet", "--only", "--file=-", "--", name, given=message)
        if done.returncode:
            raise CommitFailed(f"The party is saved, but not committed. Git says:\n{_said(done)}")

    def show(self, revision: str) -> str:
        """The party file's text in a revision, which is empty if it was not there yet."""
        named = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        if named.returncode and revision == "HEAD":
            return ""  # nothing is committed yet
        tree = self._git("rev-parse", "--verify", "--quiet", f"{named.stdout.decode().strip()}^{{tree}}")
        if named.returncode or tree.returncode:
            raise BadInput(
                f"Git knows no revision {revision!r}.", "Name a commit, branch or tag, such as HEAD~1."
            )
        blob = self._git("cat-file", "blob", f"{tree.stdout.decode().strip()}:./{self.file.name}")
        return disk.decode(blob.stdout, f"{self.file.name} in {revision}")

    def register_merge_driver(self) -> None:
        # Git may be run by a program whose PATH has no hp.
        program = shutil.which("hp", path=Path(sys.executable).parent) or shutil.which("hp") or "hp"
        driver = f"{shlex.quote(Path(program).as_posix()).replace('%', '%%')} git merge %O %A %B"
        self._ask("config", "--local", "merge.hp.name", "hp party files, field by field")
        self._ask("config", "--local", "merge.hp.driver", driver)
        pattern = re.sub(
            r"[*?\[\\]", r"\\\g<0>", f"/{self._ask('rev-parse', '--show-prefix')}{self.file.name}"
        )
        if re.search(r'[\s"]', pattern):
            pattern = '"' + re.sub(r'["\\]', r"\\\g<0>", pattern).replace("\n", "\\n") + '"'
        line = f"{pattern} merge=hp".encode()
        attributes = self.file.parent / self._ask("rev-parse", "--git-path", "info/attributes")
        attributes.parent.mkdir(exist_ok=True)
        lines = attributes.read_bytes().splitlines() if attributes.exists() else []
        if line not in lines:
            attributes.write_bytes(b"\n".join([*lines, line, b""]))

    def _ask(self, *arguments: str) -> str:
        done = self._git(*arguments)
        if done.returncode:
            raise BadInput(f"Git says: {_said(done)}")
        return done.stdout.decode().removesuffix("\n")

    def _git(self, *arguments: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
        command = ["git", *arguments]
        try:
            return subprocess.run(command, cwd=self.file.parent, input=given.encode(), capture_output=True)
        except OSError as cause:
            raise BadInput(
                f"Git cannot be run: {disk.reason(cause)}.", "Install it, and put it on the PATH."
            ) from None


def _said(done: subprocess.CompletedProcess[bytes]) -> str:
    return (done.stderr or done.stdout).decode(errors="replace").strip() or f"exit code {done.returncode}"
