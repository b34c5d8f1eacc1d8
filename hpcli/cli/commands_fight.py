"""Commands that run a fight, and the live views of it."""

from typing import Annotated

from typer import Argument, Option

from hpcli.display.report import Report
from hpcli.model.dice import Dice
from hpcli.model.names import find
from hpcli.model.party import Party
from hpcli.rules import fights
from hpcli.rules.scene import Outcome

from .actions import Chore, Move, OpenShell, Options, move, move_with_names
from .arguments import read_names, read_numbers_by_name
from .parameters import LeftOut, Name, Names, Players, name_option, names_argument


def fight_start(
    initiative: Annotated[
        list[str] | None,
        names_argument("[NAME=N...]", "Initiative that was rolled with real dice."),
    ] = None,
    surprised: Annotated[
        list[str] | None,
        name_option("--surprised", "Who gets no turn in round 1. May be repeated.", sides=True),
    ] = None,
    sides: Annotated[
        bool | None, Option("--sides/--no-sides", help="Each side rolls a d6 and acts together.")
    ] = None,
    reroll: Annotated[
        bool | None, Option("--reroll/--no-reroll", help="Roll initiative again each round.")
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


def attack(
    names: Names,
    at: Annotated[list[str], name_option("--at", "Whom they attack. May be repeated.", sides=True)],
    focus: Annotated[
        bool, Option("--focus", help="Go for the dying and the weakest, and not at random.")
    ] = False,
    but: LeftOut = None,
) -> Move:
    """Roll a creature's attacks, and deal what hits.

    The attacks are in its key `attacks`, and the number to reach is the target's `armor`. One
    with every part is "2 rays +5 1d6+2 fire + 1d4 cold with magic at 3 targets uses 2 sp".

    Example:
      hp foe add goblin --hp 7 --count 4 --set attacks="spear +4 1d6+2 sharp"
      hp attack goblins --at marcus
      hp attack goblins --at party
    """
    from hpcli.rules import attacks  # the other commands of a fight have no use for it

    return move_with_names(attacks.attack, names, but, at, focus=focus)


def initiative(
    names: Names,
    number: Annotated[int, Argument(metavar="N", help="The new initiative.")],
    but: LeftOut = None,
) -> Move:
    """Change somebody's initiative. Nobody gains or loses a turn.

    Example:
      hp fight start
      hp initiative wren 18
    """

    def play(party: Party, dice: Dice) -> Outcome:
        targets = read_names(party, names, but)
        # `initiative wren 18 odo 4` then goes to the reader, even where there is no fight yet.
        find(party, [name for name in targets if name.isdigit()], dead=True)
        return fights.set_initiative(party, dice, targets, number)

    return Move(play)


def turn(name: Name) -> Move:
    """Jump to somebody's turn, to correct a mistake.

    Nothing else happens: no condition hurts, heals or counts down.

    Example:
      hp fight start
      hp turn avery
    """
    return move(fights.set_turn, " ".join(name))


def delay(
    after: Annotated[
        str | None, name_option("--after", "Whom to act after. Without it, they act last.")
    ] = None,
) -> Move:
    """Let whoever has the turn act later.

    They keep their new place in the rounds that follow.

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
        from .watching import watch_file

        options.require_own_terminal("hp watch")
        watch_file(options, players=players)

    return Chore(do)


def shell() -> OpenShell:
    """Play at a live prompt, with the table always in view.

    Type the same commands without hp. Each line is saved at once, and `undo` takes back one line.

    Example:
      hp shell
    """
    return OpenShell()


def serve(
    lan: Annotated[
        bool, Option("--lan", help="Open it to the local network, and print a QR code.")
    ] = False,
    port: Annotated[
        int | None,
        Option(
            "--port",
            metavar="N",
            min=0,
            max=65535,
            help="The port, 8047 if left out. 0 picks any free one.",
        ),
    ] = None,
    new_link: Annotated[
        bool, Option("--new-link", help="Replace the link, so that the old one stops working.")
    ] = False,
) -> Chore:
    """Show the players' view in a browser, live, until Ctrl-C.

    The page is read-only. In the shell it runs beside the prompt, and ends with the shell.

    Example:
      hp serve
    """

    def do(options: Options) -> Report | None:
        from .serving import Request, serve_page

        return serve_page(options, Request(port=port, lan=lan, new_link=new_link))

    return Chore(do)
