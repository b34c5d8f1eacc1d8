"""Commands that heal."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from typer import Argument, Option

from hpcli.model.dice import Dice, looks_like_amount
from hpcli.model.errors import Ambiguous, BadInput
from hpcli.model.party import Party
from hpcli.rules import healing, inspiration, recoveries, rests
from hpcli.rules.scene import Outcome

from .actions import Move, move, move_with_amount, move_with_names
from .arguments import read_numbers_by_name
from .parameters import Amount, AnyNames, LeftOut, Name, Names, Roll, name_option, offer

N = TypeVar("N", int, float)

By = Annotated[str | None, name_option("--by", "The friend who gives it.")]
Wounds = Annotated[bool, Option("--wounds", help="Let the magic restore LP before HP.")]
MutationRoll = Annotated[
    int | None,
    Option(
        "--mutation-roll", metavar="N", help="The d100 for a mutation, if you rolled real dice."
    ),
]


def breath(names: AnyNames = None, but: LeftOut = None) -> Move:
    """Catch your Breath: anybody at 0 HP gets 1 HP.

    Example:
      hp breath
    """
    return move_with_names(rests.breath, names, but)


def recoup(names: AnyNames = None, but: LeftOut = None) -> Move:
    """Recoup: regain some HP, and lose one Death Point.

    Example:
      hp recoup
    """
    return move_with_names(rests.recoup, names, but)


def rest(
    names: AnyNames = None,
    hours: Annotated[
        str | None,
        Option("--hours", metavar="H", help="How many hours it lasts, if not the usual eight."),
    ] = None,
    sleep: Annotated[
        list[str] | None,
        Option(
            "--sleep",
            metavar="[NAME=]H",
            help="The hours spent asleep, by everybody or by one who keeps watch. May be repeated.",
        ),
    ] = None,
    days: Annotated[
        str | None, Option("--days", metavar="AMOUNT", help="Rest for this many nights in a row.")
    ] = None,
    but: LeftOut = None,
) -> Move:
    """Take a Rest: full HP and SP, and a new day.

    Example:
      hp rest
      hp rest --sleep avery=4
      hp rest --days 7
    """
    sleep_by_name = _read_sleep(sleep or [])
    return move_with_names(
        rests.rest,
        names,
        but,
        hours=_number_or_dice("--hours", hours, float),
        sleep=sleep_by_name.pop("", None),
        sleep_by_name=sleep_by_name,
        days=_number_or_dice("--days", days, int),
    )


def _read_sleep(values: list[str]) -> dict[str, float]:
    """Return the hours of sleep by name. Those for everybody have the name ""."""
    by_name: dict[str, float] = {}
    for value in values:
        name, _, written = value.rpartition("=")
        try:
            hours = float(written)
        except ValueError:
            hint = "Write --sleep 4, or --sleep avery=4."
            raise BadInput(f"--sleep cannot be {value!r}.", hint) from None
        if name in by_name and by_name[name] != hours:
            raise Ambiguous(f"--sleep is given twice for {name or 'everybody'}.", "Give it once.")
        by_name[name] = hours
    return by_name


def _number_or_dice(flag: str, value: str | None, read: Callable[[str], N]) -> N | str | None:
    """Return an option's number, or its dice as they were typed, for the rule to roll."""
    if value is None or (looks_like_amount(value) and "d" in value.lower()):
        return value
    try:
        return read(value)
    except ValueError:
        raise BadInput(f"{flag} cannot be {value!r}.", "Give a number or dice.") from None


def meal(names: AnyNames = None, but: LeftOut = None) -> Move:
    """Eat a good meal for full HP, once a day.

    Example:
      hp meal
    """
    return use("meal", names or [], but=but)


def speech(
    names: AnyNames = None,
    by: By = None,
    cha_roll: Annotated[
        int | None,
        Option("--cha-roll", metavar="N", help="The speaker's Charisma check, with all bonuses."),
    ] = None,
    roll: Annotated[
        list[str] | None,
        Option(
            "--roll",
            metavar="NAME=N",
            help="What a listener rolled on their Hit Dice. May be repeated.",
        ),
    ] = None,
    now: Annotated[
        bool, Option("--now", help="In a fight, say that the speech's six rounds have passed.")
    ] = False,
    but: LeftOut = None,
) -> Move:
    """Give a speech that heals listeners by their Hit Dice.

    The names are the listeners. Without --by, the speaker is whoever has the highest Charisma and
    can still give a speech today.

    Example:
      hp speech --cha-roll 14 --roll marcus=9
    """
    rolls = read_numbers_by_name(roll, "--roll marcus=9")
    return move_with_names(
        inspiration.speech, names, but, by=by, cha_roll=cha_roll, rolls=rolls, now=now
    )


def slap(
    name: Name,
    by: Annotated[
        list[str] | None, name_option("--by", "Who slaps. Give it twice for two friends.")
    ] = None,
    roll: Roll = None,
) -> Move:
    """Slap a dying character awake.

    One friend needs two rounds, and two friends only one. In a fight, whoever is up gives it.

    Example:
      hp damage marcus 5
      hp slap marcus --by avery --by wren
    """
    return move(inspiration.slap, " ".join(name), by=by or (), roll=roll)


def drink(names: Names, by: By = None, roll: Roll = None, but: LeftOut = None) -> Move:
    """Heal with a gulp of liquor, once a day.

    A dying character needs a friend to pour it.

    Example:
      hp drink marcus --roll 4
    """
    return use("drink", names, by, roll, but)


def heal(
    names: Names,
    amount: Amount,
    magic: Annotated[
        bool,
        Option(
            "--magic",
            help="Heal by magic, which restores LP too, but adds weight and may cause a mutation.",
        ),
    ] = False,
    wounds: Wounds = False,
    mutation_roll: MutationRoll = None,
    roll: Roll = None,
    by: By = None,
    but: LeftOut = None,
) -> Move:
    """Heal by an amount. Without magic, LP rise no higher than 1.

    Example:
      hp heal marcus avery 1d4+1
    """
    return move_with_amount(
        healing.heal,
        [*names, amount],
        but,
        magic=magic,
        wounds=wounds,
        mutation_roll=mutation_roll,
        roll=roll,
        by=by,
    )


def potion(
    names: Names,
    amount: Amount,
    wounds: Wounds = False,
    mutation_roll: MutationRoll = None,
    roll: Roll = None,
    by: By = None,
    but: LeftOut = None,
) -> Move:
    """Drink a healing potion. It adds weight and may cause a mutation.

    Example:
      hp potion marcus 2d4+2
    """
    return move_with_amount(
        healing.heal,
        [*names, amount],
        but,
        potion=True,
        wounds=wounds,
        mutation_roll=mutation_roll,
        roll=roll,
        by=by,
    )


def use(
    recovery: Annotated[
        str,
        Argument(
            metavar="RECOVERY",
            help="meal, drink, or a name under [rules.recoveries] in the party file.",
            autocompletion=offer("recoveries"),
        ),
    ],
    names: Names,
    by: By = None,
    roll: Roll = None,
    but: LeftOut = None,
) -> Move:
    """Heal by one of your house rules, such as a bandage.

    Example:
      hp use drink marcus avery
    """

    def rule(party: Party, dice: Dice, targets: list[str]) -> Outcome:
        return recoveries.use(party, dice, recovery, targets, by=by, roll=roll)

    return move_with_names(rule, names, but)
