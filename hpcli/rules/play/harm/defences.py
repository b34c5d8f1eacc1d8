"""What is left of a blow after a creature's defences."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hpcli.rules.model.party import EXCEPTIONS_FORMAT, Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.words import listing

from .damage_types import Defence, covers


class Part(NamedTuple):
    """The points of a blow that are of one damage type."""

    points: int
    type: str | None = None


class Blow(NamedTuple):
    """The damage of one attack or effect, before any defences."""

    parts: tuple[Part, ...]
    using: tuple[str, ...] = ()  # what deals it, such as silver


def simple_blow(points: int, type: str | None) -> Blow:
    """Return a blow of a single damage type."""
    return Blow(parts=(Part(points=points, type=type),))


class DefendedPart:
    """A part of a blow on its way through a creature's defences."""

    def __init__(
        self, part: Part, using: Sequence[str], target: Creature, *, read_exceptions: bool
    ) -> None:
        """Without `read_exceptions`, as in format 1, a slash in a defence has no meaning."""
        self._using = using
        self._read_exceptions = read_exceptions
        self.type = part.type
        self.rolled = part.points
        self.left = part.points  # after the defences so far
        self.steps: list[str] = []  # what each defence did, such as "halved to 8 by resistance"
        self.stopped = False  # whether a defence has stopped it outright
        self.vulnerability = self.find_defence(target.vulnerable)

    def matches_any(self, words: Iterable[str]) -> bool:
        """Return whether this part is of one of these types, or is dealt with one of them."""
        for word in words:
            for own_word in (self.type, *self._using):
                if covers(word, own_word):
                    return True
        return False

    def find_defence(self, entries: Iterable[str]) -> Defence | None:
        """Return the entry of a sheet that applies to this part and has the fewest exceptions."""
        best = None
        for entry in entries:
            defence = Defence.parse(entry) if self._read_exceptions else Defence(against=entry)
            if not covers(defence.against, self.type) or self.matches_any(defence.exceptions):
                continue
            if best is None or len(defence.exceptions) < len(best.exceptions):
                best = defence
        return best

    def is_subject_to(self, defence: Defence) -> bool:
        """Return whether a threshold or a reduction, which hold against all types, applies."""
        if self.stopped or self.vulnerability:
            return False
        return not self.matches_any(defence.exceptions)

    def add_step(self, verb: str, left: int, cause: str = "") -> None:
        """Set the points that are left, and record how: `halved to 4 by resistance`."""
        self.left = left
        self.steps.append(f"{verb} to {left} by {cause}" if cause else f"{verb} to {left}")

    def stop(self, cause: str) -> None:
        """Record that a defence stops this part outright, so that no later one applies."""
        self.left = 0
        self.stopped = True
        self.steps.append(f"stopped by {cause}")


def _named(name: str, defence: Defence) -> str:
    """Return the name of a defence, with any exceptions that it has."""
    if defence.exceptions:
        return f"{name} except to {listing(defence.exceptions, 'or')}"
    return name


def half(points: int) -> int:
    """Return half the points, rounded up."""
    return (points + 1) // 2


def total_left(parts: Iterable[DefendedPart]) -> int:
    """Return the damage that is left of all the parts together."""
    return sum(part.left for part in parts)


def defend(party: Party, target: Creature, blow: Blow, *, halved: bool) -> list[DefendedPart]:
    """Return the parts of a blow after the target's defences.

    Each part meets the defences against its own type. Halving, the threshold and the reduction
    apply once to the whole blow.
    """
    read_exceptions = party.format >= EXCEPTIONS_FORMAT
    parts = []
    for rolled in blow.parts:
        parts.append(DefendedPart(rolled, blow.using, target, read_exceptions=read_exceptions))

    if halved:
        _halve(parts)
    for part in parts:
        if not part.vulnerability:
            _apply_immunity_and_resistance(party.rules, target, part, halved=halved)
    if target.threshold:
        _apply_threshold(target, parts)
    for part in parts:
        if not part.stopped:
            _apply_multipliers(party.rules, target, part)
    if target.reduction:
        _apply_reduction(target, parts)
    if target.absorb:
        _apply_absorption(target, parts)
    return parts


def _halve(parts: list[DefendedPart]) -> None:
    """Halve the parts by their running total, so that the blow is rounded up only once."""
    total_before = 0
    for part in parts:
        total_after = total_before + part.rolled
        part.add_step("halved", half(total_after) - half(total_before))
        total_before = total_after


def _apply_immunity_and_resistance(
    rules: Rules, target: Creature, part: DefendedPart, *, halved: bool
) -> None:
    """Apply an immunity, or else a MythCraft resistance, which stops only halved damage."""
    if immunity := part.find_defence(target.immune):
        part.stop(_named("immunity", immunity))
        return
    if rules.damage.classic:
        return
    if resistance := part.find_defence(target.resist):
        if halved:
            part.stop(_named("resistance", resistance))
        else:
            part.steps.append("since resistance only changes the attack roll")


def _apply_threshold(target: Creature, parts: list[DefendedPart]) -> None:
    """Stop the parts of a blow whose total is under the target's threshold."""
    threshold = Defence.parse(target.threshold)
    if total_left(parts) >= int(threshold.against):
        return
    for part in parts:
        if part.is_subject_to(threshold):
            part.stop(_named(f"a threshold of {threshold.against}", threshold))


def _apply_multipliers(rules: Rules, target: Creature, part: DefendedPart) -> None:
    """Halve for an affinity. Classic rules also double for vulnerable, or halve for resist."""
    classic = rules.damage.classic
    if affinity := part.find_defence(target.affinity):
        part.add_step("halved", half(part.left), _named("affinity", affinity))
    if part.vulnerability and classic:
        part.add_step("doubled", 2 * part.left, _named("vulnerability", part.vulnerability))
    elif part.vulnerability:
        part.steps.append("since vulnerability only gets past defences")
    elif classic and (resistance := part.find_defence(target.resist)):
        part.add_step("halved", half(part.left), _named("resistance", resistance))


def _apply_reduction(target: Creature, parts: list[DefendedPart]) -> None:
    """Take the target's damage reduction off the parts in turn, until it is used up."""
    reduction = Defence.parse(target.reduction)
    unspent = int(reduction.against)
    for part in parts:
        if unspent and part.is_subject_to(reduction):
            spent = min(unspent, part.left)
            part.add_step("cut", part.left - spent, _named(f"a reduction of {unspent}", reduction))
            unspent -= spent


def _apply_absorption(target: Creature, parts: list[DefendedPart]) -> None:
    """Take the largest absorption that applies off each part. Each counts once for a blow."""
    unspent = dict(target.absorb)
    for part in parts:
        if part.stopped:
            continue
        candidates = []
        for entry, points in unspent.items():
            defence = part.find_defence([entry])
            if points and defence:
                candidates.append((points, defence, entry))
        if candidates:
            points, defence, entry = max(candidates)
            absorbed = min(points, part.left)
            unspent[entry] = points - absorbed
            part.add_step("cut", part.left - absorbed, _named(f"absorbing {points}", defence))
