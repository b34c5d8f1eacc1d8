"""Ordinary healing, magical healing, and the price of magic."""

from hpcli.model.dice import die, table_roll
from hpcli.model.errors import BadInput, Hint
from hpcli.model.names import Names, find, find_one
from hpcli.model.party import Creature
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, healing_blocker, is_dying, life_points
from hpcli.model.words import capital, count

from . import resources
from .dying import tell_if_still_dying
from .events import NO_SOURCE, Facts, Source, describe_gains, source_from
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
    magic = magic or potion
    if not magic and (wounds or mutation_roll is not None):
        cause = "Only magical healing can restore LP first or cause a mutation."
        raise BadInput(cause, Hint("add_magic"))
    if mutation_roll is not None:
        table_roll(_D100, mutation_roll)  # refuses a number that a d100 cannot show

    patients = find(scene.party, names)
    source = Source("", Facts(detail="a potion")) if potion else NO_SOURCE  # only the log tells it
    if by:
        giver = find_one(scene.party, by)
        source = source_from(f"{giver.name}'s potion" if potion else giver.name, about=(giver.key,))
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
        drinkers = sum(_needs_potion(scene.rules, patient, points) for patient in patients)
        resources.take(scene, scene.rules.potion.uses, drinkers)


def restore(
    scene: Scene,
    patient: Creature,
    points: int,
    *,
    magic: bool = False,
    wounds: bool = False,
    source: Source = NO_SOURCE,
) -> Creature:
    """Raise LP to 1, and then fill HP. Magic goes on to fill LP, or with `wounds` starts there."""
    if not magic and pass_over_if_unhealable(scene, patient):
        return scene.put(patient)

    rules = scene.rules
    used = min(points, healable_points(rules, patient, magic=magic))
    left_for_hp = max(used - missing_lp(rules, patient, up_to_max=wounds), 0)
    hp_gain = min(left_for_hp, patient.full_hp - patient.hp)
    lp_gain = used - hp_gain
    healed = patient._replace(hp=patient.hp + hp_gain)
    lp = life_points(rules, patient)
    if lp is not None:
        healed = healed._replace(lp=lp + lp_gain)

    predicate = f"regains {describe_gains(hp_gain, lp_gain)}{source.text}"
    if used < points and healable_points(rules, healed, magic=True):
        predicate += f", not {points}: HP is full, and only magic lifts LP above 1"
    elif used < points:
        predicate += f", not {points}: that is full health"
    facts = Facts(amount=used, becomes=healed) | source.facts
    scene.tell_of("heal", patient, f"{predicate}.", **facts)

    if lp is not None and lp < 1 <= lp + lp_gain and is_dying(rules, healed):
        awake = healed._replace(hp=1)
        text = f"Reaching 1 LP brings {healed.name} round, with 1 HP."
        scene.tell("note", healed, text, becomes=awake)
        healed = awake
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
    """Heal and cure by magic. A character whom it helps gains weight, and may mutate."""
    healed = restore(scene, patient, points, magic=True, wounds=wounds, source=source)
    healed = scene.cure(healed, "magic")
    if not healed.nature.recovers or healed == patient:
        return healed
    if pounds := scene.rules.magic.pounds:
        scene.tell_of("weight", healed, f"gains {count(pounds, 'pound')}.")
        healed = healed._replace(pounds_gained=healed.pounds_gained + pounds)
    if chance := scene.rules.magic.mutation_percent:
        healed = _risk_mutation(scene, healed, chance, mutation_roll)
    return scene.put(healed)


def _risk_mutation(scene: Scene, patient: Creature, chance: int, at_table: int | None) -> Creature:
    """Roll for a mutation. None is repeated until the patient has them all."""
    roll = scene.roll(_D100, at_table)
    if roll.total > chance:
        scene.tell_of("roll", patient, f"does not mutate ({roll}, over {chance}).", roll=roll)
        return patient
    table = scene.rules.magic.mutations or MUTATIONS
    candidates = [mutation for mutation in table if mutation not in patient.mutations] or table
    drawn = candidates[scene.roll(die(len(candidates))).total - 1]
    scene.tell_of("mutation", patient, f"mutates ({roll}): {drawn}.", roll=roll, detail=drawn)
    return patient._replace(mutations=(*patient.mutations, drawn))


def healable_points(rules: Rules, creature: Creature, *, magic: bool = False) -> int:
    """Return the most points of healing that the creature could use, HP and LP together."""
    if not magic and healing_blocker(rules, creature):
        return 0
    return creature.full_hp - creature.hp + missing_lp(rules, creature, up_to_max=magic)


def missing_lp(rules: Rules, creature: Creature, *, up_to_max: bool) -> int:
    """Return how far the creature's LP are below 1, or with `up_to_max` below their maximum."""
    lp = life_points(rules, creature)
    goal = creature.max_lp if up_to_max and creature.max_lp else 1
    return 0 if lp is None else max(goal - lp, 0)


def _needs_potion(rules: Rules, patient: Creature, points: int) -> bool:
    is_healed = min(points, healable_points(rules, patient, magic=True)) > 0
    return is_healed or is_cured_by_magic(rules, patient)


def is_cured_by_magic(rules: Rules, creature: Creature) -> bool:
    return any(condition.is_ended_by("magic") for condition in conditions_in_force(rules, creature))


def why_only_magic_heals(rules: Rules, creature: Creature) -> str | None:
    """Return why only magic heals a creature, in words that follow its name, or else None."""
    if blocker := healing_blocker(rules, creature):
        return f"is healed only by magic, because of {capital(blocker.name)}"
    return None


def pass_over_if_unhealable(scene: Scene, creature: Creature) -> bool:
    """Return whether only magic heals a creature, and if so tell why it gets nothing."""
    reason = why_only_magic_heals(scene.rules, creature)
    if reason:
        secret = any(condition.secret for condition in conditions_in_force(scene.rules, creature))
        scene.tell_of("passed_over", creature, f"{reason}.", secret=secret)
    return reason is not None


# The table for a party that has none of its own.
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
