"""Putting stat blocks into the bestiary's folder, each in a file of its own."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tomlkit

from hpcli.rules.errors import BadInput, HpError
from hpcli.rules.schema.kinds import read_or_raise
from hpcli.rules.sheets.roster import read_recruits
from hpcli.rules.words import slug
from hpcli.storage import disk, shelf
from hpcli.storage.toml.syntax import parse

from .sheet import Converted, convert
from .statblock import Skipped, StatBlock

ImportStatus = Literal["added", "replaced", "unchanged", "kept"]

_MAX_KEY_CHARACTERS = 60
_MAX_KEY_BYTES = 120
_HEADER = "# Imported from "
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no file has these names on Windows


class Imported(NamedTuple):
    """A monster that has an entry in the bestiary, and what the import did to that entry."""

    key: str
    status: ImportStatus  # "kept" means that an entry which differs was left as it is
    converted: Converted


class Importer:
    """One run of an import, which gives every monster a key of its own.

    An entry that differs is only overwritten with `replace`. Without `write`, no file is changed.
    """

    def __init__(self, folder: Path, *, replace: bool, write: bool) -> None:
        self._folder = folder
        self._replace = replace
        self._write = write
        self._keys_tried: dict[str, int] = defaultdict(int)  # how many, for each stem
        self._keys_taken: set[str] = set()

    def add(self, block: StatBlock) -> Imported | Skipped:
        """Import one stat block. Return what became of it, or why it was skipped."""
        try:
            converted = convert(block)
            origin_words = block.origin.rstrip(", ").split()
            header = _HEADER + " ".join(origin_words)
            key, old_text = self._choose_key(converted.sheet.get("name", ""), header)
            text = _entry_text(header, key, converted.sheet)
            os.fsencode(key)  # raises if the key cannot be a file's name
        except UnicodeEncodeError:
            return Skipped(
                block.place, "its name cannot be a file's under this locale, which is not UTF-8"
            )
        except HpError as error:
            reason = " ".join(str(error).splitlines())
            return Skipped(block.place, reason)
        self._keys_taken.add(key)
        status = self._status(old_text, text)
        if self._write and status in ("added", "replaced"):
            disk.write_replacing(self._path(key), text)
        return Imported(key=key, status=status, converted=converted)

    def _status(self, old_text: str | None, new_text: str) -> ImportStatus:
        """Return what is to become of an entry, given the text that it has now, if any."""
        if old_text is None:
            return "added"
        if _has_same_data(old_text, new_text):
            return "unchanged"
        if self._replace:
            return "replaced"
        return "kept"

    def _choose_key(self, name: str, header: str) -> tuple[str, str | None]:
        """Return the key for a monster, and the text of the entry that has that key now, if any.

        A monster of the same name keeps its key if it is from this import or from another source.
        """
        stem = _key_stem(name)
        while True:
            key = stem + _suffix(self._keys_tried[stem])
            self._keys_tried[stem] += 1
            if key in self._keys_taken or _RESERVED.fullmatch(key):
                continue
            old_text = self._read_entry(key)
            if old_text is None or not _is_from_another_source(old_text, header):
                return key, old_text

    def _read_entry(self, key: str) -> str | None:
        """Return the text of an entry, or None if there is no such file."""
        path = self._path(key)
        if not os.path.lexists(path):
            return None
        try:
            return disk.read_regular_file(path, str(path))
        except HpError:
            return ""  # a file that cannot be read counts as one that differs

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.toml"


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


def _is_from_another_source(text: str, header: str) -> bool:
    """Return whether an entry was imported, and from another source than the header names."""
    return text.startswith(_HEADER) and text.splitlines()[0] != header


def _entry_text(header: str, key: str, sheet: Mapping[str, Any]) -> str:
    """Return the TOML of an encounter with this one foe. Raise `HpError` if it would not load."""
    foe = tomlkit.table()
    for field, value in sheet.items():
        if field == "notes":
            foe[field] = tomlkit.string(value, multiline=True)
        else:
            foe[field] = _inline(value)
    body = tomlkit.dumps({"format": shelf.entry_format(sheet), "foes": {key: foe}})
    text = f"{header}\n{body}"

    disk.require_small(len(text.encode()), "its entry", BadInput)
    read_back = parse(text, "its entry")
    if read_back["foes"] != {key: sheet}:
        raise BadInput("its text cannot be written as TOML")
    read_or_raise(lambda at: read_recruits(key, sheet, at))
    return text


def _inline(value: Any) -> Any:
    """Return a value in the form that tomlkit writes on one line, however it is nested."""
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    return value


def _has_same_data(old_text: str, new_text: str) -> bool:
    """Return whether two TOML texts are the same, apart from their comments and layout."""
    try:
        return parse(old_text, "old") == parse(new_text, "new")
    except HpError:
        return False
