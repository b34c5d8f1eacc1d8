"""What `hp shell` shows above its prompt: the table in place, and the story running below it."""

import io
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.segment import Segment

from hpcli.rules.words import count

from . import table
from .report import Report
from .sentences import STYLES
from .terminal import Line, Screen

_STORY_LINES = 6  # that the table leaves even to a shorter answer, so that its height stays put
_LONGEST_BESIDE_TABLE = 10  # lines of an answer for which the table still folds further
_REMEMBERED = 2_000  # lines, besides those of the latest answer


class _Gathering(Screen):
    def flush(self) -> None:
        """The lines are taken, never written."""


class Panes:
    def __init__(self, encoding: str = "utf-8") -> None:
        self._encoding = encoding
        self._width, self._height = 80, 23
        self._story: list[Line] = []
        self._latest = 0  # where the latest answer starts
        self._top: int | None = None  # the first line shown, while the story has the whole screen
        self._watched = Report()
        self._table: tuple[int, list[Line]] | None = (
            None  # as last drawn, with the room that it had
        )

    def screen(self) -> Screen:
        sink = io.TextIOWrapper(io.BytesIO(), encoding=self._encoding)
        return _Gathering(
            Console(file=sink, width=self._width, height=self._height, legacy_windows=False)
        )

    def resize(self, width: int, height: int) -> None:
        """What is told already is not laid out anew, but cut where it would not fit."""
        if width != self._width:
            earlier, latest = (
                list(_cut(part, width))
                for part in (self._story[: self._latest], self._story[self._latest :])
            )
            self._story, self._latest, self._table = earlier + latest, len(earlier), None
        self._width, self._height = width, height

    def show(self, watched: Report) -> None:
        self._watched, self._table = watched, None

    def tell(self, answer: list[Line]) -> None:
        """An answer that does not fit under the table takes the screen, from its first line."""
        self._story = self._story[-_REMEMBERED:]
        self._latest = len(self._story)
        self._story += answer
        self._top = (
            self._latest if len(answer) > self._height - 1 - len(self._drawn_table()) else None
        )

    def add(self, lines: list[Line]) -> None:
        """News from elsewhere, which does not disturb whoever is reading."""
        self._story += lines

    def scroll(self, pages: int) -> None:
        """Past the end of the story, the table comes back."""
        page = max(self._height - 1, 1)
        last = max(len(self._story) - page, 0)
        if self._top is None:
            self._top = last if pages < 0 else None
        else:
            self._top = (
                None if pages > 0 and self._top >= last else max(self._top + pages * page, 0)
            )

    def back(self) -> None:
        self._top = None

    def lines(self) -> list[Line]:
        if self._top is not None:
            page = self._story[self._top : self._top + self._height - 1]
            left = len(self._story) - self._top - len(page)
            more = f"PgDn for {count(left, 'more line')}, " * bool(left)
            return [
                *page,
                *[[]] * (self._height - 1 - len(page)),
                self._rule(f"{more}PgUp for earlier, Esc for the table"),
            ]
        drawn = self._drawn_table()[: max(self._height - 2, 0)]
        room = max(self._height - 1 - len(drawn), 0)
        story = self._story[max(len(self._story) - room, 0) :]
        return [*drawn, self._rule(), *[[]] * (room - len(story)), *story]

    def _drawn_table(self) -> list[Line]:
        latest = len(self._story) - self._latest
        room = (
            self._height
            - 1
            - (latest if _STORY_LINES < latest <= _LONGEST_BESIDE_TABLE else _STORY_LINES)
        )
        if self._table is None or self._table[0] != room:
            screen, watched = self.screen(), self._watched
            for event in watched.events:
                screen.say(event.text, STYLES[event.kind])
            if watched.party:
                table.draw(screen, watched.party, watched.before, room=room - len(screen.lines))
            self._table = room, screen.take()
        return self._table[1]

    def _rule(self, words: str = "") -> Line:
        screen = self.screen()
        rule = screen.glyphs.rule
        screen.say(
            (f"{rule * 2} {words} " if words else "").ljust(screen.width, rule)[: screen.width],
            "dim",
        )
        return screen.take()[0]


def _cut(lines: Iterable[Line], width: int) -> Iterator[Line]:
    for line in lines:
        length = Segment.get_line_length(line)
        yield from (
            [line]
            if length <= width
            else Segment.divide(line, range(max(width, 1), length + width, max(width, 1)))
        )
