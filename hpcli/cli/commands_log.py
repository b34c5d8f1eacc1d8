"""Commands that read the log, and that write in it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Annotated

from typer import Argument, Option

from hpcli.display.report import Report, warn
from hpcli.history.journal import Journal
from hpcli.history.stories import commands_holding, open_story, session_number
from hpcli.model.errors import Ambiguous, BadInput, Message
from hpcli.model.names import find
from hpcli.model.party import Party, keys_of
from hpcli.model.words import has_secret_word, is_marked_secret
from hpcli.story import notes
from hpcli.story.steps import Step, steps_about, steps_for_players

from .actions import Chore, Move, Options, move, read_party
from .arguments import read_names, without
from .parameters import LeftOut, Players, names_argument

# Each call reads the steps anew, so that a long log is never held in memory.
_ReadSteps = Callable[[], Iterator[Step]]

About = Annotated[list[str] | None, names_argument("[NAME...]", "Only what happened to them.")]
Markdown = Annotated[bool, Option("--markdown", help="Write it as a recap in Markdown.")]
Session = Annotated[
    str | None,
    Option("--session", metavar="N", help="Only this session: a number, or the word last."),
]
Day = Annotated[int | None, Option("--day", metavar="N", help="Only this day in the game.")]
Since = Annotated[
    str | None,
    Option("--since", metavar="DATE", help="Only from this real date on, such as 2026-03-01."),
]
Until = Annotated[str | None, Option("--until", metavar="DATE", help="Only up to this real date.")]
Last = Annotated[
    int | None,
    Option("--last", metavar="N", min=1, max=1_000_000, help="Only the last N commands."),
]
Out = Annotated[
    str | None, Option("--out", metavar="FILE", help="Write it to a file, without colour.")
]


def log(
    names: About = None,
    markdown: Markdown = False,
    chart: Annotated[bool, Option("--chart", help="Draw each hero's HP over time.")] = False,
    players: Players = False,
    session: Session = None,
    day: Day = None,
    since: Since = None,
    until: Until = None,
    last: Last = None,
    out: Out = None,
    but: LeftOut = None,
) -> Chore:
    """Show what has happened.

    Example:
      hp log marcus
      hp log --session last --markdown
    """
    if markdown and chart:
        hint = "Give --markdown or --chart, not both."
        raise BadInput("A chart cannot be drawn in Markdown.", hint)
    if last and session:
        raise BadInput("--last and --session cannot be used together.", "Give one of them.")
    since = _read_date("--since", since)
    until = _read_date("--until", until)
    is_wanted = partial(_is_within, day, since, until)

    def do(options: Options) -> Report:
        party = read_party(options, players=players)
        read_steps, later = _stretch(options, session, last, is_wanted, players=players)
        as_text = markdown and not options.json
        report = _log_report(
            party, read_steps, later, names or [], but, markdown=as_text, chart=chart
        )
        if out is None:
            return report

        from .out_file import write_report

        title = "the log"
        if markdown:
            title = "the recap"
        elif chart:
            title = "the chart"
        return write_report(report, out, options, title=title)

    return Chore(do, writes=out is not None)


def recap(
    names: About = None,
    session: Session = None,
    day: Day = None,
    since: Since = None,
    until: Until = None,
    last: Last = None,
    out: Out = None,
    but: LeftOut = None,
    players: Annotated[bool, Option("--players", hidden=True)] = True,
    markdown: Annotated[bool, Option("--markdown", hidden=True)] = True,
) -> Chore:
    """Sum up the last session for the players, in Markdown.

    It is short for `hp log --session last --players --markdown`. For the whole campaign, leave
    `--session last` out of that.

    Example:
      hp recap
      hp recap marcus --out recap.md
    """
    if all(choice is None for choice in (session, day, since, until, last)):
        session = "last"
    return log(
        names,
        markdown=True,
        players=True,
        session=session,
        day=day,
        since=since,
        until=until,
        last=last,
        out=out,
        but=but,
    )


def _read_date(flag: str, typed: str | None) -> str | None:
    """Return a date as YYYY-MM-DD. No other order is taken, since 01/03 could be either month."""
    if typed is None:
        return None
    parts = re.fullmatch(r"([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})", typed.strip())
    if parts:
        with suppress(ValueError):
            return date(*map(int, parts.groups())).isoformat()
    hint = "Give the year, month and day, such as 2026-03-01."
    raise BadInput(f"{flag} needs a date, not {typed!r}.", hint)


def _is_within(day: int | None, since: str | None, until: str | None, step: Step) -> bool:
    """Return whether a step is of that day in the game, and between those real dates."""
    if day is not None and step.day != day:
        return False
    if not step.date:
        return not since and not until
    return (not since or step.date >= since) and (not until or step.date <= until)


def _stretch(
    options: Options,
    session: str | None,
    last: int | None,
    is_wanted: Callable[[Step], bool],
    *,
    players: bool,
) -> tuple[_ReadSteps, Iterator[Step]]:
    """Return what reads the steps that are asked for, and the steps since, the newest first."""

    def warn_of(problem: Message) -> None:
        if players:  # a file's name is not for them
            problem = Message("part of the chronicle cannot be read. `hp log` says which.")
        warn([problem])

    source = open_story(options.party_file, warn_of)
    if last and players:
        last = commands_holding(source, last)
    number = session_number(session, source)
    read_story = source.story(last, number)

    def read_steps() -> Iterator[Step]:
        steps: Iterator[Step] = filter(is_wanted, read_story())
        if isinstance(source, Journal):  # only a party with a chronicle shows real times
            steps = (step._replace(time=None) for step in steps)
        return steps_for_players(steps) if players else steps

    def later() -> Iterator[Step]:
        sessions_since = 0 if number is None else source.last_session() - number
        for step in (step for steps in source.latest() for step in reversed(steps)):
            if sessions_since <= 0 and is_wanted(step):
                return
            sessions_since -= step.begins_session
            yield step

    return read_steps, steps_for_players(later()) if players else later()


def _log_report(
    party: Party,
    read_steps: _ReadSteps,
    later: Iterator[Step],
    names: list[str],
    but: list[str] | None,
    *,
    markdown: bool,
    chart: bool,
) -> Report:
    """Return the log of those named, or of everybody. Without a name, the heroes are tallied."""
    from hpcli.display import log as display
    from hpcli.story import recap as recaps

    steps = read_steps()
    tallies = []
    only = None
    everybody = party
    if names or but or chart or markdown:
        everybody = recaps.with_former_members(party, read_steps(), later)
        heroes = [one for one in everybody.creatures.values() if one.role_in_force == "hero"]
        named = read_names(everybody, names) or [hero.key for hero in heroes if not hero.away]
        subjects = find(everybody, without(named, but), dead=True)
        if names or but:
            only = set(keys_of(subjects))
            steps = steps_about(steps, only)
        if chart or markdown:
            with_hp = [creature for creature in subjects if creature.shows_hp]
            tallies = recaps.tallies(read_steps(), with_hp)

    if chart:
        draw = partial(display.draw_chart, cast=tallies)
    else:
        draw = partial(display.draw_log, steps=steps)
    text = None
    if markdown:
        title = party.name or "The story so far"
        text = display.markdown(title, recaps.recap(everybody, read_steps(), only), tallies)
    return Report(
        party, views=[draw], table=False, text=text, data=lambda: {"log": display.log_json(steps)}
    )


def session(
    title: Annotated[list[str] | None, Argument(metavar="[TITLE]", help="What to call it.")] = None,
) -> Move:
    """Start the next numbered game session in the log.

    Example:
      hp session The drowned crypt
    """
    return move(notes.begin_session, " ".join(title or ()))


def note(
    words: Annotated[list[str], Argument(metavar="TEXT", help="What happened.")],
    secret: Annotated[
        bool | None, Option("--secret/--no-secret", help="Keep it from the players, or show it.")
    ] = None,
) -> Move:
    """Write a line into the log.

    A note that begins or ends with the word secret, secretly or hidden is kept from the players.

    Example:
      hp note The ferryman wants his song
      hp note --secret He is a ghoul
    """
    text = " ".join(words)
    if secret is None:
        _refuse_a_later_secret(text)
    return move(notes.write_note, text, secret=secret)


def _refuse_a_later_secret(text: str) -> None:
    """Refuse `note A; secret note B`, in which B would be a part of the open note."""
    if ";" not in text or is_marked_secret(text):
        return
    from hpcli.reader.prose import prose_opening

    for command in text.split(";")[1:]:
        opening = prose_opening(command.split())
        if opening and has_secret_word(" ".join([*opening.command, command])):
            cause = "The `;` could begin a secret note, or be a part of this text."
            raise Ambiguous(cause, "Give each note a line of its own.")
