"""Ordinary healing, magical healing, and the price of magic."""

from hpcli.model.dice import die, table_roll
from hpcli.model.errors import BadInput, Hint
from hpcli.model.names import Names, find, find_one
from hpcli.model.party import Creature
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, healing_blocker, life_points
from hpcli.model.words import capital, count

from . import resources
from .dying import tell_if_still_dying, wake_at_1_lp
from .events import NO_SOURCE, Source, describe_gains, source_from
from .scene import Scene, rule

_D100 = die(100)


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
    if potion:
        magic = True
    if not magic and (wounds or mutation_roll is not None):
        raise BadInput(
            "Only magical healing can restore LP first or cause a mutation.", Hint("add_magic")
        )
    if mutation_roll is not None:
        table_roll(_D100, mutation_roll)  # Refuses a number that a d100 cannot show.

    patients = find(scene.party, names)
    source = _healing_source(scene, by, potion=potion)
    points = scene.roll_points(amount, roll)
    for patient in patients:
        if magic:
            restore_by_magic(
                scene, patient, points, wounds=wounds, mutation_roll=mutation_roll, source=source
            )
        else:
            restore(scene, patient, points, source=source)

    if potion:
        # `patients` holds them as they were before the healing.
        drinkers = [patient for patient in patients if _needs_potion(scene.rules, patient, points)]
        resources.take(scene, scene.rules.potion.uses, len(drinkers))


def _healing_source(scene: Scene, by: str | None, *, potion: bool) -> Source:
    """Return what the story says of where the healing comes from, if that is known."""
    if potion and not by:
        return Source(origin="a potion")  # only the log needs telling
    if not by:
        return NO_SOURCE
    giver = find_one(scene.party, by)
    origin = giver.name
    if potion:
        origin += "'s potion"
    return source_from(origin, about=(giver.key,))


def _needs_potion(rules: Rules, patient: Creature, points: int) -> bool:
    """Return whether a potion of so many points would heal or cure the patient at all."""
    if points and healable_points(rules, patient, magic=True):
        return True
    return is_cured_by_magic(rules, patient)


def is_cured_by_magic(rules: Rules, creature: Creature) -> bool:
    """Return whether the creature has a condition that magical healing ends."""
    return any(condition.is_ended_by("magic") for condition in conditions_in_force(rules, creature))


def why_only_magic_heals(rules: Rules, creature: Creature) -> str | None:
    """Return why only magic heals a creature, in words that follow its name, or else None."""
    blocker = healing_blocker(rules, creature)
    if blocker is None:
        return None
    return f"is healed only by magic, because of {capital(blocker.name)}"


def pass_over_if_unhealable(scene: Scene, creature: Creature) -> bool:
    """Return whether only magic heals a creature, and if so tell why it gets nothing."""
    reason = why_only_magic_heals(scene.rules, creature)
    if reason:
        is_secret = any(
            condition.secret for condition in conditions_in_force(scene.rules, creature)
        )
        scene.tell_of("passed_over", creature, f"{reason}.", secret=is_secret)
    return reason is not None


def healable_points(rules: Rules, creature: Creature, *, magic: bool = False) -> int:
    """Return the most points of healing that the creature could use, HP and LP together."""
    if not magic and healing_blocker(rules, creature):
        return 0
    missing_hp = creature.full_hp - creature.hp
    return missing_hp + missing_lp(rules, creature, up_to_max=magic)


def missing_lp(rules: Rules, creature: Creature, *, up_to_max: bool) -> int:
    """Return how far the creature's LP are below 1, or with `up_to_max` below their maximum."""
    lp = life_points(rules, creature)
    if lp is None:
        return 0
    goal = 1
    if up_to_max and creature.max_lp:
        goal = creature.max_lp
    return max(goal - lp, 0)


def restore(
    scene: Scene,
    patient: Creature,
    points: int,
    *,
    magic: bool = False,
    wounds: bool = False,
    source: Source = NO_SOURCE,
) -> Creature:
    """Raise LP to 1, then fill HP, and return the healed patient.

    Magic goes on to fill LP, or with `wounds` does that before it fills HP.
    """
    if not magic and pass_over_if_unhealable(scene, patient):
        return scene.put(patient)

    rules = scene.rules
    points_used = min(points, healable_points(rules, patient, magic=magic))
    lp_before_hp = missing_lp(rules, patient, up_to_max=wounds)
    left_for_hp = max(points_used - lp_before_hp, 0)
    hp_gain = min(left_for_hp, patient.full_hp - patient.hp)
    lp_gain = points_used - hp_gain

    healed = patient._replace(hp=patient.hp + hp_gain)
    lp = life_points(rules, patient)
    if lp is not None:
        healed = healed._replace(lp=lp + lp_gain)

    predicate = f"regains {describe_gains(hp_gain, lp_gain)}{source.text}"
    if points_used < points:
        if healable_points(rules, healed, magic=True):
            reason = "HP is full, and only magic lifts LP above 1"
        else:
            reason = "that is full health"
        predicate += f", not {points}: {reason}"
    scene.tell_of(
        "heal",
        patient,
        f"{predicate}.",
        amount=points_used,
        becomes=healed,
        roll=source.roll,
        about=source.about,
        detail=source.origin,
        topic=source.condition,
        secret_topic=source.secret,
    )
    healed = wake_at_1_lp(scene, patient, healed)
    healed = scene.put(healed)
    tell_if_still_dying(scene, healed)
    return healed


def restore_by_magic(
    scene: Scene,
    patient: Creature,
    points: int,
    *,
    wounds: bool = False,
    mutation_roll: int | None = None,
    source: Source = NO_SOURCE,
) -> Creature:
    """Heal and cure by magic, and return the patient. A character whom it helps pays its price."""
    healed = restore(scene, patient, points, magic=True, wounds=wounds, source=source)
    healed = scene.cure(healed, "magic")
    if healed.nature.recovers and healed != patient:
        return _pay_for_magic(scene, healed, mutation_roll)
    return healed


def _pay_for_magic(scene: Scene, patient: Creature, mutation_roll: int | None) -> Creature:
    """Add the weight that magic brings, roll for a mutation, and return the changed patient."""
    settings = scene.rules.magic
    if settings.pounds:
        weight = count(settings.pounds, "pound")
        scene.tell_of("weight", patient, f"gains {weight}.")
        patient = patient._replace(pounds_gained=patient.pounds_gained + settings.pounds)

    chance = settings.mutation_percent
    if chance:
        roll = scene.roll(_D100, mutation_roll)
        if roll.total > chance:
            scene.tell_of("roll", patient, f"does not mutate ({roll}, over {chance}).", roll=roll)
        else:
            mutation = _draw_mutation(scene, patient)
            predicate = f"mutates ({roll}): {mutation}."
            scene.tell_of("mutation", patient, predicate, roll=roll, detail=mutation)
            patient = patient._replace(mutations=(*patient.mutations, mutation))
    return scene.put(patient)


def _draw_mutation(scene: Scene, patient: Creature) -> str:
    """Roll on the table of mutations. None is repeated until the patient has them all."""

    table = scene.rules.magic.mutations or MUTATIONS
    candidates = [mutation for mutation in table if mutation not in patient.mutations]
    if not candidates:
        candidates = list(table)
    roll = scene.roll(die(len(candidates)))
    return candidates[roll.total - 1]


MUTATIONS = (
    "a small extra mouth behind one ear, which hums when it is happy",
    "hair that points north",
    "a shadow that arrives a moment late",
    "moss where the wound was; it flowers in spring",
    "goat's pupils, and a goat's opinion of fences",
    "fingernails of slate, good for taking notes",
    "a second row of teeth, all of them molars",
    "tears of lamp oil",
    "a voice that echoes, even in a field",
    "knees that bend both ways",
    "a window of clear skin over the stomach",
    "one antler, shed each winter at the worst time",
    "blood that smells of fresh bread",
    "a tail as long as a thumb, which wags at every lie they tell",
    "ears that fold shut in the rain",
    "freckles that drift into a map of the last place they slept",
    "a sneeze that puts out every candle in the room",
    "gills, which work only in soup",
    "an eye in the left palm, short-sighted and easily bored",
    "footprints that face the other way",
    "a beard of soft feathers",
    "bones that chime when they fall",
    "a tongue that tastes whatever they point at",
    "skin that takes on the pattern of the nearest cloth",
    "a navel that whistles before a storm",
    "a sixth finger, which wears a ring that nobody remembers",
    "breath that fogs on the hottest day",
    "a pouch like a wallaby's, with an acorn already in it",
    "eyebrows that crawl off at night and are back by dawn",
    "a heartbeat that can be heard across a quiet room",
    "sweat that draws butterflies",
    "one cloven hoof",
    "a ridge of little mushrooms down the spine, edible and rather good",
    "a reflection that is ten years older",
    "hiccups that each release one live moth",
    "teeth that glow faintly green",
    "a neck that turns as far as an owl's",
    "scars that spell out the name of whoever dealt them",
    "cat's whiskers, exactly as wide as their shoulders",
    "a left hand that is a second right hand",
    "a craving for chalk, and a white smile to prove it",
    "a laugh like a gate in need of oil",
    "barnacles on both elbows",
    "a blush that is bright blue",
    "hair that grows an inch whenever they are frightened",
    "a keyhole in the breastbone, and no key",
    "toes that take root if they stand an hour on soil",
    "a snore in a language that scholars would pay to hear",
    "a frog's throat, which swells when they are flattered",
    "skin that spoons cling to",
    "a tiny twin face on one shoulder, always asleep so far",
    "eyelids that close from the sides",
    "wool on the chest, to be shorn twice a year",
    "a nose that bleeds near hidden gold, and near cheese",
    "wings on the ankles, a sparrow's size and of no use at all",
    "a new tooth every full moon, never in the mouth",
    "a smell of wet dog whenever magic is near",
    "fingerprints that are tiny portraits of the healer",
    "a snail's shell on the small of the back, growing slowly",
    "a body that floats face up, however heavy the armour",
)
