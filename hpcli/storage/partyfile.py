"""Finding the party file, reading it, and writing the text for a changed party."""

from pathlib import Path
from typing import NamedTuple

from hpcli.rules.errors import BadParty, Message
from hpcli.rules.model.clock import Timer
from hpcli.rules.model.party import Fight, Party
from hpcli.rules.play.events import Event
from hpcli.rules.schema.kinds import Location
from hpcli.rules.schema.records import kinds
from hpcli.rules.sheets.formats import inactive_notices
from hpcli.rules.sheets.read import is_creature, read_literally
from hpcli.rules.sheets.repair import repair_references
from hpcli.rules.words import fold, lookup
from hpcli.storage.toml.outline import Address
from hpcli.storage.toml.patch import patch
from hpcli.storage.toml.syntax import Data, parse, same_data

from . import disk
from .writer import updated

FILE_NAME = "party.toml"


class Reading(NamedTuple):
    """A text, and what it says."""

    text: str
    data: Data
    as_written: Party
    party: Party  # with whatever a hand edit broke put right
    warnings: list[Message]
    notices: list[Message]  # worth a line, but not under --quiet


def nearest() -> Path | None:
    """The `party.toml` here or above."""
    here = Path.cwd()
    paths = (Path(*[".."] * depth, FILE_NAME) for depth in range(len(here.parts)))
    return next((path for path in paths if path.is_symlink() or path.exists()), None)


def locate(given: Path | None) -> Path:
    path = given or nearest()
    if path is None:
        raise BadParty(
            f"There is no {FILE_NAME} here or above.",
            "Make one with `hp init`, or name one with -f.",
        )
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise BadParty(
            f"{path} {cause}.", "Check -f and HP_FILE, or make a party file with `hp init`."
        )
    return path


def template(name: str | None, *, example: bool, system: str) -> str:
    """The text of a new party file."""
    source = Path(__file__).parents[1] / ("party.example.toml" if example else "party.blank.toml")
    text = source.read_text(encoding="utf-8")
    data = parse(text, source.name)
    return patch(text, data, data | {"name": name or data["name"], "rules": {"system": system}})


def load(path: Path) -> Reading:
    return read(disk.read_file(path, str(path)), str(path), path)


def read(text: str, label: str, path: Path | None = None) -> Reading:
    """Read a party, or list all its problems. Without a `path`, a mutation file is not opened."""
    data, at = parse(text, label), Location()
    as_written = read_literally(_with_mutation_table(data, path, at), at)
    party = as_written if at.problems else repair_references(as_written, at)
    warnings = [warning.labelled(f"{label}: ") for warning in at.warnings]
    if at.problems:
        raise BadParty.listing(
            [*(problem.labelled(f"{label}: ") for problem in at.problems), *warnings]
        )
    return Reading(text, data, as_written, party, warnings, inactive_notices(at, label))


def _with_mutation_table(data: Data, path: Path | None, at: Location) -> Data:
    """The data with a file name under `rules.magic.mutations` replaced by that file's lines."""
    top = table = dict(data)
    for name in ("rules", "magic"):
        key = lookup(name, table)
        if key is None or not isinstance(table[key], dict):
            return data
        table[key] = dict(table[key])
        table, at = table[key], at / key
    key = lookup("mutations", table)
    if key is None or not isinstance(table[key], str):
        return data
    name = table.pop(key)
    if path:
        try:
            lines = [
                line.strip()
                for line in disk.read_file(path.resolve().parent / name, name).splitlines()
            ]
        except BadParty as error:
            (at / key).problem(str(error))
            return top
        if mutations := [line for line in lines if line and not line.startswith("#")]:
            table[key] = mutations
        else:
            (at / key).problem(f"{name} lists no mutation. Write one on each line.")
    return top


def rewrite(before: Reading, party: Party, path: Path) -> tuple[str, list[Event]]:
    """The text for the changed party, and word of an upgrade if it needed one."""
    if party.format == before.party.format:
        return _rewritten(before, party, path), []
    from .upgrade import upgrade

    text, told = upgrade(before.text, str(path))
    return _rewritten(read(text, str(path), path), party, path), [told] if told else []


def _rewritten(before: Reading, party: Party, path: Path) -> str:
    """It is proven to read back as that party, with all else as it was."""
    data = updated(before.data, before.as_written, party)
    text = patch(
        before.text, before.data, data, takes_comments=is_creature, leaves=_own_keys(before)
    )
    try:
        after = read(text, str(path), path)
    except BadParty as error:
        cause = "Nothing changed, because the result would not be a valid party:"
        raise BadParty(cause, more=error.messages) from None
    if after.party != party or not same_data(after.data, data):
        raise BadParty(
            f"{path} is laid out in a way that hp cannot change safely.",
            "Nothing changed. Give each creature a table of its own, such as [characters.marcus].",
        )
    return text


def _own_keys(reading: Reading) -> dict[Address, Data]:
    """The user's keys in the tables that end by themselves: the fight, and each timer."""

    def own(table: Data, record: type) -> Data:
        fields = kinds(record, reading.party.format)
        return {key: value for key, value in table.items() if fold(key) not in fields}

    data, found = reading.data, dict[Address, Data]()
    if key := lookup("fight", data):
        found[key,] = own(data[key], Fight)
    if reading.party.timers and (key := lookup("timers", data)):
        found |= {(key, name): own(timer, Timer) for name, timer in data[key].items()}
    return found
