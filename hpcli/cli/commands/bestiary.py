"""Commands that fill the bestiary and look things up in it."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option

from hpcli.cli.actions import Chore, Options
from hpcli.cli.completion import monsters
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

T = TypeVar("T")

_LONG_IMPORT = 50  # files or monsters
_MOST_REFUSALS = 10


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
        wanted, sheets = plain_slug(" ".join(word or ())), {}
        for key in (key for key in shelf.keys(options.bestiary) if wanted in plain_slug(key)):
            try:
                sheets[key] = shelf.sheet_of(options.bestiary, key)
            except BadInput as error:
                warn(error.messages)
        columns = {"Name": "name", "HP": "max_hp", "Armor": "armor"}
        rows = {
            key: {field: sheet.get(lookup(field, sheet) or field) for field in columns.values()}
            for key, sheet in sheets.items()
        }
        cells = [
            [Cell(key), *(Cell("" if value is None else as_text(value)) for value in row.values())]
            for key, row in rows.items()
        ]
        events = (
            []
            if rows
            else [
                Event(
                    "note",
                    None,
                    "No such monster is in the bestiary. `hp bestiary import` fills it.",
                )
            ]
        )
        return Report(
            events=events,
            views=[lambda screen: screen.grid(["Key", *columns], cells)],
            data=lambda: {"bestiary": rows},
        )

    return Chore(do)


def show(
    name: Annotated[
        list[str],
        Argument(metavar="NAME", help="Its name, or the start of it.", autocompletion=monsters),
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

    It reads MythCraft's Foundry actors, Obsidian's Fantasy Statblocks, Improved Initiative and spreadsheets.

    Example:
      hp bestiary import monsters.csv
    """

    def do(options: Options) -> Report:
        from hpcli.bestiary import importing, sources
        from hpcli.bestiary.statblock import Skipped

        found = [
            one
            for path in _watched(sources.files(paths), "Reading", options)
            for one in sources.read(path)
        ]
        importer = importing.Importer(options.bestiary, replace=replace, write=not options.dry_run)
        results = [
            one if isinstance(one, Skipped) else importer.add(one)
            for one in _watched(found, "Writing", options)
        ]
        skipped = [result for result in results if isinstance(result, Skipped)]
        imported = [result for result in results if not isinstance(result, Skipped)]
        refusals = [
            f"{what} did not come: {reason}." if what else reason for what, reason in skipped
        ]
        if not imported:
            why = refusals[:_MOST_REFUSALS] or ["There is no file of a kind that hp imports."]
            raise BadInput("No monster was imported.", more=list(map(Message, why)))
        options.saved = not options.dry_run
        events = [
            *(Event("warning", None, text) for text in refusals),
            *_summary(imported, len(skipped), options),
        ]
        data = {"imported": {one.key: one.status for one in imported}, "skipped": refusals}
        return Report(events=events, data=lambda: data)

    return Chore(do)


def _watched(work: Sequence[T], verb: str, options: Options) -> Iterable[T]:
    """With a bar of progress, where the work is long and somebody is looking."""
    if len(work) < _LONG_IMPORT or options.quiet or not (sys.stderr and sys.stderr.isatty()):
        return work
    from rich.console import Console
    from rich.progress import track

    return track(work, verb, console=Console(stderr=True), transient=True)


def _summary(imported: list["Imported"], skipped: int, options: Options) -> Iterator[Event]:
    statuses = [one.status for one in imported]
    for one in imported:
        if one.status == "kept":
            yield Event("warning", None, f"{one.key} is there already and differs, so it stays.")
        elif one.converted.doubt:
            yield Event("warning", None, f"{one.key}: {one.converted.doubt}.")
    others = {
        "replaced": statuses.count("replaced"),
        "there already": statuses.count("unchanged"),
        "did not come": skipped,
    }
    rest = "".join(f", {number} {words}" for words, number in others.items() if number)
    yield Event(
        "bestiary",
        None,
        f"{count(statuses.count('added'), 'monster')} came into {options.bestiary}{rest}.",
    )
    if kept := statuses.count("kept"):
        yield Event(
            "note", None, f"{kept} that differ stayed as they were. --replace overwrites them."
        )
    if notes_only := sum(one.converted.notes_only for one in imported):
        yield Event(
            "note",
            None,
            f"Defences and traits that are only in the notes, as no rule: {notes_only}.",
        )
    if any("vulnerable" in one.converted.sheet for one in imported) and not _doubles(options):
        yield Event(
            "note",
            None,
            "Vulnerabilities will not double damage. For that: `hp rules damage.classic=true`.",
        )
    if options.dry_run:
        yield DRY_RUN


def _doubles(options: Options) -> bool:
    try:
        return partyfile.load(partyfile.locate(options.file)).party.rules.damage.classic
    except BadParty:
        return False
