"""Taking a journal entry back, or playing it again, on a file that may have been edited since."""

from hpcli.rules.errors import Refused
from hpcli.rules.words import listing

from .excerpts import swap
from .journal import Entry


def replay(text: str, entry: Entry, *, forward: bool) -> str:
    old, new = (entry.before, entry.after) if forward else (entry.after, entry.before)
    if (exact := swap(text, old, new)) is not None:
        return exact
    from .merge import merge

    merged = merge(old.text, text, new.text, strict=True)
    if merged.conflicts:
        fields = listing((".".join(path) for path in merged.conflicts), most=8)
        raise Refused(
            f"`hp {entry.command}` cannot be {'redone' if forward else 'undone'}: {fields} changed since. "
            "Put that back as it was, or correct the party with `hp set`."
        )
    return merged.ours
