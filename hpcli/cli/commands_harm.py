"""Commands that hurt, shield and kill, and that spend and regain Spell Points and counters."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, NamedTuple

from typer import Argument, Option

from hpcli.model.dice import Dice, looks_like_amount
from hpcli.model.errors import BadInput
from hpcli.model.names import find_any, find_one
from hpcli.model.party import Party
from hpcli.model.words import slug
from hpcli.rules import blows, dying, resources
from hpcli.rules.scene import Outcome

from . import parameters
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
    Amount,
    Crit,
    DamageType,
    LeftOut,
    Names,
    Roll,
    Using,
    complete_names,
    offer,
    split_commas,
)


def damage(
    names: Annotated[
        list[str],
        Argument(
            metavar="NAME...",
            help="Names such as marcus, g3, g2-4, goblins, party or foes.",
            autocompletion=parameters.complete_damage,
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


Counter = Annotated[
    str | None,
    Option(
        "--counter",
        metavar="COUNTER",
        help="Use this counter, such as rage, instead of SP.",
        autocompletion=offer(parameters.counters),
    ),
]
Uses = Annotated[
    list[str],
    Argument(
        metavar="NAME [AMOUNT] [COUNTER]",
        help="Who, how many (1 if left out), and which counter (SP if left out).",
        autocompletion=offer(parameters.creatures, parameters.counters),
    ),
]


def spend(words: Uses, counter: Counter = None) -> Move:
    """Spend Spell Points, or uses of a counter.

    Example:
      hp spend wren 2
      hp set marcus counters.rage=3
      hp spend marcus rage
      hp spend marcus 2 rage
    """
    return _counter_move(resources.spend, words, counter)


def regain(words: Uses, counter: Counter = None) -> Move:
    """Regain Spell Points, or uses of a counter.

    Example:
      hp regain wren 1
    """
    return _counter_move(resources.regain, words, counter)


def _counter_move(
    rule: Callable[..., Outcome], words: list[str], counter_option: str | None
) -> Move:
    def play(party: Party, dice: Dice) -> Outcome:
        name, amount, counter = _read_use(party, words, counter_option)
        return rule(party, dice, name, amount, counter=counter)

    return Move(play)


class Use(NamedTuple):
    """Who spends or regains how many of what. No counter means Spell Points."""

    name: str
    amount: str
    counter: str | None


def _read_use(party: Party, words: list[str], counter_option: str | None) -> Use:
    """Return the name, amount and counter in words such as `marcus 2 rage`.

    The last two may be left out, or in either order. `counter_option` is the value of `--counter`.
    """
    uses = list(_possible_uses(party, words, counter_option))
    if not uses:
        find_one(party, words[0])  # raises for a bad name, which is the likelier fault
        rest = " ".join(words[1:])
        raise BadInput(f"{rest!r} has too many parts.", "Give at most one amount and one counter.")
    fitting = [use for use in uses if _fits_the_sheet(party, use)]
    if len(fitting) > 1 and len(words) > 2:
        readings = []
        for use in fitting:
            reading = f"{slug(use.name)} {use.amount}"
            if use.counter and not counter_option:
                reading += f" --counter {use.counter}"
            readings.append(reading)
        raise two_readings(" ".join(words), readings)
    # The last has the longest name, and the rule will say what is wrong with it.
    return fitting[0] if fitting else uses[-1]


def _possible_uses(party: Party, words: list[str], counter_option: str | None) -> Iterator[Use]:
    """Yield each way to read the words as a name, at most one amount and at most one counter.

    Shorter names come first. A name of several words must mean somebody.
    """
    for length in range(max(len(words) - 2, 1), len(words) + 1):
        name = " ".join(words[:length])
        amounts = [word for word in words[length:] if looks_like_amount(word)]
        named = [word for word in words[length:] if word not in amounts]
        if counter_option:
            named.append(counter_option)
        if len(amounts) <= 1 and len(named) <= 1 and (length == 1 or find_any(party, name)):
            yield Use(name, amounts[0] if amounts else "1", named[0] if named else None)


def _fits_the_sheet(party: Party, use: Use) -> bool:
    """Return whether the name means exactly one creature, which has any counter that is named."""
    found = find_any(party, use.name)
    if len(found) != 1:
        return False
    if use.counter is None or use.counter == "sp":  # Spell Points are checked by the rule
        return True
    return bool(resources.matching_counters(found[0], use.counter))
