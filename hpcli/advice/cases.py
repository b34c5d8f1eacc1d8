"""One creature apart from its party, which both kinds of odds build on.

A creature can be in few states, called cases. So a rule is played on each case only once, for each
way that its dice fall, and the answer is remembered.
"""

from collections.abc import Callable, Iterable

from hpcli.model.containers import FrozenMap
from hpcli.model.dice import Dice
from hpcli.model.party import Creature, Party
from hpcli.rules.scene import Scene

# Something that happens to a creature. It finds the creature in the scene by the key.
Step = Callable[[Scene, str], object]
# It takes the numbers of some pieces of work and a word for them, and may show a progress bar.
Progress = Callable[[range, str], Iterable[int]]


class _SilentScene(Scene):
    """A scene that spares the work of keeping a story."""

    def tell(self, *sentence: object, **facts: object) -> None:
        pass

    tell_of = tell


def plain_party(party: Party) -> Party:
    """Return the party without what changes no pool, and would only multiply the cases."""
    magic = party.rules.magic._replace(mutation_percent=0, pounds=0)
    return party._replace(rules=party.rules._replace(magic=magic), timers=FrozenMap())


def essence(creature: Creature) -> Creature:
    """Return a creature without its notes, so that it can be hashed."""
    return creature._replace(own=FrozenMap(), remind=None)


def with_creature(party: Party, creature: Creature) -> Party:
    return party._replace(creatures={**party.creatures, creature.key: creature})


def play_on(party: Party, creature: Creature, step: Step, dice: Dice) -> Creature:
    """Return a creature after a step, played beside the few others that `party` has."""
    scene = _SilentScene(with_creature(party, creature), dice)
    step(scene, creature.key)
    after = scene.creatures[creature.key]
    return corpse(after) if after.dead else after


def corpse(creature: Creature) -> Creature:
    """Return the one case for all of a creature's deaths, since how it died makes no difference."""
    return Creature(key=creature.key, dead=True)
