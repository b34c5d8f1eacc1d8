"""Commands that hurt, shield and kill."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from hpcli.cli import completion
from hpcli.cli.actions import Move, move, move_with_amount, move_with_names
from hpcli.cli.parameters import (
    Amount,
    Crit,
    DamageType,
    LeftOut,
    Names,
    Roll,
    Using,
    complete_names,
    split_commas,
)
from hpcli.cli.phrases.amounts import split_names
from hpcli.cli.phrases.blows import read_blow, refuse_number_as_type, refuse_plain_critical
from hpcli.cli.phrases.names import Saved
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Party
from hpcli.rules.play.harm import blows, dying
from hpcli.rules.play.scene import Outcome


def damage(
    names: Annotated[
        list[str],
        Argument(
            metavar="NAME...",
            help="Names such as marcus, g3, g2-4, goblins, party or foes.",
            autocompletion=completion.complete_damage,
        ),
    ],
    amount: Annotated[
        str,
        Argument(
            metavar="AMOUNT",
            help="A number or dice, and then its type: 7, 2d6 fire, 12 sharp + 5 radiant.",
        ),
    ],
    type: DamageType = None,
    using: Using = None,
    crit: Crit = False,
    half: Annotated[bool, Option("--half", help="Halve it for every target.")] = False,
    saved: Annotated[
        list[str] | None,
        Option(
            "--saved",
            metavar="NAME",
            help="Halve it for a target who saved. May be repeated.",
            autocompletion=complete_names,
        ),
    ] = None,
    roll: Roll = None,
    but: LeftOut = None,
) -> Move:
    """Deal damage.

    The dice are rolled once, and then each target's own defences apply.

    Example:
      hp damage marcus 5
      hp d party 3d6 fire --saved wren
      hp d wren 2 sharp + 1d4 toxic
      hp d avery 1d6+1 --crit
    """
    refuse_number_as_type(type)

    def play(party: Party, dice: Dice) -> Outcome:
        targets, parts = split_names(party, [*names, amount], but, partial(read_blow, party, type))
        also_saved = [name for name in targets if isinstance(name, Saved)]
        if crit:
            refuse_plain_critical(party, parts)
        first_amount, first_type = parts[0]
        return blows.damage(
            party,
            dice,
            targets,
            first_amount,
            type=first_type,
            half=half,
            saved=[*(saved or ()), *also_saved],
            roll=roll,
            plus=parts[1:],
            using=split_commas(using),
            crit=crit,
        )

    return Move(play)


def endturn(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME...]", help="Whose turn ends.", autocompletion=complete_names),
    ] = None,
    but: LeftOut = None,
    whole_round: Annotated[
        bool, Option("--whole-round", help="In a fight, end every turn that is left in this round.")
    ] = False,
) -> Move:
    """End a turn, and start the next.

    The dying gain Death Points, and conditions count down. Outside a fight, a whole turn passes for
    those you name, or for everybody if you name nobody.

    Example:
      hp endturn
    """
    from hpcli.rules.play.fight import turns  # it brings most of the rules with it

    if whole_round:
        if names or but:
            raise BadInput("A whole round ends for everybody.", "Leave out the names.")
        return move(turns.end_round)
    if but and not names:  # here `--except` alone means the rest of both sides
        names = ["party", "foes"]
    return move_with_names(turns.end_turn, names, but)


def kill(names: Names, but: LeftOut = None) -> Move:
    """Kill somebody outright.

    Example:
      hp kill marcus
    """
    return move_with_names(dying.kill, names, but)


def revive(names: Names, but: LeftOut = None) -> Move:
    """Bring the dead back, with 1 HP and no Death Points.

    Example:
      hp kill marcus
      hp revive marcus
    """
    return move_with_names(dying.revive, names, but)


def shield(names: Names, amount: Amount, but: LeftOut = None) -> Move:
    """Give Shield HP, which are lost before HP.

    Shields do not add up: the higher one stays.

    Example:
      hp shield avery 1d6+2
    """
    return move_with_amount(blows.shield, [*names, amount], but)
