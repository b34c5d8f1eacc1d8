"""The party table."""

from typing import NamedTuple

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import State, life_points, state
from hpcli.rules.play import order
from hpcli.rules.play.conditions import describe
from hpcli.rules.play.outlook import turns_left
from hpcli.rules.words import count, duration

from .layout import Cell, Glyphs, Row, Screen, bar

COLOURS: dict[State, str] = {"well": "green", "bloodied": "yellow", "dying": "red", "dead": "dim"}

_TITLES = ("", ">", "Name", "HP", ">", "State", ">LP", ">SP", "Death", "Left today", "Conditions")
_USES = {
    "meal": ("M", "meal"),
    "drink": ("D", "drink"),
    "inspire": ("S", "speak or slap"),
    "inspired": ("I", "be inspired"),
}
_MOST_PIPS = 10


class _Fit(NamedTuple):
    bar: int
    name: int
    words: bool = False  # daily uses by name rather than by letter
    pips: bool = True
    extras: bool = True  # SP and daily uses, which the sheet has too


_ROOMY = _Fit(bar=16, name=28, words=True)
_FITS = (
    _Fit(bar=10, name=28),
    _Fit(bar=6, name=16),
    _Fit(bar=4, name=16),
    _Fit(bar=6, name=16, pips=False),
    _Fit(bar=4, name=13, pips=False),
    _Fit(bar=0, name=13, pips=False),
    _Fit(bar=0, name=9, pips=False, extras=False),
)


def draw(screen: Screen, party: Party, before: Party | None = None) -> None:
    """The roomiest table that fits, in which the cells that differ from `before` stand out."""
    screen.say(f" {screen.glyphs.dot} ".join(_heading(party)), "bold")
    if not party.creatures:
        screen.say("Nobody is here yet." + " Try `hp add Marcus --hp 16 --lp 10`.")
        return
    letters = _letters(party)
    fight = party.fight
    keys = dict.fromkeys((*(fight.order if fight else ()), *party.creatures))
    acting = order.acting(party.creatures, fight) if fight else []
    for fit in (_ROOMY, *_FITS) if screen.width >= 110 else _FITS:
        painter = _Painter(screen, fit, letters)
        rows = [painter.row(party, before, key, up=key in acting) for key in keys]
        titles = ["Today" if title == "Left today" and not fit.words else title for title in _TITLES]
        if screen.fits(titles, rows, whole=fit.words):
            break
    screen.grid(titles, rows)
    if not fit.words and any(row.cells[-2].text for row in rows):
        legend = ", ".join(f"{letter} {meaning(use)}" for use, letter in letters.items())
        changed = any(cell.changed and cell.text for row in rows for cell in row.cells)
        screen.say(f"Left today: {legend}." + " * changed" * changed, "dim")


def meaning(use: str) -> str:
    return _USES[use][1] if use in _USES else use


def _heading(party: Party) -> list[str]:
    clock, fight = party.clock, party.fight
    parts = [party.name, f"Day {clock.day}" + (f", {duration(clock.minutes)} spent" if clock.minutes else "")]
    if fight:
        turn = f", {party.creatures[fight.turn].name}'s turn" if fight.turn else ""
        parts.append(f"Round {fight.round}{turn}")
    return [part for part in parts if part]


def _letters(party: Party) -> dict[str, str]:
    """A letter of its own for each daily use."""
    uses = party.rules.daily_uses
    letters = {use: _USES[use][0] for use in uses if use in _USES}
    for use in uses:
        free = (char for char in use.upper() if char.isalpha() and char not in letters.values())
        letters.setdefault(use, next(free, use))
    return letters


class _Painter:
    def __init__(self, screen: Screen, fit: _Fit, letters: dict[str, str]) -> None:
        self.screen, self.fit, self.letters = screen, fit, letters

    def row(self, party: Party, before: Party | None, key: str, *, up: bool) -> Row:
        creature = party.creatures[key]
        cells = self._cells(party, creature)
        if before and before.creatures.get(key, creature) != creature:
            old = self._cells(before, before.creatures[key])
            cells = [
                cell._replace(changed=cell.text != was.text) for cell, was in zip(cells, old, strict=True)
            ]
            cells[0] = cells[0]._replace(changed=False)  # the number beside the bar has the mark
        dead = state(party.rules, creature) == "dead"
        initiative = party.fight.initiative.get(key) if party.fight else None
        style = "dim strike" if dead else "bold" if up else ""
        name = Cell(
            self.screen.shorten(creature.name, self.fit.name),
            style + " magenta" * (creature.nature.side == "foes"),
        )
        marker = Cell(self.screen.glyphs.up if up else "", "bold cyan")
        return Row([marker, Cell("" if initiative is None else str(initiative), "dim"), name, *cells])

    def _cells(self, party: Party, creature: Creature) -> list[Cell]:
        condition = state(party.rules, creature)
        colour, dead = COLOURS[condition], condition == "dead"
        verdict = Cell(condition.upper() if condition == "dying" else condition, colour)
        if creature.veiled:
            return [Cell(), Cell(), verdict, *[Cell()] * 5]
        lp = life_points(party.rules, creature)
        wounds = "dim" if dead else "red" if (lp or 0) <= 0 else "yellow" if lp != creature.max_lp else ""
        return [
            Cell(bar(self.screen.glyphs, 0 if dead else creature.hp / creature.max_hp, self.fit.bar), colour),
            Cell(f"{creature.hp}/{creature.max_hp}", colour),
            verdict,
            Cell("" if lp is None else f"{lp}/{creature.max_lp}", wounds),
            Cell(
                f"{creature.sp}/{creature.max_sp}" if creature.max_sp and self.fit.extras else "",
                "dim" if dead else "cyan",
            ),
            Cell(
                death_track(self.screen.glyphs, party, creature, pips=self.fit.pips), "dim" if dead else "red"
            ),
            Cell(
                ""
                if dead or not creature.nature.recovers or not self.fit.extras
                else self._daily(party, creature)
            ),
            Cell("" if dead else ", ".join(notes(party, creature)), "cyan"),
        ]

    def _daily(self, party: Party, creature: Creature) -> str:
        limits, shown = party.rules.daily_uses, []
        for use, letter in self.letters.items():
            left = max(limits.get(use, 0) - creature.times_used(use), 0)
            label = (use if self.fit.words else letter) + (str(left) if limits.get(use, 0) > 1 else "")
            shown.append(label if left > 0 else self.screen.glyphs.dot * len(label))
        return " ".join(shown) if self.fit.words else "".join(shown)


def death_track(glyphs: Glyphs, party: Party, creature: Creature, *, pips: bool = True) -> str:
    """Death Points, and for the dying the turns left to live."""
    limit, left = party.rules.death.points, turns_left(party, creature)
    points, parts = min(creature.death_points, limit), []
    if limit and creature.nature.lingers and (points or state(party.rules, creature) == "dying"):
        drawn = pips and limit <= _MOST_PIPS
        parts.append(glyphs.pip * points + glyphs.no_pip * (limit - points) if drawn else f"{points}/{limit}")
    return " ".join([*parts, count(left, "turn")] if left else parts)


def notes(party: Party, creature: Creature) -> list[str]:
    fight = party.fight
    flags = {
        f"shield {creature.shield}": creature.shield,
        f"slap for {creature.slap_pending} coming": creature.slap_pending is not None,
        "surprised": fight and fight.round == 1 and creature.key in (fight.surprised or ()),
        "hidden": creature.hidden,
    }
    return [
        *(describe(party, condition) for condition in creature.conditions),
        *(note for note, holds in flags.items() if holds),
        *(f"{name} {counter.now}/{counter.max}" for name, counter in creature.counters.items()),
    ]
