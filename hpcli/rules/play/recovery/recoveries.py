"""The meal, the drink and the table's own recoveries: one rule, driven by their settings."""

from hpcli.rules.dice.amounts import Amount, table_roll
from hpcli.rules.errors import BadInput, Hint, Message
from hpcli.rules.model.party import Creature
from hpcli.rules.model.settings import Recovery
from hpcli.rules.model.states import able_friends, is_dying
from hpcli.rules.names.targets import Names
from hpcli.rules.play.events import coming_from
from hpcli.rules.play.resources import supplies
from hpcli.rules.play.resources.time import pass_time
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import count, duration, lookup, unknown

from .eligibility import helper, participants, pass_over, spend_use
from .healing import is_cured_by_magic, missing, restore, restore_by_magic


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
    known = scene.rules.all_recoveries
    name = lookup(recovery, known)
    if name is None:
        raise unknown(f"There is no recovery {recovery!r}.", recovery, known)
    terms = known[name]
    scene.require_enabled(
        terms.enabled, f"recoveries.{name}" if name in scene.rules.recoveries else name
    )
    if terms.minutes or terms.leisurely:
        scene.require_no_fight(f"the {name}")
    giver = helper(scene, by) if by else None
    takers = participants(scene, names, lambda creature: _objection(scene, name, terms, creature))
    served = sum(_would_gain(scene, terms, taker) for taker in takers)
    supplies.require(scene, terms.uses, served)
    for taker in takers:
        _serve(scene, name, terms, taker, giver, roll)
    supplies.take(scene, terms.uses, served)
    if served and terms.minutes:
        scene.tell("time", None, f"The {name} takes {duration(terms.minutes)}.")
        pass_time(scene, terms.minutes)


def _objection(scene: Scene, name: str, terms: Recovery, creature: Creature) -> Message | None:
    if terms.per_day is not None and creature.times_used(name) >= terms.per_day:
        had = (
            f"today's {name}"
            if terms.per_day == 1
            else f"the {name} {count(terms.per_day, 'time')} today"
        )
        return Message(f"has had {had}", Hint("next_day"))
    if is_dying(scene.rules, creature):
        if not terms.dying:
            return Message(f"is dying, and the {name} is not for the dying")
        if terms.friend and not able_friends(scene.party):
            return Message(f"is dying, and no friend is able to give the {name}")
    return None


def _dice(terms: Recovery, taker: Creature) -> Amount | None:
    """None for a recovery that heals fully."""
    heals = taker.hit_dice if terms.heals == "hit dice" else terms.heals
    return heals if isinstance(heals, Amount) else None


def _would_gain(scene: Scene, terms: Recovery, taker: Creature) -> bool:
    dice = _dice(terms, taker)
    heals = missing(scene.rules, taker, magic=terms.magic) > 0 and (dice is None or dice.most > 0)
    return heals or any(map(taker.has, terms.ends)) or (terms.magic and is_cured_by_magic(taker))


def _serve(
    scene: Scene,
    name: str,
    terms: Recovery,
    taker: Creature,
    giver: Creature | None,
    at_table: int | None,
) -> None:
    dice = _dice(terms, taker)
    if at_table is not None:
        if dice is None:
            raise BadInput(f"The {name} heals fully and rolls no dice.", Hint("omit_roll"))
        table_roll(dice, at_table)
    if not _would_gain(scene, terms, taker):
        pass_over(scene, taker, f"would gain nothing from the {name}, and saves it")
        return

    if not giver and terms.friend and is_dying(scene.rules, taker):
        giver = able_friends(scene.party)[0]
    roll = scene.roll(dice, at_table) if dice else None
    points = roll.points if roll else missing(scene.rules, taker, magic=terms.magic)
    source = (
        coming_from(f"{giver.name}'s {name}", roll, (giver.key,))
        if giver
        else coming_from(f"the {name}", roll)
    )
    if terms.per_day is not None:
        taker = spend_use(scene, taker, name)
    (restore_by_magic if terms.magic else restore)(scene, taker, points, source=source)
    scene.end_conditions(taker, lambda condition: lookup(condition.name, terms.ends) is not None)
