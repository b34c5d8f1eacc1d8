"""Commands for between fights: time, supplies and who is there."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

from hpcli.display.labels import supplies_line, timers_line
from hpcli.display.report import Report
from hpcli.model.clock import is_duration, parse_duration
from hpcli.model.dice import Dice
from hpcli.model.errors import BadInput
from hpcli.model.party import Party
from hpcli.model.words import SECRET_WORDS, slug
from hpcli.rules import configuration, passing_time, roster, timers
from hpcli.rules.events import EventKind

from .actions import Move, Question, move, move_with_names, remark
from .arguments import no_part_of_a_name
from .parameters import LeftOut, Names, names_argument, offer

# In `add torch` and `patrol every`, these are words of a spoken line, and not of a timer's name.
_BEFORE_A_NAME = ("add", "start", "set")
_AFTER_A_NAME = ("every", "for", "in", "left", "repeat", "repeating")


def wait(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[DURATION]",
            help="How long, such as 2h, 3 turns or 1d4 days. Without it, 10 minutes pass.",
        ),
    ] = None,
) -> Move:
    """Let time pass. It heals nobody.

    Example:
      hp wait
      hp wait 1h30m
      hp wait 1d4 hours
    """
    if not words:
        return move(passing_time.wait)
    return move(passing_time.wait, " ".join(words))


def newday() -> Move:
    """Start the next day without a Rest. Daily uses come back.

    Example:
      hp newday
    """
    return move(passing_time.new_day)


def timer(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME DURATION]",
            help="What to time, and for how long. +10m or -5m corrects a running timer.",
            autocompletion=offer("timers"),
        ),
    ] = None,
    repeat: Annotated[bool, Option("--repeat", help="Restart it whenever it runs out.")] = False,
    hidden: Annotated[
        bool | None,
        Option("--hidden", "--secret/--no-secret", help="Keep it from the players, or show it."),
    ] = None,
    chance: Annotated[
        str | None,
        Option(
            "--chance",
            metavar="CHANCE",
            help="A chance to roll when it runs out, such as 1in6 or 25%.",
        ),
    ] = None,
    left: Annotated[
        str | None, Option("--left", metavar="DURATION", help="Set the time that it has left.")
    ] = None,
    stop: Annotated[bool, Option("--stop", help="Stop it.")] = False,
) -> Move | Question:
    """Start, correct or stop a timer.

    If a supply has the same name, such as torches, starting the timer uses one. Alone, `hp timer`
    lists the timers.

    Example:
      hp timer torch 1h
      hp timer wandering monsters 20m --repeat --hidden --chance 1in6
      hp timer torch +10m
      hp timer torch --stop
    """
    if stop:
        return move(timers.stop_timer, " ".join(words or ()))
    if not words:
        return _ask_for_list("timer", timers_line, if_empty="No timer is running.")
    if left is None:
        name, sign, length = _split_timer(words)
    else:
        name, sign, length = " ".join(words), "", left
    if left is None and not sign:
        marker, _, rest = name.partition(" ")
        if hidden is None and rest and len(words[0].split()) == 1 and slug(marker) in SECRET_WORDS:
            name, hidden = rest.lstrip("-\u2013\u2014 ") or name, True  # `timer secret ambush 20m`
        duration = parse_duration(length)
        return move(timers.start_timer, name, duration, repeat=repeat, hidden=hidden, chance=chance)
    if repeat or hidden is not None or chance:
        cause = "A correction changes only the time that is left."
        raise BadInput(cause, "For --repeat, --hidden or --chance, start the timer again.")
    return move(timers.correct_timer, name, parse_duration(length), sign)


def _split_timer(words: list[str]) -> tuple[str, str, str]:
    """Return a timer's name, any sign, and the duration, which takes all the last words it can."""
    for start in range(1, len(words)):
        signed = " ".join(words[start:])
        sign = signed[0] if signed.startswith(("+", "-")) else ""
        length = signed.removeprefix(sign).lstrip()
        if not is_duration(length):
            continue
        for word, spoken in ((words[0], _BEFORE_A_NAME), (words[start - 1], _AFTER_A_NAME)):
            if start > 1 and word.lower() in spoken:
                raise no_part_of_a_name(word)
        return " ".join(words[:start]), sign, length
    if len(words) > 1 and words[-1].lstrip("+-")[:1].isdigit():
        parse_duration(words[-1].lstrip("+-"))  # its own error says more
    raise BadInput("A timer needs a name and then a duration.", "Write it as `hp timer torch 1h`.")


def supply(
    changes: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME=N...]",
            help="torches=6 sets a supply, += adds and -= takes away. torches= stops counting it.",
            autocompletion=offer("supplies"),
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
        return move(configuration.set_supplies, changes)
    if_empty = "No supplies are counted. Start with `hp supply torches=6`."
    return _ask_for_list("supply", supplies_line, if_empty=if_empty)


def _ask_for_list(kind: EventKind, describe: Callable[[Party], str], if_empty: str) -> Question:
    def answer(party: Party, dice: Dice) -> Report:
        return Report(party=party, events=[remark(describe(party) or if_empty, kind)], table=False)

    return Question(answer)


def away(names: Names, but: LeftOut = None) -> Move:
    """Mark characters or foes as absent, until `hp back`.

    A dead character who is away stays in the file, but is no longer shown.

    Example:
      hp away wren
    """
    return move_with_names(roster.go_away, names, but)


def back(
    names: Annotated[
        list[str] | None,
        names_argument("[NAME...]", "Who. Without a name, everybody in the party who is away."),
    ] = None,
    but: LeftOut = None,
) -> Move:
    """Bring back those who are away.

    Example:
      hp away wren
      hp back wren
    """
    return move_with_names(roster.come_back, names, but)
