"""Commands that look back, take back, and work with git."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument

from hpcli.cli.actions import Chore, Options
from hpcli.cli.transaction import DRY_RUN, transaction
from hpcli.display.report import Report, warn
from hpcli.rules.errors import BadParty, Message, Refused
from hpcli.rules.model.party import Party
from hpcli.rules.play.events import Event
from hpcli.rules.reports.story import headline
from hpcli.rules.words import count
from hpcli.storage import disk, partyfile
from hpcli.storage.history.undo import Replayed, replay

Times = Annotated[int, Argument(metavar="[N]", min=1, max=1_000_000, help="How many commands.")]
_MOST_RETOLD = 8


def undo(times: Times = 1) -> Chore:
    """Take back the last command, or the last N.

    Hand edits to other fields survive. If one touched the same field, undo is refused.

    Example:
      hp damage marcus 50
      hp undo
    """
    return Chore(partial(_travel, times=times, action="undo"))


def redo(times: Times = 1) -> Chore:
    """Play again what was undone, with the same dice.

    Example:
      hp damage marcus 1d6
      hp undo
      hp redo
    """
    return Chore(partial(_travel, times=times, action="redo"))


def _travel(options: Options, times: int, action: Literal["undo", "redo"]) -> Report:
    forward = action == "redo"
    with transaction(options) as file:
        entries = iter(file.journal.undone()) if forward else file.journal.done()
        replayed = _enough(replay(file.reading.text, entries, forward=forward), times, action)
        events = [event for step in replayed for event in _retold(step, action)]
        try:
            party = partyfile.read(replayed[-1].text, str(file.path), file.path).party
        except BadParty as error:
            cause = f"With the edits made since, that {action} would spoil the party:"
            raise Refused(cause, more=error.messages) from None
        file.save(
            replayed[-1].text,
            events,
            lambda: file.journal.mark(action, [step.entry for step in replayed]),
        )
    return Report(party, events, file.reading.party)


def _enough(steps: Iterator[Replayed], times: int, action: str) -> list[Replayed]:
    """So many steps, besides those that are passed."""
    taken, played = [], 0
    for step in steps:
        taken.append(step)
        played += not step.passed
        if played == times:
            return taken
    if played:
        raise Refused(
            f"The journal has only {count(played, 'command')} to {action}.",
            f"Use `hp {action} {played}`.",
        )
    passed = f"`hp {taken[0].entry.command}` is {action}ne already, and there" if taken else "There"
    raise Refused(f"{passed} is nothing to {action}.", "`hp log` shows what has happened.")


def _retold(step: Replayed, action: Literal["undo", "redo"]) -> Iterator[Event]:
    command = f"`hp {step.entry.command}`"
    if step.passed:
        yield Event("note", None, f"Passed {command}, which is {action}ne already.")
        return
    yield Event(action, None, f"{'Redid' if action == 'redo' else 'Undid'} {command}:")
    told = headline(event for played in step.entry.steps for event in played.events)
    shown = told if len(told) <= _MOST_RETOLD else told[: _MOST_RETOLD - 1]
    yield from (Event("retold", None, f"  {event.text}", about=event.about) for event in shown)
    if more := len(told) - len(shown):
        yield Event("retold", None, f"  And {more} more.")


def diff(
    old: Annotated[str, Argument(metavar="[REV]", help="The earlier revision, or A..B.")] = "HEAD",
    new: Annotated[
        str | None, Argument(metavar="[REV]", help="The later one; else the file as it is.")
    ] = None,
) -> Chore:
    """Tell what changed since a git revision.

    Example:
      hp damage marcus 2
      hp diff
    """

    def do(options: Options) -> Report:
        from hpcli.rules.reports.diff import compare
        from hpcli.storage.history.git import Repository

        path = partyfile.locate(options.file)
        repository = Repository(path, "`hp diff`")

        def party_in(revision: str) -> Party:
            if (text := repository.show(revision)) is None:
                warn([Message(f"{path} is not in {revision}, which counts as an empty party.")])
            return partyfile.read(text or "", f"{path} in {revision}").party

        first, last = (old, new) if new else repository.ends_of(old)
        later = (
            party_in(last)
            if last
            else partyfile.read(disk.read_text(path, str(path)), str(path)).party
        )
        events = list(compare(party_in(first), later))
        return Report(later, events, table=False, text=None if events else "No difference.")

    return Chore(do)


def git_setup() -> Chore:
    """Have git merge the party file field by field, in this clone.

    Example:
      hp git setup
    """

    def do(options: Options) -> Report:
        from hpcli.storage.history.git import Repository

        path = partyfile.locate(options.file)
        repository = Repository(path, "`hp git setup`")
        events = [
            Event(
                "git", None, f"Git now merges {path} field by field. Run this once in each clone."
            )
        ]
        if options.dry_run:
            events.append(DRY_RUN)
        else:
            repository.register_merge_driver()
        return Report(events=events)

    return Chore(do)


def git_merge(
    base: Annotated[Path, Argument(metavar="BASE", help="The common ancestor.")],
    ours: Annotated[Path, Argument(metavar="OURS", help="Our side, which gets the result.")],
    theirs: Annotated[Path, Argument(metavar="THEIRS", help="Their side.")],
) -> Chore:
    """Merge three versions of a party file. Git calls this.

    Example:
      hp git merge base.toml ours.toml theirs.toml
    """

    def do(options: Options) -> Report:
        from hpcli.storage.history.merge_driver import merge_files

        warn(merge_files(base, ours, theirs, write=not options.dry_run))
        return Report()

    return Chore(do)
