"""The party as the players may see it, built from lists of the fields that may be shown.

A field that is in no list here stays at its default, so a new one is private until it is listed.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from hpcli.model import turn_order
from hpcli.model.clock import Timer
from hpcli.model.containers import FrozenMap
from hpcli.model.kinds import FORMAT
from hpcli.model.party import Condition, Creature, Fight, Layout, Party
from hpcli.model.settings import Rules
from hpcli.model.states import State, is_dead, state
from hpcli.model.words import lookup
from hpcli.rules.defences import Defence

from .secrets import Sight, is_standard_word, open_conditions, sight_at

_R = TypeVar("_R", bound=NamedTuple)
_T = TypeVar("_T")

# These are shown as they are. Those that hold keys or free text are added one by one below.
_OF_THE_PARTY = ("name", "clock")
_OF_THE_RULES = (
    "system", "life_points", "dying_at", "death", "breath", "recoup", "rest", "meal", "speech",
    "slap", "drink", "potion", "damage", "fight", "recoveries",
)  # fmt: skip
_OF_A_FIGHT = ("round", "sides", "reroll")
_OF_A_TIMER = ("until", "repeat", "chance")
_OF_A_FOE = ("foe", "name", "role")
_OF_A_FRIEND = (
    "name", "role", "away", "level", "hit_die", "cha", "awr", "acts_at", "hp", "max_hp", "lp",
    "max_lp", "sp", "max_sp", "shield", "death_points", "used_today", "dead", "slap_pending",
    "slap_round", "pounds_gained",
)  # fmt: skip
_OF_A_FOES_CONDITION = ("name", "level")
_OF_A_FRIENDS_CONDITION = (
    "name", "level", "damage", "heals", "stopped", "every", "death_points", "max_hp", "no_healing",
    "disables", "fatigue", "turns", "until", "until_rest", "ends",
)  # fmt: skip
_DEFENCES = ("immune", "resist", "vulnerable", "affinity")

# A foe's real HP are replaced by these, which leave it in the same state.
_STAND_IN_MAX_HP = 2
_STAND_IN_HP: dict[State, int] = {"well": 2, "bloodied": 1, "dead": 0}


def for_players(party: Party) -> Party:
    """Return the party with only what the players may know.

    Its format is always the latest, since a secret can raise the real one.
    """
    sight = sight_at(party, party)
    creatures = {creature.key: creature for creature in _creatures(party, sight)}
    timers = {
        name: _only(timer, _OF_A_TIMER, Timer())
        for name, timer in _named(party.timers, sight).items()
        if not timer.hidden
    }
    columns = [
        column
        for column in party.table.columns
        if any(lookup(column, creature.own) for creature in creatures.values())
    ]
    return _only(
        party,
        _OF_THE_PARTY,
        Party(format=FORMAT),
        rules=_only(party.rules, _OF_THE_RULES, Rules()),
        creatures=FrozenMap(creatures),
        fight=_fight(party, party.fight, sight) if party.fight else None,
        table=Layout(columns=tuple(columns)),
        supplies=_named(party.supplies, sight),
        timers=FrozenMap(timers),
    )


def _only(record: _R, fields: Iterable[str], blank: _R, **others: Any) -> _R:
    """Return the `blank` record with these fields of another, and with any further values."""
    return blank._replace(**{name: getattr(record, name) for name in fields}, **others)


def _named(table: Mapping[str, _T], sight: Sight) -> FrozenMap[_T]:
    """Return a table without the entries whose names would give somebody away."""
    return FrozenMap({name: one for name, one in table.items() if sight.allows(name)})


def _creatures(party: Party, sight: Sight) -> Iterator[Creature]:
    """Yield each creature in sight as the players see it. `group` only says who shares a turn."""
    groups: dict[str, str] = {}  # each is named after its first member
    for creature in party.creatures.values():
        key = sight.key_of(creature.key)
        if key is None:
            continue
        group = groups.setdefault(creature.group, key) if creature.group else None
        blank = Creature(key=key, group=group, summoned_by=sight.key_of(creature.summoned_by))
        conditions = open_conditions(party.rules, creature, sight)
        if creature.nature.secret:
            yield _foe(creature, blank, conditions, party.rules)
        else:
            yield _friend(creature, blank, conditions, sight)


def _foe(foe: Creature, blank: Creature, conditions: list[Condition], rules: Rules) -> Creature:
    """Return a stand-in for a foe, with its name, state and conditions but no numbers."""
    return _only(
        foe,
        _OF_A_FOE,
        blank,
        veiled=True,
        acts_at=0 if foe.nature.is_marker and foe.acts_at is not None else None,
        hp=_STAND_IN_HP[state(rules, foe)],
        max_hp=_STAND_IN_MAX_HP,
        conditions=tuple(_only(one, _OF_A_FOES_CONDITION, Condition()) for one in conditions),
    )


def _friend(
    friend: Creature, blank: Creature, conditions: list[Condition], sight: Sight
) -> Creature:
    """Return a member of the party, without the game master's notes and reminders."""
    own = {
        key: value
        for key, value in _named(friend.own, sight).items()
        if sight.is_open_key(key) and sight.allows(str(value))
    }
    absorb = {type: points for type, points in friend.absorb.items() if is_standard_word(type)}
    shown = _only(
        friend,
        _OF_A_FRIEND,
        blank,
        conditions=tuple(_friends_condition(condition, sight) for condition in conditions),
        counters=_named(friend.counters, sight),
        mutations=tuple(filter(sight.allows, friend.mutations)),
        slap_by=sight.key_of(friend.slap_by),
        own=FrozenMap(own),
        absorb=FrozenMap(absorb),
        reduction=_without_exceptions(friend.reduction),
        threshold=_without_exceptions(friend.threshold),
        **{name: _standard_words(getattr(friend, name)) for name in _DEFENCES},
    )
    # A secret condition may have raised the maximum.
    return shown._replace(hp=min(shown.hp, shown.full_hp))


def _friends_condition(condition: Condition, sight: Sight) -> Condition:
    """Return a condition with its effects and its end, but not with what follows it."""
    until_end = sight.key_of(condition.until_end)
    return _only(
        condition,
        _OF_A_FRIENDS_CONDITION,
        Condition(),
        type=condition.type if is_standard_word(condition.type or "") else None,
        unless=_standard_words(condition.unless or ()) or None,
        until_start=sight.key_of(condition.until_start),
        until_end=until_end,
        ending=condition.ending if until_end else None,
        means=condition.means if condition.means and sight.allows(condition.means) else None,
    )


def _fight(party: Party, fight: Fight, sight: Sight) -> Fight:
    """Return the fight with no foe's initiative, and with no trace of the hidden."""
    creatures, seen = party.creatures, sight.keys_of
    fight = _with_turn_in_sight(party, fight, sight)
    acting = seen(turn_order.acting_keys(creatures, fight))
    initiative = {
        sight.keys[key]: fight.initiative[key]
        for key in fight.order
        if key in fight.initiative and key in sight.keys and not creatures[key].nature.secret
    }
    return _only(
        fight,
        _OF_A_FIGHT,
        Fight(),
        turn=acting[0] if acting else "",
        order=seen(fight.order),
        waiting=seen(turn_order.waiting(creatures, fight)),
        surprised=seen(fight.surprised or ()) or None,
        delayed=seen(fight.delayed or ()) or None,
        initiative=FrozenMap(initiative),
    )


def _with_turn_in_sight(party: Party, fight: Fight, sight: Sight) -> Fight:
    """Return the fight with the turn passed on, unless somebody living and in sight has it.

    A gap at the same place in every round would give an ambusher away. But if all in sight are
    surprised, they know of the ambush, and none of them is up.
    """
    creatures = party.creatures
    living = [key for key in fight.order if not is_dead(party.rules, creatures[key])]
    seen = [key for key in living if key in sight.keys]
    able = set(seen) - turn_order.surprised(fight)
    if not able or set(seen).intersection(turn_order.acting_keys(creatures, fight)):
        return fight

    waiting = turn_order.waiting(creatures, fight)
    if upcoming := [key for key in waiting if key in able]:
        rest_of_round = waiting[waiting.index(upcoming[0]) :]
        fight = fight._replace(turn=upcoming[0], waiting=tuple(rest_of_round))
    elif fight.reroll:  # the next round's order is not rolled yet, so the last turn seems to go on
        fight = fight._replace(turn=seen[-1], waiting=())
    else:
        fight = turn_order.in_next_round(fight)._replace(turn=seen[0], waiting=None)
    acting = turn_order.acting_keys(creatures, fight)
    return fight._replace(delayed=turn_order.without(fight.delayed or (), acting))


def _standard_words(words: Iterable[str]) -> tuple[str, ...]:
    """Return the words that are not the user's own. A defence with exceptions counts as one."""
    return tuple(filter(is_standard_word, words))


def _without_exceptions(points: int | str) -> int:
    """Return the number of a defence such as "5/silver"."""
    return int(Defence.parse(points).against)
