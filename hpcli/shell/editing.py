"""The line that is being typed in `hp shell`, with its completions, history and keys."""

import asyncio
import re
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import has_completions
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from hpcli.cli import typer_adapter
from hpcli.cli.actions import Options
from hpcli.cli.catalogue import ALIASES, first_words
from hpcli.cli.parameters import complete_spoken
from hpcli.display.hints import MOST_SUGGESTIONS
from hpcli.files import disk

from .session import Session

# A digit picks a reading only if no other key follows so soon, since `2 hrs pass` starts with one.
_PICK_SECONDS = 0.7


def new_line(options: Options) -> Buffer:
    """Return an empty line to type in."""
    return Buffer(history=_History(options), completer=_Completer(options), multiline=False)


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
        choices = list(typer_adapter.completions(words, incomplete, options.for_shell_line(words)))
        if words:
            return choices
        choices += [word for word in ("help", "quit") if word.startswith(incomplete)]
        return choices or complete_spoken(options.file, incomplete)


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


def bind_keys(session: Session, line: Buffer) -> KeyBindings:
    """Return the keys that the shell adds to the usual ones for editing a line."""
    keys = KeyBindings()
    keys.add("enter")(lambda event: _play(session, line, event.app))
    for number in range(1, MOST_SUGGESTIONS + 1):
        keys.add(str(number))(lambda event: _type_digit(session, line, event))
    keys.add("tab", filter=~has_completions)(lambda _: _complete_word(line))
    keys.add("c-c")(lambda _: line.reset())
    keys.add("c-d")(lambda event: _delete_or_leave(line, event.app))
    keys.add("c-z")(lambda event: event.app.suspend_to_background())
    keys.add("pageup")(lambda _: session.panes.scroll(-1))
    keys.add("pagedown")(lambda _: session.panes.scroll(1))
    keys.add("escape")(lambda _: session.panes.back())
    return keys


def _play(session: Session, line: Buffer, application: Application[None]) -> None:
    """Play what is typed, and keep it in the history. A number is kept as the line it picks."""
    typed = session.choice(line.text) or line.text
    line.text = typed
    line.reset(append_to_history=bool(typed.strip()))
    with _ctrl_c_interrupts(application):
        keep_going = session.play(typed)
    if not keep_going:
        application.exit()


def _type_digit(session: Session, line: Buffer, event: KeyPressEvent) -> None:
    """Type a digit. If it is alone and numbers a choice, play that unless the typing goes on."""
    line.insert_text(event.data)
    if not session.choice(line.text):
        return
    document = line.document

    async def play_if_untouched() -> None:
        await asyncio.sleep(_PICK_SECONDS)
        if line.document == document and session.choice(line.text):
            _play(session, line, event.app)
            event.app.invalidate()

    event.app.create_background_task(play_if_untouched())


def _complete_word(line: Buffer) -> None:
    """Insert the only completion and a space after it, or else open the menu."""
    completions = list(line.completer.get_completions(line.document, CompleteEvent()))
    if len(completions) == 1:
        only = completions[0]
        line.apply_completion(Completion(f"{only.text} ", only.start_position))
    else:
        line.start_completion(insert_common_part=True)


def _delete_or_leave(line: Buffer, application: Application[None]) -> None:
    """Delete the character under the cursor, or leave the shell if there is none."""
    if not line.delete():
        application.exit()


@contextmanager
def _ctrl_c_interrupts(application: Application[None]) -> Iterator[None]:
    """Have Ctrl-C raise `KeyboardInterrupt`. As a key it would wait until the work is over."""
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with _terminal_sends_sigint(application):
            yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


@contextmanager
def _terminal_sends_sigint(application: Application[None]) -> Iterator[None]:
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
