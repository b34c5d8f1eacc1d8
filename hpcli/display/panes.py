"""What `hp shell` shows above its prompt: the table in place, and each line's answer below it."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from rich.console import Console
from rich.segment import Segment

from hpcli.model.words import count
from hpcli.story.event_kinds import kind_of

from .layout import Cell, Column
from .report import Report, draw
from .table import Table
from .terminal import Line, Screen

# The table leaves this many lines even to a shorter answer, so that its height stays the same.
_USUAL_STORY_LINES = 6
_FEWEST_STORY_LINES = 3  # which it leaves if it would otherwise have to leave out rows
_SCROLLBACK_LINES = 2_000  # besides those of the latest answer
_CAPTION_MARGINS = len("--  ")
_BLANK: Line = []
_GAP = Segment("  ")  # between sentences that share a line

_Kind = Literal["plain", "warning", "error"]


class _Passage(NamedTuple):
    """Some lines of an answer that belong together, such as one sentence."""

    lines: list[Line]
    kind: _Kind = "plain"


class Answer:
    """Gathers the passages that answer a line, or each line of a paste."""

    def __init__(self, screen: Screen) -> None:
        """`screen` is an empty one, on which the passages are laid out."""
        self._screen = screen
        self.passages: list[_Passage] = []
        self.last_echo = 0  # the index of the passage with which the last command starts
        self.is_request = False  # that command asked for something to read, such as help

    def echo(self, line: str) -> None:
        """Begin the answer to a command, with the line as it was typed."""
        self.last_echo = len(self.passages)
        self.is_request = False
        self.say(f"> {line}", "bold")

    def say(self, text: str, style: str = "", kind: _Kind = "plain") -> None:
        """Add a paragraph."""
        self.passages.append(_Passage(self._screen.paragraph(text, style), kind))

    def warn(self, warnings: str) -> None:
        """Add what a command wrote on standard error."""
        for line in warnings.splitlines():
            self.say(line, "yellow", "warning")

    def refuse(self, message: str) -> None:
        """Add an error's message, if there is one."""
        for line in message.splitlines():
            self.say(line, "red", "error")

    def quote(self, output: str) -> None:
        """Add what a command wrote on standard output, such as its help."""
        for line in output.splitlines():
            self._screen.say(line.expandtabs())
        self._add_request()

    def report(self, report: Report) -> None:
        """Add what a command reports: its text, its views, or else a sentence for each event.

        The party's table has its own pane, so it is added only if the command asked for it whole.
        """
        if report.text is not None:
            self.quote(f"{report.text}\n")
        elif report.whole or report.views or not report.table:
            draw(self._screen, report._replace(table=report.whole))
            self._add_request()
        else:
            for sentence in report.sentences():
                self.say(sentence.text, sentence.style)

    def _add_request(self) -> None:
        if lines := self._screen.take():
            self.passages.append(_Passage(lines))
            self.is_request = True


class Panes:
    """The table and the story, with a horizontal rule between them.

    The story is all that the shell has answered so far. It can take the whole screen.
    """

    def __init__(self, encoding: str = "utf-8") -> None:
        self._encoding = encoding
        self._width = 80
        self._height = 22  # of the table and the story together, without the rule
        self._earlier: list[Line] = []  # the story before the latest answer
        self._latest: list[_Passage] = []
        self._page_start: int | None = None  # the top line, while the story has the whole screen
        self._report = Report()  # what the table shows
        self._cached_lines: list[Line] | None = None  # of the table and the story

    @property
    def _story(self) -> list[Line]:
        return self._earlier + self.latest_lines()

    def latest_lines(self) -> list[Line]:
        """Return the latest answer, with nothing left out."""
        return _lines_of(self._latest)

    def screen(self) -> Screen:
        """Return an empty screen of the panes' width, on which to lay out lines."""
        return OffScreen(self._width, self._encoding)

    def resize(self, width: int, height: int) -> None:
        """Take a new size. The story is not laid out again, but lines too long are split."""
        if (width, height - 1) == (self._width, self._height):
            return
        self._width = width
        self._height = height - 1
        self._earlier = _split(self._earlier, width)
        self._latest = [_Passage(_split(lines, width), kind) for lines, kind in self._latest]
        self.show(self._report)

    def show(self, report: Report) -> None:
        """Make the table show this report's party."""
        self._report = report
        self._cached_lines = None

    def tell(self, answer: Answer) -> None:
        """Add an answer to the story.

        It takes the whole screen only if it was a request for something to read, and does not fit.
        """
        self._earlier = self._story[-_SCROLLBACK_LINES:]
        self._latest = answer.passages
        self._page_start = None
        self._cached_lines = None
        request = _lines_of(answer.passages[answer.last_echo :])
        if answer.is_request and len(self._table()) + len(request) > self._height:
            self._page_start = len(self._story) - len(request)

    def remark(self, texts: Iterable[str]) -> None:
        """Add dim paragraphs to the story, without moving a page that is being read."""
        screen = self.screen()
        if lines := [line for text in texts for line in screen.paragraph(text, "dim")]:
            self._earlier = self._story
            self._latest = [_Passage(lines)]
            self._cached_lines = None

    def scroll(self, pages: int) -> None:
        """Page through the story, backwards if negative. Past its end the table comes back."""
        page_height = max(self._height, 1)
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
            return self._page(self._page_start)
        if self._cached_lines is None:
            table = self._table()
            room = max(self._height - len(table), 0)
            story, notice = self._story_in(room)
            padding = [_BLANK] * (room - len(story))
            self._cached_lines = [*table, self._rule(notice), *padding, *story]
        return self._cached_lines

    def _page(self, start: int) -> list[Line]:
        """Return a whole page of the story, above a rule that names the keys for paging."""
        page = self._story[start : start + self._height]
        keys = "PgUp for earlier, Esc for the table"
        if lines_left := len(self._story) - start - len(page):
            keys = f"PgDn for {count(lines_left, 'more line')}, {keys}"
        padding = [_BLANK] * (self._height - len(page))
        return [*page, *padding, self._rule(keys)]

    def _story_in(self, room: int) -> tuple[list[Line], str]:
        """Return the end of the story, and a notice if some of the latest answer is cut.

        An answer that is too long loses its start, except for its errors and warnings.
        """
        if len(self.latest_lines()) <= room:
            return _last(self._story, room), ""
        plain = self._run_together("plain")
        warnings = self._run_together("warning")
        alerts = self._run_together("error") + warnings
        shown = _last(plain, room - len(alerts)) + alerts[:room]
        if warnings and len(alerts) > room:
            return shown, "PgUp has the rest, with more warnings"
        if len(plain) + len(alerts) > room:
            return shown, "PgUp has the rest"
        return shown, ""

    def _run_together(self, kind: _Kind) -> list[Line]:
        """Return the latest answer's passages of one kind. Short ones share a line if they fit."""
        lines: list[Line] = []
        previous_was_short = False
        for passage in self._latest:
            if passage.kind != kind:
                continue
            is_short = len(passage.lines) == 1
            joined = [*lines[-1], _GAP, *passage.lines[0]] if lines else []
            if is_short and previous_was_short and Segment.get_line_length(joined) <= self._width:
                lines[-1] = joined
            else:
                lines += passage.lines
            previous_was_short = is_short
        return lines

    def _table(self) -> list[Line]:
        """Return any notice about the party file, and the table.

        They give up to half of the screen to errors and warnings.
        """
        alerts = self._run_together("error") + self._run_together("warning")
        with_their_command = min(len(alerts) + 1, self._height // 2)
        story_lines = max(with_their_command, _FEWEST_STORY_LINES)

        screen = self.screen()
        report = self._report
        for event in report.events:
            screen.say(event.text, kind_of(event).style)
        if report.party:
            room = self._height - len(screen.lines)
            table = Table(screen, report.party, report.before)
            table.fit(room - max(story_lines, _USUAL_STORY_LINES), room - story_lines)
            table.draw()
        # On a tiny screen even a table with no rows is too tall. The story keeps a line.
        return screen.take()[: max(self._height - 1, 0)]

    def _rule(self, caption: str) -> Line:
        """Return a line across the screen, with any caption near its start."""
        screen = self.screen()
        dash = screen.glyphs.rule
        start = ""
        if caption:
            start = f"{dash}{dash} {screen.cut(caption, screen.width - _CAPTION_MARGINS)} "
        return screen.paragraph(start.ljust(screen.width, dash), "dim")[0]


class OffScreen(Screen):
    """Gathers lines for the shell, which takes them. Nothing is written to the terminal."""

    def __init__(self, width: int, encoding: str) -> None:
        sink = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
        # Rich heeds the width in a dumb terminal only if it is given a height too.
        super().__init__(Console(file=sink, width=width, height=1, legacy_windows=False))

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
    screen = OffScreen(width, encoding)
    screen.grid(columns, [row])
    return screen.take()


def _lines_of(passages: Iterable[_Passage]) -> list[Line]:
    return [line for passage in passages for line in passage.lines]


def _last(lines: list[Line], number: int) -> list[Line]:
    return lines[-number:] if number > 0 else []


def _split(lines: list[Line], width: int) -> list[Line]:
    """Return the lines, with each that is wider than `width` cut into pieces that fit."""
    width = max(width, 1)
    pieces = []
    for line in lines:
        length = Segment.get_line_length(line)
        if length <= width:
            pieces.append(line)
        else:
            pieces.extend(Segment.divide(line, range(width, length + width, width)))
    return pieces
