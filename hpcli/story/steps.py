"""What is remembered of each rule that was played."""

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
