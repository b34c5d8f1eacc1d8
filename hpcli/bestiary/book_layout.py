"""Undoing a book's layout: lines that were wrapped are joined, and small tables become lines."""

import re
from collections.abc import Iterator, Sequence

from hpcli.reader.prose import is_hp_with_boxes

from . import spreadsheet
from .headings import Headings
from .stat_lines import ABILITIES, is_label, read_stats
from .text_lines import Line

_LONGEST_LINE = 5_000  # nothing more is joined to a line of this length
_SCORE = r"[-+\u2212]?\d+(?: ?\( ?[-+\u2212\u2013]? ?\d+ ?\))?|[-\u2013\u2014]"


def straightened(lines: Sequence[Line], headings: Headings) -> list[Line]:
    """Return the lines as if each had been set on one. Only a table of monsters stays a table."""
    result: list[Line] = []
    for line in lines:
        if line.rows:
            result.extend(_table_as_lines(line, headings))
        elif result and (scores := _scores_under_names(result[-1].text, line.text)):
            result[-1] = result[-1]._replace(text=scores)
        elif result and _is_wrapped(result[-1], line):
            last = result[-1]
            text = f"{last.text} {line.text}"
            result[-1] = last._replace(text=text, emphasized=last.emphasized + line.emphasized)
        else:
            result.append(line)
    return result


def _scores_under_names(names: str, scores: str) -> str | None:
    """Return `STR 8, DEX 14, ...` for a line of the six abilities and a line of their scores."""
    words = names.replace("|", " ").split()
    if len(words) != 6 or not set(names.replace("|", " ").lower().split()) <= set(
        ABILITIES.split()
    ):
        return None
    values = re.findall(_SCORE, scores)
    if len(values) != len(words):
        return None
    return ", ".join(f"{word} {value}" for word, value in zip(words, values, strict=True))


def _is_wrapped(last: Line, line: Line) -> bool:
    """Return whether a line is the rest of the one before it, which was too long for the page."""
    if last.rows or line.is_heading or len(last.text) > _LONGEST_LINE:
        return False
    if is_label(last.text) and re.match(r"[-+\u2212(]?[\d½]", line.text):
        return True  # the value stands under its label
    if is_hp_with_boxes(last.text) and is_hp_with_boxes(line.text) and line.text[0].isdigit():
        return True
    if line.starts_paragraph or last.is_heading or line.text.startswith("|"):
        return False
    has_open_bracket = last.text.count("(") > last.text.count(")")
    if has_open_bracket or re.search(r"[,;\u00d7]$|\d[+-]$", last.text):
        return True  # the last line broke off, as in `Att 2 claws,`
    if any(stats.core or not stats.before for stats in read_stats(line.text)):
        # It has numbers of its own, so it stands alone unless the last line ended in `HD`.
        ends_in_a_label = is_label(last.text.rpartition(" ")[2])
        return (ends_in_a_label and not line.text[0].isalpha()) or line.text.startswith("(")
    return not line.lead and not line.text[0].isupper()


def _table_as_lines(table: Line, headings: Headings) -> Iterator[Line]:
    """Yield the lines that say what a table does, or the table itself if it lists monsters."""
    top, *rows = table.rows
    labels = [row[0] for row in rows]
    if spreadsheet.has_headings(top, headings):
        yield table
    elif len(rows) == 1 and _is_a_row_of_labels(top):
        pairs = [f"{label} {value}" for label, value in zip(top, rows[0], strict=True)]
        yield Line(table.number, "; ".join(pairs))
    elif _has_a_monster_in_each_column(top, labels):
        for column, name in enumerate(top[1:], start=1):
            yield Line(table.number, name, is_bold=True)
            for row in rows:
                yield Line(table.number, f"{row[0]} {row[column]}")
    else:
        for number, row in enumerate(table.rows, start=table.number):
            if text := " ".join(cell for cell in row if cell):
                yield Line(number, text)


def _is_a_row_of_labels(cells: Sequence[str]) -> bool:
    """Return whether a table's top row is like `AC | HP`, and not like `AC | 12 | HP | 9`."""
    labels = [cell for cell in cells if is_label(cell)]
    return len(labels) > 1 and not re.search(r"\d", cells[1])


def _has_a_monster_in_each_column(top: Sequence[str], labels: Sequence[str]) -> bool:
    """Return whether a table has labels down its side, and the names of several along its top."""
    names = top[1:]
    has_names = len(names) > 1 and all(name and not is_label(name) for name in names)
    has_hp = any(re.match(r"(?i)hit (dice|points)|h[dp]\b", label) for label in labels)
    return has_names and has_hp and not is_label(top[0])
