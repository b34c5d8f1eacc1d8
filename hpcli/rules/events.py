"""Events: each is a sentence for people, with the facts behind it for programs."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypedDict

from hpcli.model.dice import Roll
from hpcli.model.errors import Hint
from hpcli.model.kinds import FrozenMap
from hpcli.model.party import Condition, Creature, Moment, Party, names_of
from hpcli.model.records import InEvents, marks_by_field
from hpcli.model.states import with_house_terms
from hpcli.model.words import capital, count, duration, listing

# What is done with each is in `KINDS`, in `story/event_kinds.py`.
EventKind = Literal[
    # A creature's pools and state
    "damage", "heal", "shield", "spend", "regain", "death_points", "maximum",
    "bloodied", "critical", "dying", "recovered", "death", "revive", "level",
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
    # About the party and its file, and not the result of a rule
    "change", "name", "rules", "check", "get", "odds", "init", "edit", "git",
    "undo", "redo", "retold", "problem", "upgrade", "bestiary",
]  # fmt: skip

_POOL_MARKS = marks_by_field(Creature, InEvents)
POOLS = sorted(_POOL_MARKS, key=lambda name: not _POOL_MARKS[name].first)


class EventRoll(NamedTuple):
    """The dice behind an event. `faces` is empty if they were rolled at the table."""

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
    # Where the sentence is the name of `who` and then a predicate: those two, as "Wren" "is up."
    subject: str = ""
    predicate: str = ""
    # What was gained or changed, without the sentence around it: a mutation, or "hp 3 -> 5".
    # For damage it is the type, for healing where that came from, and for a level the new one.
    detail: str = ""
    # The name of the condition, counter, field, supply or timer that it is about, or is caused by.
    topic: str = ""
    secret_topic: bool = False  # the players may know what happened, but not the topic
    change: int = 0  # what that field or supply gained; 1 if something begins, and -1 if it ends
    lasting: bool = False  # the condition is one that outlasts a fight


class Facts(TypedDict, total=False):
    """What a rule may tell along with a sentence. Each fills the `Event` field of its name."""

    amount: int
    becomes: Creature | None  # the creature afterwards, from which `Event.pools` is worked out
    roll: Roll | None
    about: Iterable[str]  # the keys of any other creatures in the sentence
    hint: Hint | None
    secret: bool
    detail: str
    topic: str
    secret_topic: bool
    change: int
    lasting: bool


def new_event(
    kind: EventKind, who: Creature | None, text: str, facts: Facts, predicate: str = ""
) -> Event:
    """Return the event for a sentence and its facts. `who` comes first among those it is about."""
    fields: dict[str, Any] = {**facts, "roll": event_roll(facts.get("roll"))}
    after = fields.pop("becomes", None)
    about = facts.get("about", ())
    if who:
        about = (who.key, *about)
        if predicate:
            fields["subject"] = who.name
        if after:
            fields["pools"] = pool_changes(who, after)
    fields["about"] = tuple(dict.fromkeys(about))
    return Event(kind, who.key if who else None, text, predicate=predicate, **fields)


class Source(NamedTuple):
    """Where harm or healing came from."""

    text: str = ""  # words for the sentence, with a leading space: " from Burning (1d4 [3] = 3)"
    roll: Roll | None = None
    about: tuple[str, ...] = ()  # the keys of the creatures that the text mentions
    origin: str = ""  # those words alone, unless it is a condition: "the meal"
    condition: str = ""  # the name of the condition that it is, if it is one
    secret: bool = False  # the players may not know of it


NO_SOURCE = Source()


def source_from(origin: str, roll: Roll | None = None, about: tuple[str, ...] = ()) -> Source:
    """Return the source that reads " from ORIGIN", followed by the roll if it had dice."""
    text = f" from {origin}"
    if roll and roll.amount.has_dice:
        text += f" ({roll})"
    return Source(text=text, roll=roll, about=about, origin=origin)


def source_from_condition(condition: Condition, roll: Roll) -> Source:
    """Return the source for the damage or healing of a condition that is in force."""
    source = source_from(capital(condition.name), roll)
    return source._replace(origin="", condition=condition.name, secret=bool(condition.secret))


def condition_facts(condition: Condition, change: int) -> Facts:
    """Return the facts for a condition in force that begins (1), is renewed (0) or ends (-1)."""
    return Facts(
        topic=condition.name,
        change=change,
        lasting=condition.is_lasting,
        secret=bool(condition.secret),
    )


def event_roll(roll: Roll | None) -> EventRoll | None:
    """Return a roll as an event records it, or None if no dice were rolled."""
    if not roll or not roll.amount.has_dice:
        return None
    return EventRoll(dice=str(roll.amount), faces=roll.faces, total=roll.total)


def pool_changes(before: Creature, after: Creature) -> FrozenMap[int]:
    """Return what each pool gained, or if negative lost. Unchanged pools are left out."""
    changes = {}
    for pool in POOLS:
        if change := (getattr(after, pool) or 0) - (getattr(before, pool) or 0):
            changes[pool] = change
    return FrozenMap(changes)


def reminder_event(moment: Moment, text: str, creatures: list[Creature]) -> Event:
    """Return one reminder for all the creatures that share it, such as "Orc, hit: it roars"."""
    by_key = {creature.key: creature for creature in creatures}
    keys = tuple(by_key)
    heading = names_of(by_key.values())
    if moment != "turn":
        heading += f", {moment}"
    return Event(kind="reminder", who=keys[0], text=f"{heading}: {text}", about=keys)


_CURES = {
    "breath": "a breath",
    "rest": "a Rest",
    "magic": "magic",
    "damage": "damage",
    "fight": "the fight ends",
    "fall": "they fall",
}


def describe_condition(party: Party, condition: Condition) -> str:
    """Return a condition in words, such as `Frightened 2` or `Burning (1d4 a round, 2 rounds)`.

    The built-in terms go without saying.
    """
    condition = with_house_terms(party.rules, condition)
    level = condition.level or ""
    text = f"{capital(condition.name)} {level}".rstrip()
    terms = _describe_effects(condition) + _describe_ends(party, condition)
    if condition.secret:
        terms.append("secret")
    if terms:
        text += f" ({', '.join(terms)})"
    return text


def _describe_effects(condition: Condition) -> list[str]:
    """Return a phrase for each thing that a condition does, such as damage or a new maximum."""
    phrases = []
    if condition.damage is not None:
        damage = f"{condition.damage} {condition.type or ''}".rstrip()
        phrases.append(f"{damage} a {'day' if condition.is_daily else 'round'}")
    if condition.heals is not None:
        phrases.append(_describe_healing(condition))
    if condition.death_points:
        phrases.append(f"{count(condition.death_points, 'Death Point')} a round")
    if condition.max_hp:
        phrases.append(f"max HP {condition.max_hp:+}")
    if condition.no_healing:
        phrases.append("no healing")
    if condition.disables:
        phrases.append("not able")
    return phrases


def _describe_healing(condition: Condition) -> str:
    """Return words such as `heals 2 unless fire`, or `stopped` after such damage."""
    if condition.stopped:
        return "stopped"
    text = f"heals {condition.heals}"
    if condition.is_daily:
        text += " a day"
    if condition.unless:
        text += f" unless {listing(condition.unless, 'or')}"
    return text


def _describe_ends(party: Party, condition: Condition) -> list[str]:
    """Return a phrase for each way in which a condition will end."""
    phrases = []
    if condition.turns:
        phrases.append(count(condition.turns, "round"))
    for key, verb in ((condition.until_start, "starts"), (condition.until_end, "ends")):
        if key and key in party.creatures:
            name = party.creatures[key].name
            phrases.append(f"until {name}'s turn {verb}")
    if condition.until:
        minutes_left = party.clock.left(condition.until)
        phrases.append(duration(minutes_left))
    if condition.until_rest:
        phrases.append("until a Rest")
    if condition.ends:
        phrases.append(f"until {listing((_CURES[cure] for cure in condition.ends), 'or')}")
    if condition.then:
        phrases.append(f"then {capital(condition.then)}")
    return phrases


def describe_gains(hp: int, lp: int) -> str:
    """Return words such as "2 LP and 5 HP", or "nothing"."""
    gains = []
    if lp:
        gains.append(f"{lp} LP")
    if hp:
        gains.append(f"{hp} HP")
    if not gains:
        return "nothing"
    return listing(gains)
