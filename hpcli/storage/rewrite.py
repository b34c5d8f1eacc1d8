"""The text of a new party file, and of one whose party has changed."""

from pathlib import Path

from hpcli.rules.errors import BadParty
from hpcli.rules.model.clock import Timer
from hpcli.rules.model.party import Fight, Party
from hpcli.rules.play.events import Event
from hpcli.rules.schema.records import field_kinds
from hpcli.rules.sheets.read import is_sheet_path
from hpcli.rules.words import fold, lookup
from hpcli.storage.toml.outline import Address
from hpcli.storage.toml.patch import patch
from hpcli.storage.toml.syntax import Data, parse, same_data

from .partyfile import ParsedParty, read
from .writer import updated


def template(name: str | None, *, example: bool, system: str) -> str:
    """Return the text of a new party file, which is blank or holds the example party."""
    file_name = "party.example.toml" if example else "party.blank.toml"
    package_folder = Path(__file__).parents[1]
    text = (package_folder / file_name).read_text(encoding="utf-8")
    data = parse(text, file_name)
    choices = {"name": name or data["name"], "rules": {"system": system}}
    return patch(text, data, data | choices)


def rewrite(before: ParsedParty, party: Party, path: Path) -> tuple[str, list[Event]]:
    """Return the file's text for the changed party, and an event if its format was upgraded."""
    events = []
    if party.format != before.party.format:
        from .upgrade import upgrade

        upgraded_text, event = upgrade(before.text, str(path), party.format)
        before = read(upgraded_text, str(path), path)
        if event:
            events.append(event)
    return _patch_and_verify(before, party, path), events


def _patch_and_verify(before: ParsedParty, party: Party, path: Path) -> str:
    """Return the text for the party, once it reads back as that party with all else unchanged."""
    data = updated(before.data, before.as_written, party)
    text = patch(
        before.text,
        before.data,
        data,
        takes_comments=is_sheet_path,
        keep_as_comments=_user_keys_to_keep(before),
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


def _user_keys_to_keep(reading: ParsedParty) -> dict[Address, Data]:
    """Return the user's own keys in the tables that hp deletes unasked: the fight and timers."""
    data = reading.data
    file_format = reading.party.format
    user_keys: dict[Address, Data] = {}

    fight_key = lookup("fight", data)
    if fight_key:
        user_keys[(fight_key,)] = _undeclared_keys(data[fight_key], Fight, file_format)

    timers_key = lookup("timers", data)
    if timers_key and reading.party.timers:
        for name, timer in data[timers_key].items():
            user_keys[timers_key, name] = _undeclared_keys(timer, Timer, file_format)
    return user_keys


def _undeclared_keys(table: Data, record: type, file_format: int) -> Data:
    """Return the part of a table that is no field of the record in this format."""
    fields = field_kinds(record, file_format)
    return {key: value for key, value in table.items() if fold(key) not in fields}
