"""The text of an imported entry, whose first lines say where it came from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from hpcli.files import bestiary_folder, disk
from hpcli.files.encounters import encounter_text
from hpcli.files.toml_syntax import parse
from hpcli.model.errors import BadInput
from hpcli.model.kinds import read_or_raise
from hpcli.rules.roster import read_recruits

_ORIGIN = "# Imported from "
_FILE = "# Source file: "


class Provenance(NamedTuple):
    """Where an entry came from. One that was written by hand has neither."""

    origin: str = ""  # the format, and any book
    file: str = ""  # the entries of version 1.1.0 do not have it


def provenance_of(text: str) -> Provenance:
    """Return what the first two lines of an entry say."""
    first, second, *_ = [*text.splitlines()[:2], "", ""]
    if not first.startswith(_ORIGIN):
        return Provenance()
    file = second.removeprefix(_FILE) if second.startswith(_FILE) else ""
    return Provenance(first.removeprefix(_ORIGIN), file)


def entry_text(provenance: Provenance, key: str, sheet: Mapping[str, Any]) -> str:
    """Return the TOML of an encounter with this one foe. Raise `HpError` if it would not load."""
    header = f"{_ORIGIN}{provenance.origin}\n{_FILE}{provenance.file}\n"
    text = header + encounter_text({key: sheet}, bestiary_folder.entry_format(sheet))
    disk.require_small(len(text.encode()), "its entry", BadInput)
    if parse(text, "its entry")["foes"] != {key: sheet}:
        raise BadInput("its text cannot be written as TOML")
    read_or_raise(lambda at: read_recruits(key, sheet, at))
    return text
