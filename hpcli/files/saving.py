"""The text of a party file after a change, in the user's spelling and the format it needs."""

from collections import defaultdict, deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hpcli.model.clock import Timer
from hpcli.model.errors import BadParty
from hpcli.model.kinds import FORMAT, KeyPath, Location
from hpcli.model.party import Condition, Creature, Fight, Party
from hpcli.model.records import (
    Write,
    field_kinds,
    field_values,
    fields_marked,
    is_record,
    pools,
    spelling_in,
    to_plain_data,
)
from hpcli.model.validation import TopLevel, declared_format, is_sheet_path, read_literally
from hpcli.model.words import fold, listing, lookup
from hpcli.rules.events import Event

from .formats import clash_renames, describe_renames
from .partyfile import ParsedParty, read
from .toml_outline import Address
from .toml_patch import patch, rename
from .toml_syntax import Data, parse, same_data

# Throughout, `written` is a value as the file has it, `old` is what hp read from that, and `new` is
# what the file must now say.


def updated(data: Data, old: Party, new: Party) -> Data:
    """Return `data`, which reads as `old`, changed as little as will make it read as `new`."""
    return _update_table(data, _top_level_tables(old), _top_level_tables(new))


def _top_level_tables(party: Party) -> Data:
    """Return the parts of a party, each under the name of its table in the file."""
    tables = {name: getattr(party, name) for name in field_kinds(TopLevel)}
    tables["rules"] = party.overrides  # the file has only the settings that it changes
    del tables["format"]  # only an upgrade writes it
    return tables


def _update_value(written: Any, old: Any, new: Any) -> Any:
    """Return the data for a changed value, keeping as much of what was written as still holds."""
    if old is None:
        return _to_data(new)
    if is_record(new):
        is_shorthand = written is not None and not isinstance(written, dict)
        if is_shorthand:
            return _to_data(new)
        return _update_record(written or {}, old, new)
    if isinstance(new, Mapping) and isinstance(old, Mapping):
        return _update_table(written or {}, old, new)
    if type(new) is tuple:
        if not isinstance(written, list):
            # A list of one item may be written as that item, and an empty list may be left out.
            written = [written] if old else []
        return _update_list(written, old, new)
    return _to_data(new)


def _update_table(written: Data, old: Mapping[str, Any], new: Mapping[str, Any]) -> Data:
    """Return the table with its changed keys updated, and without those that are now None."""
    table = dict(written)
    spellings = {fold(key): key for key in reversed(written)}  # the first spelling wins
    for name in {**old, **new}:
        before = old.get(name)
        after = new.get(name)
        if not _differs(before, after):
            continue
        key = name
        if name not in written:
            key = spellings.get(fold(name), name)
        if after is None:
            table.pop(key, None)
        else:
            table[key] = _update_value(written.get(key), before, after)
    return table


def _differs(before: object, after: object) -> bool:
    """Return whether a value has changed. `true` and 1 count as different."""
    if before is after:
        return False
    return before != after or isinstance(before, bool) != isinstance(after, bool)


def _update_record(written: Data, old: Any, new: Any) -> Data:
    """Return a record's table with its changed fields updated."""
    before = _fields(old)
    after = _fields(new)
    for pool, kind in pools(new.__class__).items():
        same_maximum = getattr(old, kind.in_force) == getattr(new, kind.in_force)
        if same_maximum or after[pool] is None:
            continue
        # A pool that is left out, or too high, would follow its new maximum. So it is written.
        written_level = written.get(lookup(pool, written) or pool)
        if str(written_level) != str(after[pool]):
            before[pool] = None
    return _update_table(written, before, after)


def _fields(record: Any) -> Data:
    """Return a record's fields by name. A creature's include the user's own keys."""
    fields = field_values(record)
    for name in fields_marked(record.__class__, Write.ONLY_IF_TRUE):
        if not fields[name]:
            fields[name] = None
    if isinstance(record, Creature):
        fields.update(record.own)
    return fields


def _update_list(written: list[Any], old: tuple[Any, ...], new: tuple[Any, ...]) -> list[Any]:
    """Return the data for a changed list, in which each item that stays keeps its spelling."""
    unmatched: dict[str, deque[tuple[Any, Any]]] = defaultdict(deque)
    for old_item, written_item in zip(old, written, strict=True):
        unmatched[_item_identity(old_item)].append((old_item, written_item))

    items = []
    for new_item in new:
        matches = unmatched[_item_identity(new_item)]
        if not matches:
            items.append(_to_data(new_item))
            continue
        old_item, written_item = matches.popleft()
        if old_item == new_item:
            items.append(written_item)
        else:
            items.append(_update_value(written_item, old_item, new_item))

    if written and all(isinstance(item, dict) for item in written):
        # They may be written as [[tables]], among which a bare name cannot stand.
        return [_as_table(item) for item in items]
    return items


def _as_table(item: Any) -> Data:
    """Return a list's item as a table, if it is only a name."""
    if isinstance(item, dict):
        return item
    return {"name": item}


def _item_identity(item: Any) -> str:
    """Return what an item of a list is recognised by after a change."""
    if isinstance(item, Condition):
        return item.name
    return str(item)


def _to_data(value: Any) -> Any:
    """Return the data for a value that is new to the file."""
    if isinstance(value, Mapping):
        return {key: _to_data(item) for key, item in value.items()}
    if type(value) is tuple:
        return [_to_data(item) for item in value]
    if is_record(value):
        return _record_to_data(value)
    return to_plain_data(value)


def _record_to_data(record: Any) -> Any:
    """Return the data for a new record, without the defaults that nobody needs to see."""
    blank = type(record)()
    defaults = _fields(blank)
    always_written = _always_written(record)

    table = {}
    for name, value in _fields(record).items():
        if name in always_written or value != defaults.get(name):
            table[name] = _to_data(value)
    if isinstance(record, Condition) and len(table) == 1:
        return table["name"]
    return table


def _always_written(record: Any) -> set[str]:
    """Return the fields of a new record that are written even at their defaults."""
    marks = [Write.ALWAYS]
    if isinstance(record, Creature):
        if not record.nature.is_marker:
            marks.append(Write.UNLESS_MARKER)
        if record.nature.recovers:
            marks.append(Write.FOR_CHARACTERS)
        if record.max_sp:
            marks.append(Write.FOR_CASTERS)
    names: set[str] = set()
    for mark in marks:
        names.update(fields_marked(record.__class__, mark))
    return names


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


def upgrade(text: str, label: str, format: int) -> tuple[str, Event | None]:
    """Return the text in this format, and the event that tells of the upgrade.

    A text that is already in that format or a later one comes back as it is, with no event.
    """
    at = Location()
    read_literally(parse(text, label), at)
    if at.format >= format:
        return text, None
    renames = clash_renames(at, format)
    text = rename(text, renames)
    data = parse(text, label)
    text = patch(text, data, data | {spelling_in(data, "format"): format})
    return text, _upgrade_event(at, format, renames)


def in_one_format(texts: dict[str, str]) -> list[str]:
    """Return the texts, which are given under their labels, all in the latest format among them."""
    formats = [declared_format(parse(text, label)) for label, text in texts.items()]
    format = min(max(formats), FORMAT)
    upgraded_texts = []
    for label, text in texts.items():
        upgraded_text, _ = upgrade(text, label, format)
        upgraded_texts.append(upgraded_text)
    return upgraded_texts


def _upgrade_event(at: Location, format: int, renames: dict[KeyPath, str]) -> Event:
    """Return the event that names the format, each renamed key, and what now means more."""
    sentences = [
        f"The party file is now in format {format}.",
        "Play goes on as before, but older versions of hp cannot open it.",
    ]
    if renames:
        sentences.append(describe_renames((path[-1], name) for path, name in renames.items()))
    switched_on = []
    for path, needed_format in at.inactive.items():
        if needed_format <= format and path not in renames:
            switched_on.append(path[-1])
    if switched_on:
        sentences.append(f"That switches on {listing(dict.fromkeys(switched_on))}.")
    return Event(kind="upgrade", who=None, text=" ".join(sentences))
