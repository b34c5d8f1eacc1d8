"""What views are made of: cells, columns and glyphs."""

from typing import NamedTuple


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


class Column(NamedTuple):
    title: str = ""
    right: bool = False
    width: int = 0  # at least; without one, a column with no text is dropped
    tight: bool = False  # it is never marked as changed, and needs no room for that


def bar(glyphs: Glyphs, share: float, width: int) -> str:
    """Empty only at nothing, and full only at everything."""
    filled = round(share * width)
    if 0 < share < 1 < width:
        filled = min(max(filled, 1), width - 1)
    return glyphs.full * filled + glyphs.empty * (width - filled)
