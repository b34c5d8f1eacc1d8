"""Saying why a line has no reading: which word has no place, or what is missing."""

from typing import NamedTuple

from .fit import Frame
from .fitting import Fitter, accepts, slots_of
from .parts import Part, Parts
from .vocabulary.words import VERBS

# What a frame lacks, in the user's words. A frame that lacks anything else was not meant.
_LACKS = {
    "who": "a name",
    "amount": "an amount",
    "blow": "an amount",
    "number": "a number",
    "condition name": "a condition",
    "new name": "a name",
    "quantity": "a supply",
    "change": "a field and a number",
    "timer name": "the name of a timer",
    "timer": "a duration",
    "sp": "Spell Points or a counter",
}


class Failure(NamedTuple):
    """The nearest that a line comes to a command."""

    frame: Frame | None  # None if it comes near to none
    unplaced: str | None  # the first typed word that the frame has no place for
    lacking: str | None  # else what the frame needs, and the line does not have


class _Attempt(NamedTuple):
    """How far a line is from one frame."""

    faults: int  # the tokens that are left over, and the needed parts that are missing
    lacks_its_verb: bool
    failure: Failure


def explain_failure(fitter: Fitter) -> Failure:
    """Return the frame that leaves the fewest words over, and what is wrong with it."""
    attempts = []
    for frame in fitter.frames:
        if attempt := _attempt(fitter, frame):
            attempts.append(attempt)
    if not attempts:
        return Failure(None, fitter.parts.tokens.words[0], None)
    nearest = min(attempts, key=lambda attempt: (attempt.faults, attempt.lacks_its_verb))
    return nearest.failure


def _attempt(fitter: Fitter, frame: Frame) -> _Attempt | None:
    """Return how far a line is from a frame, or None if nothing in it points to that frame."""
    parts = fitter.parts
    usable = _usable_parts(parts, frame)
    kinds = {part.kind for part in usable}
    lacks = []
    for slot in slots_of(frame):
        if slot.needed and kinds.isdisjoint(slot.kinds):
            if slot.kinds[0] not in _LACKS:
                return None
            lacks.append(_LACKS[slot.kinds[0]])
    has_verb = any(part.kind in VERBS or part.kind == frame.command for part in usable)
    is_vague = not has_verb and (bool(lacks) or len(parts.tokens) == 1)
    if not usable or is_vague:
        return None

    left_over = _left_over(fitter, frame, usable)
    unplaced = None
    if left_over:
        unplaced = parts.tokens.words[parts.tokens[min(left_over)].word]
    failure = Failure(frame, unplaced, lacks[0] if lacks else None)
    return _Attempt(len(left_over) + len(lacks), not has_verb, failure)


def _left_over(fitter: Fitter, frame: Frame, usable: list[Part]) -> set[int]:
    """Return the positions of the tokens that are in no usable part, and in no option."""
    positions = set(range(len(fitter.parts.tokens)))
    placed = list(usable)
    for position in positions:
        placed += fitter.options_at(frame, position)
    placed += fitter.option_labels(frame)
    for part in placed:
        positions.difference_update(range(part.start, part.end))
    return positions


def _usable_parts(parts: Parts, frame: Frame) -> list[Part]:
    """Return the parts that a frame has a place for.

    Any word can be a new name, which says nothing unless the line has the frame's verb.
    """
    has_verb = bool(parts.of_kind(frame.command) or parts.of_kind(frame.command.split()[0]))
    usable = []
    for position in range(len(parts.tokens)):
        for part in parts.at(position):
            is_any_word = part.find("new name") or part.find("unknown")
            if part.sure and accepts(frame, part.kind) and (has_verb or not is_any_word):
                usable.append(part)
    return usable
