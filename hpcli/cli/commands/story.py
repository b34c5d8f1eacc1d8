"""Commands that write in the log."""

from typing import Annotated

from typer import Argument, Option

from hpcli.cli.actions import Move, move
from hpcli.rules.reports import writing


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
    secret: Annotated[bool, Option("--secret", help="Keep it from the players.")] = False,
) -> Move:
    """Write a line into the log.

    Example:
      hp note The ferryman wants his song
      hp note --secret He is a ghoul
    """
    return move(writing.write_note, " ".join(words), secret=secret)
