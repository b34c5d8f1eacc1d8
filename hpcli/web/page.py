"""The page as HTML. Its style and script are inside it, so that it loads nothing."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hpcli.display.text import escape_controls
from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_retired
from hpcli.rules.play.events import Event
from hpcli.rules.words import capital, duration

from .cards import card_of
from .turns import current_turn, in_order_of_play, next_turn, rows_of

RECENT_COUNT = 10


def static_page(party: Party, recent: Sequence[Event]) -> str:
    """Return the page as one file that needs no server.

    `party` comes from `for_players`. `recent` is the players' story, oldest first.
    """
    return whole_page(render_board(party, recent), is_live=False)


def render_board(party: Party, recent: Sequence[Event]) -> str:
    """Return the part of the page that changes. The arguments are those of `static_page`."""
    cards = []
    for creature in in_order_of_play(party):
        if not creature.veiled and not is_retired(party.rules, creature):
            cards.append(card_of(party, creature))

    timers = {}
    for name, timer in party.timers.items():
        timers[name] = duration(party.clock.left(timer.until))

    template = _templates().get_template("board.html")
    return template.render(
        name=party.name,
        day=party.clock.day,
        time_spent=duration(party.clock.minutes) if party.clock.minutes else "",
        round=party.fight.round if party.fight else None,
        up=current_turn(party),
        next=next_turn(party),
        rows=rows_of(party),
        cards=cards,
        supplies=party.supplies,
        timers=timers,
        recent=recent[-RECENT_COUNT:],
    )


def whole_page(board: str, *, is_live: bool) -> str:
    """Return the document around a rendered board. A live one follows the stream of changes."""
    template = _templates().get_template("page.html")
    return template.render(
        board=Markup(board),
        is_live=is_live,
        policy=content_policy(),
        style=Markup(_read("page.css")),
        script=Markup(_read("page.js")),
    )


@cache
def content_policy() -> str:
    """Return the content security policy, which allows only the page's own style and script."""
    directives = [
        "default-src 'none'",
        f"style-src '{_digest('page.css')}'",
        f"script-src '{_digest('page.js')}'",
        "img-src data:",  # the icon
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return "; ".join(directives)


def _digest(name: str) -> str:
    """Return the hash of one of the page's files, as a policy spells it."""
    digest = hashlib.sha256(_read(name).encode()).digest()
    return "sha256-" + base64.b64encode(digest).decode()


@cache
def _read(name: str) -> str:
    path = files("hpcli.web") / "files" / name
    return path.read_text(encoding="utf-8")


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("hpcli.web", "files"),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["capital"] = capital
    return environment


def _without_controls(value: object) -> object:
    """Return a value on its way into a template, with any control characters spelled out."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return escape_controls(value)
    return value
