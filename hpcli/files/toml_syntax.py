"""TOML text to plain data, and single values and keys back to text."""

import math
import re
from collections.abc import Iterable
from typing import Any

import tomli

from hpcli.model.errors import BadParty

Data = dict[str, Any]

MAX_DEPTH = 40
_MAX_INTEGER_BITS = 1024


def parse(text: str, label: str) -> Data:
    """Return the data of a TOML text, or raise a BadParty that calls the text `label`."""
    try:
        data = tomli.loads(text)
        return dict(_checked_copy(data, depth=0))
    except tomli.TOMLDecodeError as error:
        raise _syntax_error(text, label, error) from None
    except RecursionError:
        raise BadParty(
            f"{label}: values are nested more than {MAX_DEPTH} deep.", "Flatten them."
        ) from None
    except ValueError:
        raise BadParty(
            f"{label}: a number has too many digits for TOML.", "Put it in quotes."
        ) from None


def _syntax_error(text: str, label: str, error: tomli.TOMLDecodeError) -> BadParty:
    """Return an error that quotes the faulty line and guesses at what is wrong with it."""
    lines = text.rstrip().split("\n")
    number = min(error.lineno, len(lines))
    line = lines[number - 1]
    if re.match(r"<{7}|>{7}|\|{7}|={7}\r?$", line):
        return BadParty(
            f"{label}: line {number} is a git conflict marker.",
            "Keep one side and delete the markers.",
        )
    excerpt = line.strip()[:80]
    hint = _syntax_hint(text, line, error)
    return BadParty(f"{label}: line {number} is not TOML ({error.msg}): {excerpt}\n{hint}")


def _syntax_hint(text: str, line: str, error: tomli.TOMLDecodeError) -> str:
    """Return advice on how to mend a line that is not TOML."""
    if error.msg.startswith(("Cannot", "Duplicate")):
        return "Give each key and table only once."
    if re.search(r"\r(?!\n)", text):
        return "A line ends in a bare CR. Save the file with LF or CRLF line ends."
    invisible = re.search(r"[^\S \t\r]|[\ufeff\u200b]", line)
    if invisible:
        code_point = ord(invisible[0])
        return f"It holds the invisible character U+{code_point:04X}. Retype the line."
    return 'Write key = value, with text in straight "quotes".'


def _checked_copy(value: Any, depth: int) -> Any:
    """Return a copy that is safe to compare and to print.

    Raise RecursionError if it is nested too deep, and ValueError if a number is too long.
    """
    if depth > MAX_DEPTH:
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
        if one.keys() != other.keys():
            return False
        return all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        if len(one) != len(other):
            return False
        return all(map(same, one, other))
    if one is other:
        return True
    return type(one) is type(other) and one == other


def same_data(one: Data, other: Data) -> bool:
    """Return whether two documents are the same, apart from empty tables.

    Those do not count, because a table without a header of its own vanishes with its last key.
    """
    if same(one, other):
        return True
    return same(_without_empty_tables(one), _without_empty_tables(other))


def _without_empty_tables(table: Data) -> Data:
    """Return a copy without the tables that hold nothing, or nothing but empty tables."""
    result = {}
    for key, value in table.items():
        if isinstance(value, dict):
            value = _without_empty_tables(value)
        if value != {}:
            result[key] = value
    return result


def write_key(path: Iterable[str | int]) -> str:
    """Return a dotted key, quoted where it must be. An index in the path is never written."""
    parts = []
    for key in path:
        if not isinstance(key, str):
            continue
        if re.fullmatch(r"[A-Za-z0-9_-]+", key):
            parts.append(key)
        else:
            parts.append(write_value(key))
    return ".".join(parts)


def write_pair(path: Iterable[str | int], value: Any) -> str:
    """Return `key = value`, on one line."""
    return f"{write_key(path)} = {write_value(value)}"


def write_value(value: Any, like: str = "") -> str:
    """Return a value on one line. Strings take the kind of quotes that `like` starts with."""
    if isinstance(value, dict):
        if not value:
            return "{}"
        pairs = [write_pair([key], item) for key, item in value.items()]
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list):
        items = [write_value(item, like) for item in value]
        return "[" + ", ".join(items) + "]"
    if isinstance(value, int):
        return str(value).lower()  # True is an int too
    import tomlkit

    if like.startswith("'") and _fits_single_quotes(value):
        return tomlkit.string(value, literal=True).as_string()
    return _escape_invisible(tomlkit.item(value).as_string())


def _fits_single_quotes(value: object) -> bool:
    """Return whether a value is a string that needs no escapes between single quotes."""
    return isinstance(value, str) and value.isprintable() and "'" not in value


def _escape_invisible(text: str) -> str:
    """Escape invisible characters, so that printing the file cannot upset a terminal."""
    parts = []
    for char in text:
        if char.isprintable():
            parts.append(char)
        else:
            parts.append(f"\\U{ord(char):08x}")
    return "".join(parts)
