"""Options, odds and distributions: as tables and bars, and as JSON with exact fractions."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from hpcli.advice.aids import Aid
from hpcli.advice.odds import Ending, Odds, Option, Prospect, is_supposed
from hpcli.model.dice import Amount
from hpcli.model.errors import HpError
from hpcli.model.party import Creature, Party
from hpcli.model.probability import distribution, mean, ways_to_roll
from hpcli.model.settings import Magic
from hpcli.model.words import count, duration, listing
from hpcli.rules.resources import find_stock
from hpcli.rules.turns import turns_left

from .hints import command_for, explain, with_hint
from .labels import state_word, time_to_live
from .layout import Cell, Column, bar, clamp, no_break, split_into_runs

if TYPE_CHECKING:
    from .terminal import Screen

_MOST_DISTRIBUTION_ROWS = 100
_ENDING_COLOURS = {"standing": "green", "dying": "yellow", "dead": "red"}


def options_json(party: Party, patient: Creature, options: list[Option]) -> dict[str, Any]:
    """Return the JSON of `hp options`."""
    return {
        "turns_left": turns_left(party, patient),
        "options": [_option_json(party, option) for option in options],
    }


def _option_json(party: Party, option: Option) -> dict[str, Any]:
    aid, prospect, why_not = option
    _, supply_left = find_stock(party, aid.supply) or (None, None)
    return {
        "name": aid.name,
        "available": prospect is not None,
        "why_not": explain(why_not) if why_not else None,
        **(_figures_json(prospect) if prospect else dict.fromkeys(Prospect._fields)),
        "by": [giver.key for giver in aid.givers],
        "minutes": aid.minutes,
        "rounds": 0 if aid.minutes else aid.rounds,
        "price": price_of_magic(party.rules.magic) or "none" if aid.magic else None,
        "left": supply_left,
        "command": command_for(aid),
    }


def draw_options(screen: Screen, party: Party, patient: Creature, options: list[Option]) -> None:
    """Draw one table: what each recovery would do and how to give it, or why it is refused."""
    time_left = time_to_live(party, patient)
    remaining = f"{time_left} to live" if time_left else f"{patient.hp} of {patient.full_hp} HP"
    screen.say(f"{patient.name} is {state_word(party.rules, patient)}, with {remaining}.", "bold")
    screen.say()
    rows = [_prospect_row(party, aid, prospect) for aid, prospect, _ in options if prospect]
    refusals = {
        aid.name: why_not for aid, _, why_not in options if why_not and aid.is_enabled(party.rules)
    }

    # A refusal takes the width of all the other columns, so only the first is common to both.
    names = ["Recovery", *refusals, *(row[0].text for row in rows)]
    first = Column("Recovery", width=max(map(screen.measure, names)))
    if rows:
        screen.grid([first, "Takes", "Heals", Column("Back up", right=True), "How"], rows)
    if refusals:
        screen.grid([first._replace(title=""), ""], _refusal_rows(refusals))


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
        parts.append(f"price: {price_of_magic(party.rules.magic) or 'none'}")
    if 0 < prospect.in_time < 1:
        parts.append(f"in time: {percent(prospect.in_time)}")
    return "; ".join(parts)


def price_of_magic(magic: Magic) -> str:
    parts = []
    if magic.pounds:
        parts.append(count(magic.pounds, "pound"))
    if magic.mutation_percent:
        parts.append(f"a {magic.mutation_percent}% chance to mutate")
    return listing(parts)


def odds_json(odds: Odds) -> dict[str, Any]:
    """Return the JSON of `hp odds`."""
    return {
        "odds": {plan: ending and _figures_json(ending) for plan, ending in odds.endings.items()},
        "why_not": {plan: explain(refusal) for plan, refusal in odds.why_not.items()},
        "best": odds.best,
    }


def draw_odds(screen: Screen, odds: Odds, *, has_drink: bool) -> None:
    """Draw a bar for each way that each plan can end, and say which plan is best."""
    bar_width = clamp(screen.width - 36, 4, 40)
    rows = []
    for plan, ending in odds.endings.items():
        if ending is None:
            continue
        label = plan if has_drink else ""
        for name, chance in ending._asdict().items():
            bar_cell = Cell(bar(screen.glyphs, chance, bar_width), _ENDING_COLOURS[name])
            rows.append([Cell(label, "bold"), Cell(name), bar_cell, Cell(percent(chance))])
            label = ""  # only a plan's first row names it
    screen.grid(["Plan", "Ends", "", Column("Chance", right=True)], rows)
    if not has_drink:
        return
    screen.say()
    for plan, refusal in odds.why_not.items():
        screen.say(f"{plan} is not available: {explain(refusal)}")
    if len(set(odds.endings.values()) - {None}) > 1:
        reason = ", judged by the chance of death, then of still standing."
    else:
        reason = ". No drink changes the outcome."
    screen.say(f"Best: {odds.best}{reason}", "bold")


def draw_distribution(screen: Screen, amount: Amount, counted: Mapping[int, int]) -> None:
    """Draw the chance of each total, given the number of ways to roll it.

    Where there are too many totals, each row covers a run of them.
    """
    average = float(mean(counted))
    screen.say(f"{amount}: {amount.least} to {amount.most}, with a mean of {average:.2f}.", "bold")
    runs = split_into_runs(list(counted), _MOST_DISTRIBUTION_ROWS)
    ways_by_run = [sum(counted[total] for total in run) for run in runs]
    all_ways = sum(ways_by_run)
    most_ways = max(ways_by_run)
    digits = len(str(amount.most))
    bar_width = clamp(screen.width - 26 - 2 * digits, 4, 50)

    rows = []
    ways_left = all_ways
    for run, ways in zip(runs, ways_by_run, strict=True):
        label = f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0])
        chance = percent(Fraction(ways, all_ways))
        at_least = percent(Fraction(ways_left, all_ways))
        filled = bar(screen.glyphs, ways / most_ways, bar_width).rstrip(screen.glyphs.empty)
        rows.append([Cell(label), Cell(chance), Cell(at_least, "dim"), Cell(filled, "cyan")])
        ways_left -= ways
    columns = [Column(title, right=True) for title in ("Total", "Chance", "At least")]
    screen.grid([*columns, Column()], rows)


def distribution_json(amount: Amount) -> dict[str, Any]:
    """Return the JSON of `hp roll --odds`."""
    return {
        "odds": {total: _fraction(chance) for total, chance in distribution(amount).items()},
        "mean": _fraction(mean(ways_to_roll(amount))),
    }


def _figures_json(figures: Prospect | Ending) -> dict[str, object]:
    return {
        name: _fraction(figure) if isinstance(figure, Fraction) else figure
        for name, figure in figures._asdict().items()
    }


def _fraction(number: Fraction) -> str:
    """Return a number exactly, such as `7/2` or `3`."""
    # `str` refuses an int of thousands of digits, but not a Decimal.
    numerator, denominator = map(Decimal, number.as_integer_ratio())
    return str(numerator) if denominator == 1 else f"{numerator}/{denominator}"


def percent(chance: Fraction | float, decimals: int = 2) -> str:
    """Return a chance as a percentage, which is never rounded to 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    smallest = Fraction(1, 100 * 10**decimals)
    if chance < smallest:
        return f"<{float(smallest):.{decimals}%}"
    if chance > 1 - smallest:
        return f">{float(1 - smallest):.{decimals}%}"
    return f"{float(chance):.{decimals}%}"
