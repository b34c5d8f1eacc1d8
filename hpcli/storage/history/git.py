"""Talking to the real `git` about one party file."""

import os
import re
import signal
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


class CommitFailed(HpError):
    """The party is saved, but git did not commit it."""

    exit_code = 4


class Repository:
    """The work tree that a party file is in."""

    def __init__(self, party_file: Path, purpose: str, *, no_terminal: bool = False) -> None:
        """Find the work tree, or raise a BadInput which says that `purpose` needs one.

        With `no_terminal`, git and its hooks cannot ask a question and wait for the answer.
        """
        self._no_terminal = no_terminal
        file = party_file.resolve()
        self._folder = file.parent
        self._environment = _environment()
        top_level = self._run("rev-parse", "--show-toplevel")
        if top_level.returncode != 0:
            cause = f"{purpose} needs a git repository. Git says:\n{_error_text(top_level)}"
            if not disk.is_in_git(file):
                cause += "\nRun `git init` to make one."
            raise BadInput(cause)
        prefix = self._text("rev-parse", "--show-prefix")
        self.path = prefix + file.name
        self._chronicle = disk.chronicle_folder(file)
        self._chronicle_path = prefix + self._chronicle.name
        # From here on git runs at the top of the tree, where `path` starts.
        self._folder = Path(os.fsdecode(top_level.stdout).removesuffix("\n"))

    def commit(self, message: str) -> None:
        """Commit the party file and any chronicle. Whatever else is staged stays staged."""
        operation = self._operation_in_progress()
        if operation:
            raise CommitFailed(
                f"The party is saved, but not committed: git is in the middle of {operation}.",
                "Finish that, and commit then. Aborting it may discard this change.",
            )
        files = ["--", _pathspec(self.path)]
        if self._chronicle.is_dir() and any(self._chronicle.iterdir()):
            files.append(_pathspec(self._chronicle_path))
        self._run_commit_step("add", "--intent-to-add", *files)
        diff = self._run("diff", "--quiet", "--no-textconv", "--no-ext-diff", "HEAD", *files)
        if diff.returncode == 0:
            return  # the change brought the file back to what is committed
        self._run_commit_step("commit", "--quiet", "--only", "--file=-", *files, stdin=message)

    def _run_commit_step(self, *arguments: str, stdin: str = "") -> None:
        """Run git, and raise CommitFailed if it fails."""
        result = self._run(*arguments, stdin=stdin)
        if result.returncode != 0:
            raise CommitFailed(
                f"The party is saved, but not committed. Git says:\n{_error_text(result)}"
            )

    def _operation_in_progress(self) -> str | None:
        """Return what git is in the middle of, such as "a merge", or None."""
        git_folder = self._folder / self._text("rev-parse", "--git-dir", error=CommitFailed)
        for file_name, operation in _OPERATIONS.items():
            if (git_folder / file_name).exists():
                return operation
        if self._text("ls-files", "--unmerged", error=CommitFailed):
            return "a conflict"
        return None

    def split_range(self, revisions: str) -> tuple[str, str | None]:
        """Return the two revisions of `A..B` or `A...B`, as `git diff` reads them.

        For a single revision, the second is None.
        """
        match = re.fullmatch(r"([^:{]*?)(\.\.\.?)([^:{]*)", revisions)
        if not match:
            return revisions, None
        first, dots, last = match.groups()
        first = first or "HEAD"
        last = last or "HEAD"
        if dots == "...":
            first_commit = self._object_id(first, "commit")
            last_commit = self._object_id(last, "commit")
            first = self._text("merge-base", first_commit, last_commit)
        return first, last

    def show(self, revision: str) -> str | None:
        """Return the party file's text as a checkout of the revision would give it, or None."""
        if revision == "HEAD" and not self._has_commits():
            return None
        tree = self._object_id(revision, "tree")
        path = self._path_in(tree)
        if path is None:
            return None
        label = f"{path} in {revision}"
        blob = f"{tree}:{path}"
        size = int(self._text("cat-file", "-s", blob))
        disk.require_small(size, label)
        content = self._output("cat-file", "--filters", blob)
        return disk.decode(content, label)

    def last_commit_with(self, line_start: str, chronicle_files: list[str]) -> str | None:
        """Return the last commit that adds or removes a line that starts so, in these files."""
        if not self._has_commits():
            return None
        files = [_pathspec(f"{self._chronicle_path}/{name}") for name in chronicle_files]
        search = ["--no-show-signature", "--no-patch", f"-G^{re.escape(line_start)}"]
        return self._text("log", "-1", "--format=%H", *search, "--", *files) or None

    def chronicle_files_added_by(self, commit: str) -> set[str]:
        """Return the names of the chronicle's files that a commit begins."""
        options = ["--root", "--no-commit-id", "--name-only", "--diff-filter=A", "-r", "-z"]
        paths = self._text("diff-tree", *options, commit, "--", _pathspec(self._chronicle_path))
        return {path.rpartition("/")[2] for path in paths.split("\0")}

    def _has_commits(self) -> bool:
        head = self._run("rev-parse", "--verify", "--quiet", "HEAD")
        return head.returncode == 0

    def _object_id(self, revision: str, kind: str) -> str:
        """Return the hash of a revision's "commit" or "tree". Raise BadInput if it has none."""
        parsed = self._run("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        revision_id = parsed.stdout.decode().strip()
        found = self._run("rev-parse", "--verify", "--quiet", revision_id + "^{" + kind + "}")
        if not revision_id.isalnum() or found.returncode != 0:  # `^HEAD` is a set of revisions
            raise BadInput(
                f"Git knows no revision {revision!r}.",
                "Name a commit, branch or tag, such as HEAD~1.",
            )
        return found.stdout.decode().strip()

    def _path_in(self, tree: str) -> str | None:
        """Return the path that the party file has in a tree, or None if it is not there."""
        for path in self._known_paths():
            if self._text("ls-tree", tree, "--", _pathspec(path)):
                return path
        return None

    def _known_paths(self) -> Iterator[str]:
        """Yield the party file's path, and then those that it had before each `git mv`."""
        yield self.path
        file = _pathspec(self._path_before_staged_move())
        history = self._text(
            "log", "--follow", "-z", "--name-only", "--format=", "--no-show-signature", "--", file
        )
        for path in dict.fromkeys(history.split("\0")):
            if path:
                yield path

    def _path_before_staged_move(self) -> str:
        """Return the party file's path as it was before any `git mv` that is not yet committed."""
        moves = self._text("diff", "--cached", "-M", "-z", "--name-status", "--diff-filter=R")
        fields = moves.split("\0")  # three for each move: its status, the old path and the new
        old_paths = fields[1::3]
        new_paths = fields[2::3]
        moved_from = dict(zip(new_paths, old_paths, strict=True))
        return moved_from.get(self.path, self.path)

    def configure(self, key: str, value: str) -> None:
        """Set one of git's settings, in this clone alone."""
        self._text("config", "--local", key, value)

    def own_file(self, name: str) -> Path:
        """Return the path of a file in git's own folder, such as `info/attributes`."""
        return self._folder / self._text("rev-parse", "--git-path", name)

    def _text(self, *arguments: str, error: type[HpError] = BadInput) -> str:
        """Return git's output as text, without its last line end. Raise `error` if git fails."""
        output = self._output(*arguments, error=error)
        return os.fsdecode(output).removesuffix("\n")

    def _output(self, *arguments: str, error: type[HpError] = BadInput) -> bytes:
        """Return git's output. Raise `error` if git fails."""
        result = self._run(*arguments)
        if result.returncode != 0:
            raise error(f"Git says: {_error_text(result)}")
        return result.stdout

    def _run(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[bytes]:
        """Run git and return its result, whatever its exit code."""
        try:
            git = subprocess.Popen(
                ["git", *arguments],
                cwd=self._folder,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=self._no_terminal,
            )
        except OSError as cause:
            raise BadInput(
                f"Git cannot be run: {disk.error_reason(cause)}.",
                "Install it, and put it on the PATH.",
            ) from None
        with git:
            try:
                stdout, stderr = git.communicate(stdin.encode())
            except KeyboardInterrupt:
                if self._no_terminal and sys.platform != "win32":
                    os.killpg(git.pid, signal.SIGINT)  # so that git removes its locks
                raise
        return subprocess.CompletedProcess(git.args, git.returncode, stdout, stderr)


def _pathspec(path: str) -> str:
    """Return an argument that git takes as this very path, and not as a pattern."""
    return f":(literal){path}"


def _environment() -> dict[str, str]:
    """Return the environment in which git finds the right work tree from the party's folder."""
    environment = dict(os.environ)
    if "GIT_DIR" in environment and "GIT_WORK_TREE" in environment:
        for name in ("GIT_DIR", "GIT_WORK_TREE"):
            environment[name] = os.path.abspath(environment[name])
    else:
        # A hook is given GIT_DIR alone, under which any folder passes for the top of the tree.
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
            environment.pop(name, None)
    return environment


def _error_text(result: subprocess.CompletedProcess[bytes]) -> str:
    """Return what git printed as it failed, or else its exit code."""
    output = result.stderr or result.stdout
    text = output.decode(errors="replace").strip()
    return text or f"exit code {result.returncode}"
