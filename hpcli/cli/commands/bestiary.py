"""Commands that fill the bestiary and look things up in it."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

from hpcli.cli.actions import Chore, Options
from hpcli.cli.completion import complete_monster
from hpcli.cli.transaction import DRY_RUN
from hpcli.display.layout import Cell
from hpcli.display.report import Report, warn
from hpcli.rules.errors import BadInput, BadParty, Message
from hpcli.rules.play.events import Event
from hpcli.rules.sheets.query import as_text
from hpcli.rules.words import count, lookup, plain_slug
from hpcli.storage import partyfile, shelf

if TYPE_CHECKING:
    from hpcli.bestiary.importing import Imported
    from hpcli.bestiary.statblock import Skipped

T = TypeVar("T")

_COLUMNS = {"Name": "name", "HP": "max_hp", "Armor": "armor"}  # heading: field
_LONG_IMPORT = 50  # so many files or monsters get a progress bar
_MAX_FAILURES_SHOWN = 10


def list_(
    word: Annotated[
        list[str] | None, Argument(metavar="[WORD]", help="Only those with it in their name.")
    ] = None,
) -> Chore:
    """List the monsters of the bestiary.

    Example:
      hp bestiary list troll
    """

    def do(options: Options) -> Report:
        monsters = _read_monsters(options.bestiary, " ".join(word or ()))
        rows = [_table_row(key, values) for key, values in monsters.items()]
        events = []
        if not monsters:
            events.append(
                _note("No such monster is in the bestiary. `hp bestiary import` fills it.")
            )
        return Report(
            events=events,
            views=[lambda screen: screen.grid(["Key", *_COLUMNS], rows)],
            data=lambda: {"bestiary": monsters},
        )

    return Chore(do)


def _read_monsters(bestiary: Path, search: str) -> dict[str, dict[str, Any]]:
    """Return the listed fields of each monster with `search` in its key. Warn of broken entries."""
    wanted = plain_slug(search)
    monsters = {}
    for key in shelf.keys(bestiary):
        if wanted not in plain_slug(key):
            continue
        try:
            sheet = shelf.sheet_of(bestiary, key)
        except BadInput as error:
            warn(error.messages)
            continue
        values = {}
        for field in _COLUMNS.values():
            spelling = lookup(field, sheet) or field
            values[field] = sheet.get(spelling)
        monsters[key] = values
    return monsters


def _table_row(key: str, values: dict[str, Any]) -> list[Cell]:
    """Return the cells of one monster in the list, with an empty one for a missing value."""
    cells = [Cell(key)]
    for value in values.values():
        text = "" if value is None else as_text(value)
        cells.append(Cell(text))
    return cells


def show(
    name: Annotated[
        list[str],
        Argument(
            metavar="NAME", help="Its name, or the start of it.", autocompletion=complete_monster
        ),
    ],
) -> Chore:
    """Show a monster of the bestiary.

    Example:
      hp bestiary show troll
    """

    def do(options: Options) -> Report:
        from hpcli.display.sheet import draw_entry

        key = shelf.find_key(options.bestiary, " ".join(name))
        sheet = shelf.sheet_of(options.bestiary, key)
        return Report(
            views=[partial(draw_entry, key=key, sheet=sheet)],
            data=lambda: {"bestiary": {key: sheet}},
        )

    return Chore(do)


def import_(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Files or folders: .json, .md, .csv or .tsv.")
    ],
    replace: Annotated[bool, Option("--replace", help="Overwrite entries that differ.")] = False,
) -> Chore:
    """Import monsters from other tools' files.

    It reads MythCraft's Foundry actors, Obsidian's Fantasy Statblocks, Improved Initiative and \
spreadsheets.

    Example:
      hp bestiary import monsters.csv
    """

    def do(options: Options) -> Report:
        imported, skipped = _import_files(paths, options, replace=replace)
        failures = [_describe_failure(failure) for failure in skipped]
        if not imported:
            reasons = failures[:_MAX_FAILURES_SHOWN]
            if not reasons:
                reasons = ["There is no file of a kind that hp imports."]
            raise BadInput("No monster was imported.", more=[Message(text) for text in reasons])

        options.saved = not options.dry_run
        events = [_warning(text) for text in failures]
        events.extend(_monster_warnings(imported))
        events.append(_totals(imported, len(skipped), options.bestiary))
        events.extend(_closing_notes(imported, options))
        statuses = {monster.key: monster.status for monster in imported}
        return Report(events=events, data=lambda: {"imported": statuses, "skipped": failures})

    return Chore(do)


def _import_files(
    paths: list[Path], options: Options, *, replace: bool
) -> tuple[list["Imported"], list["Skipped"]]:
    """Put the monsters of these paths in the bestiary, and return the imported and the skipped."""
    from hpcli.bestiary import importing, sources
    from hpcli.bestiary.statblock import Skipped

    blocks = []
    for path in _with_progress(sources.find_files(paths), "Reading", options):
        blocks.extend(sources.read(path))

    importer = importing.Importer(options.bestiary, replace=replace, write=not options.dry_run)
    imported = []
    skipped = []
    for block in _with_progress(blocks, "Writing", options):
        result = block if isinstance(block, Skipped) else importer.add(block)
        if isinstance(result, Skipped):
            skipped.append(result)
        else:
            imported.append(result)
    return imported, skipped


def _with_progress(items: Sequence[T], label: str, options: Options) -> Iterable[T]:
    """Return the items, with a progress bar if they are many and there is a terminal to show it."""
    has_terminal = sys.stderr is not None and sys.stderr.isatty()
    if len(items) < _LONG_IMPORT or options.quiet or not has_terminal:
        return items

    from rich.console import Console
    from rich.progress import track

    return track(items, label, console=Console(stderr=True), transient=True)


def _describe_failure(skipped: "Skipped") -> str:
    """Return the sentence that says why a monster or a file was not imported."""
    what, reason = skipped
    if what:
        return f"{what} did not come: {reason}."
    return reason


def _monster_warnings(imported: list["Imported"]) -> Iterator[Event]:
    """Yield a warning for each monster that was not overwritten, or whose reading is in doubt."""
    for monster in imported:
        if monster.status == "kept":
            yield _warning(f"{monster.key} is there already and differs, so it stays.")
        elif monster.converted.doubt:
            yield _warning(f"{monster.key}: {monster.converted.doubt}.")


def _totals(imported: list["Imported"], skipped_count: int, bestiary: Path) -> Event:
    """Return the event that counts the monsters that were added, replaced, unchanged or skipped."""
    statuses = [monster.status for monster in imported]
    added = count(statuses.count("added"), "monster")
    others = {
        "replaced": statuses.count("replaced"),
        "there already": statuses.count("unchanged"),
        "did not come": skipped_count,
    }
    text = f"{added} came into {bestiary}"
    for label, number in others.items():
        if number:
            text += f", {number} {label}"
    return Event(kind="bestiary", who=None, text=f"{text}.")


def _closing_notes(imported: list["Imported"], options: Options) -> Iterator[Event]:
    """Yield notes on what an import left undone, and on what to do about that."""
    kept = [monster for monster in imported if monster.status == "kept"]
    if kept:
        yield _note(f"{len(kept)} that differ stayed as they were. --replace overwrites them.")

    notes_only = sum(monster.converted.notes_only for monster in imported)
    if notes_only:
        yield _note(f"Defences and traits that are only in the notes, as no rule: {notes_only}.")

    any_vulnerable = any("vulnerable" in monster.converted.sheet for monster in imported)
    if any_vulnerable and not _uses_classic_damage(options):
        yield _note(
            "Vulnerabilities will not double damage. For that: `hp rules damage.classic=true`."
        )
    if options.dry_run:
        yield DRY_RUN


def _uses_classic_damage(options: Options) -> bool:
    """Return whether there is a party whose rules make a vulnerability double the damage."""
    try:
        party = partyfile.load(partyfile.locate(options.file)).party
    except BadParty:
        return False
    return party.rules.damage.classic


def _note(text: str) -> Event:
    return Event(kind="note", who=None, text=text)


def _warning(text: str) -> Event:
    return Event(kind="warning", who=None, text=text)
