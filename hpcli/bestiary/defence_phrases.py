"""Defences as games phrase them. What has a condition that a sheet cannot say goes to the notes."""

import re
from typing import Any

from hpcli.model.condition_terms import known_names

from .fields import DEFENCES, TYPES, as_list, prose, table
from .numbers import is_blank
from .stat_block import StatBlock

_KNOWN = {*TYPES, *known_names()}
_OTHER_SPELLINGS = {"electricity": "lightning", "exhausted": "exhaustion"}
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
_TYPES_OF_WEAPONS = r"(?P<types>(?:(?:bludgeoning|piercing|slashing)(?:,? and |, | |$))+)"
_NONMAGICAL = r"non[- ]?magical(?:/non[- ]?(?P<also>silver))?"
_METAL = (
    r"(?: (?:that aren't|that are not|not made with) (?P<metal>silver|adamantine)(?:ed)?"
    r"(?: weapons)?)?"
)
_FROM_WEAPONS = (
    re.compile(rf"{_TYPES_OF_WEAPONS}(?:damage )?from {_NONMAGICAL} (?:weapons|attacks){_METAL}$"),
    re.compile(rf"(?:{_NONMAGICAL}|non-?magic|normal|mundane) weapons(?P<types>){_METAL}$"),
    re.compile(rf"{_NONMAGICAL} {_TYPES_OF_WEAPONS}(?:damage)?{_METAL}$"),
)
# With one of these in it, a phrase may limit the types that stand before or after it.
_LIMITS = re.compile(
    r"[(*]|\b(from|while|when|except|unless|if|that|not|non|only|by|with|in|or|but|either|one|see)\b"
    r"|magical|silver|adamantine"
)
_MEANINGS_OF_REMARKS = {"immune": "immune", "half": "resist", "double": "vulnerable"}
# As in `immune to fire, cold and poison, flies`. A list with commas has an `and` before its last.
_REMARK = re.compile(
    r"(?i)\b(?P<kind>immune(?= to)|(?:half|double)(?= damage from))(?: to| damage from) "
    r"(?P<types>(?:\w+, ){1,8}(?:\w+ )?and [^,;.]+|[^,;.]+)"
)
_POINTS = re.compile(r"(?:dr )?(\d{1,6})(?: ?/ ?(.*)|,? ?\(?(?:bypassed by|except) ([^()]*)\)?)?")
_LONGEST_REMARKS = 2_000
_ENDS_OF_CLAUSES = ("weapons", "attacks", "silvered", "adamantine")
_WORD = r"[^\W\d]+"
_LONGEST_CLAUSE = 500


def read_defences(block: StatBlock) -> tuple[dict[str, Any], list[str]]:
    """Return the defences as a sheet has them, and a line on each that fits none of its fields."""
    sheet: dict[str, Any] = {}
    unread: list[str] = []
    for field in block.all(*DEFENCES):
        block.use_up(field)
        meaning = str(field.meaning)
        before = prose(sheet)
        if meaning in ("reduction", "threshold"):
            clauses = _add_points(sheet, meaning, prose(field.value))
        else:
            clauses = _add_types(sheet, meaning, field.value, is_mythcraft=block.is_mythcraft)
        if prose(sheet) != before:
            block.credit("defences", field)
        heading = "resistance" if meaning == "resist" else meaning
        unread.extend(f"{heading}: {clause}" for clause in clauses)
    _add_remarks(sheet, block)
    return sheet, unread


def _add_remarks(sheet: dict[str, Any], block: StatBlock) -> None:
    """Add the defences among the remarks of an old-school line, and warn of any that is left."""
    for field in block.all("attacks", "special"):
        for remark in _REMARK.finditer(prose(field.value)[:_LONGEST_REMARKS]):
            meaning = _MEANINGS_OF_REMARKS[remark["kind"].lower()]
            before = prose(sheet)
            if _add_types(sheet, meaning, remark["types"], is_mythcraft=False):
                block.warn(f"hp does not apply all of {remark[0].strip()!r}")
            if len(prose(sheet)) > len(before) and field not in block.sources["defences"]:
                block.credit("defences", field)


def _add_points(sheet: dict[str, Any], key: str, written: str) -> list[str]:
    """Put `5/magic` or `DR 3 (bypassed by silver)` on the sheet, or else return it."""
    found = _POINTS.fullmatch(written.lower()[:_LONGEST_CLAUSE])
    if found is None or key in sheet:
        return [written]
    bypasses = found[2] or found[3]
    if is_blank(bypasses):
        sheet[key] = int(found[1])
        return []
    exceptions = re.split(r" ?(?:[,/] ?(?:or )?|\bor\b) ?", bypasses)
    are_words = all(re.fullmatch(rf"{_WORD}( {_WORD})?", exception) for exception in exceptions)
    if not are_words or " and " in bypasses:  # a sheet cannot ask for `magic and silver` at once
        return [written]
    sheet[key] = "/".join([found[1], *exceptions])
    return []


def _add_types(
    sheet: dict[str, Any], meaning: str, value: object, *, is_mythcraft: bool
) -> list[str]:
    """Put the types of a list such as `cold, fire 10` on the sheet. Return what was not read."""
    entries, unread = _read_types(_phrase(value), any_word=is_mythcraft)
    for entry in entries:
        type, _, points = entry.partition(" ")
        key = _sheet_field_for(meaning, has_points=bool(points), is_mythcraft=is_mythcraft)
        if key is None:
            unread.append(entry)
        elif key == "absorb":
            if int(points):
                sheet.setdefault(key, {})[type] = int(points)
        elif entry not in sheet.setdefault(key, []):
            sheet[key].append(entry)
    return unread


def _sheet_field_for(meaning: str, *, has_points: bool, is_mythcraft: bool) -> str | None:
    """Return the field of a sheet that does what a source's defence does, if there is one."""
    if meaning == "absorb":
        return "absorb" if has_points else None
    # MythCraft's Resist is a rule of its own. Elsewhere it takes off a number, or else half.
    if meaning == "resist" and not is_mythcraft:
        return "absorb" if has_points else "affinity"
    if has_points and not is_mythcraft:
        return None
    return "immune" if meaning == "immune to conditions" else meaning


def _phrase(value: object) -> str:
    """Return a defence as one phrase. A list may have a clause in each item, or only a word."""
    phrase = ""
    for item in as_list(value):
        if phrase:
            phrase += "; " if phrase.lower().endswith(_ENDS_OF_CLAUSES) else ", "
        phrase += prose(table(item).get("name", item))
    return phrase


def _read_types(phrase: str, *, any_word: bool) -> tuple[list[str], list[str]]:
    """Return the entries for a sheet, and the parts of the phrase that cannot be put as entries.

    With `any_word`, a single word is an entry even if it is no known damage type or condition.
    """
    entries: list[str] = []
    unread: list[str] = []
    for clause in phrase.split(";"):
        text = " ".join(clause.lower().replace("\u2019", "'").split()).rstrip(".")
        listed, from_weapons = _split_off_weapons(text[:_LONGEST_CLAUSE])
        if _LIMITS.search(re.sub(r"/\w+", "", listed)) or len(text) > _LONGEST_CLAUSE:
            unread.append(clause.strip())
            continue
        for item in re.split(r" ?(?:,|\band\b) ?", listed):
            if entry := _entry(item.strip(), any_word):
                entries.append(entry)
            elif not is_blank(item):
                unread.append(item.strip())
        entries.extend(from_weapons)
    return entries, unread


def _split_off_weapons(clause: str) -> tuple[str, list[str]]:
    """Return a clause without its last words on nonmagical weapons, and the entries for those."""
    for pattern in _FROM_WEAPONS:
        found = pattern.search(clause)
        if found is None:
            continue
        types = [name for name in _WEAPON_TYPES if name in found["types"]]
        if len(types) in (0, len(_WEAPON_TYPES)):
            types = ["physical"]
        metals = [metal for metal in (found["also"], found["metal"]) if metal]
        entries = ["/".join([type, "magic", *metals]) for type in types]
        return clause[: found.start()], entries
    return clause, []


def _entry(item: str, any_word: bool) -> str | None:
    """Return the entry for one item of a list, such as `fire` or `fire 10`, if it can be one."""
    found = re.fullmatch(
        rf"(?:vulnerab\w+ )?(?:to )?({_WORD})(?: damage)?( \d{{1,6}})?((?:/{_WORD})*)", item
    )
    if found is None or is_blank(item):
        return None
    word, points, exceptions = found.groups(default="")
    word = _OTHER_SPELLINGS.get(word, word)
    if any_word and not (points and exceptions):
        return word + points + exceptions
    if word in _KNOWN and not exceptions:
        return word + points
    return None
