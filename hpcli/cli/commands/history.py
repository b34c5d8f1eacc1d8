"""Commands that look back, take back, and work with git."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from hpcli.cli.actions import Chore, Options
from hpcli.cli.parameters import one
from hpcli.cli.transaction import DRY_RUN, read, transaction
from hpcli.display.report import Report, warn
from hpcli.rules.errors import BadInput, BadParty, Refused
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.play.events import Event
from hpcli.rules.play.targets import find
from hpcli.rules.reports.story import Step, concerning, headline, tallies
from hpcli.rules.words import count
from hpcli.storage import disk, partyfile
from hpcli.storage.history.journal import Journal
from hpcli.storage.history.undo import replay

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
        entries = list(islice(file.journal.undone() if forward else file.journal.done(), times))
        if not entries:
            raise Refused(f"There is nothing to {action}.", "`hp log` shows what has happened.")
        if len(entries) < times:
            there = f"{count(len(entries), 'command')} to {action}"
            raise Refused(f"The journal has only {there}.", f"Use `hp {action} {len(entries)}`.")
        text, events = file.reading.text, []
        for entry in entries:
            text = replay(text, entry, forward=forward)
            events.append(Event(action, None, f"{'Redid' if forward else 'Undid'} `hp {entry.command}`:"))
            told = headline(event for step in entry.steps for event in step.events)
            if len(told) > _MOST_RETOLD:
                told[_MOST_RETOLD - 1 :] = [f"And {len(told) - _MOST_RETOLD + 1} more."]
            events += (Event("retold", None, f"  {sentence}") for sentence in told)
        try:
            party = partyfile.read(text, str(file.path), file.path).party
        except BadParty as error:
            raise Refused(
                f"With the edits made since, that {action} would spoil the party:", more=error.messages
            ) from None
        file.save(text, events, lambda: file.journal.mark(action, entries))
    return Report(party, events, file.reading.party)


def log(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="Only what befell them.", autocompletion=one)
    ] = None,
    markdown: Annotated[bool, Option("--markdown", help="A recap to commit or share.")] = False,
    chart: Annotated[bool, Option("--chart", help="Draw each character's HP over time.")] = False,
    last: Annotated[
        int | None, Option("--last", metavar="N", min=1, max=1_000_000, help="Only the last N commands.")
    ] = None,
) -> Chore:
    """Show what has happened, with the dice, by day and round.

    Example:
      hp log marcus
      hp log --markdown
    """
    if markdown and chart:
        raise BadInput("The chart is for the terminal.", "Give --markdown or --chart, not both.")

    def do(options: Options) -> Report:
        from hpcli.display import log as display

        party = read(options)
        entries = list(islice(Journal(partyfile.locate(options.file)).done(), last))
        steps = [step for entry in reversed(entries) for step in entry.steps]
        followed = find(_everybody(party, steps), name or "party", dead=True)
        cast = tallies(steps, followed) if chart or markdown else []
        steps = concerning(steps, {creature.key for creature in followed}) if name else steps
        view = partial(display.draw_chart, cast=cast) if chart else partial(display.draw_log, steps=steps)
        text = display.markdown(party.name or "The story so far", steps, cast) if markdown else None
        data = {"log": display.log_json(steps)} if options.json else {}
        return Report(party, views=[view], table=False, text=text, data=data)

    return Chore(do)


def _everybody(party: Party, steps: list[Step]) -> Party:
    """The party with those who have left it, since they still have a story."""
    gone = {
        pools.key: Creature(pools.key, pools.foe, name=pools.name, hp=pools.hp, max_hp=pools.max_hp)
        for step in steps
        for pools in step.before + step.after
        if pools.key not in party.creatures
    }
    return party._replace(creatures={**party.creatures, **gone})


def diff(
    old: Annotated[str, Argument(metavar="[REV]", help="The earlier revision.")] = "HEAD",
    new: Annotated[
        str | None, Argument(metavar="[REV]", help="The later one; else the file as it is.")
    ] = None,
) -> Chore:
    """Tell what changed since a git revision, in the game's words.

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
            return partyfile.read(repository.show(revision), f"{path} in {revision}").party

        later = party_in(new) if new else partyfile.read(disk.read_text(path, str(path)), str(path)).party
        events = list(compare(party_in(old), later))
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
        events = [Event("git", None, f"Git now merges {path} field by field. Run this once in each clone.")]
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
