"""What the page says of one member of the party."""

from typing import NamedTuple

from hpcli.display.labels import status_notes, uses_left, verdict
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.conditions import conditions_in_force
from hpcli.rules.model.party import Creature, Party
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import is_dead, is_failing, life_points
from hpcli.rules.play.fight.outlook import turns_left
from hpcli.rules.play.harm.descriptions import describe_condition
from hpcli.rules.words import as_sentence, capital, count


class Gauge(NamedTuple):
    """A number and its maximum, such as HP or a counter."""

    label: str
    now: int
    most: int

    @property
    def percent(self) -> int:
        """How full its bar is. Only an empty gauge has an empty bar."""
        if self.now <= 0:
            return 0
        return max(100 * self.now // self.most, 1)


class ConditionLine(NamedTuple):
    """A condition with its terms, and what it means if the rules say."""

    text: str
    meaning: str


class Card(NamedTuple):
    """One hero, ally or summon. The dead have only a name and a state."""

    key: str
    name: str
    state: str
    pools: tuple[Gauge, ...] = ()
    death_points: Gauge | None = None
    time_to_live: str = ""  # such as "3 rounds"
    conditions: tuple[ConditionLine, ...] = ()
    flags: tuple[str, ...] = ()  # such as "Shield 4" or "Away"
    counters: tuple[Gauge, ...] = ()
    left_today: tuple[str, ...] | None = None  # None if it has no daily uses at all


def card_of(party: Party, creature: Creature) -> Card:
    """Return the card of a creature whose numbers the players may see."""
    card = Card(key=creature.key, name=creature.name, state=state_word(party.rules, creature))
    if is_dead(party.rules, creature):
        return card

    counters = []
    for name, counter in creature.counters.items():
        counters.append(Gauge(capital(name), counter.now, counter.max))
    turns = turns_left(party, creature)
    return card._replace(
        pools=_pools(party.rules, creature),
        death_points=_death_points(party.rules, creature),
        time_to_live=count(turns, "round") if turns else "",
        conditions=_conditions(party, creature),
        flags=_flags(party, creature),
        counters=tuple(counters),
        left_today=_left_today(party.rules, creature),
    )


def state_word(rules: Rules, creature: Creature) -> str:
    """Return the table's word for how a creature is, in lower case, such as `bloodied`."""
    word, _ = verdict(rules, creature)
    return word.lower()


def _pools(rules: Rules, creature: Creature) -> tuple[Gauge, ...]:
    """Return those of HP, LP and SP that a creature has."""
    pools = [Gauge("HP", creature.hp, creature.full_hp)]
    lp = life_points(rules, creature)
    if lp is not None and creature.max_lp:
        pools.append(Gauge("LP", lp, creature.max_lp))
    if creature.max_sp:
        pools.append(Gauge("SP", creature.sp, creature.max_sp))
    return tuple(pools)


def _death_points(rules: Rules, creature: Creature) -> Gauge | None:
    """Return a creature's Death Points, or None if it has none and is not about to gain any."""
    if not rules.death.points or not creature.nature.can_be_dying:
        return None
    if not creature.death_points and not is_failing(rules, creature):
        return None
    return Gauge("Death Points", creature.death_points, rules.death.points)


def _conditions(party: Party, creature: Creature) -> tuple[ConditionLine, ...]:
    """Return each condition as the table words it, with its meaning."""
    lines = []
    in_force = conditions_in_force(party.rules, creature)
    for stored, complete in zip(creature.conditions, in_force, strict=True):
        meaning = as_sentence(complete.means) if complete.means else ""
        lines.append(ConditionLine(describe_condition(party, stored), meaning))
    return tuple(lines)


def _flags(party: Party, creature: Creature) -> tuple[str, ...]:
    """Return the table's notes on a creature, apart from its conditions and counters."""
    bare = creature._replace(conditions=(), counters=FrozenMap())
    return tuple(capital(note) for note in status_notes(party, bare))


def _left_today(rules: Rules, creature: Creature) -> tuple[str, ...] | None:
    """Return the daily uses that are left, such as `Meal`, or None if there never are any."""
    if not creature.nature.recovers or not rules.daily_uses:
        return None
    uses = []
    for use, left in uses_left(rules, creature):
        words = capital(use)
        if left > 1:
            words += f" ({left})"
        uses.append(words)
    return tuple(uses)
