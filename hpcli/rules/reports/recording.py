"""Recording the outcome of a rule as a step of the story, with the players' version of it."""

from collections.abc import Iterator, Mapping

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import life_points, state
from hpcli.rules.play.events import Event
from hpcli.rules.play.scene import Outcome

from .players_story import Sight, step_for_players
from .secrets import HiddenNames, is_in_sight, is_open_key, open_conditions, players_keys
from .steps import Mention, Snapshot, Step


def record_step(before: Party, outcome: Outcome) -> Step:
    """Return the step that records a rule's outcome, given the party before the rule."""
    after = outcome.party
    fight = before.fight or after.fight
    changed = _changed_keys(before.creatures, after.creatures)
    step = Step(
        day=before.clock.day,
        round=fight.round if fight else None,
        events=outcome.events,
        before=_snapshots(before, changed),
        after=_snapshots(after, changed),
        mentions=tuple(_mentions(before, outcome)),
    )
    return step._replace(for_players=_for_players(step, before, after, changed))


def _changed_keys(old: Mapping[str, Creature], new: Mapping[str, Creature]) -> list[str]:
    """Return the keys of the creatures that were changed, added or removed."""
    changed = []
    for key in {**old, **new}:
        before = old.get(key)
        after = new.get(key)
        if before is not after and before != after:  # the first test is much the quicker
            changed.append(key)
    return changed


def _snapshots(party: Party, keys: list[str]) -> tuple[Snapshot, ...]:
    """Return a snapshot for each of the keys that is in the party."""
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


def _mentions(before: Party, outcome: Outcome) -> Iterator[Mention]:
    """Yield each creature in the events that was hidden or a foe, before the rule or after it."""
    mentioned: list[str] = []
    for event in outcome.events:
        mentioned.extend(event.about)
    fight = before.fight or outcome.party.fight
    if fight and not (before.fight and outcome.party.fight):
        mentioned.extend(fight.order)

    for key in dict.fromkeys(mentioned):
        old = before.creatures.get(key)
        new = outcome.party.creatures.get(key)
        versions = [creature for creature in (old, new) if creature]
        hidden = any(creature.hidden for creature in versions)
        if hidden or any(creature.nature.secret for creature in versions):
            latest = versions[-1]
            yield Mention(
                key=key,
                name=latest.name,
                foe=latest.nature.secret,
                hidden=hidden,
                marker=latest.nature.is_marker,
            )


def _for_players(step: Step, before: Party, after: Party, changed: list[str]) -> Step | None:
    """Return the players' version of a step, by what they can see just before or after it."""
    in_sight = {}
    for party in (before, after):
        in_sight.update({key: one for key, one in party.creatures.items() if is_in_sight(one)})
    hidden_names = HiddenNames.of(before, after)
    sight = Sight(
        keys=players_keys(in_sight.values()),
        names={key: creature.name for key, creature in in_sight.items()},
        hidden_names=hidden_names,
        is_open_key=lambda key: is_open_key(after, key),
    )

    open_step = step._replace(
        events=(*_sightings(before, after, changed), *step.events),
        before=_open_snapshots(before, step.before, hidden_names),
        after=_open_snapshots(after, step.after, hidden_names),
    )
    return step_for_players(open_step, sight)


def _sightings(before: Party, after: Party, changed: list[str]) -> Iterator[Event]:
    """Yield what is only an edit to the game master, but happens before the players' eyes.

    That is somebody coming into sight, or a foe getting another name in the middle of a fight.
    """
    old_keys: dict[str, str] = {}
    for key in changed:
        old = before.creatures.get(key)
        new = after.creatures.get(key)
        if old is None or new is None or not is_in_sight(new):
            continue
        event = Event(kind="add" if new.foe else "back", who=key, text="", about=(key,))
        if not is_in_sight(old):
            yield event
        elif new.foe and new.name != old.name and before.fight:
            old_keys = old_keys or players_keys(filter(is_in_sight, before.creatures.values()))
            yield event._replace(kind="name", topic=old_keys[key], detail=old.name)


def _open_snapshots(
    party: Party, snapshots: tuple[Snapshot, ...], hidden_names: HiddenNames
) -> tuple[Snapshot, ...]:
    """Return the snapshots of the friends in sight, as they would be with no secret condition."""
    shown = []
    for snapshot in snapshots:
        creature = party.creatures[snapshot.key]
        if creature.foe or creature.hidden:
            continue
        if creature.full_hp != creature.max_hp:
            conditions = tuple(open_conditions(party.rules, creature, hidden_names))
            creature = creature._replace(conditions=conditions)
            snapshot = _snapshot(party, creature._replace(hp=min(creature.hp, creature.full_hp)))
        shown.append(snapshot)
    return tuple(shown)
