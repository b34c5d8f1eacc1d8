"""MythCraft's three rests, each of which begins with the one before."""

from collections.abc import Iterator
from contextlib import contextmanager

from hpcli.rules.dice.amounts import Amount
from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model.clock import Clock
from hpcli.rules.model.party import Condition, Creature, keys_of
from hpcli.rules.model.states import is_dead, life_points, living
from hpcli.rules.names.targets import Names
from hpcli.rules.play.harm.dying import recoup_death_point, rest_death_points
from hpcli.rules.play.resources.counters import refill
from hpcli.rules.play.resources.time import pass_time, require_time_to_spare, until_dawn
from hpcli.rules.play.scene import Scene, rule
from hpcli.rules.words import count, duration, listing

from .eligibility import participants
from .healing import gains

_MOST_HOURS = 100_000
MOST_DAYS = 1_000


@rule
def breath(scene: Scene, names: Names = ()) -> None:
    """Catch your Breath: the dying come round, and Bleeding ends."""
    scene.require_enabled(scene.rules.breath.enabled, "breath")
    scene.require_no_fight("a breath")
    with _together(scene, names, "A breath", scene.rules.breath.minutes) as resting:
        for creature in resting:
            _breathe(scene, creature)


@rule
def recoup(scene: Scene, names: Names = ()) -> None:
    """Recoup: a breath, a quarter of max HP for the Bloodied, and one Death Point less."""
    scene.require_enabled(scene.rules.recoup.enabled, "recoup")
    scene.require_no_fight("a Recoup")
    _recoup_together(scene, names)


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
    hours = max(needed.hours, needed.sleep, sleep or 0) if hours is None else hours
    sleep = min(needed.sleep, hours) if sleep is None else sleep
    if not 0 <= sleep <= hours <= _MOST_HOURS:
        raise BadInput("No Rest has those hours.", Hint("set_hours", str(_MOST_HOURS)))
    too_short = hours < needed.hours or sleep < needed.sleep
    if days is not None and (too_short or hours > 24 or not 1 <= days <= MOST_DAYS):
        raise BadInput(f"Rests by the day are 1 to {MOST_DAYS:,} whole Rests, each within its day.")
    scene.require_no_fight("a Rest")
    if too_short:
        _rest_too_short(scene, names, hours)
    elif sleepers := participants(scene, names):
        _sleep(scene, sleepers, hours, days, named=bool(names))


def _sleep(
    scene: Scene, sleepers: list[Creature], hours: float, days: int | None, *, named: bool
) -> None:
    everybody = len(sleepers) == sum(creature.nature.recovers for creature in living(scene.party))
    minutes, nights = round(hours * 60), days or 1
    if days:
        awake = (c for c in living(scene.party) if c.nature.recovers and c not in sleepers)
        require_time_to_spare(scene.rules, awake)
    what = "A Rest" if nights == 1 else f"{nights} Rests"
    _announce(
        scene,
        what,
        sleepers if named else [],
        count(nights, "night") if days else duration(minutes),
    )
    if everybody or days:
        minutes = until_dawn(scene.clock, days or max(int(hours // 24), 1))
    away = [
        c
        for c in scene.creatures.values()
        if everybody and c.away and c.nature.recovers and not is_dead(scene.rules, c)
    ]
    for creature in sleepers + away:
        _rest(scene, _lie_down(scene, creature, scene.clock.after(minutes)), nights)
    pass_time(scene, minutes)


def _lie_down(scene: Scene, creature: Creature, waking: Clock) -> Creature:
    """What would end before they wake ends now, so that the Rest heals to the true maximum."""

    def ends(held: Condition) -> bool:
        by_the_clock = held.until is not None and not waking.left(held.until)
        return (
            held.timed or bool(held.until_rest) or by_the_clock
        ) and not held.affliction.is_fatigue

    return scene.end_conditions(creature, ends)


def _announce(scene: Scene, what: str, named: list[Creature], length: str) -> None:
    who = listing((creature.name for creature in named), most=6) or "the party"
    scene.tell("recovery", None, f"{what} for {who}: {length}.", about=keys_of(named))


@contextmanager
def _together(scene: Scene, names: Names, what: str, minutes: int) -> Iterator[list[Creature]]:
    """Those who take a rest. Its time passes afterwards."""
    resting = participants(scene, names)
    if resting:
        _announce(scene, what, resting if names else [], duration(minutes))
    yield resting
    pass_time(scene, minutes if resting else 0)


def _rest_too_short(scene: Scene, names: Names, hours: float) -> None:
    rules = scene.rules
    needs = f"A Rest needs {count(rules.rest.hours, 'hour')}, {rules.rest.sleep} of them asleep"
    if rules.recoup.enabled and hours * 60 >= rules.recoup.minutes:
        scene.tell("note", None, f"{needs}, so this is only a Recoup.")
        _recoup_together(scene, names)
    else:
        participants(scene, names)
        why = (
            "this is too short even for a Recoup"
            if rules.recoup.enabled
            else "these rules have no Recoup"
        )
        scene.tell("note", None, f"{needs}, and {why}.")


def _recoup_together(scene: Scene, names: Names) -> None:
    with _together(scene, names, "A Recoup", scene.rules.recoup.minutes) as resting:
        for creature in resting:
            recouped = recoup_death_point(scene, _regain_quarter(scene, _breathe(scene, creature)))
            refill(scene, recouped, ("recoup",))


def _breathe(scene: Scene, creature: Creature) -> Creature:
    lp = life_points(scene.rules, creature)
    to_hp, to_lp = int(creature.hp == 0), 0 if lp is None else max(1 - lp, 0)
    creature = _regain(scene, creature, to_hp, to_lp, " with a breath")
    return refill(scene, scene.cure(creature, "breath"), ("turn", "breath"))


def _regain_quarter(scene: Scene, creature: Creature) -> Creature:
    quarter = (creature.full_hp + (3 if scene.rules.recoup.round == "up" else 0)) // 4
    points = min(quarter, creature.full_hp // 2 - creature.hp)
    if points > 0:
        stop = f", not {quarter}: a Recoup stops at the Bloodied line" if points < quarter else ""
        return _regain(scene, creature, points, 0, stop or f", a quarter of {creature.full_hp}")
    if creature.hp < creature.full_hp:
        text = f"{creature.name} regains no HP: a Recoup stops at the Bloodied line."
        scene.tell("passed_over", creature, text)
    return creature


def _rest(scene: Scene, creature: Creature, nights: int) -> None:
    # The Recoup's HP are not told apart, since the Rest fills HP anyway.
    creature = _mend_overnight(scene, _breathe(scene, creature), nights)
    if spent := creature.max_sp - creature.sp:
        text = f"{creature.name} regains {spent} SP."
        scene.tell(
            "regain", creature, text, amount=spent, becomes=creature._replace(sp=creature.max_sp)
        )
    if creature.shield:
        text = f"{creature.name}'s Shield HP fades."
        scene.tell("shield", creature, text, becomes=creature._replace(shield=0))
    creature = scene.put(creature._replace(sp=creature.max_sp, shield=0, used_today=()))
    if nights > 1:  # the first night has ended any fatigue
        creature = scene.cure(creature, "rest")
    refill(scene, scene.cure(rest_death_points(scene, creature), "rest"), ("recoup", "rest"))


def _mend_overnight(scene: Scene, creature: Creature, nights: int) -> Creature:
    """Full HP, and the house rule's LP for each night until they are full too."""
    lp, nightly = life_points(scene.rules, creature), scene.rules.rest.lp
    lost = 0 if lp is None else (creature.max_lp or 1) - lp
    rolls: list[int] = []
    while isinstance(nightly, Amount) and len(rolls) < nights and sum(rolls) < lost:
        rolls.append(scene.roll(nightly).points)
    to_lp = min(sum(rolls) if isinstance(nightly, Amount) else nightly * nights, lost)
    rolled = f" ({nightly} LP a night: {listing(map(str, rolls), most=14)})" if rolls else ""
    creature = _regain(scene, creature, creature.full_hp - creature.hp, to_lp, rolled)
    if lost and not nightly:
        scene.tell(
            "note",
            creature,
            f"{creature.name} stays at {lp} of {creature.max_lp} LP: only magic mends LP.",
        )
    return creature


def _regain(scene: Scene, creature: Creature, hp: int, lp: int, why: str = "") -> Creature:
    if not hp and not lp:
        return creature
    healed = creature._replace(
        hp=creature.hp + hp, lp=None if creature.lp is None else creature.lp + lp
    )
    text = f"{creature.name} regains {gains(hp, lp)}{why}."
    scene.tell("heal", creature, text, amount=hp + lp, becomes=healed)
    return scene.put(healed)
