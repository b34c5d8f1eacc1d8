"""Which creatures lose their row in the table, and the lines under it that tell of them."""

from collections.abc import Iterator, Mapping

from hpcli.rules.model import order
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead, is_retired
from hpcli.rules.words import capital, list_names

from .labels import supplies_line, timers_line, verdict
from .sentences import Sentence
from .terminal import Screen
from .text import no_break

_MOST_LISTED = 14


class Folding:
    """Dead foes and the away always go. Where lines are short, so do the foes who matter least now."""

    def __init__(self, screen: Screen, party: Party, before: Party | None, keys: list[str]) -> None:
        self._screen, self._party, self._before, self._keys = screen, party, before, keys
        up = set(order.acting(party.creatures, party.fight)) if party.fight else set()
        foes = [key for key in keys if party.creatures[key].nature.side == "foes"]
        self._dead = dict.fromkeys(
            key for key in foes if is_dead(party.rules, party.creatures[key])
        )
        if party.fight:
            self._dead.pop(party.fight.turn, None)  # the marker has to stand somewhere
        now = keys.index(party.fight.turn) if party.fight and party.fight.turn else 0
        wait = {key: (place - now) % len(keys) for place, key in enumerate(keys)}
        living = (
            key
            for key in foes
            if key not in self._dead
            and not party.creatures[key].away
            and (wait[key] or key not in up)
        )
        self._foldable = sorted(
            living, key=lambda key: (not self._changed(key), key not in up, wait[key])
        )
        self._folded: set[str] = set()
        self._away = {key: c for key, c in party.creatures.items() if c.away}

    def _changed(self, key: str) -> bool:
        creature = self._party.creatures[key]
        return self._before is not None and self._before.creatures.get(key, creature) != creature

    def candidates(self, room: int | None) -> list[str]:
        """Who could have a row in so many lines."""
        while room is not None and len(self._foldable) > max(room, 0):
            self._folded.add(self._foldable.pop())
        return self.shown()

    def fit(self, heights: Mapping[str, int], room: int) -> None:
        def height() -> int:
            below = sum(
                self._screen.height_of(line.text, self._screen.width - 2) for line in self.lines()
            )
            return below + sum(heights[key] for key in self.shown())

        while self._foldable and height() > room:
            self._folded.add(self._foldable.pop())

    def shown(self) -> list[str]:
        return [
            key
            for key in self._keys
            if not (key in self._dead or key in self._folded or key in self._away)
        ]

    def lines(self) -> Iterator[Sentence]:
        creatures = self._party.creatures
        if folded := [creature for key, creature in creatures.items() if key in self._folded]:
            more = len(folded) - _MOST_LISTED
            told = [*map(self._brief, folded[:_MOST_LISTED]), *[f"and {more} more"] * (more > 0)]
            yield Sentence(f"Also: {f' {self._screen.glyphs.dot} '.join(told)}", "magenta")
        if self._dead:
            yield Sentence(f"Dead: {list_names(creatures[key].name for key in self._dead)}", "dim")

        if away := [c.name for c in self._away.values() if not is_retired(self._party.rules, c)]:
            yield Sentence(f"Away: {list_names(away)}", "dim")
        if carried := [
            line for line in (supplies_line(self._party), timers_line(self._party)) if line
        ]:
            yield Sentence(f" {self._screen.glyphs.dot} ".join(carried))

    def _brief(self, foe: Creature) -> str:
        health = f"{foe.hp}/{foe.full_hp}" if foe.shows_hp else verdict(self._party.rules, foe)[0]
        conditions = (capital(condition.name) for condition in foe.conditions)
        return no_break(
            " ".join([f"{foe.name}:", health + "*" * self._changed(foe.key), *conditions])
        )
