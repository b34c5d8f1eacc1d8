"""The screen of `hp shell`: the panes, the prompt, and the preview under it."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from prompt_toolkit import Application
from prompt_toolkit.application import get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    Dimension,
    Float,
    FloatContainer,
    HSplit,
    Layout,
    UIContent,
    UIControl,
    Window,
)
from rich.style import Style

from hpcli.cli.actions import Options
from hpcli.cli.watching import POLL_SECONDS, exiting_on_sigterm
from hpcli.display.panes import Panes
from hpcli.display.terminal import Line

from .editing import bind_keys, new_line
from .preview import Preview
from .session import Session

_BAR_WIDTH = 30
_ESCAPE_SECONDS = 0.05  # how long Esc may still be the start of another key


class _LivePreview:
    """The preview of whatever is typed at the moment, which another thread works out."""

    def __init__(self, session: Session, line: Buffer) -> None:
        self._session = session
        self._line = line
        self._latest = Preview()
        self._latest_subject: tuple[str, int] | None = None
        self._is_wanted = asyncio.Event()
        self.progress: Preview | None = None  # of the line that is being played

    def _subject(self) -> tuple[str, int]:
        """Return all that a preview depends on."""
        return self._line.text, self._session.revision

    def current(self) -> Preview:
        """Return the preview of what is typed, or a blank one until that is ready."""
        if self.progress:
            return self.progress
        if not self._line.text.strip():
            return self._session.choice_hint()
        return self._latest if self._subject() == self._latest_subject else Preview()

    def request(self) -> None:
        """Have the preview worked out, if the line or the party has changed since the last."""
        self._is_wanted.set()

    async def run(self, redraw: Callable[[], None]) -> None:
        """Work out each requested preview and `redraw`, for ever. Only the latest text counts."""
        while True:
            await self._is_wanted.wait()
            self._is_wanted.clear()
            subject = self._subject()
            if self._line.text.strip() and subject != self._latest_subject:
                self._latest = await asyncio.to_thread(self._session.preview, self._line.text)
                self._latest_subject = subject
                redraw()


def run_shell(options: Options) -> None:
    """Take over the terminal, and play what is typed until the user leaves."""
    session = Session(options, sys.stdout.encoding)
    line = new_line(options)
    preview = _LivePreview(session, line)
    application: Application[None] = Application(
        _build_layout(session.panes, line, preview),
        key_bindings=bind_keys(session, line),
        full_screen=True,
        after_render=lambda _: preview.request(),  # so a key's echo always comes first
    )
    application.ttimeoutlen = _ESCAPE_SECONDS
    application.timeoutlen = _ESCAPE_SECONDS

    def show_progress(label: str, done: float) -> None:
        # A line is played between two keys, so nothing else would draw the screen until it ends.
        filled = round(done * _BAR_WIDTH)
        preview.progress = Preview(f"{label} [{'#' * filled:.<{_BAR_WIDTH}}] {done:.0%}")
        application.render_counter += 1  # the layout keeps what it has drawn until this changes
        application.renderer.render(application, application.layout)
        preview.progress = None

    options.show_progress = show_progress

    async def follow_party_file() -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if session.refresh():
                application.invalidate()

    def start_tasks() -> None:
        application.create_background_task(follow_party_file())
        application.create_background_task(preview.run(application.invalidate))

    with suppress(EOFError, KeyboardInterrupt), exiting_on_sigterm():
        application.run(pre_run=start_tasks)


def _build_layout(panes: Panes, line: Buffer, preview: _LivePreview) -> Layout:
    """Return the screen, with a floating menu of completions."""

    def draw_panes(width: int, height: int) -> list[Line]:
        panes.resize(width, height)
        return panes.lines()

    def draw_preview(width: int, height: int) -> list[Line]:
        return [preview.current().row(panes.screen())]

    prompt = Window(
        BufferControl(line),
        height=_prompt_height,
        dont_extend_height=True,
        wrap_lines=True,
        get_line_prefix=_prompt_prefix,
    )
    preview_row = Window(_RichLines(draw_preview), height=1)
    body = HSplit([Window(_RichLines(draw_panes)), prompt, preview_row])
    menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
    return Layout(FloatContainer(body, [menu]), focused_element=prompt)


def _prompt_height() -> Dimension:
    """Let a long line or a paste take up to a third of the screen."""
    rows = get_app().output.get_size().rows
    return Dimension(min=1, max=max(rows // 3, 1))


def _prompt_prefix(line_number: int, wrap_count: int) -> StyleAndTextTuples:
    """Return `>` for each line that Enter will play, and a margin where a line has wrapped."""
    return [("bold", "  " if wrap_count else "> ")]


class _RichLines(UIControl):
    """Shows the lines that a function draws with rich, given the window's width and height."""

    def __init__(self, draw: Callable[[int, int], list[Line]]) -> None:
        self._draw = draw

    def create_content(self, width: int, height: int) -> UIContent:
        lines = self._draw(width, height)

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
    words += [name for name in ("bold", "italic", "strike") if getattr(style, name)]
    return " ".join(words)
