"""What a command has to say, and how that is shown to people."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hpcli.model.errors import Message
from hpcli.model.party import Party
from hpcli.rules.events import Event

from .hints import with_hint
from .layout import NO_BREAK_SPACE, Cell, escape_controls, escape_controls_by_line

if TYPE_CHECKING:
    from .terminal import Screen

_PROMPT_LINES = 2  # the line that was typed, and the next prompt
_LINES_PER_WARNING = 2
# The table leaves this many lines even to fewer sentences, so that its height stays the same.
_USUAL_SENTENCE_LINES = 5
_FEWEST_TABLE_LINES = 12  # which it keeps however many sentences there are, since they can scroll

View = Callable[["Screen"], None]


class Report(NamedTuple):
    """All that a command has to show."""

    party: Party | None = None
    events: Sequence[Event] = ()
    before: Party | None = None  # the party before the command, so that changes can be marked
    views: Sequence[View] = ()  # drawn after the sentences
    table: bool = True  # whether to draw the party's table
    text: str | None = None  # printed bare, in place of all else
    data: Callable[[], Mapping[str, Any]] = dict  # returns further keys; called only for JSON
    players: bool = False  # it is for the players, who get no advice
    whole: bool = False  # the table is the answer, so it is not fitted to the screen
    read_as: Sequence[str] = ()  # the ordinary commands that a spoken line was taken for

    def sentences(self) -> list[Cell]:
        """Return how the line was read, the events, and then any advice on helping the dying."""
        from .sentences import advice, sentences

        parties = [party for party in (self.before, self.party) if party]
        names = {key: each.name for party in parties for key, each in party.creatures.items()}
        result = [Cell(f"= {line}", "dim") for line in self.read_as]
        result += sentences(map(as_printed, self.events), names)
        if self.party and self.table and not self.players:
            result += advice(self.party, self.events)
        return result


def as_printed(event: Event) -> Event:
    """Return an event with the label that a secret note has in a command's answer."""
    if event.kind == "memo" and event.secret:
        return event._replace(text=f"Secret: {event.text}")
    return event


def show(report: Report, *, brief: bool = False) -> None:
    """Print a report. `brief` leaves out the table, unless there is nothing else to show."""
    if report.text is not None:
        print_readings(report)  # the text stays bare, for a file or a script
        print("\t".join(map(escape_controls_by_line, report.text.split("\t"))))
    elif brief and report.views:
        _show_on_screen(report._replace(table=False))
    elif brief and report.events:
        for sentence in report.sentences():
            print(escape_controls(sentence.text).replace(NO_BREAK_SPACE, " "))
    else:
        _show_on_screen(report)


def _show_on_screen(report: Report) -> None:
    """Draw a report with rich. In a terminal it is fitted between the warnings and the prompt."""
    from .terminal import Screen

    screen = Screen()
    height = None
    if screen.console.is_terminal:
        warnings = [event for event in report.events if event.kind == "warning"]
        height = screen.console.height - _PROMPT_LINES - _LINES_PER_WARNING * len(warnings)
    draw(screen, report, height)
    screen.flush()


def draw(
    screen: "Screen",
    report: Report,
    height: int | None = None,
    *,
    sentence_lines: int = _USUAL_SENTENCE_LINES,
) -> None:
    """Draw the sentences, the views and the table.

    Given a `height`, the table shrinks to leave the rest its lines, and at least `sentence_lines`.
    """
    for sentence in report.sentences():
        screen.say(sentence.text, sentence.style)
    for view in report.views:
        screen.gap()
        view(screen)
    if not report.party or not report.table:
        return
    from .table import Table

    words = screen.take()
    gap = 1
    table = Table(screen, report.party, report.before)
    if height is not None and not report.whole:
        least_room = min(_FEWEST_TABLE_LINES, height - gap)
        room = max(height - max(len(words), sentence_lines) - gap, least_room)
        table.fit(room, most_room=room)
    table.draw()
    table_lines = screen.take()

    blocks = [words, table_lines]
    if height and len(words) + gap + len(table_lines) > height:
        blocks.reverse()  # the sentences go last, so that they are what stays on the screen
    for block in filter(None, blocks):
        screen.gap()
        screen.lines += block


def print_readings(report: Report) -> None:
    """Print on standard error the commands that a spoken line was taken for."""
    for line in report.read_as:
        print_error(f"= {line}")


def warn(warnings: Iterable[Message]) -> None:
    """Print each warning, with its hint, on standard error."""
    for cause, hint in warnings:
        print_error(f"Warning: {with_hint(cause, hint)}")


def print_error(message: str) -> None:
    """Print a message on standard error, or drop it if that is closed."""
    if sys.stderr is None:
        return  # print would fall back on standard output
    try:
        print(escape_controls_by_line(message), file=sys.stderr)
    except OSError:
        # Nobody is listening, which must not stop a save or change the exit code.
        sys.stderr = None
