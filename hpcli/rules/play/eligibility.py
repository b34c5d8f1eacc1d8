"""Who takes part in a recovery, and who may give one."""

from collections.abc import Callable

from hpcli.rules.errors import Refused
from hpcli.rules.model.party import Creature
from hpcli.rules.model.states import is_able, state

from .scene import Scene
from .targets import Names, find_one, targets


def partakers(
    scene: Scene, names: Names, objection: Callable[[Creature], str | None] = lambda _: None
) -> list[Creature]:
    """Those named, or else the living party. An objection to somebody named is a refusal."""
    allowed = []
    for creature, by_name in targets(scene.party, names or "party"):
        reason = (
            "is a foe, and has no part in the party's recoveries" if creature.foe else objection(creature)
        )
        if not reason:
            allowed.append(creature)
        elif by_name:
            raise Refused(f"{creature.name} {reason}.")
        else:
            pass_over(scene, creature, reason)
    return allowed


def pass_over(scene: Scene, creature: Creature, reason: str) -> None:
    scene.tell("passed_over", creature, f"{creature.name} {reason}.")


def helper(scene: Scene, name: str) -> Creature:
    """The one named with `--by`, who must be able."""
    creature = find_one(scene.party, name, dead=True)
    if not is_able(scene.rules, creature):
        what = "a foe" if creature.foe else state(scene.rules, creature)
        raise Refused(f"{creature.name} is {what} and cannot help. Name an able friend with --by.")
    return creature


def spend_use(scene: Scene, creature: Creature, use: str) -> Creature:
    creature = scene.creatures[creature.key]
    return scene.put(creature._replace(used_today=(*creature.used_today, use)))
