"""A screen that is redrawn in place."""

from collections.abc import Iterable
from contextlib import nullcontext

from .report import Report, draw
from .terminal import Screen


def live(looks: Iterable[Report | None]) -> None:
    """Draw each report, and draw the last again when the window is resized. A pipe gets one after another."""
    console = Screen().console
    shown, size = None, console.size
    with console.screen(hide_cursor=True) if console.is_terminal else nullcontext():
        for report in looks:
            if report is None and console.size == size:
                continue
            shown, size = report or shown, console.size
            terminal = Screen(console)
            draw(
                terminal,
                shown or Report(),
                console.height - 1 if console.is_terminal else None,
                spare=0,
            )
            if not console.is_terminal:
                terminal.say()
            with console:  # one write, so that the screen does not flicker
                console.clear()
                terminal.flush()
