"""Fitting the parts of a line to the frames. No word is ever dropped to make a line fit."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from .context import Context
from .fit import Fit, Frame, Line, Reading
from .frames import FRAMES, QUESTIONS
from .options import spoken_options
from .parts import Part, Parts
from .vocabulary import WORDS

_ANYWHERE = ("filler", "joint")  # every frame takes these
# Twice `not` may be a yes, but twice `damage`, as in `hit marcus for 6 damage`, is still damage.
_REPEATABLE = WORDS.keys() - {"not", "cure"}


class Slot(NamedTuple):
    """A place in a frame, and the kinds of part that can fill it."""

    kinds: tuple[str, ...]
    needed: bool
    repeats: bool


class Candidate(NamedTuple):
    """A reading, with what it cost to read the line so."""

    reading: Reading
    cost: int
    fit: Fit


def best_of(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the cheapest candidates without repeats, and only the sure ones if any are."""
    pool = [candidate for candidate in candidates if candidate.reading.sure] or candidates
    lowest = min((candidate.cost for candidate in pool), default=0)
    distinct: dict[tuple[Line, ...], Candidate] = {}
    for candidate in pool:
        if candidate.cost == lowest:
            distinct.setdefault(candidate.reading.lines, candidate)
    return list(distinct.values())


class Fitter:
    """Finds the readings of a line, or of a stretch of it."""

    def __init__(self, parts: Parts, context: Context) -> None:
        self.parts = parts
        self._context = context
        self._frames = list(FRAMES)
        if _is_a_question(parts):
            self._frames = [frame for frame in FRAMES if frame.command in QUESTIONS]
        # To learn a command's options means importing it, which most lines can do without.
        self._has_options = bool(parts.of_kind("option")) or "--" in parts.tokens.text
        self._options: dict[str, list[Part]] = {}  # by command

    def candidates(self, start: int, end: int, borrowed: Sequence[Part] = ()) -> list[Candidate]:
        """Return the readings of the tokens from `start` up to `end`, as one command.

        `borrowed` are parts of an earlier command in the line, which this one shares.
        """
        present = {part.kind for part in borrowed}
        for position in range(start, end):
            present.update(part.kind for part in self.parts.at(position) if part.end <= end)
        found: list[Candidate] = []
        for frame in self._frames:
            has_room = all(_has_room(frame, (), part) for part in borrowed)
            if has_room and _meets_needs(frame, present):
                for chosen in self._fill(frame, tuple(borrowed), start, end):
                    found += _spell(Fit(frame, chosen, self.parts.tokens, self._context))
        return found

    def _fill(
        self, frame: Frame, chosen: tuple[Part, ...], position: int, end: int
    ) -> Iterator[tuple[Part, ...]]:
        """Yield each way to fill a frame with parts that cover the tokens up to `end`.

        `chosen` has the parts that are picked so far, which reach to `position`.
        """
        self.parts.count_step()
        if position == end:
            if _meets_needs(frame, {part.kind for part in chosen}):
                yield chosen
            return
        if self.parts.tokens[position].hyphenated:
            return  # no part begins in the middle of `max-hp`
        following = [part for part in self.parts.at(position) if _has_room(frame, chosen, part)]
        for part in (*following, *self._options_at(frame, chosen, position)):
            if part.end <= end:
                yield from self._fill(frame, (*chosen, part), part.end, end)

    def _options_at(self, frame: Frame, chosen: tuple[Part, ...], position: int) -> list[Part]:
        """Return the options of a frame's command that start at a token, and may still be given."""
        follows_a_minus = bool(chosen) and chosen[-1].kind == "minus"  # `-hidden` is no option
        if not self._has_options or follows_a_minus:
            return []
        shapes = self._context.options(frame.command)
        if frame.command not in self._options:
            self._options[frame.command] = list(spoken_options(self.parts, shapes))
        given = {part.kind for part in chosen} - {shape.flag for shape in shapes if shape.repeats}
        options = self._options[frame.command]
        return [part for part in options if part.start == position and part.kind not in given]


def _is_a_question(parts: Parts) -> bool:
    """Return whether a line has a question mark, or opens as `is odo dead` does."""
    openings = parts.after(0, *_ANYWHERE)
    return "?" in parts.tokens.text or any(parts.has_at(place, "is") for place in openings)


def _spell(fit: Fit) -> Iterator[Candidate]:
    """Yield the readings of a filled frame. One that would lose an option is none."""
    sure = all(part.sure for part in fit.parts)
    # A cut through a word has a cost too: `9hp ac 14` is likelier than `9` and `hp ac`.
    cost = sum(part.cost + fit.tokens.splits_a_word(part.start) for part in fit.parts)
    flags = {part.kind for part in fit.parts if part.kind.startswith("--")}
    for reading in fit.frame.spell(fit):
        if flags.issubset(word for line in reading.lines for word in line):
            yield Candidate(reading._replace(sure=reading.sure and sure), cost, fit)


@cache
def _slots_of(frame: Frame) -> list[Slot]:
    """Return the slots that a frame's `needs` and `allows` describe."""
    slots = []
    for listed, needed in ((frame.needs, True), (frame.allows, False)):
        for name in filter(None, listed.split(", ")):
            kinds = tuple(name.removesuffix("+").split("|"))
            slots.append(Slot(kinds, needed, repeats=name.endswith("+")))
    return slots


def _has_room(frame: Frame, chosen: tuple[Part, ...], part: Part) -> bool:
    """Return whether a frame that holds the `chosen` parts has a place left for this one."""
    for slot in _slots_of(frame):
        if part.kind in slot.kinds:
            taken = [other.kind for other in chosen if other.kind in slot.kinds]
            is_said_again = part.kind in _REPEATABLE and set(taken) == {part.kind}
            return slot.repeats or not taken or is_said_again
    return part.kind in _ANYWHERE


def _meets_needs(frame: Frame, kinds: set[str]) -> bool:
    """Return whether parts of these kinds could fill every slot that a frame needs."""
    return all(not kinds.isdisjoint(slot.kinds) for slot in _slots_of(frame) if slot.needed)
