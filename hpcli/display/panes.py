"""What `hp shell` shows above its prompt: the table in place, and the story running below it."""

import io

from rich.console import Console

from hpcli.rules.words import count

from . import table
from .answer import Answer
from .layout import clamp
from .report import Report
from .sentences import STYLES
from .shrinking import Passage, Shrinker, Shrunk, split_long_lines
from .terminal import Line, Screen

# The table leaves this many lines even to a shorter answer, so that its height stays the same.
_USUAL_STORY_LINES = 6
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
        self._earlier: list[Line] = []  # the story before the latest answer
        self._latest: list[Passage] = []
        self._page_start: int | None = None  # the top line, while the story has the whole screen
        self._report = Report()  # what the table shows
        self._cached_lines: list[Line] | None = None  # of the table and the story

    @property
    def _story(self) -> list[Line]:
        """The whole story, with nothing left out."""
        return self._earlier + self._latest_lines()

    def _latest_lines(self) -> list[Line]:
        lines = []
        for passage in self._latest:
            lines += passage.lines
        return lines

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
            self._earlier = split_long_lines(self._earlier, width)
            for index, passage in enumerate(self._latest):
                lines = split_long_lines(passage.lines, width)
                self._latest[index] = passage._replace(lines=lines)
        if (width, height) != (self._width, self._height):
            self._cached_lines = None
        self._width = width
        self._height = height

    def show(self, report: Report) -> None:
        """Make the table show this report's party."""
        self._report = report
        self._cached_lines = None

    def tell(self, answer: Answer) -> None:
        """Add an answer to the story.

        It takes the whole screen only if it was a request for something to read, and does not fit.
        """
        self._earlier = self._story[-_SCROLLBACK_LINES:]
        self._latest = list(answer.passages)
        self._page_start = None
        self._cached_lines = None
        if answer.request_start is None:
            return
        request_lines = len(self._latest_lines()) - answer.request_start
        if request_lines > self._usable_height - len(self._table_lines()):
            self._page_start = len(self._earlier) + answer.request_start

    def add(self, lines: list[Line]) -> None:
        """Add lines to the story, without moving a page that is being read."""
        if not lines:
            return
        self._earlier = self._story
        self._latest = [Passage(lines, is_sentence=False)]
        self._cached_lines = None

    def scroll(self, pages: int) -> None:
        """Page through the story, backwards if negative. Past its end the table comes back."""
        page_height = max(self._usable_height, 1)
        last_page_start = max(len(self._story) - page_height, 0)
        if self._page_start is None:
            if pages < 0:
                self._page_start = min(last_page_start, len(self._earlier))
        elif pages > 0 and self._page_start >= last_page_start:
            self._page_start = None
        else:
            self._page_start = max(self._page_start + pages * page_height, 0)

    def back(self) -> None:
        """Stop paging, and show the table again."""
        self._page_start = None

    def lines(self) -> list[Line]:
        """Return the lines that fill the panes now."""
        if self._page_start is not None:
            return self._story_page(self._page_start)
        if self._cached_lines is None:
            self._cached_lines = self._table_and_story()
        return self._cached_lines

    def _table_and_story(self) -> list[Line]:
        """Return the table, a rule, and what fits of the story, which is at least a line."""
        most_table_lines = max(self._usable_height - 1, 0)
        table_lines = self._table_lines()[:most_table_lines]
        room = max(self._usable_height - len(table_lines), 0)
        story = self._story_in(room)
        caption = ""
        if story.left_out:
            caption = f"PgUp for {count(story.left_out, 'more line')}"
        padding = _blank_lines(room - len(story.lines))
        return [*table_lines, self._rule(caption), *padding, *story.lines]

    def _story_in(self, room: int) -> Shrunk:
        """Return the end of the story, or the latest answer shrunk if even that is too long."""
        if len(self._latest_lines()) > room:
            return self._shrinker().shrink(room)
        story = self._story
        start = max(len(story) - room, 0)
        return Shrunk(story[start:], left_out=0)

    def _shrinker(self) -> Shrinker:
        return Shrinker(self._latest, self._width, self.screen().glyphs.ellipsis)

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
        """Return the table, folded to leave room for what is essential in the latest answer."""
        essential_lines = self._shrinker().essential_height()
        story_lines = clamp(essential_lines, _USUAL_STORY_LINES, self._usable_height // 2)
        return self._draw_table(self._usable_height - story_lines)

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
