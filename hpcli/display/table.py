"""The party table.

Its columns follow from the names and the maximums, so they stay put from one turn to the next. Whatever
comes and goes is in the last column, which wraps.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead, life_points, state
from hpcli.rules.sheets.query import as_text
from hpcli.rules.words import duration, lookup

from .folding import Folding
from .labels import COLOURS, DAILY_USES, death_track, meaning, notes, verdict
from .layout import Cell, Column, Glyphs, bar
from .terminal import Screen

_WORDY = 110  # from this width on, daily uses are shown by name rather than by letter
_WIDEST_OWN = 12
_HEADING_LINES = 2  # the titles and their rule


class _Fit(NamedTuple):
    bar: int
    name: int
    room: int = 22  # what it leaves for the conditions
    words: bool = False
    extras: bool = True  # SP and daily uses, which the sheet has too


_FITS = (
    _Fit(bar=16, name=28, words=True),
    _Fit(bar=10, name=28),
    _Fit(bar=6, name=20),
    _Fit(bar=4, name=16, room=18),
    _Fit(bar=0, name=14, room=16),
    _Fit(bar=0, name=12, room=16, extras=False),
    _Fit(bar=0, name=8, room=0, extras=False),
)


class _Part(NamedTuple):
    """A column, and what it shows of a creature."""

    column: Column
    cell: Callable[[Party, Creature], Cell]


def draw(
    screen: Screen,
    party: Party,
    before: Party | None = None,
    *,
    room: int | None = None,
    legend: bool = False,
) -> None:
    """The cells that differ from `before` stand out. Foes are folded until the table has `room` lines."""
    start = len(screen.lines)
    screen.say(f" {screen.glyphs.dot} ".join(_heading(party)), "bold")
    if not party.creatures:
        screen.say("Nobody is here yet. Try `hp add Marcus --hp 16 --lp 10`.")
        return
    fit, parts = _layout(screen, party)
    keys = dict.fromkeys((*(party.fight.order if party.fight else ()), *party.creatures))
    folding = Folding(screen, party, before, list(keys))
    rows = {key: _row(parts, party, before, key) for key in folding.candidates(room)}
    if room is not None:
        last = screen.width - _width(parts[:-1])
        heights = {key: screen.height_of(f"{row[-1].text}*", last) for key, row in rows.items()}
        folding.fit(heights, room - (len(screen.lines) - start) - _HEADING_LINES)
    screen.grid([part.column for part in parts], [rows[key] for key in folding.shown()])
    for line in folding.lines():
        screen.say(*line)
    if legend and not fit.words and any(part.column.title == "Today" for part in parts):
        letters = ", ".join(f"{letter} {meaning(use)}" for use, letter in _letters(party).items())
        screen.say(f"Left today: {letters}.", "dim")


def _heading(party: Party) -> list[str]:
    clock, fight = party.clock, party.fight
    parts = [
        party.name,
        f"Day {clock.day}" + (f", {duration(clock.minutes)} spent" if clock.minutes else ""),
    ]
    if fight:
        up = party.creatures.get(fight.turn)
        by_side = up and fight.sides and not up.nature.is_marker
        turn = (
            ""
            if not up
            else f", the turn of the {up.nature.side}"
            if by_side
            else f", {up.name}'s turn"
        )
        parts.append(f"Round {fight.round}{turn}")
    return [part for part in parts if part]


def _row(parts: list[_Part], party: Party, before: Party | None, key: str) -> list[Cell]:
    creature = party.creatures[key]
    cells = [part.cell(party, creature) for part in parts]
    if not before or before.creatures.get(key, creature) == creature:
        return cells
    return [
        cell._replace(
            changed=not column.tight and cell.text != show(before, before.creatures[key]).text
        )
        for cell, (column, show) in zip(cells, parts, strict=True)
    ]


def _layout(screen: Screen, party: Party) -> tuple[_Fit, list[_Part]]:
    """The roomiest columns that leave room for the conditions."""
    for fit in _FITS if screen.width >= _WORDY else _FITS[1:]:
        parts = [part for part in _parts(screen, party, fit) if part.column.width]
        if _width(parts) + fit.room <= screen.width:
            break
    while len(parts) > 2 and _width(parts) + len("Conditions") > screen.width:
        parts.pop()
    return fit, [*parts, _Part(Column("Conditions"), partial(_conditions, screen.glyphs))]


def _width(parts: list[_Part]) -> int:
    return sum(part.column.width + 1 + (not part.column.tight) for part in parts)


def _parts(screen: Screen, party: Party, fit: _Fit) -> Iterator[_Part]:
    """Every column but the last. One that nobody uses has no width."""
    fight, everybody = (
        party.fight,
        [creature for creature in party.creatures.values() if not creature.away],
    )
    shown = [creature for creature in everybody if creature.shows_hp]

    def column(
        title: str, texts: Iterable[str], *, right: bool = True, tight: bool = False
    ) -> Column:
        widest = max(map(screen.measure, set(texts)), default=0)
        return Column(title, right, widest and max(widest, screen.measure(title)), tight)

    acting = set(order.acting(party.creatures, fight)) if fight else set()
    if fight:
        yield _Part(
            Column(width=1, tight=True),
            lambda _, c: Cell(screen.glyphs.up * (c.key in acting), "bold cyan"),
        )
        rolls = column("", ["00", *map(str, fight.initiative.values())], tight=True)
        yield _Part(rolls, lambda _, c: Cell(str(fight.initiative.get(c.key, "")), "dim"))
    names = (screen.shorten(creature.name, fit.name) for creature in everybody)
    yield _Part(column("Name", names, right=False, tight=True), partial(_name, screen, fit, acting))
    yield _Part(
        Column(width=fit.bar if shown else 0, tight=True), partial(_bar, screen.glyphs, fit)
    )
    yield _Part(
        column("HP", (f"{most}/{most}" for c in shown for most in (c.max_hp, c.full_hp))), _hp
    )
    yield _Part(Column("State", width=len("bloodied")), _state)
    lives = [(c.lp, c.max_lp or 0) for c in shown if life_points(party.rules, c) is not None]
    lowest = (f"{lp}/{most}" for now, most in lives for lp in (now, most, 1 - most))
    yield _Part(column("LP", lowest), _lp)
    if fit.extras:
        yield _Part(column("SP", (f"{c.max_sp}/{c.max_sp}" for c in shown if c.max_sp)), _sp)
        daily = partial(_daily, screen.glyphs, fit, _letters(party))
        uses = (daily(party, c._replace(dead=False)).text for c in shown)
        yield _Part(column("Left today" if fit.words else "Today", uses, right=False), daily)
    for key in party.table.columns:
        own = partial(_own, screen, key)
        yield _Part(
            column(screen.shorten(key, _WIDEST_OWN), (own(party, c).text for c in everybody)), own
        )


def _name(screen: Screen, fit: _Fit, acting: set[str], party: Party, creature: Creature) -> Cell:
    style = (
        "dim strike" if is_dead(party.rules, creature) else "bold" if creature.key in acting else ""
    )
    return Cell(
        screen.shorten(creature.name, fit.name),
        style + " magenta" * (creature.nature.side == "foes"),
    )


def _bar(glyphs: Glyphs, fit: _Fit, party: Party, creature: Creature) -> Cell:
    now = state(party.rules, creature)
    share = 0 if now == "dead" else creature.hp / creature.full_hp
    return Cell(bar(glyphs, share, fit.bar), COLOURS[now]) if creature.shows_hp else Cell()


def _hp(party: Party, creature: Creature) -> Cell:
    return Cell(
        f"{creature.hp}/{creature.full_hp}" if creature.shows_hp else "",
        COLOURS[state(party.rules, creature)],
    )


def _state(party: Party, creature: Creature) -> Cell:
    return Cell(*verdict(party.rules, creature))


def _lp(party: Party, creature: Creature) -> Cell:
    lp = life_points(party.rules, creature)
    if lp is None or is_dead(party.rules, creature):
        return Cell()
    return Cell(
        f"{lp}/{creature.max_lp}", "red" if lp <= 0 else "yellow" if lp != creature.max_lp else ""
    )


def _sp(party: Party, creature: Creature) -> Cell:
    return Cell(f"{creature.sp}/{creature.max_sp}" if creature.max_sp else "", "cyan")


def _own(screen: Screen, key: str, party: Party, creature: Creature) -> Cell:
    found = lookup(key, creature.own)
    return Cell("" if found is None else screen.shorten(as_text(creature.own[found]), _WIDEST_OWN))


def _letters(party: Party) -> dict[str, str]:
    """A letter of its own for each daily use."""
    uses = party.rules.daily_uses
    letters = {use: DAILY_USES[use][0] for use in uses if use in DAILY_USES}
    for use in uses:
        free = (char for char in use.upper() if char.isalpha() and char not in letters.values())
        letters.setdefault(use, next(free, use))
    return letters


def _daily(
    glyphs: Glyphs, fit: _Fit, letters: dict[str, str], party: Party, creature: Creature
) -> Cell:
    if creature.dead or not creature.nature.recovers:
        return Cell()
    limits, shown = party.rules.daily_uses, []
    for use, letter in letters.items():
        left = max(limits.get(use, 0) - creature.times_used(use), 0)
        label = (use if fit.words else letter) + (str(left) if limits.get(use, 0) > 1 else "")
        shown.append(label if left > 0 else glyphs.dot * len(label))
    return Cell(" ".join(shown) if fit.words else "".join(shown))


def _conditions(glyphs: Glyphs, party: Party, creature: Creature) -> Cell:
    if is_dead(party.rules, creature):
        return Cell()
    track = death_track(glyphs, party, creature)
    up = party.fight is not None and order.is_up(party.creatures, party.fight, creature.key)
    return Cell(
        ", ".join(filter(None, [track, *notes(party, creature, full_counters=up)])),
        "red" if track else "cyan",
    )
