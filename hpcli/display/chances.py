"""Options, odds and distributions: as tables and bars, and as JSON with exact fractions."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from hpcli.rules.advice.aids import Aid
from hpcli.rules.advice.odds import Odds
from hpcli.rules.advice.options import Option, Prospect
from hpcli.rules.dice.amounts import Amount
from hpcli.rules.dice.exact import distribution, mean, ways_to_roll
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Magic
from hpcli.rules.model.states import state
from hpcli.rules.play.fight.outlook import turns_left
from hpcli.rules.play.resources.supplies import stock
from hpcli.rules.words import count, duration, listing

from .hints import command_for, explain
from .layout import Cell, Column, bar

_MOST_ROWS = 100


def fraction(chance: Fraction) -> str:
    """Such as `7/2`. It goes by way of Decimal, since `str` refuses an int of thousands of digits."""
    return f"{Decimal(chance.numerator)}/{Decimal(chance.denominator)}".removesuffix("/1")


if TYPE_CHECKING:
    from .terminal import Screen

_ENDINGS = {"standing": "green", "dying": "yellow", "dead": "red"}


def percent(chance: Fraction) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if chance in (0, 1):
        return f"{100 * chance}%"
    if not Fraction(1, 10_000) <= chance <= Fraction(9_999, 10_000):
        return "<0.01%" if chance < Fraction(1, 2) else ">99.99%"
    return f"{float(chance):.2%}"


def options_json(party: Party, patient: Creature, options: list[Option]) -> dict[str, Any]:
    def entry(option: Option) -> dict[str, Any]:
        aid = option.aid
        figures = option.prospect._asdict() if option.prospect else dict.fromkeys(Prospect._fields)
        return {
            "name": aid.name,
            "available": option.prospect is not None,
            "why_not": option.why_not and explain(option.why_not),
            **{
                name: fraction(value) if isinstance(value, Fraction) else value
                for name, value in figures.items()
            },
            "by": [giver.key for giver in aid.givers],
            "minutes": aid.minutes,
            "rounds": 0 if aid.minutes else aid.rounds,
            "price": _price(party.rules.magic) if aid.magic else None,
            "left": (stock(party, aid.supply) or (None, None))[1],
            "command": command_for(aid),
        }

    return {"turns_left": turns_left(party, patient), "options": list(map(entry, options))}


def draw_options(screen: Screen, party: Party, patient: Creature, options: list[Option]) -> None:
    left, condition = turns_left(party, patient), state(party.rules, patient)
    outlook = f"{count(left, 'turn')} to live" if left else f"{patient.hp} of {patient.full_hp} HP"
    screen.say(f"{patient.name} is {condition}, with {outlook}.", "bold")
    offered = [(aid, prospect) for aid, prospect, _ in options if prospect]
    figures = [Column(title, right=True) for title in ("Least", "Mean", "Most", "Back up")]
    tables: list[tuple[list[Column | str], list[list[Cell]]]] = [
        (["Recovery", "Takes", *figures, "In time"], [_figures(*pair) for pair in offered]),
        (["Recovery", "How"], [[Cell(aid.name), Cell(_how(party, aid))] for aid, _ in offered]),
        (
            ["Not now", "Why"],
            [
                [Cell(aid.name), Cell(explain(why), "dim")]
                for aid, _, why in options
                if why and aid.is_enabled(party.rules)
            ],
        ),
    ]
    for columns, rows in tables:
        if rows:
            screen.say()
            screen.grid(columns, rows)


def _figures(aid: Aid, prospect: Prospect) -> list[Cell]:
    takes = duration(aid.minutes) if aid.minutes else count(aid.rounds, "round")
    texts = [
        aid.name,
        takes,
        str(prospect.least),
        f"{float(prospect.mean):.1f}",
        str(prospect.most),
        "",
        "",
    ]
    if prospect.revives is not None:
        timely = {"0%": "no", "100%": "yes"}.get(
            percent(prospect.in_time), percent(prospect.in_time)
        )
        texts[-2:] = percent(prospect.revives), timely
    return list(map(Cell, texts))


def _how(party: Party, aid: Aid) -> str:
    givers = listing((giver.name for giver in aid.givers), "or", most=5)
    asides = [f"from {givers}"] * bool(givers) + [f"price: {_price(party.rules.magic)}"] * aid.magic
    if supply := stock(party, aid.supply):
        asides.append(f"{supply[0]}: {supply[1]}")
    return "; ".join([f"`{command_for(aid)}`", *asides])


def _price(magic: Magic) -> str:
    parts = [count(magic.pounds, "pound")] * bool(magic.pounds)
    parts += [f"a {magic.mutation_percent}% chance to mutate"] * bool(magic.mutation_percent)
    return listing(parts) or "none"


def odds_json(odds: Odds) -> dict[str, Any]:
    endings = {
        plan: {name: fraction(chance) for name, chance in ending._asdict().items()}
        if ending
        else None
        for plan, ending in odds.endings.items()
    }
    return {
        "odds": endings,
        "why_not": {plan: explain(why) for plan, why in odds.why_not.items()},
        "best": odds.best,
    }


def draw_odds(screen: Screen, odds: Odds) -> None:
    width, rows = max(min(screen.width - 36, 40), 4), []
    for plan, ending in odds.endings.items():
        for number, (name, chance) in enumerate(ending._asdict().items() if ending else ()):
            label = Cell("" if number else plan, "bold")
            drawn = Cell(bar(screen.glyphs, chance, width), _ENDINGS[name])
            rows.append([label, Cell(name), drawn, Cell(percent(chance))])
    screen.grid(["Plan", "Ends", "", Column("Chance", right=True)], rows)
    screen.say()
    for plan, why in odds.why_not.items():
        screen.say(f"{plan} is not available: {explain(why)}")
    if len(set(odds.endings.values()) - {None}) > 1:
        screen.say(
            f"Best: {odds.best}, by the least chance of death, then the most of standing.", "bold"
        )
    else:
        screen.say(f"Best: {odds.best}. No drink changes the outcome.", "bold")


def draw_distribution(screen: Screen, amount: Amount, counted: Mapping[int, int]) -> None:
    """Where there are too many totals, a row holds a run of them."""
    screen.say(
        f"{amount}: {amount.least} to {amount.most}, with a mean of {float(mean(counted)):.2f}.",
        "bold",
    )
    totals, stride = list(counted), -(-len(counted) // _MOST_ROWS)
    runs = [totals[start : start + stride] for start in range(0, len(totals), stride)]
    weights = [sum(counted[total] for total in run) for run in runs]
    whole = left = sum(weights)
    width, rows = max(min(screen.width - 26 - 2 * len(str(amount.most)), 50), 4), []
    for run, weight in zip(runs, weights, strict=True):
        label = str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}"
        drawn = bar(screen.glyphs, weight / max(weights), width).rstrip(screen.glyphs.empty)
        chance, at_least = percent(Fraction(weight, whole)), percent(Fraction(left, whole))
        rows.append([Cell(label), Cell(chance), Cell(at_least, "dim"), Cell(drawn, "cyan")])
        left -= weight
    screen.grid(
        [*(Column(title, right=True) for title in ("Total", "Chance", "At least")), ""], rows
    )


def distribution_json(amount: Amount) -> dict[str, Any]:
    chances = {total: fraction(chance) for total, chance in distribution(amount).items()}
    return {"odds": chances, "mean": fraction(mean(ways_to_roll(amount)))}
