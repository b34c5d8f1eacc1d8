"""Commands that answer the table's questions. They write nothing."""

import re
from fractions import Fraction
from functools import partial
from typing import Annotated

from typer import Argument, Context, Option

from hpcli.advice.aids import POTION
from hpcli.advice.odds import weigh_options, weigh_plans
from hpcli.display import chances
from hpcli.display.report import Report, warn
from hpcli.model.dice import Dice, parse_amount
from hpcli.model.errors import BadInput, Message
from hpcli.model.names import find_one
from hpcli.model.party import Party
from hpcli.model.words import count
from hpcli.rules.events import Event

from .actions import Options, Question
from .parameters import Crit, DamageType, Name, Using, complete_name, given, split_commas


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
    ctx: Context,
    name: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]", help="One character, for --hit.", autocompletion=complete_name),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(
            "--against",
            metavar="FOES",
            help='An encounter, or monsters such as "4 goblins". May be repeated.',
        ),
    ] = None,
    focus: Annotated[
        bool, Option("--focus", help="The foes go for the weakest, and finish the dying.")
    ] = False,
    fights: Annotated[
        int | None,
        Option(
            "--fights", metavar="N", min=1, max=1_000_000, help="How many to play for each row."
        ),
    ] = None,
    hit: Annotated[
        str | None, Option("--hit", metavar="AMOUNT", help="The damage of each round's hit.")
    ] = None,
    chance: Annotated[
        str | None,
        Option("--chance", metavar="PERCENT", help="The chance that it lands, 100 if left out."),
    ] = None,
    rounds: Annotated[
        int | None, Option("--rounds", metavar="N", help="How many to look ahead, 3 if left out.")
    ] = None,
    type: DamageType = None,
    using: Using = None,
    crit: Crit = False,
) -> Question:
    """Show whether a fight will kill somebody, and whether to rest first.

    With a name and --hit, show the exact odds of drinking now and of saving the drink. In each
    round that character may be hit, and then takes a turn.

    Example:
      hp foe add orc --hp 15 --set armor=13 --set attacks="axe +5 1d12+3"
      hp odds
      hp odds marcus --hit 1d8 --chance 60 --rounds 3
    """
    of_a_hit = given(hit=hit, chance=chance, rounds=rounds, type=type, using=using) or crit
    if not name and not of_a_hit:
        return _odds_of_fight(ctx.obj, against or [], fights, focus=focus)
    if against or focus or fights:
        cause = "--against, --focus and --fights are for the whole party, with no name or --hit."
        raise BadInput(cause, 'Put a count and its monster in quotes, as in --against "4 orcs".')
    if not name or hit is None:
        cause = "The odds for one character need a name and --hit."
        hint = "Give both, as in `hp odds marcus --hit 1d8`. For an encounter, use --against."
        raise BadInput(cause, hint)
    percent = _parse_percent("100" if chance is None else chance)
    turns = 3 if rounds is None else rounds

    def answer(party: Party, dice: Dice) -> Report:
        target = find_one(party, " ".join(name))
        plans = weigh_plans(
            party,
            target,
            hit,
            chance=Fraction(percent) / 100,
            rounds=turns,
            progress=ctx.obj.with_progress,
            type=type,
            using=split_commas(using),
            crit=crit,
        )
        blow = f"a critical {hit}" if crit else hit
        attacks = f"{count(turns, 'round')} of {blow}, landing {percent}% of the time"
        text = f"{target.name}, at {target.hp} of {target.full_hp} HP, faces {attacks}."
        event = Event(kind="odds", who=target.key, text=text, about=(target.key,))
        view = partial(chances.draw_odds, odds=plans, has_drink=party.rules.drink.enabled)
        data = partial(chances.odds_json, plans)
        return Report(party=party, events=[event], views=[view], table=False, data=data)

    return Question(answer, is_slow=True)


def _odds_of_fight(
    options: Options, against: list[str], fights: int | None, *, focus: bool
) -> Question:
    def answer(party: Party, dice: Dice) -> Report:
        from hpcli.advice.forecast import forecast_fight  # `hp options` need not wait for these
        from hpcli.display.forecast_table import draw_forecast, forecast_json

        facing = party
        if against:
            from .opponents import party_against

            facing = party_against(party, against, options)
        seed = str(dice.roll(parse_amount("9d1000")))  # its text has each of the faces
        forecast = forecast_fight(facing, fights, seed, options.with_progress, focus=focus)
        view = partial(draw_forecast, forecast=forecast)
        return Report(party=party, views=[view], table=False, data=partial(forecast_json, forecast))

    return Question(answer, is_slow=True)


def _parse_percent(chance: str) -> str:
    """Return the number in `--chance` as it was typed, and warn if it looks like a fraction."""
    match = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,4})?)%?", chance)
    if not match:
        hint = "Give --chance from 0 to 100, such as 60 or 62.5."
        raise BadInput(f"{chance!r} is not a percentage.", hint)
    if re.fullmatch(r"0\.[0-9]+", chance):
        warn([Message(f"--chance is a percentage, so {chance} is less than one in a hundred.")])
    return match[1]
