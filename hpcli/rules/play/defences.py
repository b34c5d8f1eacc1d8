"""What is left of a blow after a creature's defences."""

from collections.abc import Iterable
from typing import NamedTuple

from hpcli.rules.model.party import Creature
from hpcli.rules.model.settings import Rules

from .damage_types import covers


class Part(NamedTuple):
    """So much of a blow is of one type."""

    points: int
    type: str | None = None


class Blow(NamedTuple):
    parts: tuple[Part, ...]
    using: tuple[str, ...] = ()  # what deals it, such as silver


def simple_blow(points: int, type: str | None) -> Blow:
    return Blow((Part(points, type),))


class Defended:
    """A part of a blow on its way through the defences."""

    def __init__(self, part: Part, target: Creature) -> None:
        self.type, self.rolled, self.left = part.type, part.points, part.points
        self.steps: list[str] = []  # each that bore on it, with the points that it left
        self.stopped = False
        self.vulnerable = self.meets(target.vulnerable)

    def meets(self, defences: Iterable[str]) -> bool:
        return any(covers(defence, self.type) for defence in defences)

    def step(self, name: str, left: int) -> None:
        self.left = left
        self.steps.append(f"{name}: {left}")

    def stop(self, name: str) -> None:
        self.step(name, 0)
        self.stopped = True


def half(points: int) -> int:
    return (points + 1) // 2


def defend(rules: Rules, target: Creature, blow: Blow, *, halved: bool) -> list[Defended]:
    """Each part meets the defences of its own type. Halving, the threshold and reduction bear on the sum."""
    parts = [Defended(part, target) for part in blow.parts]
    so_far = 0
    for part in parts:
        if halved:
            part.step("halved", half(so_far + part.left) - half(so_far))
            so_far += part.rolled
        _ward_off(rules, target, part, halved=halved)
    too_weak, reduction = sum(part.left for part in parts) < target.threshold, target.reduction
    for part in parts:
        if too_weak and not (part.stopped or part.vulnerable):
            part.stop(f"under threshold {target.threshold}")
        if not part.stopped:
            reduction -= _soften(rules, target, part, reduction)
    return parts


def _ward_off(rules: Rules, target: Creature, part: Defended, *, halved: bool) -> None:
    if part.vulnerable:
        return
    if part.meets(target.immune):
        part.stop("immune")
    elif part.meets(target.resist) and not rules.damage.classic:
        if halved:
            part.stop("resist turns halved damage into none")
        else:
            part.step("resist only changes the attack roll", part.left)


def _soften(rules: Rules, target: Creature, part: Defended, reduction: int) -> int:
    """Return how much of the reduction the part has used up."""
    classic, reduced = rules.damage.classic, 0
    if part.meets(target.affinity):
        part.step("affinity", half(part.left))
    if part.vulnerable:
        part.step("vulnerable", part.left * 2 if classic else part.left)
    else:
        if classic and part.meets(target.resist):
            part.step("resist", half(part.left))
        if reduction:
            reduced = min(reduction, part.left)
            part.step(f"reduction {reduction}", part.left - reduced)
    if absorbed := max((most for kind, most in target.absorb.items() if part.meets([kind])), default=0):
        part.step(f"absorb {absorbed}", max(part.left - absorbed, 0))
    return reduced
