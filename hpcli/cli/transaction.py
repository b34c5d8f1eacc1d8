"""One change to the party file: lock, read, apply, verify, save, journal, commit."""

import itertools
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hpcli.display.hints import corrected_lines, explain
from hpcli.display.report import Report, View, warn
from hpcli.display.text import escape_controls
from hpcli.rules.dice.amounts import Dice, RandomDice
from hpcli.rules.errors import BadParty, HpError, Message
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event
from hpcli.rules.reports.story import headline, remember, with_session_numbers
from hpcli.rules.schema.records import plain
from hpcli.rules.sheets.formats import upgraded
from hpcli.storage import disk, partyfile
from hpcli.storage.history.excerpts import excerpts
from hpcli.storage.history.journal import Entry, Journal

from .actions import Move, Options, Question

if TYPE_CHECKING:
    from hpcli.storage.history.git import Repository

_SUBJECT_LENGTH = 72
_UPDATE = Event("edit", None, "Update the party.")  # the file may hold earlier changes
DRY_RUN = Event("note", None, "This was a dry run: nothing is saved.")


class Line(NamedTuple):
    """Where in a script an action comes from."""

    label: str = ""
    words: Sequence[str] = ()


class Transaction:
    """The party file, read under its lock."""

    def __init__(self, options: Options, path: Path, repository: "Repository | None") -> None:
        self.options, self.path, self._repository = options, path, repository
        self._content = disk.read_bytes(path, str(path))
        self.reading = partyfile.read(disk.decode(self._content, str(path)), str(path), path)
        self.journal = Journal(path)
        warn(self.reading.warnings + ([] if options.quiet else self.reading.notices))

    def save(self, text: str, events: list[Event], note: Callable[[], None]) -> None:
        """Write the party, then let `note` write the journal: the party file is the truth."""
        if self.options.dry_run:
            events.append(DRY_RUN)
            return
        if text == self.reading.text:
            note()  # it is all that there is to save, so its failure is an error
            self.options.saved = True
            self.commit([_UPDATE])
            return
        disk.replace(self.path, disk.encode_like(self._content, text), expected=self._content)
        self.options.saved = True
        try:
            note()
        except OSError as cause:
            warn(
                [
                    Message(
                        f"the party is saved, but undo will not know of it: {disk.reason(cause)}."
                    )
                ]
            )
        self.commit(events)

    def commit(self, events: list[Event]) -> None:
        if self._repository and not self.options.dry_run:
            self._repository.commit(commit_message(events))


@contextmanager
def transaction(options: Options) -> Iterator[Transaction]:
    path = partyfile.locate(options.file)
    destination = repository(options, path)
    with nullcontext() if options.dry_run else disk.locked(path):
        yield Transaction(options, path, destination)


def play(options: Options, actions: Iterable[tuple[Line, Move | Question]]) -> Report:
    """Play the actions in turn, and save all of them or none."""
    with transaction(options) as file:
        before = party = file.reading.party
        dice, steps = dice_for(options, party), []
        events: list[Event] = []
        views: list[View] = []
        sessions = _session_numbers(file.journal)
        for line, action in actions:
            with labelling_errors(line):
                if isinstance(action, Move):
                    outcome = with_session_numbers(
                        upgraded(party, action.play(party, dice)), sessions.__next__
                    )
                    events += outcome.events
                    steps.append(remember(party, outcome))
                    party = outcome.party
                else:
                    answer = action.answer(party, dice)
                    events += answer.events
                    views += answer.views
        if party != before or any(event.kind in ("session", "memo") for event in events):
            text, upgrade = (
                partyfile.rewrite(file.reading, party, file.path)
                if party != before
                else (file.reading.text, [])
            )
            events += upgrade
            entry = Entry(shlex.join(options.words), steps, *excerpts(file.reading.text, text))
            file.save(text, events, lambda: file.journal.record(entry))
        else:
            file.commit([_UPDATE])
    return Report(
        party,
        events if events or views else [Event("note", None, "Nothing changes.")],
        before,
        views,
    )


def _session_numbers(journal: Journal) -> Iterator[int]:
    """A generator, so that the journal is read only if a session begins."""
    yield from itertools.count(journal.last_session() + 1)


@contextmanager
def labelling_errors(line: Line) -> Iterator[None]:
    """An error in a script names its line, and its corrections are to that line."""
    try:
        yield
    except HpError as error:
        raise (
            type(error)(line.label + explain(error, corrected_lines(error, line.words)))
            if line.label
            else error
        ) from None


def ask(options: Options, question: Question) -> Report:
    from hpcli.rules.reports.players import for_players

    try:
        party = read(options, discreet=question.players)
    except BadParty:
        if question.needs_party:
            raise
        return question.answer(Party(), dice_for(options, Party()))._replace(party=None)
    return question.answer(
        for_players(party) if question.players else party, dice_for(options, party)
    )


def read(options: Options, *, discreet: bool = False) -> Party:
    """A reader needs no lock, since a save is one rename.

    What is wrong with the file could name a hidden foe, so before the players one is `discreet`.
    """
    path = partyfile.locate(options.file)
    vague = f"{path} needs the game master's eye. `hp check` says why."
    try:
        reading = partyfile.load(path)
    except BadParty as error:
        raise (BadParty(vague) if discreet else error) from None
    if discreet:
        warn([Message(vague)] if reading.warnings else [])
    else:
        warn(reading.warnings + ([] if options.quiet else reading.notices))
    return reading.party


def dice_for(options: Options, party: Party) -> Dice:
    """A seed is mixed with the state of play, so that two potions in one Makefile roll differently."""
    if options.seed is None:
        return RandomDice()
    # Defaults are left out, so that a field added in a later release changes no roll.
    state = plain([party.clock, party.fight, party.creatures], defaults=False)
    return RandomDice(ascii([options.seed, state]))


def repository(options: Options, path: Path) -> "Repository | None":
    """Where `--commit` will commit, checked before anything changes."""
    if not options.commit:
        return None
    from hpcli.storage.history.git import Repository

    return Repository(path, "--commit")


def commit_message(events: list[Event]) -> str:
    first, *more = (escape_controls(event.text).strip() for event in headline(events))
    subject = first if len(first) <= _SUBJECT_LENGTH else f"{first[: _SUBJECT_LENGTH - 3]}... "
    for sentence in more:
        if len(f"{subject} {sentence}") > _SUBJECT_LENGTH:
            break
        subject += f" {sentence}"
    return "\n".join(
        [subject.removesuffix(".").strip(), "", *(escape_controls(event.text) for event in events)]
    )
