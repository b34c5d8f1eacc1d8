"""Reading the characters that `hp add --from` takes out of a file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hpcli.rules.errors import BadInput, BadParty, Message
from hpcli.rules.schema.kinds import FORMAT, read_or_raise
from hpcli.rules.sheets.copying import character_sheet
from hpcli.rules.sheets.roster import Recruits, read_recruits
from hpcli.rules.words import listing, plain_slug, prefix_matches, unknown_word_error
from hpcli.storage import partyfile
from hpcli.storage.shelf import Entry, entry_format

from .actions import Options
from .questions import print_warnings


class _Contents(NamedTuple):
    """The characters of a file, by their keys."""

    entries: dict[str, Entry]
    warnings: dict[str, list[Message]]
    failures: list[Message]  # on whatever could not be read as a character


def read_newcomers(
    path: Path,
    names: Sequence[str],
    changes: Mapping[str, Any],
    options: Options,
    *,
    map: Sequence[str],
    encoding: str | None,
) -> list[Recruits]:
    """Return the characters in a file, or those named, each with these changes to their sheet."""
    options.refuse_standard_input_in_shell(path)
    if path.suffix.lower() == ".toml":
        entries, warnings, failures = _read_party_file(path)
    else:
        entries, warnings, failures = _read_other_file(path, options, map, encoding)
    keys = _keys_named(names, entries, path) if names else list(entries)
    if not keys:
        raise BadInput(f"{path} has no character to add.", more=failures)

    newcomers = []
    for key in keys:
        entry = entries[key].with_changes(dict(changes), written_in=entry_format(changes))
        newcomers.append(_recruits(key, entry))
        print_warnings(options, warnings.get(key, []))
    if not names:
        print_warnings(options, failures)
    return newcomers


def _recruits(key: str, entry: Entry) -> Recruits:
    try:
        return read_or_raise(
            lambda at: read_recruits(key, entry.sheet, at, foe=False), entry.format
        )
    except BadInput as error:
        raise BadInput.listing(
            [message.labelled(f"{key}: ") for message in error.messages]
        ) from None


def _read_party_file(path: Path) -> _Contents:
    """Return the heroes and allies of another party. Its faults are no faults of this one."""
    try:
        party = partyfile.load(path).party
    except BadParty as error:
        raise BadInput.listing(error.messages) from None
    entries = {}
    for key, creature in party.characters.items():
        if not creature.nature.leaves_after_fight:
            entries[key] = Entry(character_sheet(creature), party.format)
    return _Contents(entries, warnings={}, failures=[])


def _read_other_file(
    path: Path, options: Options, map: Sequence[str], encoding: str | None
) -> _Contents:
    """Return the characters in another program's file, or all in it if it marks none as such."""
    from hpcli.bestiary import characters
    from hpcli.bestiary.batch import Batch
    from hpcli.bestiary.fields import Skipped
    from hpcli.bestiary.headings import Headings

    batch = Batch(Headings.parse(map), encoding, options.bestiary)
    candidates = batch.read([path], lambda items, _: items)
    skipped = list(batch.skipped)
    entries = {}
    warnings = {}
    for candidate in [found for found in candidates if found.monster.is_character] or candidates:
        try:
            sheet = characters.character_sheet(candidate.block)
        except BadInput as error:
            skipped.append(Skipped(candidate.monster.place, str(error)))
            continue
        name = sheet["name"]
        if name in entries:
            raise BadInput(f"{path} has two characters called {name}.", "Rename one there.")
        entries[name] = Entry(sheet, FORMAT)
        warnings[name] = [Message(f"{name}: {text}.") for text in candidate.block.warnings]
    failures = [Message(failure.sentence) for failure in skipped]
    return _Contents(entries, warnings, failures)


def _keys_named(names: Sequence[str], entries: Mapping[str, Entry], path: Path) -> list[str]:
    """Return the keys of those whom some words name, each by a whole name or the start of one."""
    key_of = {}
    for key, entry in entries.items():
        key_of[plain_slug(entry.sheet["name"])] = key
        key_of[plain_slug(key)] = key
    if plain_slug(" ".join(names)) in key_of:
        names = [" ".join(names)]

    keys = []
    for name in names:
        matches = sorted({key_of[match] for match in prefix_matches(plain_slug(name), key_of)})
        if not matches:
            raise unknown_word_error(f"{path} has nobody called {name!r}.", name, key_of)
        if len(matches) > 1:
            raise BadInput(f"{name!r} could be {listing(matches, 'or')}.", "Type more of the name.")
        keys.append(matches[0])
    return list(dict.fromkeys(keys))
