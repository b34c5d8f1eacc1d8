"""The screen, drawn with rich.

Lines are laid out here and handed over as segments. That measures each cell once, and nothing that a
user wrote is ever read as markup.
"""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from .layout import ASCII, UNICODE, Cell, Row
from .text import harmless

_GAP = 2
_NARROWEST_COLUMN = 24  # with less room than this, a last column goes under its row
_WORD = re.compile(r"\s*(?:`[^`]*`\S*|\S+)")  # a `command` stays on one line


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means "refused"


class Terminal:
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or _Console(highlight=False, markup=False, emoji=False)
        self.width = max(self.console.width, 20)
        self.glyphs = ASCII if self.console.options.ascii_only else UNICODE
        self._encoding = self.console.encoding
        self._segments: list[Segment] = []

    def flush(self) -> None:
        self.console.print(Segments(self._segments), crop=False, end="")
        self._segments = []

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        hanging = 2
        for number, line in enumerate(_wrap(self._safe(text), self.width - indent, hanging)):
            self._line([(" " * (indent + hanging * bool(number)), ""), (line, style)])

    def shorten(self, text: str, width: int) -> str:
        text = self._safe(text)
        if cell_len(text) <= width:
            return text
        return chop_cells(text, width - 1 - cell_len(text[-2:]))[0] + self.glyphs.more + text[-2:]

    def fits(self, titles: Sequence[str], rows: Sequence[Row], *, whole: bool = False) -> bool:
        *fixed, last = self._widths(titles, rows)
        rest = min(last, _NARROWEST_COLUMN) if whole else 0
        return sum(width + _GAP for width in fixed if width) + (rest or -1) <= self.width

    def grid(self, titles: Sequence[str], rows: Sequence[Row]) -> None:
        widths = self._widths(titles, rows)
        start = sum(width + _GAP for width in widths[:-1] if width)
        if any(title.removeprefix(">") for title in titles):
            heading = [Cell(title.removeprefix(">"), "bold") for title in titles]
            if not widths[-1] or start + len(heading[-1].text) > self.width:
                heading[-1] = Cell()
            self._row(titles, widths, Row(heading))
            self._line([(self.glyphs.rule * min(start + (widths[-1] or -_GAP), self.width), "dim")])
        for row in rows:
            self._row(titles, widths, row)

    def _widths(self, titles: Sequence[str], rows: Sequence[Row]) -> list[int]:
        widths = []
        for column, title in enumerate(titles):
            widest = max((cell_len(self._safe(row.cells[column].text)) for row in rows), default=0)
            widths.append(widest and max(widest, len(title.removeprefix(">"))))
        return widths

    def _row(self, titles: Sequence[str], widths: list[int], row: Row) -> None:
        *cells, last = row.cells
        spans, start = [], 0
        for title, width, cell in zip(titles, widths, cells, strict=False):
            if width:
                text = self._safe(cell.text)
                padding = width - cell_len(text)
                before = padding if title.startswith(">") else 0
                marked, style = _marked(cell._replace(text=text))
                after = padding - before + _GAP - len(marked) + len(text)
                spans += [(" " * before, ""), (marked, style), (" " * after, "")]
                start += width + _GAP
        text, style = _marked(last._replace(text=self._safe(last.text)))
        if text and self.width - start < min(cell_len(text), _NARROWEST_COLUMN):
            # No room in its column: it takes that of the empty cells before it, or else the next line.
            while spans and not spans[-1][0].strip():
                start -= len(spans.pop()[0])
            spans.append((" " * _GAP, ""))
            start += _GAP
            if start + cell_len(text) > self.width:
                self._line(spans)
                spans, start = [(" " * 8, "")], 8
        for line in _wrap(text, self.width - start):
            self._line([*spans, (line, style)])
            spans = [(" " * start, "")]
        if row.below:
            self.say(row.below, "dim", indent=4)

    def _line(self, spans: list[tuple[str, str]]) -> None:
        while spans and not spans[-1][0].strip():
            spans.pop()
        self._segments += (
            Segment(text, Style.parse(style) if style else None) for text, style in spans if text
        )
        self._segments.append(Segment.line())

    def _safe(self, text: str) -> str:
        """Escaped before it is measured, so that columns line up in any encoding."""
        text = harmless(text)
        return (
            text if text.isascii() else text.encode(self._encoding, "backslashreplace").decode(self._encoding)
        )


def _marked(cell: Cell) -> tuple[str, str]:
    """A changed cell stands out with or without colour."""
    return (f"{cell.text}*", f"{cell.style} bold") if cell.changed and cell.text else (cell.text, cell.style)


def _wrap(text: str, width: int, hanging: int = 0) -> Iterator[str]:
    if not text or cell_len(text) <= width:
        yield text
        return
    line, room = "", width
    for word in _WORD.findall(text):
        if line and cell_len(line + word) > room:
            yield line
            line, room, word = "", width - hanging, word.lstrip()
        line += word
        if cell_len(line) > room:
            *whole, line = chop_cells(line, width - hanging)
            room = width - hanging
            yield from whole
    yield line
