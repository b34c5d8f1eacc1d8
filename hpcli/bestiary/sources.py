"""Which reader a file needs."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from hpcli.rules.errors import BadInput
from hpcli.rules.words import listing
from hpcli.storage import disk

from . import foundry, improved_initiative, obsidian, spreadsheet
from .statblock import Found, Skipped, attempt, table

MAX_MEBIBYTES = 32


def files(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and those in the folders that are of a kind to import."""
    found = []
    for path in paths:
        if not path.exists():
            raise BadInput(f"{path} does not exist.", "Check its name.")
        inside = (
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in _READERS and file.is_file()
        )
        found += (
            [file for file in inside if not _is_hidden(file.relative_to(path))]
            if path.is_dir()
            else [path]
        )
    return list(dict.fromkeys(found))


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def read(path: Path) -> list[Found]:
    """A file that cannot be read at all counts as one monster that did not come."""
    try:
        if path.suffix.lower() not in _READERS:
            raise BadInput(
                f"{path} is no kind of file that hp imports.", f"It reads {listing(_READERS)}."
            )
        text = disk.read_file(path, str(path), BadInput, MAX_MEBIBYTES)
        return list(_READERS[path.suffix.lower()](text, str(path))) or [
            Skipped(str(path), "it holds no monster")
        ]
    except BadInput as error:
        return [Skipped("", str(error))]


def _json(text: str, label: str) -> Iterator[Found]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{label} is not JSON: {error}.") from None
    items = data if isinstance(data, list) else [data]
    readers = [
        next((kind.read for kind in (foundry, improved_initiative) if kind.fits(item)), None)
        for item in items
    ]
    if not any(readers):
        raise BadInput(
            f"{label} holds neither MythCraft's actors nor Improved Initiative's monsters."
        )
    for number, (item, reader) in enumerate(zip(items, readers, strict=True), 1):
        name = table(item).get("name") or table(item).get("Name")
        what = f"{label}, {name if isinstance(name, str) else f'item {number}'}"
        yield attempt(what, reader, item) if reader else Skipped(what, "it has no name, or no HP")


_READERS: dict[str, Callable[[str, str], Iterator[Found]]] = {
    ".json": _json,
    ".md": obsidian.read,
    ".csv": spreadsheet.read,
    ".tsv": spreadsheet.read,
}
