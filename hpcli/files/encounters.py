"""Encounter files: finding one, reading its foes, and writing foes as one."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from hpcli.model.errors import BadInput, BadParty, Message, Refused
from hpcli.model.kinds import Location, read_table, text
from hpcli.model.records import spelling_in, value_in
from hpcli.model.validation import read_format, read_literally
from hpcli.model.words import closest, lookup, unknown_word_error
from hpcli.rules.roster import Recruits, read_recruits

from . import bestiary_folder, disk
from .formats import inactive_notices
from .partyfile import FILE_NAME, checked_warnings
from .toml_syntax import Data, parse

_FROM_FORMAT = 2  # the first format in which `from` always names an entry of the bestiary
_FOLDER = "encounters"
_PARTY_TABLES = ("characters", "rules", "clock", "fight")  # an encounter has none of these


class Encounter(NamedTuple):
    """The foes of an encounter file, and what there is to say about that file."""

    foes: list[Recruits]
    warnings: list[Message]


def find_encounter(name: Path, party_folder: Path) -> Path:
    """Return the file of this name, with or without `.toml`, or raise `BadInput` if there is none.

    It is looked for in the current folder, then beside the party, and then in its `encounters/`.
    """
    if path := existing_encounter(name, party_folder):
        return path
    known = {path.stem for folder in _folders(party_folder) for path in folder.glob("*.toml")}
    cause = f"There is no encounter {str(name)!r} here, beside the party or in encounters/."
    raise unknown_word_error(cause, str(name), sorted(known - {"party"}))


def saved_encounters(party_folder: Path) -> dict[str, Path]:
    """Return the encounters beside the party and in `encounters/`, by a name that finds each."""
    beside = [path for path in party_folder.glob("*.toml") if _data_of_only_foes(path)]
    found = {}
    for path in [*beside, *(party_folder / _FOLDER).glob("*.toml")]:
        first = existing_encounter(Path(path.stem), party_folder)
        is_hidden_by_another = first is None or first.resolve() != path.resolve()
        found[str(path) if is_hidden_by_another else path.stem] = path
    return {name: found[name] for name in sorted(found) if found[name].is_file()}


def _folders(party_folder: Path) -> tuple[Path, ...]:
    return Path(), party_folder, party_folder / _FOLDER


def existing_encounter(name: Path, party_folder: Path) -> Path | None:
    for folder in _folders(party_folder):
        for path in (folder / name, folder / f"{name}.toml"):
            if os.path.exists(path) and not path.is_dir():
                return path
    return None


def path_to_save(name: Path, party_folder: Path, *, replace: bool) -> Path:
    """Return where to save an encounter so that this name finds it. Refuse to overwrite a file.

    With `replace`, a file that holds only foes may be overwritten.
    """
    if name.name in ("", ".."):
        raise BadInput(f"{str(name)!r} is not the name of a file.", "Give one such as ambush.")
    existing = existing_encounter(name, party_folder)
    if existing is None:
        file_name = name if name.suffix == ".toml" else Path(f"{name}.toml")
        has_folder = len(name.parts) > 1
        return file_name if has_folder else party_folder / _FOLDER / file_name
    if _data_of_only_foes(existing) is None:
        raise Refused(f"{existing} is there already, and is no encounter.", "Give another name.")
    if not replace:
        raise Refused(f"{existing} is there already.", "Give another name, or add --replace.")
    return existing


def _data_of_only_foes(path: Path) -> Data | None:
    """Return a file's data if it has foes and nothing else of a party, or else None."""
    try:
        data = parse(disk.read_regular_file(path, str(path)), str(path))
    except BadParty:
        return None
    is_party = path.name == FILE_NAME or any(lookup(key, data) for key in _PARTY_TABLES)
    return data if not is_party and isinstance(value_in(data, "foes"), dict) else None


def is_encounter(path: Path) -> bool:
    """Return whether a file holds only foes, written in a way that a party file would not have."""
    data = _data_of_only_foes(path)
    if data is None:
        return False
    at = Location()
    read_literally(data, at)
    if at.problems:
        return True
    sheets = value_in(data, "foes").values()
    return any(lookup("count", sheet) or lookup("from", sheet) for sheet in sheets)


def load_encounter(path: Path, bestiary: Path) -> Encounter:
    """Read an encounter file. A bad one raises `BadInput`, since the party file is not at fault."""
    data = parse(disk.read_text(path, str(path), BadInput), str(path), BadInput)
    at = Location()
    foes = _read_foes(data, at, bestiary) if read_format(data, at) else []
    warnings = checked_warnings(at, str(path), BadInput)
    return Encounter(foes, warnings + inactive_notices(at, str(path)))


def _read_foes(data: Data, at: Location, bestiary: Path) -> list[Recruits]:
    """Read every sheet of the `foes` table, and warn of tables that look like typos for it."""
    at.read(read_table, data)
    foes_key = spelling_in(data, "foes")
    for key in data:
        if key != foes_key and closest(key, ["foes"], cutoff=0.7):
            (at / key).warn("this is not loaded. Did you mean foes?")
    sheets = (at / foes_key).read(read_table, data[foes_key]) if foes_key in data else None
    if not sheets:
        at.problem("there are no foes in it. Give each a table such as [foes.goblin].")
        return []
    at /= foes_key
    foes = [(at / key).read(partial(_read_foe, key, bestiary), sheets[key]) for key in sheets]
    return [recruits for recruits in foes if recruits]


def _read_foe(key: str, bestiary: Path, value: object, at: Location) -> Recruits:
    """Read one sheet, which starts from an entry of the bestiary if it has `from`.

    In format 1, `from` is a key of the user's own unless max_hp is missing.
    """
    sheet = dict(read_table(value, at))
    from_key = lookup("from", sheet)
    if not from_key:
        return read_recruits(key, sheet, at)
    if at.format < _FROM_FORMAT and lookup("max_hp", sheet):
        if bestiary_folder.exact_key(bestiary, str(sheet[from_key])):
            at.inactive[(*at.path, from_key)] = _FROM_FORMAT
        return read_recruits(key, sheet, at)

    name = text(sheet.pop(from_key), at)
    entry = bestiary_folder.read_entry(bestiary, bestiary_folder.find_key(bestiary, name))
    entry = entry.with_changes(sheet, written_in=max(at.format, _FROM_FORMAT))
    at.format = entry.format  # this location is the sheet's own, so the other sheets keep theirs
    return read_recruits(key, entry.sheet, at)


def encounter_text(sheets: Mapping[str, Mapping[str, Any]], format: int) -> str:
    """Return the TOML of an encounter that has these sheets, by their keys."""
    foes = tomlkit.table(is_super_table=True)
    for key, sheet in sheets.items():
        foe = tomlkit.table()
        for field, value in sheet.items():
            if isinstance(value, str) and "\n" in value and "\r" not in value and value[0] != "\n":
                foe[field] = tomlkit.string(value, multiline=True)
            else:
                foe[field] = _inline(value)
        foes[key] = foe
    return tomlkit.dumps({"format": format, "foes": foes})


def _inline(value: Any) -> Any:
    """Return a value in the form that tomlkit writes on one line, however it is nested."""
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    return value
