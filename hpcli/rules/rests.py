"""MythCraft's three rests, each of which begins with the one before."""

from collections.abc import Mapping
from math import ceil

from hpcli.model.clock import Clock, minutes_until_dawn
from hpcli.model.dice import Amount
from hpcli.model.errors import BadInput, Hint
from hpcli.model.names import Names, find
from hpcli.model.party import Condition, Creature, keys_of
from hpcli.model.settings import Rules
from hpcli.model.states import conditions_in_force, healing_blocker, is_dead, living
from hpcli.model.words import count, duration, listing

from . import resources
from .conditions import run_out
from .dying import clear_death_points_for_rest, recoup_death_point
from .events import describe_gains
from .healing import healable_points, missing_lp, pass_over_if_unhealable
from .passing_time import (
    catch_up,
    require_time_to_spare,
    run_clock,
    skip_to_nightfall,
    spend_time,
    summed_up,
)
from .recoveries import participants, pass_over, take_time
from .scene import Scene, rule

_MOST_HOURS = 100_000
_MOST_DAYS = 36_500


@rule
def breath(scene: Scene, names: Names = ()) -> None:
    """Catch your Breath: the dying come round, and Bleeding ends."""
    scene.require_enabled(scene.rules.breath.enabled, "breath")
    scene.require_no_fight("a breath")
    resting = participants(scene, names)
    if not resting:
        return
    minutes = scene.rules.breath.minutes
    _start_short_rest(scene, "A breath", names, resting, minutes)
    for creature in resting:
        rested = _catch_breath(scene, creature)
        is_unchanged = (rested.hp, rested.lp) == (creature.hp, creature.lp)
        # Whoever cannot be healed at all has been told so.
        if is_unchanged and rested.hp < rested.full_hp and not healing_blocker(scene.rules, rested):
            pass_over(scene, rested, "regains no HP: a breath only raises 0 HP to 1")
    spend_time(scene, minutes, tended=resting, command="breath")


@rule
def recoup(scene: Scene, names: Names = ()) -> None:
    """Recoup: a breath, a quarter of max HP for the Bloodied, and one Death Point less."""
    scene.require_enabled(scene.rules.recoup.enabled, "recoup")
    scene.require_no_fight("a Recoup")
    if resting := participants(scene, names):
        _take_recoup(scene, names, resting, scene.rules.recoup.minutes)


@rule
def rest(
    scene: Scene,
    names: Names = (),
    *,
    hours: float | str | None = None,
    sleep: float | None = None,
    days: int | str | None = None,
    sleep_by_name: Mapping[str, float] | None = None,
) -> None:
    """Take a Rest: a Recoup, then full HP and SP. When all who are there rest, a new day begins.

    `days` is so many Rests, one for each night, told as one. It and `hours` may be dice.
    `sleep_by_name` has the hours of sleep of those who get another number, as on a watch.
    """
    if isinstance(hours, str):
        hours = scene.roll_points(hours)
    if isinstance(days, str):
        days = max(scene.roll_points(days), 1)
    scene.require_no_fight("a Rest")
    resting = participants(scene, names)
    own_sleep = _sleep_by_key(scene, resting, sleep_by_name or {})

    needed = scene.rules.rest
    if hours is None:
        hours = max(needed.hours, needed.sleep, sleep or 0, *own_sleep.values())
    if sleep is None:
        sleep = min(needed.sleep, hours)
    if not all(0 <= slept <= hours <= _MOST_HOURS for slept in (sleep, *own_sleep.values())):
        raise BadInput("A Rest cannot have those hours.", Hint("set_hours", str(_MOST_HOURS)))
    if not resting:
        return
    watch = [one for one in resting if own_sleep.get(one.key, sleep) < needed.sleep]
    too_short = hours < needed.hours or watch == resting
    if days is not None and (too_short or watch or hours > 24 or not 1 <= days <= _MOST_DAYS):
        raise BadInput(
            f"Resting for days takes 1 to {_MOST_DAYS:,} full Rests, of at most 24 hours each.",
            "Give a number of days in that range, and leave out the hours and the sleep.",
        )

    minutes = round(hours * 60)
    if too_short:
        _take_too_short_rest(scene, names, resting, minutes)
    else:
        _take_rest(scene, names, resting, watch, minutes, days)


def _sleep_by_key(
    scene: Scene, resting: list[Creature], sleep_by_name: Mapping[str, float]
) -> dict[str, float]:
    by_key = {}
    for name, hours in sleep_by_name.items():
        for creature in find(scene.party, name):
            if creature not in resting:
                raise BadInput(
                    f"{creature.name} is given hours of sleep, but takes no part in this Rest.",
                    "Name them among those who rest, or name nobody.",
                )
            by_key[creature.key] = hours
    return by_key


def _announce(
    scene: Scene, title: str, names: Names, resting: list[Creature], minutes: int
) -> None:
    """Tell who rests and for how long. Without `names`, they are only "the party"."""
    who = listing((creature.name for creature in resting), most=6) if names else "the party"
    text = f"{title} for {who}: {duration(minutes)}."
    scene.tell("recovery", None, text, amount=minutes, about=keys_of(resting) if names else ())


def _start_short_rest(
    scene: Scene, title: str, names: Names, resting: list[Creature], minutes: int
) -> None:
    """Announce it, and tell why it will heal nobody if all who take it have their full HP."""
    _announce(scene, title, names, resting, minutes)
    if all(creature.hp == creature.full_hp for creature in resting):
        for creature in resting:
            pass_over(scene, creature, "has no HP to regain")


def _take_recoup(scene: Scene, names: Names, resting: list[Creature], minutes: int) -> None:
    _start_short_rest(scene, "A Recoup", names, resting, minutes)
    for creature in resting:
        _recoup_one(scene, creature)
    spend_time(scene, minutes, tended=resting, command="recoup")


def _allows_recoup(rules: Rules, minutes: int) -> bool:
    return rules.recoup.enabled and minutes >= rules.recoup.minutes


def _take_too_short_rest(scene: Scene, names: Names, resting: list[Creature], minutes: int) -> None:
    """Tell what a Rest needs, and let the minutes pass, as a Recoup if there is time for one."""
    rules = scene.rules
    needs = f"A Rest needs {count(rules.rest.hours, 'hour')}, {rules.rest.sleep} of them asleep"
    if _allows_recoup(rules, minutes):
        scene.tell("note", None, f"{needs}, so this is only a Recoup.")
        _take_recoup(scene, names, resting, minutes)
        return

    if rules.recoup.enabled:
        scene.tell("note", None, f"{needs}, and this is too short even for a Recoup.")
    else:
        scene.tell("note", None, f"{needs}, and these rules have no Recoup.")
    if minutes:
        take_time(scene, "It", minutes)


def _take_rest(
    scene: Scene,
    names: Names,
    resting: list[Creature],
    watch: list[Creature],
    minutes: int,
    days: int | None,
) -> None:
    """Give a Rest of so many minutes, or one for each of `days`, and let the time pass.

    Those of `resting` who are on `watch` sleep too little for it.
    """
    rules = scene.rules
    resources.require(scene, rules.rest.uses, len(resting) * (days or 1))
    is_everybody = len(resting) == sum(one.nature.recovers for one in living(scene.party))
    sleepers = [creature for creature in resting if creature not in watch]
    if is_everybody and rules.rest.away:
        away = [one for one in scene.creatures.values() if one.away and one.nature.recovers]
        sleepers += [one for one in away if not is_dead(rules, one)]
    tended = resting if _allows_recoup(rules, minutes) else sleepers

    start = scene.clock
    with scene.holding_back() as events:
        if is_everybody and not days:
            skip_to_nightfall(scene, minutes)
        nightfall = scene.clock
        for creature in watch:
            _keep_watch(scene, scene.creatures[creature.key], minutes)
        nights = _sleep(scene, sleepers, tended, minutes, days)

    title = "A Rest" if nights == 1 else f"{nights:,} Rests"
    _announce(scene, title, names, resting, nightfall.left(scene.clock))
    scene.retell(summed_up(events))
    resources.take(scene, rules.rest.uses, len(resting) * nights)
    catch_up(scene, start)
    if days and nights < days:
        text = f"That cuts the rest short, with {count(days - nights, 'night')} of it left."
        scene.tell("reminder", None, text, amount=days - nights)


def _keep_watch(scene: Scene, creature: Creature, minutes: int) -> None:
    lack = f"sleeps under {count(scene.rules.rest.sleep, 'hour')}"
    if _allows_recoup(scene.rules, minutes):
        scene.tell_of("note", creature, f"{lack}, and gets only a Recoup.")
        _recoup_one(scene, creature)
    else:
        pass_over(scene, creature, f"{lack}, and gets nothing from the Rest")


def _sleep(
    scene: Scene, sleepers: list[Creature], tended: list[Creature], minutes: int, days: int | None
) -> int:
    """Play one night of so many minutes, or whole `days`, and return how many nights there were.

    They stop early if one leaves somebody in danger. A sleeper is played night by night only
    while their conditions change with time. They get the other nights at once, which is quicker.
    """
    first_plain_night: dict[str, int] = {}
    slept = 0
    is_safe = True
    while is_safe and slept < (days or 1):
        length = max(minutes, minutes_until_dawn(scene.clock)) if days else minutes
        for sleeper in sleepers:
            if sleeper.key in first_plain_night:
                continue
            asleep = _fall_asleep(scene, sleeper, scene.clock.after(length))
            if _changes_with_time(scene, asleep):
                _recover_overnight(scene, asleep, nights=1)
            else:
                first_plain_night[sleeper.key] = slept
        if length and not slept:
            require_time_to_spare(scene, tended=tended, command="rest")
        is_safe = run_clock(scene, length)
        slept += 1

    for key, first_night in first_plain_night.items():
        _recover_overnight(scene, scene.creatures[key], nights=slept - first_night)
    return slept


def _changes_with_time(scene: Scene, creature: Creature) -> bool:
    """Return whether a condition could make one of a creature's nights differ from the next."""
    conditions = conditions_in_force(scene.rules, creature)
    return any(one.is_daily or one.until or one.then or one.fatigue for one in conditions)


def _fall_asleep(scene: Scene, creature: Creature, waking_time: Clock) -> Creature:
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


def _recoup_one(scene: Scene, creature: Creature) -> None:
    creature = _catch_breath(scene, creature)
    if not healing_blocker(scene.rules, creature):
        creature = _regain_quarter(scene, creature)
    creature = recoup_death_point(scene, creature)
    resources.refill(scene, creature, ("recoup",))


def _catch_breath(scene: Scene, creature: Creature) -> Creature:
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
    return resources.refill(scene, creature, ("turn", "breath"))


def _regain_quarter(scene: Scene, creature: Creature) -> Creature:
    """Heal a quarter of max HP, but not beyond half of it, and return the creature."""
    full_hp = creature.full_hp
    quarter = ceil(full_hp / 4) if scene.rules.recoup.round == "up" else full_hp // 4
    points = min(quarter, full_hp // 2 - creature.hp)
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


def _recover_overnight(scene: Scene, creature: Creature, nights: int) -> None:
    # The Recoup's HP are not told apart, since the Rest fills HP anyway.
    creature = _catch_breath(scene, creature)
    if not healing_blocker(scene.rules, creature):
        creature = _heal_overnight(scene, creature, nights)

    if sp_gain := creature.max_sp - creature.sp:
        refreshed = creature._replace(sp=creature.max_sp)
        predicate = f"regains {sp_gain} SP."
        scene.tell_of("regain", creature, predicate, amount=sp_gain, becomes=refreshed, topic="SP")
    if creature.shield:
        unshielded = creature._replace(shield=0)
        scene.tell("shield", creature, f"{creature.name}'s Shield HP fades.", becomes=unshielded)
    creature = scene.put(creature._replace(sp=creature.max_sp, shield=0))

    creature = clear_death_points_for_rest(scene, creature)
    creature = scene.cure(creature, "rest")
    resources.refill(scene, creature, ("recoup", "rest"))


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
            explanation = f" ({nightly_lp} LP a night: {listing(map(str, rolls), most=14)})"
    else:
        lp_offered = nightly_lp * nights

    hp_gain = creature.full_hp - creature.hp
    creature = _regain(scene, creature, hp_gain, min(lp_offered, lp_lost), explanation)
    if lp_lost and not nightly_lp:
        predicate = f"stays at {creature.lp} of {creature.max_lp} LP: only magic mends LP."
        scene.tell_of("note", creature, predicate)
    return creature


def _regain(
    scene: Scene, creature: Creature, hp: int, lp: int, explanation: str, origin: str = ""
) -> Creature:
    if not hp and not lp:
        return creature
    healed = creature._replace(hp=creature.hp + hp)
    if creature.lp is not None:
        healed = healed._replace(lp=creature.lp + lp)
    predicate = f"regains {describe_gains(hp, lp)}{explanation}."
    scene.tell_of("heal", creature, predicate, amount=hp + lp, becomes=healed, detail=origin)
    return scene.put(healed)
