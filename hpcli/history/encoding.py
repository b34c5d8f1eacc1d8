"""What the journal and the chronicle share: steps as JSON, in lines that have a checksum.

The keys stay the same, whatever the fields are called. Steps with no `players` are from versions
1.0.0 and 1.1.0.
"""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from hpcli.model.containers import FrozenMap
from hpcli.rules.events import Event, EventRoll
from hpcli.story.steps import Mention, Snapshot, Step

Json = dict[str, Any]

# Each line ends in the checksum of all that stands before this.
_CHECKSUM_END = b',"crc":"%08x"}'
_CHECKSUM_END_LENGTH = len(_CHECKSUM_END % 0)
_PIECE_BYTES = 64 * 1024


def encode_line(record: Json) -> bytes:
    """Return a record as a line of JSON, with a checksum as its last key."""
    compact = json.dumps(record, separators=(",", ":"), check_circular=False)
    body = compact.encode().removesuffix(b"}")
    return body + _CHECKSUM_END % crc32(body) + b"\n"


def is_intact(line: bytes) -> bool:
    """Return whether a line ends in the right checksum."""
    line = line.strip()
    body = line[:-_CHECKSUM_END_LENGTH]
    return line[-_CHECKSUM_END_LENGTH:] == _CHECKSUM_END % crc32(body)


def pieces_backwards(path: Path, start_of_piece: bytes = b"") -> Iterator[tuple[int, list[bytes]]]:
    """Yield a file's lines a piece at a time, each piece with its offset, and the last one first.

    The file is only cut above a line that starts so. It is not kept open between the pieces,
    because a session may have more files than can be open at once.
    """
    end = path.stat().st_size
    size = _PIECE_BYTES
    while end > 0:
        with path.open("rb") as stream:
            start = stream.seek(max(end - size, 0))
            piece = stream.read(end - start)
        skipped = piece.find(b"\n" + start_of_piece) + 1 if start else 0
        if start and skipped in (0, len(piece)):
            size *= 2
        else:
            end = start + skipped
            yield end, io.BytesIO(piece[skipped:]).readlines()


def encode_step(step: Step) -> Json:
    """Return a step, with only those parts of the players' version that differ from its own."""
    parts = _encode_parts(step)
    players = None
    if step.for_players:
        theirs = _encode_parts(step.for_players)
        players = {key: part for key, part in theirs.items() if part != parts[key]}
        # A sentence that the step has too is given by its position, so a note is written only once.
        positions = {event.text: position for position, event in enumerate(step.events)}
        for event in players.get("events", ()):
            event["text"] = positions.get(event["text"], event["text"])
    data = {"day": step.day, "round": step.round, **parts, "players": players}
    if step.is_older:
        data["older"] = True
    return data


def _encode_parts(step: Step) -> Json:
    return {
        "events": list(map(_encode_event, step.events)),
        "before": list(map(_encode_snapshot, step.before)),
        "after": list(map(_encode_snapshot, step.after)),
        "secrets": list(map(_encode_mention, step.mentions)),
    }


def decode_step(data: Json, time: str | None) -> Step:
    """Return a step. `time` is the real time of its command."""
    step = _decode_parts(data, time)
    if "players" not in data:
        from .older_steps import completed

        return completed(step, lists_secrets="secrets" in data)
    if data["players"] is None:
        return step

    players = data | data["players"]
    events = []
    for event in players["events"]:
        if isinstance(event["text"], int):
            event = event | {"text": data["events"][event["text"]]["text"]}
        events.append(event)
    return step._replace(for_players=_decode_parts(players | {"events": events}))


def _decode_parts(data: Json, time: str | None = None) -> Step:
    return Step(
        day=data["day"],
        round=data["round"],
        events=tuple(map(_decode_event, data["events"])),
        before=tuple(map(_decode_snapshot, data["before"])),
        after=tuple(map(_decode_snapshot, data["after"])),
        mentions=tuple(map(_decode_mention, data.get("secrets", ()))),
        is_older=data.get("older", False),
        time=time,
    )


def _encode_mention(mention: Mention) -> Json:
    return {
        "key": mention.key,
        "name": mention.name,
        "foe": mention.foe,
        "hidden": mention.hidden,
        "marker": mention.marker,
    }


def _decode_mention(data: Json) -> Mention:
    return Mention(
        key=data["key"],
        name=data["name"],
        foe=data["foe"],
        hidden=data["hidden"],
        marker=data.get("marker", False),  # older lines lack it
    )


def _encode_event(event: Event) -> Json:
    """Return an event without the facts that are empty."""
    roll = event.roll
    facts = {
        "amount": event.amount,
        "pools": event.pools,
        "roll": roll and {"dice": roll.dice, "faces": roll.faces, "total": roll.total},
        "about": event.about,
        "secret": event.secret,
        "topic": event.topic,
        "change": event.change,
        "lasting": event.lasting,
    }
    data: Json = {"kind": event.kind, "who": event.who, "text": event.text}
    data |= {key: value for key, value in facts.items() if value}
    if event.kind == "mutation" or (event.kind == "heal" and event.detail):
        data["detail"] = event.detail  # the recap needs it, and no other event's
    return data


def _decode_event(data: Json) -> Event:
    who = data["who"]
    roll = data.get("roll")
    if roll:
        roll = EventRoll(roll["dice"], tuple(map(tuple, roll["faces"])), roll["total"])
    return Event(
        kind=data["kind"],
        who=who,
        text=data["text"],
        amount=data.get("amount", 0),
        pools=FrozenMap(data.get("pools", ())),
        roll=roll,
        about=tuple(data.get("about", [who] if who else [])),
        secret=data.get("secret", False),
        detail=data.get("detail", ""),
        topic=data.get("topic", ""),
        change=data.get("change", 0),
        lasting=data.get("lasting", False),
    )


def _encode_snapshot(snapshot: Snapshot) -> Json:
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
    return Snapshot(
        key=data["key"],
        name=data["name"],
        foe=data["foe"],
        hp=data["hp"],
        max_hp=data["max_hp"],
        lp=data["lp"],
        death_points=data["death_points"],
        state=data["state"],
        hero=data.get("hero", not data["foe"]),  # in older lines, all but the foes are
    )
