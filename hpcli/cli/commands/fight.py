"""Commands that run a fight, and the live views of it."""

from typing import Annotated

from typer import Argument, Option

from hpcli.cli.actions import Chore, Move, OpenShell, Options, move, move_with_names
from hpcli.cli.parameters import LeftOut, Name, Names, Players, complete_name, complete_names
from hpcli.cli.phrases.names import read_numbers_by_name
from hpcli.rules.play.fight import fights


def fight_start(
    initiative: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME=N...]",
            help="Initiative rolled at the table.",
            autocompletion=complete_names,
        ),
    ] = None,
    surprised: Annotated[
        list[str] | None,
        Option(
            "--surprised",
            metavar="NAME",
            help="No turn in round 1; repeatable.",
            autocompletion=complete_names,
        ),
    ] = None,
    sides: Annotated[
        bool | None, Option("--sides/--no-sides", help="Give each side one turn, on a d6.")
    ] = None,
    reroll: Annotated[
        bool | None, Option("--reroll/--no-reroll", help="Roll anew for each round.")
    ] = None,
) -> Move:
    """Roll initiative for whoever has none, and start round 1.

    Example:
      hp foe add wolf --hp 2d8
      hp fight start marcus=15 --surprised avery
    """
    rolls = read_numbers_by_name(initiative, "marcus=15")
    return move(fights.start_fight, rolls, surprised=surprised or (), sides=sides, reroll=reroll)


def fight_end(
    clear: Annotated[bool, Option("--clear", help="Remove the living foes too.")] = False,
) -> Move:
    """End the fight and remove the dead foes.

    Example:
      hp fight start
      hp fight end --clear
    """
    return move(fights.end_fight, clear=clear)


def initiative(
    names: Names,
    number: Annotated[int, Argument(metavar="N", help="The new initiative.")],
    but: LeftOut = None,
) -> Move:
    """Move somebody in the order. Nobody gains or loses a turn.

    Example:
      hp fight start
      hp initiative wren 18
    """
    return move_with_names(fights.set_initiative, names, but, number)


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
        Option(
            "--after",
            metavar="NAME",
            help="Whom to act after. Without it, they act last.",
            autocompletion=complete_name,
        ),
    ] = None,
) -> Move:
    """Let whoever is up act later, in this round and those after it.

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

        options.require_own_terminal("hp watch")
        watch_file(options, players=players)

    return Chore(do)


def shell() -> OpenShell:
    """Play at a live prompt, with the table in place.

    It takes the same lines without hp. Each is saved at once, and is one step of undo.

    Example:
      hp shell
    """
    return OpenShell()
