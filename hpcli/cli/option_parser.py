"""Typer's parser of options, with some of its habits changed."""

from collections.abc import Sequence

from typer._click.parser import _OptionParser, _ParsingState

from hpcli.rules.dice.notation import looks_like_amount
from hpcli.rules.errors import Ambiguous, BadInput, Correction
from hpcli.rules.model.definitions import known_names
from hpcli.rules.words import fold

from .common_options import COMMON_OPTIONS
from .phrases.names import AfterOption

_TAKE_SEVERAL_NAMES = ("--except", "--saved")


class OptionParser(_OptionParser):
    """Reads `-1d6` as an argument, and refuses an option that is given two different values.

    Typer's own parser would split `-1d6` into flags, and silently keep the last value.
    """

    def _process_opts(self, arg: str, state: _ParsingState) -> None:
        """Take in one word that starts with a dash."""
        if looks_like_amount(arg):
            state.largs.append(arg)
            return

        is_word = len(arg) > 2 and arg[1:].isalpha()
        if is_word and arg[1:].lower() in known_names():  # `-frightened` is not `-f rightened`
            raise BadInput(f"There is no option {arg}.")

        earlier_values = dict(state.opts)
        earlier_count = len(state.order)
        super()._process_opts(arg, state)
        for option in state.order[earlier_count:]:
            if option.opts[0] in _TAKE_SEVERAL_NAMES:
                _mark_following_words(state.rargs, option.opts[0])
            name = option.name or ""
            first = earlier_values.get(name)
            second = state.opts[name]
            # A repeatable option holds a list, and a flag a truth value.
            if name in COMMON_OPTIONS or not isinstance(first, str):
                continue
            if fold(first) != fold(second):
                raise _given_twice(option.opts, first, second)


def _mark_following_words(words: list[str], flag: str) -> None:
    """Mark the words up to the next option as ones that may be further names for this option."""
    for index, word in enumerate(words):
        if word.startswith("-"):
            return
        marked = AfterOption(word)
        marked.flag = flag
        words[index] = marked


def _given_twice(flags: Sequence[str], first: str, second: str) -> BadInput:
    """Return the error for an option with two values. Each correction deletes one of them."""
    corrections = []
    for value in (second, first):
        for flag in flags:
            corrections.append(Correction(f"{flag} {value}", ""))
            corrections.append(Correction(f"{flag}={value}", ""))
    cause = f"{flags[0]} is given twice, as {first} and as {second}."
    return Ambiguous(cause, "Give it once.", corrections=corrections)
