"""The meal, the drink and the table's own recoveries, and who takes part in any recovery."""

from collections.abc import Callable, Sequence
from functools import partial

from hpcli.model.dice import Amount, table_roll
from hpcli.model.errors import BadInput, Hint, Message, Refused
from hpcli.model.names import Names, find_one, targets
from hpcli.model.party import Creature, Party
from hpcli.model.settings import Recovery, Rules
from hpcli.model.states import able_friends, disabling_condition, is_dying, why_unable
from hpcli.model.words import capital, count, duration, lookup, unknown_word_error

from . import resources
from .events import source_from
from .healing import (
    healable_points,
    is_cured_by_magic,
    pass_over_if_unhealable,
    restore,
    restore_by_magic,
)
from .passing_time import spend_time
from .scene import Scene, rule


@rule
def use(
    scene: Scene,
    recovery: str,
    names: Names = (),
    *,
    by: str | None = None,
    roll: int | None = None,
) -> None:
    """Apply `meal`, `drink` or one of `[rules.recoveries]` to those named, or to the party."""
    name, settings = _find_recovery(scene, recovery)
    if settings.minutes or settings.leisurely:
        scene.require_no_fight(f"the {name}")
    giver = find_helper(scene, by) if by else None
    patients = participants(scene, names, partial(_why_not_allowed, scene, name, settings))

    # Whoever would gain nothing uses up no supplies.
    in_need = [patient for patient in patients if _would_gain(scene, settings, patient)]
    resources.require(scene, settings.uses, len(in_need))
    for patient in patients:
        if roll is not None:  # an impossible total is an error even if it would not be used
            dice = healing_dice(settings, patient)
            if dice is None:
                raise BadInput(f"The {name} heals fully and rolls no dice.", Hint("omit_roll"))
            table_roll(dice, roll)
        if _would_gain(scene, settings, patient):
            _apply_recovery(scene, name, settings, patient, giver, roll)
        elif hindrance := why_disabled(scene.party, settings, patient):
            pass_over(scene, patient, f"{hindrance}, and has no {name}")
        elif settings.magic or not pass_over_if_unhealable(scene, patient):
            pass_over(scene, patient, f"would gain nothing from the {name}, and saves it")
    resources.take(scene, settings.uses, len(in_need))

    if in_need and settings.minutes:
        take_time(scene, f"The {name}", settings.minutes, tended=in_need)


def _find_recovery(scene: Scene, typed_name: str) -> tuple[str, Recovery]:
    """Return a recovery's proper name and its settings. Refuse one that is turned off."""
    known = scene.rules.all_recoveries
    name = lookup(typed_name, known)
    if name is None:
        enabled = [name for name, recovery in known.items() if recovery.enabled]
        raise unknown_word_error(f"There is no recovery {typed_name!r}.", typed_name, enabled)
    setting = f"recoveries.{name}" if name in scene.rules.recoveries else name
    scene.require_enabled(known[name].enabled, setting)
    return name, known[name]


def _why_not_allowed(
    scene: Scene, name: str, settings: Recovery, creature: Creature
) -> Message | None:
    daily_limit = settings.per_day
    if daily_limit is not None and creature.times_used(name) >= daily_limit:
        if daily_limit == 1:
            return Message(f"has had today's {name}", Hint("next_day"))
        return Message(f"has had the {name} {count(daily_limit, 'time')} today", Hint("next_day"))
    if is_dying(scene.rules, creature):
        if not settings.dying:
            return Message(f"is dying, and the {name} is not for the dying")
        if settings.friend and not able_friends(scene.party):
            return Message(f"is dying, and no friend is able to give the {name}")
    return None


def needs_a_friend(rules: Rules, settings: Recovery, patient: Creature) -> bool:
    """Return whether the patient can have the recovery only if a friend gives it."""
    is_helpless = is_dying(rules, patient) or disabling_condition(rules, patient) is not None
    return settings.friend and is_helpless


def why_disabled(party: Party, settings: Recovery, patient: Creature) -> str | None:
    """Return how a condition keeps the patient from taking the recovery, or None if none does."""
    condition = disabling_condition(party.rules, patient)
    if condition is None:
        return None
    if settings.needs_able:
        return f"is {capital(condition.name)}"
    if settings.friend and not able_friends(party):
        return f"is {capital(condition.name)}, with no friend who is able"
    return None


def healing_dice(settings: Recovery, patient: Creature) -> Amount | None:
    """Return the amount that the recovery heals this patient, or None if it heals fully."""
    if settings.heals == "hit dice":
        return patient.hit_dice
    return settings.heals if isinstance(settings.heals, Amount) else None


def _would_gain(scene: Scene, settings: Recovery, patient: Creature) -> bool:
    if why_disabled(scene.party, settings, patient):
        return False
    dice = healing_dice(settings, patient)
    can_heal = dice is None or dice.most > 0
    if can_heal and healable_points(scene.rules, patient, magic=settings.magic) > 0:
        return True
    if any(patient.has(condition) for condition in settings.ends):
        return True
    return settings.magic and is_cured_by_magic(scene.rules, patient)


def _apply_recovery(
    scene: Scene,
    name: str,
    settings: Recovery,
    patient: Creature,
    giver: Creature | None,
    at_table: int | None,
) -> None:
    dice = healing_dice(settings, patient)
    roll = None if dice is None else scene.roll(dice, at_table)
    points = roll.points if roll else healable_points(scene.rules, patient, magic=settings.magic)

    if not giver and needs_a_friend(scene.rules, settings, patient):
        giver = able_friends(scene.party)[0]
    if giver:
        source = source_from(f"{giver.name}'s {name}", roll, about=(giver.key,))
    else:
        source = source_from(f"the {name}", roll)

    if settings.per_day is not None:
        patient = spend_daily_use(scene, patient, name)
    heal = restore_by_magic if settings.magic else restore
    heal(scene, patient, points, source=source)
    scene.end_conditions(patient, lambda terms: lookup(terms.name, settings.ends) is not None)


def participants(
    scene: Scene, names: Names, objection: Callable[[Creature], Message | None] = lambda _: None
) -> list[Creature]:
    """Return who takes part, out of those named or else the living party.

    An objection is in words that follow the creature's name. To somebody who was named it is a
    refusal, and anybody else is only passed over.
    """
    allowed = []
    for creature, by_name in targets(scene.party, names or "party"):
        if creature.nature.recovers:
            reason = objection(creature)
        else:
            role = creature.role_in_force
            reason = Message(f"is a {role}, and has no part in the party's recoveries")

        if reason is None:
            allowed.append(creature)
        elif by_name:
            raise Refused(f"{creature.name} {reason.cause}.", reason.hint)
        else:
            pass_over(scene, creature, reason.cause)
    return allowed


def pass_over(scene: Scene, creature: Creature, reason: str) -> None:
    """Tell why a creature gets nothing. The reason follows its name."""
    scene.tell_of("passed_over", creature, f"{reason}.")


def find_helper(scene: Scene, name: str) -> Creature:
    """Return the creature that is named to give help, or refuse if it is not able to."""
    creature = find_one(scene.party, name, dead=True)
    if hindrance := why_unable(scene.rules, creature):
        raise Refused(f"{creature.name} is {hindrance} and cannot help.", Hint("name_helper"))
    return creature


def spend_daily_use(scene: Scene, creature: Creature, use: str) -> Creature:
    """Record one more use of something with a daily limit, and return the changed creature."""
    current = scene.creatures[creature.key]
    return scene.put(current._replace(used_today=(*current.used_today, use)))


def take_time(scene: Scene, subject: str, minutes: int, tended: Sequence[Creature] = ()) -> None:
    """Tell that something, such as "The meal", takes so many minutes, and let them pass."""
    scene.tell("time", None, f"{subject} takes {duration(minutes)}.", amount=minutes)
    spend_time(scene, minutes, tended=tended)
