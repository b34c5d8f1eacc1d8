"""Commands that fill the bestiary from other people's files, look things up in it, and empty it."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hpcli.display.layout import Cell
from hpcli.display.report import Report, warn
from hpcli.files import bestiary_folder
from hpcli.model.errors import Ambiguous, BadInput
from hpcli.model.records import as_text, value_in
from hpcli.model.words import count, listing, plain_slug, unknown_word_error

from .actions import Chore, Options, remark
from .parameters import Encoding, Map, complete_monster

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
        rows = [[Cell(key), *map(_cell, values.values())] for key, values in monsters.items()]
        if_empty = "No such monster is in the bestiary. `hp bestiary import` fills it."
        return Report(
            events=[] if monsters else [remark(if_empty)],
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
            sheet = bestiary_folder.read_entry(bestiary, key).sheet
        except BadInput as error:
            warn(error.messages)
        else:
            monsters[key] = {field: value_in(sheet, field) for field in _COLUMNS.values()}
    return monsters


def _cell(value: object) -> Cell:
    return Cell("" if value is None else as_text(value))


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
        sheet = bestiary_folder.read_entry(options.bestiary, key).sheet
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
        if not options.dry_run:
            for key in keys:
                bestiary_folder.entry_path(options.bestiary, key).unlink()
        removed = remark(f"Removed from the bestiary: {listing(keys)}.", "bestiary")
        return Report(events=[removed], data=lambda: {"removed": keys})

    return Chore(do, writes=True)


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
        from hpcli.bestiary.fields import Headings, Skipped
        from hpcli.bestiary.importing import ImportedMonster, Importer
        from hpcli.bestiary.sources import Batch
        from hpcli.display.import_report import import_report

        for path in paths:
            options.refuse_stream_in_shell(path)
        batch = Batch(Headings(map or ()), encoding, options.bestiary)
        candidates = batch.read(paths, options.with_progress)
        monsters = [found for found in candidates if not found.monster.is_character]

        importer = Importer(options.bestiary, replace=replace, write=not options.dry_run)
        results = [importer.add(one) for one in options.with_progress(monsters, "Importing")]
        imported = [result for result in results if isinstance(result, ImportedMonster)]
        skipped = batch.skipped + [result for result in results if isinstance(result, Skipped)]

        left_out = []
        if characters := len(candidates) - len(monsters):
            left_out.append(
                f"Left out: {count(characters, 'character')}, for `hp add --from FILE`."
            )
        if files := batch.files_without_monsters:
            left_out.append(f"Left out: {count(files, 'file')} without a stat block.")
        return import_report(imported, skipped, left_out, options.bestiary, in_full=options.json)

    return Chore(do, writes=True)
