"""Finding the party file, and reading it."""

from functools import lru_cache
from pathlib import Path

from hpcli.model.containers import Struct
from hpcli.model.errors import BadParty, HpError, Message
from hpcli.model.kinds import Location
from hpcli.model.party import Party
from hpcli.model.records import spelling_in, value_at
from hpcli.model.validation import read_literally, repair_references

from . import disk
from .formats import inactive_notices
from .toml_syntax import Data, parse

FILE_NAME = "party.toml"
_MUTATIONS = ("rules", "magic", "mutations")  # a list, or the name of a file that has one


class ParsedParty(Struct):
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
        cause = f"There is no {FILE_NAME} in this folder or any above it."
        raise BadParty(cause, "Make one with `hp init`, or name one with -f.")
    if not path.is_file():
        cause = f"{path} is not a file." if path.exists() else f"{path} does not exist."
        raise BadParty(cause, "Check -f and HP_FILE, or make a party file with `hp init`.")
    return path


def load(path: Path) -> ParsedParty:
    return read(disk.read_regular_file(path, str(path)), str(path), path)


def read(text: str, label: str, path: Path | None = None) -> ParsedParty:
    """Read the party in a text, or raise BadParty with all its problems.

    Messages call the text `label`. Without a `path`, a file of mutations is not opened.
    """
    return _read_self_contained(text, label) or _read_data(text, label, parse(text, label), path)


# A spoken line reads the file twice, and the shell reads again what it has just saved.
@lru_cache(maxsize=1)
def _read_self_contained(text: str, label: str) -> ParsedParty | None:
    """Read the party in a text, or return None if it needs a file of mutations too."""
    data = parse(text, label)
    if isinstance(value_at(data, _MUTATIONS), str):
        return None
    return _read_data(text, label, data, path=None)


def _read_data(text: str, label: str, data: Data, path: Path | None) -> ParsedParty:
    at = Location()
    as_written = read_literally(with_mutations(data, path, at), at)
    party = as_written if at.problems else repair_references(as_written, at)
    warnings = checked_warnings(at, label, BadParty)
    return ParsedParty(text, data, as_written, party, warnings, inactive_notices(at, label))


def checked_warnings(at: Location, label: str, error: type[HpError]) -> list[Message]:
    """Return the warnings from reading a file. If it has problems, raise them along with those."""
    messages = [message.labelled(f"{label}: ") for message in at.problems + at.warnings]
    if at.problems:
        raise error.listing(messages)
    return messages


def with_mutations(data: Data, party_file: Path | None, at: Location) -> Data:
    """Return the data with any name of a file of mutations replaced by that file's lines.

    Without a `party_file` the name is only left out. The caller's data stays as it is.
    """
    file_name = value_at(data, _MUTATIONS)
    if not isinstance(file_name, str):
        return data
    rules = spelling_in(data, "rules")
    magic = spelling_in(data[rules], "magic")
    table = dict(data[rules][magic])
    key = spelling_in(table, "mutations")
    del table[key]
    if party_file and (lines := _read_mutations(party_file, file_name, at / rules / magic / key)):
        table[key] = lines
    return data | {rules: data[rules] | {magic: table}}


def _read_mutations(party_file: Path, file_name: str, at: Location) -> list[str]:
    """Return the mutations in a file beside the party file. If there are none, note a problem."""
    try:
        text = disk.read_regular_file(party_file.resolve().parent / file_name, file_name)
    except BadParty as error:
        at.problem(str(error))
        return []
    lines = map(str.strip, text.splitlines())
    mutations = [line for line in lines if line and not line.startswith("#")]
    if not mutations:
        at.problem(f"{file_name} lists no mutation. Write one on each line.")
    return mutations
