"""What the rules tell: a sentence for people, and the facts behind it for programs."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from hpcli.rules.dice.amounts import Roll
from hpcli.rules.errors import Hint
from hpcli.rules.frozen import FrozenMap
from hpcli.rules.model.party import Creature, Moment, keys_of, names_of

EventKind = Literal[
    # A creature's pools and state
    "damage", "heal", "shield", "spend", "regain", "death_points", "maximum",
    "bloodied", "dying", "recovered", "death", "revive",
    # Recoveries
    "recovery", "speech", "slap", "passed_over", "weight", "mutation",
    # Turns and time
    "fight", "surprise", "initiative", "round", "up", "turn", "delay", "reminder", "condition",
    "time", "day", "timer",
    # Sheets and supplies
    "add", "remove", "set", "away", "back", "supply",
    # Written into the log by the game master
    "session", "memo",
    # Asides
    "roll", "note", "warning",
    # Told of the party and its file, by no rule
    "change", "name", "rules", "check", "get", "odds", "init", "edit", "git",
    "undo", "redo", "retold", "problem", "upgrade", "bestiary",
]  # fmt: skip

POOLS = ("shield", "hp", "lp", "sp", "death_points")


class EventRoll(NamedTuple):
    """Dice as they fell. `faces` is empty where they were rolled at the table."""

    dice: str
    faces: tuple[tuple[int, ...], ...]
    total: int


class Event(NamedTuple):
    """Something that happened."""

    kind: EventKind
    who: str | None  # the key of the creature that it happened to
    text: str
    amount: int = 0  # the points of damage or healing, or the uses of a counter
    pools: Mapping[str, int] = FrozenMap()  # what each of their pools gained, or if negative lost
    roll: EventRoll | None = None
    about: tuple[str, ...] = ()  # the keys of all the creatures that the text mentions
    hint: Hint | None = None
    secret: bool = False  # it is not for the players, whoever it is about


class Source(NamedTuple):
    """Where harm or healing came from: words for the sentence, and the facts in them."""

    text: str = ""
    roll: Roll | None = None
    about: tuple[str, ...] = ()


NO_SOURCE = Source()


def coming_from(origin: str, roll: Roll | None = None, about: tuple[str, ...] = ()) -> Source:
    return Source(
        f" from {origin}" + (f" ({roll})" if roll and roll.amount.has_dice else ""), roll, about
    )


def event_roll(roll: Roll | None) -> EventRoll | None:
    return (
        EventRoll(str(roll.amount), roll.faces, roll.total)
        if roll and roll.amount.has_dice
        else None
    )


def pool_changes(before: Creature, after: Creature) -> FrozenMap[int]:
    changes = {pool: (getattr(after, pool) or 0) - (getattr(before, pool) or 0) for pool in POOLS}
    return FrozenMap({pool: change for pool, change in changes.items() if change})


def reminder(moment: Moment, text: str, creatures: list[Creature]) -> Event:
    keys = tuple(dict.fromkeys(keys_of(creatures)))
    who = names_of({creature.key: creature for creature in creatures}.values())
    return Event(
        "reminder", keys[0], f"{who}{'' if moment == 'turn' else f', {moment}'}: {text}", about=keys
    )
