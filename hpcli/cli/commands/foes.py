"""Commands that bring foes in: by hand, from an encounter or from the bestiary."""

from pathlib import Path
from typing import Annotated, get_args

import typer
from typer import Argument, Option

from hpcli.cli.actions import Move, move
from hpcli.cli.completion import monsters
from hpcli.cli.phrases import new_name
from hpcli.display.report import warn
from hpcli.rules.dice.amounts import Amount
from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Moment
from hpcli.rules.schema.kinds import checked
from hpcli.rules.sheets import roster
from hpcli.rules.sheets.roster import Recruits
from hpcli.storage import shelf
from hpcli.storage.encounters import find_encounter, load_encounter

Average = Annotated[bool, Option("--average", help="Take the mean of the HP dice, rounded down.")]


def add(
    ctx: typer.Context,
    words: Annotated[
        list[str],
        Argument(
            metavar="NAME",
            help="What it is called, here or in the bestiary.",
            autocompletion=monsters,
        ),
    ],
    hp: Annotated[
        str | None,
        Option("--hp", metavar="AMOUNT", help="Hit Points; dice are rolled for each copy."),
    ] = None,
    count: Annotated[int | None, Option("--count", metavar="N", help="How many.")] = None,
    average: Average = False,
    group: Annotated[bool, Option("--group", help="Give the copies one turn.")] = False,
    awr: Annotated[
        int | None, Option("--awr", metavar="N", help="Awareness, for initiative.")
    ] = None,
    acts_at: Annotated[
        int | None, Option("--acts-at", metavar="N", help="A fixed initiative.")
    ] = None,
    remind: Annotated[
        list[str] | None,
        Option(
            "--remind",
            metavar="TEXT",
            help="Told on its turn; or hit=TEXT, bloodied=TEXT, down=TEXT.",
        ),
    ] = None,
    marker: Annotated[bool, Option("--marker", help="A turn and reminders, but no HP.")] = False,
    hidden: Annotated[bool, Option("--hidden", help="Leave it out of the players' view.")] = False,
) -> Move:
    """Add foes, by hand or from the bestiary.

    In a fight they roll initiative and join it.

    Example:
      hp foe add goblin --hp 2d6 --count 4 --group
      hp foe add troll --count 2
      hp foe add Lair --marker --acts-at 20 --remind "The floor tilts"
    """
    if marker and hp:
        raise BadInput("A marker has no HP.", "Give --hp or --marker.")
    name, folder = new_name(words).strip(), ctx.obj.bestiary
    # With --hp the name may be a new one, so only that very name is looked up.
    key = (
        None
        if marker
        else shelf.find_key(folder, name)
        if hp is None
        else shelf.exactly(folder, name)
    )
    given = {"max_hp": hp, "count": count, "awr": awr, "acts_at": acts_at}
    switched = {
        "role": marker and "marker",
        "group": group,
        "hidden": hidden,
        "remind": _reminders(remind or []),
    }
    changes = {k: value for k, value in given.items() if value is not None} | {
        k: on for k, on in switched.items() if on
    }
    sheet = shelf.overlaid(shelf.sheet_of(folder, key) if key else {"name": name}, changes)
    return _adding(
        [checked(lambda at: roster.read_recruits(key or name, sheet, at))], average=average
    )


def _reminders(texts: list[str]) -> dict[str, str]:
    """Several for one moment are told together."""
    reminders: dict[str, list[str]] = {}
    for text in texts:
        moment, _, rest = text.partition("=")
        is_moment = moment in get_args(Moment)
        reminders.setdefault(moment if is_moment else "turn", []).append(
            rest if is_moment else text
        )
    return {moment: "; ".join(told) for moment, told in reminders.items()}


def load(
    ctx: typer.Context,
    encounter: Annotated[Path, Argument(metavar="FILE", help="A file of [foes.*] tables.")],
    average: Average = False,
) -> Move:
    """Add the foes of a prepared encounter.

    It is looked for here, beside the party file and in encounters/ there, with or without .toml.

    Example:
      hp foe load ambush
    """
    foes, warnings, notices = load_encounter(
        find_encounter(encounter, ctx.obj.folder), ctx.obj.bestiary
    )
    warn(warnings + ([] if ctx.obj.quiet else notices))
    return _adding(foes, average=average)


def _adding(foes: list[Recruits], *, average: bool) -> Move:
    if average:
        from hpcli.rules.dice import exact

        foes = [
            kind._replace(max_hp=Amount(bonus=int(exact.average(kind.max_hp)))) for kind in foes
        ]
    return move(roster.add_foes, foes)
