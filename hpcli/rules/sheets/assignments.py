"""Changes as they are typed: `FIELD=VALUE`, `FIELD+=VALUE` and `FIELD-=VALUE`."""

import re
from typing import Any, NamedTuple

import tomli

from hpcli.rules.errors import BadInput
from hpcli.rules.schema.kinds import KeyPath

_ASSIGNMENT = re.compile(r"(?P<field>[^=]+?)(?P<sign>[+-]?)=(?P<value>.*)", re.DOTALL)


class Assignment(NamedTuple):
    path: KeyPath
    sign: str  # "+", "-", or nothing
    value: str

    def require_plain(self) -> None:
        if not self.sign and re.match(r"\+\s*(?:[0-9(]|d[0-9%])", self.value):
            field = ".".join(self.path)
            raise BadInput(
                f"'{field}={self.value}' could set or add.",
                f"Write {field}+={self.value[1:]} to add.",
            )


def read_assignment(text: str, example: str = "max_hp=20") -> Assignment:
    parts = _ASSIGNMENT.fullmatch(text)
    if not parts:
        raise BadInput(
            f"{text!r} sets nothing.", f"Write FIELD=VALUE with no spaces, such as {example}."
        )
    return Assignment(
        tuple(parts["field"].strip().split(".")), parts["sign"], parts["value"].strip()
    )


def literal(written: str) -> Any:
    """A value in TOML's spelling, or else the text itself."""
    try:
        # In brackets, a `#` outside quotes is an error rather than a comment that swallows the rest.
        [value] = tomli.loads(f"value = [{written}]")["value"]
        return value if value == value else written  # "nan" is a word
    except (ValueError, RecursionError):
        return written


def inner_table(table: dict[str, Any], key: str) -> dict[str, Any]:
    """The table under a key, which is made if there is none."""
    inner = table.setdefault(key, {})
    if not isinstance(inner, dict):
        raise BadInput(f"{key} has no parts.", f"Write {key}=VALUE.")
    return inner
