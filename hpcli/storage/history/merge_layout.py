"""How a three-way merge looks: their statements and comments, worked into our text."""

from collections import Counter
from collections.abc import Sequence

from hpcli.rules.schema.kinds import KeyPath
from hpcli.rules.words import fold
from hpcli.storage.toml.outline import (
    Address,
    Statement,
    StatementId,
    Statements,
    by_id,
    is_inside_any,
    join_lines,
    lacks_final_newline,
    line_end,
    outline,
    text_lines,
    with_final_newline,
)

from .merge_comments import count_comments, expected_comments

_NO_STATEMENT = Statement(path=(), section=(), lead="")


def merge_layout(base: str, ours: str, theirs: str, conflicts: list[KeyPath]) -> str:
    """Return our text with their statements and comments in it. Its values may still be wrong."""
    newline = line_end(ours)
    base_statements = _read_statements(base, newline)
    our_statements = _read_statements(ours, newline)
    their_statements = _read_statements(theirs, newline)

    # What one side deleted inside a conflict counts as new, so it stays for the side that kept it.
    disputed_paths = set(conflicts)
    kept_by_both = our_statements.keys() & their_statements.keys()
    for statement_id in base_statements.keys() - kept_by_both:
        if is_inside_any(base_statements[statement_id].path, disputed_paths):
            del base_statements[statement_id]

    parts = []
    for statement_id in _merge_order(base_statements, our_statements, their_statements):
        part = _merge_statement(
            base=base_statements.get(statement_id),
            ours=our_statements.get(statement_id),
            theirs=their_statements.get(statement_id),
            newline=newline,
        )
        parts.append(part)
    text = "".join(parts)
    if lacks_final_newline(ours):
        return text.removesuffix(newline)
    return text


def _read_statements(text: str, newline: str) -> Statements:
    """Return a version's statements by id, with these line ends.

    A [[table]] with a name is known by that, since its index changes when one before it goes.
    """
    text = with_final_newline(text)
    if line_end(text) != newline:
        text = text.replace("\r\n", "\n").replace("\n", newline)
    statements = outline(text)
    names = _entry_names(statements)
    if not names:
        return by_id(statements)

    renamed = []
    for statement in statements:
        path = _with_entry_names(statement.path, names)
        section = _with_entry_names(statement.section, names)
        renamed.append(statement._replace(path=path, section=section))
    return by_id(renamed)


def _entry_names(statements: Sequence[Statement]) -> dict[Address, str]:
    """Return the name of each [[table]] that has one, numbered in case it comes twice."""
    names = {}
    seen: Counter[tuple[Address, str]] = Counter()
    for statement in statements:
        entry = statement.path[:-1]
        if not entry or not isinstance(entry[-1], int) or not statement.value:
            continue
        key = str(statement.path[-1])
        if fold(key) == "name":
            array = entry[:-1]
            name = statement.value.strip("\"'")
            seen[array, name] += 1
            names[entry] = f"{name} {seen[array, name]}"
    return names


def _with_entry_names(address: Address, names: dict[Address, str]) -> Address:
    """Return the address with the name of each named [[table]] in place of its index."""
    keys = []
    for length, key in enumerate(address, 1):
        keys.append(names.get(address[:length], key))
    return tuple(keys)


def _merge_order(base: Statements, ours: Statements, theirs: Statements) -> list[StatementId]:
    """Return our statements, with each new one of theirs after the one it follows on their side."""
    order = list(ours)
    previous_id = None  # the last of their statements so far that is in the order
    section: Address = ()  # the header that it stands under there
    for statement_id, statement in theirs.items():
        if statement_id in ours:
            previous_id = statement_id
            section = ours[statement_id].section
            continue
        if statement_id in base:
            continue  # our side deleted it
        if not statement.is_header and statement.section != section:
            continue  # our side lacks its header, so the patch will have to place it

        position = 0
        if previous_id:
            position = order.index(previous_id) + 1
        while _stays_above(order[position], statement, base, ours):
            position += 1
        order.insert(position, statement_id)
        previous_id = statement_id
        section = statement.section
    return order


def _stays_above(
    statement_id: StatementId, their_new: Statement, base: Statements, ours: Statements
) -> bool:
    """Return whether a statement that is already placed stays above a new one of theirs.

    Their new key follows our new keys, and their new table follows all keys and our new tables.
    """
    path, is_header = statement_id
    is_end_of_file = not path
    if is_end_of_file or statement_id not in ours:
        return False
    is_key = not is_header
    is_new = statement_id not in base
    if their_new.is_header:
        return is_key or is_new
    return is_key and is_new


def _merge_statement(
    base: Statement | None, ours: Statement | None, theirs: Statement | None, newline: str
) -> str:
    """Return the merged text of one statement, which any of the versions may lack."""
    if ours is None:
        return theirs.text if theirs else ""
    if theirs is None:
        if base and ours.text == base.text:
            return ""  # their side deleted it, and ours left it alone
        return ours.text
    base = base or _NO_STATEMENT

    lead = _merge_lines(base.lead, ours.lead, theirs.lead)
    line = ours.head + ours.value
    unchanged_by_us = ours.head == base.head and ours.value == base.value
    if unchanged_by_us and ours.section == theirs.section:
        line = theirs.head + theirs.value
    if ours.tail == base.tail:
        line += theirs.tail
    else:
        line += ours.tail

    # A comment that lost its place on the line moves above it.
    fewest, _ = expected_comments(base.text, ours.text, theirs.text)
    displaced = fewest - count_comments(lead + line)
    return lead + join_lines(displaced.elements(), newline, ours.indent) + line


def _merge_lines(base: str, ours: str, theirs: str) -> str:
    """Return our lines without those that they removed, followed by those that they added."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    in_base = Counter(text_lines(base))
    in_ours = Counter(text_lines(ours))
    in_theirs = Counter(text_lines(theirs))
    # A change that both sides made is in our lines already.
    to_remove = (in_base - in_theirs) - (in_base - in_ours)
    to_add = (in_theirs - in_base) - (in_ours - in_base)

    lines = []
    for line in text_lines(ours):
        if to_remove[line] > 0:
            to_remove[line] -= 1
        else:
            lines.append(line)
    for line in text_lines(theirs):
        if to_add[line] > 0:
            to_add[line] -= 1
            lines.append(line)
    return "".join(lines)
