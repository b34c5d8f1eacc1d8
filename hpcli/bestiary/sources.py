"""Finding the files to import, and choosing the reader for each."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from hpcli.rules.errors import BadInput
from hpcli.rules.words import listing
from hpcli.storage import disk

from . import foundry, improved_initiative, obsidian, spreadsheet
from .statblock import Found, Skipped, StatBlock, attempt, table

MAX_MEBIBYTES = 32


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Return each file that is named, and the importable files in each folder, without repeats."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise BadInput(f"{path} does not exist.", "Check its name.")
        if path.is_dir():
            found.extend(_importable_files(path))
        else:
            found.append(path)
    return list(dict.fromkeys(found))


def _importable_files(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth in a folder that have a reader and are not hidden."""
    for path in sorted(folder.rglob("*")):
        has_reader = path.suffix.lower() in _READERS
        if has_reader and path.is_file() and not _is_hidden(path.relative_to(folder)):
            yield path


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def read(path: Path) -> list[Found]:
    """Return the monsters in a file. One that is empty or unreadable gives a single `Skipped`."""
    try:
        reader = _READERS.get(path.suffix.lower())
        if reader is None:
            raise BadInput(
                f"{path} is no kind of file that hp imports.", f"It reads {listing(_READERS)}."
            )
        text = disk.read_regular_file(path, str(path), BadInput, MAX_MEBIBYTES)
        monsters = list(reader(text, str(path)))
    except BadInput as error:
        return [Skipped(what="", reason=str(error))]
    if not monsters:
        return [Skipped(what=str(path), reason="it holds no monster")]
    return monsters


def _read_json(text: str, label: str) -> Iterator[Found]:
    """Yield the monsters in JSON that holds one, or a list. Raise `BadInput` if it holds none."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{label} is not JSON: {error}.") from None
    items = data if isinstance(data, list) else [data]
    if not any(map(_json_reader, items)):
        raise BadInput(
            f"{label} holds neither MythCraft's actors nor Improved Initiative's monsters."
        )
    for number, item in enumerate(items, start=1):
        fields = table(item)
        name = fields.get("name") or fields.get("Name")
        if not isinstance(name, str):
            name = f"item {number}"
        place = f"{label}, {name}"
        if reader := _json_reader(item):
            yield attempt(place, reader, item)
        else:
            yield Skipped(what=place, reason="it has no name, or no HP")


def _json_reader(item: object) -> Callable[[dict[str, Any]], StatBlock] | None:
    """Return the function that reads a monster in the item's format, or None if there is none."""
    if foundry.fits(item):
        return foundry.read
    if improved_initiative.fits(item):
        return improved_initiative.read
    return None


_READERS: dict[str, Callable[[str, str], Iterator[Found]]] = {
    ".json": _read_json,
    ".md": obsidian.read,
    ".csv": spreadsheet.read,
    ".tsv": spreadsheet.read,
}
