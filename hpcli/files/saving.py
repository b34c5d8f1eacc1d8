"""The text of a party file after a change, in the user's spelling and the format it needs.

The file's data is changed as little as will make it read as the new party. Throughout, `written`
is a value as the file has it, `old` is what hp read from that, and `new` is what it must now say.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hpcli.model.clock import Timer
from hpcli.model.errors import BadParty
from hpcli.model.kinds import FORMAT, Location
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
    value_in,
)
from hpcli.model.validation import TopLevel, declared_format, is_sheet_path, read_literally
from hpcli.model.words import fold, listing, lookup
from hpcli.rules.events import Event

from .formats import clash_renames, describe_renames
from .partyfile import ParsedParty, read
from .toml_outline import Address
from .toml_patch import is_list_of_tables, patch, rename
from .toml_syntax import Data, parse, same_data


def rewrite(before: ParsedParty, party: Party, path: Path) -> tuple[str, list[Event]]:
    """Return the file's text for the changed party, and an event if its format was upgraded.

    The text must read back as that party, with all else unchanged.
    """
    events: list[Event] = []
    if party.format != before.party.format:
        text, events = _upgrade(before.text, str(path), party.format)
        before = read(text, str(path), path)

    old, new = _top_level_tables(before.as_written), _top_level_tables(party)
    data = _update_table(before.data, old, new)
    kept = _user_keys_to_keep(before.data, before.party)
    text = patch(
        before.text, before.data, data, takes_comments=is_sheet_path, keep_as_comments=kept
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
    return text, events


def template(name: str | None, *, example: bool, system: str) -> str:
    """Return the text of a new party file, which is blank or holds the example party."""
    file_name = "party.example.toml" if example else "party.blank.toml"
    text = (Path(__file__).parents[1] / file_name).read_text(encoding="utf-8")
    data = parse(text, file_name)
    choices = {"name": name or data["name"], "rules": {"system": system}}
    return patch(text, data, data | choices)


def in_one_format(texts: dict[str, str]) -> list[str]:
    """Return the texts, which are given under their labels, all in the latest format among them."""
    latest = max(declared_format(parse(text, label)) for label, text in texts.items())
    return [_upgrade(text, label, min(latest, FORMAT))[0] for label, text in texts.items()]


def _upgrade(text: str, label: str, format: int) -> tuple[str, list[Event]]:
    """Return the text in at least this format, and an event if that took an upgrade."""
    at = Location()
    read_literally(parse(text, label), at)
    if at.format >= format:
        return text, []
    renames = clash_renames(at, format)
    text = rename(text, renames)
    data = parse(text, label)
    text = patch(text, data, data | {spelling_in(data, "format"): format})

    sentences = [
        f"The party file is now in format {format}.",
        "Play goes on as before, but older versions of hp cannot open it.",
    ]
    if renames:
        sentences.append(describe_renames((path[-1], name) for path, name in renames.items()))
    active = [path for path, needed in at.inactive.items() if needed <= format]
    if switched_on := dict.fromkeys(path[-1] for path in active if path not in renames):
        sentences.append(f"That switches on {listing(switched_on)}.")
    return text, [Event(kind="upgrade", who=None, text=" ".join(sentences))]


def _user_keys_to_keep(data: Data, party: Party) -> dict[Address, Data]:
    """Return the user's own keys in the tables that hp deletes unasked: the fight and timers."""

    def undeclared(table: Data, record: type) -> Data:
        fields = field_kinds(record, party.format)
        return {key: value for key, value in table.items() if fold(key) not in fields}

    user_keys: dict[Address, Data] = {}
    if fight := lookup("fight", data):
        user_keys[(fight,)] = undeclared(data[fight], Fight)
    if party.timers and (timers := lookup("timers", data)):
        for name, timer in data[timers].items():
            user_keys[timers, name] = undeclared(timer, Timer)
    return user_keys


def _top_level_tables(party: Party) -> Data:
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
        return _to_data(new) if is_shorthand else _update_record(written or {}, old, new)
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
        is_retyped = isinstance(before, bool) != isinstance(after, bool)  # as from 1 to `true`
        if before is after or (before == after and not is_retyped):
            continue
        key = name if name in written else spellings.get(fold(name), name)
        if after is None:
            table.pop(key, None)
        else:
            table[key] = _update_value(written.get(key), before, after)
    return table


def _update_record(written: Data, old: Any, new: Any) -> Data:
    before = _fields(old)
    after = _fields(new)
    for pool, kind in pools(new.__class__).items():
        same_maximum = getattr(old, kind.in_force) == getattr(new, kind.in_force)
        if same_maximum or after[pool] is None:
            continue
        # A pool that is left out, or too high, would follow its new maximum. So it is written.
        if str(value_in(written, pool)) != str(after[pool]):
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
        if old_item != new_item:
            written_item = _update_value(written_item, old_item, new_item)
        items.append(written_item)

    if is_list_of_tables(written):  # they may be [[tables]], among which a bare name cannot stand
        return [item if isinstance(item, dict) else {"name": item} for item in items]
    return items


def _item_identity(item: Any) -> str:
    return item.name if isinstance(item, Condition) else str(item)


def _to_data(value: Any) -> Any:
    """Return the data for a value that is new to the file."""
    if isinstance(value, Mapping):
        return {key: _to_data(item) for key, item in value.items()}
    if type(value) is tuple:
        return [_to_data(item) for item in value]
    return _record_to_data(value) if is_record(value) else to_plain_data(value)


def _record_to_data(record: Any) -> Any:
    """Return the data for a new record, without the defaults that nobody needs to see."""
    defaults = _fields(type(record)())
    always_written = _always_written(record)
    table = {
        name: _to_data(value)
        for name, value in _fields(record).items()
        if name in always_written or value != defaults.get(name)
    }
    return table["name"] if isinstance(record, Condition) and len(table) == 1 else table


def _always_written(record: Any) -> set[str]:
    marks = [Write.ALWAYS]
    if isinstance(record, Creature):
        if not record.nature.is_marker:
            marks.append(Write.UNLESS_MARKER)
        if record.nature.recovers:
            marks.append(Write.FOR_CHARACTERS)
        if record.max_sp:
            marks.append(Write.FOR_CASTERS)
    return {name for mark in marks for name in fields_marked(record.__class__, mark)}
