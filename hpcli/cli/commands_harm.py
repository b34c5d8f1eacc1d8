"""Commands that hurt, shield and kill, and that spend and regain Spell Points and counters."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

from typer import Argument, Context, Option

from hpcli.model.dice import Dice, looks_like_amount
from hpcli.model.errors import BadInput
from hpcli.model.names import find_any, find_one
from hpcli.model.party import Party
from hpcli.model.words import slug
from hpcli.rules import blows, dying
from hpcli.rules.scene import Outcome

from .actions import Move, move, move_with_amount, move_with_names
from .arguments import (
    Saved,
    read_blow,
    refuse_number_as_type,
    refuse_plain_critical,
    split_names,
    two_readings,
)
from .parameters import (
    NAMES_HELP,
    Amount,
    Crit,
    DamageType,
    LeftOut,
    Names,
    Roll,
    Using,
    complete_names,
    name_option,
    names_argument,
    offer,
    split_commas,
)

Counter = Annotated[
    str | None,
    Option(
        "--counter",
        metavar="COUNTER",
        help="Use this counter, such as rage, instead of SP.",
        autocompletion=offer("counters"),
    ),
]
Uses = Annotated[
    list[str],
    Argument(
        metavar="NAME [AMOUNT] [COUNTER]",
        help="Who, how many (1 if left out), and which counter (SP if left out).",
        autocompletion=offer("creatures", "counters"),
    ),
]
# Who spends or regains, how many, and of which counter. No counter means Spell Points.
_Use = tuple[str, str, str | None]


def _complete_damage(ctx: Context, incomplete: str) -> list[str]:
    """Offer names until an amount has been typed, and damage types after it."""
    words = [*(ctx.params.get("names") or ()), ctx.params.get("amount") or ""]
    complete = offer("damage types") if any(map(looks_like_amount, words)) else complete_names
    return complete(ctx, incomplete)


def damage(
    names: Annotated[
        list[str], Argument(metavar="NAME...", help=NAMES_HELP, autocompletion=_complete_damage)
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
        name_option("--saved", "Halve it for a target who saved. May be repeated.", sides=True),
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
        (first_amount, first_type), *others = parts
        return blows.damage(
            party,
            dice,
            targets,
            first_amount,
            type=first_type,
            half=half,
            saved=[*(saved or ()), *also_saved],
            roll=roll,
            plus=others,
            using=split_commas(using),
            crit=crit,
        )

    return Move(play)


def endturn(
    names: Annotated[list[str] | None, names_argument("[NAME...]", "Whose turn ends.")] = None,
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
    from hpcli.rules import turns  # it brings most of the rules with it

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


def spend(words: Uses, counter: Counter = None) -> Move:
    """Spend Spell Points, or uses of a counter.

    Example:
      hp spend wren 2
      hp set marcus counters.rage=3
      hp spend marcus rage
      hp spend marcus 2 rage
    """
    from hpcli.rules import resources

    return move(_play_use, resources.spend, words, counter)


def regain(words: Uses, counter: Counter = None) -> Move:
    """Regain Spell Points, or uses of a counter.

    Example:
      hp regain wren 1
    """
    from hpcli.rules import resources

    return move(_play_use, resources.regain, words, counter)


def _play_use(
    party: Party, dice: Dice, rule: Callable[..., Outcome], words: list[str], option: str | None
) -> Outcome:
    """Play a rule on the name, amount and counter in words such as `marcus 2 rage`.

    The last two may be left out, or in either order. `option` is the value of `--counter`.
    """
    uses = list(_possible_uses(party, words, option))
    if not uses:
        find_one(party, words[0])  # raises for a bad name, which is the likelier fault
        rest = " ".join(words[1:])
        raise BadInput(f"{rest!r} has too many parts.", "Give at most one amount and one counter.")
    fitting = [use for use in uses if _fits_the_sheet(party, use)]
    if len(fitting) > 1 and len(words) > 2:
        readings = []
        for name, amount, counter in fitting:
            flag = f" --counter {counter}" if counter and not option else ""
            readings.append(f"{slug(name)} {amount}{flag}")
        raise two_readings(" ".join(words), readings)
    # The last has the longest name, and the rule will say what is wrong with it.
    name, amount, counter = fitting[0] if fitting else uses[-1]
    return rule(party, dice, name, amount, counter=counter)


def _possible_uses(party: Party, words: list[str], option: str | None) -> Iterator[_Use]:
    """Yield each way to read the words as a name, at most one amount and at most one counter.

    Shorter names come first. A name of several words must mean somebody.
    """
    for length in range(max(len(words) - 2, 1), len(words) + 1):
        name = " ".join(words[:length])
        amounts = [word for word in words[length:] if looks_like_amount(word)]
        named = [word for word in words[length:] if word not in amounts]
        if option:
            named.append(option)
        if len(amounts) <= 1 and len(named) <= 1 and (length == 1 or find_any(party, name)):
            yield name, amounts[0] if amounts else "1", named[0] if named else None


def _fits_the_sheet(party: Party, use: _Use) -> bool:
    """Return whether the name means exactly one creature, which has any counter that is named."""
    from hpcli.rules.resources import matching_counters

    name, _, counter = use
    found = find_any(party, name)
    if len(found) != 1:
        return False
    # Spell Points are checked by the rule.
    return counter is None or counter == "sp" or bool(matching_counters(found[0], counter))
