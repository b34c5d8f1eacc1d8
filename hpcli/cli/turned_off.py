"""The commands and options that a party's rules can turn off.

Help, completion and suggestions leave them out. They are still parsed, and the rule refuses them.
"""

from collections.abc import Callable

from hpcli.rules.errors import HpError
from hpcli.rules.model.settings import Rules
from hpcli.storage import partyfile

from .actions import Options


def _has_a_recovery(rules: Rules) -> bool:
    return any(recovery.enabled for recovery in rules.all_recoveries.values())


def _rolls_hit_dice(rules: Rules) -> bool:
    """Return whether any rule that is on heals by hit dice, as a speech does."""
    for recovery in rules.recoveries.values():
        if recovery.enabled and recovery.heals == "hit dice":
            return True
    return rules.speech.enabled


# Each command, or command and option, that depends on a rule, with the test for that rule.
NEEDS: dict[str, Callable[[Rules], bool]] = {
    "breath": lambda rules: rules.breath.enabled,
    "recoup": lambda rules: rules.recoup.enabled,
    "meal": lambda rules: rules.meal.enabled,
    "speech": lambda rules: rules.speech.enabled,
    "slap": lambda rules: rules.slap.enabled,
    "drink": lambda rules: rules.drink.enabled,
    "use": _has_a_recovery,
    "add --lp": lambda rules: rules.life_points,
    "add --hit-die": _rolls_hit_dice,
    "add --cha": lambda rules: rules.speech.enabled or rules.slap.enabled,
    "heal --wounds": lambda rules: rules.life_points,
    "heal --mutation-roll": lambda rules: rules.magic.mutation_percent > 0,
    "potion --wounds": lambda rules: rules.life_points,
    "potion --mutation-roll": lambda rules: rules.magic.mutation_percent > 0,
}


def is_turned_off(name: str, options: Options) -> bool:
    """Return whether the party's rules turn off a name such as `slap` or `add --lp`.

    The party file is read only for a name in `NEEDS`. A missing or broken one turns nothing off.
    """
    if name not in NEEDS:
        return False
    try:
        party = partyfile.load(partyfile.locate(options.file)).party
    except (HpError, OSError):
        return False
    is_on = NEEDS[name]
    return not is_on(party.rules)
