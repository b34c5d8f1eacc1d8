"""How a three-way merge looks: their statements and comments, worked into our text."""

from collections import Counter
from collections.abc import Container, Sequence

from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import fold
from hpcli.storage.toml.outline import (
    TOKEN,
    Address,
    Identity,
    Statement,
    closed,
    comment_lines,
    comments,
    identified,
    line_end,
    outline,
    text_lines,
)


def graft(base: str, ours: str, theirs: str, conflicts: list[KeyPath]) -> str:
    """Our text with their statements and comments in it. Its values may still be wrong."""
    newline = line_end(ours)
    old, mine, other = (_statements(text, newline) for text in (base, ours, theirs))
    disputed = set(conflicts)
    for path, is_header in old.keys() - (mine.keys() & other.keys()):
        if any(path[:length] in disputed for length in range(len(path) + 1)):
            del old[
                path, is_header
            ]  # counted as new, it stays in the draft for the side that kept it
    order = _order(old, mine, other)
    text = "".join(
        _statement(old.get(key), mine.get(key), other.get(key), newline) for key in order
    )
    return text if closed(ours) == ours else text.removesuffix(newline)


def _statements(text: str, newline: str) -> dict[Identity, Statement]:
    """A [[table]] with a name is known by that, since its index changes when one before it goes."""
    text = closed(text)
    found = outline(
        text if line_end(text) == newline else text.replace("\r\n", "\n").replace("\n", newline)
    )
    names: dict[Address, str] = {}
    seen: Counter[tuple[Address, str]] = Counter()
    for statement in found:
        entry = statement.path[:-1]
        if (
            entry
            and isinstance(entry[-1], int)
            and statement.value
            and fold(str(statement.path[-1])) == "name"
        ):
            name = statement.value.strip("\"'")
            seen[entry[:-1], name] += 1
            names[entry] = f"{name} {seen[entry[:-1], name]}"

    def named(address: Address) -> Address:
        return tuple(names.get(address[:length], key) for length, key in enumerate(address, 1))

    renamed = (
        (s._replace(path=named(s.path), section=named(s.section)) for s in found)
        if names
        else found
    )
    return {(statement.path, statement.is_header): statement for statement in renamed}


def _order(
    old: Container[Identity], mine: dict[Identity, Statement], other: dict[Identity, Statement]
) -> list[Identity]:
    """Our statements, with each new one of theirs after the one that it follows on their side."""
    order, previous = list(mine), None
    for key, statement in other.items():
        if key not in old and key not in mine:
            position = order.index(previous) + 1 if previous else 0
            section = (mine.get(previous) or other[previous]).section if previous else ()
            if not statement.is_header and section != statement.section:
                continue  # our side lacks its header, so the patch will have to place it
            while (ahead := order[position])[0] and _stays_ahead(
                mine.get(ahead), ahead in old, statement
            ):
                position += 1
            order.insert(position, key)
        if key in mine or key not in old:
            previous = key
    return order


def _stays_ahead(ours: Statement | None, is_old: bool, new: Statement) -> bool:
    """Their new key follows our new keys, and their new table follows all keys and our new tables."""
    if ours is None:
        return False
    return not (ours.is_header and is_old) if new.is_header else not ours.is_header and not is_old


def _statement(
    base: Statement | None, ours: Statement | None, theirs: Statement | None, newline: str
) -> str:
    if ours is None:
        return theirs.text if theirs else ""
    if theirs is None:
        return "" if base and ours.text == base.text else ours.text
    base = base or Statement((), (), "")
    lead = _merge_lines(base.lead, ours.lead, theirs.lead)
    untouched = (ours.head, ours.value) == (
        base.head,
        base.value,
    ) and ours.section == theirs.section
    code = theirs.head + theirs.value if untouched else ours.head + ours.value
    line = code + (theirs.tail if ours.tail == base.tail else ours.tail)
    fewest, _ = due_comments(base.text, ours.text, theirs.text)
    displaced = fewest - Counter(comments(lead + line))
    return lead + comment_lines(displaced.elements(), newline, ours.indent) + line


def _merge_lines(base: str, ours: str, theirs: str) -> str:
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours
    old, mine, other = (Counter(text_lines(text)) for text in (base, ours, theirs))
    removed, added = old - other - (old - mine), other - old - (mine - old)
    lines = []
    for line in text_lines(ours):
        removed[line] -= 1
        lines += [line] * (removed[line] < 0)
    for line in text_lines(theirs):
        added[line] -= 1
        lines += [line] * (added[line] >= 0)
    return "".join(lines)


def due_comments(base: str, ours: str, theirs: str) -> tuple[Counter[str], Counter[str]]:
    """How often each comment is due in a merge, at least and at most: like changes may be one, or two."""
    old, mine, other = (Counter(comments(text)) for text in (base, ours, theirs))
    fewest = old + ((mine - old) | (other - old)) - (old - mine) - (old - other)
    return fewest, old + (mine - old) + (other - old) - ((old - mine) | (old - other))


def with_comments(text: str, orphaned: Counter[str]) -> str:
    """A comment whose line is gone still has to stand somewhere."""
    return closed(text) + comment_lines(orphaned.elements(), line_end(text)) if orphaned else text


def without_comments(text: str, surplus: Counter[str], sides: Sequence[str]) -> str:
    """Drop the copies that a moved comment leaves. Those that stand where a side has them stay longest."""
    if not surplus:
        return text
    homes = [
        {(key, said) for key, s in identified(side).items() for said in comments(s.text)}
        for side in sides
    ]
    copies, offset = [], 0
    for key, statement in identified(text).items():
        for token in TOKEN.finditer(statement.text):
            if (said := token[0].rstrip()) in surplus:
                rank = [(key, said) in home for home in homes]
                copies.append((rank, -offset - token.start(), said, offset + token.end()))
        offset += len(statement.text)
    left, spans = surplus.copy(), []
    for _, start, said, end in sorted(copies):
        left[said] -= 1
        spans += [(-start, end)] * (left[said] >= 0)
    for start, end in sorted(spans, reverse=True):
        before, after = text[:start].rstrip(" \t"), text[end:]
        text = before + (after.partition("\n")[2] if before[-1:] in ("", "\n") else after)
    return text
