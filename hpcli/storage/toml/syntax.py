"""TOML text to plain data, and single values and keys back to text."""

import math
import re
from collections.abc import Iterable
from typing import Any

import tomli

from hpcli.rules.errors import BadParty

Data = dict[str, Any]

MAX_DEPTH = 40


def parse(text: str, label: str) -> Data:
    try:
        return dict(_comparable(tomli.loads(text), 0))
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
    lines = text.rstrip().split("\n")
    number = min(error.lineno, len(lines))
    line = lines[number - 1]
    if re.match(r"<{7}|>{7}|\|{7}|={7}\r?$", line):
        return BadParty(
            f"{label}: line {number} is a git conflict marker.",
            "Keep one side and delete the markers.",
        )
    hint = 'Write key = value, with text in straight "quotes".'
    if error.msg.startswith(("Cannot", "Duplicate")):
        hint = "Give each key and table only once."
    elif re.search(r"\r(?!\n)", text):
        hint = "A line ends in a bare CR. Save the file with LF or CRLF line ends."
    elif odd := re.search(r"[^\S \t\r]|[\ufeff\u200b]", line):
        hint = f"It holds the invisible character U+{ord(odd[0]):04X}. Retype the line."
    return BadParty(
        f"{label}: line {number} is not TOML ({error.msg}): {line.strip()[:80]}\n{hint}"
    )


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
        return one.keys() == other.keys() and all(
            same(item, other[key]) for key, item in one.items()
        )
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return one is other or (type(one) is type(other) and one == other)


def same_data(one: Data, other: Data) -> bool:
    """A table without a header of its own vanishes with its last key, so empty tables do not count."""

    def pruned(table: Data) -> Data:
        inner = {
            key: pruned(item) if isinstance(item, dict) else item for key, item in table.items()
        }
        return {key: item for key, item in inner.items() if item != {}}

    return same(one, other) or same(pruned(one), pruned(other))


def write_key(path: Iterable[str | int]) -> str:
    keys = (key for key in path if isinstance(key, str))  # an index is never written
    return ".".join(
        key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else write_value(key) for key in keys
    )


def write_value(value: Any, like: str = "") -> str:
    """A value on one line, in the quotes of the one that it replaces."""
    if isinstance(value, dict):
        pairs = ", ".join(
            f"{write_key((key,))} = {write_value(item)}" for key, item in value.items()
        )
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
