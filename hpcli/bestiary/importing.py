"""Putting sheets into the bestiary's folder, each in a file of its own and under its own key."""

import json
import os
import re
from collections import defaultdict, deque
from pathlib import Path
from typing import Literal, NamedTuple

from hpcli.files import bestiary_folder, disk
from hpcli.files.toml_syntax import parse
from hpcli.model.errors import BadInput, HpError
from hpcli.model.words import slug

from .batch import Candidate
from .entries import Provenance, entry_text, provenance_of
from .fields import Skipped, prose, table
from .sheet import Converted, Sheet, convert
from .sources import STANDARD_INPUT, label_of

# "kept" means that an entry which differs was left as it is.
ImportStatus = Literal["added", "replaced", "unchanged", "kept"]

_MAX_KEY_CHARACTERS = 60
_MAX_KEY_BYTES = 120
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no file has these names on Windows
_SUFFIX = re.compile(r"-[a-z]{1,3}$")


class Imported(NamedTuple):
    """A monster that has an entry in the bestiary, and what the import did to that entry."""

    key: str
    status: ImportStatus
    candidate: Candidate
    converted: Converted


class _Namesakes:
    """The entries that have one name, sorted by what a monster of that name may do to them."""

    def __init__(self) -> None:
        self.by_content: dict[str, str] = {}
        # The keys that no monster of this import has claimed yet, by where their entries came from.
        self.by_provenance: dict[Provenance, deque[str]] = defaultdict(deque)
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

    def add(self, candidate: Candidate) -> Imported | Skipped:
        """Import one monster. Return what became of it, or why it was skipped."""
        place = candidate.monster.place
        try:
            converted = convert(candidate.block, candidate.monster.format, candidate.inherited)
            provenance = Provenance(converted.origin, self._source_name(candidate.file))
            key, status = self._place(converted.sheet, provenance)
            os.fsencode(key)  # raises if the key cannot be a file's name
            text = entry_text(provenance, key, converted.sheet)
        except UnicodeEncodeError:
            return Skipped(
                place, "its name cannot be a file's under this locale, which is not UTF-8"
            )
        except HpError as error:
            return Skipped(place, " ".join(str(error).splitlines()))

        if status in ("added", "replaced"):
            if self._write:
                disk.write_replacing(bestiary_folder.entry_path(self._folder, key), text)
            self._keys_in_use.add(key.casefold())
            self._namesakes_of(converted.sheet).by_content[_content(converted.sheet)] = key
        return Imported(key, status, candidate, converted)

    def _source_name(self, file: Path) -> str:
        """Return a file's path from the party's folder, which is the same in every clone."""
        if file == STANDARD_INPUT:
            return label_of(file)
        try:
            relative = os.path.relpath(file.resolve(), self._folder.resolve().parent)
        except ValueError:  # on Windows, it is on another drive
            relative = str(file.resolve())
        return " ".join(prose(Path(relative).as_posix()).split())

    def _place(self, sheet: Sheet, provenance: Provenance) -> tuple[str, ImportStatus]:
        """Return the key for a monster, and what is to become of the entry with that key."""
        namesakes = self._namesakes_of(sheet)
        same = namesakes.by_content.get(_content(sheet))
        if same is not None:
            self._claimed.add(same)
            return same, "unchanged"
        # An entry is this monster's if it came from this file. One that does not know its file is
        # taken for this monster's if it came from this format and book, or was written by hand.
        same_file = Provenance(file=provenance.file)
        same_book = Provenance(origin=slug(provenance.origin))
        handwritten = Provenance()
        for owner in (same_file, same_book, handwritten):
            unclaimed = namesakes.by_provenance[owner]
            while unclaimed:
                key = unclaimed.popleft()
                if key not in self._claimed:
                    self._claimed.add(key)
                    return key, self._overwrite_or_keep(namesakes, key, sheet)
        return self._new_key(sheet, namesakes), "added"

    def _overwrite_or_keep(self, namesakes: _Namesakes, key: str, sheet: Sheet) -> ImportStatus:
        """Return what is to become of an entry that differs from this sheet."""
        old_text = self._read_entry(key)
        old_sheet = _sheet_in(old_text)
        if self._replace:
            if namesakes.by_content.get(_content(old_sheet)) == key:
                del namesakes.by_content[_content(old_sheet)]
            return "replaced"
        # Version 1.1.0 worded the notes in another way, which is not worth a warning.
        origin, file = provenance_of(old_text)
        if origin and not file and old_sheet | {"notes": ""} == sheet | {"notes": ""}:
            return "unchanged"
        return "kept"

    def _new_key(self, sheet: Sheet, namesakes: _Namesakes) -> str:
        stem = _key_stem(sheet["name"])
        while True:
            key = stem + _suffix(namesakes.keys_tried)
            namesakes.keys_tried += 1
            if key.casefold() not in self._keys_in_use and not _RESERVED.fullmatch(key):
                return key

    def _namesakes_of(self, sheet: Sheet) -> _Namesakes:
        """Return the entries that have a monster's name. They are read when it first comes up."""
        stem = _key_stem(sheet["name"]).casefold()
        if stem in self._namesakes:
            return self._namesakes[stem]
        namesakes = _Namesakes()
        for key in self._keys_by_stem.get(stem, ()):
            text = self._read_entry(key)
            old_sheet = _sheet_in(text)
            is_namesake = (
                slug(prose(old_sheet.get("name"))).casefold() == slug(sheet["name"]).casefold()
            )
            if key.casefold() != stem and not is_namesake:
                continue  # as `troll-hag` is not a second troll
            origin, file = provenance_of(text)
            owner = Provenance(file=file) if file else Provenance(slug(origin))
            namesakes.by_provenance[owner].append(key)
            namesakes.by_content.setdefault(_content(old_sheet), key)
        self._namesakes[stem] = namesakes
        return namesakes

    def _read_entry(self, key: str) -> str:
        """Return the text of an entry. One that cannot be read counts as empty, and so differs."""
        path = bestiary_folder.entry_path(self._folder, key)
        try:
            return disk.read_regular_file(path, str(path))
        except HpError:
            return ""


def _sheet_in(text: str) -> Sheet:
    """Return the sheet in an entry's text, or an empty one if it has none."""
    try:
        sheets = table(parse(text, "an entry").get("foes"))
    except HpError:
        return {}
    return table(next(iter(sheets.values()), None))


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
    if number == 0:
        return ""
    letters = ""
    while number:
        number, index = divmod(number, 26)
        letters = chr(ord("a") + index) + letters
    return f"-{letters}"
