"""The command that fills the bestiary from other people's files."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from hpcli.cli.actions import Chore, Options
from hpcli.cli.parameters import Encoding, Map
from hpcli.cli.progress import with_progress
from hpcli.display.report import Report
from hpcli.rules.errors import BadInput, BadParty, Message
from hpcli.rules.play.events import Event
from hpcli.rules.words import count
from hpcli.storage import partyfile

if TYPE_CHECKING:
    from hpcli.bestiary.fields import Skipped
    from hpcli.bestiary.importing import Imported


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
    from hpcli.display.imports import draw_source, group_by_source, source_json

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
        from hpcli.cli.transaction import DRY_RUN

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
