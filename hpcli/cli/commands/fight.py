"""Commands for when swords are drawn."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hpcli.cli.actions import Chore, Move, Options, move, move_on
from hpcli.cli.parameters import But, Name, Names, Players, several
from hpcli.cli.phrases import new_name, numbers_by_name
from hpcli.display.report import warn
from hpcli.rules.play import fights
from hpcli.rules.sheets import roster
from hpcli.rules.sheets.read import checked
from hpcli.storage.encounters import find_encounter, load_encounter


def foe_add(
    words: Annotated[list[str], Argument(metavar="NAME", help="What it is called.")],
    hp: Annotated[str, Option("--hp", metavar="AMOUNT", help="Hit Points; dice are rolled for each copy.")],
    count: Annotated[int, Option("--count", metavar="N", help="How many.")] = 1,
    group: Annotated[bool, Option("--group", help="Give the copies one turn.")] = False,
    awr: Annotated[int, Option("--awr", metavar="N", help="Awareness, for initiative.")] = 0,
    hidden: Annotated[bool, Option("--hidden", help="Leave it out of the players' view.")] = False,
) -> Move:
    """Add foes. In a fight they roll initiative and join it.

    Example:
      hp foe add goblin --hp 2d6 --count 4 --group
    """
    name = new_name(words)
    sheet = {"name": name.strip(), "max_hp": hp, "count": count, "group": group, "awr": awr, "hidden": hidden}
    return move(roster.add_foes, [checked(lambda at: roster.read_recruits(name, sheet, at))])


def foe_load(
    ctx: typer.Context,
    encounter: Annotated[Path, Argument(metavar="FILE", help="A file of [foes.*] tables.")],
) -> Move:
    """Add the foes of a prepared encounter.

    It is looked for here, beside the party file and in encounters/ there, with or without .toml.

    Example:
      hp foe load ambush
    """
    foes, warnings, notices = load_encounter(find_encounter(encounter, ctx.obj.folder))
    warn(warnings + ([] if ctx.obj.quiet else notices))
    return move(roster.add_foes, foes)


def fight_start(
    initiative: Annotated[
        list[str] | None,
        Argument(metavar="[NAME=N...]", help="Initiative rolled at the table.", autocompletion=several),
    ] = None,
    surprised: Annotated[
        list[str] | None,
        Option("--surprised", metavar="NAME", help="No turn in round 1; repeatable.", autocompletion=several),
    ] = None,
) -> Move:
    """Roll initiative for whoever has none, and start round 1.

    Example:
      hp foe add wolf --hp 2d8
      hp fight start marcus=15 --surprised avery
    """
    return move(fights.start_fight, numbers_by_name(initiative, "marcus=15"), surprised=surprised or ())


def fight_end(clear: Annotated[bool, Option("--clear", help="Remove the living foes too.")] = False) -> Move:
    """End the fight and remove the dead foes.

    Example:
      hp fight start
      hp fight end --clear
    """
    return move(fights.end_fight, clear=clear)


def initiative(
    names: Names, number: Annotated[int, Argument(metavar="N", help="The new initiative.")], but: But = None
) -> Move:
    """Move somebody in the order. Nobody gains or loses a turn.

    Example:
      hp fight start
      hp initiative wren 18
    """
    return move_on(fights.set_initiative, names, but, number)


def turn(name: Name) -> Move:
    """Make it somebody's turn, with none of a turn's effects.

    Example:
      hp fight start
      hp turn avery
    """
    return move(fights.set_turn, " ".join(name))


def watch(players: Players = False) -> Chore:
    """Keep the table live in a second terminal, until Ctrl-C.

    Example:
      hp watch --players
    """

    def do(options: Options) -> None:
        from hpcli.cli.watching import watch_file

        watch_file(options, players=players)

    return Chore(do)
