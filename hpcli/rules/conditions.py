"""Conditions: giving and removing them, their harm and healing, and their running out."""

from collections.abc import Callable, Mapping, Sequence

from hpcli.model.clock import DUNGEON_TURN, TURNS_A_MINUTE, parse_duration
from hpcli.model.condition_terms import Interval, built_in_names, condition_name, with_defaults
from hpcli.model.dice import Roll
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
from .defences import Blow, BlowPart, read_damage_type, warn_of_unknown_type
from .dying import gain_death_points
from .events import Facts, Source, condition_facts, describe_condition, source_from
from .healing import healable_points, restore
from .scene import Scene, rule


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
        for creature in creatures:
            for held in creature.conditions_named(added.name):
                _put_on(scene, creature, held._replace(secret=False))
        return

    if added.max_hp and not replace:
        _refuse_smaller_drain(creatures, added.name, added.max_hp)
    keeps_maximum = added.max_hp is None and not replace
    added = _started(scene, added, turns, lasts)
    _require_sense(added, in_force(scene.rules, added))
    for type in (added.type, *(added.unless or ())):
        warn_of_unknown_type(scene, type)
    _give(scene, creatures, added, keeps_maximum=keeps_maximum)


@rule
def change_level(scene: Scene, names: Names, condition: str, change: int) -> None:
    """Add levels to a condition, or take them away. It ends at 0, and its other terms stay."""
    name = _stored_name(condition)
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
            _give(scene, [creature], changed)
        else:
            _put_on(scene, creature, changed)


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


# Reading what was asked for


def condition_names(creatures: list[Creature]) -> list[str]:
    """Return the names of all the conditions that the creatures have, once each."""
    names = (condition.name for creature in creatures for condition in creature.conditions)
    return list(dict.fromkeys(names))


def _stored_name(typed: str) -> str:
    """Return the name under which a condition is stored. A state such as Dying is refused."""
    name = condition_name(typed, Location())
    if name in DERIVED_STATES:
        raise Refused(*DERIVED_STATES[name])
    return name


def _held_name(creatures: list[Creature], typed: str) -> str:
    """Return the condition that a name or its start means. Refuse if none of them has it."""
    name = _stored_name(typed)
    present = condition_names(creatures)
    completions = prefix_matches(name, present)
    if len(completions) == 1 and name not in built_in_names():
        return completions[0]
    if not lookup(name, present):
        who = listing((creature.name for creature in creatures), "or", most=6) or "anybody"
        cause = f"{capital(name)} is not among the conditions of {who}."
        raise Refused(cause, suggest(name, present))
    return name


def _read_condition(party: Party, terms: Mapping[str, object]) -> Condition:
    given = {field: value for field, value in terms.items() if value is not None}
    for field in ("until_start", "until_end"):
        if field in given:
            given[field] = find_one(party, str(given[field]), markers=True).key
    read_damage_type(str(given.get("type", "")))  # only to raise its error for a bad type
    read = Record(Condition(), strict=True)
    condition = read_or_raise(lambda at: read(given, at))
    if condition.then:
        refuse_likely_slip(party.rules, _stored_name(condition.then))
    refuse_likely_slip(party.rules, _stored_name(condition.name))
    return condition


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


def _require_sense(given: Condition, terms: Condition) -> None:
    """Raise `BadInput` for a term that was given and could never act. `terms` are all in force."""
    name = capital(given.name)
    if given.level and terms.type and terms.damage is None:
        raise BareLevel(f"{given.level} could be the damage of {name}, or its rounds.")
    if given.unless and terms.heals is None:
        cause = f"Those damage types would stop {name}'s healing, but it does not heal."
        raise BadInput(cause, Hint("give_heals"))
    if given.every and terms.damage is None and terms.heals is None:
        cause = f"{name} has no damage or healing to repeat every {given.every}."
        raise BadInput(cause, Hint("give_effect"))
    if given.then and not given.has_end:
        raise BadInput(f"{name} never runs out, so nothing can follow it.", Hint("give_end"))


# Giving a condition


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
    if turns is None and lasts is None and not condition.has_end:
        turns = definition.turns
        lasts = definition.lasts
        condition = condition._replace(until_rest=definition.until_rest)

    if turns is not None:
        if amount(str(turns), Location()).most < 1:
            cause = f"{capital(condition.name)} cannot last {turns} rounds."
            raise BadInput(cause, "Give 1 or more.")
        condition = condition._replace(turns=max(scene.roll_points(str(turns)), 1))
    return condition if lasts is None else _lasting(scene, condition, lasts)


def _lasting(scene: Scene, condition: Condition, length: str) -> Condition:
    """Return the condition ending after a duration.

    A short one is kept as turns where those are played: in a fight, or because it harms in each.
    """
    minutes = max(scene.roll_minutes(parse_duration(length)), 1)
    plays_turns = scene.fight or in_force(scene.rules, condition).is_harming
    if not plays_turns or minutes > DUNGEON_TURN:
        return condition._replace(until=scene.moment_after(minutes)).marked(scene.clock)
    turns = minutes * TURNS_A_MINUTE
    return condition._replace(turns=min(turns, condition.turns or turns))


def _give(
    scene: Scene, creatures: Sequence[Creature], condition: Condition, *, keeps_maximum: bool = True
) -> None:
    """Give a condition to those who are not immune to it, and then tell what it means.

    With `keeps_maximum`, any change to maximum HP stays as the condition that it replaces has it.
    """
    terms = in_force(scene.rules, condition)
    secret = bool(terms.secret)
    is_given = False
    for creature in creatures:
        if lookup(condition.name, (condition_name(entry, Location()) for entry in creature.immune)):
            predicate = f"is immune to being {capital(condition.name)}."
            scene.tell_of("passed_over", creature, predicate, secret=secret)
            continue
        added = condition
        for old in creature.conditions_named(condition.name):
            if keeps_maximum and old.max_hp:
                added = condition._replace(max_hp=old.max_hp)
        creature = _put_on(scene, scene.creatures[creature.key], added)
        if terms.fatigue:
            scene.put(gain_death_points(scene, creature, scene.rules.death.fatigue, "fatigue"))
        is_given = True
    if is_given and terms.means:
        scene.tell("reminder", None, describe_meaning(terms), secret=secret)


def _put_on(scene: Scene, creature: Creature, added: Condition) -> Creature:
    """Put a condition where any of its name stood, or else last. It inherits their secrecy."""
    namesakes = creature.conditions_named(added.name)
    if namesakes and added.secret is None:
        added = added._replace(secret=namesakes[0].secret)
    conditions = [added if old in namesakes else old for old in creature.conditions]
    if not namesakes:
        conditions.append(added)

    description = describe_condition(scene.party, added)
    mentioned = added.awaited
    for old in namesakes:
        if old != added:
            description += f", in place of {describe_condition(scene.party, old)}"
            mentioned += old.awaited
    terms = in_force(scene.rules, added)
    facts = condition_facts(terms, change=0 if _is_renewed(scene.rules, creature, terms) else 1)
    facts["about"] = mentioned
    scene.tell_of("condition", creature, f"is {description}.", **facts)
    return scene.put(creature._replace(conditions=tuple(conditions)))


def _is_renewed(rules: Rules, creature: Creature, added: Condition) -> bool:
    """Return whether a condition in force is no news to the players, who knew of it already.

    It is news if a character's passing condition becomes a lasting one, or the reverse.
    """
    for stored in creature.conditions_named(added.name):
        old = in_force(rules, stored)
        if not old.secret:
            return creature.foe or old.is_lasting == added.is_lasting
    return False


# What conditions do as time passes


def apply_conditions(scene: Scene, creature: Creature, interval: Interval) -> None:
    """Let the conditions that act each turn, or each day, heal a creature and then harm it."""
    if not creature.conditions:
        return
    creature = _regenerate(scene, creature, interval)
    for condition in conditions_in_force(scene.rules, creature):
        if is_dead(scene.rules, creature):
            return
        if condition.damage is not None and _acts_every(condition, interval):
            roll = scene.roll(condition.damage)
            blow = Blow((BlowPart(roll.points, condition.type),))
            creature = hit(scene, creature, blow, source=_as_source(condition, roll))
        if condition.death_points and interval == "turn" and not is_dead(scene.rules, creature):
            reason = capital(condition.name)
            creature = scene.put(gain_death_points(scene, creature, condition.death_points, reason))


def _regenerate(scene: Scene, creature: Creature, interval: Interval) -> Creature:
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
            creature = restore(scene, creature, roll.points, source=_as_source(condition, roll))

    # Damage stops a condition's healing only once.
    def resume(condition: Condition) -> Condition:
        if condition.stopped and _acts_every(in_force(scene.rules, condition), interval):
            return condition._replace(stopped=None)
        return condition

    return scene.change_conditions(creature, resume)


def _acts_every(condition: Condition, interval: Interval) -> bool:
    return (condition.every or "turn") == interval


def _as_source(condition: Condition, roll: Roll) -> Source:
    text = source_from(capital(condition.name), roll).text
    return Source(text, Facts(roll=roll, topic=condition.name, secret_topic=bool(condition.secret)))


def count_off_turns(scene: Scene, creature: Creature, turns: int) -> Creature:
    """Take turns off the conditions that last a number of them, and end those with none left."""

    def count_down(condition: Condition) -> Condition:
        if not condition.turns:
            return condition
        return condition._replace(turns=max(condition.turns - turns, 0))

    creature = scene.change_conditions(creature, count_down)
    return run_out(scene, creature, lambda condition: condition.turns == 0)


def run_out(
    scene: Scene, creature: Creature, is_over: Callable[[Condition], bool], when: str = ""
) -> Creature:
    """End the conditions whose time is over, and give any that follow them."""
    held = conditions_in_force(scene.rules, scene.creatures[creature.key])
    creature = scene.end_conditions(creature, is_over, when)
    for old in held:
        if not old.then or not is_over(old) or is_dead(scene.rules, creature):
            continue
        follower = Condition(old.then)
        definition = definition_of(scene.rules, old.then)
        # A secret stays one, unless it now disables.
        if old.secret and definition.secret is None and not definition.disables:
            follower = follower._replace(secret=True)
        _give(scene, [creature], _started(scene, follower))
        creature = scene.creatures[creature.key]
    return creature
