"""MythCraft's three rests, each of which begins with the one before, and the new day."""

from hpcli.rules.errors import BadInput, Hint
from hpcli.rules.model.party import Condition, Creature
from hpcli.rules.model.states import life_points, living
from hpcli.rules.words import count, duration, listing

from .counters import refill
from .dying import recoup_death_point, rest_death_points
from .eligibility import partakers
from .healing import gains
from .scene import Scene, rule
from .targets import Names
from .time import pass_time

_MOST_HOURS = 1_000


@rule
def breath(scene: Scene, names: Names = ()) -> None:
    """Catch your Breath: the dying come round, and Bleeding ends."""
    scene.require_enabled(scene.rules.breath.enabled, "breath")
    scene.require_peace("a breath")
    for creature in _gather(scene, names, "A breath", scene.rules.breath.minutes):
        _breathe(scene, creature)


@rule
def recoup(scene: Scene, names: Names = ()) -> None:
    """Recoup: a breath, a quarter of max HP for the Bloodied, and one Death Point less."""
    scene.require_enabled(scene.rules.recoup.enabled, "recoup")
    scene.require_peace("a Recoup")
    _recoup_together(scene, names)


@rule
def rest(scene: Scene, names: Names = (), *, hours: float | None = None, sleep: float | None = None) -> None:
    """Take a Rest: a Recoup, then full HP and SP. When the whole party rests, a new day begins."""
    needed = scene.rules.rest
    hours = max(needed.hours, needed.sleep, sleep or 0) if hours is None else hours
    sleep = min(needed.sleep, hours) if sleep is None else sleep
    if not 0 <= sleep <= hours <= _MOST_HOURS:
        raise BadInput("No Rest has those hours.", Hint("set_hours", str(_MOST_HOURS)))
    scene.require_peace("a Rest")
    if hours < needed.hours or sleep < needed.sleep:
        _rest_too_short(scene, names, hours)
        return
    sleepers = _gather(scene, names, "A Rest", round(hours * 60))
    for creature in sleepers:
        _rest(scene, creature)
    if sleepers and len(sleepers) == sum(creature.nature.recovers for creature in living(scene.party)):
        pass_time(scene, 0, new_day=True)


@rule
def new_day(scene: Scene) -> None:
    """Start the next day, which returns daily uses and heals nobody."""
    pass_time(scene, 0, new_day=True)


def _gather(scene: Scene, names: Names, what: str, minutes: int) -> list[Creature]:
    resting = partakers(scene, names)
    if resting:
        who = listing((creature.name for creature in resting), most=6) if names else "the party"
        scene.tell(
            "recovery",
            None,
            f"{what} for {who}: {duration(minutes)}.",
            about=[c.key for c in resting if names],
        )
        pass_time(scene, minutes)
    return resting


def _rest_too_short(scene: Scene, names: Names, hours: float) -> None:
    rules = scene.rules
    needs = f"A Rest needs {count(rules.rest.hours, 'hour')}, {rules.rest.sleep} of them asleep"
    if rules.recoup.enabled and hours * 60 >= rules.recoup.minutes:
        scene.tell("note", None, f"{needs}, so this is only a Recoup.")
        _recoup_together(scene, names)
    else:
        partakers(scene, names)
        why = "this is too short even for a Recoup" if rules.recoup.enabled else "these rules have no Recoup"
        scene.tell("note", None, f"{needs}, and {why}.")


def _recoup_together(scene: Scene, names: Names) -> None:
    for creature in _gather(scene, names, "A Recoup", scene.rules.recoup.minutes):
        recoup_death_point(scene, _regain_quarter(scene, _breathe(scene, creature)))
        refill(scene, scene.creatures[creature.key], ("recoup",))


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


def _ends_at_bedtime(condition: Condition) -> bool:
    """So that the Rest heals to the true maximum."""
    return condition.timed or bool(condition.until_rest)


def _rest(scene: Scene, creature: Creature) -> None:
    creature = scene.end_conditions(
        creature, lambda held: _ends_at_bedtime(held) and not held.affliction.wearies
    )
    # The Recoup's HP are not told apart, since the Rest fills HP anyway.
    creature = _breathe(scene, creature)
    lp = life_points(scene.rules, creature)
    to_lp = 0 if lp is None else min(scene.rules.rest.lp, (creature.max_lp or 1) - lp)
    creature = _regain(scene, creature, creature.full_hp - creature.hp, to_lp)
    if lp is not None and creature.lp != creature.max_lp and not to_lp:
        scene.tell(
            "note", creature, f"{creature.name} stays at {lp} of {creature.max_lp} LP: only magic mends LP."
        )
    if spent := creature.max_sp - creature.sp:
        text = f"{creature.name} regains {spent} SP."
        scene.tell("regain", creature, text, amount=spent, becomes=creature._replace(sp=creature.max_sp))
    if creature.shield:
        text = f"{creature.name}'s Shield HP fades."
        scene.tell("shield", creature, text, becomes=creature._replace(shield=0))
    creature = rest_death_points(scene, creature)
    creature = scene.put(creature._replace(sp=creature.max_sp, shield=0, used_today=()))
    refill(scene, scene.cure(creature, "rest"), ("recoup", "rest"))


def _regain(scene: Scene, creature: Creature, hp: int, lp: int, why: str = "") -> Creature:
    if not hp and not lp:
        return creature
    healed = creature._replace(hp=creature.hp + hp, lp=None if creature.lp is None else creature.lp + lp)
    text = f"{creature.name} regains {gains(hp, lp)}{why}."
    scene.tell("heal", creature, text, amount=hp + lp, becomes=healed)
    return scene.put(healed)
