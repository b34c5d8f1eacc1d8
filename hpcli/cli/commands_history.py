"""Commands that look back, take back, and work with git."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from hpcli.display.report import Report, print_error, warn
from hpcli.files import disk, partyfile
from hpcli.history.undo import Replayed, replay
from hpcli.model.errors import BadParty, Message, Refused
from hpcli.model.party import Party
from hpcli.model.words import count, listing
from hpcli.rules.events import Event
from hpcli.story.event_kinds import headline

from . import transaction
from .actions import Chore, Options, remark

Times = Annotated[int, Argument(metavar="[N]", min=1, max=1_000_000, help="How many commands.")]
_Direction = Literal["undo", "redo"]

_PAST_TENSE = {"undo": "Undid", "redo": "Redid"}
_PARTICIPLE = {"undo": "undone", "redo": "redone"}
_MAX_SUMMARY_LINES = 8  # for each command


def undo(times: Times = 1) -> Chore:
    """Take back the last command, or the last N.

    Edits that you made to the file by hand are kept. If you edited a field that the command
    changed, hp refuses to undo it.

    Example:
      hp damage marcus 50
      hp undo
    """
    return Chore(partial(_undo_or_redo, times=times, direction="undo"))


def redo(times: Times = 1) -> Chore:
    """Play again what was undone, with the same dice.

    Example:
      hp damage marcus 1d6
      hp undo
      hp redo
    """
    return Chore(partial(_undo_or_redo, times=times, direction="redo"))


def _undo_or_redo(options: Options, times: int, direction: _Direction) -> Report:
    forward = direction == "redo"
    with transaction.begin(options) as file:
        entries = file.journal.redoable() if forward else file.journal.done()
        is_told = (lambda one: file.chronicle_writer().has(one)) if file.has_chronicle else None
        replays = replay(file.reading.text, entries, is_told, forward=forward)
        taken = _take(replays, times, direction)
        text = taken[-1].text
        try:
            party = partyfile.read(text, str(file.path), file.path).party
        except BadParty as error:
            cause = f"The party file was edited since, and that {direction} would make it invalid:"
            raise Refused(cause, more=error.messages) from None

        events = [event for replayed in taken for event in _describe(replayed, direction)]
        file.save(text, events, [replayed.entry for replayed in taken], direction)
    return Report(party=party, events=events, before=file.reading.party)


def _take(replays: Iterator[Replayed], times: int, direction: _Direction) -> list[Replayed]:
    """Return the replays up to the one that makes `times`, or refuse if there are too few.

    A command that a hand edit has undone or redone already is passed, and does not count.
    """
    taken = []
    counted = 0
    for replayed in replays:
        taken.append(replayed)
        if not replayed.passed:
            counted += 1
        if counted == times:
            return taken

    if counted:
        cause = f"You can {direction} only {count(counted, 'command')}."
        raise Refused(cause, f"Use `hp {direction} {counted}`.")
    cause = f"There is nothing to {direction}."
    if taken:
        command = f"`hp {taken[0].entry.command}`"
        done = _PARTICIPLE[direction]
        cause = f"{command} was already {done}, and there is nothing else to {direction}."
    raise Refused(cause, "`hp log` shows what has happened.")


def _describe(replayed: Replayed, direction: _Direction) -> Iterator[Event]:
    """Yield the events that name an undone or redone command, and sum up what it did."""
    command = f"`hp {replayed.entry.command}`"
    if replayed.passed:
        yield remark(f"Skipped {command}, which was already {_PARTICIPLE[direction]}.")
        return
    text = f"{_PAST_TENSE[direction]} {command}:"
    yield Event(kind=direction, who=None, text=text, detail=replayed.entry.command)

    main_events = headline([event for step in replayed.entry.steps for event in step.events])
    shown = main_events
    if len(main_events) > _MAX_SUMMARY_LINES:
        shown = main_events[: _MAX_SUMMARY_LINES - 1]  # the last line counts the rest
    for event in shown:
        yield Event(kind="retold", who=None, text=f"  {event.text}", about=event.about)
    if left_out := len(main_events) - len(shown):
        yield remark(f"  And {left_out} more.", "retold")


def diff(
    old: Annotated[
        str, Argument(metavar="[REV]", help="The earlier git revision, or both as A..B.")
    ] = "HEAD",
    new: Annotated[
        str | None,
        Argument(metavar="[REV]", help="The later one. Without it, the file as it is now."),
    ] = None,
) -> Chore:
    """Show what has changed since a git revision.

    Example:
      hp damage marcus 2
      hp diff
    """

    def do(options: Options) -> Report:
        from hpcli.history.git import Repository
        from hpcli.story.diff import compare

        path = options.party_file
        repository = Repository(path, "`hp diff`")

        def party_in(revision: str | None) -> Party:
            if revision is None:
                return partyfile.read(disk.read_text(path, str(path)), str(path)).party
            text = repository.show(revision)
            if text is None:
                warn([Message(f"{path} is not in {revision}, which counts as an empty party.")])
            return partyfile.read(text or "", f"{path} in {revision}").party

        first, last = (old, new) if new else repository.split_range(old)
        new_party = party_in(last)
        events = list(compare(party_in(first), new_party))
        return Report(new_party, events, table=False, text=None if events else "No difference.")

    return Chore(do)


def git_setup(
    chronicle: Annotated[
        bool, Option("--chronicle", help="Keep the notes, the sessions and the log in git too.")
    ] = False,
) -> Chore:
    """Have git merge the party file field by field, in this clone.

    Example:
      hp git setup
      hp git setup --chronicle
    """

    def do(options: Options) -> Report:
        from hpcli.history.git import Repository

        path = options.party_file
        repository = Repository(path, "`hp git setup`")
        disk.has_chronicle(path, repository.known_files())  # so that no second one is started
        text = f"Git now merges {path} field by field. Run this once in each clone."
        events = [remark(text, "git")]
        if not options.dry_run:
            repository.register_merge_driver()
        if chronicle:
            events += _fill_chronicle(options)
        return Report(events=events)

    return Chore(do, writes=True)


def _fill_chronicle(options: Options) -> list[Event]:
    """Make the chronicle if there is none, add what only the journal has, and say so."""
    with transaction.begin(options) as file:
        folder = disk.chronicle_folder(file.path).name
        events = [remark(f"The story is kept in {folder}/.", "git")]
        if not options.dry_run:
            added = file.chronicle_writer().fill(file.journal.done_in_order())
            if added:
                events.append(remark(f"Added from the journal: {count(added, 'command')}."))
        secrets = "It holds your secrets, as the party file does, so keep the players out of it."
        events.append(remark(secrets))
        file.commit(events, events)
    return events


def git_commit(
    message: Annotated[
        str | None,
        Option("--message", "-m", metavar="TEXT", help="Without it, the session's title is used."),
    ] = None,
) -> Chore:
    """Commit the party, its chronicle, the bestiary and the encounters.

    Example:
      hp git commit
      hp git commit -m "Stock the salt mine"
    """

    def do(options: Options) -> Report:
        from hpcli.history.git import Repository

        repository = Repository(options.party_file, "`hp git commit`", no_terminal=options.in_shell)
        with transaction.begin(options) as file:
            text = (message or "").strip() or _session_heading(file.path)
            names = repository.commit(text, ["bestiary", "encounters"], write=not options.dry_run)
        answer = f"Committed {listing(names)}." if names else "There is nothing to commit."
        return Report(events=[remark(answer, "git")])

    return Chore(do, writes=True)


def _session_heading(party_file: Path) -> str:
    """Return a commit message with the latest session's heading, as the players may know it."""
    from hpcli.history.stories import latest_for_players

    events = (event for step in latest_for_players(party_file) for event in step.events)
    heading = next(([event] for event in events if event.kind == "session"), [])
    return transaction.commit_message([], heading)


def git_merge(
    base: Annotated[Path, Argument(metavar="BASE", help="The common ancestor.")],
    ours: Annotated[Path, Argument(metavar="OURS", help="Our side, which gets the result.")],
    theirs: Annotated[Path, Argument(metavar="THEIRS", help="Their side.")],
    marker_size: Annotated[
        int,
        Option(
            "--marker-size",
            metavar="N",
            min=1,
            max=1000,
            help="The length of the conflict markers.",
        ),
    ] = 7,
    ancestor: Annotated[
        bool, Option("--ancestor", help="Merge two ancestors for git, without conflict markers.")
    ] = False,
) -> Chore:
    """Merge three versions of a party file. Git calls this.

    Example:
      hp git merge base.toml ours.toml theirs.toml
    """

    def do(options: Options) -> Report:
        from hpcli.history.merge_driver import merge_ancestors, merge_files

        write = not options.dry_run
        if ancestor:
            merge_ancestors(base, ours, theirs, write=write)
            return Report()
        notes, warnings = merge_files(base, ours, theirs, marker_size=marker_size, write=write)
        for note in notes:
            print_error(note)
        warn(warnings)
        return Report()

    return Chore(do)
