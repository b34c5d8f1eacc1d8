"""One change to the party file: lock, read, apply, verify, save, record, commit."""

import itertools
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from hpcli.display.report import Report, View, warn
from hpcli.display.text import escape_controls
from hpcli.rules.errors import HpError, Message
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event
from hpcli.rules.reports.recording import record_step
from hpcli.rules.reports.steps import Step
from hpcli.rules.reports.writing import with_notices_of_secrets, with_session_numbers
from hpcli.rules.sheets.formats import upgraded
from hpcli.storage import disk, partyfile
from hpcli.storage.history.excerpts import cut_excerpts
from hpcli.storage.history.journal import Entry, Journal
from hpcli.storage.history.stamps import real_time, unique_id
from hpcli.storage.rewrite import rewrite

from .actions import Move, Options, Question
from .questions import make_dice, print_warnings

if TYPE_CHECKING:
    from hpcli.storage.history.git import Repository

DRY_RUN = Event(kind="note", who=None, text="This was a dry run: nothing is saved.")
_NO_CHANGE = Event(kind="note", who=None, text="Nothing changes.")
# A command that changes nothing still commits, since the file may hold earlier changes.
_UPDATE = Event(kind="edit", who=None, text="Update the party.")
_NO_CHRONICLE = Event(
    kind="note",
    who=None,
    text="The log is only in this clone. `hp git setup --chronicle` would keep it in git.",
)
_SUBJECT_LENGTH = 72

Action = Literal["play", "undo", "redo"]
_SUBJECT_PREFIXES: dict[Action, str] = {"play": "", "undo": "Undo: ", "redo": "Redo: "}


class Transaction:
    """The party file, read under its lock, with its journal and any chronicle."""

    def __init__(self, options: Options, path: Path, repository: "Repository | None") -> None:
        self.options = options
        self.path = path
        self._repository = repository
        self._content = disk.read_bytes(path, str(path))
        text = disk.decode(self._content, str(path))
        self.reading = partyfile.read(text, str(path), path)
        self.journal = Journal(path)
        self.has_chronicle = disk.chronicle_folder(path).is_dir()
        self.time = real_time()
        print_warnings(options, self.reading.warnings + self.reading.notices)

    def last_session(self) -> int:
        """Return the number of the latest session that has begun by now."""
        if not self.has_chronicle:
            return self.journal.last_session()
        from hpcli.storage.chronicle.reading import Chronicle

        return Chronicle(disk.chronicle_folder(self.path)).last_session(by=self.time)

    def save(self, text: str, events: list[Event], entries: list[Entry], action: Action) -> None:
        """Write the party file, then the story, and then commit if that was asked for.

        `entries` are the commands that are played, undone or redone. A dry run writes nothing, and
        adds a note that says so to `events`.
        """
        if self.options.dry_run:
            events.append(DRY_RUN)
            return

        # A crash may leave the chronicle without a command, but never with one that is undone.
        if action == "undo":
            self._take_from_chronicle(entries)
        try:
            self._write_party_and_journal(text, entries, action)
        except (HpError, OSError):
            if action == "undo":
                self._add_to_chronicle(entries[::-1])
            raise
        if action != "undo":
            self._add_to_chronicle(entries)

        if not self._repository:
            return
        if self.has_chronicle or text != self.reading.text:
            self.commit(events, _players_events(entries), _SUBJECT_PREFIXES[action])
        else:
            self.commit([_UPDATE], [])

    def _write_party_and_journal(self, text: str, entries: list[Entry], action: Action) -> None:
        """Write the party file if it has changed, and then the journal."""
        has_changed = text != self.reading.text
        if has_changed:
            content = disk.encode_like(self._content, text)
            disk.replace(self.path, content, expected=self._content)
            self.options.saved = True
        try:
            if action == "play":
                self.journal.record(entries[0])
            else:
                self.journal.mark(action, entries)
        except OSError as cause:
            if not has_changed:  # the journal was all that there was to save
                raise
            reason = disk.error_reason(cause)
            warn([Message(f"the party is saved, but this command cannot be undone: {reason}.")])
        self.options.saved = True

    def _add_to_chronicle(self, entries: list[Entry]) -> None:
        """Add commands to the chronicle, if there is one. A failure is only a warning."""
        if not self.has_chronicle:
            return
        from hpcli.storage.chronicle.writing import ChronicleWriter

        try:
            writer = ChronicleWriter(self.path)
            for entry in entries:
                writer.add(entry)
        except OSError as cause:
            problem = f"the chronicle lacks this command: {disk.error_reason(cause)}."
            warn([Message(problem, "Mend that, and `hp git setup --chronicle` will add it.")])

    def _take_from_chronicle(self, entries: list[Entry]) -> None:
        if self.has_chronicle:
            from hpcli.storage.chronicle.writing import ChronicleWriter

            ChronicleWriter(self.path).remove(entries)

    def commit(self, events: list[Event], public: list[Event], prefix: str = "") -> None:
        """Under `--commit`, commit the party and its chronicle. See `commit_message`."""
        if self._repository and not self.options.dry_run:
            self._repository.commit(commit_message(events, public, prefix))


@contextmanager
def begin(options: Options) -> Iterator[Transaction]:
    """Lock and read the party file for the length of a `with` block. A dry run takes no lock."""
    path = partyfile.locate(options.file)
    repository = repository_for_commit(options, path)
    if options.dry_run:
        yield Transaction(options, path, repository)
    else:
        with disk.locked(path):
            yield Transaction(options, path, repository)


class Playthrough:
    """Actions that are played in turn on one party, and saved together."""

    def __init__(self, file: Transaction) -> None:
        self._file = file
        self.party = file.reading.party
        self._dice = make_dice(file.options, self.party)
        self._session_numbers = _next_session_numbers(file)
        self._events: list[Event] = []
        self._views: list[View] = []
        self._steps: list[Step] = []

    def play(self, action: Move | Question) -> None:
        """Play a move, or answer a question. One that fails leaves the party as it was."""
        if isinstance(action, Question):
            answer = action.answer(self.party, self._dice)
            self._events += answer.events
            self._views += answer.views
            return
        outcome = action.play(self.party, self._dice)
        outcome = upgraded(self.party, outcome)
        outcome = with_session_numbers(outcome, lambda: next(self._session_numbers))
        outcome = with_notices_of_secrets(self.party, outcome)
        self._events += outcome.events
        self._steps.append(record_step(self.party, outcome))
        self.party = outcome.party

    def save(self) -> Report:
        """Save all that was played as one step of undo, and return one report of it."""
        _save_changes(self._file, self.party, self._events, self._steps)
        if not self._events and not self._views:
            self._events.append(_NO_CHANGE)
        begins_session = any(event.kind == "session" for event in self._events)
        if begins_session and not self._file.has_chronicle and disk.is_in_git(self._file.path):
            self._events.append(_NO_CHRONICLE)
        before = self._file.reading.party
        return Report(party=self.party, events=self._events, before=before, views=self._views)


def play(options: Options, actions: Iterable[Move | Question]) -> Report:
    """Play the actions in turn, save all of them or none, and return one report."""
    with begin(options) as file:
        playthrough = Playthrough(file)
        for action in actions:
            playthrough.play(action)
        return playthrough.save()


def _save_changes(file: Transaction, party: Party, events: list[Event], steps: list[Step]) -> None:
    """Save the party and journal the steps. Any notes about the saving are added to `events`."""
    if party != file.reading.party:
        text, upgrade_events = rewrite(file.reading, party, file.path)
        events.extend(upgrade_events)
    elif any(event.kind in ("session", "memo") for event in events):
        text = file.reading.text  # sessions and notes are not in the party file
    else:
        file.commit([_UPDATE], [])
        return

    before, after = cut_excerpts(file.reading.text, text)
    command = shlex.join(file.options.words)
    entry = Entry(command, steps, before, after, uid=unique_id(), time=file.time)
    file.save(text, events, [entry], "play")


def _next_session_numbers(file: Transaction) -> Iterator[int]:
    """Yield the numbers for new sessions. The story is read only once one is asked for."""
    yield from itertools.count(file.last_session() + 1)


def repository_for_commit(options: Options, path: Path) -> "Repository | None":
    """Return the repository for `--commit`, or None without it. Call it before anything changes."""
    options.can_commit = True
    if not options.commit:
        return None

    from hpcli.storage.history.git import Repository

    return Repository(path, "--commit", no_terminal=options.in_shell)


def commit_message(events: list[Event], public: list[Event], prefix: str = "") -> str:
    """Return a git commit message, with all the events as its body.

    Subjects turn up in notifications and prompts, so that has only the `public` events.
    """
    body = [escape_controls(event.text) for event in events]
    return "\n".join([_commit_subject(public or [_UPDATE], prefix), "", *body])


def _players_events(entries: list[Entry]) -> list[Event]:
    """Return the events of some commands, as the players' log has them."""
    from hpcli.rules.reports.story import steps_for_players

    steps = steps_for_players(step for entry in entries for step in entry.steps)
    return [event for step in steps for event in step.events]


def _commit_subject(events: list[Event], prefix: str) -> str:
    """Return as many of the main events' sentences as fit, and at least the start of the first."""
    from hpcli.rules.reports.story import headline

    sentences = [escape_controls(event.text).strip() for event in headline(events)]
    subject = prefix + sentences[0]
    if len(subject) > _SUBJECT_LENGTH:
        return subject[: _SUBJECT_LENGTH - 3] + "..."

    for sentence in sentences[1:]:
        longer = f"{subject} {sentence}"
        if len(longer) > _SUBJECT_LENGTH:
            break
        subject = longer
    return subject.removesuffix(".").strip()
