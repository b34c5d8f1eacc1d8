"""Finding the files to import, and choosing the reader for each."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from hpcli.files import disk
from hpcli.model.errors import BadInput
from hpcli.model.words import listing

from . import json_files, spreadsheet
from .fields import Found, prose
from .headings import Headings

MAX_MEBIBYTES = 32
STANDARD_INPUT = Path("-")

_SUFFIXES = (".json", ".md", ".markdown", ".txt", ".csv", ".tsv")


class NoStatBlock(BadInput):
    """A text has no stat block in it. In a folder of notes, that is not worth a warning."""


def find_files(path: Path) -> list[Path]:
    """Return the file that is named, or the files at any depth in a folder that can be imported."""
    if path != STANDARD_INPUT and not path.exists():
        raise BadInput(f"{path} does not exist.", "Check its name.")
    if path == STANDARD_INPUT or not path.is_dir():
        return [path]
    return list(_importable_files(path))


def _importable_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_hidden = _has_hidden_part(path.relative_to(folder).parts)
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not is_hidden:
            yield path


def _has_hidden_part(parts: Iterable[str]) -> bool:
    return any(part.startswith(".") for part in parts)


def label_of(path: Path) -> str:
    """Return what messages call a file."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_file(path: Path, headings: Headings, encoding: str | None = None) -> list[Found]:
    """Return the monsters in a file. Raise `BadInput` if it cannot be read, or holds none."""
    label = label_of(path)
    suffix = path.suffix.lower()
    if path != STANDARD_INPUT and suffix not in _SUFFIXES:
        hint = f"It reads {listing(_SUFFIXES)}."
        raise BadInput(f"{label} is no kind of file that hp imports.", hint)
    text = _read_text(path, label, encoding)

    if suffix == ".json" or (not suffix and text.lstrip().startswith(("{", "["))):
        return json_files.read(text, label, headings)
    is_text = suffix in (".txt", "")
    if suffix in (".csv", ".tsv") or (is_text and spreadsheet.find_headings(text, headings)):
        found = spreadsheet.read(text, label, headings)
    else:
        found = _read_prose(text, path, headings)
    if not found:
        raise NoStatBlock(f"{label} holds no stat block.")
    return found


def _read_text(path: Path, label: str, encoding: str | None) -> str:
    """Return the text of a file, which is UTF-8 unless an encoding is given."""
    if path == STANDARD_INPUT:
        content = disk.read_bytes(sys.stdin.buffer, label, BadInput, MAX_MEBIBYTES)
    elif path.is_file():
        content = disk.read_bytes(path, label, BadInput, MAX_MEBIBYTES)
    else:
        raise BadInput(f"{label} is not an ordinary file.", "Name a text file.")
    disk.require_small(len(content), label, BadInput, MAX_MEBIBYTES)
    try:
        return content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise BadInput(f"There is no encoding {encoding!r}.", "Try cp1252 or utf-16.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise BadInput(
            f"{label}: line {line} is not {encoding or 'UTF-8'}.",
            "Name its encoding, as in --encoding cp1252 or --encoding utf-16.",
        ) from None


def _read_prose(text: str, path: Path, headings: Headings) -> list[Found]:
    """Return the monsters of Obsidian's fences or front matter, or else those printed as text."""
    from . import books, obsidian

    label = label_of(path)
    front_matter, body = obsidian.split_front_matter(text.replace("\r\n", "\n"))
    found = obsidian.read(front_matter, body, label, headings)
    if found:
        return found
    title = "" if path == STANDARD_INPUT else prose(path.stem)
    return books.read(body, label, headings, obsidian.title_in(front_matter) or title)
