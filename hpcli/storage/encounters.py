"""Reading the foes of a prepared encounter."""

import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hpcli.rules.errors import BadInput, BadParty, Message
from hpcli.rules.schema.kinds import Location, read_table, text
from hpcli.rules.sheets.formats import inactive_notices
from hpcli.rules.sheets.read import read_format, read_literally
from hpcli.rules.sheets.roster import Recruits, read_recruits
from hpcli.rules.words import closest, lookup, unknown_word_error
from hpcli.storage.toml.syntax import Data, parse

from . import disk, shelf
from .partyfile import FILE_NAME

_FROM_FORMAT = 2  # the first format in which `from` always names an entry of the bestiary
_PARTY_TABLES = ("characters", "rules", "clock", "fight")  # an encounter has none of these


class Encounter(NamedTuple):
    """The foes of an encounter file, and what there is to say about that file."""

    foes: list[Recruits]
    warnings: list[Message]
    notices: list[Message]  # worth a line, but not under --quiet


def find_encounter(name: Path, party_folder: Path) -> Path:
    """Return the file of this name, with or without `.toml`, or raise `BadInput` if there is none.

    It is looked for in the current folder, then beside the party, and then in its `encounters/`.
    """
    folders = (Path(), party_folder, party_folder / "encounters")
    for folder in folders:
        for path in (folder / name, folder / f"{name}.toml"):
            if os.path.exists(path) and not path.is_dir():
                return path

    known: set[str] = set()
    for folder in folders:
        known.update(path.stem for path in folder.glob("*.toml"))
    known.discard("party")
    cause = f"There is no encounter {str(name)!r} here, beside the party or in encounters/."
    raise unknown_word_error(cause, str(name), sorted(known))


def is_encounter(path: Path) -> bool:
    """Return whether a file holds only foes, written in a way that a party file would not have."""
    try:
        data = parse(disk.read_regular_file(path, str(path)), str(path))
    except BadParty:
        return False
    if path.name == FILE_NAME or any(lookup(key, data) for key in _PARTY_TABLES):
        return False
    _, sheets = shelf.find_foes(data)
    if not isinstance(sheets, dict):
        return False
    at = Location()
    read_literally(data, at)
    if at.problems:
        return True
    return any(lookup("count", sheet) or lookup("from", sheet) for sheet in sheets.values())


def load_encounter(path: Path, bestiary: Path) -> Encounter:
    """Read an encounter file. A bad one raises `BadInput`, since the party file is not at fault."""
    try:
        data = parse(disk.read_text(path, str(path)), str(path))
    except BadParty as error:
        raise BadInput.listing(error.messages) from None
    at = Location()
    foes = []
    if read_format(data, at):
        foes = _read_foes(data, at, bestiary)
    problems = [problem.labelled(f"{path}: ") for problem in at.problems]
    warnings = [warning.labelled(f"{path}: ") for warning in at.warnings]
    if problems:
        raise BadInput.listing(problems + warnings)
    return Encounter(foes=foes, warnings=warnings, notices=inactive_notices(at, str(path)))


def _read_foes(data: Data, at: Location, bestiary: Path) -> list[Recruits]:
    """Read every sheet of the `foes` table, and warn of tables that look like typos for it."""
    at.read(read_table, data)
    foes_key, written = shelf.find_foes(data)
    for key in data:
        if key != foes_key and closest(key, ["foes"], cutoff=0.7):
            (at / key).warn("this is not loaded. Did you mean foes?")
    sheets = None
    if written is not None:
        sheets = (at / foes_key).read(read_table, written)
    if not sheets:
        at.problem("there are no foes in it. Give each a table such as [foes.goblin].")
        return []
    foes = []
    for key, sheet in sheets.items():
        recruits = (at / foes_key / key).read(partial(_read_foe, key, bestiary), sheet)
        if recruits:
            foes.append(recruits)
    return foes


def _read_foe(key: str, bestiary: Path, value: object, at: Location) -> Recruits:
    """Read one sheet, which starts from an entry of the bestiary if it has `from`.

    In format 1, `from` is a key of the user's own unless max_hp is missing.
    """
    sheet = dict(read_table(value, at))
    from_key = lookup("from", sheet)
    if not from_key:
        return read_recruits(key, sheet, at)
    if at.format < _FROM_FORMAT and lookup("max_hp", sheet):
        if shelf.exact_key(bestiary, str(sheet[from_key])):
            at.inactive[(*at.path, from_key)] = _FROM_FORMAT
        return read_recruits(key, sheet, at)

    name = text(sheet.pop(from_key), at)
    entry = shelf.read_entry(bestiary, shelf.find_key(bestiary, name))
    entry = entry.with_changes(sheet, written_in=max(at.format, _FROM_FORMAT))
    at.format = entry.format  # this location is the sheet's own, so the other sheets keep theirs
    return read_recruits(key, entry.sheet, at)
