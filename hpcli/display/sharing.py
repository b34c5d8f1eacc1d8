"""Rows that the copies of one foe share, such as `Goblin  1:2 2:7 3:5* 4:9`."""

from collections.abc import Hashable
from typing import NamedTuple

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead
from hpcli.rules.words import capital, split_number

from . import cells
from .density import Density
from .labels import acting_keys, verdict
from .layout import Cell
from .terminal import Screen
from .text import no_break


class Copy(NamedTuple):
    """A creature that may share a row."""

    creature: Creature
    stem: str  # its name without the number
    number: int
    acting: bool  # it is its turn
    notes: str  # what its own row would show among the conditions


class Sharing:
    """Decides which creatures share a row, and what that row says of each."""

    def __init__(self, screen: Screen, party: Party, before: Party | None, keys: list[str]) -> None:
        """`keys` has those who need a row, in the order of the table.

        `before` is the party before the last command. Copies that have changed since get a `*`.
        """
        self._party = party
        self._before = before
        self._keys = keys
        self._copies: dict[str, Copy] = {}
        acting = acting_keys(party)
        for key in keys:
            creature = party.creatures[key]
            stem, number = split_number(creature.name)
            if number is not None and self._may_share(creature):
                notes = cells.conditions(screen, party, creature).text
                self._copies[key] = Copy(creature, stem, number, key in acting, notes)

    def _may_share(self, creature: Creature) -> bool:
        """Return whether a creature may share a row: it is alive, and its health is only its HP."""
        if creature.nature.can_be_dying or creature.nature.is_marker:
            return False
        return not is_dead(self._party.rules, creature)

    def groups(self, density: Density) -> list[list[str]]:
        """Return a list for each row, with the keys of the creatures in that row.

        A shared row stands where the first of its copies would.
        """
        groups: dict[Hashable, list[str]] = {}
        run = 0  # counts the runs of neighbours who are copies of one foe
        previous_stem = None
        for key in self._keys:
            copy = self._copies.get(key)
            stem = copy.stem if copy else None
            if stem != previous_stem:
                run += 1
            previous_stem = stem
            row = _row_identity(copy, density, run) if copy else key
            groups.setdefault(row, []).append(key)
        return list(groups.values())

    def without_number(self, key: str) -> Creature:
        """Return a copy with no number in its name, as `Goblin` for Goblin 2, to label its row."""
        copy = self._copies[key]
        return copy.creature._replace(name=copy.stem)

    def cell(self, keys: list[str]) -> Cell:
        """Return one cell with the number and the HP of each copy, such as `1:2 2:7`.

        Conditions come once at the end if all have the same, and otherwise after each copy.
        """
        copies = sorted((self._copies[key] for key in keys), key=lambda copy: copy.number)
        all_notes = {copy.notes for copy in copies}
        are_alike = len(all_notes) == 1
        pieces = [self._piece(copy, with_conditions=not are_alike) for copy in copies]
        if are_alike and copies[0].notes:
            pieces.append(Cell(f" {copies[0].notes}", "cyan"))
        return _joined(pieces)

    def _piece(self, copy: Copy, *, with_conditions: bool) -> Cell:
        """Return a copy's number and HP, such as `3:5`. Where HP are secret, a word stands in."""
        creature = copy.creature
        health, colour = verdict(self._party.rules, creature)
        if creature.shows_hp:
            health = str(creature.hp)
        text = f"{copy.number}:{health}"
        if with_conditions and creature.conditions:
            names = [capital(condition.name) for condition in creature.conditions]
            text += no_break(f" ({', '.join(names)})")
        changed = False
        if self._before:
            earlier = self._before.creatures.get(creature.key)
            changed = earlier is not None and earlier != creature
        return Cell(text, colour, changed)


def _row_identity(copy: Copy, density: Density, run: int) -> Hashable:
    """Return a value that is equal for the copies that share a row at this density.

    `run` is a number that adjacent copies of one foe have in common. Copies whose turn it is never
    share with those who are waiting.
    """
    kind = (copy.stem, copy.creature.nature.side, copy.acting)
    if density == Density.SHARE_ALL_COPIES:
        return kind
    if density == Density.SHARE_SAME_CONDITIONS:
        return kind, copy.notes
    if copy.notes:
        return copy.creature.key  # it has a row to itself
    if density == Density.SHARE_SCATTERED_COPIES:
        return kind
    return kind, run


def _joined(pieces: list[Cell]) -> Cell:
    """Return one cell that is made of several."""
    texts = []
    for piece in pieces:
        texts.append(f"{piece.text}*" if piece.changed else piece.text)
    return Cell(" ".join(texts), pieces=tuple(pieces))
