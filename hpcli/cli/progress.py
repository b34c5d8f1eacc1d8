"""The progress bar of long work, on standard error or in the shell."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from .actions import Options, ShowProgress

T = TypeVar("T")

_FEWEST_ITEMS = 50  # less work than this is over before a progress bar could be read
_STEPS = 100


def with_progress(options: Options, items: Sequence[T], label: str) -> Iterable[T]:
    """Return the items, with a progress bar if they are many and there is a terminal to show it."""
    if len(items) < _FEWEST_ITEMS or options.quiet:
        return items
    if options.show_progress:
        return _reporting(items, label, options.show_progress)
    if sys.stderr is None or not sys.stderr.isatty():
        return items

    from rich.console import Console
    from rich.progress import track

    return track(items, label, console=Console(stderr=True), transient=True)


def _reporting(items: Sequence[T], label: str, show: ShowProgress) -> Iterator[T]:
    """Yield the items, and call `show` whenever another hundredth of them is done."""
    stride = max(len(items) // _STEPS, 1)
    for done, item in enumerate(items):
        if done % stride == 0:
            show(label, done / len(items))
        yield item
