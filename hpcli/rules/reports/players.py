"""The party as the players may see it."""

from collections.abc import Iterable

from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Condition, Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import State, state
from hpcli.rules.play import order
from hpcli.rules.play.copies import numbering
from hpcli.rules.words import mentions

_STAND_IN_HP: dict[State, int] = {"well": 2, "bloodied": 1, "dead": 0}  # of 2, which gives the same state


def for_players(party: Party) -> Party:
    """With no trace of the hidden, nor of a foe's numbers. While the hidden are up, nobody is."""
    hidden = {key for key, creature in party.creatures.items() if creature.hidden}
    seen = {
        key: _veiled(party.rules, creature) if creature.nature.secret else _unlinked(creature, hidden)
        for key, creature in party.creatures.items()
        if key not in hidden
    }
    fight = party.fight
    if fight:
        up = [key for key in order.acting(party.creatures, fight) if key in seen]
        fight = order.only(fight, seen)._replace(turn=up[0] if up else "")
        rolls = {key: roll for key, roll in fight.initiative.items() if not seen[key].veiled}
        fight = fight._replace(initiative=FrozenMap(rolls))
    secret_names = unspeakable((creature.name, creature.hidden) for creature in party.creatures.values())
    timers = {
        name: timer
        for name, timer in party.timers.items()
        if not timer.hidden and not any(mentions(name, secret) for secret in secret_names)
    }
    return party._replace(creatures=FrozenMap(seen), fight=fight, timers=FrozenMap(timers))


def unspeakable(names: Iterable[tuple[str, bool]]) -> set[str]:
    """Of names and whether each is hidden: the hidden, and their kind where none of it is in sight."""
    known = list(names)
    hidden = {name for name, is_hidden in known if is_hidden}
    kinds_seen = {numbering(name)[0] for name, is_hidden in known if not is_hidden}
    return hidden | ({numbering(name)[0] for name in hidden} - kinds_seen)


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
        held._replace(until_start=None, until_end=None, ending=None) if hidden & set(held.awaited) else held
        for held in creature.conditions
    )
    return creature._replace(
        summoned_by=None if creature.summoned_by in hidden else creature.summoned_by,
        conditions=conditions,
        remind=None,
        slap_by=None if creature.slap_by in hidden else creature.slap_by,
    )
