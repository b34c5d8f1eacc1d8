"""How a creature is: what its conditions do, and whether it is well, bloodied, dying or dead."""

from functools import lru_cache
from typing import Literal, get_args

from .condition_terms import NO_TERMS, Definition, built_in, with_defaults
from .errors import Hint, Message
from .party import Condition, Creature, Party, Side
from .settings import Rules
from .words import as_sentence, capital, lookup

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

# These are looked up whenever they matter. The other terms are copied when a condition is added.
_STANDING_TERMS = (
    "means", "damage", "type", "heals", "unless", "every", "death_points", "no_healing",
    "disables", "fatigue", "when_hit", "secret", "ends", "then",
)  # fmt: skip


def _house_definition(rules: Rules, name: str) -> Definition:
    key = lookup(name, rules.conditions)
    return NO_TERMS if key is None else rules.conditions[key]


def definition_of(rules: Rules, name: str) -> Definition:
    """Return all the terms that go with a name under these rules."""
    standard = built_in(name, rules.system)
    house = _house_definition(rules, name)
    return standard if house is NO_TERMS else with_defaults(house, standard)


def in_force(rules: Rules, condition: Condition) -> Condition:
    """Return a condition with the terms of its definition filled in. It is not to be stored."""
    return _with_terms(condition, _house_definition(rules, condition.name), rules.system)


@lru_cache(maxsize=256)  # every turn and every night asks again
def _with_terms(condition: Condition, house: Definition, system: str) -> Condition:
    condition = with_defaults(condition, house, _STANDING_TERMS)
    return with_defaults(condition, built_in(condition.name, system), _STANDING_TERMS)


def with_house_terms(rules: Rules, condition: Condition) -> Condition:
    """Return a condition with the party's own terms filled in, but not the built-in ones."""
    return with_defaults(condition, _house_definition(rules, condition.name), _STANDING_TERMS)


def conditions_in_force(rules: Rules, creature: Creature) -> list[Condition]:
    return [in_force(rules, condition) for condition in creature.conditions]


def disabling_condition(rules: Rules, creature: Creature) -> Condition | None:
    """Return the first condition that keeps a creature from acting, or None."""
    return next((each for each in conditions_in_force(rules, creature) if each.disables), None)


def healing_blocker(rules: Rules, creature: Creature) -> Condition | None:
    """Return the first condition under which only magic heals a creature, or None."""
    return next((each for each in conditions_in_force(rules, creature) if each.no_healing), None)


def describe_meaning(condition: Condition) -> str:
    """Return the line that says what a condition means, such as `Slowed: Moves at half speed.`"""
    return f"{capital(condition.name)}: {as_sentence(condition.means or '')}"


def life_points(rules: Rules, creature: Creature) -> int | None:
    """Return the creature's LP, or None if it has none that count."""
    if rules.life_points and creature.max_lp and creature.nature.can_be_dying:
        return creature.lp
    return None


def cause_of_death(rules: Rules, creature: Creature) -> str | None:
    """Return the deadly limit that the creature has reached, such as "0 HP", or else None."""
    if not creature.nature.can_be_dying:
        return "0 HP" if creature.hp == 0 else None
    if 0 < rules.death.points <= creature.death_points:
        return f"{creature.death_points} of {rules.death.points} Death Points"
    lp = life_points(rules, creature)
    limit = rules.death.at_lp
    if lp is None or limit == "never":
        return None
    deadly_lp = limit if isinstance(limit, int) else -(creature.max_lp or 0)
    return f"{lp} LP" if lp <= deadly_lp else None


def state(rules: Rules, creature: Creature) -> State:
    if is_dead(rules, creature):
        return "dead"
    lp = life_points(rules, creature)
    if lp is not None and lp <= 0:
        return "dying"
    if creature.hp == 0 and (rules.dying_at == "hp" or lp is None):
        return "dying"
    return "bloodied" if creature.bloodied else "well"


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
    has_no_lp = life_points(rules, creature) is None
    return creature.nature.can_be_dying and has_no_lp and not rules.death.points


def why_unable(rules: Rules, creature: Creature) -> str | None:
    """Return what keeps a creature from helping others, in words that follow "is", or None."""
    if creature.away:
        return "away"
    if not creature.nature.recovers:
        return f"a {creature.role_in_force}"
    if not is_standing(rules, creature):
        return state(rules, creature)
    condition = disabling_condition(rules, creature)
    return capital(condition.name) if condition else None


def is_able(rules: Rules, creature: Creature) -> bool:
    """Return whether a creature can help others."""
    return why_unable(rules, creature) is None


def living(party: Party) -> list[Creature]:
    """Return the creatures who are alive and not away."""
    present = (creature for creature in party.creatures.values() if not creature.away)
    return [creature for creature in present if not is_dead(party.rules, creature)]


def living_on(party: Party, side: Side) -> list[Creature]:
    return [creature for creature in living(party) if creature.nature.side == side]


def able_friends(party: Party, of: Creature | None = None) -> list[Creature]:
    """Return everyone who can help others, leaving out the creature `of`."""
    others = (friend for friend in party.creatures.values() if not of or friend.key != of.key)
    return [friend for friend in others if is_able(party.rules, friend)]
