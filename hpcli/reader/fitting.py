"""Fitting the parts of a line to the frames. No word is ever dropped to make a line fit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hpcli.rules.errors import BadInput

from . import checks
from .context import Context
from .fit import Fit, Frame, Line, Reading
from .options import labels, spoken_options
from .parts import Part, Parts
from .vocabulary.words import VERBS, WORDS

_ANYWHERE = ("filler", "joint", "is")
# Twice `not` may be a yes, but twice `damage`, as in `hit marcus for 6 damage`, is still damage.
_ONCE_ONLY = ("not", "minus", "condition remove")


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


def cheapest(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the distinct candidates that count: the cheapest, and of those the sure ones.

    Where a word was only started, the unsure count too, so that `rem g1` is only offered.
    """
    best = _of_lowest_cost(candidates)
    if not any(candidate.reading.sure for candidate in best):
        # `2 more goblins` names newcomers, though `goblins` is cheaper as those who are there.
        naming = [found for found in candidates if found.reading.sure and found.fit.has("title")]
        best = _of_lowest_cost(naming) or best
    sure = [candidate for candidate in best if candidate.reading.sure]
    if sure and not any(checks.has_a_shortened_grave_verb(candidate.fit) for candidate in best):
        best = sure
    distinct: dict[tuple[Line, ...], Candidate] = {}
    for candidate in sorted(best, key=lambda candidate: not candidate.reading.sure):
        distinct.setdefault(candidate.reading.lines, candidate)
    return list(distinct.values())


def _of_lowest_cost(candidates: Sequence[Candidate]) -> list[Candidate]:
    lowest = min((candidate.cost for candidate in candidates), default=0)
    return [candidate for candidate in candidates if candidate.cost == lowest]


@cache
def slots_of(frame: Frame) -> list[Slot]:
    """Return the slots that a frame's `needs` and `allows` describe."""
    slots = []
    for listed, needed in ((frame.needs, True), (frame.allows, False)):
        for name in filter(None, listed.split(", ")):
            kinds = tuple(name.removesuffix("+").split("|"))
            slots.append(Slot(kinds, needed, repeats=name.endswith("+")))
    return slots


def _is_repeatable_word(kind: str) -> bool:
    return (kind in VERBS or kind in WORDS) and kind not in _ONCE_ONLY


class Fitter:
    """Finds the readings of a line, or of a stretch of it."""

    def __init__(
        self, parts: Parts, context: Context, frames: list[Frame], *, looks_for_options: bool = True
    ) -> None:
        self.parts = parts
        self._context = context
        self.frames = frames
        self._looks_for_options = looks_for_options
        self.objections: list[BadInput] = []  # why frames that fitted had no reading
        self._options: dict[str, dict[int, list[Part]]] = {}

    def candidates(self, start: int, end: int, borrowed: Sequence[Part] = ()) -> list[Candidate]:
        """Return the readings of the tokens from `start` up to `end`, as one command.

        `borrowed` are parts of an earlier command in the line, which this one shares.
        """
        present = {part.kind for part in borrowed}
        for position in range(start, end):
            present.update(part.kind for part in self.parts.at(position) if part.end <= end)
        found: list[Candidate] = []
        for frame in self.frames:
            needed = [slot for slot in slots_of(frame) if slot.needed]
            if any(present.isdisjoint(slot.kinds) for slot in needed):
                continue
            if not all(_has_room(frame, (), part) for part in borrowed):
                continue
            for chosen in self._fill(frame, tuple(borrowed), start, end):
                found += self._spell(Fit(frame, chosen, self.parts.tokens, self._context))
        return found

    def options_at(self, frame: Frame, position: int) -> list[Part]:
        """Return the options of a frame's command that start at a token."""
        if frame.command not in self._options:
            by_start = defaultdict(list)
            for option in spoken_options(self.parts, self._context.signature(frame.command)):
                by_start[option.start].append(option)
            self._options[frame.command] = by_start
        return self._options[frame.command][position]

    def option_labels(self, frame: Frame) -> list[Part]:
        """Return the words in the line that name an option of a frame's command."""
        found: list[Part] = []
        for option in self._context.signature(frame.command).options:
            found += labels(self.parts, option)
        return found

    def _fill(
        self, frame: Frame, chosen: tuple[Part, ...], position: int, end: int
    ) -> Iterator[tuple[Part, ...]]:
        """Yield each way to carry `chosen` on to the end with parts that the frame has room for."""
        self.parts.count_step()
        if position == end:
            if _is_complete(frame, chosen):
                yield chosen
            return
        if self.parts.tokens[position].hyphenated:
            return
        for part in self.parts.at(position):
            if part.end <= end and _has_room(frame, chosen, part):
                yield from self._fill(frame, (*chosen, part), part.end, end)
        if self._looks_for_options and self._may_reach_an_option(chosen):
            for option in self.options_at(frame, position):
                if option.end <= end and self._takes_another(frame, chosen, option):
                    yield from self._fill(frame, (*chosen, option), option.end, end)

    def _may_reach_an_option(self, chosen: tuple[Part, ...]) -> bool:
        """Return false just after a minus, since `-hidden` is not the option `hidden`."""
        return not chosen or chosen[-1].kind != "minus"

    def _takes_another(self, frame: Frame, chosen: tuple[Part, ...], option: Part) -> bool:
        """Return whether an option is new to the line, or is one that may be repeated."""
        if all(part.kind != option.kind for part in chosen):
            return True
        shapes = self._context.signature(frame.command).options
        return any(shape.flag == option.kind and shape.repeats for shape in shapes)

    def _spell(self, fit: Fit) -> Iterator[Candidate]:
        """Yield the readings of a filled frame, unless its words are in an impossible order."""
        if not checks.is_possible(fit) or self._hides_an_option_in_a_name(fit):
            return
        cost = sum(part.cost for part in fit.parts)
        sure = checks.is_sure(fit)
        for part in fit.parts:
            # `9hp ac 14` is likelier than `9` and `hp ac`.
            if self.parts.tokens.splits_a_word(part.start):
                cost += 1
        try:
            readings = fit.frame.spell(fit)
        except BadInput as objection:
            self.objections.append(objection)
            return
        for reading in readings:
            if checks.keeps_every_option(fit, reading):
                yield Candidate(reading._replace(sure=reading.sure and sure), cost, fit)

    def _hides_an_option_in_a_name(self, fit: Fit) -> bool:
        """Return whether a new name has swallowed an option, as `orc hidden` would."""
        title = fit.first("title")
        if not title or " " in self.parts.tokens.words[self.parts.tokens[title.start].word]:
            return False
        for label in self.option_labels(fit.frame):
            if title.start <= label.start < title.end and not fit.typed(label).istitle():
                return True
        return False


def _slot_for(frame: Frame, kind: str) -> Slot | None:
    for slot in slots_of(frame):
        if kind in slot.kinds:
            return slot
    return None


def accepts(frame: Frame, kind: str) -> bool:
    """Return whether a frame has any place for a kind of part."""
    return kind in _ANYWHERE or _slot_for(frame, kind) is not None


def _has_room(frame: Frame, chosen: tuple[Part, ...], part: Part) -> bool:
    """Return whether a frame has a place left for a part."""
    slot = _slot_for(frame, part.kind)
    if slot is None:
        return part.kind in _ANYWHERE
    if slot.repeats or _is_repeatable_word(part.kind):
        return True
    rivals = [other for other in chosen if other.kind in slot.kinds]
    return all(_is_repeatable_word(rival.kind) for rival in rivals)


def _is_complete(frame: Frame, chosen: tuple[Part, ...]) -> bool:
    kinds = {part.kind for part in chosen}
    return all(not kinds.isdisjoint(slot.kinds) for slot in slots_of(frame) if slot.needed)
