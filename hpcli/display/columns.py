"""Which columns the party table has, and how wide they are.

The widths follow from the names and the maximums, so they stay the same from one turn to the next.
Whatever comes and goes is in the last two columns, of which the last wraps.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from hpcli.rules.model.party import Creature, Fight, Party
from hpcli.rules.model.states import life_points

from . import cells
from .labels import acting_keys
from .layout import Cell, Column
from .terminal import Screen

NAME_TITLE = "Name"
_USES_TITLE = "Used today"
_CONDITIONS_TITLE = "Conditions"
_WIDE_SCREEN = 110  # from this width on, the bars may be longer
_FEWEST_COLUMNS = 2  # besides the conditions


class TableColumn(NamedTuple):
    """How a column is laid out, and the function that returns a creature's cell in it."""

    layout: Column
    cell: Callable[[Party, Creature], Cell]


class Size(NamedTuple):
    """One way to share out the screen's width."""

    bar_width: int
    name_width: int
    conditions_width: int = 22  # the least that has to be left for the conditions
    has_uses: bool = True  # daily uses have a column, and are not put among the conditions
    has_sp: bool = True


_WIDE_SIZE = Size(bar_width=16, name_width=28)
_SIZES = (
    Size(bar_width=10, name_width=28),
    Size(bar_width=6, name_width=20),
    Size(bar_width=4, name_width=16, conditions_width=18),
    Size(bar_width=4, name_width=16, conditions_width=18, has_uses=False),
    Size(bar_width=0, name_width=14, conditions_width=16, has_uses=False),
    Size(bar_width=0, name_width=12, conditions_width=16, has_uses=False, has_sp=False),
    Size(bar_width=0, name_width=8, conditions_width=0, has_uses=False, has_sp=False),
)


def choose_columns(screen: Screen, party: Party) -> list[TableColumn]:
    """Return all the columns, at the largest size that leaves room for the conditions."""
    sizes = list(_SIZES)
    if screen.width >= _WIDE_SCREEN:
        sizes.insert(0, _WIDE_SIZE)
    for size in sizes:
        candidates = _fixed_columns(screen, party, size)
        columns = [column for column in candidates if column.layout.width]
        if total_width(columns) + size.conditions_width <= screen.width:
            break
    # On a very narrow screen even the smallest size is too wide.
    room = screen.width - len(_CONDITIONS_TITLE)
    while len(columns) > _FEWEST_COLUMNS and total_width(columns) > room:
        columns.pop()
    conditions = partial(cells.conditions, screen, uses=not size.has_uses)
    return [*columns, TableColumn(Column(_CONDITIONS_TITLE), conditions)]


def without_daily_uses(screen: Screen, columns: list[TableColumn]) -> list[TableColumn]:
    """Return the columns without daily uses, pounds or mutations. Only the conditions gain room."""
    kept = [column for column in columns[:-1] if column.layout.title != _USES_TITLE]
    return [*kept, columns[-1]._replace(cell=partial(cells.conditions, screen, marks=False))]


def total_width(columns: list[TableColumn]) -> int:
    """Return the width of these columns, with the space after each."""
    return sum(column.layout.width_with_mark + 1 for column in columns)


def _fixed_columns(screen: Screen, party: Party, size: Size) -> Iterator[TableColumn]:
    """Yield every column but the conditions. One that nobody uses has a width of 0."""
    present = [creature for creature in party.creatures.values() if not creature.away]
    with_hp = [creature for creature in present if creature.shows_hp]
    acting = acting_keys(party)
    if party.fight:
        yield TableColumn(Column(width=1, tight=True), partial(cells.turn, screen.glyphs, acting))
        yield _initiative_column(screen, party.fight)
    yield _name_column(screen, present, acting, size)
    if with_hp:
        layout = Column(width=size.bar_width, tight=True)
        yield TableColumn(layout, partial(cells.hp_bar, screen.glyphs, size.bar_width))
    yield _hp_column(screen, with_hp)
    yield TableColumn(Column("State", width=len("bloodied")), cells.health)
    yield _lp_column(screen, party, with_hp)
    if size.has_sp:
        yield _sp_column(screen, with_hp)
    for key in party.table.columns:
        yield _own_key_column(screen, party, present, key)
    if size.has_uses:
        texts = [cells.used_today(party, creature).text for creature in with_hp]
        yield TableColumn(_fit(screen, Column(_USES_TITLE), texts), cells.used_today)


def _fit(screen: Screen, layout: Column, texts: Iterable[str]) -> Column:
    """Return a column that is wide enough for its title and the texts, or of width 0 if none."""
    widest = max(map(screen.measure, set(texts)), default=0)
    if widest == 0:
        return layout
    title_width = screen.measure(layout.title)
    return layout._replace(width=max(widest, title_width))


def _initiative_column(screen: Screen, fight: Fight) -> TableColumn:
    """Return the column of initiatives, which is at least two digits wide."""
    texts = [str(initiative) for initiative in fight.initiative.values()]
    texts.append("00")
    layout = _fit(screen, Column(right=True, tight=True), texts)
    return TableColumn(layout, partial(cells.initiative, fight))


def _name_column(
    screen: Screen, creatures: list[Creature], acting: set[str], size: Size
) -> TableColumn:
    """Return the column of names, which are shortened to the size's limit."""
    names = [screen.shorten(creature.name, size.name_width) for creature in creatures]
    layout = _fit(screen, Column(NAME_TITLE, tight=True), names)
    return TableColumn(layout, partial(cells.name, screen, size.name_width, acting))


def _hp_column(screen: Screen, creatures: list[Creature]) -> TableColumn:
    """Return the HP column, which is wide enough for everybody at full health."""
    texts = []
    for creature in creatures:
        for maximum in (creature.max_hp, creature.full_hp):
            texts.append(f"{maximum}/{maximum}")
    layout = _fit(screen, Column("HP", right=True), texts)
    return TableColumn(layout, cells.hp)


def _lp_column(screen: Screen, party: Party, creatures: list[Creature]) -> TableColumn:
    """Return the LP column, which is wide enough for LP that fall below zero."""
    texts = []
    for creature in creatures:
        if life_points(party.rules, creature) is None:
            continue
        maximum = creature.max_lp or 0
        lowest_alive = 1 - maximum
        for lp in (creature.lp, maximum, lowest_alive):
            texts.append(f"{lp}/{maximum}")
    layout = _fit(screen, Column("LP", right=True), texts)
    return TableColumn(layout, cells.lp)


def _sp_column(screen: Screen, creatures: list[Creature]) -> TableColumn:
    """Return the SP column, which is wide enough for everybody's maximum."""
    texts = []
    for creature in creatures:
        if creature.max_sp:
            texts.append(f"{creature.max_sp}/{creature.max_sp}")
    layout = _fit(screen, Column("SP", right=True), texts)
    return TableColumn(layout, cells.sp)


def _own_key_column(
    screen: Screen, party: Party, creatures: list[Creature], key: str
) -> TableColumn:
    """Return the column for one of the user's own keys, such as `armor`."""
    cell = partial(cells.own_value, screen, key)
    texts = [cell(party, creature).text for creature in creatures]
    title = screen.shorten(key, cells.WIDEST_OWN_VALUE)
    return TableColumn(_fit(screen, Column(title, right=True), texts), cell)
