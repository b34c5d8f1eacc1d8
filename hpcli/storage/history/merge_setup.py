"""Registering hp with git, as the merge driver of a party file."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from .git import Repository

# Git runs this in a shell. Where hp is gone or fails, our side alone must not pass for the result.
_DRIVER = (
    "{program} git merge --marker-size %L %O %A %B || {{ grep -Eq '^<{{%L}} ' %A && exit 1;"
    " echo 'hp failed, so git merges by lines. Run `hp check` and `hp git setup`.' >&2;"
    " git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; }}"
)
# Where two branches have merged each other, git first merges their common ancestors into one.
# Its `binary` driver would go back to an older one, and count the supplies used since then twice.
_ANCESTOR_DRIVER = "{program} git merge --ancestor %O %A %B || cp %O %A"


def register_merge_driver(repository: Repository) -> None:
    """Make git merge the party file with hp, in this clone alone."""
    program = _program()
    repository.configure("merge.hp.name", "hp party files, field by field")
    repository.configure("merge.hp.driver", _DRIVER.format(program=program))
    repository.configure("merge.hp-ancestor.name", "common ancestors of hp party files")
    repository.configure("merge.hp-ancestor.driver", _ANCESTOR_DRIVER.format(program=program))
    repository.configure("merge.hp.recursive", "hp-ancestor")

    line = os.fsencode(f"{_attribute_pattern(repository.path)} merge=hp")
    attributes = repository.own_file("info/attributes")
    attributes.parent.mkdir(exist_ok=True)
    lines = []
    if attributes.exists():
        lines = attributes.read_bytes().splitlines()
    if line not in lines:
        lines.append(line)
        attributes.write_bytes(b"\n".join(lines) + b"\n")


def _program() -> str:
    """Return hp as it is spelled in a driver's shell command."""
    # It has hp's full path, because git may be run by a program whose PATH has no hp.
    beside_python = shutil.which("hp", path=Path(sys.executable).parent)
    program = beside_python or shutil.which("hp") or "hp"
    quoted = shlex.quote(Path(program).as_posix())
    return quoted.replace("%", "%%")


def _attribute_pattern(path: str) -> str:
    """Return the pattern that matches this path alone in git's attributes file."""
    pattern = re.sub(r"[*?\[\\]", r"\\\g<0>", f"/{path}")
    needs_quotes = re.search(r'[\s"]', pattern)
    if not needs_quotes:
        return pattern
    escaped = re.sub(r'["\\]', r"\\\g<0>", pattern).replace("\n", "\\n")
    return f'"{escaped}"'
