"""What views are made of: text that is safe to print, cells, columns, glyphs and bars."""

import re
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from hpcli.model.containers import Struct

NO_BREAK_SPACE = "\u00a0"

# Control characters, line separators, direction overrides, and the stand-ins for undecodable bytes.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def escape_controls(text: str) -> str:
    """Return the text as one line, with each control character spelled out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: ascii(match[0]).strip("'"), text)


def escape_controls_by_line(text: str) -> str:
    """Return the text with its control characters spelled out, except for the newlines."""
    return "\n".join(map(escape_controls, text.split("\n")))


def no_break(text: str) -> str:
    """Return the text with no-break spaces, so that the screen keeps it on one line."""
    return text.replace(" ", NO_BREAK_SPACE)


class Glyphs(Struct):
    """The characters to draw with."""

    full: str  # the filled part of a bar
    empty: str  # the rest of a bar
    up: str  # marks whose turn it is
    dot: str  # separates items
    rule: str  # a horizontal line
    ellipsis: str
    arrow: str  # between a value and what it becomes
    levels: str  # one character of a chart's column, from empty to full


UNICODE = Glyphs(
    full="█",
    empty="░",
    up="▶",
    dot="·",
    rule="─",
    ellipsis="…",
    arrow="→",
    levels=" ▁▂▃▄▅▆▇█",
)
ASCII = Glyphs(
    full="#",
    empty=".",
    up=">",
    dot="-",
    rule="-",
    ellipsis="~",
    arrow="->",
    levels=" _#",
)


class Cell(NamedTuple):
    """One cell of a grid."""

    text: str = ""
    style: str = ""
    changed: bool = False  # it is drawn in bold, with a `*`
    pieces: tuple["Cell", ...] = ()  # the words of `text`, where each has a style of its own

    @property
    def marked_text(self) -> str:
        """The text, with the `*` of a changed cell."""
        return f"{self.text}*" if self.changed else self.text


class Column(NamedTuple):
    """One column of a grid."""

    title: str = ""
    right: bool = False  # its text is aligned to the right
    width: int = 0  # 0 fits the column to its text, and drops it if it has none
    tight: bool = False  # its cells are never marked as changed, so it needs no room for a `*`

    @property
    def width_with_mark(self) -> int:
        """The width, with any room for the `*` of a changed cell."""
        return self.width if self.tight else self.width + 1


def bar(glyphs: Glyphs, share: float, width: int) -> str:
    """Return a bar that is filled to `share`. It is empty only at 0, and full only at 1."""
    filled = round(share * width)
    if 0 < share < 1 and width > 1:
        filled = clamp(filled, 1, width - 1)
    return glyphs.full * filled + glyphs.empty * (width - filled)


def clamp(number: int, least: int, most: int) -> int:
    return min(max(number, least), most)


def split_into_runs(numbers: Sequence[int], most_runs: int) -> list[Sequence[int]]:
    """Cut the numbers into at most `most_runs` runs of one length. The last may be shorter."""
    length = ceil(len(numbers) / most_runs)
    return [numbers[start : start + length] for start in range(0, len(numbers), length)]
