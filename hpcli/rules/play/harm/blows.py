"""Damage and shields."""

from collections.abc import Sequence

from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model.party import Condition, Creature, keys_of
from hpcli.rules.model.states import life_points
from hpcli.rules.names.targets import Names, find, targets
from hpcli.rules.play.events import NO_SOURCE, Source
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import capital, listing, lower

from . import dying
from .damage_types import canonical, damage_type, typed_defences, warn_of_unknown_type
from .defences import Blow, DefendedPart, Part, defend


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
) -> None:
    """Roll the amount once, and let each target take it through their own defences.

    `plus` has further amounts and types of the same blow. `using` says what deals it, such as silver.
    """
    struck = find(scene.party, names)
    savers, in_reach = targets(scene.party, saved, dead=True), set(keys_of(struck))
    for saver, by_name in savers:
        if by_name and saver.key not in in_reach:
            raise BadInput(
                f"{saver.name} saved, but is not a target.", "Name them before the amount too."
            )
    blow = Blow(_rolled(scene, [(amount, type), *plus], roll), tuple(map(lower, using)))
    halved = {saver.creature.key for saver in savers}
    for target in struck:
        hit(scene, scene.creatures[target.key], blow, halved=half or target.key in halved)
        if not any(part.type for part in blow.parts) and (unused := typed_defences(target)):
            text = f"{target.name} has defences that were not applied, since the blow has no type"
            scene.tell("note", target, f"{text}: {listing(unused, most=4)}.")


def _rolled(
    scene: Scene, parts: list[tuple[str | int, str | None]], at_table: int | None
) -> tuple[Part, ...]:
    """Parts of one type are added up, so that each defence counts once."""
    with_dice = [
        index for index, (amount, _) in enumerate(parts) if parse_amount(amount).has_dice
    ] or [0]
    if at_table is not None and len(with_dice) > 1:
        raise BadInput("One total cannot stand for the dice of several parts.", Hint("one_roll"))
    found: dict[str | None, Part] = {}
    for index, (amount, word) in enumerate(parts):
        warn_of_unknown_type(scene, type := damage_type(word))
        points = scene.points(amount, at_table if index == with_dice[0] else None)
        alike = found.get(type and canonical(type), Part(0, type))
        found[type and canonical(type)] = alike._replace(points=alike.points + points)
    return tuple(found.values())


def hit(
    scene: Scene, target: Creature, blow: Blow, *, halved: bool = False, source: Source = NO_SOURCE
) -> Creature:
    parts = defend(scene.party, target, blow, halved=halved)
    taken = sum(part.left for part in parts)
    to_shield = min(taken, target.shield)
    to_hp = min(taken - to_shield, target.hp)
    to_lp = 0 if life_points(scene.rules, target) is None else taken - to_shield - to_hp

    text = f"{target.name} takes {_account(blow, parts, source)}"
    if to_shield or to_lp:
        losses = ((to_shield, "Shield HP"), (to_hp, "HP"), (to_lp, "LP"))
        text += f": {listing(f'{lost} {pool}' for lost, pool in losses if lost)}"
    hurt = dying.lose_lp(
        target._replace(shield=target.shield - to_shield, hp=target.hp - to_hp), to_lp
    )
    scene.tell("damage", target, f"{text}.", amount=taken, becomes=hurt, roll=source.roll)
    if taken:
        scene.remind(hurt, "hit")
    hurt = scene.put(dying.after_blow(scene, target, hurt, past_shield=taken - to_shield))
    return (
        _upset_conditions(scene, hurt, parts)
        if taken and hurt.conditions and not hurt.dead
        else hurt
    )


def _upset_conditions(scene: Scene, creature: Creature, parts: list[DefendedPart]) -> Creature:
    """Damage tests some conditions, ends some, and stops the healing of others."""
    for held in creature.conditions:
        if held.affliction.tested_by_damage:
            taken = sum(part.left for part in parts)
            text = f"{creature.name} is {capital(held.name)}, and has taken {taken} damage."
            scene.tell("reminder", creature, text)

    def stopped(held: Condition) -> Condition:
        stops = any(part.left and part.is_any(held.unless or ()) for part in parts)
        return held._replace(stopped=True) if stops else held

    return scene.change_conditions(scene.cure(creature, "damage"), stopped)


def _account(blow: Blow, parts: list[DefendedPart], source: Source) -> str:
    """Such as `7 fire damage (15, halved: 8, reduction 1: 7)`."""
    taken, mixed = sum(part.left for part in parts), len(parts) > 1
    type = None if mixed else parts[0].type
    text = f"{taken or 'no'} {f'{type} ' if type else ''}damage{source.text}"
    text += f" with {listing(blow.using)}" if blow.using else ""
    sums = (
        ", ".join([f"{p.rolled} {p.type or 'untyped'}" if mixed else str(p.rolled), *p.steps])
        for p in parts
    )
    return f"{text} ({'; '.join(sums)})" if mixed or parts[0].steps else text


@rule
def shield(scene: Scene, names: Names, amount: str | int) -> None:
    """Give Shield HP, which does not stack: the higher stays."""
    shielded = find(scene.party, names)
    points = scene.points(amount)
    for creature in shielded:
        if points < creature.shield:
            text = f"{creature.name} keeps {creature.shield} Shield HP, not {points}: shields do not stack."
        else:
            text = f"{creature.name} has {points} Shield HP."
        covered = creature._replace(shield=max(points, creature.shield))
        scene.tell("shield", creature, text, becomes=covered)
        scene.put(covered)
