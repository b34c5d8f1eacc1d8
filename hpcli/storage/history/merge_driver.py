"""Git's merge driver: three files in, and the result in place of ours."""

from pathlib import Path

from hpcli.rules.errors import BadParty, Message, Refused
from hpcli.rules.words import listing
from hpcli.storage import disk, partyfile
from hpcli.storage.upgrade import upgrade

from .merge import merge, with_markers


def merge_files(base: Path, ours: Path, theirs: Path, *, write: bool) -> list[Message]:
    """Return the result's warnings. A conflict is written with markers, and then raised."""
    content = disk.read_bytes(ours, str(ours))
    mine = disk.decode(content, str(ours))
    old, other = (disk.read_text(path, str(path)) for path in (base, theirs))
    conflict, warnings = None, []
    try:
        merged = merge(*_in_one_format(old, mine, other))
        text = merged.ours
        if merged.conflicts:
            text = with_markers(merged.ours, merged.theirs)
            conflict = f"Both sides changed {listing('.'.join(path) for path in merged.conflicts)}."
        else:
            warnings = partyfile.read(text, "the merged file").warnings
    except BadParty as error:
        text, conflict = with_markers(mine, other), f"The sides do not make a valid party.\n{error}"
    if write:
        ours.write_bytes(disk.encode_like(content, text))
    if conflict:
        raise Refused(f"{conflict}\nChoose between the conflict markers, then run `hp check`.")
    return warnings


def _in_one_format(*texts: str) -> list[str]:
    """If one version is in the latest format, all are brought to it, so that a key means one thing."""
    upgrades = [upgrade(text, label) for text, label in zip(texts, ("base", "ours", "theirs"), strict=True)]
    return list(texts) if all(told for _, told in upgrades) else [text for text, _ in upgrades]
