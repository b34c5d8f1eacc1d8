"""Making the user's text safe to print."""

import re

NO_BREAK_SPACE = "\u00a0"

# Control characters, line separators, direction overrides, and the stand-ins for undecodable bytes.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def escape_controls(text: str) -> str:
    """Return the text as one line, with each control character spelled out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: ascii(match[0]).strip("'"), text)


def escape_controls_by_line(text: str) -> str:
    """Return the text with its control characters spelled out, except for the newlines."""
    return "\n".join(map(escape_controls, text.split("\n")))


def escape_controls_by_cell(text: str) -> str:
    """Return the text with its control characters spelled out, except for newlines and tabs."""
    return "\t".join(map(escape_controls_by_line, text.split("\t")))


def no_break(text: str) -> str:
    """Return the text with no-break spaces, so that the screen keeps it on one line."""
    return text.replace(" ", NO_BREAK_SPACE)
