"""Which columns the party's table has, how wide they are, and what each shows of a creature.

The widths follow from the names and the maximums, so they stay the same from one turn to the next.
Whatever comes and goes is in the last two columns, of which the last wraps.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from hpcli.model import turn_order
from hpcli.model.party import Creature, Fight, Party
from hpcli.model.states import is_dead, life_points
from hpcli.model.validation import key_meant
from hpcli.model.words import count

from .labels import acting_keys, danger_notes, hp_colour, list_uses, status_notes, verdict
from .layout import Cell, Column, Glyphs, bar
from .terminal import Screen

_NAME = "Name"
_USES = "Used today"
_CONDITIONS = "Conditions"
_WIDE_SCREEN = 110  # from this width on, the bars may be longer
_FEWEST_COLUMNS = 2  # besides the conditions
_WIDEST_OWN_VALUE = 12
_ROOM_FOR_MUTATIONS = 28  # which all of a creature's share
_SHORTEST_MUTATION = 12

_CellOf = Callable[[Party, Creature], Cell]


class TableColumn(NamedTuple):
    """How a column is laid out, and the function that returns a creature's cell in it."""

    layout: Column
    cell: _CellOf


class _Size(NamedTuple):
    """One way to share out the screen's width."""

    bar_width: int
    name_width: int
    conditions_width: int = 22  # the least that has to be left for the conditions
    has_uses: bool = True  # daily uses have a column, and are not put among the conditions
    has_sp: bool = True


_SIZES = (
    _Size(bar_width=16, name_width=28),  # only on a wide screen
    _Size(bar_width=10, name_width=28),
    _Size(bar_width=6, name_width=20),
    _Size(bar_width=4, name_width=16, conditions_width=18),
    _Size(bar_width=4, name_width=16, conditions_width=18, has_uses=False),
    _Size(bar_width=0, name_width=14, conditions_width=16, has_uses=False),
    _Size(bar_width=0, name_width=12, conditions_width=16, has_uses=False, has_sp=False),
    _Size(bar_width=0, name_width=8, conditions_width=0, has_uses=False, has_sp=False),
)


def choose_columns(screen: Screen, party: Party) -> list[TableColumn]:
    """Return all the columns, at the largest size that leaves room for the conditions."""
    sizes = _SIZES if screen.width >= _WIDE_SCREEN else _SIZES[1:]
    for size in sizes:
        columns = [column for column in _fixed_columns(screen, party, size) if column.layout.width]
        if total_width(columns) + size.conditions_width <= screen.width:
            break
    # On a very narrow screen even the smallest size is too wide.
    room = screen.width - len(_CONDITIONS)
    while len(columns) > _FEWEST_COLUMNS and total_width(columns) > room:
        columns.pop()
    conditions = partial(_conditions, screen, uses=not size.has_uses)
    return [*columns, TableColumn(Column(_CONDITIONS), conditions)]


def without_daily_uses(screen: Screen, columns: list[TableColumn]) -> list[TableColumn]:
    """Return the columns without daily uses, pounds or mutations. Only the conditions gain room."""
    kept = [column for column in columns[:-1] if column.layout.title != _USES]
    return [*kept, columns[-1]._replace(cell=partial(_conditions, screen, marks=False))]


def up_to_name(columns: list[TableColumn]) -> list[TableColumn]:
    """Return the columns that a shared row has too. A very narrow table may have no names."""
    titles = [column.layout.title for column in columns]
    return columns[: titles.index(_NAME) + 1] if _NAME in titles else columns[:-1]


def total_width(columns: list[TableColumn]) -> int:
    """Return the width of these columns, with the space after each."""
    return sum(column.layout.width_with_mark + 1 for column in columns)


def _fixed_columns(screen: Screen, party: Party, size: _Size) -> Iterator[TableColumn]:
    """Yield every column but the conditions. One that nobody uses has a width of 0."""
    present = [creature for creature in party.creatures.values() if not creature.away]
    with_hp = [creature for creature in present if creature.shows_hp]
    acting = set(acting_keys(party))

    def fitted(layout: Column, cell: _CellOf, texts: Iterable[str]) -> TableColumn:
        if widest := max(map(screen.measure, set(texts)), default=0):
            layout = layout._replace(width=max(widest, screen.measure(layout.title)))
        return TableColumn(layout, cell)

    if party.fight:
        yield TableColumn(Column(width=1, tight=True), partial(_turn, screen.glyphs, acting))
        numbers = ["00", *map(str, party.fight.initiative.values())]
        yield fitted(Column(right=True, tight=True), partial(_initiative, party.fight), numbers)

    names = [screen.shorten(creature.name, size.name_width) for creature in present]
    yield fitted(Column(_NAME, tight=True), partial(_name, screen, size.name_width, acting), names)
    if with_hp:
        hp_bar = partial(_hp_bar, screen.glyphs, size.bar_width)
        yield TableColumn(Column(width=size.bar_width, tight=True), hp_bar)
    maximums = [most for creature in with_hp for most in (creature.max_hp, creature.full_hp)]
    yield fitted(Column("HP", right=True), _hp, (f"{most}/{most}" for most in maximums))
    yield TableColumn(Column("State", width=len("bloodied")), _state)
    yield fitted(Column("LP", right=True), _lp, _widest_lp(party, with_hp))
    if size.has_sp:
        maximums = [creature.max_sp for creature in with_hp if creature.max_sp]
        yield fitted(Column("SP", right=True), _sp, (f"{most}/{most}" for most in maximums))

    for key in party.table.columns:
        own_value = partial(_own_value, screen, key)
        values = [own_value(party, creature).text for creature in present]
        yield fitted(Column(screen.shorten(key, _WIDEST_OWN_VALUE), right=True), own_value, values)
    if size.has_uses:
        uses = [_used_today(party, creature).text for creature in with_hp]
        yield fitted(Column(_USES), _used_today, uses)


def _widest_lp(party: Party, creatures: list[Creature]) -> Iterator[str]:
    """Yield the texts that the LP column must have room for, with LP that fall below zero."""
    for creature in creatures:
        if life_points(party.rules, creature) is not None:
            maximum = creature.max_lp or 0
            lowest_alive = 1 - maximum
            yield from (f"{lp}/{maximum}" for lp in (creature.lp, maximum, lowest_alive))


# The cells. Each function takes the party and the creature last, so that a column binds the rest.


def _turn(glyphs: Glyphs, acting: set[str], party: Party, creature: Creature) -> Cell:
    return Cell(glyphs.up if creature.key in acting else "", "bold cyan")


def _initiative(fight: Fight, party: Party, creature: Creature) -> Cell:
    return Cell(str(fight.initiative.get(creature.key, "")), "dim")


def _name(screen: Screen, width: int, acting: set[str], party: Party, creature: Creature) -> Cell:
    style = ""
    if is_dead(party.rules, creature):
        style = "dim strike"
    elif creature.key in acting:
        style = "bold"
    if creature.nature.side == "foes":
        style += " magenta"
    return Cell(screen.shorten(creature.name, width), style)


def _hp_bar(glyphs: Glyphs, width: int, party: Party, creature: Creature) -> Cell:
    if not creature.shows_hp:
        return Cell()
    share = 0 if is_dead(party.rules, creature) else creature.hp / creature.full_hp
    return Cell(bar(glyphs, share, width), hp_colour(party.rules, creature))


def _hp(party: Party, creature: Creature) -> Cell:
    text = f"{creature.hp}/{creature.full_hp}" if creature.shows_hp else ""
    return Cell(text, hp_colour(party.rules, creature))


def _state(party: Party, creature: Creature) -> Cell:
    return verdict(party.rules, creature)


def _lp(party: Party, creature: Creature) -> Cell:
    points = life_points(party.rules, creature)
    if points is None or is_dead(party.rules, creature):
        return Cell()
    text = f"{points}/{creature.max_lp}"
    if points == creature.max_lp:
        return Cell(text)
    return Cell(text, "yellow" if points > 0 else "red")


def _sp(party: Party, creature: Creature) -> Cell:
    return Cell(f"{creature.sp}/{creature.max_sp}" if creature.max_sp else "", "cyan")


def _own_value(screen: Screen, key: str, party: Party, creature: Creature) -> Cell:
    """Return the value of one of the user's own keys, however the sheet spells that key."""
    spelling = key_meant(key, creature)
    if spelling not in creature.own:
        return Cell()

    from hpcli.rules.queries import as_text

    return Cell(screen.shorten(as_text(creature.own[spelling]), _WIDEST_OWN_VALUE))


def _used_today(party: Party, creature: Creature) -> Cell:
    if is_dead(party.rules, creature):
        return Cell()
    return Cell(list_uses(Counter(creature.used_today)))


def _conditions(
    screen: Screen, party: Party, creature: Creature, *, uses: bool = False, marks: bool = True
) -> Cell:
    """Return a living creature's danger and conditions. Full counters show on its turn.

    `uses` adds what it has used today, and `marks` what magical healing has done to it.
    """
    if is_dead(party.rules, creature):
        return Cell()
    is_up = party.fight is not None and turn_order.is_up(party.creatures, party.fight, creature.key)
    danger = danger_notes(party, creature)
    notes = [*danger, *status_notes(party, creature, full_counters=is_up)]
    if marks and creature.pounds_gained:
        notes.append(f"gained {count(creature.pounds_gained, 'pound')}")
    if marks and creature.mutations:
        width = max(_ROOM_FOR_MUTATIONS // len(creature.mutations), _SHORTEST_MUTATION)
        starts = [screen.cut(mutation, width) for mutation in creature.mutations]
        notes.append(f"mutated: {'; '.join(starts)}")
    if uses and creature.used_today:
        notes.append(f"used today: {_used_today(party, creature).text}")
    return Cell(", ".join(notes), "red" if danger else "cyan")
