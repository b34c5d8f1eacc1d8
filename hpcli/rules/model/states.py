"""Whether a creature is well, bloodied, dying or dead, as worked out from its pools."""

from typing import Literal, get_args

from hpcli.rules.errors import Hint, Message
from hpcli.rules.words import capital

from .conditions import conditions_in_force, disabling_condition
from .party import Creature, Party
from .settings import Rules

State = Literal["well", "bloodied", "dying", "dead"]
STATES: tuple[State, ...] = get_args(State)

# States that are worked out from the pools, each with the reason why it cannot be a condition.
DERIVED_STATES = {
    "bloodied": Message(
        "Bloodied is automatic at half of maximum HP or less.", Hint("change_pools")
    ),
    "dying": Message("Dying is automatic, and depends on HP and LP.", Hint("change_pools")),
    "dead": Message("Dead is not a condition.", Hint("kill_or_revive")),
}


def life_points(rules: Rules, creature: Creature) -> int | None:
    """Return the creature's LP, or None if it has none that count."""
    if rules.life_points and creature.max_lp and creature.nature.can_be_dying:
        return creature.lp
    return None


def deadly_lp(rules: Rules, creature: Creature) -> int | None:
    """Return the LP at or below which the creature dies, or None if no LP are deadly."""
    limit = rules.death.at_lp
    if isinstance(limit, int):
        return limit
    if limit == "never":
        return None
    return -(creature.max_lp or 0)


def cause_of_death(rules: Rules, creature: Creature) -> str | None:
    """Return the deadly limit that the creature has reached, such as "0 HP", or else None."""
    if not creature.nature.can_be_dying:
        return "0 HP" if creature.hp == 0 else None
    if 0 < rules.death.points <= creature.death_points:
        return f"{creature.death_points} of {rules.death.points} Death Points"
    limit = deadly_lp(rules, creature)
    if limit is None or creature.lp is None or creature.lp > limit:
        return None
    if life_points(rules, creature) is not None:  # they may not count
        return f"{creature.lp} LP"
    return None


def state(rules: Rules, creature: Creature) -> State:
    """Return one of `well`, `bloodied`, `dying` and `dead`."""
    if is_dead(rules, creature):
        return "dead"
    lp = life_points(rules, creature)
    if lp is not None and lp <= 0:
        return "dying"
    if creature.hp == 0 and (rules.dying_at == "hp" or lp is None):
        return "dying"
    if creature.bloodied:
        return "bloodied"
    return "well"


def is_dead(rules: Rules, creature: Creature) -> bool:
    return creature.dead or cause_of_death(rules, creature) is not None


def is_dying(rules: Rules, creature: Creature) -> bool:
    return state(rules, creature) == "dying"


def is_critical(rules: Rules, creature: Creature) -> bool:
    """Return whether a character has no HP, and stands on their Life Points alone."""
    return creature.hp == 0 and state(rules, creature) == "bloodied"


def is_standing(rules: Rules, creature: Creature) -> bool:
    return state(rules, creature) in ("well", "bloodied")


def has_fallen(rules: Rules, creature: Creature) -> bool:
    """Return whether a creature is dying, dead or disabled."""
    return not is_standing(rules, creature) or disabling_condition(rules, creature) is not None


def is_retired(rules: Rules, creature: Creature) -> bool:
    return creature.away and is_dead(rules, creature)


def is_failing(rules: Rules, creature: Creature) -> bool:
    """Return whether each turn brings the creature nearer to death, even with no further harm."""
    if is_dying(rules, creature):
        return True
    if not creature.nature.can_be_dying:
        return False
    is_choking = any(condition.death_points for condition in conditions_in_force(rules, creature))
    return is_choking and not is_dead(rules, creature)


def is_immortal(rules: Rules, creature: Creature) -> bool:
    """Return whether nothing could kill a character, who has neither Death Points nor LP."""
    if not creature.nature.can_be_dying or rules.death.points:
        return False
    return life_points(rules, creature) is None


def why_unable(rules: Rules, creature: Creature) -> str | None:
    """Return what keeps a creature from helping others, in words that follow "is", or None."""
    if creature.away:
        return "away"
    if not creature.nature.recovers:
        return f"a {creature.role_in_force}"
    if not is_standing(rules, creature):
        return state(rules, creature)
    if condition := disabling_condition(rules, creature):
        return capital(condition.name)
    return None


def is_able(rules: Rules, creature: Creature) -> bool:
    """Return whether a creature can help others."""
    return why_unable(rules, creature) is None


def living(party: Party) -> list[Creature]:
    """Return the creatures who are alive and not away."""
    found = []
    for creature in party.creatures.values():
        if not creature.away and not is_dead(party.rules, creature):
            found.append(creature)
    return found


def able_friends(party: Party, of: Creature | None = None) -> list[Creature]:
    """Return everyone who can help others, leaving out the creature `of`."""
    friends = []
    for creature in party.creatures.values():
        if of and creature.key == of.key:
            continue
        if is_able(party.rules, creature):
            friends.append(creature)
    return friends
