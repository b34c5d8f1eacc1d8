"""Several commands in one line, as in `d odo 8 brannoc 5` and `g3 takes 7 and is prone`."""

from typing import NamedTuple

from .fit import Fit, Reading
from .fitting import Candidate, Fitter, cheapest
from .frames import ALONE_ONLY
from .parts import Part
from .vocabulary.words import VERBS

# A command may begin at one of these without an `and` or a comma before it.
_OPENERS = ("who", "state", "plus", "minus")
# A command with one of these says for itself what happens, and borrows no verb.
_OWN_VERBS = {*VERBS, "is", "not", "plus", "minus", "endturn", "ending", "dead"}


class _Loan(NamedTuple):
    """What the next command in a line may share with the last."""

    who: tuple[Part, ...] = ()
    verbs: tuple[Part, ...] = ()
    negations: tuple[Part, ...] = ()
    removes: bool = False  # the last command ended a condition
    has_actor: bool = False


class Clauses:
    """Reads a line as a row of commands, each of which must have exactly one reading."""

    def __init__(self, fitter: Fitter) -> None:
        self._fitter = fitter
        self._parts = fitter.parts
        self._length = len(fitter.parts.tokens)
        self._known: dict[tuple[int, _Loan], list[list[Reading]]] = {}

    def readings(self) -> list[Reading]:
        """Return the readings that cut the line into the fewest commands."""
        rows = self._rows_from(0, _Loan())
        fewest = min(map(len, rows), default=0)
        readings = []
        for row in rows:
            if len(row) == fewest:
                lines = [line for reading in row for line in reading.lines]
                readings.append(Reading(tuple(lines)))
        return readings

    def _rows_from(self, start: int, loan: _Loan) -> list[list[Reading]]:
        """Return each way to read the rest of the line, after a command that offers this loan."""
        if start == self._length:
            return [[]]
        if (start, loan) not in self._known:
            rows = []
            for end in self._cuts_after(start):
                if clause := self._clause(start, end, loan):
                    for rest in self._rows_from(end, _loan_of(clause.fit)):
                        rows.append([clause.reading, *rest])
            self._known[start, loan] = _distinct(rows)
        return self._known[start, loan]

    def _cuts_after(self, start: int) -> list[int]:
        """Return the positions at which the command that begins at `start` could end."""
        cuts = []
        for position in range(start + 1, self._length):
            follows_joint = self._parts.at(position - 1, "joint")
            if self._parts.tokens[position].glued and not follows_joint:
                continue
            kinds = {part.kind for part in self._parts.at(position)}
            if follows_joint or not kinds.isdisjoint(_OPENERS):
                cuts.append(position)
        return [*cuts, self._length]

    def _clause(self, start: int, end: int, loan: _Loan) -> Candidate | None:
        """Return the one reading of a stretch, which may share the last command's verb or who."""
        self._parts.count_step()
        for borrowed in self._borrowings(start, end, loan):
            best = cheapest(self._fitter.candidates(start, end, borrowed))
            if len(best) == 1 and best[0].reading.sure:
                fit = best[0].fit
                if _may_need_the_verb(fit, loan) or self._may_be_an_object(fit, start):
                    return None
                return best[0] if self._may_be_one_of_several(fit, end) else None
        return None

    def _may_be_an_object(self, fit: Fit, start: int) -> bool:
        """Return whether a bare name may belong to the last command, as in `g1 flees the troll`."""
        own_kinds = {part.kind for part in fit.parts if part.start >= start}
        is_bare_name = own_kinds <= {"who", "filler", "joint"}
        before = start - 1
        while self._parts.at(before, "filler"):
            before -= 1
        return is_bare_name and not self._parts.at(before, "joint")

    def _may_be_one_of_several(self, fit: Fit, end: int) -> bool:
        """Return whether a command may share its line.

        With no `and` or comma after it, it must be plainly whole: `odo is quite prone` does not
        begin with `odo is quite`, nor `rest of the orcs take 2` with `rest`.
        """
        if fit.frame.command in ALONE_ONLY:
            return False
        if end == self._length or self._parts.at(end - 1, "joint"):
            return True
        has_unknown_word = any(part.find("unknown") for part in fit.parts)
        names_somebody = any(part.find("who") for part in fit.parts)
        return names_somebody and not has_unknown_word

    def _borrowings(self, start: int, end: int, loan: _Loan) -> list[tuple[Part, ...]]:
        """Return what a stretch may borrow from the last command, in the order to try it in."""
        kinds: set[str] = set()
        for position in range(start, end):
            kinds.update(part.kind for part in self._parts.at(position))
        stands_alone = not kinds.isdisjoint(_OWN_VERBS)
        if self._parts.at(start, "who") or not loan.who:
            return [()] if stands_alone else [loan.verbs, ()]
        if stands_alone:
            # In `g1 hits odo for 5 and dies`, it is not Odo who dies.
            return [()] if loan.has_actor else [loan.who, ()]
        # `cure odo of poison and curse` must not go on to curse him.
        with_verbs = (*loan.who, *loan.verbs, *loan.negations)
        return [with_verbs] if loan.removes else [with_verbs, loan.who]


def _may_need_the_verb(fit: Fit, loan: _Loan) -> bool:
    """Return whether a bare number may go with the last verb, as in `gains a level and 8 xp`."""
    if not loan.verbs or fit.has(*_OWN_VERBS):
        return False
    return any(not part.get("amount").sign for part in fit.all("change", "quantity"))


def _loan_of(fit: Fit) -> _Loan:
    return _Loan(
        who=tuple(fit.all("who")),
        verbs=tuple(fit.all(*VERBS)),
        negations=tuple(fit.all("not")),
        removes=fit.frame.command == "condition remove",
        has_actor=fit.has("actor"),
    )


def _distinct(rows: list[list[Reading]]) -> list[list[Reading]]:
    """Return the rows without repeats, and no more of them than a doubt needs."""
    distinct = {tuple(row): row for row in sorted(rows, key=len)}
    return list(distinct.values())[:3]
