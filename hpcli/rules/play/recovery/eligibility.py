"""Who takes part in a recovery, and who may give one."""

from collections.abc import Callable

from hpcli.rules.errors import Hint, Message, Refused
from hpcli.rules.model.party import Creature
from hpcli.rules.model.states import why_unable
from hpcli.rules.names.targets import Names, find_one, targets
from hpcli.rules.play.scene import Scene

Objection = Callable[[Creature], Message | None]  # its cause follows the creature's name


def participants(
    scene: Scene, names: Names, objection: Objection = lambda _: None
) -> list[Creature]:
    """Those named, or else the living party. An objection to somebody named is a refusal."""
    allowed = []
    for creature, by_name in targets(scene.party, names or "party"):
        outsider = Message(
            f"is a {creature.role_in_force}, and has no part in the party's recoveries"
        )
        reason = objection(creature) if creature.nature.recovers else outsider
        if not reason:
            allowed.append(creature)
        elif by_name:
            raise Refused(f"{creature.name} {reason.cause}.", reason.hint)
        else:
            pass_over(scene, creature, reason.cause)
    return allowed


def pass_over(scene: Scene, creature: Creature, reason: str) -> None:
    scene.tell("passed_over", creature, f"{creature.name} {reason}.")


def helper(scene: Scene, name: str) -> Creature:
    """The one who is named to give help, and who must be able."""
    creature = find_one(scene.party, name, dead=True)
    if what := why_unable(scene.rules, creature):
        raise Refused(f"{creature.name} is {what} and cannot help.", Hint("name_helper"))
    return creature


def spend_use(scene: Scene, creature: Creature, use: str) -> Creature:
    creature = scene.creatures[creature.key]
    return scene.put(creature._replace(used_today=(*creature.used_today, use)))
