"""Recording the outcome of a rule as a step of the story, with the players' version of it."""

from collections.abc import Iterable, Iterator, Mapping

from hpcli.model.party import Creature, Party
from hpcli.model.states import life_points, state
from hpcli.rules.events import Event
from hpcli.rules.scene import Outcome

from .event_kinds import event_for_players
from .secrets import Sight, is_in_sight, open_conditions, sight_at
from .steps import Mention, Snapshot, Step


def record_step(before: Party, outcome: Outcome) -> Step:
    """Return the step that records a rule's outcome, given the party before the rule."""
    after = outcome.party
    fight = before.fight or after.fight
    changed = list(_changed_keys(before, after))
    step = Step(
        day=before.clock.day,
        round=fight.round if fight else None,
        events=outcome.events,
        before=_snapshots(before, changed),
        after=_snapshots(after, changed),
        mentions=tuple(_mentions(before, outcome)),
    )
    sight = sight_at(before, after)
    open_step = step._replace(
        events=(*_sightings(before, after, changed), *_without_preparation(before, step)),
        before=tuple(_open_snapshots(before, step.before, sight)),
        after=tuple(_open_snapshots(after, step.after, sight)),
    )
    return step._replace(for_players=step_for_players(open_step, sight))


def _changed_keys(before: Party, after: Party) -> Iterator[str]:
    for key in {**before.creatures, **after.creatures}:
        old = before.creatures.get(key)
        new = after.creatures.get(key)
        if old is not new and old != new:  # the first test is much the quicker
            yield key


def _snapshots(party: Party, keys: list[str]) -> tuple[Snapshot, ...]:
    return tuple(_snapshot(party, party.creatures[key]) for key in keys if key in party.creatures)


def _snapshot(party: Party, creature: Creature) -> Snapshot:
    return Snapshot(
        key=creature.key,
        name=creature.name,
        foe=creature.foe,
        hp=creature.hp,
        max_hp=creature.full_hp,
        lp=life_points(party.rules, creature),
        death_points=creature.death_points,
        state=state(party.rules, creature),
        hero=creature.role_in_force == "hero",
    )


def _open_snapshots(
    party: Party, snapshots: Iterable[Snapshot], sight: Sight
) -> Iterator[Snapshot]:
    """Yield the snapshots of the friends in sight, as they would be with no secret condition."""
    for snapshot in snapshots:
        creature = party.creatures[snapshot.key]
        if creature.foe or creature.hidden:
            continue
        if creature.full_hp != creature.max_hp:
            conditions = open_conditions(party.rules, creature, sight)
            creature = creature._replace(conditions=tuple(conditions))
            snapshot = _snapshot(party, creature._replace(hp=min(creature.hp, creature.full_hp)))
        yield snapshot


def _mentions(before: Party, outcome: Outcome) -> Iterator[Mention]:
    """Yield each creature in the events that was hidden or a foe, before the rule or after it."""
    after = outcome.party
    mentioned = [key for event in outcome.events for key in event.about]
    fight = before.fight or after.fight
    if fight and not (before.fight and after.fight):
        mentioned += fight.order

    for key in dict.fromkeys(mentioned):
        new = after.creatures.get(key) or before.creatures.get(key)
        if new is None:
            continue
        old = before.creatures.get(key, new)
        hidden = old.hidden or new.hidden
        if hidden or old.nature.secret or new.nature.secret:
            yield Mention(key, new.name, new.nature.secret, hidden, new.nature.is_marker)


def _sightings(before: Party, after: Party, changed: list[str]) -> Iterator[Event]:
    """Yield what is only an edit to the game master, but happens before the players' eyes.

    That is somebody coming into sight, or a foe getting another name in the middle of a fight.
    """
    old_keys: Mapping[str, str] = {}
    for key in changed:
        old = before.creatures.get(key)
        new = after.creatures.get(key)
        if old is None or new is None or not is_in_sight(new):
            continue
        if not is_in_sight(old):
            yield Event("add" if new.foe else "back", key, text="", about=(key,))
        elif new.foe and new.name != old.name and before.fight:
            old_keys = old_keys or sight_at(before, before).keys
            yield Event("name", key, text="", about=(key,), topic=old_keys[key], detail=old.name)


def _without_preparation(before: Party, step: Step) -> Iterator[Event]:
    """Yield a step's events, but not a foe's coming or going unhurt outside a fight.

    That is how an encounter is prepared, and the players may not have met it.
    """
    unmet = {one.key for one in step.after if one.foe and one.key not in before.creatures}
    unmet |= {one.key for one in step.before if one.foe and one.hp == one.max_hp}
    for event in step.events:
        if step.round or event.kind not in ("add", "remove") or not unmet.issuperset(event.about):
            yield event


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
