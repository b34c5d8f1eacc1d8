"""Well, bloodied, dying or dead: worked out from the pools, never stored."""

from typing import Literal, get_args

from hpcli.rules.words import capital

from .party import Creature, Party
from .settings import Rules

State = Literal["well", "bloodied", "dying", "dead"]
STATES: tuple[State, ...] = get_args(State)


def life_points(rules: Rules, creature: Creature) -> int | None:
    """The creature's LP, or None where it has none that count."""
    return (
        creature.lp
        if rules.life_points and creature.max_lp and creature.nature.can_be_dying
        else None
    )


def deadly_lp(rules: Rules, creature: Creature) -> int | None:
    """The LP at or below which the creature dies, if there are any."""
    limit = rules.death.at_lp
    if isinstance(limit, int):
        return limit
    return None if limit == "never" else -(creature.max_lp or 0)


def cause_of_death(rules: Rules, creature: Creature) -> str | None:
    """The death limit that the creature has reached, if any."""
    if not creature.nature.can_be_dying:
        return "0 HP" if creature.hp == 0 else None
    if 0 < rules.death.points <= creature.death_points:
        return f"{creature.death_points} of {rules.death.points} Death Points"
    lp, limit = life_points(rules, creature), deadly_lp(rules, creature)
    return f"{lp} LP" if lp is not None and limit is not None and lp <= limit else None


def state(rules: Rules, creature: Creature) -> State:
    """One of `well`, `bloodied`, `dying` and `dead`."""
    if creature.dead or cause_of_death(rules, creature):
        return "dead"
    lp = life_points(rules, creature)
    if (lp is not None and lp <= 0) or (
        creature.hp == 0 and (rules.dying_at == "hp" or lp is None)
    ):
        return "dying"
    return "bloodied" if creature.bloodied else "well"


def is_dead(rules: Rules, creature: Creature) -> bool:
    return state(rules, creature) == "dead"


def is_dying(rules: Rules, creature: Creature) -> bool:
    return state(rules, creature) == "dying"


def is_standing(rules: Rules, creature: Creature) -> bool:
    return state(rules, creature) in ("well", "bloodied")


def why_unable(rules: Rules, creature: Creature) -> str | None:
    """What keeps a creature from helping, in words that follow `is`."""
    if creature.away:
        return "away"
    if not creature.nature.recovers:
        return f"a {creature.role_in_force}"
    if not is_standing(rules, creature):
        return state(rules, creature)
    return next(
        (capital(held.name) for held in creature.conditions if held.affliction.disables), None
    )


def is_able(rules: Rules, creature: Creature) -> bool:
    return why_unable(rules, creature) is None


def is_failing(rules: Rules, creature: Creature) -> bool:
    """Whether each turn brings death nearer, even with no further harm."""
    choking = creature.nature.can_be_dying and any(
        held.affliction.death_points for held in creature.conditions
    )
    return is_dying(rules, creature) or (choking and not is_dead(rules, creature))


def is_immortal(rules: Rules, creature: Creature) -> bool:
    """With neither Death Points nor LP, nothing could kill a character."""
    return (
        creature.nature.can_be_dying
        and not rules.death.points
        and life_points(rules, creature) is None
    )


def living(party: Party) -> list[Creature]:
    """Those who are alive, and not away."""
    return [c for c in party.creatures.values() if not c.away and not is_dead(party.rules, c)]


def is_retired(rules: Rules, creature: Creature) -> bool:
    return creature.away and is_dead(rules, creature)


def able_friends(party: Party, of: Creature | None = None) -> list[Creature]:
    others = (creature for creature in party.creatures.values() if not of or creature.key != of.key)
    return [creature for creature in others if is_able(party.rules, creature)]
