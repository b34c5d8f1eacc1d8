"""Drawing the party table: its heading, a row for each creature, and the lines under it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from hpcli.rules.model.party import Fight, Party
from hpcli.rules.words import duration

from .cells import use_letters
from .columns import (
    NAME_TITLE,
    USE_LETTERS_TITLE,
    TableColumn,
    choose_columns,
    total_width,
    without_daily_uses,
)
from .economies import Economy, shows_daily_uses
from .folding import Folding
from .labels import describe_use
from .layout import Cell, Column
from .sharing import Sharing
from .terminal import Screen

_NARROWEST_COPY = len("1:1 ")


class _Row(NamedTuple):
    """The cells of one creature, or of the copies that share a row."""

    cells: list[Cell]
    height: int
    shared: bool = False


class Table:
    """The party's table on one screen. It has a row for everybody until it is told to `fit`."""

    def __init__(self, screen: Screen, party: Party, before: Party | None = None) -> None:
        """The cells that differ from `before` are marked."""
        self._screen = screen
        self._party = party
        self._before = before
        self._heading = f" {screen.glyphs.dot} ".join(_heading_parts(party))
        self._folding = Folding(screen, party, before, _keys_in_order(party))
        self._economy = Economy.NONE
        self._all_columns = choose_columns(screen, party)
        self._columns = self._all_columns
        self._own_rows: dict[str, _Row] = {}  # those that have been built for these columns

    def fit(self, room: int, most_room: int | None = None) -> None:
        """Save rows until the table fits in `room` lines.

        It takes up to `most_room` lines before it leaves out any detail of a living foe.
        """
        if most_room is None:
            most_room = room
        most_copies = most_room * self._screen.width // _NARROWEST_COPY
        if len(self._folding.keys_with_rows()) <= most_copies:
            attempts = [(economy, room) for economy in Economy if economy < Economy.UNLIKE]
            attempts += [(Economy.ALIKE, most_room), (Economy.UNLIKE, most_room)]
            for economy, lines in attempts:
                self._economise(economy)
                if self._fits(lines):
                    return

        self._economise(Economy.COMPACT)
        self._folding.keep_at_most(most_room)  # so that no rows are built for a whole crowd
        heights = {key: self._own_row(key).height for key in self._folding.keys_with_rows()}
        self._folding.fold_to_fit(heights, most_room - self._top_height())

    def _economise(self, economy: Economy) -> None:
        self._economy = economy
        columns = self._all_columns
        if not shows_daily_uses(self._party, economy):
            columns = without_daily_uses(columns)
        if columns != self._columns:
            self._columns = columns
            self._own_rows = {}

    def _fits(self, room: int) -> bool:
        room -= self._top_height() + self._folding.footer_height(self._economy)
        groups = self._groups()
        if len(groups) > room:
            return False
        return sum(self._row(keys).height for keys in groups) <= room

    def _top_height(self) -> int:
        """Return the lines of the heading, the columns' titles, and any rule under those."""
        height = self._screen.height_of(self._heading, self._screen.width) + 1
        if self._economy < Economy.COMPACT:
            height += 1
        return height

    @cached_property
    def _sharing(self) -> Sharing:
        keys = self._folding.keys_with_rows()
        return Sharing(self._screen.glyphs, self._party, self._before, keys)

    def _groups(self) -> list[list[str]]:
        """Return the keys of each row."""
        if self._economy < Economy.NEIGHBOURS:
            return [[key] for key in self._folding.keys_with_rows()]
        return self._sharing.groups(self._economy)

    def _row(self, keys: list[str]) -> _Row:
        if len(keys) == 1:
            return self._own_row(keys[0])
        return self._shared_row(keys)

    def _own_row(self, key: str) -> _Row:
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
            each = {column.cell(self._party, self._party.creatures[key]) for key in keys}
            cells.append(each.pop() if len(each) == 1 else Cell())
        cells.append(name_column.cell(self._party, self._sharing.stand_in(keys)))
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
        if self._economy < Economy.COMPACT:
            screen.grid([column.layout for column in self._columns], [row.cells for row in rows])
        else:
            self._draw_compact(rows)
        for line in self._folding.footer(self._economy):
            screen.say(line.text, line.style)
        return len(groups) - len(rows)

    def _draw_compact(self, rows: Sequence[_Row]) -> None:
        """Draw the titles with no rule under them, and then each run of own or of shared rows."""
        titles = [Cell(column.layout.title, "bold") for column in self._columns]
        if not any(row.cells[-1].text for row in rows if not row.shared):
            titles[-1] = Cell()
        own_layouts = _untitled(self._columns)
        shared_layouts = [*_untitled(self._columns_up_to_name()), Column()]
        for shared, run in groupby([_Row(titles, height=1), *rows], lambda row: row.shared):
            layouts = shared_layouts if shared else own_layouts
            self._screen.grid(layouts, [row.cells for row in run])

    def legend(self) -> str:
        """Return what the letter of each daily use stands for, or "" if no letters are shown."""
        titles = [column.layout.title for column in self._columns]
        if USE_LETTERS_TITLE not in titles:
            return ""
        letters = use_letters(self._party)
        return ", ".join(f"{letter} {describe_use(use)}" for use, letter in letters.items())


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
    """Return a creature's cells, with those marked whose text was different `before`."""
    creature = party.creatures[key]
    cells = [column.cell(party, creature) for column in columns]
    if before is None:
        return cells
    earlier = before.creatures.get(key)
    if earlier is None or earlier == creature:
        return cells
    for index, column in enumerate(columns):
        if column.layout.tight:
            continue
        cell = cells[index]
        if cell.text != column.cell(before, earlier).text:
            cells[index] = cell._replace(changed=True)
    return cells
