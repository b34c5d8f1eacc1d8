"""Users' text, made harmless."""

import re

# Control characters, line separators, direction overrides, and the stand-ins for undecodable bytes.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def escape_controls(text: str) -> str:
    """One line, with whatever could steer a terminal spelled out, as in `\\x1b`."""
    return (
        text if text.isprintable() else re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text)
    )


def escape_controls_by_line(text: str) -> str:
    return "\n".join(map(escape_controls, text.split("\n")))


def no_break(text: str) -> str:
    """With no-break spaces, which the screen draws as spaces."""
    return text.replace(" ", "\u00a0")
