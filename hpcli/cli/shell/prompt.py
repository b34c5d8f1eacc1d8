"""The keys and the screen of `hp shell`. The only place that knows prompt_toolkit."""

import asyncio
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_completions
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    Float,
    FloatContainer,
    HSplit,
    Layout,
    UIContent,
    UIControl,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput
from rich.style import Style

from hpcli.cli import tree
from hpcli.cli.actions import Options
from hpcli.cli.watching import PAUSE, tidy_on_sigterm
from hpcli.display.panes import Panes
from hpcli.storage import disk

from .session import Session

_PROMPT = "> "


def run_shell(options: Options) -> None:
    session = Session(options, sys.stdout.encoding)
    line = Buffer(history=_History(options), completer=_Words(options), multiline=False)
    prompt = Window(BufferControl(line, input_processors=[BeforeInput(_PROMPT, "bold")]), height=1)
    menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
    layout = Layout(
        FloatContainer(HSplit([Window(_View(session.panes)), prompt]), [menu]),
        focused_element=prompt,
    )
    application: Application[None] = Application(
        layout, key_bindings=_keys(session, line), full_screen=True
    )
    application.ttimeoutlen = application.timeoutlen = (
        0.05  # how long Esc may be the start of another key
    )

    async def follow() -> None:
        while True:
            await asyncio.sleep(PAUSE)
            if session.refresh():
                application.invalidate()

    def begin() -> None:
        application.create_background_task(follow())

    with suppress(EOFError, KeyboardInterrupt), tidy_on_sigterm():
        application.run(pre_run=begin)


def _keys(session: Session, line: Buffer) -> KeyBindings:
    keys = KeyBindings()

    def enter(event: KeyPressEvent) -> None:
        typed = line.text
        line.reset(append_to_history=bool(typed.strip()))
        if not session.play(typed):
            event.app.exit()

    def delete_or_leave(event: KeyPressEvent) -> None:
        if not line.delete():
            event.app.exit()

    def complete(event: KeyPressEvent) -> None:
        """A word that is the only one is put in whole, and the next can follow."""
        found = list(line.completer.get_completions(line.document, CompleteEvent()))
        if len(found) == 1:
            line.apply_completion(Completion(f"{found[0].text} ", found[0].start_position))
        else:
            line.start_completion(insert_common_part=True)

    keys.add("enter")(enter)
    keys.add("tab", filter=~has_completions)(complete)
    keys.add("c-c")(lambda _: line.reset())
    keys.add("c-d")(delete_or_leave)
    keys.add("pageup")(lambda _: session.panes.scroll(-1))
    keys.add("pagedown")(lambda _: session.panes.scroll(1))
    keys.add("escape")(lambda _: session.panes.back())
    return keys


class _View(UIControl):
    def __init__(self, panes: Panes) -> None:
        self._panes = panes

    def create_content(self, width: int, height: int) -> UIContent:
        self._panes.resize(width, height)
        lines = self._panes.lines()

        def fragments(number: int) -> StyleAndTextTuples:
            return [(_translated(segment.style), segment.text) for segment in lines[number]]

        return UIContent(fragments, len(lines), show_cursor=False)


@cache
def _translated(style: Style | None) -> str:
    """A style of rich's, in prompt_toolkit's words."""
    if style is None:
        return ""
    colour = f"ansi{style.color.name}" if style.color else "ansibrightblack" * bool(style.dim)
    return " ".join(
        [colour, *(name for name in ("bold", "italic", "strike") if getattr(style, name))]
    )


class _Words(Completer):
    """What the command line's own Tab key would offer."""

    def __init__(self, options: Options) -> None:
        self._options = options

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        *words, started = re.split(r"\s+", document.text_before_cursor.lstrip().removeprefix("hp "))
        offered = tree.completions(words, started, self._options.for_shell_line(words))
        own = [] if words else [word for word in ("help", "quit") if word.startswith(started)]
        return (Completion(word, -len(started)) for word in (*offered, *own))


class _History(FileHistory):
    """Kept from one evening to the next, where it can be."""

    def __init__(self, options: Options) -> None:
        assert options.file
        self._party_file, self._kept = options.file, not options.dry_run
        super().__init__(disk.own_file(options.file, "history"))

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return ()

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            if self._kept:
                disk.make_own_file(self._party_file, "history")
                super().store_string(string)
