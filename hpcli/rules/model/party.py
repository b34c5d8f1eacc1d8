"""The party and everything in it, as immutable records."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple, NewType, get_args

from hpcli.rules.dice.amounts import MAX_NUMBER, Amount
from hpcli.rules.dice.notation import parse_amount
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.schema.kinds import (
    Choice,
    ListOf,
    Location,
    MapOf,
    Since,
    SinceFor,
    UpToMaximum,
    amount,
    flag,
    natural,
    one_die,
    positive,
    signed,
    text,
    title,
    word,
    wrong,
)
from hpcli.rules.schema.records import Record
from hpcli.rules.words import fold, listing

from .afflictions import AFFLICTIONS, NO_EFFECTS, Affliction
from .clock import Clock, Timer
from .roles import NATURES, Nature, Role
from .settings import Rules, condition_name

Refill = Literal["turn", "breath", "recoup", "rest", "day", "never"]
Recharge = NewType("Recharge", str)  # the faces of a d6 that refill a counter, such as "5-6"
Moment = Literal["turn", "hit", "bloodied", "down"]


def _recharge(value: object, at: Location) -> Recharge:
    faces = re.fullmatch(r"\s*([1-6])(?:\s*[-\u2013]\s*([1-6]))?\s*", str(value))
    if not faces or (faces[2] or "6") < faces[1]:
        raise wrong(value, 'faces of a d6, such as "5-6"')
    return Recharge("-".join(filter(None, faces.groups())))


def _points_but(value: object, at: Location) -> int | str:
    """A number, or one with exceptions such as `5/fire`."""
    if not (isinstance(value, str) and "/" in value):
        return natural(value, at)
    points, *exceptions = value.split("/")
    return "/".join([str(natural(points, at)), *(word(exception, at) for exception in exceptions)])


_NEW = Since(2)
_EXCEPTIONS = SinceFor(2, lambda value: "/" in str(value))
_LISTED_EXCEPTIONS = _EXCEPTIONS._replace(inert=True)
_REFILL = Choice(*get_args(Refill), otherwise=(_recharge, 'faces of a d6 such as "5-6"'))


class Condition(NamedTuple):
    name: Annotated[str, condition_name] = ""
    level: Annotated[int | None, positive, _NEW] = None
    damage: Annotated[Amount | None, amount] = None
    type: Annotated[str | None, word] = None
    heals: Annotated[Amount | None, amount, _NEW] = None
    unless: Annotated[tuple[str, ...] | None, ListOf(word), _NEW] = None
    # Set by damage of an `unless` type, and cleared as the creature's turn starts.
    stopped: Annotated[bool | None, flag, _NEW] = None
    max_hp: Annotated[int | None, signed, _NEW] = None
    turns: Annotated[int | None, positive] = None
    until_start: Annotated[str | None, text] = None
    until_end: Annotated[str | None, text] = None
    # Set once the `until_end` creature begins a turn: one that was already under way does not count.
    ending: Annotated[bool | None, flag] = None
    until_rest: Annotated[bool | None, flag, _NEW] = None
    until: Annotated[Clock | None, Record(Clock(), required="day"), _NEW] = None

    @property
    def timed(self) -> bool:
        """Whether it goes by turns."""
        return bool(self.turns or self.until_start or self.until_end)

    @property
    def awaited(self) -> tuple[str, ...]:
        """The keys of those whose turn ends it."""
        return tuple(key for key in (self.until_start, self.until_end) if key)

    @property
    def affliction(self) -> Affliction:
        return AFFLICTIONS.get(self.name, NO_EFFECTS)


class Counter(NamedTuple):
    now: Annotated[int, UpToMaximum("max")] = 0
    max: Annotated[int, natural] = 0
    refill: Annotated[Refill | Recharge, _REFILL, SinceFor(2, lambda value: value[0].isdigit())] = (
        "rest"
    )

    @property
    def recharges_on(self) -> range:
        faces = self.refill
        return range(int(faces[0]), int(faces[-1]) + 1) if faces[0].isdigit() else range(0)


class Reminders(NamedTuple):
    """What to tell the game master, at each `Moment`."""

    turn: Annotated[str | None, text] = None
    hit: Annotated[str | None, text] = None
    bloodied: Annotated[str | None, text] = None
    down: Annotated[str | None, text] = None


_CONDITIONS = ListOf(Record(Condition(), required="name", shorthand="name"))
_COUNTERS = MapOf(Record(Counter(), required="max", shorthand="max"))
_REMINDERS = Record(Reminders(), shorthand="turn", strict=True)


class Creature(NamedTuple):
    """A character or a foe."""

    key: str = ""
    foe: bool = False  # whether it stands under [foes]; the rules ask its `nature`
    veiled: bool = False  # in the players' party: its numbers are stand-ins
    name: Annotated[str, title] = ""
    role: Annotated[Role | None, Choice(*NATURES), _NEW] = None  # None is the usual one of its side
    summoned_by: Annotated[str | None, text, _NEW] = None
    away: Annotated[bool, flag, _NEW] = False
    level: Annotated[int, positive] = 1
    hit_die: Annotated[str, one_die] = "d6"
    cha: Annotated[int, signed] = 0
    awr: Annotated[int, signed] = 0
    acts_at: Annotated[int | None, signed, _NEW] = None
    hp: Annotated[int, UpToMaximum("max_hp", in_force="full_hp")] = 1
    max_hp: Annotated[int, positive] = 1
    lp: Annotated[int | None, UpToMaximum("max_lp", least=-MAX_NUMBER)] = None
    max_lp: Annotated[int | None, positive] = None
    sp: Annotated[int, UpToMaximum("max_sp")] = 0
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
    immune: Annotated[tuple[str, ...], ListOf(word), _LISTED_EXCEPTIONS] = ()
    resist: Annotated[tuple[str, ...], ListOf(word), _LISTED_EXCEPTIONS] = ()
    vulnerable: Annotated[tuple[str, ...], ListOf(word), _LISTED_EXCEPTIONS] = ()
    affinity: Annotated[tuple[str, ...], ListOf(word), _LISTED_EXCEPTIONS] = ()
    absorb: Annotated[Mapping[str, int], MapOf(natural), _LISTED_EXCEPTIONS] = FrozenMap()
    reduction: Annotated[int | str, _points_but, _EXCEPTIONS] = 0
    threshold: Annotated[int | str, _points_but, _EXCEPTIONS] = 0
    counters: Annotated[Mapping[str, Counter], _COUNTERS] = FrozenMap()
    remind: Annotated[Reminders | None, _REMINDERS, _NEW] = None
    hidden: Annotated[bool, flag] = False
    group: Annotated[str | None, text] = None
    own: Mapping[str, Any] = FrozenMap()  # the user's own keys

    @property
    def section(self) -> str:
        return "foes" if self.foe else "characters"

    @property
    def nature(self) -> Nature:
        return NATURES[self.role_in_force]

    @property
    def role_in_force(self) -> Role:
        return self.role or ("foe" if self.foe else "hero")

    @property
    def shows_hp(self) -> bool:
        return not self.veiled and not self.nature.is_marker

    @property
    def full_hp(self) -> int:
        """The maximum in force, which a condition may change."""
        if not self.conditions:
            return self.max_hp
        return min(
            max(self.max_hp + sum(held.max_hp or 0 for held in self.conditions), 1), MAX_NUMBER
        )

    @property
    def bloodied(self) -> bool:
        return 2 * self.hp <= self.full_hp

    @property
    def hit_dice(self) -> Amount:
        return parse_amount(f"{self.level}{self.hit_die}")

    def has(self, condition: str) -> bool:
        return any(fold(held.name) == fold(condition) for held in self.conditions)

    def times_used(self, use: str) -> int:
        return sum(fold(used) == fold(use) for used in self.used_today)


class Fight(NamedTuple):
    round: Annotated[int, positive] = 1
    turn: Annotated[str, text] = ""
    order: Annotated[tuple[str, ...], ListOf(text)] = ()
    surprised: Annotated[tuple[str, ...] | None, ListOf(text)] = None
    # Who is still to act this round, stored only while that is not simply the rest of the order.
    waiting: Annotated[tuple[str, ...] | None, ListOf(text)] = None
    # This round's newcomers, until they act.
    joined: Annotated[tuple[str, ...] | None, ListOf(text)] = None
    # Those whose turn has started, and is to go on later in this round.
    delayed: Annotated[tuple[str, ...] | None, ListOf(text), _NEW] = None
    sides: Annotated[bool | None, flag, _NEW] = None
    reroll: Annotated[bool | None, flag, _NEW] = None
    initiative: Annotated[Mapping[str, int], MapOf(signed, read_key=str)] = FrozenMap()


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
    supplies: Mapping[str, int] = FrozenMap()
    timers: Mapping[str, Timer] = FrozenMap()
    format: int = 1
    overrides: Mapping[str, Any] = FrozenMap()  # `[rules]` as it is written

    @property
    def characters(self) -> dict[str, Creature]:
        return {key: creature for key, creature in self.creatures.items() if not creature.foe}

    @property
    def foes(self) -> dict[str, Creature]:
        return {key: creature for key, creature in self.creatures.items() if creature.foe}


def names_of(creatures: Iterable[Creature]) -> str:
    return listing((creature.name for creature in creatures), most=4)


def keys_of(creatures: Iterable[Creature]) -> list[str]:
    return [creature.key for creature in creatures]
