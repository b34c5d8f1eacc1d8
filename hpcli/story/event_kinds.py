"""What becomes of each kind of event: in the players' log, in the recap and on the screen.

A kind is private to the game master unless its row in `KINDS` has words for the players. Their
event is built anew, and holds only the facts that are copied into it here.
"""

from collections.abc import Callable, Iterable
from typing import Any

from hpcli.model.containers import Struct
from hpcli.model.words import capital, count, listing
from hpcli.rules.events import Event, EventKind, describe_gains

from .secrets import Sight, is_standard_word

# It returns the players' version of an event, or None if they may not know of it.
_Telling = Callable[[Event, Sight], Event | None]


class Kind(Struct):
    """A row of `KINDS`. A kind that has no row has these defaults."""

    # What the players are told: whomever it is about, or else of a friend or a foe who is in sight.
    # A string is a predicate, such as "dies".
    players: _Telling | None = None
    friend: _Telling | str | None = None
    foe: _Telling | str | None = None
    topic_is_cause: bool = False  # a secret topic is left out, and does not hide the whole event

    # Its line in the recap, unless it is a foe's. It may have {text}, {name}, {detail} and {when}.
    recap: str = ""
    routine: bool = False  # it has that line only outside a fight
    cancels: EventKind | None = None  # after their line of that kind, neither is told
    fighting: bool = False  # it shows that a foe took part in a fight, as a note does not

    aside: bool = False  # it only explains other events, and so is left out of a headline
    style: str = ""  # as rich spells it
    rolls: str = ""  # the heading under which a long run of its rolls becomes one sentence


def kind_of(event: Event) -> Kind:
    return KINDS.get(event.kind, _PLAIN)


def event_for_players(event: Event, sight: Sight, *, is_foe: bool) -> Event | None:
    """Return an event as the players may know it, or None."""
    kind = kind_of(event)
    if event.secret:
        return None
    if event.secret_topic or not sight.allows(event.topic):
        if not kind.topic_is_cause:
            return None
        event = event._replace(topic="")
    if kind.players:
        return kind.players(event, sight)

    telling = kind.foe if is_foe else kind.friend
    if telling is None or event.who not in sight.names:
        return None
    if callable(telling):
        return telling(event, sight)
    return _sentence(event, sight, telling) if is_foe else _with_numbers(event, sight, telling)


def _sentence(event: Event, sight: Sight, predicate: str, **facts: Any) -> Event:
    """Return an event of the same kind and creature, with only this predicate and these facts."""
    assert event.who
    key = sight.keys[event.who]
    facts.setdefault("about", (key,))
    return Event(event.kind, key, f"{sight.names[event.who]} {predicate}.", **facts)


def _with_numbers(event: Event, sight: Sight, predicate: str, **facts: Any) -> Event:
    """Return such a sentence with the event's numbers too, which only a friend's may have."""
    return _sentence(event, sight, predicate, amount=event.amount, pools=event.pools, **facts)


def _as_told(event: Event, sight: Sight) -> Event | None:
    """Keep the sentence, which must hold nobody's numbers and no user's text but its topic."""
    about = sight.keys_of(event.about)
    if len(about) < len(event.about):
        return None
    shown = Event(event.kind, None, event.text, event.amount, about=about)
    return shown._replace(topic=event.topic, change=event.change)


def _written_by_hand(event: Event, sight: Sight) -> Event | None:
    if not sight.allows(event.text):
        return None
    return Event(event.kind, None, event.text, event.amount, about=sight.keys_of(event.about))


def _session(event: Event, sight: Sight) -> Event:
    untitled = Event("session", None, f"Session {event.amount}", event.amount)
    return _written_by_hand(event, sight) or untitled


def _supply(event: Event, sight: Sight) -> Event | None:
    """Tell of a supply. Of one that was counted anew, they learn only what it gained or lost."""
    if event.amount:
        return _as_told(event, sight)
    if not event.change:
        return None
    direction = "more" if event.change > 0 else "less"
    text = f"{capital(event.topic)}: {abs(event.change):,} {direction}."
    return Event("supply", None, text, topic=event.topic, change=event.change)


def _those_in_sight(adjective: str) -> _Telling:
    """Return a telling such as "Orc and Wren are up.", which leaves out whoever is not in sight."""

    def tell(event: Event, sight: Sight) -> Event | None:
        keys = [key for key in event.about if key in sight.names]
        if not keys:
            return None
        names = listing((sight.names[key] for key in keys), most=4)
        verb = "is" if len(keys) == 1 else "are"
        about = sight.keys_of(keys)
        who = about[0] if event.who else None
        return Event(event.kind, who, f"{names} {verb} {adjective}.", about=about)

    return tell


def _condition(event: Event, sight: Sight) -> Event | None:
    """Tell that somebody has a condition or has lost it, without its terms."""
    if not event.change:
        return None
    verb = "is" if event.change > 0 else "is no longer"
    predicate = f"{verb} {capital(event.topic)}"
    return _sentence(
        event, sight, predicate, topic=event.topic, change=event.change, lasting=event.lasting
    )


def _new_name(event: Event, sight: Sight) -> Event:
    return _sentence(event, sight, f"was {event.detail}", topic=event.topic)


def _damage(event: Event, sight: Sight) -> Event:
    type = f" {event.detail}" if event.detail and is_standard_word(event.detail) else ""
    cause = f" from {capital(event.topic)}" if event.topic else ""
    return _with_numbers(event, sight, f"takes {event.amount or 'no'}{type} damage{cause}")


def _healing(event: Event, sight: Sight) -> Event:
    """Tell of healing, and where it came from unless the giver is out of sight."""
    about = sight.keys_of(event.about)
    origin = (capital(event.topic) or event.detail) if len(about) == len(event.about) else ""
    if event.amount and not event.pools:  # version 1.0.0 did not say which pool
        predicate = f"is healed by {event.amount}"
    else:
        gains = describe_gains(event.pools.get("hp", 0), event.pools.get("lp", 0))
        predicate = f"regains {gains} from {origin}" if origin else f"regains {gains}"
    return _with_numbers(event, sight, predicate, about=about, detail=origin)


def _slap(event: Event, sight: Sight) -> Event:
    return _with_numbers(event, sight, "is slapped", about=sight.keys_of(event.about))


def _death_points(event: Event, sight: Sight) -> Event | None:
    """Tell how many Death Points were gained or lost, but not why."""
    change = event.pools.get("death_points", 0)
    if not change:
        return None
    verb = "gains" if change > 0 else "loses"
    return _with_numbers(event, sight, f"{verb} {count(abs(change), 'Death Point')}")


def _shield(event: Event, sight: Sight) -> Event | None:
    gained = event.pools.get("shield", 0)
    return _with_numbers(event, sight, f"gains {gained} Shield HP") if gained > 0 else None


def _uses(event: Event, sight: Sight) -> Event | None:
    predicate = f"{event.kind}s {event.amount} {event.topic}"  # such as "spends 2 SP"
    return _with_numbers(event, sight, predicate) if event.topic else None


def _level(event: Event, sight: Sight) -> Event:
    return _with_numbers(event, sight, f"reaches level {event.detail}")


def _speech(event: Event, sight: Sight) -> Event:
    return _with_numbers(event, sight, f"gives {event.detail or 'a'} speech")


def _mutation(event: Event, sight: Sight) -> Event | None:
    if not sight.allows(event.detail):
        return None
    return _with_numbers(event, sight, f"mutates: {event.detail}", detail=event.detail)


def _edit(event: Event, sight: Sight) -> Event | None:
    """Tell what a number on a sheet has gained or lost, if the players can see that number."""
    is_open = event.topic in ("hp", "lp", "level") or sight.is_open_key(event.topic)
    if not (event.change and is_open):
        return None
    predicate = describe_change(event)
    return _with_numbers(event, sight, predicate, topic=event.topic, change=event.change)


def describe_change(event: Event) -> str:
    """Return what an edit of a sheet comes to, such as "gains 200 xp" or "loses 4 HP"."""
    verb = "gains" if event.change > 0 else "loses"
    if event.topic == "level":
        return f"{verb} {count(abs(event.change), 'level')}"
    unit = event.topic.upper() if event.topic in ("hp", "lp", "xp") else event.topic
    return f"{verb} {abs(event.change):,} {unit}"


_PLAIN = Kind()
KINDS: dict[EventKind, Kind] = {
    # A creature's pools and state
    "damage": Kind(
        friend=_damage, foe="is struck", topic_is_cause=True,
        recap="{text}", routine=True, fighting=True,
    ),
    "heal": Kind(
        friend=_healing, foe="is healed", topic_is_cause=True, fighting=True, style="green"
    ),
    "shield": Kind(friend=_shield),
    "spend": Kind(friend=_uses),
    "regain": Kind(friend=_uses),
    "death_points": Kind(friend=_death_points, style="red"),
    "bloodied": Kind(friend="is Bloodied", foe="is Bloodied", style="yellow"),
    "critical": Kind(
        friend="is critical, at 0 HP", recap="{name} dropped to 0 HP{when}.", style="red"
    ),
    "dying": Kind(friend="is dying", recap="{name} fell{when}.", style="bold red"),
    "recovered": Kind(friend="is no longer dying", style="bold green"),
    "death": Kind(friend="dies", foe="dies", recap="{text}", fighting=True, style="bold red"),
    "revive": Kind(friend="lives again", foe="lives again", recap="{text}", fighting=True),
    "level": Kind(friend=_level, recap="{text}", style="bold green"),

    # Recoveries
    "recovery": Kind(players=_as_told, recap="{text}", routine=True),
    "speech": Kind(friend=_speech, recap="{text}", routine=True),
    "slap": Kind(friend=_slap),
    "passed_over": Kind(aside=True, style="dim"),
    "weight": Kind(friend="gains weight"),
    "mutation": Kind(friend=_mutation, recap="{name} mutated: {detail}.", style="magenta"),

    # Turns and time
    "fight": Kind(players=_as_told),
    "surprise": Kind(players=_those_in_sight("surprised")),
    "initiative": Kind(aside=True, style="dim", rolls="Initiative"),
    "round": Kind(players=_as_told, style="bold"),
    "up": Kind(players=_those_in_sight("up"), fighting=True, style="bold cyan"),
    "delay": Kind(friend="delays", foe="delays"),
    "attack": Kind(fighting=True, aside=True),
    "reminder": Kind(aside=True, style="cyan"),
    "condition": Kind(friend=_condition, foe=_condition, recap="{text}", fighting=True),
    "time": Kind(players=_as_told, aside=True),
    "day": Kind(players=_as_told, recap="{text}", routine=True),
    "timer": Kind(players=_as_told, style="bold yellow"),

    # Sheets and supplies
    "add": Kind(
        friend="joins the party", foe="appears", recap="{text}", fighting=True,
        rolls="These appear, with their HP",
    ),
    "remove": Kind(players=_those_in_sight("gone"), recap="{text}", cancels="add"),
    "away": Kind(friend="is away", foe="is gone", recap="{text}", cancels="back"),
    "back": Kind(friend="is back", recap="{text}", cancels="away", fighting=True),
    "set": Kind(friend=_edit),
    "name": Kind(foe=_new_name),
    "supply": Kind(players=_supply, aside=True),

    # Written into the log by the game master
    "session": Kind(players=_session, style="bold"),
    "memo": Kind(players=_written_by_hand, recap="{text}", style="italic"),

    # Asides, and what is not the result of a rule
    "roll": Kind(aside=True, style="dim"),
    "note": Kind(aside=True),
    "warning": Kind(aside=True),
    "check": Kind(aside=True),
    "get": Kind(aside=True),
    "odds": Kind(aside=True),
    "upgrade": Kind(aside=True),
    "undo": Kind(style="bold"),
    "redo": Kind(style="bold"),
    "retold": Kind(style="dim"),
    "problem": Kind(style="bold yellow"),
}  # fmt: skip


def headline(events: Iterable[Event]) -> list[Event]:
    """Return the events without those that only explain, or all of them if none would be left."""
    events = list(events)
    return [event for event in events if not kind_of(event).aside] or events
