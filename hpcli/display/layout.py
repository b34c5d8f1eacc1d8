"""What views are made of: cells, rows and glyphs, and the screen that takes them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol


class Glyphs(NamedTuple):
    full: str
    empty: str
    pip: str
    no_pip: str
    up: str
    dot: str
    rule: str
    more: str
    levels: str  # a column, from empty to full


UNICODE = Glyphs("█", "░", "●", "○", "▶", "·", "─", "…", " ▁▂▃▄▅▆▇█")
ASCII = Glyphs("#", ".", "x", ".", ">", "-", "-", "~", " _#")


class Cell(NamedTuple):
    text: str = ""
    style: str = ""
    changed: bool = False


class Row(NamedTuple):
    cells: Sequence[Cell]
    below: str = ""


class Screen(Protocol):
    width: int
    glyphs: Glyphs

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        """A paragraph, wrapped."""

    def grid(self, titles: Sequence[str], rows: Sequence[Row]) -> None:
        """A table. Empty columns are dropped, a title after `>` aligns right, and the last column wraps."""

    def fits(self, titles: Sequence[str], rows: Sequence[Row], *, whole: bool = False) -> bool:
        """Whether a table fits the width: without its last column, or `whole`."""

    def shorten(self, text: str, width: int) -> str:
        """Cut the middle out of a text that is too wide, since a name's end holds its number."""


View = Callable[[Screen], None]


def bar(glyphs: Glyphs, share: float, width: int) -> str:
    """Empty only at nothing, and full only at everything."""
    filled = round(share * width)
    if 0 < share < 1 < width:
        filled = min(max(filled, 1), width - 1)
    return glyphs.full * filled + glyphs.empty * (width - filled)
