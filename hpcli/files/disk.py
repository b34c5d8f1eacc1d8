"""Reading text files, and replacing one so that a crash leaves the old or the new.

The functions that read call the file `label` in their messages, and raise `error`.
"""

import codecs
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from hpcli.model.errors import BadParty, HpError, Refused

_MEBIBYTE = 1024 * 1024
LOCK_SECONDS = 60
_RETRIES = 200 if sys.platform == "win32" else 0

_OWNER_READ_WRITE = 0o600
_ANY_READ_WRITE = 0o666
_ANY_WRITE = 0o222

T = TypeVar("T")


def read_bytes(
    source: Path | BinaryIO, label: str, error: type[HpError] = BadParty, mebibytes: int = 1
) -> bytes:
    """Return the content of a file or a stream, up to one byte more than the size limit."""
    try:
        file = _retry_while_busy(lambda: source.open("rb")) if isinstance(source, Path) else source
        with file:
            return file.read(mebibytes * _MEBIBYTE + 1)
    except (OSError, ValueError) as cause:
        problem = f"{label} cannot be read: {error_reason(cause)}."
        raise error(problem, "Check its name and permissions.") from None


def require_small(
    size: int, label: str, error: type[HpError] = BadParty, mebibytes: int = 1
) -> None:
    """Raise an error if a size in bytes is over the limit."""
    if size > mebibytes * _MEBIBYTE:
        problem = f"{label} is larger than the limit of {mebibytes} MiB."
        raise error(problem, "Move some of it to another file.")


def decode(content: bytes, label: str, error: type[HpError] = BadParty) -> str:
    """Return UTF-8 content as text, without any byte order mark. It must be within the limit."""
    require_small(len(content), label, error)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        line = cause.object.count(b"\n", 0, cause.start) + 1
        raise error(f"{label}: line {line} is not UTF-8.", "Save the file as UTF-8.") from None


def read_text(source: Path | BinaryIO, label: str, error: type[HpError] = BadParty) -> str:
    """Return the text of a file, a pipe or a stream."""
    return decode(read_bytes(source, label, error), label, error)


def read_regular_file(path: Path, label: str, error: type[HpError] = BadParty) -> str:
    """Return the text of an ordinary file. A pipe is refused, because reading it could hang."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise error(f"{label} is not an ordinary file.", "Name a text file.")
    return read_text(path, label, error)


def encode_like(original: bytes, text: str) -> bytes:
    """Return the text as UTF-8, with a byte order mark if the original had one."""
    return text.encode("utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8")


def error_reason(cause: Exception) -> str:
    """Return the system's words for an error, in lower case, such as "permission denied"."""
    return str(getattr(cause, "strerror", None) or cause).lower()


def sidecar_path(party_file: Path, suffix: str) -> Path:
    """Return the path of one of hp's files in `.hp/`. All links to a party file share them."""
    target = party_file.resolve()
    return target.parent / ".hp" / f"{target.name}.{suffix}"


def chronicle_folder(party_file: Path) -> Path:
    """Return where a party's chronicle is, if it has one: `party.chronicle` for `party.toml`."""
    target = party_file.resolve()
    return target.with_name(f"{target.name.removesuffix('.toml')}.chronicle")


def has_chronicle(party_file: Path, former_files: Iterable[Path] = ()) -> bool:
    """Return whether a party has a chronicle, or raise Refused if a rename has left it behind.

    That is so if one of its `former_files` is gone, and that file's chronicle is not. Until a party
    has a journal, that may be any file in its folder, or higher up in its repository.
    """
    folder = chronicle_folder(party_file)
    if folder.is_dir():
        return True
    others = [chronicle_folder(file) for file in former_files]
    if not sidecar_path(party_file, "journal").exists():
        others += folder.parent.glob("*.chronicle")
        for above in filter(is_in_git, folder.parents):
            others += above.parent.glob("*.chronicle")
    for other in others:
        owners = other.with_suffix(".toml"), other.with_suffix("")
        if other.is_dir() and not any(owner.is_file() for owner in owners):
            old, new = os.path.relpath(other), os.path.relpath(folder)
            hint = f"If it is this party's, rename it to {new}/. If not, move it elsewhere."
            raise Refused(f"{old}/ is the chronicle of a party file that is gone.", hint)
    return False


def is_in_git(path: Path) -> bool:
    """Return whether a file seems to be in a git repository, without the cost of asking git."""
    return any((folder / ".git").exists() for folder in path.resolve().parents)


def make_sidecar(party_file: Path, suffix: str) -> None:
    """Make one of hp's files, and a `.hp/` that git ignores, if they are not there."""
    path = sidecar_path(party_file, suffix)
    folder = path.parent
    with suppress(FileExistsError):
        folder.mkdir()
        parent_status = folder.parent.stat()
        # Under a sticky bit, users could not replace each other's files.
        mode = stat.S_IMODE(parent_status.st_mode) & ~stat.S_ISVTX
        _set_owner_and_mode(folder, parent_status, mode)

    gitignore = folder / ".gitignore"
    if not gitignore.exists() or gitignore.stat().st_size == 0:
        touch_like(party_file, gitignore)
        gitignore.write_text("*\n", encoding="utf-8")
    touch_like(party_file, path)


def touch_like(party_file: Path, path: Path) -> None:
    """Make a file, if there is none, that is as open to others as the party file."""
    if path.exists():
        return
    status = party_file.stat()
    mode = (status.st_mode & _ANY_READ_WRITE) | _OWNER_READ_WRITE
    path.touch(_OWNER_READ_WRITE)
    _set_owner_and_mode(path, status, mode)


def _set_owner_and_mode(path: Path, owner_like: os.stat_result, mode: int) -> None:
    """Give a file another file's owner and group, and a mode that the umask does not narrow."""
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(path, -1, owner_like.st_gid)
            os.chown(path, owner_like.st_uid, -1)
    path.chmod(mode)


@contextmanager
def locked(party_file: Path) -> Iterator[None]:
    """Hold the lock that lets one hp write at a time. The system frees it if hp is killed."""
    from locket import LockError, lock_file

    path = sidecar_path(party_file, "lock")
    if path.is_symlink():  # taking the lock empties its file
        raise BadParty(f"{path} is a link, where hp keeps its lock.", "Delete it.")
    lock = lock_file(path, timeout=LOCK_SECONDS, retry_period=0.01)
    try:
        make_sidecar(party_file, "lock")
        lock.acquire()
    except OSError as cause:
        raise _save_error(party_file, cause, suspect=path) from None
    except LockError:
        problem = f"Another hp command has kept {party_file} locked for {LOCK_SECONDS} seconds."
        raise BadParty(problem, "Let it finish or stop it, and try again.") from None
    try:
        yield
    finally:
        lock.release()


def replace(party_file: Path, content: bytes, *, expected: bytes) -> None:
    """Save new content, if the party file still holds `expected`. The caller holds the lock."""
    target = party_file.resolve()
    if len(content) > _MEBIBYTE:
        raise BadParty(f"{party_file} would grow past the limit of 1 MiB. Nothing changed.")
    # A rename would succeed on a read-only file, and root may write to any.
    marked_writable = target.stat().st_mode & _ANY_WRITE
    if not marked_writable or not os.access(target, os.W_OK):
        raise BadParty(f"{party_file} is read-only. Nothing changed.", "Make it writable.")
    _replace_through_draft(party_file, sidecar_path(party_file, "new"), content, expected)


def overwrite(path: Path, content: bytes) -> None:
    """Replace the content of a file that no lock guards, or leave it as it was."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.new")
    _replace_through_draft(path, draft, content, expected=None)


def _replace_through_draft(path: Path, draft: Path, content: bytes, expected: bytes | None) -> None:
    """Write a draft and rename it over the file, which must still hold any `expected` content."""
    target = path.resolve()
    try:
        status = target.stat()
        draft.unlink(missing_ok=True)
        draft.touch(_OWNER_READ_WRITE)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            _sync(stream.fileno())
        _set_owner_and_mode(draft, status, stat.S_IMODE(status.st_mode))
        # An editor takes no lock, so this is checked at the last moment.
        if expected is not None and target.read_bytes() != expected:
            problem = f"{path} was edited while this command ran. Nothing changed."
            raise BadParty(problem, "Try again.")
        _retry_while_busy(lambda: os.replace(draft, target))
    except OSError as cause:
        raise _save_error(path, cause) from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
    _sync_folder(target.parent)


def write_replacing(path: Path, text: str) -> None:
    """Write a whole file or none, in place of whatever has that name, and never through a link."""
    draft = path.with_name(f".{os.getpid()}.new")
    try:
        path.parent.mkdir(exist_ok=True)
        draft.write_bytes(text.encode())
        os.replace(draft, path)
    except OSError as cause:
        problem = f"{path} cannot be saved: {error_reason(cause)}."
        raise BadParty(problem, "Check its folder and the free space.") from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def create_like(party_file: Path, path: Path, content: bytes) -> None:
    """Write a whole new file or none, as open to others as the party file."""
    draft = path.with_name(f".{os.getpid()}.new")
    try:
        touch_like(party_file, draft)
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def create(path: Path, text: str) -> None:
    """Write a new file, never over another, and leave none if that fails."""
    try:
        path.touch(exist_ok=False)
    except OSError as cause:
        raise _save_error(path, cause) from None
    try:
        overwrite(path, text.encode())
    except BaseException:
        path.unlink()
        raise


def _retry_while_busy(action: Callable[[], T]) -> T:
    """Return the action's result, and on Windows try again for a while if it is denied.

    Windows refuses to rename over a file that is being read, and to read one that is being renamed.
    """
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()


def _sync(descriptor: int) -> None:
    """Wait until what was written to an open file is on the drive."""
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # not every file system can
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, where the system can: Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _save_error(path: Path, cause: Exception, suspect: Path | None = None) -> BadParty:
    """Return the error for a failed save, with a hint that names the file most likely at fault."""
    culprit = getattr(cause, "filename", None) or suspect or path
    hint = f"Check the permissions of {culprit} and its folder, and the free space."
    return BadParty(f"{path} cannot be saved: {error_reason(cause)}. Nothing changed.", hint)
