"""MythCraft's three rests, each of which begins with the one before."""

from hpcli.rules.dice.amounts import Amount
from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model.clock import Clock
from hpcli.rules.model.party import Condition, Creature, keys_of
from hpcli.rules.model.states import is_dead, life_points, living
from hpcli.rules.names.targets import Names
from hpcli.rules.play.harm.dying import clear_death_points_for_rest, recoup_death_point
from hpcli.rules.play.harm.healing import describe_gains
from hpcli.rules.play.resources.counters import refill
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.play.time.passing import minutes_until_dawn, pass_time, require_time_to_spare
from hpcli.rules.words import count, duration, listing

from .eligibility import participants, pass_over

_MOST_HOURS = 100_000
_MOST_DAYS = 1_000


@rule
def breath(scene: Scene, names: Names = ()) -> None:
    """Catch your Breath: the dying come round, and Bleeding ends."""
    scene.require_enabled(scene.rules.breath.enabled, "breath")
    scene.require_no_fight("a breath")
    resting = participants(scene, names)
    if not resting:
        return
    minutes = scene.rules.breath.minutes
    _announce(scene, "A breath", resting, duration(minutes), by_name=bool(names))
    for creature in resting:
        _catch_breath(scene, creature)
    pass_time(scene, minutes)


@rule
def recoup(scene: Scene, names: Names = ()) -> None:
    """Recoup: a breath, a quarter of max HP for the Bloodied, and one Death Point less."""
    scene.require_enabled(scene.rules.recoup.enabled, "recoup")
    scene.require_no_fight("a Recoup")
    _take_recoup(scene, names)


@rule
def rest(
    scene: Scene,
    names: Names = (),
    *,
    hours: float | None = None,
    sleep: float | None = None,
    days: int | None = None,
) -> None:
    """Take a Rest: a Recoup, then full HP and SP. When all who are there rest, a new day begins.

    `days` is so many Rests, one for each night, told as one.
    """
    needed = scene.rules.rest
    if hours is None:
        hours = max(needed.hours, needed.sleep, sleep or 0)
    if sleep is None:
        sleep = min(needed.sleep, hours)
    if not 0 <= sleep <= hours <= _MOST_HOURS:
        raise BadInput("No Rest has those hours.", Hint("set_hours", str(_MOST_HOURS)))
    too_short = hours < needed.hours or sleep < needed.sleep
    if days is not None and (too_short or hours > 24 or not 1 <= days <= _MOST_DAYS):
        raise BadInput(
            f"Rests by the day are 1 to {_MOST_DAYS:,} whole Rests, each within its day."
        )
    scene.require_no_fight("a Rest")

    if too_short:
        _take_too_short_rest(scene, names, hours)
    else:
        _take_rest(scene, names, hours, days)


def _announce(
    scene: Scene, title: str, resting: list[Creature], length: str, *, by_name: bool
) -> None:
    """Tell who rests and for how long: each creature if `by_name`, or else "the party"."""
    if by_name:
        who = listing((creature.name for creature in resting), most=6)
        scene.tell("recovery", None, f"{title} for {who}: {length}.", about=keys_of(resting))
    else:
        scene.tell("recovery", None, f"{title} for the party: {length}.")


def _take_recoup(scene: Scene, names: Names) -> None:
    """Give a Recoup to those named, or to the party, and let its time pass."""
    resting = participants(scene, names)
    if not resting:
        return
    minutes = scene.rules.recoup.minutes
    _announce(scene, "A Recoup", resting, duration(minutes), by_name=bool(names))
    for creature in resting:
        recovered = _catch_breath(scene, creature)
        recovered = _regain_quarter(scene, recovered)
        recovered = recoup_death_point(scene, recovered)
        refill(scene, recovered, ("recoup",))
    pass_time(scene, minutes)


def _take_too_short_rest(scene: Scene, names: Names, hours: float) -> None:
    """Tell what a Rest needs, and take a Recoup instead if there is time for one."""
    rules = scene.rules
    hours_needed = count(rules.rest.hours, "hour")
    requirement = f"A Rest needs {hours_needed}, {rules.rest.sleep} of them asleep"
    if rules.recoup.enabled and hours * 60 >= rules.recoup.minutes:
        scene.tell("note", None, f"{requirement}, so this is only a Recoup.")
        _take_recoup(scene, names)
        return

    participants(scene, names)  # Nobody rests, but a wrong name is still an error.
    if rules.recoup.enabled:
        scene.tell("note", None, f"{requirement}, and this is too short even for a Recoup.")
    else:
        scene.tell("note", None, f"{requirement}, and these rules have no Recoup.")


def _take_rest(scene: Scene, names: Names, hours: float, days: int | None) -> None:
    """Give a Rest, or one for each of `days`, to those named or to the party, and let time pass."""
    sleepers = participants(scene, names)
    if not sleepers:
        return
    awake = _characters_awake(scene, sleepers)
    nights = days or 1
    if days:
        require_time_to_spare(scene.rules, awake)
        length = count(nights, "night")
        minutes = minutes_until_dawn(scene.clock, days)
    else:
        minutes = round(hours * 60)
        length = duration(minutes)
        if not awake:
            whole_days = int(hours // 24)
            minutes = minutes_until_dawn(scene.clock, max(whole_days, 1))

    title = "A Rest" if nights == 1 else f"{nights} Rests"
    _announce(scene, title, sleepers, length, by_name=bool(names))
    if not awake:
        # When the whole party sleeps, those who are away sleep too.
        sleepers += _characters_away(scene)
    waking_time = scene.clock.after(minutes)
    for creature in sleepers:
        asleep = _end_conditions_before_waking(scene, creature, waking_time)
        _recover_overnight(scene, asleep, nights)
    pass_time(scene, minutes)


def _characters_awake(scene: Scene, sleepers: list[Creature]) -> list[Creature]:
    """Return the living characters who are there and are not among the sleepers."""
    asleep = set(keys_of(sleepers))
    awake = []
    for creature in living(scene.party):
        if creature.nature.recovers and creature.key not in asleep:
            awake.append(creature)
    return awake


def _characters_away(scene: Scene) -> list[Creature]:
    """Return the living characters who are away."""
    away = []
    for creature in scene.creatures.values():
        if creature.away and creature.nature.recovers and not is_dead(scene.rules, creature):
            away.append(creature)
    return away


def _end_conditions_before_waking(scene: Scene, creature: Creature, waking_time: Clock) -> Creature:
    """End now what would end during the Rest, so that the Rest heals to the true maximum."""

    def ends_before_waking(condition: Condition) -> bool:
        if condition.affliction.is_fatigue:
            return False  # it ends later, since the Death Points that a Rest clears depend on it
        is_counted_in_turns = condition.timed
        if is_counted_in_turns or condition.until_rest:
            return True
        if condition.until is None:
            return False
        minutes_left_on_waking = waking_time.left(condition.until)
        return minutes_left_on_waking == 0

    return scene.end_conditions(creature, ends_before_waking)


def _catch_breath(scene: Scene, creature: Creature) -> Creature:
    """Raise HP and LP to 1, cure and refill what a breath does, and return the creature."""
    hp_gain = 0
    if creature.hp == 0:
        hp_gain = 1
    lp_gain = 0
    lp = life_points(scene.rules, creature)
    if lp is not None and lp < 1:
        lp_gain = 1 - lp
    creature = _regain(scene, creature, hp=hp_gain, lp=lp_gain, explanation=" with a breath")
    creature = scene.cure(creature, "breath")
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
            pass_over(scene, creature, "regains no HP: a Recoup stops at the Bloodied line")
        return creature

    if points < quarter:
        explanation = f", not {quarter}: a Recoup stops at the Bloodied line"
    else:
        explanation = f", a quarter of {full_hp}"
    return _regain(scene, creature, hp=points, lp=0, explanation=explanation)


def _recover_overnight(scene: Scene, creature: Creature, nights: int) -> None:
    """Give one creature everything that so many nights of Rest bring."""
    # The Recoup's HP are not told apart, since the Rest fills HP anyway.
    creature = _catch_breath(scene, creature)
    creature = _heal_overnight(scene, creature, nights)

    sp_gain = creature.max_sp - creature.sp
    if sp_gain:
        refreshed = creature._replace(sp=creature.max_sp)
        predicate = f"regains {sp_gain} SP."
        scene.tell_of("regain", creature, predicate, amount=sp_gain, becomes=refreshed)
    if creature.shield:
        unshielded = creature._replace(shield=0)
        scene.tell("shield", creature, f"{creature.name}'s Shield HP fades.", becomes=unshielded)
    creature = scene.put(creature._replace(sp=creature.max_sp, shield=0, used_today=()))

    if nights > 1:
        # The first night has ended any fatigue before the Death Points are counted.
        creature = scene.cure(creature, "rest")
    creature = clear_death_points_for_rest(scene, creature)
    creature = scene.cure(creature, "rest")
    refill(scene, creature, ("recoup", "rest"))


def _heal_overnight(scene: Scene, creature: Creature, nights: int) -> Creature:
    """Fill HP, add any LP that a house rule gives for each night, and return the creature."""
    lp = life_points(scene.rules, creature)
    missing_lp = 0
    if lp is not None and creature.max_lp:
        missing_lp = creature.max_lp - lp

    nightly_lp = scene.rules.rest.lp
    explanation = ""
    if isinstance(nightly_lp, Amount):
        rolls: list[int] = []
        while len(rolls) < nights and sum(rolls) < missing_lp:
            rolls.append(scene.roll(nightly_lp).points)
        lp_offered = sum(rolls)
        if rolls:
            listed_rolls = listing(map(str, rolls), most=14)
            explanation = f" ({nightly_lp} LP a night: {listed_rolls})"
    else:
        lp_offered = nightly_lp * nights

    hp_gain = creature.full_hp - creature.hp
    lp_gain = min(lp_offered, missing_lp)
    creature = _regain(scene, creature, hp=hp_gain, lp=lp_gain, explanation=explanation)
    if missing_lp and not nightly_lp:
        predicate = f"stays at {lp} of {creature.max_lp} LP: only magic mends LP."
        scene.tell_of("note", creature, predicate)
    return creature


def _regain(scene: Scene, creature: Creature, *, hp: int, lp: int, explanation: str) -> Creature:
    """Add HP and LP, tell of any gain with its explanation, and return the creature."""
    if not hp and not lp:
        return creature
    healed = creature._replace(hp=creature.hp + hp)
    if creature.lp is not None:
        healed = healed._replace(lp=creature.lp + lp)
    predicate = f"regains {describe_gains(hp, lp)}{explanation}."
    scene.tell_of("heal", creature, predicate, amount=hp + lp, becomes=healed)
    return scene.put(healed)
