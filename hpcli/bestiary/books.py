"""Stat blocks as books print them, in plain text or Markdown, among any amount of prose.

This decides which lines make up each stat block, and finds its name: in the words before its
numbers, or in a title above them.
"""

import re
from collections.abc import Sequence

from hpcli.model.words import capital, singulars

from . import spreadsheets
from .book_lines import BookLine, StatRun, read_lines, read_stats
from .fields import Field, Found, Headings, Monster, PowerUse, Skipped
from .powers import NUMBERS, split_power

FORMAT = "a printed stat block"

_MENTION_OF_HP = re.compile(r"(?i)(?<![a-z])(hp|hd|hit (points|protection|dic?e)|health)(?![a-z])")
_HP_AND_ARMOR = [
    re.compile(rf"(?i)\b(?:{label})\W{{0,3}}\d|\d ?(?:{label})\b")
    for label in ("hp|hit points", "ac|armou?r class")
]
_LONGEST_QUOTE = 60
_ONLY_A_SENTENCE = "it reads as a sentence; for a monster, write `Name: AC 12, HP 9`"
# Beside its HP, a stat block has at least one of these. A mere mention of HP has none.
_PROOF = ("armor", "morale", "attacks", "dexterity", "willpower", "initiative")
# After one of these, numbers are part of a sentence, as in `The rope has AC 20, HP 90`.
_SENTENCE_GOES_ON = re.compile(
    r"\b(has|have|had|having|is|are|with|of|and|gains?|gets?) (\w+ \d+, )?$"
)
_MANY_LABELS = 7  # so many are proof enough
_START_OF_VALUE = 20  # in which a proof must have a digit
_MOST_LINES_OF_POWERS = 50
_MOST_LINES_BETWEEN = 6  # of prose, between two lines of one stat block that have its main numbers
# The headings inside a stat block, and what the paragraphs under each are.
_SECTIONS: dict[str, PowerUse] = {
    "actions": "action",
    "bonus actions": "bonus action",
    "reactions": "reaction",
    "legendary actions": "legendary action",
    "mythic actions": "legendary action",
    "lair actions": "lair action",
}
_OTHER_SECTIONS = re.compile(
    r"traits|(special )?abilities|(game |base )?stat(s|istics| ?block)?|defen[sc]es?|offen[sc]e"
    r"|tactics|combat|ecology|description|attacks|spells|spellcasting|attributes"
)

_SIZE_AND_TYPE = re.compile(
    r"(?i)(\w\w? )?(tiny|small|medium|large|huge|gargantuan|colossal) .*[,(]"
)
_COUNT = rf"(?:\d{{1,3}}|{'|'.join(NUMBERS)})"
_BEFORE_A_NAME = re.compile(
    rf"(?i)\b(?:(?P<count>\d*d\d+(?:\+\d+)?|{_COUNT})(?: ?[x\u00d7])?|an?|the) (?=\w)"
)
_LEAD_IN = re.compile(r"(?i)^(combat|encounter|monster|enemy|name): \w|\bth(is|ese) [\w ]{3,30}$")
_MOST_WORDS_IN_A_NAME = 6
_MOST_WORDS_FROM_PROSE = 3
_MOST_STRETCHES = 100  # in bold or italics, that are tried for a name
_NEAR = 3  # a heading so many lines above a stat block, or fewer, is surely its name


def read(text: str, label: str, headings: Headings, title: str = "") -> list[Found]:
    """Return the monsters in a text. `title` names one that has no name in the text itself."""
    if not _MENTION_OF_HP.search(text):
        return []
    scanner = _BookScanner(label, headings, title)
    for line in read_lines(text, headings):
        if line.rows:
            scanner.close()
            names, *rows = line.rows
            scanner.found += spreadsheets.read_rows(names, rows, f"{label}, line", line.number + 2)
        else:
            scanner.add_line(line)
    scanner.close()
    for line in scanner.unused:
        place = f"{label}, line {line.number} ({line.text[:_LONGEST_QUOTE]!r})"
        scanner.found.append(Skipped(place, _ONLY_A_SENTENCE))
    return scanner.found


class _PrintedBlock:
    """A stat block that is being put together."""

    def __init__(self, number: int, fields: list[Field], *, is_in_prose: bool = False) -> None:
        self.number = number
        self.fields = fields
        self.core: set[str] = set()
        self.lines: list[BookLine] = []  # those with its main numbers
        self.is_in_prose = is_in_prose  # its name stands in its line, so the text after it is other
        self._section: PowerUse = "trait"
        self._open_power: list[str] = []  # the name and the text of the last, which may still grow

    def goes_on_with(self, stats: StatRun, between: Sequence[BookLine]) -> bool:
        """Return whether main numbers without a name belong to it, after some other lines."""
        has_title = any(
            (line.is_heading or line.is_bold) and not _section_of(line) for line in between
        )
        if self.core & stats.core or has_title:
            return False
        return sum(not read_stats(line.text) for line in between) <= _MOST_LINES_BETWEEN

    def add_stats(self, stats: StatRun, line: BookLine) -> None:
        self.lines.append(line)
        self._add_fields(stats.fields)
        self.core |= stats.core

    def add_lines(self, lines: Sequence[BookLine]) -> None:
        """Take what follows the main numbers, up to the first line that is about something else."""
        for line in lines:
            runs = read_stats(line.text)
            named = _named_power(line)
            if section := _section_of(line):
                self._section = section
            elif line.is_heading:
                return
            elif runs and not runs[0].before and not (named and _is_a_trait(named[0], runs[0])):
                self._add_fields(runs[0].fields)
            elif self.is_in_prose and not line.is_item:
                return
            elif named:
                self._add_power(*named)
            elif self._open_power and not line.starts_paragraph:
                self._open_power[-1] += f" {line.text}"
            elif line.is_item or self._section != "trait":
                self._add_power("", line.text)
            else:
                self._add_fields([Field("Text", line.text, "note")])

    def _add_fields(self, fields: Sequence[Field]) -> None:
        self.fields.extend(fields)
        self._open_power = []

    def _add_power(self, name: str, text: str) -> None:
        self._open_power = [name, text]
        self.fields.append(Field(self._section, [self._open_power], self._section))


class _BookScanner:
    """Goes through the lines of one text, and decides which stat block each belongs to."""

    def __init__(self, label: str, headings: Headings, title: str) -> None:
        self.found: list[Found] = []
        self._label = label
        self._headings = headings
        self._title = title
        self._block: _PrintedBlock | None = None
        self._waiting: list[BookLine] = []  # the lines since the last that had a main number
        self.unused: dict[BookLine, None] = {}  # those with HP and armour that are in no monster

    def add_line(self, line: BookLine) -> None:
        runs = [stats for stats in read_stats(line.text) if _is_part_of_stat_block(stats, line)]
        if all(pattern.search(line.text) for pattern in _HP_AND_ARMOR):
            self.unused[line] = None
        paragraph = [line] if line.starts_paragraph else [*self._waiting[-1:], line]
        if any(map(_named_power, paragraph)) and self._is_in_a_titled_block():
            # In the text of an action, numbers in brackets are those of a web or a wall.
            runs = [stats for stats in runs if not stats.before.rstrip().endswith("(")]
        if not runs:
            self._waiting.append(line)
        for stats in runs:
            self._block = self._block_for(stats, line)
            self._block.add_stats(stats, line)
            self._waiting = []

    def close(self) -> None:
        """End the present stat block with the lines that wait, and keep it if it is one."""
        if block := self._block:
            block.add_lines(self._waiting)
            labelled = [field for field in block.fields if field.meaning not in ("note", "trait")]
            is_proven = len(labelled) >= _MANY_LABELS or any(map(self._is_proof, labelled))
            if block.core & {"hp", "dice"} and is_proven:
                place = f"{self._label}, line {block.number}"
                self.found.append(Monster(place, FORMAT, block.fields))
                for line in block.lines:
                    self.unused.pop(line, None)
        self._block = None
        self._waiting = []

    def _is_in_a_titled_block(self) -> bool:
        if self._block is None or self._block.is_in_prose:
            return False
        recent = self._waiting[-_MOST_LINES_OF_POWERS:]
        return all(_section_of(line) or not line.is_heading for line in recent)

    def _block_for(self, stats: StatRun, line: BookLine) -> _PrintedBlock:
        """Return the stat block of some main numbers. Close the present one if that is another."""
        above = self._waiting
        if name := _name_before(stats.before, line):
            self.close()
            return _PrintedBlock(line.number, name, is_in_prose=not line.is_heading)
        if self._block and self._block.goes_on_with(stats, above):
            self._block.add_lines(above)
            return self._block

        index = _find_title(above)
        if index is None:
            is_first = self._block is None and not self.found
            self.close()
            return _PrintedBlock(line.number, [Field("name", self._title)] if is_first else [])
        self._waiting = above[:index]
        self.close()
        block = _PrintedBlock(line.number, _name_in_title(above[index]))
        block.add_lines(above[index + 1 :])
        return block

    def _is_proof(self, field: Field) -> bool:
        """Return whether a field is one that a stat block has and prose does not, with a number."""
        is_telling = self._headings.meaning_of(field.name, field.meaning) in _PROOF
        return is_telling and re.search(r"\d", str(field.value)[:_START_OF_VALUE]) is not None


def _named_power(line: BookLine) -> tuple[str, str] | None:
    """Return the name and the text of a trait or an action, if the line starts with a name."""
    text = line.text.removeprefix(line.lead)
    if line.lead and text and (line.lead[-1] in ".:)" or text[0] in ".:"):
        return line.lead.rstrip(".:"), text.lstrip(".: ")
    return None if line.is_item else split_power(line.text)


def _is_a_trait(name: str, stats: StatRun) -> bool:
    """Return whether a line that starts like a label is a trait, as `Damage Transfer. It...` is."""
    return name != stats.fields[0].name and not re.search(r"[\d,]", name)


def _is_part_of_stat_block(stats: StatRun, line: BookLine) -> bool:
    if _SENTENCE_GOES_ON.search(stats.before):
        return False
    if not _name_before(stats.before, line):
        return bool(stats.core)
    if not stats.core & {"hp", "dice"}:
        return bool(stats.core) and stats.before.rstrip().endswith(":")
    return len(stats.fields) > 1


def _section_of(line: BookLine) -> PowerUse | None:
    """Return what follows a heading such as `Actions`, or None if the line is no such heading."""
    words = line.text.lower().rstrip(":")
    return "trait" if _OTHER_SECTIONS.fullmatch(words) else _SECTIONS.get(words)


def _find_title(lines: Sequence[BookLine]) -> int | None:
    """Return the index of the line that names the stat block after these lines, if any does."""
    plain = None
    distance = 0
    for index in reversed(range(len(lines))):
        line = lines[index]
        if _section_of(line) or _SIZE_AND_TYPE.match(line.text):
            continue
        distance += 1
        if distance == 1 and _leads_in(line):
            return index
        if line.is_heading:
            return index if plain is None or distance <= _NEAR else plain
        if not _looks_like_a_title(line):
            continue
        if line.is_bold:
            return index
        if plain is None and not line.lead and not line.is_item:
            plain = index
    return plain


def _leads_in(line: BookLine) -> bool:
    """Return whether a line ends in the name: `Combat: mad dog`, `they meet this golem`."""
    if line.is_heading or line.lead or not line.text[-1].isalpha():
        return False
    return _LEAD_IN.search(line.text) is not None


def _looks_like_a_title(line: BookLine) -> bool:
    text = _without_rating(line.text).removesuffix(":")
    if line.is_bold:
        text = re.sub(r"^\d+ ", "", text)  # `5 Orcs`
    if len(text.split()) > _MOST_WORDS_IN_A_NAME or not text[:1].isupper():
        return False
    return not re.search(r"[.!?;,]$|: |\dd\d", text) and not read_stats(text)


def _without_rating(title: str) -> str:
    """Return a title without the challenge rating that Pathfinder prints after the name."""
    return re.sub(r" \(?(?:CR|Creature|CREATURE) -?[\d/]+\)?$", "", title)


def _name_in_title(line: BookLine) -> list[Field]:
    """Return the fields for the name in a title, and for any count such as the 3 of `Orcs (3)`."""
    if _leads_in(line):
        return _name_and_count(re.split(r": |\bth(?:is|ese) ", line.text)[-1])
    return _name_and_count(_without_rating(line.text).strip(" :"))


def _name_before(before: str, line: BookLine) -> list[Field]:
    """Return the fields for the name and the count in the words before a stat block, if any."""
    words = before.strip(" :;,.([-\u2013\u2014|")
    if armor := re.search(r"[:,;] (AC .*)", words):  # in words, as in `Slime: AC always hit`
        name = _name_before(words[: armor.start()], line)
        return name and [*name, Field("Text", armor[1], "note")]
    words = re.sub(r"(?:, \w{1,20}: [^,:]{1,40}){1,5}$", "", words)  # `Wyrm, Size: Huge`
    if words.count("(") > words.count(")"):  # the numbers are inside a remark on something else
        words = words.rpartition("(")[0].strip()
    if not re.search(r"[^\W\d]", words) or _OTHER_SECTIONS.fullmatch(words.lower()):
        return []
    if emphasized := _emphasized_name(words, line.emphasized):
        return _name_and_count(emphasized)
    clause = re.split(r"[.!?:;] ", words)[-1]
    if len(clause.split()) > _MOST_WORDS_IN_A_NAME or _is_a_sentence(clause):
        clause = _last_noun_phrase(clause)
    return _name_and_count(clause)


def _emphasized_name(words: str, stretches: Sequence[str]) -> str:
    """Return the stretch in bold or italics that the words end in, with any count beside it."""
    for stretch in reversed(stretches[-_MOST_STRETCHES:]):
        name = stretch.strip(" :,.")
        if not name or name not in words:
            continue
        before, _, after = words.rpartition(name)
        if len(after.split()) > 2:
            continue
        if count := re.search(rf"(?i)\b{_COUNT} $", before):
            name = count[0] + name
        if re.fullmatch(r" ?\(?[x\u00d7]?\d{1,3}\)?", after):
            name += after
        return name
    return ""


def _is_a_sentence(clause: str) -> bool:
    """Return whether a clause has a later count or article, as `Here are 2 orcs` has."""
    later = _BEFORE_A_NAME.search(clause, 1)
    return later is not None and clause[later.end()].islower()


def _last_noun_phrase(clause: str) -> str:
    """Return the end of a sentence from its last count or article, or else its last few words."""
    starts = list(_BEFORE_A_NAME.finditer(clause))
    if starts and len(clause[starts[-1].end() :].split()) <= _MOST_WORDS_IN_A_NAME:
        return clause[starts[-1].start() :]
    return " ".join(clause.split()[-_MOST_WORDS_FROM_PROSE:])


def _name_and_count(text: str) -> list[Field]:
    """Return the fields for `Orc`, `3 orcs`, `an orc`, `Orcs (3)` or `Orc x3`."""
    count = None
    opening = _BEFORE_A_NAME.match(text)
    if opening and not _is_part_of_name(opening[0], text[opening.end() :]):
        count = opening["count"]
        text = text[opening.end() :]
    if closing := re.search(r" ?\([x\u00d7]?(\d{1,3})\)$| [x\u00d7] ?(\d{1,3})$", text):
        count = closing[1] or closing[2]
        text = text[: closing.start()]
    if count is None:
        return [Field("name", capital(text))]
    number = NUMBERS.get(count.lower(), count)
    if str(number) != "1":
        text = [*singulars(text), text][0]
    return [Field("name", capital(text)), Field("count", number, "count")]


def _is_part_of_name(first_word: str, rest: str) -> bool:
    """Return whether `The` or a number belongs to a name, as in `Two Headed Troll` or `One Eye`."""
    if first_word.strip().lower() in NUMBERS and re.match(r"\w+ed ", rest) and not singulars(rest):
        return True  # `four armed ape`, but not `four armed guards`
    if not first_word[0].isupper() or not rest[0].isupper() or first_word in ("A ", "An "):
        return False
    return first_word in ("The ", "One ") or not singulars(rest)
