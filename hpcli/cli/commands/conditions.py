"""Commands for conditions."""

from typing import Annotated

from typer import Argument, Option

from hpcli.cli import completion
from hpcli.cli.actions import Move, move_with_names
from hpcli.cli.completion import offer
from hpcli.cli.parameters import DamageType, LeftOut, complete_name, split_commas
from hpcli.cli.phrases.blows import refuse_number_as_type
from hpcli.cli.phrases.conditions import read_condition
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import BadInput
from hpcli.rules.model.clock import read_duration
from hpcli.rules.model.party import Party
from hpcli.rules.play.harm import conditions
from hpcli.rules.play.scene import Outcome
from hpcli.rules.schema.kinds import Location

# Tab cannot know where the names end and the condition begins, so it offers both.
ConditionTargets = Annotated[
    list[str],
    Argument(
        metavar="NAME...",
        help="Who.",
        autocompletion=offer(completion.creatures, completion.conditions),
    ),
]


def add(
    names: ConditionTargets,
    condition: Annotated[
        str, Argument(metavar="CONDITION [LEVEL]", help="Any word, such as dazed or frightened 2.")
    ],
    damage: Annotated[
        str | None, Option("--damage", metavar="AMOUNT", help="Damage as each turn starts.")
    ] = None,
    type: DamageType = None,
    heals: Annotated[
        str | None, Option("--heals", metavar="AMOUNT", help="Healing as each turn starts.")
    ] = None,
    unless: Annotated[
        list[str] | None,
        Option("--unless", metavar="TYPES", help="Damage that stops that healing for a turn."),
    ] = None,
    max_hp: Annotated[
        int | None, Option("--max-hp", metavar="N", help="A change to the maximum, such as -5.")
    ] = None,
    turns: Annotated[
        int | None, Option("--turns", metavar="N", help="End after so many own turns.")
    ] = None,
    until_start: Annotated[
        str | None,
        Option(
            "--until-start",
            metavar="NAME",
            help="End as their next turn starts.",
            autocompletion=complete_name,
        ),
    ] = None,
    until_end: Annotated[
        str | None,
        Option(
            "--until-end",
            metavar="NAME",
            help="End as their next turn ends.",
            autocompletion=complete_name,
        ),
    ] = None,
    until_rest: Annotated[bool, Option("--until-rest", help="End as a Rest begins.")] = False,
    lasting: Annotated[
        str | None, Option("--for", metavar="DURATION", help="End after so long by the clock.")
    ] = None,
    but: LeftOut = None,
) -> Move:
    """Give a condition, in place of one of the same name.

    `hp c` is short for this. `hp condition remove`, or `hp c rm`, ends a condition.

    Example:
      hp c avery frightened 2
      hp condition add marcus burning --damage 1d4 --turns 2
      hp c avery poisoned --for 3d
      hp c party rallied --until-start wren
      hp c wren regenerating --heals 2 --unless fire,acid
    """
    fields = {
        "damage": damage,
        "type": type,
        "heals": heals,
        "unless": split_commas(unless),
        "max_hp": max_hp,
        "turns": turns,
        "until_start": until_start,
        "until_end": until_end,
        "until_rest": until_rest,
    }
    for field in ("type", "unless", "until_start", "until_end", "until_rest"):
        if not fields[field]:  # for these, an empty value counts as none
            fields[field] = None

    refuse_number_as_type(type, instead="--turns")
    minutes = None
    if lasting is not None:
        minutes = read_duration(lasting, Location())

    def play(party: Party, dice: Dice) -> Outcome:
        phrase = read_condition(party, [*names, condition], but)
        for field in phrase.fields:
            if fields.get(field) is not None:
                raise BadInput(f"The {field} is given twice.", f"Leave out --{field}.")
        return conditions.add_condition(party, dice, phrase.names, fields | phrase.fields, minutes)

    return Move(play)


def remove(
    names: ConditionTargets,
    condition: Annotated[str, Argument(metavar="CONDITION", help="Its name, or the start of it.")],
    but: LeftOut = None,
) -> Move:
    """End a condition.

    Example:
      hp condition add avery prone
      hp condition remove avery prone
    """
    return move_with_names(conditions.remove_condition, names, but, condition)
