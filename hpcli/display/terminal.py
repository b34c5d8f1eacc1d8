"""The screen, drawn with rich. It is handed `Text`, so nothing that a user wrote is read as markup."""

import re
from collections.abc import Sequence

from rich.box import Box
from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from .layout import ASCII, UNICODE, Cell, Column
from .text import escape_controls

Line = list[Segment]

_NARROWEST, _USUAL_WIDTH = 20, 80
_HANGING = 2  # the indent of a wrapped sentence
_GLUE = "\u2800"  # a blank that rich neither breaks at nor strips, and measures without its Unicode tables


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means "refused"


class Screen:
    """Lines that are gathered, and then written at once."""

    def __init__(self, console: Console | None = None) -> None:
        self.console = console or _Console(highlight=False, markup=False, emoji=False)
        if self.console.width < _NARROWEST:
            self.console.width = (
                _NARROWEST if self.console.width > 0 else _USUAL_WIDTH
            )  # 0 means unknown
        self.width = self.console.width
        self.glyphs = ASCII if self.console.options.ascii_only else UNICODE
        self.lines: list[Line] = []
        self._encoding = self.console.encoding

    def take(self) -> list[Line]:
        taken, self.lines = self.lines, []
        return taken

    def flush(self) -> None:
        segments = [segment for line in self.take() for segment in (*line, Segment.line())]
        self.console.print(Segments(segments), crop=False, end="")

    def gap(self) -> None:
        """A blank line between two blocks."""
        if self.lines:
            self.lines.append([])

    def height_of(self, text: str, width: int) -> int:
        return 1 if self.measure(text) <= width else len(self._wrapped(self.safe(text), width))

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        """A paragraph, wrapped."""
        text, room = self.safe(text).rstrip(), self.width - indent
        lines = [text] if cell_len(text) <= room else self._wrapped(text, room - _HANGING)
        for number, line in enumerate(lines):
            margin = " " * (indent + _HANGING * bool(number))
            self.lines.append(
                _trimmed([Segment(margin + line, Style.parse(style) if style else None)])
            )

    def _wrapped(self, text: str, width: int) -> list[str]:
        return [
            line.plain for line in Text(_glued(text)).wrap(self.console, width, overflow="fold")
        ]

    def grid(self, columns: Sequence[Column | str], rows: Sequence[Sequence[Cell]]) -> None:
        """A table, whose last column wraps."""
        declared = (Column(column) if isinstance(column, str) else column for column in columns)
        shown = {
            i: column
            for i, column in enumerate(declared)
            if column.width or any(row[i].text for row in rows)
        }
        if not shown:
            return
        last, titled = len(columns) - 1, any(column.title for column in shown.values())
        table = Table(
            box=self._box(), show_header=titled, show_edge=False, padding=0, border_style="dim"
        )
        for index, column in shown.items():
            table.add_column(
                self._text(Cell(column.title), column, wraps=index == last),
                justify="right" if column.right else "left",
                width=column.width + (not column.tight) if column.width else None,
                no_wrap=index != last,
                overflow="fold" if index == last else "crop",
            )
        for row in rows:
            table.add_row(
                *(self._text(row[i], column, wraps=i == last) for i, column in shown.items())
            )
        self.lines += map(_trimmed, self.console.render_lines(table, pad=False))

    def _box(self) -> Box:
        """A rule under the headings, and no other line."""
        return Box(
            "\n".join(self.glyphs.rule * 4 if row == 2 else "    " for row in range(8)), ascii=True
        )

    def _text(self, cell: Cell, column: Column, *, wraps: bool) -> Text:
        """A changed cell stands out with or without colour."""
        text = _glued(self.safe(cell.text).rstrip())
        if cell.changed and text:
            return Text(f"{text}*", f"{cell.style} bold")
        return Text(text if wraps or column.tight else text + _GLUE, cell.style)

    def shorten(self, text: str, width: int) -> str:
        """Cut the middle out of a text that is too wide, since a name's end holds its number."""
        text = self.safe(text)
        if cell_len(text) <= width:
            return text
        return (
            chop_cells(text[: 2 * width], width - 1 - cell_len(text[-2:]))[0]
            + self.glyphs.more
            + text[-2:]
        )

    def measure(self, text: str) -> int:
        return cell_len(self.safe(text))

    def safe(self, text: str) -> str:
        """Escaped before it is measured, so that columns line up in any encoding."""
        if text.isascii():
            return escape_controls(text)
        text = escape_controls(text).replace("\u00a0", _GLUE)
        return _GLUE.join(
            part.encode(self._encoding, "backslashreplace").decode(self._encoding)
            for part in text.split(_GLUE)
        )


def _glued(text: str) -> str:
    """A `command` stays on one line, where it can be copied."""
    return (
        re.sub(r"`[^`]{1,60}`", lambda command: command[0].replace(" ", _GLUE), text)
        if "`" in text
        else text
    )


def _trimmed(line: Line) -> Line:
    line = [Segment(text.replace(_GLUE, " "), style) for text, style, _ in line]
    while line and not line[-1].text.strip():
        line.pop()
    return [*line[:-1], Segment(line[-1].text.rstrip(), line[-1].style)] if line else []
