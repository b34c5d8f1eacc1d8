"""Reading text files, and replacing one so that a crash leaves the old or the new."""

import codecs
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from hpcli.rules.errors import BadParty, HpError

MAX_BYTES = 1024 * 1024
LOCK_SECONDS = 60
_RETRIES = 200 if sys.platform == "win32" else 0

T = TypeVar("T")


def read_bytes(
    source: Path | BinaryIO, label: str, error: type[HpError] = BadParty, mebibytes: int = 1
) -> bytes:
    try:
        with (
            _patiently(lambda: source.open("rb")) if isinstance(source, Path) else source as stream
        ):
            return stream.read(mebibytes * MAX_BYTES + 1)
    except (OSError, ValueError) as cause:
        raise error(
            f"{label} cannot be read: {reason(cause)}.", "Check its name and permissions."
        ) from None


def require_small(
    size: int, label: str, error: type[HpError] = BadParty, mebibytes: int = 1
) -> None:
    if size > mebibytes * MAX_BYTES:
        raise error(
            f"{label} is larger than the limit of {mebibytes} MiB.",
            "Move some of it to another file.",
        )


def decode(content: bytes, label: str, error: type[HpError] = BadParty, mebibytes: int = 1) -> str:
    require_small(len(content), label, error, mebibytes)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        line = cause.object.count(b"\n", 0, cause.start) + 1
        raise error(f"{label}: line {line} is not UTF-8.", "Save the file as UTF-8.") from None


def read_text(source: Path | BinaryIO, label: str, error: type[HpError] = BadParty) -> str:
    return decode(read_bytes(source, label, error), label, error)


def read_file(path: Path, label: str, error: type[HpError] = BadParty, mebibytes: int = 1) -> str:
    """For a file that hp opens unasked, and so must not wait on as it would on a pipe."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise error(f"{label} is not an ordinary file.", "Name a text file.")
    return decode(read_bytes(path, label, error, mebibytes), label, error, mebibytes)


def encode_like(original: bytes, text: str) -> bytes:
    return text.encode("utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8")


def reason(cause: Exception) -> str:
    return str(getattr(cause, "strerror", None) or cause).lower()


def own_file(party_file: Path, suffix: str) -> Path:
    """One of the tool's files in `.hp/`. All links to a party file share them."""
    real = party_file.resolve()
    return real.parent / ".hp" / f"{real.name}.{suffix}"


def touch_like(party_file: Path, path: Path) -> None:
    """Make a file, if there is none, that is as open to others as the party file."""
    if not path.exists():
        status = party_file.stat()
        path.touch(0o600)
        _share(path, status, status.st_mode & 0o666 | 0o600)


def _share(path: Path, like: os.stat_result, mode: int) -> None:
    """The umask must not lock out the others who use the folder."""
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(path, -1, like.st_gid)
            os.chown(path, like.st_uid, -1)
    path.chmod(mode)


@contextmanager
def locked(party_file: Path) -> Iterator[None]:
    """One writer at a time. The system frees the lock of a process that is killed."""
    from threading import ThreadError

    from fasteners import InterProcessLock

    path = own_file(party_file, "lock")
    lock = InterProcessLock(path)
    try:
        make_own_file(party_file, "lock")
        acquired = lock.acquire(timeout=LOCK_SECONDS)
    except (OSError, ThreadError) as cause:
        raise _unsaved(party_file, cause, path) from None
    if not acquired:
        raise BadParty(
            f"Another hp has held {party_file} for {LOCK_SECONDS} seconds.",
            "End it, and try again.",
        )
    try:
        yield
    finally:
        lock.release()


def make_own_file(party_file: Path, suffix: str) -> None:
    """Make one of the tool's files, and `.hp/` for it, if they are not there."""
    folder = (path := own_file(party_file, suffix)).parent
    with suppress(FileExistsError):
        folder.mkdir()
        status = folder.parent.stat()
        _share(folder, status, stat.S_IMODE(status.st_mode) & ~stat.S_ISVTX)
    ignore = folder / ".gitignore"
    if not ignore.exists() or not ignore.stat().st_size:
        touch_like(party_file, ignore)
        ignore.write_text("*\n", encoding="utf-8")
    touch_like(party_file, path)


def replace(party_file: Path, content: bytes, *, expected: bytes) -> None:
    """Put new content in place of what was read, under the lock."""
    real = party_file.resolve()
    if len(content) > MAX_BYTES:
        raise BadParty(f"{party_file} would grow past the limit of 1 MiB. Nothing changed.")
    # A rename would succeed on a read-only file, and root may write to any.
    if not real.stat().st_mode & 0o222 or not os.access(real, os.W_OK):
        raise BadParty(f"{party_file} is read-only. Nothing changed.", "Make it writable.")
    with _drafted(party_file, own_file(party_file, "new"), content):
        # An editor takes no lock.
        if real.read_bytes() != expected:
            raise BadParty(
                f"{party_file} was edited while hp worked. Nothing changed.", "Try again."
            )


def overwrite(path: Path, content: bytes) -> None:
    """Write a whole file that no lock guards, or leave it as it was."""
    real = path.resolve()
    with _drafted(path, real.with_name(f".{real.name}.{os.getpid()}.new"), content):
        pass


@contextmanager
def _drafted(path: Path, draft: Path, content: bytes) -> Iterator[None]:
    """Write a draft, let the caller object, and rename it over the file."""
    real = path.resolve()
    try:
        status = real.stat()
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            _sync(stream.fileno())
        _share(draft, status, stat.S_IMODE(status.st_mode))
        yield
        _patiently(partial(os.replace, draft, real))
    except OSError as cause:
        raise _unsaved(path, cause) from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
    _sync_folder(real.parent)


def _patiently(action: Callable[[], T]) -> T:
    """Windows refuses to rename over a file that is being read, and to read one that is being renamed."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # not every file system can
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def put(path: Path, text: str) -> None:
    """Write a whole file or none, in place of whatever has that name, and never through a link."""
    draft = path.with_name(f".{os.getpid()}.new")
    try:
        path.parent.mkdir(exist_ok=True)
        draft.write_bytes(text.encode())
        os.replace(draft, path)
    except OSError as cause:
        raise BadParty(
            f"{path} cannot be saved: {reason(cause)}.", "Check its folder and the free space."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def create(path: Path, text: str) -> None:
    """Write a new file, never over another, and leave none if that fails."""
    try:
        with path.open("xb") as stream:
            try:
                stream.write(text.encode())
                stream.flush()
            except BaseException:
                with suppress(OSError):
                    stream.close()
                path.unlink()
                raise
    except OSError as cause:
        raise _unsaved(path, cause) from None


def _sync_folder(folder: Path) -> None:
    """Make the rename outlast a power cut, where the system can: Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _unsaved(path: Path, cause: Exception, suspect: Path | None = None) -> BadParty:
    culprit = getattr(cause, "filename", None) or suspect or path
    hint = f"Check the permissions of {culprit} and its folder, and the free space."
    return BadParty(f"{path} cannot be saved: {reason(cause)}. Nothing changed.", hint)
