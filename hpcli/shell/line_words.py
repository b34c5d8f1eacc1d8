"""The words of a line that is typed in the shell, where a note needs no quotes."""

import re

from hpcli.cli.catalogue import first_words
from hpcli.cli.lines import split_commands, split_common_options, split_line
from hpcli.model.errors import BadInput
from hpcli.model.words import closest
from hpcli.reader.prose import is_stat_block, is_stat_block_alone, prose_opening

# In a note's text, any other word with dashes is text too. A near miss is left for the parser to
# refuse, so that `--secrte` does not publish a secret.
_OPTIONS_IN_PROSE = (
    "--secret", "--no-secret", "--dry-run", "--commit", "--json", "--quiet", "--brief", "--help",
)  # fmt: skip
_MEANT_AS_SECRET = ("-s", "--hidden", "--hide", "--private", "--gm")
_NEAR_ENOUGH = 0.8
_QUOTED = r"""'[^']*'|"[^"]*\""""  # a text in single or double quotes


def shell_words(line: str) -> list[str]:
    """Return the words of a line as a shell would split it, except that a note's text is one.

    So is a pasted stat block, whose quotes and semicolons are the book's.
    """
    if pasted := _foe_from_stat_block(line):
        return pasted
    for start in _command_starts(line):
        words = line[start:].split()
        if words[:1] == ["hp"]:
            words = words[1:]
        if opening := prose_opening(words):
            earlier = _split(line[:start])
            prose = _prose_words(words[opening.length :])
            return [*earlier, *words[: opening.length], *prose]
    return redirect_to_out(_split(line))


def redirect_to_out(words: list[str]) -> list[str]:
    """Return the words of a `log` or a `recap` with `--out FILE` in place of `> FILE`.

    Any other line is returned as it is. Raises `BadInput` for `>>`, or a `>` without a file.
    """
    own_words, _ = split_common_options(words)
    name = own_words[0].partition(">")[0].lower() if own_words else ""
    if name not in ("log", "recap") or len(split_commands(own_words)) > 1:
        return words

    for position, word in enumerate(words):
        before, arrow, after = word.partition(">")
        if not arrow:
            continue
        if after.startswith(">"):
            raise BadInput("`>>` cannot add to a file here.", "Write a whole file with `>`.")
        if not after and position == len(words) - 1:
            raise BadInput("`>` needs the name of a file.", "For example: `recap > recap.md`.")
        spelled_out = [piece for piece in (before, "--out", after) if piece]
        return [*words[:position], *spelled_out, *words[position + 1 :]]
    return words


def _foe_from_stat_block(line: str) -> list[str] | None:
    """Return the words of `foe add` for a line with a stat block, and any options after it."""
    command = re.match(r"(?:hp +)?(?:foes?(?: +add)?|add +foes?) +", line)
    text = line[command.end() :] if command else line
    block, *options = re.split(r" (?=--[a-z]|-n$)", text, maxsplit=1)
    if command and (not is_stat_block(block) or block.startswith(("'", '"'))):
        return None
    if not command and (not is_stat_block_alone(block) or starts_with_a_command(block)):
        return None
    return ["foe", "add", block.lstrip("-*\u2022 "), *_split("".join(options))]


def starts_with_a_command(line: str) -> bool:
    """Return whether a line starts with the name of a command, or as a note does."""
    words = line.removeprefix("hp ").split()
    return prose_opening(words) is not None or words[0].lower() in first_words()


def _split(line: str) -> list[str]:
    """Return the words of a line, in which the apostrophe of `d'arcy` opens no quote."""

    def escape(found: re.Match[str]) -> str:
        return "\\'" if found[0] == "'" else found[0]

    # Escapes and quoted texts are matched too, so that an apostrophe in one is left alone.
    return split_line(re.sub(rf"\\.|(?<=\w)'|{_QUOTED}", escape, line))


def _command_starts(line: str) -> list[int]:
    """Return where each command may start: at 0, and after a `;` outside quotes and comments."""
    pieces = re.finditer(rf"\w'|{_QUOTED}|(?<!\S)#.*|;", line)
    return [0, *(piece.end() for piece in pieces if piece[0] == ";")]


def _prose_words(words: list[str]) -> list[str]:
    """Return the options among the words after `note`, and then all the others as one text."""
    if words == ["-h"]:
        return words
    options = []
    others = []
    for word in words:
        dashed = re.sub("^[\u2013\u2014]", "--", word)  # an editor makes a long dash of `--`
        if _looks_like_an_option(dashed.lower()):
            options.append(dashed)
        else:
            others.append(word)
    if others[:1] == ["--"]:
        others = others[1:]
    text = _unquoted(" ".join(others))
    if not text:
        return options
    if text.startswith("-"):
        return [*options, "--", text]
    return [*options, text]


def _looks_like_an_option(word: str) -> bool:
    if word in _MEANT_AS_SECRET:
        return True
    return word.startswith("-") and closest(word, _OPTIONS_IN_PROSE, _NEAR_ENOUGH) is not None


def _unquoted(text: str) -> str:
    """Return a text without its quotes if they are around the whole of it, or else as it is."""
    if re.fullmatch(rf"(?:{_QUOTED})+", text):
        return "".join(quoted[1:-1] for quoted in re.findall(_QUOTED, text))
    return text
