"""Choosing among the steps of a story, and among their events."""

from collections.abc import Container, Iterable, Iterator

from hpcli.rules.events import Event

from .event_kinds import kind_of
from .steps import Step


def headline(events: Iterable[Event]) -> list[Event]:
    """Return the events without those that only explain, or all of them if none would be left."""
    events = list(events)
    return [event for event in events if not kind_of(event).aside] or events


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
