"""Commands that bring foes in, and that keep them as an encounter."""

from functools import partial
from pathlib import Path
from typing import Annotated, get_args

import typer
from typer import Argument, Option

from hpcli.display.layout import Cell
from hpcli.display.report import Report, warn
from hpcli.files import bestiary_folder, disk, encounters
from hpcli.files.bestiary_folder import BestiaryEntry, entry_format
from hpcli.model.errors import BadInput, Message, Refused
from hpcli.model.kinds import read_or_raise
from hpcli.model.party import Moment
from hpcli.model.words import count as counted
from hpcli.model.words import is_marked_secret, plain_slug
from hpcli.reader.prose import is_stat_block
from hpcli.rules import roster
from hpcli.rules.roster import Recruits

from .actions import Chore, Move, Options, move, move_with_fields, print_warnings, remark
from .arguments import read_new_name
from .parameters import Awareness, Count, Fields, complete_monster, given, read_count

Average = Annotated[bool, Option("--average", help="Take the mean of the HP dice, rounded down.")]
Hidden = Annotated[bool, Option("--hidden", help="Leave them out of the players' view.")]


def add(
    ctx: typer.Context,
    words: Annotated[
        list[str],
        Argument(
            metavar="NAME",
            help="A new name, a monster of the bestiary, or a stat block in one line.",
            autocompletion=complete_monster,
        ),
    ],
    hp: Annotated[
        str | None,
        Option("--hp", metavar="AMOUNT", help="Hit Points; dice are rolled for each copy."),
    ] = None,
    count: Count = None,
    average: Average = False,
    group: Annotated[bool, Option("--group", help="The copies act together.")] = False,
    awr: Awareness = None,
    acts_at: Annotated[
        int | None, Option("--acts-at", metavar="N", help="A fixed initiative.")
    ] = None,
    remind: Annotated[
        list[str] | None,
        Option(
            "--remind",
            metavar="TEXT",
            help="A reminder for its turn. Start with hit=, bloodied= or down= for those moments.",
        ),
    ] = None,
    marker: Annotated[bool, Option("--marker", help="A turn and reminders, but no HP.")] = False,
    hidden: Hidden = False,
    fields: Fields = None,
) -> Move:
    """Add foes: by hand, from the bestiary, or from a pasted stat block.

    In a fight they roll initiative and join it.

    Example:
      hp foe add goblin --hp 2d6 --count 4 --group
      hp foe add troll --count 2
      hp foe add "Orc: AC 6 [13], HD 1 (4hp), ML 6" --count 3
      hp foe add Ogre --hp 19 --set armor=14 --set reduction=2
      hp foe add Lair --marker --acts-at 20 --remind "The floor tilts"
    """
    if marker and hp:
        raise BadInput("A marker has no HP.", "Give --hp or --marker.")
    copies, dice = read_count(count)
    changes = given(max_hp=hp, count=copies, awr=awr, acts_at=acts_at)
    if marker:
        changes["role"] = "marker"
    if group:
        changes["group"] = True
    if hidden:
        changes["hidden"] = True
    if remind:
        changes["remind"] = _parse_reminders(remind)

    key, base = _starting_sheet(words, changes, ctx.obj)
    sheet, format = base.with_changes(changes, written_in=entry_format(changes))
    recruits = read_or_raise(partial(roster.read_recruits, key, sheet), format)
    adding = _add_foes([recruits._replace(count_dice=dice)], average=average)
    return move_with_fields(adding, fields)


def _starting_sheet(
    words: list[str], changes: dict[str, object], options: Options
) -> tuple[str, BestiaryEntry]:
    """Return the key and the sheet that some words mean: a stat block, an entry or a new name."""
    text = " ".join(words)
    if is_stat_block(text):
        from hpcli.bestiary.sources import read_pasted

        sheet, warnings = read_pasted(text, has_count="count" in changes)
        print_warnings(options, [Message(warning) for warning in warnings])
        if is_marked_secret(text):
            sheet["hidden"] = True
        return sheet["name"], BestiaryEntry(sheet, entry_format(sheet))

    name = read_new_name(words).strip()
    if changes.get("role") == "marker":
        key = None
    elif "max_hp" in changes:  # the name may be a new one, so only that very name is looked up
        key = bestiary_folder.exact_key(options.bestiary, name)
        if key is None:
            _tell_of_entry_not_used(name, options)
    else:
        key = bestiary_folder.find_key(options.bestiary, name)
    if key is None:
        return name, BestiaryEntry({"name": name}, entry_format(changes))
    return key, bestiary_folder.read_entry(options.bestiary, key)


def _tell_of_entry_not_used(name: str, options: Options) -> None:
    """Point out the entry that a name would have meant without `--hp`, if there is one."""
    start = f"{plain_slug(name)}-"
    keys = bestiary_folder.keys(options.bestiary)
    entries = [key for key in keys if plain_slug(key).startswith(start)]
    if len(entries) == 1:
        cause = f"this is a new foe, with nothing of the bestiary's {entries[0]}."
        print_warnings(options, [Message(cause, "With --hp, type an entry's whole name.")])


def _parse_reminders(values: list[str]) -> dict[str, str]:
    """Return the text of `--remind` for each moment. Several texts for one moment are joined."""
    texts_by_moment: dict[str, list[str]] = {}
    for value in values:
        moment, _, text = value.partition("=")
        if moment not in get_args(Moment):
            moment, text = "turn", value
        texts_by_moment.setdefault(moment, []).append(text)
    return {moment: "; ".join(texts) for moment, texts in texts_by_moment.items()}


def list_() -> Chore:
    """List the saved encounters, with their foes.

    Example:
      hp foe list
    """

    def do(options: Options) -> Report:
        listed = {}
        rows = []
        for name, path in encounters.saved_encounters(options.folder).items():
            try:
                foes = encounters.load_encounter(path, options.bestiary).foes
            except BadInput as error:
                warn(error.messages)
                continue
            listed[name] = [{"name": foe.sheet["name"], "count": foe.copies} for foe in foes]
            texts = [f"{foe.copies} {foe.sheet['name']}".removeprefix("1 ") for foe in foes]
            rows.append([Cell(name), Cell(", ".join(texts))])
        return Report(
            events=[] if rows else [remark("There is none yet. `hp foe save NAME` keeps one.")],
            views=[lambda screen: screen.grid(["Encounter", "Foes"], rows)],
            data=lambda: {"encounters": listed},
        )

    return Chore(do)


def load(
    ctx: typer.Context,
    encounter: Annotated[Path, Argument(metavar="FILE", help="A file of [foes.*] tables.")],
    average: Average = False,
    hidden: Hidden = False,
) -> Move:
    """Add the foes of a prepared encounter.

    It is looked for here, beside the party file and in encounters/ there, with or without .toml.

    Example:
      hp foe load ambush
    """
    options: Options = ctx.obj
    path = encounters.find_encounter(encounter, options.folder)
    options.refuse_stream_in_shell(path)
    foes, warnings = encounters.load_encounter(path, options.bestiary)
    print_warnings(options, warnings)
    if hidden:
        foes = [foe._replace(sheet={**foe.sheet, "hidden": True}) for foe in foes]
    return _add_foes(foes, average=average)


def save(
    name: Annotated[Path, Argument(metavar="NAME", help="What to call the encounter.")],
    replace: Annotated[bool, Option("--replace", help="Overwrite one of that name.")] = False,
) -> Chore:
    """Keep the present foes as an encounter, at full health.

    It goes into encounters/ beside the party file, and `hp foe load` brings the foes back.

    Example:
      hp foe save guards
    """

    def do(options: Options) -> Report:
        party = options.load_party()
        foes = [foe for foe in party.foes.values() if not foe.away]
        if not foes:
            raise Refused("There are no foes to save.", "Add some with `hp foe add`.")
        path = encounters.path_to_save(name, options.folder, replace=replace)
        text = encounters.encounter_text(roster.encounter_sheets(foes), party.format)
        if not options.dry_run:
            disk.write_replacing(path, text)
        saved = remark(f"Saved {counted(len(foes), 'foe')} as {path}.")
        return Report(events=[saved], data=lambda: {"saved": path.as_posix()})

    return Chore(do, writes=True)


def _add_foes(foes: list[Recruits], *, average: bool) -> Move:
    return move(roster.add_foes, list(map(roster.with_average_hp, foes)) if average else foes)
