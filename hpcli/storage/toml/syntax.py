"""TOML text to plain data, and single values and keys back to text."""

import math
import re
import tomllib
from collections.abc import Iterable
from typing import Any

from hpcli.rules.errors import BadParty

Data = dict[str, Any]

MAX_DEPTH = 40


def parse(text: str, label: str) -> Data:
    try:
        try:
            # Nine times as fast as tomlkit, which is left the files that need TOML 1.1.
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            data = _parse_newer(text, label, error)
        return dict(_comparable(data, 0))
    except RecursionError:
        raise BadParty(f"{label}: values are nested more than {MAX_DEPTH} deep.", "Flatten them.") from None
    except ValueError:
        raise BadParty(f"{label}: a number has too many digits for TOML.", "Put it in quotes.") from None


def _parse_newer(text: str, label: str, first_error: Exception) -> Data:
    if marker := re.search(r"^(<{7}|>{7}|={7}\r?$)", text, re.MULTILINE):
        line = text.count("\n", 0, marker.start()) + 1
        raise BadParty(
            f"{label}: line {line} is a git conflict marker.", "Keep one side and delete the markers."
        )
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        return tomlkit.parse(text).unwrap()
    except TOMLKitError:
        raise _syntax_error(text, label, first_error) from None


def _syntax_error(text: str, label: str, error: Exception) -> BadParty:
    lines = text.rstrip().split("\n")
    cause, _, position = str(error).rpartition(" (at ")
    found = re.search(r"line (\d+)", position)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    hint = 'Write key = value, with text in straight "quotes".'
    if cause.startswith(("Cannot", "Duplicate")):
        hint = "Give each key and table only once."
    elif re.search(r"\r(?!\n)", text):
        hint = "A line ends in a bare CR. Save the file with LF or CRLF line ends."
    elif odd := re.search(r"[^\S \t\r]|[\ufeff\u200b]", lines[number - 1]):
        hint = f"It holds the invisible character U+{ord(odd[0]):04X}. Retype the line."
    return BadParty(f"{label}: line {number} is not TOML ({cause}): {lines[number - 1].strip()[:80]}\n{hint}")


def _comparable(value: Any, depth: int) -> Any:
    """The same data, safe to compare and to print."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _comparable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_comparable(item, depth + 1) for item in value]
    if isinstance(value, int) and value.bit_length() > 1024:
        raise ValueError
    # Containers find one NaN equal to itself, but not to another.
    return math.nan if value != value else value


def same(one: object, other: object) -> bool:
    """Equality for which `true` is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return one is other or (type(one) is type(other) and one == other)


def same_data(one: Data, other: Data) -> bool:
    """A table without a header of its own vanishes with its last key, so empty tables do not count."""

    def pruned(table: Data) -> Data:
        inner = {key: pruned(item) if isinstance(item, dict) else item for key, item in table.items()}
        return {key: item for key, item in inner.items() if item != {}}

    return same(one, other) or same(pruned(one), pruned(other))


def write_key(path: Iterable[str | int]) -> str:
    keys = (key for key in path if isinstance(key, str))  # an index is never written
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else write_value(key) for key in keys)


def write_value(value: Any, like: str = "") -> str:
    """A value on one line, in the quotes of the one that it replaces."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{write_key((key,))} = {write_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(write_value(item, like) for item in value)}]"
    if isinstance(value, int):
        return str(value).lower()
    import tomlkit

    if isinstance(value, str) and like.startswith("'") and value.isprintable() and "'" not in value:
        return tomlkit.string(value, literal=True).as_string()
    # Invisible characters are escaped, so that printing the file cannot upset a terminal.
    written = tomlkit.item(value).as_string()
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in written)
