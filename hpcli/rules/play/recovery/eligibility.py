"""Who takes part in a recovery, and who may give one."""

from collections.abc import Callable

from hpcli.rules.errors import Hint, Message, Refused
from hpcli.rules.model.party import Creature
from hpcli.rules.model.states import why_unable
from hpcli.rules.names.targets import Names, find_one, targets
from hpcli.rules.play.scene import Scene

# Returns why a creature may not take part, in words that follow its name, or None if it may.
Objection = Callable[[Creature], Message | None]


def participants(
    scene: Scene, names: Names, objection: Objection = lambda _: None
) -> list[Creature]:
    """Return who takes part, out of those named or else the living party.

    An objection to somebody who was named is a refusal. Anybody else is only passed over.
    """
    allowed = []
    for creature, by_name in targets(scene.party, names or "party"):
        if creature.nature.recovers:
            reason = objection(creature)
        else:
            role = creature.role_in_force
            reason = Message(f"is a {role}, and has no part in the party's recoveries")

        if reason is None:
            allowed.append(creature)
        elif by_name:
            raise Refused(f"{creature.name} {reason.cause}.", reason.hint)
        else:
            pass_over(scene, creature, reason.cause)
    return allowed


def pass_over(scene: Scene, creature: Creature, reason: str) -> None:
    """Tell why a creature gets nothing. The reason follows its name."""
    scene.tell_of("passed_over", creature, f"{reason}.")


def find_helper(scene: Scene, name: str) -> Creature:
    """Return the creature that is named to give help, or refuse if it is not able to."""
    creature = find_one(scene.party, name, dead=True)
    hindrance = why_unable(scene.rules, creature)
    if hindrance:
        raise Refused(f"{creature.name} is {hindrance} and cannot help.", Hint("name_helper"))
    return creature


def spend_daily_use(scene: Scene, creature: Creature, use: str) -> Creature:
    """Record one more use of something with a daily limit, and return the changed creature."""
    current = scene.creatures[creature.key]
    used_today = (*current.used_today, use)
    return scene.put(current._replace(used_today=used_today))
