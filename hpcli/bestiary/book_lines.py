"""The lines of a book without its markup and layout, and the labelled numbers in each.

Lines that were wrapped are joined, and small tables become lines. The numbers are those of a line
such as `AC 6 [13], HD 1 (4hp), ML 6`.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hpcli.reader.prose import BOXES, is_hp_with_boxes

from .fields import Field, Headings, Meaning, prose
from .spreadsheets import has_headings
from .stat_block import ALWAYS_HITS

# Indentation means nothing in a pasted text, and Homebrewery has Markdown inside its HTML.
_MARKDOWN = MarkdownIt("commonmark").enable("table").disable(["code", "fence", "html_block"])
_FENCE = re.compile(r"(?m)^([ >]*)(?:```+|~~~)[^`\n]*$")  # what it holds is text like any other
# What Homebrewery and Obsidian's callouts add, apart from the words.
_DECORATION = re.compile(
    r"\{\{[\w,:#%.-]*|\}\}|\\(?:page|column)\w*|^\[![\w|-]+\][-+]?|^:+$|^=+$|#+$"
)
_HTML_TABLE = re.compile(r"(?is)(<table\b(?:(?!<table\b).)*?</table>)")
_EMPHASIS_TAG = re.compile(r"(?i)<(/?)(b|strong|i|em)>")
_BOLD_TAG = re.compile(r"(?i)strong|<(b|strong)>")
_ONE_NAMED_COLUMN = r"(?i)stat(istic)?s?\|(?!value|detail|descr|score|info|data).+"
_LONGEST_LINE = 5_000  # nothing more is joined to a line of this length
_SCORE = r"[-+\u2212]?\d+(?: ?\( ?[-+\u2212\u2013]? ?\d+ ?\))?|[-\u2013\u2014]"

# A stat block cannot have one of these twice, so the second starts another monster.
_CORE = {
    "armor": r"armou?r class|ac",
    "hp": r"hit points|hit protection|hp|health",
    "dice": r"hit dice|hit die|hd",
    "initiative": r"initiative|init",
}
_ABILITY = (
    "str|dex|con|int|wis|cha|wil|strength|dexterity|constitution|intelligence|wisdom|charisma"
)
# These are labels wherever a number follows.
_BEFORE_NUMBERS = "|".join(
    [*_CORE.values(), r"armou?r|aac|ar|awr|morale|ml|thac0|thaco|mv|move|movement|speed|xp|cr|dr"]
)
# These are labels before any words, but only at the start of a line or after a separator.
_SURE_BEFORE_WORDS = (
    r"(?:Damage|Condition) (?i:resistances?|immunit(?:y|ies)|vulnerabilit(?:y|ies))"
    r"|Resistances|Immunities|Vulnerabilities|Weaknesses|Immune|Resist|Saving (?i:throws?)"
    r"|Special (?:Attacks|Qualities|Defen[sc]es)|Defensive Abilities"
    r"|AC|Armou?r (?i:class)|Senses|Languages|Skills|Challenge|Hit (?i:points|dice)|No\. of Attacks"
    r"|Melee|Ranged|Full Attack"
    r"|# ?ATT?|#Att?|ATK|Atk|ATT|Att|AT|THAC0|SV|Sv|AL|TT|NA|SA|SD|DF|SP|SR|MV|ML|LV|CL/XP|DG"
    r"|Dmg|DMG"
)
_UNSURE_BEFORE_WORDS = (
    r"Attacks?|At(?= \d)|Damage(?! red)|Dam|Saves?(?: As)?|Special|Alignment|Treasure|Act|Level"
)
_NUMBER_NEXT = r"(?=[-+\u2212\u2013(\[]? ?[\d½¼]|d\d)"
_GAP = r"\.?(?: ?[:=])? ?"
_LABEL = re.compile(
    rf"(?<![\w/#'\u2019-])(?:"
    rf"(?P<number>(?i:{_BEFORE_NUMBERS}))(?![a-zA-Z]){_GAP}{_NUMBER_NEXT}"
    rf"|(?P<vague>HD|HP){_GAP}(?=[\[*?]|(?i:var|special|see |as |by ))"
    rf"|(?P<ability>(?i:{_ABILITY}))\b{_GAP}(?:{_NUMBER_NEXT}|(?=[-\u2013\u2014]))"
    rf"|(?P<letter>[SDCIW]|Ch) (?=[-+\u2212]\d)"
    rf"|(?P<sure>{_SURE_BEFORE_WORDS})(?![a-zA-Z]){_GAP}(?=\S)"
    rf"|(?P<unsure>{_UNSURE_BEFORE_WORDS}|D(?= ?\d+[-d]\d))(?![a-zA-Z]){_GAP}(?=\S)"
    rf")"
)
# Cairn and its kin put each number before its label: `14 HP, 1 Armor, 12 DEX, claws (d8)`.
_NUMBER_FIRST = re.compile(
    r"(?i)(\d{1,3}) ?(hp|ac|armou?r|str|dex|wil|cha|ctrl)\b\.? ?(\([^()]*\))?"
)
# Its items are separated by signs outside brackets, or by a space between a label and a number.
_BETWEEN_ITEMS = re.compile(r"[,;.] (?![^()]{0,100}\))|(?<=HP|TR|EX|IL|or) (?=\d+ [A-Z])")
# Elsewhere the two may only have changed places, as in `Guard (13 AC, 22 HP)`.
_NUMBER_THEN_LABEL = re.compile(
    r"(?:^|(?<=[,;:] )|(?<=\()(?=[^()]{4,9},))(\d+) ?(AC|HP|hp)(?![\w:]| \d)"
)
# The values of these are lists, whose items may well start with a word such as `Damage`.
_LABELS_OF_LISTS = re.compile(
    r"Damage |Condition |Resist|Immun|Vulner|Weak|Saving|Sens|Lang|Skills|Special |Defens"
)
_BOXES = re.compile(f"[ ,]*[{BOXES}][ {BOXES}]*")
_SIX_SCORES = re.compile(r"\[ ?(\d\d?(?:, ?\d\d?){5}) ?\]")
_LONGEST_VALUE = 1_000
_LETTERS = {"S": "Str", "D": "Dex", "C": "Con", "I": "Int", "W": "Wis", "Ch": "Cha"}
# Only books use these. Elsewhere `SP` stands for Spell Points.
_SHORT_FORMS: dict[str, Meaning] = {"AT": "attacks", "D": "damage", "DG": "damage", "SP": "special"}
_SEPARATORS = ",;|.(\u2022\u00b7"
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
_FEWEST_ABILITIES = 3  # in a line, for them to be the scores and not some saves


class BookLine(NamedTuple):
    """One line of text, or one whole table."""

    number: int
    text: str
    is_heading: bool = False
    is_item: bool = False  # it starts an item of a list
    is_bold: bool = False  # the whole of it is
    starts_paragraph: bool = True
    emphasized: tuple[str, ...] = ()  # its stretches in bold or italics
    rows: Sequence[Sequence[str]] = ()  # the cells of a table

    @property
    def lead(self) -> str:
        """The words in bold or italics that it starts with, if any."""
        if self.emphasized and self.text.startswith(self.emphasized[0]):
            return self.emphasized[0]
        return ""


class StatRun(NamedTuple):
    """A run of labelled values in a line."""

    before: str  # the words that lead up to it, which may hold a name
    fields: list[Field]

    @property
    def core(self) -> set[str]:
        """Which of armour, HP, Hit Dice and initiative it has."""
        return {_core_kind(field.name) for field in self.fields} - {""}


def read_lines(text: str, headings: Headings) -> list[BookLine]:
    """Return the lines as if each had been set on one. Only a table of monsters stays a table."""
    lines: list[BookLine] = []
    for line in _lines_and_tables(text):
        if line.rows:
            lines.extend(_table_as_lines(line, headings))
        elif lines and (joined := _joined(lines[-1], line)):
            lines[-1] = joined
        else:
            lines.append(line)
    return lines


# Markup


def _lines_and_tables(text: str) -> Iterator[BookLine]:
    number = 1
    for index, part in enumerate(_HTML_TABLE.split(text)):
        if index % 2 == 0:
            yield from _markdown_lines(part, first_number=number)
        elif rows := list(filter(None, map(_html_cells, re.split(r"(?i)<tr\b", part)[1:]))):
            width = max(map(len, rows))
            yield BookLine(number, "", rows=[row + [""] * (width - len(row)) for row in rows])
        number += part.count("\n")


def _html_cells(row: str) -> list[str]:
    cells = re.split(r"(?i)<t[dh]\b[^<>]*>", " ".join(row.split()))[1:]
    return [_cell_text(_MARKDOWN.parseInline(cell)[0]) for cell in cells]


def _cell_text(token: Token) -> str:
    return "\n".join(line.text for line in _inline_lines(token, number=0))


def _markdown_lines(text: str, first_number: int) -> Iterator[BookLine]:
    rows: list[list[str]] = []
    openers = ["", ""]  # the types of the two tokens before this one
    number = first_number
    text = re.sub(r"(\[[-+]?\d+\])\(", r"\1 (", text)  # `3[16](9 as a man)` is no link
    for token in _MARKDOWN.parse(_FENCE.sub(r"\1", text)):
        if token.map and not rows:
            number = token.map[0] + first_number
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            yield BookLine(number, "", rows=rows)
            rows = []
        elif token.type == "inline" and rows:
            rows[-1].append(_cell_text(token).replace("\n", " "))
        elif token.type == "inline" and (lines := _inline_lines(token, number)):
            first, *others = lines
            # Several lines above a rule of dashes are a paragraph, though Markdown makes a heading.
            is_heading = openers[-1] == "heading_open" and not others
            is_item = openers[-2] == "list_item_open"
            yield first._replace(is_heading=is_heading, is_item=is_item, starts_paragraph=True)
            yield from others
        openers = [openers[-1], token.type]


def _inline_lines(token: Token, number: int) -> list[BookLine]:
    """Return the lines in a run of text that have any words."""
    runs: list[list[Token]] = [[]]
    for child in token.children or ():
        if _kind(child) in ("softbreak", "hardbreak"):
            runs.append([])
        else:
            runs[-1].append(child)
    lines = [_inline_line(run, number + offset) for offset, run in enumerate(runs)]
    return [line for line in lines if line.text]


def _inline_line(tokens: Sequence[Token], number: int) -> BookLine:
    text = ""
    stretches = []
    starts = []  # where each open emphasis began
    has_bold = False
    for token in tokens:
        kind = _kind(token)
        if kind in ("text", "code_inline"):
            text += token.content
        elif kind == "open":
            starts.append(len(text))
            has_bold = has_bold or bool(_BOLD_TAG.fullmatch(token.tag or token.content))
        elif kind == "close" and starts:
            start = starts.pop()
            if not starts and (stretch := _tidy(text[start:])):
                stretches.append(stretch)
    words = _tidy(text)
    is_bold = has_bold and stretches == [words]
    return BookLine(
        number, words, is_bold=is_bold, starts_paragraph=False, emphasized=tuple(stretches)
    )


def _kind(token: Token) -> str:
    """Return a token's type, with `open` and `close` for any emphasis, in Markdown or in HTML."""
    if token.type in ("strong_open", "em_open", "strong_close", "em_close"):
        return token.type.partition("_")[2]
    if token.type != "html_inline":
        return token.type
    if tag := _EMPHASIS_TAG.fullmatch(token.content):
        return "close" if tag[1] else "open"
    return "hardbreak" if re.match(r"(?i)<br\b", token.content) else "other"


def _tidy(text: str) -> str:
    words = _DECORATION.sub("", prose(text)).replace("::", ":")
    return " ".join(words.split())


# Layout


def _joined(last: BookLine, line: BookLine) -> BookLine | None:
    """Return two lines as one, if they are the six abilities and their scores, or were wrapped."""
    names = last.text.replace("|", " ").split()
    if len(names) == 6 and all(re.fullmatch(_ABILITY, name.lower()) for name in names):
        scores = re.findall(_SCORE, line.text)
        if len(scores) == len(names):
            return last._replace(text=", ".join(_pairs(names, scores)))
    if _is_wrapped(last, line):
        text = f"{last.text} {line.text}"
        return last._replace(text=text, emphasized=last.emphasized + line.emphasized)
    return None


def _pairs(labels: Sequence[str], values: Sequence[str]) -> list[str]:
    return [f"{label} {value}" for label, value in zip(labels, values, strict=True)]


def _is_wrapped(last: BookLine, line: BookLine) -> bool:
    """Return whether a line is the rest of the one before it, which was too long for the page."""
    if last.rows or line.is_heading or len(last.text) > _LONGEST_LINE:
        return False
    if _is_label(last.text) and re.match(r"[-+\u2212(]?[\d½]", line.text):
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
        ends_in_a_label = _is_label(last.text.rpartition(" ")[2])
        return (ends_in_a_label and not line.text[0].isalpha()) or line.text.startswith("(")
    return not line.lead and not line.text[0].isupper()


def _table_as_lines(table: BookLine, headings: Headings) -> Iterator[BookLine]:
    """Yield the lines that say what a table does, or the table itself if it lists monsters."""
    top, *rows = table.rows
    if has_headings(top, headings):
        yield table
    elif len(rows) == 1 and _is_a_row_of_labels(top):
        yield BookLine(table.number, "; ".join(_pairs(top, rows[0])))
    elif _has_a_monster_in_each_column(top, rows):
        for column, name in enumerate(top[1:], start=1):
            yield BookLine(table.number, name, is_bold=True)
            for row in rows:
                yield BookLine(table.number, f"{row[0]} {row[column]}")
    else:
        kinds = [_core_kind(row[0].rstrip(":")) for row in table.rows]
        for number, (row, kind) in enumerate(zip(table.rows, kinds, strict=True), table.number):
            is_a_range = kind == "dice" and len(row) > 3 and all(map(str.isdigit, row[1:]))
            if is_a_range and "armor" not in kinds:
                continue  # such as a dragon's Hit Dice at each age
            for text in " ".join(filter(None, row)).splitlines():
                yield BookLine(number, text)


def _is_a_row_of_labels(cells: Sequence[str]) -> bool:
    """Return whether a table's top row is like `AC | HP`, and not like `AC | 12 | HP | 9`."""
    return sum(map(_is_label, cells)) > 1 and not re.search(r"\d", cells[1])


def _has_a_monster_in_each_column(top: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    names = top[1:]
    is_named = len(names) > 1 or re.fullmatch(_ONE_NAMED_COLUMN, "|".join(top)) is not None
    has_hp = any(re.match(r"(?i)hit (dice|points)|h[dp]\b", row[0]) for row in rows)
    return has_hp and is_named and all(names) and not any(map(_is_label, top))


# Labelled numbers


def read_stats(text: str) -> list[StatRun]:
    """Return the runs of labelled values in a line. There are several for several monsters."""
    if number_first := _read_number_first(text):
        return [number_first]
    text = _NUMBER_THEN_LABEL.sub(r"\2 \1", text)
    labels = _labels(text)
    runs = []
    position = 0
    while labels:
        first = labels.popleft()
        if first.start() >= position and _can_start(first):
            before = text[position : first.start()]
            fields, position = _read_run(first, labels, in_brackets=before.rstrip().endswith("("))
            runs.append(StatRun(before, fields))
    return runs


def _core_kind(label: str) -> str:
    for kind, spellings in _CORE.items():
        if re.fullmatch(spellings, label.lower()):
            return kind
    return ""


def _is_label(text: str) -> bool:
    """Return whether a text is a label and nothing else, as in a table's cell."""
    found = _LABEL.match(f"{text} 1")  # a label matches only before a value
    return found is not None and found.end() > len(text)


def _read_number_first(text: str) -> StatRun | None:
    """Return the values of a line such as Cairn's, which has HP and then armour or an ability."""
    first = _NUMBER_FIRST.search(text)
    if first is None or first[2].lower() != "hp":
        return None
    fields = []
    attacks = []
    remarks: list[Field] = []
    for item in _BETWEEN_ITEMS.split(text[first.start() :]):
        found = _NUMBER_FIRST.fullmatch(item.strip(" ,."))
        if found:
            number, label, remark = found.groups(default="")
            # These games roll under Dexterity, so it gives no modifier.
            meaning: Meaning | None = "note" if label.lower() == "dex" else None
            fields.append(Field(label, f"{number} {remark}".strip(), meaning))
        elif len(fields) >= 2:
            attacks.append(item)
        elif fields and not remarks:
            remarks.append(Field("Text", item, "note"))  # such as `no armour`
        else:
            return None
    if len(fields) < 2 + len(remarks):
        return None
    if not any(field.key == "ac" for field in fields):
        remarks.append(Field("To hit", ALWAYS_HITS, "to hit"))  # these games have no roll to hit
    fields += remarks
    return StatRun(text[: first.start()], [*fields, Field("Attacks", ", ".join(attacks))])


def _labels(text: str) -> deque[re.Match[str]]:
    """Return all that may be labels. Abilities count only in a full set, or at the line's start."""
    labels = deque(_LABEL.finditer(text))
    abilities = [label for label in labels if label.lastgroup in ("ability", "letter")]
    if len(abilities) >= _FEWEST_ABILITIES:
        return labels
    return deque(label for label in labels if label not in abilities or label.start() == 0)


def _can_start(label: re.Match[str]) -> bool:
    """Return whether a label can be the first of a run, and so is no ordinary word."""
    if label.lastgroup in ("number", "vague"):
        return True
    is_sure = label.lastgroup != "unsure" or ":" in label[0]
    return label.start() == 0 and (is_sure or label.string[label.end()] in "[0123456789")


def _read_run(
    current: re.Match[str], labels: deque[re.Match[str]], *, in_brackets: bool
) -> tuple[list[Field], int]:
    """Return the fields from one label on and where they end, and take their labels off the queue.

    They end with the bracket that they stand in, or where another monster starts.
    """
    text = current.string
    fields: list[Field] = []
    kinds_seen = {_core_kind(_name(current))}
    end = len(text)
    depth = 0  # how many brackets are open
    for position in range(current.end(), len(text)):
        depth += _BRACKETS.get(text[position], 0)
        is_too_long = position - current.end() > _LONGEST_VALUE
        if is_too_long or (depth < 0 and in_brackets):
            end = position
            break
        if not labels or position != labels[0].start():
            continue
        label = labels[0]
        value = text[current.end() : position]
        kind = _core_kind(_name(label))
        if kind and kind in kinds_seen:
            if length := _length_before_next_name(value, in_brackets=depth > 0):
                end = current.end() + length
                break
        elif depth <= 0 and _follows(current, label, value):
            fields.extend(_fields(current, value))
            kinds_seen.add(kind)
            current = label
        labels.popleft()
    return fields + _fields(current, text[current.end() : end]), end


def _length_before_next_name(value: str, *, in_brackets: bool) -> int:
    """Return the length of a value that runs on into the next monster's name, or 0 if it does not.

    That name is in a sentence of its own, or else stands before a colon.
    """
    if in_brackets and not value.rstrip().endswith("("):
        return 0
    stop = re.search(r"[.;] (?=[^.;]*[^.; ] *$)|,? (?=[A-Z][^.;,\d]*: *$)", value)
    return stop.end() if stop else 0


def _follows(current: re.Match[str], label: re.Match[str], value: str) -> bool:
    """Return whether a label starts a new field, and is not a part of the value before it."""
    value = value.rstrip()
    name = _name(label)
    if label.lastgroup in ("ability", "letter"):
        return not re.match(r"(?i)sav|sv|skills", _name(current))
    if label.lastgroup == "unsure" and _LABELS_OF_LISTS.match(_name(current)):
        return value.endswith(";") or ":" in label[0]
    if value.endswith(tuple(_SEPARATORS)) or (name.endswith("s") and _LABELS_OF_LISTS.match(name)):
        return True
    # Without a separator it must look like a label, and not stand in a sentence.
    if name[0].islower() and name != "hp":
        return False
    if ":" in label[0] or not value[-1:].islower() or value.endswith("hp"):
        return True
    return name.isupper() and not _core_kind(_name(current))


def _name(label: re.Match[str]) -> str:
    assert label.lastgroup
    return label[label.lastgroup]


def _fields(label: re.Match[str], value: str) -> list[Field]:
    """Return the field for a label, and for any attacks or abilities that follow without one."""
    if scores := _SIX_SCORES.search(value):
        rest = Field("Text", value[scores.end() :].strip(" ,;"), "note")
        return [_field(label, value[: scores.start()]), Field("Abilities", scores[1]), rest]
    kind = _core_kind(_name(label))
    gap = re.search(r", ?(?=\d+(?:-\d+)? ?[x\u00d7])", value)
    if kind == "armor":
        gap = re.search(r"(?<=[\d\]]),? (?=\d*d\d)", value) or gap  # `AC 5 1d6`
    if gap is None or not kind:
        return [_field(label, value)]
    return [_field(label, value[: gap.start()]), Field("Attacks", value[gap.end() :].strip(" ,;"))]


def _field(label: re.Match[str], value: str) -> Field:
    name = _LETTERS[_name(label)] if label.lastgroup == "letter" else _name(label)
    if _core_kind(name) == "hp":
        value = re.sub(r"(?<=\d),(?=\d\d?\b)", ", ", value)  # in a book, `5,4` is a list
        value = _BOXES.sub(", ", value)
    meaning = _SHORT_FORMS.get(name.lstrip("# ").upper())
    return Field(name, value.strip(" ,;|.\u2022\u00b7"), meaning)
