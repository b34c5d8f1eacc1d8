"""MythCraft's three rests, each of which begins with the one before."""

from collections.abc import Mapping

from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model.clock import minutes_until_dawn
from hpcli.rules.model.conditions import conditions_in_force
from hpcli.rules.model.party import Creature, keys_of
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import is_dead, living
from hpcli.rules.names.targets import Names, find
from hpcli.rules.play.resources import supplies
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.play.time.passing import catch_up, run_clock, skip_to_nightfall
from hpcli.rules.play.time.summary import summed_up
from hpcli.rules.play.time.waiting import require_time_to_spare, spend_time
from hpcli.rules.words import count, duration, listing

from .eligibility import participants, pass_over
from .regaining import fall_asleep, recover_overnight, take_breath, take_recoup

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
    _announce(scene, "A breath", resting, minutes, by_name=bool(names))
    _tell_if_nobody_is_hurt(scene, resting)
    for creature in resting:
        take_breath(scene, creature)
    spend_time(scene, minutes, tended=resting, command="breath")


@rule
def recoup(scene: Scene, names: Names = ()) -> None:
    """Recoup: a breath, a quarter of max HP for the Bloodied, and one Death Point less."""
    scene.require_enabled(scene.rules.recoup.enabled, "recoup")
    scene.require_no_fight("a Recoup")
    if resting := participants(scene, names):
        _take_recoup(scene, resting, scene.rules.recoup.minutes, by_name=bool(names))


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
    watch = [one for one in resting if own_sleep.get(one.key, sleep) < needed.sleep]
    too_short = hours < needed.hours or watch == resting
    if not resting:
        return
    if days is not None and (too_short or watch or hours > 24 or not 1 <= days <= _MOST_DAYS):
        raise BadInput(
            f"Resting for days takes 1 to {_MOST_DAYS:,} full Rests, of at most 24 hours each.",
            "Give a number of days in that range, and leave out the hours and the sleep.",
        )

    minutes = round(hours * 60)
    if too_short:
        _take_too_short_rest(scene, resting, minutes, by_name=bool(names))
    else:
        _take_rest(scene, resting, watch, minutes, days, by_name=bool(names))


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
    scene: Scene, title: str, resting: list[Creature], minutes: int, *, by_name: bool
) -> None:
    """Tell who rests and for how long: each creature if `by_name`, or else "the party"."""
    who = listing((creature.name for creature in resting), most=6) if by_name else "the party"
    text = f"{title} for {who}: {duration(minutes)}."
    scene.tell("recovery", None, text, amount=minutes, about=keys_of(resting) if by_name else ())


def _tell_if_nobody_is_hurt(scene: Scene, resting: list[Creature]) -> None:
    """Tell why a short rest will heal nobody, if all who take it have their full HP."""
    if all(creature.hp == creature.full_hp for creature in resting):
        for creature in resting:
            pass_over(scene, creature, "has no HP to regain")


def _take_recoup(scene: Scene, resting: list[Creature], minutes: int, *, by_name: bool) -> None:
    _announce(scene, "A Recoup", resting, minutes, by_name=by_name)
    _tell_if_nobody_is_hurt(scene, resting)
    for creature in resting:
        take_recoup(scene, creature)
    spend_time(scene, minutes, tended=resting, command="recoup")


def _describe_needs(rules: Rules) -> str:
    return f"A Rest needs {count(rules.rest.hours, 'hour')}, {rules.rest.sleep} of them asleep"


def _allows_recoup(rules: Rules, minutes: int) -> bool:
    return rules.recoup.enabled and minutes >= rules.recoup.minutes


def _take_too_short_rest(
    scene: Scene, resting: list[Creature], minutes: int, *, by_name: bool
) -> None:
    """Tell what a Rest needs, and let the minutes pass, as a Recoup if there is time for one."""
    needs = _describe_needs(scene.rules)
    if _allows_recoup(scene.rules, minutes):
        scene.tell("note", None, f"{needs}, so this is only a Recoup.")
        _take_recoup(scene, resting, minutes, by_name=by_name)
        return

    if scene.rules.recoup.enabled:
        scene.tell("note", None, f"{needs}, and this is too short even for a Recoup.")
    else:
        scene.tell("note", None, f"{needs}, and these rules have no Recoup.")
    if minutes:
        scene.tell("time", None, f"It takes {duration(minutes)}.", amount=minutes)
        spend_time(scene, minutes)


def _take_rest(
    scene: Scene,
    resting: list[Creature],
    watch: list[Creature],
    minutes: int,
    days: int | None,
    *,
    by_name: bool,
) -> None:
    """Give a Rest of so many minutes, or one for each of `days`, and let the time pass.

    Those of `resting` who are on `watch` sleep too little for it.
    """
    rules = scene.rules
    supplies.require(scene, rules.rest.uses, len(resting) * (days or 1))
    is_everybody = len(resting) == sum(one.nature.recovers for one in living(scene.party))
    sleepers = [creature for creature in resting if creature not in watch]
    if is_everybody and rules.rest.away:
        sleepers += _characters_away(scene)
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
    _announce(scene, title, resting, nightfall.left(scene.clock), by_name=by_name)
    scene.retell(summed_up(events))
    supplies.take(scene, rules.rest.uses, len(resting) * nights)
    catch_up(scene, start)
    if days and nights < days:
        text = f"That cuts the rest short, with {count(days - nights, 'night')} of it left."
        scene.tell("reminder", None, text, amount=days - nights)


def _keep_watch(scene: Scene, creature: Creature, minutes: int) -> None:
    lack = f"sleeps under {count(scene.rules.rest.sleep, 'hour')}"
    if _allows_recoup(scene.rules, minutes):
        scene.tell_of("note", creature, f"{lack}, and gets only a Recoup.")
        take_recoup(scene, creature)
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
            asleep = fall_asleep(scene, sleeper, scene.clock.after(length))
            if _changes_with_time(scene, asleep):
                recover_overnight(scene, asleep, nights=1)
            else:
                first_plain_night[sleeper.key] = slept
        if length and not slept:
            require_time_to_spare(scene, tended=tended, command="rest")
        is_safe = run_clock(scene, length)
        slept += 1

    for key, first_night in first_plain_night.items():
        recover_overnight(scene, scene.creatures[key], nights=slept - first_night)
    return slept


def _changes_with_time(scene: Scene, creature: Creature) -> bool:
    """Return whether a condition could make one of a creature's nights differ from the next."""
    for condition in conditions_in_force(scene.rules, creature):
        if condition.is_daily or condition.until or condition.then or condition.fatigue:
            return True
    return False


def _characters_away(scene: Scene) -> list[Creature]:
    """Return the living characters who are away."""
    away = []
    for creature in scene.creatures.values():
        if creature.away and creature.nature.recovers and not is_dead(scene.rules, creature):
            away.append(creature)
    return away
