"""Commands that write in the log."""

from typing import Annotated

from typer import Argument, Option

from hpcli.cli.actions import Move, move
from hpcli.rules.errors import Ambiguous
from hpcli.rules.reports import writing
from hpcli.rules.words import has_secret_word, is_marked_secret


def session(
    title: Annotated[list[str] | None, Argument(metavar="[TITLE]", help="What to call it.")] = None,
) -> Move:
    """Start the next numbered game session in the log.

    Example:
      hp session The drowned crypt
    """
    return move(writing.begin_session, " ".join(title or ()))


def note(
    words: Annotated[list[str], Argument(metavar="TEXT", help="What happened.")],
    secret: Annotated[
        bool | None, Option("--secret/--no-secret", help="Keep it from the players, or show it.")
    ] = None,
) -> Move:
    """Write a line into the log.

    A note that begins or ends with the word secret, secretly or hidden is kept from the players.

    Example:
      hp note The ferryman wants his song
      hp note --secret He is a ghoul
    """
    text = " ".join(words)
    if secret is None:
        _refuse_a_later_secret(text)
    return move(writing.write_note, text, secret=secret)


def _refuse_a_later_secret(text: str) -> None:
    """Refuse `note A; secret note B`, in which B would be a part of the open note."""
    if ";" not in text or is_marked_secret(text):
        return
    from hpcli.reader.prose import prose_opening

    for command in text.split(";")[1:]:
        opening = prose_opening(command.split())
        if opening and has_secret_word(" ".join([*opening.command, command])):
            cause = "The `;` could begin a secret note, or be a part of this text."
            raise Ambiguous(cause, "Give each note a line of its own.")
