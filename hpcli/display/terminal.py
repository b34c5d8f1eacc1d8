"""The screen, drawn with rich. Rich is handed `Text`, so no user's text is read as markup."""

import re
from collections.abc import Sequence
from typing import TextIO

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.segment import Segment, SegmentLines
from rich.style import Style
from rich.text import Text

from .layout import ASCII, NO_BREAK_SPACE, UNICODE, Cell, Column, escape_controls

Line = list[Segment]

_HANGING_INDENT = 2  # of a paragraph's lines after the first
_NARROWEST_WIDTH = 20
_USUAL_WIDTH = 80
# A blank that rich neither breaks at nor strips, and measures without loading its Unicode tables.
# It becomes a space once the line is laid out.
_GLUE = "\u2800"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means "refused"


class Screen:
    """Gathers lines, and then writes them all at once."""

    def __init__(self, console: Console | None = None) -> None:
        self.console = console or _Console(highlight=False, markup=False, emoji=False)
        if self.console.width <= 0:  # the width is unknown
            self.console.width = _USUAL_WIDTH
        elif self.console.width < _NARROWEST_WIDTH:
            self.console.width = _NARROWEST_WIDTH
        self.width = self.console.width
        self.glyphs = ASCII if self.console.options.ascii_only else UNICODE
        self.lines: list[Line] = []
        self._encoding = self.console.encoding

    def take(self) -> list[Line]:
        """Return the lines gathered so far, and start again with none."""
        lines = self.lines
        self.lines = []
        return lines

    def flush(self) -> None:
        """Write the lines gathered so far."""
        self.console.print(SegmentLines(self.take(), new_lines=True), crop=False, end="")

    def gap(self) -> None:
        """Add a blank line, unless it would be the first line."""
        if self.lines:
            self.lines.append([])

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        """Add a paragraph."""
        self.lines += self.paragraph(text, style, indent)

    def paragraph(self, text: str, style: str = "", indent: int = 0) -> list[Line]:
        """Return the lines of a text, wrapped with a hanging indent."""
        text = self._printable(text).rstrip()
        room = self.width - indent
        texts = [text] if cell_len(text) <= room else self._wrap(text, room - _HANGING_INDENT)
        parsed_style = Style.parse(style) if style else None
        margin = " " * indent
        lines = []
        for line in texts:
            finished = (margin + line).replace(_GLUE, " ").rstrip()
            lines.append([Segment(finished, parsed_style)] if finished else [])
            margin = " " * (indent + _HANGING_INDENT)
        return lines

    def height_of(self, text: str, width: int) -> int:
        """Return how many lines a text takes when it is wrapped to a width."""
        text = self._printable(text)
        return 1 if cell_len(text) <= width else len(self._wrap(text, width))

    def _wrap(self, text: str, width: int) -> list[str]:
        lines = Text(_glue_commands(text)).wrap(self.console, width, overflow="fold")
        return [line.plain for line in lines]

    def grid(self, columns: Sequence[Column | str], rows: Sequence[Sequence[Cell]]) -> None:
        """Add a table, whose last column wraps. A column may be given by its title alone."""
        from rich.box import Box  # an answer of sentences alone does not wait for these
        from rich.table import Table

        layouts = [Column(column) if isinstance(column, str) else column for column in columns]
        used = {
            index: column
            for index, column in enumerate(layouts)
            if column.width or any(row[index].text for row in rows)
        }
        if not used:
            return

        borders = ["    "] * 8
        borders[2] = self.glyphs.rule * 4  # a rule under the titles, and no other line
        table = Table(
            box=Box("\n".join(borders), ascii=True),
            show_header=any(column.title for column in used.values()),
            show_edge=False,
            padding=0,
            border_style="dim",
        )
        last = len(columns) - 1
        padded = [index != last and not column.tight for index, column in enumerate(layouts)]
        for index, column in used.items():
            wraps = index == last
            table.add_column(
                self._cell_text(Cell(column.title), padded[index]),
                justify="right" if column.right else "left",
                width=column.width_with_mark if column.width else None,
                no_wrap=not wraps,
                overflow="fold" if wraps else "crop",
            )
        for row in rows:
            table.add_row(*(self._cell_text(row[index], padded[index]) for index in used))
        self.lines += map(_finish_line, self.console.render_lines(table, pad=False))

    def rows(self, columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> None:
        """Add a table with no titles, in which every column but the last has a fixed width.

        Such rows do not depend on each other, so the shell's screen draws them one by one.
        """
        self.grid(columns, rows)

    def _cell_text(self, cell: Cell, is_padded: bool) -> Text:
        """Return a cell as rich's text. A changed cell gets a `*`, which shows without colour."""
        if cell.pieces:
            return Text(" ").join(self._cell_text(piece, is_padded) for piece in cell.pieces)
        text = _glue_commands(self._printable(cell.text).rstrip())
        if cell.changed and text:
            return Text(f"{text}*", f"{cell.style} bold")
        if is_padded:
            text += _GLUE  # in place of the `*`, so that the cells line up
        return Text(text, cell.style)

    def shorten(self, text: str, width: int) -> str:
        """Return a text cut to a width. The end is kept, since a name's end holds its number."""
        text = self._printable(text)
        if cell_len(text) <= width:
            return text
        end = text[-2:]
        start = chop_cells(text[: 2 * width], width - 1 - cell_len(end))[0]
        return start + self.glyphs.ellipsis + end

    def cut(self, text: str, width: int) -> str:
        """Return a text, or if it is wider than `width` its start and an ellipsis."""
        text = self._printable(text)
        if cell_len(text) <= width:
            return text
        return set_cell_size(text, max(width - 1, 0)) + self.glyphs.ellipsis

    def measure(self, text: str) -> int:
        """Return how wide a text is on the screen."""
        return cell_len(self._printable(text))

    def _printable(self, text: str) -> str:
        """Return a text with its controls, and whatever the encoding lacks, spelled out.

        This comes before any measuring, so that columns line up in any encoding.
        """
        text = escape_controls(text)
        if text.isascii():
            return text
        parts = text.replace(NO_BREAK_SPACE, _GLUE).split(_GLUE)
        encoded = (part.encode(self._encoding, "backslashreplace") for part in parts)
        return _GLUE.join(part.decode(self._encoding) for part in encoded)


def plain_screen(file: TextIO) -> Screen:
    """Return a screen that writes to a file, without colour whatever the environment."""
    return Screen(Console(file=file, color_system=None, legacy_windows=False))


def _glue_commands(text: str) -> str:
    """Return a text in which each short `command` stays on one line, so that it can be copied."""
    if "`" not in text:
        return text
    return re.sub(r"`[^`]{1,60}`", lambda command: command[0].replace(" ", _GLUE), text)


def _finish_line(line: Line) -> Line:
    """Return a line with its glue turned into spaces, and with no spaces at its end."""
    segments = [Segment(text.replace(_GLUE, " "), style) for text, style, _ in line]
    while segments and not segments[-1].text.strip():
        segments.pop()
    if segments:
        segments[-1] = segments[-1]._replace(text=segments[-1].text.rstrip())
    return segments
