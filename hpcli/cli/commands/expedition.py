"""Commands for between fights: time, supplies and who is there."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

from hpcli.cli.actions import Move, Question, move, move_with_names
from hpcli.cli.completion import offer
from hpcli.cli.parameters import AnyNames, LeftOut, Names
from hpcli.display.labels import supplies_line, timers_line
from hpcli.display.report import Report
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import BadInput
from hpcli.rules.model.clock import read_duration
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event, EventKind
from hpcli.rules.play.time import passing as time
from hpcli.rules.schema.kinds import Location, accepts
from hpcli.rules.sheets import configure, roster


def wait(
    words: Annotated[
        list[str] | None,
        Argument(metavar="[DURATION]", help="Such as 10m, 2h, 1h30m or 3d. Alone, 10 minutes."),
    ] = None,
) -> Move:
    """Let time pass. It heals nobody.

    Example:
      hp wait
      hp wait 1h30m
    """
    minutes = time.DUNGEON_TURN
    if words:
        minutes = read_duration(" ".join(words), Location())
    return move(time.wait, minutes)


def newday() -> Move:
    """Start the next day without a Rest: daily uses return.

    Example:
      hp newday
    """
    return move(time.new_day)


def timer(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME DURATION]",
            help="What, and for how long.",
            autocompletion=offer(lambda party: party.timers),
        ),
    ] = None,
    repeat: Annotated[bool, Option("--repeat", help="Start it anew whenever it runs out.")] = False,
    hidden: Annotated[bool, Option("--hidden", help="Keep it from the players.")] = False,
    stop: Annotated[bool, Option("--stop", help="Stop it.")] = False,
) -> Move | Question:
    """Start or stop a timer. It takes one from a supply of its name.

    Example:
      hp timer torch 1h
      hp timer wandering monsters 20m --repeat
      hp timer torch --stop
    """
    if stop:
        return move(time.stop_timer, " ".join(words or ()))
    if not words:
        return _ask_for_list("timer", timers_line, if_empty="No timer is running.")
    name, minutes = _split_timer(words)
    return move(time.start_timer, name, minutes, repeat=repeat, hidden=hidden)


def _split_timer(words: list[str]) -> tuple[str, int]:
    """Return a timer's name and minutes. The duration takes as many of the last words as it can."""
    for start in range(1, len(words)):
        duration = " ".join(words[start:])
        if accepts(read_duration, duration):
            _refuse_spoken_words(words[:start])
            name = " ".join(words[:start])
            return name, read_duration(duration, Location())
    raise BadInput("A timer has a name, and then a duration.", "Write it as `hp timer torch 1h`.")


def _refuse_spoken_words(name: list[str]) -> None:
    """Refuse `add torch` or `patrol every` as a timer's name. The line is then read as spoken."""
    if len(name) == 1:
        return
    for word, spoken in ((name[0], ("add", "start", "set")), (name[-1], ("every", "for", "in"))):
        if word.lower() in spoken:
            raise BadInput(f"{word!r} is no part of a name.", "Put the name in quotes if it is.")


def supply(
    changes: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME=N...]",
            help="Also += and -=. No value stops counting it.",
            autocompletion=offer(lambda party: party.supplies),
        ),
    ] = None,
) -> Move | Question:
    """List the supplies, or change them.

    Example:
      hp supply rations=10 whiskey=4 torches=6
      hp supply potions+=2
      hp supply
    """
    if changes:
        return move(configure.set_supplies, changes)
    if_empty = "No supplies are counted. Start with `hp supply torches=6`."
    return _ask_for_list("supply", supplies_line, if_empty=if_empty)


def _ask_for_list(kind: EventKind, describe: Callable[[Party], str], if_empty: str) -> Question:
    """Return a question whose answer is the one line that `describe` makes of the party."""

    def answer(party: Party, dice: Dice) -> Report:
        event = Event(kind=kind, who=None, text=describe(party) or if_empty)
        return Report(party=party, events=[event], table=False)

    return Question(answer)


def away(names: Names, but: LeftOut = None) -> Move:
    """Set characters aside, or retire the dead.

    Example:
      hp away wren
    """
    return move_with_names(roster.go_away, names, but)


def back(names: AnyNames = None, but: LeftOut = None) -> Move:
    """Bring back those who are away.

    Example:
      hp away wren
      hp back wren
    """
    return move_with_names(roster.come_back, names, but)
