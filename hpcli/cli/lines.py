"""Taking a typed line apart, into words and commands, and putting a corrected one together."""

import re
import shlex
from collections.abc import Sequence
from itertools import islice

from hpcli.model.errors import BadInput, HpError

SEPARATOR = " \\; "  # between the commands of a suggested line, as any shell takes it

_COMMON_SWITCHES = ("--json", "--quiet", "-q", "--brief", "--dry-run", "-n", "--commit")
_COMMON_RUN_TOGETHER = r"-[qn]+|--(file|seed)=.*|-f.*[./].*"
_COMMON_WITH_VALUE = ("-f", "--file", "--seed")
_SPECIAL_CHARACTERS = frozenset("'\"\\#")  # those that quote, escape or begin a comment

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
# Where a name can start and end inside a word, as in `tom,wren` and `wren=12`.
_PART_START = r"(?<![^\s,='\[])"
_PART_END = r"(?![^\s,=+.'\]-])"


def split_line(line: str) -> list[str]:
    """Return the words of a line as a shell splits it, without a comment or a leading `hp`."""
    words = line.split() if _SPECIAL_CHARACTERS.isdisjoint(line) else _split_with_quotes(line)
    return words[1:] if words[:1] == ["hp"] else words


def _split_with_quotes(line: str) -> list[str]:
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
    return shlex.split(command) if has_quoting else command.split()  # shlex is much slower


def split_common_options(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return a line's own words, and apart from them the options that every command takes."""
    own: list[str] = []
    common: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            own += [word, *remaining]
        elif word in _COMMON_WITH_VALUE:
            common += [word, *islice(remaining, 1)]
        elif word in _COMMON_SWITCHES or (
            word[:1] == "-" and re.fullmatch(_COMMON_RUN_TOGETHER, word)
        ):
            common.append(word)
        else:
            own.append(word)
    return own, common


def split_commands(words: Sequence[str], *, anywhere: bool = False) -> list[list[str]]:
    """Split a line's words at each `;`, and return the words of each command.

    A `;` counts at the end of a word, or with `anywhere` in the middle of one too. It never
    counts in a word with spaces, which was quoted, or in the text of a note or a session's title.
    """
    if ";" not in "".join(words):
        return [list(words)]

    from hpcli.reader.prose import prose_opening

    commands: list[list[str]] = [[]]
    for position, word in enumerate(words):
        is_users_text = prose_opening(commands[-1]) is not None or " " in word
        separates = ";" in word if anywhere else _ends_a_command(word, words[position + 1 :])
        if is_users_text or not separates:
            commands[-1].append(word)
            continue
        first, *others = word.split(";")
        if first:
            commands[-1].append(first)
        commands += [[piece] if piece else [] for piece in others]
    # A line that has nothing except `;` stays as it is.
    return [command for command in commands if command] or [list(words)]


def _ends_a_command(word: str, later: Sequence[str]) -> bool:
    """Return whether a word ends in `;` before a command, which `--json` or `hp=3` is not."""
    if not later or not word.endswith(";"):
        return False
    return not later[0].startswith("--") and "=" not in later[0]


def offering(error: HpError, choices: Sequence[str]) -> HpError:
    """Return a copy of an error that offers these whole lines, in place of any corrections."""
    copy = type(error).listing(error.messages)
    copy.choices = choices
    return copy


def suggested_lines(error: HpError, words: Sequence[str]) -> list[str]:
    """Return an error's choices, and the line that failed with each correction that applies."""
    lines = list(error.choices)
    for mistake, replacement, unwanted in error.corrections:
        kept = [word for word in words if word != unwanted]
        line = _replace_whole_words(kept, mistake, replacement)
        if line is None:
            line = _replace_part_of_word(kept, mistake, replacement)
        if line:
            lines.append(line)
    return lines


def _replace_whole_words(words: Sequence[str], mistake: str, replacement: str) -> str | None:
    """Return the line with the first run of words that spells the mistake replaced, or None."""
    quoted = [shlex.quote(word) for word in words]
    for start, phrase in enumerate(words):
        end = start + 1
        while end < len(words) and mistake.startswith(f"{phrase} "):
            phrase += f" {words[end]}"
            end += 1
        if phrase == mistake:
            quoted[start:end] = [replacement] if replacement else []
            return " ".join(quoted)
    return None


def _replace_part_of_word(words: Sequence[str], mistake: str, replacement: str) -> str | None:
    """Return the line with a mistake inside a word replaced, as in `tom,wren`, or None."""
    if not mistake or " " in replacement:
        return None
    line = shlex.join(words)
    match = re.search(_PART_START + re.escape(mistake) + _PART_END, line)
    if match is None:
        return None
    return line[: match.start()] + replacement + line[match.end() :]
