"""Splitting a line of a script into words, as a shell would."""

import re
import shlex

from hpcli.rules.errors import BadInput

# Matches the whole words at the start of a line. It stops at a comment or an unclosed quote.
_WORDS = r"""(?x)
    (?>(?:
        \s* (?!\#)                  # as in a shell, a comment begins only where a word would
        (?>(?:
            [^\s'"\\]               # an ordinary character
          | \\.                     # an escaped character
          | '[^']*'                 # text in single quotes
          | "(?:\\.|[^"\\])*"       # text in double quotes
        )+)
    )*)
    \s*
"""


def split_line(line: str) -> list[str]:
    """Return the words of a line, without a comment or a leading `hp`."""
    match = re.match(_WORDS, line)
    assert match  # the pattern also matches no words at all
    command = match[0]
    rest = line[match.end() :]
    if rest and not rest.startswith("#"):
        raise BadInput(
            "A quote is not closed, or the line ends in a backslash.",
            "Keep each command on one line.",
        )

    has_quoting = re.search(r"""['"\\]""", command)
    words = shlex.split(command) if has_quoting else command.split()  # shlex is much slower
    if words and words[0] == "hp":
        return words[1:]
    return words
