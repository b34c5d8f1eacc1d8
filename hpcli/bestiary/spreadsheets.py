"""A spreadsheet with a row for each monster, whose cells are separated by one of four signs."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from hpcli.model.errors import BadInput

from .fields import Field, Found, Headings, Monster, Skipped, prose, words_of

_FORMAT = "a spreadsheet"
_DELIMITERS = ",;\t|"
_TOO_MANY_CELLS = "it has more cells than there are headings, so a comma may want quotes around it"
_MOST_TITLE_ROWS = 20  # above the headings
_START = 100_000  # the headings are looked for in so many characters


def read(text: str, label: str, headings: Headings) -> list[Found]:
    """Return a monster for each row. Raise `BadInput` if there are no headings, or it is no CSV."""
    found = find_headings(text, headings)
    if found is None:
        hint = "If they have other names, give those with --map name=COLUMN --map hp=COLUMN."
        raise BadInput(f"{label} has no row of headings with Name, and with HP or HD.", hint)
    delimiter, above = found
    try:
        names, *rows = islice(_rows(text, delimiter, strict=True), above, None)
    except csv.Error as error:
        hint = "Check its quotes, or save it again as CSV."
        raise BadInput(f"{label} is not CSV: {error}.", hint) from None
    return read_rows(names, rows, f"{label}, row", first=above + 2)


def find_headings(text: str, headings: Headings) -> tuple[str, int] | None:
    """Return the delimiter and the number of rows above the headings, if there are headings."""
    for delimiter in _DELIMITERS:
        rows = _rows(text[:_START], delimiter, strict=False)
        for above, row in enumerate(islice(rows, _MOST_TITLE_ROWS)):
            if has_headings(row, headings):
                return delimiter, above
    return None


def has_headings(cells: Sequence[str], headings: Headings) -> bool:
    """Return whether a row has a heading for the name, and one for HP or Hit Dice."""
    meanings = {headings.meaning_of(cell) for cell in cells}
    return "name" in meanings and bool(meanings & {"hp", "dice"})


def read_rows(
    names: Sequence[str], rows: Sequence[Sequence[str]], place: str, first: int
) -> list[Found]:
    """Return the monster in each row, where `first` is the number of the first row."""
    # Beside a column for the bonus, initiative is a roll, even in a row that gives no bonus.
    has_bonus = any(words_of(name) == {"initiative", "mod"} for name in names)
    columns = [
        Field(prose(name), "", "note" if has_bonus and words_of(name) == {"initiative"} else None)
        for name in names
    ]
    found: list[Found] = []
    for number, row in enumerate(rows, start=first):
        cells = [cell.strip() for cell in row]
        if any(cells[len(names) :]):
            found.append(Skipped(f"{place} {number}", _TOO_MANY_CELLS))
        elif row != names and "".join(cells).strip("-: "):  # not a Markdown table's dashes
            fields = [
                column._replace(value=cell) for column, cell in zip(columns, cells, strict=False)
            ]
            found.append(Monster(f"{place} {number}", _FORMAT, fields))
    return found


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    if delimiter in ",;":
        stream = io.StringIO(text, newline="")
        yield from csv.reader(stream, delimiter=delimiter, strict=strict, skipinitialspace=True)
        return
    # With tabs or pipes, a quote is as a rule only a character, as in `teeth of 6"`. But some
    # programs do quote a cell, even one with line ends, so quotes around a whole cell count.
    sign = re.escape(delimiter)
    quoted = rf'"(?P<quoted>(?:[^"{sign}]|"")*)"'
    bare = rf"(?P<bare>[^{sign}\r\n]*)"
    row = []
    for cell in re.finditer(rf"(?:{quoted}|{bare})(?P<end>{sign}|\r\n?|\n|\Z)", text):
        row.append(cell["bare"] if cell["quoted"] is None else cell["quoted"].replace('""', '"'))
        if cell["end"] != delimiter:
            yield row
            row = []
