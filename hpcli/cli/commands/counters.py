"""Commands that spend Spell Points and counters, and regain them."""

from collections.abc import Callable, Iterator
from typing import Annotated, NamedTuple

from typer import Argument, Option

from hpcli.cli import completion
from hpcli.cli.actions import Move
from hpcli.cli.completion import offer
from hpcli.cli.phrases.names import two_readings
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.dice.notation import looks_like_amount
from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Party
from hpcli.rules.names.targets import find_any, find_one
from hpcli.rules.play.resources import counters
from hpcli.rules.play.scene import Outcome
from hpcli.rules.words import slug

Counter = Annotated[
    str | None,
    Option(
        "--counter",
        metavar="COUNTER",
        help="Use this counter, such as rage, instead of SP.",
        autocompletion=offer(completion.counters),
    ),
]
Uses = Annotated[
    list[str],
    Argument(
        metavar="NAME [AMOUNT] [COUNTER]",
        help="Who, how many (1 if left out), and which counter (SP if left out).",
        autocompletion=offer(completion.creatures, completion.counters),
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
    return _counter_move(counters.spend, words, counter)


def regain(words: Uses, counter: Counter = None) -> Move:
    """Regain Spell Points, or uses of a counter.

    Example:
      hp regain wren 1
    """
    return _counter_move(counters.regain, words, counter)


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
    return bool(counters.matching_counters(found[0], use.counter))
