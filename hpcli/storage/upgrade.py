"""Bringing the text of a party file to the latest format."""

from hpcli.rules.play.events import Event
from hpcli.rules.schema.kinds import FORMAT, Location
from hpcli.rules.sheets.formats import free_name, renaming
from hpcli.rules.sheets.read import read_literally
from hpcli.rules.words import listing, lookup
from hpcli.storage.toml.patch import patch
from hpcli.storage.toml.rename import rename
from hpcli.storage.toml.syntax import parse


def upgrade(text: str, label: str) -> tuple[str, Event | None]:
    """The text in the latest format, and word of each key that is renamed or means more than it did."""
    data, at = parse(text, label), Location()
    read_literally(data, at)
    if at.format >= FORMAT:
        return text, None
    renames = {path: free_name(path[-1], neighbours) for path, neighbours in at.clashes.items()}
    text = rename(text, renames)
    data = parse(text, label)
    text = patch(text, data, data | {lookup("format", data) or "format": FORMAT})
    renamed = renaming((path[-1], name) for path, name in renames.items())
    switched_on = listing(dict.fromkeys(path[-1] for path in at.inactive if path not in at.clashes))
    told = (
        f"The party file is now in format {FORMAT}.",
        renamed,
        switched_on and f"That switches on {switched_on}.",
    )
    return text, Event("upgrade", None, " ".join(filter(None, told)))
