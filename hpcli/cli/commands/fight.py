"""Commands for when swords are drawn."""

from pathlib import Path
from typing import Annotated, get_args

import typer
from typer import Argument, Option

from hpcli.cli.actions import Chore, Move, Options, move, move_on
from hpcli.cli.parameters import But, Name, Names, Players, one, several
from hpcli.cli.phrases import new_name, numbers_by_name
from hpcli.display.report import warn
from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Moment
from hpcli.rules.play import fights
from hpcli.rules.schema.kinds import checked
from hpcli.rules.sheets import roster
from hpcli.storage.encounters import find_encounter, load_encounter


def foe_add(
    words: Annotated[list[str], Argument(metavar="NAME", help="What it is called.")],
    hp: Annotated[
        str | None, Option("--hp", metavar="AMOUNT", help="Hit Points; dice are rolled for each copy.")
    ] = None,
    count: Annotated[int, Option("--count", metavar="N", help="How many.")] = 1,
    group: Annotated[bool, Option("--group", help="Give the copies one turn.")] = False,
    awr: Annotated[int | None, Option("--awr", metavar="N", help="Awareness, for initiative.")] = None,
    acts_at: Annotated[int | None, Option("--acts-at", metavar="N", help="A fixed initiative.")] = None,
    remind: Annotated[
        list[str] | None,
        Option("--remind", metavar="TEXT", help="Told on its turn; or hit=TEXT, bloodied=TEXT, down=TEXT."),
    ] = None,
    marker: Annotated[bool, Option("--marker", help="A turn and reminders, but no HP.")] = False,
    hidden: Annotated[bool, Option("--hidden", help="Leave it out of the players' view.")] = False,
) -> Move:
    """Add foes. In a fight they roll initiative and join it.

    Example:
      hp foe add goblin --hp 2d6 --count 4 --group
      hp foe add Lair --marker --acts-at 20 --remind "The floor tilts"
    """
    if marker == (hp is not None):
        raise BadInput("A foe has --hp, and a --marker has none.", "Give one of the two.")
    name = new_name(words).strip()
    given = {
        "role": "marker" if marker else None,
        "max_hp": hp,
        "awr": awr,
        "acts_at": acts_at,
        "hidden": hidden or None,
    }
    sheet = {
        "name": name,
        "count": count,
        "group": group,
        "remind": _reminders(remind or []) or None,
        **given,
    }
    sheet = {key: value for key, value in sheet.items() if value is not None}
    return move(roster.add_foes, [checked(lambda at: roster.read_recruits(name, sheet, at))])


def _reminders(texts: list[str]) -> dict[str, str]:
    """Several for one moment are told together."""
    reminders: dict[str, list[str]] = {}
    for text in texts:
        moment, _, rest = text.partition("=")
        is_moment = moment in get_args(Moment)
        reminders.setdefault(moment if is_moment else "turn", []).append(rest if is_moment else text)
    return {moment: "; ".join(told) for moment, told in reminders.items()}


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
    sides: Annotated[
        bool | None, Option("--sides/--no-sides", help="Give each side one turn, on a d6.")
    ] = None,
    reroll: Annotated[bool | None, Option("--reroll/--no-reroll", help="Roll anew for each round.")] = None,
) -> Move:
    """Roll initiative for whoever has none, and start round 1.

    Example:
      hp foe add wolf --hp 2d8
      hp fight start marcus=15 --surprised avery
    """
    return move(
        fights.start_fight,
        numbers_by_name(initiative, "marcus=15"),
        surprised=surprised or (),
        sides=sides,
        reroll=reroll,
    )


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


def delay(
    after: Annotated[
        str | None,
        Option("--after", metavar="NAME", help="Whom to wait for; else everybody.", autocompletion=one),
    ] = None,
) -> Move:
    """Let whoever is up act later in this round, and keep that place.

    Example:
      hp fight start marcus=30 wren=29
      hp delay --after wren
    """
    return move(fights.delay, after)


def watch(players: Players = False) -> Chore:
    """Keep the table live in a second terminal, until Ctrl-C.

    Example:
      hp watch --players
    """

    def do(options: Options) -> None:
        from hpcli.cli.watching import watch_file

        watch_file(options, players=players)

    return Chore(do)
