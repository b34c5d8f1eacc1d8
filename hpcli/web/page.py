"""The players' page as HTML. Its style and script are inside it, so that it loads nothing."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from hpcli.display.layout import escape_controls
from hpcli.model.party import Party
from hpcli.model.states import is_dying, is_retired
from hpcli.model.words import capital, duration
from hpcli.story.steps import Step

from . import board
from .cards import card_of

# After a board, this tells the page's script that the party file cannot be read.
OUT_OF_DATE = '<p id="out-of-date" hidden></p>\n'


def static_page(party: Party, steps: Iterable[Step]) -> str:
    """Return the page as one file that needs no server.

    `party` comes from `for_players`. `steps` is the players' story, the newest first.
    """
    return whole_page(render_board(party, steps), is_live=False)


def render_board(party: Party, steps: Iterable[Step]) -> str:
    """Return the part of the page that changes. The arguments are those of `static_page`."""
    fight, clock = party.fight, party.clock
    turns = board.coming_turns(party, fight) if fight else []
    friends = [one for one in party.creatures.values() if not one.veiled]
    friends = [one for one in friends if not is_retired(party.rules, one)]
    friends.sort(key=lambda one: not is_dying(party.rules, one))  # a phone shows only the first few
    return _template("board.html").render(
        name=party.name,
        day=clock.day,
        time_spent=duration(clock.minutes) if clock.minutes else "",
        round=fight.round if fight else None,
        turns=turns,
        rows=list(board.rows(party)),
        cards=[(card_of(party, one), board.wait_of(one, party, turns)) for one in friends],
        supplies=party.supplies,
        timers={name: duration(clock.left(timer.until)) for name, timer in party.timers.items()},
        news=board.news(party, steps),
    )


def whole_page(content: str, *, is_live: bool) -> str:
    """Return the document around a rendered board. A live one follows the stream of changes."""
    return _template("page.html").render(
        board=Markup(content),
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
    digest = hashlib.sha256(_read(name).encode()).digest()
    return "sha256-" + base64.b64encode(digest).decode()


@cache
def _read(name: str) -> str:
    return (files("hpcli.web") / "files" / name).read_text(encoding="utf-8")


@cache
def _template(name: str) -> Template:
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
    return environment.get_template(name)


def _without_controls(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return escape_controls(value)
    return value
