"""The command that shows the party, as it is or as it was."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from hpcli.display.report import Report, warn
from hpcli.files import partyfile
from hpcli.model.dice import Dice, HighDice
from hpcli.model.errors import Ambiguous, BadInput, BadParty, Message, Refused
from hpcli.model.names import find
from hpcli.model.party import SIDES, Party

from .actions import Chore, Options, Question, read_party
from .arguments import read_names
from .parameters import AnyNames, LeftOut, Players


def status(
    names: AnyNames = None,
    players: Players = False,
    html: Annotated[
        bool, Option("--html", help="With --players, print the players' page as HTML.")
    ] = False,
    at: Annotated[
        str | None,
        Option("--at", metavar="REVISION", help="Show the party as it was in this git revision."),
    ] = None,
    session: Annotated[
        str | None,
        Option(
            "--session", metavar="N", help="Show the party as it was in this session's last commit."
        ),
    ] = None,
    but: LeftOut = None,
) -> Question | Chore:
    """Show the table, or the full sheets of those you name.

    Example:
      hp status
      hp status marcus
      hp status --at HEAD
    """

    def answer(party: Party, dice: Dice) -> Report:
        if not names and not but:
            return Report(party=party, players=players, whole=True)
        from hpcli.display.sheet import draw_sheet

        creatures = find(party, read_names(party, names or SIDES, but), dead=True)
        views = [partial(draw_sheet, party=party, creature=creature) for creature in creatures]
        return Report(party=party, views=views, table=not views, players=players)

    is_of_the_past = at is not None or session is not None
    if html:
        if not players or names or but or is_of_the_past:
            cause = "--html only prints the players' view of the whole party, as it is now."
            raise Ambiguous(cause, "Write `hp status --players --html`.")
        return Chore(_static_page)
    if at is not None and session is not None:
        raise BadInput("--at and --session cannot be used together.", "Give one of them.")
    if not is_of_the_past:
        return Question(answer, players=players)

    def do(options: Options) -> Report:
        path = options.party_file
        revision = _last_commit_of(path, session or "") if at is None else at
        return answer(_party_at(path, revision, players=players), HighDice())

    return Chore(do)


def _static_page(options: Options) -> Report:
    from hpcli.history.stories import latest_for_players
    from hpcli.web.page import static_page

    party = read_party(options, players=True)
    page = static_page(party, latest_for_players(options.party_file)).removesuffix("\n")
    return Report(party=party, text=page, players=True, data=lambda: {"html": page})


def _party_at(path: Path, revision: str, *, players: bool) -> Party:
    """Return the party in a revision. The `players` get only their view, and no problem in full."""
    from hpcli.history.git import Repository
    from hpcli.story.players import for_players

    text = Repository(path, "--at").show(revision)
    label = f"{path} in {revision}"
    if text is None:
        raise BadInput(f"There is no {label}.", "`git log` lists the revisions that have it.")
    try:
        party = partyfile.read(text, label).party
    except BadParty:
        if players:
            raise BadParty(f"{label} has a problem.", "Leave out --players to see it.") from None
        raise
    return for_players(party) if players else party


def _last_commit_of(path: Path, session: str) -> str:
    """Return the last commit that holds a command of a session. Mending a note does not count."""
    from hpcli.history.chronicle import FACTS_START, Chronicle
    from hpcli.history.git import Repository
    from hpcli.history.stories import open_story, session_number

    repository = Repository(path, "--session")
    story = open_story(path)
    if not isinstance(story, Chronicle):
        cause = "--session needs a chronicle, which keeps the log in git."
        raise Refused(cause, "Start one with `hp git setup --chronicle`, or give --at REVISION.")

    number = session_number(session, story) or 0
    names = [file.path.name for file in story.sessions[number]]
    commit = repository.last_commit_with(FACTS_START, names) if names else None
    if commit is None:
        cause = f"Session {number} has not been committed yet."
        raise Refused(cause, "Commit the party and its chronicle.")

    added = repository.files_added_by(commit)
    if any(file.path.name in added for later in story.sessions[number + 1 :] for file in later):
        warn([Message(f"the last commit of session {number} holds a later session too.")])
    return commit
