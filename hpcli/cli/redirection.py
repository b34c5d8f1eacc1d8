"""The file that `log` and `recap` write to, as a line names it: `> FILE` or `--out FILE`."""

from collections.abc import Sequence

from hpcli.rules.errors import BadInput

from .lines import split_commands, split_common_options

_OUT = "--out"
_WRITING_COMMANDS = ("log", "recap")


def redirect_to_out(words: Sequence[str]) -> list[str]:
    """Return the words of a `log` or a `recap` with `--out FILE` in place of `> FILE`.

    Any other line is returned as it is. Raises `BadInput` for `>>`, or a `>` without a file.
    """
    if not _is_one_log_or_recap(words):
        return list(words)

    for position, word in enumerate(words):
        before, arrow, file_name = word.partition(">")
        if not arrow:
            continue
        if file_name.startswith(">"):
            raise BadInput("`>>` cannot add to a file here.", "Write a whole file with `>`.")
        earlier = list(words[:position])
        if before:
            earlier.append(before)
        later = list(words[position + 1 :])
        if file_name:
            later.insert(0, file_name)
        if not later:
            raise BadInput("`>` needs the name of a file.", "For example: `recap > recap.md`.")
        return [*earlier, _OUT, *later]
    return list(words)


def _is_one_log_or_recap(words: Sequence[str]) -> bool:
    """Return whether the words are a single command, which is `log` or `recap`."""
    own_words, _ = split_common_options(words)
    if not own_words or len(split_commands(own_words)) > 1:
        return False
    command = own_words[0].partition(">")[0]
    return command.lower() in _WRITING_COMMANDS
