"""Events: each is a sentence for people, with the facts behind it for programs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypedDict

from hpcli.model.containers import FrozenMap, Struct
from hpcli.model.dice import Roll
from hpcli.model.errors import Hint
from hpcli.model.party import Condition, Creature, Moment, Party, keys_of, names_of
from hpcli.model.states import is_dead, with_house_terms
from hpcli.model.words import capital, count, duration, list_names, listing, lookup

# What is done with each is in `KINDS`, in `story/event_kinds.py`.
EventKind = Literal[
    # A creature's pools and state
    "damage", "heal", "shield", "spend", "regain", "death_points", "maximum",
    "bloodied", "critical", "dying", "recovered", "death", "revive", "level",
    # Recoveries
    "recovery", "speech", "slap", "passed_over", "weight", "mutation",
    # Turns and time
    "fight", "surprise", "initiative", "round", "up", "turn", "delay", "attack", "reminder",
    "condition", "time", "day", "timer",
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

POOLS = ("shield", "hp", "lp", "sp", "death_points")  # those that `Event.pools` lists

_CURES = {
    "breath": "a breath",
    "rest": "a Rest",
    "magic": "magic",
    "damage": "damage",
    "fight": "the fight ends",
    "fall": "they fall",
}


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


class Source(Struct):
    """Where harm or healing came from."""

    text: str = ""  # words for the sentence, with a leading space: " from Burning (1d4 [3] = 3)"
    facts: Facts = Facts()  # what the event has of it, such as the roll


NO_SOURCE = Source()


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


def event_roll(roll: Roll | None) -> EventRoll | None:
    """Return a roll as an event records it, or None if no dice were rolled."""
    if roll and roll.amount.has_dice:
        return EventRoll(str(roll.amount), roll.faces, roll.total)
    return None


def pool_changes(before: Creature, after: Creature) -> FrozenMap[int]:
    """Return what each pool gained, or if negative lost. Unchanged pools are left out."""
    changes = {}
    for pool in POOLS:
        if change := (getattr(after, pool) or 0) - (getattr(before, pool) or 0):
            changes[pool] = change
    return FrozenMap(changes)


def source_from(origin: str, roll: Roll | None = None, about: tuple[str, ...] = ()) -> Source:
    """Return the source that reads " from ORIGIN", followed by the roll if it had dice."""
    text = f" from {origin}"
    if roll and roll.amount.has_dice:
        text += f" ({roll})"
    return Source(text, Facts(roll=roll, about=about, detail=origin))


def condition_facts(condition: Condition, change: int) -> Facts:
    """Return the facts for a condition in force that begins (1), is renewed (0) or ends (-1)."""
    secret = bool(condition.secret)
    return Facts(topic=condition.name, change=change, lasting=condition.is_lasting, secret=secret)


def reminder_events(
    party: Party, queued: Mapping[tuple[Moment, str], list[Creature]], fallen_foes: Collection[str]
) -> Iterator[Event]:
    """Yield each reminder once for all who share it: "Orc, hit: it roars", and then morale."""
    for (moment, text), creatures in queued.items():
        by_key = {creature.key: creature for creature in creatures}
        heading = names_of(by_key.values())
        if moment != "turn":
            heading += f", {moment}"
        yield Event("reminder", creatures[0].key, f"{heading}: {text}", about=tuple(by_key))
    if fallen_foes and (morale := _morale_reminder(party, fallen_foes)):
        yield morale


def _morale_reminder(party: Party, fallen: Collection[str]) -> Event | None:
    """Return the reminder that is due now that the foes with these keys have fallen, if any.

    It is due at the foes' first loss, and when half of them are down. In a fight, those who were
    dead before it began do not count.
    """
    side = [foe for foe in party.foes.values() if not foe.away and not foe.nature.is_marker]
    if party.fight:
        side = [foe for foe in side if foe.key in party.fight.order]
    standing = [foe for foe in side if not is_dead(party.rules, foe)]
    down = len(side) - len(standing)
    down_before = down - sum(foe.key in fallen for foe in side)
    if 2 * down_before < len(side) <= 2 * down:
        moment = "Half of the foes are down"
    elif down and not down_before:
        moment = "The foes have had their first loss"
    else:
        return None

    by_morale = defaultdict(list)
    for foe in standing:
        if key := lookup("morale", foe.own):
            by_morale[str(foe.own[key])].append(foe)
    checks = []
    about = []
    for morale, foes in by_morale.items():
        checks.append(f"{morale} for {list_names(foe.name for foe in foes)}")
        about += keys_of(foes)
    if not checks:
        return None
    text = f"{moment}. Check morale: {'; '.join(checks)}."
    return Event("reminder", about[0], text, about=tuple(about))


def describe_condition(party: Party, condition: Condition) -> str:
    """Return a condition in words, such as `Frightened 2` or `Burning (1d4 damage a round)`.

    The built-in terms go without saying.
    """
    condition = with_house_terms(party.rules, condition)
    text = capital(condition.name)
    if condition.level:
        text += f" {condition.level}"
    terms = [*_describe_effects(condition), *_describe_ends(party, condition)]
    if condition.secret:
        terms.append("secret")
    return f"{text} ({', '.join(terms)})" if terms else text


def _describe_effects(condition: Condition) -> Iterator[str]:
    if condition.damage is not None:
        interval = "day" if condition.is_daily else "round"
        yield f"{condition.damage} {condition.type or 'damage'} a {interval}"
    if condition.heals is not None:
        daily = " a day" if condition.is_daily else ""
        unless = f" unless {listing(condition.unless, 'or')}" if condition.unless else ""
        yield "stopped" if condition.stopped else f"heals {condition.heals}{daily}{unless}"
    if condition.death_points:
        yield f"{count(condition.death_points, 'Death Point')} a round"
    if condition.max_hp:
        yield f"max HP {condition.max_hp:+}"
    if condition.no_healing:
        yield "no healing"
    if condition.disables:
        yield "not able"


def _describe_ends(party: Party, condition: Condition) -> Iterator[str]:
    if condition.turns:
        yield count(condition.turns, "round")
    for key, verb in ((condition.until_start, "starts"), (condition.until_end, "ends")):
        if key and key in party.creatures:
            yield f"until {party.creatures[key].name}'s turn {verb}"
    if condition.until:
        yield duration(party.clock.left(condition.until))
    if condition.until_rest:
        yield "until a Rest"
    if condition.ends:
        yield f"until {listing((_CURES[cure] for cure in condition.ends), 'or')}"
    if condition.then:
        yield f"then {capital(condition.then)}"


def describe_points(points: Mapping[str, int]) -> str:
    """Return the points of each pool that has any, as in "16 HP and 3 LP"."""
    return listing(f"{number} {pool}" for pool, number in points.items() if number)


def describe_gains(hp: int, lp: int) -> str:
    return describe_points({"LP": lp, "HP": hp}) or "nothing"
