"""The forecast of a fight: as a table with a row for each plan, and as JSON."""

from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Any

from hpcli.advice.battle import MOST_ROUNDS
from hpcli.advice.forecast import Chances, Forecast
from hpcli.advice.plans import Plan
from hpcli.model.party import Party
from hpcli.model.states import living_on
from hpcli.model.turn_order import acting_keys
from hpcli.model.words import count, duration, list_names, listing, singulars

from .chances import percent, price_of_magic
from .layout import Cell, Column, bar, clamp

if TYPE_CHECKING:
    from .terminal import Screen

_LABELS = {"now": "As you are", "recoup": "After a Recoup", "rest": "After a Rest"}
_MOST_NOT_COUNTED = 12
_percent = partial(percent, decimals=0)


def forecast_json(forecast: Forecast) -> dict[str, Any]:
    """Return the JSON of `hp odds` for the whole party."""
    plans = {
        chances.plan.name: {
            "win": chances.win,
            "death": chances.death,
            "unfinished": chances.unfinished,
            "rounds": chances.rounds,
            "characters": {key: fate._asdict() for key, fate in chances.characters.items()},
            "minutes": chances.plan.minutes,
            "supplies": chances.plan.supplies,
        }
        for chances in forecast.chances
    }
    facts = {
        "fights": forecast.fights,
        "error": _error(forecast),
        "not_counted": forecast.not_counted,
    }
    return {"forecast": {**facts, "plans": plans}}


def draw_forecast(screen: "Screen", forecast: Forecast) -> None:
    """Draw the chances under each plan, and then each character's and what they leave out."""
    party = forecast.party
    foes = list_names(foe.name for foe in living_on(party, "foes"))
    each = " each" if len(forecast.chances) > 1 else ""
    fights = count(forecast.fights, "fight")
    screen.say(f"{party.name or 'The party'} against {foes}, in {fights}{each}.", "bold")
    if up := [party.creatures[key].name for key in acting_keys(party.creatures, party.fight)]:
        screen.say(f"It goes on with {list_names(up)} yet to act in this turn.")
    screen.say()

    bar_width = clamp(screen.width - 66, 0, 20)
    rows = []
    for chances in forecast.chances:
        name = chances.plan.name
        article = "the" if name in party.rules.recoveries else "a"
        label = Cell(_LABELS.get(name, f"After {article} {name}"), "bold")
        wins = Cell(_percent(chances.win), "green")
        death_bar = bar(screen.glyphs, chances.death, bar_width)
        deaths = Cell(f"{death_bar} {_percent(chances.death):>4}", "red")
        rounds = Cell(f"{chances.rounds:.0f}")
        rows.append([label, wins, deaths, rounds, Cell(_price(party, chances.plan))])
    titles = [Column(title, right=True) for title in ("Party wins", "Somebody dies", "Rounds")]
    screen.grid(["", *titles, "Price"], rows)
    screen.say()

    screen.say(_fates(party, forecast.chances[0]))
    if unfinished := max(chances.unfinished for chances in forecast.chances):
        share = f"up to {_percent(unfinished)} of fights"
        screen.say(f"In {share}, nobody has won after {MOST_ROUNDS} rounds.", "yellow")
    left_out = listing(forecast.not_counted, most=_MOST_NOT_COUNTED)
    margin = f"Each figure is within {count(ceil(100 * _error(forecast)), 'point')}."
    screen.say(f"Not counted: {left_out}. {margin}" if left_out else margin, "dim")


def _error(forecast: Forecast) -> float:
    return max(chances.error for chances in forecast.chances)


def _price(party: Party, plan: Plan) -> str:
    parts = [duration(plan.minutes)] if plan.minutes else []
    if plan.busy:
        parts.append(count(len(plan.busy), "turn"))
    for name, number in plan.supplies.items():
        parts.append(f"{number} {[*singulars(name), name][0] if number == 1 else name}")
    if plan.magic and (price := price_of_magic(party.rules.magic)):
        parts.append(f"{price} each")
    return ", ".join(parts)


def _fates(party: Party, chances: Chances) -> str:
    sentences: list[str] = []
    for key, fate in chances.characters.items():
        name, falls, dies = party.creatures[key].name, _percent(fate.falls), _percent(fate.dies)
        first = f"As you are, {name} falls in {falls} of fights and dies in {dies}."
        sentences.append(f"{name}: {falls} and {dies}." if sentences else first)
    return " ".join(sentences)
