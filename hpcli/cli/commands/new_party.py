"""The command that makes a party file."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hpcli.cli import transaction
from hpcli.cli.actions import Chore, Options, PartyExists
from hpcli.cli.completion import offer
from hpcli.display.report import Report
from hpcli.rules.model.settings import SYSTEMS
from hpcli.rules.play.events import Event
from hpcli.rules.schema.kinds import Choice, Location
from hpcli.storage import disk, partyfile
from hpcli.storage.history.journal import Journal
from hpcli.storage.rewrite import template


def init(
    words: Annotated[list[str] | None, Argument(metavar="[NAME]", help="The party's name.")] = None,
    example: Annotated[bool, Option("--example", help="Start with three characters.")] = False,
    system: Annotated[
        str,
        Option(
            "--system",
            metavar="SYSTEM",
            help=f"The rules to play by: {', '.join(SYSTEMS)}.",
            autocompletion=offer(lambda _: SYSTEMS),
        ),
    ] = "combined",
) -> Chore:
    """Make a new party file here. It never overwrites one.

    Example:
      hp init --example
      hp init "The Mud Larks" --system mythcraft
    """
    return Chore(partial(_create_party_file, words=words or [], example=example, system=system))


def _create_party_file(options: Options, words: list[str], example: bool, system: str) -> Report:
    """Write a new party file, with `words` as the party's name, and return the report."""
    path = options.file or Path(partyfile.FILE_NAME)
    read_system = Choice(*SYSTEMS)
    system = read_system(system, Location())
    text = template(" ".join(words), example=example, system=system)
    if path.exists() or path.is_symlink():
        raise PartyExists(
            f"{path} already exists, and hp will not overwrite it.", "Name another file with -f."
        )

    repository = transaction.repository_for_commit(options, path)
    events = [Event(kind="init", who=None, text=f"Made {path}.")]
    if options.dry_run:
        events.append(transaction.DRY_RUN)
    else:
        disk.create(path, text)
        old_journal = Journal(path).set_aside()
        if old_journal:
            note = f"The journal of an earlier party is set aside as {old_journal.name}."
            events.append(Event(kind="note", who=None, text=note))
        chronicle = disk.chronicle_folder(path)
        if chronicle.is_dir():
            note = (
                f"{chronicle.name}/ holds an earlier story, "
                "which this party will continue. Move that folder away to start a new one."
            )
            events.append(Event(kind="note", who=None, text=note))
        options.saved = True
        if repository:
            repository.commit(transaction.commit_message(events, events))
    party = partyfile.read(text, str(path)).party
    return Report(party=party, events=events)
