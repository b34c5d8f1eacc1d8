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
from hpcli.cli.watching import POLL_SECONDS, exiting_on_sigterm
from hpcli.display.panes import Panes
from hpcli.storage import disk

from .session import Session

_PROMPT = "> "
_ESCAPE_SECONDS = 0.05  # how long Esc may still be the start of another key


def run_shell(options: Options) -> None:
    """Take over the terminal, and play what is typed until the user leaves."""
    session = Session(options, sys.stdout.encoding)
    line = Buffer(history=_History(options), completer=_Completer(options), multiline=False)
    application: Application[None] = Application(
        _build_layout(session.panes, line),
        key_bindings=_bind_keys(session, line),
        full_screen=True,
    )
    application.ttimeoutlen = _ESCAPE_SECONDS
    application.timeoutlen = _ESCAPE_SECONDS

    async def follow_party_file() -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if session.refresh():
                application.invalidate()

    def start_following() -> None:
        application.create_background_task(follow_party_file())

    with suppress(EOFError, KeyboardInterrupt), exiting_on_sigterm():
        application.run(pre_run=start_following)


def _build_layout(panes: Panes, line: Buffer) -> Layout:
    """Return the screen: the panes, the prompt below them, and a floating menu of completions."""
    line_control = BufferControl(line, input_processors=[BeforeInput(_PROMPT, "bold")])
    prompt = Window(line_control, height=1)
    body = HSplit([Window(_PanesControl(panes)), prompt])
    menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
    return Layout(FloatContainer(body, [menu]), focused_element=prompt)


def _bind_keys(session: Session, line: Buffer) -> KeyBindings:
    """Return the keys that the shell adds to the usual ones for editing a line."""
    keys = KeyBindings()

    @keys.add("enter")
    def play_line(event: KeyPressEvent) -> None:
        typed = line.text
        line.reset(append_to_history=bool(typed.strip()))
        keep_going = session.play(typed)
        if not keep_going:
            event.app.exit()

    @keys.add("c-d")
    def delete_or_leave(event: KeyPressEvent) -> None:
        deleted = line.delete()
        if not deleted:
            event.app.exit()

    @keys.add("tab", filter=~has_completions)
    def complete_word(event: KeyPressEvent) -> None:
        """Insert the only completion and a space after it, or else open the menu."""
        completions = list(line.completer.get_completions(line.document, CompleteEvent()))
        if len(completions) == 1:
            only = completions[0]
            line.apply_completion(Completion(f"{only.text} ", only.start_position))
        else:
            line.start_completion(insert_common_part=True)

    keys.add("c-c")(lambda _: line.reset())
    keys.add("pageup")(lambda _: session.panes.scroll(-1))
    keys.add("pagedown")(lambda _: session.panes.scroll(1))
    keys.add("escape")(lambda _: session.panes.back())
    return keys


class _PanesControl(UIControl):
    """Shows the panes, which rich has drawn, in a window of prompt_toolkit."""

    def __init__(self, panes: Panes) -> None:
        self._panes = panes

    def create_content(self, width: int, height: int) -> UIContent:
        self._panes.resize(width, height)
        lines = self._panes.lines()

        def get_line(number: int) -> StyleAndTextTuples:
            return [(_convert_style(segment.style), segment.text) for segment in lines[number]]

        return UIContent(get_line, len(lines), show_cursor=False)


@cache
def _convert_style(style: Style | None) -> str:
    """Return prompt_toolkit's spelling of a rich style."""
    if style is None:
        return ""

    words = []
    if style.color:
        words.append(f"ansi{style.color.name}")
    elif style.dim:
        words.append("ansibrightblack")
    for attribute in ("bold", "italic", "strike"):
        if getattr(style, attribute):
            words.append(attribute)
    return " ".join(words)


class _Completer(Completer):
    """Offers what Tab offers on the command line, and the shell's own commands."""

    def __init__(self, options: Options) -> None:
        self._options = options

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text = document.text_before_cursor.lstrip().removeprefix("hp ")
        *words, incomplete = re.split(r"\s+", text)
        choices = tree.completions(words, incomplete, self._options.for_shell_line(words))
        if not words:
            choices += [word for word in ("help", "quit") if word.startswith(incomplete)]
        for choice in choices:
            yield Completion(choice, start_position=-len(incomplete))


class _History(FileHistory):
    """The typed lines, kept from one evening to the next. A file that fails is ignored."""

    def __init__(self, options: Options) -> None:
        assert options.file  # the session has located it
        self._party_file = options.file
        self._dry_run = options.dry_run
        super().__init__(disk.sidecar_path(options.file, "history"))

    def load_history_strings(self) -> Iterable[str]:
        try:
            return super().load_history_strings()
        except OSError:
            return ()

    def store_string(self, string: str) -> None:
        if self._dry_run:
            return
        with suppress(OSError):
            disk.make_sidecar(self._party_file, "history")
            super().store_string(string)
