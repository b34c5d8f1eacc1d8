"""The party's table: its columns, and the three steps by which it is fitted to a short screen.

The widths follow from the names and the maximums, so they stay the same from one turn to the next.
Whatever comes and goes is in the last two columns, of which the last wraps.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from hpcli.model import turn_order
from hpcli.model.party import Creature, Party
from hpcli.model.records import as_text
from hpcli.model.states import is_dead, is_dying, is_retired, life_points, living
from hpcli.model.validation import SHORT_NAMES, armor_key, key_meant
from hpcli.model.words import count, duration, fold, list_names, split_number

from . import labels
from .layout import Cell, Column, bar
from .terminal import Line, Screen

_CONDITIONS = "Conditions"
_WIDE_SCREEN = 110  # from this width on, the bars may be longer
_FEWEST_COLUMNS = 2  # besides the conditions
_WIDEST_OWN_VALUE = 12
_ROOM_FOR_MUTATIONS = 28  # which all of a creature's share
_SHORTEST_MUTATION = 12
_MOST_COPIES_IN_A_ROW = 20  # so that a part of a horde can stay where all of it does not fit

_Keys = tuple[str, ...]  # of the one creature in a row, or of the copies that share it
_Columns = dict[str, Column]  # by a name, under which a creature's cell is found too


class _Size(NamedTuple):
    """One way to share out the screen's width."""

    bar_width: int
    name_width: int
    conditions_width: int = 22  # the least that has to be left for the conditions
    without: tuple[str, ...] = ()  # the columns that are dropped


_SIZES = (
    _Size(bar_width=16, name_width=28),  # only on a wide screen
    _Size(bar_width=10, name_width=28),
    _Size(bar_width=6, name_width=20),
    _Size(bar_width=4, name_width=16, conditions_width=18),
    _Size(bar_width=4, name_width=16, conditions_width=18, without=("uses",)),
    _Size(bar_width=0, name_width=14, conditions_width=16, without=("uses",)),
    _Size(bar_width=0, name_width=12, conditions_width=16, without=("uses", "sp")),
    _Size(bar_width=0, name_width=8, conditions_width=0, without=("uses", "sp")),
)


class Table:
    """The party's table on one screen.

    Dead foes and those who are away are listed under it. Everybody else has a row, until it is
    told to `fit`.
    """

    def __init__(self, screen: Screen, party: Party, before: Party | None = None) -> None:
        """`before` is the party before the last command. What has changed since is marked."""
        self._screen = screen
        self._party = party
        self._before = before or party
        self._acting = set(turn_order.acting_keys(party.creatures, party.fight))
        self._separator = f" {screen.glyphs.dot} "
        self._heading = screen.paragraph(self._separator.join(_heading_parts(party)), "bold")
        self._own_keys = _own_keys(party)
        self._size, self._columns = _choose_columns(screen, party, self._own_keys)
        self._shows_costs = True  # of healing: the daily uses, pounds and mutations
        self._is_tight = False
        self._cells = cache(self._make_cells)

        everybody = labels.in_order(party)
        self._places = {creature.key: place for place, creature in enumerate(everybody)}
        self._dead = self._dead_foes(everybody)
        self._rows: list[_Keys] = [
            (one.key,) for one in everybody if not one.away and one.key not in self._dead
        ]
        self._footer = self._footer_paragraphs(party)

    def fit(self, room: int, most_room: int) -> None:
        """Shorten the table to `room` lines, or to `most_room` where that keeps rows in sight."""
        if not self._fits(room):
            self._tighten()
        if not self._fits(room):
            self._share_rows()
        if not self._fits(most_room):
            self._leave_out_rows(most_room)

    def draw(self) -> None:
        """Add the table to the screen."""
        screen = self._screen
        screen.lines += self._heading
        if not self._party.creatures:
            screen.say("Nobody is here yet. Try `hp add Marcus --hp 16 --lp 10`.")
            return
        rows = list(map(self._cells, self._rows))
        if self._is_tight:
            self._draw_tight(rows)
        else:
            screen.grid(list(self._columns.values()), rows)
        screen.lines += self._footer_lines()

    # The three steps

    def _tighten(self) -> None:
        """Drop the line under the titles, and what a fight can do without."""
        party = self._party
        self._is_tight = True
        if party.fight:
            self._footer = self._footer_paragraphs(party._replace(supplies={}))
            # The daily uses may help the dying.
            if not any(is_dying(party.rules, creature) for creature in living(party)):
                self._shows_costs = False
                self._columns.pop("uses", None)
                self._cells.cache_clear()
        joined = self._separator.join(paragraph.text for paragraph in self._footer)
        if len(self._footer) > 1 and self._screen.measure(joined) <= self._screen.width:
            self._footer = [Cell(joined)]

    def _share_rows(self) -> None:
        """Put the copies of a foe into one row, where the first was. Any that are up stay apart."""
        rows: dict[object, list[str]] = {}
        for (key,) in self._rows:
            likeness = self._likeness(self._party.creatures[key])
            rows.setdefault(likeness, []).append(key)
        self._rows = [tuple(keys) for keys in rows.values()]

    def _leave_out_rows(self, room: int) -> None:
        """Keep the most urgent rows that fit, and count the rest in a last line."""
        self._footer = [self._on_one_line(paragraph) for paragraph in self._footer]
        lines_left = self._room_for_rows(room) - 1
        kept = set()
        for keys in sorted(self._rows, key=lambda keys: min(map(self._rank, keys))):
            if lines_left > 0 and (height := self._height(keys)) <= lines_left:
                kept.add(keys)
                lines_left -= height

        left_out = [key for keys in self._rows if keys not in kept for key in keys]
        self._rows = [keys for keys in self._rows if keys in kept]
        if left_out:
            notice = f"`status` shows {len(left_out)} more: {self._list_names(left_out)}"
            self._footer.append(self._on_one_line(Cell(notice, "yellow")))

    def _likeness(self, creature: Creature) -> object:
        """Return a value that is equal for the creatures that may share a row."""
        nature = creature.nature
        stem, number = split_number(creature.name)
        has_only_hp = not (nature.can_be_dying or nature.is_marker)
        if number is None or not has_only_hp or is_dead(self._party.rules, creature):
            return creature.key
        batch = (number - 1) // _MOST_COPIES_IN_A_ROW
        return stem, batch, nature.side, creature.key in self._acting

    def _rank(self, key: str) -> tuple[int, ...]:
        """Return a value that sorts the most urgent creatures first."""
        party = self._party
        creature = party.creatures[key]
        turn = party.fight.turn if party.fight else ""
        turns_to_wait = (self._places[key] - self._places.get(turn, 0)) % len(self._places)
        return (  # False sorts first
            key != turn,
            not is_dying(party.rules, creature),
            not self._has_changed(creature),
            key not in self._acting,
            creature.nature.side == "foes",
            turns_to_wait,
        )

    def _fits(self, room: int) -> bool:
        lines = self._room_for_rows(room)
        # The first test spares laying out the rows of a horde.
        return len(self._rows) <= lines and sum(map(self._height, self._rows)) <= lines

    def _room_for_rows(self, room: int) -> int:
        titles = 1 if self._is_tight else 2
        return room - len(self._heading) - titles - len(self._footer_lines())

    # The rows

    def _has_changed(self, creature: Creature) -> bool:
        """Return whether the last command changed a creature. A newcomer has not changed."""
        return self._before.creatures.get(creature.key, creature) != creature

    def _height(self, keys: _Keys) -> int:
        """Return a row's height. Only its last cell wraps, in the width that the others leave."""
        *others, last = self._cells(keys)
        width = self._screen.width - _total_width(list(self._columns.values())[: len(others)])
        return self._screen.height_of(last.marked_text, width)

    def _make_cells(self, keys: _Keys) -> list[Cell]:
        creatures = [self._party.creatures[key] for key in keys]
        return self._shared_cells(creatures) if len(keys) > 1 else self._own_cells(creatures[0])

    def _own_cells(self, creature: Creature) -> list[Cell]:
        """Return a creature's cells, and mark those whose text has changed."""
        cells = self._cells_in(self._party, creature)
        if self._has_changed(creature):
            earlier = self._cells_in(self._before, self._before.creatures[creature.key])
            for index, column in enumerate(self._columns.values()):
                if not column.tight and cells[index].text != earlier[index].text:
                    cells[index] = cells[index]._replace(changed=True)
        return cells

    def _cells_in(self, party: Party, creature: Creature) -> list[Cell]:
        """Return a creature's cell in each column, as it is now or was before the command."""
        screen = self._screen
        is_alive = not is_dead(party.rules, creature)
        is_up = creature.key in self._acting
        name = screen.shorten(creature.name, self._size.name_width)
        cells = {
            "turn": Cell(screen.glyphs.up if is_up else "", "bold cyan"),
            "name": Cell(name, _name_style(creature, is_alive=is_alive, is_up=is_up)),
            "state": labels.verdict(party.rules, creature),
        }
        if party.fight:
            cells["initiative"] = Cell(str(party.fight.initiative.get(creature.key, "")), "dim")
        if creature.shows_hp:
            colour = labels.hp_colour(party.rules, creature)
            share = creature.hp / creature.full_hp if is_alive else 0
            cells["bar"] = Cell(bar(screen.glyphs, share, self._size.bar_width), colour)
            cells["hp"] = Cell(f"{creature.hp}/{creature.full_hp}", colour)
        if creature.max_sp:
            cells["sp"] = Cell(f"{creature.sp}/{creature.max_sp}", "cyan")
        for key in self._own_keys:
            cells[f"own.{key}"] = Cell(_own_value(screen, creature, key))
        if is_alive:
            cells["lp"] = _lp(party, creature)
            cells["uses"] = Cell(_used_today(party, creature))
            cells["conditions"] = self._conditions(party, creature)
        return [cells.get(column, Cell()) for column in self._columns]

    def _conditions(self, party: Party, creature: Creature) -> Cell:
        """Return a creature's danger and conditions. Full counters show on its turn."""
        fight = party.fight
        is_up = fight is not None and turn_order.is_up(party.creatures, fight, creature.key)
        danger = labels.danger_notes(party, creature)
        notes = [*danger, *labels.status_notes(party, creature, full_counters=is_up)]
        if self._shows_costs:
            notes += _marks_of_magic(self._screen, creature)
            if creature.used_today and "uses" in self._size.without:
                notes.append(f"used today: {_used_today(party, creature)}")
        return Cell(", ".join(notes), "red" if danger else "cyan")

    def _shared_column_count(self) -> int:
        """Return how many columns a shared row has too. A very narrow table may have no names."""
        names = list(self._columns)
        return names.index("name") + 1 if "name" in names else len(names) - 1

    def _shared_cells(self, copies: list[Creature]) -> list[Cell]:
        """Return the cells of a row such as `5 Goblin  1:2 4:7 · 2:9 3:5* Prone`.

        A cell up to the name is blank unless the copies agree on it.
        """
        rows = []
        by_conditions: dict[str, list[Cell]] = {}
        for copy in sorted(copies, key=lambda copy: split_number(copy.name)[1] or 0):
            row = self._cells_in(self._party, copy._replace(name=split_number(copy.name)[0]))
            rows.append(row)
            by_conditions.setdefault(row[-1].text, []).append(self._number_and_hp(copy))
        cells = []
        for index in range(self._shared_column_count()):
            distinct = {row[index] for row in rows}
            cells.append(distinct.pop() if len(distinct) == 1 else Cell())

        pieces: list[Cell] = []
        for conditions, alike in sorted(by_conditions.items()):
            if pieces:
                pieces.append(Cell(self._screen.glyphs.dot))
            pieces += alike
            if conditions:
                pieces.append(Cell(conditions, "cyan"))
        text = " ".join(piece.marked_text for piece in pieces)
        return [*cells, Cell(text, pieces=tuple(pieces))]

    def _number_and_hp(self, copy: Creature) -> Cell:
        """Return a piece such as `3:5`. Where HP are secret, a word stands in for them."""
        _, number = split_number(copy.name)
        word = labels.verdict(self._party.rules, copy)
        health = copy.hp if copy.shows_hp else word.text
        return Cell(f"{number}:{health}", word.style, self._has_changed(copy))

    def _draw_tight(self, rows: list[list[Cell]]) -> None:
        """Draw the titles as a row. Each run of shared rows, or of the others, is its own grid."""
        titles = [Cell(column.title, "bold") for column in self._columns.values()]
        if not any(row[-1].text for row in rows if not _is_shared(row)):
            titles[-1] = Cell()
        untitled = [column._replace(title="") for column in self._columns.values()]
        shared = [*untitled[: self._shared_column_count()], Column()]
        for is_shared, run in groupby([titles, *rows], _is_shared):
            self._screen.rows(shared if is_shared else untitled, list(run))

    # The lines under the rows

    def _dead_foes(self, everybody: list[Creature]) -> list[str]:
        """Return the keys of the dead foes who have no row.

        If all whose turn it is are dead, one keeps a row, so that the table can point at the turn.
        """
        party = self._party
        foes = [creature for creature in everybody if creature.nature.side == "foes"]
        dead = [foe.key for foe in foes if is_dead(party.rules, foe)]
        if party.fight and self._acting.issubset(dead):
            return [key for key in dead if key != party.fight.turn]
        return dead

    def _footer_paragraphs(self, party: Party) -> list[Cell]:
        """Return a paragraph each for the dead foes, those away, and the supplies and timers."""
        away = [
            key
            for key, creature in party.creatures.items()
            if creature.away and not is_retired(party.rules, creature)
        ]
        paragraphs = []
        if self._dead:
            paragraphs.append(Cell(f"Dead: {self._list_names(self._dead)}", "dim"))
        if away:
            paragraphs.append(Cell(f"Away: {self._list_names(away)}", "dim"))
        if resources := [
            line for line in (labels.supplies_line(party), labels.timers_line(party)) if line
        ]:
            paragraphs.append(Cell(self._separator.join(resources)))
        return paragraphs

    def _footer_lines(self) -> list[Line]:
        paragraph = self._screen.paragraph
        return [line for cell in self._footer for line in paragraph(cell.text, cell.style)]

    def _on_one_line(self, paragraph: Cell) -> Cell:
        return paragraph._replace(text=self._screen.cut(paragraph.text, self._screen.width))

    def _list_names(self, keys: list[str]) -> str:
        return list_names(self._party.creatures[key].name for key in keys)


def _is_shared(row: list[Cell]) -> bool:
    return bool(row[-1].pieces)


def _heading_parts(party: Party) -> list[str]:
    parts = [party.name] if party.name else []
    spent = f", {duration(party.clock.minutes)} spent" if party.clock.minutes else ""
    parts.append(f"Day {party.clock.day}{spent}")
    if fight := party.fight:
        creature = party.creatures.get(fight.turn)
        if creature is None:
            parts.append(f"Round {fight.round}")
        elif fight.sides and not creature.nature.is_marker:
            parts.append(f"Round {fight.round}, the turn of the {creature.nature.side}")
        else:
            parts.append(f"Round {fight.round}, {creature.name}'s turn")
    return parts


# The columns


def _choose_columns(screen: Screen, party: Party, own_keys: list[str]) -> tuple[_Size, _Columns]:
    """Return the largest size that leaves room for the conditions, and all its columns."""
    sizes = _SIZES if screen.width >= _WIDE_SCREEN else _SIZES[1:]
    for size in sizes:
        possible = _fixed_columns(screen, party, own_keys, size).items()
        columns = {name: one for name, one in possible if one.width and name not in size.without}
        if _total_width(columns.values()) + size.conditions_width <= screen.width:
            break
    # On a very narrow screen even the smallest size is too wide.
    room = screen.width - len(_CONDITIONS)
    while len(columns) > _FEWEST_COLUMNS and _total_width(columns.values()) > room:
        columns.popitem()
    return size, {**columns, "conditions": Column(_CONDITIONS)}


def _total_width(columns: Iterable[Column]) -> int:
    """Return the width of these columns, with the space after each."""
    return sum(column.width_with_mark + 1 for column in columns)


def _fixed_columns(screen: Screen, party: Party, own_keys: list[str], size: _Size) -> _Columns:
    """Return every column but the conditions. One that nobody uses has a width of 0."""
    present = [creature for creature in party.creatures.values() if not creature.away]
    with_hp = [creature for creature in present if creature.shows_hp]

    def fitted(column: Column, texts: Iterable[str]) -> Column:
        if widest := max(map(screen.measure, set(texts)), default=0):
            return column._replace(width=max(widest, screen.measure(column.title)))
        return column

    columns = {}
    if party.fight:
        columns["turn"] = Column(width=1, tight=True)
        numbers = ["00", *map(str, party.fight.initiative.values())]
        columns["initiative"] = fitted(Column(right=True, tight=True), numbers)

    names = [screen.shorten(creature.name, size.name_width) for creature in present]
    columns["name"] = fitted(Column("Name", tight=True), names)
    columns["bar"] = Column(width=size.bar_width if with_hp else 0, tight=True)
    maximums = [most for creature in with_hp for most in (creature.max_hp, creature.full_hp)]
    columns["hp"] = fitted(Column("HP", right=True), (f"{most}/{most}" for most in maximums))
    columns["state"] = Column("State", width=len("bloodied"))
    columns["lp"] = fitted(Column("LP", right=True), _widest_lp(party, with_hp))
    maximums = [creature.max_sp for creature in with_hp if creature.max_sp]
    columns["sp"] = fitted(Column("SP", right=True), (f"{most}/{most}" for most in maximums))
    for key in own_keys:
        column = Column(screen.shorten(key, _WIDEST_OWN_VALUE), right=True)
        columns[f"own.{key}"] = fitted(column, (_own_value(screen, one, key) for one in present))
    columns["uses"] = fitted(Column("Used today"), (_used_today(party, one) for one in with_hp))
    return columns


def _own_keys(party: Party) -> list[str]:
    """Return the keys that the user has asked for, after the armour if any foe has some."""
    keys = list(party.table.columns)
    has_armor = any(armor_key(foe) for foe in party.foes.values() if not foe.away)
    if has_armor and not any(SHORT_NAMES.get(fold(key), fold(key)) == "armor" for key in keys):
        keys.insert(0, "armor")
    return keys


def _widest_lp(party: Party, creatures: list[Creature]) -> Iterator[str]:
    """Yield the texts that the LP column must have room for, with LP that fall below zero."""
    for creature in creatures:
        if life_points(party.rules, creature) is not None:
            maximum = creature.max_lp or 0
            lowest_alive = 1 - maximum
            yield from (f"{lp}/{maximum}" for lp in (creature.lp, maximum, lowest_alive))


# The cells


def _name_style(creature: Creature, *, is_alive: bool, is_up: bool) -> str:
    colour = "magenta" if creature.nature.side == "foes" else ""
    if not is_alive:
        return f"dim strike {colour}"
    return f"bold {colour}" if is_up else colour


def _lp(party: Party, creature: Creature) -> Cell:
    points = life_points(party.rules, creature)
    if points is None:
        return Cell()
    text = f"{points}/{creature.max_lp}"
    if points == creature.max_lp:
        return Cell(text)
    return Cell(text, "yellow" if points > 0 else "red")


def _own_value(screen: Screen, creature: Creature, key: str) -> str:
    """Return the value of one of the user's own keys, however the sheet spells that key."""
    spelling = key_meant(key, creature)
    if spelling not in creature.own:
        return ""
    return screen.shorten(as_text(creature.own[spelling]), _WIDEST_OWN_VALUE)


def _used_today(party: Party, creature: Creature) -> str:
    return "" if is_dead(party.rules, creature) else labels.list_uses(Counter(creature.used_today))


def _marks_of_magic(screen: Screen, creature: Creature) -> Iterator[str]:
    if creature.pounds_gained:
        yield f"gained {count(creature.pounds_gained, 'pound')}"
    if creature.mutations:
        width = max(_ROOM_FOR_MUTATIONS // len(creature.mutations), _SHORTEST_MUTATION)
        starts = [screen.cut(mutation, width) for mutation in creature.mutations]
        yield f"mutated: {'; '.join(starts)}"
