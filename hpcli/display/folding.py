"""Which creatures lose their row in the table, and the lines under it that list them."""

from collections.abc import Callable, Iterator

from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.states import is_dead, is_retired
from hpcli.rules.words import capital, list_names

from .density import Density, shown_supplies
from .labels import acting_keys, supplies_line, timers_line, verdict
from .sentences import Sentence
from .terminal import HANGING_INDENT, Screen
from .text import no_break

_MOST_LISTED = 14


class Folding:
    """Decides who has a row in the table.

    Dead foes and those who are away have none. Where the screen is short, living foes are folded
    into one line as well, starting with those who matter least now.
    """

    def __init__(self, screen: Screen, party: Party, before: Party | None, keys: list[str]) -> None:
        """`keys` has every creature, in the order of the table.

        `before` is the party before the last command, if there was one. Foes who have changed
        since then are the last to lose their rows.
        """
        self._screen = screen
        self._party = party
        self._before = before
        self._keys = keys
        self._separator = f" {screen.glyphs.dot} "
        self._dead = self._dead_foes()
        self._foldable = self._foldable_foes()  # the last of them is the next to be folded
        self._folded: set[str] = set()

    def _dead_foes(self) -> dict[str, Creature]:
        """Return the dead foes who lose their rows, by key.

        If all whose turn it is are dead, one keeps a row, so that the table can point at the turn.
        """
        party = self._party
        dead = {}
        for key in self._keys:
            creature = party.creatures[key]
            if creature.nature.side == "foes" and is_dead(party.rules, creature):
                dead[key] = creature
        if party.fight and acting_keys(party).issubset(dead):
            dead.pop(party.fight.turn, None)
        return dead

    def _foldable_foes(self) -> list[str]:
        """Return the keys of the foes who may be folded, with those who matter most first.

        Those who have just changed matter most, then those who are acting, then the next to act.
        """
        party = self._party
        acting = acting_keys(party)
        current_place = 0
        if party.fight and party.fight.turn:
            current_place = self._keys.index(party.fight.turn)
        ranks = {}
        for place, key in enumerate(self._keys):
            creature = party.creatures[key]
            if creature.nature.side != "foes" or creature.away or key in self._dead:
                continue
            turns_to_wait = (place - current_place) % len(self._keys)
            if turns_to_wait == 0 and key in acting:
                continue  # whoever has the turn keeps a row
            is_unchanged = not self._has_changed(key)
            is_waiting = key not in acting
            ranks[key] = (is_unchanged, is_waiting, turns_to_wait)  # False sorts first
        return sorted(ranks, key=lambda key: ranks[key])

    def _has_changed(self, key: str) -> bool:
        """Return whether the command changed a creature. A newcomer does not count as changed."""
        if self._before is None or key not in self._before.creatures:
            return False
        return self._before.creatures[key] != self._party.creatures[key]

    def keep_at_most(self, foes: int) -> None:
        """Fold foes into the footer until at most this many who could be folded have a row."""
        while len(self._foldable) > max(foes, 0):
            self._fold_one()

    def fold_to_fit(self, row_height: Callable[[str], int], room: int) -> None:
        """Fold foes until the rows and the footer fit in `room` lines, or none is left to fold.

        `row_height` returns the number of lines in a creature's row, given its key.
        """
        while self._foldable and self._height(row_height) > room:
            self._fold_one()

    def _fold_one(self) -> None:
        """Move the foe who matters least from its row to the footer."""
        self._folded.add(self._foldable.pop())

    def _height(self, row_height: Callable[[str], int]) -> int:
        """Return how many lines the rows and the footer take now."""
        height = sum(row_height(key) for key in self.keys_with_rows())
        return height + self.footer_height(Density.TIGHT_TITLES_AND_FOOTER)

    def footer_height(self, density: Density) -> int:
        """Return how many lines the footer takes."""
        return sum(self._paragraph_height(line.text) for line in self.footer(density))

    def _paragraph_height(self, text: str) -> int:
        if self._screen.measure(text) <= self._screen.width:
            return 1
        return self._screen.height_of(text, self._screen.width - HANGING_INDENT)

    def keys_with_rows(self) -> list[str]:
        """Return the keys of those who have a row, in the order of the table."""
        keys = []
        for key in self._keys:
            if key in self._dead or key in self._folded or self._party.creatures[key].away:
                continue
            keys.append(key)
        return keys

    def footer(self, density: Density) -> Iterator[Sentence]:
        """Yield the lines under the table: those who have no row, then supplies and timers.

        A tightly packed table joins them into one paragraph, if that takes fewer lines.
        """
        if self._folded:
            yield Sentence(f"Also: {self._list_folded()}", "magenta")
        lines = list(self._absent_and_resources(density))
        if density >= Density.TIGHT_TITLES_AND_FOOTER and len(lines) > 1:
            joined = self._separator.join(line.text for line in lines)
            height_apart = sum(self._paragraph_height(line.text) for line in lines)
            if self._paragraph_height(joined) < height_apart:
                lines = [Sentence(joined)]
        yield from lines

    def _absent_and_resources(self, density: Density) -> Iterator[Sentence]:
        """Yield a line for the dead foes, one for those away, and one for supplies and timers."""
        party = self._party
        if self._dead:
            dead_names = [foe.name for foe in self._dead.values()]
            yield Sentence(f"Dead: {list_names(dead_names)}", "dim")

        away_names = []
        for creature in party.creatures.values():
            if creature.away and not is_retired(party.rules, creature):
                away_names.append(creature.name)
        if away_names:
            yield Sentence(f"Away: {list_names(away_names)}", "dim")

        resources = []
        if supplies := shown_supplies(party, density):
            resources.append(supplies_line(party._replace(supplies=supplies)))
        if party.timers:
            resources.append(timers_line(party))
        if resources:
            yield Sentence(self._separator.join(resources))

    def _list_folded(self) -> str:
        """Return a summary of each of the first folded foes, and a count of the rest."""
        foes = [foe for key, foe in self._party.creatures.items() if key in self._folded]
        summaries = [self._summary(foe) for foe in foes[:_MOST_LISTED]]
        unlisted = len(foes) - _MOST_LISTED
        if unlisted > 0:
            summaries.append(f"and {unlisted} more")
        return self._separator.join(summaries)

    def _summary(self, foe: Creature) -> str:
        """Return a foe's name, health and conditions, such as `Goblin 2: 3/7* Prone`."""
        if foe.shows_hp:
            health = f"{foe.hp}/{foe.full_hp}"
        else:
            health, _ = verdict(self._party.rules, foe)
        if self._has_changed(foe.key):
            health += "*"
        words = [f"{foe.name}:", health]
        for condition in foe.conditions:
            words.append(capital(condition.name))
        return no_break(" ".join(words))
