"""Words that would pass for a name, though something else was likely meant."""

from collections.abc import Iterable

from hpcli.rules.errors import BadInput, Correction, Hint
from hpcli.rules.model.definitions import built_in_names, known_names
from hpcli.rules.model.settings import Rules
from hpcli.rules.model.states import STATES
from hpcli.rules.words import is_one_slip, lookup, lower


def may_be_a_slip(typed: str, words: Iterable[str]) -> bool:
    """Return whether the start of a name is one letter from any word, as `por` is from `for`."""
    return typed.isalpha() and any(is_one_slip(typed, word) for word in words)


def refuse_likely_slip(rules: Rules, name: str) -> None:
    """Raise `BadInput` for a condition that is one letter from a state, or from one with rules.

    Such a name is accepted once the party file defines it.
    """
    if lookup(name, (*STATES, *known_names(), *rules.conditions)):
        return
    refuse_stabilising(name)
    typed = lower(name)
    for word in (*STATES, *rules.conditions, *built_in_names()):
        if is_one_slip(typed, lower(word)) or typed.replace("ie", "y") == word:  # `dieing`
            cause = f"{name!r} looks like a slip for {word}."
            hint = "To keep that name, define it under [rules.conditions] in the party file."
            raise BadInput(cause, hint, corrections=[Correction(name, word)])


def refuse_stabilising(word: str) -> None:
    """Raise `BadInput` for `stable` and `stabilize`, since a label would not stop anybody dying."""
    if lower(word) == "stable" or lower(word).startswith("stabili"):
        raise BadInput("These rules have no stabilising.", Hint("ask_options", "NAME"))
