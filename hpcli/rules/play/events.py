"""What the rules tell: a sentence for people, and the facts behind it for programs."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypedDict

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
    # Where the sentence is the name of `who` and then a predicate: that predicate, as in "is up."
    predicate: str = ""
    # What was gained or changed, without the sentence around it: a mutation, or "hp 3 -> 5".
    detail: str = ""


class Facts(TypedDict, total=False):
    """What a rule may tell along with a sentence. Each fills the `Event` field of its name."""

    amount: int
    becomes: Creature | None  # the creature afterwards, from which `Event.pools` is worked out
    roll: Roll | None
    about: Iterable[str]  # the keys of any other creatures in the sentence
    hint: Hint | None
    secret: bool
    detail: str


def new_event(kind: EventKind, who: Creature | None, text: str, facts: Facts) -> Event:
    """Return the event for a sentence and its facts. `who` comes first among those it is about."""
    about = list(facts.get("about", ()))
    pools: Mapping[str, int] = FrozenMap()
    if who:
        about.insert(0, who.key)
        if after := facts.get("becomes"):
            pools = pool_changes(who, after)
    return Event(
        kind=kind,
        who=who.key if who else None,
        text=text,
        amount=facts.get("amount", 0),
        pools=pools,
        roll=event_roll(facts.get("roll")),
        about=tuple(dict.fromkeys(about)),
        hint=facts.get("hint"),
        secret=facts.get("secret", False),
        detail=facts.get("detail", ""),
    )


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
