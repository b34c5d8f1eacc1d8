"""The bestiary on disk: a folder of encounter files, each with one foe and named by its key."""

import os
from functools import partial
from pathlib import Path

from hpcli.rules.errors import BadInput, BadParty, Correction
from hpcli.rules.names.copies import ambiguous
from hpcli.rules.schema.kinds import FORMAT, Location
from hpcli.rules.sheets.read import read_format
from hpcli.rules.sheets.roster import read_recruits
from hpcli.rules.words import closest, listing, lookup, lookup_noun, plain_slug, slug, starting
from hpcli.storage.toml.syntax import Data, parse

from . import disk


def keys(folder: Path) -> list[str]:
    names = os.listdir(folder) if folder.is_dir() else []
    return sorted(
        name.removesuffix(".toml") for name in names if name.endswith(".toml") and name[0] != "."
    )


def exactly(folder: Path, name: str) -> str | None:
    """The key that is this very name. It looks at one file, however many there are."""
    return slug(name) if os.path.isfile(folder / f"{slug(name)}.toml") else None


def find_key(folder: Path, name: str) -> str:
    """The key that a name, its plural or its unique start means."""
    if key := exactly(folder, name):
        return key
    known = {plain_slug(key): key for key in keys(folder)}
    bare = plain_slug(name)
    found = [whole] if (whole := lookup_noun(bare, known)) else starting(bare, known)
    if len(found) == 1:
        return known[found[0]]
    if found:
        raise ambiguous(name, found)
    cause = f"The bestiary has no {name!r}."
    holding = [key for key in known if bare and f"-{bare}" in key][:8] or list(
        filter(None, [closest(bare, known, 0.75)])
    )
    hint = (
        f"Did you mean {listing(holding, 'or')}?"
        if holding
        else "Give its Hit Points with --hp, or import it."
    )
    raise BadInput(cause, hint, corrections=(Correction(name, key) for key in holding))


def sheet_of(folder: Path, key: str) -> Data:
    """An entry's sheet, in the words of the latest format."""
    path, at = folder / f"{key}.toml", Location()
    try:
        data = parse(text := disk.read_file(path, str(path)), str(path))
        if read_format(data, at) and at.format < FORMAT:
            from .upgrade import upgrade

            data, at = parse(upgrade(text, str(path))[0], str(path)), Location()
    except BadParty as error:
        raise BadInput.listing(error.messages) from None
    sheets = data.get(lookup("foes", data) or "foes")
    if not isinstance(sheets, dict) or len(sheets) != 1:
        raise BadInput(f"{path} is no entry of a bestiary.", f"Give it one table, [foes.{key}].")
    [(written_key, sheet)] = sheets.items()
    (at / "foes" / written_key).read(partial(read_recruits, written_key), sheet)
    if at.problems:
        raise BadInput.listing([problem.labelled(f"{path}: ") for problem in at.problems])
    return overlaid({"name": written_key}, sheet)


def overlaid(sheet: Data, changes: Data) -> Data:
    """A sheet with other keys in place of its own. Tables, such as its counters, are overlaid in turn."""
    result = dict(sheet)
    for key, value in changes.items():
        old = result.pop(lookup(key, result) or key, None)
        result[key] = (
            overlaid(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
        )
    return result
