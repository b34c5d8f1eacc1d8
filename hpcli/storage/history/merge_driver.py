"""Git's merge driver: three files in, and the result in place of ours."""

from pathlib import Path

from hpcli.rules.errors import BadParty, Message, Refused
from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_dying, life_points, state
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import listing, lookup
from hpcli.storage import disk, partyfile
from hpcli.storage.upgrade import upgrade

from .merge import Merge, merge, with_markers


def merge_files(base: Path, ours: Path, theirs: Path, *, write: bool) -> list[Message]:
    """Return the result's warnings. A conflict is written with markers, and then raised."""
    content = disk.read_bytes(ours, str(ours))
    mine = disk.decode(content, str(ours))
    old, other = (disk.read_text(path, str(path)) for path in (base, theirs))
    try:
        merged = _merge_parties(*_in_one_format(old, mine, other))
        conflict = (
            merged.conflicts
            and f"The sides differ on {listing(map('.'.join, merged.conflicts), most=8)}."
        )
    except BadParty as error:
        merged, conflict = Merge(mine, other, []), f"The sides do not make one party.\n{error}"
    if write:
        disk.overwrite(
            ours, disk.encode_like(content, with_markers(*merged[:2]) if conflict else merged.ours)
        )
    if conflict:
        raise Refused(f"{conflict}\nChoose between the conflict markers, then run `hp check`.")
    return partyfile.read(merged.ours, "the merged file").warnings


def _merge_parties(base: str, ours: str, theirs: str) -> Merge:
    """A merge whose every result is a valid party, in which nobody stands as they did on neither side."""
    merged = merge(base, ours, theirs)
    if not merged.conflicts and (strays := _strays(merged.ours, ours, theirs)):
        # Fields that merge cleanly can still collide, as a lower maximum does with healing.
        merged = merge(base, ours, theirs, whole=strays)
        if not merged.conflicts:
            raise BadParty(
                f"It would leave {listing(key for _, key in strays)} as neither side has them."
            )
    for text in {merged.ours, merged.theirs}:
        partyfile.read(text, "the merged file")
    return merged


def _strays(merged: str, ours: str, theirs: str) -> list[KeyPath]:
    """The sheets whose pools and state are those of neither side."""
    reading = partyfile.read(merged, "the merged file")
    sides = [partyfile.read(text, "a side").party for text in (ours, theirs)]
    return [
        (lookup(creature.section, reading.data) or "", key)
        for key, creature in reading.party.creatures.items()
        if all(_standing(reading.party, key) != _standing(side, key) for side in sides)
    ]


def _standing(party: Party, key: str) -> tuple[object, ...] | None:
    c, rules = party.creatures.get(key), party.rules
    return (
        (
            c.hp,
            life_points(rules, c),
            c.shield,
            c.death_points,
            state(rules, c),
            c.away and is_dying(rules, c),
        )
        if c
        else None
    )


def _in_one_format(*texts: str) -> list[str]:
    """If one version is in the latest format, all are brought to it, so that a key means one thing."""
    upgrades = [
        upgrade(text, label) for text, label in zip(texts, ("base", "ours", "theirs"), strict=True)
    ]
    return list(texts) if all(told for _, told in upgrades) else [text for text, _ in upgrades]
