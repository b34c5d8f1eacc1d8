"""The party as the players may see it."""

from collections.abc import Mapping

from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model import order
from hpcli.rules.model.conditions import with_house_terms
from hpcli.rules.model.party import Condition, Creature, Fight, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import State, state

from .secrets import HiddenNames

# A foe's real HP are replaced by these, which leave it in the same state.
_STAND_IN_MAX_HP = 2
_STAND_IN_HP: dict[State, int] = {"well": 2, "bloodied": 1, "dead": 0}


def for_players(party: Party) -> Party:
    """Return the party without any trace of hidden creatures and timers, or of a foe's numbers."""
    hidden = [creature for creature in party.creatures.values() if _is_out_of_sight(creature)]
    visible = [creature for creature in party.creatures.values() if not _is_out_of_sight(creature)]
    hidden_keys = {creature.key for creature in hidden}
    hidden_names = HiddenNames(
        hidden=[creature.name for creature in hidden if creature.hidden],
        seen=[creature.name for creature in visible],
    )

    creatures = {}
    for creature in visible:
        creature = _without_secret_conditions(party.rules, creature)
        if creature.nature.secret:
            shown = _without_numbers(party.rules, creature)
        else:
            shown = _without_links_to_hidden(creature, hidden_keys)
        creatures[creature.key] = _without_revealing_conditions(shown, hidden_names)

    fight = party.fight
    if fight:
        fight = _fight_for_players(party, fight, creatures)

    timers = {}
    for name, timer in party.timers.items():
        if not timer.hidden and not hidden_names.appear_in(name):
            timers[name] = timer
    rules = party.rules._replace(conditions=FrozenMap())
    return party._replace(
        rules=rules, creatures=FrozenMap(creatures), fight=fight, timers=FrozenMap(timers)
    )


def _is_out_of_sight(creature: Creature) -> bool:
    return creature.hidden or (creature.foe and creature.away)


def _without_secret_conditions(rules: Rules, creature: Creature) -> Creature:
    """Return the creature with only its open conditions, and those without what follows them."""
    conditions = []
    for stored in creature.conditions:
        condition = with_house_terms(rules, stored)
        if not condition.secret:
            conditions.append(condition._replace(then=None, when_hit=None, secret=None))
    creature = creature._replace(conditions=tuple(conditions))
    return creature._replace(hp=min(creature.hp, creature.full_hp))


def _fight_for_players(party: Party, fight: Fight, visible: Mapping[str, Creature]) -> Fight:
    """Return the fight as the players see it, with no current turn while a hidden foe acts.

    It has only the visible creatures in its order, and no foe's initiative roll.
    """
    acting = [key for key in order.acting_keys(party.creatures, fight) if key in visible]
    turn = acting[0] if acting else ""
    fight = order.keeping_only(fight, visible)
    rolls = {key: roll for key, roll in fight.initiative.items() if not visible[key].veiled}
    return fight._replace(turn=turn, acted=None, initiative=FrozenMap(rolls))


def _without_numbers(rules: Rules, creature: Creature) -> Creature:
    """Return a stand-in for a foe, with its name, state and conditions but none of its numbers.

    It is built from scratch, so that a field which is added later is secret until it is named here.
    """
    conditions = tuple(
        Condition(name=condition.name, level=condition.level) for condition in creature.conditions
    )
    return Creature(
        key=creature.key,
        foe=creature.foe,
        veiled=True,
        name=creature.name,
        role=creature.role,
        acts_at=None if creature.acts_at is None else 0,  # with `group`, it says who shares a turn
        group=creature.group,
        hp=_STAND_IN_HP[state(rules, creature)],
        max_hp=_STAND_IN_MAX_HP,
        conditions=conditions,
    )


def _without_links_to_hidden(creature: Creature, hidden_keys: set[str]) -> Creature:
    """Return the creature without its reminders, or any field that holds a hidden one's key."""
    conditions = []
    for condition in creature.conditions:
        if hidden_keys.intersection(condition.awaited):
            condition = condition._replace(until_start=None, until_end=None, ending=None)
        conditions.append(condition)
    if creature.summoned_by in hidden_keys:
        creature = creature._replace(summoned_by=None)
    if creature.slap_by in hidden_keys:
        creature = creature._replace(slap_by=None)
    return creature._replace(conditions=tuple(conditions), remind=None)


def _without_revealing_conditions(creature: Creature, hidden_names: HiddenNames) -> Creature:
    """Return the creature without conditions that name a hidden one, like `grabbed by lurker`."""
    conditions = tuple(
        condition for condition in creature.conditions if not hidden_names.appear_in(condition.name)
    )
    return creature._replace(conditions=conditions)
