"""The party as the players may see it."""

from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model import order
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import State, state

from .secrets import HiddenNames

_STAND_IN_HP: dict[State, int] = {
    "well": 2,
    "bloodied": 1,
    "dead": 0,
}  # of 2, which gives the same state


def for_players(party: Party) -> Party:
    """With no trace of the hidden, nor of a foe's numbers. While the hidden are up, nobody is."""
    hidden = {key for key, creature in party.creatures.items() if creature.hidden}
    hidden_names = HiddenNames(
        hidden=(creature.name for creature in party.creatures.values() if creature.hidden),
        seen=(creature.name for creature in party.creatures.values() if not creature.hidden),
    )
    seen = {
        key: _hushed(
            _veiled(party.rules, creature)
            if creature.nature.secret
            else _unlinked(creature, hidden),
            hidden_names,
        )
        for key, creature in party.creatures.items()
        if key not in hidden
    }
    fight = party.fight
    if fight:
        up = [key for key in order.acting(party.creatures, fight) if key in seen]
        fight = order.keeping_only(fight, seen)._replace(turn=up[0] if up else "")
        rolls = {key: roll for key, roll in fight.initiative.items() if not seen[key].veiled}
        fight = fight._replace(initiative=FrozenMap(rolls))

    timers = {
        name: timer
        for name, timer in party.timers.items()
        if not timer.hidden and not hidden_names.is_in(name)
    }
    return party._replace(creatures=FrozenMap(seen), fight=fight, timers=FrozenMap(timers))


def _hushed(creature: Creature, hidden_names: HiddenNames) -> Creature:
    """Without a condition such as `grabbed by lurker`."""
    return creature._replace(
        conditions=tuple(held for held in creature.conditions if not hidden_names.is_in(held.name))
    )


def _veiled(rules: Rules, creature: Creature) -> Creature:
    """A new sheet, so that a field which is added later is secret until it is named here."""
    return Creature(
        key=creature.key,
        foe=creature.foe,
        veiled=True,
        name=creature.name,
        role=creature.role,
        acts_at=None if creature.acts_at is None else 0,  # with `group`, it says who shares a turn
        group=creature.group,
        hp=_STAND_IN_HP[state(rules, creature)],
        max_hp=2,
        conditions=tuple(Condition(held.name, held.level) for held in creature.conditions),
    )


def _unlinked(creature: Creature, hidden: set[str]) -> Creature:
    conditions = tuple(
        held._replace(until_start=None, until_end=None, ending=None)
        if hidden & set(held.awaited)
        else held
        for held in creature.conditions
    )
    return creature._replace(
        summoned_by=None if creature.summoned_by in hidden else creature.summoned_by,
        conditions=conditions,
        remind=None,
        slap_by=None if creature.slap_by in hidden else creature.slap_by,
    )
