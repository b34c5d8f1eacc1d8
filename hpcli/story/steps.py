"""What is remembered of each rule that was played, and choosing among those steps."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from hpcli.model.states import State
from hpcli.rules.events import Event


class Snapshot(NamedTuple):
    """A creature's pools and state at one moment."""

    key: str
    name: str
    foe: bool
    hp: int
    max_hp: int
    lp: int | None
    death_points: int
    state: State
    hero: bool


class Mention(NamedTuple):
    """A foe or a hidden creature that a step mentions, as it was at the time.

    A step that starts or ends a fight mentions every foe in it.
    """

    key: str
    name: str
    foe: bool  # its role keeps its numbers from the players
    hidden: bool  # before or after the step, the players did not know that it was there
    marker: bool = False  # it only holds a place in the order of turns, and is not fought


class Step(NamedTuple):
    """One rule that was played: when, what it told and whom it changed."""

    day: int
    round: int | None  # None outside a fight
    events: tuple[Event, ...]
    before: tuple[Snapshot, ...]  # only of the creatures that the step changed
    after: tuple[Snapshot, ...]
    mentions: tuple[Mention, ...] = ()
    for_players: "Step | None" = None  # decided as it was played; None if it was all secret
    is_older: bool = False  # version 1.1.0 or 1.0.0 recorded it, and may not have listed every foe
    time: str | None = None  # the real time of its command, in ISO 8601, if that is known

    @property
    def begins_session(self) -> bool:
        return any(event.kind == "session" for event in self.events)

    @property
    def date(self) -> str | None:
        """The real date where it was played, as YYYY-MM-DD, if that is known."""
        return self.time[:10] if self.time else None


def steps_for_players(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield the players' version of each step that has one."""
    return (step.for_players._replace(time=step.time) for step in steps if step.for_players)


def steps_about(steps: Iterable[Step], keys: Container[str | None]) -> Iterator[Step]:
    """Yield the steps that concern some creatures, with only their events and the dice rolled."""

    def concerns_them(event: Event) -> bool:
        if event.kind == "memo":
            return any(key in keys for key in event.about)
        return event.who in keys

    def is_shown(event: Event) -> bool:
        return concerns_them(event) or (event.kind == "roll" and event.who is None)

    for step in steps:
        if any(map(concerns_them, step.events)):
            yield step._replace(events=tuple(filter(is_shown, step.events)))


def in_session(steps: Iterable[Step], number: int) -> Iterator[Step]:
    """Yield the steps of one session. What came before the first session is session 0."""
    current = 0
    for step in steps:
        current = session_of(step) or current
        if current == number:
            yield step


def session_of(step: Step) -> int:
    """Return the number of the session that a step begins, or 0 if it begins none."""
    return next((event.amount for event in step.events if event.kind == "session"), 0)
