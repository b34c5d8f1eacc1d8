"""The house rules, each with its description for `hp rules`. A system is a set of their values."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple, TypeVar, get_args

from .condition_terms import DEFINITION, Definition, condition_name
from .containers import FrozenMap
from .dice import MAX_NUMBER, Amount, Crit, die
from .kinds import (
    Choice,
    ListOf,
    Location,
    MapOf,
    Number,
    amount,
    flag,
    natural,
    signed,
    text,
    title,
    wrong_value,
)
from .records import Record, value_in

T = TypeVar("T")
Rounding = Literal["up", "down"]
Check = Literal["over", "under"]
System = Literal["combined", "mythcraft", "goblin-punch"]


def _mutation_table(value: object, at: Location) -> tuple[str, ...]:
    """Read a list of mutations. A file name has been replaced by its lines before this."""
    if not isinstance(value, list) or not value:
        raise wrong_value(value, "a list of at least one mutation, or the name of a text file")
    return ListOf(text)(value, at)


def _number_or_dice(value: object, at: Location) -> int | Amount:
    if isinstance(value, str) and "d" in value.lower():
        return amount(value, at)
    return natural(value, at)


def _section(defaults: T) -> Record[T]:
    """Return the kind of a table under `[rules]`, which has no keys of the user's own."""
    return Record(defaults, strict=True)


_LP_LIMIT = Choice("minus-max", "never", otherwise=(Number(-MAX_NUMBER, 0), "a number from 0 down"))
_HEALS = Choice("full", "hit dice", otherwise=(amount, 'an amount such as "1d4"'))
_ROUNDING = Choice("up", "down")
_CHECK = Choice("over", "under")
_POOL = Choice("hp", "lp")
_CRIT = Choice(*get_args(Crit))
_SYSTEM = Choice(*get_args(System))


class Death(NamedTuple):
    points: Annotated[int, natural, "Death Points that kill; 0 turns them off"] = 8
    per_turn: Annotated[int, natural, "Death Points for a turn spent dying"] = 1
    per_hit: Annotated[int, natural, "Death Points for a hit while dying"] = 2
    massive: Annotated[int, natural, "Death Points for massive damage"] = 0
    bleed: Annotated[int, natural, "LP lost in a turn spent dying"] = 0
    at_lp: Annotated[int | str, _LP_LIMIT, "death at these LP: minus-max, a number or never"] = (
        "minus-max"
    )
    fatigue: Annotated[int, natural, "Death Points for becoming Fatigued"] = 0
    fatigue_blocks_recoup: Annotated[
        bool, flag, "resting removes no Death Points while Fatigued"
    ] = False


class Breath(NamedTuple):
    enabled: Annotated[bool, flag, "Catch your Breath is allowed"] = True
    minutes: Annotated[int, natural, "how long a breath takes"] = 5


class Recoup(NamedTuple):
    enabled: Annotated[bool, flag, "the Recoup is allowed"] = True
    minutes: Annotated[int, natural, "how long a Recoup takes"] = 60
    round: Annotated[Rounding, _ROUNDING, "round a Recoup's healing up or down"] = "up"


class Rest(NamedTuple):
    hours: Annotated[int, natural, "hours that a Rest takes"] = 8
    sleep: Annotated[int, natural, "hours of sleep that a Rest needs"] = 6
    lp: Annotated[int | Amount, _number_or_dice, "LP that a Rest mends above 1; may be dice"] = 0
    uses: Annotated[str, title, "the supply that each sleeper uses a night"] = ""
    away: Annotated[bool, flag, "the party's Rest heals those who are away"] = True


class Meal(NamedTuple):
    enabled: Annotated[bool, flag, "the meal is allowed"] = True
    minutes: Annotated[int, natural, "how long a meal takes"] = 60
    per_day: Annotated[int, natural, "how many meals heal in a day"] = 1
    uses: Annotated[str, title, "the supply that a meal uses"] = "rations"


class Speech(NamedTuple):
    enabled: Annotated[bool, flag, "the speech is allowed"] = True
    dc: Annotated[int, signed, "the roll that a speech needs"] = 10
    superb: Annotated[int, signed, "the roll for a superb speech"] = 20
    bonus: Annotated[int, natural, "extra healing of a superb speech"] = 3
    check: Annotated[Check, _CHECK, "roll over the dc, or under cha"] = "over"
    speaker_heals: Annotated[bool, flag, "the speaker is healed too"] = False
    reaches_dying: Annotated[bool, flag, "a speech heals the dying too"] = True


class Slap(NamedTuple):
    enabled: Annotated[bool, flag, "the slap is allowed"] = True
    heals: Annotated[Amount, amount, "what a slap heals"] = die(6)


class Drink(NamedTuple):
    enabled: Annotated[bool, flag, "the drink is allowed"] = True
    heals: Annotated[Amount, amount, "what a drink heals"] = die(6)
    per_day: Annotated[int, natural, "how many drinks heal in a day"] = 1
    uses: Annotated[str, title, "the supply that a drink uses"] = "whiskey"


class Potion(NamedTuple):
    uses: Annotated[str, title, "the supply that a potion uses"] = "potions"


class Magic(NamedTuple):
    mutation_percent: Annotated[int, Number(0, 100), "% chance of a mutation from magic"] = 5
    pounds: Annotated[int, natural, "weight gained by magical healing"] = 1
    mutations: Annotated[tuple[str, ...], _mutation_table, "a list of them, or a text file"] = ()


class Damage(NamedTuple):
    classic: Annotated[bool, flag, "resist halves and vulnerable doubles"] = True
    crit: Annotated[Crit, _CRIT, "max-plus-dice, dice-twice or double"] = "max-plus-dice"


class FightSettings(NamedTuple):
    sides: Annotated[bool, flag, "each side rolls a d6, acts as one"] = False
    reroll: Annotated[bool, flag, "roll initiative again each round"] = False


class Recovery(NamedTuple):
    """A way to heal that settings alone describe: the meal, the drink, or one the user adds."""

    heals: Annotated[Amount | str, _HEALS, "an amount, hit dice or full"] = "full"
    per_day: Annotated[int | None, natural, "uses each day"] = None
    minutes: Annotated[int, natural, "how long it takes"] = 0
    dying: Annotated[bool, flag, "it may be used on the dying"] = True
    friend: Annotated[bool, flag, "a friend must give it to the dying or disabled"] = False
    magic: Annotated[bool, flag, "it is magical healing"] = False
    ends: Annotated[tuple[str, ...], ListOf(condition_name), "conditions that it ends"] = ()
    uses: Annotated[str | None, title, "the supply that it uses"] = None
    enabled: Annotated[bool, flag, "it is allowed"] = True
    leisurely: bool = False  # refused in a fight, however few its minutes
    needs_able: bool = False  # nobody has it whom a condition disables


_RECOVERIES = MapOf(Record(Recovery(), required="heals", strict=True))
_DEFINITIONS = MapOf(DEFINITION, read_key=lambda key: condition_name(key, Location()))


class Rules(NamedTuple):
    """Everything under `[rules]`. The defaults are those of the combined system."""

    system: Annotated[System, _SYSTEM, "the rule set that sets the defaults"] = "combined"
    life_points: Annotated[bool, flag, "damage past 0 HP takes Life Points"] = True
    dying_at: Annotated[Literal["hp", "lp"], _POOL, "dying starts at 0 hp, or at 0 lp"] = "hp"
    death: Annotated[Death, _section(Death())] = Death()
    breath: Annotated[Breath, _section(Breath())] = Breath()
    recoup: Annotated[Recoup, _section(Recoup())] = Recoup()
    rest: Annotated[Rest, _section(Rest())] = Rest()
    meal: Annotated[Meal, _section(Meal())] = Meal()
    speech: Annotated[Speech, _section(Speech())] = Speech()
    slap: Annotated[Slap, _section(Slap())] = Slap()
    drink: Annotated[Drink, _section(Drink())] = Drink()
    potion: Annotated[Potion, _section(Potion())] = Potion()
    magic: Annotated[Magic, _section(Magic())] = Magic()
    damage: Annotated[Damage, _section(Damage())] = Damage()
    fight: Annotated[FightSettings, _section(FightSettings())] = FightSettings()
    recoveries: Annotated[Mapping[str, Recovery], _RECOVERIES] = FrozenMap()
    conditions: Annotated[Mapping[str, Definition], _DEFINITIONS] = FrozenMap()

    @property
    def all_recoveries(self) -> dict[str, Recovery]:
        """The meal and the drink, then the recoveries that the user has added."""
        meal = Recovery(
            per_day=self.meal.per_day,
            minutes=self.meal.minutes,
            uses=self.meal.uses,
            enabled=self.meal.enabled,
            leisurely=True,
            needs_able=True,
        )
        drink = Recovery(
            heals=self.drink.heals,
            per_day=self.drink.per_day,
            friend=True,
            uses=self.drink.uses,
            enabled=self.drink.enabled,
        )
        return {"meal": meal, "drink": drink, **self.recoveries}

    @property
    def daily_uses(self) -> dict[str, int]:
        """How often in a day each character may do each limited thing."""
        recoveries = self.all_recoveries.items()
        limits = {name: each.per_day for name, each in recoveries if each.enabled and each.per_day}
        if self.speech.enabled or self.slap.enabled:
            limits.update(inspire=1, inspired=1)
        return limits


SYSTEMS = {
    "combined": Rules(),
    "mythcraft": Rules(
        system="mythcraft",
        life_points=False,
        death=Death(massive=4, fatigue=1, fatigue_blocks_recoup=True),
        meal=Meal(enabled=False),
        speech=Speech(enabled=False),
        slap=Slap(enabled=False),
        drink=Drink(enabled=False),
        magic=Magic(mutation_percent=0, pounds=0),
        damage=Damage(classic=False),
    ),
    "goblin-punch": Rules(
        system="goblin-punch",
        dying_at="lp",
        death=Death(points=0, bleed=1),
        breath=Breath(enabled=False),
        recoup=Recoup(enabled=False),
        damage=Damage(crit="dice-twice"),
    ),
}


def house_rules(value: object, at: Location) -> Rules:
    """Read `[rules]`, taking each setting that is left out from the chosen system."""
    system = None
    if isinstance(value, dict):
        # A wrong name is passed over here, and reported below with the other settings.
        system = Location().read(_SYSTEM, value_in(value, "system"))
    return _section(SYSTEMS[system or "combined"])(value, at)
