"""One change to the party file: lock, read, apply, verify, save, record, commit."""

import itertools
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from hpcli.display.layout import escape_controls
from hpcli.display.report import Report, View, warn
from hpcli.files import disk, partyfile
from hpcli.files.formats import upgraded
from hpcli.files.saving import rewrite
from hpcli.history.journal import Entry, Journal, cut_excerpts, real_time, unique_id
from hpcli.model.errors import HpError, Message
from hpcli.model.words import listing
from hpcli.rules.events import Event
from hpcli.story.event_kinds import headline
from hpcli.story.notes import with_session_numbers
from hpcli.story.notices import with_notices_of_secrets
from hpcli.story.recording import record_step
from hpcli.story.steps import Step, steps_for_players

from .actions import DRY_RUN, Move, Options, Question, make_dice, print_warnings, remark

if TYPE_CHECKING:
    from hpcli.history.chronicle import ChronicleWriter
    from hpcli.history.git import Repository

# A command that changes nothing still commits, since the file may hold earlier changes.
_UPDATE = remark("Update the party.", "edit")
_NO_CHRONICLE = "The log is only in this clone. `hp git setup --chronicle` would keep it in git."
_SUBJECT_LENGTH = 72

_Action = Literal["play", "undo", "redo"]
_SUBJECT_PREFIXES = {"play": "", "undo": "Undo: ", "redo": "Redo: "}


class Transaction:
    """The party file, read under its lock, with its journal and any chronicle."""

    def __init__(self, options: Options, path: Path, repository: "Repository | None") -> None:
        self.options = options
        self.path = path
        self._repository = repository
        self._content = disk.read_bytes(path, str(path))
        self.reading = partyfile.read(disk.decode(self._content, str(path)), str(path), path)
        self.journal = Journal(path)
        self.has_chronicle = disk.has_chronicle(path)
        self.time = real_time()
        print_warnings(options, self.reading.warnings + self.reading.notices)

    def drop_discarded(self) -> None:
        """Take the commands whose changes git has thrown away out of the story, as undo would."""
        if entries := self.journal.discarded(self.reading.text):
            if self.has_chronicle:
                self.chronicle_writer().remove(entries)
            self.journal.mark("undo", entries)
            commands = listing((f"`hp {entry.command}`" for entry in reversed(entries)), most=3)
            warn([Message(f"the party is back at its last commit, so the log drops {commands}.")])

    def save(self, text: str, events: list[Event], entries: list[Entry], action: _Action) -> None:
        """Write the party file, then the story, and then commit if that was asked for.

        `entries` are the commands that are played, undone or redone. A dry run writes nothing, and
        adds a note that says so to `events`.
        """
        if self.options.dry_run:
            events.append(DRY_RUN)
            return

        # A crash may leave the chronicle without a command, but never with one that is undone.
        if action == "undo" and self.has_chronicle:
            self.chronicle_writer().remove(entries)
        try:
            self._write_party_and_journal(text, entries, action)
        except (HpError, OSError):
            if action == "undo":
                self._add_to_chronicle(entries[::-1])
            raise
        if action != "undo":
            self._add_to_chronicle(entries)

        if self._repository and (self.has_chronicle or text != self.reading.text):
            steps = steps_for_players(step for entry in entries for step in entry.steps)
            public = [event for step in steps for event in step.events]
            self.commit(events, public, _SUBJECT_PREFIXES[action])
        else:
            self.commit([_UPDATE], [])

    def _write_party_and_journal(self, text: str, entries: list[Entry], action: _Action) -> None:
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
        try:
            self.chronicle_writer().add(entries)
        except OSError as cause:
            problem = f"the chronicle lacks this command: {disk.error_reason(cause)}."
            warn([Message(problem, "Mend that, and `hp git setup --chronicle` will add it.")])

    def chronicle_writer(self) -> "ChronicleWriter":
        from hpcli.history.chronicle import ChronicleWriter

        return ChronicleWriter(self.path)

    def commit(self, events: list[Event], public: list[Event], prefix: str = "") -> None:
        """Under `--commit`, commit the party and its chronicle. See `commit_message`."""
        if self._repository and not self.options.dry_run:
            self._repository.commit(commit_message(events, public, prefix))


@contextmanager
def begin(options: Options) -> Iterator[Transaction]:
    """Lock and read the party file for the length of a `with` block. A dry run takes no lock."""
    path = options.party_file
    repository = repository_for_commit(options, path)
    with nullcontext() if options.dry_run else disk.locked(path):
        file = Transaction(options, path, repository)
        if not options.dry_run:
            file.drop_discarded()
        yield file


class Playthrough:
    """Actions that are played in turn on one party, and saved together."""

    def __init__(self, file: Transaction) -> None:
        self._file = file
        self.party = file.reading.party
        self._dice = make_dice(file.options, self.party)
        self._session_numbers = self._new_session_numbers()
        self._events: list[Event] = []
        self._views: list[View] = []
        self._steps: list[Step] = []

    def _new_session_numbers(self) -> Iterator[int]:
        """Yield the numbers for new sessions. The story is read only once one is asked for."""
        from hpcli.history.stories import open_story

        yield from itertools.count(open_story(self._file.path).last_session() + 1)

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
        file = self._file
        events = self._events
        kinds = {event.kind for event in events}
        if self.party != file.reading.party:
            text, upgrade_events = rewrite(file.reading, self.party, file.path)
            events += upgrade_events
            self._record(text)
        elif kinds & {"session", "memo"}:
            self._record(file.reading.text)  # sessions and notes are not in the party file
        else:
            file.commit([_UPDATE], [])

        if not events and not self._views:
            events.append(remark("Nothing changes."))
        if "session" in kinds and not file.has_chronicle and disk.is_in_git(file.path):
            events.append(remark(_NO_CHRONICLE))
        return Report(party=self.party, events=events, before=file.reading.party, views=self._views)

    def _record(self, text: str) -> None:
        file = self._file
        before, after = cut_excerpts(file.reading.text, text)
        command = shlex.join(file.options.words)
        entry = Entry(command, self._steps, before, after, unique_id(), file.time)
        file.save(text, self._events, [entry], "play")


def play(options: Options, actions: Iterable[Move | Question]) -> Report:
    """Play the actions in turn, save all of them or none, and return one report."""
    with begin(options) as file:
        playthrough = Playthrough(file)
        for action in actions:
            playthrough.play(action)
        return playthrough.save()


def repository_for_commit(options: Options, path: Path) -> "Repository | None":
    """Return the repository for `--commit`, or None without it. Call it before anything changes."""
    options.can_commit = True
    if not options.commit:
        return None

    from hpcli.history.git import Repository

    return Repository(path, "--commit", no_terminal=options.in_shell)


def commit_message(events: list[Event], public: list[Event], prefix: str = "") -> str:
    """Return a git commit message, with all the events as its body.

    Subjects turn up in notifications and prompts, so that has only the `public` events.
    """
    body = [escape_controls(event.text) for event in events]
    return "\n".join([_commit_subject(public or [_UPDATE], prefix), "", *body])


def _commit_subject(events: list[Event], prefix: str) -> str:
    """Return as many of the main events' sentences as fit, and at least the start of the first."""
    sentences = [escape_controls(event.text).strip() for event in headline(events)]
    subject = prefix + sentences[0]
    if len(subject) > _SUBJECT_LENGTH:
        return subject[: _SUBJECT_LENGTH - 3] + "..."

    for sentence in sentences[1:]:
        if len(f"{subject} {sentence}") > _SUBJECT_LENGTH:
            break
        subject += f" {sentence}"
    return subject.removesuffix(".").strip()
