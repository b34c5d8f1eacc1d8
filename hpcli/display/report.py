"""What a command has to say, and how that is said to people and to programs."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hpcli.rules.errors import Message
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event

from .hints import with_hint
from .sentences import Sentence, advice, sentences
from .text import escape_controls, escape_controls_by_line

if TYPE_CHECKING:
    from .terminal import Screen

_PROMPTS = 2  # lines: the one that was typed, and the next
_ROOM_FOR_SENTENCES = 5  # that the table leaves even to fewer, so that its height stays put

View = Callable[["Screen"], None]


class Report(NamedTuple):
    party: Party | None = None
    events: Sequence[Event] = ()
    before: Party | None = None
    views: Sequence[View] = ()  # drawn after the sentences
    table: bool = True
    text: str | None = None  # printed bare, in place of all else
    data: Callable[[], Mapping[str, Any]] = (
        dict  # further keys of the JSON, worked out only if it is wanted
    )
    players: bool = False
    whole: bool = False  # the table is the answer: it folds none of the living, and has its legend

    def sentences(self) -> list[Sentence]:
        known = [party.creatures for party in (self.before, self.party) if party]
        said = list(
            sentences(
                self.events, {key: c.name for creatures in known for key, c in creatures.items()}
            )
        )
        return (
            [*said, *advice(self.party, self.events)]
            if self.party and self.table and not self.players
            else said
        )


def show(report: Report, *, brief: bool = False) -> None:
    if report.text is not None:
        print(escape_controls_by_line(report.text))
    elif brief and report.events and not report.views:
        for sentence in report.sentences():
            print(escape_controls(sentence.text).replace("\u00a0", " "))
    else:
        from .terminal import Screen

        screen = Screen()
        warnings = sum(event.kind == "warning" for event in report.events)
        height = (
            screen.console.height - _PROMPTS - 2 * warnings if screen.console.is_terminal else None
        )
        draw(screen, report._replace(table=False) if brief and report.views else report, height)
        screen.flush()


def draw(
    screen: "Screen", report: Report, height: int | None = None, *, spare: int = _ROOM_FOR_SENTENCES
) -> None:
    """The sentences, the views and the table. Within a `height`, the table makes room for the sentences."""
    draw_words(screen, report)
    if not (report.party and report.table):
        return
    from . import table

    said = screen.take()
    room = None if height is None or report.whole else height - max(len(said), spare) - 1
    table.draw(screen, report.party, report.before, room=room, legend=report.whole)
    drawn = screen.take()
    # Where both cannot fit, the sentences go last, so that they are what stays on the screen.
    for block in (drawn, said) if height and len(said) + 1 + len(drawn) > height else (said, drawn):
        if block:
            screen.gap()
            screen.lines += block


def draw_words(screen: "Screen", report: Report) -> None:
    """All but the table."""
    for sentence in report.sentences():
        screen.say(*sentence)
    for view in report.views:
        screen.gap()
        view(screen)


def warn(warnings: Iterable[Message]) -> None:
    for warning in warnings:
        complain(f"Warning: {with_hint(*warning)}")


def complain(message: str) -> None:
    if sys.stderr is None:
        return  # print would fall back on standard output
    try:
        print(escape_controls_by_line(message), file=sys.stderr)
    except OSError:
        sys.stderr = None  # nobody is listening, which must not stop a save or change the exit code
