"""Finding the name of a stat block in a book: in the words before it, or in a title above it."""

import re
from collections.abc import Sequence

from hpcli.model.words import capital, singulars

from .fields import Field, Use
from .powers import NUMBERS
from .stat_lines import read_stats
from .text_lines import Line

# The headings inside a stat block, and what the paragraphs under each are.
SECTIONS: dict[str, Use] = {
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


def section_of(line: Line) -> Use | None:
    """Return what follows a heading such as `Actions`, or None if the line is no such heading."""
    words = line.text.lower().rstrip(":")
    if _OTHER_SECTIONS.fullmatch(words):
        return "trait"
    return SECTIONS.get(words)


def find_title(lines: Sequence[Line]) -> int | None:
    """Return the index of the line that names the stat block after these lines, if any does."""
    plain = None
    distance = 0
    for index in reversed(range(len(lines))):
        line = lines[index]
        if line.rows or section_of(line) or _SIZE_AND_TYPE.match(line.text):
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


def _leads_in(line: Line) -> bool:
    """Return whether a line ends in the name: `Combat: mad dog`, `they meet this golem`."""
    if line.is_heading or line.lead or not line.text[-1].isalpha():
        return False
    return _LEAD_IN.search(line.text) is not None


def _looks_like_a_title(line: Line) -> bool:
    text = _without_rating(line.text).removesuffix(":")
    if len(text.split()) > _MOST_WORDS_IN_A_NAME or not text[:1].isupper():
        return False
    return not re.search(r"[.!?;,]$|: |\dd\d", text) and not read_stats(text)


def _without_rating(title: str) -> str:
    """Return a title without the challenge rating that Pathfinder prints after the name."""
    return re.sub(r" \(?(?:CR|Creature|CREATURE) -?[\d/]+\)?$", "", title)


def name_in_title(line: Line) -> list[Field]:
    """Return the fields for the name in a title, and for any count such as the 3 of `Orcs (3)`."""
    if _leads_in(line):
        return _name_and_count(re.split(r": |\bth(?:is|ese) ", line.text)[-1])
    return _name_and_count(_without_rating(line.text).strip(" :"))


def name_before(before: str, line: Line) -> list[Field]:
    """Return the fields for the name and the count in the words before a stat block, if any."""
    words = before.strip(" :;,.([-\u2013\u2014|")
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
