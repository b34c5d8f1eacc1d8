"""TOML text to plain data, and single values and keys back to text."""

import math
import re
from collections.abc import Iterable
from typing import Any

import tomli

from hpcli.model.errors import BadParty, HpError, Message

Data = dict[str, Any]

_MAX_DEPTH = 40
_MAX_INTEGER_BITS = 1024
_BARE_KEY = r"[A-Za-z0-9_-]+"


def parse(text: str, label: str, error: type[HpError] = BadParty) -> Data:
    """Return the data of a TOML text, or raise an `error` that calls the text `label`."""
    try:
        return dict(_checked_copy(tomli.loads(text), depth=0))
    except tomli.TOMLDecodeError as cause:
        raise error(*_syntax_problem(text, label, cause)) from None
    except RecursionError:
        problem = f"{label}: values are nested more than {_MAX_DEPTH} deep."
        raise error(problem, "Flatten them.") from None
    except ValueError:
        problem = f"{label}: a number has too many digits for TOML."
        raise error(problem, "Put it in quotes.") from None


def _syntax_problem(text: str, label: str, error: tomli.TOMLDecodeError) -> Message:
    lines = text.rstrip().split("\n")
    number = min(error.lineno, len(lines))
    line = lines[number - 1]
    if re.match(r"<{7}|>{7}|\|{7}|={7}\r?$", line):
        cause = f"{label}: line {number} is a git conflict marker."
        return Message(cause, "Keep one side and delete the markers.")
    excerpt = line.strip()[:80]
    hint = _syntax_hint(text, line, error)
    return Message(f"{label}: line {number} is not TOML ({error.msg}): {excerpt}\n{hint}")


def _syntax_hint(text: str, line: str, error: tomli.TOMLDecodeError) -> str:
    if error.msg.startswith(("Cannot", "Duplicate")):
        return "Give each key and table only once."
    if re.search(r"\r(?!\n)", text):
        return "A line ends in a bare CR. Save the file with LF or CRLF line ends."
    if invisible := re.search(r"[^\S \t\r]|[\ufeff\u200b]", line):
        return f"It holds the invisible character U+{ord(invisible[0]):04X}. Retype the line."
    return 'Write key = value, with text in straight "quotes".'


def _checked_copy(value: Any, depth: int) -> Any:
    """Return a copy that is safe to compare and to print.

    Raise RecursionError if it is nested too deep, and ValueError if a number is too long.
    """
    if depth > _MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _checked_copy(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_checked_copy(item, depth + 1) for item in value]
    if isinstance(value, int) and value.bit_length() > _MAX_INTEGER_BITS:
        raise ValueError
    if isinstance(value, float) and math.isnan(value):
        return math.nan  # containers find one NaN equal to itself, but not to another
    return value


def same(one: object, other: object) -> bool:
    """Return whether two values are equal and of the same types, so that `true` is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return one is other or (type(one) is type(other) and one == other)


def same_data(one: Data, other: Data) -> bool:
    """Return whether two documents are the same, apart from empty tables.

    Those do not count, because a table without a header of its own vanishes with its last key.
    """
    return same(one, other) or same(_without_empty_tables(one), _without_empty_tables(other))


def _without_empty_tables(value: object) -> object:
    """Return a copy without the tables that hold nothing, or nothing but empty tables."""
    if not isinstance(value, dict):
        return value
    items = {key: _without_empty_tables(item) for key, item in value.items()}
    return {key: item for key, item in items.items() if item != {}}


def write_key(path: Iterable[str | int]) -> str:
    """Return a dotted key, quoted where it must be. An index in the path is never written."""
    keys = (key for key in path if isinstance(key, str))
    return ".".join(key if re.fullmatch(_BARE_KEY, key) else write_value(key) for key in keys)


def write_pair(path: Iterable[str | int], value: Any) -> str:
    """Return `key = value`, on one line."""
    return f"{write_key(path)} = {write_value(value)}"


def write_value(value: Any, like: str = "") -> str:
    """Return a value on one line. Strings take the kind of quotes that `like` starts with."""
    if isinstance(value, dict):
        pairs = ", ".join(write_pair([key], item) for key, item in value.items())
        return "{ " + pairs + " }" if pairs else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(write_value(item, like) for item in value) + "]"
    if isinstance(value, int):
        return str(value).lower()  # True is an int too
    fits_single_quotes = isinstance(value, str) and value.isprintable() and "'" not in value
    if fits_single_quotes and like.startswith("'"):
        return f"'{value}'"
    import tomlkit

    # Invisible characters are escaped, so that printing the file cannot upset a terminal.
    text = tomlkit.item(value).as_string()
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
