"""What a command returns. It does no work itself, so a script can play it too."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from hpcli.display.report import Report, warn
from hpcli.files import partyfile
from hpcli.model.containers import Struct
from hpcli.model.dice import Dice, HighDice, RandomDice
from hpcli.model.errors import BadInput, BadParty, HpError, Message, Refused
from hpcli.model.party import Party
from hpcli.model.records import to_plain_data
from hpcli.rules.events import Event, EventKind
from hpcli.rules.scene import Outcome

from .arguments import read_amount, read_names, split_names
from .lines import split_common_options

P = ParamSpec("P")
T = TypeVar("T")

_FEWEST_ITEMS = 50  # less work than this is over before a progress bar could be read
_PROGRESS_STEPS = 100

# It takes a word for the work, and the part of it that is done.
ShowProgress = Callable[[str, float], None]


class Options:
    """The words of a command line, and the options that every command takes.

    The options start from the environment, and parsing the words overrides them.
    """

    def __init__(self, words: Sequence[str] = ()) -> None:
        self.words = list(words)
        self.own_words, self.common_words = split_common_options(words)
        file_name = os.environ.get("HP_FILE")
        self.file = Path(file_name) if file_name else None
        self.seed = os.environ.get("HP_SEED") or None
        self.commit = _is_on("HP_COMMIT")
        self.brief = _is_on("HP_BRIEF")
        self.json = False
        self.quiet = False
        self.dry_run = False
        self.saved = False  # once it is true, no failure may claim that nothing changed
        self.can_commit = False  # the command is one that heeds `commit`
        self.in_shell = False
        self.show_progress: ShowProgress | None = None  # the shell draws a bar of its own
        self.rehearsal_dice: Dice = HighDice()  # with which the readings of a line are tried
        # A spoken line reads the file twice, but should not warn of it twice.
        self.warned: set[Message] = set()

    def for_shell_line(self, words: Sequence[str]) -> "Options":
        """Return the options for one line of `hp shell`, which start from the shell's own."""
        options = Options(words)
        options.file = self.file
        options.seed = self.seed
        options.commit = self.commit
        options.dry_run = self.dry_run
        options.in_shell = True
        options.show_progress = self.show_progress
        return options

    def load_party(self) -> Party:
        """Read the party, without a lock or a word about the file's warnings."""
        return partyfile.load(self.party_file).party

    def require_own_terminal(self, command: str) -> None:
        """Refuse a command that was typed in `hp shell`, which is using the terminal."""
        if self.in_shell:
            cause = f"`{command}` needs a terminal of its own."
            raise BadInput(cause, "Run it outside this shell.")

    def refuse_stream_in_shell(self, path: Path) -> None:
        """In `hp shell`, refuse to read `-`, a terminal or a pipe, which might never end."""
        is_stream = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
        if self.in_shell and (is_stream or str(path) == "-"):
            raise BadInput(f"{path} is not an ordinary file.", "Name a text file.")

    def with_progress(self, items: Sequence[T], label: str) -> Iterator[T]:
        """Yield the items, with a progress bar if they are many and a terminal can show it."""
        is_wanted = len(items) >= _FEWEST_ITEMS and not self.quiet
        if is_wanted and self.show_progress:
            stride = max(len(items) // _PROGRESS_STEPS, 1)
            for done, item in enumerate(items):
                if done % stride == 0:
                    self.show_progress(label, done / len(items))
                yield item
        elif is_wanted and sys.stderr and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            yield from track(items, label, console=Console(stderr=True), transient=True)
        else:
            yield from items

    @property
    def party_file(self) -> Path:
        """The file that was named, or else the nearest. Raises `BadParty` if there is none."""
        return partyfile.locate(self.file)

    @property
    def bestiary(self) -> Path:
        return self.folder / "bestiary"

    @property
    def folder(self) -> Path:
        """The folder of the party file, or the current folder if there is no such file."""
        party_file = self.file or partyfile.find_nearest()
        return party_file.parent if party_file else Path()


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes")


class PartyExists(Refused):
    """`hp init` has found a party file, so its line may be about initiative instead."""


class Move(Struct):
    """A rule to play. It gets locking, saving, undo and `--dry-run`."""

    play: Callable[[Party, Dice], Outcome]


class Question(Struct):
    """Something to answer from the party, which writes nothing."""

    answer: Callable[[Party, Dice], Report]
    needs_party: bool = True
    players: bool = False  # `answer` gets the party as the players may see it
    is_slow: bool = False  # so it is answered only when it is asked, and never to check a line


class Chore(Struct):
    """Work on the files themselves, which has no place in a script."""

    do: Callable[[Options], Report | None]
    writes: bool = False  # except in a dry run, which `do` must heed and is then noted


class OpenShell:
    """A request to open the live prompt."""


Action = Move | Question | Chore | OpenShell


def remark(text: str, kind: EventKind = "note") -> Event:
    """Return an event that is about no creature."""
    return Event(kind=kind, who=None, text=text)


DRY_RUN = remark("This was a dry run: nothing is saved.")


def move(
    rule: Callable[Concatenate[Party, Dice, P], Outcome], /, *args: P.args, **kwargs: P.kwargs
) -> Move:
    """Return a move that plays a rule with these further arguments."""
    return Move(lambda party, dice: rule(party, dice, *args, **kwargs))


def move_with_fields(adding: Move, assignments: Sequence[str] | None) -> Move:
    """Return a move that adds creatures as `adding` does, each with the fields of `--set`."""
    if not assignments:
        return adding

    from hpcli.rules.editing import with_fields

    return move(with_fields, adding.play, assignments)


def move_with_names(
    rule: Callable[Concatenate[Party, Dice, list[str], P], Outcome],
    words: Sequence[str] | None,
    but: Sequence[str] | None,
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Move:
    """Return a move that plays a rule on the names in `words`, except those in `but`."""
    if but and not words:  # `--except` alone means the rest of the party
        words = ["party"]

    def play(party: Party, dice: Dice) -> Outcome:
        return rule(party, dice, read_names(party, words or [], but), *args, **kwargs)

    return Move(play)


def move_with_amount(
    rule: Callable[Concatenate[Party, Dice, list[str], str, P], Outcome],
    words: Sequence[str],
    but: Sequence[str] | None,
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Move:
    """Return a move that splits `words` into names and an amount, and plays a rule on them."""

    def play(party: Party, dice: Dice) -> Outcome:
        names, amount = split_names(party, words, but, read_amount)
        return rule(party, dice, names, amount, *args, **kwargs)

    return Move(play)


def ask(options: Options, question: Question) -> Report:
    """Read the party, and return the answer to a question about it."""
    try:
        party = read_party(options, players=question.players)
    except BadParty:
        if question.needs_party:
            raise
        report = question.answer(Party(), make_dice(options, Party()))
        return report._replace(party=None)
    return question.answer(party, make_dice(options, party))


def read_party(options: Options, *, players: bool = False) -> Party:
    """Return the party and print the file's warnings. Saves are atomic, so it takes no lock.

    The `players` get only what they may see. A problem is not spelled out for them, since it could
    name a hidden foe.
    """
    path = options.party_file
    if not players:
        reading = partyfile.load(path)
        print_warnings(options, reading.warnings + reading.notices)
        return reading.party

    from hpcli.story.players import for_players

    vague_problem = f"{path} has a problem. `hp check` shows it to the game master."
    try:
        reading = partyfile.load(path)
    except BadParty:
        raise BadParty(vague_problem) from None
    if reading.warnings:
        warn([Message(vague_problem)])
    return for_players(reading.party)


def party_or_empty(file: Path | None) -> Party:
    """Return the party in a file or the nearest, or an empty one if that cannot be read."""
    try:
        return partyfile.load(partyfile.locate(file)).party
    except (HpError, OSError):
        return Party()


def print_warnings(options: Options, messages: list[Message]) -> None:
    """Print those warnings about a file that have not been printed yet."""
    warn([message for message in messages if message not in options.warned])
    options.warned.update(messages)


def make_dice(options: Options, party: Party) -> Dice:
    """Return random dice, or under `--seed` repeatable ones.

    The seed is mixed with the state of play, so that two potions in one Makefile roll differently.
    """
    if options.seed is None:
        return RandomDice()
    # Defaults are left out, so that a field added in a later release changes no roll.
    state = to_plain_data([party.clock, party.fight, party.creatures], defaults=False)
    return RandomDice(ascii([options.seed, state]))
