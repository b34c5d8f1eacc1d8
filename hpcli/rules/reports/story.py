"""Choosing among the steps of a story, and among their events."""

from collections.abc import Container, Iterable, Iterator

from hpcli.rules.play.events import Event, EventKind

from .steps import Step

# The events that only explain others, and so are left out of a headline.
_ASIDES: tuple[EventKind, ...] = (
    "roll",
    "note",
    "warning",
    "passed_over",
    "reminder",
    "time",
    "initiative",
    "check",
    "get",
    "odds",
    "upgrade",
    "supply",
)


def headline(events: Iterable[Event]) -> list[Event]:
    """Return the events without those that only explain, or all of them if none would be left."""
    events = list(events)
    main_events = [event for event in events if event.kind not in _ASIDES]
    return main_events or events


def steps_for_players(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield the players' version of each step that has one."""
    for step in steps:
        if step.for_players:
            yield step.for_players._replace(time=step.time)


def concerns(event: Event, keys: Container[str | None]) -> bool:
    """Return whether an event befell one of some creatures, or is a note that names one."""
    if event.kind == "memo":
        return any(key in keys for key in event.about)
    return event.who in keys


def steps_about(steps: Iterable[Step], keys: Container[str | None]) -> Iterator[Step]:
    """Yield the steps that concern some creatures, with only their events and the dice rolled."""
    for step in steps:
        if not any(concerns(event, keys) for event in step.events):
            continue
        events = []
        for event in step.events:
            is_shared_roll = event.kind == "roll" and event.who is None
            if concerns(event, keys) or is_shared_roll:
                events.append(event)
        yield step._replace(events=tuple(events))


def in_session(steps: Iterable[Step], number: int) -> Iterator[Step]:
    """Yield the steps of one session. What came before the first session is session 0."""
    current = 0
    for step in steps:
        if begun := session_of(step):
            current = begun
        if current == number:
            yield step


def between_dates(steps: Iterable[Step], since: str | None, until: str | None) -> Iterator[Step]:
    """Yield the steps from one date to another, both included. The undated are left out."""
    for step in steps:
        if step.date and (since or step.date) <= step.date <= (until or step.date):
            yield step


def session_of(step: Step) -> int:
    """Return the number of the session that a step begins, or 0 if it begins none."""
    for event in step.events:
        if event.kind == "session":
            return event.amount
    return 0
