"""Reading the foes of a prepared encounter."""

from functools import partial
from pathlib import Path

from hpcli.rules.errors import BadInput, BadParty, Message
from hpcli.rules.schema.kinds import Location, entries
from hpcli.rules.sheets.roster import Recruits, read_recruits
from hpcli.rules.words import closest, lookup
from hpcli.storage.toml.syntax import parse

from . import disk


def load_encounter(path: Path) -> tuple[list[Recruits], list[Message]]:
    """The foes, and warnings. A bad encounter is bad input: the party file is not at fault."""
    at = Location()
    try:
        data = parse(disk.read_text(path, str(path)), str(path))
    except BadParty as error:
        raise BadInput.listing(error.messages) from None
    at.read(entries, data)
    side = lookup("foes", data) or "foes"
    for key in data:
        if key != side and closest(key, ["foes"], cutoff=0.7):
            (at / key).warn("this is not loaded. Did you mean foes?")
    sheets = (at / side).read(entries, data.get(side, {})) or {}
    if not sheets:
        at.problem("there are no foes in it. Give each a table such as [foes.goblin].")
    foes = [(at / side / key).read(partial(read_recruits, key), sheet) for key, sheet in sheets.items()]
    if at.problems:
        raise BadInput.listing([message.labelled(f"{path}: ") for message in at.problems + at.warnings])
    return [recruits for recruits in foes if recruits], [
        warning.labelled(f"{path}: ") for warning in at.warnings
    ]
