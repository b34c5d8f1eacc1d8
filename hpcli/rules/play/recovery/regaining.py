"""What a breath, a Recoup and a night give one creature."""

from hpcli.rules.dice.amounts import Amount
from hpcli.rules.model.clock import Clock
from hpcli.rules.model.conditions import conditions_in_force, healing_blocker
from hpcli.rules.model.party import Condition, Creature
from hpcli.rules.play.harm.conditions import run_out
from hpcli.rules.play.harm.descriptions import describe_gains
from hpcli.rules.play.harm.dying import clear_death_points_for_rest, recoup_death_point
from hpcli.rules.play.harm.healing import healable_points, missing_lp, pass_over_if_unhealable
from hpcli.rules.play.resources.counters import refill
from hpcli.rules.play.scene import Scene
from hpcli.rules.words import listing

from .eligibility import pass_over


def fall_asleep(scene: Scene, creature: Creature, waking_time: Clock) -> Creature:
    """End now what would end during the Rest, so that the Rest heals to the true maximum."""

    # Fatigue ends later, since the Death Points that a Rest clears depend on it.
    def runs_out(condition: Condition) -> bool:
        return not condition.fatigue and bool(condition.timed or condition.until_rest)

    def ends_before_waking(condition: Condition) -> bool:
        if condition.fatigue:
            return False
        if condition.is_ended_by("rest") or condition.is_ended_by("breath"):
            return True
        if condition.until is None or condition.then or condition.is_daily or condition.is_harming:
            return False  # the exact minute matters to these
        return waking_time.left(condition.until) == 0

    creature = scene.creatures[creature.key]
    while any(map(runs_out, conditions_in_force(scene.rules, creature))):
        creature = run_out(scene, creature, runs_out)  # what follows may be short too
    return scene.end_conditions(creature, ends_before_waking)


def take_breath(scene: Scene, creature: Creature) -> None:
    """Give one creature a breath by itself. If they are hurt and it heals nothing, tell why."""
    rested = catch_breath(scene, creature)
    is_unchanged = (rested.hp, rested.lp) == (creature.hp, creature.lp)
    # Whoever cannot be healed at all has been told so.
    if is_unchanged and rested.hp < rested.full_hp and not healing_blocker(scene.rules, rested):
        pass_over(scene, rested, "regains no HP: a breath only raises 0 HP to 1")


def take_recoup(scene: Scene, creature: Creature) -> None:
    """Give one creature everything that a Recoup brings."""
    creature = catch_breath(scene, creature)
    if not healing_blocker(scene.rules, creature):
        creature = _regain_quarter(scene, creature)
    creature = recoup_death_point(scene, creature)
    refill(scene, creature, ("recoup",))


def catch_breath(scene: Scene, creature: Creature) -> Creature:
    """Raise HP and LP to 1, cure and refill what a breath does, and return the creature.

    Every rest begins so, even under rules that have no breath of its own.
    """
    creature = scene.cure(creature, "breath")
    is_hurt = healable_points(scene.rules, creature, magic=True) > 0
    if is_hurt and not pass_over_if_unhealable(scene, creature):
        hp_gain = max(1 - creature.hp, 0)
        lp_gain = missing_lp(scene.rules, creature, up_to_max=False)
        origin = "a breath" if scene.rules.breath.enabled else "a little rest"
        creature = _regain(scene, creature, hp_gain, lp_gain, f" with {origin}", origin=origin)
    return refill(scene, creature, ("turn", "breath"))


def _regain_quarter(scene: Scene, creature: Creature) -> Creature:
    """Heal a quarter of max HP, but not beyond half of it, and return the creature."""
    full_hp = creature.full_hp
    quarter, remainder = divmod(full_hp, 4)
    if remainder and scene.rules.recoup.round == "up":
        quarter += 1
    bloodied_line = full_hp // 2
    points = min(quarter, bloodied_line - creature.hp)
    if points <= 0:
        if creature.hp < full_hp:
            reason = "regains no HP: a Recoup stops at the Bloodied line, half of the maximum"
            pass_over(scene, creature, reason)
        return creature

    if points < quarter:
        explanation = f", not {quarter}: a Recoup stops at the Bloodied line"
    else:
        explanation = f", a quarter of {full_hp}"
    return _regain(scene, creature, hp=points, lp=0, explanation=explanation)


def recover_overnight(scene: Scene, creature: Creature, nights: int) -> None:
    """Give one creature everything that so many nights of Rest bring."""
    # The Recoup's HP are not told apart, since the Rest fills HP anyway.
    creature = catch_breath(scene, creature)
    if not healing_blocker(scene.rules, creature):
        creature = _heal_overnight(scene, creature, nights)

    sp_gain = creature.max_sp - creature.sp
    if sp_gain:
        refreshed = creature._replace(sp=creature.max_sp)
        predicate = f"regains {sp_gain} SP."
        scene.tell_of("regain", creature, predicate, amount=sp_gain, becomes=refreshed, topic="SP")
    if creature.shield:
        unshielded = creature._replace(shield=0)
        scene.tell("shield", creature, f"{creature.name}'s Shield HP fades.", becomes=unshielded)
    creature = scene.put(creature._replace(sp=creature.max_sp, shield=0))

    creature = clear_death_points_for_rest(scene, creature)
    creature = scene.cure(creature, "rest")
    refill(scene, creature, ("recoup", "rest"))


def _heal_overnight(scene: Scene, creature: Creature, nights: int) -> Creature:
    """Fill HP, add any LP that a house rule gives for each night, and return the creature."""
    lp_lost = missing_lp(scene.rules, creature, up_to_max=True)

    nightly_lp = scene.rules.rest.lp
    explanation = ""
    if isinstance(nightly_lp, Amount):
        rolls: list[int] = []
        while len(rolls) < nights and sum(rolls) < lp_lost:
            rolls.append(scene.roll(nightly_lp).points)
        lp_offered = sum(rolls)
        if rolls:
            listed_rolls = listing(map(str, rolls), most=14)
            explanation = f" ({nightly_lp} LP a night: {listed_rolls})"
    else:
        lp_offered = nightly_lp * nights

    hp_gain = creature.full_hp - creature.hp
    lp_gain = min(lp_offered, lp_lost)
    creature = _regain(scene, creature, hp=hp_gain, lp=lp_gain, explanation=explanation)
    if lp_lost and not nightly_lp:
        predicate = f"stays at {creature.lp} of {creature.max_lp} LP: only magic mends LP."
        scene.tell_of("note", creature, predicate)
    return creature


def _regain(
    scene: Scene, creature: Creature, hp: int, lp: int, explanation: str, origin: str = ""
) -> Creature:
    """Add HP and LP, tell of any gain with its explanation, and return the creature."""
    if not hp and not lp:
        return creature
    healed = creature._replace(hp=creature.hp + hp)
    if creature.lp is not None:
        healed = healed._replace(lp=creature.lp + lp)
    predicate = f"regains {describe_gains(hp, lp)}{explanation}."
    scene.tell_of("heal", creature, predicate, amount=hp + lp, becomes=healed, detail=origin)
    return scene.put(healed)
