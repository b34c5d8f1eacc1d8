"""The journal's own names for what it keeps. They stay as they are, whatever a record's fields are called.

Format 1 is format 2 without the facts of an event, and without a step's secrets.
"""

from typing import Any

from hpcli.rules.frozen import FrozenMap
from hpcli.rules.play.events import Event, EventRoll
from hpcli.rules.reports.story import Secret, Snapshot, Step

from .excerpts import Excerpt

Json = dict[str, Any]


def encode_step(step: Step) -> Json:
    return {
        "day": step.day,
        "round": step.round,
        "events": list(map(_encode_event, step.events)),
        "before": list(map(_encode_pools, step.before)),
        "after": list(map(_encode_pools, step.after)),
        "secrets": [
            {"key": s.key, "name": s.name, "foe": s.foe, "hidden": s.hidden, "marker": s.marker}
            for s in step.secrets or ()
        ],
    }


def decode_step(data: Json) -> Step:
    return Step(
        day=data["day"],
        round=data["round"],
        events=tuple(map(_decode_event, data["events"])),
        before=tuple(map(_decode_pools, data["before"])),
        after=tuple(map(_decode_pools, data["after"])),
        secrets=tuple(map(_decode_secret, data["secrets"])) if "secrets" in data else None,
    )


def _decode_secret(data: Json) -> Secret:
    return Secret(
        key=data["key"],
        name=data["name"],
        foe=data["foe"],
        hidden=data["hidden"],
        marker=data.get("marker", False),
    )


def _encode_event(event: Event) -> Json:
    roll = event.roll and {
        "dice": event.roll.dice,
        "faces": event.roll.faces,
        "total": event.roll.total,
    }
    facts = {
        "amount": event.amount,
        "pools": event.pools,
        "roll": roll,
        "about": event.about,
        "secret": event.secret,
    }
    told = {"kind": event.kind, "who": event.who, "text": event.text}
    return told | {name: fact for name, fact in facts.items() if fact}


def _decode_event(data: Json) -> Event:
    roll, who = data.get("roll"), data["who"]
    return Event(
        kind=data["kind"],
        who=who,
        text=data["text"],
        amount=data.get("amount", 0),
        pools=FrozenMap(data.get("pools", ())),
        roll=roll
        and EventRoll(
            dice=roll["dice"], faces=tuple(map(tuple, roll["faces"])), total=roll["total"]
        ),
        about=tuple(data.get("about", [who] if who else [])),
        secret=data.get("secret", False),
    )


def _encode_pools(pools: Snapshot) -> Json:
    return {
        "key": pools.key,
        "name": pools.name,
        "foe": pools.foe,
        "hp": pools.hp,
        "max_hp": pools.max_hp,
        "lp": pools.lp,
        "death_points": pools.death_points,
        "state": pools.state,
        "hero": pools.hero,
    }


def _decode_pools(data: Json) -> Snapshot:
    return Snapshot(
        key=data["key"],
        name=data["name"],
        foe=data["foe"],
        hp=data["hp"],
        max_hp=data["max_hp"],
        lp=data["lp"],
        death_points=data["death_points"],
        state=data["state"],
        hero=data.get("hero", not data["foe"]),
    )


def encode_excerpt(excerpt: Excerpt) -> Json:
    return {"checksum": excerpt.checksum, "parts": excerpt.parts}


def decode_excerpt(data: Json) -> Excerpt:
    return Excerpt(checksum=data["checksum"], parts=data["parts"])
