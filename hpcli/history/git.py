"""Talking to the real `git` about one party file."""

import glob
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hpcli.files import disk
from hpcli.model.errors import BadInput, HpError

_NOT_COMMITTED = "The party is saved, but not committed"
# What git keeps while an operation waits for the user: a reference, or else a file of its own.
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
    "git merge --marker-size %L %O %A %B || { grep -Eq '^<{%L} ' %A && exit 1;"
    " echo 'hp failed, so git merges by lines. Run `hp check` and `hp git setup`.' >&2;"
    " git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; }"
)
# Where two branches have merged each other, git first merges their common ancestors into one.
# Its `binary` driver would go back to an older one, and count the supplies used since then twice.
_ANCESTOR_DRIVER = "git merge --ancestor %O %A %B || cp %O %A"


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
        self._file = party_file.resolve()
        self._folder = self._file.parent
        self._environment = _environment()
        top_level = self._run("rev-parse", "--show-toplevel")
        if top_level.returncode != 0:
            cause = f"{purpose} needs a git repository. Git says:\n{_error_text(top_level)}"
            if not disk.is_in_git(self._file):
                cause += "\nRun `git init` to make one."
            raise BadInput(cause)
        self._prefix = self._text("rev-parse", "--show-prefix")
        self._path = self._prefix + self._file.name
        # From here on git runs at the top of the tree, where those paths start.
        self._folder = Path(os.fsdecode(top_level.stdout).removesuffix("\n"))

    def commit(self, message: str, folders: Sequence[str] = (), *, write: bool = True) -> list[str]:
        """Commit the party file, any chronicle, and these folders beside them.

        Return the names of those that had changed. Whatever else is staged stays staged.
        """
        names = [self._file.name, disk.chronicle_folder(self._file).name, *folders]
        try:
            if operation := self._operation_in_progress():
                raise CommitFailed(
                    f"{_NOT_COMMITTED}: git is in the middle of {operation}.",
                    "Finish that, and commit then. Aborting it may discard this change.",
                )
            changed = [name for name in names if self._has_changed(self._prefix + name, add=write)]
            if changed and write:
                paths = [self._prefix + name for name in changed]
                # The other half of a `git mv` goes along, or the commit would have both names.
                moves = self._staged_moves().items()
                paths += [old for new, old in moves if any(map(Path(new).is_relative_to, paths))]
                files = map(_pathspec, paths)
                self._output("commit", "--quiet", "--only", "-F-", "--", *files, stdin=message)
        except BadInput as error:
            raise CommitFailed(f"{_NOT_COMMITTED}. {error}") from None
        return changed

    def _has_changed(self, path: str, *, add: bool) -> bool:
        """Return whether a file or folder is not as in HEAD. With `add`, track its new files."""
        files = ["--", _pathspec(path)]
        # It is an error for git to ignore the party file, but it may ignore a bestiary.
        ignoring = [] if path == self._path else ["--exclude-standard"]
        if self._text("ls-files", "--others", *ignoring, *files):
            if add:
                self._output("add", "--intent-to-add", *files)
            return True
        head = "HEAD" if self._knows("HEAD") else "--cached"
        diff = self._run("diff", "--quiet", "--no-textconv", "--no-ext-diff", head, *files)
        return diff.returncode != 0

    def _operation_in_progress(self) -> str | None:
        git_folder = self._folder / self._text("rev-parse", "--git-dir")
        for name, operation in _OPERATIONS.items():
            # Only git can find a reference, which is no file in a reftable repository.
            if self._knows(name) if name.endswith("_HEAD") else (git_folder / name).exists():
                return operation
        return "a conflict" if self._text("ls-files", "--unmerged") else None

    def has_no_change_since(self, time: str) -> bool:
        """Return whether the party file is as committed, and git keeps no later version of it.

        A later version is on any branch or in the stash, and was committed at this time or after.
        """
        if self._has_changed(self._path, add=False):
            return False
        file = ["--full-history", "--", _pathspec(self._path)]
        blob = self._text("rev-parse", f"HEAD:{self._path}")
        search = ["--no-show-signature", "-m", "--no-patch", f"--find-object={blob}"]
        first_with_it = self._text("log", "--format=%H", *search, *file).rpartition("\n")[2]
        return not self._text("rev-list", "--all", f"^{first_with_it}", f"--since={time}", *file)

    def split_range(self, revisions: str) -> tuple[str, str | None]:
        """Return the ends of `A..B` or `A...B` as `git diff` reads them, or a revision and None."""
        match = re.fullmatch(r"([^:{]*?)(\.\.\.?)([^:{]*)", revisions)
        if not match:
            return revisions, None
        first, dots, last = match.groups()
        first = first or "HEAD"
        last = last or "HEAD"
        if dots == "...":
            commits = [self._object_id(end, "commit") for end in (first, last)]
            first = self._text("merge-base", *commits)
        return first, last

    def show(self, revision: str) -> str | None:
        """Return the party file's text as a checkout of the revision would give it, or None."""
        if revision == "HEAD" and not self._knows("HEAD"):
            return None
        tree = self._object_id(revision, "tree")
        for path in self._known_paths():
            if self._text("ls-tree", tree, "--", _pathspec(path)):
                label = f"{path} in {revision}"
                blob = f"{tree}:{path}"
                disk.require_small(int(self._text("cat-file", "-s", blob)), label)
                return disk.decode(self._output("cat-file", "--filters", blob), label)
        return None

    def last_commit_with(self, line_start: str, chronicle_files: list[str]) -> str | None:
        """Return the last commit that adds or removes a line that starts so, in these files."""
        if not self._knows("HEAD"):
            return None
        # They are sought in any folder, so that renaming the chronicle adds no line.
        files = [f":(glob)**/{glob.escape(name)}" for name in chronicle_files]
        search = ["--no-show-signature", "--no-patch", "-M", f"-G^{re.escape(line_start)}"]
        return self._text("log", "-1", "--format=%H", *search, "--", *files) or None

    def files_added_by(self, commit: str) -> set[str]:
        """Return the names of the files that a commit begins, without their folders."""
        options = ["--root", "--no-commit-id", "--name-only", "--diff-filter=A", "-r", "-z"]
        paths = self._text("diff-tree", *options, commit)
        return {path.rpartition("/")[2] for path in paths.split("\0")}

    def _knows(self, reference: str) -> bool:
        return self._run("rev-parse", "--verify", "--quiet", reference).returncode == 0

    def _object_id(self, revision: str, kind: str) -> str:
        """Return the hash of a revision's "commit" or "tree". Raise BadInput if it has none."""
        parsed = self._run("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        revision_id = parsed.stdout.decode().strip()
        found = self._run("rev-parse", "--verify", "--quiet", revision_id + "^{" + kind + "}")
        if not revision_id.isalnum() or found.returncode != 0:  # `^HEAD` is a set of revisions
            cause = f"Git knows no revision {revision!r}."
            raise BadInput(cause, "Name a commit, branch or tag, such as HEAD~1.")
        return found.stdout.decode().strip()

    def known_files(self) -> list[Path]:
        """Return the party file, and where it was before each `git mv`."""
        return [self._folder / path for path in self._known_paths()] if self._knows("HEAD") else []

    def _known_paths(self) -> Iterator[str]:
        """Yield the party file's path, and then those that it had before each `git mv`."""
        yield self._path
        committed_path = self._staged_moves().get(self._path, self._path)
        options = ["--follow", "-z", "--name-only", "--format=", "--no-show-signature"]
        history = self._text("log", *options, "--", _pathspec(committed_path))
        yield from filter(None, dict.fromkeys(history.split("\0")))

    def _staged_moves(self) -> dict[str, str]:
        """Return the old path of each file whose move is not committed yet, by its new path."""
        staged = self._text("diff", "--cached", "-M", "-z", "--name-status", "--diff-filter=R")
        fields = staged.split("\0")  # three for each move: its status, the old path and the new
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def register_merge_driver(self) -> None:
        """Make git merge the party file with hp, in this clone alone."""
        # It has hp's full path, because git may be run by a program whose PATH has no hp.
        found = shutil.which("hp", path=Path(sys.executable).parent) or shutil.which("hp") or "hp"
        program = shlex.quote(Path(found).as_posix()).replace("%", "%%")
        settings = {
            "merge.hp.name": "hp party files, field by field",
            "merge.hp.driver": f"{program} {_DRIVER}",
            "merge.hp-ancestor.name": "common ancestors of hp party files",
            "merge.hp-ancestor.driver": f"{program} {_ANCESTOR_DRIVER}",
            "merge.hp.recursive": "hp-ancestor",
        }
        for key, value in settings.items():
            self._text("config", "--local", key, value)

        line = os.fsencode(f"{_attribute_pattern(self._path)} merge=hp")
        attributes = self._folder / self._text("rev-parse", "--git-path", "info/attributes")
        attributes.parent.mkdir(exist_ok=True)
        lines = attributes.read_bytes().splitlines() if attributes.exists() else []
        if line not in lines:
            attributes.write_bytes(b"\n".join([*lines, line]) + b"\n")

    def _text(self, *arguments: str) -> str:
        """Return git's output as text, without its last line end. Raise `BadInput` if git fails."""
        return os.fsdecode(self._output(*arguments)).removesuffix("\n")

    def _output(self, *arguments: str, stdin: str = "") -> bytes:
        result = self._run(*arguments, stdin=stdin)
        if result.returncode != 0:
            raise BadInput(f"Git says:\n{_error_text(result)}")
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
            problem = f"Git cannot be run: {disk.error_reason(cause)}."
            raise BadInput(problem, "Install it, and put it on the PATH.") from None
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


def _attribute_pattern(path: str) -> str:
    """Return the pattern that matches this path alone in git's attributes file."""
    pattern = re.sub(r"[*?\[\\]", r"\\\g<0>", f"/{path}")
    if not re.search(r'[\s"]', pattern):
        return pattern
    escaped = re.sub(r'["\\]', r"\\\g<0>", pattern).replace("\n", "\\n")
    return f'"{escaped}"'


def _environment() -> dict[str, str]:
    """Return the environment in which git finds the right work tree from the party's folder."""
    # A setting such as GIT_LITERAL_PATHSPECS would change what `_pathspec` means.
    environment = {name: value for name, value in os.environ.items() if "_PATHSPECS" not in name}
    if "GIT_DIR" in environment and "GIT_WORK_TREE" in environment:
        for name in ("GIT_DIR", "GIT_WORK_TREE"):
            environment[name] = os.path.abspath(environment[name])
    else:
        # A hook is given GIT_DIR alone, under which any folder passes for the top of the tree.
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
            environment.pop(name, None)
    return environment


def _error_text(result: subprocess.CompletedProcess[bytes]) -> str:
    output = (result.stderr or result.stdout).expandtabs(4)  # a tab would be printed as `\t`
    return output.decode(errors="replace").strip() or f"exit code {result.returncode}"
