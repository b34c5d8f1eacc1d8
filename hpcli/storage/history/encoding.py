"""Records to the journal's JSON and back. Its keys stay the same, whatever the fields are called.

Format 1 is format 2 without the facts of an event, and without a step's secrets.
"""

from typing import Any

from hpcli.rules.frozen import FrozenMap
from hpcli.rules.play.events import Event, EventRoll
from hpcli.rules.reports.story import Secret, Snapshot, Step

from .excerpts import Excerpt

Json = dict[str, Any]


def encode_step(step: Step) -> Json:
    """Return a step as the journal keeps it."""
    secrets = step.secrets or ()
    return {
        "day": step.day,
        "round": step.round,
        "events": list(map(_encode_event, step.events)),
        "before": list(map(_encode_snapshot, step.before)),
        "after": list(map(_encode_snapshot, step.after)),
        "secrets": list(map(_encode_secret, secrets)),
    }


def decode_step(data: Json) -> Step:
    """Return the step in the journal's data. Its secrets are None if they were not recorded."""
    secrets = None
    if "secrets" in data:
        secrets = tuple(map(_decode_secret, data["secrets"]))
    return Step(
        day=data["day"],
        round=data["round"],
        events=tuple(map(_decode_event, data["events"])),
        before=tuple(map(_decode_snapshot, data["before"])),
        after=tuple(map(_decode_snapshot, data["after"])),
        secrets=secrets,
    )


def _encode_secret(secret: Secret) -> Json:
    """Return a secret as the journal keeps it."""
    return {
        "key": secret.key,
        "name": secret.name,
        "foe": secret.foe,
        "hidden": secret.hidden,
        "marker": secret.marker,
    }


def _decode_secret(data: Json) -> Secret:
    """Return the secret in the journal's data. Older lines lack `marker`."""
    return Secret(
        key=data["key"],
        name=data["name"],
        foe=data["foe"],
        hidden=data["hidden"],
        marker=data.get("marker", False),
    )


def _encode_event(event: Event) -> Json:
    """Return an event as the journal keeps it, without the facts that are empty."""
    data: Json = {"kind": event.kind, "who": event.who, "text": event.text}
    facts = {
        "amount": event.amount,
        "pools": event.pools,
        "roll": _encode_roll(event.roll),
        "about": event.about,
        "secret": event.secret,
    }
    for name, fact in facts.items():
        if fact:
            data[name] = fact
    if event.kind == "mutation":
        data["detail"] = event.detail  # the recap needs it, and no other event's
    return data


def _decode_event(data: Json) -> Event:
    """Return the event in the journal's data. Unless it says otherwise, it is about its `who`."""
    who = data["who"]
    default_about = [who] if who else []
    return Event(
        kind=data["kind"],
        who=who,
        text=data["text"],
        amount=data.get("amount", 0),
        pools=FrozenMap(data.get("pools", ())),
        roll=_decode_roll(data.get("roll")),
        about=tuple(data.get("about", default_about)),
        secret=data.get("secret", False),
        detail=_decode_detail(data),
    )


def _decode_detail(data: Json) -> str:
    """Return an event's detail, or "" if the journal has none."""
    detail: str = data.get("detail", "")
    if data["kind"] == "mutation" and "detail" not in data:
        # hp 1.0.0 and 1.1.0 kept only the sentence, always as "NAME mutates (ROLL): MUTATION."
        after_name = data["text"].partition(" mutates (")[2]
        after_roll = after_name.partition("): ")[2]
        detail = after_roll.removesuffix(".")
    return detail


def _encode_roll(roll: EventRoll | None) -> Json | None:
    """Return an event's roll, if it has one, as the journal keeps it."""
    if roll is None:
        return None
    return {"dice": roll.dice, "faces": roll.faces, "total": roll.total}


def _decode_roll(data: Json | None) -> EventRoll | None:
    """Return the roll in the journal's data, if there is one."""
    if not data:
        return None
    faces = tuple(map(tuple, data["faces"]))
    return EventRoll(dice=data["dice"], faces=faces, total=data["total"])


def _encode_snapshot(snapshot: Snapshot) -> Json:
    """Return a creature's snapshot as the journal keeps it."""
    return {
        "key": snapshot.key,
        "name": snapshot.name,
        "foe": snapshot.foe,
        "hp": snapshot.hp,
        "max_hp": snapshot.max_hp,
        "lp": snapshot.lp,
        "death_points": snapshot.death_points,
        "state": snapshot.state,
        "hero": snapshot.hero,
    }


def _decode_snapshot(data: Json) -> Snapshot:
    """Return the snapshot in the journal's data. In older lines, all but the foes are heroes."""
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
