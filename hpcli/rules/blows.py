"""Damage and shields."""

from collections.abc import Sequence

from hpcli.model.dice import Amount, critical, parse_amount
from hpcli.model.errors import Ambiguous, BadInput, Hint
from hpcli.model.names import Names, find, targets
from hpcli.model.party import Condition, Creature, Party, keys_of
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, in_force, life_points
from hpcli.model.words import as_sentence, capital, listing, lower

from . import dying
from .defences import (
    Blow,
    DefendedPart,
    Part,
    canonical_type,
    defend,
    read_damage_type,
    total_left,
    typed_defences,
    warn_of_unknown_type,
)
from .events import NO_SOURCE, Source
from .scene import Scene, rule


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
    written = [(amount, type), *plus]
    if crit:
        written = _as_critical(scene, written, roll)
    parts = _roll_parts(scene, written, roll)
    blow = Blow(parts=parts, using=tuple(map(lower, using)))
    has_type = any(part.type for part in parts)
    for victim in victims:
        halved = half or victim.key in saved_keys
        hit(scene, scene.creatures[victim.key], blow, halved=halved)
        if not has_type:
            _note_unused_defences(scene, victim)


class NoDice(Ambiguous):
    """A critical hit is a plain number, which may or may not be its total already."""


def critical_amounts(rules: Rules, amounts: Sequence[Amount]) -> list[Amount]:
    """Return what the parts of a blow become in a critical hit, or raise `NoDice`."""
    setting = rules.damage.crit
    if setting != "double" and not any(amount.has_dice for amount in amounts):
        raise NoDice("A critical hit is worked out from dice, and that amount has none.")
    return [critical(amount, setting) for amount in amounts]


def _as_critical(
    scene: Scene, parts: list[tuple[str | int, str | None]], at_table: int | None
) -> list[tuple[str | int, str | None]]:
    """Tell what a critical hit makes of each amount, and return the parts with the new amounts."""
    if at_table is not None:
        cause = f"{at_table} could be the critical hit's total, or an ordinary roll."
        raise Ambiguous(cause, Hint("give_total"))
    amounts = [parse_amount(amount) for amount, _ in parts]
    changed = critical_amounts(scene.rules, amounts)
    changes = [
        f"{old} becomes {new}" for old, new in zip(amounts, changed, strict=True) if old != new
    ]
    scene.tell("roll", None, f"A critical hit: {listing(changes) or 'it adds nothing'}.")
    return [(str(new), type) for new, (_, type) in zip(changed, parts, strict=True)]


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


def _note_unused_defences(scene: Scene, victim: Creature) -> None:
    """Point out any defences that an untyped blow went past, in case the type was forgotten."""
    if unused := typed_defences(victim):
        types = listing(unused, most=4)
        predicate = f"has defences that were not applied ({types}), since the blow has no type."
        scene.tell_of("note", victim, predicate)


def _roll_parts(
    scene: Scene, parts: list[tuple[str | int, str | None]], at_table: int | None
) -> tuple[Part, ...]:
    """Roll each amount, and return one part for each type, so that each defence counts once."""
    with_dice = []
    for index, (amount, _) in enumerate(parts):
        if parse_amount(amount).has_dice:
            with_dice.append(index)
    if at_table is not None and len(with_dice) > 1:
        raise BadInput(
            "One rolled total was given, but several parts of this damage have dice.",
            Hint("one_roll"),
        )
    index_rolled_at_table = with_dice[0] if with_dice else 0

    by_type: dict[str | None, Part] = {}
    for index, (amount, word) in enumerate(parts):
        type = read_damage_type(word)
        warn_of_unknown_type(scene, type)
        if index == index_rolled_at_table:
            points = scene.roll_points(amount, at_table)
        else:
            points = scene.roll_points(amount)
        key = canonical_type(type) if type else None
        so_far = by_type.get(key, Part(points=0, type=type))
        by_type[key] = so_far._replace(points=so_far.points + points)
    return tuple(by_type.values())


def hit(
    scene: Scene, target: Creature, blow: Blow, *, halved: bool = False, source: Source = NO_SOURCE
) -> Creature:
    """Deal a blow to one creature, and return the creature afterwards.

    What gets through its defences comes off its Shield HP, then its HP, and then its LP.
    """
    parts = defend(scene.party, target, blow, halved=halved)
    taken = total_left(parts)
    shield_lost = min(taken, target.shield)
    past_shield = taken - shield_lost
    hp_lost = min(past_shield, target.hp)
    lp_lost = 0
    if life_points(scene.rules, target) is not None:
        lp_lost = past_shield - hp_lost
    hurt = target._replace(shield=target.shield - shield_lost, hp=target.hp - hp_lost)
    hurt = dying.lose_lp(hurt, lp_lost)

    only_type = parts[0].type if len(parts) == 1 else None
    predicate = f"takes {_describe_damage(blow, parts, source)}"
    if shield_lost or lp_lost:
        predicate += f": {_describe_losses(shield_lost, hp_lost, lp_lost)}"
    scene.tell_of(
        "damage",
        target,
        f"{predicate}.",
        amount=taken,
        becomes=hurt,
        roll=source.roll,
        detail=only_type or "",
        topic=source.condition,
        secret_topic=source.secret,
    )
    if taken:
        scene.remind(hurt, "hit")

    hurt = dying.gain_death_points_for_hit(scene, target, hurt, past_shield=past_shield)
    hurt = scene.put(hurt)
    if taken and hurt.conditions and not hurt.dead:
        hurt = _apply_damage_to_conditions(scene, hurt, parts)
    return hurt


def _apply_damage_to_conditions(
    scene: Scene, creature: Creature, parts: list[DefendedPart]
) -> Creature:
    """Apply what damage does to conditions, and return the creature afterwards.

    Some call for a check, some end, and some stop healing until the creature's next turn.
    """
    for condition in conditions_in_force(scene.rules, creature):
        if condition.when_hit:
            predicate = f"is {capital(condition.name)}, and has taken {total_left(parts)} damage."
            scene.tell_of("reminder", creature, f"{predicate} {as_sentence(condition.when_hit)}")

    def stop_healing(condition: Condition) -> Condition:
        unless = in_force(scene.rules, condition).unless or ()
        for part in parts:
            if part.left and part.matches_any(unless):
                return condition._replace(stopped=True)
        return condition

    creature = scene.cure(creature, "damage")
    return scene.change_conditions(creature, stop_healing)


def _describe_damage(blow: Blow, parts: list[DefendedPart], source: Source) -> str:
    """Return the damage and its arithmetic: `8 fire damage (15, halved to 8)`."""
    has_several_types = len(parts) > 1
    text = str(total_left(parts) or "no")
    if parts[0].type and not has_several_types:
        text += f" {parts[0].type}"
    text += f" damage{source.text}"
    if blow.using:
        text += f" with {listing(blow.using)}"
    if has_several_types or parts[0].steps:
        arithmetic = "; ".join(_describe_steps(part, has_several_types) for part in parts)
        text += f" ({arithmetic})"
    return text


def _describe_steps(part: DefendedPart, with_type: bool) -> str:
    """Return the points rolled and what each defence left, such as `15 fire, halved to 8`."""
    rolled = str(part.rolled)
    if with_type:
        type = part.type or "untyped"
        rolled += f" {type}"
    return ", ".join([rolled, *part.steps])


def _describe_losses(shield_lost: int, hp_lost: int, lp_lost: int) -> str:
    """Return the losses that are not zero, such as `16 HP and 3 LP`."""
    losses = {"Shield HP": shield_lost, "HP": hp_lost, "LP": lp_lost}
    return listing(f"{lost} {pool}" for pool, lost in losses.items() if lost)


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
