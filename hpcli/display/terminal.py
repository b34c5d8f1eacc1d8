"""The screen, drawn with rich.

Lines are laid out here and handed over as segments. That measures each cell once, and nothing that a
user wrote is ever read as markup.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from .layout import ASCII, UNICODE, Cell, Row
from .text import harmless

Span = tuple[str, str]  # text and style

_GAP = 2
_HANGING = 2  # the indent of a wrapped sentence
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
        for number, line in enumerate(_wrap(self._safe(text), self.width - indent, _HANGING)):
            self._line([(" " * (indent + _HANGING * bool(number)), ""), (line, style)])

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
        *widths, last = self._widths(titles, rows)
        start = sum(width + _GAP for width in widths if width)
        cramped = self.width - start < min(last, _NARROWEST_COLUMN)
        heading = [Cell(title.removeprefix(">"), "bold") for title in titles]
        if any(cell.text for cell in heading):
            last = 0 if cramped else last
            self._row(self._columns(titles, widths, heading), heading[-1] if last else Cell())
            self._line([(self.glyphs.rule * min(start + (last or -_GAP), self.width), "dim")])
        unnamed = takewhile(lambda pair: not pair[0].text, zip(heading, widths, strict=False))
        indent = sum(width + _GAP for _, width in unnamed if width) + _GAP
        for row in rows:
            self._row(self._columns(titles, widths, row.cells), row.cells[-1], indent if cramped else None)
            if row.below:
                self.say(row.below, "dim", indent=4)

    def _widths(self, titles: Sequence[str], rows: Sequence[Row]) -> list[int]:
        widths = []
        for column, title in enumerate(titles):
            widest = max((cell_len(self._safe(row.cells[column].text)) for row in rows), default=0)
            widths.append(widest and max(widest, len(title.removeprefix(">"))))
        return widths

    def _columns(self, titles: Sequence[str], widths: list[int], cells: Sequence[Cell]) -> list[Span]:
        spans = []
        for title, width, cell in zip(titles, widths, cells, strict=False):
            if width:
                text = self._safe(cell.text)
                padding = width - cell_len(text)
                before = padding if title.startswith(">") else 0
                marked, style = _marked(cell._replace(text=text))
                after = padding - before + _GAP - len(marked) + len(text)
                spans += [(" " * before, ""), (marked, style), (" " * after, "")]
        return spans

    def _row(self, spans: list[Span], last: Cell, indent: int | None = None) -> None:
        """With an `indent`, the last column has no room: its text follows the row's, or goes under it."""
        text, style = _marked(last._replace(text=self._safe(last.text)))
        if text and indent is not None:
            spans = [*_trimmed(spans), (" " * _GAP, "")]
            if _width(spans) + cell_len(text) > self.width:
                self._line(spans)
                spans = [(" " * indent, "")]
        start = _width(spans)
        for line in _wrap(text, self.width - start):
            self._line([*spans, (line, style)])
            spans = [(" " * start, "")]

    def _line(self, spans: list[Span]) -> None:
        for text, style in _trimmed(spans):
            self._segments.append(Segment(text, Style.parse(style) if style and text else None))
        self._segments.append(Segment.line())

    def _safe(self, text: str) -> str:
        """Escaped before it is measured, so that columns line up in any encoding."""
        text = harmless(text)
        return (
            text if text.isascii() else text.encode(self._encoding, "backslashreplace").decode(self._encoding)
        )


def _trimmed(spans: list[Span]) -> list[Span]:
    return list(dropwhile(lambda span: not span[0].strip(), reversed(spans)))[::-1]


def _width(spans: list[Span]) -> int:
    return cell_len("".join(text for text, _ in spans))


def _marked(cell: Cell) -> Span:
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
