"""What is left of a blow after a creature's defences."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.words import listing

from .damage_types import Defence, covers


class Part(NamedTuple):
    """So much of a blow is of one type."""

    points: int
    type: str | None = None


class Blow(NamedTuple):
    parts: tuple[Part, ...]
    using: tuple[str, ...] = ()  # what deals it, such as silver


def simple_blow(points: int, type: str | None) -> Blow:
    return Blow((Part(points, type),))


class DefendedPart:
    """A part of a blow on its way through a creature's defences."""

    def __init__(
        self, part: Part, using: Sequence[str], target: Creature, *, exceptions: bool
    ) -> None:
        """Without `exceptions`, as in format 1, a slash is only a part of a word."""
        self.type, self.rolled, self.left = part.type, part.points, part.points
        self._using, self._exceptions = using, exceptions
        self.steps: list[str] = []  # each that bore on it, with the points that it left
        self.stopped = False
        self.vulnerable = self.meets(target.vulnerable)

    def is_any(self, words: Iterable[str]) -> bool:
        """Whether it is of one of these types, or dealt with one of them."""
        return any(covers(word, own) for word in words for own in (self.type, *self._using))

    def meets(self, defences: Iterable[str]) -> Defence | None:
        """The defence that bears on it. One without exceptions comes first."""
        read = (Defence.of(entry) if self._exceptions else Defence(entry) for entry in defences)
        bearing = (
            d for d in read if covers(d.against, self.type) and not self.is_any(d.exceptions)
        )
        return min(bearing, key=lambda defence: len(defence.exceptions), default=None)

    def is_held_by(self, defence: Defence) -> bool:
        """For a defence against all types."""
        return not (self.stopped or self.vulnerable or self.is_any(defence.exceptions))

    def step(self, name: str, left: int, defence: Defence | None = None) -> None:
        loophole = (
            f" except to {listing(defence.exceptions, 'or')}"
            if defence and defence.exceptions
            else ""
        )
        self.left = left
        self.steps.append(f"{name}{loophole}: {left}")

    def stop(self, name: str, defence: Defence) -> None:
        self.step(name, 0, defence)
        self.stopped = True


def half(points: int) -> int:
    return (points + 1) // 2


def defend(party: Party, target: Creature, blow: Blow, *, halved: bool) -> list[DefendedPart]:
    """Each part meets the defences of its own type. Halving, the threshold and reduction bear on the sum."""
    parts = [
        DefendedPart(part, blow.using, target, exceptions=party.format > 1) for part in blow.parts
    ]
    so_far = 0
    for part in parts:
        if halved:
            part.step("halved", half(so_far + part.left) - half(so_far))
            so_far += part.rolled
        if not part.vulnerable:
            _ward_off(party.rules, target, part, halved=halved)
    threshold, reduction = Defence.of(target.threshold), Defence.of(target.reduction)
    too_weak, unspent = (
        sum(part.left for part in parts) < int(threshold.against),
        int(reduction.against),
    )
    absorb = dict(target.absorb)  # what each has left, since it counts once for a blow
    for part in parts:
        if too_weak and part.is_held_by(threshold):
            part.stop(f"under threshold {threshold.against}", threshold)
        if part.stopped:
            continue
        _scale(party.rules, target, part)
        if unspent and part.is_held_by(reduction):
            reduced = min(unspent, part.left)
            part.step(f"reduction {unspent}", part.left - reduced, reduction)
            unspent -= reduced
        absorbing = (
            (most, found, entry)
            for entry, most in absorb.items()
            if most and (found := part.meets([entry]))
        )
        if best := max(absorbing, default=None):
            most, defence, entry = best
            absorb[entry] = max(most - part.left, 0)
            part.step(f"absorb {most}", max(part.left - most, 0), defence)
    return parts


def _ward_off(rules: Rules, target: Creature, part: DefendedPart, *, halved: bool) -> None:
    if immunity := part.meets(target.immune):
        part.stop("immune", immunity)
    elif not rules.damage.classic and (resistance := part.meets(target.resist)):
        if halved:
            part.stop("resist turns halved damage into none", resistance)
        else:
            part.step("resist only changes the attack roll", part.left, resistance)


def _scale(rules: Rules, target: Creature, part: DefendedPart) -> None:
    classic = rules.damage.classic
    if affinity := part.meets(target.affinity):
        part.step("affinity", half(part.left), affinity)
    if part.vulnerable:
        part.step("vulnerable", part.left * 2 if classic else part.left, part.vulnerable)
    elif classic and (resistance := part.meets(target.resist)):
        part.step("resist", half(part.left), resistance)
