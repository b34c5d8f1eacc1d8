"""Reading text files, and replacing one so that a crash leaves the old or the new."""

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hpcli.rules.errors import BadParty, HpError

MAX_BYTES = 1024 * 1024
LOCK_SECONDS = 60


def read_bytes(source: Path | BinaryIO, label: str, error: type[HpError] = BadParty) -> bytes:
    try:
        with source.open("rb") if isinstance(source, Path) else source as stream:
            return stream.read(MAX_BYTES + 1)
    except (OSError, ValueError) as cause:
        raise error(f"{label} cannot be read: {reason(cause)}.", "Check its name and permissions.") from None


def decode(content: bytes, label: str, error: type[HpError] = BadParty) -> str:
    if len(content) > MAX_BYTES:
        raise error(f"{label} is larger than the limit of 1 MiB.", "Move some of it to another file.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        line = cause.object.count(b"\n", 0, cause.start) + 1
        raise error(f"{label}: line {line} is not UTF-8.", "Save the file as UTF-8.") from None


def read_text(source: Path | BinaryIO, label: str, error: type[HpError] = BadParty) -> str:
    return decode(read_bytes(source, label, error), label, error)


def encode_like(original: bytes, text: str) -> bytes:
    return text.encode("utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8")


def reason(cause: Exception) -> str:
    return str(getattr(cause, "strerror", None) or cause).lower()


def own_file(party_file: Path, suffix: str) -> Path:
    """One of the tool's files in `.hp/`. All links to a party file share them."""
    real = party_file.resolve()
    return real.parent / ".hp" / f"{real.name}.{suffix}"


def touch_like(party_file: Path, path: Path) -> None:
    """Make a file, if there is none, that is no more open to others than the party file."""
    path.touch(stat.S_IMODE(party_file.stat().st_mode) & 0o666 | 0o600)


@contextmanager
def locked(party_file: Path) -> Iterator[None]:
    """One writer at a time. The system frees the lock of a process that is killed."""
    from threading import ThreadError

    from fasteners import InterProcessLock

    path = own_file(party_file, "lock")
    lock = InterProcessLock(path)
    try:
        path.parent.mkdir(exist_ok=True)
        ignore = path.with_name(".gitignore")
        if not ignore.exists() or not ignore.stat().st_size:
            ignore.write_text("*\n", encoding="utf-8")
        acquired = lock.acquire(timeout=LOCK_SECONDS)
    except (OSError, ThreadError) as cause:
        raise _unsaved(party_file, cause) from None
    if not acquired:
        raise BadParty(
            f"Another hp has held {party_file} for {LOCK_SECONDS} seconds.", "End it, and try again."
        )
    try:
        yield
    finally:
        lock.release()


def replace(party_file: Path, content: bytes, *, expected: bytes) -> None:
    """Put new content in place of what was read, under the lock."""
    real, draft = party_file.resolve(), own_file(party_file, "new")
    if len(content) > MAX_BYTES:
        raise BadParty(f"{party_file} would grow past the limit of 1 MiB.", "Nothing changed.")
    try:
        status = real.stat()
        # A rename would succeed on a read-only file, and root may write to any.
        if not status.st_mode & 0o222 or not os.access(real, os.W_OK):
            raise BadParty(f"{party_file} is read-only. Nothing changed.", "Make it writable.")
        draft.unlink(missing_ok=True)
        touch_like(real, draft)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if hasattr(os, "chown"):
            with suppress(OSError):  # only root may give a file away
                os.chown(draft, -1, status.st_gid)
                os.chown(draft, status.st_uid, -1)
        draft.chmod(stat.S_IMODE(status.st_mode))
        # An editor takes no lock.
        if real.read_bytes() != expected:
            raise BadParty(f"{party_file} was edited while hp worked. Nothing changed.", "Try again.")
        os.replace(draft, real)
    except OSError as cause:
        raise _unsaved(party_file, cause) from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
    _sync_folder(real.parent)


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
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _unsaved(path: Path, cause: Exception) -> BadParty:
    hint = "Check the folder, its permissions and the free space."
    return BadParty(f"{path} cannot be saved: {reason(cause)}. Nothing changed.", hint)
