"""The command that shows the party, as it is or as it was."""

from functools import partial
from typing import Annotated

from typer import Option

from hpcli.display.report import Report
from hpcli.files import partyfile
from hpcli.model.dice import Dice, HighDice
from hpcli.model.errors import Ambiguous, BadInput
from hpcli.model.names import find
from hpcli.model.party import SIDES, Party

from .actions import Chore, Options, Question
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
    question = Question(answer, players=players)
    if is_of_the_past:
        return Chore(partial(_ask_of_the_past, question=question, revision=at, session=session))
    return question


def _static_page(options: Options) -> Report:
    """Return a report whose text is the players' page."""
    from hpcli.history.stories import recent_for_players
    from hpcli.story.players import for_players
    from hpcli.web.page import RECENT_COUNT, static_page

    from .actions import read_party

    party = for_players(read_party(options, players=True))
    recent = recent_for_players(partyfile.locate(options.file), RECENT_COUNT)
    page = static_page(party, recent).removesuffix("\n")
    return Report(party=party, text=page, players=True, data=lambda: {"html": page})


def _ask_of_the_past(
    options: Options, question: Question, revision: str | None, session: str | None
) -> Report:
    """Answer a question about the party as it was in a revision, or else after a session."""
    from hpcli.story.players import for_players

    from .revisions import last_commit_of, party_at

    path = partyfile.locate(options.file)
    if revision is None:
        revision = last_commit_of(path, session or "")
    party = party_at(path, revision, players=question.players)
    if question.players:
        party = for_players(party)
    return question.answer(party, HighDice())
