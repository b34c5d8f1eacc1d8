"""The screen of `hp shell`: the panes, the line that is typed, its keys, and its preview."""

import asyncio
import re
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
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

from hpcli.cli import typer_adapter
from hpcli.cli.actions import Options
from hpcli.cli.catalogue import ALIASES, first_words
from hpcli.cli.completion import complete_spoken
from hpcli.cli.watching import POLL_SECONDS, exiting_on_sigterm, handling
from hpcli.display.hints import MOST_SUGGESTIONS
from hpcli.display.terminal import Line
from hpcli.files import disk

from .preview import Abandoned, Preview
from .session import Session

_BAR_WIDTH = 30
_ESCAPE_SECONDS = 0.05  # how long Esc may still be the start of another key
# A digit picks a reading only if no other key follows so soon, since `2 hrs pass` starts with one.
_PICK_SECONDS = 0.7


def run_shell(options: Options) -> None:
    """Take over the terminal, and play what is typed until the user leaves."""
    prompt = _Prompt(options)
    options.show_progress = prompt.show_progress
    with suppress(EOFError, KeyboardInterrupt), exiting_on_sigterm():
        prompt.application.run(pre_run=prompt.start_tasks)


class _Prompt:
    """Joins a session to the keyboard and the screen."""

    def __init__(self, options: Options) -> None:
        self._session = Session(options, sys.stdout.encoding)
        self._line = Buffer(
            history=_History(options), completer=_Completer(options), multiline=False
        )
        self._progress: Preview | None = None  # of the line that is being played
        self._previews: dict[tuple[str, int], Preview] = {}  # only the latest, under its subject
        self._was_drawn = asyncio.Event()
        self.application: Application[None] = Application(
            self._layout(),
            key_bindings=self._keys(),
            full_screen=True,
            after_render=lambda _: self._was_drawn.set(),
        )
        self.application.ttimeoutlen = _ESCAPE_SECONDS
        self.application.timeoutlen = _ESCAPE_SECONDS

    def start_tasks(self) -> None:
        self.application.create_background_task(self._follow_party_file())
        self.application.create_background_task(self._follow_typing())

    async def _follow_party_file(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self._session.refresh():
                self.application.invalidate()

    async def _follow_typing(self) -> None:
        """Work out the preview of the latest text, in another thread and after its key's echo."""
        while True:
            await self._was_drawn.wait()
            self._was_drawn.clear()
            typed = self._line.text
            subject = typed, self._session.revision
            if typed.strip() and subject not in self._previews:
                with suppress(Abandoned):
                    self._previews = {subject: await asyncio.to_thread(self._preview, typed)}
                self.application.invalidate()

    def _preview(self, typed: str) -> Preview:
        return self._session.preview(typed, is_wanted=lambda: self._line.text == typed)

    # The screen

    def _layout(self) -> Layout:
        prompt = Window(
            BufferControl(self._line),
            height=self._line_height,
            dont_extend_height=True,
            wrap_lines=True,
            get_line_prefix=_prompt_prefix,
        )
        preview = Window(_RichLines(self._draw_preview), height=1)
        body = HSplit([Window(_RichLines(self._draw_panes)), prompt, preview])
        menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
        return Layout(FloatContainer(body, [menu]), focused_element=prompt)

    def _line_height(self) -> Dimension:
        """Let a long line or a paste take up to a third of the screen."""
        return Dimension(min=1, max=max(self.application.output.get_size().rows // 3, 1))

    def _draw_panes(self, width: int, height: int) -> list[Line]:
        self._session.panes.resize(width, height)
        return self._session.panes.lines()

    def _draw_preview(self, width: int, height: int) -> list[Line]:
        """Return the row under the prompt, which is blank until the line's preview is ready."""
        session, typed = self._session, self._line.text
        if self._progress:
            preview = self._progress
        elif typed.strip():
            preview = self._previews.get((typed, session.revision), Preview())
        else:
            preview = session.choice_hint()
        return [preview.row(session.panes.screen())]

    def show_progress(self, label: str, done: float) -> None:
        """Draw a bar at once. A line is played between two keys, so nothing else would draw."""
        application = self.application
        filled = round(done * _BAR_WIDTH)
        self._progress = Preview(f"{label} [{'#' * filled:.<{_BAR_WIDTH}}] {done:.0%}")
        application.render_counter += 1  # the layout keeps what it has drawn until this changes
        application.renderer.render(application, application.layout)
        self._progress = None

    # The keys

    def _keys(self) -> KeyBindings:
        """Return the keys that the shell adds to the usual ones for editing a line."""
        panes = self._session.panes
        keys = KeyBindings()
        keys.add("enter")(self._play)
        for number in range(1, MOST_SUGGESTIONS + 1):
            keys.add(str(number))(self._type_digit)
        keys.add("tab", filter=~has_completions)(self._complete_word)
        keys.add("c-c")(lambda _: self._line.reset())
        keys.add("c-d")(self._delete_or_leave)
        keys.add("c-z")(lambda event: event.app.suspend_to_background())
        keys.add("pageup")(lambda _: panes.scroll(-1))
        keys.add("pagedown")(lambda _: panes.scroll(1))
        keys.add("escape")(lambda _: panes.back())
        return keys

    def _play(self, event: KeyPressEvent) -> None:
        """Play what is typed, and keep it in the history. A number is kept as the line it picks."""
        typed = self._session.choice(self._line.text) or self._line.text
        self._line.text = typed
        self._line.reset(append_to_history=bool(typed.strip()))
        # Ctrl-C must raise `KeyboardInterrupt`. As a key it would wait until the work is over.
        with handling(signal.SIGINT, signal.default_int_handler), _ctrl_c_as_signal(event.app):
            keep_going = self._session.play(typed)
        if not keep_going:
            event.app.exit()

    def _type_digit(self, event: KeyPressEvent) -> None:
        """Type a digit. If it is alone and numbers a choice, play that unless typing goes on."""
        line = self._line
        line.insert_text(event.data)
        document = line.document

        async def play_if_untouched() -> None:
            await asyncio.sleep(_PICK_SECONDS)
            if line.document == document and self._session.choice(line.text):
                self._play(event)
                event.app.invalidate()

        if self._session.choice(line.text):
            event.app.create_background_task(play_if_untouched())

    def _complete_word(self, event: KeyPressEvent) -> None:
        """Insert the only completion and a space after it, or else open the menu."""
        line = self._line
        completions = list(line.completer.get_completions(line.document, CompleteEvent()))
        if len(completions) == 1:
            [only] = completions
            line.apply_completion(Completion(f"{only.text} ", only.start_position))
        else:
            line.start_completion(insert_common_part=True)

    def _delete_or_leave(self, event: KeyPressEvent) -> None:
        if not self._line.delete():
            event.app.exit()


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
    if style.color and style.bgcolor:  # the QR code, whose colours are exact
        words.append(f"{style.color.name} bg:{style.bgcolor.name}")
    elif style.color:
        words.append(f"ansi{style.color.name}")
    elif style.dim:
        words.append("ansibrightblack")
    words += [name for name in ("bold", "italic", "strike") if getattr(style, name)]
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
        for choice in self._choices(words, incomplete):
            yield Completion(choice, start_position=-len(incomplete))

    def _choices(self, words: list[str], incomplete: str) -> Iterable[str]:
        options = self._options
        commands = (*first_words(), *ALIASES, "help")
        if words and words[0].lower() not in commands and not words[0].startswith("-"):
            return complete_spoken(options.file, incomplete)
        choices = typer_adapter.completions(words, incomplete, options.for_shell_line(words))
        if words:
            return choices
        choices += [word for word in ("help", "quit") if word.startswith(incomplete)]
        return choices or complete_spoken(options.file, incomplete)


class _History(FileHistory):
    """The typed lines, kept from one evening to the next. A file that fails is ignored."""

    def __init__(self, options: Options) -> None:
        self._party_file = options.party_file
        self._dry_run = options.dry_run
        super().__init__(disk.sidecar_path(self._party_file, "history"))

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


@contextmanager
def _ctrl_c_as_signal(application: Application[None]) -> Iterator[None]:
    """Turn Ctrl-C into a signal, while other keys still wait unechoed for the next prompt."""
    if sys.platform == "win32":
        with application.input.cooked_mode():
            yield
        return

    import termios

    terminal = application.input.fileno()
    raw_mode = termios.tcgetattr(terminal)
    *first_flags, local_flags, input_speed, output_speed, special_keys = termios.tcgetattr(terminal)
    special_keys[termios.VSUSP] = special_keys[termios.VQUIT] = b"\0"
    mode = [*first_flags, local_flags | termios.ISIG, input_speed, output_speed, special_keys]
    termios.tcsetattr(terminal, termios.TCSANOW, mode)
    try:
        yield
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, raw_mode)
