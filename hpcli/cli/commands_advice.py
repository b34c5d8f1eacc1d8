"""Commands that answer the table's questions. They write nothing."""

import re
from fractions import Fraction
from functools import partial
from typing import Annotated

from typer import Option

from hpcli.advice.aids import POTION
from hpcli.advice.odds import weigh_options, weigh_plans
from hpcli.display import chances
from hpcli.display.report import Report, warn
from hpcli.model.dice import Dice
from hpcli.model.errors import BadInput, Message
from hpcli.model.names import find_one
from hpcli.model.party import Party
from hpcli.model.words import count
from hpcli.rules.events import Event

from .actions import Question
from .parameters import Crit, DamageType, Name, Using, split_commas


def options(
    name: Name,
    potion: Annotated[
        str, Option("--potion", metavar="AMOUNT", help="What a potion would heal.")
    ] = POTION,
) -> Question:
    """List the ways to heal one character, best first.

    Example:
      hp options marcus
    """

    def answer(party: Party, dice: Dice) -> Report:
        patient = find_one(party, " ".join(name))
        ranked = weigh_options(party, patient, potion)
        view = partial(chances.draw_options, party=party, patient=patient, options=ranked)
        data = partial(chances.options_json, party, patient, ranked)
        return Report(party=party, views=[view], table=False, data=data)

    return Question(answer)


def odds(
    name: Name,
    hit: Annotated[str, Option("--hit", metavar="AMOUNT", help="The damage of each round's hit.")],
    chance: Annotated[
        str, Option("--chance", metavar="PERCENT", help="The chance that the hit lands.")
    ] = "100",
    rounds: Annotated[
        int, Option("--rounds", metavar="N", help="How many rounds to look ahead.")
    ] = 3,
    type: DamageType = None,
    using: Using = None,
    crit: Crit = False,
) -> Question:
    """Show the odds of drinking now, and of saving the drink.

    In each round the character may be hit, and then takes a turn.

    Example:
      hp odds marcus --hit 1d8 --chance 60 --rounds 3
    """
    percent = _parse_percent(chance)

    def answer(party: Party, dice: Dice) -> Report:
        target = find_one(party, " ".join(name))
        plans = weigh_plans(
            party,
            target,
            hit,
            chance=Fraction(percent) / 100,
            rounds=rounds,
            type=type,
            using=split_commas(using),
            crit=crit,
        )
        blow = f"a critical {hit}" if crit else hit
        attacks = f"{count(rounds, 'round')} of {blow}, landing {percent}% of the time"
        text = f"{target.name}, at {target.hp} of {target.full_hp} HP, faces {attacks}."
        event = Event(kind="odds", who=target.key, text=text, about=(target.key,))
        view = partial(chances.draw_odds, odds=plans)
        data = partial(chances.odds_json, plans)
        return Report(party=party, events=[event], views=[view], table=False, data=data)

    return Question(answer)


def _parse_percent(chance: str) -> str:
    """Return the number in `--chance` as it was typed, and warn if it looks like a fraction."""
    match = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,4})?)%?", chance)
    if not match:
        hint = "Give --chance from 0 to 100, such as 60 or 62.5."
        raise BadInput(f"{chance!r} is not a percentage.", hint)
    if re.fullmatch(r"0\.[0-9]+", chance):
        warn([Message(f"--chance is a percentage, so {chance} is less than one in a hundred.")])
    return match[1]
