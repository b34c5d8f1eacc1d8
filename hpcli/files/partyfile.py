"""Finding the party file, and reading it."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hpcli.model.errors import BadParty, Message
from hpcli.model.kinds import Location
from hpcli.model.party import Party
from hpcli.model.validation import read_literally, repair_references
from hpcli.model.words import lookup

from . import disk
from .formats import inactive_notices
from .toml_syntax import Data, parse

FILE_NAME = "party.toml"


class ParsedParty(NamedTuple):
    """The text of a party file, and what it says."""

    text: str
    data: Data
    as_written: Party
    party: Party  # with the references that a hand edit broke repaired
    warnings: list[Message]
    notices: list[Message]  # on keys of a later format, which are no fault of the file


def find_nearest() -> Path | None:
    """Return the relative path of the closest `party.toml` in this folder or one above it."""
    folder = Path()
    for _ in Path.cwd().parts:
        path = folder / FILE_NAME
        if path.is_symlink() or path.exists():
            return path
        folder /= ".."
    return None


def locate(given: Path | None) -> Path:
    """Return the given party file, or else the nearest. Raise BadParty if there is none."""
    path = given or find_nearest()
    if path is None:
        raise BadParty(
            f"There is no {FILE_NAME} in this folder or any above it.",
            "Make one with `hp init`, or name one with -f.",
        )
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise BadParty(
            f"{path} {cause}.", "Check -f and HP_FILE, or make a party file with `hp init`."
        )
    return path


def load(path: Path) -> ParsedParty:
    """Read the party in a file."""
    label = str(path)
    text = disk.read_regular_file(path, label)
    return read(text, label, path)


def read(text: str, label: str, path: Path | None = None) -> ParsedParty:
    """Read the party in a text, or raise BadParty with all its problems.

    Messages call the text `label`. Without a `path`, a file of mutations is not opened.
    """
    reading = _read_self_contained(text, label)
    if reading:
        return reading
    data = parse(text, label)
    at = Location()
    return _read_data(text, label, data, _with_mutation_table(data, path, at), at)


# A spoken line reads the file twice, and the shell reads again what it has just saved.
@lru_cache(maxsize=1)
def _read_self_contained(text: str, label: str) -> ParsedParty | None:
    """Read the party in a text, or return None if it needs a file of mutations too."""
    data = parse(text, label)
    at = Location()
    if _with_mutation_table(data, None, at) is not data:
        return None
    return _read_data(text, label, data, data, at)


def _read_data(text: str, label: str, data: Data, full_data: Data, at: Location) -> ParsedParty:
    """Read the party in `full_data`, which is the text's `data` with any mutations filled in."""
    as_written = read_literally(full_data, at)
    party = as_written
    if not at.problems:
        party = repair_references(as_written, at)

    prefix = f"{label}: "
    warnings = [warning.labelled(prefix) for warning in at.warnings]
    if at.problems:
        problems = [problem.labelled(prefix) for problem in at.problems]
        raise BadParty.listing(problems + warnings)
    return ParsedParty(
        text=text,
        data=data,
        as_written=as_written,
        party=party,
        warnings=warnings,
        notices=inactive_notices(at, label),
    )


def _with_mutation_table(data: Data, path: Path | None, at: Location) -> Data:
    """Return the data with a file name in `rules.magic.mutations` replaced by the file's lines."""
    # The tables on the way are copied, so that the caller's data stays as it is.
    result = dict(data)
    table = result
    for name in ("rules", "magic"):
        key = lookup(name, table)
        if key is None or not isinstance(table[key], dict):
            return data
        table[key] = dict(table[key])
        table = table[key]
        at = at / key

    key = lookup("mutations", table)
    if key is None or not isinstance(table[key], str):
        return data
    file_name = table.pop(key)
    if path:
        mutations = _read_mutations(path, file_name, at / key)
        if mutations:
            table[key] = mutations
    return result


def _read_mutations(party_file: Path, file_name: str, at: Location) -> list[str]:
    """Return the mutations in a file beside the party file. If there are none, note a problem."""
    try:
        text = disk.read_regular_file(party_file.resolve().parent / file_name, file_name)
    except BadParty as error:
        at.problem(str(error))
        return []

    mutations = []
    for line in text.splitlines():
        mutation = line.strip()
        if mutation and not mutation.startswith("#"):
            mutations.append(mutation)
    if not mutations:
        at.problem(f"{file_name} lists no mutation. Write one on each line.")
    return mutations
