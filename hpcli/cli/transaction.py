"""One change to the party file: lock, read, apply, verify, save, journal, commit."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..display.layout import View
from ..display.report import Report, warn
from ..display.text import harmless
from ..rules.dice import Dice, RandomDice
from ..rules.errors import BadParty, HpError
from ..rules.fields import plain
from ..rules.party import Party
from ..rules.scene import Event
from ..rules.story import headline, remember
from ..storage import disk, partyfile
from ..storage.excerpts import excerpts
from ..storage.journal import Entry, Journal
from .actions import Move, Options, Question

if TYPE_CHECKING:
    from ..storage.git import Repository

_SUBJECT_LENGTH = 72
DRY_RUN = Event("note", None, "This was a dry run: nothing is saved.")


class Transaction:
    """The party file, read under its lock."""

    def __init__(self, options: Options, stack: ExitStack) -> None:
        self.options, self.path = options, partyfile.locate(options.file)
        self._repository = repository(options, self.path)
        if not options.dry_run:
            stack.enter_context(disk.locked(self.path))
        self._content = disk.read_bytes(self.path, str(self.path))
        self.reading = partyfile.read(disk.decode(self._content, str(self.path)), str(self.path), self.path)
        self.journal = Journal(self.path)
        warn(self.reading.warnings)

    def save(self, text: str, events: list[Event], note: Callable[[], None]) -> None:
        """Write the party, then let `note` write the journal: the party file is the truth."""
        if self.options.dry_run:
            events.append(DRY_RUN)
            return
        disk.replace(self.path, disk.encode_like(self._content, text), expected=self._content)
        self.options.saved = True
        try:
            note()
        except OSError as cause:
            warn([f"the party is saved, but undo will not know of it: {disk.reason(cause)}."])
        if self._repository:
            self._repository.commit(commit_message(events))


@contextmanager
def transaction(options: Options) -> Iterator[Transaction]:
    with ExitStack() as stack:
        yield Transaction(options, stack)


def play(options: Options, actions: Iterable[tuple[str, Move | Question]]) -> Report:
    """Play the actions in turn, and save all of them or none. Each comes with a label for its errors."""
    with transaction(options) as file:
        before = party = file.reading.party
        dice, steps = dice_for(options, party), []
        events: list[Event] = []
        views: list[View] = []
        for label, action in actions:
            with labelled(label):
                if isinstance(action, Move):
                    outcome = action.play(party, dice)
                    events += outcome.events
                    steps.append(remember(party, outcome))
                    party = outcome.party
                else:
                    answer = action.answer(party, dice)
                    events += answer.events
                    views += answer.views
        if party != before:
            text = partyfile.rewrite(file.reading, party, file.path)
            entry = Entry(shlex.join(options.words), steps, *excerpts(file.reading.text, text))
            file.save(text, events, lambda: file.journal.record(entry))
        elif not events and not views:
            events.append(Event("note", None, "Nothing changes."))
    return Report(party, events, before, views)


@contextmanager
def labelled(label: str) -> Iterator[None]:
    try:
        yield
    except HpError as error:
        raise type(error)(f"{label}{error}") from None


def ask(options: Options, question: Question) -> Report:
    try:
        party = read(options)
    except BadParty:
        if question.needs_party:
            raise
        return question.answer(Party(), dice_for(options, Party()))._replace(party=None)
    return question.answer(party, dice_for(options, party))


def read(options: Options) -> Party:
    """A reader needs no lock, since a save is one rename."""
    reading = partyfile.load(partyfile.locate(options.file))
    warn(reading.warnings)
    return reading.party


def dice_for(options: Options, party: Party) -> Dice:
    """A seed is mixed with the state of play, so that two potions in one Makefile roll differently."""
    if options.seed is None:
        return RandomDice()
    pools = [
        (
            c.key,
            c.hp,
            c.lp,
            c.sp,
            c.shield,
            c.death_points,
            c.pounds_gained,
            c.used_today,
            plain(c.conditions),
        )
        for c in party.creatures.values()
    ]
    fight = party.fight and (party.fight.round, party.fight.turn)
    return RandomDice(ascii([options.seed, party.clock.day, party.clock.minutes, fight, pools]))


def repository(options: Options, path: Path) -> "Repository | None":
    """Where `--commit` will commit, checked before anything changes."""
    if not options.commit:
        return None
    from ..storage.git import Repository

    return Repository(path, "--commit")


def commit_message(events: list[Event]) -> str:
    first, *more = (harmless(sentence).strip() for sentence in headline(events))
    subject = first if len(first) <= _SUBJECT_LENGTH else f"{first[: _SUBJECT_LENGTH - 3]}... "
    for sentence in more:
        if len(f"{subject} {sentence}") > _SUBJECT_LENGTH:
            break
        subject += f" {sentence}"
    return "\n".join([subject.removesuffix(".").strip(), "", *(harmless(event.text) for event in events)])
