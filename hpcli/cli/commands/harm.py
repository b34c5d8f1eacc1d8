"""Commands that hurt, tire and kill."""

from typing import Annotated

from typer import Argument, Option

from hpcli.cli import completion
from hpcli.cli.actions import Move, move
from hpcli.cli.completion import offer
from hpcli.cli.parameters import Amount, DamageType, Name, Names, Roll, one, several
from hpcli.rules.dice.amounts import looks_like_amount
from hpcli.rules.play import conditions, counters, dying, harm, turns

# The shell cannot know where the names end and the condition begins, so it offers both.
Afflicted = Annotated[
    list[str],
    Argument(
        metavar="NAME...", help="Who.", autocompletion=offer(completion.creatures, completion.conditions)
    ),
]
Condition = Annotated[str, Argument(metavar="CONDITION", help="Any word, such as dazed or bleeding.")]
Counter = Annotated[
    str | None,
    Option(
        "--counter",
        metavar="COUNTER",
        help="A counter, in place of SP.",
        autocompletion=offer(completion.counters),
    ),
]


Uses = Annotated[
    str,
    Argument(
        metavar="[AMOUNT]",
        help="How many. A counter's name means one of it.",
        autocompletion=offer(completion.counters),
    ),
]


def damage(
    names: Names,
    amount: Amount,
    type: DamageType = None,
    half: Annotated[bool, Option("--half", help="Halve it for every target.")] = False,
    saved: Annotated[
        list[str] | None,
        Option(
            "--saved", metavar="NAME", help="Halve it for this target; repeatable.", autocompletion=several
        ),
    ] = None,
    roll: Roll = None,
) -> Move:
    """Deal damage: one roll, and each target's own defences.

    Example:
      hp damage marcus 5
      hp damage party 3d6 --type fire --saved wren
    """
    return move(harm.damage, names, amount, type=type, half=half, saved=saved or (), roll=roll)


def endturn(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME...]", help="Whose turn ends.", autocompletion=several)
    ] = None,
) -> Move:
    """End a turn: the dying gain Death Points and conditions tick.

    In a fight, the next creature's turn starts. Outside one, a whole turn passes for those named, or a
    round for everybody.

    Example:
      hp endturn
    """
    return move(turns.end_turn, names or ())


def kill(names: Names) -> Move:
    """Kill outright.

    Example:
      hp kill marcus
    """
    return move(dying.kill, names)


def revive(names: Names) -> Move:
    """Bring the dead back, with 1 HP and no Death Points.

    Example:
      hp kill marcus
      hp revive marcus
    """
    return move(dying.revive, names)


def shield(names: Names, amount: Amount) -> Move:
    """Give Shield HP. They do not stack: the higher stays.

    Example:
      hp shield avery 1d6+2
    """
    return move(harm.shield, names, amount)


def condition_add(
    names: Afflicted,
    condition: Condition,
    damage: Annotated[
        str | None, Option("--damage", metavar="AMOUNT", help="Damage at the start of each turn.")
    ] = None,
    type: DamageType = None,
    turns: Annotated[int | None, Option("--turns", metavar="N", help="End after so many own turns.")] = None,
    until_start: Annotated[
        str | None,
        Option("--until-start", metavar="NAME", help="End as their next turn starts.", autocompletion=one),
    ] = None,
    until_end: Annotated[
        str | None,
        Option("--until-end", metavar="NAME", help="End as their next turn ends.", autocompletion=one),
    ] = None,
) -> Move:
    """Give a condition, in place of one of the same name.

    Example:
      hp condition add avery fatigued
      hp condition add marcus burning --damage 1d4 --turns 2
      hp condition add party rallied --until-start wren
    """
    return move(
        conditions.add_condition,
        names,
        condition,
        damage=damage,
        type=type,
        turns=turns,
        until_start=until_start,
        until_end=until_end,
    )


def condition_remove(names: Afflicted, condition: Condition) -> Move:
    """End a condition.

    Example:
      hp condition add avery prone
      hp condition remove avery prone
    """
    return move(conditions.remove_condition, names, condition)


def spend(name: Name, amount: Uses = "1", counter: Counter = None) -> Move:
    """Spend Spell Points, or uses of a counter.

    Example:
      hp spend wren 2
      hp set marcus counters.rage=3
      hp spend marcus rage
      hp spend marcus 2 --counter rage
    """
    amount, counter = _uses(amount, counter)
    return move(counters.spend, name, amount, counter=counter)


def regain(name: Name, amount: Uses = "1", counter: Counter = None) -> Move:
    """Regain Spell Points, or uses of a counter.

    Example:
      hp regain wren 1
    """
    amount, counter = _uses(amount, counter)
    return move(counters.regain, name, amount, counter=counter)


def _uses(amount: str, counter: str | None) -> tuple[str, str | None]:
    """`hp spend marcus rage` is short for `hp spend marcus 1 --counter rage`."""
    return (amount, counter) if counter or looks_like_amount(amount) else ("1", amount)
