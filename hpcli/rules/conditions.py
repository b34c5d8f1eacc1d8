"""Conditions: giving and removing them, their harm and healing, and their running out."""

from collections.abc import Callable, Mapping, Sequence

from hpcli.model.clock import DUNGEON_TURN, TURNS_A_MINUTE, parse_duration
from hpcli.model.condition_terms import Interval, built_in_names, condition_name, with_defaults
from hpcli.model.errors import Ambiguous, BadInput, Hint, Refused
from hpcli.model.kinds import Location, amount, positive, read_or_raise
from hpcli.model.names import Names, find, find_one, refuse_likely_slip
from hpcli.model.party import Condition, Creature, Party, names_of
from hpcli.model.records import Record
from hpcli.model.settings import Rules
from hpcli.model.states import (
    DERIVED_STATES,
    conditions_in_force,
    definition_of,
    describe_meaning,
    in_force,
    is_dead,
)
from hpcli.model.words import (
    capital,
    fold,
    has_secret_word,
    listing,
    lookup,
    prefix_matches,
    suggest,
)

from .blows import hit
from .defences import read_damage_type, simple_blow, warn_of_unknown_type
from .dying import gain_death_points
from .events import condition_facts, describe_condition, source_from_condition
from .healing import healable_points, restore
from .scene import Scene, rule

_MOST_MINUTES_AS_TURNS = DUNGEON_TURN


class BareLevel(Ambiguous):
    """A condition that hurts has a number, which could be its damage or its rounds."""


class SmallerDrain(Ambiguous):
    """A change to maximum HP could replace an earlier one, or add to it and make `total`."""

    total: int


@rule
def add_condition(
    scene: Scene,
    /,
    names: Names,
    condition: str,
    *,
    lasts: str | None = None,
    replace: bool = False,
    **terms: object,
) -> None:
    """Give a condition, in place of any of the same name.

    `terms` are its keys as a party file has them, such as `damage="1d4"`, and `turns` may be dice.
    `lasts` is a duration such as "3d". What is not given comes from the condition's definition.
    Only with `replace` does it give back maximum HP that the old one took.
    """
    creatures = find(scene.party, names)
    turns = terms.pop("turns", None)
    added = _read_condition(scene.party, {**terms, "name": condition})
    only_reveals = added == Condition(added.name, secret=False) and turns is None and lasts is None
    if only_reveals and all(creature.has(added.name) for creature in creatures):
        _reveal(scene, creatures, added.name)
        return

    if added.max_hp and not replace:
        _refuse_smaller_drain(creatures, added.name, added.max_hp)
    keeps_maximum = added.max_hp is None and not replace
    added = _started(scene, added, turns, lasts)
    _require_sense(added, in_force(scene.rules, added))
    warn_of_unknown_type(scene, added.type)
    for type in added.unless or ():
        warn_of_unknown_type(scene, type)
    _give_to_each(scene, creatures, added, keeps_maximum=keeps_maximum)


@rule
def change_level(scene: Scene, names: Names, condition: str, change: int) -> None:
    """Add levels to a condition, or take them away. It ends at 0, and its other terms stay."""
    name = stored_name(condition)
    refuse_likely_slip(scene.rules, name)
    creatures = find(scene.party, names)
    if change < 0 and not any(creature.has(name) for creature in creatures):
        raise Refused(f"{capital(name)} is not among the conditions of {names_of(creatures)}.")
    for creature in creatures:
        held = creature.conditions_named(name)
        level = change + (held[0].level or 1 if held else 0)
        if level < 1:
            scene.end_conditions(creature, lambda old: fold(old.name) == fold(name))
            continue
        changed = held[0] if held else _started(scene, Condition(name))
        changed = changed._replace(level=positive(level, Location()))
        if change > 0:
            _give_to_each(scene, [creature], changed)
        else:
            _give_condition(scene, creature, changed)


def _refuse_smaller_drain(creatures: Sequence[Creature], name: str, given: int) -> None:
    """Raise `Ambiguous` for a change of maximum HP that could add to an old one or lessen it."""
    for creature in creatures:
        for old in creature.conditions_named(name):
            if not old.max_hp or old.max_hp > 0 or given <= old.max_hp:
                continue
            total = old.max_hp + given
            cause = (
                f"{creature.name} is {capital(name)} by {old.max_hp} already, "
                f"so {given} could make that {total}, or replace it."
            )
            if len(creatures) > 1:
                raise Ambiguous(cause, "Name one creature at a time.")
            error = SmallerDrain(cause)
            error.total = total
            raise error


def run_out(
    scene: Scene, creature: Creature, is_over: Callable[[Condition], bool], when: str = ""
) -> Creature:
    """End the conditions whose time is over, give any that follow, and return the creature."""
    stored = scene.creatures[creature.key]
    followers = []
    for condition in conditions_in_force(scene.rules, stored):
        if condition.then and is_over(condition):
            followers.append(_follower(scene.rules, condition.then, after=condition))

    creature = scene.end_conditions(creature, is_over, when)
    for follower in followers:
        if not is_dead(scene.rules, creature):
            _give_to_each(scene, [creature], _started(scene, follower))
            creature = scene.creatures[creature.key]
    return creature


def _follower(rules: Rules, name: str, *, after: Condition) -> Condition:
    """Return the condition that follows another. A secret stays one, unless it now disables."""
    definition = definition_of(rules, name)
    if after.secret and definition.secret is None and not definition.disables:
        return Condition(name=name, secret=True)
    return Condition(name=name)


def count_off_turns(scene: Scene, creature: Creature, turns: int) -> Creature:
    """Take turns off the conditions that last a number of them, and return the creature."""

    def count_down(condition: Condition) -> Condition:
        if not condition.turns:
            return condition
        return condition._replace(turns=max(condition.turns - turns, 0))

    creature = scene.change_conditions(creature, count_down)
    return run_out(scene, creature, lambda condition: condition.turns == 0)


def _started(
    scene: Scene, condition: Condition, turns: object = None, lasts: str | None = None
) -> Condition:
    """Return a new condition with its end fixed, and with what it copies from its definition.

    A condition that is given any end of its own takes none from the definition.
    """
    definition = definition_of(scene.rules, condition.name)
    condition = with_defaults(condition, definition, ("level", "max_hp"))
    if condition.secret is None and definition.secret is None and has_secret_word(condition.name):
        condition = condition._replace(secret=True)
        scene.tell_of_secret_word("condition")
    has_own_end = condition.timed or condition.until or condition.until_rest
    if turns is None and lasts is None and not has_own_end:
        turns = definition.turns
        lasts = definition.lasts
        condition = condition._replace(until_rest=definition.until_rest)

    if turns is not None:
        condition = condition._replace(turns=_roll_turns(scene, str(turns), condition))
    if lasts is not None:
        condition = _lasting(scene, condition, lasts)
    return condition


def _roll_turns(scene: Scene, turns: str, condition: Condition) -> int:
    """Return how many turns a condition lasts, which is at least 1 however the dice fall."""
    if amount(turns, Location()).most < 1:
        raise BadInput(f"{capital(condition.name)} cannot last {turns} rounds.", "Give 1 or more.")
    return max(scene.roll_points(turns), 1)


def _lasting(scene: Scene, condition: Condition, length: str) -> Condition:
    """Return the condition ending after a duration.

    A short one is kept as turns where those are played: in a fight, or because it harms in each.
    """
    minutes = max(scene.roll_minutes(parse_duration(length)), 1)
    plays_turns = scene.fight or in_force(scene.rules, condition).is_harming
    if not plays_turns or minutes > _MOST_MINUTES_AS_TURNS:
        return condition._replace(until=scene.moment_after(minutes)).marked(scene.clock)
    turns = minutes * TURNS_A_MINUTE
    return condition._replace(turns=min(turns, condition.turns or turns))


def _require_sense(given: Condition, terms: Condition) -> None:
    """Raise `BadInput` for a term that was given and could never act. `terms` are all in force."""
    name = capital(given.name)
    if given.level and terms.type and terms.damage is None:
        raise BareLevel(f"{given.level} could be the damage of {name}, or its rounds.")
    if given.unless and terms.heals is None:
        raise BadInput(
            f"Those damage types would stop {name}'s healing, but it does not heal.",
            Hint("give_heals"),
        )
    if given.every and terms.damage is None and terms.heals is None:
        raise BadInput(
            f"{name} has no damage or healing to repeat every {given.every}.", Hint("give_effect")
        )
    if given.then and not (given.timed or given.until or given.until_rest):
        raise BadInput(f"{name} never runs out, so nothing can follow it.", Hint("give_end"))


def _give_to_each(
    scene: Scene, creatures: Sequence[Creature], condition: Condition, *, keeps_maximum: bool = True
) -> None:
    """Give a condition to those who are not immune to it, and then tell what it means.

    With `keeps_maximum`, any change to maximum HP stays as the condition that it replaces has it.
    """
    terms = in_force(scene.rules, condition)
    secret = bool(terms.secret)
    bearers = []
    for creature in creatures:
        if _is_immune(creature, condition):
            predicate = f"is immune to being {capital(condition.name)}."
            scene.tell_of("passed_over", creature, predicate, secret=secret)
            continue
        added = condition
        for old in creature.conditions_named(condition.name):
            if keeps_maximum and old.max_hp:
                added = condition._replace(max_hp=old.max_hp)
        creature = _give_condition(scene, scene.creatures[creature.key], added)
        if terms.fatigue:
            scene.put(gain_death_points(scene, creature, scene.rules.death.fatigue, "fatigue"))
        bearers.append(creature)
    if bearers and terms.means:
        scene.tell("reminder", None, describe_meaning(terms), secret=secret)


def _read_condition(party: Party, terms: Mapping[str, object]) -> Condition:
    """Return the condition that the terms describe, or raise an error if they are not valid."""
    given = {field: value for field, value in terms.items() if value is not None}
    for field in ("until_start", "until_end"):
        if field in given:
            creature = find_one(party, str(given[field]), markers=True)
            given[field] = creature.key
    read_damage_type(str(given.get("type", "")))  # only to raise its error for a bad type
    read = Record(Condition(), strict=True)
    condition = read_or_raise(lambda at: read(given, at))
    if condition.then:
        stored_name(condition.then)  # only to refuse a state
        refuse_likely_slip(party.rules, condition.then)
    name = stored_name(condition.name)
    refuse_likely_slip(party.rules, name)
    return condition._replace(name=name)


def _is_immune(creature: Creature, condition: Condition) -> bool:
    """Return whether the creature's sheet lists the condition among its immunities."""
    immunities = (condition_name(entry, Location()) for entry in creature.immune)
    return bool(lookup(condition.name, immunities))


def _give_condition(scene: Scene, creature: Creature, added: Condition) -> Creature:
    """Put a condition on a creature, where any of that name stood or else last, and return it."""
    added = _with_secrecy_of(creature, added)
    namesakes = creature.conditions_named(added.name)
    replaced = [old for old in namesakes if old != added]
    conditions = list(creature.conditions)
    for old in replaced:
        conditions[conditions.index(old)] = added
    if not namesakes:
        conditions.append(added)

    description = describe_condition(scene.party, added)
    mentioned = list(added.awaited)
    for old in replaced:
        description += f", in place of {describe_condition(scene.party, old)}"
        mentioned += old.awaited
    terms = in_force(scene.rules, added)
    change = 0 if _is_only_renewed(scene.rules, creature, terms) else 1
    facts = condition_facts(terms, change)
    facts["about"] = mentioned
    scene.tell_of("condition", creature, f"is {description}.", **facts)
    return scene.put(creature._replace(conditions=tuple(conditions)))


def _is_only_renewed(rules: Rules, creature: Creature, added: Condition) -> bool:
    """Return whether a condition in force is no news to the players, who knew of it already.

    It is news if a character's passing condition becomes a lasting one, or the reverse.
    """
    for stored in creature.conditions_named(added.name):
        old = in_force(rules, stored)
        if not old.secret:
            return creature.foe or old.is_lasting == added.is_lasting
    return False


def _with_secrecy_of(creature: Creature, added: Condition) -> Condition:
    """Return a condition that is as secret as the one that it replaces, unless it says itself."""
    namesakes = creature.conditions_named(added.name)
    if namesakes and added.secret is None:
        return added._replace(secret=namesakes[0].secret)
    return added


def _reveal(scene: Scene, creatures: Sequence[Creature], name: str) -> None:
    """Let the players know of a condition that the creatures have. Its other terms stay."""
    for creature in creatures:
        for condition in creature.conditions_named(name):
            _give_condition(scene, creature, condition._replace(secret=False))


def stored_name(condition: str) -> str:
    """Return the name under which a condition is stored. A state such as Dying is refused."""
    name = condition_name(condition, Location())
    if name in DERIVED_STATES:
        message = DERIVED_STATES[name]
        raise Refused(message.cause, message.hint)
    return name


@rule
def remove_condition(scene: Scene, names: Names, *conditions: str) -> None:
    """End conditions, each given by its name or the start of it. Somebody must have each one."""
    creatures = find(scene.party, names, dead=True)
    ended = {fold(_held_name(creatures, condition)) for condition in conditions}
    for creature in creatures:
        scene.end_conditions(creature, lambda old: fold(old.name) in ended)


@rule
def clear_conditions(scene: Scene, names: Names) -> None:
    """End every condition of those named."""
    for creature in find(scene.party, names, dead=True):
        scene.end_conditions(creature, lambda _: True)


def _held_name(creatures: list[Creature], typed: str) -> str:
    """Return the condition that a name or its start means. Refuse if none of them has it."""
    name = stored_name(typed)
    present = condition_names(creatures)
    completions = prefix_matches(name, present)
    if len(completions) == 1 and name not in built_in_names():
        name = completions[0]
    if not any(creature.has(name) for creature in creatures):
        creature_names = [creature.name for creature in creatures]
        who = listing(creature_names, "or", most=6) or "anybody"
        cause = f"{capital(name)} is not among the conditions of {who}."
        raise Refused(cause, suggest(name, present))
    return name


def condition_names(creatures: list[Creature]) -> list[str]:
    """Return the names of all the conditions that the creatures have, once each."""
    names = []
    for creature in creatures:
        for condition in creature.conditions:
            names.append(condition.name)
    return list(dict.fromkeys(names))


def apply_conditions(scene: Scene, creature: Creature, interval: Interval) -> None:
    """Let the conditions that act each turn, or each day, heal a creature and then harm it."""
    if not creature.conditions:
        return
    creature = _regenerate(scene, creature, interval)
    for condition in conditions_in_force(scene.rules, creature):
        if _acts_every(condition, interval):
            creature = _deal_damage(scene, creature, condition)
        if interval == "turn":
            creature = _deal_death_points(scene, creature, condition)


def _acts_every(condition: Condition, interval: Interval) -> bool:
    return (condition.every or "turn") == interval


def _regenerate(scene: Scene, creature: Creature, interval: Interval) -> Creature:
    """Heal the creature by each condition that heals now and is not stopped, and return it."""
    for condition in conditions_in_force(scene.rules, creature):
        if condition.heals is None or not _acts_every(condition, interval):
            continue
        if not healable_points(scene.rules, creature) or is_dead(scene.rules, creature):
            continue
        if condition.stopped:
            damage_types = listing(condition.unless or (), "or")
            predicate = f"regains nothing from {capital(condition.name)}, after {damage_types}."
            scene.tell_of("note", creature, predicate, secret=bool(condition.secret))
        else:
            roll = scene.roll(condition.heals)
            source = source_from_condition(condition, roll)
            creature = restore(scene, creature, roll.points, source=source)

    # Damage stops a condition's healing only once.
    def resume(condition: Condition) -> Condition:
        if condition.stopped and _acts_every(in_force(scene.rules, condition), interval):
            return condition._replace(stopped=None)
        return condition

    return scene.change_conditions(creature, resume)


def _deal_damage(scene: Scene, creature: Creature, condition: Condition) -> Creature:
    """Deal any damage of a condition, and return the creature."""
    if condition.damage is None or is_dead(scene.rules, creature):
        return creature
    roll = scene.roll(condition.damage)
    blow = simple_blow(roll.points, condition.type)
    return hit(scene, creature, blow, source=source_from_condition(condition, roll))


def _deal_death_points(scene: Scene, creature: Creature, condition: Condition) -> Creature:
    """Give any Death Points of a condition, and return the creature."""
    if not condition.death_points or is_dead(scene.rules, creature):
        return creature
    reason = capital(condition.name)
    return scene.put(gain_death_points(scene, creature, condition.death_points, reason))
