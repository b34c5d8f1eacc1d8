"""Rows that the copies of one foe share, such as `Goblin  1:2 2:7 3:5* 4:9`."""

from collections.abc import Hashable
from typing import NamedTuple

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead
from hpcli.rules.words import capital, split_number

from . import cells
from .economies import Economy
from .labels import acting_keys, verdict
from .layout import Cell, Glyphs
from .text import no_break


class Copy(NamedTuple):
    """A creature that may share a row."""

    creature: Creature
    stem: str  # its name without the number
    number: int
    acting: bool
    notes: str  # what its own row would show among the conditions


class Sharing:
    """Decides which creatures share a row, and what that row says of each."""

    def __init__(self, glyphs: Glyphs, party: Party, before: Party | None, keys: list[str]) -> None:
        """`keys` has those who need a row, in the order of the table."""
        self._party = party
        self._before = before
        self._keys = keys
        self._copies: dict[str, Copy] = {}
        acting = acting_keys(party)
        for key in keys:
            creature = party.creatures[key]
            stem, number = split_number(creature.name)
            if number is not None and self._may_share(creature):
                notes = cells.conditions(glyphs, party, creature).text
                self._copies[key] = Copy(creature, stem, number, key in acting, notes)

    def _may_share(self, creature: Creature) -> bool:
        """Return whether HP are all that there is to tell of a creature's health."""
        if creature.nature.can_be_dying or creature.nature.is_marker:
            return False
        return not is_dead(self._party.rules, creature)

    def groups(self, economy: Economy) -> list[list[str]]:
        """Return the keys of each row. A shared row stands where the first of its copies would."""
        groups: dict[Hashable, list[str]] = {}
        run = 0  # counts the runs of neighbours who are copies of one foe
        previous_stem = None
        for key in self._keys:
            copy = self._copies.get(key)
            stem = copy.stem if copy else None
            if stem != previous_stem:
                run += 1
            previous_stem = stem
            row = _row_of(copy, economy, run) if copy else key
            groups.setdefault(row, []).append(key)
        return list(groups.values())

    def stand_in(self, keys: list[str]) -> Creature:
        """Return the first of a row's copies, under the name that they have in common."""
        first = self._copies[keys[0]]
        return first.creature._replace(name=first.stem)

    def cell(self, keys: list[str]) -> Cell:
        """Return the number and the HP of each copy, with their conditions."""
        copies = sorted((self._copies[key] for key in keys), key=lambda copy: copy.number)
        all_notes = {copy.notes for copy in copies}
        are_alike = len(all_notes) == 1
        pieces = [self._piece(copy, names_conditions=not are_alike) for copy in copies]
        if are_alike and copies[0].notes:
            pieces.append(Cell(f" {copies[0].notes}", "cyan"))
        return _joined(pieces)

    def _piece(self, copy: Copy, *, names_conditions: bool) -> Cell:
        """Return a copy's number and HP, such as `3:5`. Where HP are secret, a word stands in."""
        creature = copy.creature
        health, colour = verdict(self._party.rules, creature)
        if creature.shows_hp:
            health = str(creature.hp)
        text = f"{copy.number}:{health}"
        if names_conditions and creature.conditions:
            names = [capital(condition.name) for condition in creature.conditions]
            text += no_break(f" ({', '.join(names)})")
        changed = False
        if self._before:
            changed = self._before.creatures.get(creature.key, creature) != creature
        return Cell(text, colour, changed)


def _row_of(copy: Copy, economy: Economy, run: int) -> Hashable:
    """Return a value that is equal for the copies that share a row. Those who are up stay apart."""
    kind = (copy.stem, copy.creature.nature.side, copy.acting)
    if economy == Economy.UNLIKE:
        return kind
    if economy == Economy.ALIKE:
        return kind, copy.notes
    if copy.notes:
        return copy.creature.key
    if economy == Economy.COPIES:
        return kind
    return kind, run


def _joined(pieces: list[Cell]) -> Cell:
    """Return one cell that is made of several."""
    texts = []
    for piece in pieces:
        texts.append(f"{piece.text}*" if piece.changed else piece.text)
    return Cell(" ".join(texts), pieces=pieces)
