"""Stat blocks as books print them, in plain text or Markdown, among any amount of prose."""

import re
from collections.abc import Sequence

from . import spreadsheet
from .book_layout import straightened
from .book_names import find_title, name_before, name_in_title, section_of
from .fields import Field, Found, Monster, Use
from .headings import Headings
from .powers import NAMED_POWER
from .stat_lines import Stats, read_stats
from .text_lines import Line, read_lines

FORMAT = "a printed stat block"

_MENTION_OF_HP = re.compile(r"(?i)(?<![a-z])(hp|hd|hit (points|protection|dic?e)|health)(?![a-z])")
# Beside its HP, a stat block has at least one of these. A mere mention of HP has none.
_PROOF = ("armor", "morale", "attacks", "dexterity", "willpower", "initiative")
_MOST_LINES_OF_POWERS = 50
# After one of these, numbers are part of a sentence, as in `The rope has AC 20, HP 90`.
_SENTENCE_GOES_ON = re.compile(r"\b(has|have|had|having|is|are|with|of|and|gains?|gets?) $")
_MANY_LABELS = 7  # so many are proof enough
_START_OF_VALUE = 20
_MOST_LINES_BETWEEN = 6  # between two lines of one stat block that have its main numbers


def read(text: str, label: str, headings: Headings, title: str = "") -> list[Found]:
    """Return the monsters in a text. `title` names one that has no name in the text itself."""
    if not _MENTION_OF_HP.search(text):
        return []
    scanner = _Scanner(label, headings, title)
    for line in straightened(read_lines(text), headings):
        scanner.add(line)
    return scanner.finish()


class _Block:
    """A stat block that is being put together."""

    def __init__(self, number: int, fields: list[Field], *, is_in_prose: bool) -> None:
        self.number = number
        self.fields = fields
        self.core: set[str] = set()
        self.is_in_prose = is_in_prose  # its name stands in its line, so the text after it is other
        self._section: Use = "trait"
        self._open_power: list[
            str
        ] = []  # the name and text of the last power, which may still grow

    @property
    def has_hp(self) -> bool:
        return bool(self.core & {"hp", "dice"})

    def add_stats(self, stats: Stats) -> None:
        self.fields.extend(stats.fields)
        self.core |= stats.core
        self._open_power = []

    def add_lines(self, lines: Sequence[Line]) -> None:
        """Take what follows the main numbers, up to the first line that is about something else."""
        for line in lines:
            runs = read_stats(line.text)
            named = _named_power(line)
            if section := section_of(line):
                self._section = section
            elif line.is_heading:
                return
            elif runs and not runs[0].before and not _is_a_trait(named, runs[0]):
                self.fields.extend(runs[0].fields)
                self._open_power = []
            elif self.is_in_prose and not line.is_item:
                return
            elif named:
                self._add_power(*named)
            else:
                self._add_prose(line)

    def _add_prose(self, line: Line) -> None:
        """Add a line without a name: to the power that it goes on with, or as one of its own."""
        if self._open_power and not line.starts_paragraph:
            self._open_power[-1] += f" {line.text}"
        elif line.is_item or self._section != "trait":
            self._add_power("", line.text)
        else:
            self.fields.append(Field("Text", line.text, "note"))
            self._open_power = []

    def _add_power(self, name: str, text: str) -> None:
        self._open_power = [name, text]
        self.fields.append(Field(self._section, [self._open_power], self._section))


def _named_power(line: Line) -> tuple[str, str] | None:
    """Return the name and the text of a trait or an action, if the line starts with a name."""
    text = line.text.removeprefix(line.lead)
    if line.lead and text and (line.lead[-1] in ".:)" or text[0] in ".:"):
        return line.lead.rstrip(".:"), text.lstrip(".: ")
    named = NAMED_POWER.fullmatch(line.text)
    if named and not line.is_item:
        return named[1], named[2]
    return None


def _is_a_trait(named: tuple[str, str] | None, stats: Stats) -> bool:
    """Return whether a line that starts like a label is a trait, as `Damage Transfer. It...` is."""
    if named is None:
        return False
    name, _ = named
    return name != stats.fields[0].name and not re.search(r"[\d,]", name)


def _is_part_of_stat_block(stats: Stats, line: Line) -> bool:
    """Return whether some values start or go on with a stat block, and are not only prose."""
    if _SENTENCE_GOES_ON.search(stats.before):
        return False
    if not name_before(stats.before, line):
        return bool(stats.core)
    if not stats.core & {"hp", "dice"}:
        return bool(stats.core) and stats.before.rstrip().endswith(":")
    return len(stats.fields) > 1


class _Scanner:
    """Goes through the lines of one text, and decides which stat block each belongs to."""

    def __init__(self, label: str, headings: Headings, title: str) -> None:
        self._label = label
        self._headings = headings
        self._title = title
        self._found: list[Found] = []
        self._block: _Block | None = None
        self._waiting: list[Line] = []  # the lines since the last that had a main number

    def add(self, line: Line) -> None:
        """Take the next line."""
        if line.rows:
            self._close(self._waiting)
            self._waiting = []
            self._add_table(line)
            return
        is_in_action = _named_power(line) is not None and self._is_in_a_titled_block()
        runs = []
        for stats in read_stats(line.text):
            # In the text of an action, numbers in brackets are those of a web or a wall.
            is_of_a_thing = is_in_action and stats.before.rstrip().endswith("(")
            if _is_part_of_stat_block(stats, line) and not is_of_a_thing:
                runs.append(stats)
        if not runs:
            self._waiting.append(line)
        for stats in runs:
            self._add_stats(stats, line)

    def finish(self) -> list[Found]:
        """Return the monsters of all the lines."""
        self._close(self._waiting)
        return self._found

    def _is_in_a_titled_block(self) -> bool:
        if self._block is None or self._block.is_in_prose:
            return False
        return all(
            section_of(line) or not line.is_heading
            for line in self._waiting[-_MOST_LINES_OF_POWERS:]
        )

    def _add_stats(self, stats: Stats, line: Line) -> None:
        """Add main numbers to the present stat block, or start the next one with them."""
        name = name_before(stats.before, line)
        waiting = self._waiting
        self._waiting = []
        if name:
            self._close(waiting)
            self._block = _Block(line.number, name, is_in_prose=not line.is_heading)
        elif self._block and self._goes_on(self._block, stats, waiting):
            self._block.add_lines(waiting)
        else:
            self._block = self._titled_block(line, waiting)
        self._block.add_stats(stats)

    def _goes_on(self, block: _Block, stats: Stats, between: Sequence[Line]) -> bool:
        """Return whether main numbers without a name belong to the stat block before them."""
        if block.core & stats.core or len(between) > _MOST_LINES_BETWEEN:
            return False
        return all(section_of(line) or not (line.is_heading or line.is_bold) for line in between)

    def _titled_block(self, line: Line, above: list[Line]) -> _Block:
        """Close the present stat block, and return a new one that is named by a line above."""
        index = find_title(above)
        if index is None:
            is_first = self._block is None and not self._found
            self._close(above)
            name = [Field("name", self._title)] if is_first else []
            return _Block(line.number, name, is_in_prose=False)
        self._close(above[:index])
        block = _Block(line.number, name_in_title(above[index]), is_in_prose=False)
        block.add_lines(above[index + 1 :])
        return block

    def _close(self, following: Sequence[Line]) -> None:
        """End the present stat block with the lines that follow it, and keep it if it is one."""
        block = self._block
        self._block = None
        if block is None:
            return
        block.add_lines(following)
        labelled = [field for field in block.fields if field.meaning not in ("note", "trait")]
        is_proven = len(labelled) >= _MANY_LABELS or any(map(self._is_proof, labelled))
        if block.has_hp and is_proven:
            self._found.append(Monster(f"{self._label}, line {block.number}", FORMAT, block.fields))

    def _is_proof(self, field: Field) -> bool:
        """Return whether a field is one that a stat block has and prose does not, with a number."""
        is_telling = self._headings.meaning_of(field.name, field.meaning) in _PROOF
        return is_telling and re.search(r"\d", str(field.value)[:_START_OF_VALUE]) is not None

    def _add_table(self, table: Line) -> None:
        names, *rows = table.rows
        for number, row in enumerate(rows, start=table.number + 2):
            if not spreadsheet.is_rule_or_blank(row):
                self._found.append(
                    spreadsheet.read_row(names, row, f"{self._label}, line {number}")
                )
