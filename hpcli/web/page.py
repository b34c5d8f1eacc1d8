"""The players' page as HTML. Its style and script are inside it, so that it loads nothing."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from hpcli.display import labels
from hpcli.display.layout import escape_controls
from hpcli.model import turn_order
from hpcli.model.party import Creature, Party, keys_of
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, is_dead, is_failing, is_retired
from hpcli.model.words import as_sentence, capital, duration, list_names, split_number
from hpcli.rules.events import Event, describe_condition

RECENT_COUNT = 10


class _Gauge(NamedTuple):
    """A number and its maximum, such as HP or a counter."""

    label: str
    now: int
    most: int

    @property
    def percent(self) -> int:
        """How full its bar is. Only an empty gauge has an empty bar."""
        return max(100 * self.now // self.most, 1) if self.now > 0 else 0


class _Card(NamedTuple):
    """One hero, ally or summon. The dead have only a name and a state."""

    key: str
    name: str
    state: str
    pools: Sequence[_Gauge] = ()
    death_points: _Gauge | None = None
    time_to_live: str = ""  # such as "3 rounds"
    conditions: Sequence[tuple[str, str]] = ()  # each with its terms, and what it means
    flags: Sequence[str] = ()  # such as "Shield 4" or "Away"
    counters: Sequence[_Gauge] = ()
    left_today: Sequence[str] | None = None  # None if it has no daily uses at all


class _Turn(NamedTuple):
    """Those who share a turn. It is empty if nobody is known to have it."""

    title: str = ""
    keys: frozenset[str] = frozenset()


class _Row(NamedTuple):
    """One creature in the order of play, or several copies of a foe that are in the same state."""

    keys: Sequence[str]
    names: str
    side: str
    state: str  # empty for a marker
    notes: str


def static_page(party: Party, recent: Sequence[Event]) -> str:
    """Return the page as one file that needs no server.

    `party` comes from `for_players`. `recent` is the players' story, oldest first.
    """
    return whole_page(render_board(party, recent), is_live=False)


def render_board(party: Party, recent: Sequence[Event]) -> str:
    """Return the part of the page that changes. The arguments are those of `static_page`."""
    fight, clock = party.fight, party.clock
    creatures = labels.in_order(party)
    friends = [one for one in creatures if not one.veiled and not is_retired(party.rules, one)]
    up = _living(party, labels.acting_keys(party))  # nobody, while a hidden foe acts
    return _template("board.html").render(
        name=party.name,
        day=clock.day,
        time_spent=duration(clock.minutes) if clock.minutes else "",
        round=fight.round if fight else None,
        up=_turn_of(party, up),
        next=_turn_of(party, _next_up(party)),
        rows=list(_rows(party, creatures)),
        cards=[_card(party, friend) for friend in friends],
        supplies=party.supplies,
        timers={name: duration(clock.left(timer.until)) for name, timer in party.timers.items()},
        recent=recent[-RECENT_COUNT:],
    )


def _card(party: Party, friend: Creature) -> _Card:
    rules = party.rules
    card = _Card(friend.key, friend.name, labels.state_word(rules, friend))
    if is_dead(rules, friend):
        return card

    conditions = [
        (describe_condition(party, stored), as_sentence(terms.means or ""))
        for stored, terms in zip(friend.conditions, conditions_in_force(rules, friend), strict=True)
    ]
    left_today = [
        capital(f"{use} ({times})" if times > 1 else use)
        for use, times in labels.uses_left(rules, friend).items()
    ]
    return card._replace(
        pools=[_Gauge(*pool) for pool in labels.pools(rules, friend)],
        death_points=_death_points(rules, friend),
        time_to_live=labels.time_to_live(party, friend),
        conditions=conditions,
        flags=[capital(flag) for flag in labels.flags(party, friend)],
        counters=[_Gauge(capital(name), one.now, one.max) for name, one in friend.counters.items()],
        left_today=left_today if friend.nature.recovers and rules.daily_uses else None,
    )


def _death_points(rules: Rules, friend: Creature) -> _Gauge | None:
    """Return somebody's Death Points, or None if they have none and are not about to gain any."""
    is_in_danger = friend.death_points or is_failing(rules, friend)
    if is_in_danger and rules.death.points and friend.nature.can_be_dying:
        return _Gauge("Death Points", friend.death_points, rules.death.points)
    return None


def _next_up(party: Party) -> list[Creature]:
    """Return who is up after this turn, as far as the players can tell."""
    fight = party.fight
    if fight is None or not fight.turn:
        return []
    waiting = turn_order.waiting(party.creatures, fight)
    upcoming = _living(party, turn_order.without(waiting, turn_order.surprised(fight)))
    if not upcoming and not fight.reroll:  # a new roll could put anybody first
        upcoming = _living(party, fight.order)
    groups = turn_order.turn_groups(party.creatures, fight, keys_of(upcoming))
    return groups[0] if groups else []


def _living(party: Party, keys: Iterable[str]) -> list[Creature]:
    return [party.creatures[key] for key in keys if not is_dead(party.rules, party.creatures[key])]


def _turn_of(party: Party, creatures: list[Creature]) -> _Turn:
    """Return the turn of these creatures, named after their side if sides take turns."""
    if not creatures or not party.fight:
        return _Turn()
    title = list_names(creature.name for creature in creatures)
    if party.fight.sides and len(creatures) > 1:
        title = f"The {creatures[0].nature.side}"
    return _Turn(title, frozenset(keys_of(creatures)))


def _rows(party: Party, creatures: list[Creature]) -> Iterator[_Row]:
    """Yield a row for each who is in the fight, and for each other creature that has no card.

    A fight leaves out the foes who were dead before it began.
    """
    fighting = set(party.fight.order) if party.fight else set()
    listed = [
        one
        for one in creatures
        if one.key in fighting or (one.veiled and not (party.fight and is_dead(party.rules, one)))
    ]
    for _, run in groupby(listed, lambda creature: _run_id(party, creature)):
        alike: dict[tuple[str, str], list[Creature]] = {}
        for creature in run:
            alike.setdefault(_state_and_notes(party, creature), []).append(creature)
        for (state, notes), copies in alike.items():
            names = list_names(copy.name for copy in copies)
            side = "foe" if copies[0].nature.side == "foes" else "friend"
            yield _Row(keys_of(copies), names, side, state, notes)


def _run_id(party: Party, creature: Creature) -> object:
    """Return a value that is equal for the copies of a foe that no turn comes between."""
    stem, number = split_number(creature.name)
    if number is None or not creature.veiled:
        return creature.key
    return stem, party.fight and turn_order.turn_id(party.creatures, party.fight, creature)


def _state_and_notes(party: Party, creature: Creature) -> tuple[str, str]:
    """Return a creature's state, and its conditions unless it is dead or they are on its card."""
    state = "" if creature.nature.is_marker else labels.state_word(party.rules, creature)
    if not creature.veiled or is_dead(party.rules, creature):
        return state, ""
    return state, ", ".join(map(capital, labels.status_notes(party, creature)))


def whole_page(board: str, *, is_live: bool) -> str:
    """Return the document around a rendered board. A live one follows the stream of changes."""
    return _template("page.html").render(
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
    """Return a value on its way into a template, with any control characters spelled out."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return escape_controls(value)
    return value
