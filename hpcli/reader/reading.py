"""From the words of a line to the ordinary command lines that it could mean.

`finding_parts.py` says what each word can be. Those parts are fitted here to the rows of `FRAMES`,
as one command or as several, and each frame's function translates them. No word is ever dropped
to make a line fit.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from .finding_parts import options_in, sort_words
from .fit import Context, Fit, Frame, Line, Reading, command, offered
from .frames import DESTRUCTIVE, FRAMES, QUESTIONS
from .parts import MOST_WORDS, Part, Parts, Tokens, too_long_error
from .prose import prose_opening
from .vocabulary import WORDS

_MOST_TOKENS = 3 * MOST_WORDS
_MOST_CORRECTIONS = 6
_MOST_READINGS = 3  # of a line with several commands. A few show that it is ambiguous

_ANYWHERE = ("filler", "joint")  # every frame takes these
# Twice `not` may be a yes, but twice `damage`, as in `hit marcus for 6 damage`, is still damage.
_REPEATABLE = WORDS.keys() - {"not", "cure"}
# A command that has only a name and an amount takes such a verb from the one before it.
_SHARED_VERBS = ("damage", "take", "lose", "heal", "shield")


class Understanding(NamedTuple):
    """What a line could mean. It is played only if it has one reading, and that one is sure."""

    readings: list[Reading]
    unknown: str | None = None  # the first word that means nothing


class _Slot(NamedTuple):
    """A place in a frame, and the kinds of part that can fill it."""

    kinds: list[str]
    repeats: bool


class _Candidate(NamedTuple):
    reading: Reading
    cost: int
    fit: Fit


def read_line(words: Sequence[str], context: Context) -> Understanding:
    """Return the readings of one spoken command, or of several. Raises `TooLong`."""
    if opening := prose_opening(words):
        return Understanding(command(*opening.command, *words[opening.length :]))
    if len(words) > 1 and words[0].lower() == "import":  # what follows are files' names
        return Understanding(command("bestiary", "import", *words[1:]))
    if not all(word.strip() for word in words):  # such as a script's unset variable
        return Understanding([])
    tokens = Tokens(words[: MOST_WORDS + 1])
    if len(words) > MOST_WORDS or len(tokens) > _MOST_TOKENS:
        raise too_long_error()
    parts = sort_words(tokens, context)
    readings = _readings(parts, context)
    if not any(reading.sure for reading in readings):
        readings = list(dict.fromkeys([*_corrected(parts, context), *readings]))
    unknown = (tokens.as_typed(word.start, word.end) for word in parts.of_kind("unknown"))
    return Understanding(readings, next(unknown, None))


def _readings(parts: Parts, context: Context) -> list[Reading]:
    """Return the sure readings as one command, or else those as several and any doubtful ones."""
    fitter = _Fitter(parts, context)
    as_one = [candidate.reading for candidate in _best_of(fitter.candidates(0, len(parts.tokens)))]
    if any(reading.sure for reading in as_one):
        return as_one
    as_several = _read_clauses(fitter)
    return offered(as_several) + as_one if as_one else as_several


def _corrected(parts: Parts, context: Context) -> Iterator[Reading]:
    """Yield, as offers, the readings with a known word in place of the only unknown one."""
    if len(parts.of_kind("unknown")) != 1:
        return
    [unknown] = parts.of_kind("unknown")
    tokens = parts.tokens
    before = tokens.text[: tokens[unknown.start].start]
    after = tokens.text[tokens[unknown.end - 1].end :]
    for word in unknown.values[1 : 1 + _MOST_CORRECTIONS]:
        corrected = sort_words(Tokens(f"{before}{word}{after}".split()), context)
        for reading in _readings(corrected, context):
            if reading.sure and not any(line[0] in DESTRUCTIVE for line in reading.lines):
                yield reading._replace(sure=False)


def _best_of(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """Return the cheapest candidates without repeats, and only the sure ones if any are."""
    pool = [candidate for candidate in candidates if candidate.reading.sure] or candidates
    lowest = min((candidate.cost for candidate in pool), default=0)
    distinct: dict[tuple[Line, ...], _Candidate] = {}
    for candidate in pool:
        if candidate.cost == lowest:
            distinct.setdefault(candidate.reading.lines, candidate)
    return list(distinct.values())


class _Fitter:
    """Finds the readings of a line, or of a stretch of it."""

    def __init__(self, parts: Parts, context: Context) -> None:
        self.parts = parts
        self._context = context
        opens_with_is = any(parts.at(place, "is") for place in parts.after(0, *_ANYWHERE))
        asks = opens_with_is or "?" in parts.tokens.text  # `is odo dead` is a question too
        self._frames = [frame for frame in FRAMES if not asks or frame.command in QUESTIONS]
        # To learn a command's options means importing it, which most lines can do without.
        self._has_options = bool(parts.of_kind("option")) or "--" in parts.tokens.text
        self._options: dict[str, list[Part]] = {}  # by command

    def candidates(self, start: int, end: int, borrowed: Sequence[Part] = ()) -> list[_Candidate]:
        """Return the readings of the tokens from `start` up to `end`, as one command.

        `borrowed` are parts of an earlier command in the line, which this one shares.
        """
        present = {part.kind for part in borrowed}
        for position in range(start, end):
            present.update(part.kind for part in self.parts.at(position) if part.end <= end)
        found: list[_Candidate] = []
        for frame in self._frames:
            has_room = all(_has_room(frame, (), part) for part in borrowed)
            if has_room and _meets_needs(frame, present):
                for chosen in self._fill(frame, tuple(borrowed), start, end):
                    found += _translate(Fit(frame, chosen, self.parts.tokens, self._context))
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
            self._options[frame.command] = list(options_in(self.parts, shapes))
        given = {part.kind for part in chosen} - {shape.flag for shape in shapes if shape.repeats}
        options = self._options[frame.command]
        return [part for part in options if part.start == position and part.kind not in given]


def _translate(fit: Fit) -> Iterator[_Candidate]:
    """Yield the readings of a filled frame. One that would lose an option is none."""
    sure = all(part.sure for part in fit.parts)
    # A cut through a word has a cost too: `9hp ac 14` is likelier than `9` and `hp ac`.
    cost = sum(part.cost + fit.tokens.splits_a_word(part.start) for part in fit.parts)
    flags = {part.kind for part in fit.parts if part.kind.startswith("--")}
    for reading in fit.frame.translate(fit):
        if flags.issubset(word for line in reading.lines for word in line):
            yield _Candidate(reading._replace(sure=reading.sure and sure), cost, fit)


@cache
def _slots(listed: str) -> list[_Slot]:
    names = filter(None, listed.split(", "))
    return [_Slot(name.removesuffix("+").split("|"), name.endswith("+")) for name in names]


def _has_room(frame: Frame, chosen: tuple[Part, ...], part: Part) -> bool:
    for slot in _slots(frame.needs) + _slots(frame.allows):
        if part.kind in slot.kinds:
            taken = [other.kind for other in chosen if other.kind in slot.kinds]
            is_said_again = part.kind in _REPEATABLE and set(taken) == {part.kind}
            return slot.repeats or not taken or is_said_again
    return part.kind in _ANYWHERE


def _meets_needs(frame: Frame, kinds: set[str]) -> bool:
    return not any(kinds.isdisjoint(slot.kinds) for slot in _slots(frame.needs))


# Several commands in one line


def _read_clauses(fitter: _Fitter, start: int = 0, previous: Fit | None = None) -> list[Reading]:
    """Return the readings that cut the line, from `start` on, into the fewest commands.

    Each must have exactly one reading, which is sure, as in `g3 takes 7 and is prone`.
    """
    if start == len(fitter.parts.tokens):
        return [Reading(())]
    readings = []
    for end in _cuts_after(fitter.parts, start):
        if clause := _clause(fitter, start, end, previous):
            rests = _read_clauses(fitter, end, clause.fit)
            readings += [Reading(clause.reading.lines + rest.lines) for rest in rests]
    fewest = min((len(reading.lines) for reading in readings), default=0)
    shortest = [reading for reading in dict.fromkeys(readings) if len(reading.lines) == fewest]
    return shortest[:_MOST_READINGS]


def _cuts_after(parts: Parts, start: int) -> list[int]:
    """Return where a command could end: after an `and` or a comma, or before a further name."""
    name_ends = {name.end for name in parts.of_kind("name") if name.start >= start}
    cuts = []
    for position in range(start + 1, len(parts.tokens)):
        begins_a_name = parts.at(position, "name") and not parts.tokens[position].glued
        has_a_name = any(end < position for end in name_ends)
        if parts.at(position - 1, "joint"):
            # `5 to g1 and g2 prone` may be about both.
            joins_names = begins_a_name and position - 1 in name_ends
            if not joins_names or parts.tokens[position - 1].text == ",":
                cuts.append(position)
        elif begins_a_name and has_a_name and position not in name_ends:
            cuts.append(position)
    return [*cuts, len(parts.tokens)]


def _clause(fitter: _Fitter, start: int, end: int, previous: Fit | None) -> _Candidate | None:
    """Return the one sure reading of the tokens from `start` up to `end`, if they have one."""
    fitter.parts.count_step()
    for borrowed in _borrowings(fitter.parts, start, previous):
        best = _best_of(fitter.candidates(start, end, borrowed))
        if len(best) == 1 and best[0].reading.sure:
            return best[0] if _may_follow(best[0].fit, previous, start) else None
    return None


def _borrowings(parts: Parts, start: int, previous: Fit | None) -> list[list[Part]]:
    """Return what a command may take from the one before it, in the order to try that in."""
    if previous is None:
        return [[]]
    if any(parts.at(place, "who") for place in parts.after(start, "filler")):
        return [previous.all(*_SHARED_VERBS), []]
    return [[part.get("who") for part in previous.all("who", "blow to")], []]


def _may_follow(fit: Fit, previous: Fit | None, start: int) -> bool:
    """Return whether a command stands for itself, and may not be a part of the one before it."""
    verb = fit.frame.command
    if verb in QUESTIONS or verb == "attack":  # `orc attacks odo, odo takes 7` is one blow
        return False
    if previous is None:
        return True
    if verb == "condition add" and previous.frame.command == "condition remove":
        return False  # `cure odo poison, wren blinded`
    if not any(who.start < start for who in fit.all("who")):
        return True
    if verb == previous.frame.command == "condition add":
        # In `g1 secretly dazed and prone for 2 rounds`, either term may hold for both.
        return not any(one.options() or one.has("duration") for one in (fit, previous))
    if verb == "damage":  # not `takes 5, 3 fire`, and not `prone, -2`
        return previous.frame.command != "damage" and fit.has("damage", "take")
    return verb in ("condition add", "condition remove")
