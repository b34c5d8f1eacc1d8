"""Putting sheets into the bestiary's folder, each in a file of its own and under its own key.

The first two lines of an entry say where it came from, so that a later import knows its own.
"""

import json
import os
import re
from collections import defaultdict, deque
from pathlib import Path
from typing import Literal, NamedTuple

from hpcli.files import bestiary_folder, disk
from hpcli.files.encounters import encounter_text
from hpcli.files.toml_syntax import parse
from hpcli.model.errors import BadInput, HpError
from hpcli.model.kinds import read_or_raise
from hpcli.model.records import value_in
from hpcli.model.words import slug
from hpcli.rules.roster import read_recruits

from .conversion import Sheet, monster_sheet
from .fields import Skipped, prose, table
from .sources import STANDARD_INPUT, PreparedMonster, label_of
from .stat_block import StatBlock

# "kept" means that an entry which differs was left as it is.
ImportStatus = Literal["added", "replaced", "unchanged", "kept"]

_ORIGIN = "# Imported from "
_FILE = "# Source file: "
_MAX_KEY_CHARACTERS = 60
_MAX_KEY_BYTES = 120
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no file has these names on Windows
_SUFFIX = re.compile(r"-[a-z]{1,3}$")


class ImportedMonster(NamedTuple):
    """A monster that has an entry in the bestiary, and what the import did to that entry."""

    key: str
    status: ImportStatus
    sheet: Sheet
    block: StatBlock
    source: Path  # the file or the folder that was named


class _Provenance(NamedTuple):
    """Where an entry came from. One that was written by hand has neither."""

    origin: str = ""  # the format, and any book
    file: str = ""  # the entries of version 1.1.0 do not have it


class _Namesakes:
    """The entries that have one name, sorted by what a monster of that name may do to them."""

    def __init__(self) -> None:
        self.by_content: dict[str, str] = {}
        # The keys that no monster of this import has claimed yet, by where their entries came from.
        self.by_provenance: dict[_Provenance, deque[str]] = defaultdict(deque)
        self.keys_tried = 0


class Importer:
    """One run of an import.

    An entry that differs is only overwritten with `replace`. Without `write`, no file is changed.
    """

    def __init__(self, folder: Path, *, replace: bool, write: bool) -> None:
        self._folder = folder
        self._replace = replace
        self._write = write
        self._namesakes: dict[str, _Namesakes] = {}
        self._claimed: set[str] = set()
        # Keys are compared without their case, as some file systems compare names.
        self._keys_in_use: set[str] = set()
        self._keys_by_stem: dict[str, list[str]] = defaultdict(list)
        for key in sorted(bestiary_folder.keys(folder), key=len):
            folded = key.casefold()
            self._keys_in_use.add(folded)
            for stem in {folded, _SUFFIX.sub("", folded)}:
                self._keys_by_stem[stem].append(key)

    def add(self, candidate: PreparedMonster) -> ImportedMonster | Skipped:
        """Import one monster. Return what became of it, or why it was skipped."""
        place = candidate.monster.place
        try:
            sheet = monster_sheet(candidate.block, candidate.inherited)
            provenance = _Provenance(candidate.block.origin, self._source_name(candidate.file))
            namesakes = self._namesakes_of(sheet["name"])
            key, status = self._place(sheet, provenance, namesakes)
            os.fsencode(key)  # raises if the key cannot be a file's name
            text = _entry_text(key, sheet, provenance)
        except UnicodeEncodeError:
            reason = "its name cannot be a file's under this locale, which is not UTF-8"
            return Skipped(place, reason)
        except HpError as error:
            return Skipped(place, " ".join(str(error).splitlines()))

        if status in ("added", "replaced"):
            if self._write:
                disk.write_replacing(bestiary_folder.entry_path(self._folder, key), text)
            self._keys_in_use.add(key.casefold())
            namesakes.by_content[_content(sheet)] = key
        return ImportedMonster(key, status, sheet, candidate.block, candidate.source)

    def _source_name(self, file: Path) -> str:
        """Return a file's path from the party's folder, which is the same in every clone."""
        if file == STANDARD_INPUT:
            return label_of(file)
        try:
            relative = os.path.relpath(file.resolve(), self._folder.resolve().parent)
        except ValueError:  # on Windows, it is on another drive
            relative = str(file.resolve())
        return " ".join(prose(Path(relative).as_posix()).split())

    def _place(
        self, sheet: Sheet, provenance: _Provenance, namesakes: _Namesakes
    ) -> tuple[str, ImportStatus]:
        """Return the key for a monster, and what is to become of the entry with that key."""
        if same := namesakes.by_content.get(_content(sheet)):
            self._claimed.add(same)
            return same, "unchanged"
        # An entry is this monster's if it came from this file. One that does not know its file is
        # taken for this monster's if it came from this format and book, or was written by hand.
        same_file = _Provenance(file=provenance.file)
        same_book = _Provenance(origin=slug(provenance.origin))
        handwritten = _Provenance()
        for owner in (same_file, same_book, handwritten):
            unclaimed = namesakes.by_provenance[owner]
            while unclaimed:
                key = unclaimed.popleft()
                if key not in self._claimed:
                    self._claimed.add(key)
                    return key, self._overwrite_or_keep(key, sheet, namesakes)
        return self._new_key(sheet["name"], namesakes), "added"

    def _overwrite_or_keep(self, key: str, sheet: Sheet, namesakes: _Namesakes) -> ImportStatus:
        """Return what is to become of an entry that differs from this sheet."""
        old_sheet, (origin, file) = self._read_entry(key)
        if self._replace:
            if namesakes.by_content.get(_content(old_sheet)) == key:
                del namesakes.by_content[_content(old_sheet)]
            return "replaced"
        # Version 1.1.0 worded the notes in another way, which is not worth a warning.
        if origin and not file and old_sheet | {"notes": ""} == sheet | {"notes": ""}:
            return "unchanged"
        return "kept"

    def _new_key(self, name: str, namesakes: _Namesakes) -> str:
        while True:
            key = _key_stem(name) + _suffix(namesakes.keys_tried)
            namesakes.keys_tried += 1
            if key.casefold() not in self._keys_in_use and not _RESERVED.fullmatch(key):
                return key

    def _namesakes_of(self, name: str) -> _Namesakes:
        """Return the entries that have a monster's name. They are read when it first comes up."""
        stem = _key_stem(name).casefold()
        if stem in self._namesakes:
            return self._namesakes[stem]
        namesakes = _Namesakes()
        for key in self._keys_by_stem[stem]:
            sheet, (origin, file) = self._read_entry(key)
            is_namesake = slug(prose(value_in(sheet, "name"))).casefold() == slug(name).casefold()
            if key.casefold() == stem or is_namesake:  # `troll-hag` is not a second troll
                owner = _Provenance(file=file) if file else _Provenance(slug(origin))
                namesakes.by_provenance[owner].append(key)
                namesakes.by_content.setdefault(_content(sheet), key)
        self._namesakes[stem] = namesakes
        return namesakes

    def _read_entry(self, key: str) -> tuple[Sheet, _Provenance]:
        """Return what an entry holds. A sheet that cannot be read is empty, and so differs."""
        path = bestiary_folder.entry_path(self._folder, key)
        text = ""
        try:
            text = disk.read_regular_file(path, str(path))
            sheets = table(value_in(parse(text, "an entry"), "foes"))
        except HpError:
            sheets = {}
        return table(next(iter(sheets.values()), None)), _provenance_of(text)


def _provenance_of(text: str) -> _Provenance:
    first, second, *_ = [*text.splitlines()[:2], "", ""]
    if not first.startswith(_ORIGIN):
        return _Provenance()
    file = second.removeprefix(_FILE) if second.startswith(_FILE) else ""
    return _Provenance(first.removeprefix(_ORIGIN), file)


def _entry_text(key: str, sheet: Sheet, provenance: _Provenance) -> str:
    """Return the TOML of an encounter with this one foe. Raise `HpError` if it would not load."""
    header = f"{_ORIGIN}{provenance.origin}\n{_FILE}{provenance.file}\n"
    text = header + encounter_text({key: sheet}, bestiary_folder.entry_format(sheet))
    disk.require_small(len(text.encode()), "its entry", BadInput)
    if parse(text, "its entry")["foes"] != {key: sheet}:
        raise BadInput("its text cannot be written as TOML")
    read_or_raise(lambda at: read_recruits(key, sheet, at))
    return text


def _content(sheet: Sheet) -> str:
    """Return a text that is the same for sheets with the same data, in whatever order."""
    return json.dumps(sheet, sort_keys=True, default=str)


def _key_stem(name: str) -> str:
    """Return a name's slug, cut to fit a file's name. Raise `BadInput` if it is empty."""
    encoded = slug(name).encode()[:_MAX_KEY_BYTES]
    stem = encoded.decode(errors="ignore")  # the cut may have split a character
    stem = stem[:_MAX_KEY_CHARACTERS].rstrip("-")
    if not stem:
        raise BadInput("it has no name with a letter or digit in it")
    return stem


def _suffix(number: int) -> str:
    """Return nothing for 0, then `-b`, `-c` and so on. Digits would look like a copy's number."""
    letters = ""
    while number:
        number, index = divmod(number, 26)
        letters = chr(ord("a") + index) + letters
    return f"-{letters}" if letters else ""
