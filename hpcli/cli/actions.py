"""What a command returns. It does no work itself, so a script can play it too."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec

from hpcli.display.report import Report
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import Party
from hpcli.rules.play.scene import Outcome
from hpcli.storage import partyfile

from . import phrases

P = ParamSpec("P")


class Options:
    """The options of every command, which start from the environment."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        self.words = list(words)
        self.file = Path(name) if (name := os.environ.get("HP_FILE")) else None
        self.seed = os.environ.get("HP_SEED") or None
        self.commit, self.brief = _is_on("HP_COMMIT"), _is_on("HP_BRIEF")
        self.json = self.quiet = self.dry_run = False
        self.saved = False  # from then on, no failure may claim that nothing changed
        self.in_shell = False

    def for_line(self, words: Sequence[str]) -> "Options":
        """Those of one line of `hp shell`, which start from the shell's own."""
        line = Options(words)
        line.file, line.seed, line.commit, line.dry_run = (
            self.file,
            self.seed,
            self.commit,
            self.dry_run,
        )
        line.in_shell = True
        return line

    def require_terminal(self, command: str) -> None:
        if self.in_shell:
            raise BadInput(
                f"`{command}` needs a terminal of its own.", "Run it outside this shell."
            )

    @property
    def bestiary(self) -> Path:
        return self.folder / "bestiary"

    @property
    def folder(self) -> Path:
        """Where the party file is, or would be."""
        return (self.file or partyfile.nearest() or Path()).parent


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes")


class Move(NamedTuple):
    """A rule to play. It gets locking, saving, undo and `--dry-run`."""

    play: Callable[[Party, Dice], Outcome]


class Question(NamedTuple):
    """Something to answer from the party, which writes nothing."""

    answer: Callable[[Party, Dice], Report]
    needs_party: bool = True
    players: bool = False  # it gets the party as they may see it


class Chore(NamedTuple):
    """Work on the files themselves, which has no place in a script."""

    do: Callable[[Options], Report | None]


Action = Move | Question | Chore


def move(
    rule: Callable[Concatenate[Party, Dice, P], Outcome], /, *args: P.args, **options: P.kwargs
) -> Move:
    return Move(lambda party, dice: rule(party, dice, *args, **options))


def move_on(
    rule: Callable[Concatenate[Party, Dice, list[str], P], Outcome],
    words: Sequence[str] | None,
    but: Sequence[str] | None,
    /,
    *args: P.args,
    **options: P.kwargs,
) -> Move:
    """A move whose rule takes names first. Leaving somebody out of nobody means out of the party."""
    words = words or (["party"] if but else [])
    return Move(
        lambda party, dice: rule(party, dice, phrases.names(party, words, but), *args, **options)
    )


def move_by(
    rule: Callable[Concatenate[Party, Dice, list[str], str, P], Outcome],
    words: Sequence[str],
    but: Sequence[str] | None,
    /,
    *args: P.args,
    **options: P.kwargs,
) -> Move:
    """A move whose rule takes names and an amount."""

    def play(party: Party, dice: Dice) -> Outcome:
        names, amount = phrases.split(party, words, but, phrases.amount)
        return rule(party, dice, names, amount, *args, **options)

    return Move(play)
