"""A screen that is redrawn in place."""

from collections.abc import Iterable
from contextlib import nullcontext

from rich.console import Console

from .report import Report, draw
from .terminal import Screen


def live(reports: Iterable[Report | None]) -> None:
    """Draw each report over the last. In a pipe they follow one another.

    None means that nothing has changed, so the last report is drawn again only after a resize.
    """
    console = Screen().console
    latest = Report()
    size = console.size
    with console.screen(hide_cursor=True) if console.is_terminal else nullcontext():
        for report in reports:
            if report is not None:
                latest = report
            elif console.size == size:
                continue
            size = console.size
            _redraw(console, latest)


def _redraw(console: Console, report: Report) -> None:
    """Clear the terminal and draw a report to fit it. A pipe gets all of it, and a blank line."""
    screen = Screen(console)
    if console.is_terminal:
        draw(screen, report, console.height - 1, sentence_lines=0)
    else:
        draw(screen, report)
        screen.say()
    with console:  # one write, so that the screen does not flicker
        console.clear()
        screen.flush()
