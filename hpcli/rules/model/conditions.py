"""What a creature's conditions do: their own terms, over the party's, over the built-in ones."""

from functools import lru_cache

from hpcli.rules.words import as_sentence, capital, lookup

from .definitions import NO_TERMS, Definition, built_in, with_defaults
from .party import Condition, Creature
from .settings import Rules

# These are looked up whenever they matter. The other terms are copied when a condition is added.
_STANDING_TERMS = (
    "means", "damage", "type", "heals", "unless", "every", "death_points", "no_healing",
    "disables", "fatigue", "when_hit", "secret", "ends", "then",
)  # fmt: skip


def house_definition(rules: Rules, name: str) -> Definition:
    """Return the terms that `[rules.conditions]` gives a condition, which may be none."""
    key = lookup(name, rules.conditions)
    if key is None:
        return NO_TERMS
    return rules.conditions[key]


def definition_of(rules: Rules, name: str) -> Definition:
    """Return all the terms that go with a name under these rules."""
    standard = built_in(name, rules.system)
    house = house_definition(rules, name)
    if house is NO_TERMS:
        return standard
    return with_defaults(house, standard)


def in_force(rules: Rules, condition: Condition) -> Condition:
    """Return a condition with the terms of its definition filled in. It is not to be stored."""
    return _with_terms(condition, house_definition(rules, condition.name), rules.system)


@lru_cache(maxsize=256)  # every turn and every night asks again
def _with_terms(condition: Condition, house: Definition, system: str) -> Condition:
    condition = with_defaults(condition, house, _STANDING_TERMS)
    return with_defaults(condition, built_in(condition.name, system), _STANDING_TERMS)


def with_house_terms(rules: Rules, condition: Condition) -> Condition:
    """Return a condition with the party's own terms filled in, but not the built-in ones."""
    return with_defaults(condition, house_definition(rules, condition.name), _STANDING_TERMS)


def conditions_in_force(rules: Rules, creature: Creature) -> list[Condition]:
    """Return each of a creature's conditions, with the terms of its definition filled in."""
    return [in_force(rules, condition) for condition in creature.conditions]


def disabling_condition(rules: Rules, creature: Creature) -> Condition | None:
    """Return the first condition that keeps a creature from acting, or None."""
    for condition in conditions_in_force(rules, creature):
        if condition.disables:
            return condition
    return None


def healing_blocker(rules: Rules, creature: Creature) -> Condition | None:
    """Return the first condition under which only magic heals a creature, or None."""
    for condition in conditions_in_force(rules, creature):
        if condition.no_healing:
            return condition
    return None


def describe_meaning(condition: Condition) -> str:
    """Return the line that says what a condition means, such as `Slowed: Moves at half speed.`"""
    return f"{capital(condition.name)}: {as_sentence(condition.means or '')}"
