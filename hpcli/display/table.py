"""Drawing the party table: its heading, a row for each creature, and the lines under it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from hpcli.rules.model.party import Fight, Party
from hpcli.rules.words import duration

from .columns import (
    NAME_TITLE,
    TableColumn,
    choose_columns,
    total_width,
    without_daily_uses,
)
from .density import Density, shows_daily_uses
from .folding import Folding
from .layout import Cell, Column
from .terminal import Screen

if TYPE_CHECKING:
    from .sharing import Sharing

# The least width that one creature takes in a shared row such as `Goblin  1:2 2:7 3:5`.
_LEAST_WIDTH_PER_CREATURE = len("1:1 ")


class _Row(NamedTuple):
    """The cells of one creature, or of the copies that share a row."""

    cells: list[Cell]
    height: int
    shared: bool = False


class Table:
    """The party's table on one screen. It has a row for everybody until it is told to `fit`."""

    def __init__(self, screen: Screen, party: Party, before: Party | None = None) -> None:
        """`before` is the party before the last command. The cells that differ are marked."""
        self._screen = screen
        self._party = party
        self._before = before
        self._heading = f" {screen.glyphs.dot} ".join(_heading_parts(party))
        self._folding = Folding(screen, party, before, _keys_in_order(party))
        self._density = Density.FULL
        self._all_columns = choose_columns(screen, party)
        self._fewer_columns = without_daily_uses(screen, self._all_columns)
        self._columns = self._all_columns
        self._own_rows: dict[str, _Row] = {}  # a cache by key, for the present columns

    def fit(self, room: int, most_room: int | None = None) -> None:
        """Shorten the table towards `room` lines, or up to `most_room` if that keeps more detail.

        It is first packed more tightly. If that is not enough, foes lose their rows and are listed
        under it. Only foes do, so the table may still be too tall.
        """
        if most_room is None:
            most_room = room
        if self._pack_to_fit(room, most_room):
            return

        self._set_density(Density.TIGHT_TITLES_AND_FOOTER)  # at which no rows are shared
        # A row takes at least a line, so further foes cannot fit and need not be measured.
        most_foe_rows = most_room
        self._folding.keep_at_most(most_foe_rows)
        room_for_rows = most_room - self._top_height()
        self._folding.fold_to_fit(lambda key: self._own_row(key).height, room_for_rows)

    def _pack_to_fit(self, room: int, most_room: int) -> bool:
        """Pack the table ever more tightly until it fits, and return whether it does.

        It grows from `room` to `most_room` lines before copies with different conditions share a
        row, since that drops the details of those conditions.
        """
        most_creatures = most_room * self._screen.width // _LEAST_WIDTH_PER_CREATURE
        if len(self._folding.keys_with_rows()) > most_creatures:
            return False  # they would not fit even if every line were a shared row
        attempts = [(density, room) for density in Density if density < Density.SHARE_ALL_COPIES]
        attempts.append((Density.SHARE_SAME_CONDITIONS, most_room))
        attempts.append((Density.SHARE_ALL_COPIES, most_room))
        for density, lines in attempts:
            self._set_density(density)
            if self._fits(lines):
                return True
        return False

    def _set_density(self, density: Density) -> None:
        """Set how tightly the table is packed, and choose the columns that go with that."""
        self._density = density
        columns = self._all_columns
        if not shows_daily_uses(self._party, density):
            columns = self._fewer_columns
        if columns != self._columns:
            self._columns = columns
            self._own_rows = {}

    def _fits(self, room: int) -> bool:
        """Return whether the whole table, as it is packed now, takes at most `room` lines."""
        room_for_rows = room - self._top_height() - self._folding.footer_height(self._density)
        groups = self._groups()
        if len(groups) > room_for_rows:
            return False
        return sum(self._row(keys).height for keys in groups) <= room_for_rows

    def _top_height(self) -> int:
        """Return how many lines the heading, the columns' titles and any line under those take."""
        height = self._screen.height_of(self._heading, self._screen.width) + 1
        if self._density < Density.TIGHT_TITLES_AND_FOOTER:
            height += 1
        return height

    @cached_property
    def _sharing(self) -> "Sharing":
        """What puts copies of a foe into one row. It is built only if rows have to be shared."""
        from .sharing import Sharing

        keys = self._folding.keys_with_rows()
        return Sharing(self._screen, self._party, self._before, keys)

    def _groups(self) -> list[list[str]]:
        """Return a list for each row, with the keys of the creatures in that row."""
        if self._density < Density.SHARE_ADJACENT_COPIES:
            return [[key] for key in self._folding.keys_with_rows()]
        return self._sharing.groups(self._density)

    def _row(self, keys: list[str]) -> _Row:
        if len(keys) == 1:
            return self._own_row(keys[0])
        return self._shared_row(keys)

    def _own_row(self, key: str) -> _Row:
        """Return the row of one creature. Only its last cell wraps, so that decides its height."""
        if key not in self._own_rows:
            cells = _cells(self._columns, self._party, self._before, key)
            last = cells[-1]
            text = f"{last.text}*" if last.changed else last.text
            self._own_rows[key] = _Row(cells, self._height_after(self._columns[:-1], text))
        return self._own_rows[key]

    def _shared_row(self, keys: list[str]) -> _Row:
        """Return the row of several copies. A cell before their name is blank unless they agree."""
        *leading, name_column = self._columns_up_to_name()
        cells = []
        for column in leading:
            distinct = {column.cell(self._party, self._party.creatures[key]) for key in keys}
            if len(distinct) == 1:
                cells.append(distinct.pop())
            else:
                cells.append(Cell())
        cells.append(name_column.cell(self._party, self._sharing.without_number(keys[0])))
        copies = self._sharing.cell(keys)
        height = self._height_after([*leading, name_column], copies.text)
        return _Row([*cells, copies], height, shared=True)

    def _columns_up_to_name(self) -> list[TableColumn]:
        """Return the columns that a shared row has too. A very narrow table may have no names."""
        columns = []
        for column in self._columns[:-1]:
            columns.append(column)
            if column.layout.title == NAME_TITLE:
                break
        return columns

    def _height_after(self, columns: list[TableColumn], text: str) -> int:
        """Return how many lines a text takes in the width that these columns leave."""
        return self._screen.height_of(text, self._screen.width - total_width(columns))

    def draw(self, most_rows: int | None = None) -> int:
        """Add the table to the screen, with at most so many rows. Return how many are left out."""
        screen = self._screen
        screen.say(self._heading, "bold")
        if not self._party.creatures:
            screen.say("Nobody is here yet. Try `hp add Marcus --hp 16 --lp 10`.")
            return 0

        groups = self._groups()
        rows = [self._row(keys) for keys in groups[:most_rows]]
        if self._density < Density.TIGHT_TITLES_AND_FOOTER:
            screen.grid([column.layout for column in self._columns], [row.cells for row in rows])
        else:
            self._draw_compact(rows)
        for line in self._folding.footer(self._density):
            screen.say(line.text, line.style)
        return len(groups) - len(rows)

    def _draw_compact(self, rows: Sequence[_Row]) -> None:
        """Draw the titles with no line under them, and then the rows.

        Shared rows have other columns than the rest, so each run of either kind is its own grid.
        """
        titles = [Cell(column.layout.title, "bold") for column in self._columns]
        is_last_column_used = any(row.cells[-1].text for row in rows if not row.shared)
        if not is_last_column_used:
            titles[-1] = Cell()
        own_layouts = _untitled(self._columns)
        shared_layouts = [*_untitled(self._columns_up_to_name()), Column()]
        all_rows = [_Row(titles, height=1), *rows]
        for shared, run in groupby(all_rows, lambda row: row.shared):
            layouts = shared_layouts if shared else own_layouts
            self._screen.rows(layouts, [row.cells for row in run])


def _untitled(columns: list[TableColumn]) -> list[Column]:
    return [column.layout._replace(title="") for column in columns]


def _heading_parts(party: Party) -> list[str]:
    """Return the party's name if it has one, the day, and in a fight the round."""
    parts = []
    if party.name:
        parts.append(party.name)
    day = f"Day {party.clock.day}"
    if party.clock.minutes:
        day += f", {duration(party.clock.minutes)} spent"
    parts.append(day)
    if party.fight:
        parts.append(_round_and_turn(party, party.fight))
    return parts


def _round_and_turn(party: Party, fight: Fight) -> str:
    """Return the round and whose turn it is, such as `Round 2, Wren's turn`."""
    creature = party.creatures.get(fight.turn)
    if creature is None:
        return f"Round {fight.round}"
    if fight.sides and not creature.nature.is_marker:
        return f"Round {fight.round}, the turn of the {creature.nature.side}"
    return f"Round {fight.round}, {creature.name}'s turn"


def _keys_in_order(party: Party) -> list[str]:
    """Return every creature's key, starting with those in a fight, in their order of turns."""
    if party.fight is None:
        return list(party.creatures)
    keys = [*party.fight.order, *party.creatures]
    return list(dict.fromkeys(keys))


def _cells(columns: list[TableColumn], party: Party, before: Party | None, key: str) -> list[Cell]:
    """Return a creature's cells, marking those whose text differs in the earlier party `before`."""
    creature = party.creatures[key]
    cells = [column.cell(party, creature) for column in columns]
    if before is None:
        return cells
    earlier = before.creatures.get(key)
    if earlier is None or earlier == creature:
        return cells
    for index, column in enumerate(columns):
        if column.layout.tight:  # it has no room for the mark
            continue
        cell = cells[index]
        if cell.text != column.cell(before, earlier).text:
            cells[index] = cell._replace(changed=True)
    return cells
