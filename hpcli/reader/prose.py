"""Text that is never read as a spoken command: the user's own, and a stat block from a book."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

# The words that open such a line, and the command that they stand for.
_OPENINGS = {
    "note": "note",
    "session": "session",
    "secret note": "note --secret",
    "gm note": "note --secret",
    "hidden note": "note --secret",
    "private note": "note --secret",
    "secret:": "note --secret",
    "new session": "session",
    "start session": "session",
    "begin session": "session",
}

# Books print these in capitals or spelled out. Typed lines have `hp 7` and `ac 15`.
_BOOK_NUMBERS = (
    r"\b(?:AC|HD|Armou?r Class|Hit Dice|Morale)\W{0,4}[\d½]"
    r"|\d ?(?:HP|hp),? \d+ (?:Armou?r|STR)\b|\d AC\b"
)
_LABEL = (
    r"\b(?:AC|HD|HP|hp|ML|MV|Att|ATK|AT|STR|DEX|WIL|Armou?r|Hit (?:Points|Dice)|Morale|Speed)"
    r"(?![a-zA-Z])"
)
_TITLE = r"[^\W\d_a-z][^\d.:;]{0,60}(?:\(\d+\))?:?"
BOXES = "\u2610\u25a1\u274f\u2751"  # some modules print one for each Hit Point, to tick off
_LONGEST = 2_000
_FEWEST_LABELS_ALONE = 3  # for a line that does not begin with `foe add`


class Opening(NamedTuple):
    """The words before the user's own text, such as `secret note`."""

    length: int  # how many of the line's words it has
    command: tuple[str, ...]


def prose_opening(words: Sequence[str]) -> Opening | None:
    """Return how a line such as `Note: TEXT` or `secret note TEXT` opens, or None for any other."""
    for length in (1, 2):
        typed = " ".join(words[:length]).lower()
        command = _OPENINGS.get(typed) or _OPENINGS.get(typed.removesuffix(":"))
        if command:
            return Opening(length, tuple(command.split()))
    return None


def is_stat_block(text: str) -> bool:
    """Return whether a text has HP or Hit Dice among other numbers, set as a book sets them."""
    has_hp = re.search(r"(?i)(?<![a-z])(hp|hd|hit points|hit dice)(?![a-z])", text)
    if not has_hp or not re.search(r"[,;:(]", text) or len(re.findall(_LABEL, text)) < 2:
        return False
    return bool(re.search(_BOOK_NUMBERS, text))


def is_stat_block_alone(line: str) -> bool:
    """Return whether a line is a stat block with no command before it. It starts as names do."""
    starts_as_a_name = re.match(r"[\W\d]*[^\W\d_a-z]|\d+ \w[^,;:(]*[:(]", line) is not None
    has_enough = len(re.findall(_LABEL, line)) >= _FEWEST_LABELS_ALONE
    return starts_as_a_name and has_enough and is_stat_block(line)


def is_hp_with_boxes(line: str) -> bool:
    """Return whether a line ends in one monster's HP, with a box to tick for each."""
    return bool(re.search(rf"(?:\d ?|^)[{BOXES}][ {BOXES}]*$", line[-_LONGEST:]))


def join_wrapped(lines: list[str], is_command: Callable[[str], bool]) -> list[str]:
    """Return pasted lines, with a stat block that the book had wrapped made into one again.

    A line that `is_command` is never taken for the rest of one.
    """
    joined: list[str] = []
    for line in lines:
        if joined and _is_rest_of(joined[-1], line) and not is_command(line):
            joined[-1] += f" {line}"
        elif joined and _is_name_of(joined[-1], line) and not is_command(joined[-1]):
            joined[-1] = f"{joined[-1].removesuffix(':')}: {line}"
        else:
            joined.append(line)
    return joined


def _is_name_of(title: str, line: str) -> bool:
    """Return whether a title such as `Cave Bear` stands above a stat block that has no name."""
    has_no_name = re.match(r"AC|HD|HP|Armou?r Class|\d+ ?HP", line)
    return bool(re.fullmatch(_TITLE, title) and has_no_name and is_stat_block(line))


def _is_rest_of(start: str, line: str) -> bool:
    """Return whether a line looks like the rest of a stat block that `start` begins."""
    if len(start) > _LONGEST or prose_opening(start.removeprefix("hp ").split()):
        return False
    if not re.search(_BOOK_NUMBERS, start):
        return False
    has_open_bracket = start.count("(") > start.count(")")
    if has_open_bracket or start.endswith((",", ";", "\u00d7")) or is_hp_with_boxes(line):
        return True
    has_label_and_value = re.search(r"\b(?:HD|HP|ML|MV|THAC0|SV|AL|XP|Att):? [A-Z]?\d", line)
    return has_label_and_value is not None and not re.search(r"\bAC\b", line)
