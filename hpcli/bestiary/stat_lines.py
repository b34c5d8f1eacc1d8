"""The labelled numbers in one line of a book, such as `AC 6 [13], HD 1 (4hp), ML 6`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hpcli.reader.prose import BOXES

from .fields import Field, Meaning

# A stat block cannot have one of these twice, so the second starts another monster.
_CORE = {
    "armor": r"armou?r class|ac",
    "hp": r"hit points|hit protection|hp|health",
    "dice": r"hit dice|hit die|hd",
    "initiative": r"initiative|init",
}
ABILITIES = (
    "str dex con int wis cha wil strength dexterity constitution intelligence wisdom charisma"
)
# These are labels wherever a number follows.
_BEFORE_NUMBERS = "|".join(
    [*_CORE.values(), r"armou?r|aac|ar|awr|morale|ml|thac0|thaco|mv|move|movement|speed|xp|cr|dr"]
)
# These are labels before any words, but only at the start of a line or after a separator.
_SURE_BEFORE_WORDS = (
    r"(?:Damage|Condition) (?i:resistances?|immunit(?:y|ies)|vulnerabilit(?:y|ies))"
    r"|Resistances|Immunities|Vulnerabilities|Weaknesses|Immune|Resist|Saving (?i:throws?)"
    r"|AC|Armou?r (?i:class)|Senses|Languages|Skills|Challenge|Hit (?i:points|dice)|No\. of Attacks"
    r"|Melee|Ranged"
    r"|# ?ATT?|#Att?|ATK|Atk|ATT|Att|AT|THAC0|SV|Sv|AL|TT|NA|SA|SD|DF|SP|SR|MV|ML|LV|CL/XP|DG"
    r"|Dmg|DMG"
)
_UNSURE_BEFORE_WORDS = (
    r"Attacks?|At(?= \d)|Damage|Dam|Saves?(?: As)?|Special|Alignment|Treasure|Act|Level"
)
_NUMBER_NEXT = r"(?=[-+\u2212\u2013(\[]? ?[\d½¼]|d\d)"
_GAP = r"\.?(?: ?[:=])? ?"
_ABILITY = ABILITIES.replace(" ", "|")
_LABEL = re.compile(
    rf"(?<![\w/#'\u2019-])(?:"
    rf"(?P<number>(?i:{_BEFORE_NUMBERS}))(?![a-zA-Z]){_GAP}{_NUMBER_NEXT}"
    rf"|(?P<vague>HD|HP){_GAP}(?=\[|(?i:var|special|see |as |by ))"
    rf"|(?P<ability>(?i:{_ABILITY}))\b{_GAP}(?:{_NUMBER_NEXT}|(?=[-\u2013\u2014]))"
    rf"|(?P<letter>[SDCIW]|Ch) (?=[-+\u2212]\d)"
    rf"|(?P<sure>{_SURE_BEFORE_WORDS})(?![a-zA-Z]){_GAP}(?=\S)"
    rf"|(?P<unsure>{_UNSURE_BEFORE_WORDS}|D(?= ?\d+[-d]\d))(?![a-zA-Z]){_GAP}(?=\S)"
    rf")"
)
# Cairn and its kin put each number before its label: `14 HP, 1 Armor, 12 DEX, claws (d8)`.
_NUMBER_FIRST = re.compile(r"(?i)(\d{1,3}) ?(hp|armou?r|str|dex|wil|cha|ctrl)\b\.? ?(\([^()]*\))?")
# Its items are separated by signs outside brackets, or by a space between a label and a number.
_BETWEEN_ITEMS = re.compile(r"[,;.] (?![^()]{0,100}\))|(?<=HP|TR|EX|IL|or) (?=\d+ [A-Z])")
# The values of these are lists with commas and names of their own, so only a semicolon ends them.
_LABELS_OF_LISTS = re.compile(
    r"Damage |Condition |Resist|Immun|Vulner|Weak|Saving|Sens|Lang|Skills"
)
_BOXES = re.compile(f"[ ,]*[{BOXES}][ {BOXES}]*")
_SIX_SCORES = re.compile(r"\[ ?(\d\d?(?:, ?\d\d?){5}) ?\]")
_LONGEST_VALUE = 1_000
_LETTERS = {"S": "Str", "D": "Dex", "C": "Con", "I": "Int", "W": "Wis", "Ch": "Cha"}
_SEPARATORS = ",;|.(\u2022\u00b7"
_FEWEST_ABILITIES = 3  # in a line, for them to be the scores and not some saves


class Stats(NamedTuple):
    """A run of labelled values in a line."""

    before: str  # the words that lead up to it, which may hold a name
    fields: list[Field]

    @property
    def core(self) -> set[str]:
        """Which of armour, HP, Hit Dice and initiative it has."""
        kinds = {_core_kind(field.name) for field in self.fields}
        return kinds - {""}


class _Run(NamedTuple):
    """The fields of one monster in a line, and where the search for the next one goes on."""

    fields: list[Field]
    next_label: int  # an index among the line's labels
    end: int  # a position in the line


def _core_kind(label: str) -> str:
    for kind, spellings in _CORE.items():
        if re.fullmatch(spellings, label.lower()):
            return kind
    return ""


def is_label(text: str) -> bool:
    """Return whether a text is a label and nothing else, as in a table's cell."""
    found = _LABEL.match(f"{text} 1")  # a label matches only before a value
    return found is not None and found.end() > len(text)


def read_stats(text: str) -> list[Stats]:
    """Return the runs of labelled values in a line. There are several for several monsters."""
    if number_first := _read_number_first(text):
        return [number_first]
    labels = _labels(text)
    runs = []
    position = 0
    index = 0
    while index < len(labels):
        if labels[index].start() < position or not _can_start(text, labels[index]):
            index += 1
            continue
        before = text[position : labels[index].start()]
        run = _read_run(text, labels, index, in_brackets=before.rstrip().endswith("("))
        runs.append(Stats(before, run.fields))
        index = run.next_label
        position = run.end
    return runs


def _read_number_first(text: str) -> Stats | None:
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
    fields += remarks
    return Stats(text[: first.start()], [*fields, Field("Attacks", ", ".join(attacks))])


def _labels(text: str) -> list[re.Match[str]]:
    """Return all that may be labels. Abilities count only in a full set, or at the line's start."""
    labels = list(_LABEL.finditer(text))
    abilities = [label for label in labels if label.lastgroup in ("ability", "letter")]
    if len(abilities) >= _FEWEST_ABILITIES:
        return labels
    return [label for label in labels if label not in abilities or label.start() == 0]


def _can_start(text: str, label: re.Match[str]) -> bool:
    """Return whether a label can be the first of a run, and so is no ordinary word."""
    if label.lastgroup in ("number", "vague"):
        return True
    if label.start() > 0:
        return False
    return label.lastgroup != "unsure" or ":" in label[0] or text[label.end()].isdigit()


def _read_run(text: str, labels: Sequence[re.Match[str]], first: int, *, in_brackets: bool) -> _Run:
    """Return the run that starts at one label.

    It ends with the bracket that it stands in, or where another monster starts.
    """
    fields: list[Field] = []
    current = labels[first]
    kinds_seen = {_core_kind(_name(current))}
    index = first + 1
    end = len(text)
    for position, depth in _depths(text, current.end()):
        is_too_long = position - current.end() > _LONGEST_VALUE
        if is_too_long or (depth < 0 and in_brackets):
            end = position
            break
        if index == len(labels) or position != labels[index].start():
            continue
        label = labels[index]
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
        index += 1
    fields.extend(_fields(current, text[current.end() : end]))
    return _Run(fields, next_label=index, end=end)


def _depths(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Yield each position from `start` on, with how many brackets are open there."""
    depth = 0
    for position in range(start, len(text)):
        if text[position] in "([":
            depth += 1
        elif text[position] in ")]":
            depth -= 1
        yield position, depth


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
    is_separated = value.endswith(tuple(_SEPARATORS))
    if label.lastgroup in ("ability", "letter"):
        return not re.match(r"(?i)sav|sv|skills", _name(current))
    if _LABELS_OF_LISTS.match(_name(current)):
        return value.endswith(";")
    if is_separated:
        return True
    # Without a separator it must look like a label, and not stand in a sentence.
    if _name(label)[0].islower() and _name(label) != "hp":
        return False
    if ":" in label[0] or not value[-1:].islower() or value.endswith("hp"):
        return True
    return _name(label).isupper() and not _core_kind(_name(current))


def _name(label: re.Match[str]) -> str:
    assert label.lastgroup
    return label[label.lastgroup]


def _fields(label: re.Match[str], value: str) -> list[Field]:
    """Return the field for a label, and for any attacks or abilities that follow without one."""
    if scores := _SIX_SCORES.search(value):
        rest = Field("Text", value[scores.end() :].strip(" ,;"), "note")
        return [_field(label, value[: scores.start()]), Field("Abilities", scores[1]), rest]
    kind = _core_kind(_name(label))
    attacks = re.search(r", ?(?=\d+(?:-\d+)? ?[x\u00d7])", value)
    if kind == "armor":
        attacks = re.search(r"(?<=[\d\]]),? (?=\d*d\d)", value) or attacks  # `AC 5 1d6`
    if attacks is None or not kind:
        return [_field(label, value)]
    return [
        _field(label, value[: attacks.start()]),
        Field("Attacks", value[attacks.end() :].strip(" ,;")),
    ]


def _field(label: re.Match[str], value: str) -> Field:
    """Return the field for a label, with the meaning of any short form that only books use."""
    name = _name(label)
    meaning: Meaning | None = None
    if label.lastgroup == "letter":
        name = _LETTERS[name]
    elif name.lstrip("# ").upper() in ("AT", "ATT"):
        meaning = "attacks"
    elif name in ("D", "DG"):
        meaning = "damage"
    elif name == "SP":
        meaning = "special"  # it stands for Special here, and not for Spell Points
    elif _core_kind(name) == "hp":
        value = re.sub(r"(?<=\d),(?=\d\d?\b)", ", ", value)  # in a book, `5,4` is a list
        value = _BOXES.sub(", ", value)
    return Field(name, value.strip(" ,;|.\u2022\u00b7"), meaning)
