"""A screen that lays out lines for the shell, and never writes them to the terminal."""

import io
from collections.abc import Sequence
from functools import lru_cache

from rich.console import Console

from .layout import Cell, Column
from .terminal import Line, Screen


class OffScreen(Screen):
    """Gathers lines, which its caller takes."""

    def __init__(self, width: int, height: int, encoding: str) -> None:
        sink = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
        super().__init__(Console(file=sink, width=width, height=height, legacy_windows=False))

    def flush(self) -> None:
        """Keep the lines, in place of writing them."""

    def rows(self, columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> None:
        """Add the rows one by one, so that only those that a command changed are drawn again."""
        for row in rows:
            self.lines += _drawn_row(self.width, self._encoding, tuple(columns), tuple(row))


@lru_cache(maxsize=256)
def _drawn_row(
    width: int, encoding: str, columns: tuple[Column, ...], row: tuple[Cell, ...]
) -> list[Line]:
    """Return the lines of one row of a table, on a screen of this width."""
    screen = OffScreen(width, height=1, encoding=encoding)
    screen.grid(columns, [row])
    return screen.take()
