"""The party and everything in it, as immutable records."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, get_args

from hpcli.rules.dice.amounts import MAX_NUMBER, Amount
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.schema.kinds import (
    Choice,
    ListOf,
    MapOf,
    Pool,
    amount,
    flag,
    natural,
    one_die,
    positive,
    signed,
    text,
    title,
    word,
)
from hpcli.rules.schema.records import Record
from hpcli.rules.words import fold

from .roles import CHARACTER, FOE, Nature
from .settings import Rules, condition_name

Refill = Literal["turn", "breath", "recoup", "rest", "day", "never"]


class Condition(NamedTuple):
    name: Annotated[str, condition_name] = ""
    damage: Annotated[Amount | None, amount] = None
    type: Annotated[str | None, word] = None
    turns: Annotated[int | None, positive] = None
    until_start: Annotated[str | None, text] = None
    until_end: Annotated[str | None, text] = None
    # Set once the `until_end` creature begins a turn: one that was already under way does not count.
    ending: Annotated[bool | None, flag] = None

    @property
    def timed(self) -> bool:
        return bool(self.turns or self.until_start or self.until_end)

    @property
    def awaited(self) -> tuple[str, ...]:
        """The keys of those whose turn ends it."""
        return tuple(key for key in (self.until_start, self.until_end) if key)


class Counter(NamedTuple):
    now: Annotated[int, Pool("max")] = 0
    max: Annotated[int, natural] = 0
    refill: Annotated[Refill, Choice(*get_args(Refill))] = "rest"


_CONDITIONS = ListOf(Record(Condition(), required="name", shorthand=True))
_COUNTERS = MapOf(Record(Counter(), required="max", shorthand=True))


class Creature(NamedTuple):
    """A character or a foe."""

    key: str = ""
    foe: bool = False  # whether it stands under [foes]; the rules ask its `nature`
    veiled: bool = False  # in the players' party: its numbers are stand-ins
    name: Annotated[str, title] = ""
    level: Annotated[int, positive] = 1
    hit_die: Annotated[str, one_die] = "d6"
    cha: Annotated[int, signed] = 0
    awr: Annotated[int, signed] = 0
    hp: Annotated[int, Pool("max_hp")] = 1
    max_hp: Annotated[int, positive] = 1
    lp: Annotated[int | None, Pool("max_lp", least=-MAX_NUMBER)] = None
    max_lp: Annotated[int | None, positive] = None
    sp: Annotated[int, Pool("max_sp")] = 0
    max_sp: Annotated[int, natural] = 0
    shield: Annotated[int, natural] = 0
    death_points: Annotated[int, natural] = 0
    conditions: Annotated[tuple[Condition, ...], _CONDITIONS] = ()
    used_today: Annotated[tuple[str, ...], ListOf(word)] = ()
    dead: Annotated[bool, flag] = False
    slap_pending: Annotated[int | None, natural] = None
    slap_by: Annotated[str | None, text] = None
    mutations: Annotated[tuple[str, ...], ListOf(text)] = ()
    pounds_gained: Annotated[int, natural] = 0
    immune: Annotated[tuple[str, ...], ListOf(word)] = ()
    resist: Annotated[tuple[str, ...], ListOf(word)] = ()
    vulnerable: Annotated[tuple[str, ...], ListOf(word)] = ()
    affinity: Annotated[tuple[str, ...], ListOf(word)] = ()
    absorb: Annotated[Mapping[str, int], MapOf(natural)] = FrozenMap()
    reduction: Annotated[int, natural] = 0
    threshold: Annotated[int, natural] = 0
    counters: Annotated[Mapping[str, Counter], _COUNTERS] = FrozenMap()
    hidden: Annotated[bool, flag] = False
    group: Annotated[str | None, text] = None
    own: Mapping[str, Any] = FrozenMap()  # the user's own keys

    @property
    def section(self) -> str:
        return "foes" if self.foe else "characters"

    @property
    def nature(self) -> Nature:
        return FOE if self.foe else CHARACTER

    @property
    def bloodied(self) -> bool:
        return 2 * self.hp <= self.max_hp

    @property
    def hit_dice(self) -> Amount:
        return parse_amount(f"{self.level}{self.hit_die}")

    def has(self, condition: str) -> bool:
        return any(fold(held.name) == fold(condition) for held in self.conditions)

    def times_used(self, use: str) -> int:
        return sum(fold(used) == fold(use) for used in self.used_today)


class Clock(NamedTuple):
    day: Annotated[int, natural] = 1
    minutes: Annotated[int, natural] = 0


class Fight(NamedTuple):
    round: Annotated[int, positive] = 1
    turn: Annotated[str, text] = ""
    order: Annotated[tuple[str, ...], ListOf(text)] = ()
    surprised: Annotated[tuple[str, ...] | None, ListOf(text)] = None
    # Who is still to act this round, stored only while that is not simply the rest of the order.
    waiting: Annotated[tuple[str, ...] | None, ListOf(text)] = None
    # This round's newcomers, until they act.
    joined: Annotated[tuple[str, ...] | None, ListOf(text)] = None
    initiative: Annotated[Mapping[str, int], MapOf(signed, spell=str)] = FrozenMap()


class Layout(NamedTuple):
    """The party file's `[table]`."""

    columns: Annotated[tuple[str, ...], ListOf(text)] = ()


class Party(NamedTuple):
    """All that a party file says. `creatures` holds the characters, then the foes, in file order."""

    name: str = ""
    rules: Rules = Rules()
    clock: Clock = Clock()
    creatures: Mapping[str, Creature] = FrozenMap()
    fight: Fight | None = None
    table: Layout = Layout()
    format: int = 1
    overrides: Mapping[str, Any] = FrozenMap()  # `[rules]` as it is written

    @property
    def characters(self) -> dict[str, Creature]:
        return {key: creature for key, creature in self.creatures.items() if not creature.foe}

    @property
    def foes(self) -> dict[str, Creature]:
        return {key: creature for key, creature in self.creatures.items() if creature.foe}
