"""Blows: rolling damage, dealing it to a creature, and the shields that take it first."""

from collections.abc import Sequence

from hpcli.model.dice import Amount, critical, parse_amount
from hpcli.model.errors import Ambiguous, BadInput, Hint
from hpcli.model.names import Names, find, targets
from hpcli.model.party import Condition, Creature, Party, keys_of
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, in_force, is_dying, life_points
from hpcli.model.words import as_sentence, capital, listing, lower

from .defences import (
    Blow,
    BlowPart,
    DefendedPart,
    canonical_type,
    defend,
    read_damage_type,
    total_left,
    typed_defences,
    warn_of_unknown_type,
)
from .dying import gain_death_points, lose_lp
from .events import NO_SOURCE, Facts, Source, describe_points
from .scene import Scene, rule


class NoDice(Ambiguous):
    """A critical hit is a plain number, which may or may not be its total already."""


@rule
def damage(
    scene: Scene,
    names: Names,
    amount: str | int,
    *,
    type: str | None = None,
    half: bool = False,
    saved: Names = (),
    roll: int | None = None,
    plus: Sequence[tuple[str | int, str | None]] = (),
    using: Sequence[str] = (),
    crit: bool = False,
) -> None:
    """Roll the amount once, and let each target take it through their own defences.

    `half` halves it for every target, and `saved` for those named. `roll` is a total rolled at
    the table. `plus` has further amounts and types of the same blow. `using` says what deals it,
    such as silver. `crit` makes it a critical hit, by the setting `damage.crit`.
    """
    victims = find(scene.party, names)
    saved_keys = _keys_of_saved(scene.party, saved, victims)
    amounts, types = zip((amount, type), *plus, strict=True)
    if crit:
        amounts = _as_critical(scene, amounts, roll)
    blow = Blow(_roll_parts(scene, amounts, types, roll), tuple(map(lower, using)))
    for victim in victims:
        hit(scene, scene.creatures[victim.key], blow, halved=half or victim.key in saved_keys)
        tell_of_unused_defences(scene, victim, blow)


def tell_of_unused_defences(scene: Scene, victim: Creature, blow: Blow) -> None:
    """Tell which defences a blow has passed for lack of a type, which may have been forgotten."""
    if not any(part.type for part in blow.parts) and (unused := typed_defences(victim)):
        named = listing(unused, most=4)
        predicate = f"has defences that were not applied ({named}), since the blow has no type."
        scene.tell_of("note", victim, predicate)


def _keys_of_saved(party: Party, saved: Names, victims: list[Creature]) -> set[str]:
    """Return the keys of those who made their save. Anybody named singly must be a victim."""
    victim_keys = set(keys_of(victims))
    saved_keys = set()
    for creature, by_name in targets(party, saved, dead=True):
        if by_name and creature.key not in victim_keys:
            cause = f"{creature.name} saved, but is not a target."
            raise BadInput(cause, "Name them before the amount too.")
        saved_keys.add(creature.key)
    return saved_keys


def critical_amounts(rules: Rules, amounts: Sequence[Amount]) -> list[Amount]:
    """Return what the parts of a blow become in a critical hit, or raise `NoDice`."""
    setting = rules.damage.crit
    if setting != "double" and not any(amount.has_dice for amount in amounts):
        raise NoDice("A critical hit is worked out from dice, and that amount has none.")
    return [critical(amount, setting) for amount in amounts]


def _as_critical(scene: Scene, typed: Sequence[str | int], at_table: int | None) -> tuple[str, ...]:
    if at_table is not None:
        cause = f"{at_table} could be the critical hit's total, or an ordinary roll."
        raise Ambiguous(cause, Hint("give_total"))
    amounts = list(map(parse_amount, typed))
    changed = critical_amounts(scene.rules, amounts)
    pairs = zip(amounts, changed, strict=True)
    changes = listing(f"{old} becomes {new}" for old, new in pairs if old != new)
    scene.tell("roll", None, f"A critical hit: {changes or 'it adds nothing'}.")
    return tuple(map(str, changed))


def _roll_parts(
    scene: Scene, amounts: Sequence[str | int], types: Sequence[str | None], at_table: int | None
) -> tuple[BlowPart, ...]:
    with_dice = [index for index, amount in enumerate(amounts) if parse_amount(amount).has_dice]
    if at_table is not None and len(with_dice) > 1:
        cause = "One rolled total was given, but several parts of this damage have dice."
        raise BadInput(cause, Hint("one_roll"))
    rolled_at_table = min(with_dice, default=0)

    types = list(map(read_damage_type, types))
    points = []
    for index, amount in enumerate(amounts):
        warn_of_unknown_type(scene, types[index])
        points.append(scene.roll_points(amount, at_table if index == rolled_at_table else None))
    return merged_parts(points, types)


def merged_parts(points: Sequence[int], types: Sequence[str | None]) -> tuple[BlowPart, ...]:
    """Return one part for each type, so that each defence counts once."""
    by_type: dict[str | None, BlowPart] = {}
    for more, type in zip(points, types, strict=True):
        key = type and canonical_type(type)
        so_far = by_type.get(key, BlowPart(0, type))
        by_type[key] = BlowPart(so_far.points + more, so_far.type)
    return tuple(by_type.values())


def hit(
    scene: Scene, target: Creature, blow: Blow, *, halved: bool = False, source: Source = NO_SOURCE
) -> Creature:
    """Deal a blow. What gets through the defences comes off Shield HP, then HP, and then LP."""
    rules = scene.rules
    parts = defend(scene.party, target, blow, halved=halved)
    taken = total_left(parts)
    shield_lost = min(taken, target.shield)
    past_shield = taken - shield_lost
    hp_lost = min(past_shield, target.hp)
    past_hp = past_shield - hp_lost
    lp_lost = 0 if life_points(rules, target) is None else past_hp
    hurt = target._replace(shield=target.shield - shield_lost, hp=target.hp - hp_lost)
    hurt = lose_lp(hurt, lp_lost)

    only_type = parts[0].type if len(parts) == 1 else None
    predicate = f"takes {_describe_damage(blow, parts, source)}"
    if shield_lost or lp_lost:
        losses = describe_points({"Shield HP": shield_lost, "HP": hp_lost, "LP": lp_lost})
        predicate += f": {losses}"
    facts = Facts(amount=taken, becomes=hurt, detail=only_type or "") | source.facts
    scene.tell_of("damage", target, f"{predicate}.", **facts)
    if taken:
        scene.remind(hurt, "hit")

    if past_shield and is_dying(rules, target):
        hurt = gain_death_points(scene, hurt, rules.death.per_hit, "a hit while dying")
    if past_hp >= target.full_hp:
        hurt = gain_death_points(scene, hurt, rules.death.massive, "massive damage")
    hurt = scene.put(hurt)
    if taken and hurt.conditions and not hurt.dead:
        hurt = _disturb_conditions(scene, hurt, parts)
    return hurt


def _describe_damage(blow: Blow, parts: list[DefendedPart], source: Source) -> str:
    """Return the damage and its arithmetic: `8 fire damage (15, halved to 8)`."""
    has_several_types = len(parts) > 1
    text = str(total_left(parts) or "no")
    if parts[0].type and not has_several_types:
        text += f" {parts[0].type}"
    text += f" damage{source.text}"
    if blow.using:
        text += f" with {listing(blow.using)}"
    if not has_several_types and not parts[0].steps:
        return text
    sums = []
    for part in parts:
        type = f" {part.type or 'untyped'}" if has_several_types else ""
        sums.append(", ".join([f"{part.rolled}{type}", *part.steps]))
    return f"{text} ({'; '.join(sums)})"


def _disturb_conditions(scene: Scene, creature: Creature, parts: list[DefendedPart]) -> Creature:
    """After damage, some conditions call for a check, some end, and some do not heal next turn."""
    for condition in conditions_in_force(scene.rules, creature):
        if condition.when_hit:
            predicate = f"is {capital(condition.name)}, and has taken {total_left(parts)} damage."
            scene.tell_of("reminder", creature, f"{predicate} {as_sentence(condition.when_hit)}")

    def stop_healing(condition: Condition) -> Condition:
        unless = in_force(scene.rules, condition).unless or ()
        is_stopped = any(part.left and part.matches_any(unless) for part in parts)
        return condition._replace(stopped=True) if is_stopped else condition

    creature = scene.cure(creature, "damage")
    return scene.change_conditions(creature, stop_healing)


@rule
def shield(scene: Scene, names: Names, amount: str | int) -> None:
    """Give Shield HP. They do not stack, so a creature keeps the higher number."""
    creatures = find(scene.party, names)
    points = scene.roll_points(amount)
    for creature in creatures:
        if points < creature.shield:
            predicate = f"keeps {creature.shield} Shield HP, not {points}: shields do not stack."
        else:
            predicate = f"has {points} Shield HP."
        shielded = creature._replace(shield=max(points, creature.shield))
        scene.tell_of("shield", creature, predicate, becomes=shielded)
        scene.put(shielded)
