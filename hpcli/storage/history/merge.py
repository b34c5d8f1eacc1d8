"""A three-way merge of party files, field by field. Git's merge driver and undo both use it.

The data decide what the result says. The statements only decide how it looks: their side's new
lines and comments are grafted onto ours, and that draft is then patched to the merged data.
"""

from collections import Counter
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from hpcli.rules.errors import BadParty
from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import fold
from hpcli.storage.toml.outline import Identity, Statement, comments, identified, line_end
from hpcli.storage.toml.patch import patch
from hpcli.storage.toml.syntax import Data, parse, same, same_data


class Merge(NamedTuple):
    """The result twice: with each conflict settled our way, and their way."""

    ours: str
    theirs: str
    conflicts: list[KeyPath]


def merge(base: str, ours: str, theirs: str, *, strict: bool = False) -> Merge:
    """With `strict`, a field that both sides changed is a conflict even where they agree."""
    old, mine, other = (
        parse(text, label) for label, text in (("base", base), ("ours", ours), ("theirs", theirs))
    )
    conflicts: list[KeyPath] = []
    our_way = _merge_data(old, mine, other, (), conflicts, strict)
    their_way = _merge_data(old, other, mine, (), [], strict) if conflicts else our_way
    for draft in (_graft(base, ours, theirs, conflicts), ours):
        texts = [text for way in (our_way, their_way) if (text := _patched(draft, way)) is not None]
        if len(texts) == 2:  # else the sides laid out one table in two ways, and our layout alone must do
            present = "\n".join(said for text in texts for said in comments(text))
            fresh = dict.fromkeys(_new_comments(base, ours) + _new_comments(base, theirs))
            homeless = [said for said in fresh if said not in present]
            return Merge(_ending_with(texts[0], homeless), _ending_with(texts[1], homeless), conflicts)
    raise BadParty("The two sides are laid out too differently to be merged.")


def _merge_data(
    base: Any, ours: Any, theirs: Any, path: KeyPath, conflicts: list[KeyPath], strict: bool
) -> Any:
    if same(base, theirs):
        return ours
    if same(base, ours):
        return theirs
    tables = all(side is None or isinstance(side, dict) for side in (base, ours, theirs))
    if tables and not (_is_whole(path) and (ours is None or theirs is None)):
        base, mine, other = base or {}, ours or {}, theirs or {}
        merged = {
            key: _merge_data(base.get(key), mine.get(key), other.get(key), (*path, key), conflicts, strict)
            for key in mine | other | base
        }
        kept = {key: value for key, value in merged.items() if value is not None}
        return kept if kept or (ours is not None and theirs is not None) else None
    if strict or not same(ours, theirs):
        conflicts.append(path)
    return ours


def _is_whole(path: KeyPath) -> bool:
    """Whether a table is one thing, which cannot be both removed and changed."""
    return bool(path) and (fold(path[0]), len(path)) in (("characters", 2), ("foes", 2), ("fight", 1))


def _patched(draft: str, data: Data) -> str | None:
    try:
        text = patch(draft, parse(draft, "merge"), data)
        return text if same_data(parse(text, "merge"), data) else None
    except BadParty:
        return None


def _ending_with(text: str, homeless: list[str]) -> str:
    """A new comment whose line is gone still has to stand somewhere."""
    newline = line_end(text)
    gap = newline if homeless and not text.endswith("\n") else ""
    return text + gap + "".join(said + newline for said in homeless)


def _new_comments(base: str, text: str) -> list[str]:
    return list(Counter(comments(text)) - Counter(comments(base)))


def _graft(base: str, ours: str, theirs: str, conflicts: list[KeyPath]) -> str:
    """Our text with their statements and comments worked in. Its values may still be wrong."""
    newline, open_ended = line_end(ours), bool(ours) and not ours.endswith("\n")

    def statements(text: str) -> dict[Identity, Statement]:
        text = text if line_end(text) == newline else text.replace("\r\n", "\n").replace("\n", newline)
        return identified(text + newline if text and not text.endswith("\n") else text)

    old, mine, other = map(statements, (base, ours, theirs))
    for identity in old.keys() - (mine.keys() & other.keys()):
        if any(identity[0][: len(path)] == path for path in conflicts):
            del old[identity]  # counted as new, it stays in the draft for the side that kept it
    order, previous = list(mine), None
    for identity, statement in other.items():
        if identity not in old and identity not in mine:
            position = order.index(previous) + 1 if previous else 0
            section = (mine.get(previous) or other[previous]).section if previous else ()
            if not statement.is_header and section != statement.section:
                continue  # our side lacks its header, so the patch will have to place it
            while (ahead := order[position])[0] and _stays_ahead(mine.get(ahead), ahead in old, statement):
                position += 1
            order.insert(position, identity)
        if identity in mine or identity not in old:
            previous = identity
    grafted = (_statement(old.get(key), mine.get(key), other.get(key), newline) for key in order)
    text = "".join(grafted)
    return text.removesuffix(newline) if open_ended else text


def _stays_ahead(ours: Statement | None, is_old: bool, new: Statement) -> bool:
    """Their new key follows our new keys, and their new table follows all keys and our new tables."""
    if ours is None:
        return False
    return not (ours.is_header and is_old) if new.is_header else not ours.is_header and not is_old


def _statement(base: Statement | None, ours: Statement | None, theirs: Statement | None, newline: str) -> str:
    if ours is None:
        return theirs.text if theirs else ""
    if theirs is None:
        return "" if ours == base else ours.text
    base = base or Statement((), (), "")
    lead = _merge_lines(base.lead, ours.lead, theirs.lead)
    code = (
        theirs
        if (ours.head, ours.value) == (base.head, base.value) and ours.section == theirs.section
        else ours
    )
    tail = theirs.tail if ours.tail == base.tail else ours.tail
    for said in _new_comments(base.text, theirs.text):
        if said not in lead + code.value + tail:
            lead += ours.indent + said + newline
    return lead + code.head + code.value + tail


def _merge_lines(base: str, ours: str, theirs: str) -> str:
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours
    old, mine, other = (text.splitlines(keepends=True) for text in (base, ours, theirs))
    kept = [line for line in mine if line in other or line not in old]
    return "".join(kept + [line for line in other if line not in old and line not in mine])


def with_markers(ours: str, theirs: str) -> str:
    """One text, with git's conflict markers around each run of lines that differs."""
    newline = line_end(ours)
    mine, other = ([line + "\n" for line in text.removesuffix("\n").split("\n")] for text in (ours, theirs))
    lines = []
    for action, start, end, other_start, other_end in SequenceMatcher(None, mine, other).get_opcodes():
        if action == "equal":
            lines += mine[start:end]
        else:
            lines += [f"<<<<<<< ours{newline}", *mine[start:end], f"======={newline}"]
            lines += [*other[other_start:other_end], f">>>>>>> theirs{newline}"]
    return "".join(lines)
