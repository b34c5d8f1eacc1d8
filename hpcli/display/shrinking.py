"""Fitting an answer into fewer lines than it has, by keeping what matters most."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.segment import Segment

from .sentences import Weight
from .terminal import Line

_GAP = Segment("  ")  # between sentences that share a line


class Passage(NamedTuple):
    """Some lines of an answer that belong together, such as one sentence."""

    lines: list[Line]
    weight: Weight = Weight.ORDINARY
    command: int = 0  # which line of a paste it answers
    is_sentence: bool = True  # it may share a line with its neighbours


class Excerpt(NamedTuple):
    """What is shown of the story."""

    lines: list[Line]
    is_cut: bool = False  # some of the latest answer is left out


class Shrinker:
    """Lays out an answer in a short space.

    Sentences share lines, and the least important are left out. Throughout, `kept` says how many
    lines of each passage are shown, by the passage's index.
    """

    def __init__(self, passages: Sequence[Passage], width: int, ellipsis: str) -> None:
        self._passages = _demote_earlier_turns(passages)
        self._width = width
        self._ellipsis = ellipsis
        # Both lists hold indexes of passages, with the most important first.
        self._by_weight = sorted(range(len(passages)), key=self._precedence)
        self._essential = []
        for index in self._by_weight:
            if self._passages[index].weight >= Weight.GRAVE:
                self._essential.append(index)

    def _precedence(self, index: int) -> tuple[int, int]:
        """Return a key that sorts weightier passages first, and then those of later commands."""
        passage = self._passages[index]
        return -passage.weight, -passage.command

    def has_refusal(self) -> bool:
        return any(passage.weight == Weight.REFUSAL for passage in self._passages)

    def essential_height(self) -> int:
        """Return how many lines it takes to tell of a refusal, the turn, deaths and the dying."""
        kept = {index: len(self._passages[index].lines) for index in self._essential}
        return len(self._lay_out(kept))

    def shrink(self, room: int) -> Excerpt:
        """Return as much of the answer as fits in `room` lines, in its original order."""
        kept: dict[int, int] = {}  # how many lines of each passage, by its index
        # Each essential passage gets its first line before any gets a second.
        for index in self._essential:
            if not self._fits(kept | {index: 1}, room):
                break
            kept[index] = 1

        for index in self._by_weight:
            length = self._most_lines_that_fit(kept, index, room)
            if length == 0:
                break
            kept[index] = length

        total = sum(len(passage.lines) for passage in self._passages)
        return Excerpt(self._lay_out(kept), is_cut=sum(kept.values()) < total)

    def _most_lines_that_fit(self, kept: dict[int, int], index: int, room: int) -> int:
        """Return how many lines of the passage at `index` fit in `room`, besides those `kept`."""
        length = min(len(self._passages[index].lines), room)
        while length > 0 and not self._fits(kept | {index: length}, room):
            length -= 1
        return length

    def _fits(self, kept: Mapping[int, int], room: int) -> bool:
        return len(self._lay_out(kept)) <= room

    def _lay_out(self, kept: Mapping[int, int]) -> list[Line]:
        """Return the lines that are `kept`. One-line sentences are joined, as far as they fit."""
        lines: list[Line] = []
        previous_was_short = False
        for index in sorted(kept):
            passage = self._passages[index]
            shown = self._first_lines(passage, kept[index])
            is_short = passage.is_sentence and len(shown) == 1
            if is_short and previous_was_short:
                joined = [*lines[-1], _GAP, *shown[0]]
                if _length(joined) <= self._width:
                    lines[-1] = joined
                    continue
            lines += shown
            previous_was_short = is_short
        return lines

    def _first_lines(self, passage: Passage, length: int) -> list[Line]:
        """Return the start of a passage, with an ellipsis if that is not all of it."""
        lines = passage.lines[:length]
        if length < len(passage.lines):
            last = Segment.adjust_line_length(lines[-1], self._width - 1, pad=False)
            lines[-1] = [*last, Segment(self._ellipsis)]
        return lines


def _demote_earlier_turns(passages: Sequence[Passage]) -> list[Passage]:
    """Return the passages. Of those that say whose turn it is, only the last keeps its weight."""
    result = list(passages)
    turns = [index for index, passage in enumerate(passages) if passage.weight == Weight.TURN]
    for index in turns[:-1]:
        result[index] = result[index]._replace(weight=Weight.MINOR)
    return result


def _length(line: Line) -> int:
    return Segment.get_line_length(line)


def split_long_lines(lines: Iterable[Line], width: int) -> list[Line]:
    """Return the lines, with each that is wider than `width` cut into pieces that fit."""
    piece_width = max(width, 1)
    pieces = []
    for line in lines:
        length = _length(line)
        if length <= width:
            pieces.append(line)
        else:
            cuts = range(piece_width, length + width, piece_width)
            pieces.extend(Segment.divide(line, cuts))
    return pieces
