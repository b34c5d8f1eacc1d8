"""Ordinary healing, magical healing, and the price of magic."""

from hpcli.rules.dice.amounts import die, table_roll
from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model.party import Creature
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import life_points
from hpcli.rules.names.targets import Names, find, find_one
from hpcli.rules.play.events import NO_SOURCE, Source, coming_from
from hpcli.rules.play.harm.dying import come_round
from hpcli.rules.play.resources import supplies
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import count, listing

D100 = die(100)


@rule
def heal(
    scene: Scene,
    names: Names,
    amount: str | int,
    *,
    magic: bool = False,
    wounds: bool = False,
    roll: int | None = None,
    mutation_roll: int | None = None,
    potion: bool = False,
    by: str | None = None,
) -> None:
    """Roll the amount once and heal each target by it. Magic mends LP too, at a price.

    A `potion` is magic that takes from the supplies. `by` names who gives it, for the story.
    """
    magic = magic or potion
    if not magic and (wounds or mutation_roll is not None):
        raise BadInput("Only magic mends wounds or mutates.", Hint("add_magic"))
    if mutation_roll is not None:
        table_roll(D100, mutation_roll)
    patients = find(scene.party, names)
    giver = find_one(scene.party, by) if by else None
    source = (
        coming_from(giver.name + "'s potion" * potion, about=(giver.key,)) if giver else NO_SOURCE
    )
    points = scene.points(amount, roll)
    needy = [
        p
        for p in patients
        if (points and missing(scene.rules, p, magic=True)) or is_cured_by_magic(p)
    ]
    for patient in patients:
        if magic:
            restore_by_magic(
                scene, patient, points, wounds=wounds, mutation_roll=mutation_roll, source=source
            )
        else:
            restore(scene, patient, points, source=source)
    supplies.take(scene, scene.rules.potion.uses, len(needy) * potion)


def is_cured_by_magic(creature: Creature) -> bool:
    return any("magic" in held.affliction.ended_by for held in creature.conditions)


def missing(rules: Rules, creature: Creature, *, magic: bool = False) -> int:
    """The most points of healing that the creature could use."""
    lp = life_points(rules, creature)
    ceiling = (creature.max_lp or 1) if magic else 1
    return creature.full_hp - creature.hp + (0 if lp is None else max(ceiling - lp, 0))


def restore(
    scene: Scene,
    patient: Creature,
    points: int,
    *,
    magic: bool = False,
    wounds: bool = False,
    source: Source = NO_SOURCE,
) -> Creature:
    """Raise LP to 1, then fill HP. Magic goes on to fill LP, or with `wounds` does that before HP."""
    rules = scene.rules
    lp = life_points(rules, patient)
    used = min(points, missing(rules, patient, magic=magic))
    lp_first = 0 if lp is None else max(((patient.max_lp or 1) if wounds else 1) - lp, 0)
    to_hp = min(max(used - lp_first, 0), patient.full_hp - patient.hp)
    to_lp = used - to_hp
    healed = patient._replace(hp=patient.hp + to_hp, lp=patient.lp if lp is None else lp + to_lp)

    text = f"{patient.name} regains {gains(to_hp, to_lp)}{source.text}"
    if used < points:
        wounded = missing(rules, healed, magic=True)
        why = "HP is full, and only magic lifts LP above 1" if wounded else "that is full health"
        text += f", not {points}: {why}"
    scene.tell(
        "heal",
        patient,
        f"{text}.",
        amount=used,
        becomes=healed,
        roll=source.roll,
        about=source.about,
    )
    return scene.put(come_round(scene, patient, healed))


def gains(hp: int, lp: int) -> str:
    return (
        listing(f"{points} {pool}" for points, pool in ((lp, "LP"), (hp, "HP")) if points)
        or "nothing"
    )


def restore_by_magic(
    scene: Scene,
    patient: Creature,
    points: int,
    *,
    wounds: bool = False,
    mutation_roll: int | None = None,
    source: Source = NO_SOURCE,
) -> Creature:
    healed = restore(scene, patient, points, magic=True, wounds=wounds, source=source)
    healed = scene.cure(healed, "magic")
    return (
        _pay_for_magic(scene, healed, mutation_roll)
        if healed.nature.recovers and healed != patient
        else healed
    )


def _pay_for_magic(scene: Scene, patient: Creature, mutation_roll: int | None) -> Creature:
    magic = scene.rules.magic
    if magic.pounds:
        scene.tell("weight", patient, f"{patient.name} gains {count(magic.pounds, 'pound')}.")
        patient = patient._replace(pounds_gained=patient.pounds_gained + magic.pounds)
    if magic.mutation_percent:
        roll = scene.roll(D100, mutation_roll)
        if roll.total > magic.mutation_percent:
            scene.tell(
                "roll",
                patient,
                f"{patient.name} does not mutate ({roll}, over {magic.mutation_percent}).",
                roll=roll,
            )
        else:
            mutation = _draw_mutation(scene, patient)
            scene.tell(
                "mutation", patient, f"{patient.name} mutates ({roll}): {mutation}.", roll=roll
            )
            patient = patient._replace(mutations=(*patient.mutations, mutation))
    return scene.put(patient)


def _draw_mutation(scene: Scene, patient: Creature) -> str:
    from .mutations import MUTATIONS

    table = scene.rules.magic.mutations or MUTATIONS
    fresh = [mutation for mutation in table if mutation not in patient.mutations] or table
    return fresh[scene.roll(die(len(fresh))).total - 1]
