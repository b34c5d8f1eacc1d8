"""How a three-way merge looks. The merged data alone decide what it says.

Their side's new lines and comments are worked into our text, and that draft is patched to the
data. Then the comments are counted, so that none is lost and none is doubled.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from hpcli.files.toml_outline import (
    TOKEN,
    Address,
    Statement,
    StatementId,
    Statements,
    by_id,
    comments,
    is_inside_any,
    join_lines,
    lacks_final_newline,
    line_end,
    outline,
    text_lines,
    with_final_newline,
)
from hpcli.files.toml_patch import patch
from hpcli.files.toml_syntax import Data, parse, same_data
from hpcli.model.errors import BadParty
from hpcli.model.kinds import KeyPath
from hpcli.model.validation import is_sheet_path
from hpcli.model.words import fold

_NO_STATEMENT = Statement(path=(), section=(), lead="")


def merged_texts(versions: list[str], results: list[Data], conflicts: list[KeyPath]) -> list[str]:
    """Return each result of a merge as text, with the layout and the comments of both sides."""
    base, ours, theirs = versions
    draft = _merge_layout(base, ours, theirs, conflicts)
    # Where the sides laid out one table in two ways the draft is no TOML, so ours must do.
    texts = _patch_to_each(draft, results) or _patch_to_each(ours, results)
    if not texts:
        raise BadParty("The two versions are laid out too differently to be merged.")

    fewest, most = _expected_comments(base, ours, theirs)
    present = _count_comments(texts[0]) | _count_comments(texts[-1])
    surplus = present - most
    if surplus and not conflicts:
        texts = [_remove_comments(texts[0], surplus, sides=(ours, theirs))]
    if lost := list((fewest - present).elements()):  # their own lines are gone
        texts = [with_final_newline(text) + join_lines(lost, line_end(text)) for text in texts]
    return texts


def _patch_to_each(draft: str, results: list[Data]) -> list[str]:
    """Return the draft patched to each of the results, or nothing if that fails for any."""
    with suppress(BadParty):
        draft_data = parse(draft, "merge")
        texts = [patch(draft, draft_data, data, takes_comments=is_sheet_path) for data in results]
        if all(map(same_data, [parse(text, "merge") for text in texts], results)):
            return texts
    return []


def _merge_layout(base_text: str, our_text: str, their_text: str, conflicts: list[KeyPath]) -> str:
    """Return our text with their statements and comments in it. Its values may still be wrong."""
    newline = line_end(our_text)
    base, ours, theirs = (_statements(text, newline) for text in (base_text, our_text, their_text))

    # What one side deleted inside a conflict counts as new, so it stays for the side that kept it.
    disputed_paths = set(conflicts)
    for deleted in base.keys() - (ours.keys() & theirs.keys()):
        if is_inside_any(base[deleted].path, disputed_paths):
            del base[deleted]

    text = "".join(
        _merge_statement(base.get(each), ours.get(each), theirs.get(each), newline)
        for each in _merge_order(base, ours, theirs)
    )
    return text.removesuffix(newline) if lacks_final_newline(our_text) else text


def _statements(text: str, newline: str) -> Statements:
    """Return a version's statements by id, with these line ends.

    A [[table]] with a name is known by that, since its index changes when one before it goes.
    """
    text = with_final_newline(text)
    if line_end(text) != newline:
        text = text.replace("\r\n", "\n").replace("\n", newline)
    statements = outline(text)
    names = _entry_names(statements)

    def named(address: Address) -> Address:
        return tuple(names.get(address[:length], key) for length, key in enumerate(address, 1))

    return by_id(
        one._replace(path=named(one.path), section=named(one.section)) for one in statements
    )


def _entry_names(statements: Sequence[Statement]) -> dict[Address, str]:
    """Return the name of each [[table]] that has one, numbered in case it comes twice."""
    names = {}
    seen: Counter[tuple[Address, str]] = Counter()
    for statement in statements:
        entry = statement.path[:-1]
        is_in_entry = entry and isinstance(entry[-1], int)
        if is_in_entry and statement.value and fold(str(statement.path[-1])) == "name":
            array = entry[:-1]
            name = statement.value.strip("\"'")
            seen[array, name] += 1
            names[entry] = f"{name} {seen[array, name]}"
    return names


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

        position = order.index(previous_id) + 1 if previous_id else 0
        while _stays_above(order[position], statement, base, ours):
            position += 1
        order.insert(position, statement_id)
        previous_id = statement_id
        section = statement.section
    return order


def _stays_above(
    placed: StatementId, their_new: Statement, base: Statements, ours: Statements
) -> bool:
    """Their new key follows our new keys. Their new table follows all keys and our new tables."""
    path, is_header = placed
    if not path or placed not in ours:  # the end of the file has no path
        return False
    is_new = placed not in base
    if their_new.is_header:
        return is_new or not is_header
    return is_new and not is_header


def _merge_statement(
    base: Statement | None, ours: Statement | None, theirs: Statement | None, newline: str
) -> str:
    if ours is None:
        return theirs.text if theirs else ""
    if theirs is None:  # if their side deleted it and ours left it alone, it goes
        return "" if base and ours.text == base.text else ours.text
    base = base or _NO_STATEMENT

    lead = _merge_lines(base.lead, ours.lead, theirs.lead)
    line = ours.head + ours.value
    unchanged_by_us = ours.head == base.head and ours.value == base.value
    if unchanged_by_us and ours.section == theirs.section:
        line = theirs.head + theirs.value
    line += theirs.tail if ours.tail == base.tail else ours.tail

    # A comment that lost its place on the line moves above it.
    fewest, _ = _expected_comments(base.text, ours.text, theirs.text)
    displaced = fewest - _count_comments(lead + line)
    return lead + join_lines(displaced.elements(), newline, ours.indent) + line


def _merge_lines(base: str, ours: str, theirs: str) -> str:
    """Return our lines without those that they removed, followed by those that they added."""
    if ours == base:
        return theirs
    in_base, in_ours, in_theirs = (Counter(text_lines(text)) for text in (base, ours, theirs))
    # A change that both sides made is in our lines already.
    to_remove = (in_base - in_theirs) - (in_base - in_ours)
    to_add = (in_theirs - in_base) - (in_ours - in_base)

    lines = text_lines(ours)
    for line in to_remove.elements():
        lines.remove(line)
    for line in text_lines(theirs):
        if to_add[line] > 0:
            to_add[line] -= 1
            lines.append(line)
    return "".join(lines)


def _count_comments(text: str) -> Counter[str]:
    return Counter(comments(text))


def _expected_comments(base: str, ours: str, theirs: str) -> tuple[Counter[str], Counter[str]]:
    """Return how often each comment should be in the merge, at least and at most.

    The two differ where both sides added or removed the same comment: that is one change, or two.
    """
    in_base, in_ours, in_theirs = map(_count_comments, (base, ours, theirs))
    we_added = in_ours - in_base
    they_added = in_theirs - in_base
    we_removed = in_base - in_ours
    they_removed = in_base - in_theirs
    fewest = in_base + (we_added | they_added) - we_removed - they_removed
    most = in_base + we_added + they_added - (we_removed | they_removed)
    return fewest, most


def _remove_comments(text: str, surplus: Counter[str], sides: Sequence[str]) -> str:
    """Return the text without the surplus copies that a moved comment leaves.

    Copies that stand where no side has them go first, and among those alike the later ones.
    """
    places_by_side = [set(_comment_places(side).values()) for side in sides]
    places = _comment_places(text)
    spans = []
    for comment, count in surplus.items():
        copies = [span for span, (_, found) in reversed(places.items()) if found == comment]
        copies.sort(key=lambda span: [places[span] in side for side in places_by_side])
        spans += copies[:count]

    for start, end in sorted(spans, reverse=True):
        before = text[:start].rstrip(" \t")
        after = text[end:]
        if before == "" or before.endswith("\n"):  # it stood alone, so its line goes too
            _, _, after = after.partition("\n")
        text = before + after
    return text


def _comment_places(text: str) -> dict[tuple[int, int], tuple[StatementId, str]]:
    """Return each comment with the statement that it belongs to, by its start and end."""
    places = {}
    offset = 0
    for statement_id, statement in by_id(outline(text)).items():
        for token in TOKEN.finditer(statement.text):
            if token[0].startswith("#"):
                span = (offset + token.start(), offset + token.end())
                places[span] = (statement_id, token[0].rstrip())
        offset += len(statement.text)
    return places
