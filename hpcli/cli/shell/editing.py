"""The line that is being typed in `hp shell`, with its completions and its history."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from hpcli.cli import tree
from hpcli.cli.actions import Options
from hpcli.cli.catalogue import ALIASES, first_words
from hpcli.cli.completion import complete_spoken
from hpcli.storage import disk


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
        is_spoken = bool(words) and not _is_a_command(words[0])
        choices = []
        if not is_spoken:
            choices += tree.completions(words, incomplete, self._options.for_shell_line(words))
        if not words:
            choices += [word for word in ("help", "quit") if word.startswith(incomplete)]
        starts_no_command = not words and not choices
        if is_spoken or starts_no_command:
            choices += complete_spoken(self._options.file, incomplete)
        for choice in choices:
            yield Completion(choice, start_position=-len(incomplete))


def _is_a_command(word: str) -> bool:
    """Return whether a first word is a command, a short form, `help` or an option."""
    return word.lower() in (*first_words(), *ALIASES, "help") or word.startswith("-")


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
