"""The party and everything in it, as immutable records."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple, NewType, get_args

from .clock import Clock, Timer, goes_by_calendar
from .condition_terms import CURES, INTERVAL, Cure, Interval, condition_name
from .containers import FrozenMap, Struct
from .dice import MAX_NUMBER, Amount, parse_amount
from .kinds import (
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
    wrong_value,
)
from .records import CreatureKeys, Merge, Record, Show, Unit, Write
from .settings import Rules
from .words import fold, listing

Side = Literal["party", "foes"]
Role = Literal["hero", "ally", "summon", "foe", "marker"]
Refill = Literal["turn", "breath", "recoup", "rest", "day", "never"]
Recharge = NewType("Recharge", str)  # the faces of a d6 that refill a counter, such as "5-6"
Moment = Literal["turn", "hit", "bloodied", "down"]

SIDES: tuple[Side, ...] = get_args(Side)

# The words that name everyone with a role.
PLURALS: dict[str, Role] = {"heroes": "hero", "allies": "ally", "summons": "summon"}

# Keys of the user's own that most tables use for what a character has won.
REWARDS = ("xp", "exp", "experience", "gold", "gp", "silver", "coins", "treasure")

EXCEPTIONS_FORMAT = 2  # the first format in which a slash in a defence means "except"


class RoleTraits(Struct):
    """How the rules treat the creatures of one role."""

    side: Side
    can_be_dying: bool = False  # it has LP and Death Points, and is dying before it is dead
    recovers: bool = False  # it rests, eats, gives help, and pays the price of magic
    secret: bool = False  # the players see none of its numbers
    is_marker: bool = False  # it has a turn, but no HP
    leaves_after_fight: bool = False  # it leaves when the fight ends


NATURES: dict[Role, RoleTraits] = {
    "hero": RoleTraits("party", can_be_dying=True, recovers=True),
    "ally": RoleTraits("party", can_be_dying=True, recovers=True),
    "summon": RoleTraits("party", leaves_after_fight=True),
    "foe": RoleTraits("foes", secret=True),
    "marker": RoleTraits("foes", secret=True, is_marker=True, leaves_after_fight=True),
}


def _read_recharge(value: object, at: Location) -> Recharge:
    """Read one face of a d6, or a range of them such as "5-6"."""
    faces = re.fullmatch(r"\s*([1-6])(?:\s*[-\u2013]\s*([1-6]))?\s*", str(value))
    if faces:
        lowest, highest = faces.groups()
        if highest is None:
            return Recharge(lowest)
        if lowest <= highest:
            return Recharge(f"{lowest}-{highest}")
    raise wrong_value(value, 'faces of a d6, such as "5-6"')


def _is_recharge(refill: str) -> bool:
    return refill[0].isdigit()


def _read_points_with_exceptions(value: object, at: Location) -> int | str:
    """Read a number, or a number with exceptions such as "5/fire"."""
    if not isinstance(value, str) or "/" not in value:
        return natural(value, at)
    points, *exceptions = value.split("/")
    return "/".join([str(natural(points, at)), *(word(each, at) for each in exceptions)])


def _has_exceptions(defence: object) -> bool:
    return "/" in str(defence)


_EXCEPTIONS = SinceFor(EXCEPTIONS_FORMAT, _has_exceptions)
# In a list of damage types, an earlier format takes the slash as a part of the word.
_LISTED_EXCEPTIONS = SinceFor(EXCEPTIONS_FORMAT, _has_exceptions, tolerated_earlier=True)
_ENDS_BY_FALL = SinceFor(4, lambda cure: cure == "fall")
_REFILL = Choice(*get_args(Refill), otherwise=(_read_recharge, 'faces of a d6 such as "5-6"'))


class Condition(NamedTuple):
    """A condition on a creature: what it does, and when it ends.

    A term that is None may come from its definition: see `states.in_force`.
    """

    name: Annotated[str, condition_name] = ""
    level: Annotated[int | None, positive, Since(2)] = None
    damage: Annotated[Amount | None, amount] = None
    type: Annotated[str | None, word] = None
    heals: Annotated[Amount | None, amount, Since(2)] = None
    unless: Annotated[tuple[str, ...] | None, ListOf(word), Since(2)] = None
    # Set by damage of an `unless` type, and cleared as the creature's turn starts.
    stopped: Annotated[bool | None, flag, Since(2)] = None
    max_hp: Annotated[int | None, signed, Since(2)] = None
    turns: Annotated[int | None, positive] = None
    until_start: Annotated[str | None, text] = None
    until_end: Annotated[str | None, text] = None
    # Set once the `until_end` creature begins a turn. A turn already under way does not count.
    ending: Annotated[bool | None, flag] = None
    until_rest: Annotated[bool | None, flag, Since(2)] = None
    until: Annotated[Clock | None, Record(Clock(), required="day"), Since(2)] = None
    calendar: Annotated[bool | None, flag, Since(4)] = None  # see `goes_by_calendar`
    every: Annotated[Interval | None, INTERVAL, Since(3)] = None
    death_points: Annotated[int | None, natural, Since(3)] = None
    no_healing: Annotated[bool | None, flag, Since(3)] = None
    disables: Annotated[bool | None, flag, Since(3)] = None
    fatigue: Annotated[bool | None, flag, Since(3)] = None
    ends: Annotated[tuple[Cure, ...] | None, CURES, Since(3), _ENDS_BY_FALL] = None
    then: Annotated[str | None, condition_name, Since(3)] = None
    secret: Annotated[bool | None, flag, Since(3)] = None
    means: Annotated[str | None, text, Since(3)] = None
    when_hit: Annotated[str | None, text, Since(3)] = None

    @property
    def timed(self) -> bool:
        """Whether it ends after some turns, or with somebody's turn."""
        return bool(self.turns or self.until_start or self.until_end)

    @property
    def has_end(self) -> bool:
        """Whether it runs out by itself, in any way."""
        return bool(self.timed or self.until or self.until_rest)

    @property
    def awaited(self) -> tuple[str, ...]:
        """The keys of those whose turn ends it."""
        return tuple(key for key in (self.until_start, self.until_end) if key)

    @property
    def is_daily(self) -> bool:
        """Whether it hurts or heals as each day starts, and not as each turn does."""
        return self.every == "day" and (self.damage is not None or self.heals is not None)

    @property
    def is_harming(self) -> bool:
        """Whether it deals damage or Death Points as each turn starts."""
        return (self.damage is not None and not self.is_daily) or bool(self.death_points)

    @property
    def is_lasting(self) -> bool:
        """Whether it is more than a passing state of a fight, such as being Prone."""
        if self.turns is not None or self.awaited:
            return False
        return bool(self.fatigue) or set(self.ends or ()) <= {"magic"}

    def goes_by_calendar(self, now: Clock) -> bool:
        return self.until is not None and goes_by_calendar(now, self.until, marked=self.calendar)

    def marked(self, now: Clock) -> "Condition":
        """Return the condition with `calendar` set if it needs that."""
        return self._replace(calendar=self.goes_by_calendar(now) or None)

    def is_ended_by(self, cure: Cure) -> bool:
        return cure in (self.ends or ())


class Counter(NamedTuple):
    """Something with limited uses, such as rage or a breath weapon."""

    now: Annotated[int, UpToMaximum("max"), Write.ALWAYS] = 0
    max: Annotated[int, natural, Write.ALWAYS] = 0
    refill: Annotated[Refill | Recharge, _REFILL, SinceFor(2, _is_recharge), Write.ALWAYS] = "rest"

    @property
    def recharges_on(self) -> range:
        """The faces of a d6 that refill it. There are none if it refills in another way."""
        if not _is_recharge(self.refill):
            return range(0)
        return range(int(self.refill[0]), int(self.refill[-1]) + 1)


class Reminders(NamedTuple):
    """What to tell the game master, at each `Moment`."""

    turn: Annotated[str | None, text, Merge.ALONE] = None
    hit: Annotated[str | None, text, Merge.ALONE] = None
    bloodied: Annotated[str | None, text, Merge.ALONE] = None
    down: Annotated[str | None, text, Merge.ALONE] = None


_CONDITIONS = ListOf(Record(Condition(), required="name", shorthand="name"))
_COUNTERS = MapOf(Record(Counter(), required="max", shorthand="max"))
_REMINDERS = Record(Reminders(), shorthand="turn", strict=True)
_HP = UpToMaximum("max_hp", in_force="full_hp")
_LP = UpToMaximum("max_lp", least=-MAX_NUMBER)
_SP = UpToMaximum("max_sp")

# Declarations that several defences share.
_DamageTypes = Annotated[
    tuple[str, ...], ListOf(word), _LISTED_EXCEPTIONS, Merge.ALONE, Show.AS_ROW
]
_PointsByType = Annotated[
    Mapping[str, int], MapOf(natural), _LISTED_EXCEPTIONS, Merge.ALONE, Show.AS_ROW
]
_Points = Annotated[int | str, _read_points_with_exceptions, _EXCEPTIONS, Merge.ALONE, Show.AS_ROW]


class Creature(NamedTuple):
    """A character or a foe."""

    key: str = ""
    foe: bool = False  # whether it stands under [foes]; the rules ask its `nature`
    veiled: bool = False  # in the players' view of the party, its numbers are only stand-ins
    name: Annotated[str, title, Merge.ALONE] = ""
    # None means the usual role of its side: hero or foe.
    role: Annotated[Role | None, Choice(*NATURES), Since(2), Merge.ALONE] = None
    summoned_by: Annotated[str | None, text, Since(2), Merge.ALONE, Show.NEVER] = None
    away: Annotated[bool, flag, Since(2), Merge.ALONE, Write.ONLY_IF_TRUE] = False

    level: Annotated[int, positive, Merge.ALONE, Write.FOR_CHARACTERS] = 1
    hit_die: Annotated[str, one_die, Merge.ALONE, Write.FOR_CHARACTERS] = "d6"
    cha: Annotated[int, signed, Merge.ALONE, Write.FOR_CHARACTERS] = 0
    awr: Annotated[int, signed, Merge.ALONE] = 0
    acts_at: Annotated[int | None, signed, Since(2), Merge.ALONE] = None

    hp: Annotated[int, _HP, Merge.TIED, Write.UNLESS_MARKER, Unit("HP")] = 1
    max_hp: Annotated[int, positive, Merge.ALONE, Write.UNLESS_MARKER] = 1
    lp: Annotated[int | None, _LP, Merge.TIED, Unit("LP")] = None
    max_lp: Annotated[int | None, positive, Merge.ALONE] = None
    sp: Annotated[int, _SP, Merge.ALONE, Write.FOR_CASTERS, Unit("SP")] = 0
    max_sp: Annotated[int, natural, Merge.ALONE] = 0
    shield: Annotated[int, natural, Merge.TIED, Unit("Shield HP")] = 0
    death_points: Annotated[
        int, natural, Merge.TIED, Write.FOR_CHARACTERS, Unit("Death Points")
    ] = 0

    conditions: Annotated[
        tuple[Condition, ...], _CONDITIONS, Merge.ALONE, Write.FOR_CHARACTERS
    ] = ()
    used_today: Annotated[tuple[str, ...], ListOf(word), Merge.ALONE, Write.FOR_CHARACTERS] = ()
    dead: Annotated[bool, flag, Merge.TIED, Write.ONLY_IF_TRUE] = False
    slap_pending: Annotated[int | None, natural, Merge.TIED] = None
    slap_by: Annotated[str | None, text, Merge.TIED, Show.NEVER] = None
    # The round in which the slap began, if its giver still had a turn to come in that round.
    slap_round: Annotated[int | None, positive, Since(4), Merge.TIED, Show.NEVER] = None
    mutations: Annotated[tuple[str, ...], ListOf(text), Merge.ALONE] = ()
    pounds_gained: Annotated[int, natural, Merge.ALONE, Unit("pounds gained")] = 0

    immune: _DamageTypes = ()
    resist: _DamageTypes = ()
    vulnerable: _DamageTypes = ()
    affinity: _DamageTypes = ()
    absorb: _PointsByType = FrozenMap()
    reduction: _Points = 0
    threshold: _Points = 0

    counters: Annotated[Mapping[str, Counter], _COUNTERS, Merge.BY_ENTRY] = FrozenMap()
    remind: Annotated[Reminders | None, _REMINDERS, Since(2), Merge.ALONE] = None
    hidden: Annotated[bool, flag, Merge.ALONE] = False
    group: Annotated[str | None, text, Merge.ALONE] = None
    own: Mapping[str, Any] = FrozenMap()  # the user's own keys

    @property
    def section(self) -> str:
        """The table of the party file that it stands in."""
        return "foes" if self.foe else "characters"

    @property
    def nature(self) -> RoleTraits:
        return NATURES[self.role_in_force]

    @property
    def role_in_force(self) -> Role:
        """Its role, or the usual one of its side if it was given none."""
        return self.role or ("foe" if self.foe else "hero")

    @property
    def shows_hp(self) -> bool:
        """Whether it has HP that may be shown."""
        return not self.veiled and not self.nature.is_marker

    @property
    def full_hp(self) -> int:
        """The maximum in force, which a condition may change."""
        if not self.conditions:
            return self.max_hp
        change = sum(condition.max_hp or 0 for condition in self.conditions)
        return min(max(self.max_hp + change, 1), MAX_NUMBER)

    @property
    def bloodied(self) -> bool:
        """Whether it is at half its maximum HP or less."""
        return 2 * self.hp <= self.full_hp

    @property
    def hit_dice(self) -> Amount:
        """One hit die for each level."""
        return parse_amount(f"{self.level}{self.hit_die}")

    def without_slap(self) -> "Creature":
        return self._replace(slap_pending=None, slap_by=None, slap_round=None)

    def conditions_named(self, name: str) -> list[Condition]:
        """Return its conditions of this name. Only a file edited by hand can have several."""
        return [condition for condition in self.conditions if fold(condition.name) == fold(name)]

    def has(self, condition: str) -> bool:
        return bool(self.conditions_named(condition))

    def times_used(self, use: str) -> int:
        """Return how often it has had a daily use, such as the meal, today."""
        return sum(fold(used) == fold(use) for used in self.used_today)


_Keys = tuple[str, ...]
_ABSENT_KEYS = CreatureKeys(of_the_absent=True)


class Fight(NamedTuple):
    """A fight under way. It names creatures by their keys."""

    round: Annotated[int, positive, Merge.TIED, Write.ALWAYS] = 1
    turn: Annotated[str, text, Merge.TIED] = ""
    order: Annotated[_Keys, ListOf(text), Merge.TIED, CreatureKeys()] = ()
    surprised: Annotated[_Keys | None, ListOf(text), Merge.TIED, CreatureKeys()] = None
    # Who is still to act this round, stored only while that is not simply the rest of the order.
    waiting: Annotated[_Keys | None, ListOf(text), Merge.TIED, CreatureKeys(keep_empty=True)] = None
    # This round's newcomers, until they act.
    joined: Annotated[_Keys | None, ListOf(text), Merge.TIED, CreatureKeys()] = None
    # Those whose turn has started, and is to go on later in this round.
    delayed: Annotated[_Keys | None, ListOf(text), Since(2), Merge.TIED, CreatureKeys()] = None
    # Those who went away after their turn in this round, and get no other if they come back.
    acted: Annotated[_Keys | None, ListOf(text), Since(3), Merge.TIED, _ABSENT_KEYS] = None
    sides: Annotated[bool | None, flag, Since(2), Merge.TIED] = None
    reroll: Annotated[bool | None, flag, Since(2), Merge.TIED] = None
    initiative: Annotated[Mapping[str, int], MapOf(signed, read_key=str), Merge.ALONE] = FrozenMap()


class Layout(NamedTuple):
    """The party file's `[table]`."""

    columns: Annotated[tuple[str, ...], ListOf(text), Merge.ALONE] = ()


class Party(NamedTuple):
    """All that a party file says. `creatures` has the characters, then the foes, in file order."""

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
    """Return the names as a phrase for a sentence. A long list ends in "and 3 more"."""
    return listing((creature.name for creature in creatures), most=4)


def keys_of(creatures: Iterable[Creature]) -> list[str]:
    return [creature.key for creature in creatures]
