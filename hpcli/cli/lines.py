"""Splitting a line of a script into words, as a shell would."""

import re
import shlex

from hpcli.rules.errors import BadInput

# As in a shell, `#` begins a comment only where a word would begin.
_CODE = r"""(?>(?:\s*(?!#)(?>(?:[^\s'"\\]|\\.|'[^']*'|"(?:\\.|[^"\\])*")+))*)\s*"""


def split_line(line: str) -> list[str]:
    """The words, without a comment or a leading `hp`."""
    code = re.match(_CODE, line)
    assert code
    if line[code.end() : code.end() + 1] not in ("", "#"):
        raise BadInput(
            "A quote is not closed, or the line ends in a backslash.",
            "Keep each command on one line.",
        )
    words = shlex.split(code[0]) if re.search(r"""['"\\]""", code[0]) else code[0].split()
    return words[1:] if words[:1] == ["hp"] else words
