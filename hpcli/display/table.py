"""Drawing the party table: its heading, a row for each creature, and the lines under it."""

from hpcli.rules.model.party import Fight, Party
from hpcli.rules.words import duration

from .cells import use_letters
from .columns import USE_LETTERS_TITLE, TableColumn, choose_columns, total_width
from .folding import Folding
from .labels import describe_use
from .layout import Cell
from .terminal import Screen

_TITLE_LINES = 2  # the columns' titles, and the rule under them


def draw(
    screen: Screen,
    party: Party,
    before: Party | None = None,
    *,
    room: int | None = None,
    legend: bool = False,
) -> None:
    """Draw the table, and mark the cells that differ from `before`.

    Foes are folded until it fits in `room` lines. `legend` explains the letters of the daily uses.
    """
    first_line = len(screen.lines)
    separator = f" {screen.glyphs.dot} "
    screen.say(separator.join(_heading_parts(party)), "bold")
    heading_lines = len(screen.lines) - first_line
    if not party.creatures:
        screen.say("Nobody is here yet. Try `hp add Marcus --hp 16 --lp 10`.")
        return

    size, columns = choose_columns(screen, party)
    folding = Folding(screen, party, before, _keys_in_order(party))
    if room is not None:
        folding.keep_at_most(room)  # so that no rows are built for a crowd that cannot fit
    rows = {key: _row(columns, party, before, key) for key in folding.keys_with_rows()}
    if room is not None:
        heights = _row_heights(screen, columns, rows)
        folding.fold_to_fit(heights, room - heading_lines - _TITLE_LINES)

    layouts = [column.layout for column in columns]
    screen.grid(layouts, [rows[key] for key in folding.keys_with_rows()])
    for line in folding.footer():
        screen.say(line.text, line.style)
    titles = [layout.title for layout in layouts]
    if legend and not size.names_uses and USE_LETTERS_TITLE in titles:
        screen.say(_legend(party), "dim")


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


def _row(columns: list[TableColumn], party: Party, before: Party | None, key: str) -> list[Cell]:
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


def _row_heights(
    screen: Screen, columns: list[TableColumn], rows: dict[str, list[Cell]]
) -> dict[str, int]:
    """Return how many lines each row takes, once its last cell has wrapped."""
    last_width = screen.width - total_width(columns[:-1])
    heights = {}
    for key, row in rows.items():
        marked_text = row[-1].text + "*"
        heights[key] = screen.height_of(marked_text, last_width)
    return heights


def _legend(party: Party) -> str:
    """Return a sentence that explains the letter of each daily use."""
    entries = [f"{letter} {describe_use(use)}" for use, letter in use_letters(party).items()]
    return f"Left today: {', '.join(entries)}."
