"""Reading the foes of a prepared encounter."""

import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hpcli.rules.errors import BadInput, BadParty, Message
from hpcli.rules.schema.kinds import FORMAT, Location, entries, text
from hpcli.rules.sheets.formats import inactive_notices
from hpcli.rules.sheets.read import read_format, read_literally
from hpcli.rules.sheets.roster import Recruits, read_recruits
from hpcli.rules.words import closest, lookup, unknown
from hpcli.storage.toml.syntax import Data, parse

from . import disk, shelf
from .partyfile import FILE_NAME


class Encounter(NamedTuple):
    foes: list[Recruits]
    warnings: list[Message]
    notices: list[Message]  # worth a line, but not under --quiet


def find_encounter(name: Path, party_folder: Path) -> Path:
    """A file as it is named, or else with `.toml`; here, or else with the party."""
    folders = (Path(), party_folder, party_folder / "encounters")
    paths = (folder / spelled for folder in folders for spelled in (name, f"{name}.toml"))
    if found := next((path for path in paths if os.path.exists(path) and not path.is_dir()), None):
        return found
    known = {path.stem for folder in folders for path in folder.glob("*.toml")} - {"party"}
    raise unknown(
        f"There is no encounter {str(name)!r} here, beside the party or in encounters/.",
        str(name),
        sorted(known),
    )


def is_encounter(path: Path) -> bool:
    """Whether a file holds only foes, in a way that a party file would not."""
    try:
        data = parse(disk.read_file(path, str(path)), str(path))
    except BadParty:
        return False
    sheets = data.get(lookup("foes", data) or "foes")
    of_a_party = any(lookup(key, data) for key in ("characters", "rules", "clock", "fight"))
    if path.name == FILE_NAME or of_a_party or not isinstance(sheets, dict):
        return False
    at = Location()
    read_literally(data, at)
    return bool(at.problems) or any(
        lookup("count", sheet) or lookup("from", sheet) for sheet in sheets.values()
    )


def load_encounter(path: Path, bestiary: Path) -> Encounter:
    """A bad encounter is bad input: the party file is not at fault."""
    at = Location()
    try:
        data = parse(disk.read_text(path, str(path)), str(path))
    except BadParty as error:
        raise BadInput.listing(error.messages) from None
    foes = _read_foes(data, at, bestiary) if read_format(data, at) else []
    warnings = [warning.labelled(f"{path}: ") for warning in at.warnings]
    if at.problems:
        raise BadInput.listing(
            [*(problem.labelled(f"{path}: ") for problem in at.problems), *warnings]
        )
    return Encounter(foes, warnings, inactive_notices(at, str(path)))


def _read_foes(data: Data, at: Location, bestiary: Path) -> list[Recruits]:
    at.read(entries, data)
    side = lookup("foes", data) or "foes"
    for key in data:
        if key != side and closest(key, ["foes"], cutoff=0.7):
            (at / key).warn("this is not loaded. Did you mean foes?")
    sheets = (at / side).read(entries, data.get(side, {})) or {}
    if not sheets:
        at.problem("there are no foes in it. Give each a table such as [foes.goblin].")
    foes = (
        (at / side / key).read(partial(_read_foe, key, bestiary), sheet)
        for key, sheet in sheets.items()
    )
    return [recruits for recruits in foes if recruits]


def _read_foe(key: str, bestiary: Path, value: object, at: Location) -> Recruits:
    """`from` starts a sheet from an entry. In format 1 it is the user's own key, unless max_hp is missing."""
    sheet = dict(entries(value, at))
    source = lookup("from", sheet)
    if source and at.format < FORMAT and lookup("max_hp", sheet):
        at.inactive += [(*at.path, source)] * bool(shelf.exactly(bestiary, str(sheet[source])))
    elif source:
        name = text(sheet.pop(source), at)
        sheet = shelf.overlaid(shelf.sheet_of(bestiary, shelf.find_key(bestiary, name)), sheet)
        at.format = FORMAT  # of this sheet alone
    return read_recruits(key, sheet, at)
