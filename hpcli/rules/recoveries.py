"""The meal, the drink and the table's own recoveries: one rule, driven by their settings."""

from collections.abc import Callable
from functools import partial

from hpcli.model.dice import Amount, table_roll
from hpcli.model.errors import BadInput, Hint, Message, Refused
from hpcli.model.names import Names, find_one, targets
from hpcli.model.party import Condition, Creature, Party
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
from .scene import Scene, rule
from .time import spend_time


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
    objection = partial(_why_not_allowed, scene, name, settings)
    patients = participants(scene, names, objection)

    # Whoever would gain nothing uses up no supplies.
    in_need = [patient for patient in patients if _would_gain(scene, settings, patient)]
    resources.require(scene, settings.uses, len(in_need))
    for patient in patients:
        _check_table_roll(name, settings, patient, roll)
        if _would_gain(scene, settings, patient):
            _apply_recovery(scene, name, settings, patient, giver=giver, at_table=roll)
        elif hindrance := why_disabled(scene.party, settings, patient):
            pass_over(scene, patient, f"{hindrance}, and has no {name}")
        elif settings.magic or not pass_over_if_unhealable(scene, patient):
            pass_over(scene, patient, f"would gain nothing from the {name}, and saves it")
    resources.take(scene, settings.uses, len(in_need))

    if in_need and settings.minutes:
        text = f"The {name} takes {duration(settings.minutes)}."
        scene.tell("time", None, text, amount=settings.minutes)
        spend_time(scene, settings.minutes, tended=in_need)


def _find_recovery(scene: Scene, typed_name: str) -> tuple[str, Recovery]:
    """Return a recovery's proper name and its settings. Refuse one that is turned off."""
    known = scene.rules.all_recoveries
    name = lookup(typed_name, known)
    if name is None:
        enabled = [name for name, recovery in known.items() if recovery.enabled]
        raise unknown_word_error(f"There is no recovery {typed_name!r}.", typed_name, enabled)
    settings = known[name]
    if name in scene.rules.recoveries:
        scene.require_enabled(settings.enabled, f"recoveries.{name}")
    else:
        scene.require_enabled(settings.enabled, name)
    return name, settings


def _why_not_allowed(
    scene: Scene, name: str, settings: Recovery, creature: Creature
) -> Message | None:
    """Return why a creature may not have the recovery now, or None if it may."""
    daily_limit = settings.per_day
    if daily_limit is not None and creature.times_used(name) >= daily_limit:
        if daily_limit == 1:
            return Message(f"has had today's {name}", Hint("next_day"))
        times = count(daily_limit, "time")
        return Message(f"has had the {name} {times} today", Hint("next_day"))
    if is_dying(scene.rules, creature):
        if not settings.dying:
            return Message(f"is dying, and the {name} is not for the dying")
        if settings.friend and not able_friends(scene.party):
            return Message(f"is dying, and no friend is able to give the {name}")
    return None


def needs_a_friend(rules: Rules, settings: Recovery, patient: Creature) -> bool:
    """Return whether the patient can have the recovery only if a friend gives it."""
    if not settings.friend:
        return False
    return is_dying(rules, patient) or disabling_condition(rules, patient) is not None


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


def _healing_dice(settings: Recovery, patient: Creature) -> Amount | None:
    """Return the amount that the recovery heals this patient, or None if it heals fully."""
    if settings.heals == "hit dice":
        return patient.hit_dice
    if isinstance(settings.heals, Amount):
        return settings.heals
    return None


def _would_gain(scene: Scene, settings: Recovery, patient: Creature) -> bool:
    """Return whether the recovery would heal the patient, or end one of their conditions."""
    if why_disabled(scene.party, settings, patient):
        return False
    dice = _healing_dice(settings, patient)
    can_heal = dice is None or dice.most > 0
    if can_heal and healable_points(scene.rules, patient, magic=settings.magic) > 0:
        return True
    if any(patient.has(condition) for condition in settings.ends):
        return True
    return settings.magic and is_cured_by_magic(scene.rules, patient)


def _check_table_roll(
    name: str, settings: Recovery, patient: Creature, at_table: int | None
) -> None:
    """Raise `BadInput` for a total rolled at the table that the recovery's dice cannot give."""
    if at_table is None:
        return
    dice = _healing_dice(settings, patient)
    if dice is None:
        raise BadInput(f"The {name} heals fully and rolls no dice.", Hint("omit_roll"))
    table_roll(dice, at_table)


def _apply_recovery(
    scene: Scene,
    name: str,
    settings: Recovery,
    patient: Creature,
    *,
    giver: Creature | None,
    at_table: int | None,
) -> None:
    """Heal one patient, count it against any daily limit, and end the conditions that it ends."""
    dice = _healing_dice(settings, patient)
    if dice is None:
        roll = None
        points = healable_points(scene.rules, patient, magic=settings.magic)
    else:
        roll = scene.roll(dice, at_table)
        points = roll.points

    if not giver and needs_a_friend(scene.rules, settings, patient):
        giver = able_friends(scene.party)[0]
    if giver:
        source = source_from(f"{giver.name}'s {name}", roll, about=(giver.key,))
    else:
        source = source_from(f"the {name}", roll)

    if settings.per_day is not None:
        patient = spend_daily_use(scene, patient, name)
    if settings.magic:
        restore_by_magic(scene, patient, points, source=source)
    else:
        restore(scene, patient, points, source=source)

    def is_ended(condition: Condition) -> bool:
        return lookup(condition.name, settings.ends) is not None

    scene.end_conditions(patient, is_ended)


# Returns why a creature may not take part, in words that follow its name, or None if it may.
Objection = Callable[[Creature], Message | None]


def participants(
    scene: Scene, names: Names, objection: Objection = lambda _: None
) -> list[Creature]:
    """Return who takes part, out of those named or else the living party.

    An objection to somebody who was named is a refusal. Anybody else is only passed over.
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
    hindrance = why_unable(scene.rules, creature)
    if hindrance:
        raise Refused(f"{creature.name} is {hindrance} and cannot help.", Hint("name_helper"))
    return creature


def spend_daily_use(scene: Scene, creature: Creature, use: str) -> Creature:
    """Record one more use of something with a daily limit, and return the changed creature."""
    current = scene.creatures[creature.key]
    used_today = (*current.used_today, use)
    return scene.put(current._replace(used_today=used_today))
