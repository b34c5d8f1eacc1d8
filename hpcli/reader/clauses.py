"""Several commands in one line, as in `d odo 8 brannoc 5` and `g3 takes 7 and is prone`."""

from .fit import Fit, Reading
from .fitting import Candidate, Fitter, best_of
from .frames import QUESTIONS
from .parts import Part

# A command that has only a name and an amount takes such a verb from the one before it.
_SHARED_VERBS = ("damage", "take", "lose", "heal", "shield")
_MOST_READINGS = 3  # a few are enough to show that a line is ambiguous


def read_clauses(fitter: Fitter, start: int = 0, previous: Fit | None = None) -> list[Reading]:
    """Return the readings that cut the line, from `start` on, into the fewest commands.

    Each command must have exactly one reading, which is sure.
    """
    if start == len(fitter.parts.tokens):
        return [Reading(())]
    readings = []
    for end in _cuts_after(fitter, start):
        if clause := _clause(fitter, start, end, previous):
            for rest in read_clauses(fitter, end, clause.fit):
                readings.append(Reading(clause.reading.lines + rest.lines))
    fewest = min((len(reading.lines) for reading in readings), default=0)
    shortest = [reading for reading in dict.fromkeys(readings) if len(reading.lines) == fewest]
    return shortest[:_MOST_READINGS]


def _cuts_after(fitter: Fitter, start: int) -> list[int]:
    """Return where a command could end: after an `and` or a comma, or before a further name."""
    parts = fitter.parts
    names = [name for name in parts.of_kind("name") if name.start >= start]
    cuts = []
    for position in range(start + 1, len(parts.tokens)):
        begins_a_name = parts.has_at(position, "name") and not parts.tokens[position].glued
        follows_a_name = any(name.end == position for name in names)
        has_a_name = any(name.end < position for name in names)
        if parts.has_at(position - 1, "joint"):
            # `5 to g1 and g2 prone` may be about both.
            joins_names = begins_a_name and any(name.end == position - 1 for name in names)
            if not joins_names or parts.tokens[position - 1].text == ",":
                cuts.append(position)
        elif begins_a_name and has_a_name and not follows_a_name:
            cuts.append(position)
    return [*cuts, len(parts.tokens)]


def _clause(fitter: Fitter, start: int, end: int, previous: Fit | None) -> Candidate | None:
    """Return the one sure reading of the tokens from `start` up to `end`, if they have one."""
    fitter.parts.count_step()
    for borrowed in _borrowings(fitter, start, previous):
        best = best_of(fitter.candidates(start, end, borrowed))
        if len(best) == 1 and best[0].reading.sure:
            return best[0] if _may_follow(best[0].fit, previous, start) else None
    return None


def _borrowings(fitter: Fitter, start: int, previous: Fit | None) -> list[list[Part]]:
    """Return what a command may take from the one before it, in the order to try that in."""
    if previous is None:
        return [[]]
    if any(fitter.parts.has_at(place, "who") for place in fitter.parts.after(start, "filler")):
        return [previous.all(*_SHARED_VERBS), []]
    return [[part.get("who") for part in previous.all("who", "blow to")], []]


def _may_follow(fit: Fit, previous: Fit | None, start: int) -> bool:
    """Return whether a command stands for itself, and may not be a part of the one before it."""
    command = fit.frame.command
    if command in QUESTIONS:
        return False
    if previous is None:
        return True
    if command == "condition add" and previous.frame.command == "condition remove":
        return False  # `cure odo poison, wren blinded`
    if not any(who.start < start for who in fit.all("who")):
        return True
    if command == previous.frame.command == "condition add":
        # In `g1 secretly dazed and prone for 2 rounds`, either term may hold for both.
        return not any(one.options() or one.has("duration") for one in (fit, previous))
    if command == "damage":  # not `takes 5, 3 fire`, and not `prone, -2`
        return previous.frame.command != "damage" and fit.has("damage", "take")
    return command in ("condition add", "condition remove")
