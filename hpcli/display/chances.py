"""Options, odds and distributions: as tables and bars, and as JSON with exact fractions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from hpcli.rules.advice.aids import Aid
from hpcli.rules.advice.odds import Ending, Odds
from hpcli.rules.advice.options import Option, Prospect, is_supposed
from hpcli.rules.dice.amounts import Amount
from hpcli.rules.dice.exact import distribution, mean, ways_to_roll
from hpcli.rules.errors import HpError
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Magic
from hpcli.rules.play.fight.outlook import turns_left
from hpcli.rules.play.resources.supplies import find_stock
from hpcli.rules.words import count, duration, listing

from .hints import command_for, explain, with_hint
from .labels import verdict
from .layout import Cell, Column, bar, clamp, split_into_runs
from .text import no_break

if TYPE_CHECKING:
    from .terminal import Screen

_MOST_DISTRIBUTION_ROWS = 100
_SMALLEST_SHOWN_CHANCE = Fraction(1, 10_000)
_ENDING_COLOURS = {"standing": "green", "dying": "yellow", "dead": "red"}
_PROSPECT_COLUMNS = (
    Column("Takes"),
    Column("Heals"),
    Column("Back up", right=True),
    Column("How"),
)
_DISTRIBUTION_COLUMNS = (
    Column("Total", right=True),
    Column("Chance", right=True),
    Column("At least", right=True),
    Column(),
)


def fraction(number: Fraction) -> str:
    """Return a number exactly, such as `7/2` or `3`."""
    # `str` refuses an int of thousands of digits, but not a Decimal.
    numerator = Decimal(number.numerator)
    denominator = Decimal(number.denominator)
    if denominator == 1:
        return str(numerator)
    return f"{numerator}/{denominator}"


def percent(chance: Fraction) -> str:
    """Return a chance as a percentage, which is never rounded to 0% or 100%."""
    if chance == 0:
        return "0%"
    if chance == 1:
        return "100%"
    if chance < _SMALLEST_SHOWN_CHANCE:
        return "<0.01%"
    if chance > 1 - _SMALLEST_SHOWN_CHANCE:
        return ">99.99%"
    return f"{float(chance):.2%}"


def options_json(party: Party, patient: Creature, options: list[Option]) -> dict[str, Any]:
    """Return the JSON of `hp options`."""
    return {
        "turns_left": turns_left(party, patient),
        "options": [_option_json(party, option) for option in options],
    }


def _option_json(party: Party, option: Option) -> dict[str, Any]:
    """Return one way to help: what it would heal, who could give it, and what it costs."""
    aid = option.aid
    supply_left = None
    if supply := find_stock(party, aid.supply):
        _, supply_left = supply
    return {
        "name": aid.name,
        "available": option.prospect is not None,
        "why_not": explain(option.why_not) if option.why_not else None,
        **_prospect_json(option.prospect),
        "by": [giver.key for giver in aid.givers],
        "minutes": aid.minutes,
        "rounds": 0 if aid.minutes else aid.rounds,
        "price": _price(party.rules.magic) if aid.magic else None,
        "left": supply_left,
        "command": command_for(aid),
    }


def _prospect_json(prospect: Prospect | None) -> dict[str, Any]:
    """Return the figures of an option. They are all null if it is not available."""
    if prospect is None:
        return dict.fromkeys(Prospect._fields)
    figures = prospect._asdict()
    for name, value in figures.items():
        if isinstance(value, Fraction):
            figures[name] = fraction(value)
    return figures


def draw_options(screen: Screen, party: Party, patient: Creature, options: list[Option]) -> None:
    """Draw one table: what each recovery would do and how to give it, or why it is refused."""
    screen.say(_outlook(party, patient), "bold")
    prospect_rows = []
    refusals = {}
    for aid, prospect, why_not in options:
        if prospect:
            prospect_rows.append(_prospect_row(party, aid, prospect))
        if why_not and aid.is_enabled(party.rules):
            refusals[aid.name] = why_not

    # A refusal takes the width of all the other columns, so only the first is common to both.
    names = ["Recovery", *refusals, *(row[0].text for row in prospect_rows)]
    name_column = Column("Recovery", width=max(map(screen.measure, names)))
    screen.say()
    if prospect_rows:
        screen.grid([name_column, *_PROSPECT_COLUMNS], prospect_rows)
    if refusals:
        screen.grid([name_column._replace(title=""), Column()], _refusal_rows(refusals))


def _refusal_rows(refusals: Mapping[str, HpError]) -> list[list[Cell]]:
    """Return a row for each recovery that is refused. The same hint is given only once."""
    rows = []
    hints = []
    for name, error in refusals.items():
        sentences = []
        for cause, hint in error.messages:
            sentences.append(cause if hint in hints else with_hint(cause, hint))
            hints.append(hint)
        rows.append([Cell(name, "dim"), Cell(" ".join(sentences), "dim")])
    return rows


def _outlook(party: Party, patient: Creature) -> str:
    """Return a sentence with the patient's state, and their turns to live or else their HP."""
    if turns := turns_left(party, patient):
        remaining = f"{count(turns, 'round')} to live"
    else:
        remaining = f"{patient.hp} of {patient.full_hp} HP"
    word, _ = verdict(party.rules, patient)
    return f"{patient.name} is {word.lower()}, with {remaining}."


def _prospect_row(party: Party, aid: Aid, prospect: Prospect) -> list[Cell]:
    """Return a recovery's row. The chance of getting back up is filled in only for the dying."""
    time_taken = duration(aid.minutes) if aid.minutes else count(aid.rounds, "round")
    heals = str(prospect.least)
    if prospect.most != prospect.least:
        heals += f"-{prospect.most} ({float(prospect.mean):.1f})"
    back_up = ""
    if prospect.revives is not None:
        back_up = percent(prospect.revives) if prospect.in_time else "too late"
    how = _instructions(party, aid, prospect)
    return [Cell(aid.name), Cell(time_taken), Cell(heals), Cell(back_up), Cell(how)]


def _instructions(party: Party, aid: Aid, prospect: Prospect) -> str:
    """Return the command that gives an aid, with who could give it, its cost and its risk."""
    parts = [no_break(command_for(aid))]
    names = [giver.name for giver in aid.givers]
    if names and not aid.by:  # otherwise the command names them
        parts.append(f"from {listing(names, 'or', most=3)}")
    if supply := find_stock(party, aid.supply):
        name, left = supply
        parts.append(no_break(f"{name}: {left}"))
    if is_supposed(party, aid):
        parts.append("none in the supplies")
    if aid.magic:
        parts.append(f"price: {_price(party.rules.magic)}")
    if 0 < prospect.in_time < 1:
        parts.append(f"in time: {percent(prospect.in_time)}")
    return "; ".join(parts)


def _price(magic: Magic) -> str:
    """Return the price of magical healing in words, or "none"."""
    parts = []
    if magic.pounds:
        parts.append(count(magic.pounds, "pound"))
    if magic.mutation_percent:
        parts.append(f"a {magic.mutation_percent}% chance to mutate")
    return listing(parts) or "none"


def odds_json(odds: Odds) -> dict[str, Any]:
    """Return the JSON of `hp odds`."""
    return {
        "odds": {plan: _ending_json(ending) for plan, ending in odds.endings.items()},
        "why_not": {plan: explain(refusal) for plan, refusal in odds.why_not.items()},
        "best": odds.best,
    }


def _ending_json(ending: Ending | None) -> dict[str, str] | None:
    """Return the chance of each way that a plan can end, or None if it is not available."""
    if ending is None:
        return None
    return {name: fraction(chance) for name, chance in ending._asdict().items()}


def draw_odds(screen: Screen, odds: Odds) -> None:
    """Draw a bar for each way that each plan can end, and say which plan is best."""
    bar_width = clamp(screen.width - 36, 4, 40)
    rows = []
    for plan, ending in odds.endings.items():
        if ending is None:
            continue
        label = plan
        for name, chance in ending._asdict().items():
            bar_cell = Cell(bar(screen.glyphs, chance, bar_width), _ENDING_COLOURS[name])
            rows.append([Cell(label, "bold"), Cell(name), bar_cell, Cell(percent(chance))])
            label = ""  # only a plan's first row names it
    screen.grid(["Plan", "Ends", "", Column("Chance", right=True)], rows)
    screen.say()
    for plan, refusal in odds.why_not.items():
        screen.say(f"{plan} is not available: {explain(refusal)}")
    screen.say(_recommendation(odds), "bold")


def _recommendation(odds: Odds) -> str:
    """Return a sentence that names the best plan, and says why it is best."""
    distinct_endings = set(odds.endings.values()) - {None}
    if len(distinct_endings) > 1:
        return f"Best: {odds.best}, judged by the chance of death, then of still standing."
    return f"Best: {odds.best}. No drink changes the outcome."


def draw_distribution(screen: Screen, amount: Amount, counted: Mapping[int, int]) -> None:
    """Draw the chance of each total, given the number of ways to roll it.

    Where there are too many totals, each row covers a run of them.
    """
    average = float(mean(counted))
    screen.say(f"{amount}: {amount.least} to {amount.most}, with a mean of {average:.2f}.", "bold")
    runs = split_into_runs(list(counted), _MOST_DISTRIBUTION_ROWS)
    ways_by_run = []
    for run in runs:
        ways_by_run.append(sum(counted[total] for total in run))
    all_ways = sum(ways_by_run)
    most_ways = max(ways_by_run)
    digits = len(str(amount.most))
    bar_width = clamp(screen.width - 26 - 2 * digits, 4, 50)

    rows = []
    ways_left = all_ways
    for run, ways in zip(runs, ways_by_run, strict=True):
        chance = Fraction(ways, all_ways)
        at_least = Fraction(ways_left, all_ways)
        whole_bar = bar(screen.glyphs, ways / most_ways, bar_width)
        row = [
            Cell(_run_label(run)),
            Cell(percent(chance)),
            Cell(percent(at_least), "dim"),
            Cell(whole_bar.rstrip(screen.glyphs.empty), "cyan"),
        ]
        rows.append(row)
        ways_left -= ways
    screen.grid(_DISTRIBUTION_COLUMNS, rows)


def _run_label(totals: Sequence[int]) -> str:
    if len(totals) == 1:
        return str(totals[0])
    return f"{totals[0]} to {totals[-1]}"


def distribution_json(amount: Amount) -> dict[str, Any]:
    """Return the JSON of `hp roll --odds`."""
    chances = distribution(amount)
    average = mean(ways_to_roll(amount))
    return {
        "odds": {total: fraction(chance) for total, chance in chances.items()},
        "mean": fraction(average),
    }
