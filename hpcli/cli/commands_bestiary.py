"""Commands that fill the bestiary from other people's files, look things up in it, and empty it."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

from hpcli.display.layout import Cell
from hpcli.display.report import Report, warn
from hpcli.files import bestiary_folder, partyfile
from hpcli.model.errors import Ambiguous, BadInput, BadParty, Message
from hpcli.model.words import count, listing, lookup, plain_slug, unknown_word_error
from hpcli.rules.events import Event
from hpcli.rules.queries import as_text

from .actions import Chore, Options, ShowProgress
from .parameters import Encoding, Map, complete_monster

if TYPE_CHECKING:
    from hpcli.bestiary.fields import Skipped
    from hpcli.bestiary.importing import Imported

_COLUMNS = {"Name": "name", "HP": "max_hp", "Armor": "armor"}  # heading: field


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
            text = "No such monster is in the bestiary. `hp bestiary import` fills it."
            events.append(Event(kind="note", who=None, text=text))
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
    for key in bestiary_folder.keys(bestiary):
        if wanted not in plain_slug(key):
            continue
        try:
            sheet = bestiary_folder.sheet_of(bestiary, key)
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

        key = bestiary_folder.find_key(options.bestiary, " ".join(name))
        sheet = bestiary_folder.sheet_of(options.bestiary, key)
        return Report(
            views=[partial(draw_entry, key=key, sheet=sheet)],
            data=lambda: {"bestiary": {key: sheet}},
        )

    return Chore(do)


def remove(
    names: Annotated[
        list[str],
        Argument(metavar="NAME...", help="Whole names or keys.", autocompletion=complete_monster),
    ],
) -> Chore:
    """Take monsters out of the bestiary.

    This deletes their files, and cannot be undone. Foes that are in play stay.

    Example:
      hp bestiary remove troll
    """

    def do(options: Options) -> Report:
        keys = _keys_to_remove(options.bestiary, names)
        text = f"Removed from the bestiary: {listing(keys)}."
        events = [Event(kind="bestiary", who=None, text=text)]
        if options.dry_run:
            from .transaction import DRY_RUN

            events.append(DRY_RUN)
        else:
            options.saved = True
            for key in keys:
                bestiary_folder.entry_path(options.bestiary, key).unlink()
        return Report(events=events, data=lambda: {"removed": keys})

    return Chore(do)


def _keys_to_remove(bestiary: Path, names: list[str]) -> list[str]:
    """Return the keys that some words mean. A deletion is final, so no start of a name will do."""
    known = bestiary_folder.keys(bestiary)

    def key_for(name: str) -> str | None:
        return name if name in known else bestiary_folder.exact_key(bestiary, name)

    keys = [key_for(name) for name in names]
    as_one = key_for(" ".join(names))
    if as_one and len(names) > 1 and all(keys):
        cause = f"{' '.join(names)!r} could mean {as_one}, or {listing(names)}."
        raise Ambiguous(cause, f"Write {as_one}, or remove one at a time.")
    if as_one:
        return [as_one]
    for name, key in zip(names, keys, strict=True):
        if key is None:
            raise unknown_word_error(f"The bestiary has no {name!r}.", name, known)
    return list(dict.fromkeys(key for key in keys if key))


_MOST_SHOWN = 10  # of each kind of warning, unless the answer is JSON


def import_(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Files or folders, or - for standard input.")
    ],
    replace: Annotated[bool, Option("--replace", help="Overwrite entries that differ.")] = False,
    map: Map = None,
    encoding: Encoding = None,
) -> Chore:
    """Import monsters from the files that you have.

    It reads spreadsheets, stat blocks in text or Markdown, 5e lists in JSON, Obsidian's Fantasy \
Statblocks, Improved Initiative and MythCraft's Foundry actors. An import cannot be undone, so \
try it with --dry-run.

    Example:
      hp bestiary import monsters.csv
    """

    def do(options: Options) -> Report:
        from hpcli.bestiary.batch import Batch
        from hpcli.bestiary.fields import Skipped
        from hpcli.bestiary.headings import Headings
        from hpcli.bestiary.importing import Importer

        for path in paths:
            options.refuse_standard_input_in_shell(path)
        batch = Batch(Headings.parse(map or ()), encoding, options.bestiary)
        candidates = batch.read(paths, partial(with_progress, options))
        monsters = [found for found in candidates if not found.monster.is_character]

        importer = Importer(options.bestiary, replace=replace, write=not options.dry_run)
        imported = []
        skipped = list(batch.skipped)
        for monster in with_progress(options, monsters, "Importing"):
            result = importer.add(monster)
            if isinstance(result, Skipped):
                skipped.append(result)
            else:
                imported.append(result)

        left_out = _left_out(len(candidates) - len(monsters), batch.files_without_monsters)
        if not imported:
            raise _nothing_imported(skipped, left_out)
        options.saved = not options.dry_run
        return _report(imported, skipped, left_out, options)

    return Chore(do)


def _left_out(characters: int, files: int) -> list[str]:
    """Return the sentences on what was passed over on purpose."""
    sentences = []
    if characters:
        sentences.append(f"Left out: {count(characters, 'character')}, for `hp add --from FILE`.")
    if files:
        sentences.append(f"Left out: {count(files, 'file')} without a stat block.")
    return sentences


def _nothing_imported(skipped: Sequence["Skipped"], left_out: list[str]) -> BadInput:
    reasons = [failure.sentence for failure in skipped[:_MOST_SHOWN]] + left_out
    if not reasons:
        reasons = ["There is no file of a kind that hp imports."]
    return BadInput("No monster was imported.", more=[Message(text) for text in reasons])


def _report(
    imported: list["Imported"], skipped: list["Skipped"], left_out: list[str], options: Options
) -> Report:
    """Return the warnings, the totals, and for each source what was read from where."""
    from hpcli.display.import_report import draw_source, group_by_source, source_json

    failures = [failure.sentence for failure in skipped]
    doubts: list[str] = []
    kept = []
    statuses: dict[str, str] = {}
    for monster in imported:
        statuses.setdefault(monster.key, monster.status)  # a monster may be printed twice
        if monster.status == "kept":
            kept.append(f"{monster.key} is there already and differs, so it stays.")
        else:
            doubts.extend(f"{monster.key}: {doubt}." for doubt in monster.converted.warnings)

    events: list[Event] = []
    for warnings in (failures, doubts, kept):
        events.extend(_warnings(warnings, options))
    events.append(_totals(imported, len(skipped), options.bestiary))
    for text in (*left_out, *_advice(imported, len(kept), options)):
        events.append(Event(kind="note", who=None, text=text))
    if options.dry_run:
        from .transaction import DRY_RUN

        events.append(DRY_RUN)

    sources = group_by_source(imported)

    def data() -> dict[str, Any]:
        reports = [source_json(source) for source in sources]
        return {"imported": statuses, "skipped": failures, "sources": reports}

    views = [partial(draw_source, source=source) for source in sources]
    return Report(events=events, views=views, data=data)


def _warnings(texts: list[str], options: Options) -> list[Event]:
    """Return a warning for each text. Of many, a person gets only the first and a count."""
    if not options.json and len(texts) > _MOST_SHOWN + 1:
        others = len(texts) - _MOST_SHOWN
        texts = [*texts[:_MOST_SHOWN], f"There are {others:,} more like these. --json lists all."]
    return [Event(kind="warning", who=None, text=text) for text in texts]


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


def _advice(imported: list["Imported"], kept: int, options: Options) -> Iterator[str]:
    """Yield sentences on what an import left undone, and on what to do about that."""
    if kept:
        yield f"{kept} that differ stayed as they were. --replace overwrites them."
    notes_only = sum(monster.converted.notes_only for monster in imported)
    if notes_only:
        yield f"Defences and traits that hp cannot apply are in the notes: {notes_only:,}."
    any_vulnerable = any("vulnerable" in monster.converted.sheet for monster in imported)
    if any_vulnerable and not _doubles_damage(options):
        yield "Vulnerabilities will not double damage. For that: `hp rules damage.classic=true`."


def _doubles_damage(options: Options) -> bool:
    """Return whether a vulnerability doubles damage under the party's rules, as it usually does."""
    try:
        return partyfile.load(partyfile.locate(options.file)).party.rules.damage.classic
    except BadParty:
        return True


T = TypeVar("T")

_FEWEST_ITEMS = 50  # less work than this is over before a bar could be read
_STEPS = 100


def with_progress(options: Options, items: Sequence[T], label: str) -> Iterable[T]:
    """Return the items, with a progress bar if they are many and there is a terminal to show it."""
    if len(items) < _FEWEST_ITEMS or options.quiet:
        return items
    if options.show_progress:
        return _reporting(items, label, options.show_progress)
    if sys.stderr is None or not sys.stderr.isatty():
        return items

    from rich.console import Console
    from rich.progress import track

    return track(items, label, console=Console(stderr=True), transient=True)


def _reporting(items: Sequence[T], label: str, show: ShowProgress) -> Iterator[T]:
    """Yield the items, and call `show` whenever another hundredth of them is done."""
    stride = max(len(items) // _STEPS, 1)
    for done, item in enumerate(items):
        if done % stride == 0:
            show(label, done / len(items))
        yield item
