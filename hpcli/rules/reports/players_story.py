"""The players' version of a step."""

from collections.abc import Mapping

from hpcli.rules.play.events import Event

from .event_kinds import event_for_players
from .secrets import Sight as Sight
from .steps import Mention, Snapshot, Step


def step_for_players(step: Step, sight: Sight) -> Step | None:
    """Return a step as the players may know it, or None if they may know none of it."""
    foes = {mention.key: mention for mention in step.mentions if mention.foe}
    # A secret condition may have raised somebody's maximum, and so made them Bloodied.
    seem_well = {snapshot.key for snapshot in step.after if snapshot.state == "well"}
    events = []
    for event in step.events:
        if event.kind == "bloodied" and event.who in seem_well:
            continue
        if shown := event_for_players(event, sight, is_foe=event.who in foes):
            events.append(shown)
    if not events:
        return None

    before = _friends_in_sight(step.before, sight)
    after = _friends_in_sight(step.after, sight)
    unchanged = set(before).intersection(after)  # only something secret changed them
    return Step(
        day=step.day,
        round=step.round,
        events=tuple(events),
        before=tuple(one for one in before if one not in unchanged),
        after=tuple(one for one in after if one not in unchanged),
        mentions=_foes_in_sight(foes, events, sight),
        is_older=step.is_older,
    )


def _friends_in_sight(snapshots: tuple[Snapshot, ...], sight: Sight) -> list[Snapshot]:
    shown = [one for one in snapshots if not one.foe and one.key in sight.keys]
    return [one._replace(key=sight.keys[one.key]) for one in shown]


def _foes_in_sight(
    foes: Mapping[str, Mention], events: list[Event], sight: Sight
) -> tuple[Mention, ...]:
    """Return the foes that the players' events mention, or all in sight if one is of the fight."""
    mentioned = {key for event in events for key in event.about}
    is_of_the_fight = any(event.kind == "fight" for event in events)
    return tuple(
        foe._replace(key=sight.keys[key], name=sight.names[key], hidden=False)
        for key, foe in foes.items()
        if key in sight.keys and (is_of_the_fight or sight.keys[key] in mentioned)
    )
