"""What a command returns. It does no work itself, so a script can play it too."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec

from hpcli.display.report import Report
from hpcli.rules.dice.amounts import Dice
from hpcli.rules.model.party import Party
from hpcli.rules.play.scene import Outcome

P = ParamSpec("P")


class Options:
    """The options of every command, which start from the environment."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        self.words = list(words)
        self.file = Path(name) if (name := os.environ.get("HP_FILE")) else None
        self.seed = os.environ.get("HP_SEED") or None
        self.commit = os.environ.get("HP_COMMIT", "").lower() in ("1", "true", "yes")
        self.json = self.quiet = self.dry_run = False
        self.saved = False  # from then on, no failure may claim that nothing changed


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


def move(rule: Callable[Concatenate[Party, Dice, P], Outcome], /, *args: P.args, **options: P.kwargs) -> Move:
    return Move(lambda party, dice: rule(party, dice, *args, **options))
