"""The bestiary on disk: a folder of encounter files, each with one foe and named by its key."""

import os
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hpcli.model.errors import BadInput, Correction
from hpcli.model.kinds import Location
from hpcli.model.names import ambiguous_name_error
from hpcli.model.records import spelling_in, value_in
from hpcli.model.validation import read_format
from hpcli.model.words import closest, listing, lookup_noun, plain_slug, prefix_matches, slug
from hpcli.rules.roster import read_recruits

from . import disk
from .formats import format_for_sheet, upgraded_sheet
from .toml_syntax import Data, parse

# The format that brought the bestiary. No entry is written in an earlier one, or used in one.
_BESTIARY_FORMAT = 2
_MOST_SUGGESTIONS = 8


class BestiaryEntry(NamedTuple):
    """A monster's sheet, and the format in which to read it."""

    sheet: Data
    format: int

    def with_changes(self, changes: Data, written_in: int) -> "BestiaryEntry":
        """Return the entry overlaid with changes, in the later of its format and theirs."""
        format = max(self.format, written_in)
        sheet = upgraded_sheet(self.sheet, self.format, format)
        changes = upgraded_sheet(changes, written_in, format)
        return BestiaryEntry(sheet=overlaid(sheet, changes), format=format)


def entry_format(sheet: Mapping[str, Any]) -> int:
    """Return the lowest format for an entry with this sheet, which hp itself has made."""
    return format_for_sheet(sheet, at_least=_BESTIARY_FORMAT)


def keys(folder: Path) -> list[str]:
    """Return the keys of all the entries, sorted."""
    if not folder.is_dir():
        return []
    names = [name for name in os.listdir(folder) if not name.startswith(".")]
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def entry_path(folder: Path, key: str) -> Path:
    return folder / f"{key}.toml"


def exact_key(folder: Path, name: str) -> str | None:
    """Return the key of the entry with this very name, if any, without listing the folder."""
    key = slug(name)
    return key if os.path.isfile(entry_path(folder, key)) else None


def find_key(folder: Path, name: str) -> str:
    """Return the key that a name, its plural or its unique start means, or raise `BadInput`."""
    if key := exact_key(folder, name):
        return key
    keys_by_slug = {plain_slug(key): key for key in keys(folder)}
    wanted = plain_slug(name)
    if whole_match := lookup_noun(wanted, keys_by_slug):
        return keys_by_slug[whole_match]
    matches = prefix_matches(wanted, keys_by_slug)
    if len(matches) == 1:
        return keys_by_slug[matches[0]]
    if matches:
        raise ambiguous_name_error(name, matches)
    raise _no_such_entry(name, keys_by_slug)


def _no_such_entry(name: str, slugs: Collection[str]) -> BadInput:
    """Return the error for an unknown name. It suggests entries that hold it, or the closest."""
    cause = f"The bestiary has no {name!r}."
    wanted = plain_slug(name)
    suggestions = [key for key in slugs if wanted and f"-{wanted}" in key][:_MOST_SUGGESTIONS]
    if not suggestions:
        likely = closest(wanted, slugs, cutoff=0.75)
        if not likely:
            return BadInput(cause, "Give its Hit Points with --hp, or import it.")
        suggestions = [likely]
    choices = listing(suggestions, "or")
    corrections = [Correction(name, key) for key in suggestions]
    return BadInput(cause, f"Did you mean {choices}?", corrections=corrections)


def read_entry(folder: Path, key: str) -> BestiaryEntry:
    """Read and check an entry, or raise `BadInput`. A sheet with no name is named by its table."""
    path = entry_path(folder, key)
    data = parse(disk.read_regular_file(path, str(path), BadInput), str(path), BadInput)
    sheets = value_in(data, "foes")
    if not isinstance(sheets, dict) or len(sheets) != 1:
        raise BadInput(f"{path} is not a bestiary entry.", f"Give it one table, [foes.{key}].")
    [(written_key, sheet)] = sheets.items()

    at = Location()
    read_format(data, at)
    if at.format < _BESTIARY_FORMAT:
        sheet = upgraded_sheet(sheet, at.format, _BESTIARY_FORMAT)
        at.format = _BESTIARY_FORMAT
    (at / "foes" / written_key).read(partial(read_recruits, written_key), sheet)
    if at.problems:
        raise BadInput.listing([problem.labelled(f"{path}: ") for problem in at.problems])
    return BestiaryEntry(sheet=overlaid({"name": written_key}, sheet), format=at.format)


def overlaid(sheet: Data, changes: Data) -> Data:
    """Return a sheet with some keys replaced or added. Tables in it are overlaid in their turn."""
    result = dict(sheet)
    for key, value in changes.items():
        old = result.pop(spelling_in(result, key), None)
        are_tables = isinstance(old, dict) and isinstance(value, dict)
        result[key] = overlaid(old, value) if are_tables else value
    return result
