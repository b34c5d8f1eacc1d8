"""Git's merge driver: three files in, and the result in place of ours."""

from pathlib import Path

from hpcli.rules.errors import BadParty, Message, Refused
from hpcli.rules.model.party import Party
from hpcli.rules.model.states import is_dying, life_points, state
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import listing, lookup
from hpcli.storage import disk, partyfile
from hpcli.storage.upgrade import in_one_format

from .merge import Merge, merge, with_conflict_markers

_MERGED_LABEL = "the merged file"


def merge_files(base: Path, ours: Path, theirs: Path, *, write: bool) -> list[Message]:
    """Merge three party files, with `write` into `ours`, and return the result's warnings.

    A conflict is written with markers, and then raised as Refused.
    """
    our_content = disk.read_bytes(ours, str(ours))
    our_text = disk.decode(our_content, str(ours))
    base_text = disk.read_text(base, str(base))
    their_text = disk.read_text(theirs, str(theirs))

    merged, problem = _attempt_merge(base_text, our_text, their_text)
    if write:
        text = merged.ours
        if problem:
            text = with_conflict_markers(merged.ours, merged.theirs)
        disk.overwrite(ours, disk.encode_like(our_content, text))
    if problem:
        raise Refused(f"{problem}\nChoose between the conflict markers, then run `hp check`.")
    return partyfile.read(merged.ours, _MERGED_LABEL).warnings


def _attempt_merge(base: str, ours: str, theirs: str) -> tuple[Merge, str | None]:
    """Return the merge, and a sentence on what is wrong if the user must finish it."""
    try:
        # A key must mean the same thing in all three.
        texts = in_one_format({"base": base, "ours": ours, "theirs": theirs})
        merged = _merge_parties(*texts)
    except BadParty as error:
        unmerged = Merge(ours=ours, theirs=theirs, conflicts=[])
        return unmerged, f"The sides do not make one party.\n{error}"
    if not merged.conflicts:
        return merged, None
    dotted_keys = [".".join(path) for path in merged.conflicts]
    return merged, f"The sides differ on {listing(dotted_keys, most=8)}."


def _merge_parties(base: str, ours: str, theirs: str) -> Merge:
    """Return a merge that is a valid party whichever way it is settled, or raise BadParty.

    A merge without conflicts leaves each creature with the health that it has on one of the sides.
    """
    merged = merge(base, ours, theirs)
    if not merged.conflicts:
        # Fields that merge cleanly can still collide, as a lower maximum does with healing.
        collisions = _creatures_like_neither_side(merged.ours, ours, theirs)
        if collisions:
            merged = merge(base, ours, theirs, whole=collisions)
            if not merged.conflicts:
                names = listing(key for _, key in collisions)
                raise BadParty(f"It would leave {names} as neither side has them.")
    for text in {merged.ours, merged.theirs}:
        partyfile.read(text, _MERGED_LABEL)  # raises if it is no valid party
    return merged


def _creatures_like_neither_side(merged: str, ours: str, theirs: str) -> list[KeyPath]:
    """Return the paths of the creatures whose health after the merge is that of neither side."""
    reading = partyfile.read(merged, _MERGED_LABEL)
    our_party = partyfile.read(ours, "a side").party
    their_party = partyfile.read(theirs, "a side").party
    paths: list[KeyPath] = []
    for key, creature in reading.party.creatures.items():
        health = _health(reading.party, key)
        if health != _health(our_party, key) and health != _health(their_party, key):
            section = lookup(creature.section, reading.data) or ""
            paths.append((section, key))
    return paths


def _health(party: Party, key: str) -> tuple[object, ...] | None:
    """Return a creature's pools and state, to be compared, or None if it is not in the party."""
    creature = party.creatures.get(key)
    if creature is None:
        return None
    dying_while_away = creature.away and is_dying(party.rules, creature)
    return (
        creature.hp,
        life_points(party.rules, creature),
        creature.shield,
        creature.death_points,
        state(party.rules, creature),
        dying_while_away,
    )
