"""Putting sheets into the bestiary's folder, each in a file of its own and under its own key.

The first two lines of an entry say where it came from, so that a later import knows its own.
"""

import json
import os
import re
from collections import Counter, defaultdict, deque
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

_HEADER = re.compile(r"# Imported from ([^\r\n]*)(?:\r?\n# Source file: ([^\r\n]*))?")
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


class Importer:
    """One run of an import.

    An entry that differs is only overwritten with `replace`. Without `write`, no file is changed.
    """

    def __init__(self, folder: Path, *, replace: bool, write: bool) -> None:
        self._folder = folder
        self._replace = replace
        self._write = write
        self._by_content: dict[str, str] = {}
        # The keys that a monster may claim, by their stem and by where their entries came from.
        self._by_owner: dict[tuple[str, _Provenance], deque[str]] = defaultdict(deque)
        self._claimed: set[str] = set()
        self._keys_tried: Counter[str] = Counter()
        # Keys are compared without their case, as some file systems compare names.
        self._keys_in_use: set[str] = set()
        self._unread_by_stem: dict[str, list[str]] = defaultdict(list)
        for key in sorted(bestiary_folder.keys(folder), key=len):
            folded = key.casefold()
            self._keys_in_use.add(folded)
            for stem in {folded, _SUFFIX.sub("", folded)}:
                self._unread_by_stem[stem].append(key)

    def add(self, candidate: PreparedMonster) -> ImportedMonster | Skipped:
        """Import one monster. Return what became of it, or why it was skipped."""
        place = candidate.monster.place
        try:
            sheet = monster_sheet(candidate.block, candidate.inherited)
            provenance = _Provenance(candidate.block.origin, self._source_name(candidate.file))
            self._read_namesakes(sheet["name"])
            key, status = self._place(sheet, provenance)
            os.fsencode(key)  # raises if the key cannot be a file's name
            text = _entry_text(key, sheet, provenance)
        except UnicodeEncodeError:
            reason = "its name cannot be a file's under this locale, which is not UTF-8"
            return Skipped(place, reason)
        except HpError as error:
            return Skipped(place, " ".join(str(error).splitlines()))

        if status == "replaced":
            old_sheet, _ = self._read_entry(key)
            self._by_content.pop(_content(old_sheet), None)
        if status in ("added", "replaced"):
            if self._write:
                disk.write_replacing(bestiary_folder.entry_path(self._folder, key), text)
            self._keys_in_use.add(key.casefold())
            self._by_content[_content(sheet)] = key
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

    def _place(self, sheet: Sheet, provenance: _Provenance) -> tuple[str, ImportStatus]:
        """Return the key for a monster, and what is to become of the entry with that key."""
        if same := self._by_content.get(_content(sheet)):
            self._claimed.add(same)
            return same, "unchanged"
        # An entry is this monster's if it came from this file. One that does not know its file is
        # taken for this monster's if it came from this format and book, or was written by hand.
        same_file = _Provenance(file=provenance.file)
        same_book = _Provenance(origin=slug(provenance.origin))
        handwritten = _Provenance()
        stem = _key_stem(sheet["name"])
        for owner in (same_file, same_book, handwritten):
            keys = self._by_owner[stem.casefold(), owner]
            while keys:
                key = keys.popleft()
                if key not in self._claimed:
                    self._claimed.add(key)
                    return key, "replaced" if self._replace else "kept"
        return self._new_key(stem), "added"

    def _new_key(self, stem: str) -> str:
        while True:
            key = stem + _suffix(self._keys_tried[stem])
            self._keys_tried[stem] += 1
            if key.casefold() not in self._keys_in_use and not _RESERVED.fullmatch(key):
                return key

    def _read_namesakes(self, name: str) -> None:
        """Index the entries that have a monster's name, the first time that it comes up."""
        stem = _key_stem(name).casefold()
        for key in self._unread_by_stem.pop(stem, ()):
            sheet, (origin, file) = self._read_entry(key)
            is_namesake = slug(prose(value_in(sheet, "name"))).casefold() == slug(name).casefold()
            if key.casefold() == stem or is_namesake:  # `troll-hag` is not a second troll
                owner = _Provenance(file=file) if file else _Provenance(slug(origin))
                self._by_owner[stem, owner].append(key)
                self._by_content.setdefault(_content(sheet), key)

    def _read_entry(self, key: str) -> tuple[Sheet, _Provenance]:
        """Return what an entry holds. A sheet that cannot be read is empty, and so differs."""
        path = bestiary_folder.entry_path(self._folder, key)
        text = ""
        try:
            text = disk.read_regular_file(path, str(path))
            sheets = table(value_in(parse(text, "an entry"), "foes"))
        except HpError:
            sheets = {}
        header = _HEADER.match(text)
        provenance = _Provenance(*header.groups(default="")) if header else _Provenance()
        return table(next(iter(sheets.values()), None)), provenance


def _entry_text(key: str, sheet: Sheet, provenance: _Provenance) -> str:
    """Return the TOML of an encounter with this one foe. Raise `HpError` if it would not load."""
    header = f"# Imported from {provenance.origin}\n# Source file: {provenance.file}\n"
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
