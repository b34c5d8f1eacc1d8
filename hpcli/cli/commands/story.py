"""Commands that write the log and read it."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated

from typer import Argument, Option

from hpcli.cli import phrases
from hpcli.cli.actions import Chore, Move, Options, move
from hpcli.cli.parameters import But, Players, several
from hpcli.cli.transaction import read
from hpcli.display.report import Report
from hpcli.rules.errors import BadInput
from hpcli.rules.model.party import keys_of
from hpcli.rules.names.targets import find
from hpcli.rules.reports import story
from hpcli.rules.reports.players import for_players
from hpcli.rules.reports.story import Step
from hpcli.storage import partyfile
from hpcli.storage.history.journal import Journal


def session(
    title: Annotated[list[str] | None, Argument(metavar="[TITLE]", help="What to call it.")] = None,
) -> Move:
    """Start the next numbered game session in the log.

    Example:
      hp session The drowned crypt
    """
    return move(story.begin_session, " ".join(title or ()))


def note(
    words: Annotated[list[str], Argument(metavar="TEXT", help="What happened.")],
    secret: Annotated[bool, Option("--secret", help="Keep it from the players.")] = False,
) -> Move:
    """Write a line into the log.

    Example:
      hp note The ferryman wants his song
      hp note --secret He is a ghoul
    """
    return move(story.write_note, " ".join(words), secret=secret)


def log(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME...]", help="Only what befell them.", autocompletion=several),
    ] = None,
    markdown: Annotated[bool, Option("--markdown", help="A recap to commit or share.")] = False,
    chart: Annotated[bool, Option("--chart", help="Draw each hero's HP over time.")] = False,
    players: Players = False,
    session: Annotated[
        str | None, Option("--session", metavar="N", help="Only that session, or the last.")
    ] = None,
    day: Annotated[int | None, Option("--day", metavar="N", help="Only that day.")] = None,
    last: Annotated[
        int | None,
        Option("--last", metavar="N", min=1, max=1_000_000, help="Only the last N commands."),
    ] = None,
    but: But = None,
) -> Chore:
    """Show what has happened, or write a recap.

    Example:
      hp log marcus
      hp log --session last --players --markdown
    """
    if markdown and chart:
        raise BadInput("The chart is for the terminal.", "Give --markdown or --chart, not both.")

    if last and session:
        raise BadInput(
            "--last and --session each choose a stretch of the log.", "Give one of them."
        )

    def do(options: Options) -> Report:
        from hpcli.display import log as display
        from hpcli.rules.reports.censor import Censor
        from hpcli.rules.reports.recap import Recap

        party, journal = read(options, discreet=players), Journal(partyfile.locate(options.file))
        told, number = journal.story(last), _session_number(session, journal)
        censor = Censor(party, (journal.story() if last else told)()) if players else None
        party = for_players(party) if players else party

        def steps() -> Iterator[Step]:
            chosen = told() if number is None else story.in_session(told(), number)
            chosen = (step for step in chosen if day in (None, step.day))
            return censor.steps(chosen) if censor else chosen

        everybody = (
            story.with_former_members(party, steps())
            if names or but or chart or markdown
            else party
        )
        heroes = [
            key
            for key, c in everybody.creatures.items()
            if c.role_in_force == "hero" and not c.away
        ]
        followed = find(
            everybody,
            phrases.without(phrases.names(everybody, names or ()) or heroes, but),
            dead=True,
        )
        cast = (
            story.tallies(steps(), (creature for creature in followed if creature.shows_hp))
            if chart or markdown
            else []
        )
        shown = story.concerning(steps(), set(keys_of(followed))) if names or but else steps()
        view = (
            partial(display.draw_chart, cast=cast)
            if chart
            else partial(display.draw_log, steps=shown)
        )
        text = None
        if markdown and not options.json:
            text = display.markdown(
                party.name or "The story so far", Recap(party, shown).chapters, cast
            )
        return Report(
            party,
            views=[view],
            table=False,
            text=text,
            data=lambda: {"log": display.log_json(shown)},
        )

    return Chore(do)


def _session_number(typed: str | None, journal: Journal) -> int | None:
    if typed is None:
        return None
    latest = journal.last_session()
    if typed.lower() == "last":
        return latest
    if not re.fullmatch(r"[0-9]{1,9}", typed) or int(typed) > latest:
        known = (
            f"Give last, or a number up to {latest}."
            if latest
            else "`hp session` starts the first."
        )
        raise BadInput(f"The log has no session {typed!r}.", known)
    return int(typed)
