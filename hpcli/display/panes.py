"""What `hp shell` shows above its prompt: the table in place, and the story running below it."""

import io
from collections.abc import Iterable

from rich.console import Console
from rich.segment import Segment

from hpcli.rules.words import count

from . import table
from .report import Report
from .sentences import STYLES
from .terminal import Line, Screen

# The table leaves this many lines even to a shorter answer, so that its height stays the same.
_USUAL_STORY_LINES = 6
# The table folds further to make room for an answer of up to this many lines.
_MOST_STORY_LINES = 10
_SCROLLBACK_LINES = 2_000  # besides those of the latest answer


class _OffScreen(Screen):
    """A screen whose lines are only ever taken."""

    def flush(self) -> None:
        """Keep the lines, in place of writing them."""


class Panes:
    """The table and the story, with a rule between them. The story can take the whole screen."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self._encoding = encoding
        self._width = 80
        self._height = 23
        self._story: list[Line] = []
        self._answer_start = 0  # where in the story the latest answer starts
        self._page_start: int | None = None  # the top line, while the story has the whole screen
        self._report = Report()  # what the table shows
        self._cached_table: list[Line] | None = None
        self._cached_table_room = 0

    @property
    def _usable_height(self) -> int:
        """The lines for the table and the story, which is all but the rule."""
        return self._height - 1

    def screen(self) -> Screen:
        """Return an empty screen of the panes' size, on which to lay out lines."""
        sink = io.TextIOWrapper(io.BytesIO(), encoding=self._encoding)
        console = Console(file=sink, width=self._width, height=self._height, legacy_windows=False)
        return _OffScreen(console)

    def resize(self, width: int, height: int) -> None:
        """Take a new size. The story is not laid out again, but lines too long are split."""
        if width != self._width:
            earlier = _split_long_lines(self._story[: self._answer_start], width)
            latest = _split_long_lines(self._story[self._answer_start :], width)
            self._story = earlier + latest
            self._answer_start = len(earlier)
            self._cached_table = None
        self._width = width
        self._height = height

    def show(self, report: Report) -> None:
        """Make the table show this report's party."""
        self._report = report
        self._cached_table = None

    def tell(self, answer: list[Line]) -> None:
        """Add a command's answer to the story. If it does not fit, it takes the whole screen."""
        self._story = self._story[-_SCROLLBACK_LINES:]
        self._answer_start = len(self._story)
        self._story += answer
        room = self._usable_height - len(self._table_lines())
        if len(answer) > room:
            self._page_start = self._answer_start
        else:
            self._page_start = None

    def add(self, lines: list[Line]) -> None:
        """Add lines to the story, without moving a page that is being read."""
        self._story += lines

    def scroll(self, pages: int) -> None:
        """Page through the story, backwards if negative. Past its end the table comes back."""
        page_height = max(self._usable_height, 1)
        last_page_start = max(len(self._story) - page_height, 0)
        if self._page_start is None:
            if pages < 0:
                self._page_start = last_page_start
        elif pages > 0 and self._page_start >= last_page_start:
            self._page_start = None
        else:
            self._page_start = max(self._page_start + pages * page_height, 0)

    def back(self) -> None:
        """Stop paging, and show the table again."""
        self._page_start = None

    def lines(self) -> list[Line]:
        """Return the lines that fill the panes now."""
        if self._page_start is None:
            return self._table_and_story()
        return self._story_page(self._page_start)

    def _table_and_story(self) -> list[Line]:
        """Return the table, a rule, and as much of the story's end as fits, but at least a line."""
        most_table_lines = max(self._usable_height - 1, 0)
        table_lines = self._table_lines()[:most_table_lines]
        room = max(self._usable_height - len(table_lines), 0)
        start = max(len(self._story) - room, 0)
        story = self._story[start:]
        padding = _blank_lines(room - len(story))
        return [*table_lines, self._rule(), *padding, *story]

    def _story_page(self, start: int) -> list[Line]:
        """Return a whole page of the story, above a rule that names the keys for paging."""
        page = self._story[start : start + self._usable_height]
        lines_left = len(self._story) - start - len(page)
        keys = "PgUp for earlier, Esc for the table"
        if lines_left:
            keys = f"PgDn for {count(lines_left, 'more line')}, {keys}"
        padding = _blank_lines(self._usable_height - len(page))
        return [*page, *padding, self._rule(keys)]

    def _table_lines(self) -> list[Line]:
        """Return the table, folded to leave room for the latest answer."""
        answer_lines = len(self._story) - self._answer_start
        story_lines = _USUAL_STORY_LINES
        if _USUAL_STORY_LINES < answer_lines <= _MOST_STORY_LINES:
            story_lines = answer_lines
        room = self._usable_height - story_lines
        if self._cached_table is None or self._cached_table_room != room:
            self._cached_table = self._draw_table(room)
            self._cached_table_room = room
        return self._cached_table

    def _draw_table(self, room: int) -> list[Line]:
        """Return any notice about the party file, and then the table, folded to `room` lines."""
        screen = self.screen()
        report = self._report
        for event in report.events:
            screen.say(event.text, STYLES[event.kind])
        if report.party:
            table.draw(screen, report.party, report.before, room=room - len(screen.lines))
        return screen.take()

    def _rule(self, caption: str = "") -> Line:
        """Return a horizontal line across the screen, with any caption near its start."""
        screen = self.screen()
        dash = screen.glyphs.rule
        text = ""
        if caption:
            text = f"{dash}{dash} {caption} "
        text = text.ljust(screen.width, dash)
        screen.say(text[: screen.width], "dim")
        return screen.take()[0]


def _blank_lines(number: int) -> list[Line]:
    return [[]] * number


def _split_long_lines(lines: Iterable[Line], width: int) -> list[Line]:
    """Return the lines, with each that is wider than `width` cut into pieces that fit."""
    piece_width = max(width, 1)
    pieces = []
    for line in lines:
        length = Segment.get_line_length(line)
        if length <= width:
            pieces.append(line)
        else:
            cuts = range(piece_width, length + width, piece_width)
            pieces.extend(Segment.divide(line, cuts))
    return pieces
