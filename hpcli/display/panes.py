"""What `hp shell` shows above its prompt: the table in place, and the story running below it."""

from hpcli.rules.words import count

from .answer import Answer
from .offscreen import OffScreen
from .report import Report
from .sentences import STYLES
from .shrinking import Excerpt, Passage, Shrinker, split_long_lines
from .table import Table
from .terminal import Line, Screen

# The table leaves this many lines even to a shorter answer, so that its height stays the same.
_USUAL_STORY_LINES = 6
# It leaves only this many if it would otherwise have to fold away the rows of living foes.
_FEWEST_STORY_LINES = 3
_CAPTION_MARGINS = len("--  ")
_REST_CAPTION = "PgUp has the rest"
_SCROLLBACK_LINES = 2_000  # besides those of the latest answer


class Panes:
    """The table and the story, with a horizontal rule between them.

    The story is all that the shell has answered so far. It can take the whole screen.
    """

    def __init__(self, encoding: str = "utf-8") -> None:
        self._encoding = encoding
        self._width = 80
        self._height = 23
        self._earlier: list[Line] = []  # the story before the latest answer
        self._latest: list[Passage] = []
        self._page_start: int | None = None  # the top line, while the story has the whole screen
        self._report = Report()  # what the table shows
        self._cached_tables: dict[tuple[int, int], list[Line]] = {}  # by the room given
        self._cached_lines: list[Line] | None = None  # of the table and the story

    @property
    def _story(self) -> list[Line]:
        """The whole story, with nothing left out."""
        return self._earlier + self.latest_lines()

    def latest_lines(self) -> list[Line]:
        """Return the latest answer, with nothing left out."""
        lines = []
        for passage in self._latest:
            lines += passage.lines
        return lines

    @property
    def _usable_height(self) -> int:
        """How many lines the table and the story have together. The rule takes the other one."""
        return self._height - 1

    def screen(self) -> Screen:
        """Return an empty screen of the panes' size, on which to lay out lines."""
        return OffScreen(self._width, self._height, self._encoding)

    def resize(self, width: int, height: int) -> None:
        """Take a new size. The story is not laid out again, but lines too long are split."""
        if width != self._width:
            self._earlier = split_long_lines(self._earlier, width)
            for index, passage in enumerate(self._latest):
                lines = split_long_lines(passage.lines, width)
                self._latest[index] = passage._replace(lines=lines)
        if (width, height) != (self._width, self._height):
            self._cached_tables = {}
            self._cached_lines = None
        self._width = width
        self._height = height

    def show(self, report: Report) -> None:
        """Make the table show this report's party."""
        self._report = report
        self._cached_tables = {}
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
        request_lines = len(self.latest_lines()) - answer.request_start
        if request_lines > self._usable_height - len(self._table()):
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
        table = self._table()
        room = max(self._usable_height - len(table), 0)
        story = self._story_in(room)
        rule = self._rule(notice=_REST_CAPTION if story.is_cut else "")
        padding = _blank_lines(room - len(story.lines))
        return [*table, rule, *padding, *story.lines]

    def _story_in(self, room: int) -> Excerpt:
        """Return the end of the story, or the latest answer shrunk if even that is too long."""
        if len(self.latest_lines()) > room:
            return self._shrinker().shrink(room)
        story = self._story
        start = max(len(story) - room, 0)
        return Excerpt(story[start:])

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

    def _table(self) -> list[Line]:
        """Return the table, shortened to leave room for what is essential in the latest answer."""
        essential_lines = min(self._shrinker().essential_height(), self._usable_height // 2)
        # The table aims at `room` lines, and may take `most_room` to keep the details of foes.
        room = self._usable_height - max(essential_lines, _USUAL_STORY_LINES)
        most_room = self._usable_height - _FEWEST_STORY_LINES
        if self._shrinker().has_refusal():
            most_room = min(most_room, self._usable_height - essential_lines)
        if (room, most_room) not in self._cached_tables:
            self._cached_tables[room, most_room] = self._draw_table(room, most_room)
        return self._cached_tables[room, most_room]

    def _draw_table(self, room: int, most_room: int) -> list[Line]:
        """Return the lines of any notice about the party file, and then those of the table.

        Together they aim at `room` lines, and may take `most_room` to keep the details of foes.
        """
        screen = self.screen()
        report = self._report
        for event in report.events:
            screen.say(event.text, STYLES[event.kind])
        undrawn_rows = 0
        if report.party:
            table = Table(screen, report.party, report.before)
            notice_height = len(screen.lines)
            table.fit(room - notice_height, most_room - notice_height)
            undrawn_rows = table.draw(most_rows=self._usable_height)  # the rest would be cut off
        return self._cut_table(screen.take(), undrawn_rows)

    def _cut_table(self, table_lines: list[Line], undrawn_rows: int) -> list[Line]:
        """Return the table, with its end cut off if it would leave no line for the story.

        A last line then says how much is missing, with the `undrawn_rows` that were never laid out.
        """
        most_lines = max(self._usable_height - 1, 0)
        if len(table_lines) <= most_lines or most_lines <= 1:
            return table_lines[:most_lines]
        kept = table_lines[: most_lines - 1]
        screen = self.screen()
        more = count(len(table_lines) + undrawn_rows - len(kept), "more line")
        screen.say(f"`status` shows {more}.", "dim")
        return [*kept, screen.take()[0]]

    def _rule(self, caption: str = "", notice: str = "") -> Line:
        """Return a line across the screen, with any caption at its start and notice at its end."""
        screen = self.screen()
        dash = screen.glyphs.rule
        end = f" {notice} {dash}" if notice else ""
        room = max(screen.width - screen.measure(end), 0)
        start = ""
        if caption:
            start = f"{dash}{dash} {screen.cut(caption, room - _CAPTION_MARGINS)} "
        dashes = dash * (room - screen.measure(start))
        text = screen.cut(start + dashes + end, screen.width)
        screen.say(text, "dim")
        return screen.take()[0]


def _blank_lines(number: int) -> list[Line]:
    return [[]] * number
