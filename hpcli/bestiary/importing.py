"""Putting stat blocks into the bestiary's folder, each in a file of its own."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tomlkit

from hpcli.rules.errors import BadInput, HpError
from hpcli.rules.schema.kinds import FORMAT, checked
from hpcli.rules.sheets.roster import read_recruits
from hpcli.rules.words import slug
from hpcli.storage import disk
from hpcli.storage.toml.syntax import parse

from .sheet import Converted, convert
from .statblock import Skipped, StatBlock

ImportStatus = Literal["added", "replaced", "unchanged", "kept"]

_LONGEST_KEY = 60
_HEADER = "# Imported from "
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no file has these names on Windows


class Imported(NamedTuple):
    key: str
    status: ImportStatus
    converted: Converted


class Importer:
    def __init__(self, folder: Path, *, replace: bool, write: bool) -> None:
        self._folder, self._replace, self._write = folder, replace, write
        self._used: dict[str, int] = defaultdict(
            int
        )  # for each name, how many of its keys this import has passed
        self._taken: set[str] = set()

    def add(self, block: StatBlock) -> Imported | Skipped:
        try:
            converted = convert(block)
            header = _HEADER + " ".join(block.origin.rstrip(", ").split())
            key, old = self._place(converted.sheet.get("name", ""), header)
            text = _entry(header, key, converted.sheet)
            os.fsencode(key)
        except UnicodeEncodeError:
            return Skipped(
                block.place, "its name cannot be a file's under this locale, which is not UTF-8"
            )
        except HpError as error:
            return Skipped(block.place, " ".join(str(error).splitlines()))
        self._taken.add(key)
        status: ImportStatus = (
            "added" if old is None else "unchanged" if _says_the_same(old, text) else "kept"
        )
        status = "replaced" if status == "kept" and self._replace else status
        if self._write and status in ("added", "replaced"):
            disk.put(self._folder / f"{key}.toml", text)
        return Imported(key, status, converted)

    def _place(self, name: str, header: str) -> tuple[str, str | None]:
        """The key for a monster, and the text that is there. A namesake from another source keeps its own."""
        stem = (
            slug(name)
            .encode()[: _LONGEST_KEY * 2]
            .decode(errors="ignore")[:_LONGEST_KEY]
            .rstrip("-")
        )
        if not stem:
            raise BadInput("it has no name with a letter or digit in it")
        free = None
        while not free:
            key = stem + _suffix(self._used[stem])
            self._used[stem] += 1
            if key not in self._taken and not _RESERVED.fullmatch(key):
                old = self._text(key)
                of_another_source = (
                    old and old.startswith(_HEADER) and old.splitlines()[0] != header
                )
                free = None if of_another_source else (key, old)
        return free

    def _text(self, key: str) -> str | None:
        path = self._folder / f"{key}.toml"
        try:
            return disk.read_file(path, str(path)) if os.path.lexists(path) else None
        except HpError:
            return ""  # whatever it is, it differs


def _suffix(number: int) -> str:
    """Nothing, `-b`, `-c` and so on. A number would read as a copy's."""
    letters = ""
    while number:
        number, letter = divmod(number, 26)
        letters = chr(ord("a") + letter) + letters
    return letters and f"-{letters}"


def _entry(header: str, key: str, sheet: Mapping[str, Any]) -> str:
    """An encounter file of one foe, proven to load."""
    foe = tomlkit.table()
    for field, value in sheet.items():
        foe[field] = tomlkit.string(value, multiline=True) if field == "notes" else _inline(value)
    text = f"{header}\n{tomlkit.dumps({'format': FORMAT, 'foes': {key: foe}})}"
    disk.require_small(len(text.encode()), "its entry", BadInput)
    if parse(text, "its entry")["foes"] != {key: sheet}:
        raise BadInput("its text cannot be written as TOML")
    checked(lambda at: read_recruits(key, sheet, at))
    return text


def _inline(value: Any) -> Any:
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_inline, value))
        return items
    if isinstance(value, dict):
        pairs = tomlkit.inline_table()
        pairs.update({key: _inline(item) for key, item in value.items()})
        return pairs
    return value


def _says_the_same(old: str, new: str) -> bool:
    """Comments and layout make no difference."""
    try:
        return parse(old, "old") == parse(new, "new")
    except HpError:
        return False
